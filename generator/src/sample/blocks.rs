//! Draws blocks: repeats, eithers, and many tests in one input.

use super::lookahead::Limits;
use super::retry::{EARNED_BY_SUCCESS, INNER_ATTEMPTS, LAST_ROUNDS, RECIPE_ATTEMPTS};
use super::sampler::{DeadEnd, Drawn, RETRY_WORK, ROOM, Sampler, SizeLimit, Status};
use crate::families::*;
use crate::items::kind;
use crate::model::{Bounds, Expr, Interval, ItemId, Spec, Step, Tests};
use crate::recipe::Size;
use crate::walk::Visitor;

/// The elements for all rounds of a repeat together, if no budget limits its sizes.
const UNBUDGETED_ROOM: u64 = ROOM / 8;

impl<'a> Visitor<'a> for Sampler<'a> {
    type Stop = DeadEnd;

    fn spec(&self) -> &'a Spec {
        self.spec
    }

    fn item(&mut self, id: ItemId) -> Drawn {
        let kind = kind(&self.spec.items[id]);
        kind.draw(self, id)?;
        // Repairing elements knows nothing of a kind's own promises, such as a symmetry.
        let is_repaired = self.plan.is_intricate && self.plan.items[id].is_repaired();
        if is_repaired && kind.check(&self.built.upcoming(id)).is_err() {
            return Err(DeadEnd::Item(id));
        }
        self.built.pass(id);
        self.statuses[id] = Status::Done;
        Ok(())
    }

    fn require(&mut self, index: usize) -> Drawn {
        let condition = &self.spec.requirements[index].condition;
        if let Expr::Across(across) = condition
            && self.plan.items[self.spec.totals[across.count].over].sorted_afterwards == Some(index)
        {
            return Ok(());
        }
        match self.eval(condition) {
            None | Some(0) => Err(DeadEnd::Requirement(index)),
            Some(_) => Ok(()),
        }
    }

    fn repeat(&mut self, id: ItemId, body: &'a [Step]) -> Drawn {
        let [rounds] = self.lengths(id)?;
        self.reserve(rounds)?;
        self.begin_repeat(id, rounds);
        let budgets = self.budgets_within(id);
        let (limit, ceilings) = (self.limit, self.ceilings.clone());
        let huge_round = match self.split().filter(|_| self.plan.items[id].holds_sizes) {
            Some(Split::TinyThenHuge) => rounds.checked_sub(1),
            Some(Split::HugeThenTiny) => Some(0),
            _ => None,
        };
        let each = self.limit_per_round(id, rounds, !budgets.is_empty());
        let plan = &self.plan.items[id];
        let to_sort = plan
            .sorted_afterwards
            .map(|rule| (rule, self.built.mark(None)));
        let order = plan.ascends.then_some(self.choices.0[Order::ID]);
        order.inspect(|_| self.choices.set(Order::Ascending));
        let draw = |this: &mut Self, round: u64| {
            this.states[id].at.round = round;
            this.limit = match huge_round {
                Some(huge) if huge == round => limit,
                Some(_) => SizeLimit { length: 0, ..each },
                None => each,
            };
            for &(total, most) in budgets.iter().filter(|_| huge_round.is_none()) {
                let spent = this.built.eval(&Expr::Total(total)).unwrap_or(most);
                let share = most.saturating_sub(spent) / i128::from(rounds - round);
                this.ceilings[total] = Some((spent.saturating_add(share), id));
            }
            this.round(id, body)
        };
        let ending = if plan.assignments.is_empty() {
            rounds
        } else {
            rounds.saturating_sub(LAST_ROUNDS)
        };
        let mut outcome = (0..ending).try_for_each(|round| draw(self, round));
        if outcome.is_ok() && ending < rounds {
            outcome =
                self.last_rounds(|this| (ending..rounds).try_for_each(|round| draw(this, round)));
        }
        (self.limit, self.ceilings) = (limit, ceilings);
        order.inspect(|&order| self.choices.0[Order::ID] = order);
        if outcome.is_err() {
            // Fewer rounds help if the keys have run out, or if only the ending failed.
            let left = self.states[id].at.left();
            if self.plan.is_intricate && (left < LAST_ROUNDS || self.states[id].cursor.is_some()) {
                self.ask_for(id, |size| size - 1 - i128::from(left));
            }
        } else if let Some((rule, start)) = to_sort {
            outcome = self.sort_rounds(body, rounds, &start, rule);
        }
        self.statuses[id..self.plan.items[id].end].fill(Status::Done);
        outcome
    }

    fn either(&mut self, id: ItemId, branches: &'a [Vec<Step>]) -> Drawn {
        let (count, end) = (branches.len() as u64, self.plan.items[id].end);
        let family = self.choices.get().unwrap_or(Operations::Uniform);
        let repeat = self
            .spec
            .around(id)
            .find(|&outer| self.spec.items[outer].is_repeat());
        let previous = self.states[id].at.round;
        let chosen = match (repeat.map(|repeat| self.states[repeat].at), family) {
            (Some(at), _) if at.rounds > 1 => family.branch(count, previous, at, &mut self.stream),
            (_, Operations::First) => 0,
            (_, Operations::Last) => count - 1,
            _ => self.stream.up_to(count - 1),
        };
        let first_id = |branch: u64| {
            let mut steps = branches[branch as usize..].iter().flatten();
            steps.find_map(Step::item).unwrap_or(end)
        };
        let mark = self.built.mark(self.spare_marks.pop());
        let mut outcome = Ok(());
        // If a branch has no legal value here, the next one is tried.
        for branch in (chosen..count).chain(0..chosen) {
            self.built.number(id, branch as i64);
            self.states[id].at.round = branch;
            self.statuses[id..end].fill(Status::Done);
            self.statuses[id] = Status::Begun;
            let ids = first_id(branch)..first_id(branch + 1);
            outcome = self.retry(&branches[branch as usize], ids, 1);
            // A branch may leave a `let` where a later condition cannot hold, also by not changing it.
            let mut assignments = self.plan.items[id].assignments.iter();
            outcome = outcome.and_then(|()| {
                assignments
                    .find_map(|&item| self.conflict(item, Limits::Hard))
                    .map_or(Ok(()), Err)
            });
            if outcome.is_ok() {
                break;
            }
            self.built.rewind(&mark);
        }
        self.spare_marks.push(mark);
        self.statuses[id..end].fill(Status::Done);
        outcome
    }
}

