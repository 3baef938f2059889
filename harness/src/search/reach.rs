//! The inputs that the reference answers in good time. It is often a brute force.

use std::time::Duration;

use crate::judge::Caveats;
use crate::text::grouped;

/// Sizes come in tiers: up to 8, up to 16, up to 32 and so on.
pub(super) const TIERS: usize = 24;
/// The most tests that are packed into one input.
pub(super) const MOST_PACKED: u64 = 4_096;
/// Values up to this are small enough for any brute force.
pub(super) const TINY_VALUES: u64 = 10;
/// An input is small if no length in it is above this.
pub(super) const SMALL: u64 = 64;
/// A reference that has never answered gets 1, 2, 4 and 8 seconds before it is blamed.
const CHANCES: u32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// The quickest answer, which is about what it costs to start the reference.
    quickest: Option<Duration>,
    time_outs: u32,
    /// For each tier of sizes.
    most_tests: [u64; TIERS],
    /// The greatest length for the many small inputs, which must be answered at once.
    pub(super) most_size: Option<u64>,
    pub(super) most_value: Option<u64>,
    /// The greatest length that any wanted input has, once that is measured.
    pub(super) largest: Option<u64>,
    /// The greatest length for the few large inputs, whose answer may take seconds.
    pub(super) most_large_size: u64,
    large_time_outs: u32,
    /// Whether some program has its checked build by now, and whether one has its traced build.
    pub(super) has_checked: bool,
    pub(super) has_traced: bool,
}

fn tier(size: u64) -> usize {
    (size.max(8).next_power_of_two().trailing_zeros() as usize - 3).min(TIERS - 1)
}

impl Reach {
    pub(super) fn new(most_value: Option<u64>) -> Reach {
        Reach {
            quickest: None,
            time_outs: 0,
            most_tests: [MOST_PACKED; TIERS],
            most_size: None,
            most_value,
            largest: None,
            most_large_size: u64::MAX,
            large_time_outs: 0,
            has_checked: false,
            has_traced: false,
        }
    }

    /// The size at which executed blocks are counted. Quadratic work is then about four times
    /// what linear work is at the largest size.
    pub(super) fn counted_size(&self) -> Option<u64> {
        self.largest.map(|largest| {
            (largest.isqrt() * 2)
                .max(largest.min(2 * SMALL) / 2)
                .clamp(1, 4_000)
        })
    }

    /// How many tests of this size an input may hold. `None` if even one is too much.
    pub(super) fn most_tests(&self, size: u64) -> Option<u64> {
        (size <= self.most_size.unwrap_or(u64::MAX)).then_some(self.most_tests[tier(size)])
    }

    /// How long to wait for the reference on a small input.
    pub(super) fn patience(&self) -> Duration {
        match self.quickest {
            Some(quickest) => Duration::from_secs(1).max(quickest * 10),
            None => Duration::from_secs(1 << self.time_outs.min(CHANCES - 1)),
        }
    }

    /// Notes the time of an answer (`None` if none came), and says whether it slows the search.
    pub(super) fn is_slow(&mut self, time: Option<Duration>) -> bool {
        let Some(time) = time else {
            self.time_outs += 1;
            return true;
        };
        let quickest = *self
            .quickest
            .insert(self.quickest.unwrap_or(time).min(time));
        time > quickest * 3 + Duration::from_millis(100)
    }

    /// True if the reference timed out on every attempt so far, and has no chance left.
    pub(super) fn is_hopeless(&self) -> bool {
        self.quickest.is_none() && self.time_outs >= CHANCES
    }

    /// The reference was slow on numbers up to `tried`, and quick on tiny ones.
    pub(super) fn lower_values(&mut self, tried: Option<u64>) {
        let lower = tried.map_or(100_000, |most| (most / 10).max(TINY_VALUES));
        self.most_value = Some(self.most_value.unwrap_or(lower).min(lower));
    }

    /// The reference was slow on such an input. Next come fewer tests or, if they were few, a smaller size.
    pub(super) fn lower_size(&mut self, size: u64, tests: u64) {
        if tests > 4 {
            for most in &mut self.most_tests[tier(size)..] {
                *most = (*most).min(tests / 8).max(1);
            }
        } else {
            self.most_size = Some(
                self.most_size
                    .unwrap_or(u64::MAX)
                    .min(size.saturating_sub(1))
                    .max(3),
            );
        }
    }

    /// Whether to ask the reference about a large input of this size.
    pub(super) fn covers_large(&self, size: u64) -> bool {
        match self.largest {
            Some(_) => size <= self.most_large_size,
            // Nothing was measured, so any sign of slowness is enough.
            None => self.most_size.is_none() && self.large_time_outs == 0,
        }
    }

    /// The reference gave no answer to a large input. The first time, that may be its worst case.
    pub(super) fn lower_large_size(&mut self, size: u64) {
        self.large_time_outs += 1;
        if self.large_time_outs >= 2 {
            self.most_large_size = self.most_large_size.min(size / 3);
        }
    }

    /// Says where answers were not checked. `max_value` is the user's own bound on numbers.
    pub(crate) fn review(&self, max_value: Option<u64>, caveats: &mut Caveats) {
        let size = match self.largest {
            Some(largest) => (self.most_large_size < largest)
                .then(|| self.most_large_size.min(self.most_size.unwrap_or(u64::MAX))),
            None => self.most_size,
        };
        if let Some(size) = size {
            caveats.warn(format!(
                "the reference is too slow above size {}, so answers were not checked on larger inputs",
                grouped(size)
            ));
        }
        if let Some(most) = self.most_value.filter(|&most| Some(most) != max_value) {
            caveats.warn(format!("the reference is slow on large numbers, so answers were checked only on numbers up to {}", grouped(most)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_pack_thins_its_own_tier_and_spares_smaller_ones() {
        let mut reach = Reach::new(None);
        reach.lower_size(16, 800);
        assert_eq!(
            [12, 8].map(|size| reach.most_tests(size)),
            [Some(100), Some(MOST_PACKED)]
        );
        reach.lower_size(14, 1);
        assert_eq!(reach.most_tests(14), None);
    }
}
