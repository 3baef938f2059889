//! Asking whether other inputs fail in the same way as one finding.

use std::time::{Duration, Instant};

use hackwood_checker::{Exit, Limits, Start, Verdict};
use hackwood_generator::{Trial, Value};

use super::{Counterexample, Inquiry, confirm};
use crate::candidate::Candidate;
use crate::judge::{Answer, Case};
use crate::{Error, Event};

/// Appended to an input to see whether the reference reads past its end.
pub(super) const EXCESS: &[u8] = b"7 3 5 2 6 4 9 8 7 3 5 2 6 4 9 8\n";

pub(super) struct Trials<'t, 'a, 'w> {
    pub(super) inquiry: &'t mut Inquiry<'a, 'w>,
    pub(super) found: &'t Counterexample,
    pub(super) limits: Limits,
    /// No trial starts after this time.
    deadline: Instant,
    /// With no spec or validator, the only sign of an illegal input is a reference that reads past its end.
    pub(super) watch_reference: bool,
    /// How long the reference may take, where illegal inputs could make it hang.
    pub(super) patience: Option<Duration>,
    /// The last trial that failed.
    pub(super) best: Option<Counterexample>,
    /// Whether a trial so far was neither a plain pass nor illegal.
    pub(super) doubted: bool,
    error: Option<Error>,
}

impl<'t, 'a, 'w> Trials<'t, 'a, 'w> {
    /// Trials take at most `effort`, and leave part of the worker's time for confirming.
    pub(super) fn new(
        inquiry: &'t mut Inquiry<'a, 'w>,
        found: &'t Counterexample,
        effort: Duration,
    ) -> Self {
        Trials {
            limits: inquiry.worker.judge.problem.limits,
            deadline: Instant::now() + effort.min(inquiry.worker.time_left().mul_f64(0.6)),
            inquiry,
            found,
            watch_reference: false,
            patience: None,
            best: None,
            doubted: false,
            error: None,
        }
    }

    /// Whether the input is legal and fails as the finding does.
    pub(super) fn trial(&mut self, candidate: Candidate) -> Trial {
        if self.error.is_some() || Instant::now() >= self.deadline {
            return Trial::Stop;
        }
        let time = self.inquiry.worker.time_left().mul_f64(0.7);
        let outer = self.inquiry.worker.allow(time);
        let result = self.run(candidate);
        self.inquiry.worker.restore(outer);
        match result {
            Ok(Some(failed)) => {
                (self.inquiry.listener)(Event::Shrunk {
                    bytes: failed.candidate.bytes.len(),
                });
                self.best = Some(failed);
                Trial::Fails
            }
            Ok(None) => Trial::Passes,
            Err(Error::Blamed { .. }) => {
                self.doubted = true;
                Trial::Passes
            }
            Err(Error::OutOfTime) => {
                self.deadline = Instant::now();
                Trial::Stop
            }
            Err(error) => {
                self.error = Some(error);
                Trial::Stop
            }
        }
    }

    pub(super) fn trial_value(&mut self, value: &Value) -> Trial {
        let Some(spec) = &self.inquiry.space.spec else {
            return Trial::Stop;
        };
        self.trial(
            self.found
                .candidate
                .with(spec.to_bytes(value), Some(value.clone())),
        )
    }

    /// The last failing trial, if fresh runs repeat it as surely as the finding.
    pub(super) fn confirmed(&mut self) -> Result<Option<Counterexample>, Error> {
        let Some(best) = self.best.take() else {
            return self.error.take().map_or(Ok(None), Err);
        };
        let confirmed = match self.error.take() {
            Some(error) => Err(error),
            None => confirm(self.inquiry.worker, self.inquiry.program, best.clone()),
        };
        match confirmed {
            Ok(finding) => {
                Ok(finding.filter(|finding| finding.strength() >= self.found.strength()))
            }
            // Ctrl-C asks for the best input so far. A TLE is left out, as trials may have a shorter limit.
            Err(Error::Interrupted) => {
                Ok((best.judgement.verdict != Verdict::TimeLimit).then_some(best))
            }
            Err(Error::Blamed { .. } | Error::OutOfTime) => Ok(None),
            Err(other) => Err(other),
        }
    }

    fn run(&mut self, candidate: Candidate) -> Result<Option<Counterexample>, Error> {
        let (judge, program) = (self.inquiry.worker.judge, self.inquiry.program);
        if candidate
            .rejection(self.inquiry.worker, Start::Forked)?
            .is_some()
        {
            return Ok(None);
        }
        let needs_answer = self.found.answer.is_some() || judge.problem.skips_answers();
        let answer = if needs_answer {
            self.answer(&candidate.bytes)?
        } else {
            None
        };
        if needs_answer && answer.is_none() && judge.problem.reference.is_some() {
            self.doubted = true;
            return Ok(None);
        }
        if answer
            .as_ref()
            .is_some_and(|answer| judge.problem.skips(answer))
        {
            return Ok(None);
        }
        let case = Case {
            limits: self.limits,
            ..candidate.case(judge, answer.as_deref(), Start::Forked)
        };
        let mut judgement = self.inquiry.worker.judge_until(program, &case, 1.0)?;
        for _ in 0..if self.found.flaky { 4 } else { 0 } {
            if !judgement.failed() {
                judgement = self.inquiry.worker.judge(
                    program,
                    &Case {
                        start: Start::Fresh,
                        ..case
                    },
                )?;
            }
        }
        let original = &self.found.judgement;
        // A crash of another kind is another bug, or an input that only looks legal.
        let same_exit = match (judgement.execution.exit, original.execution.exit) {
            _ if original.verdict != Verdict::RuntimeError => true,
            (Exit::Signal(_), Exit::Signal(_)) if candidate.value.is_some() => true,
            (now, before) => now == before,
        };
        if judgement.verdict != original.verdict || !same_exit {
            self.doubted |= judgement.failed();
            return Ok(None);
        }
        if self.watch_reference && self.answer(&[&candidate.bytes, EXCESS].concat())? != answer {
            return Ok(None);
        }
        Ok(Some(Counterexample {
            candidate,
            from_reference: answer.is_some(),
            answer,
            judgement,
            flaky: self.found.flaky,
            margin: None,
        }))
    }

    pub(super) fn answer(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let judge = self.inquiry.worker.judge;
        let left = self.deadline.saturating_duration_since(Instant::now());
        let patience = self.patience.unwrap_or(judge.patience().max(left / 2));
        let rules = self.found.candidate.rules(judge);
        match self
            .inquiry
            .worker
            .answer(input, rules, Some(patience), Start::Forked)?
        {
            Answer::Given(answer, _) => Ok(Some(answer)),
            Answer::Outgrown(_) | Answer::Unknown => Ok(None),
        }
    }
}