impl Sampler<'_> {
    pub(super) fn input(&mut self) -> Drawn {
        self.check_feasible()?;
        if let Some((tests, cases)) = self.spec.tests.zip(self.recipe.packed) {
            if self.pack(tests, cases).is_ok() {
                return Ok(());
            }
            // The tests must meet a condition together, so they cannot be drawn one at a time.
            *self = Sampler::new(self.spec, self.plan, self.recipe);
            self.choices = self.choices.swarm(self.plan.uses, &mut self.stream);
        }
        self.retry(&self.spec.root, self.spec.ids(), u32::MAX)
    }

    fn begin_repeat(&mut self, id: ItemId, rounds: u64) {
        let plan = &self.plan.items[id];
        self.built.number(id, rounds as i64);
        self.statuses[id] = Status::Begun;
        (self.states[id].at, self.states[id].cursor) = (Progress::start(rounds), None);
        for state in &mut self.states[id + 1..plan.end] {
            (state.column, state.last_pair) = (None, None);
        }
        if !plan.totals_within.is_empty() {
            self.refresh(id + 1..plan.end, Limits::Hard);
            let adds = |&total: &usize| self.remaining(total, Some(id));
            self.states[id].round_adds = plan.totals_within.iter().map(adds).collect();
        }
    }

    fn round(&mut self, id: ItemId, body: &[Step]) -> Drawn {
        if self.spec.is_test_repeat(id) {
            (self.last_numbers, self.last_word) = (None, None);
        }
        let ids = id + 1..self.plan.items[id].end;
        if !self.plan.items[id].key_items.is_empty() {
            let rules = &self.spec.requirements;
            let is_across = |index: usize| matches!(rules[index].condition, Expr::Across(_));
            match self.retry(body, ids.clone(), RECIPE_ATTEMPTS) {
                Ok(()) => return Ok(()),
                Err(DeadEnd::Requirement(index))
                    if is_across(index)
                        && self
                            .round_by_cursor(id, |this| this.retry(body, ids.clone(), 1))
                            .is_some() =>
                {
                    self.work_left = (self.work_left + EARNED_BY_SUCCESS).min(RETRY_WORK);
                    return Ok(());
                }
                Err(_) => {}
            }
        }
        self.retry(body, ids, INNER_ATTEMPTS)
    }

    /// Each total with a budget that a repeat's rounds add to, and the most that it should reach.
    fn budgets_within(&self, id: ItemId) -> Vec<(usize, i128)> {
        let most = |&total: &usize| {
            let budgets = self
                .spec
                .budgets
                .iter()
                .filter(|b| b.sum == Expr::Total(total));
            let stated = budgets.filter_map(|budget| self.eval(&budget.most));
            let share = self.ceilings[total].map(|(ceiling, _)| ceiling);
            Some((total, stated.chain(share).min()?))
        };
        Vec::from_iter(self.plan.items[id].totals_within.iter().filter_map(most))
    }

    fn limit_per_round(&self, id: ItemId, rounds: u64, budgeted: bool) -> SizeLimit {
        let SizeLimit { mut length, room } = self.limit;
        if rounds <= 1 {
            return self.limit;
        }
        // Many tests share the size, so that a medium size gives a medium input.
        let is_sized = matches!(self.recipe.size, Some(Size::UpTo(_)));
        if is_sized && rounds > 3 && self.spec.is_test_repeat(id) {
            length = (length / rounds).max(length.min(8));
        }
        let room = (room.min(if budgeted { ROOM } else { UNBUDGETED_ROOM }) / rounds).max(8);
        SizeLimit { length, room }
    }

    /// Adds tests, each with its own random choices, until there are `cases` or one does not fit.
    fn pack(&mut self, Tests { count, repeat }: Tests, cases: u64) -> Drawn {
        let counts = Bounds::of(self.predict_variable(count)).ok_or(DeadEnd::Item(count))?;
        let (wanted, body) = (counts.clamp(cases), &self.spec.items[repeat].blocks[0]);
        self.built.number(count, wanted);
        (self.statuses[count], self.intervals[count]) = (Status::Done, Interval::exactly(wanted));
        // Each test is drawn as if it were the last, so that none depends on how many follow.
        self.begin_repeat(repeat, 1);
        let mut made = 0;
        while made < wanted && (self.elements < UNBUDGETED_ROOM || made < counts.least) {
            self.choices = self.recipe.choices.swarm(self.plan.uses, &mut self.stream);
            let sizes = self.choices.get().unwrap_or(Sizes::Uniform);
            self.choices.set(sizes);
            if self.reserve(1).is_err() || self.round(repeat, body).is_err() {
                break;
            }
            made += 1;
        }
        self.built
            .value
            .set_test_count(Tests { count, repeat }, made);
        self.intervals[count] = Interval::exactly(made);
        if made < counts.least {
            return Err(DeadEnd::Item(count));
        }
        let mut requirements = self.spec.root.iter().filter_map(Step::requirement);
        requirements.try_for_each(|index| self.require(index))
    }
}
