//! Makes a grid meet the conditions on `component`.

use super::nearest::Unknown;
use super::sampler::{Drawn, Sampler};
use crate::graph::Pieces;
use crate::model::{Interval, ItemId, Letters, Measure};

impl Sampler<'_> {
    /// Brings the largest piece of the letters in `set` to the nearest size that is allowed. `index`
    /// is that of its measure. True if that changed the grid.
    pub(super) fn meet_piece(
        &mut self,
        (id, index): (ItemId, usize),
        cells: &mut [u8],
        set: &Letters,
        alphabet: &Letters,
    ) -> Drawn<bool> {
        if cells.is_empty() {
            return Ok(false);
        }
        let marked = Vec::from_iter(cells.iter().map(|&cell| set.contains(cell)));
        let (columns, len) = (self.lengths::<2>(id)?[1] as usize, cells.len() as i128);
        let (mut pieces, is_whole) = (Pieces { marked, columns }, self.spec.is_one_piece(id, set));
        // This is slow for each cell, so a hopeless spec gets fewer attempts.
        self.tested += 8 * len as u64;
        if is_whole {
            pieces.join();
        }
        let (now, among) = (pieces.largest() as i128, Interval::new(0, len));
        let mut wanted = self.nearest(Unknown::Measure(id, index), among, now)?;

        // A count of just these letters, or of just the others, decides how many cells are marked.
        let (letters, mut totals, mut others) = (alphabet.as_slice(), Vec::new(), Vec::new());
        for (index, measure) in self.plan.items[id].measures.iter().enumerate() {
            let agrees = |counted: &Letters| {
                Vec::from_iter(
                    letters
                        .iter()
                        .map(|&l| counted.contains(l) == set.contains(l)),
                )
            };
            match measure {
                Measure::Count(counted) if !agrees(counted).contains(&false) => {
                    totals.push((index, false))
                }
                Measure::Count(counted) if !agrees(counted).contains(&true) => {
                    totals.push((index, true))
                }
                Measure::Count(counted) => others.push(counted),
                _ => {}
            }
        }
        let allowed_total = |sampler: &mut Self, total: i128| {
            totals.iter().try_fold(total, |total, &(index, of_others)| {
                let counted = |total: i128| if of_others { len - total } else { total };
                sampler
                    .nearest(Unknown::Measure(id, index), among, counted(total))
                    .map(counted)
            })
        };
        if is_whole {
            wanted = allowed_total(self, wanted)?;
        }
        let counts = |letter: u8| others.iter().filter(|set| set.contains(letter)).count();
        let precious = |cell: usize| counts(cells[cell]) > 0;
        match wanted.cmp(&now) {
            std::cmp::Ordering::Greater => pieces.grow(wanted as usize, precious, &mut self.stream),
            std::cmp::Ordering::Less if is_whole => pieces.trim(wanted as usize, precious),
            std::cmp::Ordering::Less => {
                pieces.cut(wanted as usize);
                let mut free = Vec::from_iter(0..len as u32);
                free.retain(|&cell| !pieces.marked[cell as usize]);
                let total = len - free.len() as i128;
                if let Ok(lack @ 1..) = usize::try_from(allowed_total(self, total)? - total) {
                    free.retain(|&cell| !precious(cell as usize));
                    self.stream.shuffle(&mut free);
                    pieces.sprinkle(lack, free, wanted as usize);
                }
            }
            std::cmp::Ordering::Equal => {}
        }

        // A new letter is one that the fewest other conditions count.
        let new = [false, true].map(|inside| {
            let fitting = letters
                .iter()
                .filter(|&&letter| set.contains(letter) == inside);
            fitting.min_by_key(|&&letter| counts(letter))
        });
        let mut changed = false;
        for (cell, inside) in cells.iter_mut().zip(pieces.marked) {
            if let Some(&letter) =
                new[usize::from(inside)].filter(|_| set.contains(*cell) != inside)
            {
                (*cell, changed) = (letter, true);
            }
        }
        Ok(changed)
    }
}
