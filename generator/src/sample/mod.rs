//! Sampling: from a spec and a recipe to a legal input.
//!
//! Items are drawn in input order. A [`family`] proposes each one; [`lookahead`] tells whether the
//! rest of the input could still be legal, and if not the nearest value that may be is taken. What
//! lookahead misses is caught by checking each requirement, and drawing its block again.

mod arrays;
mod blocks;
mod fixing;
mod lengths;
mod lookahead;
mod nearest;
mod networks;
mod plan;
mod scalars;
mod text;

pub(crate) use plan::Plan;

use crate::families::*;
use crate::graph::RootedTree;
use crate::model::Bounds;
use crate::model::{Builder, Edge, Env, Interval, ItemId, MOST_ELEMENTS, Spec, Value};
use crate::recipe::{Recipe, Size};
use crate::stream::Stream;

/// No length is taken past this many elements, unless the spec or `fix` demands it.
const ROOM: u64 = 25_000_000;

/// Why no input was made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct SampleError(String);

impl Spec {
    /// The input that a recipe describes. It is legal, unless [`Recipe::fix`] passes a bound.
    ///
    /// Choices give way to the spec: "all values greatest" under a bound on their sum gives values
    /// that reach that bound.
    pub fn sample(&self, recipe: &Recipe) -> Result<Value, SampleError> {
        if recipe.fixed.is_empty() {
            return Sampler::new(self, recipe).run();
        }
        let fixed = self.fixed(recipe).map_err(|error| SampleError(error.0))?;
        let mut sampler = Sampler::new(&fixed.spec, recipe);
        if fixed.lifts_budget && sampler.choices.get::<Split>().is_none() {
            sampler.choices.set(Split::One);
        }
        sampler.run()
    }

    pub(crate) fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::new(self))
    }
}

/// What stopped an attempt at a block.
#[derive(Clone, Copy, Debug)]
enum DeadEnd {
    /// The item has no legal value after what came before.
    Item(ItemId),
    /// An index into `Spec::requirements`.
    Requirement(usize),
    TooLarge,
    TooManyVertices,
}

type Drawn<T = ()> = Result<T, DeadEnd>;

/// How far an item has got in the current run of its block.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Status {
    Open,
    /// A number or length that is decided but not yet written, or a block that is being run.
    Begun,
    Done,
}

/// What the sampler keeps for one item.
#[derive(Default)]
struct ItemState {
    /// For a repeat, its round. For an either, `round` is the branch.
    at: Progress,
    /// For a repeat, what one whole round may add to each of `ItemPlan::totals_within`.
    round_adds: Vec<Interval>,
    /// For a number in a repeat, its values in the rounds to come.
    column: Option<scalars::Column>,
    /// For a position, the last pair that it was aimed at.
    last_pair: Option<[i64; 2]>,
    /// For the second of a pair, where the first wants it.
    aim: Option<i64>,
    /// For a tree or graph: the vertices that its shape marks, a graph's spanning tree and its
    /// root, and what is worked out from them when first needed.
    marks: Vec<u32>,
    spanning: Option<(Vec<Edge>, u32)>,
    /// For a graph that was built on only some of its vertices, the label of each.
    spread: Option<Vec<u32>>,
    rooted: Option<RootedTree>,
    targets: Option<Targets>,
}

/// How large the current block may grow. The spec's own demands override both figures.
#[derive(Clone, Copy)]
struct SizeLimit {
    /// For each length.
    length: u64,
    /// For the elements of each item.
    room: u64,
}

struct Sampler<'a> {
    spec: &'a Spec,
    plan: &'a Plan,
    recipe: &'a Recipe,
    built: Builder<'a>,
    stream: Stream,
    choices: Choices,
    limit: SizeLimit,
    statuses: Vec<Status>,
    /// The value of each number and the length of each word, or bounds on it while it is open.
    intervals: Vec<Interval>,
    states: Vec<ItemState>,
    /// For each total, the figure that it should stay within in the current round of a repeat.
    ceilings: Vec<Option<(i128, ItemId)>>,
    figures: lookahead::Figures,
    /// The latest array and word of this test, for [`Second`].
    last_numbers: Option<Vec<i64>>,
    last_word: Option<Vec<u8>>,
    /// Places to rewind to, kept between blocks to save allocating them.
    spare_marks: Vec<Env>,
    elements: u64,
    /// Work left for attempts that fail. Success earns more, so only a hopeless spec runs out.
    patience: i64,
    /// The conditions that searches have tested so far.
    tries: u64,
}

impl<'a> Sampler<'a> {
    fn new(spec: &'a Spec, recipe: &'a Recipe) -> Sampler<'a> {
        let length = match recipe.size {
            Some(Size::UpTo(most)) => most,
            Some(Size::Largest) | None => u64::MAX,
        };
        let room = length
            .saturating_mul(length)
            .saturating_mul(4)
            .clamp(4096, ROOM);
        Sampler {
            spec,
            plan: spec.plan(),
            recipe,
            built: Builder::new(spec),
            stream: Stream::new(recipe.seed, recipe.index),
            choices: recipe.choices,
            limit: SizeLimit { length, room },
            statuses: vec![Status::Open; spec.items.len()],
            intervals: vec![Interval::ANY; spec.items.len()],
            states: spec.items.iter().map(|_| ItemState::default()).collect(),
            ceilings: vec![None; spec.totals.len()],
            figures: lookahead::Figures::default(),
            last_numbers: None,
            last_word: None,
            spare_marks: Vec::new(),
            elements: 0,
            patience: blocks::PATIENCE,
            tries: 0,
        }
    }

    fn run(mut self) -> Result<Value, SampleError> {
        match self.input() {
            Ok(()) => Ok(self.built.value),
            Err(dead_end) => Err(self.explain(dead_end)),
        }
    }

    /// Counts elements that are about to be made.
    fn reserve(&mut self, elements: u64) -> Drawn<usize> {
        self.elements = self.elements.saturating_add(elements);
        match self.elements <= MOST_ELEMENTS {
            true => Ok(elements as usize),
            false => Err(DeadEnd::TooLarge),
        }
    }

    fn explain(&self, dead_end: DeadEnd) -> SampleError {
        let line = |offset: usize| 1 + self.spec.source[..offset].matches('\n').count();
        let (cause, offset) = match dead_end {
            DeadEnd::TooLarge => {
                return SampleError(format!(
                    "the input would pass the limit of {MOST_ELEMENTS} elements"
                ));
            }
            DeadEnd::TooManyVertices => {
                return SampleError(format!(
                    "the graph would pass the limit of {} vertices",
                    i32::MAX
                ));
            }
            DeadEnd::Item(id) => {
                let span = self.spec.items[id].span.clone();
                let typed = self.spec.source[span.clone()]
                    .lines()
                    .next()
                    .unwrap_or_default();
                (format!("nothing fits `{typed}`"), span.start)
            }
            DeadEnd::Requirement(index) => {
                let requirement = &self.spec.requirements[index];
                (
                    format!("`{}` never held", requirement.text),
                    requirement.span.start,
                )
            }
        };
        let fixed = self
            .recipe
            .fixed
            .iter()
            .map(|(name, value)| format!(" {name} = {value}"));
        let fixed = fixed.collect::<Vec<_>>().join(",");
        let with = if fixed.is_empty() { "" } else { " with" };
        SampleError(format!(
            "found no legal input{with}{fixed}: {cause} (line {} of the spec); check that the bounds and conditions can all hold",
            line(offset)
        ))
    }
}

#[cfg(test)]
mod tests;
