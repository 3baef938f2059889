//! Ways to pick one element of a list, again and again.

use super::table::families;
use crate::stream::Stream;

families! {
    Picks "picks" "which element a `one_of`, or one of some fixed words, takes" unmade 12 {
        First "first" 1 "always the first element",
        Last "last" 2 "always the last element",
        Uniform "uniform" 0 "uniform picks",
        InOrder "in-order" 2 "the elements in turn",
        InReverse "in-reverse" 1 "the elements in turn, backwards",
        Few "few" 2 "picks among three elements",
        Runs "runs" 2 "each element many times in a row",
        MostlyFirst "mostly-first" 2 "mostly early elements",
        MostlyLast "mostly-last" 2 "mostly late elements",
    }
}

impl Picks {
    /// An index below `count`, which is positive. `earlier` picks have been made before.
    pub(crate) fn index(self, count: u64, earlier: u64, stream: &mut Stream) -> u64 {
        let last = count - 1;
        let mut early = || match stream.one_in(4) {
            true => stream.up_to(last),
            false => stream.any_magnitude(last / 2),
        };
        match self {
            Picks::First => 0,
            Picks::Last => last,
            Picks::InOrder => earlier % count,
            Picks::InReverse => last - earlier % count,
            Picks::Runs => earlier.isqrt() % count,
            Picks::MostlyFirst => early(),
            Picks::MostlyLast => last - early(),
            Picks::Few => stream.pick(&[0, last / 2, last]),
            Picks::Uniform => stream.up_to(last),
        }
    }
}
