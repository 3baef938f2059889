//! The submissions' results on the tests.

mod agenda;
mod dispatch;
mod timing;

use std::time::Duration;

use hackwood_checker::{BuildError, Limits, Program, Verdict, printable};
use serde::{Deserialize, Serialize};

use super::Verify;
use super::history::History;
use super::survey::Survey;
use super::verification::{TestRunner, Verification};
use crate::judge::build;
use crate::problem::fingerprint;
use crate::report::{Cell, Check, Level, Outcome, ProblemReport, Rule, TestResult};
use crate::{Error, Event, pool};

struct Matrix<'a> {
    work: &'a Verification<'a>,
    surveys: &'a [Survey],
    /// For each submission, unless it did not build.
    programs: Vec<Option<Program>>,
    /// For each submission its rules, each with the columns that it applies to.
    rules: Vec<Vec<(&'a Rule, Vec<bool>)>>,
    judging: String,
}

/// A submission and one of this part's tests.
#[derive(Clone, Copy)]
struct Place {
    row: usize,
    column: usize,
}

#[derive(Serialize, Deserialize)]
struct Measured {
    limit: Duration,
    outcome: Outcome,
}

impl Measured {
    /// Whether a run that did not time out would end the same way under this other limit.
    fn stands_under(&self, limit: Duration) -> bool {
        let longest = Duration::from_millis(self.outcome.cpu_ms.max(self.outcome.wall_ms));
        limit >= self.limit || longest < limit
    }
}

/// Fills in the report's rows, and its time limit if that has to be inferred.
pub(super) fn run<'a>(
    work: &'a Verification<'a>,
    surveys: &'a [Survey],
    options: &Verify,
    history: &History,
    report: &mut ProblemReport,
) -> Result<(), Error> {
    let with_scope = |rule: &'a Rule| {
        let applies = rule.scope();
        let tests = work.tests.iter();
        (rule, tests.map(|entry| applies(&entry.test.name)).collect())
    };
    let submissions = work.package.submissions.iter();
    let matrix = Matrix {
        work,
        surveys,
        programs: build_all(work, report)?,
        rules: submissions
            .map(|one| one.rules.iter().map(with_scope).collect())
            .collect(),
        judging: work.judging_key()?,
    };
    let mut limit = work.package.problem.limits.time;
    if !work.package.time_limit_stated
        && let Some(inferred) = matrix.infer_limit()?
    {
        limit = inferred;
        (report.time_limit_ms, report.time_limit_inferred) = (limit.as_millis() as u64, true);
    }

    let stops_early = options.stops_early && work.tests.len() == work.package.tests.len();
    matrix.fill(limit, stops_early, history, report)?;
    if options.evidence {
        matrix.show_surprises(limit, report)?;
    }
    if stops_early {
        return Ok(());
    }
    matrix.time_the_slow(limit, report)
}

fn build_all(
    work: &Verification,
    report: &mut ProblemReport,
) -> Result<Vec<Option<Program>>, Error> {
    (work.listener)(Event::Stage("compiling"));
    let submissions = &work.package.submissions;
    let built = pool::map(
        work.jobs,
        submissions,
        || Ok(()),
        |(), submission| match build(work.machine, &submission.tool) {
            Err(BuildError::Interrupted) => Err(Error::Interrupted),
            other => Ok(other),
        },
    )?;
    for (built, row) in built.iter().zip(&report.submissions) {
        if let Some(caveat) = built.as_ref().ok().and_then(Program::caveat) {
            work.note(
                Level::Warning,
                Check::Interpreter,
                format!("{} {caveat}", row.name),
            );
        }
    }
    let programs = built
        .into_iter()
        .zip(&mut report.submissions)
        .map(|(built, row)| {
            match built {
                Ok(program) => return Some(program),
                Err(BuildError::Compile { log }) => {
                    row.compile_log = Some(printable(log.as_bytes()))
                }
                Err(BuildError::Unsupported(why)) => work.note(
                    Level::Unchecked,
                    Check::Package,
                    format!("{} is not run: {why}", row.name),
                ),
                Err(other) => work.note(
                    Level::Error,
                    Check::Package,
                    format!("{}: {other}", row.name),
                ),
            }
            None
        });
    Ok(programs.collect())
}

