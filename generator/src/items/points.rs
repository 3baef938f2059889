//! `points`: a line for each point, with its x and its y.

use std::collections::HashSet;

use super::kind::*;
use super::plane::{self, Plane};
use super::rows;
use crate::codegen::cpp::figures::StandIn;
use crate::families::plane::points::{FEW_POINTS, Position};
use crate::families::plane::{Area, general};
use crate::families::{Order, Points, Spread};
use crate::geometry::{MOST_IN_GENERAL_POSITION, Point, first_repeat, is_in_line, three_in_line};
use crate::model::Interval;
use crate::stream::Stream;

#[derive(Debug)]
struct PointList {
    plane: Plane,
    position: Position,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (n, plane) = (arguments.length(0)?, Plane::new("point", arguments)?);
    let position = match ["distinct", "no_three_in_line"].map(|flag| arguments.flag(flag)) {
        [_, true] => Position::NoThreeInLine,
        [true, _] => Position::Distinct,
        _ => Position::Any,
    };
    let own = plane.clone();
    let mut item = plane.item(
        PointList {
            plane: own,
            position,
        },
        &n,
    );
    if position >= Position::Distinct {
        let cause = "the ranges have too few points for them all to be distinct";
        let fit = (n.at_most(&plane.lattice_points()), cause);
        item.constraints.push(unless_none(&n, fit));
    }
    if position == Position::NoThreeInLine {
        let cause = "with so many points in these ranges, three always lie on a line";
        let fit = (plane.two_on_each_line(&n), cause);
        let most = Expr::Constant(MOST_IN_GENERAL_POSITION.into());
        let limit = (
            n.at_most(&most),
            "`no_three_in_line` has a limit of 10,000 points",
        );
        item.constraints.extend([unless_none(&n, fit), limit]);
        let capacity = |size| general::capacity(size, MOST_IN_GENERAL_POSITION).into();
        let most = plane.constant_size().map(capacity);
        item.can_be_drawn = Some(n.at_most(&most.map_or(plane.lines(), Expr::Constant)));
    }
    Ok(item)
}

impl PointList {
    fn suits(&self, point: Point, earlier: &[Point]) -> bool {
        match self.position {
            Position::Any => true,
            Position::Distinct => !earlier.contains(&point),
            Position::NoThreeInLine => !is_in_line(point, earlier),
        }
    }

    /// Replaces each point that breaks the rules by the plainest that does not. Among many points,
    /// it does not look for three in line.
    fn mend(&self, points: &mut [Point], area: Area) -> Option<()> {
        let (n, mut used) = (points.len(), HashSet::new());
        if self.position == Position::Any {
            return Some(());
        }
        let misfits = Vec::from_iter((0..n).filter(|&at| !used.insert(points[at])));
        let mut unused = plainest_first(area).filter(|point| !used.contains(point));
        for at in misfits {
            points[at] = unused.next()?;
        }
        for at in (0..n).filter(|_| self.position == Position::NoThreeInLine && n <= FEW_POINTS) {
            let offered = [points[at]]
                .into_iter()
                .chain(plainest_first(area).take(n * n));
            points[at] = offered
                .into_iter()
                .find(|&point| self.suits(point, &points[..at]))?;
        }
        Some(())
    }
}

/// The points of an area, in growing squares around the one that is nearest to the origin.
fn plainest_first(area: Area) -> impl Iterator<Item = Point> {
    let [x, y] = area.clamp([0, 0]);
    (0..=area.size()[0].max(area.size()[1])).flat_map(move |reach| {
        let [xs, ys] = area.0.map(|bounds| bounds.near_zero(reach as u64));
        let mut ring = Vec::new();
        for own in [y + reach, y - reach]
            .into_iter()
            .filter(|&own| ys.contains(own))
        {
            ring.extend((xs.least..=xs.greatest).map(|x| [x, own]));
        }
        for own in [x + reach, x - reach]
            .into_iter()
            .filter(|&own| xs.contains(own))
        {
            ring.extend((ys.least..=ys.greatest).map(|y| [own, y]));
        }
        ring.sort_unstable_by_key(|&[x, y]| (x.abs() + y.abs(), x.min(y) < 0, [x, y]));
        ring.dedup();
        ring
    })
}

/// Shuffles points, or puts them in an order by x and then y.
fn arrange(points: &mut Vec<Point>, order: Order, stream: &mut Stream) {
    if order == Order::Drawn {
        return stream.shuffle(points);
    }
    points.sort_unstable();
    let mut ranks = Vec::from_iter(0..points.len() as i64);
    order.arrange(&mut ranks, stream);
    *points = ranks
        .into_iter()
        .map(|rank| points[rank as usize])
        .collect();
}

impl Kind for PointList {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        self.plane.read(reader, id)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let points = self.plane.check(at)?;
        if self.position >= Position::Distinct
            && let Some([first, again]) = first_repeat(points)
        {
            let cause = format!("point {} is the same as point {}", again + 1, first + 1);
            return violation(2 * again, cause);
        }
        if self.position < Position::NoThreeInLine {
            return Ok(());
        } else if points.len() as u64 > MOST_IN_GENERAL_POSITION {
            let cause =
                format!("`no_three_in_line` has a limit of {MOST_IN_GENERAL_POSITION} points");
            return violation(0, cause);
        }
        three_in_line(points).map_or(Ok(()), |three| {
            let [a, b, c] = three.map(|index| index + 1);
            violation(
                2 * three[2],
                format!("points {a}, {b} and {c} lie on one line"),
            )
        })
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        rows::write(at, printer)
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Points::ID, Spread::ID, Order::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        let (position, choices) = (self.position, sampler.choices);
        let area = self
            .plane
            .area(|range| sampler.bounds(range, Interval::ANY));
        let fits = |n, size| position.fits(n, size);
        sampler.figure(id, area, fits, |n, size, stream| {
            let family = choices.get().unwrap_or(Points::Uniform);
            let mut points = family.build(position, n, size, stream)?;
            arrange(&mut points, choices.get().unwrap_or(Order::Drawn), stream);
            Some(points)
        })
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        self.plane
            .list(lister, id, |point, earlier| self.suits(point, earlier))
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        self.plane
            .rebuild(rebuilder, id, |points, area| self.mend(points, area))
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        let stand_in = match self.position {
            Position::Any => StandIn::Points,
            Position::Distinct => StandIn::DistinctPoints,
            Position::NoThreeInLine => StandIn::NoThreeInLine,
        };
        program.figure(id, &self.plane.ranges, stand_in)
    }

    fn python(&self, item: &Item) -> String {
        let arguments = self.plane.python_arguments(item);
        let [distinct, general] = [Position::Distinct, Position::NoThreeInLine]
            .map(|promise| u8::from(self.position >= promise));
        format!("points({arguments}, distinct={distinct}, no_three_in_line={general})")
    }

    fn cpp_runtime(&self) -> &'static [&'static str] {
        plane::CPP
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        plane::PYTHON
    }
}
