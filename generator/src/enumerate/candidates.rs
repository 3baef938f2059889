//! The values to try for a number: a whole range, or a few telling ones.

pub(super) enum Candidates {
    All {
        least: i64,
        greatest: i64,
    },
    /// In ascending order.
    Few(Vec<i64>),
}

impl Candidates {
    /// The `run` values nearest zero, both ends, and -1.
    pub(super) fn telling(least: i64, greatest: i64, run: u64) -> Candidates {
        let all = Candidates::All { least, greatest };
        let simplest = (0..run.min(all.len())).map(|index| all.simplest(index));
        let mut few: Vec<i64> = simplest
            .chain([least, greatest, (-1).clamp(least, greatest)])
            .collect();
        few.sort_unstable();
        few.dedup();
        Candidates::Few(few)
    }

    /// Saturates for the whole of `i64`, which no listing could finish.
    pub(super) fn len(&self) -> u64 {
        match self {
            Candidates::All { least, greatest } => greatest.abs_diff(*least).saturating_add(1),
            Candidates::Few(few) => few.len() as u64,
        }
    }

    pub(super) fn ascending(&self, index: u64) -> i64 {
        match self {
            Candidates::All { least, .. } => least.wrapping_add_unsigned(index),
            Candidates::Few(few) => few[index as usize],
        }
    }

    /// From zero upwards, and then the negative values downwards.
    pub(super) fn simplest(&self, index: u64) -> i64 {
        let negative = match self {
            Candidates::All { least, .. } => least.min(&0).unsigned_abs().min(self.len()),
            Candidates::Few(few) => few.partition_point(|&value| value < 0) as u64,
        };
        self.ascending(if index < self.len() - negative {
            negative + index
        } else {
            self.len() - 1 - index
        })
    }
}
