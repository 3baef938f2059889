//! The resolved spec, and one input of it. Everything else in the crate works on these.
//!
//! A [`Spec`] is a flat table of [`Item`]s in source order, and a block of [`Step`]s that says how
//! they nest. A [`Value`] has one column per item, which holds all of that item's *occurrences* in
//! input order. An [`Env`] is a place in an input: names in an [`Expr`] mean the latest occurrence
//! before that place. [`Spec::walk`] visits a value, and a [`Builder`] makes one.

mod bounds;
mod env;
mod expr;
mod interval;
mod item;
mod letters;
mod show;
mod value;

pub(crate) use crate::graph::Edge;
pub(crate) use bounds::Bounds;
pub(crate) use env::{Builder, Env, Visit};
pub(crate) use expr::{Expr, Interval, Measure, Op, Range};
pub(crate) use item::{Graph, IndexedBy, Item, Kind, Meaning};
pub(crate) use letters::Letters;
pub use value::Value;

/// An index into [`Spec::items`]. An item's id is below those of all that follow it or lie in it.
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
    /// False once [`Spec::without_bounds`] has lifted upper bounds of lengths, and budgets.
    pub(crate) bounded: bool,
    /// What sampling has worked out, once it is first needed.
    pub(crate) plan: std::sync::OnceLock<crate::sample::Plan>,
}

/// One step of a block. Line breaks are [`Item::ends_line`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    Item(ItemId),
    /// An index into [`Spec::requirements`].
    Require(usize),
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
    /// The repeat (or either) at whose start the total starts afresh.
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
        Spec {
            tests: None,
            plan: Default::default(),
            ..self.clone()
        }
    }

    /// For reading only: a spec whose lengths may pass their upper bounds and sum budgets.
    pub fn without_bounds(&self) -> Spec {
        Spec {
            bounded: false,
            ..self.clone()
        }
    }

    /// The integers with this name. Separate blocks may each have one.
    pub(crate) fn integers_named(&self, name: &str) -> impl Iterator<Item = ItemId> {
        (0..self.items.len()).filter(move |&id| {
            let item = &self.items[id];
            item.name.as_deref() == Some(name)
                && matches!(item.kind, Kind::Number { digits: 0, .. })
        })
    }

    /// The repeats and eithers around an item, innermost first.
    pub(crate) fn around(&self, id: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(self.items[id].parent, |&outer| self.items[outer].parent)
    }
}
