//! Whether an input that is partly drawn may still turn out legal, by interval arithmetic.
//!
//! What is not drawn yet stands for all that it may become. The answer "no" is therefore certain,
//! and "yes" becomes so once all that a condition names is drawn.

use std::cell::RefCell;

use super::plan::{Need, range_of};
use super::{Bounds, DeadEnd, Drawn, Sampler, Status};
use crate::model::{Expr, Interval, ItemId, Kind, Measure, Op, Range};

const INFINITY: i128 = Expr::INFINITY;
const FALSE: Interval = Interval::new(0, 0);

/// How hard to try for the limit and for even shares of budgets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limits {
    /// Only the spec's own conditions count.
    Hard,
    Soft,
}

/// Figures of arrays and words.
#[derive(Default)]
pub(super) struct Figures {
    /// Those of finished items. They cost O(n), and a repeat may ask in every round.
    known: RefCell<Vec<(ItemId, Measure, i128)>>,
    /// The one that is being tried for the item in hand.
    pub(super) tried: Option<(ItemId, usize, Interval)>,
}

impl Figures {
    pub(super) fn forget(&mut self, id: ItemId) {
        self.known.get_mut().retain(|&(item, ..)| item != id);
    }
}

pub(super) fn exactly(value: impl Into<i128>) -> Interval {
    let value = value.into();
    Interval::new(value, value)
}

