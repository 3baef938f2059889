//! Passes that bring numbers toward zero. They write freely, as rebuilding clamps each number to
//! its range: 0 stands for the plainest legal value, and `i64::MAX` for the greatest.

use std::collections::BTreeMap;

use super::sequences::FEW;
use super::{SMALL, Shrinker, chunks};
use crate::edit::Edit;
use crate::model::{ItemId, Kind, Meaning, Spec, Value};

/// The numbers of one item, or of one of its weight columns, in all its occurrences.
#[derive(Clone, Copy)]
pub(super) struct Column {
    id: ItemId,
    column: usize,
    columns: usize,
    /// The value nearest to zero that the column could ever hold.
    plainest: i64,
}

impl Column {
    pub(super) fn cells_mut<'v>(&self, value: &'v mut Value) -> impl Iterator<Item = &'v mut i64> {
        let numbers = value.all_numbers_mut(self.id).iter_mut();
        numbers.skip(self.column).step_by(self.columns)
    }

    fn cells(&self, value: &Value) -> impl Iterator<Item = Cell> + use<> {
        let (column, all) = (*self, value.all_numbers(self.id).len());
        let indices = (self.column..all).step_by(self.columns);
        indices.map(move |index| Cell { column, index })
    }
}

#[derive(Clone, Copy)]
struct Cell {
    column: Column,
    index: usize,
}

impl Cell {
    /// A cell that has gone since it was listed reads as plain.
    fn get(self, value: &Value) -> i64 {
        let number = value.all_numbers(self.column.id).get(self.index);
        number.copied().unwrap_or(self.column.plainest)
    }

    fn set(self, value: &mut Value, number: i128) {
        if let Some(cell) = value.all_numbers_mut(self.column.id).get_mut(self.index) {
            *cell = number.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        }
    }

    /// How far above its plainest value it is; negative if below.
    fn excess(self, value: &Value) -> i128 {
        i128::from(self.get(value)) - i128::from(self.column.plainest)
    }
}

fn columns(spec: &Spec, wanted: impl Fn(Meaning) -> bool) -> Vec<Column> {
    let mut columns = Vec::new();
    for (id, item) in spec.items.iter().enumerate() {
        let intervals = match &item.kind {
            _ if !wanted(item.meaning) => continue,
            Kind::Number { .. } | Kind::Array { .. } => {
                vec![(item.interval.least, item.interval.greatest)]
            }
            Kind::Permutation { base, .. } => vec![((*base).into(), i128::MAX)],
            kind => Vec::from_iter(kind.weights().iter().map(|range| {
                let [least, greatest] =
                    [&range.least, &range.greatest].map(|end| spec.interval(end));
                (least.least, greatest.greatest)
            })),
        };
        columns.extend(
            intervals
                .iter()
                .enumerate()
                .map(|(column, interval)| Column {
                    id,
                    column,
                    columns: intervals.len(),
                    plainest: interval.0.max(interval.1.min(0)) as i64,
                }),
        );
    }
    columns
}

/// The columns that hold amounts, rather than lengths or indices.
pub(super) fn amounts(spec: &Spec) -> Vec<Column> {
    columns(spec, |meaning| meaning == Meaning::Plain)
}

/// Amounts and indices.
pub(super) fn contents(spec: &Spec) -> Vec<Column> {
    columns(spec, |meaning| meaning != Meaning::Length)
}

