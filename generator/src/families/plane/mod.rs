//! Families of points and polygons.
//!
//! Each is built in a box from the origin to the corner `size`, and is then moved into its area.

mod circles;
mod combs;
pub(crate) mod convex;
pub(crate) mod general;
pub(crate) mod points;
pub(crate) mod polygons;
mod transforms;

use super::table::families;
use super::values::fill_uniform_distinct;
use crate::geometry::Point;
use crate::model::Bounds;
use crate::stream::Stream;

families! {
    Spread "area" "the part of their range that points and polygons use" unmade 6 {
        Tight "tight" 4 "packed tightly near the origin",
        Whole "whole" 0 "over the whole range",
        Small "small" 4 "coordinates no larger than their count",
        Scaled "scaled" 3 "coordinates below a random limit",
        Far "far" 1 "close together in a far corner",
    }
}

/// The bounds of x, and those of y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area(pub(crate) [Bounds; 2]);

impl Area {
    /// Its width and its height. A single point has the size `[0, 0]`.
    pub(crate) fn size(self) -> Point {
        self.0.map(|bounds| bounds.width() as i64)
    }

    pub(crate) fn clamp(self, point: Point) -> Point {
        [0, 1].map(|axis| self.0[axis].clamp(point[axis]))
    }

    /// Moves points here from the box that starts at the origin.
    pub(crate) fn place(self, points: &mut [Point]) {
        for point in points {
            *point = [0, 1].map(|axis| self.0[axis].least + point[axis]);
        }
    }

    /// The part within `reach` of the origin, or of the greatest corner if `far`. It grows until
    /// its size is `enough`, or until it is the whole area.
    pub(crate) fn part(self, mut reach: u64, far: bool, enough: impl Fn(Point) -> bool) -> Area {
        loop {
            let part = Area(self.0.map(|bounds| match far {
                true => Bounds::new(bounds.below_greatest(reach), bounds.greatest),
                false => bounds.near_zero(reach),
            }));
            if part == self || enough(part.size()) {
                return part;
            }
            reach += reach / 4 + 1;
        }
    }
}

impl Spread {
    /// The [`Area::part`] of `whole` that is this wide for `n` points.
    pub(crate) fn reach(self, whole: Area, n: u64, stream: &mut Stream) -> u64 {
        let widest = whole.0[0].width().max(whole.0[1].width());
        match self {
            Spread::Tight => 1 + stream.up_to(1),
            Spread::Whole => widest,
            Spread::Small | Spread::Far => n,
            Spread::Scaled => stream.any_magnitude(widest),
        }
    }
}

/// How many points a box holds.
pub(crate) fn lattice_points([width, height]: Point) -> u64 {
    (width as u64 + 1).saturating_mul(height as u64 + 1)
}

fn any_point(size: Point, stream: &mut Stream) -> Point {
    size.map(|greatest| stream.between(0, greatest))
}

/// Different numbers in `0..=greatest`, ascending: `count` of them, or all if there are fewer.
fn spots(count: usize, greatest: i64, stream: &mut Stream) -> Vec<i64> {
    let mut spots = vec![0; (count as u64).min(greatest as u64 + 1) as usize];
    fill_uniform_distinct(&mut spots, Bounds::new(0, greatest), stream);
    spots.sort_unstable();
    spots
}

/// `count` of the points, in their order. `None` if there are fewer.
fn some_of(points: &[Point], count: usize, stream: &mut Stream) -> Option<Vec<Point>> {
    let last = (points.len().checked_sub(1)).filter(|_| count <= points.len())?;
    let places = spots(count, last as i64, stream).into_iter();
    Some(places.map(|place| points[place as usize]).collect())
}
