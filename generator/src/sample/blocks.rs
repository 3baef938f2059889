//! Running blocks: repeats, eithers, many tests in one input, and trying again after a dead end.

use std::ops::Range;

use super::lookahead::{Limits, exactly};
use super::*;
use crate::model::{Expr, Kind, Step, Tests};
use crate::recipe::Size;

/// In units of about one condition tested, or four elements drawn: a fraction of a second.
pub(super) const PATIENCE: i64 = 2_000_000;
const ATTEMPT_COST: i64 = 100;
const EARNED_BY_SUCCESS: i64 = 500;
/// An inner block soon gives up, since the fault may lie in what was drawn before it.
const INNER_ATTEMPTS: u32 = 40;
/// Attempts after these draw from other families than the recipe's.
const FAITHFUL_ATTEMPTS: u32 = 2;
/// The room for all rounds of a repeat whose sizes no budget limits.
const UNBUDGETED_ROOM: u64 = ROOM / 8;

impl Sampler<'_> {
    pub(super) fn input(&mut self) -> Drawn {
        self.foresee_any_input()?;
        if let Some((tests, cases)) = self.spec.tests.zip(self.recipe.packed) {
            if self.pack(tests, cases).is_ok() {
                return Ok(());
            }
            // The spec demands more of the tests together than that they fit.
            *self = Sampler::new(self.spec, self.recipe);
            self.choices = self.choices.swarm(self.plan.uses, &mut self.stream);
        }
        self.block(&self.spec.root, 0..self.spec.items.len(), u32::MAX)
    }

    /// None means a count of any magnitude.
    pub(super) fn split(&self) -> Option<Split> {
        let tests_have_sizes = self
            .spec
            .tests
            .is_some_and(|tests| self.plan.items[tests.repeat].holds_sizes);
        let usual = if tests_have_sizes {
            Split::One
        } else {
            Split::Most
        };
        self.choices.get().or(self.recipe.size.map(|_| usual))
    }

    /// Runs a block, whose items lie among `ids`, until it comes out legal.
    fn block(&mut self, steps: &[Step], ids: Range<ItemId>, attempts: u32) -> Drawn {
        let mut mark = self
            .spare_marks
            .pop()
            .unwrap_or_else(|| self.built.env.clone());
        mark.clone_from(&self.built.env);
        let (elements, limit) = (self.elements, self.limit);
        let mut faithful = None;
        let mut attempt = 0;
        let outcome = loop {
            self.statuses[ids.clone()].fill(Status::Open);
            let (patience, tries) = (self.patience, self.tries);
            let Err(dead_end) = self.attempt(steps) else {
                self.patience = (self.patience + EARNED_BY_SUCCESS).min(PATIENCE);
                break Ok(());
            };
            let wasted = (self.elements.min(MOST_ELEMENTS) - elements) / 4 + (self.tries - tries);
            self.built.rewind(&mark);
            self.elements = elements;
            attempt += 1;
            // What succeeded within a failure earns nothing. Even the largest input gets some attempts.
            self.patience =
                self.patience.min(patience) - ATTEMPT_COST - (wasted as i64).min(PATIENCE / 8);
            if attempt == attempts
                || self.patience < 0
                || matches!(dead_end, DeadEnd::TooLarge | DeadEnd::TooManyVertices)
            {
                break Err(dead_end);
            }
            if attempt >= FAITHFUL_ATTEMPTS {
                faithful.get_or_insert(self.choices);
                self.stray(attempt);
                // There may be no legal input this small.
                self.limit.length = limit.length.saturating_add(u64::from(attempt / 6).pow(2));
            }
        };
        if let Some(choices) = faithful {
            (self.choices, self.limit) = (choices, limit);
        }
        self.spare_marks.push(mark);
        outcome
    }

    /// Draws other families: first for values, and if that does not help, for sizes and shapes.
    fn stray(&mut self, attempt: u32) {
        let (choices, stream) = (&mut self.choices, &mut self.stream);
        choices.set(Values::another(stream));
        choices.set(Second::Mixed);
        choices.set(Operations::Uniform);
        choices.set(Queries::Uniform);
        choices.set(Ranges::Mixed);
        choices.set(stream.pick(&[Alphabet::All, Alphabet::Two]));
        choices.set(stream.pick(&[Marks::Most, Marks::Unaimed]));
        choices.set(Numbers::any(stream));
        choices.set(Words::any(stream));
        choices.set(GridFamily::any(stream));
        if attempt >= 2 * FAITHFUL_ATTEMPTS {
            choices.set(stream.pick(&[Sizes::Uniform, Sizes::Magnitudes, Sizes::Mixed]));
            choices.set(stream.pick(&[Favour::First, Favour::Last]));
            choices.set(Density::Free);
            choices.set(Split::any(stream));
        }
        if attempt >= INNER_ATTEMPTS / 2 {
            choices.set(Shape::any(stream));
        }
    }

    fn attempt(&mut self, steps: &[Step]) -> Drawn {
        self.choose_lengths(steps)?;
        steps.iter().try_for_each(|&step| match step {
            Step::Require(index) => self.require(index),
            Step::Item(id) => self.item(id),
        })
    }

    fn require(&self, index: usize) -> Drawn {
        match self.eval(&self.spec.requirements[index].condition) {
            None | Some(0) => Err(DeadEnd::Requirement(index)),
            Some(_) => Ok(()),
        }
    }

    fn item(&mut self, id: ItemId) -> Drawn {
        match &self.spec.items[id].kind {
            Kind::Number { range, .. } => return self.number(id, range),
            Kind::Repeat { count, body } => return self.repeat(id, count, body),
            Kind::Either { branches } => return self.either(id, branches),
            Kind::Literal(_) => {}
            Kind::Array { len, .. } | Kind::Permutation { len, .. } => self.array(id, len)?,
            Kind::Word { len, letters } => self.word(id, len, letters)?,
            Kind::Grid {
                rows,
                columns,
                letters,
            } => self.grid(id, rows, columns, letters)?,
            Kind::Tree { vertices, .. } | Kind::Parents { vertices, .. } => {
                self.tree(id, vertices)?
            }
            Kind::Graph(graph) => self.graph(id, graph)?,
        }
        self.built.pass(id);
        self.statuses[id] = Status::Done;
        Ok(())
    }

    fn begin_repeat(&mut self, id: ItemId, rounds: u64) {
        let plan = &self.plan.items[id];
        self.built.number(id, rounds as i64);
        self.statuses[id] = Status::Begun;
        self.states[id].at = Progress {
            round: 0,
            rounds: rounds.max(1),
        };
        for states in &mut self.states[id + 1..plan.end] {
            (states.column, states.last_pair) = (None, None);
        }
        if !plan.totals_within.is_empty() {
            self.refresh(id + 1..plan.end, Limits::Hard);
            self.states[id].round_adds = plan
                .totals_within
                .iter()
                .map(|&total| self.ahead(total, Some(id)))
                .collect();
        }
    }

    fn round(&mut self, id: ItemId, body: &[Step]) -> Drawn {
        if self.spec.tests.is_some_and(|tests| tests.repeat == id) {
            (self.last_numbers, self.last_word) = (None, None);
        }
        self.block(body, id + 1..self.plan.items[id].end, INNER_ATTEMPTS)
    }

    fn repeat(&mut self, id: ItemId, count: &Expr, body: &[Step]) -> Drawn {
        let rounds = self.length(id, count)?;
        self.reserve(rounds)?;
        self.begin_repeat(id, rounds);
        let budgets = self.budgets_within(id);
        let (limit, ceilings) = (self.limit, self.ceilings.clone());
        let huge = match self.split().filter(|_| self.plan.items[id].holds_sizes) {
            Some(Split::TinyThenHuge) => rounds.checked_sub(1),
            Some(Split::HugeThenTiny) => Some(0),
            _ => None,
        };
        let each = self.allowance_per_round(id, rounds, !budgets.is_empty());
        let outcome = (0..rounds).try_for_each(|round| {
            self.states[id].at.round = round;
            self.limit = match huge {
                Some(huge) if huge == round => limit,
                Some(_) => SizeLimit { length: 0, ..each },
                None => each,
            };
            for &(total, most) in budgets.iter().filter(|_| huge.is_none()) {
                let spent = self.built.eval(&Expr::Total(total)).unwrap_or(most);
                let share = most.saturating_sub(spent) / i128::from(rounds - round);
                self.ceilings[total] = Some((spent.saturating_add(share), id));
            }
            self.round(id, body)
        });
        (self.limit, self.ceilings) = (limit, ceilings);
        self.statuses[id..self.plan.items[id].end].fill(Status::Done);
        outcome
    }

    /// Each total with a budget that a repeat's rounds draw on, and the most that it should reach.
    fn budgets_within(&self, id: ItemId) -> Vec<(usize, i128)> {
        let most = |total: usize| {
            let budgets = self
                .spec
                .budgets
                .iter()
                .filter(|budget| budget.sum == Expr::Total(total));
            let share = self.ceilings[total].map(|(ceiling, _)| ceiling);
            budgets
                .filter_map(|budget| self.eval(&budget.most))
                .chain(share)
                .min()
        };
        let totals = self.plan.items[id].totals_within.iter();
        totals
            .filter_map(|&total| Some((total, most(total)?)))
            .collect()
    }

    fn allowance_per_round(&self, id: ItemId, rounds: u64, budgeted: bool) -> SizeLimit {
        let SizeLimit { mut length, room } = self.limit;
        if rounds <= 1 {
            return self.limit;
        }
        // Many tests share the size, so that a middling size makes a middling input.
        if self.spec.tests.is_some_and(|tests| tests.repeat == id)
            && rounds > 3
            && matches!(self.recipe.size, Some(Size::UpTo(_)))
        {
            length = (length / rounds).max(length.min(8));
        }
        SizeLimit {
            length,
            room: (if budgeted {
                room
            } else {
                room.min(UNBUDGETED_ROOM)
            } / rounds)
                .max(8),
        }
    }

    fn either(&mut self, id: ItemId, branches: &[Vec<Step>]) -> Drawn {
        let count = branches.len() as u64;
        let family = self.choices.get().unwrap_or(Operations::Uniform);
        let repeat = self
            .spec
            .around(id)
            .find(|&outer| matches!(self.spec.items[outer].kind, Kind::Repeat { .. }));
        let branch = match repeat.map(|repeat| self.states[repeat].at) {
            Some(at) if at.rounds > 1 => {
                family.branch(count, self.states[id].at.round, at, &mut self.stream)
            }
            _ if matches!(family, Operations::First | Operations::Last) => {
                (count - 1) * u64::from(family == Operations::Last)
            }
            _ => self.stream.up_to(count - 1),
        };
        // A branch that has no legal value here yields to the next.
        let first_item = |branch: &Vec<Step>| {
            branch.iter().find_map(|step| match *step {
                Step::Item(id) => Some(id),
                Step::Require(_) => None,
            })
        };
        let end = self.plan.items[id].end;
        let start = |branch: u64| {
            branches[branch as usize..]
                .iter()
                .find_map(first_item)
                .unwrap_or(end)
        };
        let mut mark = self
            .spare_marks
            .pop()
            .unwrap_or_else(|| self.built.env.clone());
        mark.clone_from(&self.built.env);
        let mut outcome = Ok(());
        for branch in (branch..count).chain(0..branch) {
            self.built.number(id, branch as i64);
            self.states[id].at.round = branch;
            self.statuses[id..end].fill(Status::Done);
            self.statuses[id] = Status::Begun;
            outcome = self.block(
                &branches[branch as usize],
                start(branch)..start(branch + 1),
                1,
            );
            if outcome.is_ok() {
                break;
            }
            self.built.rewind(&mark);
        }
        self.spare_marks.push(mark);
        self.statuses[id..end].fill(Status::Done);
        outcome
    }

    /// Adds tests, each with its own swarm, until there are `cases` or the next does not fit.
    fn pack(&mut self, tests: Tests, cases: u64) -> Drawn {
        let Kind::Repeat { body, .. } = &self.spec.items[tests.repeat].kind else {
            unreachable!("tests are a repeat");
        };
        let counts = Bounds::of(self.reach_item(tests.count)).ok_or(DeadEnd::Item(tests.count))?;
        let wanted = counts.clamp(cases);
        self.built.number(tests.count, wanted);
        (self.statuses[tests.count], self.intervals[tests.count]) = (Status::Done, exactly(wanted));
        // Each test is drawn as if it were the last, so none depends on how many follow.
        self.begin_repeat(tests.repeat, 1);
        let mut made = 0;
        while made < wanted && (self.elements < UNBUDGETED_ROOM || made < counts.least) {
            self.choices = self.recipe.choices.swarm(self.plan.uses, &mut self.stream);
            if self.choices.get::<Sizes>().is_none() {
                self.choices.set(Sizes::Uniform);
            }
            if self
                .reserve(1)
                .and_then(|_| self.round(tests.repeat, body))
                .is_err()
            {
                break;
            }
            made += 1;
        }
        for id in [tests.count, tests.repeat] {
            self.built.value.all_numbers_mut(id)[0] = made;
        }
        self.intervals[tests.count] = exactly(made);
        if made < counts.least {
            return Err(DeadEnd::Item(tests.count));
        }
        self.spec.root.iter().try_for_each(|step| match *step {
            Step::Require(index) => self.require(index),
            Step::Item(_) => Ok(()),
        })
    }
}
