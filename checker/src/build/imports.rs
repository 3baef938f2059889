//! Finds the local files that a source names.
//!
//! The search is by text, and prefers too many to too few: a name in a comment or a dead branch
//! costs a copy of that file, where a missed one would be a false CE.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{jvm, python};
use crate::config::Family;

const C_EXTENSIONS: &str = "h hh hpp hxx h++ H inc inl ipp tcc tpp def c cc cpp cxx c++ C";
/// How many entries of a folder are looked at.
pub(super) const MOST_ENTRIES: usize = 2000;

/// Whether a program may take the file as part of itself. Tests and answers never qualify.
pub(super) fn is_code(family: Family, path: &Path) -> bool {
    let Some(real) = dunce::canonicalize(path).ok().filter(|real| real.is_file()) else {
        return false;
    };
    let extensions = match family {
        Family::C | Family::Cpp => C_EXTENSIONS,
        Family::Rust => "rs",
        Family::Python => "py",
        Family::Javascript if real.ends_with("package.json") || is_node_package(&real) => {
            "js mjs cjs json"
        }
        Family::Javascript => "js mjs cjs",
        Family::Java => "java",
        Family::Go if real.ends_with("go.mod") => "mod",
        Family::Go => "go",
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

/// The names of other files in `text`, which is the content of `file`.
pub(super) fn names(family: Family, file: &Path, text: &str) -> Vec<String> {
    match family {
        Family::C | Family::Cpp => c_names(text),
        Family::Rust => rust_names(file, text),
        Family::Python => python::modules(text),
        Family::Javascript => javascript_names(file, text),
        Family::Java => jvm::names(text),
        Family::Go => go_names(file, text).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// The paths that a name may stand for in `folder`. They need not exist.
pub(super) fn candidates(family: Family, folder: &Path, name: &str) -> Vec<PathBuf> {
    let with = |end: &str| folder.join(format!("{name}{end}"));
    match family {
        Family::Python => all_in(&with(""), 6).chain([with(".py")]).collect(),
        Family::Javascript if is_node_package(name.as_ref()) => all_in(&with(""), 6).collect(),
        Family::Javascript => ["", ".js", "/index.js", "/package.json"].map(with).into(),
        Family::Java | Family::Go if name.ends_with('/') => all_in(&with(""), 1).collect(),
        _ => vec![with("")],
    }
}

fn all_in(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(folder).max_depth(depth).follow_links(true);
    let entries = walk.sort_by_file_name().into_iter().flatten();
    entries.take(MOST_ENTRIES).map(|entry| entry.into_path())
}

fn is_node_package(path: &Path) -> bool {
    path.iter().any(|part| part == "node_modules")
}

fn quoted(line: &str, quote: char) -> impl Iterator<Item = &str> {
    line.split(quote).skip(1).step_by(2)
}

/// The strings on a line of Python or JavaScript, in order.
pub(super) fn literals(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (quote, rest) = line[line.find(['"', '\'', '`'])?..].split_at(1);
        let string;
        (string, line) = rest.split_once(quote)?;
        Some(string)
    })
}

/// Every name in a directive, which covers `#define HEADER "x.h"` too.
fn c_names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for line in text.lines().filter(|line| line.trim().starts_with('#')) {
        let angled = line
            .split_once('<')
            .and_then(|(_, rest)| rest.split_once('>'));
        names.extend(quoted(line, '"').chain(angled.map(|(name, _)| name)));
    }
    names.into_iter().map(str::to_owned).collect()
}

/// In `mod a { mod b; }` the file is `a/b.rs`. So each module's name is also tried as a folder.
fn rust_names(file: &Path, text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_#".contains(letter));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let declared = words.windows(2).filter(|pair| pair[0] == "mod");
    let modules: BTreeSet<_> = declared
        .map(|pair| pair[1].trim_start_matches("r#"))
        .collect();
    let may_name = |line: &&str| {
        [".rs", "path", "include"]
            .iter()
            .any(|it| line.contains(it))
    };
    let lines = text.lines().filter(may_name);
    let paths: BTreeSet<_> = lines.flat_map(|line| quoted(line, '"')).collect();

    let here = file.parent().unwrap_or(file);
    let stem = file.file_stem().unwrap_or_default();
    let mut pending = vec![PathBuf::from(stem), PathBuf::new()];
    let (mut names, mut seen) = (Vec::new(), BTreeSet::new());
    while let Some(folder) = pending.pop().filter(|_| seen.len() < MOST_ENTRIES) {
        let real = dunce::canonicalize(here.join(&folder));
        if !real.is_ok_and(|real| real.is_dir() && seen.insert(real)) {
            continue;
        }
        for name in &modules {
            names.push(folder.join(format!("{name}.rs")));
            names.push(folder.join(name).join("mod.rs"));
        }
        names.extend(paths.iter().map(|path| folder.join(path)));
        pending.extend(modules.iter().chain(&paths).map(|name| folder.join(name)));
    }
    let names = names.iter().map(|name| name.to_string_lossy().into_owned());
    names.collect()
}

/// The packages of the file's own module that it imports, each with a `/`, and the module's `go.mod`.
fn go_names(file: &Path, text: &str) -> Option<Vec<String>> {
    let manifest = file
        .ancestors()
        .skip(1)
        .map(|folder| folder.join("go.mod"))
        .find(|it| it.is_file())?;
    let declarations = fs::read_to_string(&manifest).ok()?;
    let module = declarations
        .lines()
        .find_map(|line| line.strip_prefix("module "))?;
    let strings = text.lines().flat_map(|line| quoted(line, '"'));
    let own = strings.filter_map(|path| path.strip_prefix(module.trim())?.strip_prefix('/'));
    let top = manifest.parent()?.display();
    Some(
        own.flat_map(|path| [format!("{top}/{path}/"), format!("{top}/go.mod")])
            .collect(),
    )
}

fn javascript_names(file: &Path, text: &str) -> Vec<String> {
    // Node looks for packages and for package.json in the file's folder, and then in those above.
    let nearest = |name: &str| {
        let mut folders = file.ancestors().skip(1);
        let levels = folders.position(|folder| folder.join(name).exists())?;
        Some("../".repeat(levels) + name)
    };
    let mut names = Vec::new();
    for line in text.lines() {
        let loads = ["require", "import", "from"]
            .iter()
            .any(|it| line.contains(it));
        for string in literals(line) {
            let is_relative = string.starts_with("./") || string.starts_with("../");
            if is_relative || (loads && Path::new(string).is_absolute()) {
                names.push(string.to_owned());
            } else if loads
                && string.starts_with(|first: char| first.is_alphabetic() || first == '@')
            {
                let parts = string
                    .split('/')
                    .take(1 + usize::from(string.starts_with('@')));
                names.extend(nearest(&format!(
                    "node_modules/{}",
                    Vec::from_iter(parts).join("/")
                )));
            }
        }
        if let Some((before, after)) = line.split_once("__dirname") {
            // As in `${__dirname}/lib`, or in `path.join(__dirname, "lib")`.
            let parts = match after.strip_prefix('}').filter(|_| before.ends_with("${")) {
                Some(rest) => rest.split('`').take(1).collect(),
                None => Vec::from_iter(literals(after)),
            };
            names.push(format!("./{}", parts.join("/")));
        }
        // It says whether a `.js` file may use these words.
        if line.starts_with("import ") || line.starts_with("export ") {
            names.extend(nearest("package.json"));
        }
    }
    names
}
