//! Draws lists of numbers, and makes them meet conditions on their sum, least and greatest.

use super::elements::Domains;
use super::lookahead::Limits;
use super::nearest::{End, Unknown};
use super::sampler::{DeadEnd, Drawn, Sampler};
use crate::families::values::{fill_uniform_distinct, make_distinct};
use crate::families::{Order, Second, Values};
use crate::model::{Bounds, Expr, Interval, ItemId, Meaning, Measure};

impl Sampler<'_> {
    /// Draws and pushes an occurrence of `len` numbers. With no `bounds`, it must be empty.
    pub(crate) fn numbers(&mut self, id: ItemId, len: u64, bounds: Option<Bounds>) -> Drawn {
        let item = &self.spec.items[id];
        let mut values = vec![0; self.reserve(len)?];
        let mut domains = None;
        if len > 0 {
            let mut bounds = bounds.ok_or(DeadEnd::Item(id))?;
            bounds.least = self.allowed_end(id, Measure::Min, bounds)?;
            bounds.greatest = self.allowed_end(id, Measure::Max, bounds)?;
            let least_width = if item.distinct { len - 1 } else { 0 };
            if bounds.width() < least_width {
                return Err(DeadEnd::Item(id));
            }
            if self.plan.is_intricate {
                bounds = domains
                    .insert(self.domains(id, values.len(), bounds)?)
                    .ends();
            }
            let mut wanted = self.limited(id, bounds);
            if wanted.width() < least_width {
                wanted = bounds.near_zero(least_width);
            }
            let has_gaps = item.index.is_some() || item.range.iter().any(|r| r.subset.is_some());
            match domains.as_ref().filter(|_| has_gaps) {
                Some(domains) => {
                    self.fill_members(id, &mut values, domains);
                    self.repair_members(id, &mut values, domains)?;
                }
                None => self.fill_numbers(&mut values, wanted, item.distinct),
            }
            self.meet_extremes(id, &mut values, bounds)?;
            self.meet_sum(id, &mut values, bounds)?;
            if let Some(domains) = domains.as_ref().filter(|_| has_gaps) {
                self.repair_members(id, &mut values, domains)?;
            }
        }
        if item.sorted && item.index.is_none() {
            values.sort_unstable();
        }
        if let Some(domains) = domains {
            self.meet_element_rules(id, &mut values, &domains)?;
        }
        self.built.value.add_numbers(id, values);
        Ok(())
    }

    fn repair_members(&mut self, id: ItemId, values: &mut [i64], domains: &Domains) -> Drawn {
        if domains
            .repair(values, self.spec.items[id].distinct)
            .is_none()
        {
            self.ask_for(id, |size| size / 2);
            return Err(DeadEnd::Item(id));
        }
        Ok(())
    }

    /// The part of an item's bounds that the recipe's `values-up-to` leaves.
    pub(super) fn limited(&self, id: ItemId, bounds: Bounds) -> Bounds {
        let item = &self.spec.items[id];
        let most = self
            .recipe
            .values_up_to
            .filter(|_| item.meaning == Meaning::Plain);
        most.map_or(bounds, |most| {
            bounds.near_zero(most.saturating_mul(10u64.pow(item.digits)))
        })
    }

    /// Fills a list that is not empty: by the recipe's family and order, or from the list before.
    pub(super) fn fill_numbers(&mut self, out: &mut [i64], bounds: Bounds, distinct: bool) {
        let stream = &mut self.stream;
        let second = self.choices.get().unwrap_or(Second::Alike);
        let mut family = self.choices.get().unwrap_or(Values::Uniform);
        let mut order = self.choices.get().unwrap_or(Order::Drawn);
        match &self.last_numbers {
            Some(before) if second.copies() && !before.is_empty() => {
                let opposite =
                    |x: i64| bounds.below_greatest(bounds.clamp(x).abs_diff(bounds.least));
                second.copy(out, before, opposite, stream);
                out.iter_mut().for_each(|x| *x = bounds.clamp(*x));
                if distinct {
                    make_distinct(out, bounds, stream);
                }
            }
            before => {
                if before.is_some() && second == Second::Mixed {
                    use Order::{Ascending, Descending, Drawn};
                    family = Values::another(stream);
                    order = stream.pick(&[order, Drawn, Drawn, Ascending, Descending]);
                }
                // If every value must appear, only their order is left to choose.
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
        self.last_numbers = Some(second.remember(out));
    }

    /// This measure of an item, if some condition names it.
    fn unknown(&self, id: ItemId, measure: &Measure) -> Option<Unknown> {
        let index = self.plan.items[id]
            .measures
            .iter()
            .position(|m| m == measure);
        index.map(|index| Unknown::Measure(id, index))
    }

    /// The lowest that the least element may be, or the highest that the greatest may be.
    fn allowed_end(&mut self, id: ItemId, measure: Measure, bounds: Bounds) -> Drawn<i64> {
        let (end, own) = match measure {
            Measure::Min => (End::Least, bounds.least),
            _ => (End::Greatest, bounds.greatest),
        };
        let Some(unknown) = self.unknown(id, &measure) else {
            return Ok(own);
        };
        let extreme = self.extreme(unknown, bounds.interval(), end, Limits::Hard);
        Ok(extreme.ok_or_else(|| self.blame(unknown, bounds.least.into()))? as i64)
    }

    fn meet_extremes(&mut self, id: ItemId, values: &mut [i64], bounds: Bounds) -> Drawn {
        for (measure, sign) in [(Measure::Min, -1), (Measure::Max, 1)] {
            let Some(unknown) = self.unknown(id, &measure) else {
                continue;
            };
            let outward = |value: i64| sign * i128::from(value);
            let place = (0..values.len())
                .max_by_key(|&at| outward(values[at]))
                .unwrap_or(0);
            let extreme = self.nearest(unknown, bounds.interval(), values[place].into())? as i64;
            if extreme != values[place] {
                let beyond = values
                    .iter_mut()
                    .filter(|x| outward(**x) > outward(extreme));
                beyond.for_each(|value| *value = extreme);
                values[place] = extreme;
                if self.spec.items[id].distinct {
                    make_distinct(values, bounds, &mut self.stream);
                }
            }
        }
        Ok(())
    }

    fn meet_sum(&mut self, id: ItemId, values: &mut [i64], bounds: Bounds) -> Drawn {
        let Some(unknown) = self.unknown(id, &Measure::Sum) else {
            return Ok(());
        };
        let (count, distinct) = (values.len() as i128, self.spec.items[id].distinct);
        let inset = if distinct { count * (count - 1) / 2 } else { 0 };
        let least = count * i128::from(bounds.least) + inset;
        let greatest = count * i128::from(bounds.greatest) - inset;
        let sum: i128 = values.iter().map(|&value| i128::from(value)).sum();
        let share = self.most_for(id, &Expr::Measure(Measure::Sum, id));
        let wanted = self.nearest(unknown, Interval::new(least, greatest), sum.min(share))?;
        let (end, inward, distances) = match wanted.cmp(&sum) {
            std::cmp::Ordering::Equal => return Ok(()),
            std::cmp::Ordering::Less => (bounds.least, 1, (sum - least, wanted - least)),
            _ => (bounds.greatest, -1, (greatest - sum, greatest - wanted)),
        };
        pull(values, end, inward, distinct, distances);
        Ok(())
    }
}

/// Scales the distances of the values from one `end` of their range, so that they add up to `wanted`
/// instead of `now`. `inward` is 1 or -1. Distinct values stay distinct, and keep their order.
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
    let distances = ranked().map(|(rank, place)| distance(values[place], rank));
    let mut short = wanted - distances.map(scaled).sum::<i128>();
    // Rounding down lost a little, which is given back to the farthest values first. No value
    // moves beyond its old place, and no distinct value beyond its neighbour.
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
