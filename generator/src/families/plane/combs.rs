//! Polygons that use nearly every lattice point of their box. Their teeth point up.

use super::transforms::stretch;
use crate::geometry::{Point, gcd, vector};

/// The most vertices of a [`zigzag`].
pub(super) fn zigzag_capacity([width, height]: Point) -> u64 {
    match width.min(height) {
        ..2 => 0,
        _ => (width as u64 / 2 * 2)
            .saturating_mul(height as u64)
            .saturating_add(2),
    }
}

/// A comb whose teeth zigzag side by side, so that no three neighbours lie in line. It has at least
/// five vertices.
pub(super) fn zigzag(n: usize, size: Point) -> Option<Vec<Point>> {
    if n < 5 || n as u64 > zigzag_capacity(size) {
        return None;
    }
    // The teeth share out all but two vertices. A tooth with an odd share ends in a point.
    let shared = n as i64 - 2;
    let square = (shared.isqrt() / 2).clamp(1, size[0] / 2);
    let teeth = square.max((shared - 1) / (2 * size[1]) + 1);
    let mut ring = vec![[0, 0]];
    for tooth in 0..teeth {
        let share = Some((shared + tooth) / teeth).filter(|&share| share >= 3)?;
        ring.extend((1..=(share + 1) / 2).map(|y| [2 * tooth + y % 2, y]));
        ring.extend((1..=share / 2).rev().map(|y| [2 * tooth + 1 + y % 2, y]));
    }
    ring.push([2 * teeth - 1, 0]);
    Some(ring)
}

/// The most vertices of a [`straight`] comb.
pub(super) fn straight_capacity([width, height]: Point, convex: bool) -> u64 {
    let rectangle = 2 * (width + height) as u64;
    match (width, height) {
        (0, _) | (_, 0) => 0,
        (1.., 2..) if !convex => {
            let columns = (width as u64).div_ceil(2) * 2;
            columns.saturating_mul(height as u64 + 1)
        }
        _ => rectangle,
    }
}

/// A comb with vertices along its straight sides, or a rectangle if it must be convex. It has at
/// least four vertices.
pub(super) fn straight(n: usize, size: Point, convex: bool) -> Option<Vec<Point>> {
    if n < 4 || n as u64 > straight_capacity(size, convex) {
        return None;
    }
    let [width, height] = size;
    let teeth = if convex || height < 2 {
        1
    } else {
        ((width + 1) / 2).min(n as i64 / 4)
    };
    let tooth = |x: i64| [[x, 1], [x, height], [x + 1, height], [x + 1, 1]];
    let mut ring = Vec::from_iter((0..teeth).flat_map(|index| tooth(2 * index)));
    for end in [0, ring.len() - 1] {
        ring[end][1] = 0;
    }
    subdivide(&stretch(ring, size), n)
}

/// Adds lattice points of the sides as vertices, until there are `n`. `None` if there are too few.
pub(super) fn subdivide(ring: &[Point], n: usize) -> Option<Vec<Point>> {
    let side = |at: usize| vector(ring[at], ring[(at + 1) % ring.len()]);
    let steps = Vec::from_iter((0..ring.len()).map(|at| gcd(side(at)[0], side(at)[1])));
    // The sides with the fewest points take their share first, and leave the rest to the others.
    let mut order = Vec::from_iter(0..ring.len());
    order.sort_by_key(|&at| steps[at]);
    let (mut shares, mut left) = (vec![0; ring.len()], n as i64);
    for (at, sides) in order.into_iter().zip((1..=ring.len() as i64).rev()) {
        shares[at] = steps[at].min(left / sides);
        left -= shares[at];
    }
    let along = |at: usize| {
        let stride = side(at).map(|part| part / steps[at] * (steps[at] / shares[at]));
        (0..shares[at]).map(move |count| [0, 1].map(|axis| ring[at][axis] + count * stride[axis]))
    };
    (left == 0).then(|| (0..ring.len()).flat_map(along).collect())
}
