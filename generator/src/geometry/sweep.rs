//! Finds two sides of a ring that touch, by sweeping a line from left to right.
//!
//! Shamos and Hoey, "Geometric Intersection Problems" (1976). Points with the same x are taken
//! upward, so a vertical side needs no special case.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use super::{Point, sorted, turn};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Side {
    left: Point,
    right: Point,
    index: usize,
}

impl Side {
    /// The side from vertex `index` to the next.
    fn of(ring: &[Point], index: usize) -> Side {
        let (a, b) = (ring[index], ring[(index + 1) % ring.len()]);
        let (left, right) = (a.min(b), a.max(b));
        Side { left, right, index }
    }

    /// For each end of the other side: 1 if it is above this side's line, -1 if below, or else 0.
    fn heights(&self, other: &Side) -> [i128; 2] {
        [other.left, other.right].map(|end| turn(self.left, self.right, end))
    }

    /// Both must be under the sweep line. Then two sides on one line always share a point.
    fn touches(&self, other: &Side) -> bool {
        let straddles = |[a, b]: [i128; 2]| a * b <= 0;
        straddles(self.heights(other)) && straddles(other.heights(self))
    }
}

/// From the bottom up. This is a true order until the sweep passes a point where sides touch, and
/// the sweep stops before it does.
impl Ord for Side {
    fn cmp(&self, other: &Side) -> Ordering {
        let by_height = match self.left <= other.left {
            true => [0, 0].cmp(&self.heights(other)),
            false => other.heights(self).cmp(&[0, 0]),
        };
        by_height.then(self.index.cmp(&other.index))
    }
}

impl PartialOrd for Side {
    fn partial_cmp(&self, other: &Side) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The indices of two sides that share a point and are not neighbours, ascending. O(n log n).
///
/// The vertices must differ, and no side may run back along the one before it.
pub(super) fn touching_sides(ring: &[Point]) -> Option<[usize; 2]> {
    let (n, mut crossed) = (ring.len(), BTreeSet::new());
    let touching = |one: Option<Side>, other: Option<Side>| {
        let (one, other) = (one?, other?);
        let pair = [one.index.min(other.index), one.index.max(other.index)];
        let are_neighbours = pair[1] - pair[0] == 1 || pair == [0, n - 1];
        (!are_neighbours && one.touches(&other)).then_some(pair)
    };
    let around = |crossed: &BTreeSet<Side>, side: Side| {
        let above = crossed.range((Excluded(side), Unbounded)).next();
        (crossed.range(..side).next_back().copied(), above.copied())
    };
    for (point, vertex) in sorted(ring) {
        let sides = [(vertex + n - 1) % n, vertex].map(|index| Side::of(ring, index));
        for side in sides.into_iter().filter(|side| side.right == point) {
            crossed.remove(&side);
            let (below, above) = around(&crossed, side);
            if let Some(pair) = touching(below, above) {
                return Some(pair);
            }
        }
        for side in sides.into_iter().filter(|side| side.left == point) {
            let (below, above) = around(&crossed, side);
            if let Some(pair) = touching(below, Some(side)).or(touching(Some(side), above)) {
                return Some(pair);
            }
            crossed.insert(side);
        }
    }
    None
}
