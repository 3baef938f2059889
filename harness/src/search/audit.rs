//! Checking the reference before its word convicts a solution.
//!
//! A brute force that overruns its arrays or overflows prints wrong answers without crashing, and
//! the solution would get the blame. A build with sanitizers tells.

use hackwood_checker::{Start, Verdict};

use super::confirm::Finding;
use super::hunt::Hunt;
use crate::judge::{Answer, Trusted, Worker};
use crate::{Error, Event, Role};

/// An input of one-digit numbers with no length above this is not worth the seconds of a build.
const BEYOND_SUSPICION: u64 = 4;
const OUT_OF_BOUNDS: [&str; 4] = [
    "overflow on address",
    "buffer-overflow",
    "out of bounds",
    "__n < this->size()",
];

impl Hunt<'_> {
    /// An error if the reference leaves its arrays on this input, and a warning for a lesser fault.
    pub(super) fn audit_reference(
        &self,
        worker: &mut Worker,
        found: &Finding,
    ) -> Result<Option<String>, Error> {
        let Some(reference) = &self.judge.reference else {
            return Ok(None);
        };
        let candidate = &found.candidate;
        if found.margin.is_some() && found.answer.is_some() {
            return self.compare_times(worker, found);
        }
        let is_tiny = self.spec().is_some()
            && candidate.size(self.spec()) <= BEYOND_SUSPICION
            && !candidate
                .bytes
                .windows(2)
                .any(|pair| pair.iter().all(u8::is_ascii_digit));
        let language = reference.program(&self.judge.machine)?.language();
        if found.judgement.verdict != Verdict::WrongAnswer
            || found.answer.is_none()
            || is_tiny
            || !matches!(language, Some("c" | "cpp"))
        {
            return Ok(None);
        }
        (self.listener)(Event::Stage("checking the reference"));
        let mut tool = reference.tool.clone();
        tool.options.sanitize = true;
        let checked = worker.answer_by(
            &Trusted::new(Role::Reference, &tool),
            &candidate.bytes,
            candidate.rules(self.judge),
            Some(self.patience() * 3),
            Start::Fresh,
        );
        let cause = match checked {
            Err(Error::Blamed {
                cause,
                input: Some(_),
                ..
            }) => cause,
            // It passed, or the sanitizers are not installed.
            Ok(_) | Err(Error::Blamed { .. }) => return Ok(None),
            Err(other) => return Err(other),
        };
        let headline = cause.lines().next().unwrap_or_default();
        if OUT_OF_BOUNDS.iter().any(|sign| cause.contains(sign)) {
            let cause = format!(
                "reads or writes out of bounds here, so its answer means nothing; enlarge its arrays, or use --max-size. It {headline}"
            );
            return Err(reference.blame(cause, Some(&candidate.bytes)));
        }
        Ok(Some(format!(
            "the reference may be the one at fault: with sanitizers, it {headline}"
        )))
    }

    /// A TLE on a slow machine may be none on the judge's. A right solution's time gives the scale.
    fn compare_times(&self, worker: &mut Worker, found: &Finding) -> Result<Option<String>, Error> {
        let asked = found
            .candidate
            .answer(worker, Some(self.patience()), Start::Fresh);
        Ok(match asked {
            Ok(Answer::Given(_, cost)) if cost * 3 > self.judge.problem.limits.time * 2 => {
                Some(format!(
                    "the reference takes {} ms on this input; if it is meant to be in time, the judge is faster and this hack may not hold",
                    cost.as_millis()
                ))
            }
            Ok(_) | Err(Error::Blamed { .. }) => None,
            Err(other) => return Err(other),
        })
    }
}
