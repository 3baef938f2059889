//! Which test one submission runs next, and when its result is decided.

use std::cmp::Reverse;
use std::collections::VecDeque;

use hackwood_checker::Verdict;

use crate::report::{Cell, Pace, Rule, Scoring};

/// What is known of a test before a submission runs on it.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub(super) bytes: u64,
    /// The first column with the same content, whose results hold here too. `None` if nothing can
    /// run on this one.
    pub(super) twin: Option<usize>,
}

/// A run to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    /// Under the time limit.
    Full(usize),
    /// With time enough to show that the submission is too slow by its margin.
    Margin(usize),
    /// Under a short limit, only to catch a verdict that is not permitted.
    Brief(usize),
}

impl Step {
    pub(super) fn column(self) -> usize {
        let (Step::Full(column) | Step::Margin(column) | Step::Brief(column)) = self;
        column
    }
}

/// What the agendas of all submissions share.
pub(super) struct Setting<'a> {
    pub(super) columns: Vec<Column>,
    pub(super) scoring: Option<&'a Scoring>,
    /// If so, the columns are all the tests of the package.
    pub(super) stops_early: bool,
    pub(super) limit_ms: u64,
    /// A submission that must be too slow shows its margin with a run of this length.
    pub(super) margin_ms: u64,
}

pub(super) struct Agenda<'a> {
    setting: &'a Setting<'a>,
    /// Each with the columns that it applies to.
    rules: Vec<(&'a Rule, Vec<bool>)>,
    /// For each column, whether the submission failed there in the last verification.
    failed_before: Vec<bool>,
    pub(super) cells: Vec<Option<Cell>>,
    queue: VecDeque<Step>,
    /// The twins of the columns on which it is running.
    pub(super) running: Vec<Option<usize>>,
    pub(super) finished: usize,
    /// The time that is left for brief runs. It is 0 once one of them was too slow.
    brief_ms: u64,
    pub(super) is_abandoned: bool,
}

impl<'a> Agenda<'a> {
    pub(super) fn new(
        setting: &'a Setting<'a>,
        rules: Vec<(&'a Rule, Vec<bool>)>,
        failed_before: Vec<bool>,
    ) -> Agenda<'a> {
        let mut agenda = Agenda {
            setting,
            rules,
            failed_before,
            cells: vec![None; setting.columns.len()],
            queue: VecDeque::new(),
            running: Vec::new(),
            finished: 0,
            brief_ms: setting.limit_ms / 4,
            is_abandoned: false,
        };
        agenda.plan();
        agenda
    }

    /// Whether its runs are likely to time out, and so to take long.
    pub(super) fn is_slow(&self) -> bool {
        let mut rules = self.rules.iter();
        self.setting.stops_early
            && rules.any(|(rule, _)| rule.required.contains(&Verdict::TimeLimit))
    }

    /// About how many runs are left.
    pub(super) fn remaining(&self) -> usize {
        self.queue.len() + self.running.len()
    }

    /// The next run, if one may start now.
    pub(super) fn peek(&mut self) -> Option<Step> {
        while let Some(&step) = self.queue.front() {
            let twin = self.setting.columns[step.column()].twin;
            if self.cells[step.column()].is_none() && !self.running.contains(&twin) {
                // One of the first runs often decides, and a second one beside it would be wasted.
                let may_decide = self.setting.stops_early && self.finished < 2;
                let must_wait = may_decide || matches!(step, Step::Brief(_));
                return (self.running.is_empty() || !must_wait).then_some(step);
            }
            self.queue.pop_front();
        }
        None
    }

    pub(super) fn start(&mut self, step: Step) {
        self.queue.pop_front();
        self.running.push(self.setting.columns[step.column()].twin);
    }

    /// Takes the result of a run. With none, as when the checker failed, no more runs are made.
    pub(super) fn record(&mut self, step: Step, cell: Option<Cell>) {
        let twin = self.setting.columns[step.column()].twin;
        self.running.retain(|other| *other != twin);
        self.finished += 1;
        let Some(cell) = cell else {
            return self.abandon();
        };
        let verdict = cell.outcome.verdict;
        if let Step::Brief(_) = step {
            self.brief_ms = self.brief_ms.saturating_sub(cell.outcome.cpu_ms);
            if verdict == Verdict::TimeLimit || self.brief_ms == 0 {
                self.brief_ms = 0;
                self.queue.retain(|step| !matches!(step, Step::Brief(_)));
            }
            if verdict == Verdict::TimeLimit {
                return;
            }
        }
        for (slot, column) in self.cells.iter_mut().zip(&self.setting.columns) {
            if column.twin == twin {
                *slot = Some(cell.clone());
            }
        }
        self.peek();
        let may_change = verdict != Verdict::Accepted || self.queue.is_empty();
        if self.setting.stops_early && may_change && !self.is_abandoned {
            self.plan();
        }
    }

