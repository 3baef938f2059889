//! The largest inputs with patterns that no family knows to make: multiples of a constant of the
//! source, and figures where two columns may be points.

use std::vec;

use hackwood_checker::Start;

use super::draws::{Draws, large};
use super::{Context, Corpus, Made, Proposal, Reach, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::Class;
use crate::search::evaluator::Draft;

/// A smaller constant is no size of a hash table or of a block.
const LEAST_STEP: u64 = 64;
/// How many of each are tried.
const EACH: usize = 8;

struct Patterns(vec::IntoIter<Draft>);

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let draws = Draws::new(context, SearchKind::Hack, 0).filter(Draws::may_mutate)?;
    let steps = context.constants.iter().map(|&constant| constant as u64);
    let mut steps = Vec::from_iter(steps.filter(|&step| step >= LEAST_STEP));
    // The size of a table is seldom round.
    steps.sort_by_key(|step| step % 10 == 0);
    let mut drafts = Vec::new();
    for place in (0..EACH).filter(|&place| context.search.part().owns(place as u64)) {
        let [one, other] = [(); 2].map(|()| draws.base(draws.space.largest));
        drafts.push(Draft::derived(
            "two columns as points in a figure",
            move |spec| spec.with_points(&spec.sample(&one).ok()?, place),
        ));
        drafts.extend(steps.get(place).map(|&step| {
            Draft::derived("multiples of a constant of the source", move |spec| {
                spec.with_multiples(&spec.sample(&other).ok()?, step)
            })
        }));
    }
    Some(Box::new(Patterns(drafts.into_iter())))
}

impl Strategy for Patterns {
    fn is_promising(&self) -> bool {
        true
    }

    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        Some(large(self.0.next()?, Start::Fresh))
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
    fn a_large_constant_gives_an_array_of_its_multiples() {
        let search = search(SearchKind::Hack, 1);
        let fake = Fake::new("n: 50..50; ints(n, 0..1e9)", &search).with_constants(&[7, 10_007]);
        let inputs = Vec::from_iter(
            fake.drafts(make, 99)
                .iter()
                .filter_map(|draft| fake.text(draft)),
        );
        let [input] = &inputs[..] else {
            panic!("{inputs:?}")
        };
        let mut elements = input
            .split_whitespace()
            .skip(1)
            .map(|word| word.parse::<i64>().unwrap());
        assert!(elements.all(|element| element % 10_007 == 0), "{input}");
    }
}
