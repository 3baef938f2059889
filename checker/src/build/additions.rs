//! Reads the files that a judge adds to a program in one language.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::Request;
use super::collect::{MOST_BYTES, MOST_FILES, too_large};
use super::imports::is_code;
use crate::config::Language;
use crate::{Addition, BuildError, decode};

/// All names are relative to the program's own folder.
#[derive(Default)]
pub(super) struct Additions {
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    /// Those that are sources in the program's language.
    pub(super) units: Vec<PathBuf>,
    /// The one at which the program starts.
    pub(super) driver: Option<PathBuf>,
    pub(super) program_name: Option<String>,
}

impl Additions {
    pub(super) fn read(request: &Request, language: &Language) -> Result<Additions, BuildError> {
        let chosen = chosen(request, language);
        let (mut added, mut bytes) = (Additions::default(), 0);
        for (name, path) in chosen.iter().flat_map(|addition| &addition.files) {
            let is_plain = |part| matches!(part, Component::Normal(_));
            if !name.components().all(is_plain) {
                return Err(BuildError::Invalid(format!(
                    "{}: an added file must stay in the program's folder",
                    name.display()
                )));
            }
            bytes += path.metadata().map_err(BuildError::at(path))?.len();
            if bytes > MOST_BYTES || added.files.len() > MOST_FILES {
                return Err(too_large(path));
            }
            let content = fs::read(path).map_err(BuildError::at(path))?;
            let content = match is_code(language.family, path) {
                true => decode(content),
                false => content,
            };
            added.files.insert(name.clone(), content);
        }
        let config = &request.context.config;
        let is_unit = |name: &&PathBuf| {
            config
                .language_of(name)
                .is_some_and(|it| it.is_like(language))
        };
        added.units = added.files.keys().filter(is_unit).cloned().collect();
        let mut names = chosen.iter().flat_map(|addition| &addition.drivers);
        added.driver = match &request.options.entrypoint {
            Some(entry) => called(&added.units, entry),
            None => names.find_map(|name| called(&added.units, name)),
        }
        .cloned();
        let name = chosen.iter().rev().find_map(|it| it.program_name.as_ref());
        added.program_name = name
            .filter(|name| Path::new(name).file_name() == Some(name.as_ref()))
            .cloned();
        Ok(added)
    }
}

/// A variant such as `python3numpy` gets the files of its plain language if it has none of its own.
fn chosen<'a>(request: &Request<'a>, language: &Language) -> Vec<&'a Addition> {
    let all = &request.rules.additions;
    let has_files = |code: &&str| all.iter().any(|it| it.language.as_deref() == Some(code));
    let asked = request.options.language.as_deref().filter(has_files);
    let code = asked.unwrap_or(language.code());
    let applies = |addition: &&Addition| addition.language.as_ref().is_none_or(|own| own == code);
    all.iter().filter(applies).collect()
}

/// The least nested source with this path, or with this name before its extension.
pub(super) fn called<'a>(units: &'a [PathBuf], name: &str) -> Option<&'a PathBuf> {
    let is_called = |unit: &&PathBuf| {
        unit.ends_with(name)
            || (unit.file_stem()).is_some_and(|stem| stem.eq_ignore_ascii_case(name))
    };
    let matching = units.iter().filter(is_called);
    matching.min_by_key(|unit| unit.components().count())
}
