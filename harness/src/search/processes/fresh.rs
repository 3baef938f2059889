//! Which runs get a fresh process. Forks of one process share their addresses, so a failure that
//! depends on addresses is met only in fresh ones.

use std::time::Duration;

use hackwood_checker::Start;

use crate::judge::Judgement;

/// How much of a solution's time went to fresh processes.
#[derive(Default)]
pub(super) struct FreshShare {
    runs: u64,
    fresh_runs: u64,
    time: Duration,
    fresh_time: Duration,
}

impl FreshShare {
    /// Every other run is fresh until there are so many, or until they have taken so long.
    const FIRST_RUNS: u64 = 256;
    const FIRST_TIME: Duration = Duration::from_millis(250);
    /// After that, one part in so many of the time.
    const PARTS: u32 = 50;

    pub(super) fn next_start(&self) -> Start {
        let is_early = self.fresh_runs < Self::FIRST_RUNS && self.fresh_time < Self::FIRST_TIME;
        let is_due = if is_early {
            self.fresh_runs * 2 <= self.runs
        } else {
            self.fresh_time * Self::PARTS < self.time
        };
        if is_due { Start::Fresh } else { Start::Forked }
    }

    pub(super) fn add(&mut self, judgement: &Judgement) {
        let (cpu, is_fresh) = (judgement.execution.cpu, !judgement.execution.forked);
        self.runs += 1;
        self.time += cpu;
        self.fresh_runs += u64::from(is_fresh);
        self.fresh_time += cpu * is_fresh.into();
    }
}
