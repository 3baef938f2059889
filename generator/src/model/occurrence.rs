//! A view of one occurrence of an item in an input.

use super::{Bounds, Env, Item, ItemId, Range, Spec, Storage, Value};
use crate::graph::Edge;

/// [`Env::upcoming`] makes one. Its lengths and ranges are known even before it is in the value.
pub(crate) struct Occurrence<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) value: &'a Value,
    /// The position just before it.
    pub(crate) env: &'a Env,
    pub(crate) id: ItemId,
    pub(crate) item: &'a Item,
    /// How many occurrences of the item come before it.
    pub(crate) index: usize,
}

impl<'a> Occurrence<'a> {
    /// How many elements, letters, words or edges it holds.
    pub(crate) fn len(&self) -> u64 {
        self.value.len(self.id, self.index) as u64
    }

    pub(crate) fn number(&self) -> i64 {
        self.value.number(self.id, self.index)
    }

    /// Its one number, its elements, or its weights, whichever it has.
    pub(crate) fn numbers(&self) -> &'a [i64] {
        match self.item.storage {
            Storage::Nothing | Storage::Text | Storage::Words => &[],
            Storage::Numbers => self.value.numbers(self.id, self.index),
            Storage::Edges(_) => self.value.weights(self.id, self.index),
            _ => &self.value.all_numbers(self.id)[self.index..][..1],
        }
    }

    pub(crate) fn text(&self) -> &'a [u8] {
        self.value.text(self.id, self.index)
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        self.value.words(self.id, self.index)
    }

    pub(crate) fn edges(&self) -> &'a [Edge] {
        self.value.edges(self.id, self.index)
    }

    /// The index of the occurrence of item `of` that this one refers to: the latest if that item
    /// comes earlier in the spec, and otherwise the next.
    pub(crate) fn index_of(&self, of: ItemId) -> usize {
        self.env.next(of) - usize::from(of < self.id)
    }

    pub(crate) fn lengths<const N: usize>(&self) -> Option<[u64; N]> {
        self.env.lengths(self.value, self.item)
    }

    #[inline]
    pub(crate) fn range(&self, range: &Range) -> Option<Bounds> {
        self.env.range(self.value, range)
    }

    /// How many whitespace-separated tokens it has, not counting those in its blocks.
    pub(crate) fn tokens(&self) -> u64 {
        match self.item.storage {
            Storage::Text if self.item.range.is_some() => self.len().min(1),
            Storage::Text => self.lengths().map_or(0, |[rows]| self.len().min(rows)),
            Storage::Numbers | Storage::Words | Storage::Edges(_) => {
                self.len() * self.item.tokens_each
            }
            _ => self.item.tokens_each,
        }
    }
}
