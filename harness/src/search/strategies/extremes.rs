//! The families at the largest size, for the checked build.

use std::vec;

use hackwood_checker::Start;
use hackwood_generator::Recipe;

use super::draws::{Draws, IN_STRESS, large};
use super::{Context, Made, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::{Class, Corpus};
use crate::search::evaluator::{Draft, Instrument, Proposal};
use crate::search::reach::Reach;

struct Extremes(vec::IntoIter<Recipe>);

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let kind = context.search.kind;
    let mut recipes = Draws::new(context, kind, 0)?.families();
    if kind == SearchKind::Stress {
        recipes.truncate(IN_STRESS);
    }
    Some(Box::new(Extremes(recipes.into_iter())))
}

impl Strategy for Extremes {
    fn is_ready(&self, reach: &Reach, _: &Corpus) -> bool {
        reach.has_checked
    }

    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        Some(large(Draft::Recipe(self.0.next()?), Start::Forked).with(Instrument::Checked))
    }

    fn class(&self) -> Option<Class> {
        Some(Class::AnySize)
    }
}
