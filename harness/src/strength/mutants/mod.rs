//! `verify --mutants`: which mistakes in an accepted solution the tests let through.
//!
//! [`build`] makes the programs, [`kill`] runs them on the tests, and [`hunt`] hacks the survivors.
//! Then [`close`] adds tests for the gaps, and [`count`] reports what is left.

mod build;
mod close;
mod count;
mod hunt;
mod kill;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use self::build::Subject;
use self::hunt::Fate;
use self::kill::TestSet;
use super::Strengthening;
use crate::judge::build_solution;
use crate::problem::groups::folder_of;
use crate::report::{Check, Finding, Level, Mutants, counted};
use crate::{Error, Event, Judge, pool};

/// The share of a solution's budget after which no further mutant is run on the tests.
const SHARE_OF_TESTS: f64 = 0.6;

/// The tests that have to stop a mutant: those of a subtask, or all.
pub(super) struct Scope {
    /// Where a new test goes.
    folder: String,
    is_subtask: bool,
}

impl Scope {
    fn holds(&self, test: &str) -> bool {
        !self.is_subtask || folder_of(test) == self.folder
    }
}

/// A mutant that ran on the tests, with its fate in each scope.
struct Trial {
    file: String,
    line: u32,
    change: String,
    fates: Vec<Fate>,
}

