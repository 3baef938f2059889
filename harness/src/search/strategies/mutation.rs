//! Small inputs that are made from the corpus's seeds. Their traces decide which become seeds too.

use hackwood_checker::Start;
use hackwood_generator::{Size, Spec};

use super::draws::Draws;
use super::{Context, Made, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::Corpus;
use crate::search::evaluator::{Draft, IfSlow, Instrument, Proposal};
use crate::search::reach::{Reach, SMALL};

/// One input in so many is a new random one, so that the seeds do not all share their ancestors.
const NEW_EVERY: u64 = 8;
/// A mutant's lists stay below this length, and most of them below the usual one.
const MOST_LENGTH: u64 = 4 * SMALL;
const USUAL_LENGTH: u64 = 16;

struct Mutation<'a> {
    draws: Draws<'a>,
    /// Whether no legal input is too long for it.
    covers_all: bool,
}

pub(super) fn in_stress<'a>(context: &Context<'a>) -> Made<'a> {
    make(context, SearchKind::Stress)
}

pub(super) fn in_hack<'a>(context: &Context<'a>) -> Made<'a> {
    make(context, SearchKind::Hack)
}

fn make<'a>(context: &Context<'a>, kind: SearchKind) -> Made<'a> {
    let draws = Draws::new(context, kind, 5).filter(Draws::may_mutate)?;
    Some(Box::new(Mutation {
        draws,
        covers_all: false,
    }))
}

impl Mutation<'_> {
    /// A mutation of a seed; or with true, a seed that runs again unchanged, to get its trace.
    fn mutant(
        &self,
        pick: u64,
        most_length: u64,
        reach: &Reach,
        corpus: &mut Corpus,
    ) -> Option<(Draft, bool)> {
        let donor = corpus.seeds.pick(!pick)?.input.clone();
        let seed = corpus.seeds.pick(pick)?;
        let parent = seed.input.clone();
        if reach.has_traced && seed.compared.is_none() {
            seed.compared = Some(Vec::new());
            corpus.seeds.await_trace(parent.hash());
            return Some((
                Draft::derived("a kept input", move |_| parent.value.clone()),
                true,
            ));
        }
        let mut hints = self.draws.hints(
            reach,
            if (pick >> 3).is_multiple_of(8) {
                most_length
            } else {
                most_length.min(USUAL_LENGTH)
            },
        );
        hints.compared = seed.compared.clone().unwrap_or_default();
        let (seed, index) = self.draws.stream();
        let make = move |spec: &Spec| {
            spec.mutated(
                (parent.value.as_ref()?, donor.value.as_ref()?),
                &hints,
                seed,
                index,
            )
        };
        Some((Draft::derived("mutating a small input", make), false))
    }
}

impl Strategy for Mutation<'_> {
    fn is_ready(&self, _: &Reach, corpus: &Corpus) -> bool {
        !corpus.seeds.is_empty()
    }

    fn is_promising(&self) -> bool {
        self.covers_all
    }

    fn propose(&mut self, reach: &Reach, corpus: &mut Corpus) -> Option<Proposal> {
        self.covers_all = reach.largest.is_some_and(|largest| largest <= MOST_LENGTH);
        let pick = self.draws.advance();
        let most_length = reach.most_size.unwrap_or(MOST_LENGTH).min(MOST_LENGTH);
        let (draft, is_kept) = if pick.is_multiple_of(NEW_EVERY) {
            let size = self.draws.size_at_constant(pick / NEW_EVERY, most_length);
            let size = size.unwrap_or(1 + (pick >> 8) % 12).min(most_length);
            let base = self.draws.in_reach(Size::UpTo(size), reach);
            (Draft::Recipe(self.draws.vary(None, &base)), false)
        } else {
            self.mutant(pick, most_length, reach, corpus)?
        };
        let if_slow = IfSlow::Shrink {
            tests: 1,
            most_value: reach.most_value,
        };
        // Tracing doubles the cost of an input.

        let instrument =
            match is_kept || !corpus.coverage.is_stale() || (pick >> 6).is_multiple_of(4) {
                true => Instrument::Traced,
                false => Instrument::None,
            };
        Some(Proposal::new(draft, if_slow, Start::Forked).with(instrument))
    }
}

#[cfg(test)]
mod tests {
    use crate::search::SearchKind;
    use crate::search::fake::{Fake, search};

    #[test]
    fn a_constant_of_the_source_becomes_a_value() {
        let search = search(SearchKind::Hack, 20_000);
        let is_met = |text: &str| text.split_whitespace().any(|token| token == "739104219");
        let fake = || Fake::new("n: 1..9; ints(n, 1..1e9)", &search).failing(is_met);
        for (fake, is_found) in [
            (fake(), false),
            (fake().with_constants(&[739_104_218]), true),
        ] {
            fake.search().unwrap();
            assert_eq!(is_met(fake.inputs().last().unwrap()), is_found);
        }
    }
}
