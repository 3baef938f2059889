//! Affine maps that spread a figure over its box. They keep lines, convexity and simplicity.
//!
//! The figure may lie anywhere, but must not be wider or higher than the box.

use crate::geometry::Point;
use crate::stream::Stream;

/// Moves a figure until it touches both axes. Returns its width and its height.
pub(super) fn to_origin(points: &mut [Point]) -> Point {
    [0, 1].map(|axis| {
        let least = points.iter().map(|point| point[axis]).min().unwrap_or(0);
        points.iter_mut().for_each(|point| point[axis] -= least);
        points.iter().map(|point| point[axis]).max().unwrap_or(0)
    })
}

/// Moves a figure to a random place in the box, and may mirror it along each axis.
pub(super) fn scatter(mut points: Vec<Point>, size: Point, stream: &mut Stream) -> Vec<Point> {
    let own = to_origin(&mut points);
    for axis in 0..2 {
        let (shift, mirrored) = (stream.between(0, size[axis] - own[axis]), stream.one_in(2));
        for point in &mut points {
            point[axis] = shift
                + if mirrored {
                    own[axis] - point[axis]
                } else {
                    point[axis]
                };
        }
    }
    points
}

/// Multiplies x and y, each by as much as fits.
pub(super) fn stretch(points: Vec<Point>, size: Point) -> Vec<Point> {
    scale(points, size, |factors| factors)
}

/// Multiplies x and y by one factor, which also keeps angles and circles.
pub(super) fn enlarge(points: Vec<Point>, size: Point) -> Vec<Point> {
    scale(points, size, |[x, y]| [x.min(y); 2])
}

fn scale(mut points: Vec<Point>, size: Point, choose: fn(Point) -> Point) -> Vec<Point> {
    let own = to_origin(&mut points);
    let factors = choose([0, 1].map(|axis| size[axis].checked_div(own[axis]).unwrap_or(i64::MAX)));
    for point in &mut points {
        *point = [0, 1].map(|axis| point[axis] * factors[axis]);
    }
    points
}

/// Shears a small figure until it is as long as the box. All areas stay as they are. So cross
/// products stay tiny while their terms become huge, and floating point gets their signs wrong.
pub(super) fn flatten(mut points: Vec<Point>, size: Point, stream: &mut Stream) -> Vec<Point> {
    let mut own = to_origin(&mut points).map(|length| length.max(1));
    let (mut rows, mut axis, mut stuck) = ([[1, 0], [0, 1]], stream.index(2), 0);
    while stuck < 3 {
        let room = (size[axis] - own[axis]).max(0) / own[1 - axis];
        let factor = if stuck > 0 {
            room
        } else {
            room.min(stream.between(1, 2))
        };
        own[axis] += factor * own[1 - axis];
        rows[axis] = [0, 1].map(|part| rows[axis][part] + factor * rows[1 - axis][part]);
        stuck += u32::from(factor == 0);
        axis = 1 - axis;
    }
    for point in &mut points {
        *point = rows.map(|[a, b]| a * point[0] + b * point[1]);
    }
    points
}

/// Exchanges x and y.
pub(super) fn transpose([x, y]: Point) -> Point {
    [y, x]
}
