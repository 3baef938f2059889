//! One input, stored as a flat column per item, so that a large one needs few allocations.

use super::source::Index;
use super::{Item, ItemId, Occurrence, Spec, Storage, Tests};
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
    /// For a list of words, where each word ends in `text`.
    word_ends: Option<Vec<usize>>,
    /// Where each occurrence ends in `word_ends`, `edges`, `text` or `numbers`. Single numbers
    /// need none.
    ends: Vec<usize>,
    weights_per_edge: usize,
    /// Whatever changes or drops an element must reset this.
    index: Index,
}

impl Column {
    fn span(&self, occurrence: usize) -> std::ops::Range<usize> {
        self.start(occurrence)..self.ends[occurrence]
    }

    fn start(&self, occurrence: usize) -> usize {
        start(&self.ends, occurrence)
    }

    /// Where an element starts in `text`.
    fn text_start(&self, element: usize) -> usize {
        let words = self.word_ends.as_ref();
        words.map_or(element, |ends| start(ends, element))
    }

    fn changed(&mut self) -> &mut Column {
        self.index = Index::default();
        self
    }

    fn weight_span(&self, occurrence: usize) -> std::ops::Range<usize> {
        let edges = self.span(occurrence);
        edges.start * self.weights_per_edge..edges.end * self.weights_per_edge
    }
}

fn start(ends: &[usize], index: usize) -> usize {
    index.checked_sub(1).map_or(0, |previous| ends[previous])
}

/// Accessors take an item and the index of one of its occurrences. `Storage` says which to use.
impl Value {
    /// A value with no occurrence of anything, to push onto.
    pub(crate) fn empty(spec: &Spec) -> Value {
        let column = |item: &Item| Column {
            weights_per_edge: item.weights.len(),
            word_ends: (item.storage == Storage::Words).then(Vec::new),
            ..Column::default()
        };
        let columns = spec.items.iter().map(column).collect();
        Value { columns }
    }

    /// How often an item occurs. A literal counts as never.
    pub(crate) fn occurrences(&self, id: ItemId) -> usize {
        let column = &self.columns[id];
        match column.ends.len() {
            0 => column.numbers.len(),
            occurrences => occurrences,
        }
    }

    /// The elements, letters, words or edges in one occurrence.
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

    /// The letters of a word, of a grid, or of all words of a list.
    pub(crate) fn text(&self, id: ItemId, occurrence: usize) -> &[u8] {
        let (column, span) = (&self.columns[id], self.columns[id].span(occurrence));
        &column.text[column.text_start(span.start)..column.text_start(span.end)]
    }

    /// A word of a list, counted from 0. [`Value::len`] says how many there are. O(1).
    pub(crate) fn word(&self, id: ItemId, occurrence: usize, index: usize) -> &[u8] {
        self.token(id, self.elements_before(id, occurrence) + index)
    }

    pub(crate) fn words(&self, id: ItemId, occurrence: usize) -> impl Iterator<Item = &[u8]> {
        (0..self.len(id, occurrence)).map(move |index| self.word(id, occurrence, index))
    }

    /// A word of a list, or a single word, counted over all occurrences together.
    pub(crate) fn token(&self, id: ItemId, index: usize) -> &[u8] {
        let column = &self.columns[id];
        let ends = column.word_ends.as_ref().unwrap_or(&column.ends);
        &column.text[start(ends, index)..ends[index]]
    }

    /// How many elements or words the first so many occurrences have.
    pub(crate) fn elements_before(&self, id: ItemId, occurrences: usize) -> usize {
        self.columns[id].start(occurrences)
    }

    pub(super) fn index(&self, id: ItemId) -> &Index {
        &self.columns[id].index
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
        &mut self.columns[id].changed().numbers
    }

    pub(crate) fn numbers_mut(&mut self, id: ItemId, occurrence: usize) -> &mut [i64] {
        let span = self.columns[id].span(occurrence);
        &mut self.columns[id].changed().numbers[span]
    }

    /// The letters of all occurrences together.
    pub(crate) fn all_text(&self, id: ItemId) -> &[u8] {
        &self.columns[id].text
    }

    pub(crate) fn all_text_mut(&mut self, id: ItemId) -> &mut [u8] {
        &mut self.columns[id].changed().text
    }

    /// Replaces each token for whose index `new` gives a text. See [`Value::token`].
    pub(crate) fn replace_tokens<'a>(
        &mut self,
        id: ItemId,
        new: impl Fn(usize) -> Option<&'a [u8]>,
    ) {
        let column = self.columns[id].changed();
        let (old, mut start) = (std::mem::take(&mut column.text), 0);
        let ends = column.word_ends.as_mut().unwrap_or(&mut column.ends);
        for (index, end) in ends.iter_mut().enumerate() {
            column.text.extend(new(index).unwrap_or(&old[start..*end]));
            start = std::mem::replace(end, column.text.len());
        }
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

    pub(crate) fn add_numbers(&mut self, id: ItemId, numbers: Vec<i64>) {
        self.push_numbers(id, |all| append(all, numbers));
    }

    pub(crate) fn add_text(&mut self, id: ItemId, text: Vec<u8>) {
        self.push_text(id, |all| append(all, text));
    }

    pub(crate) fn add_words(&mut self, id: ItemId, words: impl IntoIterator<Item: AsRef<[u8]>>) {
        let column = &mut self.columns[id];
        let word_ends = column.word_ends.get_or_insert_default();
        for word in words {
            column.text.extend_from_slice(word.as_ref());
            word_ends.push(column.text.len());
        }
        column.ends.push(word_ends.len());
    }

    pub(crate) fn add_edges(&mut self, id: ItemId, edges: Vec<Edge>, weights: Vec<i64>) {
        self.push_edges(id, |all_edges, all_weights| {
            append(all_edges, edges);
            append(all_weights, weights);
        });
    }

    /// Appends a copy of an occurrence in another value of the same spec.
    pub(crate) fn push_copy(&mut self, at: &Occurrence) {
        match at.item.storage {
            Storage::Nothing => {}
            Storage::Numbers => self.push_numbers(at.id, |all| all.extend(at.numbers())),
            Storage::Text => self.push_text(at.id, |all| all.extend(at.text())),
            Storage::Words => self.add_words(at.id, at.words()),
            Storage::Edges(_) => self.push_edges(at.id, |edges, weights| {
                edges.extend(at.edges());
                weights.extend(at.numbers());
            }),
            _ => self.push_number(at.id, at.number()),
        }
    }

    pub(crate) fn set_test_count(&mut self, tests: Tests, count: i64) {
        for id in [tests.count, tests.repeat] {
            self.columns[id].numbers[0] = count;
        }
    }

    /// Keeps only the first `occurrences` of an item.
    pub(crate) fn truncate(&mut self, id: ItemId, occurrences: usize) {
        let column = &mut self.columns[id];
        if column.ends.is_empty() {
            if occurrences < column.numbers.len() {
                column.changed().numbers.truncate(occurrences);
            }
        } else if occurrences < column.ends.len() {
            let end = column.changed().start(occurrences);
            column
                .numbers
                .truncate(end * column.weights_per_edge.max(1));
            column.text.truncate(column.text_start(end));
            column
                .word_ends
                .iter_mut()
                .for_each(|ends| ends.truncate(end));
            column.edges.truncate(end);
            column.ends.truncate(occurrences);
        }
    }
}

/// Takes over the vector if the column is still empty, which saves copying one large item.
fn append<T>(column: &mut Vec<T>, mut new: Vec<T>) {
    match column.is_empty() {
        true => *column = new,
        false => column.append(&mut new),
    }
}
