//! A range of 64-bit integers that is known not to be empty.

use super::Interval;
use crate::stream::Stream;

/// The integers `least..=greatest`, of which there is at least one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) least: i64,
    pub(crate) greatest: i64,
}

impl Bounds {
    pub(crate) fn new(least: i64, greatest: i64) -> Bounds {
        debug_assert!(least <= greatest);
        Bounds { least, greatest }
    }

    /// One less than the number of values.
    pub(crate) fn width(self) -> u64 {
        self.greatest.abs_diff(self.least)
    }

    pub(crate) fn contains(self, value: i64) -> bool {
        (self.least..=self.greatest).contains(&value)
    }

    pub(crate) fn clamp(self, value: impl Into<i128>) -> i64 {
        value.into().clamp(self.least.into(), self.greatest.into()) as i64
    }

    /// The value this far above the least, or else the greatest.
    pub(crate) fn above_least(self, distance: u64) -> i64 {
        self.least.wrapping_add_unsigned(distance.min(self.width()))
    }

    /// The value this far below the greatest, or else the least.
    pub(crate) fn below_greatest(self, distance: u64) -> i64 {
        self.greatest
            .wrapping_sub_unsigned(distance.min(self.width()))
    }

    /// The values within `distance` of the one nearest to zero.
    pub(crate) fn near_zero(self, distance: u64) -> Bounds {
        let centre = i128::from(self.clamp(0));
        let distance = i128::from(distance);
        Bounds::new(self.clamp(centre - distance), self.clamp(centre + distance))
    }

    #[inline]
    pub(crate) fn any(self, stream: &mut Stream) -> i64 {
        stream.between(self.least, self.greatest)
    }

    /// The part of an interval that 64 bits hold, unless that is empty.
    #[inline]
    pub(crate) fn of(interval: Interval) -> Option<Bounds> {
        let least = i64::try_from(interval.least.max(i64::MIN.into())).ok()?;
        let greatest = i64::try_from(interval.greatest.min(i64::MAX.into())).ok()?;
        (least <= greatest).then(|| Bounds::new(least, greatest))
    }

    /// The part that lies in an interval, unless that is empty.
    pub(crate) fn within(self, interval: Interval) -> Option<Bounds> {
        Bounds::of(self.interval().intersect(interval))
    }

    pub(crate) fn interval(self) -> Interval {
        Interval::new(self.least.into(), self.greatest.into())
    }
}
