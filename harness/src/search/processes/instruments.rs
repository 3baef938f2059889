//! The checked and the traced builds: made in the background, and run beside the ordinary one.
//!
//! They only guide the search. Whatever goes wrong with one of them costs that guidance, and no more.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use hackwood_checker::{Program, Start, Trace, Variant, Verdict, interrupted};

use super::{ProcessEvaluator, Question};
use crate::failure::{Counterexample, confirm};
use crate::judge::{Judgement, Worker, build_variant};
use crate::pool::locked;
use crate::search::SearchKind;
use crate::search::corpus::Traced;
use crate::search::evaluator::{Instrument, Job};
use crate::{Error, Tool};

/// Most bugs are found sooner than this, and then no other build is needed.
const DELAY: Duration = Duration::from_millis(400);
/// The checked build gets one part in so many of the time. In `stress`, that falls after its first runs.
const CHECKED_PARTS: u32 = 8;
const LATER_CHECKED_PARTS: u32 = 50;
const FIRST_CHECKED_RUNS: u64 = 300;
/// With `--sanitize`, it also sees every large input, and one small input of so many.
const SANITIZED_EVERY: u64 = 8;
/// The part of its tripled time limit after which a checked run is given up.
const CHECKED_CUTOFF: f64 = 0.6;
/// A program that runs longer may be watching the clock, and then a slower build answers differently.
const QUICK: Duration = Duration::from_millis(100);
/// The reference is traced only on inputs of at most so many bytes, as it may be a brute force.
const TINY_INPUT: usize = 300;
/// What a checked build says when it stops at undefined behaviour.
const REPORTS: [&str; 3] = [
    ": runtime error: ",
    "ERROR: AddressSanitizer: ",
    " panicked at ",
];

/// What one solution's checked build has run.
#[derive(Default)]
pub(crate) struct CheckedRuns {
    pub(crate) passes: u64,
    time: Duration,
}

/// An error of an instrumented run counts only if it ends the work.
fn guidance<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error @ (Error::OutOfTime | Error::Interrupted)) => Err(error),
        other => Ok(other.ok()),
    }
}