impl Shrinker<'_> {
    /// Sets runs of numbers to their plainest value.
    pub(super) fn flatten_numbers(&mut self) {
        for column in contents(self.spec) {
            let cells = self.cells(&[column]);
            chunks::overwrite(cells.len(), self.effort(), |run| {
                let run = &cells[run];
                run.iter().all(|cell| cell.excess(&self.best) == 0)
                    || self.try_mapped(run, |_, _| 0)
            });
        }
    }

    /// Keeps the order, the ratios or the differences of a group of numbers, and lowers them all:
    /// first every amount together, then each column.
    pub(super) fn compress_numbers(&mut self) {
        let alone = contents(self.spec).into_iter().map(|column| vec![column]);
        for group in [amounts(self.spec)].into_iter().chain(alone) {
            let cells = self.cells(&group);
            let mut sorted = Vec::from_iter(cells.iter().map(|cell| cell.get(&self.best)));
            sorted.sort_unstable();
            sorted.dedup();
            let floor = group
                .iter()
                .map(|column| column.plainest)
                .max()
                .unwrap_or(0);
            let rank = |number: i128| sorted.partition_point(|&x| i128::from(x) < number) as i128;
            // Signs stay as they are, if they can.
            let zero = rank(0) - i128::from(sorted.binary_search(&0).is_err());
            let signed = |x: i128| {
                if x < 0 {
                    rank(x) - rank(0)
                } else {
                    rank(x) - zero
                }
            };
            let _ = self.try_mapped(&cells, |_, x| i128::from(floor) + rank(x))
                || self.try_mapped(&cells, |_, x| signed(x));

            for divisor in [1 << 16, 1000, 10, 2] {
                while self.try_mapped(&cells, |_, x| x / divisor) {}
            }
            if self.complexity.size() <= 10 * SMALL {
                self.shift(&cells, &[]);
            }
        }
    }

    /// Lowers equal numbers together, and then each alone. Lengths too, which clips their lists.
    pub(super) fn lower_numbers(&mut self) {
        let mut equal = BTreeMap::<_, Vec<Cell>>::new();
        for cell in self.cells(&contents(self.spec)) {
            if cell.excess(&self.best) != 0 {
                equal.entry(cell.get(&self.best)).or_default().push(cell);
            }
        }
        // Each search takes dozens of trials.
        let searches = self.effort().places / 8;
        let groups = equal.values().rev().filter(|cells| cells.len() > 1);
        for cells in groups.take(searches) {
            self.shift(cells, &[]);
        }
        let mut cells = self.cells(&columns(self.spec, |_| true));
        cells.retain(|cell| cell.excess(&self.best) != 0);
        if cells.len() <= searches.max(2) * 4 {
            for cell in cells {
                self.lower(cell);
            }
        }
    }

    fn lower(&mut self, cell: Cell) {
        let plainest = i128::from(cell.column.plainest);
        let mut near = [0, 1, -1, 2, 3].into_iter();
        if near.any(|step| self.try_mapped(&[cell], |_, _| plainest + step)) {
            return;
        }
        self.try_mapped(&[cell], |_, x| x.abs());
        // These keep a remainder where the modulus is no power of two.
        for divisor in [2, 3, 5, 7] {
            while cell.excess(&self.best) % divisor == 0
                && self.try_mapped(&[cell], |_, x| plainest + (x - plainest) / divisor)
            {
            }
        }
        for modulus in [1_000_000_007, 998_244_353] {
            let _ = self.try_mapped(&[cell], |_, x| x % modulus)
                || self.try_mapped(&[cell], |_, x| x % modulus + modulus);
        }
        for modulus in [3, 5, 7] {
            self.try_mapped(&[cell], |_, x| plainest + (x - plainest) % modulus);
        }
        self.shift(&[cell], &[]);
    }

    /// Lowers two numbers by the same amount, moves an amount to the later one, or swaps them.
    pub(super) fn lower_pairs(&mut self) {
        let cells = self.cells(&columns(self.spec, |_| true));
        for (a, b) in chunks::pairs(cells.len()).take(FEW * FEW) {
            let pair = [cells[a], cells[b]];
            if !self.is_small() {
                return;
            }
            // A search is worth its trials only if a first small step holds.
            if self.try_shift(&pair, &[], 1) {
                self.shift(&pair, &[]);
            }
            if self.try_shift(&pair[..1], &pair[1..], 1) {
                self.shift(&pair[..1], &pair[1..]);
            }
            let swapped = [pair[1], pair[0]].map(|cell| cell.get(&self.best));
            self.try_mapped(&pair, |at, _| swapped[at].into());
        }
    }

    /// Moves `lowered` toward plain, and `raised` the other way, all by one amount: the most that
    /// there is room for, or else each power of two in turn. That is a bisection where the failure
    /// has a threshold, and it also keeps a parity, or a remainder modulo 2^32.
    fn shift(&mut self, lowered: &[Cell], raised: &[Cell]) {
        let room = |best: &Value| {
            let excesses = lowered.iter().map(|cell| cell.excess(best).abs());
            excesses.min().unwrap_or(0)
        };
        let all = room(&self.best);
        if all == 0 || self.try_shift(lowered, raised, all) {
            return;
        }
        for power in (0..=all.ilog2()).rev() {
            if 1 << power <= room(&self.best) {
                self.try_shift(lowered, raised, 1 << power);
            }
        }
    }

    fn try_shift(&mut self, lowered: &[Cell], raised: &[Cell], amount: i128) -> bool {
        let direction = lowered[0].excess(&self.best).signum();
        let cells = [lowered, raised].concat();
        self.try_mapped(&cells, |at, number| match at < lowered.len() {
            true => number - amount * direction,
            false => number + amount * direction,
        })
    }

    /// `map` takes a place in `cells` and the number there.
    fn try_mapped(&mut self, cells: &[Cell], map: impl Fn(usize, i128) -> i128) -> bool {
        self.try_changed(&Edit::default(), |draft| {
            for (at, cell) in cells.iter().enumerate() {
                cell.set(draft, map(at, cell.get(draft).into()));
            }
        })
    }

    fn cells(&self, columns: &[Column]) -> Vec<Cell> {
        let cells = columns.iter().flat_map(|column| column.cells(&self.best));
        cells.collect()
    }
}
