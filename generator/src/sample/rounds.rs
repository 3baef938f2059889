//! Makes the rounds of a repeat distinct, or sorted.
//!
//! When a round repeats an earlier key twice in a row, its key comes from a [`Cursor`] that goes
//! through all keys. The cursor never goes back, so even a repeat that needs every key takes linear
//! time. Sorted rounds are drawn in any order, and sorted afterwards.

use std::convert::Infallible;

use super::lookahead::Limits;
use super::nearest::{End, Unknown};
use super::sampler::{DeadEnd, Drawn, Sampler};
use crate::model::{Bounds, Env, Expr, Interval, ItemId, Occurrence, Step, Value};

/// One digit of a cursor: a number, a word's length, or a word's rank among those of its length.
/// It goes up from `origin` to its greatest value, and then down from `origin` to its least.
#[derive(Clone, Copy)]
struct Digit {
    id: ItemId,
    is_rank: bool,
    origin: i128,
    /// The next value to try. If it is below `origin`, the digit is on its way down.
    next: i128,
}

/// Counts through the keys of a repeat, last digit first.
pub(super) struct Cursor {
    digits: Vec<Digit>,
    /// How many digits have a value in the current attempt.
    reached: usize,
    /// How many more keys it may try. Conditions that it does not know can refuse any number.
    tries_left: u64,
}

impl Cursor {
    fn set(&mut self, place: usize, value: i128) {
        if std::mem::replace(&mut self.digits[place].next, value) != value {
            self.digits[place + 1..]
                .iter_mut()
                .for_each(|later| later.next = later.origin);
        }
    }

    /// Moves the last digit that has a value. `None` if no key is left.
    fn advance(&mut self) -> Option<()> {
        let place = self.reached.checked_sub(1)?;
        let Digit { origin, next, .. } = self.digits[place];
        self.set(place, if next >= origin { next + 1 } else { next - 1 });
        Some(())
    }
}

