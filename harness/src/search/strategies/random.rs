//! Random inputs that are mostly tiny, since most bugs show there, and slowly grow.
//!
//! The size of step k depends on k alone, and a step that is too large is skipped, not replaced.
//! So timing decides how far a search goes, but not which inputs it meets on the way.

use hackwood_checker::Start;
use hackwood_generator::{Recipe, Size, Spec};

use super::{Context, Corpus, Made, Proposal, Reach, Strategy, scatter};
use crate::Search;
use crate::search::evaluator::{Draft, IfSlow};
use crate::search::reach::{MOST_PACKED, TIERS};

/// About how many vertices or numbers a packed input holds.
const PACKED_SIZE: u64 = 32_768;
/// The most rounds that an input gets where tests are not packed.
const FEW_ROUNDS: u64 = 8;

struct Random<'a> {
    spec: &'a Spec,
    search: &'a Search,
    base: &'a Recipe,
    packs: bool,
    steps: u64,
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let (search, base, packs) = (context.search, &context.space.base, context.packs);
    Some(Box::new(Random {
        spec: context.sampled_spec()?,
        search,
        base,
        packs,
        steps: 0,
    }))
}

/// Each tier of sizes is half as frequent as the one below it. At first the sizes grow so slowly
/// that an exponential reference is seen to be slow before it hangs.
fn size_of(step: u64) -> u64 {
    let bits = scatter(step + 1) >> 16;
    let wanted = match (step + 1).trailing_zeros().min(TIERS as u32 - 1) {
        0 => 3 + bits % 6,
        tier => (4 << tier) + 1 + bits % (4 << tier),
    };
    wanted.min((4 + step / 8).saturating_add((step / 64).saturating_pow(2)))
}

impl Random<'_> {
    /// How many tests or rounds to ask for. 1 leaves that to the recipe's own choices.
    fn rounds_of(&self, step: u64, size: u64) -> u64 {
        match step % 5 {
            // Some inputs stay unpacked: a bug may need the first test, or a fresh state.
            0 => 1,
            _ if self.packs => (PACKED_SIZE / size)
                .clamp(1, MOST_PACKED)
                .min(2 << step.min(20)),
            1 | 2 if self.spec.is_multi_test() => {
                2 + (scatter(step) >> 32) % size.clamp(1, FEW_ROUNDS - 1)
            }
            _ => 1,
        }
    }
}

impl Strategy for Random<'_> {
    fn propose(&mut self, reach: &Reach, _: &mut Corpus) -> Option<Proposal> {
        loop {
            // Each shard goes through all the sizes, with random streams of its own.
            let (step, index) = (self.steps, self.search.part().item(self.steps));
            self.steps += 1;
            let most_size = self.search.max_size.unwrap_or(u64::MAX);
            let size = size_of(step).min(most_size);
            let Some(most_tests) = reach.most_tests(size) else {
                continue;
            };
            let mut rounds = self.rounds_of(step, size_of(step)).min(most_tests);
            if !self.packs {
                rounds = rounds.min(reach.most_size.unwrap_or(most_size).min(most_size).max(1));
            }
            let mut recipe = self.base.clone().sized(Size::UpTo(size));
            if let Some(most) = reach.most_value {
                recipe = recipe.values_up_to(most);
            }
            recipe = match rounds {
                1 => recipe.swarm(self.spec, index),
                _ => recipe.seeded(self.search.seed, index).packed(rounds),
            };
            let if_slow = IfSlow::Shrink {
                tests: rounds,
                most_value: reach.most_value,
            };
            return Some(Proposal::new(Draft::Recipe(recipe), if_slow, Start::Forked));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::SearchKind;
    use crate::search::fake::{Fake, search};

    #[test]
    fn sizes_creep_up_to_thirty_and_stay_mostly_tiny() {
        let sizes: Vec<u64> = (0..100_000).map(size_of).collect();
        let mut record = 0;
        for &size in sizes.iter().take_while(|&&size| size <= 30) {
            assert!(size <= record.max(2) + 4, "{size} after {record}");
            record = record.max(size);
        }
        assert!(sizes.iter().filter(|&&size| size <= 8).count() >= 50_000);
        assert!(sizes.iter().any(|&size| size >= 100_000));
    }

    #[test]
    fn flags_that_leave_one_input_give_no_pass() {
        let mut search = search(SearchKind::Stress, 50);
        search.set = vec![("n".into(), 5)];
        let is_inconclusive = |spec| {
            Fake::new(spec, &search)
                .search()
                .unwrap()
                .caveats
                .inconclusive
        };
        assert!(is_inconclusive("n: 1..99"));
        assert!(!is_inconclusive("n: 1..99; ints(n, 1..9)"));
    }
}
