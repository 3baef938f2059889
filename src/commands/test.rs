//! `hackwood test`.

use std::collections::HashSet;

use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Result, bail};
use clap::Args;
use hackwood_checker::Verdict;
use hackwood_harness::{
    Event, FAILURES_DIR, Input, Judge, Package, Tool, find_tests, saved_failures, test_folders,
};

use super::rules_for;

use crate::Status;
use crate::beside::Beside;
use crate::context::Context;
use crate::options::{ExportArgs, Jobs, JudgingArgs, place_of};
use crate::settings::Settings;
use crate::terminal::{self, BAD, Progress};
use crate::watch::{self, Round, Watched};

/// Of inputs and answers.
const TEST_ENDINGS: &[&str] = &["in", "ans", "out", "a", "txt"];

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
    /// Folders or input files [default: the problem's tests, or those beside the solution, and its saved failures]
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
        let watched = self.watch.then(|| self.watched(context));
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
        let mut judging = self.judging.completed(context, &self.places())?;
        crate::options::follow_statement(&mut judging, context, &self.solution)?;
        let solution = judging.solution(&self.solution)?;
        let Package {
            problem, mut tests, ..
        } = judging.load(context)?;
        if !self.tests.is_empty() {
            let own = std::mem::replace(&mut tests, find_tests(&self.tests)?);
            for test in &mut tests {
                if let Input::File(file) = &test.input {
                    test.rules = rules_for(file, &problem, &own).clone();
                }
            }
        } else {
            if judging.format.problem.is_none() {
                let beside = Beside::of(&self.solution);
                tests = beside.samples(
                    context.machine()?,
                    judging.statement.as_deref().or(beside.statement()),
                )?;
            }
            // With -p, the command is about that problem alone.
            if self.judging.format.problem.is_none() {
                tests.extend(
                    find_tests(&current_failures(&solution, &tests))?
                        .into_iter()
                        .map(|mut test| {
                            (test.name, test.rules) = (
                                format!("{FAILURES_DIR}/{}", test.name),
                                problem.rules.clone(),
                            );
                            test
                        }),
                );
            }
            match (tests.is_empty(), &judging.format.problem) {
                (true, Some(_)) => bail!("the problem {} has no tests", problem.name),
                (true, None) => bail!(
                    "no tests beside {}: no test/ folder and no .in file; name some, or a problem with -p",
                    solution.source
                ),
                (false, _) => {}
            }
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
        judge.run_unanswered(!context.json);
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
        context.show(&report, || terminal::test_report(context, &report))?;
        self.export.write(&report)?;
        if report.verdict == Verdict::Accepted
            && report
                .tests
                .iter()
                .any(|test| test.unjudged_output.is_some())
        {
            return Ok(Status::Error);
        }
        Ok(Status::of(report.verdict == Verdict::Accepted))
    }

    fn places(&self) -> Vec<&Path> {
        let tests = self.tests.iter().map(PathBuf::as_path);
        tests.chain([place_of(&self.solution)]).collect()
    }

    fn watched(&self, context: &Context) -> Watched {
        let mut watched = self.judging.watched(context, &self.solution);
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
            watched.paths.extend(test_folders(home));
            watched.kinds.push((home.into(), TEST_ENDINGS));
        }
        watched
    }
}

/// The solution's saved failures. People use one file for problem after problem, so a failure that
/// is older than every test is taken to be another problem's.
fn current_failures(solution: &Tool, tests: &[hackwood_harness::Test]) -> Vec<PathBuf> {
    let written = |path: &Path| path.metadata().and_then(|data| data.modified()).ok();
    let times = tests.iter().map(|test| match &test.input {
        Input::File(path) => written(path),
        _ => None,
    });
    let oldest = times.min().flatten();
    let (current, old): (Vec<_>, Vec<_>) = saved_failures(Path::new(FAILURES_DIR), solution)
        .into_iter()
        .partition(|path| written(path) >= oldest);
    if let Some(path) = old.first() {
        terminal::warn(&format!(
            "{} is older than all tests, so it is left out as another problem's; name it to run it",
            path.display()
        ));
    }
    current
}
