//! Families of balanced brackets. Each takes linear time.

use super::table::families;
use crate::stream::Stream;

families! {
    Nesting "brackets" "how balanced brackets nest" unmade 8 {
        Flat "flat" 2 "brackets side by side",
        Deep "deep" 2 "brackets all within each other",
        Uniform "uniform" 0 "uniform brackets",
        Wrapped "wrapped" 3 "uniform brackets within one pair",
        Shallow "shallow" 3 "brackets at most three deep",
        Broom "broom" 2 "brackets side by side, deep down",
        Caterpillar "caterpillar" 2 "deep brackets with a pair on each level",
        Binary "binary" 1 "two pairs within each pair",
        Peaks "peaks" 2 "several deep runs of brackets",
        Staircase "staircase" 1 "ever deeper runs of brackets",
    }
}

impl Nesting {
    /// A balanced word of so many pairs, with true for each opening bracket.
    pub(crate) fn word(self, pairs: u64, stream: &mut Stream) -> Vec<bool> {
        let mut word = Vec::with_capacity(2 * pairs as usize);
        let run = |word: &mut Vec<bool>, opens, count| word.extend((0..count).map(|_| opens));
        let peaks = |word: &mut Vec<bool>, mut left: u64, depth: &dyn Fn(u64) -> u64| {
            for peak in 0.. {
                let depth = depth(peak).min(left);
                run(word, true, depth);
                run(word, false, depth);
                left -= depth;
                if left == 0 {
                    break;
                }
            }
        };
        match self {
            _ if pairs == 0 => {}
            Nesting::Flat => peaks(&mut word, pairs, &|_| 1),
            Nesting::Deep => peaks(&mut word, pairs, &|_| pairs),
            Nesting::Staircase => peaks(&mut word, pairs, &|peak| peak + 1),
            Nesting::Peaks => {
                let depth = pairs.div_ceil(2 + stream.any_magnitude(pairs.isqrt()));
                peaks(&mut word, pairs, &|_| depth)
            }
            Nesting::Uniform => uniform(&mut word, pairs, stream),
            Nesting::Wrapped => {
                word.push(true);
                uniform(&mut word, pairs - 1, stream);
            }
            Nesting::Shallow => {
                let (most, mut depth, mut left) = (stream.between(2, 3), 0, pairs);
                while left > 0 {
                    let opens = depth == 0 || depth < most && stream.one_in(2);
                    word.push(opens);
                    depth += if opens { 1 } else { -1 };
                    left -= u64::from(opens);
                }
            }
            Nesting::Broom => {
                run(&mut word, true, pairs / 2);
                peaks(&mut word, pairs - pairs / 2, &|_| 1);
            }
            Nesting::Caterpillar => {
                (0..pairs / 2).for_each(|_| word.extend([true, true, false]));
                run(&mut word, true, pairs % 2);
            }
            Nesting::Binary => {
                // The pairs that are still to be written together, or none for a closing bracket.
                let mut pending = vec![Some(pairs)];
                while let Some(next) = pending.pop() {
                    word.extend(next.map_or(Some(false), |size| (size > 0).then_some(true)));
                    if let Some(size @ 1..) = next {
                        pending.extend([None, Some((size - 1) / 2), Some(size / 2)]);
                    }
                }
            }
        }
        // Whatever is still open closes at the end.
        word.resize(2 * pairs as usize, false);
        word
    }
}

/// Arnold and Sleep, "Uniform Random Generation of Balanced Parenthesis Strings" (1980).
fn uniform(word: &mut Vec<bool>, pairs: u64, stream: &mut Stream) {
    let mut depth = 0;
    for left in (1..=2 * pairs).rev() {
        let opens = stream.up_to(2 * left * (depth + 1) - 1) >= depth * (left + depth + 2);
        word.push(opens);
        depth = if opens { depth + 1 } else { depth - 1 };
    }
}
