//! What points and polygons share: lines that each hold an x and a y.

use super::kind::*;
use super::rows;
use crate::families::plane::{Area, convex};
use crate::geometry::{MOST_COORDINATE, Point};
use crate::model::Bounds;
use crate::syntax::fail_with;

pub(super) const CPP: &[&str] = &[include_str!("../codegen/cpp/figures.cpp")];
pub(super) const PYTHON: &[&str] = &[include_str!("../codegen/python/figures.py")];

/// The range of x and that of y.
#[derive(Clone, Debug)]
pub(super) struct Plane {
    pub(super) ranges: [Range; 2],
    /// What messages call one line.
    noun: &'static str,
}

impl Plane {
    /// Takes one range for both coordinates from the arguments, or one for each.
    pub(super) fn new(noun: &'static str, arguments: &mut Arguments) -> Parsed<Plane> {
        let last = arguments.needed.len() - 1;
        let mut range = |index: usize| {
            let range = arguments.range(index, 0)?;
            let is_far =
                |end: &&Expr| matches!(end, Expr::Constant(x) if x.abs() > MOST_COORDINATE.into());
            if range.ends().iter().any(is_far) {
                let cause = "a coordinate passes the limit of 1e18";
                let help = "for larger numbers, use `matrix(n, 2, ...)`";
                return fail_with(&arguments.needed[index].span, cause, help);
            }
            Ok(range)
        };
        let ranges = [range(1)?, range(last)?];
        Ok(Plane { ranges, noun })
    }

    /// An item of `n` such lines.
    pub(super) fn item(&self, kind: impl Kind, n: &Expr) -> Item {
        let [x, y] = &self.ranges;
        Item {
            storage: Storage::Numbers,
            lengths: vec![n.clone(), Expr::Constant(2)],
            range: Some(rows::hull(x, y)),
            tokens_each: 1,
            own_lines: true,
            constraints: vec![drawable(n, x), drawable(n, y)],
            ..item_of(kind)
        }
    }

    /// The width and the height.
    pub(super) fn size(&self) -> [Expr; 2] {
        let length =
            |range: &Range| Expr::binary(Op::Subtract, range.greatest.clone(), range.least.clone());
        self.ranges.each_ref().map(length)
    }

    pub(super) fn constant_size(&self) -> Option<Point> {
        match self.size() {
            [Expr::Constant(width @ 0..), Expr::Constant(height @ 0..)] => {
                Some([width as i64, height as i64])
            }
            _ => None,
        }
    }

    /// How many points there are.
    pub(super) fn lattice_points(&self) -> Expr {
        let [columns, rows] = self.size().map(|length| length.plus(1));
        Expr::binary(Op::Multiply, columns, rows)
    }

    /// How many rows or columns there are, whichever are fewer.
    pub(super) fn lines(&self) -> Expr {
        let [width, height] = self.size();
        Expr::binary(Op::Min, width, height).plus(1)
    }

    /// That `n` points need no more than two on each row and each column.
    pub(super) fn two_on_each_line(&self, n: &Expr) -> Expr {
        n.at_most(&Expr::binary(Op::Multiply, Expr::Constant(2), self.lines()))
    }

    /// A condition under which a convex polygon of `n` vertices can be made. See
    /// [`convex::surely_fits`]. A constant box is measured exactly, up to `enough` vertices.
    pub(super) fn holds_convex(&self, n: &Expr, enough: u64) -> Expr {
        let [width, height] = self.size();
        let area = Expr::binary(Op::Multiply, width, height);
        let cube = Expr::binary(Op::Power, n.clone(), Expr::Constant(3));
        let has_area = cube.at_most(&Expr::binary(Op::Multiply, Expr::Constant(16), area));
        let surely = Expr::binary(Op::And, self.two_on_each_line(n), has_area);
        match self
            .constant_size()
            .filter(|&size| !convex::surely_fits(enough, size))
        {
            Some(size) => n.at_most(&Expr::Constant(convex::capacity(size, 2 * enough).into())),
            None => surely,
        }
    }

    /// The part of the ranges that is within the limit on coordinates, unless that is empty.
    pub(super) fn area(&self, eval: impl Fn(&Range) -> Option<Bounds>) -> Option<Area> {
        let limits = Bounds::new(-MOST_COORDINATE, MOST_COORDINATE).interval();
        let [x, y] = self
            .ranges
            .each_ref()
            .map(|range| eval(range)?.within(limits));
        Some(Area([x?, y?]))
    }

    pub(super) fn read(&self, reader: &mut Reader, id: ItemId) -> Scanned {
        rows::read(reader, id, |row, column| {
            self.place(row as usize - 1, column as usize - 1)
        })
    }

    fn place(&self, index: usize, axis: usize) -> String {
        format!("{} of {} {}", ["x", "y"][axis], self.noun, index + 1)
    }

    /// Checks the count and the ranges. Returns the points.
    pub(super) fn check<'a>(&self, at: &Occurrence<'a>) -> Checked<&'a [Point]> {
        rows::check(at)?;
        let bounds = self.ranges.each_ref().map(|range| at.range(range));
        for (token, &number) in at.numbers().iter().enumerate() {
            let what = || self.place(token / 2, token % 2);
            rules::in_range(number, bounds[token % 2], 0, token, what)?;
            if !is_within_limit(number) {
                return violation(token, format!("{} passes the limit of 1e18", what()));
            }
        }
        Ok(at.numbers().as_chunks().0)
    }

    /// Pushes any points. It gives up on them as soon as one does not `suit` those before it.
    pub(super) fn list(
        &self,
        lister: &mut Lister,
        id: ItemId,
        suits: impl Fn(Point, &[Point]) -> bool,
    ) -> lister::Result {
        let ([n], mut points) = (lister.lengths(id)?, Vec::new());
        lister.spend(n.saturating_mul(2), n.saturating_mul(2))?;
        for _ in 0..n {
            let point = [
                lister.element(id, &self.ranges[0])?,
                lister.element(id, &self.ranges[1])?,
            ];
            lister::demand(point.into_iter().all(is_within_limit) && suits(point, &points))?;
            points.push(point);
        }
        lister.built.value.add_numbers(id, points.into_flattened());
        Ok(())
    }

    /// Pushes the points that an edit leaves, after they are moved into their area and mended.
    pub(super) fn rebuild(
        &self,
        rebuilder: &mut Rebuilder,
        id: ItemId,
        mend: impl FnOnce(&mut [Point], Area) -> Option<()>,
    ) -> Option<()> {
        let (mut cells, _) = rows::rebuild(rebuilder, id)?;
        if let points @ [_, ..] = cells.as_chunks_mut().0 {
            let area = self.area(|range| rebuilder.new.range(range))?;
            points
                .iter_mut()
                .for_each(|point| *point = area.clamp(*point));
            mend(points, area)?;
        }
        rebuilder.new.value.add_numbers(id, cells);
        Some(())
    }

    /// The arguments that the Python functions start with.
    pub(super) fn python_arguments(&self, item: &Item) -> String {
        let [x, y] = self.ranges.each_ref().map(python::range);
        format!("{}, {x}, {y}", python::expression(&item.lengths[0]))
    }
}

fn is_within_limit(coordinate: i64) -> bool {
    (-MOST_COORDINATE..=MOST_COORDINATE).contains(&coordinate)
}
