//! One input, stored as a flat column per item, so that its size costs no further allocations.

use super::{ItemId, Kind, Spec};
use crate::graph::Edge;

/// One input. It has meaning only with the [`Spec`] that made it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    columns: Vec<Column>,
}

/// All occurrences of one item. Each kind uses only some of the vectors.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Column {
    /// Numbers, elements of arrays, or weights (edge after edge).
    numbers: Vec<i64>,
    text: Vec<u8>,
    edges: Vec<Edge>,
    /// Where each occurrence ends in `edges`, `text` or `numbers`. Single numbers need none.
    ends: Vec<usize>,
    weights_per_edge: usize,
}

impl Column {
    fn span(&self, occurrence: usize) -> std::ops::Range<usize> {
        self.start(occurrence)..self.ends[occurrence]
    }

    fn start(&self, occurrence: usize) -> usize {
        occurrence
            .checked_sub(1)
            .map_or(0, |previous| self.ends[previous])
    }

    fn weight_span(&self, occurrence: usize) -> std::ops::Range<usize> {
        let edges = self.span(occurrence);
        edges.start * self.weights_per_edge..edges.end * self.weights_per_edge
    }
}

/// Accessors take an item and the index of one of its occurrences. [`Kind`] says which to use.
impl Value {
    /// A value with no occurrence of anything, to push onto.
    pub(crate) fn empty(spec: &Spec) -> Value {
        let column = |kind: &Kind| Column {
            weights_per_edge: kind.weights().len(),
            ..Column::default()
        };
        Value {
            columns: spec.items.iter().map(|item| column(&item.kind)).collect(),
        }
    }

    /// How often an item occurs. A literal counts as never.
    pub(crate) fn occurrences(&self, id: ItemId) -> usize {
        let column = &self.columns[id];
        if column.ends.is_empty() {
            column.numbers.len()
        } else {
            column.ends.len()
        }
    }

    /// The elements, letters or edges in one occurrence.
    pub(crate) fn len(&self, id: ItemId, occurrence: usize) -> usize {
        self.columns[id].span(occurrence).len()
    }

    pub(crate) fn number(&self, id: ItemId, occurrence: usize) -> i64 {
        self.columns[id].numbers[occurrence]
    }

    pub(crate) fn numbers(&self, id: ItemId, occurrence: usize) -> &[i64] {
        let column = &self.columns[id];
        &column.numbers[column.span(occurrence)]
    }

    pub(crate) fn text(&self, id: ItemId, occurrence: usize) -> &[u8] {
        let column = &self.columns[id];
        &column.text[column.span(occurrence)]
    }

    pub(crate) fn edges(&self, id: ItemId, occurrence: usize) -> &[Edge] {
        let column = &self.columns[id];
        &column.edges[column.span(occurrence)]
    }

    /// All weights of the first edge, then all of the second, and so on.
    pub(crate) fn weights(&self, id: ItemId, occurrence: usize) -> &[i64] {
        let column = &self.columns[id];
        &column.numbers[column.weight_span(occurrence)]
    }

    /// The numbers, elements or weights of all occurrences together.
    pub(crate) fn all_numbers(&self, id: ItemId) -> &[i64] {
        &self.columns[id].numbers
    }

    pub(crate) fn all_edges(&self, id: ItemId) -> &[Edge] {
        &self.columns[id].edges
    }

    pub(crate) fn all_numbers_mut(&mut self, id: ItemId) -> &mut [i64] {
        &mut self.columns[id].numbers
    }

    pub(crate) fn numbers_mut(&mut self, id: ItemId, occurrence: usize) -> &mut [i64] {
        let span = self.columns[id].span(occurrence);
        &mut self.columns[id].numbers[span]
    }

    /// The letters of all occurrences together.
    pub(crate) fn all_text(&self, id: ItemId) -> &[u8] {
        &self.columns[id].text
    }

    pub(crate) fn all_text_mut(&mut self, id: ItemId) -> &mut [u8] {
        &mut self.columns[id].text
    }

    pub(crate) fn edges_mut(&mut self, id: ItemId, occurrence: usize) -> &mut [Edge] {
        let span = self.columns[id].span(occurrence);
        &mut self.columns[id].edges[span]
    }

    pub(crate) fn weights_mut(&mut self, id: ItemId, occurrence: usize) -> &mut [i64] {
        let span = self.columns[id].weight_span(occurrence);
        &mut self.columns[id].numbers[span]
    }

    pub(crate) fn push_number(&mut self, id: ItemId, number: i64) {
        self.columns[id].numbers.push(number);
    }

    /// Adds an occurrence made of what `fill` appends. Earlier occurrences come first in the vector.
    pub(crate) fn push_numbers<T>(
        &mut self,
        id: ItemId,
        fill: impl FnOnce(&mut Vec<i64>) -> T,
    ) -> T {
        let column = &mut self.columns[id];
        let result = fill(&mut column.numbers);
        column.ends.push(column.numbers.len());
        result
    }

    /// As [`Value::push_numbers`], for a word or grid.
    pub(crate) fn push_text<T>(&mut self, id: ItemId, fill: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let column = &mut self.columns[id];
        let result = fill(&mut column.text);
        column.ends.push(column.text.len());
        result
    }

    /// As [`Value::push_numbers`]; `fill` appends edges, and all weights of each.
    pub(crate) fn push_edges<T>(
        &mut self,
        id: ItemId,
        fill: impl FnOnce(&mut Vec<Edge>, &mut Vec<i64>) -> T,
    ) -> T {
        let column = &mut self.columns[id];
        let result = fill(&mut column.edges, &mut column.numbers);
        column.ends.push(column.edges.len());
        result
    }

    /// Appends a copy of one occurrence in another value of the same spec.
    pub(crate) fn push_copy(&mut self, spec: &Spec, id: ItemId, from: &Value, occurrence: usize) {
        match spec.items[id].kind {
            Kind::Number { .. } | Kind::Repeat { .. } | Kind::Either { .. } => {
                self.push_number(id, from.number(id, occurrence))
            }
            Kind::Array { .. } | Kind::Permutation { .. } => self.push_numbers(id, |numbers| {
                numbers.extend_from_slice(from.numbers(id, occurrence))
            }),
            Kind::Word { .. } | Kind::Grid { .. } => {
                self.push_text(id, |text| text.extend_from_slice(from.text(id, occurrence)))
            }
            Kind::Tree { .. } | Kind::Parents { .. } | Kind::Graph(_) => {
                self.push_edges(id, |edges, weights| {
                    edges.extend_from_slice(from.edges(id, occurrence));
                    weights.extend_from_slice(from.weights(id, occurrence));
                })
            }
            Kind::Literal(_) => {}
        }
    }

    /// Keeps only the first `occurrences` of an item.
    pub(crate) fn truncate(&mut self, id: ItemId, occurrences: usize) {
        let column = &mut self.columns[id];
        if column.ends.is_empty() {
            column.numbers.truncate(occurrences);
        } else if occurrences < column.ends.len() {
            let end = column.start(occurrences);
            column
                .numbers
                .truncate(end * column.weights_per_edge.max(1));
            column.text.truncate(end);
            column.edges.truncate(end);
            column.ends.truncate(occurrences);
        }
    }
}
