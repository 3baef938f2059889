//! Finds the local files that a source names.
//!
//! The search is by text and errs on the side of too many: a name in a comment or a dead branch
//! costs a copy of that file, where a missed one would be a false CE.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::config::Family;

const C_EXTENSIONS: &str = "h hh hpp hxx h++ H inc inl ipp tcc tpp def c cc cpp cxx c++ C";

/// Whether a program may take the file as part of itself. Tests and answers never qualify.
pub(super) fn is_code(family: Family, path: &Path) -> bool {
    let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else {
        return false;
    };
    let extensions = match family {
        Family::C | Family::Cpp => C_EXTENSIONS,
        Family::Rust => "rs",
        Family::Python => "py",
        Family::Javascript => "js mjs cjs",
        Family::Java => "java",
        _ => "",
    };
    match real.extension() {
        Some(found) => extensions.split(' ').any(|known| found == known),
        // Libraries name headers as the standard does, such as <atcoder/dsu>.
        None => {
            family.is_c()
                && real.metadata().is_ok_and(|data| data.len() < 1 << 20)
                && fs::read_to_string(real).is_ok_and(|text| {
                    ["#include", "#define", "#pragma"]
                        .iter()
                        .any(|word| text.contains(word))
                })
        }
    }
}

/// The code files that `text`, found at `file`, may refer to. Names are also looked up in `roots`.
pub(super) fn named_by(family: Family, file: &Path, text: &str, roots: &[PathBuf]) -> Vec<PathBuf> {
    let here = file.parent().unwrap_or(file);
    let names = match family {
        Family::C | Family::Cpp => c_names(text),
        Family::Rust => rust_names(file, text),
        Family::Python => return python_modules(here, text, roots),
        Family::Javascript => javascript_names(text),
        _ => Vec::new(),
    };
    let folders = || [here].into_iter().chain(roots.iter().map(PathBuf::as_path));
    let candidates = names
        .iter()
        .flat_map(|name| folders().map(move |folder| folder.join(name)));
    candidates.filter(|path| is_code(family, path)).collect()
}

fn quoted(line: &str, quote: char) -> impl Iterator<Item = &str> {
    line.split(quote).skip(1).step_by(2)
}

/// Every name in a directive, which covers `#define HEADER "x.h"` too.
pub(super) fn c_names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for line in text
        .lines()
        .filter(|line| line.trim_start().starts_with('#'))
    {
        let angled = line
            .split_once('<')
            .and_then(|(_, rest)| rest.split_once('>'));
        names.extend(
            quoted(line, '"')
                .chain(angled.map(|(name, _)| name))
                .map(str::to_owned),
        );
    }
    names
}

fn rust_names(file: &Path, text: &str) -> Vec<String> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let mut names = Vec::new();
    for (start, keyword) in text.match_indices("mod ") {
        let rest = text[start + keyword.len()..].trim_start();
        let name = rest
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next();
        for folder in [".", &stem] {
            let name = name.unwrap_or_default();
            names.extend([
                format!("{folder}/{name}.rs"),
                format!("{folder}/{name}/mod.rs"),
            ]);
        }
    }
    let literals = text.lines().flat_map(|line| quoted(line, '"'));
    names.extend(
        literals
            .filter(|name| name.ends_with(".rs"))
            .map(str::to_owned),
    );
    names
}

fn javascript_names(text: &str) -> Vec<String> {
    let literals = text
        .lines()
        .flat_map(|line| quoted(line, '"').chain(quoted(line, '\'')));
    let relative = literals.filter(|name| name.starts_with("./") || name.starts_with("../"));
    relative
        .flat_map(|name| ["", ".js", "/index.js"].map(|end| format!("{name}{end}")))
        .collect()
}

/// Takes every word on a line that imports as a module, or as a package with all that is in it.
fn python_modules(here: &Path, text: &str, roots: &[PathBuf]) -> Vec<PathBuf> {
    let text = text.replace("\\\n", " ");
    let lines = text.lines().filter(|line| line.contains("import"));
    let words = lines
        .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.dedup();
    let mut found = Vec::new();
    for folder in [here].into_iter().chain(roots.iter().map(PathBuf::as_path)) {
        for word in &words {
            found.push(folder.join(format!("{word}.py")));
            let package = WalkDir::new(folder.join(word))
                .max_depth(6)
                .sort_by_file_name();
            found.extend(
                package
                    .into_iter()
                    .flatten()
                    .take(2000)
                    .map(|entry| entry.into_path()),
            );
        }
    }
    found.retain(|path| is_code(Family::Python, path));
    found
}
