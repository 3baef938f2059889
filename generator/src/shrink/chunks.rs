//! Which parts of a long list to try, so that a few trials go far.

use std::ops::Range;

/// How hard to look. The dearer a trial is, the sooner a pass moves on.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many places to try, out of more.
    pub(super) places: usize,
    /// After how many chunk sizes in a row with no gain to give up.
    barren_sizes: u32,
}

impl Effort {
    /// For an input of `size` tokens and letters.
    pub(super) fn new(size: u64, hasty: bool) -> Effort {
        Effort {
            places: (30_000 / size.max(1)).max(4) as usize,
            barren_sizes: if hasty { 3 } else { u32::MAX },
        }
    }

    /// All indices below `count`, or an even spread of them.
    pub(super) fn spread(self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).step_by(count.div_ceil(self.places).max(1))
    }
}

/// What became of an attempt on a chunk.
pub(super) enum Outcome {
    Kept,
    /// The attempt gained, and the list now has this length.
    Gained(usize),
    Stopped,
}

/// Tries to remove chunks of a list, the largest first. Their sizes are powers of two, so a parity
/// survives until the last size, and a threshold is found a bit at a time.
pub(super) fn remove(
    mut len: usize,
    effort: impl Fn(usize) -> Effort,
    mut attempt: impl FnMut(Range<usize>) -> Outcome,
) {
    let (mut size, mut barren) = (len.next_power_of_two().div_ceil(2), 0);
    while size > 0 && barren < effort(len).barren_sizes {
        let before = len;
        let stride = len.div_ceil(size).div_ceil(effort(len).places);
        // From the end, as what comes late is less often needed by the rest. A gap between
        // sampled chunks is odd, so that the sample does not fall in step with a period.
        let gap = size * stride.saturating_sub(1) + usize::from(stride > 1);
        let mut end = len;
        while end > 0 && size <= len {
            let start = end.saturating_sub(size);
            match attempt(start..start + size) {
                Outcome::Stopped => return,
                Outcome::Gained(left) => (end, len) = (start.min(left), left),
                Outcome::Kept => end = start.saturating_sub(gap),
            }
        }
        barren = if len < before { 0 } else { barren + 1 };
        // A sample that gained a good deal has probably missed as much.
        if stride == 1 || before <= len + size {
            size /= 2;
        }
    }
}

/// Tries to overwrite a list: all of it, then the halves of whatever would not go, and so on.
pub(super) fn overwrite(len: usize, effort: Effort, mut attempt: impl FnMut(Range<usize>) -> bool) {
    let mut stubborn = Vec::from_iter(Some(0..len));
    let mut barren = 0;
    // On a large input, three sizes with no gain mean that nearly every element matters.
    while !stubborn.is_empty() && (barren < 3 || len <= effort.places) {
        let mut halves = Vec::new();
        barren += 1;
        let sample = Effort {
            places: 4 * effort.places,
            ..effort
        };
        for chunk in sample.spread(stubborn.len()).map(|at| stubborn[at].clone()) {
            if attempt(chunk.clone()) {
                barren = 0;
            } else if chunk.len() > 1 {
                let middle = chunk.start.midpoint(chunk.end);
                halves.extend([chunk.start..middle, middle..chunk.end]);
            }
        }
        stubborn = halves;
    }
}

/// Lengths for tiny candidates, which cost next to nothing and often settle the matter.
pub(super) fn gallop(len: usize) -> impl Iterator<Item = usize> {
    let powers = std::iter::successors(Some(4), |&size: &usize| size.checked_mul(4));
    (0..4).chain(powers).take_while(move |&size| size < len / 4)
}

/// Each pair of indices below `len`, the smaller first.
pub(super) fn pairs(len: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..len).flat_map(move |gap| (0..len - gap).map(move |first| (first, first + gap)))
}
