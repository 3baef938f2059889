//! The user's generator programs, with one seed after another.

use hackwood_checker::Start;

use super::{Caveats, Context, Corpus, Evaluation, Made, Proposal, Reach, Strategy, Tried};
use crate::search::evaluator::{Draft, IfSlow};
use crate::text::grouped;
use crate::{Event, Listener, Shard};

/// Generators read their seed with `atoi`.
const SEEDS: u64 = i32::MAX as u64;
/// So many equal inputs from the start are no chance, and the user is told at once.
const SAME_FOR_TOO_LONG: u64 = 30;
const STUCK: &str = "the generator keeps printing the same input: seed it from its first argument";

struct Generator<'a> {
    generators: u64,
    first_seed: u64,
    shard: Shard,
    steps: u64,
    /// The hash of the first input, and how many inputs had it.
    first: Option<(u64, u64)>,
    varies: bool,
    listener: Listener<'a>,
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let strategy = Generator {
        generators: context.generators,
        first_seed: context.search.seed % SEEDS,
        shard: context.search.part(),
        steps: 0,
        first: None,
        varies: false,
        listener: context.listener,
    };
    (context.generators > 0).then(|| Box::new(strategy) as _)
}

impl Strategy for Generator<'_> {
    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        let step = self.shard.item(self.steps);
        self.steps += 1;
        let draft = Draft::Generate {
            generator: (step % self.generators) as usize,
            seed: (self.first_seed + step / self.generators) % SEEDS,
        };
        Some(Proposal::new(draft, IfSlow::Wait, Start::Forked))
    }

    fn observe(&mut self, _: &Proposal, evaluation: &Evaluation) {
        let Evaluation::Ran(seen) = evaluation else {
            return;
        };
        let (hash, count) = self.first.get_or_insert((seen.hash, 0));
        self.varies |= *hash != seen.hash;
        *count += 1;
        if *count == SAME_FOR_TOO_LONG && !self.varies {
            (self.listener)(Event::Warning(STUCK));
        }
    }

    fn review(&self, tried: &Tried, caveats: &mut Caveats) -> Option<String> {
        match tried.too_few_distinct()? {
            (1, _) => caveats.undermine(STUCK.into()),
            (few, runs) => caveats.warn(format!(
                "the generator printed only {few} different inputs in its first {} runs; if it takes its seed from the clock, use its first argument",
                grouped(runs)
            )),
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::search::SearchKind;
    use crate::search::fake::{Fake, search};

    #[test]
    fn shards_take_different_seeds() {
        let seeds = |shard: &str| {
            let mut search = search(SearchKind::Stress, 3);
            search.shard = Some(shard.parse().unwrap());
            let fake = Fake::new("n: 1..99", &search).generating(|seed| format!("{seed}\n"));
            fake.search().unwrap();
            fake.inputs().concat()
        };
        assert_eq!([seeds("1/2"), seeds("2/2")], ["1\n3\n5\n", "2\n4\n6\n"]);
    }

    #[test]
    fn one_input_over_and_over_is_no_pass() {
        let search = search(SearchKind::Stress, 10);
        let is_inconclusive = |generate| {
            Fake::new("n: 1..99", &search)
                .generating(generate)
                .search()
                .unwrap()
                .caveats
                .inconclusive
        };
        assert!(is_inconclusive(|_| "7\n".into()));
        assert!(!is_inconclusive(|seed| format!("{seed}\n")));
    }
}
