//! Decides, from measurements taken while a run lasts, when to stop it.

use std::time::{Duration, Instant};

use super::execution::Stop;
use crate::Limits;
use crate::sys::Usage;

/// How often a run is measured. Memory can grow by about 20 MiB in this time.
pub(super) const TICK: Duration = Duration::from_millis(10);
pub(super) const MOST_PROCESSES: usize = 128;
pub(super) const MOST_THREADS: usize = 1024;

/// A run is usually stopped only at this multiple of its time limit. So one that a busy machine
/// slowed down can finish, and is not confused with one that is clearly too slow.
pub(super) const USUAL_CUTOFF: f64 = 1.5;

pub(super) struct Monitor {
    pub(super) cutoff: f64,
    pub(super) limits: Limits,
    pub(super) started: Instant,
    /// The highest measurements so far.
    pub(super) peak: Usage,
    measured: Instant,
    /// The wall time so far, without any time for which hackwood was suspended, as by Ctrl-Z.
    watched: Duration,
    /// The part of that time in which the run was sleeping.
    idle: Duration,
    /// The length of the last tick, and whether the run slept through it.
    pub(super) last_tick: Duration,
    pub(super) asleep: bool,
}

impl Monitor {
    pub(super) fn start(limits: Limits) -> Monitor {
        let now = Instant::now();
        Monitor {
            cutoff: USUAL_CUTOFF,
            limits,
            started: now,
            peak: Usage::default(),
            measured: now,
            watched: Duration::ZERO,
            idle: Duration::ZERO,
            last_tick: Duration::ZERO,
            asleep: false,
        }
    }

    pub(super) fn is_due(&self) -> bool {
        self.measured.elapsed() >= TICK
    }

    /// Records a measurement, and says which limit it has passed.
    pub(super) fn record(&mut self, usage: Usage) -> Option<Stop> {
        self.last_tick = self.measured.elapsed().min(25 * TICK);
        self.measured = Instant::now();
        self.asleep = !usage.busy && usage.cpu.saturating_sub(self.peak.cpu) < self.last_tick / 10;
        self.peak.cpu = self.peak.cpu.max(usage.cpu);
        self.peak.memory = self.peak.memory.max(usage.memory);
        self.peak.stack = self.peak.stack.max(usage.stack);
        if usage.memory > self.limits.memory {
            Some(Stop::Memory)
        } else if usage.processes > MOST_PROCESSES || usage.threads > MOST_THREADS {
            Some(Stop::Processes)
        } else {
            let used = usage
                .cpu
                .saturating_sub(TICK)
                .div_duration_f64(self.limits.time);
            (used > self.cutoff).then_some(Stop::Time)
        }
    }

    pub(super) fn backstop(&self) -> Duration {
        let thrice = self.limits.time.saturating_mul(3);
        thrice.max(Duration::from_millis(500))
    }

    /// Adds the last tick to the wall time. At the backstop, a run is stopped only if it was `idle`
    /// for half of that time. One that is waiting for a core gets ten times as long.
    pub(super) fn count_wall_time(&mut self, idle: bool) -> Option<Stop> {
        self.watched += self.last_tick;
        if idle {
            self.idle += self.last_tick;
        }
        let backstop = self.backstop();
        if self.watched >= backstop && self.idle >= backstop / 2 {
            Some(Stop::Idle)
        } else {
            (self.watched >= backstop.saturating_mul(10)).then_some(Stop::Starved)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The stop, and the number of ticks before it, under a limit of one second.
    fn ticks_until_stopped(idle: bool) -> (Stop, u32) {
        let time = Duration::from_secs(1);
        let mut monitor = Monitor::start(Limits {
            time,
            ..Limits::default()
        });
        monitor.last_tick = TICK;
        (1..)
            .find_map(|ticks| Some((monitor.count_wall_time(idle)?, ticks)))
            .unwrap()
    }

    #[test]
    fn a_sleeping_run_stops_at_three_times_its_limit() {
        assert_eq!(ticks_until_stopped(true), (Stop::Idle, 300));
    }

    #[test]
    fn a_run_that_waits_for_a_core_gets_ten_times_longer_and_is_not_called_idle() {
        assert_eq!(ticks_until_stopped(false), (Stop::Starved, 3000));
    }
}
