//! Splits the conditions on a list into clauses, and finds the clauses of each element.

use super::Solver;
use crate::model::{Expr, Interval, Op, Quantifier};
use crate::sample::sampler::{DeadEnd, Sampler};

/// With more clauses than this, a list is only checked. If that fails, it is drawn shorter.
const MOST_CLAUSES: usize = 4_000_000;

/// An expression, with the variables of the quantifiers around it fixed.
pub(super) struct Clause<'a> {
    pub(super) expr: &'a Expr,
    /// For a term of a sum, the index of that sum. Otherwise the clause is a condition.
    pub(super) sum: Option<usize>,
    pub(super) source: DeadEnd,
    /// Its parts of [`Rules::bindings`] and of [`Rules::places`].
    bindings: std::ops::Range<u32>,
    places: std::ops::Range<u32>,
}

#[derive(Default)]
pub(super) struct Rules<'a> {
    pub(super) clauses: Vec<Clause<'a>>,
    /// Comparisons that have sums over the elements in them, each with what to blame.
    pub(super) goals: Vec<(&'a Expr, DeadEnd)>,
    pub(super) sums: Vec<&'a Quantifier>,
    /// The slot and the value of variables.
    bindings: Vec<(usize, i64)>,
    /// The elements that clauses name, ascending for each clause.
    places: Vec<u32>,
    /// The clauses of element p are `of_place[starts[p]..starts[p + 1]]`.
    of_place: Vec<u32>,
    starts: Vec<u32>,
    /// The variables that are fixed, and what to blame, while clauses are collected.
    bound: Vec<(usize, i64)>,
    source: Option<DeadEnd>,
}

impl<'a> Rules<'a> {
    pub(super) fn collect(solver: &mut Solver<'_, 'a>) -> Rules<'a> {
        let (mut rules, plan) = (Rules::default(), solver.sampler.plan);
        solver.show_values();
        for (condition, source) in &plan.items[solver.id].element_rules {
            rules.source = Some(*source);
            if rules.split(solver, condition).is_none() {
                solver.sampler.ask_for(solver.id, |size| size / 4);
                return Rules::default().indexed(solver.values.len());
            }
        }
        rules.indexed(solver.values.len())
    }

    /// `None` if there are too many clauses.
    fn split(&mut self, solver: &mut Solver<'_, 'a>, condition: &'a Expr) -> Option<()> {
        match condition {
            Expr::Binary(Op::And, left, right) => {
                self.split(solver, left)?;
                self.split(solver, right)
            }
            Expr::Over(all) if all.fold == Op::And => {
                let values = range_of(solver.sampler, all).into_iter().flatten();
                self.for_each(solver, all, values, |rules, solver| {
                    rules.split(solver, &all.body)
                })
            }
            Expr::Over(any) if any.fold == Op::Or => {
                let witness = witness(solver, any).into_iter();
                self.for_each(solver, any, witness, |rules, solver| {
                    rules.split(solver, &any.body)
                })
            }
            Expr::Binary(Op::Equal | Op::NotEqual | Op::Less | Op::AtMost, ..)
                if self.bound.is_empty() && self.add_sums(solver, condition)? =>
            {
                self.goals.push((condition, self.source?));
                Some(())
            }
            _ => self.add(solver, condition, None),
        }
    }

    fn for_each(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        over: &Quantifier,
        mut values: impl Iterator<Item = i128>,
        visit: impl Fn(&mut Self, &mut Solver<'_, 'a>) -> Option<()>,
    ) -> Option<()> {
        let slot = over.local.slot;
        let outcome = values.try_for_each(|value| {
            solver.sampler.locals[slot].set(Some(value));
            solver.sampler.built.env.count_step();
            self.bound.push((slot, value.try_into().ok()?));
            let visited = visit(self, solver);
            self.bound.pop();
            visited
        });
        solver.sampler.locals[slot].set(None);
        outcome
    }

    /// Adds the terms of each sum over the elements that is in this arithmetic. True if there is one.
    fn add_sums(&mut self, solver: &mut Solver<'_, 'a>, expr: &'a Expr) -> Option<bool> {
        Some(match expr {
            Expr::Binary(_, left, right) => {
                self.add_sums(solver, left)? | self.add_sums(solver, right)?
            }
            Expr::Over(sum) if sum.fold == Op::Add && expr.items().contains(&solver.id) => {
                if self
                    .sums
                    .iter()
                    .all(|known| known.local.slot != sum.local.slot)
                {
                    self.sums.push(sum);
                    self.add_terms(solver, expr)?;
                }
                true
            }
            _ => false,
        })
    }

    fn add_terms(&mut self, solver: &mut Solver<'_, 'a>, term: &'a Expr) -> Option<()> {
        match term {
            Expr::Over(sum)
                if sum.fold == Op::Add
                    && let Some(values) = range_of(solver.sampler, sum) =>
            {
                self.for_each(solver, sum, values, |rules, solver| {
                    rules.add_terms(solver, &sum.body)
                })
            }
            _ => self.add(solver, term, Some(self.sums.len() - 1)),
        }
    }

    fn add(&mut self, solver: &Solver, expr: &'a Expr, sum: Option<usize>) -> Option<()> {
        let (first_place, first_binding) = (self.places.len(), self.bindings.len() as u32);
        expr.leaves(&mut |leaf| {
            if let Expr::Element(element) = leaf
                && element.item == solver.id
                && let Some(place) = element.place(|index| solver.sampler.known(index))
                && place < solver.values.len()
                && !self.places[first_place..].contains(&(place as u32))
            {
                self.places.push(place as u32);
            }
        });
        self.places[first_place..].sort_unstable();
        self.bindings.extend(&self.bound);
        self.clauses.push(Clause {
            expr,
            sum,
            source: self.source?,
            bindings: first_binding..self.bindings.len() as u32,
            places: first_place as u32..self.places.len() as u32,
        });
        (self.clauses.len() <= MOST_CLAUSES).then_some(())
    }

    fn indexed(mut self, len: usize) -> Self {
        let mut ends = vec![0; len + 1];
        self.places
            .iter()
            .for_each(|&place| ends[place as usize] += 1);
        (1..=len).for_each(|place| ends[place] += ends[place - 1]);
        let mut of_place = vec![0; self.places.len()];
        for (index, clause) in self.clauses.iter().enumerate().rev() {
            for place in self.places(clause) {
                ends[place] -= 1;
                of_place[ends[place] as usize] = index as u32;
            }
        }
        (self.starts, self.of_place) = (ends, of_place);
        self
    }

    pub(super) fn places(
        &self,
        clause: &Clause,
    ) -> impl DoubleEndedIterator<Item = usize> + use<'_> {
        let own = &self.places[clause.places.start as usize..clause.places.end as usize];
        own.iter().map(|&place| place as usize)
    }

    /// The clauses that name an element.
    pub(super) fn of(&self, place: usize) -> impl Iterator<Item = &Clause<'a>> + Clone {
        let own = &self.of_place[self.starts[place] as usize..self.starts[place + 1] as usize];
        own.iter().map(|&index| &self.clauses[index as usize])
    }

    /// The conditions that name an element.
    pub(super) fn conditions(&self, place: usize) -> impl Iterator<Item = &Clause<'a>> + Clone {
        self.of(place).filter(|clause| clause.sum.is_none())
    }

    /// Bounds on a part of a clause, given the draft.
    pub(super) fn predict(
        &self,
        sampler: &Sampler,
        clause: &Clause,
        part: &Expr,
    ) -> Option<Interval> {
        let bindings = &self.bindings[clause.bindings.start as usize..clause.bindings.end as usize];
        for &(slot, value) in bindings {
            sampler.locals[slot].set(Some(value.into()));
        }
        sampler.built.env.count_step();
        sampler.predict(part)
    }

    /// Whether a condition is certainly false.
    pub(super) fn refutes(&self, sampler: &Sampler, clause: &Clause) -> bool {
        let truth = self.predict(sampler, clause, clause.expr);
        truth.is_none_or(|truth| truth == Interval::FALSE)
    }
}

