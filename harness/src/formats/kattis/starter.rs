//! The small, sound package that `hackwood new` starts a problem from.

use std::path::Path;

use crate::formats::folder;
use crate::{Error, Package, files};

macro_rules! starter {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("starter/", $name)))),*] };
}

const FILES: &[(&str, &str)] = starter![
    "statement/problem.en.md",
    "generators/input.spec",
    "generators/plan.txt",
    "data/sample/1.in",
    "data/sample/1.ans",
    "submissions/accepted/two_searches.py",
    "submissions/wrong_answer/one_search.py",
];

impl Package {
    /// Writes a working package into the new folder `path`, and returns the names of its files.
    pub fn start(path: &Path) -> Result<Vec<&'static str>, Error> {
        folder::require_vacant(path)?;
        let absolute = std::path::absolute(path).map_err(Error::file(path))?;
        // A JSON string is a YAML string, whatever the folder is called.
        let name =
            serde_json::Value::from(absolute.file_name().unwrap_or_default().to_string_lossy());
        let settings = format!(
            "problem_format_version: 2025-09\nname: {name}\nuuid: {}\nlimits:\n  time_limit: 3\n  memory: 256\n",
            uuid::Uuid::new_v4()
        );
        let all = || {
            [("problem.yaml", settings.as_str())]
                .into_iter()
                .chain(FILES.iter().copied())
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
            .chain(FILES.iter().map(|(name, _)| *name))
            .collect())
    }
}
