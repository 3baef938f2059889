//! The built-in comparison of an output with the expected answer.
//!
//! A text is a run of tokens with gaps of whitespace between them. The options say when two
//! tokens match, and the [`Mode`] says when two gaps do. `scan` finds the first difference,
//! `stream` feeds it files, and `mismatch` and `diff` describe what it found.

mod diff;
mod mismatch;
mod scan;
mod stream;
#[cfg(test)]
mod tests;
mod token;

use std::borrow::Cow;
use std::io;
use std::path::Path;

pub use diff::{DiffLine, Side};
pub use mismatch::Mismatch;

use crate::text::without_mark;
use mismatch::{Place, Tally};
use scan::{Piece, Scanned};

/// When an output counts as the expected answer.
///
/// A byte-order mark, UTF-16, CRLF and a missing final newline never matter, on either side,
/// except in [`Mode::Spacing`].
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Comparison {
    /// How much the whitespace matters.
    pub mode: Mode,
    /// Whether ASCII letters match in either case.
    pub ignore_case: bool,
    /// A number may be this far from the expected one.
    pub absolute: Option<f64>,
    /// A number may be this far from the expected one, as a share of it. Either tolerance suffices.
    pub relative: Option<f64>,
}

/// How much whitespace matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum Mode {
    /// Whitespace only separates tokens.
    #[default]
    Tokens,
    /// Each line holds the same tokens. Blank lines at the end do not count.
    Lines,
    /// All whitespace is the same.
    Exact,
    /// Kattis's `space_change_sensitive`: as [`Mode::Exact`], but the bytes are taken as they are.
    Spacing,
}

impl Comparison {
    /// Whether the way in which a text was saved is ignored.
    fn decodes(&self) -> bool {
        self.mode != Mode::Spacing
    }

    fn text<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        match self.decodes() {
            true => without_mark(bytes),
            false => bytes.into(),
        }
    }

    /// The first difference that matters, if any. O(length).
    pub fn compare(&self, expected: &[u8], actual: &[u8]) -> Option<Mismatch> {
        let (expected, actual) = (self.text(expected), self.text(actual));
        let pieces = [&expected, &actual].map(|bytes| Piece { bytes, last: true });
        let Scanned::Differ(offsets) = self.scan(pieces) else {
            return None;
        };
        let places = [0, 1].map(|side| Place {
            bytes: pieces[side].bytes,
            offset: offsets[side],
            before: Tally::default(),
        });
        Some(Mismatch::between(self, places))
    }

    /// As [`compare`](Self::compare), with a diff, for files or pipes of any length. Memory grows
    /// only with the longest token. An error names its file.
    pub fn compare_files(
        &self,
        expected: &Path,
        actual: &Path,
    ) -> io::Result<Option<(Mismatch, Vec<DiffLine>)>> {
        stream::compare(self, [expected, actual], stream::CHUNK)
    }

    /// The comparison that Kattis's default output validator makes with these flags.
    pub fn from_kattis_flags(flags: &[String]) -> Result<Comparison, String> {
        let mut comparison = Comparison {
            ignore_case: true,
            ..Comparison::default()
        };
        let mut words = flags.iter().flat_map(|flag| flag.split_whitespace());
        while let Some(flag) = words.next() {
            let mut tolerance = || {
                let word = words.next().ok_or(format!("{flag} needs a number"))?;
                token::number(word.as_bytes())
                    .filter(|&tolerance| tolerance >= 0.0)
                    .ok_or(format!("{flag} needs a number of at least 0, not {word:?}"))
            };
            match flag {
                "case_sensitive" => comparison.ignore_case = false,
                "space_change_sensitive" => comparison.mode = Mode::Spacing,
                "float_absolute_tolerance" => comparison.absolute = Some(tolerance()?),
                "float_relative_tolerance" => comparison.relative = Some(tolerance()?),
                "float_tolerance" => {
                    comparison.absolute = Some(tolerance()?);
                    comparison.relative = comparison.absolute;
                }
                _ => {
                    return Err(format!(
                        "the default output validator has no flag {flag:?}; it has case_sensitive, \
                         space_change_sensitive, float_tolerance, float_absolute_tolerance and \
                         float_relative_tolerance"
                    ));
                }
            }
        }
        Ok(comparison)
    }
}
