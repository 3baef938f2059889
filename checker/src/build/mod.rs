//! Turns a [`Source`] into something to run.
//!
//! A compiler never sees the user's folder. The source and the code files that it names are copied
//! into a folder of their own, and exactly those bytes make the cache key. So a submission cannot
//! include the answers beside it, and an edit during the build cannot leave a stale entry.

mod command;
mod compile;
mod flags;
mod gather;
mod header;
mod imports;
mod jvm;
mod python;
mod sources;
mod step;
mod surroundings;

use std::path::{Path, PathBuf};

pub(crate) use flags::adapt;
pub(crate) use header::precompile as precompile_header;
pub(crate) use python::is_installed;

use crate::cache::{Cache, Key};
use crate::config::{Config, Language};
use crate::program::Recipe;
use crate::toolchain::{self, Toolchains};
use crate::{BuildError, BuildOptions, Source, linux};
use sources::Sources;

/// What all builds share.
pub(crate) struct Workshop {
    pub(crate) config: Config,
    pub(crate) config_file: PathBuf,
    pub(crate) cache: Cache,
    pub(crate) toolchains: Toolchains,
    pub(crate) sandbox: bool,
}

pub(crate) fn build(
    workshop: &Workshop,
    source: &Source,
    options: &BuildOptions,
) -> Result<Recipe, BuildError> {
    match source {
        Source::File(path) => build_file(workshop, path, options),
        Source::Folder(path) => build_folder(workshop, path, options),
        Source::Command(words) => match words.split_first() {
            None => Err(BuildError::Invalid("the command is empty".into())),
            // Such as `gen.cpp 5`.
            Some((first, rest)) if workshop.config.language_of(first.as_ref()).is_some() => {
                let mut recipe = build_file(workshop, first.as_ref(), options)?;
                recipe.fingerprint = Key::default().add(&recipe.fingerprint).add(rest).finish();
                recipe.command.extend_from_slice(rest);
                Ok(recipe)
            }
            Some(_) => command::prepare(workshop, words),
        },
    }
}

fn build_file(
    workshop: &Workshop,
    path: &Path,
    options: &BuildOptions,
) -> Result<Recipe, BuildError> {
    let path = &std::path::absolute(path).map_err(BuildError::at(path))?;
    if !path.metadata().map_err(BuildError::at(path))?.is_file() {
        return Err(BuildError::Invalid(format!(
            "{}: not a regular file",
            path.display()
        )));
    }
    let language = choose_language(workshop, path, options)?.filter(|_| !linux::is_elf(path));
    match language {
        Some(language) => {
            let sources = Sources::of_file(workshop, path, language, options)?;
            compile::build(workshop, language, &sources, options)
        }
        None if linux::is_elf(path) || command::shebang(path).is_some() => {
            command::prepare(workshop, &[text(path)?])
        }
        None => Err(unknown_language(workshop, path)),
    }
}

fn build_folder(
    workshop: &Workshop,
    path: &Path,
    options: &BuildOptions,
) -> Result<Recipe, BuildError> {
    let folder = path.canonicalize().map_err(BuildError::at(path))?;
    let files = sources::files_in(&folder)?;
    if ["build", "run"]
        .iter()
        .any(|script| files.contains(&folder.join(script)))
    {
        return compile::build_scripted(workshop, &Sources::of_scripted_folder(&folder, &files)?);
    }
    // The language of the entry point, or else that of the most files.
    let count = |file: &&PathBuf| {
        let language = workshop.config.language_of(file);
        let is_entry = options
            .entrypoint
            .as_ref()
            .is_some_and(|entry| file.ends_with(entry));
        (
            is_entry,
            language.map_or(0, |language| {
                files.iter().filter(|other| language.owns(other)).count()
            }),
        )
    };
    let typical = files
        .iter()
        .max_by_key(count)
        .ok_or_else(|| unknown_language(workshop, path))?;
    let language = choose_language(workshop, typical, options)?
        .ok_or_else(|| unknown_language(workshop, path))?;
    // A language that was asked for by name need not own the extension, as with PyPy and `.py`.
    let kind = workshop
        .config
        .language_of(typical)
        .filter(|_| !files.iter().any(|file| language.owns(file)));
    let sources = Sources::of_folder(workshop, &folder, &files, kind.unwrap_or(language), options)?;
    compile::build(workshop, language, &sources, options)
}

fn choose_language<'a>(
    workshop: &'a Workshop,
    path: &Path,
    options: &BuildOptions,
) -> Result<Option<&'a Language>, BuildError> {
    let config = &workshop.config;
    if let Some(name) = &options.language {
        let unknown = || {
            BuildError::Unsupported(format!(
                "no language is called {name:?}; {}",
                how_to_add(workshop)
            ))
        };
        return config.language_named(name).map(Some).ok_or_else(unknown);
    }
    let language = config.language_of(path);
    let interpreter = command::shebang(path).and_then(|words| words.into_iter().next());
    match (language, interpreter) {
        (Some(language), Some(interpreter)) if language.name == "python" => {
            if interpreter
                .rsplit('/')
                .next()
                .is_some_and(|name| name.starts_with("python2"))
            {
                // Its own first line says how to run it.
                Ok(None)
            } else if toolchain::plain_name(&interpreter) == "pypy" {
                Ok(config.language_named("pypy"))
            } else {
                Ok(Some(language))
            }
        }
        _ => Ok(language),
    }
}

fn how_to_add(workshop: &Workshop) -> String {
    format!(
        "`hackwood doctor` lists the languages, and {} can add one",
        workshop.config_file.display()
    )
}

fn unknown_language(workshop: &Workshop, path: &Path) -> BuildError {
    BuildError::Unsupported(format!(
        "{}: not an executable, nor source in a known language; {}",
        path.display(),
        how_to_add(workshop)
    ))
}

/// A path as a word of a command.
fn text(path: &Path) -> Result<String, BuildError> {
    let invalid =
        || BuildError::Invalid(format!("{}: the path is not valid UTF-8", path.display()));
    path.to_str().map(str::to_owned).ok_or_else(invalid)
}
