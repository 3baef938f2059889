//! The nearest value that foresight allows, by halving ranges and dropping those that it refutes.

use super::foresight::{Aim, exactly};
use super::{Bounds, DeadEnd, Drawn, Sampler, Stage};
use crate::model::{Hull, ItemId};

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

impl Bounds {
    /// The part of a hull that 64 bits hold, unless that is empty.
    pub(super) fn of(hull: Hull) -> Option<Bounds> {
        let least = i64::try_from(hull.least.max(i64::MIN.into())).ok()?;
        let greatest = i64::try_from(hull.greatest.min(i64::MAX.into())).ok()?;
        (least <= greatest).then(|| Bounds::new(least, greatest))
    }

    pub(super) fn hull(self) -> Hull {
        Hull::new(self.least.into(), self.greatest.into())
    }
}

impl Sampler<'_> {
    /// What rules out all of `hull` for an unknown, if anything does.
    pub(super) fn refute(&mut self, unknown: Unknown, hull: Hull, aim: Aim) -> Option<DeadEnd> {
        let id = match unknown {
            Unknown::Value(id) => {
                (self.stages[id], self.hulls[id]) = (Stage::Begun, hull);
                id
            }
            Unknown::Figure(id, index) => {
                self.figures.tried = Some((id, index, hull));
                id
            }
        };
        let plan = &self.plan.items[id];
        self.tries += (1 + plan.needs.len() + plan.others.len()) as u64;
        let obstacle = self.obstacle(id, aim);
        self.figures.tried = None;
        obstacle
    }

    pub(super) fn allows(&mut self, unknown: Unknown, value: i128, aim: Aim) -> bool {
        self.refute(unknown, exactly(value), aim).is_none()
    }

    /// The allowed value nearest to one end of `hull`, which is finite.
    pub(super) fn extreme(
        &mut self,
        unknown: Unknown,
        hull: Hull,
        end: End,
        aim: Aim,
    ) -> Option<i128> {
        let (near, far) = match end {
            End::Least => (hull.least, hull.greatest),
            End::Greatest => (hull.greatest, hull.least),
        };
        if self.allows(unknown, near, aim) {
            return Some(near);
        }
        let mut pending = vec![hull];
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
                Hull::new(part.least, middle),
                Hull::new(middle + 1, part.greatest),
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
    pub(super) fn allowed(&mut self, unknown: Unknown, hull: Hull, aim: Aim) -> Option<Hull> {
        let greatest = self.extreme(unknown, hull, End::Greatest, aim)?;
        let least = self.extreme(unknown, Hull::new(hull.least, greatest), End::Least, aim)?;
        Some(Hull::new(least, greatest))
    }

    fn nearest_for(
        &mut self,
        unknown: Unknown,
        hull: Hull,
        target: i128,
        aim: Aim,
    ) -> Option<i128> {
        let mut close = [target, target + 1, target - 1].into_iter();
        let within = |value: i128| (hull.least..=hull.greatest).contains(&value);
        if let Some(value) = close.find(|&value| within(value) && self.allows(unknown, value, aim))
        {
            return Some(value);
        }
        let below = self.extreme(unknown, Hull::new(hull.least, target), End::Greatest, aim);
        let above = self.extreme(unknown, Hull::new(target, hull.greatest), End::Least, aim);
        below
            .into_iter()
            .chain(above)
            .min_by_key(|value| value.abs_diff(target))
    }

    /// The allowed value nearest to `target`: a modest one if there is any, else a legal one.
    pub(super) fn nearest(&mut self, unknown: Unknown, hull: Hull, target: i128) -> Drawn<i128> {
        let target = target.clamp(hull.least, hull.greatest);
        self.nearest_for(unknown, hull, target, Aim::Modest)
            .or_else(|| self.nearest_for(unknown, hull, target, Aim::Legal))
            .ok_or_else(|| self.blame(unknown, target))
    }

    /// Why an unknown has no legal value, going by one of them.
    pub(super) fn blame(&mut self, unknown: Unknown, value: i128) -> DeadEnd {
        self.refute(unknown, exactly(value), Aim::Legal)
            .unwrap_or(DeadEnd::Item(unknown.item()))
    }
}

impl Unknown {
    fn item(self) -> ItemId {
        let (Unknown::Value(id) | Unknown::Figure(id, _)) = self;
        id
    }
}
