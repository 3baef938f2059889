//! Finds the nearest value that lookahead allows, by halving intervals and dropping those that it
//! rules out.

use super::elements::miss;
use super::lookahead::Limits;
use super::sampler::{DeadEnd, Drawn, Sampler, Status};
use crate::model::{Interval, ItemId};

/// The most intervals that one search tries. Only conditions that interval arithmetic cannot
/// refute, such as a remainder of a square, come near it.
const MOST_TRIES: u32 = 4096;

/// What a search is for.
#[derive(Clone, Copy)]
pub(super) enum Unknown {
    /// A number, or the length of a word.
    Variable(ItemId),
    /// A measure of the item being drawn, by its index in `ItemPlan::measures`.
    Measure(ItemId, usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Least,
    Greatest,
}

impl Sampler<'_> {
    /// What rules out every value `among` these, if anything does.
    fn refute(&mut self, unknown: Unknown, among: Interval, limits: Limits) -> Option<DeadEnd> {
        let (Unknown::Variable(id) | Unknown::Measure(id, _)) = unknown;
        match unknown {
            Unknown::Variable(_) => {
                (self.statuses[id], self.intervals[id]) = (Status::Begun, among)
            }
            Unknown::Measure(_, index) => self.tried_measure = Some((id, index, among)),
        }
        let plan = &self.plan.items[id];
        self.tested += (1 + plan.conditions.len() + plan.related.len()) as u64;
        let conflict = self.conflict(id, limits);
        self.tried_measure = None;
        conflict
    }

    pub(super) fn allows(&mut self, unknown: Unknown, value: i128, limits: Limits) -> bool {
        self.refute(unknown, Interval::exactly(value), limits)
            .is_none()
    }

    /// The allowed value nearest to one end of a finite interval.
    pub(super) fn extreme(
        &mut self,
        unknown: Unknown,
        among: Interval,
        end: End,
        limits: Limits,
    ) -> Option<i128> {
        let (near, far) = match end {
            End::Least => (among.least, among.greatest),
            End::Greatest => (among.greatest, among.least),
        };
        if self.allows(unknown, near, limits) {
            return Some(near);
        }
        if let Some(found) = self.step_by_miss(unknown, [near, far], limits) {
            return Some(found);
        }
        let mut pending = vec![among];
        for _ in 0..MOST_TRIES {
            let part = pending.pop()?;
            if self.refute(unknown, part, limits).is_some() {
                continue;
            }
            if part.is_single() {
                return Some(part.least);
            }
            let middle = part.least + (part.greatest - part.least) / 2;
            let mut halves = [
                Interval::new(part.least, middle),
                Interval::new(middle + 1, part.greatest),
            ];
            halves.rotate_left(usize::from(end == End::Least));
            pending.extend(halves);
        }
        self.allows(unknown, far, limits).then_some(far)
    }

    /// A comparison that has just missed by d at `near` most often first holds d further on.
    /// Trying that saves a search in each round of a repeat that has state.
    fn step_by_miss(
        &mut self,
        unknown: Unknown,
        [near, far]: [i128; 2],
        limits: Limits,
    ) -> Option<i128> {
        let failed = &self.plan.conditions[self.failed.filter(|_| self.plan.is_intricate)?];
        let missed = miss(&failed.expr, |part| self.predict(part))
            .filter(|&d| 0 < d && d as u128 <= near.abs_diff(far))?;
        let (found, before) = (
            near + missed * (far - near).signum(),
            near + (missed - 1) * (far - near).signum(),
        );
        let skipped = Interval::new(near.min(before), near.max(before));
        (self.refute(unknown, skipped, limits).is_some() && self.allows(unknown, found, limits))
            .then_some(found)
    }

    /// The least and the greatest value within the soft limits.
    pub(super) fn allowed(&mut self, unknown: Unknown, mut among: Interval) -> Option<Interval> {
        among.greatest = self.extreme(unknown, among, End::Greatest, Limits::Soft)?;
        among.least = self.extreme(unknown, among, End::Least, Limits::Soft)?;
        Some(among)
    }

    /// The allowed value nearest to `target`. The soft limits are dropped if no value meets them.
    pub(super) fn nearest(
        &mut self,
        unknown: Unknown,
        among: Interval,
        target: i128,
    ) -> Drawn<i128> {
        let target = target.clamp(among.least, among.greatest);
        let (low, high) = (
            Interval::new(among.least, target),
            Interval::new(target, among.greatest),
        );
        for limits in [Limits::Soft, Limits::Hard] {
            for value in [target, target + 1, target - 1] {
                if (among.least..=among.greatest).contains(&value)
                    && self.allows(unknown, value, limits)
                {
                    return Ok(value);
                }
            }
            let below = self.extreme(unknown, low, End::Greatest, limits);
            let above = self.extreme(unknown, high, End::Least, limits);
            if let Some(value) = below
                .into_iter()
                .chain(above)
                .min_by_key(|x| x.abs_diff(target))
            {
                return Ok(value);
            }
        }
        Err(self.blame(unknown, target))
    }

    /// Why an unknown has no legal value, judging by one of its values.
    pub(super) fn blame(&mut self, unknown: Unknown, value: i128) -> DeadEnd {
        let (Unknown::Variable(id) | Unknown::Measure(id, _)) = unknown;
        self.refute(unknown, Interval::exactly(value), Limits::Hard)
            .unwrap_or(DeadEnd::Item(id))
    }
}
