//! One solution on a list of tests.

use std::sync::Mutex;

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use hackwood_checker::{Comparison, Program, Start, Verdict, printable};
use hackwood_generator::Strictness;

use crate::budget::Budget;
use crate::candidate::{Candidate, Origin};
use crate::failure::{Counterexample, Inquiry};
use crate::judge::{Caveats, Controls, Judgement, Loaded, Worker};
use crate::pool::locked;
use crate::report::{Excerpt, FORMAT, TestReport, TestResult};
use crate::search::SearchKind;
use crate::text::counted;
use crate::{Error, Event, Input, Judge, Listener, Role, Search, Test, TestRules, Tool, pool};

/// The bytes of an input whose trees cost nothing to find.
const ALWAYS_DRAWN: usize = 4096;

impl Judge {
    /// Whether `test` pictures the trees of large failed inputs too, which means parsing each.
    pub fn draw_large_trees(&mut self, wanted: bool) {
        self.draws_large_trees = wanted;
    }

    /// Whether `test` runs a test that has no answer for its output, where it would refuse it. Such
    /// a report is inconclusive.
    pub fn run_unanswered(&mut self, wanted: bool) {
        self.runs_unanswered = wanted;
    }

    /// Judges the solution on every test, `jobs` at a time.
    pub fn test(
        &self,
        solution: &Tool,
        tests: &[Test],
        jobs: usize,
        listener: Listener,
    ) -> Result<TestReport, Error> {
        self.problem.check_skipped_answers()?;
        let mut roles = vec![Role::Checker, Role::Interactor];
        // A saved crash or time-out has no answer, and needs none.
        let lacks_answer = |test: &Test| test.answer.is_none() && !test.is_saved_failure();
        let unanswered = tests
            .iter()
            .find(|test| lacks_answer(test))
            .and_then(|test| self.require_an_answer(test).err());
        let is_unjudged = |test: &Test| unanswered.is_some() && lacks_answer(test);
        if let (Some(test), false) = (
            tests.iter().find(|test| is_unjudged(test)),
            self.runs_unanswered,
        ) {
            self.require_an_answer(test)?;
        }
        if tests.iter().any(|test| test.answer.is_none()) {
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
            warnings: Vec::new(),
            inconclusive: false,
            interrupted: false,
        };
        let Ok(program) = built else {
            return Ok(report);
        };

        if let Some(caveat) = program.caveat() {
            listener(Event::Warning(&format!("{} {caveat}", solution.source)));
        }

        listener(Event::Stage("testing"));
        let done = AtomicU64::new(0);
        let (controls, caveats) = (Controls::default(), Mutex::new(Caveats::default()));
        // The smallest input on which the solution and the reference differ.
        let disputed: Mutex<Option<Counterexample>> = Mutex::default();
        let skipped = AtomicU64::new(0);
        let results = pool::map(
            jobs,
            tests,
            || self.worker(),
            |worker, test| {
                let judged = match worker.judge_if_legal(&program, test, limits) {
                    Err(Error::Interrupted) => return Ok(None),
                    other => other?,
                };
                listener(Event::Steps {
                    done: done.fetch_add(1, Ordering::Relaxed) + 1,
                    total: tests.len() as u64,
                });
                let Some((judgement, loaded)) = judged else {
                    skipped.fetch_add(1, Ordering::Relaxed);
                    return Ok(None);
                };
                let case = loaded.case(test, limits);
                if judgement.failed() {
                    listener(Event::Failed {
                        test: &test.name,
                        verdict: judgement.verdict,
                        detail: &judgement.detail,
                    });
                } else if !is_unjudged(test) {
                    match controls.observe(worker, &case, &judgement) {
                        Err(Error::Interrupted) => return Ok(None),
                        other => other?,
                    }
                    if let Some(said) = judgement.sanitizer_report() {
                        locked(&caveats)
                            .undermine(format!("undefined behaviour on {}: {said}", test.name));
                    }
                }
                if judgement.verdict == Verdict::WrongAnswer && test.answer.is_none() {
                    let mut held = locked(&disputed);
                    if held
                        .as_ref()
                        .is_none_or(|held| loaded.input.len() < held.candidate.bytes.len())
                    {
                        *held = Some(self.finding_on(test, &loaded, &judgement));
                    }
                }
                let is_drawn = self.draws_large_trees || loaded.input.len() <= ALWAYS_DRAWN;
                let spec = self.problem.spec.as_ref().filter(|_| is_drawn);
                let mut result = TestResult::of(test, &loaded, &judgement, spec);
                if !judgement.failed() {
                    let stderr = &judgement.execution.stderr;
                    result.stderr = (solution.rules.is_local && !stderr.is_empty())
                        .then(|| Excerpt::end(stderr));
                    result.unjudged_output =
                        is_unjudged(test).then(|| Excerpt::start(&judgement.output));
                }
                if let Some(evidence) = &mut result.evidence {
                    evidence.dialogue = worker
                        .dialogue(&program, &case, &judgement)
                        .map(|text| Excerpt::end(&text));
                }
                Ok(Some(result))
            },
        )?;
        report.tests = results.into_iter().flatten().collect();
        let skipped = skipped.into_inner();
        report.interrupted = report.tests.len() + (skipped as usize) < tests.len();
        let mut verdicts = report.tests.iter().map(|test| test.outcome.verdict);
        report.verdict = verdicts
            .find(|&verdict| verdict != Verdict::Accepted)
            .unwrap_or(Verdict::Accepted);

        let mut caveats = std::mem::take(&mut *locked(&caveats));
        if skipped > 0 {
            let (count, answer) = (counted(skipped, "test"), self.problem.describe_skipped());
            let text = format!("skipped {count} whose answer is {answer}");
            if skipped == tests.len() as u64 {
                return Err(Error::NeverRun(text));
            }
            caveats.warn(text);
        }
        unanswered
            .iter()
            .for_each(|error| caveats.undermine(error.to_string()));
        if let Some(evidence) = report.tests.iter().find_map(|test| test.evidence.as_ref()) {
            self.file_hint(solution, evidence.actual.bytes == 0)
                .into_iter()
                .for_each(|hint| caveats.warn(hint));
        }
        if let Some(found) = locked(&disputed).take() {
            self.audit(&program, &found, tests, listener, &mut caveats)?;
        }
        if report.verdict == Verdict::Accepted && !report.interrupted {
            match controls.conclude(self, &[solution], &mut caveats) {
                // The solution once failed on these, so they can fail it.
                Err(Error::NothingCompared(_)) if tests.iter().all(Test::is_saved_failure) => {}
                // One empty answer may be meant.
                Err(error @ Error::NothingCompared(_))
                    if matches!(
                        tests,
                        [Test {
                            answer: Some(_),
                            ..
                        }]
                    ) && self.problem.comparison == Comparison::default() =>
                {
                    caveats.undermine(error.to_string());
                }
                other => other?,
            }
        }
        (report.warnings, report.inconclusive) = (caveats.warnings, caveats.inconclusive);
        Ok(report)
    }

