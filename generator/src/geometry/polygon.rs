//! What makes a ring of points a simple or a convex polygon.

use super::sweep::touching_sides;
use super::{Point, first_repeat, turn};

/// What a spec promises about a polygon, apart from its direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PolygonRules {
    pub(crate) convex: bool,
    /// A vertex may lie on the line between its two neighbours.
    pub(crate) collinear: bool,
}

/// Why a ring breaks the rules. Each number is the index of a vertex, or of the side that starts
/// there. Pairs ascend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Flaw {
    Repeats([usize; 2]),
    /// The side after this vertex runs back along the side before it.
    TurnsBack(usize),
    Straight(usize),
    SidesTouch([usize; 2]),
    Concave(usize),
}

/// A vertex between its two neighbours.
fn corner(ring: &[Point], at: usize) -> [Point; 3] {
    [ring.len() - 1, 0, 1].map(|step| ring[(at + step) % ring.len()])
}

/// The direction of a simple polygon. Its leftmost vertex is always a convex corner.
pub(crate) fn is_clockwise(ring: &[Point]) -> bool {
    let leftmost = (0..ring.len()).min_by_key(|&at| ring[at]);
    let corner = leftmost.map(|at| corner(ring, at));
    corner.is_some_and(|[a, b, c]| turn(a, b, c) < 0)
}

impl PolygonRules {
    /// A flaw of a ring of three points or more, if it has one. O(n log n).
    pub(crate) fn flaw(self, ring: &[Point]) -> Option<Flaw> {
        let corners = || (0..ring.len()).map(|at| (at, corner(ring, at)));
        let on_line = |(at, [a, b, c]): (usize, [Point; 3])| match turn(a, b, c) {
            0 if (a < b) != (b < c) => Some(Flaw::TurnsBack(at)),
            0 if !self.collinear => Some(Flaw::Straight(at)),
            _ => None,
        };
        let concave = || {
            let inward = self
                .convex
                .then(|| if is_clockwise(ring) { 1 } else { -1 })?;
            let (at, _) = corners().find(|&(_, [a, b, c])| turn(a, b, c) == inward)?;
            Some(Flaw::Concave(at))
        };
        first_repeat(ring)
            .map(Flaw::Repeats)
            .or_else(|| corners().find_map(on_line))
            .or_else(|| touching_sides(ring).map(Flaw::SidesTouch))
            .or_else(concave)
    }
}
