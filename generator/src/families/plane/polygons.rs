//! Families of simple polygons.
//!
//! A family may not fit its box, and a random one may come out with a flaw in a small box. So each
//! ring is checked. The last resort is a polygon that is legal by construction and needs least room.

use super::circles::circle;
use super::points::distinct;
use super::transforms::{flatten, scatter, stretch, transpose};
use super::{any_point, combs, convex, lattice_points, some_of, spots};
use crate::families::table::families;
use crate::geometry::{Point, PolygonRules, by_angle, turn, vector};
use crate::stream::Stream;

families! {
    Polygons "polygon" "the shape of polygons" unmade 10 {
        Parallel "parallel" 1 "a convex polygon with parallel sides",
        Random "random" 0 "random polygon",
        Convex "convex" 3 "convex polygon",
        Circle "circle" 2 "a polygon in a circle",
        Star "star" 3 "star-shaped polygon",
        Comb "comb" 2 "a comb with long teeth",
        Zigzag "zigzag" 1 "a comb with zigzag teeth",
        Spiral "spiral" 2 "spiral polygon",
        Thin "thin" 2 "a long thin polygon",
        AxisParallel "axis-parallel" 3 "sides parallel to the axes",
        Collinear "collinear" 3 "many neighbours in line",
    }
}

/// The most vertices that a comb can have in a box.
pub(crate) fn comb_capacity(rules: PolygonRules, size: Point) -> u64 {
    let upright = |size: Point| {
        let zigzag = if rules.convex {
            0
        } else {
            combs::zigzag_capacity(size)
        };
        let straight = rules
            .collinear
            .then(|| combs::straight_capacity(size, rules.convex));
        zigzag.max(straight.unwrap_or(0))
    };
    upright(size).max(upright(transpose(size)))
}

/// Whether every family can put a polygon of `n` vertices, at least three, in a box.
pub(crate) fn fits(rules: PolygonRules, n: u64, size: Point) -> bool {
    n <= comb_capacity(rules, size) || convex::fits(n, size)
}

/// A polygon that needs little room, in either direction. It exists if it [`fits`].
pub(crate) fn compact(rules: PolygonRules, n: usize, size: Point) -> Option<Vec<Point>> {
    let zigzag = |size| combs::zigzag(n, size).filter(|_| !rules.convex);
    let straight = |size| combs::straight(n, size, rules.convex).filter(|_| rules.collinear);
    either_way(size, zigzag)
        .or_else(|| convex::compact(n, size))
        .or_else(|| either_way(size, straight))
}

/// A figure as it is built, or else turned on its side.
fn either_way(size: Point, build: impl Fn(Point) -> Option<Vec<Point>>) -> Option<Vec<Point>> {
    build(size).or_else(|| Some(build(transpose(size))?.into_iter().map(transpose).collect()))
}

impl Polygons {
    /// A polygon of `n` vertices in either direction. It must [fit](fits).
    pub(crate) fn build(
        self,
        rules: PolygonRules,
        n: usize,
        size: Point,
        stream: &mut Stream,
    ) -> Option<Vec<Point>> {
        use Polygons::{Circle, Collinear, Convex, Parallel, Star, Thin};
        let may_be_convex = matches!(self, Parallel | Circle | Thin | Collinear);
        let own = if rules.convex && !may_be_convex {
            Convex
        } else {
            self
        };
        let other = if rules.convex || matches!(own, Convex | Circle) {
            Parallel
        } else {
            Star
        };
        // A small ring is cheap to draw again, and in a small box it often has a flaw.
        let attempts = std::iter::repeat_n(own, (64 / n).clamp(1, 8));
        let legal = attempts.chain([other]).find_map(|family| {
            let ring = match stream.one_in(2) {
                true => family.propose(rules, n, size, stream)?,
                false => {
                    let ring = family.propose(rules, n, transpose(size), stream)?;
                    ring.into_iter().map(transpose).collect()
                }
            };
            rules.flaw(&ring).is_none().then_some(ring)
        });
        let ring = legal.or_else(|| Some(stretch(compact(rules, n, size)?, size)))?;
        let mut ring = scatter(ring, size, stream);
        ring.rotate_left(stream.index(n));
        Some(ring)
    }

    /// A ring of `n` points that is no larger than the box.
    fn propose(
        self,
        rules: PolygonRules,
        n: usize,
        size: Point,
        stream: &mut Stream,
    ) -> Option<Vec<Point>> {
        match self {
            Polygons::Parallel => Some(stretch(convex::compact(n, size)?, size)),
            Polygons::Random => partition(n, size, stream),
            Polygons::Convex => convex::random(n, size, stream),
            Polygons::Circle => some_of(&circle(n, size), n, stream),
            Polygons::Star => star(n, size, stream),
            Polygons::Comb => comb(n, size, stream),
            Polygons::Zigzag => Some(stretch(combs::zigzag(n, size)?, size)),
            Polygons::Spiral => spiral(n, size),
            Polygons::AxisParallel => skyline(n, size, stream),
            Polygons::Collinear if rules.collinear && n > 3 => {
                // After this enlargement, each side alone has room for all the vertices.
                let (factor, corners) = (n as i64, 3 + stream.any_magnitude(n as u64 - 4));
                let small = size.map(|length| length / factor);
                if !fits(rules, corners, small) {
                    return combs::straight(n, size, rules.convex);
                }
                let ring = Polygons::Random.build(rules, corners as usize, small, stream)?;
                let ring = ring
                    .into_iter()
                    .map(|point| point.map(|part| part * factor));
                combs::subdivide(&Vec::from_iter(ring), n)
            }
            Polygons::Thin | Polygons::Collinear => {
                Some(flatten(compact(rules, n, size)?, size, stream))
            }
        }
    }
}

