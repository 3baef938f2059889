//! Lattice points that lie exactly on one circle.
//!
//! A prime of the form 4k + 1 is the norm of a Gaussian integer. In a product of such integers, each
//! factor may be replaced by its conjugate, and all these products have the same distance from zero.

use super::transforms::enlarge;
use crate::geometry::{Point, by_angle};

/// Each prefix of this gives about as many points as its product allows.
const PRIMES: [i64; 24] = [
    5, 5, 13, 17, 29, 37, 41, 5, 53, 61, 13, 73, 89, 97, 101, 109, 113, 137, 17, 149, 157, 173,
    181, 193,
];

/// Points of a circle in the box, in order around it: `wanted` or more, if it has that many.
pub(super) fn circle(wanted: usize, size: Point) -> Vec<Point> {
    let radius = i128::from(size[0].min(size[1]) / 2);
    if radius == 0 {
        return Vec::new();
    }
    let (mut points, mut norm) = (vec![[1, 0], [0, 1], [-1, 0], [0, -1]], 1);
    for prime in PRIMES {
        if points.len() >= wanted || norm > radius * radius / i128::from(prime) {
            continue;
        }
        norm *= i128::from(prime);
        let mut pairs = (1..).map(|a| [a, (prime - a * a).isqrt()]);
        let squares = pairs.find(|[a, b]| a * a + b * b == prime);
        let [a, b] = squares.expect("such a prime is a sum of two squares");
        let products = |&[x, y]: &Point| [b, -b].map(|b| [x * a - y * b, x * b + y * a]);
        points = points.iter().flat_map(products).collect();
        points.sort_unstable();
        points.dedup();
    }
    points.sort_unstable_by(by_angle);
    enlarge(points, size)
}
