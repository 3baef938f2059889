//! The values to try for a number: a whole range, or a few from a wide one.

use crate::model::Bounds;

pub(crate) enum Candidates {
    All(Bounds),
    /// In ascending order.
    Few(Vec<i64>),
}

impl Candidates {
    /// The `count` simplest values, both ends, and -1.
    pub(super) fn few(bounds: Bounds, count: u64) -> Candidates {
        let all = Candidates::All(bounds);
        let mut few = Vec::with_capacity(8);
        few.extend((0..count.min(all.len())).map(|index| all.simplest(index)));
        few.extend([bounds.least, bounds.greatest, bounds.clamp(-1)]);
        few.sort_unstable();
        few.dedup();
        Candidates::Few(few)
    }

    /// Saturates for the whole of `i64`, which no listing could finish.
    pub(super) fn len(&self) -> u64 {
        match self {
            Candidates::All(bounds) => bounds.width().saturating_add(1),
            Candidates::Few(few) => few.len() as u64,
        }
    }

    pub(super) fn ascending(&self, index: u64) -> i64 {
        match self {
            Candidates::All(bounds) => bounds.least.wrapping_add_unsigned(index),
            Candidates::Few(few) => few[index as usize],
        }
    }

    /// From zero upwards, and then the negative values downwards.
    #[inline(always)]
    pub(super) fn simplest(&self, index: u64) -> i64 {
        let negative = match self {
            Candidates::All(bounds) => bounds.least.min(0).unsigned_abs().min(self.len()),
            Candidates::Few(few) => few.partition_point(|&value| value < 0) as u64,
        };
        match index < self.len() - negative {
            true => self.ascending(negative + index),
            false => self.ascending(self.len() - 1 - index),
        }
    }
}
