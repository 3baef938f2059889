//! `hackwood test`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Result, bail};
use clap::Args;
use hackwood_checker::{Source, Verdict};
use hackwood_harness::{Event, FAILURES_DIR, Input, Judge, Tool, find_tests};

use super::rules_for;

use crate::Status;
use crate::context::Context;
use crate::options::{ExportArgs, Jobs, JudgingArgs, place_of};
use crate::settings::Settings;
use crate::terminal::{self, BAD, Progress};
use crate::watch::{self, Round, Watched};

/// Folders in which tools and people keep tests; `test` is oj's.
const TEST_FOLDERS: [&str; 5] = ["test", "tests", "samples", "testcases", "data"];
/// Of inputs and answers.
const TEST_ENDINGS: &[&str] = &["in", "ans", "out", "a"];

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
    /// Run again whenever a file is saved, the tests that failed first
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    judging: JudgingArgs,
    #[command(flatten)]
    export: ExportArgs,
}

impl Test {
    pub(crate) fn run(self, context: &Context) -> Result<Status> {
        let mut failed = HashSet::new();
        let watched = self.watch.then(|| self.watched());
        watch::rounds(context, watched, |round| {
            self.round(context, round, &mut failed)
        })
    }

    /// `failed` names the tests that failed when they last ran.
    fn round(
        &self,
        context: &Context,
        round: &Round,
        failed: &mut HashSet<String>,
    ) -> Result<Status> {
        self.export.begin()?;
        let solution = self.judging.solution(&self.solution)?;
        let (problem, mut tests) = self.judging.load(context, &self.places())?;
        if !self.tests.is_empty() {
            let own = std::mem::replace(&mut tests, find_tests(&self.tests)?);
            for test in &mut tests {
                if let Input::File(file) = &test.input {
                    test.rules = rules_for(file, &problem, &own).clone();
                }
            }
        } else if self.judging.format.problem.is_none() {
            tests = find_tests(&tests_beside(&solution)?)?;
        } else if tests.is_empty() {
            bail!("the problem {} has no tests", problem.name);
        }
        if problem.reference.is_some() {
            // The reference may have been edited since a failure was saved, so it is asked again.
            let is_saved = |answer: &mut PathBuf| {
                answer
                    .parent()
                    .is_some_and(|folder| folder.ends_with(FAILURES_DIR))
            };
            for test in &mut tests {
                test.answer.take_if(is_saved);
            }
        }
        let mut judge = Judge::new(context.machine()?, problem);
        judge.draw_large_trees(self.export.has_page());
        // The tests that failed before go first, and the user is told at once if one still does.
        tests.sort_by_key(|test| !failed.contains(&test.name));
        let (progress, told) = (Progress::new(), Once::new());
        let has_others = tests.iter().any(|test| !failed.contains(&test.name));
        let report = judge.test(&solution, &tests, self.jobs.count(), &|event| match event {
            Event::Failed {
                test,
                verdict,
                detail,
            } if has_others && failed.contains(test) => told.call_once(|| {
                progress.suspend(|| {
                    terminal::remark(BAD, "still fails:", &format!("{test}, {verdict}: {detail}"))
                });
            }),
            other => progress.show(other),
        })?;
        drop(progress);
        round.require_current()?;
        if report.compile_log.is_none() {
            let failures = report
                .tests
                .iter()
                .filter(|test| test.outcome.verdict != Verdict::Accepted);
            *failed = failures.map(|test| test.name.clone()).collect();
        }
        context.show(&report, || terminal::test_report(&report))?;
        self.export.write(&report)?;
        Ok(Status::of(report.verdict == Verdict::Accepted))
    }

    fn places(&self) -> Vec<&Path> {
        let tests = self.tests.iter().map(PathBuf::as_path);
        tests.chain([place_of(&self.solution)]).collect()
    }

    fn watched(&self) -> Watched {
        let mut watched = self.judging.watched(&self.solution);
        watched.paths.extend(Settings::places(&self.places()));
        watched.outputs.extend(self.export.paths());
        for test in &self.tests {
            let answers = TEST_ENDINGS
                .iter()
                .map(|ending| test.with_extension(ending));
            watched.paths.extend(answers.chain([test.clone()]));
        }
        if self.tests.is_empty() && self.judging.format.problem.is_none() {
            let home = place_of(&self.solution).parent().unwrap_or(Path::new(""));
            watched
                .paths
                .extend(TEST_FOLDERS.map(|name| home.join(name)));
            watched.kinds.push((home.into(), TEST_ENDINGS));
        }
        watched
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