    pub(super) fn abandon(&mut self) {
        self.is_abandoned = true;
        self.queue.clear();
    }

    fn verdict(&self, column: usize) -> Option<Verdict> {
        Some(self.cells.get(column)?.as_ref()?.outcome.verdict)
    }

    /// The columns in this scope that can run and have no result.
    fn unknown(&self, scope: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_open = |&column: &usize| {
            scope(column)
                && self.cells[column].is_none()
                && self.setting.columns[column].twin.is_some()
        };
        (0..self.cells.len()).filter(is_open).collect()
    }

    fn known<'b>(&'b self, scope: &'b [bool]) -> impl Iterator<Item = &'b Cell> {
        let cells = self.cells.iter().zip(scope);
        cells.filter_map(|(cell, inside)| cell.as_ref().filter(|_| *inside))
    }

    fn lacks_margin(&self, rule: &Rule, scope: &[bool]) -> bool {
        let Setting {
            limit_ms,
            margin_ms,
            ..
        } = *self.setting;
        let shows_it = |Cell {
                            outcome, overtime, ..
                        }: &Cell| {
            let waits = outcome.verdict == Verdict::TimeLimit && outcome.cpu_ms < limit_ms;
            waits || overtime.is_some_and(|overtime| overtime.cpu_ms >= margin_ms)
        };
        rule.pace == Some(Pace::Slow) && !self.known(scope).any(shows_it)
    }

    /// Whether more results could still show that the rule is kept or broken. A rule that permits
    /// TLE is taken as kept at the first one, since the other tests may take as long each.
    fn is_open(&self, rule: &Rule, scope: &[bool]) -> bool {
        let gets = |verdicts: &[Verdict]| {
            self.known(scope)
                .any(|cell| verdicts.contains(&cell.outcome.verdict))
        };
        let has_message = |message: &String| {
            self.known(scope)
                .any(|cell| cell.outcome.detail.contains(message))
        };
        !rule.required.is_empty() && !gets(&rule.required)
            || !rule.permitted.is_empty() && !gets(&[Verdict::TimeLimit])
            || rule.pace == Some(Pace::Fast)
            || rule
                .message
                .as_ref()
                .is_some_and(|message| !has_message(message))
            || self.lacks_margin(rule, scope)
    }

    /// The tests that can still change the result, in batches.
    fn open_tests(&self, is_broken: bool) -> Vec<Vec<usize>> {
        let mut batches = Vec::new();
        if let Some(scoring) = self.setting.scoring {
            let is_failure = |&verdict: &Verdict| verdict != Verdict::Accepted;
            let exact = self
                .rules
                .iter()
                .any(|(rule, _)| rule.grade.iter().any(is_failure));
            let result = |column: usize| {
                let outcome = &self.cells.get(column)?.as_ref()?.outcome;
                Some((outcome.verdict, outcome.award))
            };
            batches = scoring.open_tests(&result, exact);
        } else if self.rules.is_empty() {
            let mut verdicts = (0..self.cells.len()).filter_map(|column| self.verdict(column));
            let has_passed = verdicts.all(|verdict| verdict == Verdict::Accepted);
            batches.push(self.unknown(|_| has_passed));
        }
        for (rule, scope) in &self.rules {
            if !is_broken && self.is_open(rule, scope) {
                batches.push(self.unknown(|column| scope[column]));
            }
        }
        batches
    }

