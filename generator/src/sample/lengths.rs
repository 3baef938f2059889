//! Chooses the lengths of a block, which compete for budgets and for room.

use super::lookahead::Limits;
use super::nearest::{End, Unknown};
use super::sampler::{DeadEnd, Drawn, Sampler, Status};
use crate::families::{Density, Family, Favour, Sizes, Split};
use crate::model::{Bounds, Expr, Interval, ItemId, Step};

/// What one length should be, as far as that is allowed.
#[derive(Clone, Copy)]
enum Target {
    Family(Sizes),
    Near(i128),
}

impl Sampler<'_> {
    /// Decides the early sizes of a block that is starting.
    pub(super) fn choose_lengths(&mut self, block: &[Step]) -> Drawn {
        let plan = self.plan;
        let mut early = block
            .iter()
            .filter_map(Step::item)
            .filter(|&id| plan.items[id].is_early);
        let mut sizes = match (early.next(), early.next()) {
            (None, _) => return Ok(()),
            (Some(only), None) => return self.choose_length(only).map(drop),
            (Some(first), Some(second)) => Vec::from_iter([first, second].into_iter().chain(early)),
        };
        let favour = self.choices.get().unwrap_or(Favour::First);
        self.choose_density(block)?;
        sizes.retain(|&id| self.statuses[id] == Status::Open);
        if matches!(favour, Favour::Last | Favour::OnlyLast) {
            sizes.reverse();
        }
        let common = (favour == Favour::Balanced).then(|| self.common_length(&sizes));
        let mut previous: Option<i128> = None;
        for (place, &id) in sizes.iter().enumerate() {
            let target = match (favour, previous) {
                (Favour::Equal, Some(previous)) => Target::Near(previous),
                (Favour::Halving, Some(previous)) => Target::Near(previous / 2),
                (Favour::OnlyFirst | Favour::OnlyLast, Some(_)) => Target::Family(Sizes::Least),
                _ => self.usual_target(),
            };
            // The last length may take whatever the others have left.
            let most = common.filter(|_| place + 1 < sizes.len());
            previous = Some(self.decide(id, target, most)?);
        }
        Ok(())
    }

    /// Decides one size by itself.
    pub(super) fn choose_length(&mut self, id: ItemId) -> Drawn<i128> {
        let target = match self.split() {
            _ if !self.spec.is_test_count(id) => self.usual_target(),
            None => Target::Family(Sizes::Magnitudes),
            Some(Split::One) => Target::Near(1),
            Some(Split::Few) => Target::Near(self.stream.between(2, 3).into()),
            Some(Split::Most) => Target::Family(Sizes::Greatest),
            Some(split @ (Split::Many | Split::TinyThenHuge | Split::HugeThenTiny)) => {
                // Tiny tests take at most half of a budget. To see whether the budget or the count's
                // own bound is the limit, the search goes up to twice that bound.
                let own = self.predict_variable(id);
                let most = own
                    .greatest
                    .min(self.limit.length.into())
                    .max(own.least.max(0));
                let (unknown, doubled) =
                    (Unknown::Variable(id), Interval::new(own.least, 2 * most));
                let fitting = self.extreme(unknown, doubled, End::Greatest, Limits::Soft);
                Target::Near(match (split, fitting.unwrap_or(0)) {
                    (Split::Many, fitting) => fitting.clamp(0, most).isqrt().max(2),
                    (_, fitting) => (fitting / 2).max(2),
                })
            }
        };
        self.decide(id, target, None)
    }

    /// How many tests to make. `None` means a count of any magnitude.
    pub(super) fn split(&self) -> Option<Split> {
        let have_sizes = self
            .spec
            .tests
            .is_some_and(|t| self.plan.items[t.repeat].holds_sizes);
        let usual = if have_sizes { Split::One } else { Split::Most };
        self.choices.get().or(self.recipe.size.map(|_| usual))
    }

    fn usual_target(&self) -> Target {
        let usual = self.recipe.size.map_or(Sizes::Uniform, |_| Sizes::Greatest);
        Target::Family(self.choices.get().unwrap_or(usual))
    }

    /// Decides the vertices and edges of each graph together, if the recipe chose a density.
    fn choose_density(&mut self, block: &[Step]) -> Drawn {
        let density = self.choices.get().unwrap_or(Density::Free);
        for id in block.iter().filter_map(Step::item) {
            let item = &self.spec.items[id];
            let is_open =
                |id: ItemId| self.plan.items[id].is_early && self.statuses[id] == Status::Open;
            let (Some(_), &[Expr::Name(n), Expr::Name(m)]) = (item.graph(), &item.lengths[..])
            else {
                continue;
            };
            match density {
                _ if n == m || !is_open(n) || !is_open(m) => {}
                Density::Free => {}
                Density::Sparse => {
                    let vertices = self.decide(n, self.usual_target(), None)?;
                    self.decide(m, Target::Near(vertices - 1), None)?;
                }
                Density::Dense => {
                    self.decide(m, self.usual_target(), None)?;
                    self.decide(n, Target::Family(Sizes::Least), None)?;
                }
            }
        }
        Ok(())
    }

    /// The greatest length that all `sizes` can have at once, as far as their ranges go.
    fn common_length(&mut self, sizes: &[ItemId]) -> u64 {
        let (mut fits, mut too_large) = (0, self.limit.length.min(self.limit.room) + 1);
        while too_large - fits > 1 {
            let length = fits.midpoint(too_large);
            for &id in sizes {
                let own = self.predict_variable(id);
                self.assign(id, i128::from(length).clamp(own.least, own.greatest));
            }
            match sizes
                .iter()
                .all(|&id| self.conflict(id, Limits::Soft).is_none())
            {
                true => fits = length,
                false => too_large = length,
            }
        }
        sizes
            .iter()
            .for_each(|&id| self.statuses[id] = Status::Open);
        fits
    }

    /// Gives a size its value. If none is within the soft limits, it takes the least legal one.
    fn decide(&mut self, id: ItemId, target: Target, most: Option<u64>) -> Drawn<i128> {
        let related = self.plan.items[id].related.iter().copied();
        self.refresh(related.take_while(|&other| other < id), Limits::Hard);
        let own = Bounds::of(self.predict_variable(id)).ok_or(DeadEnd::Item(id))?;
        let share = self.most_for(id, &self.spec.items[id].variable(id));
        let most = share.min(most.unwrap_or(u64::MAX).min(self.limit.length).into());
        let most = most.min(self.states[id].cap.take().unwrap_or(most));
        let soft = Bounds::new(own.least, own.clamp(most)).interval();
        let unknown = Unknown::Variable(id);
        let length = self
            .closest_to(target, unknown, soft)
            .or_else(|| self.extreme(unknown, own.interval(), End::Least, Limits::Hard))
            .ok_or_else(|| self.blame(unknown, own.least.into()))?;
        self.assign(id, length);
        Ok(length)
    }

    fn closest_to(&mut self, target: Target, unknown: Unknown, among: Interval) -> Option<i128> {
        let family = match target {
            Target::Near(length) => return self.nearest(unknown, among, length).ok(),
            Target::Family(family) => family,
        };
        let allowed = match family {
            Sizes::Greatest => return self.extreme(unknown, among, End::Greatest, Limits::Soft),
            Sizes::Least => return self.extreme(unknown, among, End::Least, Limits::Soft),
            Sizes::Mixed => {
                let family = Sizes::any(&mut self.stream);
                let family = self.stream.pick(&[family, Sizes::Greatest, Sizes::Least]);
                return self.closest_to(Target::Family(family), unknown, among);
            }
            _ => self.allowed(unknown, among)?,
        };
        let power = |most: i128| 1 << most.max(1).ilog2();
        let width = (allowed.greatest - allowed.least) as u64;
        let length = match family {
            Sizes::Nearly => allowed.greatest - 1,
            Sizes::Power => power(allowed.greatest),
            Sizes::AbovePower => power(allowed.greatest - 1) + 1,
            Sizes::BelowPower => power(allowed.greatest + 1) - 1,
            Sizes::Magnitudes => allowed.least + i128::from(self.stream.any_magnitude(width)),
            _ => allowed.least + i128::from(self.stream.up_to(width)),
        };
        self.nearest(unknown, allowed, length).ok()
    }
}
