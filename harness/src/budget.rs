//! The time that a command may take: the search's budget, and a short time after it for
//! confirming, shrinking and checking what was found. Compiling does not count.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::pool::locked;

/// A command ends within this time, or within three time limits, after its budget.
const LEAST_GRACE: Duration = Duration::from_secs(5);
/// The part of that time which is kept for saving files and ending processes.
const CLOSING: Duration = Duration::from_millis(600);
/// Stands for a time with no limit. It is small enough to add to an `Instant`.
const ENDLESS: Duration = Duration::from_secs(1 << 30);

pub(crate) struct Budget {
    search: Option<Duration>,
    grace: Duration,
    /// Moves forward by the time of each later build.
    started: Mutex<Instant>,
}

impl Budget {
    /// Starts the clock. With no time for the search, nothing has a deadline.
    pub(crate) fn start(search: Option<Duration>, time_limit: Duration) -> Budget {
        Budget {
            search,
            grace: LEAST_GRACE.max(time_limit * 3) - CLOSING,
            started: Mutex::new(Instant::now()),
        }
    }

    pub(crate) fn search(&self) -> Option<Duration> {
        self.search
    }

    pub(crate) fn elapsed(&self) -> Duration {
        locked(&self.started).elapsed()
    }

    /// The share of the search's time that is gone: 1 or more once it is over.
    pub(crate) fn used(&self) -> f64 {
        self.search
            .map_or(0.0, |search| self.elapsed().div_duration_f64(search))
    }

    /// The time until the search must end.
    pub(crate) fn left_to_search(&self) -> Duration {
        self.search
            .unwrap_or(ENDLESS)
            .saturating_sub(self.elapsed())
    }

    /// The time until the command must end.
    pub(crate) fn left(&self) -> Duration {
        (self.search.unwrap_or(ENDLESS) + self.grace).saturating_sub(self.elapsed())
    }

    /// Stops the clock during a build.
    pub(crate) fn compiling<T>(&self, build: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let built = build();
        *locked(&self.started) += began.elapsed();
        built
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_gets_five_seconds_or_three_time_limits_after_its_budget() {
        let total = |limit| {
            let budget = Budget::start(Some(Duration::from_secs(8)), Duration::from_secs(limit));
            (budget.search.unwrap() + budget.grace + CLOSING).as_secs()
        };
        assert_eq!([1, 2, 10].map(total), [13, 14, 38]);
    }
}
