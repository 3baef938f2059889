//! Single numbers: plain values, columns of a repeat, positions and vertices.

use super::lookahead::{Limits, exactly};
use super::nearest::Unknown;
use super::plan::Pairing;
use super::*;
use crate::model::{Expr, Kind, Meaning, Range};

/// The values that one number takes in the rounds of a repeat. They are drawn together, so that
/// `repeat n { x: 1..1e9 }` has all the families of `ints(n, 1..1e9)`.
pub(super) struct Column {
    bounds: Bounds,
    values: std::vec::IntoIter<i64>,
}

impl Sampler<'_> {
    pub(super) fn number(&mut self, id: ItemId, range: &Range) -> Drawn {
        self.reserve(1)?;
        let bounds = self.bounds(id, range, self.spec.items[id].interval)?;
        let value = match self.statuses[id] {
            Status::Begun => self.intervals[id].least,
            _ if self.plan.items[id].is_size => self.choose_length(id)?,
            _ => self.value(id, bounds)?,
        };
        if !bounds.contains(value as i64) {
            return Err(DeadEnd::Item(id));
        }
        (self.statuses[id], self.intervals[id]) = (Status::Done, exactly(value));
        self.built.number(id, value as i64);
        Ok(())
    }

    fn value(&mut self, id: ItemId, bounds: Bounds) -> Drawn<i128> {
        let wanted = self.limited(id, bounds);
        let aimed = self.states[id].aim.take().or_else(|| self.aim(id, wanted));
        let mut target = bounds.clamp(aimed.unwrap_or_else(|| self.draw(id, wanted)));
        let (plan, unknown) = (&self.plan.items[id], Unknown::Value(id));
        let share = bounds.clamp(self.most_for(id, &Expr::Name(id)));
        if target > share {
            target = self.draw_alone(id, Bounds::new(bounds.least, share));
        }
        if plan.needs.is_empty() || self.allows(unknown, target.into(), Limits::Soft) {
            return Ok(target.into());
        }
        // Drawing again within what is allowed keeps the values from piling up at its edge.
        if aimed.is_none()
            && let Some(allowed) = self
                .allowed(unknown, wanted.interval(), Limits::Soft)
                .and_then(Bounds::of)
            && !allowed.contains(target)
        {
            target = self.draw_alone(id, allowed);
        }
        self.nearest(unknown, bounds.interval(), target.into())
    }

    /// The part of an item's bounds that [`Recipe::values_up_to`] leaves.
    pub(super) fn limited(&self, id: ItemId, bounds: Bounds) -> Bounds {
        let item = &self.spec.items[id];
        let scale = match item.kind {
            Kind::Number { digits, .. } | Kind::Array { digits, .. } => {
                10u64.saturating_pow(digits)
            }
            _ => 1,
        };
        match self.recipe.values_up_to {
            Some(most) if item.meaning == Meaning::Plain => {
                bounds.near_zero(most.saturating_mul(scale))
            }
            _ => bounds,
        }
    }

    fn draw(&mut self, id: ItemId, bounds: Bounds) -> i64 {
        let patterned = self.choices.get::<Values>().is_some()
            || self.choices.get::<Order>().is_some()
            || self.choices.get::<Second>().is_some();
        if let Some(repeat) = self.plan.items[id].rounds
            && patterned
            && self.spec.items[id].meaning == Meaning::Plain
        {
            if self.states[id].column.is_none() {
                let mut values = vec![0; self.states[repeat].at.left() as usize + 1];
                self.fill_numbers(&mut values, bounds, false);
                self.states[id].column = Some(Column {
                    bounds,
                    values: values.into_iter(),
                });
            }
            // Bounds that move from round to round leave no pattern to follow.
            let column = self.states[id]
                .column
                .as_mut()
                .filter(|column| column.bounds == bounds);
            if let Some(value) = column.and_then(|column| column.values.next()) {
                return value;
            }
        }
        self.draw_alone(id, bounds)
    }

    fn draw_alone(&mut self, id: ItemId, bounds: Bounds) -> i64 {
        let values = self.choices.get().unwrap_or(Values::Uniform);
        let family = match (self.plan.items[id].rounds, self.spec.items[id].meaning) {
            (None, _) => self.choices.get().unwrap_or(Numbers::Uniform),
            (Some(_), Meaning::Plain) => Numbers::Alike,
            (Some(_), _) => Numbers::Uniform,
        };
        family.draw(values, bounds, &mut self.stream)
    }

    /// Where a vertex or position is to point, if the recipe aims it. This also aims its partner.
    fn aim(&mut self, id: ItemId, bounds: Bounds) -> Option<i64> {
        let plan = &self.plan.items[id];
        let [mut first, mut second] = match self.spec.items[id].meaning {
            Meaning::Vertex { of } if of < id => self.aim_vertices(id, of)?,
            _ if self.plan.is_position(self.spec, id) => self.aim_positions(id, bounds)?,
            _ => return None,
        };
        if let Some((partner, pairing)) = plan.pair {
            let (low, high) = (first.min(second), first.max(second));
            (first, second) = match pairing {
                Pairing::Free => (first, second),
                Pairing::Ascending => (low, high),
                Pairing::Descending => (high, low),
                Pairing::Span => (low, high.saturating_sub(low).saturating_add(1)),
            };
            self.states[partner].aim = Some(second);
        }
        Some(first)
    }

    fn aim_vertices(&mut self, id: ItemId, of: ItemId) -> Option<[i64; 2]> {
        let plan = &self.plan.items[id];
        let family = self
            .choices
            .get()
            .filter(|&family| family != Queries::Uniform)?;
        self.rooted(of);
        let ItemState {
            rooted,
            targets,
            spread,
            ..
        } = &mut self.states[of];
        let rooted = rooted.as_ref()?;
        targets.take_if(|targets| targets.family() != family);
        let targets = targets.get_or_insert_with(|| Targets::new(family, rooted, &mut self.stream));
        let mut pair = targets.aim(rooted, &mut self.stream);
        if plan.rounds.is_some() && family != Queries::Repeated && self.stream.one_in(2) {
            pair.reverse();
        }
        if let Some(spread) = spread {
            pair = pair.map(|vertex| spread[vertex as usize]);
        }
        Some(pair.map(|vertex| i64::from(vertex + self.spec.items[of].kind.base())))
    }

    fn aim_positions(&mut self, id: ItemId, mut bounds: Bounds) -> Option<[i64; 2]> {
        let plan = &self.plan.items[id];
        let ordered = plan
            .pair
            .is_some_and(|(_, pairing)| pairing != Pairing::Free);
        let family = self.choices.get::<Ranges>();
        if family.is_none() && !ordered {
            return None;
        }
        // The second of `l: 1..n-1, r: l+1..n` goes further than the first.
        if let Some((partner, Pairing::Ascending)) = plan.pair {
            self.intervals[id] = bounds.interval();
            let further = Bounds::of(self.reach_item(partner)).unwrap_or(bounds);
            bounds.greatest = bounds.greatest.max(self.limited(partner, further).greatest);
        }
        let Some(family) = family else {
            return Some([self.draw(id, bounds), self.draw_alone(id, bounds)]);
        };
        let at = plan.rounds.map_or(
            Progress {
                round: 0,
                rounds: 1,
            },
            |repeat| self.states[repeat].at,
        );
        let mut pair = family.aim(bounds, self.states[id].last_pair, at, &mut self.stream);
        self.states[id].last_pair = Some(pair);
        let turns = match family {
            Ranges::Uniform | Ranges::Short | Ranges::Mixed => self.stream.one_in(2),
            Ranges::StepsBack => true,
            Ranges::Prefixes => plan.pair.is_none(),
            Ranges::Whole | Ranges::Long | Ranges::Nested => {
                plan.pair.is_none() && self.stream.one_in(2)
            }
            _ => false,
        };
        if turns {
            pair.reverse();
        }
        Some(pair)
    }
}
