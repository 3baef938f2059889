//! Every family at the largest size, and after that random mixes of them.

use std::vec;

use hackwood_checker::Start;
use hackwood_generator::Recipe;

use super::draws::{Draws, large};
use super::{Context, Corpus, Evaluation, Made, Proposal, Reach, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::Class;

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
    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        self.draws.advance();
        let mix = || {
            self.draws
                .vary(None, &self.draws.base(self.draws.space.largest))
        };
        Some(large(
            self.families.next().unwrap_or_else(mix),
            Start::Fresh,
        ))
    }

    fn observe(&mut self, _: &Proposal, evaluation: &Evaluation, corpus: &mut Corpus) {
        if let Evaluation::Ran(seen) = evaluation {
            corpus.offer(seen, Some(Class::Largest));
        }
    }
}