fn range_of(sampler: &Sampler, over: &Quantifier) -> Option<std::ops::RangeInclusive<i128>> {
    let [least, greatest] = over.local.range.ends().map(|end| sampler.known(end));
    Some(least?..=greatest?)
        .filter(|all| all.end().saturating_sub(*all.start()) < 4 * MOST_CLAUSES as i128)
}

/// A value for the variable of an `any`: one for which it holds already, or else one for which it
/// can be made to hold.
fn witness(solver: &mut Solver, any: &Quantifier) -> Option<i128> {
    let (least, greatest) = range_of(solver.sampler, any)
        .filter(|all| !all.is_empty())?
        .into_inner();
    let start = least + i128::from(solver.sampler.stream.up_to((greatest - least) as u64));
    let find = |sampler: &Sampler| {
        (start..=greatest).chain(least..start).find(|&value| {
            sampler.locals[any.local.slot].set(Some(value));
            sampler.built.env.count_step();
            sampler
                .predict(&any.body)
                .is_some_and(|truth| truth != Interval::FALSE)
        })
    };
    find(solver.sampler).or_else(|| {
        solver.show_domains();
        let possible = find(solver.sampler);
        solver.show_values();
        possible
    })
}

/// By how much a comparison misses, or 1 if some other condition does.
pub(crate) fn miss(condition: &Expr, predict: impl Fn(&Expr) -> Option<Interval>) -> Option<i128> {
    let Expr::Binary(op @ (Op::Equal | Op::Less | Op::AtMost), left, right) = condition else {
        return Some((predict(condition)? == Interval::FALSE).into());
    };
    let (left, right) = (predict(left)?, predict(right)?);
    let above = left.least.saturating_sub(right.greatest);
    Some(match op {
        Op::Equal => above.max(right.least.saturating_sub(left.greatest)).max(0),
        _ => above.saturating_add((*op == Op::Less).into()).max(0),
    })
}
