//! Turns a [`Source`] into something to run.
//!
//! A compiler never sees the user's folder. The source and the code files that it names are copied
//! into a folder of their own, and exactly those bytes make the cache key. So a submission cannot
//! include the answers beside it, and an edit during the build cannot leave a stale entry.

mod additions;
mod cargo;
mod collect;
mod command;
mod compile;
mod entry;
mod environment;
mod flags;
mod folder;
mod header;
mod hints;
mod imports;
mod jvm;
mod jvm_server;
mod pypy;
mod python;
mod sources;
mod step;
mod target;
mod variant;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use command::shebang;
pub(crate) use flags::adapt;
pub(crate) use header::precompile as precompile_header;
pub(crate) use jvm_server::jvm_server;
pub(crate) use python::is_installed;
pub use variant::Variant;

use crate::cache::{Cache, Key};
use crate::config::{Config, Language};
use crate::program::Invocation;
use crate::sys::backend;
use crate::toolchain::{self, Toolchains};
use crate::{BuildError, BuildOptions, JudgeRules, Source};
use sources::Sources;

/// The settings, the cache and the tools that all builds share.
pub(crate) struct Context {
    pub(crate) config: Config,
    pub(crate) config_file: PathBuf,
    pub(crate) cache: Cache,
    pub(crate) toolchains: Toolchains,
    pub(crate) sandbox: bool,
    pub(crate) jvm_server: std::sync::OnceLock<Option<Invocation>>,
}

/// How one program is to be built.
pub(crate) struct Request<'a> {
    pub(crate) context: &'a Context,
    pub(crate) options: &'a BuildOptions,
    pub(crate) rules: &'a JudgeRules,
    pub(crate) variant: Option<Variant>,
    pub(crate) is_unwanted: &'a dyn Fn() -> bool,
}

pub(crate) fn build(request: &Request, source: &Source) -> Result<Invocation, BuildError> {
    let JudgeRules {
        read_only,
        counts_all_output,
        ..
    } = *request.rules;
    let mut invocation = build_source(request, source)?;
    if let Some(variant) = request.variant.filter(|_| invocation.variant.is_none()) {
        return Err(variant.unsupported());
    }
    invocation.access.read_only = read_only;
    invocation.counts_all_output = counts_all_output;
    invocation.is_local = request.rules.is_local;
    if !request.rules.sees_own_files {
        invocation.own_files = Arc::default();
    }
    let variables = &request.rules.variables;
    if !variables.is_empty() {
        invocation.environment.extend_from_slice(variables);
        invocation.fingerprint = Key::default()
            .add((&invocation.fingerprint, variables))
            .finish();
    }
    let has_files = !invocation.own_files.is_empty();
    if read_only || counts_all_output || has_files {
        invocation.fingerprint = Key::default()
            .add((
                &invocation.fingerprint,
                read_only,
                counts_all_output,
                has_files,
            ))
            .finish();
    }
    Ok(invocation)
}

fn build_source(request: &Request, source: &Source) -> Result<Invocation, BuildError> {
    let context = request.context;
    match source {
        Source::File(path) => build_file(request, path),
        Source::Folder(path) => folder::build(request, path),
        Source::Command(words) => match words.split_first() {
            None => Err(BuildError::Invalid("the command is empty".into())),
            // Such as `gen.cpp 5`.
            Some((first, rest)) if context.config.language_of(first.as_ref()).is_some() => {
                let mut invocation = build_file(request, first.as_ref())?;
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

fn build_file(request: &Request, path: &Path) -> Result<Invocation, BuildError> {
    let path = &std::path::absolute(path).map_err(BuildError::at(path))?;
    if !path.metadata().map_err(BuildError::at(path))?.is_file() {
        return Err(BuildError::Invalid(format!(
            "{}: not a regular file",
            path.display()
        )));
    }
    let language = choose_language(request, path)?.filter(|_| !backend().is_binary(path));
    match language {
        Some(language) if let Some(own) = cargo::with_dependencies(request, path, language)? => {
            compile::build(request, &own, &Sources::of_file(request, path, &own)?)
        }
        Some(language) => pypy::build_preferred(request, language, |language| {
            Sources::of_file(request, path, language)
        }),
        None if backend().is_binary(path) || command::shebang(path).is_some() => {
            command::prepare(request.context, &[text(path)?])
        }
        None => Err(unknown_language(request.context, path)),
    }
}

fn choose_language<'a>(
    request: &Request<'a>,
    path: &Path,
) -> Result<Option<&'a Language>, BuildError> {
    let config = &request.context.config;
    if let Some(name) = &request.options.language {
        let unknown = || {
            BuildError::Unsupported(format!(
                "no language is called {name:?}; {}",
                how_to_add(request.context)
            ))
        };
        return config.language_named(name).map(Some).ok_or_else(unknown);
    }
    let language = config.language_of(path);
    let interpreter = command::shebang(path).and_then(|words| words.into_iter().next());
    match (language, interpreter) {
        (Some(language), Some(interpreter)) if language.name == "python" => {
            let name = toolchain::file_name(&interpreter);
            if name.starts_with("python2") {
                // Where no judge decides, its own first line says how to run it.
                Ok(config
                    .language_named("python2")
                    .filter(|_| request.rules.prefers_pypy))
            } else if name.starts_with("pypy2") {
                Ok(config.language_named("pypy2"))
            } else if toolchain::plain_name(name) == "pypy" {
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
