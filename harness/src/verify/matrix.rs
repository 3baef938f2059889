//! Every submission on every test.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hackwood_checker::{BuildError, Limits, Program, Verdict, printable};
use serde::{Deserialize, Serialize};

use super::bench::{Bench, Hand};
use super::conclude::waits;
use super::memo;
use super::survey::Survey;
use crate::judge::build;
use crate::report::{Cell, Check, Level, Outcome, Overtime, Pace, ProblemReport, Rule, TestResult};
use crate::{Error, Event, pool};

/// The time that submissions get while the limit is still to be inferred from them.
const UNKNOWN_LIMIT: Duration = Duration::from_secs(30);

struct Matrix<'a> {
    bench: &'a Bench<'a>,
    surveys: &'a [Survey],
    /// For each submission, unless it did not build.
    programs: Vec<Option<Program>>,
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
    /// Whether a run under this other limit would end the same way.
    fn stands_under(&self, limit: Duration) -> bool {
        match self.outcome.verdict {
            Verdict::TimeLimit => limit == self.limit,
            _ => {
                limit >= self.limit
                    || Duration::from_millis(self.outcome.cpu_ms.max(self.outcome.wall_ms)) < limit
            }
        }
    }
}

/// Fills in the report's rows, and its time limit if that has to be inferred.
pub(super) fn run<'a>(
    bench: &'a Bench<'a>,
    surveys: &'a [Survey],
    evidence: bool,
    report: &mut ProblemReport,
) -> Result<(), Error> {
    let matrix = Matrix {
        bench,
        surveys,
        programs: build_all(bench, report)?,
        judging: bench.judging_key()?,
    };
    let mut limit = bench.package.problem.limits.time;
    if !bench.package.time_limit_stated
        && let Some(inferred) = matrix.infer_limit()?
    {
        limit = inferred;
        (report.time_limit_ms, report.time_limit_inferred) = (limit.as_millis() as u64, true);
    }

    // One error says enough of a submission that makes the checker fail.
    let given_up: Vec<_> = matrix
        .programs
        .iter()
        .map(|_| AtomicBool::new(false))
        .collect();
    let places = matrix.places();
    let cells = bench.each("running submissions", &places, |hand, &place| {
        if given_up[place.row].load(Ordering::Relaxed) {
            return Ok(None);
        }
        let cell = bench.survive(
            &matrix.describe(place),
            matrix.cell(hand, place, limit, "cell"),
        )?;
        given_up[place.row].fetch_or(cell.is_none(), Ordering::Relaxed);
        Ok(cell)
    })?;
    for row in &mut report.submissions {
        row.results = vec![None; surveys.len()];
    }
    for (place, cell) in places.into_iter().zip(cells) {
        report.submissions[place.row].results[place.column] = cell;
    }
    if evidence {
        matrix.show_surprises(limit, report)?;
    }
    matrix.time_the_slow(limit, report)
}

fn build_all(bench: &Bench, report: &mut ProblemReport) -> Result<Vec<Option<Program>>, Error> {
    (bench.listener)(Event::Stage("compiling"));
    let submissions = &bench.package.submissions;
    let built = pool::map(
        bench.jobs,
        submissions,
        || Ok(()),
        |(), submission| match build(bench.machine, &submission.tool) {
            Err(BuildError::Interrupted) => Err(Error::Interrupted),
            other => Ok(other),
        },
    )?;
    let programs = built
        .into_iter()
        .zip(&mut report.submissions)
        .map(|(built, row)| {
            match built {
                Ok(program) => return Some(program),
                Err(BuildError::Compile { log }) => {
                    row.compile_log = Some(printable(log.as_bytes()))
                }
                Err(BuildError::Unsupported(why)) => bench.note(
                    Level::Unchecked,
                    Check::Package,
                    format!("{} is not run: {}", row.name, gist(&why)),
                ),
                Err(other) => bench.note(
                    Level::Error,
                    Check::Package,
                    format!("{}: {other}", row.name),
                ),
            }
            None
        });
    Ok(programs.collect())
}

