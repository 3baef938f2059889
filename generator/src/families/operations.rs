//! Which branch of an `either` each round of a repeat takes.

use super::table::families;
use crate::stream::Stream;

families! {
    Operations "operations" "which branch of an `either` each round takes" unmade 12 {
        InOrder "in-order" 3 "each kind of operation in turn",
        InReverse "in-reverse" 3 "each kind of operation in turn, the last first",
        Uniform "uniform" 0 "random operations",
        First "first" 1 "only the first operation",
        Last "last" 1 "only the last operation",
        MostlyFirst "mostly-first" 2 "the first operation, then one of each other",
        MostlyLast "mostly-last" 2 "the last operation, then one of each other",
        Alternating "alternating" 2 "alternating operations",
        Bursts "bursts" 1 "operations in bursts",
        Phases "phases" 0 "operations in four phases",
    }
}

/// Where a repeat has got to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub(crate) round: u64,
    /// More than `round`.
    pub(crate) rounds: u64,
}

impl Progress {
    pub(crate) fn start(rounds: u64) -> Progress {
        let (round, rounds) = (0, rounds.max(1));
        Progress { round, rounds }
    }

    /// How many rounds come after this one.
    pub(crate) fn left(self) -> u64 {
        self.rounds - 1 - self.round
    }

    /// `whole` times the fraction of the rounds that are done, rounded down.
    pub(crate) fn share_of(self, whole: u64) -> u64 {
        (u128::from(whole) * u128::from(self.round) / u128::from(self.rounds)) as u64
    }
}

impl Operations {
    /// `previous` is the branch of the round before.
    pub(crate) fn branch(
        self,
        count: u64,
        previous: u64,
        at: Progress,
        stream: &mut Stream,
    ) -> u64 {
        let last = count - 1;
        let ending = if at.left() < last { at.left() + 1 } else { 0 };
        match self {
            Operations::InOrder => at.share_of(count),
            Operations::InReverse => last - at.share_of(count),
            Operations::First => 0,
            Operations::Last => last,
            Operations::MostlyFirst => ending,
            Operations::MostlyLast => last - ending,
            Operations::Alternating => at.round % count,
            Operations::Bursts if at.round > 0 && stream.up_to(at.rounds.isqrt()) > 0 => previous,
            Operations::Phases if !at.round.is_multiple_of(at.rounds.div_ceil(4)) => previous,
            Operations::Bursts | Operations::Phases | Operations::Uniform => stream.up_to(last),
        }
    }
}
