//! What the stages of one verification share: the judge, the tests, and the findings so far.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Instant;

use hackwood_checker::{BuildError, Machine, Start};

use super::memo::Memo;
use crate::judge::{Loaded, Worker, build};
use crate::report::{Check, Finding, Level};
use crate::{Error, Event, Judge, Listener, Package, Problem, Role, Test, TestRules, pool};

pub(super) struct Bench<'a> {
    pub(super) machine: &'a Machine,
    pub(super) package: &'a Package,
    pub(super) judge: Judge,
    /// The tests of this part.
    pub(super) slots: Vec<Slot<'a>>,
    pub(super) memo: &'a Memo,
    pub(super) jobs: usize,
    pub(super) listener: Listener<'a>,
    /// When a generator program last made a test.
    pub(super) generated_at: Mutex<Option<Instant>>,
    /// A judge for each validator that can run here.
    validators: Vec<Judge>,
    findings: Mutex<Vec<Finding>>,
}

pub(super) struct Slot<'a> {
    /// Among all of the package's tests.
    pub(super) index: usize,
    pub(super) test: &'a Test,
    /// Threads on the same test share its bytes, which go when the last of them moves on.
    loaded: Mutex<Weak<Loaded>>,
}

/// One thread's worker, and the test that it is on.
pub(super) struct Hand<'a> {
    pub(super) worker: Worker<'a>,
    held: Option<Arc<Loaded>>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(
        machine: &'a Machine,
        package: &'a Package,
        owned: &[usize],
        memo: &'a Memo,
        jobs: usize,
        listener: Listener<'a>,
    ) -> Result<Bench<'a>, Error> {
        listener(Event::Stage("compiling"));
        let slot = |&index: &usize| Slot {
            index,
            test: &package.tests[index],
            loaded: Mutex::default(),
        };
        let mut bench = Bench {
            machine,
            package,
            judge: Judge::new(machine, package.problem.clone()),
            slots: owned.iter().map(slot).collect(),
            memo,
            jobs,
            listener,
            generated_at: Mutex::default(),
            validators: Vec::new(),
            findings: Mutex::default(),
        };
        for tool in &package.problem.validators {
            if let Err(BuildError::Unsupported(why)) = build(machine, tool) {
                bench.note(
                    Level::Unchecked,
                    Check::Input,
                    format!("the validator {} is not run: {why}", tool.source),
                );
                continue;
            }
            let judge = Judge::new(
                machine,
                Problem {
                    validators: vec![tool.clone()],
                    ..Problem::default()
                },
            );
            if bench
                .survive("", judge.prepare(&[Role::Validator], &[]))?
                .is_some()
            {
                bench.validators.push(judge);
            }
        }
        Ok(bench)
    }

    pub(super) fn note(&self, level: Level, check: Check, text: String) {
        self.add([Finding::new(level, check, text)]);
    }

    pub(super) fn add(&self, findings: impl IntoIterator<Item = Finding>) {
        self.findings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(findings);
    }

    pub(super) fn into_findings(self) -> Vec<Finding> {
        self.findings
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Turns an error of the package's into a finding, so that the rest is still verified.
    pub(super) fn survive<T>(
        &self,
        place: &str,
        result: Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(error @ (Error::Interrupted | Error::Machine(_))) => Err(error),
            Err(error) => {
                let colon = if place.is_empty() { "" } else { ": " };
                self.note(
                    Level::Error,
                    Check::Package,
                    format!("{place}{colon}{error}"),
                );
                Ok(None)
            }
        }
    }

    /// Whether outputs can be judged here. If not, a finding says why.
    pub(super) fn can_judge(&self) -> Result<bool, Error> {
        if self.package.unjudgeable.is_some() {
            return Ok(false);
        }
        for trusted in self.judge.trusted(&[Role::Checker, Role::Interactor]) {
            if let Err(BuildError::Unsupported(why)) = build(self.machine, &trusted.tool) {
                let text = format!(
                    "no submission is run, as {} cannot be: {why}",
                    trusted.tool.source
                );
                self.note(Level::Unchecked, Check::Checker, text);
                return Ok(false);
            }
        }
        Ok(self
            .survive(
                "",
                self.judge.prepare(&[Role::Checker, Role::Interactor], &[]),
            )?
            .is_some())
    }

    /// The built programs of a judge in these roles, and their arguments, for a key.
    fn identify(&self, judge: &Judge, roles: &[Role]) -> Result<String, Error> {
        let each = judge.trusted(roles).map(|trusted| {
            let tool = &trusted.tool;
            Ok(format!(
                "{:?}",
                (
                    trusted.program(self.machine)?.fingerprint(),
                    &tool.args,
                    tool.protocol
                )
            ))
        });
        each.collect()
    }

    /// All that decides a verdict, other than the solution, the test and the time limit.
    pub(super) fn judging_key(&self) -> Result<String, Error> {
        let problem = &self.package.problem;
        let limits = (problem.limits.memory, problem.limits.output);
        let files = (&problem.input_file, &problem.output_file);
        let settings = (
            &problem.comparison,
            limits,
            files,
            problem.validators.is_empty(),
        );
        Ok(format!("{settings:?}")
            + &self.identify(&self.judge, &[Role::Checker, Role::Interactor])?)
    }

    /// All that decides an answer, other than the test.
    pub(super) fn answering_key(&self) -> Result<String, Error> {
        let problem = &self.package.problem;
        let settings = (
            &problem.input_file,
            &problem.output_file,
            problem.validators.is_empty(),
        );
        Ok(format!("{settings:?}")
            + &self.identify(&self.judge, &[Role::Reference, Role::Interactor])?)
    }

    /// All that decides whether an input is legal.
    pub(super) fn validating_key(&self) -> Result<String, Error> {
        let spec = self
            .package
            .problem
            .spec
            .as_ref()
            .map(|spec| spec.source().to_owned());
        let each = self
            .validators
            .iter()
            .map(|judge| self.identify(judge, &[Role::Validator]));
        [Ok(spec.unwrap_or_default())]
            .into_iter()
            .chain(each)
            .collect()
    }

    pub(super) fn runs_every_validator(&self) -> bool {
        !self.package.lacks_a_validator
            && self.validators.len() == self.package.problem.validators.len()
    }

    /// Why a validator program finds the input illegal, if one does.
    pub(super) fn ask_validators<'b>(
        &'b self,
        worker: &mut Worker<'b>,
        input: &[u8],
        rules: &TestRules,
    ) -> Result<Option<String>, Error> {
        for judge in &self.validators {
            worker.judge = judge;
            let fault = worker.ask_validators(input, rules, Start::Fresh);
            worker.judge = &self.judge;
            if let Some(fault) = fault? {
                return Ok(Some(fault));
            }
        }
        Ok(None)
    }

    /// `work` on each item, `jobs` at a time, as a stage with this name.
    pub(super) fn each<'b, T: Sync, R: Send>(
        &'b self,
        stage: &str,
        items: &[T],
        work: impl Fn(&mut Hand<'b>, &T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        (self.listener)(Event::Stage(stage));
        let (done, total) = (AtomicU64::new(0), items.len() as u64);
        let start = || {
            Ok(Hand {
                worker: self.judge.worker()?,
                held: None,
            })
        };
        pool::map(self.jobs, items, start, |hand, item| {
            if hackwood_checker::interrupted() {
                return Err(Error::Interrupted);
            }
            let result = work(hand, item);
            (self.listener)(Event::Steps {
                done: done.fetch_add(1, Ordering::Relaxed) + 1,
                total,
            });
            result
        })
    }
}

impl Hand<'_> {
    pub(super) fn load(&mut self, slot: &Slot) -> Result<Arc<Loaded>, Error> {
        let mut shared = slot.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        self.held = shared.upgrade();
        let loaded = match self.held.clone() {
            Some(loaded) => loaded,
            None => Arc::new(self.worker.load(slot.test)?),
        };
        *shared = Arc::downgrade(&loaded);
        Ok(Arc::clone(self.held.insert(loaded)))
    }
}
