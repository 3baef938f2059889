//! Builds Python for a judge that runs it in PyPy, and turns to CPython where PyPy cannot be used.

use std::path::PathBuf;

use super::sources::Sources;
use super::{Request, compile, python};
use crate::BuildError;
use crate::config::Language;
use crate::program::Invocation;
use crate::toolchain::Tool;

/// For each language code, PyPy and CPython in the language table.
const INTERPRETERS: [(&str, &str, &str); 2] = [
    ("python3", "pypy", "python"),
    ("python2", "pypy2", "python2"),
];

/// Builds the sources that `collect` gives, in `language` or in what the judge has in its place.
pub(super) fn build_preferred(
    request: &Request,
    language: &Language,
    collect: impl Fn(&Language) -> Result<Sources, BuildError>,
) -> Result<Invocation, BuildError> {
    let build = |language| compile::build(request, language, &collect(language)?);
    let Some((pypy, cpython)) = interpreters(request, language) else {
        return build(language);
    };
    let instead = |why: String| {
        Ok(Invocation {
            caveat: Some(format!("runs in CPython, not in the judge's PyPy: {why}")),
            ..build(cpython)?
        })
    };
    let tool = match request.context.toolchains.find(&pypy.run[0]) {
        Err(BuildError::Unsupported(why)) => return instead(why),
        found => found?,
    };
    let sources = collect(pypy)?;
    if let Some(module) = installed_import(request, &sources, &tool, cpython) {
        return instead(format!(
            "it imports {module}, which is installed for CPython"
        ));
    }
    match compile::build(request, pypy, &sources) {
        Err(error @ BuildError::Compile { .. }) => {
            instead(format!("this {} is too old for its syntax", pypy.run[0]))
                .map_err(|_: BuildError| error)
        }
        built => built,
    }
}

/// None if the language is to be used as it is, as when a code such as `cpython3` asked for it.
fn interpreters<'a>(
    request: &Request<'a>,
    language: &Language,
) -> Option<(&'a Language, &'a Language)> {
    let (code, pypy, cpython) = INTERPRETERS.iter().find(|it| it.0 == language.code())?;
    let asked = request.options.language.as_deref();
    (request.rules.prefers_pypy && asked.is_none_or(|asked| asked == *code)).then_some(())?;
    let config = &request.context.config;
    config
        .language_named(pypy)
        .zip(config.language_named(cpython))
}

/// A module such as `numpy`: the program always imports it, CPython has it installed, and it is
/// neither the program's own nor standard.
fn installed_import(
    request: &Request,
    sources: &Sources,
    pypy: &Tool,
    cpython: &Language,
) -> Option<String> {
    let holds = |folder: &PathBuf, module: &str| {
        folder.join(module).join("__init__.py").is_file()
            || folder.join(format!("{module}.py")).is_file()
    };
    let is_own = |module: &str| {
        let mut names = sources.files.keys();
        names.any(|name| name.with_extension("").iter().any(|part| part == module))
    };
    let is_standard = |module: &str| {
        let mut standard = pypy
            .read
            .iter()
            .filter(|it| !pypy.module_folders.contains(it));
        standard.any(|folder| holds(folder, module))
    };
    let is_installed = |module: &str| {
        let tool = request.context.toolchains.find(&cpython.run[0]);
        let mut folders = tool.into_iter().flat_map(|tool| tool.module_folders);
        folders.any(|folder| python::is_installed(&folder) && holds(&folder, module))
    };
    let texts = sources.files.keys().map(|name| sources.text(name));
    let mut modules = texts.flat_map(|text| python::certain_imports(&text));
    modules.find(|module| !is_own(module) && !is_standard(module) && is_installed(module))
}
