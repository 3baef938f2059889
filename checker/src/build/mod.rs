//! Turns a [`Source`] into something to run.
//!
//! A compiler never sees the user's folder. The source and the code files that it names are copied
//! into a folder of their own, and exactly those bytes make the cache key. So a submission cannot
//! include the answers beside it, and an edit during the build cannot leave a stale entry.

mod collect;
mod command;
mod compile;
mod environment;
mod flags;
mod folder;
mod header;
mod imports;
mod jvm;
mod python;
mod sources;
mod step;

use std::path::{Path, PathBuf};

pub(crate) use flags::adapt;
pub(crate) use header::precompile as precompile_header;
pub(crate) use python::is_installed;

use crate::cache::{Cache, Key};
use crate::config::{Config, Language};
use crate::program::Invocation;
use crate::sys::backend;
use crate::toolchain::{self, Toolchains};
use crate::{BuildError, BuildOptions, Source};
use sources::Sources;

/// The settings, the cache and the tools that all builds share.
pub(crate) struct Context {
    pub(crate) config: Config,
    pub(crate) config_file: PathBuf,
    pub(crate) cache: Cache,
    pub(crate) toolchains: Toolchains,
    pub(crate) sandbox: bool,
}

pub(crate) fn build(
    context: &Context,
    source: &Source,
    options: &BuildOptions,
) -> Result<Invocation, BuildError> {
    match source {
        Source::File(path) => build_file(context, path, options),
        Source::Folder(path) => folder::build(context, path, options),
        Source::Command(words) => match words.split_first() {
            None => Err(BuildError::Invalid("the command is empty".into())),
            // Such as `gen.cpp 5`.
            Some((first, rest)) if context.config.language_of(first.as_ref()).is_some() => {
                let mut invocation = build_file(context, first.as_ref(), options)?;
                invocation.fingerprint = Key::default()
                    .add(&invocation.fingerprint)
                    .add(rest)
                    .finish();
                invocation.command.extend_from_slice(rest);
                Ok(invocation)
            }
            Some(_) => command::prepare(context, words),
        },
    }
}

fn build_file(
    context: &Context,
    path: &Path,
    options: &BuildOptions,
) -> Result<Invocation, BuildError> {
    let path = &std::path::absolute(path).map_err(BuildError::at(path))?;
    if !path.metadata().map_err(BuildError::at(path))?.is_file() {
        return Err(BuildError::Invalid(format!(
            "{}: not a regular file",
            path.display()
        )));
    }
    let language = choose_language(context, path, options)?.filter(|_| !backend().is_binary(path));
    match language {
        Some(language) => {
            let sources = Sources::of_file(context, path, language, options)?;
            compile::build(context, language, &sources, options)
        }
        None if backend().is_binary(path) || command::shebang(path).is_some() => {
            command::prepare(context, &[text(path)?])
        }
        None => Err(unknown_language(context, path)),
    }
}

fn choose_language<'a>(
    context: &'a Context,
    path: &Path,
    options: &BuildOptions,
) -> Result<Option<&'a Language>, BuildError> {
    let config = &context.config;
    if let Some(name) = &options.language {
        let unknown = || {
            BuildError::Unsupported(format!(
                "no language is called {name:?}; {}",
                how_to_add(context)
            ))
        };
        return config.language_named(name).map(Some).ok_or_else(unknown);
    }
    let language = config.language_of(path);
    let interpreter = command::shebang(path).and_then(|words| words.into_iter().next());
    match (language, interpreter) {
        (Some(language), Some(interpreter)) if language.name == "python" => {
            if toolchain::file_name(&interpreter).starts_with("python2") {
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

fn how_to_add(context: &Context) -> String {
    format!(
        "`hackwood doctor` lists the languages, and {} can add one",
        context.config_file.display()
    )
}

fn unknown_language(context: &Context, path: &Path) -> BuildError {
    BuildError::Unsupported(format!(
        "{}: not an executable, nor source in a known language; {}",
        path.display(),
        how_to_add(context)
    ))
}

/// A path as a word of a command.
fn text(path: &Path) -> Result<String, BuildError> {
    let invalid =
        || BuildError::Invalid(format!("{}: the path is not valid UTF-8", path.display()));
    path.to_str().map(str::to_owned).ok_or_else(invalid)
}
