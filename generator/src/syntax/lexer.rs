//! Splits a spec into tokens. Quotes, dashes and signs pasted from a statement count as their ASCII twins.

use super::{Decimal, Relation, SpecError};
use crate::model::{Op, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(Decimal),
    Name(&'a str),
    Text(&'a str),
    Operator(Op),
    Relation(Relation),
    Not,
    Repeat,
    Either,
    Require,
    Dots,
    Colon,
    Comma,
    Open,
    Close,
    OpenBlock,
    CloseBlock,
    /// A `;`, or a line break outside brackets.
    Break,
    End,
}

const fn relation(op: Op, swapped: bool) -> Token<'static> {
    Token::Relation(Relation { op, swapped })
}

/// A spelling comes before any that is a prefix of it.
const SIGNS: &[(&[&str], Token)] = &[
    (&["..=", ".."], Token::Dots),
    (&["**", "^"], Token::Operator(Op::Power)),
    (&["+"], Token::Operator(Op::Add)),
    (&["-", "−", "–", "—"], Token::Operator(Op::Subtract)),
    (&["*", "×", "·", "⋅"], Token::Operator(Op::Multiply)),
    (&["/"], Token::Operator(Op::Divide)),
    (&["%"], Token::Operator(Op::Remainder)),
    (&["&&"], Token::Operator(Op::And)),
    (&["||"], Token::Operator(Op::Or)),
    (&["=="], relation(Op::Equal, false)),
    (&["!=", "≠"], relation(Op::NotEqual, false)),
    (&["<=", "≤", "⩽"], relation(Op::AtMost, false)),
    (&[">=", "≥", "⩾"], relation(Op::AtMost, true)),
    (&["<"], relation(Op::Less, false)),
    (&[">"], relation(Op::Less, true)),
    (&["!"], Token::Not),
    (&[":"], Token::Colon),
    (&[","], Token::Comma),
    (&["("], Token::Open),
    (&[")"], Token::Close),
    (&["{"], Token::OpenBlock),
    (&["}"], Token::CloseBlock),
    (&[";", "\n", "\r"], Token::Break),
];

/// Signs of other notations, and what to write here.
const FOREIGN: &[(&[&str], &str)] = &[
    (&["...", "…"], "a range has two dots: `1..n`"),
    (
        &["//", "/*"],
        "a comment starts with `#`, and `/` already rounds down",
    ),
    (&["<<"], "write a power of two as `2^k`"),
    (
        &["[", "]"],
        "write a range as `1..n`, and an array as `ints(n, 1..1e9)`; an element has no index",
    ),
    (&["\\n"], "end a line with `;`"),
    (&["\0"], "the text seems to be UTF-16; save it as UTF-8"),
    (
        &["⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"],
        "write a power as `10^5` or `1e5`",
    ),
];

const DOUBLE_QUOTES: &[char] = &['"', '“', '”', '„'];
const SINGLE_QUOTES: &[char] = &['\'', '‘', '’'];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The tokens of `source`, of which the last is [`Token::End`].
pub(super) fn tokens(source: &str) -> Result<Vec<(Token<'_>, Span)>, SpecError> {
    let mut tokens: Vec<(Token, Span)> = Vec::new();
    let mut brackets = 0usize;
    let mut at = 0;
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        let blank = first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}');
        if first == '#' {
            at += rest.find(LINE_ENDS).unwrap_or(rest.len());
        } else if blank && (brackets > 0 || !LINE_ENDS.contains(&first)) {
            at += first.len_utf8();
        } else {
            let (token, len) = token(source, at, first)?;
            match token {
                Token::Open => brackets += 1,
                Token::Close => brackets = brackets.saturating_sub(1),
                Token::Number(_) => refuse_thousands(source, at..at + len, brackets)?,
                _ => {}
            }
            tokens.push((token, at..at + len));
            at += len;
        }
    }
    let end = tokens
        .iter()
        .rfind(|(token, _)| *token != Token::Break)
        .map_or(0, |(_, span)| span.end);
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

