//! The numbers or the letters of an input as one row, so that a mutation can treat them alike.

use std::ops::Range;

use crate::edit::numbers;
use crate::model::{Interval, ItemId, Spec, Storage, Value};

pub(super) struct Fields {
    /// The numbers, or the codes of the letters, item after item.
    pub(super) all: Vec<i64>,
    pub(super) lists: Vec<List>,
    pub(super) are_letters: bool,
    /// The array, word or grid that the present mutation has chosen.
    pub(super) part: Range<usize>,
}

/// What one item holds in all its occurrences. It is never empty.
#[derive(Clone)]
pub(super) struct List {
    pub(super) id: ItemId,
    pub(super) places: Range<usize>,
    pub(super) range: Interval,
}

impl Fields {
    /// All but the lengths.
    pub(super) fn numbers(spec: &Spec, value: &Value) -> Fields {
        let mut fields = Fields::empty(false);
        for column in numbers::contents(spec) {
            let held = column.cells(value).map(|cell| cell.get(value));
            fields.add(column.id, column.interval, held);
        }
        fields
    }

    pub(super) fn letters(spec: &Spec, value: &Value) -> Fields {
        let mut fields = Fields::empty(true);
        for id in spec.ids().filter(|&id| spec.items[id].letters.is_some()) {
            fields.add(
                id,
                Interval::ANY,
                value.all_text(id).iter().map(|&letter| letter.into()),
            );
        }
        fields
    }

    fn empty(are_letters: bool) -> Fields {
        Fields {
            all: Vec::new(),
            lists: Vec::new(),
            are_letters,
            part: 0..0,
        }
    }

    fn add(&mut self, id: ItemId, range: Interval, held: impl Iterator<Item = i64>) {
        let start = self.all.len();
        self.all.extend(held);
        let places = start..self.all.len();
        self.lists
            .extend((!places.is_empty()).then_some(List { id, places, range }));
    }

    /// A draft of the value that these were read from. A code that is no letter of its item becomes one.
    pub(super) fn written(&self, spec: &Spec, value: &Value) -> Value {
        let (mut draft, mut all) = (value.clone(), self.all.iter().copied());
        if !self.are_letters {
            for column in numbers::contents(spec) {
                column
                    .numbers_mut(&mut draft)
                    .zip(&mut all)
                    .for_each(|(old, new)| *old = new);
            }
            return draft;
        }
        for (id, item) in spec.items.iter().enumerate() {
            let Some(letters) = &item.letters else {
                continue;
            };
            let known = letters.as_slice();
            for (old, new) in draft.all_text_mut(id).iter_mut().zip(&mut all) {
                let own = u8::try_from(new).ok().filter(|&new| letters.contains(new));
                *old = own.unwrap_or(known[new.rem_euclid(known.len() as i64) as usize]);
            }
        }
        draft
    }
}

impl List {
    /// How many arrays, words or grids it holds. Single numbers and weights count as one array.
    pub(super) fn parts(&self, spec: &Spec, value: &Value) -> usize {
        match spec.items[self.id].storage {
            Storage::Numbers | Storage::Text => value.occurrences(self.id),
            Storage::Words => value.elements_before(self.id, value.occurrences(self.id)),
            _ => 1,
        }
    }

    /// The places of one of those.
    pub(super) fn part(&self, spec: &Spec, value: &Value, index: usize) -> Range<usize> {
        let end = |parts: usize| match spec.items[self.id].storage {
            Storage::Numbers | Storage::Text => value.elements_before(self.id, parts),
            Storage::Words => (0..parts)
                .map(|word| value.token(self.id, word).len())
                .sum(),
            _ => parts * self.places.len(),
        };
        self.places.start + end(index)..self.places.start + end(index + 1)
    }
}
