//! What lists of words, patterns, big integers and picks need to know about sizes and conditions.

use super::lookahead::Limits;
use super::nearest::Unknown;
use super::sampler::{Drawn, Sampler};
use crate::automaton::Quota;
use crate::families::{Family, Sizes};
use crate::model::{Bounds, ItemId, Letters, Measure};

impl Sampler<'_> {
    /// The lengths that the recipe's size leaves for each of `count` words.
    pub(crate) fn lengths_for_each(&self, legal: Bounds, count: u64) -> Bounds {
        let most = self.limit.length.min(self.limit.room / count.max(1));
        Bounds::new(legal.least, legal.clamp(most))
    }

    /// One of these lengths, by the recipe's choice of sizes.
    pub(crate) fn length_among(&mut self, lengths: Bounds) -> u64 {
        let usual = self.recipe.size.map_or(Sizes::Uniform, |_| Sizes::Greatest);
        let family = match self.choices.get().unwrap_or(usual) {
            Sizes::Mixed => Sizes::any(&mut self.stream),
            family => family,
        };
        let power = |most: i64| 1i64 << most.max(1).ilog2();
        lengths.clamp(match family {
            Sizes::Greatest => lengths.greatest,
            Sizes::Least => lengths.least,
            Sizes::Nearly => lengths.greatest - 1,
            Sizes::Power => power(lengths.greatest),
            Sizes::AbovePower => power(lengths.greatest - 1) + 1,
            Sizes::BelowPower => power(lengths.greatest.saturating_add(1)) - 1,
            Sizes::Magnitudes => lengths.above_least(self.stream.any_magnitude(lengths.width())),
            Sizes::Uniform | Sizes::Mixed => lengths.any(&mut self.stream),
        }) as u64
    }

    /// The recipe's `values-up-to`.
    pub(crate) fn values_up_to(&self) -> Option<u64> {
        self.recipe.values_up_to
    }

    /// Gives a number, or the length of a word, this value. False if a condition then cannot hold.
    pub(crate) fn settle(&mut self, id: ItemId, value: i64) -> bool {
        self.allows(Unknown::Variable(id), value.into(), Limits::Hard)
    }

    /// As [`Sampler::settle`], but also false if the value passes the recipe's size.
    pub(crate) fn settle_within_size(&mut self, id: ItemId, value: i64) -> bool {
        let is_small = i128::from(value) <= self.limit.length.into();
        (is_small || !self.plan.items[id].is_size)
            && self.allows(Unknown::Variable(id), value.into(), Limits::Soft)
    }

    /// The value nearest to `target` that the conditions on a number or a length allow.
    pub(crate) fn allowed_near(&mut self, id: ItemId, among: Bounds, target: i64) -> Drawn<i64> {
        Ok(self.nearest(Unknown::Variable(id), among.interval(), target.into())? as i64)
    }

    /// Changes a word to meet the conditions that count its letters, and returns those counts.
    pub(crate) fn quotas(
        &mut self,
        id: ItemId,
        word: &mut [u8],
        letters: &Letters,
    ) -> Drawn<Vec<Quota>> {
        self.meet_measures(id, word, letters)?;
        let quota = |measure: &Measure| match measure {
            Measure::Count(set) => Some(Quota {
                letters: set.as_slice().to_vec(),
                count: set.count_in(word) as u64,
            }),
            _ => None,
        };
        Ok(Vec::from_iter(
            self.plan.items[id].measures.iter().filter_map(quota),
        ))
    }
}
