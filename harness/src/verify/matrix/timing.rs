//! Runs with more time than the limit: to infer a limit, and to see how slow the slow submissions are.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hackwood_checker::Verdict;

use super::{Matrix, Place};
use crate::Error;
use crate::report::{Cell, Overtime, Pace, ProblemReport};
use crate::verify::verification::TestRunner;
use crate::verify::window::waits;

/// The time that submissions get while the limit is still to be inferred from them.
const UNKNOWN_LIMIT: Duration = Duration::from_secs(30);

/// A run is stopped at this times its limit.
const STOPPED_AT: f64 = 1.5;

impl Matrix<'_> {
    /// The least multiple of the package's step that leaves the fast submissions their margin.
    pub(super) fn infer_limit(&self) -> Result<Option<Duration>, Error> {
        let mut places = self.places();
        // Tests of equal content run once.
        let mut seen = HashSet::new();
        places.retain(|&place| self.rules(place).any(|rule| rule.pace == Some(Pace::Fast)));
        places.retain(|place| seen.insert((place.row, &self.surveys[place.column].content)));
        // A submission that never ends is left out here. It then fails under any limit.
        let endless: Vec<_> = self
            .programs
            .iter()
            .map(|_| AtomicBool::new(false))
            .collect();
        let times = self
            .work
            .each("timing submissions", &places, |runner, &place| {
                if endless[place.row].load(Ordering::Relaxed) {
                    return Ok(None);
                }
                match self.cell(runner, place, UNKNOWN_LIMIT) {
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
        let package = self.work.package;
        Ok(times.into_iter().flatten().max().map(|slowest| {
            let steps =
                slowest as f64 * package.margins.fast / package.time_step.as_millis() as f64;
            package.time_step * steps.ceil().max(1.0) as u32
        }))
    }

    /// How long a submission that must be too slow has to take.
    pub(super) fn margin(&self, limit: Duration) -> Duration {
        limit.mul_f64(self.work.package.margins.slow)
    }

    /// The result under the limit, from a run that is stopped no sooner than at the margin. A TLE
    /// comes with its overtime, so it needs no second run.
    pub(super) fn cell_with_margin(
        &self,
        runner: &mut TestRunner,
        place: Place,
        limit: Duration,
    ) -> Result<Cell, Error> {
        let longer = limit.max(self.margin(limit).div_f64(STOPPED_AT));
        let mut cell = self.cell(runner, place, longer)?;
        let (cpu_ms, limit_ms) = (cell.outcome.cpu_ms, limit.as_millis() as u64);
        if cell.outcome.verdict != Verdict::TimeLimit {
            cell = self.cell(runner, place, limit)?;
        } else if cpu_ms >= limit_ms && longer > limit {
            cell.outcome.detail =
                format!("ran for {cpu_ms} ms of CPU time; the limit is {limit_ms} ms");
        }
        if cell.outcome.verdict == Verdict::TimeLimit && cpu_ms >= limit_ms {
            let finished = Duration::from_millis(cpu_ms) < longer.mul_f64(STOPPED_AT);
            cell.overtime = Some(Overtime { cpu_ms, finished });
        }
        Ok(cell)
    }

    /// Measures the submissions that must be too slow, with twice the time that their margin needs.
    /// The largest failed test goes first, and others follow until one run shows the margin.
    pub(super) fn time_the_slow(
        &self,
        limit: Duration,
        report: &mut ProblemReport,
    ) -> Result<(), Error> {
        let enough = self.margin(limit);
        let mut tasks = Vec::new();
        for (row, submission) in report.submissions.iter().enumerate() {
            for (rule, scope) in &self.rules[row] {
                if rule.pace != Some(Pace::Slow) || waits(rule, submission, report) {
                    continue;
                }
                let timed_out = |&column: &usize| {
                    let cell = submission.results[column].as_ref();
                    cell.is_some_and(|cell| cell.outcome.verdict == Verdict::TimeLimit)
                        && scope[column]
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
            .work
            .each("timing slow submissions", &tasks, |runner, places| {
                let mut found = Vec::new();
                for &place in places {
                    let cell = self
                        .work
                        .survive(&self.describe(place), self.cell(runner, place, enough * 2))?;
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
