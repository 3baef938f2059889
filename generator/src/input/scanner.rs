//! Tokens and the whitespace between them, with a name for each way in which a layout goes wrong.

use super::InputError;
use crate::decimal::leading_digits;

/// A cause at a byte of the input. Its line is counted only if it is reported.
pub(super) struct Fault {
    pub(super) at: usize,
    pub(super) cause: String,
}

pub(super) type Scanned<T = ()> = Result<T, Box<Fault>>;

#[cold]
pub(super) fn fault<T>(at: usize, cause: impl Into<String>) -> Scanned<T> {
    Err(Box::new(Fault {
        at,
        cause: cause.into(),
    }))
}

/// Names the token that is expected. It is called only for a message.
pub(super) type Wanted<'a> = &'a dyn Fn() -> String;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spacing {
    Strict,
    /// Line breaks must be where the spec has them. This tells apart the branches of an either.
    Lines,
    Free,
}

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    pub(super) input: &'a [u8],
    pub(super) at: usize,
    pub(super) layout: Spacing,
    /// A token of this line has been read.
    mid_line: bool,
}

const CRLF: &str = "the line ends with CRLF, as on Windows, not with a line feed alone";

#[inline]
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<'a> Scanner<'a> {
    pub(super) fn new(input: &'a [u8], layout: Spacing) -> Scanned<Scanner<'a>> {
        let at = match input {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, ..] | [0, 1..=0x7f, ..] => {
                return fault(0, "the file is UTF-16, not plain text in UTF-8");
            }
            [0xef, 0xbb, 0xbf, ..] if layout == Spacing::Strict => {
                return fault(0, "the file starts with a byte-order mark (BOM)");
            }
            [0xef, 0xbb, 0xbf, ..] => 3,
            _ => 0,
        };
        Ok(Scanner {
            input,
            at,
            layout,
            mid_line: false,
        })
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.input.get(self.at).copied()
    }

    /// The most tokens that the rest could hold, or `wanted` if fewer: what is safe to reserve.
    pub(super) fn room(&self, wanted: u64) -> usize {
        wanted.min((self.input.len() - self.at) as u64 / 2 + 1) as usize
    }

    #[inline]
    fn skip(&mut self, line_breaks: bool) {
        while self
            .peek()
            .is_some_and(|byte| is_space(byte) && (line_breaks || byte != b'\n'))
        {
            self.at += 1;
        }
    }

    /// Whether only blanks are left on this line.
    pub(super) fn line_is_over(&self) -> bool {
        let mut ahead = *self;
        ahead.skip(false);
        ahead.peek().is_none_or(|byte| byte == b'\n')
    }

    /// The next token, wherever it is, and where it starts.
    pub(super) fn upcoming(&self) -> (usize, &'a [u8]) {
        let mut ahead = *self;
        ahead.skip(true);
        let rest = &self.input[ahead.at..];
        (
            ahead.at,
            &rest[..rest
                .iter()
                .position(|&byte| is_space(byte))
                .unwrap_or(rest.len())],
        )
    }

    /// Where the token starts that comes `index` tokens after byte `from`, or `from` if none has been read.
    pub(super) fn find_token(&self, from: usize, index: usize) -> usize {
        let mut ahead = Scanner { at: from, ..*self };
        for _ in 0..index {
            let (start, token) = ahead.upcoming();
            ahead.at = start + token.len();
        }
        Some(ahead.upcoming().0)
            .filter(|&start| start < self.at)
            .unwrap_or(from)
    }

    /// Moves to the start of a token.
    #[inline]
    fn approach(&mut self, wanted: Wanted) -> Scanned {
        let mid_line = std::mem::replace(&mut self.mid_line, true);
        let before = self.at;
        match self.layout {
            Spacing::Strict if mid_line && self.peek() != Some(b' ') => {
                return self.misplaced(before, mid_line, wanted);
            }
            Spacing::Strict => self.at += usize::from(mid_line),
            layout => self.skip(layout == Spacing::Free || !mid_line),
        }
        if self.peek().is_none_or(is_space) {
            return self.misplaced(before, mid_line, wanted);
        }
        Ok(())
    }

    /// Why no token follows byte `before` as it should.
    #[cold]
    fn misplaced(&mut self, before: usize, mid_line: bool, wanted: Wanted) -> Scanned {
        let at = std::mem::replace(&mut self.at, before);
        let found = match self.input.get(at) {
            _ if self.upcoming().1.is_empty() => "the end of the file",
            _ if self.line_is_over() && mid_line => "the end of the line",
            _ if self.line_is_over() => "an empty line",
            Some(b' ') if mid_line => "a second space",
            Some(b' ') => "a space at the start of the line",
            Some(b'\t') => "a tab",
            _ => "a control character",
        };
        fault(
            if self.layout == Spacing::Strict {
                at
            } else {
                before
            },
            format!("expected {}, found {found}", wanted()),
        )
    }

    #[inline]
    pub(super) fn word(&mut self, wanted: Wanted) -> Scanned<&'a [u8]> {
        self.approach(wanted)?;
        let (_, word) = self.upcoming();
        self.at += word.len();
        Ok(word)
    }

    /// A number with at most `digits` after the point, times 10^`digits`.
    #[inline]
    pub(super) fn number(&mut self, digits: u32, wanted: Wanted) -> Scanned<i64> {
        self.approach(wanted)?;
        let rest = &self.input[self.at..];
        let negative = rest[0] == b'-';
        let unsigned = &rest[usize::from(negative)..];
        let (magnitude, len) = leading_digits(unsigned);
        let plain = (1..=18).contains(&len) && (unsigned[0] != b'0' || len == 1 && !negative);
        if digits == 0 && plain && unsigned.get(len).is_none_or(|&byte| is_space(byte)) {
            self.at += len + usize::from(negative);
            return Ok(if negative {
                -(magnitude as i64)
            } else {
                magnitude as i64
            });
        }
        self.unusual_number(digits, wanted)
    }

    /// A real, a very long integer, or a mistake.
    fn unusual_number(&mut self, digits: u32, wanted: Wanted) -> Scanned<i64> {
        let (at, token) = self.upcoming();
        let refuse = |why: &str| {
            fault(
                at,
                format!("expected {}, found {}{why}", wanted(), quoted(token)),
            )
        };
        let unsigned = token
            .strip_prefix(b"-")
            .or(token.strip_prefix(b"+"))
            .unwrap_or(token);
        let (whole, len) = leading_digits(unsigned);
        let (fraction, places) = match &unsigned[len..] {
            _ if len == 0 => return refuse(""),
            [] => (0, 0),
            [b'.', rest @ ..]
                if digits > 0 && !rest.is_empty() && rest.iter().all(u8::is_ascii_digit) =>
            {
                leading_digits(rest)
            }
            _ => return refuse(""),
        };
        if places > digits as usize {
            return refuse(&format!(
                ", which has more than {digits} digits after the point"
            ));
        }
        let magnitude = i128::from(whole) * 10i128.pow(digits)
            + i128::from(fraction) * 10i128.pow(digits - places as u32);
        let Ok(number) = i64::try_from(if token[0] == b'-' {
            -magnitude
        } else {
            magnitude
        }) else {
            return refuse(", which does not fit in 64 bits");
        };
        match token[0] {
            _ if self.layout != Spacing::Strict => {}
            b'+' => return refuse(", which has a plus sign"),
            b'-' if number == 0 => return refuse(", a negative zero"),
            _ if len > 1 && unsigned[0] == b'0' => return refuse(", which has a leading zero"),
            _ => {}
        }
        self.at += token.len();
        Ok(number)
    }

    #[inline]
    pub(super) fn end_line(&mut self) -> Scanned {
        let mid_line = std::mem::replace(&mut self.mid_line, false);
        if self.peek() != Some(b'\n') {
            if self.layout == Spacing::Strict
                || self.layout == Spacing::Lines && mid_line && !self.line_is_over()
            {
                return self.unended(mid_line);
            }
            self.skip(false);
        }
        self.at += usize::from(self.peek() == Some(b'\n'));
        Ok(())
    }

    #[cold]
    fn unended(&self, mid_line: bool) -> Scanned {
        let line = if mid_line {
            "the end of the line"
        } else {
            "an empty line"
        };
        match self.input[self.at..] {
            [] if mid_line => fault(self.at, "the file has no final newline"),
            [] => fault(self.at, "expected an empty line, found the end of the file"),
            [b'\r', b'\n', ..] => fault(self.at, CRLF),
            [b'\r', ..] => fault(self.at, "a carriage return without a line feed"),
            _ if self.line_is_over() => fault(self.at, "a trailing space at the end of the line"),
            _ => fault(
                self.upcoming().0,
                format!("expected {line}, found {}", quoted(self.upcoming().1)),
            ),
        }
    }

    pub(super) fn end_file(&self) -> Scanned {
        match self.upcoming() {
            (_, []) if self.layout != Spacing::Strict || self.at == self.input.len() => Ok(()),
            (_, []) => fault(self.at, "an empty line at the end of the file"),
            (at, token) => fault(
                at,
                format!("expected the end of the file, found {}", quoted(token)),
            ),
        }
    }
}

/// A token for a message: clipped, and with nothing that a terminal would act on.
pub(super) fn quoted(token: &[u8]) -> String {
    const MOST: usize = 32;
    let shown = token[..token.len().min(MOST)].escape_ascii();
    format!("`{shown}{}`", if token.len() > MOST { "..." } else { "" })
}

impl Fault {
    pub(super) fn locate(self, input: &[u8]) -> InputError {
        let before = &input[..self.at];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        InputError {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: self.at - line_start + 1,
            cause: self.cause,
        }
    }
}