/// `PATH: cause; advice` without the path and the advice, which a list of programs would repeat.
fn gist(message: &str) -> &str {
    let cause = message
        .rsplit_once(": ")
        .map_or(message, |(_, cause)| cause);
    cause.split_once("; ").map_or(cause, |(cause, _)| cause)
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
            self.bench.package.submissions[place.row].name,
            self.bench.slots[place.column].test.name
        )
    }

    fn rules(&self, place: Place) -> impl Iterator<Item = &Rule> {
        let name = &self.bench.slots[place.column].test.name;
        self.bench.package.submissions[place.row]
            .rules
            .iter()
            .filter(move |rule| rule.scope()(name))
    }

    /// The result under this limit. Results are kept apart by `purpose`.
    fn cell(
        &self,
        hand: &mut Hand,
        place: Place,
        limit: Duration,
        purpose: &str,
    ) -> Result<Cell, Error> {
        let (Some(program), Some(content)) = (
            &self.programs[place.row],
            &self.surveys[place.column].content,
        ) else {
            return Err(Error::Setup("there is nothing to run".into()));
        };
        let key = memo::key(&[purpose, &self.judging, program.fingerprint(), content]);
        if let Some((known, cached)) = self.bench.memo.get::<Measured>(&key) {
            // A TLE that is a fault may have been the doing of a busy machine.
            let doubted = known.outcome.verdict == Verdict::TimeLimit
                && self
                    .rules(place)
                    .any(|rule| !rule.permits(Verdict::TimeLimit));
            if known.stands_under(limit) && !doubted {
                return Ok(Cell {
                    outcome: known.outcome,
                    cached,
                    overtime: None,
                });
            }
        }
        let slot = &self.bench.slots[place.column];
        let loaded = hand.load(slot)?;
        let limits = Limits {
            time: limit,
            ..self.bench.package.problem.limits
        };
        let outcome = Outcome::of(
            &hand
                .worker
                .judge_test(program, slot.test, &loaded, limits)?,
        );
        self.bench.memo.put(
            &key,
            &Measured {
                limit,
                outcome: outcome.clone(),
            },
        );
        Ok(Cell {
            outcome,
            cached: false,
            overtime: None,
        })
    }

    /// Runs each submission again on the smallest test where it breaks its rules, as the memo keeps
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
        let problem = &self.bench.package.problem;
        let limits = Limits {
            time: limit,
            ..problem.limits
        };
        let runs = self
            .bench
            .each("collecting evidence", &places, |hand, place| {
                let Some(program) = &self.programs[place.row] else {
                    return Ok(None);
                };
                let slot = &self.bench.slots[place.column];
                let run = hand.load(slot).and_then(|loaded| {
                    let judgement = hand
                        .worker
                        .judge_test(program, slot.test, &loaded, limits)?;
                    Ok(TestResult::of(
                        slot.test,
                        &loaded,
                        &judgement,
                        problem.spec.as_ref(),
                    ))
                });
                self.bench.survive(&self.describe(*place), run)
            })?;
        for (place, run) in places.into_iter().zip(runs) {
            report.submissions[place.row].surprise = run.filter(|run| run.evidence.is_some());
        }
        Ok(())
    }

    /// The least multiple of the package's step that leaves the fast submissions their margin.
    fn infer_limit(&self) -> Result<Option<Duration>, Error> {
        let mut places = self.places();
        places.retain(|&place| self.rules(place).any(|rule| rule.pace == Some(Pace::Fast)));
        // A submission that never ends has no time to go by, and then fails under any limit.
        let endless: Vec<_> = self
            .programs
            .iter()
            .map(|_| AtomicBool::new(false))
            .collect();
        let times = self
            .bench
            .each("timing submissions", &places, |hand, &place| {
                if endless[place.row].load(Ordering::Relaxed) {
                    return Ok(None);
                }
                match self.cell(hand, place, UNKNOWN_LIMIT, "cell") {
                    // An interactor may reject a solution that then never ends.
                    Ok(Cell { outcome, .. })
                        if outcome.verdict != Verdict::TimeLimit
                            && Duration::from_millis(outcome.cpu_ms) < UNKNOWN_LIMIT =>
                    {
                        return Ok(Some(outcome.cpu_ms));
                    }
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    // Any other error comes again, and is reported, when the matrix is filled.
                    _ => endless[place.row].store(true, Ordering::Relaxed),
                }
                Ok(None)
            })?;
        let package = self.bench.package;
        Ok(times.into_iter().flatten().max().map(|slowest| {
            let steps =
                slowest as f64 * package.margins.fast / package.time_step.as_millis() as f64;
            package.time_step * steps.ceil().max(1.0) as u32
        }))
    }

    /// Gives each submission that must be too slow enough time to show a limit twice as long, on
    /// its largest failed test, and on further ones until it has shown its margin.
    fn time_the_slow(&self, limit: Duration, report: &mut ProblemReport) -> Result<(), Error> {
        let enough = limit.mul_f64(self.bench.package.margins.slow);
        let mut tasks = Vec::new();
        for (row, submission) in report.submissions.iter().enumerate() {
            for rule in submission
                .rules
                .iter()
                .filter(|rule| rule.pace == Some(Pace::Slow))
            {
                if waits(rule, submission, report) {
                    continue;
                }
                let applies = rule.scope();
                let timed_out = |&column: &usize| {
                    let cell = submission.results[column].as_ref();
                    cell.is_some_and(|cell| cell.outcome.verdict == Verdict::TimeLimit)
                        && applies(&self.surveys[column].facts.name)
                };
                let mut places: Vec<_> = (0..self.surveys.len())
                    .filter(timed_out)
                    .map(|column| Place { row, column })
                    .collect();
                places.sort_by_key(|place| Reverse(self.surveys[place.column].facts.bytes));
                tasks.push(places);
            }
        }
        let found = self
            .bench
            .each("timing slow submissions", &tasks, |hand, places| {
                let mut found = Vec::new();
                for &place in places {
                    let cell = self.bench.survive(
                        &self.describe(place),
                        self.cell(hand, place, enough * 2, "overtime"),
                    )?;
                    let Some(Cell { outcome, .. }) = cell else {
                        break;
                    };
                    let finished = outcome.verdict != Verdict::TimeLimit;
                    let cpu_ms = if finished {
                        outcome.cpu_ms
                    } else {
                        (enough * 2).as_millis() as u64
                    };
                    found.push((place, Overtime { cpu_ms, finished }));
                    if Duration::from_millis(cpu_ms) >= enough {
                        break;
                    }
                }
                Ok(found)
            })?;
        for (place, overtime) in found.into_iter().flatten() {
            if let Some(cell) = &mut report.submissions[place.row].results[place.column] {
                cell.overtime = Some(overtime);
            }
        }
        Ok(())
    }
}
