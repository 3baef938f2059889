//! With no answer to go by, solutions that differ show that at least one of them is wrong.

use std::cmp::Reverse;
use std::mem;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use hackwood_checker::Start;
use hackwood_generator::Trial;

use crate::Error;
use crate::candidate::Candidate;
use crate::judge::{Built, Worker};
use crate::pool::locked;

/// How many different ways of dividing the solutions are kept.
const MOST_DIVERGENCES: usize = 3;
const SHRINK_EFFORT: Duration = Duration::from_secs(2);

/// A solution's place in the search, and what it printed.
type Output = (usize, Vec<u8>);

/// Solutions whose outputs would be accepted for each other's.
pub(crate) struct Camp {
    pub(crate) members: Vec<usize>,
    pub(crate) output: Vec<u8>,
}

/// An input, and the solutions grouped by their output on it. The largest camp comes first.
pub(crate) struct Divergence {
    pub(crate) input: Candidate,
    pub(crate) camps: Vec<Camp>,
}

#[derive(Default)]
pub(crate) struct Divergences(Mutex<Vec<Divergence>>);

impl Divergences {
    /// Keeps the input if it divides the solutions in a new way.
    pub(crate) fn compare(
        &self,
        worker: &mut Worker,
        input: &Candidate,
        outputs: &[Output],
    ) -> Result<(), Error> {
        let camps = camps(worker, input, outputs)?;
        let mut known = locked(&self.0);
        if camps.len() > 1
            && known.len() < MOST_DIVERGENCES
            && !known.iter().any(|other| other.has_camps(&camps))
        {
            known.push(Divergence {
                input: input.clone(),
                camps,
            });
        }
        Ok(())
    }

    pub(crate) fn take(&self) -> Vec<Divergence> {
        mem::take(&mut locked(&self.0))
    }
}

impl Divergence {
    /// The same on a smaller input, or `None` if fresh runs do not repeat it.
    pub(crate) fn minimize(
        self,
        worker: &mut Worker,
        programs: &[&Built],
    ) -> Result<Option<Divergence>, Error> {
        let mut input = self.input.clone();
        if let (Some(spec), Some(value)) = (&worker.judge.problem.spec, input.value.take()) {
            let deadline = Instant::now() + SHRINK_EFFORT.min(worker.time_left() / 2);
            let value = spec.shrink(value, &mut |value| {
                if Instant::now() >= deadline {
                    return Trial::Stop;
                }
                match self.rerun(
                    worker,
                    programs,
                    input.with(spec.to_bytes(value), None),
                    Start::Forked,
                ) {
                    Ok(Some(_)) => Trial::Fails,
                    Ok(None) => Trial::Passes,
                    Err(_) => Trial::Stop,
                }
            });
            input = input.with(spec.to_bytes(&value), Some(value));
        }
        match self.rerun(worker, programs, input, Start::Fresh) {
            // It blames no solution, so it is worth showing as it was seen.
            Err(Error::OutOfTime | Error::Interrupted) => Ok(Some(self)),
            other => other,
        }
    }

    fn has_camps(&self, camps: &[Camp]) -> bool {
        self.camps
            .iter()
            .map(|camp| &camp.members)
            .eq(camps.iter().map(|camp| &camp.members))
    }

    /// The divergence on another input, if that is legal and divides the solutions in the same way.
    fn rerun(
        &self,
        worker: &mut Worker,
        programs: &[&Built],
        input: Candidate,
        start: Start,
    ) -> Result<Option<Divergence>, Error> {
        if input.rejection(worker, start)?.is_some() {
            return Ok(None);
        }
        let mut outputs = Vec::new();
        for (place, built) in programs.iter().enumerate() {
            if let (Ok(program), true) = (
                built,
                self.camps.iter().any(|camp| camp.members.contains(&place)),
            ) {
                let judgement = worker.judge(program, &input.case(worker.judge, None, start))?;
                if judgement.failed() {
                    return Ok(None);
                }
                outputs.push((place, judgement.output));
            }
        }
        let camps = camps(worker, &input, &outputs)?;
        Ok(self
            .has_camps(&camps)
            .then_some(Divergence { input, camps }))
    }
}

fn camps(worker: &mut Worker, input: &Candidate, outputs: &[Output]) -> Result<Vec<Camp>, Error> {
    let mut camps: Vec<Camp> = Vec::new();
    'outputs: for (place, output) in outputs {
        for camp in &mut camps {
            let case = input.case(worker.judge, Some(&camp.output), Start::Forked);
            let agrees = camp.output == *output
                || match worker.check(&case, output) {
                    Ok(difference) => difference.is_none(),
                    // A checker gives up on an output that is better than the answer.
                    Err(Error::Blamed { .. }) => false,
                    Err(other) => return Err(other),
                };
            if agrees {
                camp.members.push(*place);
                continue 'outputs;
            }
        }
        camps.push(Camp {
            members: vec![*place],
            output: output.clone(),
        });
    }
    camps.sort_by_key(|camp| Reverse(camp.members.len()));
    Ok(camps)
}
