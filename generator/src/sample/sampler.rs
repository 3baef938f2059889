//! The state of drawing one input. The kinds of item draw through its methods.

use std::cell::{Cell, OnceCell, RefCell};

use super::elements::Draft;
use super::plan::Plan;
use super::rounds::Cursor;
use crate::families::{Choices, Progress, Targets};
use crate::graph::{Edge, RootedTree};
use crate::model::{Bounds, Builder, Domain, Env, Interval, ItemId, MOST_ELEMENTS, Spec};
use crate::recipe::{Recipe, Size};
use crate::stream::Stream;

pub(crate) use super::plan::DeadEnd;

/// No item gets more elements than this, unless the spec or a fixed integer demands it.
pub(super) const ROOM: u64 = 25_000_000;
/// The work that failed attempts may take, which is a fraction of a second. One unit is about one
/// condition tested, or four elements drawn.
pub(super) const RETRY_WORK: i64 = 2_000_000;

pub(crate) type Drawn<T = ()> = Result<T, DeadEnd>;

/// How far an item has got in the current run of its block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Open,
    /// A variable that is decided but not yet written, or a block that is being run.
    Begun,
    Done,
}

#[derive(Default)]
pub(crate) struct ItemState {
    /// For a repeat, its round. For an either, `round` is the branch.
    pub(super) at: Progress,
    /// For a repeat, what one whole round may add to each of `ItemPlan::totals_within`.
    pub(super) round_adds: Vec<Interval>,
    /// For a number in a repeat, its values in the coming rounds, and the range they were drawn from.
    pub(super) column: Option<(Bounds, std::vec::IntoIter<i64>)>,
    /// For a position, the pair that it got in the previous round.
    pub(super) last_pair: Option<[i64; 2]>,
    /// For the second number of a pair, the value that was chosen along with the first.
    pub(super) target: Option<i64>,
    /// For a number whose range has gaps: its latest bounds, and its members within them.
    pub(super) members: Option<(Bounds, Domain)>,
    /// For a size, what it should not pass in the next attempt.
    pub(super) cap: Option<i128>,
    /// For a repeat whose rounds are distinct, how far the search for free keys has got.
    pub(super) cursor: Option<Cursor>,
    pub(crate) tree: TreeState,
}

/// What later items may need to know about the latest occurrence of a tree or graph.
#[derive(Default)]
pub(crate) struct TreeState {
    /// The vertices that its shape marks.
    pub(crate) marks: Vec<u32>,
    /// A graph's spanning tree, and its root.
    pub(crate) spanning: Option<(Vec<Edge>, u32)>,
    /// For a graph that was built on only some of its vertices, the label of each.
    pub(crate) spread: Option<Vec<u32>>,
    rooted: OnceCell<RootedTree>,
    pub(super) targets: RefCell<Option<Targets>>,
}

impl TreeState {
    /// The tree that is item `id`, or the spanning tree of that graph.
    pub(crate) fn rooted(&self, built: &Builder, id: ItemId) -> &RootedTree {
        self.rooted.get_or_init(|| {
            let (edges, root) = match &self.spanning {
                Some((edges, root)) => (&edges[..], *root),
                None => (built.value.edges(id, built.env.latest(id)), 0),
            };
            RootedTree::of_edges(edges.iter().copied(), root)
        })
    }
}

/// How large the current block should be at most. What the spec demands overrides both numbers.
#[derive(Clone, Copy)]
pub(super) struct SizeLimit {
    /// For each length.
    pub(super) length: u64,
    /// For the elements of each item.
    pub(super) room: u64,
}

