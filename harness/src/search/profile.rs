//! What to say of a solution that survived a hack: its worst inputs, and how its time grows.

use hackwood_checker::{Program, Start};
use hackwood_generator::{Recipe, Size};

use super::candidate::Candidate;
use super::hunt::Hunt;
use crate::Error;
use crate::judge::{Judgement, Worker};
use crate::report::{Costly, Growth, Outcome, SolutionReport};

/// Below this many milliseconds over the cost of starting, a time is mostly noise.
const MEASURABLE_MS: f64 = 1.0;

impl Hunt<'_> {
    /// Fills in the report from fresh runs, with nothing else running.
    pub(super) fn profile(
        &self,
        worker: &mut Worker,
        index: usize,
        program: &Program,
        report: &mut SolutionReport,
    ) -> Result<(), Error> {
        let state = self.state();
        let Some(costs) = state
            .schedule
            .large
            .as_ref()
            .and_then(|large| large.feedback.costs(index))
        else {
            return Ok(());
        };
        let (slowest, hungriest) = (
            costs.time.best().next().cloned(),
            costs.memory.best().next().cloned(),
        );
        drop(state);
        let (Some(slowest), Some(hungriest)) = (slowest, hungriest) else {
            return Ok(());
        };

        let costly = |(candidate, judgement): &(Candidate, Judgement)| Costly {
            found_by: candidate.origin.describe(self.spec()),
            recipe: candidate.origin.recipe().map(Recipe::to_string),
            outcome: Outcome::of(judgement),
        };
        let Some(top) = self.measure(worker, program, slowest.clone())? else {
            return Ok(());
        };
        report.slowest = Some(costly(&top));
        report.hungriest = if hungriest == slowest {
            report.slowest.clone()
        } else {
            self.measure(worker, program, hungriest)?
                .as_ref()
                .map(costly)
        };

        let Some((length, size)) = top.0.length(self.spec()).filter(|(_, size)| *size >= 16) else {
            return Ok(());
        };
        let point = |(candidate, judgement): &(Candidate, Judgement)| {
            (
                candidate.size(self.spec()),
                judgement.execution.cpu.as_micros() as f64 / 1e3,
            )
        };
        let mut points = Vec::new();
        for smaller in [1, size / 8, size / 4, size / 2] {
            points.extend(
                self.measure(worker, program, slowest.clone().sized(Size::UpTo(smaller)))?
                    .as_ref()
                    .map(point),
            );
        }
        points.push(point(&top));
        points.sort_by_key(|(size, _)| *size);
        points.dedup_by_key(|(size, _)| *size);
        let start_up = points.remove(0).1;
        report.growth = (points.len() >= 2).then(|| Growth {
            length,
            exponent: exponent(&points, start_up),
            points,
        });
        Ok(())
    }

    fn measure(
        &self,
        worker: &mut Worker,
        program: &Program,
        recipe: Recipe,
    ) -> Result<Option<(Candidate, Judgement)>, Error> {
        let Some(candidate) = self.sample(recipe) else {
            return Ok(None);
        };
        if candidate.rejection(worker, Start::Fresh)?.is_some() {
            return Ok(None);
        }
        let judgement = worker.judge(program, &candidate.case(self.judge, None, Start::Fresh))?;
        Ok(Some((candidate, judgement)))
    }
}

/// The slope, on log scales, from the first measurable point to the last.
fn exponent(points: &[(u64, f64)], start_up: f64) -> Option<f64> {
    let mut measurable = points
        .iter()
        .map(|&(size, ms)| (size as f64, ms - start_up))
        .filter(|&(_, ms)| ms >= MEASURABLE_MS);
    let (first, last) = (measurable.next()?, measurable.next_back()?);
    Some(((last.1 / first.1).ln() / (last.0 / first.0).ln() * 10.0).round() / 10.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn quadratic_time_has_exponent_two_once_start_up_is_taken_off() {
        assert_eq!(
            super::exponent(&[(100, 40.5), (200, 42.0), (400, 48.0), (800, 72.0)], 40.0),
            Some(2.0)
        );
        assert_eq!(super::exponent(&[(100, 40.1), (800, 41.5)], 40.0), None);
    }
}
