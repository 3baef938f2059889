//! Flags that say what an input looks like.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use clap::Args;
use hackwood_generator::Spec;
use hackwood_harness::{Package, load_spec, parse_spec};
use hackwood_solver::Game;

use crate::context::Context;
use crate::{catalogue, terminal};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Problem")]
pub(crate) struct FormatArgs {
    /// A built-in problem or a package; other flags override its parts
    #[arg(short, long, value_name = "NAME|DIR")]
    pub(crate) problem: Option<PathBuf>,
    /// The input format, such as 'n: 1..2e5; tree(n)'
    #[arg(long, value_name = "FILE|TEXT", allow_hyphen_values = true)]
    pub(crate) spec: Option<String>,
}

impl FormatArgs {
    /// The package that the current folder is in. A file with the name of a package's mark may be
    /// something else, so the package has to load.
    pub(crate) fn package_here(context: &Context) -> Option<PathBuf> {
        let folder = Package::around_here()?;
        match Package::load(context.machine().ok()?, &folder) {
            Ok(package) => {
                (!package.tests.is_empty() || !package.submissions.is_empty()).then_some(folder)
            }
            Err(error) => {
                terminal::warn(&format!(
                    "the package around this folder is not used: {error}"
                ));
                None
            }
        }
    }

    /// These flags; or with neither, the spec of the settings here, the package around, or the spec file here.
    pub(crate) fn completed(&self, context: &Context) -> Result<FormatArgs> {
        if self.problem.is_some() || self.spec.is_some() {
            return Ok(self.clone());
        }
        let mut found = super::JudgingArgs::default()
            .completed(context, &[Path::new(".")])?
            .format;
        if found.problem.is_none() && found.spec.is_none() {
            found.spec = crate::beside::Beside::of(".")
                .spec()
                .map(|file| file.display().to_string());
        }
        Ok(found)
    }

    /// The built-in problem that `-p` names.
    pub(crate) fn game(&self) -> Option<Game> {
        Game::named(self.problem.as_ref()?.to_str()?)
    }

    /// The spec alone, which for a built-in problem is quicker than all of it.
    pub(crate) fn find_spec(&self, context: &Context) -> Result<Option<Spec>> {
        match (&self.spec, self.game(), &self.problem) {
            (Some(text), ..) => read_spec(text).map(Some),
            (None, Some(game), _) => catalogue::spec(game).map(Some),
            (None, None, Some(path)) => Ok(catalogue::read(context.machine()?, path)?.problem.spec),
            (None, None, None) => Ok(None),
        }
    }

    pub(crate) fn require_spec(&self, context: &Context) -> Result<Spec> {
        self.find_spec(context)?
            .with_context(|| match &self.problem {
                Some(path) => format!(
                    "{} has no generators/input.spec: describe the input with --spec; `hackwood infer` guesses one",
                    path.display()
                ),
                None => format!(
                    "describe the input with --spec, or name a problem with -p ({})",
                    catalogue::names()
                ),
            })
    }

    /// The package that `-p` names, or an empty one, with the spec that `--spec` gives.
    pub(crate) fn load(&self, context: &Context) -> Result<Package> {
        let mut package = match &self.problem {
            Some(name) => catalogue::package(context, name)?,
            None => Package::default(),
        };
        for part in package.gaps().iter().chain(&package.unchecked) {
            terminal::warn(&format!("unchecked: {part}"));
        }
        if let Some(text) = &self.spec {
            package.problem.spec = Some(read_spec(text)?);
        }
        Ok(package)
    }
}

fn read_spec(argument: &str) -> Result<Spec> {
    file_or_text(argument).inspect(warn_about)
}

/// Prints the warnings about numbers in a spec that were probably damaged by pasting.
pub(crate) fn warn_about(spec: &Spec) {
    for warning in spec.warnings() {
        terminal::warn(&format!("in the spec, {warning}"));
    }
}

fn file_or_text(argument: &str) -> Result<Spec> {
    let path = Path::new(argument);
    if path.exists() {
        return Ok(load_spec(path)?);
    }
    let could_be_a_name = !argument.is_empty()
        && !argument.contains([':', '(', '{', '"', '\n'])
        && !argument.contains("..");
    match parse_spec("--spec", argument) {
        Err(_) if could_be_a_name => bail!(
            "--spec {argument}: no such file, and not a spec such as 'n: 1..100; ints(n, 1..9)'"
        ),
        parsed => Ok(parsed?),
    }
}
