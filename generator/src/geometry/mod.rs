//! Exact tests on points with integer coordinates.

mod polygon;
mod sweep;

use std::cmp::Ordering;

pub(crate) use polygon::{Flaw, PolygonRules, is_clockwise};

/// x, then y. Also a vector.
pub(crate) type Point = [i64; 2];

/// No coordinate is farther from zero. So a difference fits in 64 bits, and a cross product in 128.
pub(crate) const MOST_COORDINATE: i64 = 1_000_000_000_000_000_000;

/// The most points that [`three_in_line`] is given. It then takes a few seconds.
pub(crate) const MOST_IN_GENERAL_POSITION: u64 = 10_000;

/// The vector that leads `from` one point `to` another.
#[inline]
pub(crate) fn vector(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

#[inline]
pub(crate) fn cross(u: Point, v: Point) -> i128 {
    i128::from(u[0]) * i128::from(v[1]) - i128::from(u[1]) * i128::from(v[0])
}

/// 1 if the way from `a` through `b` to `c` turns left, -1 if it turns right, and 0 on a line.
#[inline]
pub(crate) fn turn(a: Point, b: Point, c: Point) -> i128 {
    cross(vector(a, b), vector(a, c)).signum()
}

/// Orders vectors other than zero counter-clockwise, starting just after straight down.
pub(crate) fn by_angle(u: &Point, v: &Point) -> Ordering {
    let halves = (*u < [0, 0]).cmp(&(*v < [0, 0]));
    halves.then_with(|| 0.cmp(&cross(*u, *v)))
}

/// The greatest common divisor of two magnitudes.
pub(crate) fn gcd(a: i64, b: i64) -> i64 {
    let (mut a, mut b) = (a.abs(), b.abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Each point with its index, from left to right and then upward.
fn sorted(points: &[Point]) -> Vec<(Point, usize)> {
    let mut sorted = Vec::from_iter(points.iter().copied().zip(0..));
    sorted.sort_unstable();
    sorted
}

/// The first point that equals an earlier one: the indices of both, ascending. O(n log n).
pub(crate) fn first_repeat(points: &[Point]) -> Option<[usize; 2]> {
    let sorted = sorted(points);
    let equal = sorted.windows(2).filter(|two| two[0].0 == two[1].0);
    let pairs = equal.map(|two| [two[0].1, two[1].1]);
    pairs.min_by_key(|pair| pair[1])
}

/// The indices of three points on a line, ascending. No two points may be equal. O(n²), or
/// O(n² log n) if slopes differ by less than 2^-64.
pub(crate) fn three_in_line(points: &[Point]) -> Option<[usize; 3]> {
    let (sorted, mut slopes) = (sorted(points), foldhash::HashSet::default());
    sorted
        .iter()
        .enumerate()
        .find_map(|(rank, &(from, first))| {
            let rays = sorted[rank + 1..]
                .iter()
                .map(|&(to, index)| (vector(from, to), index));
            // Equal slopes round alike. So only a repeat among the rounded ones needs a closer look.
            let rounded = |[x, y]: Point| (i128::from(y) << 64).checked_div(x.into());
            slopes.clear();
            rays.clone()
                .find(|&(ray, _)| !slopes.insert(rounded(ray)))?;
            // The later points lie in a half-plane, where the cross product alone orders directions.
            let mut rays = Vec::from_iter(rays);
            rays.sort_unstable_by(|a, b| 0.cmp(&cross(a.0, b.0)));
            let two = rays.windows(2).find(|two| cross(two[0].0, two[1].0) == 0)?;
            let mut three = [first, two[0].1, two[1].1];
            three.sort_unstable();
            Some(three)
        })
}

/// Whether a new point equals one of the others, or lies on a line with two of them. O(n²).
pub(crate) fn is_in_line(new: Point, others: &[Point]) -> bool {
    let mut each = others.iter().enumerate();
    each.any(|(index, &a)| a == new || others[..index].iter().any(|&b| turn(a, b, new) == 0))
}
