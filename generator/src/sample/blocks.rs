//! Draws blocks: repeats, eithers, many tests in one input, and new attempts after a dead end.

use std::ops::Range;

use super::lookahead::Limits;
use super::sampler::{DeadEnd, Drawn, RETRY_WORK, ROOM, Sampler, SizeLimit, Status};
use crate::families::*;
use crate::items::kind;
use crate::model::{Bounds, Expr, Interval, ItemId, MOST_ELEMENTS, Spec, Step, Tests};
use crate::recipe::Size;
use crate::walk::{self, Visitor};

/// These two are in the units of [`RETRY_WORK`].
const ATTEMPT_COST: i64 = 100;
const EARNED_BY_SUCCESS: i64 = 500;
/// How many rounds at the end of a repeat with state may be drawn again, and how often.
const LAST_ROUNDS: u64 = 8;
const ENDING_ATTEMPTS: u32 = 12;
/// An inner block soon gives up, because the cause may lie in what was drawn before it.
const INNER_ATTEMPTS: u32 = 40;
/// After this many attempts, other families than the recipe's are used.
const RECIPE_ATTEMPTS: u32 = 2;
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
                self.ask_for_fewer(id, left + 1);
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

    /// Draws a block, whose items are `ids`, until it comes out legal.
    fn retry(&mut self, steps: &[Step], ids: Range<ItemId>, attempts: u32) -> Drawn {
        let mark = self.built.mark(self.spare_marks.pop());
        let (elements, limit) = (self.elements, self.limit);
        let (mut own_choices, mut attempt, mut longest) = (None, 0, limit.length);
        // The cause may lie in an earlier list, so an inner block leaves work for drawing that again.
        let is_inner = self.plan.is_intricate && attempts != u32::MAX;
        let least_work = if is_inner {
            (self.work_left - RETRY_WORK / 16).max(0)
        } else {
            0
        };
        let outcome = loop {
            self.statuses[ids.clone()].fill(Status::Open);
            let (work_left, tested, steps_before) =
                (self.work_left, self.tested, self.built.env.steps());
            let drawn = self.choose_lengths(steps);
            let Err(dead_end) = drawn.and_then(|()| walk::block(self, steps)) else {
                self.work_left = (self.work_left + EARNED_BY_SUCCESS).min(RETRY_WORK);
                break Ok(());
            };
            let drawn = self.elements.min(MOST_ELEMENTS) - elements;
            let wasted = drawn / 4 + (self.tested - tested);
            self.built.rewind(&mark);
            self.elements = elements;
            attempt += 1;
            // Inner blocks of a failed attempt earn nothing. The cap on the cost lets even the
            // largest input have several attempts.
            let cost = ATTEMPT_COST + (wasted as i64).min(RETRY_WORK / 8);
            self.work_left = self.work_left.min(work_left) - cost;
            if self.plan.is_intricate {
                // Such an attempt is slow, so few are large. The later ones are for smaller inputs.
                let spent = 4 * drawn + wasted + (self.built.env.steps() - steps_before);
                let cost = ATTEMPT_COST + (spent as i64).min(RETRY_WORK * 3 / 8);
                self.work_left = (self.work_left + ATTEMPT_COST)
                    .min(work_left - cost)
                    .max(work_left - RETRY_WORK * 3 / 8);
                if attempt >= RECIPE_ATTEMPTS && cost > RETRY_WORK / 8 && drawn > 1 << 12 {
                    longest = longest.min(drawn / 64);
                    let can_shrink = |id: ItemId| {
                        self.plan.items[id].is_size && !self.spec.items[id].interval.is_single()
                    };
                    if !ids.clone().any(can_shrink) {
                        break Err(dead_end);
                    }
                }
            }
            let is_final = matches!(dead_end, DeadEnd::TooLarge | DeadEnd::TooManyVertices);
            if is_final || attempt == attempts || self.work_left < least_work {
                break Err(dead_end);
            }
            if attempt >= RECIPE_ATTEMPTS {
                own_choices.get_or_insert(self.choices);
                self.change_families(attempt);
                // There may be no legal input this small.
                self.limit.length = longest.saturating_add(u64::from(attempt / 6).pow(2));
            }
        };
        if let Some(choices) = own_choices {
            (self.choices, self.limit) = (choices, limit);
        }
        self.spare_marks.push(mark);
        outcome
    }

    /// A final value of a `let`, such as an empty stack, can slip out of reach in the last rounds.
    /// Then only those are drawn again.
    fn last_rounds(&mut self, draw: impl Fn(&mut Self) -> Drawn) -> Drawn {
        let (mark, choices, work_left) = (self.built.mark(None), self.choices, self.work_left);
        let mut outcome = draw(self);
        for _ in 1..ENDING_ATTEMPTS {
            if outcome.is_err() {
                self.built.rewind(&mark);
                self.choices.set(Operations::Uniform);
                self.work_left = work_left;
                outcome = draw(self);
            }
        }
        self.choices = choices;
        outcome
    }

    /// Picks other families: first for values, and if that does not help, for sizes and shapes.
    fn change_families(&mut self, attempt: u32) {
        let (choices, stream) = (&mut self.choices, &mut self.stream);
        choices.set(Values::another(stream));
        choices.set(Second::Mixed);
        choices.set(Operations::Uniform);
        choices.set(Queries::Uniform);
        choices.set(Ranges::Mixed);
        choices.set(WordLists::AnyLengths);
        choices.set(Nesting::Uniform);
        choices.set(Bigs::Mixed);
        choices.set(Picks::Uniform);
        choices.set(Cells::Rows);
        choices.set(Points::Uniform);
        choices.set(Polygons::Random);
        choices.set(Spread::Scaled);
        choices.set(stream.pick(&[Alphabet::All, Alphabet::Two]));
        choices.set(stream.pick(&[Marks::Most, Marks::Unaimed]));
        choices.set(Numbers::any(stream));
        choices.set(Words::any(stream));
        choices.set(GridFamily::any(stream));
        if attempt >= 2 * RECIPE_ATTEMPTS {
            choices.set(stream.pick(&[Sizes::Uniform, Sizes::Magnitudes, Sizes::Mixed]));
            choices.set(stream.pick(&[Favour::First, Favour::Last]));
            choices.set(Density::Free);
            choices.set(Split::any(stream));
        }
        // These meet most conditions between neighbours.
        let plain = [
            (Values::Distinct, Order::Ascending),
            (Values::Distinct, Order::Descending),
            (Values::Least, Order::Drawn),
            (Values::Greatest, Order::Drawn),
        ];
        let plain = plain
            .get((attempt - RECIPE_ATTEMPTS) as usize)
            .filter(|_| self.plan.is_intricate);
        if let Some(&(values, order)) = plain {
            choices.set(values);
            choices.set(order);
            choices.set(Second::Alike);
            let is_varied = values == Values::Distinct;
            choices.set(if is_varied {
                Words::Uniform
            } else {
                Words::First
            });
            choices.set(if is_varied {
                GridFamily::Uniform
            } else {
                GridFamily::Open
            });
        }
        if attempt >= INNER_ATTEMPTS / 2 {
            choices.set(Shape::any(stream));
        }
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
            let is_across = |index: usize| {
                rules
                    .get(index)
                    .is_some_and(|rule| matches!(rule.condition, Expr::Across(_)))
            };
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
