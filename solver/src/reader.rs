//! Tokens of an input, and errors that name their line.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Why an input was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Error {
    line: usize,
    cause: String,
}

/// A position in an input. Lines are counted only when there is an error to report.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    input: &'a [u8],
    /// Just past the last token read.
    offset: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(input: &'a [u8]) -> Self {
        Reader { input, offset: 0 }
    }

    pub(crate) fn bytes_left(&self) -> usize {
        self.input.len() - self.offset
    }

    /// An error on the line of the last token read.
    #[cold]
    pub(crate) fn error(&self, cause: impl Display) -> Error {
        let before = &self.input[..self.offset];
        Error {
            line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
            cause: cause.to_string(),
        }
    }

    /// The error for a `token`, just read, that is not `wanted`.
    #[cold]
    pub(crate) fn unexpected(&self, token: &[u8], wanted: impl Display) -> Error {
        const SHOWN: usize = 24;
        if token.is_empty() {
            return self.error(format_args!("expected {wanted}, but the input ends"));
        }
        let shown = token[..token.len().min(SHOWN)].escape_ascii();
        let more = if token.len() > SHOWN { "..." } else { "" };
        self.error(format_args!("expected {wanted}, found \"{shown}{more}\""))
    }

    /// The next token, which is empty at the end of the input.
    pub(crate) fn token(&mut self) -> &'a [u8] {
        let rest = self.input[self.offset..].trim_ascii_start();
        let length = rest.iter().position(is_blank).unwrap_or(rest.len());
        if length > 0 {
            self.offset = self.input.len() - rest.len() + length;
        }
        &rest[..length]
    }

    /// The next token as an integer within `range`; `what` names it in an error.
    #[inline(always)]
    pub(crate) fn integer(&mut self, what: &str, range: RangeInclusive<u32>) -> Result<u32, Error> {
        if let Some([blank, window @ ..]) = self.input[self.offset..].first_chunk::<9>()
            && is_blank(blank)
            && let Some((value, digits)) = short_integer(window)
            && range.contains(&value)
        {
            self.offset += 1 + digits;
            return Ok(value);
        }
        // Working on a copy lets a caller's loop keep its own reader in registers.
        let mut copy = *self;
        let value = copy.any_integer(what, range);
        self.offset = copy.offset;
        value
    }

    #[inline(never)]
    fn any_integer(&mut self, what: &str, range: RangeInclusive<u32>) -> Result<u32, Error> {
        let token = self.token();
        let value = str::from_utf8(token).ok().and_then(|t| t.parse().ok());
        value.filter(|value| range.contains(value)).ok_or_else(|| {
            let (least, greatest) = range.into_inner();
            self.unexpected(token, format_args!("{what} from {least} to {greatest}"))
        })
    }

    /// Checks that only whitespace is left.
    pub(crate) fn finish(mut self) -> Result<(), Error> {
        match self.token() {
            [] => Ok(()),
            extra => Err(self.unexpected(extra, "the end of the input")),
        }
    }
}

#[inline(always)]
fn is_blank(byte: &u8) -> bool {
    byte.is_ascii_whitespace()
}

/// The value and length of one to seven digits followed by a blank. The digits are converted
/// together, because a loop over them mispredicts its end on almost every shuffled label.
#[inline(always)]
fn short_integer(window: &[u8; 8]) -> Option<(u32, usize)> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let values = u64::from_le_bytes(*window) ^ (EACH_BYTE * u64::from(b'0'));
    // A carry between bytes starts at a byte that is no digit, so the first mark is exact.
    let above_nine = (values.wrapping_add(EACH_BYTE * (0x80 - 10)) | values) & (EACH_BYTE * 0x80);
    let digits = above_nine.trailing_zeros() as usize / 8;
    if digits == 0 || !is_blank(window.get(digits)?) {
        return None;
    }
    let ones = values << (64 - 8 * digits);
    let hundreds = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let myriads = (hundreds * 100 + (hundreds >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((myriads * 10_000 + (myriads >> 32)) as u32, digits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fast_path_agrees_with_the_standard_parser_whatever_byte_is_where() {
        for digits in 1..=10 {
            for place in 0..=digits {
                for byte in 0..=u8::MAX {
                    let mut input = [b" ", &b"9989796909"[..digits], b"\n99999999"].concat();
                    input[1 + place] = byte;
                    let (mut fast, mut plain) = (Reader::new(&input), Reader::new(&input));
                    let expected = plain.any_integer("x", 0..=u32::MAX);
                    assert_eq!(fast.integer("x", 0..=u32::MAX), expected);
                    assert_eq!(fast.offset, plain.offset);
                }
            }
        }
    }
}