/// The token at `at`, and its length.
fn token(source: &str, at: usize, first: char) -> Result<(Token<'_>, usize), SpecError> {
    let rest = &source[at..];
    if first.is_ascii_digit() {
        return number(rest, at);
    }
    if first.is_alphabetic() || first == '_' {
        let len = rest
            .find(|c: char| !(c.is_alphabetic() || c.is_ascii_digit() || c == '_'))
            .unwrap_or(rest.len());
        let token = match &rest[..len] {
            "and" => Token::Operator(Op::And),
            "or" => Token::Operator(Op::Or),
            "not" => Token::Not,
            "repeat" => Token::Repeat,
            "either" => Token::Either,
            "require" => Token::Require,
            name => Token::Name(name),
        };
        return Ok((token, len));
    }
    if let Some(quotes) = [DOUBLE_QUOTES, SINGLE_QUOTES]
        .into_iter()
        .find(|quotes| quotes.contains(&first))
    {
        return text(rest, at, quotes);
    }
    if let Some((help, len)) = spelled(FOREIGN, rest) {
        let cause = format!("unexpected `{}`", rest[..len].replace('\0', "\\0"));
        return Err(SpecError::new(&(at..at + len), cause).help(help));
    }
    spelled(SIGNS, rest).ok_or_else(|| {
        let cause = format!("unexpected `{}`", first.escape_debug());
        let error = SpecError::new(&(at..at + first.len_utf8()), cause);
        match first {
            '=' => error.help("name an item with `n: 1..10`, and compare with `==`"),
            '.' => error.help("a range has two dots, as in `1..n`, and a real starts with a digit"),
            '|' => error.help("the length of a word is `len(s)`"),
            _ => error,
        }
    })
}

fn spelled<T: Copy>(table: &[(&[&str], T)], rest: &str) -> Option<(T, usize)> {
    table.iter().find_map(|(spellings, meaning)| {
        let spelling = spellings
            .iter()
            .find(|&spelling| rest.starts_with(spelling))?;
        Some((*meaning, spelling.len()))
    })
}

fn text<'a>(rest: &'a str, at: usize, quotes: &[char]) -> Result<(Token<'a>, usize), SpecError> {
    let start = rest.ceil_char_boundary(1);
    let mut escaped = false;
    for (index, c) in rest
        .char_indices()
        .skip(1)
        .take_while(|(_, c)| !LINE_ENDS.contains(c))
    {
        if !escaped && quotes.contains(&c) {
            return Ok((Token::Text(&rest[start..index]), index + c.len_utf8()));
        }
        escaped = !escaped && c == '\\';
    }
    Err(
        SpecError::new(&(at..at + start), "this quote is never closed")
            .help("close it on the same line; a backslash in quotes is `\\\\`"),
    )
}

fn number(rest: &str, at: usize) -> Result<(Token<'_>, usize), SpecError> {
    // The end of `prefix` and the digits after it, if they stand at `from`.
    let digits_after = |from: usize, prefix: &str| {
        let digits = rest[from..]
            .strip_prefix(prefix)
            .filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))?;
        Some(
            rest.len()
                - digits
                    .trim_start_matches(|c: char| c.is_ascii_digit() || c == '_')
                    .len(),
        )
    };
    let point = digits_after(0, "").unwrap_or(0);
    let mantissa = digits_after(point, ".").unwrap_or(point);
    let marks = ["e", "E", "e+", "E+", "e-", "E-"];
    let len = marks
        .iter()
        .find_map(|mark| digits_after(mantissa, mark))
        .unwrap_or(mantissa);
    let span = at..at + len;
    if rest[len..].starts_with(|c: char| c.is_alphabetic() || c == '(') {
        return Err(SpecError::new(&span, "a number runs into what follows it")
            .help(format!("to multiply, write `{}*`", &rest[..len])));
    }
    let places = rest[point..mantissa]
        .bytes()
        .filter(u8::is_ascii_digit)
        .count() as i32;
    let digits = rest[..mantissa].replace(['_', '.'], "").parse().ok();
    let exponent = if len == mantissa {
        Some(0)
    } else {
        rest[mantissa + 1..len].parse::<i16>().ok()
    };
    match digits.zip(exponent) {
        Some((digits, exponent)) => Ok((
            Token::Number(Decimal {
                digits,
                exponent: i32::from(exponent) - places,
            }),
            len,
        )),
        None => {
            Err(SpecError::new(&span, "this number overflows")
                .help("a number has at most 38 digits"))
        }
    }
}

/// Refuses a separator of thousands. `n: 1..200,000` would otherwise be read as two items.
fn refuse_thousands(source: &str, number: Span, brackets: usize) -> Result<(), SpecError> {
    let mut rest = source[number.end..].chars();
    let (separator, group) = (rest.next().unwrap_or('\n'), rest.as_str());
    let name = match separator {
        ',' => "comma",
        '.' => "second dot",
        '\'' | '’' => "quote",
        _ if separator.is_whitespace() && !LINE_ENDS.contains(&separator) => "space",
        _ => return Ok(()),
    };
    let after = group.trim_start_matches(|c: char| c.is_ascii_digit());
    let starts_item = separator == ',' && (brackets > 0 || after.starts_with(".."));
    if group.len() - after.len() == 3 && (group.starts_with('0') || !starts_item) {
        let error = SpecError::new(
            &(number.start..source.len() - after.len()),
            format!("a {name} inside a number"),
        );
        return Err(error.help(
            "write `200000`, `200_000` or `2e5`; between items, put a space after the comma",
        ));
    }
    Ok(())
}
