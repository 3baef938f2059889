//! Large inputs that pass a test which random ones fail, such as `sum % n == 0`.
//!
//! A *gate* is a comparison that runs once, and that some small input has made equal. A traced run
//! shows how far a large input is from that, and then one of its numbers is moved by as much.

use std::collections::VecDeque;
use std::vec;

use hackwood_checker::{Compared, Start};
use hackwood_generator::Recipe;

use super::draws::{Draws, large};
use super::{Context, Made, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::{Class, Corpus, Traced};
use crate::search::evaluator::{Draft, Evaluation, Instrument, Proposal};
use crate::search::reach::Reach;

const FAMILIES: usize = 6;
const MOST_GATES: usize = 3;

struct Gates {
    recipes: vec::IntoIter<Recipe>,
    /// Whether a recipe is being traced.
    is_waiting: bool,
    /// The last traced recipe, and its comparisons that may be gates.
    traced: Option<(Recipe, Vec<(Traced, Compared)>)>,
    repairs: VecDeque<Draft>,
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let draws = Draws::new(context, SearchKind::Hack, 0).filter(Draws::may_mutate)?;
    let plain = draws.base(draws.space.largest);
    // A generator program can print the first of these exactly.
    let mut recipes = Vec::from_iter(plain.clone().with("values", "consecutive"));
    recipes.push(plain);
    recipes.extend(draws.families().into_iter().take(FAMILIES));
    Some(Box::new(Gates {
        recipes: recipes.into_iter(),
        is_waiting: false,
        traced: None,
        repairs: VecDeque::new(),
    }))
}

impl Gates {
    fn plan_repairs(&mut self, corpus: &Corpus) -> Option<()> {
        let (recipe, mut gates) = self.traced.take()?;
        let share = |(whose, compared): &(Traced, Compared)| {
            corpus.coverage.equal_share(*whose, compared.site)
        };
        gates.retain(|gate| share(gate) > 0.0);
        gates.sort_by(|one, other| share(one).total_cmp(&share(other)));
        let gaps = gates.iter().filter_map(|(_, compared)| {
            compared
                .closest
                .and_then(|(left, right)| right.checked_sub(left))
        });
        for change in gaps
            .take(MOST_GATES)
            .flat_map(|gap| [gap, gap.saturating_neg()])
        {
            let recipe = recipe.clone();
            self.repairs.push_back(Draft::derived(
                "changing one number of a large input, to make a comparison equal",
                move |spec| spec.with_number_moved(&spec.sample(&recipe).ok()?, change),
            ));
        }
        Some(())
    }
}

impl Strategy for Gates {
    fn is_ready(&self, reach: &Reach, corpus: &Corpus) -> bool {
        reach.has_traced && !self.is_waiting && corpus.coverage.is_mature()
    }

    fn is_promising(&self) -> bool {
        self.recipes.len() >= FAMILIES
    }

    fn propose(&mut self, _: &Reach, corpus: &mut Corpus) -> Option<Proposal> {
        self.plan_repairs(corpus);
        if let Some(repair) = self.repairs.pop_front() {
            return Some(large(repair, Start::Fresh));
        }
        self.is_waiting = true;
        Some(large(Draft::Recipe(self.recipes.next()?), Start::Forked).with(Instrument::Traced))
    }

    fn observe(&mut self, proposal: &Proposal, evaluation: &Evaluation) {
        let Draft::Recipe(recipe) = &proposal.draft else {
            return;
        };
        self.is_waiting = false;
        let Evaluation::Ran(seen) = evaluation else {
            return;
        };
        let size = seen.length.as_ref().map_or(0, |(_, size)| *size as i64);
        // No other number can change a comparison with the size.
        let may_be_gate = |compared: &&Compared| {
            compared.count == 1
                && compared
                    .closest
                    .is_some_and(|(left, right)| left.abs_diff(size).min(right.abs_diff(size)) > 1)
        };
        let all = seen.traces.iter().flat_map(|(whose, trace)| {
            trace
                .comparisons
                .iter()
                .filter(may_be_gate)
                .map(|compared| (*whose, *compared))
        });
        self.traced = Some((recipe.clone(), all.collect()));
    }

    fn class(&self) -> Option<Class> {
        Some(Class::Largest)
    }
}

#[cfg(test)]
mod tests {
    use hackwood_checker::Trace;

    use super::*;
    use crate::search::fake::{Fake, observation, search};

    /// The trace of a program that compares this remainder with zero, once.
    fn traces(remainder: i64) -> Vec<(Traced, Trace)> {
        let (mut trace, mut compared) = (Trace::default(), Compared::default());
        (compared.count, compared.equal) = (1, u32::from(remainder == 0));
        compared.closest = (remainder != 0).then_some((remainder, 0));
        trace.comparisons.push(compared);
        vec![(Traced::Solution(0), trace)]
    }

    #[test]
    fn a_large_input_is_repaired_so_that_its_sum_has_no_remainder() {
        let search = search(SearchKind::Hack, 1);
        let fake = Fake::new("n: 1..5000; ints(n, 1..1e9)", &search);
        let remainder = |draft: &Draft| {
            let text = fake.text(draft).unwrap();
            text.split_whitespace()
                .skip(1)
                .map(|word| word.parse::<i64>().unwrap())
                .sum::<i64>()
                % 997
        };
        let (reach, mut corpus) = (Reach::new(None), Corpus::default());
        let mut small = observation(Recipe::new(1), 0);
        (small.input, small.traces) = (fake.small_input(), traces(0));
        corpus.offer(&small, None);

        let mut gates = make(&fake.context()).unwrap();
        let traced = gates.propose(&reach, &mut corpus).unwrap();
        assert_ne!(remainder(&traced.draft), 0);
        let mut large = observation(Recipe::new(1), 0);
        (large.length, large.traces) = (Some(("n".into(), 5000)), traces(remainder(&traced.draft)));
        gates.observe(&traced, &Evaluation::Ran(large));
        assert_eq!(
            remainder(&gates.propose(&reach, &mut corpus).unwrap().draft),
            0
        );
    }
}
