//! Finds the first difference that matters.
//!
//! Equal bytes match under every comparison, so they are skipped in bulk, and tokens and gaps are
//! looked at only where bytes differ. Pairs are `[expected, actual]` throughout.

use super::token::{first_token, is_space};
use super::{Comparison, Mode};

/// Part of a text. It starts where the text or a token does, and it stops where a token starts
/// unless it is the last.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub bytes: &'a [u8],
    pub last: bool,
}

pub(super) enum Scanned {
    /// Both texts ended, and they match.
    Match,
    /// They match up to these offsets, where a piece ran out.
    MatchUpTo([usize; 2]),
    /// Each offset holds a token, a whitespace byte or the end, and these do not match.
    Differ([usize; 2]),
}

impl Comparison {
    pub(super) fn scan(&self, pieces: [Piece; 2]) -> Scanned {
        let [expected, actual] = pieces.map(|piece| piece.bytes);
        // Each round starts with both sides at the start of a token, or of the text.
        let (mut left, mut right) = (0, 0);
        loop {
            let same = common_prefix(&expected[left..], &actual[right..]);
            let mut shared = &expected[left..left + same];
            left += same;
            right += same;

            let goes_on = |bytes: &[u8], at| bytes.get(at).is_some_and(|&byte| !is_space(byte));
            let (left_goes_on, right_goes_on) = (goes_on(expected, left), goes_on(actual, right));
            let inside_token = shared.last().is_some_and(|&byte| !is_space(byte));
            if (left_goes_on && right_goes_on) || (inside_token && (left_goes_on || right_goes_on))
            {
                let back = shared.iter().rev().take_while(|&&b| !is_space(b)).count();
                let starts = [left - back, right - back];
                let wanted = first_token(&expected[starts[0]..]);
                let given = first_token(&actual[starts[1]..]);
                if !self.tokens_match(wanted, given) {
                    return Scanned::Differ(starts);
                }
                (left, right) = (starts[0] + wanted.len(), starts[1] + given.len());
                shared = &[];
            }

            // A shared CR may be half of a CRLF on one side only.
            let back = usize::from(shared.last() == Some(&b'\r'));
            let starts = [left - back, right - back];
            let breaks = [skip_gap(expected, &mut left), skip_gap(actual, &mut right)];
            let ran_out = [left == expected.len(), right == actual.len()];
            let fine = match self.mode {
                Mode::Tokens => true,
                Mode::Lines => breaks[0] == breaks[1],
                Mode::Exact | Mode::Spacing => false,
            };
            if fine && ran_out == [false; 2] {
                continue;
            }

            let ended = [ran_out[0] && pieces[0].last, ran_out[1] && pieces[1].last];
            if ended[0] != ended[1] {
                return Scanned::Differ([left, right]);
            }
            let gaps = [&expected[starts[0]..left], &actual[starts[1]..right]];
            let after_break = starts[0] > 0 && expected[starts[0] - 1] == b'\n';
            let difference = match self.mode {
                Mode::Exact => spacing_difference(gaps, ended[0], after_break),
                Mode::Spacing => (gaps[0] != gaps[1]).then(|| [common_prefix(gaps[0], gaps[1]); 2]),
                _ if fine || ended[0] => None,
                _ => Some(gaps.map(|gap| after_breaks(gap, breaks[0].min(breaks[1])))),
            };
            match difference {
                Some(at) => return Scanned::Differ([starts[0] + at[0], starts[1] + at[1]]),
                None if ended[0] => return Scanned::Match,
                None if ran_out != [false; 2] => return Scanned::MatchUpTo([left, right]),
                None => {}
            }
        }
    }
}

/// How many bytes both start with. Cheap when that is a few, and at memory speed when it is many.
#[inline]
fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const WORD: usize = 8;
    const BLOCK: usize = 512;
    let length = left.len().min(right.len());
    let (left, right) = (&left[..length], &right[..length]);
    let mut same = 0;
    while let (Some(a), Some(b)) = (left[same..].first_chunk(), right[same..].first_chunk()) {
        let differing = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if differing != 0 {
            return same + differing.trailing_zeros() as usize / 8;
        }
        same += WORD;
        if same == 8 * WORD {
            let blocks = left[same..].chunks_exact(BLOCK);
            let pairs = blocks.zip(right[same..].chunks_exact(BLOCK));
            same += BLOCK * pairs.take_while(|(a, b)| a == b).count();
        }
    }
    let rest = left[same..].iter().zip(&right[same..]);
    same + rest.take_while(|(a, b)| a == b).count()
}

/// Moves `at` past whitespace, and returns how many line breaks that held.
#[inline]
fn skip_gap(bytes: &[u8], at: &mut usize) -> usize {
    let mut breaks = 0;
    while let Some(&byte) = bytes.get(*at)
        && is_space(byte)
    {
        breaks += usize::from(byte == b'\n');
        *at += 1;
    }
    breaks
}

/// Where the gap's next line break is after `count` of them, or else its end.
fn after_breaks(gap: &[u8], count: usize) -> usize {
    let mut breaks = memchr::memchr_iter(b'\n', gap);
    breaks.nth(count).unwrap_or(gap.len())
}

/// Where two gaps first differ, reading CRLF as LF. At the end of the text, one side may lack the
/// newline that ends its last line. `after_break` says whether the gaps follow a line break.
fn spacing_difference(gaps: [&[u8]; 2], at_end: bool, mut after_break: bool) -> Option<[usize; 2]> {
    let mut at = [0, 0];
    loop {
        for side in 0..2 {
            at[side] += usize::from(gaps[side][at[side]..].starts_with(b"\r\n"));
        }
        match [&gaps[0][at[0]..], &gaps[1][at[1]..]] {
            [[], []] => return None,
            [[], [b'\n']] | [[b'\n'], []] if at_end && !after_break => return None,
            [[a, ..], [b, ..]] if a == b => after_break = *a == b'\n',
            _ => return Some(at),
        }
        at = at.map(|offset| offset + 1);
    }
}
