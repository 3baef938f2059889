//! Listing inputs exhaustively: by size, with lengths fixed, or all below a number of tokens.

mod candidates;
mod edges;
mod lister;
mod odometer;
mod shapes;
mod shorter;
#[cfg(test)]
mod tests;

use crate::model::{Kind, Meaning, Spec, Value};
use lister::{Goal, Halt, Lister};
use std::ops::ControlFlow;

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

/// The widest range that [`Spec::enumerate_fixed`] lists.
const MOST_VALUES: u64 = 10_000;
/// Elements to build without finding a legal input, in a listing that is one stage of a search.
const BRIEF_PATIENCE: u64 = 1_000_000;
/// The same, in a listing that was asked for by itself.
const LONG_PATIENCE: u64 = 50_000_000;

impl Spec {
    /// Visits every input of one test whose largest length is exactly `size`, each tree shape once,
    /// simplest first. A range too wide to list gives a few telling values. An input with no length
    /// has size 1.
    pub fn enumerate(
        &self,
        size: u64,
        visit: &mut dyn FnMut(&Value) -> ControlFlow<()>,
    ) -> Listing {
        let mut lister = Lister::new(self, Goal::Size(size), BRIEF_PATIENCE);
        let reaches =
            |id| self.is_size(id) && self.items[id].interval.greatest.max(0) >= size.into();
        let possible = size == 1 || (0..self.items.len()).any(reaches);
        Listing {
            finished: !possible || lister.run(&mut |value, _| visit(value)).is_ok(),
            every_value: lister.every_value,
            has_tree: self
                .items
                .iter()
                .any(|item| matches!(item.kind, Kind::Tree { .. } | Kind::Parents { .. })),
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
            let mut named = self.integers_named(name).peekable();
            named
                .peek()
                .ok_or_else(|| EnumerationError::UnknownName(name.clone()))?;
            named.for_each(|id| values[id] = Some(*value));
        }
        for (id, item) in self.items.iter().enumerate() {
            let settled = item.interval.least == item.interval.greatest
                || matches!(&item.kind, Kind::Number { range, .. } if range.exact().is_some());
            if item.meaning == Meaning::Length
                && values[id].is_none()
                && !settled
                && self.tests.is_none_or(|tests| tests.count != id)
            {
                return Err(EnumerationError::NotFixed(item.label().to_owned()));
            }
        }
        let mut found = false;
        let end = Lister::new(self, Goal::Fixed(&values), LONG_PATIENCE).run(&mut |value, _| {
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
        let capped = shorter::capped(self, tokens);
        let end =
            Lister::new(&capped, Goal::Shorter(tokens), BRIEF_PATIENCE).run(&mut |value, work| {
                kept += work;
                all.push(value.clone());
                if all.len() > most || kept > MOST_KEPT {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
        end.is_ok().then_some(all)
    }
}
