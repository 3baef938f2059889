//! Passes over tests, rounds, arrays, words, and the rows and columns of grids.

use super::Shrinker;
use super::chunks::{self, Effort, Outcome};
use crate::edit::{self, Axis, Edit, Location, numbers};
use crate::model::{ItemId, Storage, Value};

/// Up to this length, every pair of elements is worth a trial.
pub(super) const FEW: usize = 12;

impl Shrinker<'_> {
    /// Drops runs of elements: first all but a few, then halves, quarters and so on.
    pub(super) fn drop_chunks(&mut self) {
        self.each_sequence(|this, at, dimension| {
            if let Some(axis) = this.axis(at, dimension) {
                let end = axis.len as u32;
                chunks::short_lengths(axis.len).any(|len| {
                    this.try_keeping(&axis, 0..len as u32, true)
                        || this.try_keeping(&axis, end - len as u32..end, true)
                });
            }
            this.drop_elements(at, dimension, true);
            if !this.coarse && this.has_possible_indices() {
                this.drop_elements(at, dimension, false);
            }
        });
    }

    fn drop_elements(&mut self, at: Location, dimension: usize, as_indices: bool) {
        let find = |this: &Self| this.axis(at, dimension).map(|axis| (axis.len, axis));
        self.drop_runs(find, |this, axis, run| {
            let kept = (0..run.start as u32).chain(run.end as u32..axis.len as u32);
            this.try_keeping(axis, kept, as_indices)
        });
    }

    /// Tries to drop runs of a list. `find` gives its length and whatever `try_without` needs, and
    /// is called again after each success.
    pub(super) fn drop_runs<T>(
        &mut self,
        find: impl Fn(&Self) -> Option<(usize, T)>,
        try_without: impl Fn(&mut Self, &T, std::ops::Range<usize>) -> bool,
    ) {
        let Some((len, mut list)) = find(self) else {
            return;
        };
        // Trials get cheaper as the list shrinks only if the list is a large part of the input.
        let (size, coarse) = (self.complexity.size(), self.coarse);
        let share = if size <= 8 * len as u64 { size } else { 0 };
        let size_at = |left: usize| size - share + share * left as u64 / len.max(1) as u64;
        let effort = |left| Effort::new(size_at(left), coarse);
        chunks::remove(len, effort, |run| {
            match try_without(self, &list, run).then(|| find(self)) {
                Some(Some((len, shorter))) => {
                    list = shorter;
                    Outcome::Removed(len)
                }
                None if !self.stopped => Outcome::Kept,
                _ => Outcome::Stopped,
            }
        });
    }

    /// Drops an element and makes up for it, or drops two at once.
    pub(super) fn drop_few_elements(&mut self) {
        self.each_sequence(|this, at, dimension| {
            while let Some(axis) = this.axis(at, dimension).filter(|_| this.is_small())
                && (this.drop_and_make_up(&axis) || this.drop_two(&axis))
            {}
        });
    }

    /// Adds the dropped element to a neighbour, or raises all amounts.
    fn drop_and_make_up(&mut self, axis: &Axis) -> bool {
        let is_array = self.spec.items[axis.at.id].is_array();
        (0..axis.len).any(|gone| {
            let Some(edit) = self.keeping(axis, without(axis.len, [gone]), true) else {
                return false;
            };
            let add_to = |neighbour: usize| {
                self.try_changed(&edit, |draft: &mut Value| {
                    let elements = draft.numbers_mut(axis.at.id, axis.at.index);
                    elements[neighbour] = elements[neighbour].saturating_add(elements[gone]);
                })
            };
            let neighbours = [gone.wrapping_sub(1), gone + 1].into_iter();
            neighbours
                .filter(|&at| is_array && at < axis.len)
                .any(add_to)
                || self.try_raised(&edit)
        })
    }

    /// Tries an edit with the amounts at their upper bounds, so that fewer of them reach a total.
    pub(super) fn try_raised(&mut self, edit: &Edit) -> bool {
        let all = numbers::amounts(self.spec);
        [&all[..]].into_iter().chain(all.chunks(1)).any(|columns| {
            self.try_changed(edit, |draft| {
                for column in columns {
                    column.numbers_mut(draft).for_each(|x| *x = i64::MAX);
                }
            })
        })
    }

    fn drop_two(&mut self, axis: &Axis) -> bool {
        let mut pairs = chunks::pairs(axis.len).take(FEW * FEW / 2);
        pairs.any(|(a, b)| self.try_keeping(axis, without(axis.len, [a, b]), true))
    }

    /// Swaps neighbours, and reverses, where that reads better.
    pub(super) fn reorder_elements(&mut self) {
        self.each_sequence(|this, at, dimension| {
            let len = this.axis(at, dimension).map_or(0, |axis| axis.len);
            if len < 2 || !this.is_small() {
                return;
            }
            let swaps = (1..len).map(|second| swapped(len, second - 1, second));
            for order in swaps.chain([(0..len as u32).rev().collect()]) {
                if let Some(axis) = this.axis(at, dimension).filter(|axis| axis.len == len) {
                    let _ = this.try_keeping(&axis, order.iter().copied(), false)
                        || this.try_keeping(&axis, order, true);
                }
            }
        });
    }

    /// Gives each `either` another branch, which takes over the old one's numbers.
    pub(super) fn switch_branches(&mut self) {
        for (id, item) in self.spec.items.iter().enumerate() {
            if item.storage == Storage::Branch {
                self.each_occurrence(id, |this, at| {
                    let mut edit = Edit::default();
                    (0..item.blocks.len()).any(|branch| {
                        edit.branch = Some((at, branch));
                        this.try_edit(&edit)
                    });
                });
            }
        }
    }

    pub(super) fn axis(&self, at: Location, dimension: usize) -> Option<Axis> {
        Axis::find(self.spec, &self.best, at, dimension).filter(|_| !self.stopped)
    }

    pub(super) fn keeping(
        &self,
        axis: &Axis,
        kept: impl IntoIterator<Item = u32>,
        as_indices: bool,
    ) -> Option<Edit> {
        let edit = axis.keep(self.spec, &self.best, Vec::from_iter(kept))?;
        Some(Edit { as_indices, ..edit })
    }

    pub(super) fn try_keeping(
        &mut self,
        axis: &Axis,
        kept: impl IntoIterator<Item = u32>,
        as_indices: bool,
    ) -> bool {
        self.keeping(axis, kept, as_indices)
            .is_some_and(|edit| self.try_edit(&edit))
    }

    /// Whether [`Edit::as_indices`] can make a difference.
    fn has_possible_indices(&self) -> bool {
        self.spec
            .items
            .iter()
            .any(|item| match item.number_range() {
                Some(range) => !range.greatest.items().is_empty(),
                None => item.storage == Storage::Numbers,
            })
    }

    /// Visits the occurrences of an item, or an even sample of them if there are many.
    pub(super) fn each_occurrence(
        &mut self,
        id: ItemId,
        mut visit: impl FnMut(&mut Self, Location),
    ) {
        for index in self.effort().spread(self.best.occurrences(id)) {
            if index < self.best.occurrences(id) && !self.stopped {
                visit(self, Location { id, index });
            }
        }
    }

    fn each_sequence(&mut self, mut visit: impl FnMut(&mut Self, Location, usize)) {
        for (id, dimension) in edit::sequences(self.spec) {
            self.each_occurrence(id, |this, at| visit(this, at, dimension));
        }
    }
}

/// The indices below `len`, except those that are `gone`.
pub(super) fn without<const N: usize>(len: usize, gone: [usize; N]) -> impl Iterator<Item = u32> {
    (0..len as u32).filter(move |&index| !gone.contains(&(index as usize)))
}

/// The indices below `len`, with two of them exchanged.
pub(super) fn swapped(len: usize, a: usize, b: usize) -> Vec<u32> {
    let mut order = Vec::from_iter(0..len as u32);
    order.swap(a, b);
    order
}
