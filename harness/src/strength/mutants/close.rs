//! Adding few tests that together close every gap.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use hackwood_checker::Verdict;

use super::Trial;
use super::hunt::{Fate, Proof};
use crate::strength::inputs::HACK;
use crate::strength::{Strengthening, leaks};
use crate::{Error, files, pool};

impl Strengthening<'_> {
    /// Adds the input that stops the most mutants, and so on until no gap is left.
    pub(super) fn close_gaps(
        &mut self,
        trials: &mut [Trial],
        place: usize,
        folder: &str,
    ) -> Result<(), Error> {
        let gaps = trials
            .iter()
            .enumerate()
            .filter_map(|(at, trial)| match &trial.fates[place] {
                Fate::Gap(proof) => Some((at, proof)),
                _ => None,
            });
        let gaps: Vec<(usize, &Proof)> = gaps.collect();
        if gaps.is_empty() || leaks::gains_points(&self.package, folder) {
            return Ok(());
        }
        let Some(judge) = self.judge_with_spec(folder)? else {
            return Ok(());
        };
        // Only the quick failures are tried on other inputs, as each time-out costs a whole limit.
        let stopped = pool::map(
            self.search.jobs,
            &gaps,
            || judge.worker(),
            |worker, (own, proof)| {
                let mut stopped = BTreeSet::from([*own]);
                for (at, other) in gaps.iter().filter(|(at, _)| at != own) {
                    let is_slow = |proof: &Proof| proof.verdict == Verdict::TimeLimit;
                    if other.input == proof.input
                        || !is_slow(other)
                            && proof.verdict_of(worker, &other.mutant)? != Verdict::Accepted
                    {
                        stopped.insert(*at);
                    }
                }
                Ok(stopped)
            },
        )?;
        let mut open = BTreeSet::from_iter(gaps.iter().map(|(at, _)| *at));
        while !open.is_empty() {
            let gain = |index: &usize| {
                (
                    stopped[*index].intersection(&open).count(),
                    Reverse(gaps[*index].1.input.len()),
                )
            };
            let Some(best) = (0..gaps.len()).max_by_key(gain) else {
                break;
            };
            let (trial, proof) = (&trials[gaps[best].0], gaps[best].1);
            let name = format!(
                "{folder}/{HACK}mutant-{}",
                &files::digest(&[&proof.input])[..6]
            );
            let files = self.write(&judge, &name, &proof.input, proof.recipe.as_deref())?;
            self.record(
                folder,
                name,
                files,
                &format!("a mutant of {}:{}", trial.file, trial.line),
                proof.verdict,
            );
            open.retain(|at| !stopped[best].contains(at));
        }
        let closed = trials
            .iter_mut()
            .map(|trial| &mut trial.fates[place])
            .filter(|fate| matches!(fate, Fate::Gap(_)));
        closed.for_each(|fate| *fate = Fate::Killed);
        Ok(())
    }
}
