//! Draws single numbers: plain values, values in the rounds of a repeat, positions and vertices.

use super::lookahead::Limits;
use super::nearest::Unknown;
use super::pairs::Pairing;
use super::sampler::{DeadEnd, Drawn, Sampler, Status};
use crate::families::{Numbers, Order, Progress, Queries, Ranges, Second, Targets, Values};
use crate::model::{Bounds, Domain, Expr, ItemId, Meaning, Range, Subset};

/// How many terms of quantifiers the search for one number may evaluate.
const STEPS_FOR_A_NUMBER: u64 = 6_000_000;

impl Sampler<'_> {
    /// Decides a single number, or the length of a word.
    pub(crate) fn variable(&mut self, id: ItemId, range: &Range) -> Drawn<i64> {
        let item = &self.spec.items[id];
        let bounds = self.bounds(range, item.interval).ok_or(DeadEnd::Item(id))?;
        self.step_limit = self.built.env.steps() + STEPS_FOR_A_NUMBER;
        let next = self.by_cursor(id, bounds).transpose()?;
        let value = match self.statuses[id] {
            _ if let Some(next) = next => next,
            Status::Begun => self.intervals[id].least,
            _ if self.plan.items[id].is_size => self.choose_length(id)?,
            _ if item.is_number() => self.choose_number(id, bounds)?,
            _ => bounds.least.into(),
        };
        if !bounds.contains(value as i64) {
            return Err(DeadEnd::Item(id));
        }
        self.assign(id, value);
        Ok(value as i64)
    }

    fn choose_number(&mut self, id: ItemId, bounds: Bounds) -> Drawn<i128> {
        let (wanted, unknown) = (self.limited(id, bounds), Unknown::Variable(id));
        let aimed = self.states[id]
            .target
            .take()
            .or_else(|| self.aim(id, wanted));
        let drawn = match (aimed, &self.spec.items[id].range) {
            (_, Some(range)) if range.subset.is_some() => {
                // The ends of a range of primes take a while to find.
                let is_fixed = range.subset.as_deref() == Some(&Subset::Primes);
                let part = match self.states[id]
                    .members
                    .take()
                    .filter(|known| is_fixed && known.0 == bounds)
                {
                    Some((_, part)) => part,
                    None => {
                        let all = Domain::of(range, bounds, |end| self.eval(end))
                            .ok_or(DeadEnd::Item(id))?;
                        all.within(wanted).unwrap_or(all)
                    }
                };
                self.states[id].members = Some((bounds, part.clone()));
                match aimed {
                    Some(aimed) => part.clamp(aimed),
                    None => part.member(self.draw_in_pattern(id, part.without_gaps())),
                }
            }
            (Some(aimed), _) => aimed,
            (None, _) => self.draw_in_pattern(id, wanted),
        };
        let mut target = bounds.clamp(drawn);
        if self.plan.is_intricate {
            target = self.aim_along_paths(id, target, bounds).unwrap_or(target);
        }
        let share = bounds.clamp(self.most_for(id, &Expr::Name(id)));
        if target > share {
            target = self.draw_alone(id, Bounds::new(bounds.least, share));
        }
        let is_free = self.plan.items[id].conditions.is_empty();
        if is_free || self.allows(unknown, target.into(), Limits::Soft) {
            return Ok(target.into());
        }
        // Drawing again among the allowed values keeps them from piling up at the edge.
        if aimed.is_none()
            && let Some(allowed) = self
                .allowed(unknown, wanted.interval())
                .and_then(Bounds::of)
            && !allowed.contains(target)
        {
            target = self.draw_alone(id, allowed);
        }
        self.nearest(unknown, bounds.interval(), target.into())
    }

    /// The values of a number in all rounds of a repeat are drawn together, so that
    /// `repeat n { x: 1..1e9 }` has all the families of `ints(n, 1..1e9)`.
    fn draw_in_pattern(&mut self, id: ItemId, bounds: Bounds) -> i64 {
        let has_pattern = self.choices.get::<Values>().is_some()
            || self.choices.get::<Order>().is_some()
            || self.choices.get::<Second>().is_some();
        if let Some(repeat) = self.plan.items[id].repeat.filter(|_| has_pattern)
            && self.spec.items[id].meaning == Meaning::Plain
        {
            if self.states[id].column.is_none() {
                let mut values = vec![0; self.states[repeat].at.left() as usize + 1];
                self.fill_numbers(&mut values, bounds, false);
                self.states[id].column = Some((bounds, values.into_iter()));
            }
            // The values are of no use if the bounds have changed since they were drawn.
            let column = self.states[id]
                .column
                .as_mut()
                .filter(|column| column.0 == bounds);
            if let Some(value) = column.and_then(|(_, values)| values.next()) {
                return value;
            }
        }
        self.draw_alone(id, bounds)
    }

    fn draw_alone(&mut self, id: ItemId, bounds: Bounds) -> i64 {
        let values = self.choices.get().unwrap_or(Values::Uniform);
        let family = match (self.plan.items[id].repeat, self.spec.items[id].meaning) {
            (None, _) => self.choices.get().unwrap_or(Numbers::Uniform),
            (Some(_), Meaning::Plain) => Numbers::Alike,
            (Some(_), _) => Numbers::Uniform,
        };
        family.draw(values, bounds, &mut self.stream)
    }

    /// Where a vertex or position should point, if the recipe says. If the number is the first of
    /// a pair, this also sets the target of the second.
    fn aim(&mut self, id: ItemId, bounds: Bounds) -> Option<i64> {
        let plan = &self.plan.items[id];
        let pair = match plan.earlier_tree {
            Some(of) => self.aim_vertices(id, of)?,
            None if plan.is_position => self.aim_positions(id, bounds)?,
            None => return None,
        };
        let Some((partner, pairing)) = plan.pair else {
            return Some(pair[0]);
        };
        let [first, second] = pairing.arrange(pair);
        self.states[partner].target = Some(second);
        Some(first)
    }

    fn aim_vertices(&mut self, id: ItemId, of: ItemId) -> Option<[i64; 2]> {
        let family = self.choices.get().filter(|&f| f != Queries::Uniform)?;
        let (state, stream) = (&self.states[of].tree, &mut self.stream);
        let (tree, mut targets) = (state.rooted(&self.built, of), state.targets.borrow_mut());
        targets.take_if(|targets| targets.family != family);
        let targets = targets.get_or_insert_with(|| Targets::new(family, tree, stream));
        let mut pair = targets.aim(tree, stream);
        if self.plan.items[id].repeat.is_some() && family != Queries::Repeated && stream.one_in(2) {
            pair.reverse();
        }
        let label = |v: u32| state.spread.as_ref().map_or(v, |all| all[v as usize]);
        Some(pair.map(|vertex| i64::from(label(vertex) + self.spec.items[of].base)))
    }

    fn aim_positions(&mut self, id: ItemId, mut bounds: Bounds) -> Option<[i64; 2]> {
        let (plan, family) = (&self.plan.items[id], self.choices.get::<Ranges>());
        if family.is_none() && matches!(plan.pair, None | Some((_, Pairing::Free))) {
            return None;
        }
        // In `l: 1..n-1, r: l+1..n`, the second number can go higher than the first.
        if let Some((partner, Pairing::Ascending)) = plan.pair {
            self.intervals[id] = bounds.interval();
            let higher = Bounds::of(self.predict_variable(partner)).unwrap_or(bounds);
            bounds.greatest = bounds.greatest.max(self.limited(partner, higher).greatest);
        }
        let Some(family) = family else {
            return Some([
                self.draw_in_pattern(id, bounds),
                self.draw_alone(id, bounds),
            ]);
        };
        let at = plan
            .repeat
            .map_or(Progress::start(1), |repeat| self.states[repeat].at);
        let [low, high] = family.aim(bounds, self.states[id].last_pair, at, &mut self.stream);
        self.states[id].last_pair = Some([low, high]);
        let is_alone = plan.pair.is_none();
        let high_first = match family {
            Ranges::Uniform | Ranges::Short | Ranges::Mixed => self.stream.one_in(2),
            Ranges::StepsBack => true,
            Ranges::Prefixes => is_alone,
            Ranges::Whole | Ranges::Long | Ranges::Nested => is_alone && self.stream.one_in(2),
            _ => false,
        };
        Some(if high_first { [high, low] } else { [low, high] })
    }
}
