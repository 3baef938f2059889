//! The inputs that broke these solutions before.

use std::path::PathBuf;
use std::vec;

use hackwood_checker::Start;

use super::{Context, Corpus, Made, Proposal, Reach, Strategy};
use crate::search::evaluator::{Draft, IfSlow};

struct Earlier(vec::IntoIter<PathBuf>);

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let search = context.search;
    // Shards must not depend on what one machine happens to remember.
    let is_wanted = search.remember && search.shard.is_none() && search.takes_any_input();
    is_wanted.then(|| Box::new(Earlier(context.earlier.clone().into_iter())) as _)
}

impl Strategy for Earlier {
    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        Some(Proposal::new(
            Draft::Earlier(self.0.next()?),
            IfSlow::Wait,
            Start::Fresh,
        ))
    }

    fn head_start(&self) -> u64 {
        u64::MAX
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::SearchKind;
    use crate::search::fake::{Fake, search};

    #[test]
    fn earlier_failures_are_left_out_of_a_shard_or_a_narrowed_search() {
        let count = |change: fn(&mut crate::Search)| {
            let mut search = search(SearchKind::Stress, 1);
            change(&mut search);
            Fake::new("n: 1..9", &search).drafts(make, 9).len()
        };
        assert_eq!(count(|_| {}), 1);
        assert_eq!(count(|search| search.max_size = Some(3)), 0);
        assert_eq!(count(|search| search.shard = "1/2".parse().ok()), 0);
    }
}
