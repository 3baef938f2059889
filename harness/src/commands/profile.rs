//! What to say of a solution that survived a hack: its worst inputs, and how its time grows.

use std::time::{Duration, Instant};

use hackwood_checker::Start;
use hackwood_generator::{Recipe, Size};

use super::conclude::Conclusion;
use crate::Error;
use crate::candidate::Candidate;
use crate::failure::Inquiry;
use crate::judge::{Judgement, Worker};
use crate::report::{Costly, Growth, Outcome, SolutionReport};
use crate::search::{Corpus, Entry, Resource};

/// Times that differ by fewer milliseconds are mostly noise.
const MEASURABLE_MS: f64 = 2.0;
/// A short run is repeated up to this often within `REPEAT_TIME`, and the quickest counts.
const REPEATS: usize = 3;
const REPEAT_TIME: Duration = Duration::from_millis(150);

type Measured = (Candidate, Judgement);

impl Conclusion<'_> {
    /// Fills in the report from fresh runs, as far as the time allows. `sharing` is how many
    /// solutions, with this one, are still to be measured.
    pub(super) fn profile(
        &self,
        worker: &mut Worker,
        solution: usize,
        corpus: &Corpus,
        sharing: u32,
        report: &mut SolutionReport,
    ) -> Result<(), Error> {
        let costliest = |resource| corpus.costliest(solution, resource);
        if let (Ok(program), Some(slowest), Some(largest)) = (
            &self.setup.targets[solution].built,
            costliest(Resource::Time),
            costliest(Resource::Memory),
        ) {
            self.setup
                .inquiry(worker, program, sharing)
                .step(1.0, |inquiry| profile(inquiry, slowest, largest, report))?;
        }
        Ok(())
    }
}

fn profile(
    inquiry: &mut Inquiry,
    slowest: &Entry,
    most_memory: &Entry,
    report: &mut SolutionReport,
) -> Result<(), Error> {
    let space = inquiry.space;
    let costly = |(input, judgement): &Measured| Costly {
        found_by: input.origin.describe(space.spec.as_ref()),
        recipe: input.origin.recipe().map(Recipe::to_string),
        outcome: Outcome::of(judgement),
    };
    let Some(top) = measure(inquiry, slowest)? else {
        return Ok(());
    };
    report.slowest = Some(costly(&top));
    report.hungriest = match slowest.recipe().is_some() && slowest.recipe() == most_memory.recipe()
    {
        true => report.slowest.clone(),
        false => measure(inquiry, most_memory)?.as_ref().map(costly),
    };

    let (Some(recipe), Some((length, size @ 16..))) = (slowest.recipe(), space.length(&top.0))
    else {
        return Ok(());
    };
    let point = |(input, judgement): &Measured| {
        (
            space.size(input),
            judgement.execution.cpu.as_micros() as f64 / 1e3,
        )
    };
    let mut points = vec![point(&top)];
    for smaller in [size / 8, size / 4, size / 2] {
        if let Some(Ok(input)) = space.sample(recipe.clone().sized(Size::UpTo(smaller)))
            && input.is_shown_legal(inquiry.worker, Start::Forked)?
        {
            let entry = Entry::Input(input.into());
            points.extend(measure(inquiry, &entry)?.as_ref().map(point));
        }
    }
    points.sort_by_key(|(size, _)| *size);
    points.dedup_by_key(|(size, _)| *size);
    report.growth = (points.len() >= 2).then(|| Growth {
        length,
        exponent: exponent(&points),
        points,
    });
    Ok(())
}

fn measure(inquiry: &mut Inquiry, entry: &Entry) -> Result<Option<Measured>, Error> {
    let input = match entry {
        Entry::Recipe(recipe) => inquiry.space.legal(inquiry.worker, recipe.clone())?,
        Entry::Input(input) => Some(Candidate::clone(input)),
    };
    let Some(input) = input else { return Ok(None) };
    let (case, started) = (
        input.case(inquiry.worker.judge, None, Start::Fresh),
        Instant::now(),
    );
    let mut runs = Vec::new();
    while runs.is_empty() || runs.len() < REPEATS && started.elapsed() < REPEAT_TIME {
        runs.push(inquiry.worker.judge(inquiry.program, &case)?);
    }
    let quickest = runs.into_iter().min_by_key(|run| run.execution.cpu);
    Ok(quickest.map(|run| (input, run)))
}

/// The k, in steps of a half, for which time = start-up + a × size^k fits best by least squares.
/// The start-up time is fitted too, since a small error in a measured one would change k a lot.
fn exponent(points: &[(u64, f64)]) -> Option<f64> {
    let [(_, first), _, .., (largest, last)] = *points else {
        return None;
    };
    // The part of the times' variance that the line explains, up to a constant factor.
    let fit = |k: f64| {
        let xs: Vec<f64> = points
            .iter()
            .map(|&(size, _)| (size as f64 / largest as f64).powf(k))
            .collect();
        let mean = xs.iter().sum::<f64>() / xs.len() as f64;
        let covariance: f64 = xs
            .iter()
            .zip(points)
            .map(|(x, (_, ms))| (x - mean) * ms)
            .sum();
        covariance / xs.iter().map(|x| (x - mean).powi(2)).sum::<f64>().sqrt()
    };
    let steps = (1..=12).map(|halves| f64::from(halves) / 2.0);
    steps
        .max_by(|&one, &other| fit(one).total_cmp(&fit(other)))
        .filter(|_| last - first >= MEASURABLE_MS)
}

#[cfg(test)]
mod tests {
    use super::exponent;

    #[test]
    fn the_start_up_time_does_not_change_the_exponent() {
        assert_eq!(
            exponent(&[(100, 40.5), (200, 42.0), (400, 48.0), (800, 72.0)]),
            Some(2.0)
        );
        assert_eq!(exponent(&[(250, 4.4), (500, 8.0), (1000, 16.0)]), Some(1.0));
        assert_eq!(
            exponent(&[(1, 11.0), (4, 18.0), (16, 74.0), (64, 522.0)]),
            Some(1.5)
        );
    }

    #[test]
    fn times_within_the_noise_give_no_exponent() {
        assert_eq!(exponent(&[(100, 40.1), (400, 40.3), (800, 41.5)]), None);
    }
}