/// A polygon through random points. A random point and a line through it split the points between
/// two vertices into two convex parts, and so on. Expected O(n log n).
///
/// Auer and Held, "Heuristics for the Generation of Random Polygons" (1996).
fn partition(n: usize, size: Point, stream: &mut Stream) -> Option<Vec<Point>> {
    let has_room = n as u64 <= lattice_points(size);
    let points = has_room.then(|| distinct(Vec::new(), n, size, stream))?;
    let (first, second, rest) = (points[0], points[1], points[2..].iter());
    let (left, right): (Vec<Point>, _) = rest.partition(|&&point| turn(first, second, point) > 0);
    let (mut pending, mut ring) = (
        vec![(second, first, left), (first, second, right)],
        Vec::new(),
    );
    while let Some((from, to, mut between)) = pending.pop() {
        let Some(pivot) = between.pop() else {
            ring.push(from);
            continue;
        };
        // Coordinates are doubled, so that the line can pass midway between the two vertices.
        let (doubled, midway) = (
            |point: Point| point.map(|x| 2 * x),
            [from[0] + to[0], from[1] + to[1]],
        );
        let side = |point: Point| turn(doubled(pivot), midway, doubled(point));
        let own = side(from);
        let (before, after) = between.iter().partition(|&&point| side(point) == own);
        pending.extend([(pivot, to, after), (from, pivot, before)]);
    }
    Some(ring)
}

/// Random points in order around the centre. There are spare ones, to avoid neighbours in line.
fn star(n: usize, size: Point, stream: &mut Stream) -> Option<Vec<Point>> {
    let centre = size.map(|length| length / 2);
    let mut rays = Vec::from_iter((0..3 * n).map(|_| vector(centre, any_point(size, stream))));
    rays.retain(|&ray| ray != [0, 0]);
    rays.sort_by(by_angle);
    rays.dedup_by(|a, b| by_angle(a, b).is_eq());
    let start = |vertex: usize| (vertex as u64 * rays.len() as u64 / n as u64) as usize;
    let mut ring = Vec::new();
    for vertex in 0..n {
        let bends =
            |&&ray: &&Point| vertex < 2 || turn(ring[vertex - 2], ring[vertex - 1], ray) != 0;
        ring.push(*rays[start(vertex)..start(vertex + 1)].iter().find(bends)?);
    }
    Some(ring)
}

/// Pointed teeth that are as high as the box. A horizontal line crosses nearly every side.
fn comb(n: usize, [width, height]: Point, stream: &mut Stream) -> Option<Vec<Point>> {
    let xs = Some(spots(n - 2, width, stream)).filter(|xs| xs.len() == n - 2 && height > 1)?;
    let teeth = xs.into_iter().zip([height, 1].into_iter().cycle());
    Some(teeth.map(Point::from).chain([[width, 0], [0, 0]]).collect())
}

/// A narrow band that winds around the centre, with a quarter turn at each vertex.
fn spiral(n: usize, size: Point) -> Option<Vec<Point>> {
    let corner = |index: usize, inset: i64| {
        let signs = [[1, 1], [-1, 1], [-1, -1], [1, -1]][index % 4];
        signs.map(|sign| sign * (index as i64 + 3 - inset))
    };
    let outward = (0..n.div_ceil(2)).map(|index| corner(index, 0));
    let inward = (0..n / 2).rev().map(|index| corner(index, 2));
    let fits = n as i64 + 4 <= size[0].min(size[1]);
    fits.then(|| stretch(outward.chain(inward).collect(), size))
}

/// Columns that reach up and down from the middle. With an odd `n`, one corner is cut off.
fn skyline(n: usize, [width, height]: Point, stream: &mut Stream) -> Option<Vec<Point>> {
    let lower = n.div_ceil(2) / 2;
    let upper = n.div_ceil(2) - lower;
    let xs = Some(spots(upper + 1, width, stream)).filter(|xs| xs.len() > upper && height > 2)?;
    let mut outline = |columns: usize, least: i64, count: i64| {
        let (mut level, mut corners) = (stream.between(0, count - 1), Vec::new());
        for column in 0..columns {
            level = (level + stream.between(1, count - 1)) % count;
            let end = if column + 1 == columns {
                upper
            } else {
                column + 1
            };
            corners.extend([[xs[column], least + level], [xs[end], least + level]]);
        }
        corners
    };
    let half = (height + 1) / 2;
    let mut ring = outline(lower, 0, half);
    ring.extend(outline(upper, half, height + 1 - half).into_iter().rev());
    ring.truncate(n);
    Some(ring)
}
