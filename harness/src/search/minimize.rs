//! Making a confirmed failure as small as a bounded effort allows.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use hackwood_checker::{Exit, Limits, Program, Start, Verdict};
use hackwood_generator::{Size, Trial, Value, shrink_text};

use super::candidate::Candidate;
use super::confirm::{Finding, Suspicion, confirm};
use super::hunt::Hunt;
use crate::judge::{Answer, Case, Judgement, Worker};
use crate::report::SearchKind;
use crate::{Error, Event};

/// Shrinking ends in a local minimum. Up to this many tokens, smaller inputs are also tried afresh.
const SEARCH_BELOW: u64 = 80;
/// A TLE or MLE on an input with more tokens to a test is large for a reason.
const SMALL_TEST: u64 = 500;
/// Appended to an input to see whether the reference reads past its end.
const EXCESS: &[u8] = b"7 3 5 2 6 4 9 8 7 3 5 2 6 4 9 8\n";

/// A failure after shrinking.
#[derive(Default)]
pub(super) struct Minimum {
    /// `None` where nothing smaller was confirmed.
    pub(super) smaller: Option<Finding>,
    /// Whether every legal input with fewer tokens passes.
    pub(super) proven: bool,
}

/// A failed run on a smaller input, still to be confirmed.
struct Step {
    candidate: Candidate,
    answer: Option<Vec<u8>>,
    judgement: Judgement,
}

/// Asks whether inputs fail in the same way as one finding.
pub(super) struct Trials<'a, 'h, 'w> {
    hunt: &'a Hunt<'h>,
    worker: &'a mut Worker<'w>,
    program: &'a Program,
    found: &'a Finding,
    limits: Limits,
    deadline: Instant,
    /// With no spec or validator, a reference that reads past the end is the one sign of an illegal input.
    watch_reference: bool,
    /// How long the reference may take, where illegal inputs could make it hang.
    patience: Option<Duration>,
    best: Option<Step>,
    /// Whether a trial so far was neither a plain pass nor illegal.
    doubted: bool,
    error: Option<Error>,
}

impl<'a, 'h, 'w> Trials<'a, 'h, 'w> {
    pub(super) fn new(
        hunt: &'a Hunt<'h>,
        worker: &'a mut Worker<'w>,
        program: &'a Program,
        found: &'a Finding,
        effort: Duration,
    ) -> Self {
        let (limits, deadline) = (hunt.judge.problem.limits, Instant::now() + effort);
        Trials {
            hunt,
            worker,
            program,
            found,
            limits,
            deadline,
            watch_reference: false,
            patience: None,
            best: None,
            doubted: false,
            error: None,
        }
    }

    /// Whether the input is legal and fails as the finding does. The last that did is kept.
    pub(super) fn trial(&mut self, candidate: Candidate) -> Trial {
        if self.error.is_some() || Instant::now() >= self.deadline {
            return Trial::Stop;
        }
        match self.run(candidate) {
            Ok(Some(step)) => {
                (self.hunt.listener)(Event::Shrunk {
                    bytes: step.candidate.bytes.len(),
                });
                self.best = Some(step);
                Trial::Fails
            }
            Ok(None) => Trial::Passes,
            Err(Error::Blamed { .. }) => {
                self.doubted = true;
                Trial::Passes
            }
            Err(error) => {
                self.error = Some(error);
                Trial::Stop
            }
        }
    }

    /// The last failing trial, if fresh runs repeat it as surely as the finding.
    pub(super) fn confirmed(&mut self) -> Result<Option<Finding>, Error> {
        let (error, best) = (self.error.take(), self.best.take());
        let Some(Step {
            candidate,
            answer,
            judgement,
        }) = best
        else {
            return error.map_or(Ok(None), Err);
        };
        let confirmed = match error {
            Some(error) => Err(error),
            None => {
                let suspicion = Suspicion {
                    candidate: &candidate,
                    answer: answer.as_deref(),
                    from_reference: answer.is_some(),
                    unsteady: self.found.flaky,
                    judgement: judgement.clone(),
                };
                confirm(self.worker, self.program, suspicion)
            }
        };
        match confirmed {
            Ok(finding) => {
                Ok(finding.filter(|finding| finding.strength() >= self.found.strength()))
            }
            // Ctrl-C asks for the best so far. Only a shortened time limit could have made it up.
            Err(Error::Interrupted) => Ok((judgement.verdict != Verdict::TimeLimit).then_some(
                Finding {
                    candidate,
                    answer,
                    judgement,
                    flaky: self.found.flaky,
                    margin: None,
                },
            )),
            Err(Error::Blamed { .. }) => Ok(None),
            Err(other) => Err(other),
        }
    }

