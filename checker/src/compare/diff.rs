//! A short diff around the first difference. It reads a few kilobytes, however long the texts are.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::Comparison;
use super::scan::{Piece, Scanned};
use crate::text::printable;

/// How many bytes before and after the difference an excerpt may use.
pub(super) const BEHIND: usize = 1024;
pub(super) const AHEAD: usize = 4096;
/// Matching lines shown before the first difference, and after the last.
const CONTEXT: usize = 2;
/// Lines that are aligned, from the difference on; and how many of a side's are shown.
const ALIGNED: usize = 16;
const SHOWN: usize = 5;
const LINE_WIDTH: usize = 96;

/// One line of a diff.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    /// Which text has this line.
    pub side: Side,
    /// Its number in that text, from 1; in the actual output if both have it.
    pub line: usize,
    /// The line, clipped and printable.
    pub text: String,
}

/// Which of the compared texts has a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Both, as far as the comparison can tell.
    Both,
    /// Only the expected answer.
    Expected,
    /// Only the actual output.
    Actual,
}

struct Line<'a> {
    number: usize,
    bytes: &'a [u8],
    /// The offset that must stay in view when the line is clipped.
    focus: usize,
}

impl Line<'_> {
    fn shown(&self, side: Side) -> DiffLine {
        DiffLine {
            side,
            line: self.number,
            text: clip(self.bytes, self.focus, LINE_WIDTH),
        }
    }
}

/// The lines of one text that are near the difference.
pub(super) struct Excerpt<'a> {
    before: Vec<Line<'a>>,
    onward: Vec<Line<'a>>,
}

impl<'a> Excerpt<'a> {
    /// `offset` is on line `number`.
    pub(super) fn around(bytes: &'a [u8], offset: usize, number: usize) -> Excerpt<'a> {
        let first = offset.saturating_sub(BEHIND);
        let near = &bytes[first..bytes.len().min(offset + AHEAD)];
        let offset = offset - first;
        let start = memchr::memrchr(b'\n', &near[..offset]).map_or(0, |at| at + 1);
        let lines = |bytes: &'a [u8]| {
            bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
                let text = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n"));
                text.unwrap_or(line)
            })
        };
        let line = |(bytes, number)| Line {
            number,
            bytes,
            focus: 0,
        };

        // The first of the nearby lines may have lost its start.
        let whole: Vec<_> = lines(&near[..start])
            .skip(usize::from(offset == BEHIND))
            .collect();
        let earlier = whole.into_iter().rev().zip((1..number).rev());
        let mut before: Vec<_> = earlier.take(CONTEXT).map(line).collect();
        before.reverse();
        let later = lines(&near[start..]).zip(number..);
        let mut onward: Vec<_> = later.take(ALIGNED).map(line).collect();
        if let Some(first) = onward.first_mut() {
            first.focus = offset - start;
        }
        Excerpt { before, onward }
    }
}

pub(super) fn align(comparison: &Comparison, [expected, actual]: [Excerpt; 2]) -> Vec<DiffLine> {
    // Lines get equal keys if the comparison cannot tell them apart.
    let key = |line: &Line| {
        expected.onward.iter().position(|wanted| {
            let pieces = [wanted.bytes, line.bytes].map(|bytes| Piece { bytes, last: true });
            matches!(comparison.scan(pieces), Scanned::Match)
        })
    };
    let old: Vec<_> = expected.onward.iter().map(key).collect();
    let new: Vec<_> = actual.onward.iter().map(key).collect();

    let mut steps = steps(&old, &new);
    let (mut wanted, mut given) = (expected.onward.iter(), actual.onward.iter());
    let mut taken = [0, 0];
    let within = steps.iter().take_while(|&&side| {
        taken[0] += usize::from(side != Side::Actual);
        taken[1] += usize::from(side != Side::Expected);
        taken[0].min(taken[1]) <= SHOWN
    });
    steps.truncate(within.count());
    let last_change = steps.iter().rposition(|&side| side != Side::Both);
    steps.truncate(last_change.map_or(0, |at| at + 1) + CONTEXT);

    let mut shown: Vec<_> = actual.before.iter().map(|l| l.shown(Side::Both)).collect();
    for run in steps.chunk_by(|a, b| a == b) {
        for (index, &side) in run.iter().enumerate() {
            let line = match side {
                Side::Expected => wanted.next(),
                Side::Actual => given.next(),
                Side::Both => wanted.next().and(given.next()),
            };
            shown.extend(line.filter(|_| index < SHOWN).map(|line| line.shown(side)));
        }
    }
    shown
}

/// Which side each line of the diff comes from.
fn steps(old: &[Option<usize>], new: &[Option<usize>]) -> Vec<Side> {
    let edits: Vec<Side> = capture_diff_slices(Algorithm::Myers, old, new)
        .iter()
        .flat_map(|edit| edit.iter_changes(old, new))
        .map(|change| match change.tag() {
            ChangeTag::Equal => Side::Both,
            ChangeTag::Delete => Side::Expected,
            ChangeTag::Insert => Side::Actual,
        })
        .collect();
    // In a list of YES and NO, some shift of the lines always matches a little better by chance. So
    // lines are compared by their numbers, unless a shift explains nearly all differences.
    let shifted = edits.iter().filter(|&&side| side != Side::Both).count();
    let wrong = old.iter().zip(new).filter(|(a, b)| a != b).count();
    if old.len() != new.len() || 2 * shifted <= wrong {
        return edits;
    }
    let line_by_line = old.iter().zip(new).flat_map(|(a, b)| match a == b {
        true => &[Side::Both][..],
        false => &[Side::Expected, Side::Actual][..],
    });
    line_by_line.copied().collect()
}

/// At most about `width` bytes that include `focus`, printable, with `…` for what is left out.
pub(super) fn clip(bytes: &[u8], focus: usize, width: usize) -> String {
    let boundary = |wanted: usize| {
        let splits_character = |at: &usize| bytes.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
        let near = (wanted..wanted + 4).find(|at| !splits_character(at));
        near.unwrap_or(wanted).min(bytes.len())
    };
    let start = match bytes.len() <= width || focus < width * 3 / 4 {
        true => 0,
        false => boundary(focus - width / 2),
    };
    let end = boundary(start + width);
    let mark = |cut| if cut { "…" } else { "" };
    let text = printable(&bytes[start..end]);
    format!("{}{text}{}", mark(start > 0), mark(end < bytes.len()))
}
