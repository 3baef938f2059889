//! Asking the reference for an answer, and keeping inputs within its reach.

use std::time::{Duration, Instant};

use hackwood_checker::Start;
use hackwood_generator::Size;

use super::{ProcessEvaluator, Question, locked};
use crate::candidate::Candidate;
use crate::judge::{Answer, Worker};
use crate::search::SearchKind;
use crate::search::evaluator::{Evaluation, Evaluator, IfSlow};
use crate::search::reach::{SMALL, TINY_VALUES};
use crate::{Error, Role};

/// How long `stress` waits for the reference on an input of the largest size.
const STRESS_PATIENCE: Duration = Duration::from_secs(1);

impl ProcessEvaluator<'_> {
    /// Fills in the answer, or returns why the input is skipped.
    pub(super) fn ask_reference(
        &self,
        worker: &mut Worker,
        question: &mut Question,
        if_slow: IfSlow,
        start: Start,
    ) -> Result<Option<Evaluation>, Error> {
        match if_slow {
            IfSlow::RunUnanswered { values_in_reach } => self
                .ask_on_large(worker, question, values_in_reach)
                .map(|()| None),
            _ => self.ask_on_small(worker, question, if_slow, start),
        }
    }

    fn ask_on_small(
        &self,
        worker: &mut Worker,
        question: &mut Question,
        if_slow: IfSlow,
        start: Start,
    ) -> Result<Option<Evaluation>, Error> {
        let (input, reach) = (&question.input, &self.found.reach);
        let size = self.setup.space.size(input);
        let least = if if_slow == IfSlow::Wait {
            self.setup.judge.patience()
        } else {
            Duration::ZERO
        };
        let patience = locked(reach).patience().max(least);
        let (time, outgrown) = match input.answer(worker, Some(patience), start) {
            Ok(Answer::Unknown) => return Ok(None),
            Ok(Answer::Given(answer, cost)) => {
                question.answer = Some(answer);
                (Some(cost.cpu), None)
            }
            Ok(Answer::Outgrown(error)) => (None, Some(error)),
            Err(error) if self.setup.search.kind == SearchKind::Hack => {
                self.excuse_reference(error, size)?;
                locked(reach).lower_size(size / 2, 1);
                return Ok(Some(Evaluation::Dropped));
            }
            Err(error) => return Err(error),
        };
        question.reference_was_slow = locked(reach).is_slow(time);
        if let Some(error) = outgrown.filter(|_| locked(reach).is_hopeless()) {
            return Err(error);
        }
        if let (IfSlow::Shrink { tests, most_value }, true) = (if_slow, question.reference_was_slow)
        {
            let are_values_to_blame = most_value != Some(TINY_VALUES)
                && self.is_quick_on_tiny_values(worker, input, time.unwrap_or(patience))?;
            match are_values_to_blame {
                true => locked(reach).lower_values(most_value),
                false => locked(reach).lower_size(size, tests),
            }
        }
        Ok(time.is_none().then_some(Evaluation::Unanswered))
    }

    /// Whether the numbers made the reference `slow`, and not the lengths.
    fn is_quick_on_tiny_values(
        &self,
        worker: &mut Worker,
        input: &Candidate,
        slow: Duration,
    ) -> Result<bool, Error> {
        let space = &self.setup.space;
        let tiny = input
            .origin
            .recipe()
            .and_then(|recipe| space.sample(recipe.clone().values_up_to(TINY_VALUES))?.ok());
        let Some(tiny) =
            tiny.filter(|tiny| tiny.bytes != input.bytes && space.size(tiny) >= space.size(input))
        else {
            return Ok(false);
        };
        match tiny.answer(worker, Some(slow / 5), Start::Forked) {
            Ok(answer) => Ok(matches!(answer, Answer::Given(..))),
            Err(Error::Blamed { .. }) => Ok(false),
            Err(other) => Err(other),
        }
    }

    fn ask_on_large(
        &self,
        worker: &mut Worker,
        question: &mut Question,
        values_in_reach: bool,
    ) -> Result<(), Error> {
        let (search, reach) = (self.setup.search, self.reach());
        let size = self.setup.space.size(&question.input);
        if !reach.covers_large(size) || !values_in_reach && reach.most_value != search.max_value {
            return Ok(());
        }
        let patience = if search.kind == SearchKind::Hack {
            self.setup.judge.patience()
        } else {
            STRESS_PATIENCE
        };
        match question.input.answer(worker, Some(patience), Start::Forked) {
            Ok(Answer::Given(answer, _)) => question.answer = Some(answer),
            Ok(Answer::Unknown) => {}
            Ok(Answer::Outgrown(_)) => locked(&self.found.reach).lower_large_size(size),
            Err(error) => {
                self.excuse_reference(error, size)?;
                locked(&self.found.reach).lower_large_size(size);
            }
        }
        Ok(())
    }

    /// A brute force often has small arrays or a shallow stack. The search goes on below that size.
    pub(super) fn excuse_reference(&self, error: Error, size: u64) -> Result<(), Error> {
        match error {
            Error::Blamed {
                role: Role::Reference,
                ..
            } if size > SMALL => {
                locked(&self.found.reference_fault).get_or_insert(error);
                Ok(())
            }
            other => Err(other),
        }
    }

    /// Asks the reference about inputs that grow fourfold, until it is too slow or they are the largest.
    pub(super) fn climb_sizes(&self, worker: &mut Worker) -> Result<(), Error> {
        let (space, patience) = (&self.setup.space, self.setup.judge.patience());
        let (largest, most_value) = (space.largest_length(), self.reach().most_value);
        let base = most_value.map_or(space.base.clone(), |most| {
            space.base.clone().values_up_to(most)
        });
        // Large inputs wait for this, so it may take only a part of the budget.
        let deadline = Instant::now() + self.setup.budget.left_to_search() / 4;
        let (mut most_size, mut size) = (u64::MAX, SMALL / 2);
        while worker.judge.reference.is_some() && size < largest {
            let answered = size;
            size = size.saturating_mul(4).min(largest);
            let Some(input) = space.legal(worker, base.clone().sized(Size::UpTo(size)))? else {
                continue;
            };
            let ask = |worker: &mut Worker| input.answer(worker, Some(patience), Start::Forked);
            let asked = worker.within(deadline.saturating_duration_since(Instant::now()), ask);
            most_size = match asked {
                // Even in linear time, the next size would be too much.
                Ok(Some(Answer::Given(_, cost)))
                    if cost.cpu * 4 > patience && size <= largest / 4 =>
                {
                    size
                }
                // Even in quadratic time, it manages the largest size.
                Ok(Some(Answer::Given(_, cost)))
                    if cost.cpu.as_secs_f64() * (largest as f64 / size as f64).powi(2)
                        < patience.as_secs_f64() / 2.0 =>
                {
                    u64::MAX
                }
                Ok(Some(Answer::Given(..) | Answer::Unknown)) => continue,
                Ok(Some(Answer::Outgrown(_)) | None) | Err(Error::Blamed { .. }) => answered,
                Err(other) => return Err(other),
            };
            break;
        }
        let mut reach = locked(&self.found.reach);
        (reach.largest, reach.most_large_size) = (Some(largest), most_size);
        Ok(())
    }
}
