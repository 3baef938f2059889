//! Puts a difference into words: where it is, what each side holds, and what might be behind it.

use std::fmt;

use super::Comparison;
use super::diff::{self, DiffLine, Excerpt};
use super::token::{first_token, is_space, number};

/// The most bytes of a token that a message shows.
const TOKEN_WIDTH: usize = 48;

/// The first difference between an output and the expected answer. It displays as one printable
/// line, such as `line 1, token 1: expected David, got Adam`.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    message: String,
    comparison: Comparison,
    /// In the expected text, then in the actual one.
    foci: [Focus; 2],
}

/// The first byte that differs.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Focus {
    offset: u64,
    line: usize,
}

/// The position reached in a text.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    bytes: u64,
    breaks: usize,
    tokens_on_line: usize,
    inside_token: bool,
}

impl Tally {
    pub(super) fn add(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        self.breaks += memchr::memchr_iter(b'\n', bytes).count();
        let last_break = memchr::memrchr(b'\n', bytes);
        if last_break.is_some() {
            self.tokens_on_line = 0;
        }
        for &byte in &bytes[last_break.unwrap_or(0)..] {
            self.tokens_on_line += usize::from(!self.inside_token && !is_space(byte));
            self.inside_token = !is_space(byte);
        }
    }
}

/// An offset in some bytes of a text, and what came before those bytes.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
    pub before: Tally,
}

impl Mismatch {
    pub(super) fn between(comparison: &Comparison, places: [Place; 2]) -> Mismatch {
        let rests = places.map(|place| &place.bytes[place.offset..]);
        let tokens = rests.map(first_token);
        let tallies = places.map(|mut place| {
            place.before.add(&place.bytes[..place.offset]);
            place.before
        });
        let alike =
            |(a, b): &(&u8, &u8)| a == b || (comparison.ignore_case && a.eq_ignore_ascii_case(b));
        let shared = tokens[0].iter().zip(tokens[1]).take_while(alike).count();

        // A missing token has a position only in the expected text.
        let tally = tallies[usize::from(!rests[1].is_empty())];
        let (line, token) = (tally.breaks + 1, tally.tokens_on_line + 1);
        let [expected, actual] = rests.map(|rest| describe(rest, shared));
        let mut message = format!("line {line}, token {token}: expected {expected}, got {actual}");
        if tallies[0].breaks != tally.breaks && !rests[0].is_empty() {
            message += &format!(" (on line {} of the answer)", tallies[0].breaks + 1);
        }
        if let Some(hint) = hint(comparison, tokens, shared) {
            message += &format!(" ({hint})");
        }
        Mismatch {
            message,
            comparison: comparison.clone(),
            foci: tallies.map(|tally| Focus {
                offset: tally.bytes + shared as u64,
                line: tally.breaks + 1,
            }),
        }
    }

    /// A few lines around the difference, given the two texts that were compared.
    pub fn diff(&self, expected: &[u8], actual: &[u8]) -> Vec<DiffLine> {
        let (expected, actual) = (self.comparison.text(expected), self.comparison.text(actual));
        self.diff_in([&expected, &actual].map(|bytes| Place {
            bytes,
            offset: 0,
            before: Tally::default(),
        }))
    }

    /// As [`diff`](Self::diff), given only the bytes near the difference.
    pub(super) fn diff_in(&self, places: [Place; 2]) -> Vec<DiffLine> {
        let excerpts = [0, 1].map(|side| {
            let (Place { bytes, before, .. }, focus) = (places[side], self.foci[side]);
            let offset = (focus.offset - before.bytes).min(bytes.len() as u64);
            Excerpt::around(bytes, offset as usize, focus.line)
        });
        diff::align(&self.comparison, excerpts)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// What `rest` starts with. Of a long token, the part around `focus` is shown.
fn describe(rest: &[u8], focus: usize) -> String {
    match rest.first() {
        None => "the end of the output".into(),
        Some(b'\n') => "a line break".into(),
        Some(b' ') => "a space".into(),
        Some(b'\t') => "a tab".into(),
        Some(&byte) if is_space(byte) => crate::text::printable(&[byte]),
        Some(_) => diff::clip(first_token(rest), focus, TOKEN_WIDTH),
    }
}

fn hint(comparison: &Comparison, [expected, actual]: [&[u8]; 2], shared: usize) -> Option<String> {
    if expected.is_empty() || actual.is_empty() {
        return None;
    }
    if expected.eq_ignore_ascii_case(actual) {
        return Some("only the case differs, which --ignore-case accepts".into());
    }
    if let (Some(wanted), Some(given)) = (number(expected), number(actual)) {
        let error = (wanted - given).abs();
        if comparison.has_tolerance() {
            return Some(format!("off by {error:.2e}"));
        }
        let has_fraction = expected.contains(&b'.') || actual.contains(&b'.');
        if has_fraction && error <= 1e-4 * wanted.abs().max(1.0) {
            return Some("the numbers are close; --tolerance compares them by value".into());
        }
    }
    (expected.len().max(actual.len()) > TOKEN_WIDTH)
        .then(|| format!("they differ at byte {} of the token", shared + 1))
}
