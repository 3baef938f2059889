//! `include/`: the files that the judge adds to every submission.

use std::path::Path;

use hackwood_checker::Addition;

use super::programs::Programs;
use crate::Error;

/// The folder whose files every language gets.
const DEFAULT: &str = "default";
/// The format's entry points. problemtools takes `main.py` too, in any subfolder.
const DRIVERS: [&str; 2] = ["__main__", "main"];

pub(super) fn read(programs: &Programs) -> Result<Vec<Addition>, Error> {
    let mut additions = Vec::new();
    for folder in programs.folder.list("include")? {
        if folder.is_file() {
            continue;
        }
        let code = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut addition = Addition::default();
        addition.language = (code != DEFAULT).then(|| code.into_owned());
        addition.drivers = DRIVERS.map(String::from).into();
        let (top, files) = programs.as_judged(&folder)?;
        let named = |file: &Path| (file.to_owned(), top.join(file));
        addition.files = files.iter().map(|file| named(file)).collect();
        additions.push(addition);
    }
    // A language's own files replace the default ones of the same names.
    additions.sort_by_key(|addition| addition.language.is_some());
    Ok(additions)
}
