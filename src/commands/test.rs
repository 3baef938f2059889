//! `hackwood test`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use hackwood_checker::{Source, Verdict};
use hackwood_harness::{Judge, Tool, find_tests};

use crate::Status;
use crate::context::Context;
use crate::options::{Jobs, JudgingArgs};
use crate::terminal::{self, Progress};

/// Folders in which tools and people keep tests; `test` is oj's.
const TEST_FOLDERS: [&str; 5] = ["test", "tests", "samples", "testcases", "data"];

/// Judge a solution on stored tests
#[derive(Args)]
#[command(after_help = "\
Examples:
  hackwood test a.cpp
  hackwood test a.py tests/ --time-limit 1s --tolerance 1e-6
  hackwood test a.cpp -p tree-tac-toe")]
pub(crate) struct Test {
    /// A source file, an executable or a quoted command
    solution: String,
    /// Folders or input files [default: the problem's tests, or those beside the solution]
    tests: Vec<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    judging: JudgingArgs,
}

impl Test {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let solution = self.judging.solution(&self.solution)?;
        let (problem, mut tests) = self.judging.load(context)?;
        if !self.tests.is_empty() {
            tests = find_tests(&self.tests)?;
        } else if self.judging.format.problem.is_none() {
            tests = find_tests(&tests_beside(&solution)?)?;
        } else if tests.is_empty() {
            bail!("the problem {} has no tests", problem.name);
        }
        let judge = Judge::new(context.machine()?, problem);
        let progress = Progress::new();
        let report = judge.test(&solution, &tests, self.jobs.count(), &|event| {
            progress.show(event)
        })?;
        drop(progress);
        context.show(&report, || terminal::test_report(&report))?;
        Ok(Status::of(report.verdict == Verdict::Accepted))
    }
}

/// A folder of tests beside the solution, or else the inputs there: those named after it, if any are.
fn tests_beside(solution: &Tool) -> Result<Vec<PathBuf>> {
    let file = match &solution.source {
        Source::File(path) | Source::Folder(path) => path,
        _ => Path::new(""),
    };
    let (home, stem) = (
        file.parent().unwrap_or(Path::new("")),
        file.file_stem().unwrap_or_default().to_string_lossy(),
    );
    let folders = TEST_FOLDERS
        .iter()
        .flat_map(|name| [home.join(name).join(&*stem), home.join(name)]);
    if let Some(folder) = folders.into_iter().find(|folder| folder.is_dir()) {
        return Ok(vec![folder]);
    }
    let listed = fs::read_dir(Path::new(".").join(home))
        .into_iter()
        .flatten()
        .flatten();
    let inputs = listed
        .map(|entry| home.join(entry.file_name()))
        .filter(|path| path.extension().is_some_and(|end| end == "in"));
    let is_named_after = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.strip_prefix(&*stem)
            .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let (own, others): (Vec<_>, Vec<_>) = inputs.partition(is_named_after);
    let mut inputs = if own.is_empty() { others } else { own };
    if inputs.is_empty() {
        bail!(
            "no tests beside {}: no test/ folder and no .in file; name some, or a problem with -p",
            solution.source
        );
    }
    inputs.sort_by(|a, b| alphanumeric_sort::compare_path(a, b));
    Ok(inputs)
}
