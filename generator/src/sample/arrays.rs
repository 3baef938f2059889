//! Arrays and permutations: filling them, relating them to the one before, and meeting conditions
//! on their sum, least and greatest.

use super::lookahead::Limits;
use super::nearest::{End, Unknown};
use super::*;
use crate::families::values::{fill_uniform_distinct, make_distinct};
use crate::model::{Expr, Kind, Measure};

impl Sampler<'_> {
    pub(super) fn array(&mut self, id: ItemId, len: &Expr) -> Drawn {
        let item = &self.spec.items[id];
        let len = self.length(id, len)?;
        let mut values = vec![0; self.reserve(len)?];
        self.figures.forget(id);
        if len > 0 {
            let (mut bounds, distinct, sorted) = match item.kind {
                Kind::Array {
                    ref range,
                    distinct,
                    sorted,
                    ..
                } => (self.bounds(id, range, item.interval)?, distinct, sorted),
                _ => (
                    Bounds::new(
                        item.kind.base().into(),
                        i64::from(item.kind.base()) + len as i64 - 1,
                    ),
                    true,
                    false,
                ),
            };
            bounds = self.narrow_by_extremes(id, bounds)?;
            let spread = if distinct { len - 1 } else { 0 };
            if bounds.width() < spread {
                return Err(DeadEnd::Item(id));
            }
            let mut wanted = self.limited(id, bounds);
            if wanted.width() < spread {
                wanted = bounds.near_zero(spread);
            }
            self.fill_numbers(&mut values, wanted, distinct);
            self.meet_figures(id, &mut values, bounds, distinct)?;
            if sorted {
                values.sort_unstable();
            }
        }
        self.built
            .value
            .push_numbers(id, |column| append(column, values));
        Ok(())
    }

    /// Fills by the recipe's family and order, or from the array before.
    pub(super) fn fill_numbers(&mut self, out: &mut [i64], bounds: Bounds, distinct: bool) {
        if out.is_empty() {
            return;
        }
        let stream = &mut self.stream;
        let second = self.choices.get().unwrap_or(Second::Alike);
        let mut family = self.choices.get().unwrap_or(Values::Uniform);
        let mut order = self.choices.get().unwrap_or(Order::Drawn);
        match &self.last_numbers {
            Some(before) if second.copies() && !before.is_empty() => {
                let opposite =
                    |value: i64| bounds.below_greatest(bounds.clamp(value).abs_diff(bounds.least));
                second.copy(out, before, opposite, stream);
                out.iter_mut()
                    .for_each(|value| *value = bounds.clamp(*value));
                if distinct {
                    make_distinct(out, bounds, stream);
                }
            }
            before => {
                if before.is_some() && second == Second::Mixed {
                    family = Values::another(stream);
                    order = stream.pick(&[
                        order,
                        Order::Drawn,
                        Order::Drawn,
                        Order::Ascending,
                        Order::Descending,
                    ]);
                }
                // Where every value must appear, only the order is left to choose.
                if distinct && (family == Values::Uniform || bounds.width() < out.len() as u64) {
                    fill_uniform_distinct(out, bounds, stream);
                } else {
                    family.fill(out, bounds, stream);
                    if distinct {
                        make_distinct(out, bounds, stream);
                    }
                }
                order.arrange(out, stream);
            }
        }
        self.last_numbers = Some(if second.copies() {
            out.to_vec()
        } else {
            Vec::new()
        });
    }

    fn figure_of(&self, id: ItemId, measure: &Measure) -> Option<Unknown> {
        let index = self.plan.items[id]
            .measures
            .iter()
            .position(|other| other == measure)?;
        Some(Unknown::Figure(id, index))
    }

    /// Cuts off the values that a condition on the least or the greatest forbids.
    fn narrow_by_extremes(&mut self, id: ItemId, mut bounds: Bounds) -> Drawn<Bounds> {
        for (measure, end) in [(Measure::Min, End::Least), (Measure::Max, End::Greatest)] {
            if let Some(unknown) = self.figure_of(id, &measure) {
                let extreme = self.extreme(unknown, bounds.interval(), end, Limits::Hard);
                let extreme =
                    extreme.ok_or_else(|| self.blame(unknown, bounds.least.into()))? as i64;
                *(if end == End::Least {
                    &mut bounds.least
                } else {
                    &mut bounds.greatest
                }) = extreme;
            }
        }
        Ok(bounds)
    }

    fn meet_figures(
        &mut self,
        id: ItemId,
        values: &mut [i64],
        bounds: Bounds,
        distinct: bool,
    ) -> Drawn {
        let count = values.len();
        for (measure, sign) in [(Measure::Min, -1), (Measure::Max, 1)] {
            if let Some(unknown) = self.figure_of(id, &measure) {
                let place = (0..count)
                    .max_by_key(|&place| sign * i128::from(values[place]))
                    .expect("not empty");
                let extreme = self.nearest(unknown, bounds.interval(), values[place].into())?;
                if extreme != values[place].into() {
                    let beyond = |value: &&mut i64| sign * (i128::from(**value) - extreme) > 0;
                    values
                        .iter_mut()
                        .filter(beyond)
                        .for_each(|value| *value = extreme as i64);
                    values[place] = extreme as i64;
                    if distinct {
                        make_distinct(values, bounds, &mut self.stream);
                    }
                }
            }
        }
        if let Some(unknown) = self.figure_of(id, &Measure::Sum) {
            let count = count as i128;
            let spread = if distinct { count * (count - 1) / 2 } else { 0 };
            let sums = Interval::new(
                count * i128::from(bounds.least) + spread,
                count * i128::from(bounds.greatest) - spread,
            );
            let sum: i128 = values.iter().map(|&value| i128::from(value)).sum();
            let share = self.most_for(id, &Expr::Measure(Measure::Sum, id));
            let wanted = self.nearest(unknown, sums, sum.min(share))?;
            if wanted < sum {
                pull(
                    values,
                    bounds.least,
                    1,
                    distinct,
                    (sum - sums.least, wanted - sums.least),
                );
            } else if wanted > sum {
                pull(
                    values,
                    bounds.greatest,
                    -1,
                    distinct,
                    (sums.greatest - sum, sums.greatest - wanted),
                );
            }
        }
        Ok(())
    }
}

