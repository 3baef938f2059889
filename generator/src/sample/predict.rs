//! Lookahead for elements, quantifiers and conditions between rounds.

use super::lookahead::combine;
use super::sampler::{Sampler, Status};
use crate::model::{Across, Element, Expr, Interval, List, Measure, Op, Quantifier, RoundRule};
use crate::model::{Term, fold, is_prime};

/// A quantifier this short is evaluated term by term even if its lists are not drawn yet.
const SHORT: i128 = 4;

impl Sampler<'_> {
    /// As [`Sampler::predict`], for the expressions that it leaves to this.
    pub(super) fn predict_intricate(&self, expr: &Expr) -> Option<Interval> {
        Some(match expr {
            Expr::Local(local) => match self.locals[local.slot].get() {
                Some(value) => Interval::exactly(value),
                None => self.predict_range(&local.range, Interval::ANY),
            },
            Expr::Element(element) => self.predict_element(element)?,
            Expr::Over(quantifier) => self.predict_quantifier(quantifier)?,
            Expr::Reachable(question) => self.predict_reachable(question)?,
            Expr::Prime(number) => match self.predict(number)? {
                number if number.is_single() => Interval::exactly(is_prime(number.least)),
                number => Interval::new(0, (number.greatest >= 2).into()),
            },
            Expr::Across(across) if self.is_out_of_order(across) == Some(true) => Interval::FALSE,
            Expr::Round(total) => self
                .round_of(*total)
                .map_or(self.spec.interval(expr), Interval::exactly),
            _ => Interval::MAYBE,
        })
    }

    /// The value of an expression, if it has only one.
    pub(super) fn known(&self, expr: &Expr) -> Option<i128> {
        let interval = self.predict(expr)?;
        interval.is_single().then_some(interval.least)
    }

    /// What a total that counts an item will be once the current round has that item.
    fn round_of(&self, index: usize) -> Option<i128> {
        let total = &self.spec.totals[index];
        let so_far = self.built.eval(&Expr::Total(index))?;
        let is_running = self.statuses[total.over] == Status::Begun;
        is_running.then(|| so_far + i128::from(self.statuses[total.after] != Status::Done))
    }

    fn predict_element(&self, element: &Element) -> Option<Interval> {
        let (id, index) = (element.item, self.predict(&element.index)?);
        let row = match &element.row {
            Some([row, width]) => Some((self.predict(row)?, self.predict(width)?)),
            None => None,
        };
        let is_single = index.is_single()
            && row.is_none_or(|(row, width)| row.is_single() && width.is_single());
        let place = match row {
            _ if !is_single => None,
            None => Some(usize::try_from(index.least.checked_sub(1)?).ok()?),
            Some(_) => Some(element.place(|expr| self.known(expr))?),
        };
        let stored = |place| self.built.env.element_at(&self.built.value, element, place);
        match (place, element.list, &self.draft) {
            (Some(place), _, Some(draft)) if draft.id == id => return draft.cell(place),
            (Some(place), List::Rounds(total), _) if let Some(round) = self.round_of(total) => {
                match (place as i128 + 1).cmp(&round) {
                    std::cmp::Ordering::Less => return stored(place).map(Interval::exactly),
                    std::cmp::Ordering::Equal => return Some(self.intervals[id]),
                    std::cmp::Ordering::Greater => {}
                }
            }
            (Some(place), ..) if self.is_drawn(element) => {
                return stored(place).map(Interval::exactly);
            }
            _ => {}
        }
        let len = match (element.list, row) {
            (_, Some((_, width))) => width,
            (List::Rounds(total), _) => {
                let repeat = &self.spec.items[self.spec.totals[total].over];
                self.predict(&repeat.lengths[0])?
            }
            _ => self.predict(&Expr::Measure(Measure::Len, id))?,
        };
        let (item, any) = (
            &self.spec.items[id],
            self.spec.element_interval(id, element.list),
        );
        let range = item
            .number_range()
            .filter(|_| element.list == List::Numbers && item.lengths.len() == 1);
        let exists = index.greatest >= 1 && index.least <= len.greatest;
        exists.then(|| range.map_or(any, |range| self.predict_range(range, any)))
    }

    fn is_drawn(&self, element: &Element) -> bool {
        let owner = match element.list {
            List::Rounds(total) => self.spec.totals[total].over,
            _ => element.item,
        };
        self.statuses[owner] == Status::Done
    }

    fn predict_quantifier(&self, over: &Quantifier) -> Option<Interval> {
        let (draft, local) = (self.draft.as_ref(), &self.locals[over.local.slot]);
        if let Some(sum) = draft.and_then(|draft| draft.sum(over)) {
            return Some(sum);
        }
        let [least, greatest] = over.local.range.ends().map(|end| self.predict(end));
        let (least, greatest) = (least?, greatest?);
        let count = combine(Op::Subtract, greatest, least)?.apply(Op::Add, Interval::exactly(1));
        let is_missing = |leaf: &Expr| matches!(leaf, Expr::Element(e) if !self.is_drawn(e) && draft.is_none_or(|d| d.id != e.item));
        let steps_left = self.step_limit.saturating_sub(self.built.env.steps());
        let is_quick = count.least <= SHORT
            || count.least <= steps_left.into() && !over.body.any_leaf(is_missing);
        let (nothing, outer) = (Interval::exactly(over.fold.identity()), local.take());
        let result = if least.is_single() && greatest.is_single() && is_quick {
            let mut result = Some(nothing);
            for value in least.least..=greatest.least {
                local.set(Some(value));
                self.built.env.count_step();
                result = match (result?, self.predict(&over.body)) {
                    // An earlier term may have decided it.
                    (Interval::MAYBE, None) if matches!(over.fold, Op::And | Op::Or) => {
                        Some(Interval::MAYBE)
                    }
                    (so_far, term) => term.and_then(|term| combine(over.fold, so_far, term)),
                };
                let decided = result
                    .filter(|result| result.is_single())
                    .map(|result| result.least);
                if result.is_none()
                    || matches!((over.fold, decided), (Op::And, Some(0)) | (Op::Or, Some(1)))
                {
                    break;
                }
            }
            result
        } else {
            match self.predict(&over.body) {
                _ if count.greatest <= 0 => Some(nothing),
                Some(term) => Some(fold(over.fold, count.not_negative(), term)),
                None => (count.least <= 0).then_some(nothing),
            }
        };
        local.set(outer);
        result
    }

    /// Whether even the greatest key that this round can still have is below the one before.
    fn is_out_of_order(&self, across: &Across) -> Option<bool> {
        let over = self.spec.totals[across.count].over;
        if across.rule != RoundRule::Sorted || self.plan.items[over].sorted_afterwards.is_some() {
            return None;
        }
        let greatest = across.terms.iter().map(|term| match term {
            Term::Number(number) => Some(self.predict(number)?.greatest),
            Term::List(..) => None,
        });
        let (key, round) = (
            greatest.collect::<Option<Vec<_>>>()?,
            self.round_of(across.count)?,
        );
        let mut seen = self.built.env.seen_keys(across);
        Some(seen.conflict(across.rule, round as usize, &key).is_some())
    }
}
