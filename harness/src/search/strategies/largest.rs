//! A few inputs of the largest size in `stress`, for arrays that are too short and for slow code.

use std::time::Duration;
use std::vec;

use hackwood_checker::Start;
use hackwood_generator::Recipe;

use super::draws::{Draws, IN_STRESS, large};
use super::{Context, Corpus, Evaluation, Made, Proposal, Reach, Strategy};
use crate::search::SearchKind;
use crate::search::evaluator::Draft;

/// After this much time in the solution, the rest is left to `hack`.
const MOST_TIME: Duration = Duration::from_secs(1);

struct Largest {
    recipes: vec::IntoIter<Recipe>,
    spent: Duration,
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let mut recipes = Draws::new(context, SearchKind::Stress, 0)?.families();
    recipes.truncate(IN_STRESS);
    Some(Box::new(Largest {
        recipes: recipes.into_iter(),
        spent: Duration::ZERO,
    }))
}

impl Strategy for Largest {
    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        let recipe = self.recipes.next().filter(|_| self.spent < MOST_TIME)?;
        Some(large(Draft::Recipe(recipe), Start::Fresh))
    }

    fn observe(&mut self, _: &Proposal, evaluation: &Evaluation) {
        let Evaluation::Ran(seen) = evaluation else {
            return;
        };
        for run in &seen.runs {
            self.spent += if run.failed { MOST_TIME } else { run.wall };
        }
    }

    fn head_start(&self) -> u64 {
        u64::MAX
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::fake::{Fake, search};

    #[test]
    fn a_few_inputs_are_as_large_as_the_user_allows() {
        let mut search = search(SearchKind::Stress, 1);
        search.max_size = Some(700);
        let fake = Fake::new("n: 1..5000; ints(n, 1..1e9)", &search);
        let sizes: Vec<_> = fake
            .sampled(make, 99)
            .iter()
            .map(|input| fake.size(input))
            .collect();
        assert_eq!(
            (sizes.len(), sizes[0], sizes.iter().max()),
            (IN_STRESS, 700, Some(&700))
        );
    }
}
