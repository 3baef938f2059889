//! What the stages of one verification share: the judge, the tests, and the findings so far.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use hackwood_checker::{BuildError, Machine};

use super::cache::ResultCache;
use crate::judge::{Loaded, Trusted, Validators, Worker, build, fingerprints};
use crate::pool::locked;
use crate::problem::fingerprint;
use crate::report::{Check, Finding, Level};
use crate::{Error, Event, Judge, Listener, Package, Role, Test, Tool, pool};

pub(super) struct Verification<'a> {
    pub(super) machine: &'a Machine,
    pub(super) package: &'a Package,
    pub(super) judge: Judge,
    /// The tests of this part.
    pub(super) tests: Vec<TestEntry<'a>>,
    pub(super) cache: &'a ResultCache,
    pub(super) jobs: usize,
    pub(super) listener: Listener<'a>,
    /// When a generator program last made a test.
    pub(super) generated_at: Mutex<Option<Instant>>,
    /// Those that can run here.
    pub(super) validators: Validators,
    findings: Mutex<Vec<Finding>>,
}

pub(super) struct TestEntry<'a> {
    /// Among all of the package's tests.
    pub(super) index: usize,
    pub(super) test: &'a Test,
    /// Threads on the same test share its bytes. They are freed when the last thread moves on.
    loaded: Mutex<Weak<Loaded>>,
}

/// One thread's worker, and the test that it is on.
pub(super) struct TestRunner<'a> {
    pub(super) worker: Worker<'a>,
    held: Option<Arc<Loaded>>,
}

impl<'a> Verification<'a> {
    pub(super) fn new(
        machine: &'a Machine,
        package: &'a Package,
        owned: &[usize],
        cache: &'a ResultCache,
        jobs: usize,
        listener: Listener<'a>,
    ) -> Result<Verification<'a>, Error> {
        listener(Event::Stage("compiling"));
        super::builds::warm(machine, package, owned, jobs)?;
        let entry = |&index: &usize| TestEntry {
            index,
            test: &package.tests[index],
            loaded: Mutex::default(),
        };
        let mut work = Verification {
            machine,
            package,
            judge: Judge::new(machine, package.problem.clone()),
            tests: owned.iter().map(entry).collect(),
            cache,
            jobs,
            listener,
            generated_at: Mutex::default(),
            validators: Validators::default(),
            findings: Mutex::default(),
        };
        for tool in &package.problem.validators {
            if !work.can_run(tool, Check::Input, "the inputs are not fully validated") {
                continue;
            }
            let validator = Trusted::new(Role::Validator, tool);
            if work.survive("", validator.program(machine))?.is_some() {
                work.validators.0.push(validator);
            }
        }
        Ok(work)
    }

    pub(super) fn note(&self, level: Level, check: Check, text: String) {
        self.add([Finding::new(level, check, text)]);
    }

    pub(super) fn add(&self, findings: impl IntoIterator<Item = Finding>) {
        locked(&self.findings).extend(findings);
    }

    pub(super) fn into_findings(self) -> Vec<Finding> {
        std::mem::take(&mut locked(&self.findings))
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
            Err(error @ Error::MissingModule { .. }) => {
                self.add([Finding::gap(Check::Package, error.to_string())]);
                Ok(None)
            }
            Err(error) => {
                let colon = if place.is_empty() { "" } else { ": " };
                let text = format!("{place}{colon}{error}");
                self.note(Level::Error, Check::Package, text);
                Ok(None)
            }
        }
    }

    /// Whether this machine has the program's language. If not, a gap says what follows from that.
    pub(super) fn can_run(&self, tool: &Tool, check: Check, consequence: &str) -> bool {
        let Err(BuildError::Unsupported(why)) = build(self.machine, tool) else {
            return true;
        };
        let text = format!("{consequence}, as {} cannot be run: {why}", tool.source);
        self.add([Finding::gap(check, text)]);
        false
    }

    /// Whether outputs can be judged here. If not, a finding says why.
    pub(super) fn can_judge(&self) -> Result<bool, Error> {
        if self.package.unjudgeable.is_some() {
            return Ok(false);
        }
        for trusted in self.judge.trusted(&[Role::Checker, Role::Interactor]) {
            if !self.can_run(&trusted.tool, Check::Checker, "no submission is run") {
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

    /// All that decides a verdict, other than the solution, the test and the time limit.
    pub(super) fn judging_key(&self) -> Result<String, Error> {
        let problem = &self.package.problem;
        let settings = (
            &problem.comparison,
            problem.limits.memory,
            problem.limits.output,
            problem.passes,
        );
        Ok(fingerprint::of(&(
            settings,
            self.key_of(&[Role::Checker, Role::Interactor])?,
        )))
    }

    /// All that decides an answer, other than the test.
    pub(super) fn answering_key(&self) -> Result<String, Error> {
        self.key_of(&[Role::Reference, Role::Interactor])
    }

    /// The programs in these roles, and how an input reaches a solution.
    fn key_of(&self, roles: &[Role]) -> Result<String, Error> {
        let (problem, programs) = (
            &self.package.problem,
            fingerprints(self.machine, self.judge.trusted(roles))?,
        );
        Ok(fingerprint::of(&(
            &problem.input_file,
            &problem.output_file,
            problem.validators.is_empty(),
            programs,
        )))
    }

    /// All that decides whether an input is legal.
    pub(super) fn validating_key(&self) -> Result<String, Error> {
        let spec = self.package.problem.spec.as_ref().map(|spec| spec.source());
        Ok(fingerprint::of(&(
            spec,
            fingerprints(self.machine, &self.validators.0)?,
        )))
    }

    pub(super) fn runs_every_validator(&self) -> bool {
        !self.package.lacks_a_validator
            && self.validators.0.len() == self.package.problem.validators.len()
    }

    pub(super) fn runner(&self) -> Result<TestRunner<'_>, Error> {
        Ok(TestRunner {
            worker: self.judge.worker()?,
            held: None,
        })
    }

    /// Does `work` on each item, `jobs` at a time, as a stage with this name.
    pub(super) fn each<'b, T: Sync, R: Send>(
        &'b self,
        stage: &str,
        items: &[T],
        work: impl Fn(&mut TestRunner<'b>, &T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        (self.listener)(Event::Stage(stage));
        let (done, total) = (AtomicU64::new(0), items.len() as u64);
        pool::map(
            self.jobs,
            items,
            || self.runner(),
            |runner, item| {
                if hackwood_checker::interrupted() {
                    return Err(Error::Interrupted);
                }
                let result = work(runner, item);
                (self.listener)(Event::Steps {
                    done: done.fetch_add(1, Ordering::Relaxed) + 1,
                    total,
                });
                result
            },
        )
    }
}

impl TestRunner<'_> {
    pub(super) fn load(&mut self, entry: &TestEntry) -> Result<Arc<Loaded>, Error> {
        let mut shared = locked(&entry.loaded);
        self.held = shared.upgrade();
        let loaded = match self.held.clone() {
            Some(loaded) => loaded,
            None => Arc::new(self.worker.load(entry.test)?),
        };
        *shared = Arc::downgrade(&loaded);
        Ok(Arc::clone(self.held.insert(loaded)))
    }
}
