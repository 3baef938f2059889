//! Orders in which an array can hold its values.

use super::table::families;
use crate::stream::Stream;

families! {
    Order "order" "the order of the values in arrays, permutations and repeated lines" unmade 36 {
        Ascending "ascending" 5 "ascending",
        Descending "descending" 5 "descending",
        Drawn "drawn" 0 "in the order drawn",
        OrganPipe "organ-pipe" 2 "rising, then falling",
        Valley "valley" 2 "falling, then rising",
        Zigzag "zigzag" 1 "low and high in turn",
        Sawtooth "sawtooth" 1 "in rising runs",
        NearlySorted "nearly-sorted" 2 "sorted but for one swap",
        Rotated "rotated" 1 "sorted and rotated by one",
        MiddleKiller "middle-killer" 0 "worst for quicksort on the middle element",
        MedianKiller "median-killer" 0 "worst for quicksort on the median of three",
    }
}

impl Order {
    pub(crate) fn arrange(self, values: &mut [i64], stream: &mut Stream) {
        let count = values.len();
        if self == Order::Drawn || count < 2 {
            return;
        }
        values.sort_unstable();
        let ranks = 0..count;
        match self {
            Order::Drawn | Order::Ascending => {}
            Order::Descending => values.reverse(),
            Order::OrganPipe | Order::Valley => {
                if self == Order::Valley {
                    values.reverse();
                }
                let back = ranks.clone().skip(1).step_by(2).rev();
                gather(values, ranks.step_by(2).chain(back));
            }
            Order::Zigzag => gather(values, ranks.flat_map(|rank| [rank, count - 1 - rank])),
            Order::Sawtooth => {
                let teeth = count.isqrt().max(2);
                gather(
                    values,
                    (0..teeth).flat_map(|tooth| (tooth..count).step_by(teeth)),
                );
            }
            Order::NearlySorted => values.swap(stream.index(count), stream.index(count)),
            Order::Rotated => values.rotate_left(1),
            // Each partition is to split off only the greatest one or two values. It then makes a
            // single swap, so undoing those swaps from the last to the first gives the input.
            Order::MiddleKiller => ranks.for_each(|last| values.swap(last / 2, last)),
            Order::MedianKiller => {
                for last in (2..count).rev().step_by(2).rev() {
                    values.swap(last / 2, last - 1);
                }
            }
        }
    }
}

/// Rearranges `values` to hold those at the first `values.len()` of `places`.
fn gather(values: &mut [i64], places: impl Iterator<Item = usize>) {
    let before = values.to_vec();
    for (value, place) in values.iter_mut().zip(places) {
        *value = before[place];
    }
}
