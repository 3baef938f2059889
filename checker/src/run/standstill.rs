//! Decides whose fault it is when both sides of an interactive run sleep.

use std::time::Duration;

use super::Wiring;
use super::execution::Stop;
use super::watch::Watch;
use crate::linux::Waiting;

/// An interactor may keep a solution waiting for this long, or for the solution's backstop if that
/// is longer.
const LONGEST_NAP: Duration = Duration::from_secs(10);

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
pub(super) enum Culprit {
    Solution(Stop),
    Interactor(Stop),
}

/// Counts the ticks for which a reading has stayed the same.
pub(super) struct Calm<T> {
    last: Option<T>,
    ticks: u32,
    enough: u32,
}

impl<T: PartialEq> Calm<T> {
    pub(super) fn new(wiring: Wiring) -> Calm<T> {
        Calm {
            last: None,
            ticks: 0,
            // A relay's thread, which no reading shows, may still hold a line.
            enough: if wiring == Wiring::Direct { 2 } else { 10 },
        }
    }

    /// Takes in a reading. Threads are read one by one, so only a repeated one is true of one moment.
    pub(super) fn holds(&mut self, reading: Option<T>) -> bool {
        let is_same = reading.is_some() && reading == self.last;
        self.ticks = if is_same { self.ticks + 1 } else { 0 };
        self.last = reading;
        self.ticks >= self.enough
    }
}

pub(super) struct Standstill {
    calm: Calm<(Waiting, Waiting)>,
    /// How long the solution has waited for an interactor that sleeps, since that last worked.
    nap: Duration,
    /// The last reading, for a tick on which a runtime's own thread happens to be awake.
    latest: Option<(Waiting, Waiting)>,
}

impl Standstill {
    pub(super) fn new(wiring: Wiring) -> Standstill {
        Standstill {
            calm: Calm::new(wiring),
            nap: Duration::ZERO,
            latest: None,
        }
    }

    /// For a tick on which the interactor worked.
    pub(super) fn interrupt(&mut self) {
        self.calm.holds(None);
        self.nap = Duration::ZERO;
    }

    /// For a tick through which the interactor slept. `reading` is what the solution and the
    /// interactor wait for, if both sleep and that is known.
    pub(super) fn tick(
        &mut self,
        reading: Option<(Waiting, Waiting)>,
        solution: &mut Watch,
    ) -> Option<Culprit> {
        let is_calm = self.calm.holds(reading);
        self.latest = reading.or(self.latest).filter(|_| solution.asleep);
        let mut deadlock = Some(Deadlock::BothRead);
        if let Some((ours, theirs)) = self.latest {
            let certain = is_calm && !ours.for_timer && !theirs.for_timer;
            deadlock = if ours.for_room && theirs.for_room {
                Some(Deadlock::BothWrite)
            } else {
                (ours.for_input && theirs.for_input).then_some(Deadlock::BothRead)
            };
            match deadlock {
                Some(cause) if certain => {
                    return Some(Culprit::Solution(Stop::Deadlock { cause, certain }));
                }
                None if (ours.for_input || ours.for_room)
                    && !theirs.for_input
                    && !theirs.for_room =>
                {
                    self.nap += solution.last_tick;
                    let is_over = certain || self.nap > LONGEST_NAP.max(solution.backstop());
                    return is_over.then_some(Culprit::Interactor(Stop::Idle));
                }
                _ => {}
            }
        }
        let certain = false;
        let stop = match (solution.pass_time(solution.asleep)?, deadlock) {
            (Stop::Idle, Some(cause)) => Stop::Deadlock { cause, certain },
            (stop, _) => stop,
        };
        Some(Culprit::Solution(stop))
    }
}
