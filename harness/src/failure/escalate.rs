//! Scaling up a TLE that is only just over the limit, as a faster judge might let it pass.

use hackwood_checker::Start;

use super::confirm::{reproduce, settle_margin, time};
use super::{Counterexample, Inquiry};
use crate::Error;
use crate::candidate::{Candidate, Origin};

/// How many times an input of tests is repeated.
const COPIES: usize = 3;

impl Inquiry<'_, '_> {
    /// [`confirm`](super::confirm()), which moves on to a larger input if a TLE is marginal.
    pub(crate) fn confirm_and_escalate(
        &mut self,
        suspicion: Counterexample,
    ) -> Result<Option<Counterexample>, Error> {
        let Some(found) = reproduce(self.worker, self.program, suspicion)? else {
            return Ok(None);
        };
        let best = self.escalate(found)?;
        settle_margin(self.worker, self.program, best)
    }

    /// The finding on a larger input of the same kind, if that is further over the limit.
    fn escalate(&mut self, mut best: Counterexample) -> Result<Counterexample, Error> {
        if best.margin.is_none() || best.is_solid() {
            return Ok(best);
        }
        let (judge, mut tried) = (self.worker.judge, vec![best.candidate.bytes.clone()]);
        for candidate in self.larger(&best.candidate) {
            if best.is_solid() || tried.contains(&candidate.bytes) {
                continue;
            }
            tried.push(candidate.bytes.clone());
            let timed = self.step(1.0, |inquiry| {
                if !candidate.is_shown_legal(inquiry.worker, Start::Fresh)? {
                    return Ok(None);
                }
                let case = candidate.case(judge, None, Start::Fresh);
                inquiry
                    .worker
                    .alone(|worker| time(worker, inquiry.program, &case))
            })?;
            if let Some(run) = timed.flatten().filter(|run| run.margin > best.margin) {
                best = Counterexample {
                    candidate,
                    answer: None,
                    from_reference: false,
                    judgement: run.judgement,
                    flaky: false,
                    margin: run.margin,
                };
            }
        }
        Ok(best)
    }

    /// The same recipe at the largest size, the same tests several times over, and the same recipe
    /// with the greatest numbers.
    fn larger(&self, input: &Candidate) -> Vec<Candidate> {
        let (space, mut larger) = (self.space, Vec::new());
        let recipe = input
            .origin
            .recipe()
            .unwrap_or(&space.base)
            .clone()
            .sized(space.largest);
        larger.extend(space.sample(recipe.clone()).and_then(Result::ok));
        if let Some((spec, value)) = space.spec.as_ref().zip(input.value.as_ref()) {
            let joined = spec
                .pack(&vec![value.clone(); COPIES], usize::MAX)
                .swap_remove(0);
            let origin = format!(
                "{}, with its tests repeated",
                input.origin.describe(Some(spec))
            );
            larger.push(Candidate::of(spec, joined, Origin::Stored(origin)));
        }
        let greatest = recipe.with("numbers", "greatest").ok();
        larger.extend(greatest.and_then(|recipe| space.sample(recipe)?.ok()));
        larger
    }
}
