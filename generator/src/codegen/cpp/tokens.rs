//! The C++ for lists of words, and for tokens that are picked from a list.

use super::code;
use super::program::Program;
use crate::model::{Expr, ItemId, Range, Source, Step, Storage};

impl Program<'_> {
    /// Declares the words of a list, and returns its name.
    pub(crate) fn words(&mut self, id: ItemId) -> String {
        let (name, count, data) = (self.name(id), self.length(id, 0), &self.data[id]);
        let len = self.next(id, "breadths", &data.lengths[1]);
        let values = self.column(id, "values", &data.values);
        self.line(format!(
            "std::vector<List> {name}({count});
            for (List& word : {name}) word = take({values}, {len});"
        ));
        name
    }

    /// The ends of a range of lengths as two arguments. An end that C++ cannot compute is left open.
    pub(crate) fn length_ends(&self, range: &Range) -> String {
        let [least, greatest] = range.ends().map(|end| code::expression(self.spec, end));
        let greatest = greatest.unwrap_or_else(|| code::number(i64::MAX));
        format!("{}, {greatest}", least.as_deref().unwrap_or("1"))
    }

    /// An expression for the place of a picked token in its list.
    pub(crate) fn picked_place(&mut self, id: ItemId) -> String {
        self.next(id, "places", &self.data[id].places)
    }

    /// The name of the vector that holds the elements of a source.
    pub(crate) fn pool(&self, source: &Source) -> String {
        match source.count {
            Expr::Total(index) => format!("{}_pool_{index}", self.name(source.of)),
            _ => self.name(source.of),
        }
    }

    /// Visits a step. A source that spans the rounds of a repeat is declared before that repeat, and
    /// grows after each occurrence of its item.
    pub(super) fn with_pools<T>(&mut self, step: Step, visit: impl FnOnce(&mut Self) -> T) -> T {
        let (spec, mut additions) = (self.spec, Vec::new());
        for (index, source) in spec.sources_over_rounds() {
            let (pool, name) = (self.pool(source), self.name(source.of));
            let item = &spec.items[source.of];
            if step == Step::Item(spec.totals[index].over) {
                let element = if item.letters.is_some() { "List" } else { "ll" };
                self.line(format!("std::vector<{element}> {pool};"));
            } else if step == Step::Item(source.of) {
                additions.push(match item.storage {
                    Storage::Number | Storage::Text => format!("{pool}.push_back({name});"),
                    _ => format!("{pool}.insert({pool}.end(), {name}.begin(), {name}.end());"),
                });
            }
        }
        let result = visit(self);
        additions.into_iter().for_each(|line| self.line(line));
        result
    }
}
