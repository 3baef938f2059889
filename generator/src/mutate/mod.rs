//! Turns a legal input into another that is like it.
//!
//! A mutation changes the input's [`content`] or its [`structure`], and `edit` makes the result legal.
//! Unlike a recipe's, these inputs may change from one release to the next.

mod collision;
mod content;
mod fields;
mod structure;
#[cfg(test)]
mod tests;

use crate::edit::Edit;
use crate::families::plane::{Area, points::Position};
use crate::families::{Points, attacks};
use crate::model::{Bounds, Meaning, Spec, Value};
use crate::stream::Stream;
pub use collision::PolynomialHash;
use fields::Fields;

/// See [`Stream::keyed`].
const PURPOSE: u64 = 0x6d75_7461_7465;
/// How many mutations are drawn before giving up on finding a legal, different input.
const ATTEMPTS: usize = 8;
const FURTHEST_POINT: u64 = 1_000_000_000;

/// What a search knows that may guide a mutation.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    /// Numbers and character codes from the programs' sources.
    pub constants: Vec<i64>,
    /// Numbers that a program compared on this input, and found unequal.
    pub compared: Vec<(i64, i64)>,
    /// No amount is to be further from zero than this, if its range allows that.
    pub most_value: Option<u64>,
    /// No list grows longer than this.
    pub most_length: u64,
}

struct Mutator<'a> {
    spec: &'a Spec,
    /// Another input to take parts from.
    donor: &'a Value,
    hints: &'a Hints,
    stream: Stream,
}

impl Spec {
    /// Mutation number `index` of a legal input, if that gives another legal one.
    pub fn mutated(
        &self,
        (value, donor): (&Value, &Value),
        hints: &Hints,
        seed: u64,
        index: u64,
    ) -> Option<Value> {
        let stream = Stream::keyed(seed, index, PURPOSE);
        let mut mutator = Mutator {
            spec: self,
            donor,
            hints,
            stream,
        };
        let (mut latest, mut steps) = (None, mutator.stream.pick(&[1, 1, 1, 2, 2, 3]));
        for _ in 0..ATTEMPTS {
            if let Some(next) = mutator.step(latest.as_ref().unwrap_or(value)) {
                (latest, steps) = (Some(next), steps - 1);
            }
            if steps == 0 {
                break;
            }
        }
        latest.filter(|latest| latest != value)
    }

    /// The input with `change` added to one number that has room for it, late in the input. That
    /// moves a sum or a checksum by as much. The longest list is tried first.
    pub fn with_number_moved(&self, value: &Value, change: i64) -> Option<Value> {
        let mut fields = Fields::numbers(self, value);
        let mut lists = fields.lists.clone();
        lists.sort_by_key(|list| std::cmp::Reverse(list.places.len()));

        let fits = |list: &fields::List, place: usize| {
            let moved = i128::from(fields.all[place]) + i128::from(change);
            (list.range.least..=list.range.greatest).contains(&moved)
        };
        let place = lists
            .iter()
            .find_map(|list| list.places.clone().rev().find(|&place| fits(list, place)))?;
        fields.all[place] = fields.all[place].saturating_add(change);
        self.rebuilt(value, &fields.written(self, value), &Edit::default(), 0)
    }

    /// The input with its lists of amounts filled with multiples of `step`. They share one bucket of
    /// a hash table of that size.
    pub fn with_multiples(&self, value: &Value, step: u64) -> Option<Value> {
        let mut fields = Fields::numbers(self, value);
        let is_wide = |list: &&fields::List| {
            self.items[list.id].meaning == Meaning::Plain && list.places.len() > 1
        };
        for list in fields.lists.iter().filter(is_wide) {
            if let Some(bounds) =
                Bounds::of(list.range).filter(|bounds| bounds.width() / 8 >= step.max(1))
            {
                attacks::multiples(
                    &mut fields.all[list.places.clone()],
                    step.max(1),
                    u64::MAX,
                    bounds,
                );
            }
        }
        self.rebuilt(value, &fields.written(self, value), &Edit::default(), 0)
    }

    /// The input with two lists of one length as the coordinates of points in pattern number `index`,
    /// the likeliest to break a solution first. That is for a spec that does not say `points`.
    pub fn with_points(&self, value: &Value, index: usize) -> Option<Value> {
        use Points::*;
        let pattern = *[Convex, Circle, Thin, Slanted, Lattice, Column, Row, Border].get(index)?;
        let mut fields = Fields::numbers(self, value);
        let is_coordinate = |list: &fields::List| {
            let item = &self.items[list.id];
            item.meaning == Meaning::Plain && item.vertices().is_none() && list.places.len() > 2
        };
        let is_pair = |[x, y]: &&[fields::List; 2]| {
            is_coordinate(x) && is_coordinate(y) && x.places.len() == y.places.len()
        };
        let pair = fields.lists.array_windows().find(is_pair)?;
        let bounds = |list: &fields::List| {
            Bounds::of(list.range).map(|bounds| bounds.near_zero(FURTHEST_POINT))
        };
        let area = Area([bounds(&pair[0])?, bounds(&pair[1])?]);
        let mut stream = Stream::keyed(0, index as u64, PURPOSE);
        let mut points = pattern.build(
            Position::Any,
            pair[0].places.len(),
            area.size(),
            &mut stream,
        )?;
        area.place(&mut points);
        for (axis, list) in pair.iter().enumerate() {
            fields.all[list.places.clone()]
                .iter_mut()
                .zip(&points)
                .for_each(|(old, point)| *old = point[axis]);
        }
        self.rebuilt(value, &fields.written(self, value), &Edit::default(), 0)
    }

    /// The legal input that a draft and an edit lead to, if it differs from the original.
    fn rebuilt(&self, original: &Value, draft: &Value, edit: &Edit, growth: u64) -> Option<Value> {
        let size = |id| {
            original.all_numbers(id).len()
                + original.all_text(id).len()
                + original.all_edges(id).len()
        };
        let room = 4 * self.ids().map(|id| size(id) as u64 + growth).sum::<u64>() + 1000;
        self.edited((original, draft), edit, room, |new| new != original)
    }
}

impl Mutator<'_> {
    fn step(&mut self, value: &Value) -> Option<Value> {
        let (draft, edit) = match self.stream.below(10) {
            0 | 1 => (None, self.restructure(value)?),
            2 => (
                Some(self.rewire(value).or_else(|| self.change_content(value))?),
                Edit::default(),
            ),
            _ => (Some(self.change_content(value)?), Edit::default()),
        };
        self.spec.rebuilt(
            value,
            draft.as_ref().unwrap_or(value),
            &edit,
            self.hints.most_length,
        )
    }

    /// A constant of the source, or else a small number.
    fn constant(&mut self) -> i64 {
        match self.hints.constants.is_empty() || self.stream.one_in(4) {
            true => self.stream.pick(&[1, 1, 2, 3, 5, 10, 100]),
            false => self.stream.pick(&self.hints.constants),
        }
    }

    /// A constant, its neighbour, or a number at or beside a small multiple of it.
    fn near_constant(&mut self) -> i64 {
        let multiple = self
            .constant()
            .saturating_mul(self.stream.pick(&[1, 1, 1, 1, 2, 3]));
        multiple.saturating_add(self.stream.pick(&[0, 0, 1, -1]))
    }
}
