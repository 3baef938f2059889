//! Which parts of a long list to try, so that a few trials go far.

use std::ops::Range;

/// How hard to look. The more a trial costs, the sooner a pass moves on.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many places in a list to try at most.
    pub(super) places: usize,
    /// A pass gives up after this many chunk sizes in a row have removed nothing.
    most_failed_sizes: u32,
}

impl Effort {
    /// For an input of `size` tokens and letters.
    pub(super) fn new(size: u64, coarse: bool) -> Effort {
        Effort {
            places: (30_000 / size.max(1)).max(4) as usize,
            most_failed_sizes: if coarse { 3 } else { u32::MAX },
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
    /// The list now has this length.
    Removed(usize),
    Stopped,
}

/// Tries to remove chunks of a list, the largest first. Their sizes are powers of two, so the
/// parity of the length is kept until the last size, and a threshold is found one bit at a time.
pub(super) fn remove(
    mut len: usize,
    effort: impl Fn(usize) -> Effort,
    mut attempt: impl FnMut(Range<usize>) -> Outcome,
) {
    let (mut size, mut failed_sizes) = (len.next_power_of_two().div_ceil(2), 0);
    while size > 0 && failed_sizes < effort(len).most_failed_sizes {
        let before = len;
        let stride = len.div_ceil(size).div_ceil(effort(len).places);
        // Start from the end, because the rest depends less often on what comes late. The gap between
        // sampled chunks is odd, so that a periodic list is not always hit at the same phase.
        let gap = size * stride.saturating_sub(1) + usize::from(stride > 1);
        let mut end = len;
        while end > 0 && size <= len {
            let start = end.saturating_sub(size);
            match attempt(start..start + size) {
                Outcome::Stopped => return,
                Outcome::Removed(left) => (end, len) = (start.min(left), left),
                Outcome::Kept => end = start.saturating_sub(gap),
            }
        }
        failed_sizes = if len < before { 0 } else { failed_sizes + 1 };
        // If a sample removed several chunks, it probably skipped others, so this size is repeated.
        if stride == 1 || before <= len + size {
            size /= 2;
        }
    }
}

/// Tries to overwrite a list: all of it, then the halves of each part that failed, and so on.
pub(super) fn overwrite(len: usize, effort: Effort, mut attempt: impl FnMut(Range<usize>) -> bool) {
    let mut pending = Vec::from_iter(Some(0..len));
    let mut failed_sizes = 0;
    // On a large input, three sizes with no gain mean that nearly every element matters.
    while !pending.is_empty() && (failed_sizes < 3 || len <= effort.places) {
        let mut halves = Vec::new();
        failed_sizes += 1;
        let sample = Effort {
            places: 4 * effort.places,
            ..effort
        };
        for chunk in sample.spread(pending.len()).map(|at| pending[at].clone()) {
            if attempt(chunk.clone()) {
                failed_sizes = 0;
            } else if chunk.len() > 1 {
                let middle = chunk.start.midpoint(chunk.end);
                halves.extend([chunk.start..middle, middle..chunk.end]);
            }
        }
        pending = halves;
    }
}

/// Lengths for tiny candidates, which cost next to nothing and often settle the matter.
pub(super) fn short_lengths(len: usize) -> impl Iterator<Item = usize> {
    let powers = std::iter::successors(Some(4), |&size: &usize| size.checked_mul(4));
    (0..4).chain(powers).take_while(move |&size| size < len / 4)
}

/// Each pair of indices below `len`, the smaller first.
pub(super) fn pairs(len: usize) -> impl Iterator<Item = (usize, usize)> {
    (1..len).flat_map(move |gap| (0..len - gap).map(move |first| (first, first + gap)))
}
