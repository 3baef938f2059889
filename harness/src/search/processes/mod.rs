//! The evaluator that runs real programs: it makes the input, gets its answer and runs the solutions.

mod answer;
mod findings;
mod fresh;
mod instruments;
mod setup;
mod thin;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hackwood_checker::{Start, interrupted};

pub(crate) use self::findings::{Findings, Record};
use self::fresh::FreshShare;
use self::instruments::CheckedRuns;
pub(crate) use self::setup::{Setup, Target};
use super::evaluator::{Draft, Evaluation, Evaluator, IfSlow, Job, Observation, SolutionRun};
use super::reach::Reach;
use crate::Error;
use crate::candidate::Candidate;
use crate::failure::{Counterexample, Divergences, SAFE_MARGIN};
use crate::judge::{Case, Controls, Cost, Judgement, Worker};
use crate::pool::locked;

/// In one job of so many, every program starts fresh, in case forking hides a failure.
const ALL_FRESH_EVERY: u64 = 1_000;
/// In bytes.
const SHORT_INPUT: usize = 4 << 10;

pub(crate) struct ProcessEvaluator<'a> {
    setup: &'a Setup<'a>,
    found: Discoveries,
    fresh: Vec<Mutex<FreshShare>>,
    has_run: AtomicBool,
}

/// What the evaluator has learned.
pub(crate) struct Discoveries {
    pub(crate) findings: Findings,
    pub(crate) checked_runs: Vec<Mutex<CheckedRuns>>,
    pub(crate) controls: Controls,
    pub(crate) divergences: Divergences,
    pub(crate) reach: Mutex<Reach>,
    /// A failure of the reference on a large input. The search went on below that size.
    pub(crate) reference_fault: Mutex<Option<Error>>,
}

/// An input with what is known of its answer.
struct Question {
    input: Candidate,
    answer: Option<Vec<u8>>,
    from_reference: bool,
    reference_was_slow: bool,
    /// Whether tests that may be legal were taken out of the input.
    lost_tests: bool,
}

impl Question {
    fn suspicion(&self, judgement: Judgement) -> Counterexample {
        Counterexample {
            candidate: self.input.clone(),
            answer: self.answer.clone(),
            from_reference: self.from_reference && self.answer.is_some(),
            judgement,
            flaky: false,
            margin: None,
        }
    }
}

impl<'a> ProcessEvaluator<'a> {
    pub(crate) fn new(setup: &'a Setup<'a>) -> Self {
        let found = Discoveries {
            findings: Findings::new(setup),
            checked_runs: setup.targets.iter().map(|_| Mutex::default()).collect(),
            controls: Controls::default(),
            divergences: Divergences::default(),
            reach: Mutex::new(Reach::new(setup.search.max_value)),
            reference_fault: Mutex::default(),
        };
        let fresh = setup.targets.iter().map(|_| Mutex::default()).collect();
        ProcessEvaluator {
            setup,
            found,
            fresh,
            has_run: AtomicBool::new(false),
        }
    }

    pub(crate) fn into_discoveries(self) -> Discoveries {
        self.found
    }

    /// Judges one given input, in place of a search.
    pub(crate) fn evaluate_given(
        &self,
        worker: &mut Worker,
        input: Candidate,
        answer: Option<Vec<u8>>,
    ) -> Result<Evaluation, Error> {
        let proposal = super::evaluator::Proposal::new(Draft::Test(0), IfSlow::Wait, Start::Fresh);
        let job = Job {
            number: 0,
            proposal,
            solutions: self.standing(),
        };
        let question = Question {
            input,
            answer,
            from_reference: true,
            reference_was_slow: false,
            lost_tests: false,
        };
        self.run_solutions(worker, &job, question, Start::Fresh)
    }

    /// The time for making an input and its answer. The first input gets longer, so that something runs.
    fn time_to_prepare(&self) -> Duration {
        let budget = &self.setup.budget;
        match self.has_run.load(Ordering::Relaxed) {
            true => budget.left_to_search(),
            false => budget.left_to_search().max(budget.left() / 2),
        }
    }

