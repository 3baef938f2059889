//! Finds the modules that a Python source imports, and the folders that it adds to `sys.path`.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use super::imports::literals;

/// A path is taken to be made of at most this many strings, as in `join(here, "..", "lib")`.
const MOST_PARTS: usize = 4;
/// How many of a file's strings may be part of a path. The rest are data.
const MOST_STRINGS: usize = 200;
/// How far above its own folder a source is taken to look, as with `Path(__file__).parents[4]`.
const MOST_LEVELS: usize = 4;

/// Whether the path is in a folder into which packages are installed.
pub(crate) fn is_installed(path: &Path) -> bool {
    path.iter()
        .any(|part| part == "site-packages" || part == "dist-packages")
}

/// The top-level modules and packages that the text may import.
pub(super) fn modules(text: &str) -> Vec<String> {
    let is_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    let mut modules = Vec::new();
    for statement in text.replace("\\\n", " ").split(['\n', ';']) {
        let words = statement.split(|letter| !is_word(letter));
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let Some(at) = words.iter().position(|word| word.contains("import")) else {
            continue;
        };
        let named = match &words[..=at] {
            [.., "from", module, "import"] if module.ends_with(|last| last != '.') => {
                &words[at - 1..at]
            }
            // Such as `importlib.import_module("name")`.
            _ => &words[at + 1..],
        };
        let tops = named
            .iter()
            .filter_map(|word| word.split('.').find(|part| !part.is_empty()));
        modules.extend(tops.map(str::to_owned));
    }
    modules
}

/// The top-level modules that the text imports outside any block, and so cannot do without.
pub(super) fn certain_imports(text: &str) -> Vec<String> {
    let statements = text.lines().filter_map(|line| {
        let line = line.split(['#', ';']).next()?;
        let from = || Some(line.strip_prefix("from ")?.split_once(" import")?.0);
        line.strip_prefix("import ").or_else(from)
    });
    let names = statements.flat_map(|names| names.split(','));
    let tops = names.filter_map(|name| name.trim().split(['.', ' ']).next());
    tops.filter(|top| !top.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The folders that a source may add to `sys.path`. They are guessed from its strings. A wrong guess
/// does no harm, because the program looks only in the folders that it really adds.
#[derive(Default)]
pub(super) struct AddedFolders {
    /// Those that it reaches from `__file__`.
    pub(super) near_file: Vec<PathBuf>,
    pub(super) absolute: Vec<PathBuf>,
    /// Those that it names from the working directory or from `~`, each with that name. The
    /// likeliest meaning of a name comes first.
    pub(super) relative: Vec<(String, PathBuf)>,
}

impl AddedFolders {
    /// `here` is the folder of the source.
    pub(super) fn by(here: &Path, text: &str) -> AddedFolders {
        let mut added = AddedFolders::default();
        let signs = ["sys.path", "from sys import", "import sys as", "addsitedir"];
        if !signs.iter().any(|sign| text.contains(sign)) || !text.contains("path") {
            return added;
        }
        let is_folder = |path: &PathBuf| {
            let real = dunce::canonicalize(path);
            real.is_ok_and(|real| real.is_dir() && real.parent().is_some())
        };
        let current = env::current_dir().unwrap_or_default();
        let home = env::home_dir().unwrap_or_default();
        for path in possible_paths(text) {
            let name = path.trim_start_matches('/');
            if text.contains("__file__") {
                let above = (0..=MOST_LEVELS).map(|up| here.join("../".repeat(up)).join(name));
                added.near_file.extend(above.filter(is_folder));
            }
            let absolute = Some(PathBuf::from(&path)).filter(|path| path.is_absolute());
            added.absolute.extend(absolute.filter(is_folder));
            // The user may start it from its own folder, where hackwood was started from another.
            let (name, meanings) = match name.strip_prefix("~/") {
                Some(rest) => (rest, vec![&*home]),
                None if text.contains("home()") => (name, vec![&*home, &*current, here]),
                None => (name, vec![&*current, here]),
            };
            let meanings = meanings.into_iter().map(|base| base.join(name));
            let meanings = meanings.filter(|folder| !name.is_empty() && is_folder(folder));
            added
                .relative
                .extend(meanings.map(|folder| (name.to_owned(), folder)));
        }
        added
    }
}

/// Each string of the text, and each few that follow one another, joined.
fn possible_paths(text: &str) -> BTreeSet<String> {
    let text = text.replace("os.pardir", "'..'");
    let text = text.replace("cwd()", "'.'").replace("os.curdir", "'.'");
    // Of a format string, only what follows the last placeholder is known.
    let known = |string: &str| {
        let end = string.rsplit('}').next().unwrap_or(string);
        end.trim_start_matches("%s").to_owned()
    };
    let strings = text.lines().flat_map(literals).take(MOST_STRINGS);
    let strings: Vec<String> = strings.map(known).collect();
    let runs = (1..=MOST_PARTS).flat_map(|length| strings.windows(length));
    let mut paths: BTreeSet<String> = runs.map(|run| run.join("/")).collect();
    paths.insert(String::new());
    if paths.contains(".") {
        // As in `dirname(getcwd())`.
        paths.insert("..".into());
    }
    paths
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_import_in_a_block_or_a_comment_is_not_certain() {
        let text = "import a.x as y, b # c, d\nfrom e.f import g\nfrom . import h\n\
                    try:\n    import i\n# import j\nfrom the left\n";
        assert_eq!(super::certain_imports(text), ["a", "b", "e"]);
    }

    #[test]
    fn only_the_first_part_of_each_imported_name_counts() {
        for (text, modules) in [
            ("import a.b, c", "a c"),
            ("from a.b import c, d", "a"),
            ("from . import a", "a"),
            ("from .a import b", "a"),
            ("try: from a \\\n import b; import c", "a c"),
            ("m = __import__('a')", "a"),
            ("x = 1\nprint(x)", ""),
        ] {
            assert_eq!(super::modules(text).join(" "), modules, "{text}");
        }
    }
}