impl Strengthening<'_> {
    fn note_of_mutants(&mut self, level: Level, text: String) {
        self.keep_finding(Finding::new(level, Check::Mutants, text));
    }

    /// The folders that hold the tests of subtasks, or else the one for new tests.
    pub(super) fn scopes(&self) -> Vec<Scope> {
        let folders = self
            .package
            .tests
            .iter()
            .map(|test| folder_of(&test.name).to_owned());
        let mut folders =
            BTreeSet::from_iter(folders.filter(|folder| folder.starts_with("secret/")));
        folders.extend(
            self.package
                .problem
                .spec
                .iter()
                .flat_map(|spec| spec.groups())
                .map(|group| format!("secret/{group}")),
        );
        if self.package.scoring.is_none()
            && self
                .package
                .problem
                .spec
                .iter()
                .all(|spec| spec.groups().is_empty())
            || folders.len() < 2
        {
            return vec![Scope {
                folder: self.package.group_for_new_tests().into(),
                is_subtask: false,
            }];
        }
        folders
            .into_iter()
            .map(|folder| Scope {
                folder,
                is_subtask: true,
            })
            .collect()
    }

    pub(super) fn folders(&self) -> Vec<String> {
        self.scopes()
            .into_iter()
            .map(|scope| scope.folder)
            .collect()
    }

    /// With `closes`, a test is added for each gap, and that mutant counts as killed.
    pub(super) fn mutate(&mut self, budget: Duration, closes: bool) -> Result<Mutants, Error> {
        let (scopes, mut counts, mut trials) = (self.scopes(), Mutants::default(), Vec::new());
        let mut judge = self.plain_judge(self.package.group_for_new_tests())?;
        judge.problem.spec = self.package.problem.spec.clone();
        let tests = TestSet::load(&judge, &self.package.tests, self.cache, self.search.jobs)?;
        let is_right = |row: &crate::report::SubmissionReport| {
            row.compile_log.is_none()
                && row.as_expected != Some(false)
                && (row.verdict.is_some() || self.report.tests.is_empty())
        };
        let rows = self
            .package
            .submissions
            .iter()
            .zip(&self.report.submissions);
        let right = Vec::from_iter(
            rows.filter(|(one, row)| one.must_pass() && is_right(row))
                .map(|(one, _)| one.clone()),
        );
        let (mut in_all, mut in_shard) = (0, 0);
        for submission in right {
            let Some(mut subject) = Subject::of(&submission)? else {
                self.note_of_mutants(
                    Level::Unchecked,
                    format!(
                        "{} is not mutated: that needs one file of C, C++, Python, Java or Rust",
                        submission.name
                    ),
                );
                continue;
            };
            if !self.prepare(&judge, &tests, &mut subject)? {
                self.note_of_mutants(
                    Level::Unchecked,
                    format!(
                        "{} is not mutated: a copy of that one file does not pass every test",
                        subject.name
                    ),
                );
                continue;
            }
            in_all += subject.count();
            in_shard += (0..subject.count()).filter(|&id| (self.owns)(id)).count();
            let started = Instant::now();
            let (mut own, untried) = self.run_on_tests(
                &judge,
                (&tests, &scopes),
                &subject,
                started + budget.mul_f64(SHARE_OF_TESTS),
            )?;
            counts.untried += untried;
            let mut left = budget
                .saturating_sub(started.elapsed())
                .max(budget.mul_f64(1.0 - SHARE_OF_TESTS));
            for (place, scope) in scopes.iter().enumerate() {
                let open = Vec::from_iter(
                    own.iter_mut()
                        .filter(|(_, trial)| matches!(trial.fates[place], Fate::Undecided)),
                );
                if open.is_empty() {
                    continue;
                }
                let Some(judge) = self.judge_with_spec(&scope.folder)? else {
                    continue;
                };
                let (survivors, began) = (
                    Vec::from_iter(open.iter().map(|(id, _)| *id)),
                    Instant::now(),
                );
                let time =
                    (left / (scopes.len() - place) as u32).max(budget / 8 / scopes.len() as u32);
                let fates = self.hunt(&judge, (&subject, &survivors), (&tests, scope), time)?;
                open.into_iter()
                    .zip(fates)
                    .for_each(|((_, trial), fate)| trial.fates[place] = fate);
                left = left.saturating_sub(began.elapsed());
            }
            trials.extend(own.into_iter().map(|(_, trial)| trial));
        }

        if counts.untried > 0 && trials.is_empty() {
            self.keep_finding(Finding::gap(
                Check::Mutants,
                "no mutant was run: raise --budget",
            ));
        } else if counts.untried > 0 {
            self.note_of_mutants(
                Level::Unchecked,
                format!(
                    "there was no time for {}: raise --budget, or run it again",
                    counted(counts.untried, "mutant")
                ),
            );
        }
        for (place, scope) in scopes.iter().enumerate().filter(|_| closes) {
            self.close_gaps(&mut trials, place, &scope.folder)?;
        }
        self.count(&scopes, &trials, &mut counts)?;
        // A shard may own only mutants that do not compile. Then `merge` looks at the sum.
        self.findings
            .extend(counts.lack().filter(|_| in_shard == in_all));
        Ok(counts)
    }

    /// False unless the solution still passes when it is built as its mutants are.
    fn prepare(
        &self,
        judge: &Judge,
        tests: &TestSet,
        subject: &mut Subject,
    ) -> Result<bool, Error> {
        (self.listener)(Event::Stage("compiling mutants"));
        subject.share_a_build(self.machine, &judge.problem)?;
        loop {
            if let Ok(control) = build_solution(
                self.machine,
                &judge.problem,
                &subject.control(self.machine)?,
            )? && !tests.stops(&mut judge.worker()?, &control, &|_| true)?
            {
                return Ok(true);
            }
            if !subject.stop_sharing() {
                return Ok(false);
            }
        }
    }

    /// The mutants that compile, each with its number; and how many there was no time for.
    fn run_on_tests(
        &self,
        judge: &Judge,
        (tests, scopes): (&TestSet, &[Scope]),
        subject: &Subject,
        deadline: Instant,
    ) -> Result<(Vec<(usize, Trial)>, u64), Error> {
        (self.listener)(Event::Stage("running mutants"));
        let ids = Vec::from_iter((0..subject.count()).filter(|&id| (self.owns)(id)));
        let (done, untried) = (AtomicU64::new(0), AtomicU64::new(0));
        let trials = pool::map(
            self.search.jobs,
            &ids,
            || judge.worker(),
            |worker, &id| {
                (self.listener)(Event::Steps {
                    done: done.fetch_add(1, Ordering::Relaxed),
                    total: ids.len() as u64,
                });
                if Instant::now() > deadline {
                    untried.fetch_add(1, Ordering::Relaxed);
                    return Ok(None);
                }
                let Ok(built) = build_solution(
                    self.machine,
                    &judge.problem,
                    &subject.quick(self.machine, id)?,
                )?
                else {
                    return Ok(None);
                };
                let mut fate = |scope: &Scope| {
                    Ok(if tests.stops(worker, &built, &|test| scope.holds(test))? {
                        Fate::Killed
                    } else {
                        Fate::Undecided
                    })
                };
                let fates = scopes.iter().map(&mut fate).collect::<Result<_, Error>>()?;
                let mutant = &subject.source.mutants()[id];
                let change = hackwood_checker::printable(mutant.change.as_bytes());
                Ok(Some((
                    id,
                    Trial {
                        file: subject.name.clone(),
                        line: mutant.line,
                        change,
                        fates,
                    },
                )))
            },
        )?;
        Ok((trials.into_iter().flatten().collect(), untried.into_inner()))
    }
}
