//! Making a confirmed failure as small as a bounded effort allows.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use hackwood_checker::Verdict;
use hackwood_generator::{Size, Spec, Trial, Value, shrink_text};

use super::trials::{EXCESS, Trials};
use super::{Counterexample, Inquiry};
use crate::text::tokens;
use crate::{Error, Event};

/// Shrinking ends in a local minimum. Up to this many tokens, smaller inputs are also tried afresh.
const SEARCH_BELOW: u64 = 80;
/// A TLE or MLE with more tokens in each test needs its size, so it is not shrunk.
const SMALL_TEST: u64 = 500;

/// How hard to try.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    pub(crate) time: Duration,
    /// The time for a TLE or an MLE, whose trials are slow.
    pub(crate) time_if_costly: Duration,
    /// How many smaller inputs to try afresh.
    pub(crate) tries: usize,
    /// Whether to shrink a large input that breaks the time or memory limit.
    pub(crate) large_too: bool,
    /// Whether to shrink where no spec or validator keeps the input legal.
    pub(crate) unchecked_too: bool,
}

/// A failure after shrinking.
#[derive(Default)]
pub(crate) struct Minimum {
    /// `None` where nothing smaller was confirmed.
    pub(crate) smaller: Option<Counterexample>,
    /// Whether every legal input with fewer tokens passes.
    pub(crate) proven: bool,
}

impl Inquiry<'_, '_> {
    pub(crate) fn minimize(
        &mut self,
        found: &Counterexample,
        effort: Effort,
    ) -> Result<Minimum, Error> {
        let (problem, space, candidate) =
            (&self.worker.judge.problem, self.space, &found.candidate);
        let verdict = found.judgement.verdict;
        let is_large = candidate.tokens() / space.count_rounds(candidate).max(1) > SMALL_TEST;
        let costly = matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        let unchecked = problem.spec.is_none() && problem.validators.is_empty();
        // A stored answer is of no use for any other input.
        let unanswerable = verdict == Verdict::WrongAnswer
            && found.answer.is_some()
            && problem.reference.is_none()
            && !problem.has_dialogue();
        if unanswerable
            || (costly && is_large && !effort.large_too)
            || (unchecked && !effort.unchecked_too)
        {
            return Ok(Minimum::default());
        }
        (self.listener)(Event::Stage("shrinking"));
        let mut trials = Trials::new(
            self,
            found,
            if costly {
                effort.time_if_costly
            } else {
                effort.time
            },
        );
        if verdict == Verdict::TimeLimit {
            // A hang on a small input shows long before the limit. A large input must stay well over it.
            let time = problem.limits.time;
            trials.limits.time = match is_large {
                true => time.mul_f64(super::SAFE_MARGIN),
                false => (time / 10).max(Duration::from_millis(100)).min(time),
            };
        }
        let proven = match space.spec.as_ref().zip(candidate.value.clone()) {
            Some((spec, value)) => shrink_value(&mut trials, spec, value, effort.tries),
            None => {
                let (padded, asked) = ([&candidate.bytes, EXCESS].concat(), Instant::now());
                trials.watch_reference = unchecked
                    && found.answer.is_some()
                    && trials.answer(&padded).ok().flatten() == found.answer;
                // If lines are dropped and their count is not, programs may loop over garbage.
                let ample = |took: Duration| took * 3 + Duration::from_millis(50);
                trials.patience = trials.watch_reference.then(|| ample(asked.elapsed()));
                if !costly {
                    trials.limits.time =
                        trials.limits.time.min(ample(found.judgement.execution.cpu));
                }
                shrink_text(candidate.bytes.clone(), &mut |text| {
                    trials.trial(candidate.with(text.to_vec(), None))
                });
                false
            }
        };
        let shrank = trials.best.is_some();
        let smaller = trials.confirmed()?;
        Ok(Minimum {
            proven: proven && shrank == smaller.is_some(),
            smaller,
        })
    }
}

/// Shrinks, and starts again from any shorter failing input. True if there can be no shorter one.
fn shrink_value(trials: &mut Trials, spec: &Spec, mut value: Value, tries: usize) -> bool {
    let base = &trials.inquiry.space.base;
    'again: loop {
        value = spec.shrink(value, &mut |value| trials.trial_value(value));
        let count = spec.tokens(&value);
        if count > SEARCH_BELOW || trials.found.judgement.verdict == Verdict::TimeLimit {
            return false;
        }
        // A slow program gets through fewer of the tries: they have a millisecond each.
        let until = Instant::now() + Duration::from_millis(tries as u64);
        let bytes = spec.to_bytes(&value);
        // An input of one long word has the fewest tokens, and is still not the smallest.
        let is_terse = tokens(&bytes).all(|token| token.len() <= 1);
        let all = spec
            .all_shorter(count, tries)
            .filter(|all| is_terse || !all.is_empty());
        let exhaustive = all.is_some();
        let longest = spec
            .largest_length(&value)
            .map_or(1, |(_, size)| size.max(1));
        let draw = |index: u64| {
            base.clone()
                .sized(Size::UpTo(1 + index % (longest + 1)))
                .swarm(spec, index)
        };
        let mut seen = HashSet::new();
        let sampled = (0..tries as u64 * 8).filter_map(|index| spec.sample(&draw(index)).ok());
        let sampled = sampled.filter(|other| {
            let text = spec.to_bytes(other);
            (spec.tokens(other), text.len()) < (count, bytes.len()) && seen.insert(text)
        });
        trials.doubted = false;
        for shorter in all.unwrap_or_else(|| sampled.take(tries).collect()) {
            match trials.trial_value(&shorter) {
                Trial::Fails => {
                    value = shorter;
                    continue 'again;
                }
                Trial::Passes if Instant::now() < until => {}
                _ => return false,
            }
        }
        return exhaustive && !trials.doubted && !trials.found.flaky;
    }
}
