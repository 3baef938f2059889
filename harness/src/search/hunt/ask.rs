//! Asking the reference for an answer, and keeping inputs within what it manages.

use std::time::Duration;

use hackwood_checker::Start;
use hackwood_generator::Recipe;

use super::Hunt;
use crate::judge::{Answer, Worker};
use crate::report::SearchKind;
use crate::search::candidate::{Candidate, Origin};
use crate::search::large::{Lane, SMALL};
use crate::search::pace::{Scale, TINY_VALUES};
use crate::{Error, Role};

/// An input with what is known of its answer.
pub(super) struct Question {
    pub(super) candidate: Candidate,
    pub(super) answer: Option<Vec<u8>>,
    pub(super) from_reference: bool,
    pub(super) lane: Option<Lane>,
    pub(super) start: Start,
}

impl Hunt<'_> {
    /// How long the reference may take on a large input.
    pub(in crate::search) fn patience(&self) -> Duration {
        (self.judge.problem.limits.time * 2).max(Duration::from_secs(2))
    }

    /// Fills in the answer, and slows the growth of inputs if it took long. False: skip the input.
    pub(super) fn ask_on_small(
        &self,
        worker: &mut Worker,
        question: &mut Question,
        small: Option<(Scale, Option<u64>)>,
    ) -> Result<bool, Error> {
        let candidate = &question.candidate;
        let size = candidate.size(self.spec());
        // Nothing can make a generator's or a stored input smaller, so it is worth a longer wait.
        let least = if small.is_some() || matches!(candidate.origin, Origin::Listed) {
            Duration::ZERO
        } else {
            self.patience()
        };
        let patience = self.state().schedule.pace.patience().max(least);
        let (cost, outgrown) = match candidate.answer(worker, Some(patience), question.start) {
            Ok(Answer::Unknown) => return Ok(true),
            Ok(Answer::Given(answer, cost)) => {
                question.answer = Some(answer);
                (Some(cost), None)
            }
            Ok(Answer::Outgrown(error)) => (None, Some(error)),
            Err(error) => {
                self.excuse_reference(error, size)?;
                self.state().schedule.pace.lower_scale(Scale {
                    size: size / 2,
                    cases: 1,
                });
                return Ok(false);
            }
        };
        let mut state = self.state();
        if !state.schedule.pace.is_slow(cost) {
            return Ok(true);
        }
        if let Origin::Listed = candidate.origin {
            state.coverage.listing_has_gaps |= cost.is_none();
            state
                .schedule
                .listing
                .iter_mut()
                .for_each(|listing| listing.stop());
        }
        match outgrown {
            Some(error) if state.schedule.pace.is_hopeless() => return Err(error),
            Some(_) => state.coverage.unanswered += 1,
            None => {}
        }
        drop(state);
        if let (Some((scale, most_value)), Some(recipe)) = (small, candidate.origin.recipe()) {
            if most_value != Some(TINY_VALUES)
                && self.is_quick_on_tiny_values(
                    worker,
                    candidate,
                    recipe,
                    cost.unwrap_or(patience),
                )?
            {
                self.state().schedule.pace.lower_values(most_value);
            } else {
                self.state()
                    .schedule
                    .pace
                    .lower_scale(Scale { size, ..scale });
            }
        }
        Ok(cost.is_some())
    }

    /// Whether the numbers made the reference `slow`, and not the lengths.
    fn is_quick_on_tiny_values(
        &self,
        worker: &mut Worker,
        candidate: &Candidate,
        recipe: &Recipe,
        slow: Duration,
    ) -> Result<bool, Error> {
        let Some(tiny) = self.sample(recipe.clone().values_up_to(TINY_VALUES)) else {
            return Ok(false);
        };
        if tiny.bytes == candidate.bytes || tiny.size(self.spec()) < candidate.size(self.spec()) {
            return Ok(false);
        }
        match tiny.answer(worker, Some(slow / 5), Start::Forked) {
            Ok(answer) => Ok(matches!(answer, Answer::Given(..))),
            Err(Error::Blamed { .. }) => Ok(false),
            Err(other) => Err(other),
        }
    }

    /// Fills in the answer where the reference can give it. Crashes and limits need none.
    pub(super) fn ask_on_large(
        &self,
        worker: &mut Worker,
        question: &mut Question,
    ) -> Result<bool, Error> {
        let (candidate, size) = (&question.candidate, question.candidate.size(self.spec()));
        let state = self.state();
        let values_too_large = state.schedule.pace.most_value != self.search.max_value
            && question.lane != Some(Lane::Roam);
        if values_too_large
            || state
                .schedule
                .large
                .as_ref()
                .is_some_and(|large| size > large.reach)
        {
            return Ok(true);
        }
        drop(state);
        let asked = candidate.answer(worker, Some(self.patience()), Start::Forked);
        let usable = asked.is_ok();
        match asked {
            Ok(Answer::Given(answer, _)) => {
                question.answer = Some(answer);
                return Ok(true);
            }
            Ok(Answer::Unknown) => return Ok(true),
            Ok(Answer::Outgrown(_)) => {}
            Err(error) => self.excuse_reference(error, size)?,
        }
        self.state()
            .schedule
            .large
            .iter_mut()
            .for_each(|large| large.outgrown(size));
        Ok(usable)
    }

    /// A brute force often has small arrays or a shallow stack. A hack goes on below that size.
    fn excuse_reference(&self, error: Error, size: u64) -> Result<(), Error> {
        match error {
            Error::Blamed {
                role: Role::Reference,
                ..
            } if self.search.kind == SearchKind::Hack && size > SMALL => {
                self.state().reference_fault.get_or_insert(error);
                Ok(())
            }
            other => Err(other),
        }
    }
}