impl Sampler<'_> {
    /// Draws a round whose key is the next free one. `attempt` draws the round once.
    pub(super) fn round_by_cursor(
        &mut self,
        id: ItemId,
        attempt: impl Fn(&mut Self) -> Drawn,
    ) -> Option<()> {
        let start = || {
            let digits = self.plan.items[id].key_items.iter().flat_map(|&id| {
                let (origin, is_word) =
                    (self.intervals[id].least, !self.spec.items[id].is_number());
                let rank = Digit {
                    id,
                    is_rank: true,
                    origin: 0,
                    next: 0,
                };
                let own = Digit {
                    is_rank: false,
                    origin,
                    next: origin,
                    ..rank
                };
                // A picked token has only a rank, which is its place in its list.
                let is_picked = self.spec.items[id].is_picked;
                let own = (!is_picked).then_some(own);
                own.into_iter()
                    .chain((is_word || is_picked).then_some(rank))
            });
            let tries_left = 8 * self.states[id].at.rounds + 10_000;
            Cursor {
                digits: digits.collect(),
                reached: 0,
                tries_left,
            }
        };
        let fresh = self.states[id].cursor.is_none().then(start);
        let mut cursor = fresh.or_else(|| self.states[id].cursor.take())?;
        let (outer, work_left, mut outcome) = (self.cursor.take(), self.work_left, None);
        while outcome.is_none() && cursor.tries_left > 0 {
            (cursor.reached, cursor.tries_left) = (0, cursor.tries_left - 1);
            self.cursor = Some(cursor);
            outcome = attempt(self).ok();
            (cursor, self.work_left) = (self.cursor.take()?, work_left);
            if cursor.advance().is_none() {
                cursor.tries_left = 0;
            }
        }
        (self.cursor, self.states[id].cursor) = (outer, Some(cursor));
        outcome
    }

    /// The value that the cursor gives a number or a word's length, if it gives one.
    pub(super) fn by_cursor(&mut self, id: ItemId, bounds: Bounds) -> Option<Drawn<i128>> {
        let digits = &self.cursor.as_ref()?.digits;
        let place = digits.iter().position(|digit| digit.id == id)?;
        let Digit { origin, next, .. } = digits[place];
        let mut first = |least, greatest, end| {
            let among = bounds.within(Interval::new(least, greatest))?;
            self.extreme(Unknown::Variable(id), among.interval(), end, Limits::Hard)
        };
        let up = (next >= origin).then(|| first(next, Expr::INFINITY, End::Least));
        let value = up
            .flatten()
            .or_else(|| first(-Expr::INFINITY, next.min(origin - 1), End::Greatest));
        let cursor = self.cursor.as_mut()?;
        cursor.reached = place + usize::from(value.is_some());
        value.inspect(|&value| cursor.set(place, value));
        Some(value.ok_or(DeadEnd::Item(id)))
    }

    /// If the cursor gives an item a rank: the value of that rank, which `nth` makes unless no
    /// value has it.
    pub(crate) fn of_rank<T>(
        &mut self,
        id: ItemId,
        nth: impl FnOnce(&Self, u64) -> Option<T>,
    ) -> Drawn<Option<T>> {
        let is_own = |digit: &Digit| digit.id == id && digit.is_rank;
        let own = |cursor: &Cursor| {
            let place = cursor.digits.iter().position(is_own)?;
            Some((place, cursor.digits[place].next as u64))
        };
        let Some((place, rank)) = self.cursor.as_ref().and_then(own) else {
            return Ok(None);
        };
        let value = nth(self, rank).ok_or(DeadEnd::Item(id))?;
        self.cursor
            .iter_mut()
            .for_each(|cursor| cursor.reached = place + 1);
        Ok(Some(value))
    }

    /// If the cursor gives a word a rank, writes that over the word's last letters.
    pub(crate) fn rank_by_cursor(&mut self, id: ItemId, word: &mut [u8], letters: &[u8]) -> Drawn {
        let base = letters.len() as u64;
        let write = |_: &Self, mut rank: u64| {
            for letter in word
                .iter_mut()
                .rev()
                .take(32 / base.ilog2().max(1) as usize)
            {
                (*letter, rank) = (letters[(rank % base) as usize], rank / base);
            }
            (rank == 0).then_some(())
        };
        self.of_rank(id, write).map(drop)
    }

    /// Sorts the rounds since `start` by the key of a requirement. A round with no key stays put.
    pub(super) fn sort_rounds(
        &mut self,
        body: &[Step],
        rounds: u64,
        start: &Env,
        requirement: usize,
    ) -> Drawn {
        let (spec, drawn) = (self.spec, &self.built.value);
        let Expr::Across(across) = &spec.requirements[requirement].condition else {
            return Ok(());
        };
        let (mut occurrences, mut spans, mut keys) = (Vec::new(), Vec::new(), Vec::new());
        let mut position = start.clone();
        for round in 0..rounds as usize {
            let first = occurrences.len();
            let Ok(()) = spec.replay::<Infallible>(body, drawn, &mut position, |step, env| {
                match step {
                    Step::Item(id) => occurrences.push((id, env.next(id))),
                    Step::Require(index) if index == requirement => {
                        keys.push((env.key(drawn, across), round))
                    }
                    Step::Require(_) => {}
                }
                Ok(())
            });
            spans.push(first..occurrences.len());
        }
        let (slots, mut order) = (Vec::from_iter(keys.iter().map(|key| key.1)), spans.clone());
        keys.sort();
        for (slot, (key, round)) in slots.into_iter().zip(keys) {
            key.ok_or(DeadEnd::Requirement(requirement))?;
            order[slot] = spans[round].clone();
        }
        // Only these rounds are copied out and back, so that many small tests stay linear.
        let sorted = Vec::from_iter(order.into_iter().flat_map(|span| &occurrences[span]));
        let (mut copy, mut copied) = (Value::empty(spec), vec![0; spec.items.len()]);
        for &&(id, index) in &sorted {
            copy.push_copy(&Occurrence {
                index,
                ..start.upcoming(spec, drawn, id)
            });
        }
        self.built.rewind(start);
        for &&(id, _) in &sorted {
            let index = copied[id];
            self.built.value.push_copy(&Occurrence {
                index,
                ..start.upcoming(spec, &copy, id)
            });
            self.built.pass(id);
            copied[id] += 1;
        }
        Ok(())
    }
}
