//! The nearest value that lookahead allows, by halving ranges and dropping those that it refutes.

use super::lookahead::{Limits, exactly};
use super::{DeadEnd, Drawn, Sampler, Status};
use crate::model::{Interval, ItemId};

/// The most ranges that one search tries. Only conditions that intervals cannot refute, such as a
/// remainder of a square, come near it.
const MOST_TRIES: u32 = 4096;

/// What a search is for.
#[derive(Clone, Copy)]
pub(super) enum Unknown {
    /// A number, or the length of a word.
    Value(ItemId),
    /// A figure of the array or word in hand, by its place in `ItemPlan::measures`.
    Figure(ItemId, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Least,
    Greatest,
}

impl Sampler<'_> {
    /// What rules out all of `interval` for an unknown, if anything does.
    pub(super) fn refute(
        &mut self,
        unknown: Unknown,
        interval: Interval,
        aim: Limits,
    ) -> Option<DeadEnd> {
        let id = match unknown {
            Unknown::Value(id) => {
                (self.statuses[id], self.intervals[id]) = (Status::Begun, interval);
                id
            }
            Unknown::Figure(id, index) => {
                self.figures.tried = Some((id, index, interval));
                id
            }
        };
        let plan = &self.plan.items[id];
        self.tries += (1 + plan.needs.len() + plan.others.len()) as u64;
        let conflict = self.conflict(id, aim);
        self.figures.tried = None;
        conflict
    }

    pub(super) fn allows(&mut self, unknown: Unknown, value: i128, aim: Limits) -> bool {
        self.refute(unknown, exactly(value), aim).is_none()
    }

    /// The allowed value nearest to one end of `interval`, which is finite.
    pub(super) fn extreme(
        &mut self,
        unknown: Unknown,
        interval: Interval,
        end: End,
        aim: Limits,
    ) -> Option<i128> {
        let (near, far) = match end {
            End::Least => (interval.least, interval.greatest),
            End::Greatest => (interval.greatest, interval.least),
        };
        if self.allows(unknown, near, aim) {
            return Some(near);
        }
        let mut pending = vec![interval];
        for _ in 0..MOST_TRIES {
            let part = pending.pop()?;
            if self.refute(unknown, part, aim).is_some() {
                continue;
            }
            if part.least == part.greatest {
                return Some(part.least);
            }
            let middle = part.least + (part.greatest - part.least) / 2;
            let (low, high) = (
                Interval::new(part.least, middle),
                Interval::new(middle + 1, part.greatest),
            );
            pending.extend(if end == End::Least {
                [high, low]
            } else {
                [low, high]
            });
        }

        self.allows(unknown, far, aim).then_some(far)
    }

    /// The least and greatest allowed values.
    pub(super) fn allowed(
        &mut self,
        unknown: Unknown,
        interval: Interval,
        aim: Limits,
    ) -> Option<Interval> {
        let greatest = self.extreme(unknown, interval, End::Greatest, aim)?;
        let least = self.extreme(
            unknown,
            Interval::new(interval.least, greatest),
            End::Least,
            aim,
        )?;
        Some(Interval::new(least, greatest))
    }

    fn nearest_for(
        &mut self,
        unknown: Unknown,
        interval: Interval,
        target: i128,
        aim: Limits,
    ) -> Option<i128> {
        let mut close = [target, target + 1, target - 1].into_iter();
        let within = |value: i128| (interval.least..=interval.greatest).contains(&value);
        if let Some(value) = close.find(|&value| within(value) && self.allows(unknown, value, aim))
        {
            return Some(value);
        }
        let below = self.extreme(
            unknown,
            Interval::new(interval.least, target),
            End::Greatest,
            aim,
        );
        let above = self.extreme(
            unknown,
            Interval::new(target, interval.greatest),
            End::Least,
            aim,
        );
        below
            .into_iter()
            .chain(above)
            .min_by_key(|value| value.abs_diff(target))
    }

    /// The allowed value nearest to `target`: a modest one if there is any, else a legal one.
    pub(super) fn nearest(
        &mut self,
        unknown: Unknown,
        interval: Interval,
        target: i128,
    ) -> Drawn<i128> {
        let target = target.clamp(interval.least, interval.greatest);
        self.nearest_for(unknown, interval, target, Limits::Soft)
            .or_else(|| self.nearest_for(unknown, interval, target, Limits::Hard))
            .ok_or_else(|| self.blame(unknown, target))
    }

    /// Why an unknown has no legal value, going by one of them.
    pub(super) fn blame(&mut self, unknown: Unknown, value: i128) -> DeadEnd {
        self.refute(unknown, exactly(value), Limits::Hard)
            .unwrap_or(DeadEnd::Item(unknown.item()))
    }
}

impl Unknown {
    fn item(self) -> ItemId {
        let (Unknown::Value(id) | Unknown::Figure(id, _)) = self;
        id
    }
}