    fn run(&mut self, candidate: Candidate) -> Result<Option<Step>, Error> {
        if candidate.rejection(self.worker, Start::Forked)?.is_some() {
            return Ok(None);
        }
        let answer = if self.found.answer.is_some() {
            self.answer(&candidate.bytes)?
        } else {
            None
        };
        if answer.is_none()
            && self.found.answer.is_some()
            && self.hunt.judge.problem.reference.is_some()
        {
            self.doubted = true;
            return Ok(None);
        }
        let case = Case {
            limits: self.limits,
            ..candidate.case(self.hunt.judge, answer.as_deref(), Start::Forked)
        };
        let mut judgement = self.worker.judge(self.program, &case)?;
        for _ in 0..if self.found.flaky { 4 } else { 0 } {
            if !judgement.failed() {
                judgement = self.worker.judge(
                    self.program,
                    &Case {
                        start: Start::Fresh,
                        ..case
                    },
                )?;
            }
        }
        let original = &self.found.judgement;
        // A crash of another kind is another bug, or an input that only looks legal.
        let same_exit = original.verdict != Verdict::RuntimeError
            || judgement.execution.exit == original.execution.exit
            || matches!(
                (judgement.execution.exit, original.execution.exit),
                (Exit::Signal(_), Exit::Signal(_))
            ) && candidate.value.is_some();
        if judgement.verdict != original.verdict || !same_exit {
            self.doubted |= judgement.failed();
            return Ok(None);
        }
        if self.watch_reference && self.answer(&[&candidate.bytes, EXCESS].concat())? != answer {
            return Ok(None);
        }
        Ok(Some(Step {
            candidate,
            answer,
            judgement,
        }))
    }

    fn answer(&mut self, input: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let patience = self.patience.unwrap_or(self.hunt.patience().max(left / 2));
        match self.worker.answer(
            input,
            self.found.candidate.rules(self.hunt.judge),
            Some(patience),
            Start::Forked,
        )? {
            Answer::Given(answer, _) => Ok(Some(answer)),
            Answer::Outgrown(_) | Answer::Unknown => Ok(None),
        }
    }

    fn trial_value(&mut self, value: &Value) -> Trial {
        let Some(spec) = self.hunt.spec() else {
            return Trial::Stop;
        };
        self.trial(
            self.found
                .candidate
                .with(spec.to_bytes(value), Some(value.clone())),
        )
    }

    /// Shrinks, and starts again from any shorter failing input. True if none can exist.
    fn shrink_value(&mut self, mut value: Value) -> bool {
        let Some(spec) = self.hunt.spec() else {
            return false;
        };
        let tries = if self.hunt.search.kind == SearchKind::Stress {
            250
        } else {
            2_500
        };
        'again: loop {
            value = spec.shrink(value, &mut |value| self.trial_value(value));
            let tokens = spec.tokens(&value);
            if tokens > SEARCH_BELOW || self.found.judgement.verdict == Verdict::TimeLimit {
                return false;
            }
            // Slow programs get no more than a moment of this.
            let until = Instant::now() + Duration::from_millis(tries as u64);
            let all = spec.all_shorter(tokens, tries);
            let bytes = spec.to_bytes(&value);
            let is_terse = bytes
                .split(u8::is_ascii_whitespace)
                .all(|token| token.len() <= 1);
            // That no input has fewer tokens says nothing for a long word or number.
            let exhaustive = all.as_ref().is_some_and(|all| is_terse || !all.is_empty());
            let longest = spec
                .largest_length(&value)
                .map_or(1, |(_, size)| size.max(1));
            let draw = |index: u64| {
                self.hunt
                    .base
                    .clone()
                    .sized(Size::UpTo(1 + index % (longest + 1)))
                    .swarm(spec, index)
            };
            let mut seen = HashSet::new();
            let sampled = (0..tries as u64 * 8).filter_map(|index| spec.sample(&draw(index)).ok());
            let sampled = sampled.filter(|other| {
                let text = spec.to_bytes(other);
                (spec.tokens(other), text.len()) < (tokens, bytes.len()) && seen.insert(text)
            });
            self.doubted = false;
            for shorter in all
                .filter(|_| exhaustive)
                .unwrap_or_else(|| sampled.take(tries).collect())
            {
                match self.trial_value(&shorter) {
                    Trial::Fails => {
                        value = shorter;
                        continue 'again;
                    }
                    Trial::Passes if Instant::now() < until => {}
                    _ => return false,
                }
            }
            return exhaustive && !self.doubted && !self.found.flaky;
        }
    }
}

