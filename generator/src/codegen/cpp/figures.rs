//! Writes the code that prints points or a polygon.

use super::columns::Column;
use super::program::Program;
use super::{code, pattern};
use crate::geometry::{Point, PolygonRules, is_clockwise};
use crate::model::{Bounds, ItemId, Range};

/// The bytes that one coordinate of a figure may take, if a look-alike is to keep it exactly.
const ROOM: usize = 12_000;

/// What a look-alike prints in place of a figure that is too large to keep.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StandIn {
    /// x and y are each drawn like any other numbers.
    Points,
    DistinctPoints,
    NoThreeInLine,
    /// A comb, or a convex polygon if the input has only such.
    Polygon(PolygonRules),
}

impl Program<'_> {
    pub(crate) fn figure(&mut self, id: ItemId, ranges: &[Range; 2], stand_in: StandIn) {
        let points: &[Point] = self.data[id].values.as_chunks().0;
        let axes = [0, 1].map(|axis| Vec::from_iter(points.iter().map(|point| point[axis])));
        let fits = |data: &Vec<i64>| {
            pattern::fit(&Column::of_numbers("a_typical_name", data.clone()), ROOM).is_some()
        };
        let (name, n) = (self.name(id), self.length(id, 0));
        let ends = [0, 1].map(|axis| self.ends_or_own(&ranges[axis], &axes[axis]));
        let area = format!("{{{}, {}}}", ends[0], ends[1]);
        let is_kept = !self.redraws() || axes.iter().all(fits);
        // The columns of a figure that is kept count as structure, so they are served first.
        let parts = if is_kept {
            ["x", "y"]
        } else {
            ["values_x", "values_y"]
        };
        match stand_in {
            StandIn::NoThreeInLine if !is_kept => {
                self.line(format!("List {name} = no_three_in_line({n}, {area});"))
            }
            StandIn::Polygon(rules) if !is_kept => {
                let (convex, collinear, clockwise) = self.polygon_traits(id, rules);
                let traits = format!("{convex}, {collinear}, {clockwise}");
                self.line(format!("List {name} = any_polygon({n}, {area}, {traits});"))
            }
            _ => {
                let [x, y] = [0, 1].map(|axis| {
                    let column = self.column(id, parts[axis], &axes[axis]);
                    self.within(format!("pop({column})"), &ranges[axis])
                });
                self.line(format!(
                    "List {name};
                    for (ll left = {n}; left > 0; left--) {name}.push_back({x}), {name}.push_back({y});"
                ));
                if stand_in == StandIn::DistinctPoints && self.redraws() {
                    self.line(format!("make_points_distinct({name}, {area});"));
                }
            }
        }
        self.line(format!("put_points({name});"));
    }

    /// The ends of a range as two arguments. If C++ cannot compute them, those of the data.
    fn ends_or_own(&self, range: &Range, data: &[i64]) -> String {
        self.ends(range).unwrap_or_else(|| {
            let ends = data.iter().min().zip(data.iter().max());
            let own = ends.map_or(Bounds::new(0, 0), |(&least, &greatest)| {
                Bounds::new(least, greatest)
            });
            [own.least, own.greatest].map(code::number).join(", ")
        })
    }

    /// Whether the stand-in is convex, may have neighbours in line, and goes clockwise. It follows
    /// the largest polygon of the item.
    fn polygon_traits(&self, id: ItemId, rules: PolygonRules) -> (bool, bool, bool) {
        let (mut rest, mut largest): (&[Point], &[Point]) =
            (self.data[id].values.as_chunks().0, &[]);
        for &n in &self.data[id].lengths[0] {
            let ring;
            (ring, rest) = rest.split_at(n as usize);
            largest = std::cmp::max_by_key(largest, ring, |ring| ring.len());
        }
        let strict = PolygonRules {
            convex: true,
            collinear: false,
        };
        let convex = rules.convex || strict.flaw(largest).is_none();
        (convex, rules.collinear, is_clockwise(largest))
    }
}
