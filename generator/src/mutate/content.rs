//! Mutations of numbers and letters. They may write anything, as the result is clamped afterwards.

use std::ops::Range;

use super::Mutator;
use super::fields::Fields;
use crate::model::{Meaning, Value};

/// Changes the fields, mostly within the given places, which are not empty.
type Change<'a> = fn(&mut Mutator<'a>, &mut Fields, Range<usize>);

impl<'a> Mutator<'a> {
    /// Each change, with its weight for numbers and for letters.
    const CHANGES: [(Change<'a>, [u32; 2]); 14] = [
        (Self::nudge, [3, 2]),
        (Self::overwrite, [3, 2]),
        (Self::derive, [3, 2]),
        (Self::copy_run, [3, 4]),
        (Self::shift, [4, 1]),
        (Self::scale, [1, 0]),
        (Self::fill, [3, 2]),
        (Self::reorder, [2, 2]),
        (Self::shuffle, [1, 3]),
        (Self::round, [1, 0]),
        (Self::move_digit, [2, 0]),
        (Self::apportion, [2, 8]),
        (Self::meet_comparison, [6, 2]),
        (Self::draw_constants, [1, 4]),
    ];

    pub(super) fn change_content(&mut self, value: &Value) -> Option<Value> {
        let both = [
            Fields::numbers(self.spec, value),
            Fields::letters(self.spec, value),
        ];
        let mut kinds = Vec::from_iter(both.into_iter().filter(|fields| !fields.all.is_empty()));
        let mut fields =
            (!kinds.is_empty()).then(|| kinds.swap_remove(self.stream.index(kinds.len())))?;
        let places = Some(self.places(&mut fields, value)).filter(|places| !places.is_empty())?;
        let weights = Self::CHANGES.map(|(_, weights)| weights[usize::from(fields.are_letters)]);
        let (change, _) = Self::CHANGES[self.stream.weighted(weights.into_iter(), 0)?];
        change(self, &mut fields, places);
        if let Some(most) = self.hints.most_value.filter(|_| !fields.are_letters) {
            let most = i64::try_from(most).unwrap_or(i64::MAX);
            for list in fields
                .lists
                .iter()
                .filter(|list| self.spec.items[list.id].meaning == Meaning::Plain)
            {
                let amounts = fields.all[list.places.clone()].iter_mut();
                amounts.for_each(|amount| *amount = (*amount).clamp(-most, most));
            }
        }
        Some(fields.written(self.spec, value))
    }

    /// Everything, one item, one array or word, or a run in that.
    fn places(&mut self, fields: &mut Fields, value: &Value) -> Range<usize> {
        let list = &fields.lists[self.stream.index(fields.lists.len())];
        let part = list.part(
            self.spec,
            value,
            self.stream.index(list.parts(self.spec, value)),
        );
        fields.part = part.clone();
        match self.stream.below(8) {
            0 | 1 => 0..fields.all.len(),
            2 => list.places.clone(),
            3..6 => part,
            _ => self.run_in(part),
        }
    }

    /// Half of the runs touch an end.
    pub(super) fn run_in(&mut self, places: Range<usize>) -> Range<usize> {
        let length = match self.stream.one_in(2) {
            true => 1 + self.stream.any_magnitude(places.len() as u64) as usize,
            false => 1 + self.stream.index(places.len() + 1),
        };
        let spare = places.len().saturating_sub(length);
        let anywhere = self.stream.index(spare + 1);
        let start = places.start + self.stream.pick(&[0, spare, anywhere, anywhere]);
        start..(start + length).min(places.end)
    }

    fn place_in(&mut self, places: &Range<usize>) -> usize {
        places.start + self.stream.index(places.len())
    }

    fn signed(&mut self, number: i64) -> i64 {
        self.stream.pick(&[number, number.saturating_neg()])
    }

    /// Small, or a constant, or of any magnitude up to that of `like`.
    fn difference(&mut self, like: i64) -> i64 {
        let size = match self.stream.below(4) {
            0 => 1,
            1 => self.near_constant(),
            2 => self.stream.between(2, 9),
            _ => 1 + self.stream.any_magnitude(like.unsigned_abs().max(1000) / 2) as i64,
        };
        self.signed(size)
    }

    fn nudge(&mut self, fields: &mut Fields, places: Range<usize>) {
        let number = &mut fields.all[self.place_in(&places)];
        *number = number.saturating_add(self.difference(*number));
    }

    fn overwrite(&mut self, fields: &mut Fields, places: Range<usize>) {
        fields.all[self.place_in(&places)] = match self.stream.below(8) {
            0 => self.stream.pick(&[0, i64::MIN, i64::MAX, i64::MAX]),
            1 => self.stream.between(10, 99),
            2 => self.stream.between(-3, 9),
            _ => self.near_constant(),
        };
    }

    /// Uses only what the source names, here or in the whole input.
    fn draw_constants(&mut self, fields: &mut Fields, places: Range<usize>) {
        let fits = |constant: &i64| !fields.are_letters || (33..127).contains(constant);
        let constants = Vec::from_iter(self.hints.constants.iter().copied().filter(fits));
        let places = if self.stream.one_in(2) {
            places
        } else {
            0..fields.all.len()
        };
        if !constants.is_empty() {
            fields.all[places].fill_with(|| self.stream.pick(&constants));
        }
    }

    /// Makes one number from others.
    fn derive(&mut self, fields: &mut Fields, places: Range<usize>) {
        let [one, other] = [(); 2].map(|()| self.stream.pick(&fields.all));
        fields.all[self.place_in(&places)] = match self.stream.below(8) {
            _ if fields.are_letters => one,
            0 => one.saturating_add(other),
            1 => one.saturating_sub(other).saturating_abs(),
            2 => one.saturating_mul(other),
            3 | 4 => one.saturating_add(self.difference(0)),
            _ => one,
        };
    }

    /// Copies from this input or from the donor. Often the second half becomes a copy of the first.
    fn copy_run(&mut self, fields: &mut Fields, mut places: Range<usize>) {
        let from_donor = self.stream.one_in(4);
        let source = match (from_donor, fields.are_letters) {
            (true, true) => Fields::letters(self.spec, self.donor).all,
            (true, false) => Fields::numbers(self.spec, self.donor).all,
            (false, _) => fields.all.clone(),
        };
        let start = if !from_donor && (places.len() == source.len() || self.stream.one_in(4)) {
            let middle = places.end - places.len() / 2;
            std::mem::replace(&mut places.start, middle)
        } else {
            let other = fields.lists[self.stream.index(fields.lists.len())]
                .places
                .start;
            let anywhere = self.stream.index(source.len() + 1);
            self.stream
                .pick(&[other, anywhere, places.start.saturating_sub(places.len())])
        };
        let target = &mut fields.all[places];
        target
            .iter_mut()
            .zip(source.iter().skip(start))
            .for_each(|(old, new)| *old = *new);
        if self.stream.one_in(4) {
            target.reverse();
        }
    }

    /// Adds the same to all, which keeps their differences. That may put one of them at a constant.
    fn shift(&mut self, fields: &mut Fields, places: Range<usize>) {
        let one = fields.all[self.place_in(&places)];
        let change = match self.stream.one_in(3) {
            true => self.near_constant().saturating_sub(one),
            false => self.difference(one),
        };
        fields.all[places]
            .iter_mut()
            .for_each(|number| *number = number.saturating_add(change));
    }

    fn scale(&mut self, fields: &mut Fields, places: Range<usize>) {
        let numbers = &mut fields.all[places];
        let factor = self.difference(numbers[0]).saturating_abs().max(2);
        let operation = self.stream.pick(&[
            i64::saturating_mul,
            i64::saturating_mul,
            i64::div_euclid,
            i64::rem_euclid,
        ]);
        numbers
            .iter_mut()
            .for_each(|number| *number = operation(*number, factor));
    }

    /// An arithmetic progression, which may be constant or start again.
    fn fill(&mut self, fields: &mut Fields, places: Range<usize>) {
        let starts = [
            fields.all[places.start],
            self.stream.pick(&fields.all),
            self.near_constant(),
            1,
        ];
        let steps = [0, 0, self.constant(), self.difference(0)];
        let (start, step) = (self.stream.pick(&starts), self.stream.pick(&steps));
        let periods = [i64::MAX, i64::MAX, 2, self.constant().max(2)];
        let period = self.stream.pick(&periods);
        for (number, index) in fields.all[places].iter_mut().zip(0..) {
            *number = start.saturating_add(step.saturating_mul(index % period));
        }
    }

    fn reorder(&mut self, fields: &mut Fields, places: Range<usize>) {
        let numbers = &mut fields.all[places];
        let [one, other] = [(); 2].map(|()| self.stream.index(numbers.len()));
        match self.stream.below(6) {
            0 => numbers.sort_unstable(),
            1 => numbers.reverse(),
            2 => numbers.rotate_left(one),
            3 => self.stream.shuffle(numbers),
            _ => numbers.swap(one, other),
        }
    }

    /// Keeps the contents of a whole list, and so often its answer, for a solution that depends on their order.
    fn shuffle(&mut self, fields: &mut Fields, _: Range<usize>) {
        let whole = fields.part.clone();
        self.stream.shuffle(&mut fields.all[whole]);
    }

    /// To multiples of a power of ten, or to exact halves between those.
    fn round(&mut self, fields: &mut Fields, places: Range<usize>) {
        let numbers = &mut fields.all[places];
        let unit = 10i64.pow(
            1 + self
                .stream
                .below(numbers[0].unsigned_abs().max(10).ilog10()),
        );
        let half = self.stream.pick(&[0, unit / 2, unit / 2]);
        numbers
            .iter_mut()
            .for_each(|number| *number = (*number / unit * unit).saturating_add(half));
    }

    /// 12 3 becomes 1 23, or the reverse: written together they stay the same.
    fn move_digit(&mut self, fields: &mut Fields, places: Range<usize>) {
        let first = self
            .place_in(&places)
            .min(fields.all.len().saturating_sub(2));
        if let [left, right, ..] = &mut fields.all[first..]
            && *left >= 0
            && *right >= 0
        {
            let (cut, digits) = (left.to_string().len(), format!("{left}{right}"));
            let (head, tail) = digits.split_at(self.stream.pick(&[cut - 1, cut + 1]));
            if let (Ok(head), Ok(tail)) = (head.parse(), tail.parse()) {
                (*left, *right) = (head, tail);
            }
        }
    }

    /// A few values, of which one has a share such as just over half.
    fn apportion(&mut self, fields: &mut Fields, places: Range<usize>) {
        // A share is mostly one of a whole list.
        let places = if self.stream.one_in(4) {
            places
        } else {
            fields.part.clone()
        };
        let kinds = self.stream.pick(&[2, 3, 3, 4]);
        let first = self
            .stream
            .pick(&fields.all)
            .saturating_sub(self.stream.between(0, kinds - 1));
        let mut values = Vec::from_iter((0..kinds).map(|step| first.saturating_add(step)));
        self.stream.shuffle(&mut values);
        crate::families::apportion(&mut fields.all[places], &values, &mut self.stream);
    }

    /// Makes a comparison come out equal. An operand may stand in the input, or be a sum over it.
    fn meet_comparison(&mut self, fields: &mut Fields, places: Range<usize>) {
        if self.hints.compared.is_empty() {
            return self.derive(fields, places);
        }
        let draws = [(); 4].map(|()| {
            let (left, right) = self.stream.pick(&self.hints.compared);
            self.stream.pick(&[(left, right), (right, left)])
        });
        let found = draws
            .iter()
            .find(|(from, _)| fields.all.contains(from))
            .filter(|_| !self.stream.one_in(3));
        let &(from, to) = found.unwrap_or(&draws[0]);
        let to = to.saturating_add(self.stream.pick(&[0, 0, 0, 0, 1, -1]));
        let equal =
            (0..fields.all.len()).filter(|&place| found.is_some() && fields.all[place] == from);
        let mut changed = Vec::from_iter(equal);
        if changed.is_empty() {
            changed.push(self.place_in(&places));
        } else if self.stream.one_in(2) {
            changed = vec![self.stream.pick(&changed)];
        }
        for place in changed {
            fields.all[place] = fields.all[place].saturating_add(to.saturating_sub(from));
        }
    }
}