/// Moves values towards one `end` of their range, each in proportion, until their distances from it
/// add up to `wanted`, not `now`. Distinct values keep their order, each a step `inward` of the last.
fn pull(values: &mut [i64], end: i64, inward: i128, distinct: bool, (now, wanted): (i128, i128)) {
    let mut places: Vec<u32> = (0..values.len() as u32).collect();
    if distinct {
        places.sort_by_key(|&place| inward * i128::from(values[place as usize]));
    }
    let floor = |rank: usize| i128::from(end) + if distinct { inward * rank as i128 } else { 0 };
    // A ratio in 60 bits keeps each product within 128.
    let shift = (now.ilog2() + 1).saturating_sub(60);
    let (numerator, denominator) = (wanted >> shift, ((now - 1) >> shift) + 1);
    let distance = |value: i64, rank: usize| inward * (i128::from(value) - floor(rank));
    let scaled = |distance: i128| distance * numerator / denominator;
    let ranked = || places.iter().map(|&place| place as usize).enumerate();
    let mut short = wanted
        - ranked()
            .map(|(rank, place)| scaled(distance(values[place], rank)))
            .sum::<i128>();
    // What rounding lost goes back, to the farthest first. A value never passes where it was, nor
    // a distinct one its neighbour.
    let step = if shift == 0 { 1 } else { short };
    let mut ceiling = i128::MAX;
    for (rank, place) in ranked().rev() {
        let before = distance(values[place], rank);
        let after = (scaled(before) + short.min(step)).min(before).min(ceiling);
        short -= after - scaled(before);
        values[place] = (floor(rank) + inward * after) as i64;
        if distinct {
            ceiling = after;
        }
    }
}

/// Appends without a copy where the column is still empty, as it is for one large item.
pub(super) fn append<T>(column: &mut Vec<T>, mut new: Vec<T>) {
    if column.is_empty() {
        *column = new;
    } else {
        column.append(&mut new);
    }
}
