//! The resolved spec, and one input of it. Everything else in the crate works on these.
//!
//! A [`Spec`] is a flat table of [`Item`]s in source order, and a block of [`Step`]s that says how
//! they nest. An item in a repeat *occurs* once in each round. A [`Value`] has one column for each
//! item, which holds all of that item's occurrences in input order. An [`Env`] is a position in an
//! input: a name in an [`Expr`] means the latest occurrence before that position.

mod bounds;
mod domain;
mod elements;
mod env;
mod expr;
mod interval;
mod item;
mod letters;
mod occurrence;
mod pieces;
mod reachable;
mod rounds;
mod show;
mod source;
mod value;

use std::any::Any;
use std::sync::{Arc, OnceLock};

pub(crate) use bounds::Bounds;
pub(crate) use domain::{Domain, Subset, is_prime};
pub(crate) use elements::{Element, List, Local, Quantifier, Text, TextComparison};
pub(crate) use env::{Builder, Env};
pub(crate) use expr::{Expr, Measure, Op, Range};
pub(crate) use interval::{COMPUTED, Interval, fold};
pub(crate) use item::{Constraint, EndToken, IndexedBy, Item, Meaning, Opaque, Storage, Topology};
pub(crate) use letters::Letters;
pub(crate) use occurrence::Occurrence;
pub(crate) use reachable::{PathDemand, Reachable};
pub(crate) use rounds::{Across, RoundRule, Term};
pub(crate) use source::{Member, Pool, Source};
pub use value::Value;

/// An index into [`Spec::items`]. A repeat or an either comes before the items in it.
pub(crate) type ItemId = usize;

/// Bytes of the spec's source.
pub(crate) type Span = std::ops::Range<usize>;

/// The most numbers, letters, edges and rounds of repeats that one input may hold, in all.
pub(crate) const MOST_ELEMENTS: u64 = 200_000_000;

/// The format and bounds of a problem's input.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) source: String,
    pub(crate) items: Vec<Item>,
    pub(crate) root: Vec<Step>,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) totals: Vec<Total>,
    pub(crate) budgets: Vec<Budget>,
    pub(crate) tests: Option<Tests>,
    /// How many [`Local`] variables, and how many [`Across`] conditions, it has.
    pub(crate) locals: usize,
    pub(crate) round_rules: usize,
    pub(crate) groups: Vec<String>,
    /// The group whose conditions are among its requirements.
    pub(crate) group: Option<String>,
    /// False once [`Spec::without_bounds`] has lifted upper bounds of lengths, and budgets.
    pub(crate) bounded: bool,
    /// See [`Spec::cached`].
    cache: OnceLock<Arc<dyn Opaque>>,
}

/// One step of a block. Line breaks are [`Item::ends_line`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    Item(ItemId),
    /// An index into [`Spec::requirements`].
    Require(usize),
}

impl Step {
    pub(crate) fn item(&self) -> Option<ItemId> {
        match *self {
            Step::Item(id) => Some(id),
            Step::Require(_) => None,
        }
    }

    pub(crate) fn requirement(&self) -> Option<usize> {
        match *self {
            Step::Require(index) => Some(index),
            Step::Item(_) => None,
        }
    }
}

/// A condition. `require a and b` and `require x < y < z` are each split into two of these.
#[derive(Clone, Debug)]
pub(crate) struct Requirement {
    pub(crate) condition: Expr,
    /// The condition as typed.
    pub(crate) text: String,
    pub(crate) span: Span,
}

/// `sum(n * m)`, `min(n)` or `max(n)` over the rounds of a repeat. [`Env`] keeps it up to date.
#[derive(Clone, Debug)]
pub(crate) struct Total {
    /// [`Op::Add`], [`Op::Min`] or [`Op::Max`].
    pub(crate) fold: Op,
    pub(crate) term: Expr,
    /// The repeat (or either) whose start resets the total.
    pub(crate) over: ItemId,
    /// The last item that `term` names. Each occurrence of it adds a term.
    pub(crate) after: ItemId,
}

/// A requirement of the form `sum(..) <= most`, `< most + 1` or `== most`.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    /// An [`Expr::Total`] that adds, or an [`Expr::Measure`] with [`Measure::Sum`].
    pub(crate) sum: Expr,
    /// Names only items before the repeat or array, so it is known when that starts.
    pub(crate) most: Expr,
    /// The sum must equal `most`.
    pub(crate) exact: bool,
    /// Its index in [`Spec::requirements`].
    pub(crate) requirement: usize,
    /// The sum as typed: `sum(n)`.
    pub(crate) name: String,
}

