//! Passes that move all points of a figure together, so that lines stay lines.

use super::Shrinker;
use crate::edit::{Edit, Location};
use crate::geometry::{MOST_COORDINATE, Point, gcd};
use crate::model::{Expr, Storage};

impl Shrinker<'_> {
    /// Moves, scales, shears and mirrors each list of pairs, along either axis.
    pub(super) fn transform_figures(&mut self) {
        for (id, item) in self.spec.items.iter().enumerate() {
            let is_pairs =
                item.storage == Storage::Numbers && item.lengths[1..] == [Expr::Constant(2)];
            if is_pairs
                && item.interval.greatest.max(-item.interval.least) <= MOST_COORDINATE.into()
            {
                self.each_occurrence(id, |this, at| {
                    // One shear is a step of Euclid's algorithm, so a thin figure needs many.
                    while this.transform(at, 0) | this.transform(at, 1) {}
                });
            }
        }
    }

    /// Tries several new values for one coordinate of all points. True if the input got smaller.
    fn transform(&mut self, at: Location, axis: usize) -> bool {
        let is_there = at.index < self.best.occurrences(at.id);
        let numbers = if is_there {
            self.best.numbers(at.id, at.index)
        } else {
            &[]
        };
        let points: Vec<Point> = numbers.as_chunks().0.to_vec();
        let across = |point: &&Point| point[1 - axis];
        let (Some(first), Some(last)) = (
            points.iter().min_by_key(across),
            points.iter().max_by_key(across),
        ) else {
            return false;
        };
        let [rise, run] = [axis, 1 - axis].map(|axis| last[axis] - first[axis]);
        let slope = (rise + run / 2 * rise.signum())
            .checked_div(run)
            .unwrap_or(0);
        let mapped = |map: &dyn Fn(&Point) -> i64| Vec::from_iter(points.iter().map(map));
        let own = mapped(&|point| point[axis]);
        let mut sorted = own.clone();
        sorted.sort_unstable();
        sorted.dedup();
        let candidates = [
            mapped(&|point| sorted.partition_point(|&other| other < point[axis]) as i64),
            mapped(&|point| {
                point[axis] - first[axis] - slope * (point[1 - axis] - first[1 - axis])
            }),
            own,
            mapped(&|point| point[axis] / 1024),
            mapped(&|point| point[axis] / 2),
            mapped(&|point| -point[axis]),
        ];
        let interval = self.spec.items[at.id].interval;
        let plainest = 0.clamp(interval.least, interval.greatest) as i64;
        candidates.into_iter().any(|values| {
            let least = values.iter().copied().min().unwrap_or(0);
            let step = values
                .iter()
                .fold(0, |step, value| gcd(step, value - least));
            self.try_changed(&Edit::default(), |draft| {
                let cells = draft.numbers_mut(at.id, at.index)[axis..]
                    .iter_mut()
                    .step_by(2);
                for (cell, value) in cells.zip(values) {
                    *cell = plainest.saturating_add((value - least) / step.max(1));
                }
            })
        })
    }
}
