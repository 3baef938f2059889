//! One solution on a list of tests.

use std::sync::atomic::{AtomicU64, Ordering};

use hackwood_checker::{Verdict, printable};

use crate::report::{FORMAT, TestReport, TestResult};
use crate::{Error, Event, Input, Judge, Listener, Role, Test, Tool, pool};

/// The bytes of an input whose trees cost nothing to find.
const ALWAYS_DRAWN: usize = 4096;

impl Judge {
    /// Whether `test` pictures the trees of large failed inputs too, which means parsing each.
    pub fn draw_large_trees(&mut self, wanted: bool) {
        self.draws_large_trees = wanted;
    }

    /// Judges the solution on every test, `jobs` at a time.
    pub fn test(
        &self,
        solution: &Tool,
        tests: &[Test],
        jobs: usize,
        listener: Listener,
    ) -> Result<TestReport, Error> {
        let mut roles = vec![Role::Checker, Role::Interactor];
        if let Some(test) = tests.iter().find(|test| test.answer.is_none()) {
            self.require_an_answer(test)?;
            roles.push(Role::Reference);
        }
        listener(Event::Stage("compiling"));
        let built = self
            .prepare(&roles, std::slice::from_ref(solution))?
            .remove(0);
        let limits = self.problem.limits;
        let mut report = TestReport {
            format: FORMAT,
            solution: solution.source.to_string(),
            verdict: Verdict::CompileError,
            compile_log: built.as_ref().err().map(|log| printable(log.as_bytes())),
            time_limit_ms: limits.time.as_millis() as u64,
            memory_limit_kib: limits.memory.0 / 1024,
            tests: Vec::new(),
            interrupted: false,
        };
        let Ok(program) = built else {
            return Ok(report);
        };

        listener(Event::Stage("testing"));
        let done = AtomicU64::new(0);
        let results = pool::map(
            jobs,
            tests,
            || self.worker(),
            |worker, test| {
                let (judgement, loaded) = match worker.load_and_judge(&program, test, limits) {
                    Err(Error::Interrupted) => return Ok(None),
                    other => other?,
                };
                listener(Event::Steps {
                    done: done.fetch_add(1, Ordering::Relaxed) + 1,
                    total: tests.len() as u64,
                });
                let is_drawn = self.draws_large_trees || loaded.input.len() <= ALWAYS_DRAWN;
                let spec = self.problem.spec.as_ref().filter(|_| is_drawn);
                let mut result = TestResult::of(test, &loaded, &judgement, spec);
                if let Some(evidence) = &mut result.evidence {
                    evidence.dialogue =
                        worker.dialogue(&program, &loaded.case(test, limits), &judgement);
                }
                Ok(Some(result))
            },
        )?;
        report.tests = results.into_iter().flatten().collect();
        report.interrupted = report.tests.len() < tests.len();
        let mut verdicts = report.tests.iter().map(|test| test.outcome.verdict);
        report.verdict = verdicts
            .find(|&verdict| verdict != Verdict::Accepted)
            .unwrap_or(Verdict::Accepted);
        Ok(report)
    }

    /// Refuses a test whose output nothing could find wrong.
    fn require_an_answer(&self, test: &Test) -> Result<(), Error> {
        let problem = &self.problem;
        if problem.reference.is_some()
            || problem.interactor.is_some()
            || !problem.checkers.is_empty()
        {
            return Ok(());
        }
        let name = match &test.input {
            Input::File(path) => path.display().to_string(),
            _ => test.name.clone(),
        };
        Err(Error::Setup(format!(
            "{name} has no answer: save one beside it as .ans, .out or .a, or name a trusted solution with --ref"
        )))
    }

    /// Why the spec or a validator finds the input illegal, if one does.
    pub fn validate(&self, input: &[u8]) -> Result<Option<String>, Error> {
        match self.check_spec(input) {
            None if !self.problem.validators.is_empty() => self
                .worker()?
                .validate(input, &self.problem.rules.validator_args),
            fault => Ok(fault),
        }
    }
}