impl<'a> Matrix<'a> {
    /// Test by test, so that few tests are in memory at a time.
    fn places(&self) -> Vec<Place> {
        let rows = || (0..self.programs.len()).filter(|&row| self.programs[row].is_some());
        let columns =
            (0..self.surveys.len()).filter(|&column| self.surveys[column].content.is_some());
        columns
            .flat_map(|column| rows().map(move |row| Place { row, column }))
            .collect()
    }

    fn describe(&self, place: Place) -> String {
        format!(
            "{} on {}",
            self.work.package.submissions[place.row].name, self.work.tests[place.column].test.name
        )
    }

    fn rules(&self, place: Place) -> impl Iterator<Item = &Rule> {
        let rules = self.rules[place.row].iter();
        rules
            .filter(move |(_, scope)| scope[place.column])
            .map(|(rule, _)| *rule)
    }

    /// The result under this limit.
    fn cell(&self, runner: &mut TestRunner, place: Place, limit: Duration) -> Result<Cell, Error> {
        let (Some(program), Some(content)) = (
            &self.programs[place.row],
            &self.surveys[place.column].content,
        ) else {
            return Err(Error::Setup("there is nothing to run".into()));
        };
        // A TLE holds for its own limit only. Any other result may hold for many.
        let key = |late: bool| {
            let limit = late.then_some(limit);
            fingerprint::of(&(limit, &self.judging, program.fingerprint(), content))
        };
        let recall = |late| self.work.cache.get::<Measured>(&key(late));
        // An unexpected TLE is run again, since a busy machine may have caused it.
        let may_be_late = self
            .rules(place)
            .all(|rule| rule.permits(Verdict::TimeLimit));
        let known = (recall(true).filter(|_| may_be_late))
            .or_else(|| recall(false).filter(|(known, _)| known.stands_under(limit)));
        let (outcome, cached) = match known {
            Some((known, cached)) => (known.outcome, cached),
            None => {
                let entry = &self.work.tests[place.column];
                let loaded = runner.load(entry)?;
                let limits = Limits {
                    time: limit,
                    ..self.work.package.problem.limits
                };
                let judgement = runner
                    .worker
                    .judge_test(program, entry.test, &loaded, limits)?;
                let outcome = Outcome::of(&judgement);
                let measured = Measured { limit, outcome };
                self.work
                    .cache
                    .put(&key(judgement.verdict == Verdict::TimeLimit), &measured);
                (measured.outcome, false)
            }
        };
        Ok(Cell {
            outcome,
            cached,
            overtime: None,
        })
    }

    /// Runs each submission again on the smallest test where it breaks its rules, as the cache keeps
    /// no outputs.
    fn show_surprises(&self, limit: Duration, report: &mut ProblemReport) -> Result<(), Error> {
        let surprising = |row| {
            let results = report
                .submissions
                .get::<usize>(row)?
                .results
                .iter()
                .enumerate();
            let cells =
                results.filter_map(|(column, cell)| Some((Place { row, column }, cell.as_ref()?)));
            cells
                .filter(|(place, cell)| {
                    self.rules(*place)
                        .any(|rule| !rule.permits(cell.outcome.verdict))
                })
                .map(|(place, _)| place)
                .min_by_key(|place| self.surveys[place.column].facts.bytes)
        };
        let places: Vec<_> = (0..self.programs.len()).filter_map(surprising).collect();
        let problem = &self.work.package.problem;
        let limits = Limits {
            time: limit,
            ..problem.limits
        };
        let runs = self
            .work
            .each("collecting evidence", &places, |runner, place| {
                let Some(program) = &self.programs[place.row] else {
                    return Ok(None);
                };
                let entry = &self.work.tests[place.column];
                let run = runner.load(entry).and_then(|loaded| {
                    let judgement = runner
                        .worker
                        .judge_test(program, entry.test, &loaded, limits)?;
                    Ok(TestResult::of(
                        entry.test,
                        &loaded,
                        &judgement,
                        problem.spec.as_ref(),
                    ))
                });
                self.work.survive(&self.describe(*place), run)
            })?;
        for (place, run) in places.into_iter().zip(runs) {
            report.submissions[place.row].surprise = run.filter(|run| run.evidence.is_some());
        }
        Ok(())
    }
}
