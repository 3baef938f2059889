//! When a program is run by a reset, and when it stops being so.
//!
//! A reset is much quicker than a fork, but only a program that keeps to itself can be reset. Whether
//! one does shows only when it runs. So a run may be abandoned and repeated in a fork, and a share of
//! the runs is compared with a fresh process.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Execution, Run, Runner};
use crate::sys::Way;
use crate::{Program, RunError};

/// On a larger input, the program's own work outweighs a fork.
const LARGEST_INPUT: usize = 64 << 10;
/// Resets end once more runs were abandoned than these few, and one in so many of the rest.
const FEW_ABANDONED: u64 = 2;
const ONE_ABANDONED_IN: u64 = 16;
/// The first run that is compared with a fresh one. After it, comparing gets one part in so many
/// of the time.
const FIRST_CHECK: u64 = 32;
const CHECKING_PARTS: u32 = 40;

/// How the resets of one program have gone, in all threads.
#[derive(Debug, Default)]
pub(crate) struct Resets(Mutex<Record>);

#[derive(Debug, Default)]
struct Record {
    are_over: bool,
    runs: u64,
    abandoned: u64,
    time: Duration,
    checking_time: Duration,
}

impl Resets {
    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Record {
    fn add_abandoned(&mut self) {
        self.abandoned += 1;
        self.are_over |= self.abandoned > FEW_ABANDONED + self.runs / ONE_ABANDONED_IN;
    }

    /// True if this run is to be checked.
    fn add(&mut self, wall: Duration) -> bool {
        self.runs += 1;
        self.time += wall;
        let is_due = self.runs >= FIRST_CHECK && self.checking_time * CHECKING_PARTS <= self.time;
        // The check takes at least as long, and no other thread should start one meanwhile.
        self.checking_time += wall * is_due.into();
        is_due
    }
}

impl Runner {
    /// None if the run has to start in another way.
    pub(super) fn try_reset(
        &mut self,
        program: &Program,
        run: &Run,
    ) -> Result<Option<Execution>, RunError> {
        let resets = program.resets();
        if !program.may_reset() || run.stdin.len() > LARGEST_INPUT || resets.record().are_over {
            return Ok(None);
        }
        let execution = match self.run_through(program, run, Way::Reset) {
            Err(RunError::Machine { .. }) => {
                resets.record().are_over = true;
                return Ok(None);
            }
            other => other?,
        };
        if execution.abandoned {
            resets.record().add_abandoned();
            return Ok(None);
        }
        // The caller repeats a run that was stopped at a limit, as it does any failure.
        if execution.stop.is_some() || !resets.record().add(execution.wall) {
            return Ok(Some(execution));
        }
        let started = Instant::now();
        let checked = self.check(program, run, execution);
        resets.record().checking_time += started.elapsed();
        checked.map(Some)
    }

    /// Where a fresh run differs, that is the result. Resets then end, unless the program is random.
    fn check(
        &mut self,
        program: &Program,
        run: &Run,
        reset: Execution,
    ) -> Result<Execution, RunError> {
        let agree = |one: &Execution, other: &Execution| {
            let verdict = |of: &Execution| of.failure(&run.limits).map(|(verdict, _)| verdict);
            (one.exit, verdict(one)) == (other.exit, verdict(other))
                && (&one.stdout, &one.collected) == (&other.stdout, &other.collected)
        };
        let fresh = self.run_through(program, run, Way::Fresh)?;
        if agree(&fresh, &reset) {
            return Ok(reset);
        }
        if agree(&fresh, &self.run_through(program, run, Way::Fresh)?) {
            program.resets().record().are_over = true;
        }
        Ok(fresh)
    }
}
