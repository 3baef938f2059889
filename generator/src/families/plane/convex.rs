//! Strictly convex polygons. Any of their vertices, in order, make such a polygon too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::some_of;
use super::transforms::to_origin;
use crate::geometry::{Point, by_angle};
use crate::stream::Stream;

/// Up to `count` vectors, no two of them parallel, whose widths and heights add up to at most the
/// size. The shortest come first, from the Stern-Brocot tree. O(count log count).
///
/// The C++ of a look-alike makes the same choices, so that it fits wherever this does.
fn directions(count: u64, size: Point) -> Vec<Point> {
    if size.contains(&0) {
        return Vec::new();
    }
    let unit = (size[0].min(size[1]) / 1024).max(1);
    let [y_cost, x_cost] = size.map(|length| (length / unit).min(1 << 30));
    let between = |low: Point, high: Point| {
        let cost = (low[0] + high[0]) * x_cost + (low[1] + high[1]) * y_cost;
        Reverse((cost, low, high))
    };
    let (mut found, mut room) = (vec![[1, 0], [0, 1]], size.map(|length| length - 1));
    let mut waiting = BinaryHeap::from([between([1, 0], [0, 1])]);
    while (found.len() as u64) < count
        && let Some(Reverse((_, low, high))) = waiting.pop()
    {
        let [x, y] = [low[0] + high[0], low[1] + high[1]];
        for direction in [[x, y], [-x, y]] {
            if (found.len() as u64) < count && x <= room[0] && y <= room[1] {
                found.push(direction);
                room = [room[0] - x, room[1] - y];
            }
        }
        if x <= room[0] && y <= room[1] {
            waiting.extend([between(low, [x, y]), between([x, y], high)]);
        }
    }
    found
}

/// The most vertices that [`compact`] can make in a box. Counting stops when there are `enough`.
pub(crate) fn capacity(size: Point, enough: u64) -> u64 {
    2 * directions(enough.div_ceil(2), size).len() as u64
}

/// Whether [`compact`] certainly succeeds. It takes no time, but gives up 30% of the capacity.
pub(crate) fn surely_fits(n: u64, [width, height]: Point) -> bool {
    let cube = u128::from(n).saturating_pow(3);
    n <= 2 * (width.min(height) as u64 + 1) && cube <= 16 * width as u128 * height as u128
}

pub(super) fn fits(n: u64, size: Point) -> bool {
    surely_fits(n, size) || n <= capacity(size, n)
}

/// About the smallest polygon of `n` vertices. Its opposite sides are parallel.
pub(super) fn compact(n: usize, size: Point) -> Option<Vec<Point>> {
    let directions = directions(n.div_ceil(2) as u64, size).into_iter();
    let mut ring = ring(directions.flat_map(|[x, y]| [[x, y], [-x, -y]]).collect());
    (ring.len() >= n).then(|| {
        ring.truncate(n);
        ring
    })
}

/// A random polygon. `None` in a box so small that too many of the sides come out parallel.
///
/// Valtr, "Probability that n random points are in convex position" (1995).
pub(super) fn random(n: usize, size: Point, stream: &mut Stream) -> Option<Vec<Point>> {
    let [xs, ys] = size.map(|greatest| {
        let mut stops = Vec::from_iter((0..n + n / 2).map(|_| stream.between(0, greatest)));
        stops.sort_unstable();
        // Each stop is passed either on the way out, or on the way back.
        let (mut route, back): (Vec<i64>, Vec<i64>) = stops.iter().partition(|_| stream.one_in(2));
        route.extend(back.into_iter().rev());
        let step = |at: usize| route[(at + 1) % route.len()] - route[at];
        let mut steps = Vec::from_iter((0..route.len()).map(step));
        stream.shuffle(&mut steps);
        steps
    });
    let sides = xs.into_iter().zip(ys).map(Point::from);
    some_of(&ring(sides.collect()), n, stream).filter(|_| !size.contains(&0))
}

/// The corners of the convex figure with these sides, which add up to zero.
fn ring(mut sides: Vec<Point>) -> Vec<Point> {
    sides.retain(|&side| side != [0, 0]);
    sides.sort_unstable_by(by_angle);
    let mut at = [0, 0];
    let parallel = sides.chunk_by(|a, b| by_angle(a, b).is_eq());
    let mut corners = Vec::from_iter(parallel.map(|parts| {
        at = parts
            .iter()
            .fold(at, |[x, y], part| [x + part[0], y + part[1]]);
        at
    }));
    to_origin(&mut corners);
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_bound_never_passes_the_capacity() {
        let lengths = || (0..40).chain((4..34).map(|step| 10 * 3i64.pow(step) / 2i64.pow(step)));
        for size in lengths().flat_map(|width| lengths().map(move |height| [width, height])) {
            assert!(!surely_fits(capacity(size, u64::MAX) + 1, size), "{size:?}");
        }
        assert!(!surely_fits(
            capacity([2 * 10i64.pow(18), 999], u64::MAX) + 1,
            [1 << 61, 999]
        ));
    }
}
