//! What the strategies after the opening have in common: a series of random draws.

use hackwood_checker::Start;
use hackwood_generator::{Hints, Recipe, Size, Spec};

use super::{Context, Proposal, scatter};
use crate::search::Search;
use crate::search::evaluator::{Draft, IfSlow};
use crate::search::reach::Reach;
use crate::search::{Entry, SearchKind};
use crate::space::InputSpace;

/// How many of the families `stress` tries at the largest size.
pub(super) const IN_STRESS: usize = 4;
const PLACE_OF_ZEROS: usize = 6;

pub(super) struct Draws<'a> {
    search: &'a Search,
    constants: Vec<i64>,
    spec: &'a Spec,
    pub(super) space: &'a InputSpace,

    /// Keeps the random streams apart from those of other strategies.
    first_index: u64,
    pub(super) count: u64,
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
            search: context.search,
            constants: context.constants.clone(),
            first_index: series << 32,
            count: 0,
        })
    }

    /// This shard's part of one recipe for each family, the likeliest to break a solution first.
    pub(super) fn families(&self) -> Vec<Recipe> {
        let largest = self.base(self.space.largest);
        let mut all = largest.sweep(self.spec);
        // With zeros everywhere, every pair and every segment has the same sum, and counts are greatest.
        // The spec's conditions may rule that out, and then the recipe gives no input.
        all.insert(PLACE_OF_ZEROS, largest.values_up_to(0));
        (0..)
            .zip(all)
            .filter(|(place, _)| self.search.part().owns(*place))
            .map(|(_, recipe)| recipe)
            .collect()
    }

    /// Moves on to the next draw, and returns random bits for it.
    pub(super) fn advance(&mut self) -> u64 {
        self.count += 1;
        scatter(self.index()) >> 24
    }

    fn index(&self) -> u64 {
        self.first_index + self.search.part().item(self.count)
    }

    pub(super) fn base(&self, size: Size) -> Recipe {
        self.space.base.clone().sized(size)
    }

    /// [`Draws::base`] with numbers that the reference manages.
    pub(super) fn in_reach(&self, size: Size, reach: &Reach) -> Recipe {
        reach
            .most_value
            .into_iter()
            .fold(self.base(size), Recipe::values_up_to)
    }

    /// For half of the random numbers `pick`: a size at or just past one of the source's constants.
    pub(super) fn size_at_constant(&self, pick: u64, most: u64) -> Option<u64> {
        let sizes = self
            .constants
            .iter()
            .map(|&constant| constant as u64)
            .filter(|size| (8..=most).contains(size));
        let sizes = Vec::from_iter(sizes.filter(|_| pick.is_multiple_of(2)));
        let size = sizes[((pick >> 4) as usize).checked_rem(sizes.len())?];
        Some(
            [
                size,
                size + 1,
                size + 1,
                size - 1,
                size + 2,
                2 * size,
                2 * size + 1,
                size + 1,
            ][(pick >> 1) as usize % 8]
                .min(most),
        )
    }

    /// A mutation may leave the inputs that the user has narrowed the search to.
    pub(super) fn may_mutate(&self) -> bool {
        self.search.takes_any_input()
    }

    /// The seed and index of this draw.
    pub(super) fn stream(&self) -> (u64, u64) {
        (self.search.seed, self.index())
    }

    pub(super) fn hints(&self, reach: &Reach, most_length: u64) -> Hints {
        let mut hints = Hints::default();
        (hints.constants, hints.most_value, hints.most_length) =
            (self.constants.clone(), reach.most_value, most_length);
        hints
    }

    /// A mutation of the parent, if there may be any.
    pub(super) fn mutant(&self, parent: Entry, reach: &Reach, most_length: u64) -> Option<Draft> {
        let (hints, (seed, index)) = (self.hints(reach, most_length), self.stream());
        let make = move |spec: &Spec| {
            let value = parent.value(spec)?;
            spec.mutated((&value, &value), &hints, seed, index)
        };
        self.may_mutate()
            .then(|| Draft::derived("mutating a large input", make))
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
pub(super) fn large(draft: Draft, start: Start) -> Proposal {
    Proposal::new(
        draft,
        IfSlow::RunUnanswered {
            values_in_reach: false,
        },
        start,
    )
}
