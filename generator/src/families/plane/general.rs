//! Points of which no three lie on a line.
//!
//! Modulo a prime, a line meets a parabola or a hyperbola in at most two points.

use super::transforms::stretch;
use super::{convex, lattice_points, some_of, spots};
use crate::families::divisors::prime_near;
use crate::geometry::Point;
use crate::model::Bounds;
use crate::stream::Stream;

/// In a box that is wider and higher than this, the hyperbola has more points than a convex polygon.
const THIN: i64 = 100;

/// The greatest prime up to `most`, or 1.
fn prime_up_to(most: i64) -> i64 {
    prime_near(most.max(1), Bounds::new(1, most.max(1)))
}

/// The most points that [`construct`] can make in a box. Counting may stop when there are `enough`.
pub(crate) fn capacity(size: Point, enough: u64) -> u64 {
    let side = size[0].min(size[1]) + 1;
    let on_hyperbola = match side {
        ..6 => 0,
        _ if enough <= side as u64 && side > THIN => return enough,
        _ => 3 * (prime_up_to(side / 2) as u64 - 1),
    };
    let on_line = lattice_points(size).min(2);
    convex::capacity(size, enough)
        .max(on_hyperbola)
        .max(on_line)
}

/// `n` points, at least three, that look as random as the box allows.
pub(super) fn construct(n: usize, size: Point, stream: &mut Stream) -> Option<Vec<Point>> {
    let points = parabola(n, size, stream)
        .or_else(|| hyperbola(n, size, stream))
        .or_else(|| convex::compact(n, size))?;
    Some(stretch(points, size))
}

/// Up to p points in a square with p on a side. This is due to Erdős.
fn parabola(n: usize, size: Point, stream: &mut Stream) -> Option<Vec<Point>> {
    let prime = Some(prime_up_to(size[0].min(size[1]) + 1)).filter(|&prime| n as i64 <= prime)?;
    let factors = [1, 0, 0].map(|least| i128::from(stream.between(least, prime - 1)));
    let point = |x: i64| {
        let horner = |y: i128, &factor: &i128| (y * i128::from(x) + factor) % i128::from(prime);
        [x, factors.iter().fold(0, horner) as i64]
    };
    Some(spots(n, prime - 1, stream).into_iter().map(point).collect())
}

/// Up to 3(p - 1) points in a square with 2p on a side. Each point of xy = k has four copies
/// there, and the one nearest to the centre is left out.
///
/// Hall, Jackson, Sudbery and Wild, "Some advances in the no-three-in-line problem" (1975).
fn hyperbola(n: usize, size: Point, stream: &mut Stream) -> Option<Vec<Point>> {
    let prime = prime_up_to((size[0].min(size[1]) + 1) / 2);
    if prime < 3 || n as i64 > 3 * (prime - 1) {
        return None;
    }
    let (product, half) = (stream.between(1, prime - 1), prime / 2);
    let (mut inverses, mut points) = (vec![0, 1], Vec::new());
    for x in 2..prime {
        inverses.push((prime - prime / x) * inverses[(prime % x) as usize] % prime);
    }
    for x in 1..prime {
        let y = product * inverses[x as usize] % prime;
        let outer_x = if x <= half { x + prime } else { x - prime };
        let [inner_y, outer_y] = if y <= half {
            [y + prime, y]
        } else {
            [y, y + prime]
        };
        points.extend([[outer_x, inner_y], [x, outer_y], [outer_x, outer_y]]);
    }
    some_of(&points, n, stream)
}
