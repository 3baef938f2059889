//! With no answer to go by, solutions that differ show that at least one of them is wrong.

use std::time::{Duration, Instant};

use hackwood_checker::Start;
use hackwood_generator::Trial;

use super::candidate::Candidate;
use super::hunt::Hunt;
use crate::Error;
use crate::judge::Worker;
use crate::report::{Disagreement, Excerpt};

/// Different ways of splitting that are reported.
const MOST_SPLITS: usize = 3;
const SHRINK_EFFORT: Duration = Duration::from_secs(2);

/// A solution's place among the targets, and what it printed.
type Output = (usize, Vec<u8>);

/// An input, and the solutions grouped by their output on it.
pub(super) struct Split {
    candidate: Candidate,
    camps: Vec<Vec<usize>>,
}

impl Hunt<'_> {
    pub(super) fn note_split(
        &self,
        worker: &mut Worker,
        candidate: &Candidate,
        outputs: &[Output],
    ) -> Result<(), Error> {
        let camps = self.camps(worker, candidate, outputs)?;
        let splits = &mut self.state().splits;
        if camps.len() > 1
            && splits.len() < MOST_SPLITS
            && splits.iter().all(|split| split.camps != camps)
        {
            splits.push(Split {
                candidate: candidate.clone(),
                camps,
            });
        }
        Ok(())
    }

    /// Shrinks and saves the split, if fresh runs repeat it.
    pub(super) fn report_split(
        &self,
        worker: &mut Worker,
        split: &Split,
    ) -> Result<Option<Disagreement>, Error> {
        let mut candidate = split.candidate.clone();
        if let (Some(spec), Some(value)) = (self.spec(), candidate.value.clone()) {
            let deadline = Instant::now() + SHRINK_EFFORT;
            let value = spec.shrink(value, &mut |value| match self.rerun(
                worker,
                split,
                &candidate.with(spec.to_bytes(value), None),
                Start::Forked,
            ) {
                Ok(Some(_)) => Trial::Fails,
                Ok(None) if Instant::now() < deadline => Trial::Passes,
                _ => Trial::Stop,
            });
            candidate = candidate.with(spec.to_bytes(&value), Some(value));
        }
        let Some(outputs) = self.rerun(worker, split, &candidate, Start::Fresh)? else {
            return Ok(None);
        };
        let camps = split.camps.iter().map(|camp| {
            let names = camp
                .iter()
                .map(|&index| self.targets[index].tool.source.to_string())
                .collect();
            let output = outputs
                .iter()
                .find(|(index, _)| *index == camp[0])
                .map(|(_, output)| Excerpt::start(output));
            (names, output.unwrap_or_default())
        });
        let input = self.save("disagreement", &candidate.bytes, None)?;
        Ok(Some(Disagreement {
            input,
            text: Excerpt::start(&candidate.bytes),
            camps: camps.collect(),
        }))
    }

    /// The outputs on a legal input, if the solutions split on it in the same way.
    fn rerun(
        &self,
        worker: &mut Worker,
        split: &Split,
        candidate: &Candidate,
        start: Start,
    ) -> Result<Option<Vec<Output>>, Error> {
        if candidate.rejection(worker, start)?.is_some() {
            return Ok(None);
        }
        let mut members = split.camps.concat();
        members.sort_unstable();
        let mut outputs = Vec::new();
        for index in members {
            let Ok(program) = &self.targets[index].built else {
                continue;
            };
            let judgement = worker.judge(program, &candidate.case(self.judge, None, start))?;
            if judgement.failed() {
                return Ok(None);
            }
            outputs.push((index, judgement.output));
        }
        Ok((self.camps(worker, candidate, &outputs)? == split.camps).then_some(outputs))
    }

    /// The solutions whose outputs would be accepted for each other's, the largest camp first.
    fn camps(
        &self,
        worker: &mut Worker,
        candidate: &Candidate,
        outputs: &[Output],
    ) -> Result<Vec<Vec<usize>>, Error> {
        let mut camps: Vec<(&[u8], Vec<usize>)> = Vec::new();
        'outputs: for (index, output) in outputs {
            for (leader, members) in &mut camps {
                let agrees = *leader == output.as_slice()
                    || match worker.check(
                        &candidate.case(self.judge, Some(leader), Start::Forked),
                        output,
                    ) {
                        Ok(difference) => difference.is_none(),
                        // A checker gives up on an output that is better than the answer.
                        Err(Error::Blamed { .. }) => false,
                        Err(other) => return Err(other),
                    };
                if agrees {
                    members.push(*index);
                    continue 'outputs;
                }
            }
            camps.push((output, vec![*index]));
        }
        camps.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
        Ok(camps.into_iter().map(|(_, members)| members).collect())
    }
}
