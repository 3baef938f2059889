//! Builds a program that is a folder, as the Kattis format defines it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::additions::{Additions, called};
use super::collect::{MOST_FILES, too_large};
use super::environment::Environment;
use super::sources::{Layout, Sources};
use super::{Context, Request, choose_language, command, pypy, step, text, unknown_language};
use crate::cache::Key;
use crate::config::Language;
use crate::program::{Invocation, OwnFiles};
use crate::sys::{backend, os};
use crate::{BuildError, BuildOptions};

pub(super) fn build(request: &Request, path: &Path) -> Result<Invocation, BuildError> {
    let Request {
        context, options, ..
    } = request;
    let folder = dunce::canonicalize(path).map_err(BuildError::at(path))?;
    let files = files_in(&folder)?;
    if ["build", "run"]
        .iter()
        .any(|script| files.contains(&folder.join(script)))
    {
        return build_scripted(request, &Sources::of_scripted_folder(&folder, &files)?);
    }
    // The language of the entry point, or else that of the most files.
    let count = |file: &&PathBuf| {
        let language = context.config.language_of(file);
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
        .ok_or_else(|| unknown_language(context, path))?;
    let language =
        choose_language(request, typical)?.ok_or_else(|| unknown_language(context, path))?;
    // A language that was asked for by name need not own the extension, as with PyPy and `.py`.
    let kind = context
        .config
        .language_of(typical)
        .filter(|_| !files.iter().any(|file| language.owns(file)));
    let owner = kind.unwrap_or(language);
    let units = Vec::from_iter(files.iter().filter(|file| owner.owns(file)).cloned());
    pypy::build_preferred(request, language, |language| {
        let added = Additions::read(request, language)?;
        let main = match units.first().filter(|_| added.driver.is_some()) {
            Some(any) => any,
            None => main_file(&folder, &units, owner, options)?,
        };
        let layout = Layout {
            root: &folder,
            units: &units,
            data: &files,
            main,
        };
        Sources::of_folder(request, &layout, language, added)
    })
}

/// A Kattis program whose `build` script, if it has one, leaves a `run` to execute.
fn build_scripted(request: &Request, sources: &Sources) -> Result<Invocation, BuildError> {
    let context = request.context;
    let mut environment = Environment::new(context);
    for script in ["build", "run"] {
        environment.add_tools_in(context, &sources.text(Path::new(script)));
    }
    let mut key = Key::default();
    sources.add_to(key.add((env!("CARGO_PKG_VERSION"), &environment.identities)));
    let mut modules = environment.python_search();
    for name in sources.files.keys() {
        if name.extension().is_none_or(|extension| extension == "py") {
            modules.add_text(&sources.text(name));
        }
    }
    modules.follow()?;
    modules.originals.add_to(&mut key);
    environment.add_originals(context, &modules.originals)?;
    let (entry, lease) = context.cache.build(&key, |entry| {
        let work_folder = sources.stage(context)?;
        let keep = |build_folder: &Path| {
            let run = build_folder.join("run");
            if !run.is_file() {
                return Err(BuildError::Compile {
                    log: "The `build` script left no `run`.\n".into(),
                });
            }
            if !run.is_symlink() {
                os::make_executable(&run).map_err(BuildError::at(&run))?;
            }
            step::publish(build_folder, entry)
        };
        let script = step::build_folder(&work_folder).join("build");
        if !script.is_file() {
            return keep(&step::build_folder(&work_folder));
        }
        let command = script_command(context, &script)?;
        step::run(
            &step::setup(context, command, &environment, &work_folder),
            step::limits(request.rules),
            work_folder,
            keep,
        )
    })?;
    let run = entry.join("run");
    if let Ok(script) = fs::read_to_string(&run) {
        environment.add_tools_in(context, &script);
    }
    let (own_files, command) = (products(&entry), script_command(context, &run)?);
    environment.access.read.push(entry);
    Ok(Invocation {
        own_files,
        _lease: Some(Arc::new(lease)),
        ..environment.invocation(command, &key)
    })
}

/// The files that a `build` script left. It may have made a link to any file of the user's, so a link
/// counts only if it stays in the folder.
fn products(entry: &Path) -> OwnFiles {
    let real = dunce::canonicalize(entry).unwrap_or_else(|_| entry.to_owned());
    let found = WalkDir::new(&real)
        .into_iter()
        .flatten()
        .filter_map(|found| {
            let name = found.path().strip_prefix(&real).ok()?.to_owned();
            let file = dunce::canonicalize(found.path()).ok()?;
            (file.starts_with(&real) && file.is_file()).then_some((name, file))
        });
    found.take(MOST_FILES).collect()
}

/// A script with no first line to name its interpreter is for the shell.
fn script_command(context: &Context, script: &Path) -> Result<Vec<String>, BuildError> {
    let mut command = match command::shebang(script) {
        Some(interpreter) if !os::STARTS_SCRIPTS => interpreter,
        None if !backend().is_binary(script) => vec![os::SHELL.to_owned()],
        _ => Vec::new(),
    };
    if let Some(interpreter) = command.first_mut() {
        *interpreter = text(&context.toolchains.find(interpreter)?.path)?;
    }
    command.push(text(script)?);
    Ok(command)
}

/// The files of a program's folder, in order, without hidden ones and those that Python and macOS leave.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, BuildError> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut files = Vec::new();
    let is_own =
        |name: &[u8]| !name.starts_with(b".") && name != b"__pycache__" && name != b"__MACOSX";
    for entry in walk.filter_entry(|entry| is_own(entry.file_name().as_encoded_bytes())) {
        let entry = entry.map_err(|error| BuildError::Invalid(error.to_string()))?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
        if files.len() > MOST_FILES {
            return Err(too_large(folder));
        }
    }
    Ok(files)
}

fn main_file<'a>(
    folder: &Path,
    units: &'a [PathBuf],
    language: &Language,
    options: &BuildOptions,
) -> Result<&'a PathBuf, BuildError> {
    let called = |name| called(units, name);
    let needs_one = language
        .compile
        .iter()
        .chain(&language.run)
        .any(|word| word.contains("{main}"));
    let found = match &options.entrypoint {
        Some(entry) => called(entry),
        None => called("__main__")
            .or(called("main"))
            .or(units.first().filter(|_| units.len() == 1)),
    };
    found
        .or(units.first().filter(|_| !needs_one))
        .ok_or_else(|| {
            let wanted = options.entrypoint.as_deref().unwrap_or("main");
            BuildError::Invalid(format!(
                "{}: no {} file called {wanted} to start from",
                folder.display(),
                language.name
            ))
        })
}
