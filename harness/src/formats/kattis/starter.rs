//! The small, sound package that `hackwood new` starts a problem from.

use std::path::Path;

use crate::formats::folder;
use crate::{Error, Package, files};

/// Each file's name in the package, and its text.
type Files = &'static [(&'static str, &'static str)];

macro_rules! starter {
    ($folder:literal: $($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!($folder, $name)))),*] };
}

const PLAIN: Files = starter!["starter/":
    "statement/problem.en.md",
    "generators/input.spec",
    "generators/plan.txt",
];

const WITH_SUBTASKS: Files = starter!["starter/subtasks/":
    "statement/problem.en.md",
    "generators/input.spec",
    "generators/plan.txt",
    "data/secret/easy/test_group.yaml",
    "data/secret/hard/test_group.yaml",
    "submissions/submissions.yaml",
    "submissions/partially_accepted/all_pairs.py",
];

const COMMON: Files = starter!["starter/":
    "data/sample/1.in",
    "data/sample/1.ans",
    "submissions/accepted/two_searches.py",
    "submissions/wrong_answer/one_search.py",
];

/// Whether the package has a starter's statement, but another input.
pub(super) fn has_stale_statement(package: &folder::Folder) -> bool {
    let is_unchanged = |(name, text): &(&str, &str)| {
        package
            .text(name)
            .is_ok_and(|own| own.as_deref() == Some(text))
    };
    [PLAIN, WITH_SUBTASKS]
        .iter()
        .any(|starter| is_unchanged(&starter[0]) && !is_unchanged(&starter[1]))
}

impl Package {
    /// Writes a working package into the new folder `path`, and returns the names of its files.
    pub fn start(path: &Path) -> Result<Vec<&'static str>, Error> {
        Package::start_from(path, "", PLAIN)
    }

    /// Like [`Package::start`], with two subtasks and a solution that earns the points of one.
    pub fn start_with_subtasks(path: &Path) -> Result<Vec<&'static str>, Error> {
        Package::start_from(path, "type: scoring\n", WITH_SUBTASKS)
    }

    fn start_from(path: &Path, kind: &str, own: Files) -> Result<Vec<&'static str>, Error> {
        folder::require_vacant(path)?;
        let absolute = std::path::absolute(path).map_err(Error::file(path))?;
        // A JSON string is a YAML string, whatever the folder is called.
        let name =
            serde_json::Value::from(absolute.file_name().unwrap_or_default().to_string_lossy());
        let settings = format!(
            "problem_format_version: 2025-09\n{kind}name: {name}\nuuid: {}\nlimits:\n  time_limit: 3\n  memory: 256\n",
            uuid::Uuid::new_v4()
        );
        let all = || {
            [("problem.yaml", settings.as_str())]
                .into_iter()
                .chain(own.iter().chain(COMMON).copied())
        };
        let write = |into: &Path| {
            all().try_for_each(|(name, text)| files::write_new(&into.join(name), text.as_bytes()))
        };
        // An empty folder is filled where it is, as it may be the one that the user's shell is in.
        if path.is_dir() {
            write(path)
        } else {
            folder::create_whole(path, write)
        }?;
        Ok(["problem.yaml"]
            .into_iter()
            .chain(own.iter().chain(COMMON).map(|(name, _)| *name))
            .collect())
    }
}
