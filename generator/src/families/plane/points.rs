//! Families of points.
//!
//! A family proposes points, and those that the rules allow are kept. What is then missing is filled
//! in at random, so every family meets every count.

use std::collections::HashSet;

use super::circles::circle;
use super::transforms::{enlarge, flatten, scatter, stretch};
use super::{any_point, convex, general, lattice_points, some_of, spots};
use crate::families::table::families;
use crate::geometry::{Point, is_in_line};
use crate::stream::Stream;

/// Up to this many points are tested one by one for lying in line.
pub(crate) const FEW_POINTS: usize = 32;

families! {
    Points "points" "the pattern of points" unmade 10 {
        Lattice "lattice" 2 "a square lattice",
        Uniform "uniform" 0 "uniform points",
        Row "row" 1 "points on a horizontal line",
        Column "column" 1 "points on a vertical line",
        Slanted "slanted" 2 "points on a slanted line",
        Thin "thin" 2 "points nearly on a line",
        Circle "circle" 2 "points on a circle",
        Convex "convex" 2 "points in convex position",
        Clusters "clusters" 2 "points in clusters",
        Corners "corners" 2 "points in the corners of the range",
        Border "border" 2 "points on the border of the range",
    }
}

/// What a spec promises about points. Each promise includes the one before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Position {
    Any,
    Distinct,
    NoThreeInLine,
}

impl Position {
    /// Whether every family can put `n` points in a box.
    pub(crate) fn fits(self, n: u64, size: Point) -> bool {
        match self {
            Position::Any => true,
            Position::Distinct => n <= lattice_points(size),
            Position::NoThreeInLine => n <= general::capacity(size, n),
        }
    }
}

impl Points {
    /// `n` points, at least one, in no special order. They must [fit](Position::fits).
    pub(crate) fn build(
        self,
        position: Position,
        n: usize,
        size: Point,
        stream: &mut Stream,
    ) -> Option<Vec<Point>> {
        if position == Position::NoThreeInLine && n > 2 {
            return Some(scatter(
                self.in_general_position(n, size, stream)?,
                size,
                stream,
            ));
        }
        let mut points = scatter(self.propose(n, size, stream), size, stream);
        if position != Position::Any {
            return Some(distinct(points, n, size, stream));
        }
        let proposed = points.len();
        while points.len() < n {
            points.push(match proposed {
                0 => any_point(size, stream),
                _ => points[stream.index(proposed)],
            });
        }
        Some(points)
    }

    /// Up to `n` points, which may repeat, in a figure no larger than the box.
    fn propose(self, n: usize, size: Point, stream: &mut Stream) -> Vec<Point> {
        let count = n as i64;
        match self {
            Points::Uniform => Vec::new(),
            Points::Lattice => enlarge(lattice(count, (count - 1).isqrt() + 1, size), size),
            Points::Row => line(n, [1, 0], size[0], stream),
            Points::Column => line(n, [0, 1], size[1], stream),
            Points::Slanted => {
                let step =
                    size.map(|length| stream.any_magnitude((length / count) as u64).max(1) as i64);
                line(n, step, (size[0] / step[0]).min(size[1] / step[1]), stream)
            }
            Points::Thin => flatten(lattice(count, (count + 1) / 2, size), size, stream),
            Points::Circle => {
                let all = circle(n, size);
                some_of(&all, n, stream).unwrap_or(all)
            }
            Points::Convex => {
                let most = match convex::surely_fits(n as u64, size) {
                    true => n,
                    false => n.min(convex::capacity(size, n as u64) as usize),
                };
                let compact = || Some(stretch(convex::compact(most, size)?, size));
                convex::random(most, size, stream)
                    .or_else(compact)
                    .unwrap_or_default()
            }
            Points::Clusters => {
                let clusters = 2 + stream.any_magnitude(n.isqrt() as u64) as i64;
                let each = size.map(|length| length.min(2 * (count / clusters).isqrt() + 1));
                let room = [size[0] - each[0], size[1] - each[1]];
                let cluster = |index: i64| {
                    let members = lattice_points(each).min(((count + index) / clusters) as u64);
                    let [x, y] = any_point(room, stream);
                    let members = distinct(Vec::new(), members as usize, each, stream).into_iter();
                    members.map(move |[right, up]| [x + right, y + up])
                };
                (0..clusters).flat_map(cluster).collect()
            }
            Points::Corners => {
                let inward = lattice((count + 3) / 4, (count / 4).isqrt() + 1, size).into_iter();
                let mirrored = |[x, y]: Point| {
                    let [right, top] = [size[0] - x, size[1] - y];
                    [[x, y], [right, top], [right, y], [x, top]]
                };
                inward.flat_map(mirrored).take(n).collect()
            }
            Points::Border => {
                let point = |_| {
                    let (mut point, axis) = (any_point(size, stream), stream.index(2));
                    point[axis] = stream.pick(&[0, size[axis]]);
                    point
                };
                (0..n).map(point).collect()
            }
        }
    }

    /// Three points or more, with no three in line.
    fn in_general_position(self, n: usize, size: Point, stream: &mut Stream) -> Option<Vec<Point>> {
        let own = match self {
            Points::Circle | Points::Convex => Some(self.propose(n, size, stream)),
            Points::Row | Points::Column | Points::Slanted | Points::Thin => {
                let small = size.map(|length| length.min(2 * n as i64));
                general::construct(n, small, stream).map(|points| flatten(points, size, stream))
            }
            _ if n <= FEW_POINTS => {
                let mut offered = scatter(self.propose(n, size, stream), size, stream);
                offered.extend((0..4 * n).map(|_| any_point(size, stream)));
                let mut kept = Vec::new();
                for point in offered {
                    if kept.len() < n && !is_in_line(point, &kept) {
                        kept.push(point);
                    }
                }
                Some(kept)
            }
            _ => None,
        };
        own.filter(|points| points.len() == n)
            .or_else(|| general::construct(n, size, stream))
    }
}

/// Up to `count` points, row after row. A row has this many `columns` if the box allows it.
fn lattice(count: i64, columns: i64, [width, height]: Point) -> Vec<Point> {
    let columns = columns.max((count + height) / (height + 1)).min(width + 1);
    let points = (0..count).map(|index| [index % columns, index / columns]);
    points.take_while(|&[_, y]| y <= height).collect()
}

/// Up to `n` multiples of a step, none of them above `most` times the step.
fn line(n: usize, step: Point, most: i64, stream: &mut Stream) -> Vec<Point> {
    let multiples = spots(n, most, stream).into_iter();
    multiples
        .map(|times| step.map(|part| part * times))
        .collect()
}

/// Drops repeated points, and adds random ones until there are `n`. The box must hold that many.
pub(super) fn distinct(
    mut points: Vec<Point>,
    n: usize,
    size: Point,
    stream: &mut Stream,
) -> Vec<Point> {
    // Never iterated over, so the order of its hashes cannot affect the output.
    let mut seen = HashSet::with_capacity_and_hasher(n, foldhash::fast::FixedState::default());
    points.retain(|&point| seen.insert(point));
    if points.len() < n && lattice_points(size) / 2 < n as u64 {
        let mut free = lattice(lattice_points(size) as i64, size[0] + 1, size);
        free.retain(|point| !seen.contains(point));
        stream.shuffle(&mut free);
        points.extend(&free[..n - points.len()]);
    }
    while points.len() < n {
        points.extend(Some(any_point(size, stream)).filter(|&point| seen.insert(point)));
    }
    points
}