impl ProcessEvaluator<'_> {
    /// Does the search, and makes the other builds meanwhile.
    pub(crate) fn with_instruments<T>(&self, search: impl FnOnce() -> T) -> T {
        let is_over = AtomicBool::new(false);
        let is_unwanted = || is_over.load(Ordering::Relaxed) || interrupted();
        thread::scope(|scope| {
            let builders = [Variant::Traced, Variant::Checked].map(|variant| {
                scope.spawn(move || {
                    while self.setup.budget.elapsed() < DELAY && !is_unwanted() {
                        thread::park_timeout(DELAY / 8);
                    }
                    self.build_all(variant, &is_unwanted);
                })
            });
            let result = search();
            is_over.store(true, Ordering::Relaxed);
            builders
                .iter()
                .for_each(|builder| builder.thread().unpark());
            result
        })
    }

    fn build_all(&self, variant: Variant, is_unwanted: &dyn Fn() -> bool) {
        let (setup, judge) = (self.setup, self.setup.judge);
        let build = |tool: &Tool, slot: &OnceLock<Program>, is_unwanted: &dyn Fn() -> bool| {
            if slot.get().is_none()
                && let Some(program) = build_variant(&judge.machine, tool, variant, is_unwanted)
            {
                slot.get_or_init(|| program);
            }
        };
        let is_traced = variant == Variant::Traced;
        if is_traced && (judge.problem.has_dialogue() || !setup.context().wants_traces()) {
            return;
        }
        for (place, target) in setup.targets.iter().enumerate() {
            let (tool, is_unwanted) = (judge.problem.solution(&target.tool), || {
                is_unwanted() || !self.found.findings.stands(place)
            });
            match variant {
                Variant::Traced => build(&tool, &target.traced, &is_unwanted),
                // With `stress --sanitize`, the ordinary build is the checked one.
                _ if tool.options.sanitize && setup.search.kind != SearchKind::Hack => {}
                _ => build(&tool, &target.checked, &is_unwanted),
            }
            self.note_builds();
        }
        if let Some(reference) = judge.reference.as_ref().filter(|_| is_traced) {
            build(&reference.tool, &setup.traced_reference, is_unwanted);
            self.note_builds();
        }
    }

    /// Tells the strategies which builds there are.
    fn note_builds(&self) {
        let (setup, reach) = (self.setup, &mut *locked(&self.found.reach));
        reach.has_checked = setup
            .targets
            .iter()
            .any(|target| target.checked.get().is_some());
        let traced = setup.targets.iter().map(|target| &target.traced);
        reach.has_traced = traced
            .chain([&setup.traced_reference])
            .any(|slot| slot.get().is_some());
    }

    /// The traces of these solutions, and of the reference if it has answered a tiny input.
    pub(super) fn traces(
        &self,
        worker: &mut Worker,
        job: &Job,
        question: &Question,
        passed: impl Iterator<Item = usize>,
    ) -> Result<Vec<(Traced, Trace)>, Error> {
        let mut traces = Vec::new();
        if job.proposal.instrument != Instrument::Traced {
            return Ok(traces);
        }
        let solutions =
            passed.map(|place| (Traced::Solution(place), &self.setup.targets[place].traced));
        let is_quick = question.input.bytes.len() <= TINY_INPUT
            && question.answer.is_some()
            && !question.reference_was_slow;
        let reference = is_quick.then_some((Traced::Reference, &self.setup.traced_reference));
        let case = question.input.case(self.setup.judge, None, Start::Forked);
        for (whose, program) in solutions.chain(reference) {
            if let Some(program) = program.get() {
                traces.extend(
                    guidance(worker.trace(program, &case))?
                        .flatten()
                        .map(|trace| (whose, trace)),
                );
            }
        }
        Ok(traces)
    }

    /// Runs the checked build on an input that the solution has passed, if that is due. True if it
    /// shows undefined behaviour.
    pub(super) fn check_behaviour(
        &self,
        worker: &mut Worker,
        job: &Job,
        solution: usize,
        question: &Question,
    ) -> Result<bool, Error> {
        let (setup, findings) = (self.setup, &self.found.findings);
        let Some(checked) = setup.targets[solution].checked.get() else {
            return Ok(false);
        };
        let (is_hack, is_known) = (
            setup.search.kind == SearchKind::Hack,
            findings.has_undefined(solution),
        );
        let own = &self.found.checked_runs[solution];
        let is_due = {
            let own = locked(own);
            let is_early = is_hack || own.passes < FIRST_CHECKED_RUNS;
            own.time
                * if is_early {
                    CHECKED_PARTS
                } else {
                    LATER_CHECKED_PARTS
                }
                <= setup.budget.elapsed() * setup.search.jobs as u32
        };
        // After a finding, the large inputs of a hack still give leads.
        let is_of_use = !is_known || is_hack && job.proposal.is_large();
        // With `--sanitize` the user has asked for these runs, so they do not depend on the time.
        let is_asked_for = job.proposal.instrument == Instrument::Checked
            || setup.targets[solution].tool.options.sanitize
                && !is_known
                && (job.proposal.is_large() || job.number % SANITIZED_EVERY == 1);
        if !is_of_use || !is_due && !is_asked_for {
            return Ok(false);
        }
        let started = Instant::now();
        let judged = guidance(
            worker.judge_until(
                checked,
                &question
                    .input
                    .case(setup.judge, question.answer.as_deref(), Start::Forked),
                CHECKED_CUTOFF,
            ),
        )?;
        let has_passed = judged.as_ref().is_some_and(|judgement| !judgement.failed());
        let suspicion = judged
            .filter(shows_undefined)
            .map(|judgement| question.suspicion(judgement));
        let is_lead = suspicion.is_some();
        if let Some(suspicion) = suspicion.filter(|_| !is_known)
            && let Some(finding) =
                guidance(self.confirm_undefined(worker, solution, checked, suspicion))?.flatten()
        {
            findings.note_undefined(solution, || finding);
        }
        let mut own = locked(own);
        own.passes += u64::from(has_passed);
        own.time += started.elapsed();
        Ok(is_lead)
    }

    fn confirm_undefined(
        &self,
        worker: &mut Worker,
        solution: usize,
        checked: &Program,
        mut suspicion: Counterexample,
    ) -> Result<Option<Counterexample>, Error> {
        if suspicion.judgement.verdict == Verdict::RuntimeError {
            (suspicion.answer, suspicion.from_reference) = (None, false);
        }
        let found =
            confirm(worker, checked, suspicion)?.filter(|found| shows_undefined(&found.judgement));
        let (Some(wrong), Ok(ordinary)) = (
            found
                .as_ref()
                .filter(|found| found.judgement.verdict == Verdict::WrongAnswer),
            &self.setup.targets[solution].built,
        ) else {
            return Ok(found);
        };
        // A wrong answer is due to the build only if neither build's answer varies.
        let case = wrong
            .candidate
            .case(self.setup.judge, wrong.answer.as_deref(), Start::Fresh);
        let mut is_steady = !wrong.flaky;
        for _ in 0..4 {
            is_steady = is_steady
                && !worker.judge(ordinary, &case)?.failed()
                && worker.judge(checked, &case)?.output == wrong.judgement.output;
        }
        Ok(found.filter(|_| is_steady))
    }
}

/// The checked build has larger frames and is slower, so a broken limit means nothing.
fn shows_undefined(judgement: &Judgement) -> bool {
    let stderr = String::from_utf8_lossy(&judgement.execution.stderr);
    match judgement.verdict {
        Verdict::WrongAnswer => judgement.execution.cpu <= QUICK,
        Verdict::RuntimeError => {
            REPORTS.iter().any(|report| stderr.contains(report))
                && !judgement.detail.contains("stack overflow")
                && !stderr.contains("AddressSanitizer: alloc")
        }
        _ => false,
    }
}
