//! What the strategies for large inputs have in common: a series of random draws.

use hackwood_checker::Start;
use hackwood_generator::{Recipe, Size, Spec};

use super::{Context, Proposal, scatter};
use crate::Shard;
use crate::search::evaluator::{Draft, IfSlow};
use crate::search::{Entry, SearchKind};
use crate::space::InputSpace;

pub(super) struct Draws<'a> {
    spec: &'a Spec,
    pub(super) space: &'a InputSpace,
    shard: Shard,
    /// Keeps the random streams apart from those of other strategies.
    first_index: u64,
    count: u64,
}

impl<'a> Draws<'a> {
    /// `None` unless the search is of this kind and draws from a spec. Each strategy has its own `series`.
    pub(super) fn new(context: &Context<'a>, kind: SearchKind, series: u64) -> Option<Self> {
        let spec = context
            .sampled_spec()
            .filter(|_| context.search.kind == kind)?;
        Some(Draws {
            spec,
            space: context.space,
            shard: context.search.part(),
            first_index: series << 32,
            count: 0,
        })
    }

    /// This shard's part of one recipe for each family, the likeliest to break a solution first.
    pub(super) fn families(&self) -> Vec<Recipe> {
        let all = (0..).zip(
            self.space
                .base
                .clone()
                .sized(self.space.largest)
                .sweep(self.spec),
        );
        all.filter(|(place, _)| self.shard.owns(*place))
            .map(|(_, recipe)| recipe)
            .collect()
    }

    /// Moves on to the next draw, and returns random bits for it.
    pub(super) fn advance(&mut self) -> u64 {
        self.count += 1;
        scatter(self.index()) >> 24
    }

    fn index(&self) -> u64 {
        self.first_index + self.shard.item(self.count)
    }

    pub(super) fn base(&self, size: Size) -> Recipe {
        self.space.base.clone().sized(size)
    }

    /// A variation of the parent at the size of `base` or, with no parent, a random mix of families.
    pub(super) fn vary(&self, parent: Option<&Entry>, base: &Recipe) -> Recipe {
        match parent.and_then(Entry::recipe).zip(base.size()) {
            Some((parent, size)) => parent.mutate(self.spec, base, self.index()).sized(size),
            None => base.clone().swarm(self.spec, self.index()),
        }
    }
}

/// A large input whose numbers may be of any size.
pub(super) fn large(recipe: Recipe, start: Start) -> Proposal {
    Proposal::new(
        Draft::Recipe(recipe),
        IfSlow::RunUnanswered {
            values_in_reach: false,
        },
        start,
    )
}