    fn plan(&mut self) {
        let columns = &self.setting.columns;
        if !self.setting.stops_early {
            self.queue = self.unknown(|_| true).into_iter().map(Step::Full).collect();
            return;
        }
        let is_broken = self.rules.iter().any(|(rule, scope)| {
            self.known(scope)
                .any(|cell| !rule.permits(cell.outcome.verdict))
        });
        let rules = self.rules.iter();
        let slow: Vec<_> = rules
            .filter(|(rule, scope)| self.lacks_margin(rule, scope))
            .collect();
        let step = |column: usize| match slow.iter().any(|(_, scope)| scope[column]) {
            true => Step::Margin(column),
            false => Step::Full(column),
        };
        let must_pass = self.rules.iter().any(|(rule, _)| rule.is_all_accepted());
        let largest_first = self.is_slow() || self.setting.scoring.is_some() && !must_pass;
        let mut queue = VecDeque::new();
        for mut batch in self.open_tests(is_broken) {
            batch.retain(|&column| columns.get(column).is_some_and(|one| one.twin.is_some()));
            batch.sort_by_key(|&column| {
                let size = if largest_first {
                    columns[column].bytes
                } else {
                    0
                };
                Reverse((self.failed_before[column], size))
            });
            queue.extend(batch.into_iter().map(step));
        }
        if queue.is_empty() && !is_broken && self.brief_ms > 0 {
            let is_bound = |column: usize| {
                self.rules
                    .iter()
                    .any(|(rule, scope)| !rule.permitted.is_empty() && scope[column])
            };
            let mut rest = self.unknown(is_bound);
            rest.sort_by_key(|&column| columns[column].bytes);
            queue.extend(rest.into_iter().map(Step::Brief));
        }
        self.queue = queue;
    }
}

#[cfg(test)]
mod tests {
    use Step::{Brief, Full, Margin};

    use super::*;
    use crate::problem::expectation::{AC, RTE, TLE, WA};
    use crate::report::{Outcome, Overtime};

    /// The runs for a submission that gets these verdicts on ever larger tests: `.` is AC, `W` is
    /// WA, `T` is a clear TLE and `t` a narrow one. A `=` is a twin of the test before it.
    fn steps(rule: Rule, verdicts: &str, failed_before: Option<usize>) -> Vec<Step> {
        let letters = verdicts.as_bytes();
        let column = |index: usize| Column {
            bytes: index as u64,
            twin: Some(index - usize::from(letters[index] == b'=')),
        };
        let setting = Setting {
            columns: (0..letters.len()).map(column).collect(),
            scoring: None,
            stops_early: true,
            limit_ms: 1000,
            margin_ms: 1500,
        };
        let before = (0..letters.len()).map(|index| Some(index) == failed_before);
        let rules = vec![(&rule, vec![true; letters.len()])];
        let (mut agenda, mut steps) = (Agenda::new(&setting, rules, before.collect()), Vec::new());
        while let Some(step) = agenda.peek() {
            let (verdict, cpu_ms) = match letters[step.column()] {
                b'W' => (Verdict::WrongAnswer, 1),
                b'T' => (Verdict::TimeLimit, 1500),
                b't' => (Verdict::TimeLimit, 1100),
                _ => (Verdict::Accepted, 1),
            };
            let outcome = Outcome {
                verdict,
                cpu_ms,
                wall_ms: cpu_ms,
                memory_kib: 0,
                detail: String::new(),
                award: None,
            };
            let overtime = Some(Overtime {
                cpu_ms,
                finished: true,
            });
            agenda.start(step);
            agenda.record(
                step,
                Some(Cell {
                    outcome,
                    cached: false,
                    overtime,
                }),
            );
            steps.push(step);
        }
        steps
    }

    #[test]
    fn a_slow_submission_stops_at_a_clear_timeout_and_then_tries_the_small_tests() {
        let rule = || Rule::new(&[AC, TLE], &[TLE]);
        assert_eq!(
            steps(rule(), ".TTTT", None),
            [Margin(4), Brief(0), Brief(1)]
        );
        assert_eq!(
            steps(rule(), "TTTt", None),
            [Margin(3), Margin(2), Brief(0)]
        );
        assert_eq!(steps(rule(), "W..T", None), [Margin(3), Brief(0)]);
        assert_eq!(steps(rule(), "TT..", Some(1)), [Margin(1), Brief(0)]);
    }

    #[test]
    fn a_rule_that_forbids_a_verdict_needs_every_test_until_it_is_broken() {
        let all = [Full(0), Full(1), Full(2)];
        assert_eq!(steps(Rule::new(&[AC, WA], &[WA]), "W..", None), all);
        assert_eq!(steps(Rule::new(&[AC], &[]), "..W..", None), all);
        assert_eq!(steps(Rule::new(&[AC], &[]), "..W..", Some(2)), [Full(2)]);
    }

    #[test]
    fn a_rule_that_only_requires_a_verdict_is_decided_by_it() {
        assert_eq!(
            steps(Rule::new(&[], &[WA, RTE]), ".W..", None),
            [Full(0), Full(1)]
        );
    }

    #[test]
    fn tests_of_equal_content_run_once() {
        assert_eq!(
            steps(Rule::new(&[AC], &[]), ".=.=", None),
            [Full(0), Full(2)]
        );
    }
}
