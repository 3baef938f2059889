//! Every size that the reference can answer, with a bias to recipes whose answer is rare.

use hackwood_checker::Start;
use hackwood_generator::Size;

use super::draws::Draws;
use super::{Context, Corpus, Made, Proposal, Reach, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::Class;
use crate::search::corpus::Entry;
use crate::search::evaluator::{Draft, IfSlow};
use crate::search::reach::SMALL;

struct Roam<'a>(Draws<'a>);

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    Some(Box::new(Roam(Draws::new(context, SearchKind::Hack, 4)?)))
}

/// Log-uniform, since a bug's threshold is as likely near 100 as near 100,000.
fn any_size_up_to(most: u64, pick: u64) -> u64 {
    let octaves = u64::from((most / (SMALL / 4)).max(1).ilog2()) + 1;
    let high = most >> ((pick >> 4) % octaves);
    high - (pick >> 12) % (high / 2).max(1)
}

impl Strategy for Roam<'_> {
    fn propose(&mut self, reach: &Reach, corpus: &mut Corpus) -> Option<Proposal> {
        let pick = self.0.advance();
        let most = reach.largest?.min(reach.most_large_size).max(1);
        let at_constant = self
            .0
            .size_at_constant(pick >> 20, most)
            .filter(|_| pick >> 19 & 1 == 0);
        let size = at_constant.unwrap_or(any_size_up_to(most, pick));
        let base = self.0.in_reach(Size::UpTo(size), reach);
        let parent = corpus
            .rare(pick / 3)
            .filter(|_| !pick.is_multiple_of(3) && reach.most_value.is_none());
        let recipe = self.0.vary(parent, &base);
        let mutant = || self.0.mutant(Entry::Recipe(recipe.clone()), reach, size);
        let draft = (pick >> 17)
            .is_multiple_of(4)
            .then(mutant)
            .flatten()
            .unwrap_or(Draft::Recipe(recipe));
        Some(Proposal::new(
            draft,
            IfSlow::RunUnanswered {
                values_in_reach: true,
            },
            Start::Forked,
        ))
    }

    fn class(&self) -> Option<Class> {
        Some(Class::AnySize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::strategies::scatter;

    #[test]
    fn each_power_of_ten_is_met_and_the_reach_is_kept() {
        let sizes: Vec<_> = (0..500)
            .map(|step| any_size_up_to(70_000, scatter(step) >> 24))
            .collect();
        assert!(sizes.iter().all(|&size| size <= 70_000));
        assert!(
            (1..=4).all(|digits| sizes.iter().filter(|size| size.ilog10() == digits).count() > 50)
        );
    }
}
