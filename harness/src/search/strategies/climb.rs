//! The costliest inputs at the largest size, and variations of them.

use hackwood_checker::Start;

use super::draws::{Draws, large};
use super::{Context, Corpus, Made, Proposal, Reach, Strategy};
use crate::search::corpus::Class;
use crate::search::evaluator::Draft;
use crate::search::{Entry, SearchKind};

struct Climb<'a> {
    draws: Draws<'a>,
    /// The second way to stretch the last input.
    waiting: Option<Draft>,
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    Some(Box::new(Climb {
        draws: Draws::new(context, SearchKind::Hack, 3)?,
        waiting: None,
    }))
}

impl Climb<'_> {
    fn next(&mut self, reach: &Reach, corpus: &mut Corpus) -> Option<Draft> {
        let (pick, size) = (self.draws.advance(), self.draws.space.largest);
        match corpus.take_unscaled() {
            Some(Entry::Recipe(recipe)) => return Some(Draft::Recipe(recipe.sized(size))),
            Some(Entry::Input(input)) if self.draws.may_mutate() => {
                let factor = reach
                    .largest?
                    .div_ceil(self.draws.space.size(&input).max(1));
                let stretched = |in_place| {
                    let input = input.clone();
                    Draft::derived("stretching a costly small input", move |spec| {
                        spec.stretched(input.value.as_ref()?, factor, in_place)
                    })
                };
                self.waiting = Some(stretched(false));
                return Some(stretched(true));
            }
            _ => {}
        }
        let parent = corpus.costly(Class::Largest, pick / 4);
        let mutates = parent.filter(|parent| pick.is_multiple_of(4) || parent.recipe().is_none());
        let mutant =
            mutates.and_then(|parent| self.draws.mutant(parent.clone(), reach, reach.largest?));
        Some(
            mutant
                .unwrap_or_else(|| Draft::Recipe(self.draws.vary(parent, &self.draws.base(size)))),
        )
    }
}

impl Strategy for Climb<'_> {
    fn is_urgent(&self, corpus: &Corpus) -> bool {
        corpus.has_outlier()
    }

    fn propose(&mut self, reach: &Reach, corpus: &mut Corpus) -> Option<Proposal> {
        let draft = self.waiting.take().or_else(|| self.next(reach, corpus))?;
        Some(large(draft, Start::Fresh))
    }

    fn class(&self) -> Option<Class> {
        Some(Class::Largest)
    }
}

#[cfg(test)]
mod tests {
    use hackwood_generator::{Recipe, Size};

    use super::*;

    use crate::search::fake::{Fake, observation, search};

    #[test]
    fn what_costs_most_at_medium_size_is_tried_at_the_largest() {
        let search = search(SearchKind::Hack, 1);
        let fake = Fake::new("n: 1..1e5; parents(n)", &search);
        let mut corpus = Corpus::default();
        let medium = |shape| {
            Recipe::new(1)
                .with("shape", shape)
                .unwrap()
                .sized(Size::UpTo(999))
        };
        for (shape, ms) in [("star", 1), ("chain", 80), ("binary", 2)] {
            corpus.offer(&observation(medium(shape), ms), Some(Class::Medium));
        }
        let proposal = make(&fake.context())
            .unwrap()
            .propose(&Reach::new(None), &mut corpus)
            .unwrap();
        assert!(
            matches!(proposal.draft, Draft::Recipe(recipe) if recipe == medium("chain").sized(Size::Largest))
        );
    }
}
