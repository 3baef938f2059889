//! How fast random inputs grow, and how far the reference lets them.
//!
//! The size of step k depends on k alone, and a step that is too large is skipped, not replaced.
//! So timing decides how far a search goes, but not which inputs it meets on the way.

use std::time::Duration;

/// Sizes come in tiers: up to 8, up to 16, up to 32 and so on, each half as frequent as the last.
const TIERS: usize = 24;
/// About how many vertices or numbers a packed input holds.
const PACKED_SIZE: u64 = 32_768;
const MOST_PACKED: u64 = 4_096;
/// A magnitude that no brute force minds.
pub(super) const TINY_VALUES: u64 = 10;
/// A reference that has never answered gets 1, 2, 4 and 8 seconds before it is blamed.
const CHANCES: u32 = 4;

/// The greatest length and the number of tests of one random input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    pub(super) size: u64,
    pub(super) cases: u64,
}

impl Scale {
    /// Mostly tiny, since most bugs show there; with a tail that grows slowly enough at first that
    /// an exponential reference is seen to struggle before it hangs.
    pub(super) fn of_step(step: u64, packs: bool) -> Scale {
        let scatter = (step + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 16;
        let tier = (step + 1).trailing_zeros().min(TIERS as u32 - 1);
        let wanted = if tier == 0 {
            3 + scatter % 6
        } else {
            (4 << tier) + 1 + scatter % (4 << tier)
        };
        let size = wanted.min((4 + step / 8).saturating_add((step / 64).saturating_pow(2)));
        // Some inputs stay unpacked: a bug may need the first test, or a fresh state.
        let packed = packs && !step.is_multiple_of(5);
        let cases = if packed {
            (PACKED_SIZE / size)
                .clamp(1, MOST_PACKED)
                .min(2 << step.min(20))
        } else {
            1
        };
        Scale { size, cases }
    }

    fn tier(self) -> usize {
        (self.size.max(8).next_power_of_two().trailing_zeros() as usize - 3).min(TIERS - 1)
    }
}

/// What is known of the reference's speed.
pub(super) struct Pace {
    /// Its quickest answer, which is about what it costs to start.
    baseline: Option<Duration>,
    unanswered: u32,
    most_cases: [u64; TIERS],
    pub(super) most_size: Option<u64>,
    pub(super) most_value: Option<u64>,
}

impl Pace {
    pub(super) fn new(most_value: Option<u64>) -> Pace {
        Pace {
            baseline: None,
            unanswered: 0,
            most_cases: [MOST_PACKED; TIERS],
            most_size: None,
            most_value,
        }
    }

    /// The scale with no more tests than the reference manages, or `None` if the size is too much.
    pub(super) fn admit(&self, scale: Scale) -> Option<Scale> {
        let cases = scale.cases.min(self.most_cases[scale.tier()]);
        (scale.size <= self.most_size.unwrap_or(u64::MAX)).then_some(Scale { cases, ..scale })
    }

    /// How long to wait for the reference on a small input.
    pub(super) fn patience(&self) -> Duration {
        match self.baseline {
            Some(baseline) => Duration::from_secs(1).max(baseline * 10),
            None => Duration::from_secs(1 << self.unanswered.min(CHANCES - 1)),
        }
    }

    /// Notes an answer's cost (`None` if none came), and says whether that holds the search up.
    pub(super) fn is_slow(&mut self, cost: Option<Duration>) -> bool {
        let Some(cost) = cost else {
            self.unanswered += 1;
            return true;
        };
        let baseline = *self
            .baseline
            .insert(self.baseline.unwrap_or(cost).min(cost));
        cost > baseline * 3 + Duration::from_millis(100)
    }

    /// Whether the reference has had its chances without answering once.
    pub(super) fn is_hopeless(&self) -> bool {
        self.baseline.is_none() && self.unanswered >= CHANCES
    }

    /// The reference was slow on numbers up to `tried`, and quick on tiny ones.
    pub(super) fn lower_values(&mut self, tried: Option<u64>) {
        let lower = tried.map_or(100_000, |most| (most / 10).max(TINY_VALUES));
        self.most_value = Some(self.most_value.unwrap_or(lower).min(lower));
    }

    /// The reference was slow at this scale: fewer tests if there were many, or else a smaller size.
    pub(super) fn lower_scale(&mut self, scale: Scale) {
        if scale.cases > 4 {
            for most in &mut self.most_cases[scale.tier()..] {
                *most = (*most).min(scale.cases / 8).max(1);
            }
        } else {
            self.most_size = Some(
                self.most_size
                    .unwrap_or(u64::MAX)
                    .min(scale.size.saturating_sub(1))
                    .max(3),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_creep_up_to_thirty_and_stay_mostly_tiny() {
        let sizes: Vec<u64> = (0..100_000)
            .map(|step| Scale::of_step(step, false).size)
            .collect();
        let mut record = 0;
        for &size in sizes.iter().take_while(|&&size| size <= 30) {
            assert!(size <= record.max(2) + 4, "{size} after {record}");
            record = record.max(size);
        }
        assert!(sizes.iter().filter(|&&size| size <= 8).count() >= 50_000);
        assert!(sizes.iter().any(|&size| size >= 100_000));
    }

    #[test]
    fn a_slow_pack_thins_its_own_tier_and_spares_smaller_ones() {
        let mut pace = Pace::new(None);
        pace.lower_scale(Scale {
            size: 16,
            cases: 800,
        });
        assert_eq!(
            pace.admit(Scale {
                size: 12,
                cases: 800
            }),
            Some(Scale {
                size: 12,
                cases: 100
            })
        );
        assert_eq!(
            pace.admit(Scale {
                size: 8,
                cases: 800
            }),
            Some(Scale {
                size: 8,
                cases: 800
            })
        );
        pace.lower_scale(Scale { size: 14, cases: 1 });
        assert_eq!(pace.admit(Scale { size: 14, cases: 1 }), None);
    }
}