    fn attempt(&self, worker: &mut Worker, job: &Job) -> Result<Evaluation, Error> {
        let is_all_fresh = job.number % ALL_FRESH_EVERY == 1;
        let mut start = if is_all_fresh {
            Start::Fresh
        } else {
            job.proposal.start
        };
        worker.allow(self.time_to_prepare());
        let (input, stored) = match self.setup.make(worker, &job.proposal.draft, start)? {
            Ok(made) => made,
            Err(skipped) => return Ok(skipped),
        };
        // Where even the largest input is short, a fresh start would take most of the time.
        if job.proposal.is_large() && input.bytes.len() < SHORT_INPUT && !is_all_fresh {
            start = Start::Forked;
        }
        let mut question = Question {
            input,
            from_reference: stored.is_none(),
            answer: stored,
            reference_was_slow: false,
            lost_tests: false,
        };
        let problem = &self.setup.judge.problem;
        if question.from_reference
            && let Some(skipped) =
                self.ask_reference(worker, &mut question, job.proposal.if_slow, start)?
        {
            // A crash or a broken limit needs no answer. A pass without one is not counted.
            if matches!(skipped, Evaluation::Unanswered)
                && !problem.skips_answers()
                && let Evaluation::Ran(seen) = self.run_solutions(worker, job, question, start)?
                && seen.runs.iter().any(|run| run.failed)
            {
                return Ok(Evaluation::Ran(Observation {
                    complete: false,
                    ..seen
                }));
            }
            return Ok(skipped);
        }
        match &question.answer {
            None if problem.skips_answers() => Ok(Evaluation::Unanswered),
            Some(answer) if problem.skips(answer) => {
                match self.thin(worker, job, &question, start) {
                    Ok(Some(thinned)) => self.run_solutions(worker, job, thinned, start),
                    Ok(None) => Ok(Evaluation::Skipped(problem.describe_skipped())),
                    Err(error) if job.proposal.is_large() => self
                        .excuse_reference(error, self.setup.space.size(&question.input))
                        .map(|()| Evaluation::Unanswered),
                    Err(error) => Err(error),
                }
            }
            _ => self.run_solutions(worker, job, question, start),
        }
    }

    fn run_solutions(
        &self,
        worker: &mut Worker,
        job: &Job,
        question: Question,
        start: Start,
    ) -> Result<Evaluation, Error> {
        let Setup {
            judge,
            budget,
            space,
            targets,
            ..
        } = self.setup;
        let (mut runs, mut outputs) = (Vec::new(), Vec::new());
        for &solution in &job.solutions {
            let Ok(program) = &targets[solution].built else {
                continue;
            };
            if self.has_run.swap(true, Ordering::Relaxed) && budget.used() >= 1.0 {
                break;
            }
            // A run that has begun may end, and its failure be confirmed, after the budget.
            worker.allow(budget.left());
            let start = if start == Start::Fresh {
                start
            } else {
                locked(&self.fresh[solution]).next_start()
            };
            let case = question
                .input
                .case(judge, question.answer.as_deref(), start);
            // A run that passes the limit is timed again alone, so it need not go on here. Near the
            // end of the budget there may be no time for that.
            let has_time = budget.left() > judge.problem.limits.time * 4;
            let cutoff = if has_time { 1.0 } else { SAFE_MARGIN };
            let judgement = match worker.judge_until(program, &case, cutoff) {
                Err(Error::OutOfTime) => {
                    self.found.findings.note_cut_short(solution);
                    break;
                }
                other => other?,
            };
            if !job.proposal.is_large() || question.input.bytes.len() < SHORT_INPUT {
                locked(&self.fresh[solution]).add(&judgement);
            }
            let execution = &judgement.execution;
            let mut run = SolutionRun {
                solution,
                cost: Cost::of(execution),
                wall: execution.wall,
                failed: judgement.failed(),
                undefined: false,
            };
            if run.failed {
                self.found.findings.pursue(
                    self.setup,
                    worker,
                    job,
                    solution,
                    question.suspicion(judgement),
                )?;
            } else {
                worker.allow(
                    self.time_to_prepare()
                        .max(budget.left() / 4)
                        .min(budget.left()),
                );
                match self.examine_pass(worker, job, solution, &question, &case, &judgement) {
                    Err(Error::OutOfTime) => {}
                    other => run.undefined = other?,
                }
                outputs.push((solution, judgement.output));
            }
            runs.push(run);
        }
        if runs.is_empty() {
            return Ok(Evaluation::Dropped);
        }
        worker.allow(budget.left_to_search());
        let passed = outputs.iter().map(|&(solution, _)| solution);
        let traces = match self.traces(worker, job, &question, passed) {
            Err(Error::OutOfTime) => Vec::new(),
            other => other?,
        };
        worker.allow(budget.left() / 4);
        let Question {
            input,
            answer,
            reference_was_slow,
            lost_tests,
            ..
        } = question;
        if answer.is_none() && outputs.len() > 1 {
            match self.found.divergences.compare(worker, &input, &outputs) {
                Err(Error::OutOfTime) => {}
                other => other?,
            }
        }
        Ok(Evaluation::Ran(Observation {
            hash: input.hash(),
            length: space.length(&input),
            tests: space.count_tests(&input),
            unanswered: answer.is_none() && judge.problem.reference.is_some(),
            answer: answer
                .or(outputs.pop().map(|(_, output)| output))
                .unwrap_or_default(),
            reference_was_slow,
            complete: runs.len() == job.solutions.len() && !lost_tests,
            runs,
            traces,
            input,
        }))
    }

