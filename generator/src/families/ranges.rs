//! Where positions and pairs of positions point, round after round.

use super::operations::Progress;
use super::table::families;
use crate::model::Bounds;
use crate::stream::Stream;

families! {
    Ranges "ranges" "where positions, and pairs such as `l, r`, point" unmade 16 {
        Whole "whole" 2 "whole ranges",
        Uniform "uniform" 4 "uniform ranges",
        Long "long" 3 "long ranges",
        Short "short" 3 "short ranges",
        Points "points" 1 "ranges of one element",
        Nested "nested" 2 "nested ranges",
        Prefixes "prefixes" 2 "growing prefixes",
        Suffixes "suffixes" 2 "growing suffixes",
        Sliding "sliding" 1 "a sliding window",
        Steps "steps" 1 "neighbouring pairs in order",
        StepsBack "steps-back" 1 "neighbouring pairs in order, the higher first",
        FarApart "far-apart" 1 "ranges far from the one before",
        Repeated "repeated" 2 "one range repeated",
        Mixed "mixed" 4 "ranges of mixed kinds",
    }
}

impl Ranges {
    /// The two ends, lower first. `previous` is the pair of the round before, if any.
    pub(crate) fn aim(
        self,
        bounds: Bounds,
        previous: Option<[i64; 2]>,
        at: Progress,
        stream: &mut Stream,
    ) -> [i64; 2] {
        let width = bounds.width();
        let [low, high] = match self {
            Ranges::Whole => [0, width],
            Ranges::Long => [
                stream.up_to(width / 16 + 1),
                width.saturating_sub(stream.up_to(width / 16 + 1)),
            ],
            Ranges::Short | Ranges::Points => {
                let start = stream.up_to(width);
                [
                    start,
                    start.saturating_add(if self == Ranges::Short {
                        stream.up_to(3)
                    } else {
                        0
                    }),
                ]
            }
            Ranges::Nested => [
                at.share_of(width / 2 + 1),
                width - at.share_of(width / 2 + 1),
            ],
            Ranges::Prefixes => [0, at.share_of(width) + 1],
            Ranges::Suffixes => [width.saturating_sub(at.share_of(width) + 1), width],
            Ranges::Sliding => [
                at.share_of(width / 2 + 1),
                at.share_of(width / 2 + 1) + width.div_ceil(2),
            ],
            // The first half of the rounds makes union-find build a chain. The rest query its start.
            Ranges::Steps | Ranges::StepsBack if at.round < width.min(at.rounds.div_ceil(2)) => {
                [at.round, at.round + 1]
            }
            Ranges::Steps | Ranges::StepsBack => [0, stream.up_to(width.min(at.rounds / 2))],
            Ranges::FarApart => {
                let near = stream.up_to(width / 16);
                match at.round % 3 {
                    0 => [near / 2, near],
                    1 => [near, width - near],
                    _ => [width - near, width - near / 2],
                }
            }
            Ranges::Repeated if let Some(pair) = previous => return pair,
            Ranges::Repeated | Ranges::Uniform => [stream.up_to(width), stream.up_to(width)],
            Ranges::Mixed => {
                let among = [
                    Ranges::Whole,
                    Ranges::Uniform,
                    Ranges::Short,
                    Ranges::Prefixes,
                    Ranges::Suffixes,
                    Ranges::Repeated,
                ];
                return stream.pick(&among).aim(bounds, previous, at, stream);
            }
        };
        [low.min(high), low.max(high)].map(|distance| bounds.above_least(distance))
    }
}
