//! Tells by interval arithmetic whether an input that is partly drawn can still become legal.
//!
//! A variable that is not drawn yet is an interval of all that it may become. So "no" is always
//! certain, and "yes" is certain once everything that a condition names is drawn.

use super::plan::Condition;
use super::sampler::{DeadEnd, Drawn, Sampler, Status};
use crate::model::{Bounds, Expr, Interval, ItemId, Measure, Op, Range};

/// Which limits a value must respect.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limits {
    /// Only the spec's own conditions.
    Hard,
    /// Also the recipe's size, and an even share of each budget.
    Soft,
}

impl Sampler<'_> {
    /// An expression all of whose names are decided.
    #[inline(always)]
    pub(super) fn eval(&self, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Constant(constant) => Some(*constant),
            Expr::Name(id) => Some(self.intervals[*id].least),
            _ => self.eval_compound(expr),
        }
    }

    #[inline(never)]
    fn eval_compound(&self, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Binary(op, left, right) => op.apply_lazily(self.eval(left)?, || self.eval(right)),
            _ => self.built.eval(expr),
        }
    }

    /// The first `N` lengths of an item.
    pub(crate) fn lengths<const N: usize>(&self, id: ItemId) -> Drawn<[u64; N]> {
        self.spec.items[id]
            .eval_lengths(|expr| self.eval(expr))
            .ok_or(DeadEnd::Item(id))
    }

    /// The part of a range that lies `within` an interval, unless that is empty.
    pub(crate) fn bounds(&self, range: &Range, within: Interval) -> Option<Bounds> {
        let own = Interval::new(self.eval(&range.least)?, self.eval(&range.greatest)?);
        Bounds::of(own.intersect(within))
    }

    /// Bounds on an expression, or `None` if it is certainly undefined.
    pub(super) fn predict(&self, expr: &Expr) -> Option<Interval> {
        Some(match expr {
            Expr::Constant(constant) => Interval::exactly(*constant),
            Expr::Name(id) => self.intervals[*id],
            Expr::Measure(_, id) if self.statuses[*id] == Status::Done => {
                Interval::exactly(self.built.eval(expr)?)
            }
            Expr::Measure(measure, id) => self.predict_measure(measure, *id)?,
            Expr::Total(index) => {
                let (total, rest) = (&self.spec.totals[*index], self.remaining(*index, None));
                match self.statuses[total.over] {
                    Status::Open => rest,
                    _ => combine(total.fold, Interval::exactly(self.built.eval(expr)?), rest)?,
                }
            }
            Expr::Binary(op, left, right) => match (op, self.predict(left)?) {
                (Op::And, Interval::FALSE) => Interval::FALSE,
                (Op::Or, left @ Interval { least: 1, .. }) => left,
                (Op::And | Op::Or, left) => {
                    left.apply(*op, self.predict(right).unwrap_or(Interval::FALSE))
                }
                (_, left) => combine(*op, left, self.predict(right)?)?,
            },
            _ => self.predict_intricate(expr)?,
        })
    }

    /// Bounds on the values in a range. If it is empty, one of the plan's conditions reports that.
    pub(super) fn predict_range(&self, range: &Range, within: Interval) -> Interval {
        let least = self
            .predict(&range.least)
            .map_or(within.least, |end| end.least);
        let greatest = self
            .predict(&range.greatest)
            .map_or(least, |end| end.greatest);
        Interval::new(least, greatest).intersect(within).not_empty()
    }

    pub(super) fn predict_variable(&self, id: ItemId) -> Interval {
        let item = &self.spec.items[id];
        item.variable_range()
            .map_or(Interval::ANY, |own| self.predict_range(own, item.interval))
    }

    fn predict_measure(&self, measure: &Measure, id: ItemId) -> Option<Interval> {
        let item = &self.spec.items[id];
        if let Some((tried, index, interval)) = self.tried_measure
            && (tried, &self.plan.items[tried].measures[index]) == (id, measure)
        {
            return Some(interval);
        }
        let mut len = item
            .word_range()
            .map_or(Interval::exactly(1), |_| self.intervals[id]);
        for length in &item.lengths {
            len = combine(Op::Multiply, len, self.predict(length)?)?;
        }
        let (len, base) = (len.not_negative(), i128::from(item.base));
        let element = match item.number_range() {
            Some(range) => self.predict_range(range, item.interval),
            None => Interval::new(base, len.greatest.max(1).saturating_add(base) - 1),
        };
        Some(match measure {
            Measure::Len => len,
            Measure::Different => self.spec.different(id, len),
            Measure::Count(_) | Measure::Component { .. } | Measure::Piece { .. } => {
                Interval::new(0, len.greatest)
            }
            Measure::Min | Measure::Max => repeated(measure.fold(), len, element),
            Measure::Sum => {
                // Distinct values lie at least 0, 1, 2 and so on inside each end of their range.
                let inset =
                    i128::from(item.distinct) * (len.least.saturating_mul(len.least - 1) / 2);
                let sum = repeated(Op::Add, len, element);
                let least = sum.least.saturating_add(inset);
                Interval::new(least, sum.greatest.saturating_sub(inset)).not_empty()
            }
        })
    }

    /// What is still to be added to a total: in all, or in the current round of the repeat `within`.
    pub(super) fn remaining(&self, index: usize, within: Option<ItemId>) -> Interval {
        let total = &self.spec.totals[index];
        let (fold, nothing) = (total.fold, Interval::exactly(total.fold.identity()));
        let mut rest = match self.statuses[total.after] {
            Status::Done => nothing,
            _ => self.predict(&total.term).unwrap_or(Interval::ANY),
        };
        for outer in self
            .spec
            .spanned(total)
            .take_while(|&outer| Some(outer) != within)
        {
            // A repeat has a count, and an either has none.
            rest = match (self.spec.items[outer].lengths.first(), self.statuses[outer]) {
                (_, Status::Done) => nothing,
                (Some(count), Status::Open) => {
                    repeated(fold, self.predict(count).unwrap_or(Interval::FALSE), rest)
                }
                (Some(_), Status::Begun) => {
                    let (state, totals) =
                        (&self.states[outer], &self.plan.items[outer].totals_within);
                    let each = state.round_adds[totals.partition_point(|&other| other < index)];
                    let later = repeated(fold, Interval::exactly(state.at.left()), each);
                    combine(fold, rest, later).unwrap_or(Interval::ANY)
                }
                (None, Status::Open) => repeated(fold, Interval::new(0, 1), rest),
                (None, Status::Begun) => rest,
            };
        }
        rest
    }

    /// Updates the intervals of open variables with what has been drawn.
    pub(super) fn refresh(&mut self, ids: impl Iterator<Item = ItemId>, limits: Limits) {
        for id in ids {
            if self.statuses[id] == Status::Open {
                let mut interval = self.predict_variable(id);
                if limits == Limits::Soft && self.plan.items[id].is_size {
                    interval.greatest = interval.greatest.min(self.limit.length.into());
                }
                self.intervals[id] = interval.not_empty();
            }
        }
    }

    /// The first condition or limit that depends on item `id` and certainly cannot hold.
    pub(super) fn conflict(&mut self, id: ItemId, limits: Limits) -> Option<DeadEnd> {
        let plan = &self.plan.items[id];
        self.refresh(plan.related.iter().copied(), limits);
        let mut conditions = plan.conditions.iter().copied();
        self.failed = conditions.find(|&at| self.must_fail(&self.plan.conditions[at]));
        if let Some(failed) = self.failed {
            return Some(self.plan.conditions[failed].source);
        }
        let room = i128::from(self.limit.room);
        let overflows = |(cost, greatest): &(Expr, i128)| {
            *greatest > room && self.predict(cost).is_some_and(|cost| cost.least > room)
        };
        let overspends = |&total: &usize| {
            let share = self.share(total);
            share.is_some_and(|(share, repeat)| self.remaining(total, Some(repeat)).least > share)
        };
        let too_large = || plan.costs.iter().any(overflows) || plan.budgets.iter().any(overspends);
        (limits == Limits::Soft && too_large()).then_some(DeadEnd::Item(id))
    }

    /// What is left of the current round's share of a budget, and the repeat that has that round.
    fn share(&self, total: usize) -> Option<(i128, ItemId)> {
        let (ceiling, repeat) = self.ceilings[total]?;
        let spent = self.built.eval(&Expr::Total(total))?;
        Some((ceiling.saturating_sub(spent), repeat))
    }

    /// The share that is left for `term`, if a budget sums exactly that. For the usual budgets this
    /// saves a search.
    pub(super) fn most_for(&self, id: ItemId, term: &Expr) -> i128 {
        let budgets = self.plan.items[id].budgets.iter();
        let totals = budgets.filter(|&&total| self.spec.totals[total].term == *term);
        let shares = totals.filter_map(|&total| Some(self.share(total)?.0));
        shares.min().unwrap_or(Expr::INFINITY)
    }

    /// Fails if it is certain from the start that no input is legal.
    pub(super) fn check_feasible(&mut self) -> Drawn {
        self.refresh(self.spec.ids(), Limits::Hard);
        let failing = self.plan.conditions.iter().find(|c| self.must_fail(c));
        failing.map_or(Ok(()), |condition| Err(condition.source))
    }

    /// Whether the condition is certainly false, and its block is being run or certainly will be.
    fn must_fail(&self, condition: &Condition) -> bool {
        let runs = |&(outer, branch): &(ItemId, u64)| match (
            self.spec.items[outer].lengths.first(),
            self.statuses[outer],
        ) {
            (Some(count), Status::Open) => self.predict(count).is_some_and(|n| n.least > 0),
            (None, Status::Begun) => self.states[outer].at.round == branch,
            (_, status) => status == Status::Begun,
        };
        condition.path.iter().all(runs)
            && self
                .predict(&condition.expr)
                .is_none_or(|truth| truth == Interval::FALSE)
    }
}

/// As [`Interval::apply`], but `None` if undefined, and tighter for remainders.
pub(super) fn combine(op: Op, left: Interval, right: Interval) -> Option<Interval> {
    if left.is_single() && right.is_single() {
        return op.apply(left.least, right.least).map(Interval::exactly);
    }
    if op == Op::AtMost {
        let (always, sometimes) = (left.greatest <= right.least, left.least <= right.greatest);
        return Some(Interval::new(always.into(), sometimes.into()));
    }
    // Where the quotient is the same throughout, the remainder is a plain difference.
    if op == Op::Remainder && right.least > 0 {
        let quotient = left.apply(Op::Divide, right);
        if quotient.is_single() {
            return Some(left.apply(Op::Subtract, quotient.apply(Op::Multiply, right)));
        }
    }
    Some(left.apply(op, right))
}

/// Bounds on the sum, least or greatest of `count` terms.
fn repeated(fold: Op, count: Interval, term: Interval) -> Interval {
    let none = fold.identity();
    match fold {
        _ if count.greatest <= 0 => Interval::exactly(none),
        Op::Add => count.not_negative().apply(Op::Multiply, term),
        _ if count.least <= 0 => Interval::new(term.least.min(none), term.greatest.max(none)),
        _ => term,
    }
}
