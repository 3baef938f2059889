//! Experiments that point to the cause of a failure.

use std::time::Duration;

use hackwood_checker::{Start, Verdict};
use hackwood_generator::{Recipe, Size, Trial};

use super::audit::MOST_TESTS;
use super::trials::Trials;
use super::{Counterexample, Inquiry};

/// A failing run that takes no longer than this can be repeated many times.
const QUICK: Duration = Duration::from_millis(50);
/// Leaving a choice out changes the random numbers too, so a quick run gets several streams.
const STREAMS: u64 = 8;

impl Inquiry<'_, '_> {
    /// Whether the input holds several tests that each pass alone.
    pub(crate) fn state_leaks(&mut self, found: &Counterexample) -> bool {
        let space = self.space;
        let Some((spec, value)) = space
            .sized_spec
            .as_ref()
            .zip(found.candidate.value.as_ref())
        else {
            return false;
        };
        if found.flaky
            || !matches!(
                found.judgement.verdict,
                Verdict::WrongAnswer | Verdict::RuntimeError
            )
            || !(2..=MOST_TESTS).contains(&(spec.cases(value) as u64))
        {
            return false;
        }
        let tests = spec.split_cases(value);
        let mut trials = Trials::new(self, found, Duration::from_secs(5));
        !tests.is_empty()
            && tests
                .iter()
                .all(|test| matches!(trials.trial_value(test), Trial::Passes))
            && !trials.doubted
    }

    /// Where the input came from, in words. Of a recipe's choices it names those that matter: each
    /// of the others was left out, and the solution still failed.
    pub(crate) fn found_by(&mut self, found: &Counterexample) -> String {
        let (space, origin) = (self.space, &found.candidate.origin);
        let (Some(spec), Some(recipe)) = (&space.spec, origin.recipe()) else {
            return origin.describe(space.spec.as_ref());
        };
        let limit = self.worker.judge.problem.limits.time;
        let is_quick =
            found.judgement.execution.wall <= QUICK && found.candidate.bytes.len() < 1 << 16;
        let (effort, streams) = match is_quick {
            true => (Duration::from_millis(500), STREAMS),
            false => (Duration::from_secs(2) + limit, 1),
        };
        let mut choices = recipe.choices_beyond(&space.base, spec);
        // Where the number of tests was chosen, that is the likeliest cause.
        choices.sort_by_key(|&choice| choice != "tests");
        let without = |recipe: &Recipe, dropped: &[&str]| {
            dropped
                .iter()
                .fold(recipe.clone(), |recipe, choice| recipe.without(choice))
        };
        let model = self.scale_model(found, recipe, &without(recipe, &choices));
        let mut trials = Trials::new(self, found, effort);
        let mut tried = recipe.clone();
        if let Some((smaller, time)) = model {
            (tried, trials.limits.time) = (smaller, time);
        } else if found.margin.is_some() && found.is_solid() {
            // A trial that takes half the limit is slow for the same reason, and need not go on.
            trials.limits.time /= 2;
        }
        let mut fails = |recipe: &Recipe| {
            let streams = (1..streams).map(|index| recipe.clone().seeded(0, index));
            for recipe in [recipe.clone()].into_iter().chain(streams) {
                let Some(Ok(input)) = space.sample(recipe) else {
                    continue;
                };
                if input.bytes == found.candidate.bytes {
                    return Some(true);
                }
                match trials.trial(input) {
                    Trial::Stop => return None,
                    Trial::Fails => return Some(true),
                    _ => {}
                }
            }
            Some(false)
        };
        let dropped = needless(&choices, !is_quick, &mut |dropped| {
            fails(&without(&tried, dropped))
        });
        without(recipe, &dropped).describe(spec)
    }

    /// A TLE in small: its recipe at a quarter of the size, and a time that stands for the limit
    /// there. `None` unless the recipe is much slower than the `plain` one at that size too.
    fn scale_model(
        &mut self,
        found: &Counterexample,
        recipe: &Recipe,
        plain: &Recipe,
    ) -> Option<(Recipe, Duration)> {
        found.margin?;
        let (space, judge) = (self.space, self.worker.judge);
        let size = Size::UpTo(space.size(&found.candidate) / 4);
        let mut time = |recipe: &Recipe| {
            let input = space.sample(recipe.clone().sized(size))?.ok()?;
            input
                .is_shown_legal(self.worker, Start::Forked)
                .ok()?
                .then_some(())?;
            let case = input.case(judge, None, Start::Forked);
            Some(
                self.worker
                    .judge_until(self.program, &case, 0.2)
                    .ok()?
                    .execution
                    .cpu,
            )
        };
        let (slow, usual) = (time(recipe)?, time(plain)?);
        (slow > usual * 3 && slow > QUICK / 2).then(|| (recipe.clone().sized(size), slow * 2 / 3))
    }
}

/// The choices that can all be left out. `fails` says whether the failure stays without the given
/// ones, or `None` once time is up.
///
/// If a failing trial is `costly`, this first tries to keep just none, one or two of the choices.
/// That takes many passing trials, which are cheap, and only one that fails.
fn needless<'a>(
    choices: &[&'a str],
    costly: bool,
    fails: &mut dyn FnMut(&[&'a str]) -> Option<bool>,
) -> Vec<&'a str> {
    let count = if costly { choices.len() } else { 0 };
    let singles = (0..count).map(|one| [one, one]);
    let pairs = (0..count).flat_map(|one| (0..one).map(move |other| [one, other]));
    for kept in [[usize::MAX; 2]].into_iter().chain(singles).chain(pairs) {
        let rest = (0..choices.len()).filter(|place| !kept.contains(place));
        let dropped: Vec<_> = rest.map(|place| choices[place]).collect();
        match fails(&dropped) {
            Some(true) => return dropped,
            Some(false) => {}
            None => return Vec::new(),
        }
    }
    let mut dropped = Vec::new();
    for &choice in choices {
        dropped.push(choice);
        if fails(&dropped) != Some(true) {
            dropped.pop();
        }
    }
    dropped
}

#[cfg(test)]
mod tests {
    use super::needless;

    #[test]
    fn only_the_choices_that_the_failure_needs_are_kept() {
        let all = ["a", "b", "c", "d", "e"];
        for needed in [&[][..], &["c"], &["b", "e"], &["a", "c", "d"]] {
            for costly in [false, true] {
                let mut fails =
                    |dropped: &[&str]| Some(needed.iter().all(|one| !dropped.contains(one)));
                let dropped = needless(&all, costly, &mut fails);
                let kept: Vec<_> = all
                    .into_iter()
                    .filter(|one| !dropped.contains(one))
                    .collect();
                assert_eq!(kept, needed);
            }
        }
    }
}
