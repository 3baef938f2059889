//! Passes that bring numbers toward zero.

use std::collections::BTreeMap;

use super::sequences::FEW;
use super::{SMALL, Shrinker, chunks};
use crate::edit::Edit;
use crate::edit::numbers::{Cell, Column, amounts, columns, contents};
use crate::model::Value;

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
            let floor = group.iter().map(|c| c.plainest).max().unwrap_or(0);
            let rank = |number: i128| sorted.partition_point(|&x| i128::from(x) < number) as i128;
            // Signs stay as they are, if they can.
            let zero = rank(0) - i128::from(sorted.binary_search(&0).is_err());
            let signed = |x: i128| rank(x) - if x < 0 { rank(0) } else { zero };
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
        // Halving keeps only remainders modulo powers of two. These steps keep other remainders.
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

    /// Moves `lowered` toward their plainest values, and `raised` the other way, by one amount. It
    /// tries the whole way, and then each power of two. If the failure has a threshold, that is a
    /// bisection. It also keeps a parity, or a remainder modulo 2^32.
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