pub(crate) struct Sampler<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) plan: &'a Plan,
    pub(super) recipe: &'a Recipe,
    pub(crate) built: Builder<'a>,
    pub(crate) stream: Stream,
    pub(crate) choices: Choices,
    pub(super) limit: SizeLimit,
    pub(super) statuses: Vec<Status>,
    /// The value of each variable, or bounds on it while it is open.
    pub(super) intervals: Vec<Interval>,
    pub(crate) states: Vec<ItemState>,
    /// For each total, what it should stay within during the current round, and of which repeat.
    pub(super) ceilings: Vec<Option<(i128, ItemId)>>,
    /// The value of each variable of a quantifier, while lookahead has fixed it.
    pub(super) locals: Vec<Cell<Option<i128>>>,
    /// The list whose elements are being repaired.
    pub(super) draft: Option<Draft>,
    /// The cursor that gives the current round its key.
    pub(super) cursor: Option<Cursor>,
    /// The condition that lookahead last found false, by its index in the plan.
    pub(super) failed: Option<usize>,
    /// Past this many steps, lookahead no longer evaluates quantifiers term by term.
    pub(super) step_limit: u64,
    /// A measure of the item being drawn, by its index in the plan, and the values being tried.
    pub(super) tried_measure: Option<(ItemId, usize, Interval)>,
    /// The latest array and word of this test, for the choice `second`.
    pub(super) last_numbers: Option<Vec<i64>>,
    pub(crate) last_word: Option<Vec<u8>>,
    /// Positions to reuse, so that a block does not allocate.
    pub(super) spare_marks: Vec<Env>,
    pub(super) elements: u64,
    /// What is left of [`RETRY_WORK`]. Success earns some back, so only a hopeless spec runs out.
    pub(super) work_left: i64,
    /// How many conditions the searches for values have tested.
    pub(super) tested: u64,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(spec: &'a Spec, plan: &'a Plan, recipe: &'a Recipe) -> Sampler<'a> {
        let length = match recipe.size {
            Some(Size::UpTo(most)) => most,
            Some(Size::Largest) | None => u64::MAX,
        };
        let room = length.saturating_mul(2).saturating_pow(2).clamp(4096, ROOM);
        Sampler {
            spec,
            plan,
            recipe,
            built: Builder::new(spec),
            stream: Stream::new(recipe.seed, recipe.index),
            choices: recipe.choices,
            limit: SizeLimit { length, room },
            statuses: vec![Status::Open; spec.items.len()],
            intervals: vec![Interval::ANY; spec.items.len()],
            states: spec.ids().map(|_| ItemState::default()).collect(),
            ceilings: vec![None; spec.totals.len()],
            locals: vec![Cell::new(None); plan.locals],
            draft: None,
            cursor: None,
            failed: None,
            step_limit: 0,
            tried_measure: None,
            last_numbers: None,
            last_word: None,
            spare_marks: Vec::new(),
            elements: 0,
            work_left: RETRY_WORK,
            tested: 0,
        }
    }

    /// Counts elements that are about to be made.
    pub(crate) fn reserve(&mut self, elements: u64) -> Drawn<usize> {
        self.elements = self.elements.saturating_add(elements);
        match self.elements <= MOST_ELEMENTS {
            true => Ok(elements as usize),
            false => Err(DeadEnd::TooLarge),
        }
    }

    /// After a dead end, asks the next attempt to make an item shorter. That mends
    /// a length of the wrong parity, or one for which there are too few keys.
    pub(super) fn ask_for(&mut self, id: ItemId, shorter: impl Fn(i128) -> i128) {
        let item = &self.spec.items[id];
        let lengths = item
            .lengths
            .iter()
            .chain(item.word_range().and_then(|len| len.exact()));
        let size = lengths.flat_map(|len| len.items()).max().unwrap_or(id);
        if !self.plan.items[size].is_size {
            return;
        }
        let cap = shorter(self.intervals[size].least);
        self.states[size].cap =
            Some(cap).filter(|&cap| cap >= self.spec.items[size].interval.least);
    }

    /// Gives a variable its value, before it is written.
    pub(crate) fn assign(&mut self, id: ItemId, value: i128) {
        (self.statuses[id], self.intervals[id]) = (Status::Begun, Interval::exactly(value));
    }
}
