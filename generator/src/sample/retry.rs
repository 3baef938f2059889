//! Draws a block again after a dead end, and limits the work that this may take.

use std::ops::Range;

use super::sampler::{DeadEnd, Drawn, RETRY_WORK, Sampler, Status};
use crate::families::*;
use crate::model::{ItemId, MOST_ELEMENTS, Step};
use crate::walk;

/// These two are in the units of [`RETRY_WORK`].
const ATTEMPT_COST: i64 = 100;
pub(super) const EARNED_BY_SUCCESS: i64 = 500;
/// How many rounds at the end of a repeat with state may be drawn again, and how often.
pub(super) const LAST_ROUNDS: u64 = 8;
const ENDING_ATTEMPTS: u32 = 12;
/// An inner block soon gives up, because the cause may lie in what was drawn before it.
pub(super) const INNER_ATTEMPTS: u32 = 40;
/// After this many attempts, other families than the recipe's are used.
pub(super) const RECIPE_ATTEMPTS: u32 = 2;

impl Sampler<'_> {
    /// Draws a block, whose items are `ids`, until it comes out legal.
    pub(super) fn retry(&mut self, steps: &[Step], ids: Range<ItemId>, attempts: u32) -> Drawn {
        let mark = self.built.mark(self.spare_marks.pop());
        let (elements, limit) = (self.elements, self.limit);
        let (mut own_choices, mut attempt, mut longest) = (None, 0, limit.length);
        // The cause may lie in an earlier list, so an inner block leaves work for drawing that again.
        let is_inner = self.plan.is_intricate && attempts != u32::MAX;
        let least_work = if is_inner {
            (self.work_left - RETRY_WORK / 16).max(0)
        } else {
            0
        };
        let outcome = loop {
            self.statuses[ids.clone()].fill(Status::Open);
            let (work_left, tested, steps_before) =
                (self.work_left, self.tested, self.built.env.steps());
            let drawn = self.choose_lengths(steps);
            let Err(dead_end) = drawn.and_then(|()| walk::block(self, steps)) else {
                self.work_left = (self.work_left + EARNED_BY_SUCCESS).min(RETRY_WORK);
                break Ok(());
            };
            let drawn = self.elements.min(MOST_ELEMENTS) - elements;
            let wasted = drawn / 4 + (self.tested - tested);
            self.built.rewind(&mark);
            self.elements = elements;
            attempt += 1;
            // Inner blocks of a failed attempt earn nothing. The cap on the cost lets even the
            // largest input have several attempts.
            let cost = ATTEMPT_COST + (wasted as i64).min(RETRY_WORK / 8);
            self.work_left = self.work_left.min(work_left) - cost;
            if self.plan.is_intricate {
                // An outer block pays for this attempt too, even if this one is given its work back.
                self.tested += ATTEMPT_COST as u64 / 4;
                // Such an attempt is slow, so few are large. The later ones are for smaller inputs.
                let spent = 4 * drawn + wasted + (self.built.env.steps() - steps_before);
                let cost = ATTEMPT_COST + (spent as i64).min(RETRY_WORK * 3 / 8);
                self.work_left = (self.work_left + ATTEMPT_COST)
                    .min(work_left - cost)
                    .max(work_left - RETRY_WORK * 3 / 8);
                if attempt >= RECIPE_ATTEMPTS && cost > RETRY_WORK / 8 && drawn > 1 << 12 {
                    let can_shrink = |&id: &ItemId| {
                        self.plan.items[id].is_size && !self.spec.items[id].interval.is_single()
                    };
                    let sizes = ids
                        .clone()
                        .filter(can_shrink)
                        .map(|id| self.intervals[id].least);
                    let Some(largest) = sizes.max() else {
                        break Err(dead_end);
                    };
                    longest = longest.min(largest.clamp(0, drawn.into()) as u64 / 64);
                }
            }
            let is_final = matches!(dead_end, DeadEnd::TooLarge | DeadEnd::TooManyVertices);
            if is_final || attempt == attempts || self.work_left < least_work {
                break Err(dead_end);
            }
            if attempt >= RECIPE_ATTEMPTS {
                own_choices.get_or_insert(self.choices);
                self.change_families(attempt);
                // There may be no legal input this small.
                self.limit.length = longest.saturating_add(u64::from(attempt / 6).pow(2));
            }
        };
        if let Some(choices) = own_choices {
            (self.choices, self.limit) = (choices, limit);
        }
        self.spare_marks.push(mark);
        outcome
    }

    /// A final value of a `let`, such as an empty stack, can slip out of reach in the last rounds.
    /// Then only those are drawn again.
    pub(super) fn last_rounds(&mut self, draw: impl Fn(&mut Self) -> Drawn) -> Drawn {
        let (mark, choices, work_left) = (self.built.mark(None), self.choices, self.work_left);
        let mut outcome = draw(self);
        for _ in 1..ENDING_ATTEMPTS {
            if outcome.is_err() {
                self.built.rewind(&mark);
                self.choices.set(Operations::Uniform);
                self.work_left = work_left;
                outcome = draw(self);
            }
        }
        self.choices = choices;
        outcome
    }

    /// Picks other families: first for values, and if that does not help, for sizes and shapes.
    fn change_families(&mut self, attempt: u32) {
        let (choices, stream) = (&mut self.choices, &mut self.stream);
        choices.set(Values::another(stream));
        choices.set(Second::Mixed);
        choices.set(Operations::Uniform);
        choices.set(Queries::Uniform);
        choices.set(Ranges::Mixed);
        choices.set(WordLists::AnyLengths);
        choices.set(Nesting::Uniform);
        choices.set(Bigs::Mixed);
        choices.set(Picks::Uniform);
        choices.set(Cells::Rows);
        choices.set(Points::Uniform);
        choices.set(Polygons::Random);
        choices.set(Spread::Scaled);
        choices.set(stream.pick(&[Alphabet::All, Alphabet::Two]));
        choices.set(stream.pick(&[Marks::Most, Marks::Unaimed]));
        choices.set(Numbers::any(stream));
        choices.set(Words::any(stream));
        choices.set(GridFamily::any(stream));
        if attempt >= 2 * RECIPE_ATTEMPTS {
            choices.set(stream.pick(&[Sizes::Uniform, Sizes::Magnitudes, Sizes::Mixed]));
            choices.set(stream.pick(&[Favour::First, Favour::Last]));
            choices.set(Density::Free);
            choices.set(Split::any(stream));
        }
        // These meet most conditions between neighbours.
        let plain = [
            (Values::Distinct, Order::Ascending),
            (Values::Distinct, Order::Descending),
            (Values::Least, Order::Drawn),
            (Values::Greatest, Order::Drawn),
        ];
        let plain = plain
            .get((attempt - RECIPE_ATTEMPTS) as usize)
            .filter(|_| self.plan.is_intricate);
        if let Some(&(values, order)) = plain {
            choices.set(values);
            choices.set(order);
            choices.set(Second::Alike);
            let is_varied = values == Values::Distinct;
            choices.set(if is_varied {
                Words::Uniform
            } else {
                Words::First
            });
            choices.set(if is_varied {
                GridFamily::Uniform
            } else {
                GridFamily::Open
            });
        }
        if attempt >= INNER_ATTEMPTS / 2 {
            choices.set(Shape::any(stream));
        }
    }
}
