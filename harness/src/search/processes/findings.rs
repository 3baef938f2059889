//! The best confirmed failure of each solution, and when to stop looking for a better one.

use std::mem;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use hackwood_checker::Verdict;

use super::{Setup, locked};
use crate::Error;
use crate::failure::{Counterexample, confirm};
use crate::judge::Worker;
use crate::search::SearchKind;
use crate::search::evaluator::Job;

/// What was found against one solution.
#[derive(Default)]
pub(crate) struct Record {
    pub(crate) failure: Option<Counterexample>,
    /// A failure that the budget left no time to confirm.
    pub(crate) unconfirmed: Option<Counterexample>,
    /// A run that shows undefined behaviour.
    pub(crate) undefined: Option<Counterexample>,
    /// Whether a run was still going when the time after the budget was over.
    pub(crate) cut_short: bool,
    /// The number of the job that gave `failure`.
    job: u64,
    /// After a weak failure, the search for a better one goes on until this time.
    open_until: Option<Instant>,
}

struct Solution {
    compiles: bool,
    record: Mutex<Record>,
    /// Held while a failure is confirmed, so that two threads do not confirm the same bug.
    confirming: Mutex<()>,
}

pub(crate) struct Findings(Vec<Solution>);

impl Findings {
    pub(super) fn new(setup: &Setup) -> Findings {
        let solutions = setup.targets.iter().map(|target| Solution {
            compiles: target.built.is_ok(),
            record: Mutex::default(),
            confirming: Mutex::default(),
        });
        Findings(solutions.collect())
    }

    pub(crate) fn take(&self, solution: usize) -> Record {
        mem::take(&mut locked(&self.0[solution].record))
    }

    pub(super) fn standing(&self) -> Vec<usize> {
        (0..self.0.len())
            .filter(|&place| self.stands(place))
            .collect()
    }

    pub(super) fn stands(&self, solution: usize) -> bool {
        let record = locked(&self.0[solution].record);
        self.0[solution].compiles
            && (record.failure.is_none()
                || record
                    .open_until
                    .is_some_and(|until| Instant::now() < until))
    }

    pub(crate) fn all_broken_at(&self) -> Option<u64> {
        self.0
            .iter()
            .filter(|solution| solution.compiles)
            .try_fold(0, |last, solution| {
                let record = locked(&solution.record);
                record.failure.as_ref().map(|_| record.job.max(last))
            })
    }

    /// [`Findings::stands`], once a failure that is being confirmed has been.
    pub(super) fn still_stands(&self, solution: usize) -> bool {
        drop(locked(&self.0[solution].confirming));
        self.stands(solution)
    }

    pub(super) fn note_cut_short(&self, solution: usize) {
        locked(&self.0[solution].record).cut_short = true;
    }

    pub(super) fn has_undefined(&self, solution: usize) -> bool {
        locked(&self.0[solution].record).undefined.is_some()
    }

    pub(super) fn note_undefined(&self, solution: usize, finding: impl FnOnce() -> Counterexample) {
        locked(&self.0[solution].record)
            .undefined
            .get_or_insert_with(finding);
    }

    /// Confirms a failure, and keeps it if it is the best of its solution.
    pub(super) fn pursue(
        &self,
        setup: &Setup,
        worker: &mut Worker,
        job: &Job,
        solution: usize,
        mut suspicion: Counterexample,
    ) -> Result<(), Error> {
        let (Ok(program), own) = (&setup.targets[solution].built, &self.0[solution]) else {
            return Ok(());
        };
        let (is_hack, is_large) = (
            setup.search.kind == SearchKind::Hack,
            job.proposal.is_large(),
        );
        worker.give_way(false);
        let _turn = locked(&own.confirming);
        if let Record {
            failure: Some(held),
            job: held_job,
            open_until,
            ..
        } = &*locked(&own.record)
        {
            // The earliest job wins, so that the number of threads does not matter. But timing
            // steers the large inputs of a hack anyway, and a broken limit costs seconds to confirm.
            let is_costly = is_large && (is_hack || breaks_a_limit(&suspicion));
            let is_beaten = match open_until {
                None => *held_job < job.number || is_costly,
                Some(_) => is_costly && !is_hack,
            };
            if is_beaten {
                return Ok(());
            }
            suspicion.flaky = held.flaky;
        }
        let confirmed = match setup.search.kind {
            SearchKind::Shrink => confirm(worker, program, suspicion.clone()),
            _ => setup
                .inquiry(worker, program, 1)
                .confirm_and_escalate(suspicion.clone()),
        };
        let finding = match confirmed {
            Ok(Some(finding)) => finding,
            Ok(None) => return Ok(()),
            Err(Error::OutOfTime) => {
                locked(&own.record).unconfirmed.get_or_insert(suspicion);
                return Ok(());
            }
            Err(other) => return Err(other),
        };
        // A hack must be sure to work. In `stress`, a small input is of more use than a large one.
        let is_final = if is_hack {
            finding.is_solid()
        } else {
            !(is_large && breaks_a_limit(&finding))
        };
        let mut record = locked(&own.record);
        if is_final
            || record
                .failure
                .as_ref()
                .is_none_or(|held| held.strength() < finding.strength())
        {
            let longer = setup.budget.search().unwrap_or(Duration::from_secs(20))
                / if is_hack { 4 } else { 10 };
            let until = record.open_until.unwrap_or_else(|| Instant::now() + longer);
            (record.failure, record.job, record.open_until) =
                (Some(finding), job.number, (!is_final).then_some(until));
        }
        Ok(())
    }
}

fn breaks_a_limit(finding: &Counterexample) -> bool {
    matches!(
        finding.judgement.verdict,
        Verdict::TimeLimit | Verdict::MemoryLimit
    )
}
