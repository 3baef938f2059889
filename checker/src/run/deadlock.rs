//! Decides whose fault it is when both sides of an interactive run sleep.

use std::time::Duration;

use super::Wiring;
use super::execution::Stop;
use super::monitor::Monitor;
use crate::sys::Waiting;

/// An interactor may keep a solution waiting for this long, or for the solution's backstop if that
/// is longer.
const LONGEST_SLEEP: Duration = Duration::from_secs(10);

/// How the two sides came to wait for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deadlock {
    /// Each waits for the other to say something.
    BothRead,
    /// Each waits for the other to read, because both pipes are full.
    BothWrite,
    /// The solution waits for input, with its output closed.
    OutputClosed,
}

/// The side to stop, and why.
#[derive(Debug, PartialEq)]
pub(super) enum AtFault {
    Solution(Stop),
    Interactor(Stop),
}

/// Counts the ticks for which a reading has stayed the same.
pub(super) struct StableReading<T> {
    last: Option<T>,
    ticks: u32,
    enough: u32,
}

impl<T: PartialEq> StableReading<T> {
    pub(super) fn new(wiring: Wiring) -> StableReading<T> {
        StableReading {
            last: None,
            ticks: 0,
            // With a relay, a line may still be in the relay's thread, which the readings do not
            // show.
            enough: if wiring == Wiring::Direct { 2 } else { 10 },
        }
    }

    /// Records a reading, and says whether it has been the same for long enough. Threads are read
    /// one by one, so a single reading may mix different moments.
    pub(super) fn holds(&mut self, reading: Option<T>) -> bool {
        let is_same = reading.is_some() && reading == self.last;
        self.ticks = if is_same { self.ticks + 1 } else { 0 };
        self.last = reading;
        self.ticks >= self.enough
    }
}

pub(super) struct DeadlockDetector {
    stable: StableReading<(Waiting, Waiting)>,
    /// How long the solution has waited for a sleeping interactor, since the interactor last
    /// worked.
    interactor_sleep: Duration,
    /// The last reading. It is used for a tick with no reading, as when a thread of the runtime is
    /// awake.
    latest: Option<(Waiting, Waiting)>,
}

impl DeadlockDetector {
    pub(super) fn new(wiring: Wiring) -> DeadlockDetector {
        DeadlockDetector {
            stable: StableReading::new(wiring),
            interactor_sleep: Duration::ZERO,
            latest: None,
        }
    }

    /// For a tick on which the interactor worked.
    pub(super) fn interrupt(&mut self) {
        self.stable.holds(None);
        self.interactor_sleep = Duration::ZERO;
    }

    /// For a tick through which the interactor slept. `reading` is what the solution and the
    /// interactor wait for, if both sleep and that is known.
    pub(super) fn tick(
        &mut self,
        reading: Option<(Waiting, Waiting)>,
        solution: &mut Monitor,
    ) -> Option<AtFault> {
        let is_stable = self.stable.holds(reading);
        self.latest = reading.or(self.latest).filter(|_| solution.asleep);
        let mut deadlock = Some(Deadlock::BothRead);
        if let Some((ours, theirs)) = self.latest {
            let certain = is_stable && !ours.for_timer && !theirs.for_timer;
            deadlock = if ours.for_room && theirs.for_room {
                Some(Deadlock::BothWrite)
            } else {
                (ours.for_input && theirs.for_input).then_some(Deadlock::BothRead)
            };
            match deadlock {
                Some(cause) if certain => {
                    return Some(AtFault::Solution(Stop::Deadlock { cause, certain }));
                }
                None if (ours.for_input || ours.for_room)
                    && !theirs.for_input
                    && !theirs.for_room =>
                {
                    self.interactor_sleep += solution.last_tick;
                    let is_over =
                        certain || self.interactor_sleep > LONGEST_SLEEP.max(solution.backstop());
                    return is_over.then_some(AtFault::Interactor(Stop::Idle));
                }
                _ => {}
            }
        }
        let certain = false;
        let stop = match (solution.count_wall_time(solution.asleep)?, deadlock) {
            (Stop::Idle, Some(cause)) => Stop::Deadlock { cause, certain },
            (stop, _) => stop,
        };
        Some(AtFault::Solution(stop))
    }
}
