//! Listing inputs exhaustively: by size, with lengths fixed, or all below a number of tokens.

mod blocks;
pub(crate) mod candidates;
pub(crate) mod lister;
pub(crate) mod odometer;
mod shapes;
#[cfg(test)]
mod tests;
pub(crate) mod tokens;
mod words;

use std::ops::ControlFlow;

use crate::model::{Item, Meaning, Range, Spec, Value};
use lister::{Goal, Halt, Lister, MOST_VALUES};

/// What a listing covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    /// It ran to its end: the visitor did not stop it, nor did legal inputs prove too rare or large.
    pub finished: bool,
    /// Nothing was left out: no value, no letter, and no order or direction of a graph's edges.
    /// A tree counts by its shape (see `has_tree`), and a multi-test input by its single tests.
    pub every_value: bool,
    /// The spec has a `tree` or `parents`. Each shape came once, in one labelling and edge order.
    pub has_tree: bool,
}

/// Why [`Spec::enumerate_fixed`] cannot list what was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EnumerationError {
    /// A fixed name is not that of an integer.
    #[error("the spec has no integer named `{0}`")]
    UnknownName(String),
    /// A length has several values, and was not fixed.
    #[error("every length must be fixed to list all inputs; add `--set {0}=N`")]
    NotFixed(String),
    /// An item has too many values.
    #[error("`{0}` has more than {MOST_VALUES} values, too many to list; narrow its range")]
    TooWide(String),
    /// The fixed values break the spec.
    #[error("no legal input has these values")]
    Empty,
    /// Legal inputs are too rare among the candidates, or too large.
    #[error("the legal inputs are too large or too rare to list; fix smaller lengths")]
    GaveUp,
}

/// How many elements a search's listing may build without finding a legal input.
const BRIEF_WORK: u64 = 1_000_000;
/// The same, for a listing that the user asked for.
const LONG_WORK: u64 = 50_000_000;

/// The inputs that this much work finds are put in order together.
const SORTED_WORK: u64 = 100_000;

impl Spec {
    /// Visits every input of one test whose largest length is exactly `size`, each tree shape once.
    /// Short and simple inputs come first. A range too wide to list gives a few values only. An input
    /// with no length has size 1.
    pub fn enumerate(
        &self,
        size: u64,
        visit: &mut dyn FnMut(&Value) -> ControlFlow<()>,
    ) -> Listing {
        let mut lister = Lister::new(self, Goal::Size(size), BRIEF_WORK);
        let reaches =
            |id| self.is_size(id) && self.items[id].interval.greatest.max(0) >= size.into();
        let possible = size == 1 || (0..self.items.len()).any(reaches);
        let mut visit_in_order = |found: &mut Vec<Value>| {
            found.sort_by_cached_key(|value| self.tokens(value));
            found.drain(..).try_for_each(|value| visit(&value))
        };
        // The first input is the simplest, so it need not wait for the others.
        let (mut found, mut spent) = (Vec::new(), SORTED_WORK);
        let mut keep = |value: &Value, work| {
            found.push(value.clone());
            spent += work;
            if spent < SORTED_WORK {
                return ControlFlow::Continue(());
            }
            spent = 0;
            visit_in_order(&mut found)
        };
        let is_complete = !possible || lister.run(&mut keep).is_ok();
        Listing {
            finished: visit_in_order(&mut found).is_continue() && is_complete,
            every_value: lister.every_value,
            has_tree: self.items.iter().any(Item::is_tree),
        }
    }

    /// Visits every input with these integers fixed: each tree shape once, and every value of every
    /// range. Every length must be fixed, except that the count of tests defaults to its least.
    pub fn enumerate_fixed(
        &self,
        fixed: &[(String, i64)],
        visit: &mut dyn FnMut(&Value) -> ControlFlow<()>,
    ) -> Result<(), EnumerationError> {
        let mut values = vec![None; self.items.len()];
        for (name, value) in fixed {
            if self.integers_named(name).next().is_none() {
                return Err(EnumerationError::UnknownName(name.clone()));
            }
            self.integers_named(name)
                .for_each(|id| values[id] = Some(*value));
        }
        for (id, item) in self.items.iter().enumerate() {
            let is_exact = item.range.as_ref().and_then(Range::exact).is_some();
            let is_settled =
                values[id].is_some() || item.is_hidden() || is_exact || item.interval.is_single();
            if item.meaning == Meaning::Length && !is_settled && !self.is_test_count(id) {
                return Err(EnumerationError::NotFixed(item.label().to_owned()));
            }
        }
        let mut found = false;
        let end = Lister::new(self, Goal::Fixed(&values), LONG_WORK).run(&mut |value, _| {
            found = true;
            visit(value)
        });
        match end {
            Err(Halt::TooWide(id)) => {
                Err(EnumerationError::TooWide(self.items[id].label().to_owned()))
            }
            Err(Halt::GaveUp) => Err(EnumerationError::GaveUp),
            _ if found => Ok(()),
            _ => Err(EnumerationError::Empty),
        }
    }

    /// All legal inputs with fewer than `tokens` tokens: every labelling, edge order, direction,
    /// value and count of tests. `None`, quickly, if there are more than `most`, or if that cannot
    /// be ruled out.
    pub fn all_shorter(&self, tokens: u64, most: usize) -> Option<Vec<Value>> {
        /// Elements that the inputs may hold in all.
        const MOST_KEPT: u64 = 20_000_000;
        let (mut all, mut kept) = (Vec::new(), 0);
        let capped = tokens::capped(self, tokens);
        let mut lister = Lister::new(&capped, Goal::Shorter(tokens), BRIEF_WORK);
        let end = lister.run(&mut |value, work| {
            kept += work;
            all.push(value.clone());
            match all.len() > most || kept > MOST_KEPT {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        end.is_ok().then_some(all)
    }
}
