//! `hackwood infer`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use hackwood_harness::report::FORMAT;
use hackwood_harness::{Error, Judge, Package, find_tests};
use hackwood_infer::Clues;
use serde_json::json;

use super::file_or_stdin;
use crate::beside::{Beside, is_markup, read};
use crate::context::Context;
use crate::options::{FormatArgs, ValidatorArgs};
use crate::terminal::{self, BAD};
use crate::{Status, catalogue};

/// Guess a spec from samples, a statement, a validator or a package
#[derive(Args)]
#[command(after_help = "\
Examples:
  hackwood infer --statement problem.html > a.spec
  hackwood infer test/
  hackwood infer -p contest/a")]
pub(crate) struct Infer {
    /// Sample inputs, or folders of them [default: with no other clue, those here]
    #[arg(value_name = "SAMPLES")]
    samples: Vec<PathBuf>,
    /// The statement, as text, Markdown, HTML or TeX; - is standard input
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// A solution, whose way of reading decides what the samples leave open
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// A package: its tests, statement and validator
    #[arg(short, long, value_name = "NAME|DIR")]
    problem: Option<PathBuf>,
    #[command(flatten)]
    validation: ValidatorArgs,
}

impl Infer {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        if let Some(file) = self.samples.iter().find(|file| is_markup(file)) {
            bail!(
                "{} looks like a statement, not a sample input; put --statement before it",
                file.display()
            );
        }
        let machine = context.machine()?;
        let is_bare = self.samples.is_empty()
            && self.statement.is_none()
            && self.validation.validator.is_none();
        let name = self
            .problem
            .or_else(|| is_bare.then(|| FormatArgs::package_here(context))?);
        let mut package = name
            .as_ref()
            .map(|name| catalogue::package(context, name))
            .transpose()?
            .unwrap_or_else(Package::default);
        self.validation.apply(&mut package.problem)?;
        let mut statement = self
            .statement
            .or_else(|| name.as_ref().and(package.statement()));
        package.tests.extend(find_tests(&self.samples)?);
        if is_bare && name.is_none() {
            let beside = Beside::of(
                &self
                    .solution
                    .as_deref()
                    .unwrap_or(Path::new("."))
                    .to_string_lossy(),
            );
            statement = beside.statement().map(Path::to_owned);
            package.tests = beside.samples(machine, None)?;
        }
        let mut clues = Clues::default();
        clues.statement = statement
            .map(|file| read(file_or_stdin(&file)))
            .transpose()?;
        clues.solution = self.solution.map(|file| read(&file)).transpose()?;
        let (spec, why) = match Judge::new(machine, package.problem).infer(&clues, &package.tests) {
            Err(error @ Error::NoSpec(_)) => (None, Some(error.to_string())),
            other => (Some(other?), None),
        };
        why.iter()
            .for_each(|why| terminal::remark(BAD, "error:", why));
        let text = spec.as_ref().map(|spec| spec.source());
        context.show(
            &json!({ "format": FORMAT, "spec": text, "detail": why }),
            || terminal::plain(text.unwrap_or_default()),
        )?;
        Ok(Status::of(spec.is_some()))
    }
}
