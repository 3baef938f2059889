//! Passes over tests, rounds, arrays, words, and the rows and columns of grids.

use super::chunks::{self, Effort, Outcome};
use super::{Shrinker, numbers};
use crate::edit::{Axis, Dimension, Edit, Location, length};
use crate::model::{ItemId, Kind, Value};

/// Up to this length, every pair of elements is worth a trial.
pub(super) const FEW: usize = 12;

impl Shrinker<'_> {
    /// Drops runs of elements: first all but a few, then halves, quarters and so on.
    pub(super) fn drop_chunks(&mut self) {
        self.each_sequence(|this, lead, side| {
            this.keep_ends(lead, side);
            this.drop_runs(lead, side, true);
            if !this.hasty && this.has_doubtful_indices() {
                this.drop_runs(lead, side, false);
            }
        });
    }

    fn keep_ends(&mut self, lead: Location, side: Dimension) {
        let Some(axis) = self.axis(lead, side) else {
            return;
        };
        let end = axis.len as u32;
        chunks::gallop(axis.len).any(|len| {
            self.try_keeping(&axis, 0..len as u32, true)
                || self.try_keeping(&axis, end - len as u32..end, true)
        });
    }

    fn drop_runs(&mut self, lead: Location, side: Dimension, as_indices: bool) {
        let Some(mut axis) = self.axis(lead, side) else {
            return;
        };
        chunks::remove(axis.len, self.effort_by_length(axis.len), |run| {
            let kept = (0..run.start as u32).chain(run.end as u32..axis.len as u32);
            let gained = self.try_keeping(&axis, kept, as_indices);
            match gained.then(|| self.axis(lead, side)) {
                Some(Some(shorter)) => {
                    axis = shorter;
                    Outcome::Gained(axis.len)
                }
                None if !self.stopped => Outcome::Kept,
                _ => Outcome::Stopped,
            }
        });
    }

    /// The effort to spend once a list that is now `len` long has another length.
    pub(super) fn effort_by_length(&self, len: usize) -> impl Fn(usize) -> Effort + use<> {
        let (size, hasty) = (self.complexity.size(), self.hasty);
        // Only a list that makes up the complexity of the input takes the cost of a trial down with it.
        let share = if size <= 8 * len as u64 { size } else { 0 };
        move |left| {
            Effort::new(
                size - share + share * left as u64 / len.max(1) as u64,
                hasty,
            )
        }
    }

    /// Drops an element and makes up for it, or drops two at once.
    pub(super) fn drop_few_elements(&mut self) {
        self.each_sequence(|this, lead, side| {
            while let Some(axis) = this.axis(lead, side).filter(|_| this.is_small())
                && (this.drop_and_make_up(&axis) || this.drop_two(&axis))
            {}
        });
    }

    fn drop_and_make_up(&mut self, axis: &Axis) -> bool {
        let (spec, Location { id, occurrence }) = (self.spec, axis.lead);
        (0..axis.len).any(|gone| {
            let Some(edit) = self.keeping(axis, without(axis.len, [gone]), true) else {
                return false;
            };
            let neighbours = [gone.wrapping_sub(1), gone + 1].into_iter();
            let mut heirs = neighbours.filter(|&heir| heir < axis.len);
            let merge = |heir: usize| {
                move |draft: &mut Value| {
                    let elements = draft.numbers_mut(id, occurrence);
                    elements[heir] = elements[heir].saturating_add(elements[gone]);
                }
            };
            let is_array = matches!(spec.items[id].kind, Kind::Array { .. });
            (is_array && heirs.any(|heir| self.try_changed(&edit, merge(heir))))
                || self.try_raised(&edit)
        })
    }

    /// Tries an edit with the amounts at their upper bounds, so that fewer of them reach a total.
    pub(super) fn try_raised(&mut self, edit: &Edit) -> bool {
        let columns = numbers::amounts(self.spec);
        let alone = columns.iter().map(std::slice::from_ref);
        let mut choices = [&columns[..]].into_iter().chain(alone);
        choices.any(|columns| {
            self.try_changed(edit, |draft| {
                for column in columns {
                    column.cells_mut(draft).for_each(|cell| *cell = i64::MAX);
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
        self.each_sequence(|this, lead, side| {
            let len = this.axis(lead, side).map_or(0, |axis| axis.len);
            if len < 2 || !this.is_small() {
                return;
            }
            let swapped = (1..len).map(|at| {
                let mut order = Vec::from_iter(0..len as u32);
                order.swap(at - 1, at);
                order
            });
            for order in swapped.chain([(0..len as u32).rev().collect()]) {
                if let Some(axis) = this.axis(lead, side).filter(|axis| axis.len == len) {
                    let _ = this.try_keeping(&axis, order.iter().copied(), false)
                        || this.try_keeping(&axis, order, true);
                }
            }
        });
    }

    /// Gives each `either` another branch, which takes over the old one's numbers.
    pub(super) fn switch_branches(&mut self) {
        for (id, item) in self.spec.items.iter().enumerate() {
            if let Kind::Either { branches } = &item.kind {
                self.each_occurrence(id, |this, location| {
                    (0..branches.len()).any(|branch| {
                        this.try_edit(&Edit {
                            branch: Some((location, branch)),
                            ..Edit::default()
                        })
                    });
                });
            }
        }
    }

    pub(super) fn axis(&self, lead: Location, side: Dimension) -> Option<Axis> {
        Axis::find(self.spec, &self.best, lead, side).filter(|_| !self.stopped)
    }

    pub(super) fn keeping(
        &self,
        axis: &Axis,
        kept: impl IntoIterator<Item = u32>,
        as_indices: bool,
    ) -> Option<Edit> {
        let cut = axis.keep(self.spec, &self.best, Vec::from_iter(kept))?;
        Some(Edit {
            as_indices,
            ..Edit::of([cut])
        })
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
    fn has_doubtful_indices(&self) -> bool {
        self.spec.items.iter().any(|item| match &item.kind {
            Kind::Number { range, .. } | Kind::Array { range, .. } => {
                !range.greatest.items().is_empty()
            }
            kind => matches!(kind, Kind::Permutation { .. }),
        })
    }

    pub(super) fn each_occurrence(
        &mut self,
        id: ItemId,
        mut visit: impl FnMut(&mut Self, Location),
    ) {
        for occurrence in self.effort().spread(self.best.occurrences(id)) {
            if occurrence < self.best.occurrences(id) && !self.stopped {
                visit(self, Location { id, occurrence });
            }
        }
    }

    fn each_sequence(&mut self, mut visit: impl FnMut(&mut Self, Location, Dimension)) {
        for (id, side) in self.sequences() {
            self.each_occurrence(id, |this, lead| visit(this, lead, side));
        }
    }

    /// One item for each length that is not a tree's or graph's. Repeats come first: fewer tests
    /// make all else cheaper, and fewer queries pin down less of the data.
    pub(super) fn sequences(&self) -> Vec<(ItemId, Dimension)> {
        let items = &self.spec.items;
        let mut ids = Vec::from_iter(0..items.len());
        ids.sort_by_key(|&id| {
            let kind = &items[id].kind;
            let is_repeat = matches!(kind, Kind::Repeat { .. });
            (kind.vertices().is_none(), !is_repeat)
        });
        let (mut taken, mut sequences) = (Vec::new(), Vec::new());
        for (id, side) in ids
            .into_iter()
            .flat_map(|id| [(id, Dimension::First), (id, Dimension::Second)])
        {
            let Some(length) = length(self.spec, id, side) else {
                continue;
            };
            let key = (items[id].parent, length);
            let is_network = items[id].kind.vertices().is_some();
            if !is_network && items[id].indexed_by.is_none() && !taken.contains(&key) {
                sequences.push((id, side));
            }
            taken.push(key);
        }
        sequences
    }
}

pub(super) fn without<const N: usize>(len: usize, gone: [usize; N]) -> impl Iterator<Item = u32> {
    let kept = (0..len).filter(move |index| !gone.contains(index));
    kept.map(|index| index as u32)
}
