//! New recipes from old ones: random subsets of choices, small changes, and plainer forms.

use super::choice::code;
use super::{Choices, Recipe, Size, Slot, TABLES};
use crate::Spec;
use crate::sample::{Density, Favour, Sizes, Split};
use crate::shape::Arity;
use crate::stream::Stream;

/// Keys that keep these streams apart from the one that samples.
const SWARM: u64 = 1;
const MUTATE: u64 = 2;
pub(super) const SWEEP: u64 = 3;

/// Up to this size an input is meant to be quick for a brute force, and holds few tests.
const SMALL: u64 = 200;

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
        if matches!(self.size, Some(Size::UpTo(..=SMALL)))
            && spec.is_multi_test()
            && self.choices.get::<Split>().is_none()
        {
            recipe.choices.set(stream.pick(&[Split::One, Split::Few]));
        }
        recipe.choices = recipe.choices.swarm(spec.plan().uses, &mut stream);
        recipe
    }

    /// This recipe with one or two choices, or its stream, changed. What `base` chose stays.
    pub fn mutate(&self, spec: &Spec, base: &Recipe, index: u64) -> Recipe {
        let mut stream = Stream::keyed(self.seed ^ self.index.rotate_left(32), index, MUTATE);
        let free: Vec<usize> = base.free_slots(spec).collect();
        let mut recipe = self.clone();
        if !free.is_empty() && !stream.one_in(5) {
            for _ in 0..=stream.below(2) {
                let slot = stream.pick(&free);
                recipe.choices.0[slot] = code(slot, stream.index(TABLES[slot].lines.len()));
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
        let sizes = [
            Sizes::SLOT,
            Favour::SLOT,
            Split::SLOT,
            Density::SLOT,
            Arity::SLOT,
        ];
        let slots = base.free_slots(spec).filter(|slot| !sizes.contains(slot));
        slots
            .filter(|&slot| self.choices.0[slot] != code(slot, 0))
            .map(|slot| {
                let mut choices: Choices = self.choices;
                choices.0[slot] = code(slot, 0);
                Recipe {
                    choices,
                    ..self.clone()
                }
            })
            .collect()
    }

    /// The names of the choices that this recipe makes, that `base` does not, and that matter to
    /// `spec`.
    pub fn choices_beyond(&self, base: &Recipe, spec: &Spec) -> Vec<&'static str> {
        (base.free_slots(spec))
            .filter(|&slot| self.choices.0[slot] != 0)
            .map(|slot| TABLES[slot].name)
            .collect()
    }

    /// This recipe with one choice unmade. A name that is not a choice changes nothing.
    pub fn without(&self, choice: &str) -> Recipe {
        let mut recipe = self.clone();
        if let Some(slot) = TABLES.iter().position(|table| table.name == choice) {
            recipe.choices.0[slot] = 0;
        }
        recipe
    }

    /// The choices that matter to `spec`, and that this recipe leaves unmade.
    pub(super) fn free_slots(&self, spec: &Spec) -> impl Iterator<Item = usize> {
        (spec.plan().uses.slots()).filter(|&slot| self.choices.0[slot] == 0)
    }
}
