//! Choosing the lengths of a block, which compete for budgets and for room.

use super::lookahead::{Limits, exactly};
use super::nearest::{End, Unknown};
use super::plan::variable;
use super::{Bounds, DeadEnd, Drawn, Sampler, Split, Status};
use crate::families::{Density, Family, Favour, Sizes};
use crate::model::{Expr, Interval, ItemId, Kind, Step};

/// What one length is to be, within what is allowed.
#[derive(Clone, Copy)]
enum Target {
    Family(Sizes),
    Near(i128),
}

impl Sampler<'_> {
    /// Decides the early sizes of a block that is starting.
    pub(super) fn choose_lengths(&mut self, block: &[Step]) -> Drawn {
        let plan = self.plan;
        let mut sizes = block.iter().filter_map(|step| match *step {
            Step::Item(id) if plan.items[id].is_early => Some(id),
            _ => None,
        });
        let Some(first) = sizes.next() else {
            return Ok(());
        };
        let Some(second) = sizes.next() else {
            return self.choose_length(first).map(drop);
        };
        let mut sizes: Vec<ItemId> = [first, second].into_iter().chain(sizes).collect();

        let favour = self.choices.get().unwrap_or(Favour::First);
        let family = self.sizes();
        self.choose_density(block, family)?;
        sizes.retain(|&id| self.statuses[id] == Status::Open);
        if matches!(favour, Favour::Last | Favour::OnlyLast) {
            sizes.reverse();
        }
        let common = if favour == Favour::Balanced {
            self.common_length(&sizes)
        } else {
            u64::MAX
        };
        let mut previous: Option<i128> = None;
        for (place, &id) in sizes.iter().enumerate() {
            let target = match (favour, previous) {
                (Favour::Equal, Some(previous)) => Target::Near(previous),
                (Favour::Halving, Some(previous)) => Target::Near(previous / 2),
                (Favour::OnlyFirst | Favour::OnlyLast, Some(_)) => Target::Family(Sizes::Least),
                _ => Target::Family(family),
            };
            let most = if place + 1 < sizes.len() {
                common
            } else {
                u64::MAX
            };
            previous = Some(self.decide(id, target, most)?);
        }
        Ok(())
    }

    /// Decides one size by itself.
    pub(super) fn choose_length(&mut self, id: ItemId) -> Drawn<i128> {
        match self.spec.tests {
            Some(tests) if tests.count == id => self.choose_tests(id),
            _ => self.decide(id, Target::Family(self.sizes()), u64::MAX),
        }
    }

    fn sizes(&self) -> Sizes {
        let usual = if self.recipe.size.is_some() {
            Sizes::Greatest
        } else {
            Sizes::Uniform
        };
        self.choices.get().unwrap_or(usual)
    }

    fn choose_tests(&mut self, id: ItemId) -> Drawn<i128> {
        let target = match self.split() {
            None => Target::Family(Sizes::Magnitudes),
            Some(Split::One) => Target::Near(1),
            Some(Split::Few) => Target::Near(self.stream.between(2, 3).into()),
            Some(Split::Most) => Target::Family(Sizes::Greatest),
            Some(split @ (Split::Many | Split::TinyThenHuge | Split::HugeThenTiny)) => {
                // The tiny tests leave half of a budget, however many more their own bound allows.
                let own = self.reach_item(id);
                let most = own.greatest.min(self.limit.length.into()).max(own.least);
                let doubled = Interval::new(own.least, 2 * most.max(0));
                let fitting = self
                    .extreme(Unknown::Value(id), doubled, End::Greatest, Limits::Soft)
                    .unwrap_or(0);
                Target::Near(
                    if split == Split::Many {
                        fitting.clamp(0, most.max(0)).isqrt()
                    } else {
                        fitting / 2
                    }
                    .max(2),
                )
            }
        };
        self.decide(id, target, u64::MAX)
    }

    fn choose_density(&mut self, block: &[Step], family: Sizes) -> Drawn {
        let density = self.choices.get().unwrap_or(Density::Free);
        for step in block {
            let Step::Item(id) = *step else { continue };
            if let Kind::Graph(graph) = &self.spec.items[id].kind
                && let (&Expr::Name(vertices), &Expr::Name(edges)) = (&graph.vertices, &graph.edges)
                && vertices != edges
                && [vertices, edges]
                    .iter()
                    .all(|&id| self.plan.items[id].is_early && self.statuses[id] == Status::Open)
            {
                match density {
                    Density::Free => {}
                    Density::Sparse => {
                        let count = self.decide(vertices, Target::Family(family), u64::MAX)?;
                        self.decide(edges, Target::Near(count - 1), u64::MAX)?;
                    }
                    Density::Dense => {
                        self.decide(edges, Target::Family(family), u64::MAX)?;
                        self.decide(vertices, Target::Family(Sizes::Least), u64::MAX)?;
                    }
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
                let own = self.reach_item(id);
                let least = i128::from(length).clamp(own.least, own.greatest);
                (self.statuses[id], self.intervals[id]) = (Status::Begun, exactly(least));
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

    /// Where no modest value is legal, takes the least that is.
    fn decide(&mut self, id: ItemId, target: Target, most: u64) -> Drawn<i128> {
        let plan = &self.plan.items[id];
        self.refresh(
            plan.others.iter().copied().take_while(|&other| other < id),
            Limits::Hard,
        );
        let own = Bounds::of(self.reach_item(id))
            .ok_or(DeadEnd::Item(id))?
            .interval();
        let most = i128::from(most.min(self.limit.length))
            .min(self.most_for(id, &variable(self.spec, id)));
        let modest = Interval::new(own.least, most.clamp(own.least, own.greatest));
        let unknown = Unknown::Value(id);
        let length = match self.wished(unknown, modest, target) {
            Some(length) => length,
            None => self
                .extreme(unknown, own, End::Least, Limits::Hard)
                .ok_or_else(|| self.blame(unknown, own.least))?,
        };
        (self.statuses[id], self.intervals[id]) = (Status::Begun, exactly(length));
        Ok(length)
    }

    fn wished(&mut self, unknown: Unknown, interval: Interval, target: Target) -> Option<i128> {
        let family = match target {
            Target::Family(Sizes::Greatest) => {
                return self.extreme(unknown, interval, End::Greatest, Limits::Soft);
            }
            Target::Family(Sizes::Least) => {
                return self.extreme(unknown, interval, End::Least, Limits::Soft);
            }
            Target::Family(Sizes::Mixed) => {
                let family = Sizes::any(&mut self.stream);
                let family = self.stream.pick(&[family, Sizes::Greatest, Sizes::Least]);
                return self.wished(unknown, interval, Target::Family(family));
            }
            Target::Near(target) => return self.nearest(unknown, interval, target).ok(),
            Target::Family(family) => family,
        };
        let allowed = self.allowed(unknown, interval, Limits::Soft)?;
        let power = |most: i128| 1 << most.max(1).ilog2();
        let width = (allowed.greatest - allowed.least) as u64;
        let target = match family {
            Sizes::Nearly => allowed.greatest - 1,
            Sizes::Power => power(allowed.greatest),
            Sizes::AbovePower => power(allowed.greatest - 1) + 1,
            Sizes::BelowPower => power(allowed.greatest + 1) - 1,
            Sizes::Magnitudes => allowed.least + i128::from(self.stream.any_magnitude(width)),
            _ => allowed.least + i128::from(self.stream.up_to(width)),
        };
        self.nearest(unknown, allowed, target).ok()
    }
}
