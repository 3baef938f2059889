//! Choosing the lengths of a block, which compete for budgets and for room.

use super::foresight::{Aim, exactly};
use super::plan::variable;
use super::search::{End, Unknown};
use super::{Bounds, DeadEnd, Drawn, Sampler, Split, Stage};
use crate::model::{Expr, Hull, ItemId, Kind, Step};
use crate::recipe::{Family, families};

families! {
    Sizes "sizes" "how far each length goes towards its greatest" unmade 12 {
        Greatest "greatest" 0 "greatest lengths",
        Least "least" 1 "least lengths",
        Uniform "uniform" 10 "uniform lengths",
        Nearly "nearly" 3 "lengths one below the greatest",
        Power "power" 1 "lengths of 2^k",
        AbovePower "above-power" 1 "lengths of 2^k + 1",
        BelowPower "below-power" 1 "lengths of 2^k - 1",
        Magnitudes "magnitudes" 1 "lengths of any magnitude",
        Mixed "mixed" 2 "lengths of mixed kinds",
    }
}

families! {
    Favour "favour" "which of several lengths get to be large" unmade 14 {
        First "first" 0 "the first length favoured",
        Last "last" 2 "the last length favoured",
        Balanced "balanced" 2 "balanced lengths",
        Equal "equal" 2 "equal lengths",
        Halving "halving" 3 "each length half the one before",
        OnlyFirst "only-first" 1 "only the first length large",
        OnlyLast "only-last" 1 "only the last length large",
    }
}

families! {
    Density "density" "a graph's edges against its vertices" unmade 6 {
        Sparse "sparse" 2 "as many edges as a tree",
        Free "free" 0 "any number of edges",
        Dense "dense" 2 "as dense as can be",
    }
}

/// What one length is to be, within what is allowed.
#[derive(Clone, Copy)]
enum Wish {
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
        sizes.retain(|&id| self.stages[id] == Stage::Open);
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
            let wish = match (favour, previous) {
                (Favour::Equal, Some(previous)) => Wish::Near(previous),
                (Favour::Halving, Some(previous)) => Wish::Near(previous / 2),
                (Favour::OnlyFirst | Favour::OnlyLast, Some(_)) => Wish::Family(Sizes::Least),
                _ => Wish::Family(family),
            };
            let most = if place + 1 < sizes.len() {
                common
            } else {
                u64::MAX
            };
            previous = Some(self.decide(id, wish, most)?);
        }
        Ok(())
    }

    /// Decides one size by itself.
    pub(super) fn choose_length(&mut self, id: ItemId) -> Drawn<i128> {
        match self.spec.tests {
            Some(tests) if tests.count == id => self.choose_tests(id),
            _ => self.decide(id, Wish::Family(self.sizes()), u64::MAX),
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
        let wish = match self.split() {
            None => Wish::Family(Sizes::Magnitudes),
            Some(Split::One) => Wish::Near(1),
            Some(Split::Few) => Wish::Near(self.stream.between(2, 3).into()),
            Some(Split::Most) => Wish::Family(Sizes::Greatest),
            Some(split @ (Split::Many | Split::TinyThenHuge | Split::HugeThenTiny)) => {
                // The tiny tests leave half of a budget, however many more their own bound allows.
                let own = self.reach_item(id);
                let most = own
                    .greatest
                    .min(self.allowance.length.into())
                    .max(own.least);
                let doubled = Hull::new(own.least, 2 * most.max(0));
                let fitting = self
                    .extreme(Unknown::Value(id), doubled, End::Greatest, Aim::Modest)
                    .unwrap_or(0);
                Wish::Near(
                    if split == Split::Many {
                        fitting.clamp(0, most.max(0)).isqrt()
                    } else {
                        fitting / 2
                    }
                    .max(2),
                )
            }
        };
        self.decide(id, wish, u64::MAX)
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
                    .all(|&id| self.plan.items[id].is_early && self.stages[id] == Stage::Open)
            {
                match density {
                    Density::Free => {}
                    Density::Sparse => {
                        let count = self.decide(vertices, Wish::Family(family), u64::MAX)?;
                        self.decide(edges, Wish::Near(count - 1), u64::MAX)?;
                    }
                    Density::Dense => {
                        self.decide(edges, Wish::Family(family), u64::MAX)?;
                        self.decide(vertices, Wish::Family(Sizes::Least), u64::MAX)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The greatest length that all `sizes` can have at once, as far as their ranges go.
    fn common_length(&mut self, sizes: &[ItemId]) -> u64 {
        let (mut fits, mut too_large) = (0, self.allowance.length.min(self.allowance.room) + 1);
        while too_large - fits > 1 {
            let length = fits.midpoint(too_large);
            for &id in sizes {
                let own = self.reach_item(id);
                let least = i128::from(length).clamp(own.least, own.greatest);
                (self.stages[id], self.hulls[id]) = (Stage::Begun, exactly(least));
            }
            match sizes
                .iter()
                .all(|&id| self.obstacle(id, Aim::Modest).is_none())
            {
                true => fits = length,
                false => too_large = length,
            }
        }
        sizes.iter().for_each(|&id| self.stages[id] = Stage::Open);
        fits
    }

    /// Where no modest value is legal, takes the least that is.
    fn decide(&mut self, id: ItemId, wish: Wish, most: u64) -> Drawn<i128> {
        let plan = &self.plan.items[id];
        self.refresh(
            plan.others.iter().copied().take_while(|&other| other < id),
            Aim::Legal,
        );
        let own = Bounds::of(self.reach_item(id))
            .ok_or(DeadEnd::Item(id))?
            .hull();
        let most = i128::from(most.min(self.allowance.length))
            .min(self.most_for(id, &variable(self.spec, id)));
        let modest = Hull::new(own.least, most.clamp(own.least, own.greatest));
        let unknown = Unknown::Value(id);
        let length = match self.wished(unknown, modest, wish) {
            Some(length) => length,
            None => self
                .extreme(unknown, own, End::Least, Aim::Legal)
                .ok_or_else(|| self.blame(unknown, own.least))?,
        };
        (self.stages[id], self.hulls[id]) = (Stage::Begun, exactly(length));
        Ok(length)
    }

    fn wished(&mut self, unknown: Unknown, hull: Hull, wish: Wish) -> Option<i128> {
        let family = match wish {
            Wish::Family(Sizes::Greatest) => {
                return self.extreme(unknown, hull, End::Greatest, Aim::Modest);
            }
            Wish::Family(Sizes::Least) => {
                return self.extreme(unknown, hull, End::Least, Aim::Modest);
            }
            Wish::Family(Sizes::Mixed) => {
                let family = Sizes::any(&mut self.stream);
                let family = self.stream.pick(&[family, Sizes::Greatest, Sizes::Least]);
                return self.wished(unknown, hull, Wish::Family(family));
            }
            Wish::Near(target) => return self.nearest(unknown, hull, target).ok(),
            Wish::Family(family) => family,
        };
        let allowed = self.allowed(unknown, hull, Aim::Modest)?;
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