impl Sampler<'_> {
    /// An expression all of whose names are drawn.
    pub(super) fn eval(&self, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Constant(constant) => Some(*constant),
            Expr::Name(id) => Some(self.intervals[*id].least),
            Expr::Total(_) => self.built.eval(expr),
            Expr::Measure(measure, id) => Some(self.figure(expr, measure, *id)),
            Expr::Binary(op, left, right) => match (op, self.eval(left)?) {
                (Op::And, 0) => Some(0),
                (Op::Or, 1) => Some(1),
                (_, left) => op.apply(left, self.eval(right)?),
            },
        }
    }

    /// One of the lengths of item `id`.
    pub(super) fn length(&self, id: ItemId, expr: &Expr) -> Drawn<u64> {
        let length = self.eval(expr).map(|length| length.min(i64::MAX.into()));
        length
            .and_then(|length| length.try_into().ok())
            .ok_or(DeadEnd::Item(id))
    }

    /// One of the ranges of item `id`, cut to `within`.
    pub(super) fn bounds(&self, id: ItemId, range: &Range, within: Interval) -> Drawn<Bounds> {
        let ends = self.eval(&range.least).zip(self.eval(&range.greatest));
        let interval = ends.map(|(least, greatest)| {
            Interval::new(least.max(within.least), greatest.min(within.greatest))
        });
        interval.and_then(Bounds::of).ok_or(DeadEnd::Item(id))
    }

    fn figure(&self, expr: &Expr, measure: &Measure, id: ItemId) -> i128 {
        let mut known = self.figures.known.borrow_mut();
        if let Some(&(.., figure)) = known
            .iter()
            .find(|(item, known, _)| *item == id && known == measure)
        {
            return figure;
        }
        let figure = self.built.eval(expr).expect("a figure is always defined");
        known.push((id, measure.clone(), figure));
        figure
    }

    /// Bounds on an expression, or `None` if it is certainly undefined.
    pub(super) fn reach(&self, expr: &Expr) -> Option<Interval> {
        Some(match expr {
            Expr::Constant(constant) => exactly(*constant),
            Expr::Name(id) => self.intervals[*id],
            Expr::Measure(measure, id) if self.statuses[*id] == Status::Done => {
                exactly(self.figure(expr, measure, *id))
            }
            Expr::Measure(measure, id) => self.foresee_figure(measure, *id)?,
            Expr::Total(index) => {
                let total = &self.spec.totals[*index];
                let ahead = self.ahead(*index, None);
                match self.statuses[total.over] {
                    Status::Open => ahead,
                    _ => combine(total.fold, exactly(self.built.eval(expr)?), ahead)?,
                }
            }
            Expr::Binary(op, left, right) => match (op, self.reach(left)?) {
                (Op::And, FALSE) => FALSE,
                (Op::Or, left @ Interval { least: 1, .. }) => left,
                (Op::And | Op::Or, left) => left.apply(*op, self.reach(right).unwrap_or(FALSE)),
                (_, left) => combine(*op, left, self.reach(right)?)?,
            },
        })
    }

    /// Bounds on a range's values. They are well formed even if it is empty, which a need reports.
    fn reach_range(&self, range: &Range, within: Interval) -> Interval {
        let least = self
            .reach(&range.least)
            .map_or(within.least, |interval| interval.least.max(within.least));
        let greatest = self
            .reach(&range.greatest)
            .map_or(least, |interval| interval.greatest.min(within.greatest));
        Interval::new(least, greatest.max(least))
    }

    pub(super) fn reach_item(&self, id: ItemId) -> Interval {
        let item = &self.spec.items[id];
        range_of(&item.kind).map_or(Interval::ANY, |range| {
            self.reach_range(range, item.interval)
        })
    }

    fn foresee_figure(&self, measure: &Measure, id: ItemId) -> Option<Interval> {
        let item = &self.spec.items[id];
        if let Some((tried, index, interval)) = self.figures.tried
            && tried == id
            && self.plan.items[id].measures[index] == *measure
        {
            return Some(interval);
        }
        let len = match &item.kind {
            Kind::Word { .. } => self.intervals[id],
            kind => kind.lengths().try_fold(exactly(1), |product, length| {
                combine(Op::Multiply, product, self.reach(length)?)
            })?,
        };
        let len = Interval::new(len.least.max(0), len.greatest.max(0));
        let (element, distinct) = match &item.kind {
            Kind::Array {
                range, distinct, ..
            } => (self.reach_range(range, item.interval), *distinct),
            _ => {
                let base = i128::from(item.kind.base());
                (
                    Interval::new(base, len.greatest.max(1).saturating_add(base) - 1),
                    true,
                )
            }
        };
        Some(match measure {
            Measure::Len => len,
            Measure::Count(_) | Measure::Component { .. } => Interval::new(0, len.greatest),
            Measure::Min => repeated(Op::Min, len, element),
            Measure::Max => repeated(Op::Max, len, element),
            Measure::Sum => {
                // Distinct values are at least 0, 1, 2 and so on inside either end of their range.
                let spread = if distinct {
                    len.least.saturating_mul(len.least - 1) / 2
                } else {
                    0
                };
                let sum = repeated(Op::Add, len, element);
                let least = sum.least.saturating_add(spread);
                Interval::new(least, sum.greatest.saturating_sub(spread).max(least))
            }
        })
    }

    /// What is still to be folded into a total: in all, or in the current round of `within`.
    pub(super) fn ahead(&self, index: usize, within: Option<ItemId>) -> Interval {
        let total = &self.spec.totals[index];
        let mut ahead = match self.statuses[total.after] {
            Status::Done => nothing(total.fold),
            _ => self.reach(&total.term).unwrap_or(Interval::ANY),
        };
        let blocks = self.spec.around(total.after);
        for outer in blocks.take_while(|&outer| outer >= total.over && Some(outer) != within) {
            let states = &self.states[outer];
            ahead = match (&self.spec.items[outer].kind, self.statuses[outer]) {
                (_, Status::Done) => nothing(total.fold),
                (Kind::Repeat { count, .. }, Status::Open) => {
                    repeated(total.fold, self.reach(count).unwrap_or(FALSE), ahead)
                }
                (Kind::Repeat { .. }, Status::Begun) => {
                    let totals = &self.plan.items[outer].totals_within;
                    let place = totals
                        .iter()
                        .position(|&other| other == index)
                        .expect("it is within");
                    let rest = repeated(
                        total.fold,
                        exactly(states.at.left()),
                        states.round_adds[place],
                    );
                    combine(total.fold, ahead, rest).unwrap_or(Interval::ANY)
                }
                (_, Status::Open) => repeated(total.fold, Interval::new(0, 1), ahead),
                (_, Status::Begun) => ahead,
            };
        }
        ahead
    }

    /// Brings the bounds of open numbers and words up to date with what is drawn.
    pub(super) fn refresh(&mut self, ids: impl Iterator<Item = ItemId>, aim: Limits) {
        for id in ids {
            if self.statuses[id] == Status::Open {
                let mut interval = self.reach_item(id);
                if aim == Limits::Soft && self.plan.items[id].is_size {
                    interval.greatest = interval
                        .greatest
                        .min(self.limit.length.into())
                        .max(interval.least);
                }
                self.intervals[id] = interval;
            }
        }
    }

    /// The first thing that certainly cannot hold, of those that rest on item `id`.
    pub(super) fn conflict(&mut self, id: ItemId, aim: Limits) -> Option<DeadEnd> {
        let plan = &self.plan.items[id];
        self.refresh(plan.others.iter().copied(), aim);
        let mut needs = plan.needs.iter().map(|&index| &self.plan.needs[index]);
        if let Some(need) = needs.find(|need| self.is_lost(need)) {
            return Some(need.source);
        }
        let room = i128::from(self.limit.room);
        let overflows = |(cost, greatest): &(Expr, i128)| {
            *greatest > room && self.reach(cost).is_some_and(|cost| cost.least > room)
        };
        let overspends = |&total: &usize| {
            self.share(total)
                .is_some_and(|(share, repeat)| self.ahead(total, Some(repeat)).least > share)
        };
        (aim == Limits::Soft
            && (plan.costs.iter().any(overflows) || plan.spends.iter().any(overspends)))
        .then_some(DeadEnd::Item(id))
    }

    /// What is left of a budget's share, and the repeat for whose current round it is.
    pub(super) fn share(&self, total: usize) -> Option<(i128, ItemId)> {
        let (ceiling, repeat) = self.ceilings[total]?;
        Some((
            ceiling.saturating_sub(self.built.eval(&Expr::Total(total))?),
            repeat,
        ))
    }

    /// The most that a budget's share leaves for `term`, if the budget sums just that. It is a short
    /// cut past the search for the usual budgets.
    pub(super) fn most_for(&self, id: ItemId, term: &Expr) -> i128 {
        let totals = self.plan.items[id]
            .spends
            .iter()
            .filter(|&&total| self.spec.totals[total].term == *term);
        totals
            .filter_map(|&total| Some(self.share(total)?.0))
            .min()
            .unwrap_or(INFINITY)
    }

    /// Fails if it is certain from the start that no input is legal.
    pub(super) fn foresee_any_input(&mut self) -> Drawn {
        self.refresh(0..self.spec.items.len(), Limits::Hard);
        self.plan
            .needs
            .iter()
            .find(|need| self.is_lost(need))
            .map_or(Ok(()), |need| Err(need.source))
    }

    fn is_lost(&self, need: &Need) -> bool {
        self.is_due(need)
            && self
                .reach(&need.condition)
                .is_none_or(|truth| truth == FALSE)
    }

    /// Whether the block of a need is being run, or certainly will be.
    fn is_due(&self, need: &Need) -> bool {
        need.path.iter().all(|&(outer, branch)| {
            match (&self.spec.items[outer].kind, self.statuses[outer]) {
                (Kind::Repeat { count, .. }, Status::Open) => {
                    self.reach(count).is_some_and(|count| count.least > 0)
                }
                (Kind::Either { .. }, Status::Begun) => self.states[outer].at.round == branch,
                (_, stage) => stage == Status::Begun,
            }
        })
    }
}

