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