    fn finding_on(&self, test: &Test, loaded: &Loaded, judgement: &Judgement) -> Counterexample {
        let candidate = self.candidate_of(test, &loaded.input);
        Counterexample {
            candidate,
            answer: loaded.answer.clone(),
            from_reference: true,
            judgement: judgement.clone(),
            flaky: false,
            margin: None,
        }
    }

    fn candidate_of(&self, test: &Test, input: &[u8]) -> Candidate {
        let bytes = self.tidied(input).unwrap_or_else(|| input.to_vec());
        Candidate {
            value: self
                .problem
                .spec
                .as_ref()
                .and_then(|spec| spec.read(&bytes, Strictness::AnyWhitespace).ok()),
            bytes,
            origin: Origin::Stored(test.name.clone()),
            own_rules: Some(test.rules.clone()),
        }
    }

    /// Clears the reference, whose answer is all that speaks against the solution.
    fn audit(
        &self,
        program: &Program,
        found: &Counterexample,
        tests: &[Test],
        listener: Listener,
        caveats: &mut Caveats,
    ) -> Result<(), Error> {
        let space = Search::new(SearchKind::Stress, 1).space(&self.problem)?;
        let budget = Budget::start(Some(Duration::ZERO), self.problem.limits.time);
        let other_tests = |worker: &mut Worker, place: u64| {
            let load = |test| Ok(self.candidate_of(test, &worker.load_input(test)?));
            tests.get(place as usize).map(load).transpose()
        };
        Inquiry {
            worker: &mut self.worker()?,
            program,
            space: &space,
            budget: &budget,
            sharing: 1,
            listener,
        }
        .audit(found, &other_tests, caveats)
    }

    /// Refuses a test whose output nothing could find wrong.
    fn require_an_answer(&self, test: &Test) -> Result<(), Error> {
        let problem = &self.problem;
        if problem.reference.is_some() || problem.has_judging_program() {
            return Ok(());
        }
        let name = match &test.input {
            Input::File(path) => path.display().to_string(),
            _ => test.name.clone(),
        };
        Err(Error::NoAnswer {
            test: name,
            advice: "save one beside it as .ans, .out or .a, or name a trusted solution with --ref",
        })
    }

    /// Why the spec or a validator finds the input illegal, if one does.
    pub fn validate(&self, input: &[u8]) -> Result<Option<String>, Error> {
        self.validate_with(input, &self.problem.rules)
    }

    /// [`Judge::validate`] for a test with rules of its own.
    pub fn validate_with(&self, input: &[u8], rules: &TestRules) -> Result<Option<String>, Error> {
        match self.check_spec(input) {
            None if !self.problem.validators.is_empty() => {
                self.validators
                    .rejection(&mut self.worker()?, input, rules, Start::Fresh)
            }
            fault => Ok(fault),
        }
    }
}
