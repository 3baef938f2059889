//! Access to the numbers of a draft. Any value may be written, because it is then clamped to its
//! range: 0 stands for the plainest legal value, and `i64::MAX` for the greatest.

use crate::model::{Interval, Item, ItemId, Meaning, Spec, Storage, Value};

/// The numbers of one item, or one of its columns of weights, in all its occurrences.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub(crate) id: ItemId,
    pub(crate) interval: Interval,
    offset: usize,
    stride: usize,
    /// The value nearest to zero that it could ever hold.
    pub(crate) plainest: i64,
}

/// One number of a column.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub(crate) column: Column,
    index: usize,
}

/// The columns of the items whose meaning is `wanted`.
pub(crate) fn columns(spec: &Spec, wanted: impl Fn(Meaning) -> bool) -> Vec<Column> {
    let of_item = |(id, item): (ItemId, &Item)| {
        let intervals = match item.storage {
            _ if !wanted(item.meaning) => Vec::new(),
            Storage::Number | Storage::Numbers => vec![item.interval],
            _ => Vec::from_iter(item.weights.iter().map(|range| spec.range_interval(range))),
        };
        let stride = intervals.len();
        (0..).zip(intervals).map(move |(offset, interval)| Column {
            id,
            interval,
            offset,
            stride,
            plainest: interval.least.max(interval.greatest.min(0)) as i64,
        })
    };
    spec.items.iter().enumerate().flat_map(of_item).collect()
}

/// The columns that hold amounts, and not lengths or indices.
pub(crate) fn amounts(spec: &Spec) -> Vec<Column> {
    columns(spec, |meaning| meaning == Meaning::Plain)
}

/// Amounts and indices.
pub(crate) fn contents(spec: &Spec) -> Vec<Column> {
    columns(spec, |meaning| meaning != Meaning::Length)
}

impl Column {
    pub(crate) fn numbers_mut(self, value: &mut Value) -> impl Iterator<Item = &mut i64> {
        let numbers = value.all_numbers_mut(self.id).iter_mut();
        numbers.skip(self.offset).step_by(self.stride)
    }

    pub(crate) fn cells(self, value: &Value) -> impl Iterator<Item = Cell> + use<> {
        let (column, indices) = (self, self.offset..value.all_numbers(self.id).len());
        indices
            .step_by(self.stride)
            .map(move |index| Cell { column, index })
    }
}

impl Cell {
    /// A cell that was removed since it was listed has its plainest value.
    pub(crate) fn get(self, value: &Value) -> i64 {
        let number = value.all_numbers(self.column.id).get(self.index);
        number.copied().unwrap_or(self.column.plainest)
    }

    pub(crate) fn set(self, value: &mut Value, number: i128) {
        if let Some(cell) = value.all_numbers_mut(self.column.id).get_mut(self.index) {
            *cell = number.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        }
    }

    /// How far above its plainest value it is; negative if below.
    pub(crate) fn excess(self, value: &Value) -> i128 {
        i128::from(self.get(value)) - i128::from(self.column.plainest)
    }
}
