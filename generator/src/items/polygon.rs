//! `polygon`: a line for each vertex of a simple polygon, in order around it.

use super::kind::*;
use super::plane::{self, Plane};
use super::rows;
use crate::codegen::cpp::figures::StandIn;
use crate::families::plane::{Area, polygons};
use crate::families::{Polygons, Spread};
use crate::geometry::{Flaw, Point, PolygonRules, is_clockwise};
use crate::model::Interval;
use crate::syntax::fail_with;

pub(super) const FLAGS: [&str; 5] = [
    "convex",
    "collinear",
    "strict",
    "clockwise",
    "either_direction",
];

const TOO_FEW: &str = "a polygon needs at least three vertices";

/// A box in which a convex polygon this large surely fits is not measured exactly.
const MANY_VERTICES: u64 = 100_000;

#[derive(Debug)]
struct Polygon {
    plane: Plane,
    rules: PolygonRules,
    /// `None` if either direction is allowed.
    clockwise: Option<bool>,
    flags: Vec<&'static str>,
}

pub(super) fn make(arguments: &mut Arguments) -> Parsed<Item> {
    let (n, plane) = (arguments.length(0)?, Plane::new("vertex", arguments)?);
    let [convex, collinear, strict, clockwise, either] = FLAGS.map(|flag| arguments.flag(flag));
    if collinear && strict {
        let cause = "`collinear` allows an angle that `strict` forbids";
        return fail_with(arguments.span, cause, "drop one of the two");
    }
    let collinear = collinear || !convex && !strict;
    let is_set = |&flag: &&str| arguments.flag(flag) || flag == "collinear" && collinear;
    if clockwise && either {
        let cause = "`either_direction` allows a direction that `clockwise` forbids";
        return fail_with(arguments.span, cause, "drop one of the two");
    }
    let rules = PolygonRules { convex, collinear };
    let polygon = Polygon {
        plane: plane.clone(),
        rules,
        clockwise: (!either).then_some(clockwise),
        flags: Vec::from_iter(FLAGS.into_iter().filter(is_set)),
    };
    let mut item = plane.item(polygon, &n);
    let too_small = "the ranges are too small for such a polygon";
    item.constraints.extend([
        (Expr::Constant(3).at_most(&n), TOO_FEW),
        (Expr::Constant(2).at_most(&plane.lines()), too_small),
        (n.at_most(&plane.lattice_points()), too_small),
    ]);
    if convex && !collinear {
        item.constraints
            .push((plane.two_on_each_line(&n), too_small));
    }
    let as_convex = plane.holds_convex(&n, if convex { MANY_VERTICES } else { 10 });
    let as_comb = n.at_most(&comb_capacity(rules, &plane));
    item.can_be_drawn = Some(Expr::binary(Op::Or, as_comb, as_convex));
    Ok(item)
}

/// [`polygons::comb_capacity`] as an expression. It is a little less if the ranges can vary.
fn comb_capacity(rules: PolygonRules, plane: &Plane) -> Expr {
    let [width, height] = plane.size();
    match plane.constant_size() {
        Some(size) => Expr::Constant(polygons::comb_capacity(rules, size).into()),
        None if !rules.convex => Expr::binary(Op::Multiply, width.plus(-1), height.plus(-1)),
        None if rules.collinear => Expr::binary(
            Op::Multiply,
            Expr::Constant(2),
            Expr::binary(Op::Add, width, height),
        ),
        None => Expr::Constant(0),
    }
}

impl Polygon {
    fn is_backward(&self, ring: &[Point]) -> bool {
        self.clockwise
            .is_some_and(|wanted| wanted != is_clockwise(ring))
    }

    /// Replaces a ring that has a flaw by a small polygon near the origin, and gives it its direction.
    fn mend(&self, ring: &mut [Point], area: Area) -> Option<()> {
        let n = Some(ring.len()).filter(|&n| n >= 3)?;
        if self.rules.flaw(ring).is_some() {
            let near = area.part(0, false, |size| polygons::fits(self.rules, n as u64, size));
            ring.copy_from_slice(&polygons::compact(self.rules, n, near.size())?);
            near.place(ring);
        }
        if self.is_backward(ring) {
            ring[1..].reverse();
        }
        Some(())
    }
}

/// The vertex to blame for a flaw, and the cause.
fn explain(flaw: Flaw, n: usize) -> (usize, String) {
    let side = |at: usize| format!("from vertex {} to {}", at + 1, (at + 1) % n + 1);
    let (at, cause) = match flaw {
        Flaw::SidesTouch([first, at]) => {
            let (one, other) = (side(at), side(first));
            return (
                at,
                format!("the polygon is not simple: the side {one} meets the side {other}"),
            );
        }
        Flaw::Repeats([first, at]) => (at, format!("is the same as vertex {}", first + 1)),
        Flaw::TurnsBack(at) => (at, "is where two sides overlap".to_owned()),
        Flaw::Straight(at) => (
            at,
            "lies in line with its neighbours; to allow that, use `collinear` and not `strict`"
                .to_owned(),
        ),
        Flaw::Concave(at) => (at, "points inward, so the polygon is not convex".to_owned()),
    };
    (at, format!("vertex {} {cause}", at + 1))
}

impl Kind for Polygon {
    fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        self.plane.read(reader, id)
    }

    fn check(&self, at: &Occurrence) -> Checked {
        let ring = self.plane.check(at)?;
        if ring.len() < 3 {
            return violation(0, TOO_FEW.to_owned());
        } else if let Some(flaw) = self.rules.flaw(ring) {
            let (vertex, cause) = explain(flaw, ring.len());
            return violation(2 * vertex, cause);
        } else if self.is_backward(ring) {
            let way = if is_clockwise(ring) {
                "clockwise"
            } else {
                "counter-clockwise"
            };
            let cause =
                format!("the polygon goes {way}; the option `either_direction` allows that");
            return violation(0, cause);
        }
        Ok(())
    }

    fn write(&self, at: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        rows::write(at, printer)
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        vec![Polygons::ID, Spread::ID]
    }

    fn draw(&self, sampler: &mut Sampler, id: ItemId) -> Drawn {
        if sampler.lengths(id)? < [3] {
            return Err(DeadEnd::Item(id));
        }
        let family = sampler.choices.get().unwrap_or(Polygons::Random);
        let area = self
            .plane
            .area(|range| sampler.bounds(range, Interval::ANY));
        let fits = |n, size| polygons::fits(self.rules, n, size);
        sampler.figure(id, area, fits, |n, size, stream| {
            let mut ring = family.build(self.rules, n, size, stream)?;
            if self.is_backward(&ring) {
                ring.reverse();
            }
            Some(ring)
        })
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        self.plane
            .list(lister, id, |point, earlier| !earlier.contains(&point))?;
        lister::demand(self.check(&lister.built.upcoming(id)).is_ok())
    }

    fn rebuild(&self, rebuilder: &mut Rebuilder, id: ItemId) -> Option<()> {
        self.plane
            .rebuild(rebuilder, id, |ring, area| self.mend(ring, area))
    }

    fn cpp(&self, program: &mut Program, id: ItemId) {
        program.figure(id, &self.plane.ranges, StandIn::Polygon(self.rules))
    }

    fn python(&self, item: &Item) -> String {
        let arguments = self.plane.python_arguments(item);
        format!("polygon({arguments}, set({:?}))", self.flags)
    }

    fn cpp_runtime(&self) -> &'static [&'static str] {
        plane::CPP
    }

    fn python_runtime(&self) -> &'static [&'static str] {
        plane::PYTHON
    }
}
