//! The costliest recipes at the largest size, and variations of them.

use hackwood_checker::Start;

use super::draws::{Draws, large};
use super::{Context, Corpus, Made, Proposal, Reach, Strategy};
use crate::search::corpus::Class;
use crate::search::{Entry, SearchKind};

struct Climb<'a>(Draws<'a>);

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    Some(Box::new(Climb(Draws::new(context, SearchKind::Hack, 3)?)))
}

impl Strategy for Climb<'_> {
    fn propose(&mut self, _: &Reach, corpus: &mut Corpus) -> Option<Proposal> {
        let (pick, size) = (self.0.advance(), self.0.space.largest);
        let recipe = match corpus.take_unscaled() {
            Some(Entry::Recipe(recipe)) => recipe.sized(size),
            _ => self
                .0
                .vary(corpus.costly(Class::Largest, pick), &self.0.base(size)),
        };
        Some(large(recipe, Start::Fresh))
    }

    fn class(&self) -> Option<Class> {
        Some(Class::Largest)
    }
}

#[cfg(test)]
mod tests {
    use hackwood_generator::{Recipe, Size};

    use super::*;
    use crate::search::evaluator::Draft;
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
            corpus.offer(&observation(medium(shape), ms), Class::Medium);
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