impl Hunt<'_> {
    pub(super) fn minimize(
        &self,
        worker: &mut Worker,
        program: &Program,
        found: &Finding,
    ) -> Result<Minimum, Error> {
        let (problem, kind, candidate) = (&self.judge.problem, self.search.kind, &found.candidate);
        let verdict = found.judgement.verdict;
        let tokens_per_test = candidate.tokens() / candidate.cases(self.spec()).max(1);
        let costly = matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        let unchecked = problem.spec.is_none() && problem.validators.is_empty();
        // A stored answer is of no use for any other input.
        let unanswerable = verdict == Verdict::WrongAnswer
            && found.answer.is_some()
            && problem.reference.is_none()
            && problem.interactor.is_none();
        if unanswerable
            || (costly && tokens_per_test > SMALL_TEST && kind != SearchKind::Shrink)
            || (unchecked && kind == SearchKind::Hack)
        {
            return Ok(Minimum {
                smaller: None,
                proven: false,
            });
        }
        (self.listener)(Event::Stage("shrinking"));
        let left = self
            .budget
            .unwrap_or(Duration::MAX)
            .saturating_sub(self.started.elapsed());
        let effort = match kind {
            SearchKind::Shrink => left.max(self.budget.unwrap_or_default() / 2),
            _ if costly => Duration::from_secs(2),
            SearchKind::Hack => left.clamp(Duration::from_secs(2), Duration::from_secs(5)),
            _ => Duration::from_secs(10),
        };
        let mut trials = Trials::new(self, worker, program, found, effort);
        if verdict == Verdict::TimeLimit {
            // A hang on a small input shows long before the limit. A large input must stay well over it.
            let time = problem.limits.time;
            trials.limits.time = if tokens_per_test > SMALL_TEST {
                time * 3 / 2
            } else {
                (time / 10).max(Duration::from_millis(100)).min(time)
            };
        }
        let proven = match candidate.value.clone() {
            Some(value) => trials.shrink_value(value),
            None => {
                let (padded, asked) = ([&candidate.bytes, EXCESS].concat(), Instant::now());
                trials.watch_reference = unchecked
                    && found.answer.is_some()
                    && trials.answer(&padded).ok().flatten() == found.answer;
                // A count that outlives its lines leaves programs looping over garbage.
                let ample = |took: Duration| took * 3 + Duration::from_millis(50);
                trials.patience = trials.watch_reference.then(|| ample(asked.elapsed()));
                if !costly {
                    trials.limits.time =
                        trials.limits.time.min(ample(found.judgement.execution.cpu));
                }
                shrink_text(candidate.bytes.clone(), &mut |text| {
                    trials.trial(candidate.with(text.to_vec(), None))
                });
                false
            }
        };
        let shrank = trials.best.is_some();
        let smaller = trials.confirmed()?;
        Ok(Minimum {
            proven: proven && shrank == smaller.is_some(),
            smaller,
        })
    }

    /// Whether the input holds several tests that each pass alone.
    pub(super) fn state_leaks(
        &self,
        worker: &mut Worker,
        program: &Program,
        found: &Finding,
    ) -> bool {
        let (Some(spec), Some(value)) = (self.spec(), &found.candidate.value) else {
            return false;
        };
        if found.flaky
            || !matches!(
                found.judgement.verdict,
                Verdict::WrongAnswer | Verdict::RuntimeError
            )
            || !(2..=200).contains(&spec.cases(value))
        {
            return false;
        }
        let tests = spec.split_cases(value);
        let mut trials = Trials::new(self, worker, program, found, Duration::from_secs(5));
        !tests.is_empty()
            && tests
                .iter()
                .all(|test| matches!(trials.trial_value(test), Trial::Passes))
            && !trials.doubted
    }
}
