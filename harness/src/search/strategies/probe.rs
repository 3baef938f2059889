//! Many recipes at one medium size, where their costs can be compared cheaply.

use std::vec;

use hackwood_checker::Start;
use hackwood_generator::{Recipe, Size};

use super::draws::{Draws, large};
use super::{Context, Corpus, Made, Proposal, Reach, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::Class;
use crate::search::evaluator::Draft;

/// So many families go before the other large inputs. Together they cost less than one of the largest size.
const FIRST: u64 = 16;

struct Probe<'a> {
    draws: Draws<'a>,
    families: vec::IntoIter<Recipe>,
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let draws = Draws::new(context, SearchKind::Hack, 2)?;
    Some(Box::new(Probe {
        families: draws.families().into_iter(),
        draws,
    }))
}

impl Strategy for Probe<'_> {
    fn is_urgent(&self, corpus: &Corpus) -> bool {
        self.draws.count < FIRST && !corpus.has_outlier()
    }

    fn is_promising(&self) -> bool {
        self.families.len() > 0
    }
    fn propose(&mut self, reach: &Reach, corpus: &mut Corpus) -> Option<Proposal> {
        let (pick, largest) = (self.draws.advance(), reach.largest?);
        // Large enough for quadratic work to stand out from reading the input.
        let size = Size::UpTo((largest / 32).max(largest.isqrt() * 4).min(largest).max(1));
        let parent = corpus
            .costly(Class::Medium, pick / 3)
            .filter(|_| !pick.is_multiple_of(3));
        let recipe = match self.families.next() {
            Some(family) => family.sized(size),
            None => self.draws.vary(parent, &self.draws.base(size)),
        };
        Some(large(Draft::Recipe(recipe), Start::Forked))
    }

    fn class(&self) -> Option<Class> {
        Some(Class::Medium)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::fake::{Fake, search};

    #[test]
    fn inputs_are_of_one_medium_size() {
        let search = search(SearchKind::Hack, 1);
        let fake = Fake::new("n: 1..32000; parents(n)", &search);
        let sizes = fake
            .sampled(make, 20)
            .into_iter()
            .map(|input| fake.size(&input));
        assert_eq!(sizes.max(), Some(1000));
    }
}