fn combine(op: Op, left: Interval, right: Interval) -> Option<Interval> {
    if left.least == left.greatest && right.least == right.greatest {
        return op.apply(left.least, right.least).map(exactly);
    }
    match op {
        Op::AtMost => {
            return Some(Interval::new(
                (left.greatest <= right.least).into(),
                (left.least <= right.greatest).into(),
            ));
        }
        // Where the quotient is the same throughout, the remainder is a plain difference.
        Op::Remainder if right.least > 0 => {
            let quotient = left.apply(Op::Divide, right);
            if quotient.least == quotient.greatest {
                return Some(left.apply(Op::Subtract, quotient.apply(Op::Multiply, right)));
            }
        }
        _ => {}
    }
    Some(left.apply(op, right))
}

/// The fold of no terms.
fn nothing(fold: Op) -> Interval {
    exactly(match fold {
        Op::Min => INFINITY,
        Op::Max => -INFINITY,
        _ => 0,
    })
}

/// The fold of `count` terms.
fn repeated(fold: Op, count: Interval, term: Interval) -> Interval {
    let none = nothing(fold);
    match fold {
        _ if count.greatest <= 0 => none,
        Op::Add => Interval::new(count.least.max(0), count.greatest).apply(Op::Multiply, term),
        _ if count.least <= 0 => {
            Interval::new(term.least.min(none.least), term.greatest.max(none.greatest))
        }
        _ => term,
    }
}
