//! Every family at the largest size, and after that random mixes of them.

use std::vec;

use hackwood_checker::Start;
use hackwood_generator::Recipe;

use super::draws::{Draws, large};
use super::{Context, Corpus, Made, Proposal, Reach, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::Class;
use crate::search::evaluator::Draft;

/// The first so many families break most of what any family breaks.
const LIKELIEST: u64 = 40;

struct Sweep<'a> {
    draws: Draws<'a>,
    families: vec::IntoIter<Recipe>,
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let draws = Draws::new(context, SearchKind::Hack, 1)?;
    Some(Box::new(Sweep {
        families: draws.families().into_iter(),
        draws,
    }))
}

impl Strategy for Sweep<'_> {
    /// However short the search, it tries the largest size.
    fn is_urgent(&self, _: &Corpus) -> bool {
        self.draws.count == 0
    }

    fn is_promising(&self) -> bool {
        self.families.len() > 0 && self.draws.count < LIKELIEST
    }
    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        self.draws.advance();
        let mix = || {
            self.draws
                .vary(None, &self.draws.base(self.draws.space.largest))
        };
        Some(large(
            Draft::Recipe(self.families.next().unwrap_or_else(mix)),
            Start::Fresh,
        ))
    }

    fn class(&self) -> Option<Class> {
        Some(Class::Largest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::fake::{Fake, search};

    #[test]
    fn a_chain_and_a_star_come_early_and_the_recipes_never_end() {
        let search = search(SearchKind::Hack, 1);
        let fake = Fake::new("n: 6..6; parents(n)", &search);
        let inputs = fake.sampled(make, 500);
        for tree in ["6\n1 2 3 4 5\n", "6\n1 1 1 1 1\n"] {
            assert!(
                inputs[..20]
                    .iter()
                    .any(|input| input.bytes == tree.as_bytes())
            );
        }
        assert_eq!(inputs.len(), 500);
    }
}