    /// Checks that the pass means something. True if the input shows undefined behaviour.
    fn examine_pass(
        &self,
        worker: &mut Worker,
        job: &Job,
        solution: usize,
        question: &Question,
        case: &Case,
        passed: &Judgement,
    ) -> Result<bool, Error> {
        let findings = &self.found.findings;
        self.found.controls.observe(worker, case, passed)?;
        if let Some(detail) = passed.sanitizer_report() {
            findings.note_undefined(solution, || {
                question.suspicion(Judgement {
                    detail,
                    ..passed.clone()
                })
            });
            return Ok(true);
        }
        self.check_behaviour(worker, job, solution, question)
    }
}

impl<'a> Evaluator for ProcessEvaluator<'a> {
    type Worker = Worker<'a>;

    fn start_worker(&self, index: usize) -> Result<Worker<'a>, Error> {
        let worker = self.setup.judge.worker()?;
        worker.runner.share_cores(index, self.setup.search.jobs);
        Ok(worker)
    }

    fn standing(&self) -> Vec<usize> {
        self.found.findings.standing()
    }

    fn all_broken_at(&self) -> Option<u64> {
        self.found.findings.all_broken_at()
    }

    fn reach(&self) -> Reach {
        *locked(&self.found.reach)
    }

    fn measure_reach(&self, worker: &mut Worker) -> Result<(), Error> {
        worker.allow(self.setup.budget.left_to_search());
        match self.climb_sizes(worker) {
            Err(Error::OutOfTime) => Ok(()),
            other => other,
        }
    }

    fn evaluate(&self, worker: &mut Worker, job: &Job) -> Result<Evaluation, Error> {
        // A confirmation does not wait for a large run, which is then often of no more use.
        worker.give_way(job.proposal.is_large());
        let mut evaluation = self.attempt(worker, job);
        worker.give_way(false);
        if matches!(evaluation, Err(Error::Interrupted)) && !interrupted() {
            let stands = |&solution: &usize| self.found.findings.still_stands(solution);
            evaluation = match job.solutions.iter().any(stands) {
                true => self.attempt(worker, job),
                false => Ok(Evaluation::Dropped),
            };
        }
        match evaluation {
            Err(Error::OutOfTime) => Ok(Evaluation::Dropped),
            other => other,
        }
    }
}
