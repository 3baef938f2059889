//! Climbing on the count of executed blocks, at a size where a run takes a few milliseconds.

use std::vec;

use hackwood_checker::Start;
use hackwood_generator::{Recipe, Size};

use super::draws::{Draws, large};
use super::{Context, Made, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::{Class, Corpus};
use crate::search::evaluator::{Draft, Instrument, Proposal};
use crate::search::reach::Reach;

struct Counting<'a> {
    draws: Draws<'a>,
    families: vec::IntoIter<Recipe>,
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let draws = Draws::new(context, SearchKind::Hack, 6)?;
    Some(Box::new(Counting {
        families: draws.families().into_iter(),
        draws,
    }))
}

impl Strategy for Counting<'_> {
    fn is_ready(&self, reach: &Reach, _: &Corpus) -> bool {
        reach.has_traced
    }

    fn is_promising(&self) -> bool {
        self.families.len() > 0
    }

    fn propose(&mut self, reach: &Reach, corpus: &mut Corpus) -> Option<Proposal> {
        let (pick, length) = (self.draws.advance(), reach.counted_size()?);
        let (size, parent) = (Size::UpTo(length), corpus.costly(Class::Counted, pick / 4));
        let mutant = || self.draws.mutant(parent?.clone(), reach, length);
        let draft = match (self.families.next(), pick % 4) {
            (Some(family), _) => Draft::Recipe(family.sized(size)),
            (None, 0) => Draft::Recipe(self.draws.vary(None, &self.draws.base(size))),
            (None, kind) => (kind > 1)
                .then(mutant)
                .flatten()
                .unwrap_or_else(|| Draft::Recipe(self.draws.vary(parent, &self.draws.base(size)))),
        };
        Some(large(draft, Start::Forked).with(Instrument::Traced))
    }

    fn class(&self) -> Option<Class> {
        Some(Class::Counted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::fake::{Fake, search};

    #[test]
    fn it_waits_for_a_traced_build_and_keeps_inputs_far_below_the_largest_size() {
        let search = search(SearchKind::Hack, 1);
        let fake = Fake::new("n: 1..250000; parents(n)", &search);
        assert!(
            !make(&fake.context())
                .unwrap()
                .is_ready(&Reach::new(None), &Corpus::default())
        );
        let sizes = fake
            .sampled(make, 20)
            .into_iter()
            .map(|input| fake.size(&input));
        assert_eq!(sizes.max(), Some(1000));
    }
}
