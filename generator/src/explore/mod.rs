//! What the search prefers: which recipes to try, and how to vary one.
//!
//! This module only chooses recipes. It has no effect on the bytes of any recipe, so all of it is
//! free to change.

mod sweep;

use std::sync::LazyLock;

use crate::families::{Arity, CHOICES, ChoiceSet, Choices, Density, Favour, Listed};
use crate::families::{Sizes, Split, TABLES};
use crate::model::Spec;
use crate::recipe::{Recipe, Size};
use crate::stream::Stream;

/// Keys that keep these streams apart from each other, and from the one that samples.
const SWARM: u64 = 1;
const MUTATE: u64 = 2;
const SWEEP: u64 = 3;

/// Up to this size, an input is meant for a brute force, so it gets few tests.
const SMALL: u64 = 200;

/// For each choice, the weight of each value in a swarm, and that of leaving the choice unmade.
/// A value that `odds.txt` does not name has weight 0. Sweeps and mutations still reach it.
static ODDS: LazyLock<[(Vec<u32>, u32); CHOICES]> = LazyLock::new(|| {
    TABLES.each_ref().map(|table| {
        let mut lines = include_str!("odds.txt").lines();
        let line = lines.find_map(|line| line.strip_prefix(table.name)?.strip_prefix(':'));
        let weight = |word: &str| {
            let mut pairs = line.unwrap_or_default().split(' ');
            let weight = pairs.find_map(|pair| pair.strip_prefix(word)?.strip_prefix('='));
            weight.map_or(0, |weight| weight.parse().expect("a weight is a number"))
        };
        let weights = table.entries.iter().map(|entry| weight(entry.word));
        (weights.collect(), weight("unmade"))
    })
});

/// Makes a random subset of the unmade choices, by the search's own odds.
fn swarm(choices: Choices, uses: ChoiceSet, stream: &mut Stream) -> Choices {
    choices.swarm_by(uses, stream, |id, stream| {
        stream.weighted(ODDS[id].0.iter().copied(), ODDS[id].1)
    })
}

impl Recipe {
    /// Case `index` of this recipe's seed, with a random subset of the unmade choices made.
    ///
    /// Groce et al., "Swarm Testing" (2012): leaving features out finds more than mixing them all.
    pub fn swarm(&self, spec: &Spec, index: u64) -> Recipe {
        let mut stream = Stream::keyed(self.seed, index, SWARM);
        let mut recipe = self.clone().seeded(self.seed, index);
        if self.packed.is_some() && spec.is_multi_test() {
            return recipe;
        }
        let is_small = matches!(self.size, Some(Size::UpTo(..=SMALL)));
        if is_small && spec.is_multi_test() && self.choices.get::<Split>().is_none() {
            recipe.choices.set(stream.pick(&[Split::One, Split::Few]));
        }
        recipe.choices = swarm(recipe.choices, spec.plan().uses, &mut stream);
        recipe
    }

    /// This recipe with one or two choices, or its stream, changed. What `base` chose stays.
    pub fn mutate(&self, spec: &Spec, base: &Recipe, index: u64) -> Recipe {
        let mut stream = Stream::keyed(self.seed ^ self.index.rotate_left(32), index, MUTATE);
        let free: Vec<usize> = base.unmade_choices(spec).collect();
        let mut recipe = self.clone();
        if !free.is_empty() && !stream.one_in(5) {
            for _ in 0..=stream.below(2) {
                let id = stream.pick(&free);
                recipe.choices.0[id] = Choices::code(id, stream.index(TABLES[id].entries.len()));
            }
        }
        if recipe == *self {
            recipe.index = stream.word() >> 32;
        }
        recipe
    }

    /// Each recipe that has one more choice at its plainest: in order, or constant, instead of
    /// random. What `base` chose stays, and so do sizes.
    pub fn plainer(&self, spec: &Spec, base: &Recipe) -> Vec<Recipe> {
        let sizes = [Sizes::ID, Favour::ID, Split::ID, Density::ID, Arity::ID];
        let ids = base.unmade_choices(spec).filter(|id| !sizes.contains(id));
        let plainer = ids.map(|id| self.with_code(id, Choices::code(id, 0)));
        plainer.filter(|recipe| recipe != self).collect()
    }

    /// The names of the choices that this recipe makes, that `base` does not, and that matter to
    /// `spec`.
    pub fn choices_beyond(&self, base: &Recipe, spec: &Spec) -> Vec<&'static str> {
        let is_made = |&id: &usize| self.choices.0[id] != 0;
        let made = base.unmade_choices(spec).filter(is_made);
        made.map(|id| TABLES[id].name).collect()
    }

    /// The choices that matter to `spec`, in words: "caterpillar, leaves first, all values equal".
    pub fn describe(&self, spec: &Spec) -> String {
        let uses = spec.plan().uses;
        let made = self.choices.made().filter(|&(id, _)| uses.has(id));
        let mut phrases = Vec::from_iter(made.map(|(id, code)| match id {
            Arity::ID => format!("arity {code}"),
            _ => TABLES[id].entries[code as usize - 1].phrase.to_owned(),
        }));
        if self.packed.is_some() && spec.is_multi_test() {
            phrases.push("many tests of mixed kinds".to_owned());
        }
        if phrases.is_empty() {
            phrases.push("uniformly random".to_owned());
        }
        phrases.extend(
            self.fixed
                .iter()
                .map(|(name, value)| format!("{name} = {value}")),
        );
        phrases.join(", ")
    }

    /// The choices that matter to `spec`, and that this recipe leaves unmade.
    fn unmade_choices(&self, spec: &Spec) -> impl Iterator<Item = usize> {
        spec.plan().uses.ids().filter(|&id| self.choices.0[id] == 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_odds_name_only_choices_and_values_that_exist() {
        for line in include_str!("odds.txt").lines() {
            let (choice, pairs) = line.split_once(": ").unwrap();
            for (word, _) in pairs.split(' ').map(|pair| pair.split_once('=').unwrap()) {
                let exists = word == "unmade" || Recipe::new(0).with(choice, word).is_ok();
                assert!(exists, "{choice}={word}");
            }
        }
        assert!(ODDS.iter().all(|odds| odds.0.iter().any(|&w| w > 0)));
    }
}