/// The two outer items of a multi-test spec. Only requirements stand beside them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tests {
    pub(crate) count: ItemId,
    pub(crate) repeat: ItemId,
}

impl Spec {
    /// A spec with no items yet.
    pub(crate) fn empty(source: &str) -> Spec {
        Spec {
            source: source.to_owned(),
            items: Vec::new(),
            root: Vec::new(),
            requirements: Vec::new(),
            totals: Vec::new(),
            budgets: Vec::new(),
            tests: None,
            locals: 0,
            round_rules: 0,
            groups: Vec::new(),
            group: None,
            bounded: true,
            cache: OnceLock::new(),
        }
    }

    /// The text that this spec was parsed from.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether an input is a count followed by that many independent tests.
    pub fn is_multi_test(&self) -> bool {
        self.tests.is_some()
    }

    /// The same spec, with the rounds of its outer repeat taken as parts of one test. A value of
    /// either spec is a value of the other.
    pub fn as_one_test(&self) -> Spec {
        let mut spec = self.uncached();
        spec.tests = None;
        spec
    }

    /// For reading only: a spec whose lengths may pass their upper bounds and sum budgets.
    pub fn without_bounds(&self) -> Spec {
        Spec {
            bounded: false,
            ..self.clone()
        }
    }

    /// What `make` works out from this spec, computed once. There is room for one type only.
    pub(crate) fn cached<T: Opaque>(&self, make: impl FnOnce() -> T) -> &T {
        let cached: &dyn Any = &**self.cache.get_or_init(|| Arc::new(make()));
        cached.downcast_ref().expect("only one type is cached")
    }

    /// A copy that may be changed.
    pub(crate) fn uncached(&self) -> Spec {
        let mut spec = self.clone();
        spec.cache.take();
        spec
    }

    pub(crate) fn ids(&self) -> std::ops::Range<ItemId> {
        0..self.items.len()
    }

    /// The items with this name. Separate blocks may each have one.
    pub(crate) fn named(&self, name: &str) -> impl DoubleEndedIterator<Item = ItemId> {
        self.ids()
            .filter(move |&id| self.items[id].name.as_deref() == Some(name))
            .filter(|&id| !self.items[id].is_let())
    }

    pub(crate) fn integers_named(&self, name: &str) -> impl Iterator<Item = ItemId> {
        self.named(name).filter(|&id| self.items[id].is_integer())
    }

    pub(crate) fn is_test_count(&self, id: ItemId) -> bool {
        self.tests.is_some_and(|tests| tests.count == id)
    }

    pub(crate) fn is_test_repeat(&self, id: ItemId) -> bool {
        self.tests.is_some_and(|tests| tests.repeat == id)
    }

    /// Whether an item is one of the sizes that reports and listings go by. The count of tests is
    /// one only if there is no other.
    pub(crate) fn is_size(&self, id: ItemId) -> bool {
        match self.is_test_count(id) {
            true => !self.items[id + 1..].iter().any(Item::sets_length),
            false => self.items[id].sets_length(),
        }
    }

    /// The budget that a requirement states, if any.
    pub(crate) fn budget_of(&self, requirement: usize) -> Option<&Budget> {
        self.budgets
            .iter()
            .find(|budget| budget.requirement == requirement)
    }

    /// The repeats and eithers around an item, innermost first.
    pub(crate) fn around(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(self.items[id].parent, |&outer| self.items[outer].parent)
    }

    /// The repeats and eithers that a total is taken over, innermost first.
    pub(crate) fn spanned(&self, total: &Total) -> impl Iterator<Item = ItemId> {
        self.around(total.after)
            .take_while(|&outer| outer >= total.over)
    }

    /// Every block, with the repeat or either that it belongs to. The root comes first.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = (Option<ItemId>, &[Step])> {
        let of = |id: ItemId| {
            self.items[id]
                .blocks
                .iter()
                .map(move |b| (Some(id), &b[..]))
        };
        std::iter::once((None, &self.root[..])).chain(self.ids().flat_map(of))
    }

    /// The block that holds an item.
    pub(crate) fn block_of(&self, id: ItemId) -> &[Step] {
        let siblings = |outer: ItemId| self.items[outer].blocks.iter();
        let mut blocks = self.items[id].parent.into_iter().flat_map(siblings);
        blocks
            .find(|block| block.contains(&Step::Item(id)))
            .unwrap_or(&self.root)
    }
}
