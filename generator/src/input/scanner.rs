//! Reads tokens and the whitespace between them, and names each way in which that can be wrong.

use crate::decimal::leading_digits;

/// A cause at a byte of the input. Its line is counted only if it is reported.
pub(crate) struct Fault {
    pub(crate) at: usize,
    pub(crate) cause: String,
}

pub(crate) type Scanned<T = ()> = Result<T, Box<Fault>>;

#[cold]
pub(crate) fn fault<T>(at: usize, cause: impl Into<String>) -> Scanned<T> {
    let cause = cause.into();
    Err(Box::new(Fault { at, cause }))
}

/// Names the token that is expected. It is called only for a message.
pub(crate) type Wanted<'a> = &'a dyn Fn() -> String;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spacing {
    Strict,
    /// Line breaks must be where the spec has them. This tells apart the branches of an either.
    Lines,
    Free,
}

#[derive(Clone, Copy)]
pub(crate) struct Scanner<'a> {
    pub(crate) input: &'a [u8],
    pub(crate) at: usize,
    pub(crate) spacing: Spacing,
    /// A token of this line has been read.
    mid_line: bool,
}

const CRLF: &str = "the line ends with CRLF, as on Windows, not with a line feed alone";

#[inline]
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(input: &'a [u8], spacing: Spacing) -> Scanned<Scanner<'a>> {
        let at = match input {
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, ..] | [0, 1..=0x7f, ..] => {
                return fault(0, "the file is UTF-16, not plain text in UTF-8");
            }
            [0xef, 0xbb, 0xbf, ..] if spacing == Spacing::Strict => {
                return fault(0, "the file starts with a byte-order mark (BOM)");
            }
            [0xef, 0xbb, 0xbf, ..] => 3,
            _ => 0,
        };
        Ok(Scanner {
            input,
            at,
            spacing,
            mid_line: false,
        })
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.input.get(self.at).copied()
    }

    /// The most tokens that the rest could hold, or `wanted` if fewer: what is safe to reserve.
    pub(crate) fn room(&self, wanted: u64) -> usize {
        wanted.min((self.input.len() - self.at) as u64 / 2 + 1) as usize
    }

    #[inline]
    fn skip(&mut self, line_breaks: bool) {
        let is_skipped = |byte| is_space(byte) && (line_breaks || byte != b'\n');
        while self.peek().is_some_and(is_skipped) {
            self.at += 1;
        }
    }

    /// Whether only blanks are left on this line.
    pub(crate) fn line_is_over(&self) -> bool {
        let mut ahead = *self;
        ahead.skip(false);
        ahead.peek().is_none_or(|byte| byte == b'\n')
    }

    /// The next token, wherever it is, and where it starts.
    pub(crate) fn upcoming(&self) -> (usize, &'a [u8]) {
        let mut ahead = *self;
        ahead.skip(true);
        let rest = &self.input[ahead.at..];
        let len = rest.iter().position(|&byte| is_space(byte));
        (ahead.at, &rest[..len.unwrap_or(rest.len())])
    }

    /// How many tokens are left on this line. Free spacing may skip empty lines to find `some`.
    pub(crate) fn tokens_on_line(&self, some: bool) -> usize {
        let mut ahead = *self;
        ahead.skip(some && !self.mid_line && self.spacing != Spacing::Strict);
        let rest = &self.input[ahead.at..];
        let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        line.split(|&byte| is_space(byte))
            .filter(|token| !token.is_empty())
            .count()
    }

    /// Where token number `index` after byte `from` starts. `from` itself if that token is unread.
    pub(crate) fn find_token(&self, from: usize, index: usize) -> usize {
        let mut ahead = Scanner { at: from, ..*self };
        for _ in 0..index {
            let (start, token) = ahead.upcoming();
            ahead.at = start + token.len();
        }
        let (start, _) = ahead.upcoming();
        if start < self.at { start } else { from }
    }

    /// Moves to the start of a token.
    #[inline]
    fn approach(&mut self, wanted: Wanted) -> Scanned {
        let mid_line = std::mem::replace(&mut self.mid_line, true);
        let before = self.at;
        match self.spacing {
            Spacing::Strict if mid_line && self.peek() != Some(b' ') => {
                return self.misplaced(before, mid_line, wanted);
            }
            Spacing::Strict => self.at += usize::from(mid_line),
            spacing => self.skip(spacing == Spacing::Free || !mid_line),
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
        let is_strict = self.spacing == Spacing::Strict;
        let cause = format!("expected {}, found {found}", wanted());
        fault(if is_strict { at } else { before }, cause)
    }

    #[inline]
    pub(crate) fn word(&mut self, wanted: Wanted) -> Scanned<&'a [u8]> {
        self.approach(wanted)?;
        let (_, word) = self.upcoming();
        self.at += word.len();
        Ok(word)
    }

    /// A number with at most `digits` after the point, times 10^`digits`.
    #[inline(always)]
    pub(crate) fn number(&mut self, digits: u32, wanted: Wanted) -> Scanned<i64> {
        self.approach(wanted)?;
        let rest = &self.input[self.at..];
        let negative = rest[0] == b'-';
        let unsigned = &rest[usize::from(negative)..];
        let (magnitude, len) = leading_digits(unsigned);
        let plain = (1..=18).contains(&len) && (unsigned[0] != b'0' || len == 1 && !negative);
        if digits == 0 && plain && unsigned.get(len).is_none_or(|&byte| is_space(byte)) {
            self.at += len + usize::from(negative);
            return Ok(magnitude as i64 * if negative { -1 } else { 1 });
        }
        self.unusual_number(digits, wanted)
    }

    /// A real, a very long integer, or a mistake.
    fn unusual_number(&mut self, digits: u32, wanted: Wanted) -> Scanned<i64> {
        let (at, token) = self.upcoming();
        let refuse = |why: &str| {
            let cause = format!("expected {}, found {}{why}", wanted(), quoted(token));
            fault(at, cause)
        };
        let unsigned = &token[usize::from(b"+-".contains(&token[0]))..];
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
            let why = format!(", which has more than {digits} digits after the point");
            return refuse(&why);
        }
        let magnitude = i128::from(whole) * 10i128.pow(digits)
            + i128::from(fraction) * 10i128.pow(digits - places as u32);
        let sign = if token[0] == b'-' { -1 } else { 1 };
        let Ok(number) = i64::try_from(sign * magnitude) else {
            return refuse(", which does not fit in 64 bits");
        };
        match token[0] {
            _ if self.spacing != Spacing::Strict => {}
            b'+' => return refuse(", which has a plus sign"),
            // `printf` writes a real that is just below zero as `-0.000`.
            b'-' if number == 0 && places == 0 => return refuse(", a negative zero"),
            _ if len > 1 && unsigned[0] == b'0' => return refuse(", which has a leading zero"),
            _ => {}
        }
        self.at += token.len();
        Ok(number)
    }

    #[inline]
    pub(crate) fn end_line(&mut self) -> Scanned {
        let mid_line = std::mem::replace(&mut self.mid_line, false);
        if self.peek() != Some(b'\n') {
            if self.spacing == Spacing::Strict
                || self.spacing == Spacing::Lines && mid_line && !self.line_is_over()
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
        let (at, token) = self.upcoming();
        let found = |line: &str| fault(at, format!("expected {line}, found {}", quoted(token)));
        let cause = match self.input[self.at..] {
            [] if mid_line => "the file has no final newline",
            [] => "expected an empty line, found the end of the file",
            [b'\r', b'\n', ..] => CRLF,
            [b'\r', ..] => "a carriage return without a line feed",
            _ if self.line_is_over() => "a trailing space at the end of the line",
            _ if mid_line => return found("the end of the line"),
            _ => return found("an empty line"),
        };
        fault(self.at, cause)
    }

    pub(crate) fn end_file(&self) -> Scanned {
        match self.upcoming() {
            (_, []) if self.spacing != Spacing::Strict || self.at == self.input.len() => Ok(()),
            (_, []) => fault(self.at, "an empty line at the end of the file"),
            (at, token) => {
                let cause = format!("expected the end of the file, found {}", quoted(token));
                fault(at, cause)
            }
        }
    }
}

/// A token for a message: shortened, and with control characters escaped.
pub(crate) fn quoted(token: &[u8]) -> String {
    const MOST: usize = 32;
    let shown = token[..token.len().min(MOST)].escape_ascii();
    format!("`{shown}{}`", if token.len() > MOST { "..." } else { "" })
}
