//! Splits a spec into tokens. Curly quotes, long dashes and signs such as `≤` are read as ASCII.

use super::{Decimal, Parsed, Relation, fail, fail_with};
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
    OpenIndex,
    CloseIndex,
    /// `=`, or with an operator, `+=`.
    Assign(Option<Op>),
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
    (&["+="], Token::Assign(Some(Op::Add))),
    (&["-="], Token::Assign(Some(Op::Subtract))),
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
    (&["="], Token::Assign(None)),
    (&["∈"], Token::Name("in")),
    (&["["], Token::OpenIndex),
    (&["]"], Token::CloseIndex),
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
    (&["\\n"], "end a line with `;`"),
    (&["\0"], "the text seems to be UTF-16; save it as UTF-8"),
    (
        &["⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"],
        "write a power as `n^2`, `10^5` or `1e5`",
    ),
];

const QUOTES: [&[char]; 2] = [&['"', '“', '”', '„'], &['\'', '‘', '’']];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The tokens of `source`, of which the last is [`Token::End`].
pub(super) fn tokens(source: &str) -> Parsed<Vec<(Token<'_>, Span)>> {
    let mut tokens: Vec<(Token, Span)> = Vec::new();
    let (mut brackets, mut in_set) = (0usize, false);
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
                Token::Open | Token::OpenIndex => brackets += 1,
                Token::Close | Token::CloseIndex => brackets = brackets.saturating_sub(1),
                Token::OpenBlock if !in_set && starts_set(&tokens) => {
                    (brackets, in_set) = (brackets + 1, true)
                }
                Token::CloseBlock if in_set => {
                    (brackets, in_set) = (brackets.saturating_sub(1), false)
                }
                Token::Number(_) => refuse_thousands(source, at..at + len, brackets)?,
                _ => {}
            }
            tokens.push((token, at..at + len));
            at += len;
        }
    }
    let last = tokens.iter().rfind(|(token, _)| *token != Token::Break);
    let end = last.map_or(0, |(_, span)| span.end);
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

/// Whether a `{` after these tokens can only open a set, and not a block.
fn starts_set(before: &[(Token, Span)]) -> bool {
    match before {
        [.., (Token::Colon | Token::Comma | Token::Open, _)] => true,
        [.., (operand, _), (Token::Name("in"), _)] => {
            matches!(operand, Token::Name(_) | Token::Close | Token::CloseIndex)
        }
        _ => false,
    }
}

/// The token at `at`, and its length.
fn token(source: &str, at: usize, first: char) -> Parsed<(Token<'_>, usize)> {
    let rest = &source[at..];
    if first.is_ascii_digit() {
        return number(rest, at);
    }
    if first.is_alphabetic() || first == '_' {
        let in_name = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
        let len = rest.len() - rest.trim_start_matches(in_name).len();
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
    if let Some(quotes) = QUOTES.iter().find(|quotes| quotes.contains(&first)) {
        return text(rest, at, quotes);
    }
    if let Some((help, len)) = spelled(FOREIGN, rest) {
        let cause = format!("unexpected `{}`", rest[..len].replace('\0', "\\0"));
        return fail_with(&(at..at + len), cause, help);
    }
    if let Some(sign) = spelled(SIGNS, rest) {
        return Ok(sign);
    }
    let span = at..at + first.len_utf8();
    let cause = format!("unexpected `{}`", first.escape_debug());
    let help = match first {
        '.' => "a range has two dots, as in `1..n`, and a real starts with a digit",
        '|' => {
            "the length of a word is `len(s)`, an absolute value is `abs(x)`, and a choice of values is `{0, 1}`"
        }
        _ => return fail(&span, cause),
    };
    fail_with(&span, cause, help)
}

fn spelled<T: Copy>(table: &[(&[&str], T)], rest: &str) -> Option<(T, usize)> {
    table.iter().find_map(|(spellings, meaning)| {
        let spelling = spellings.iter().find(|&sign| rest.starts_with(sign))?;
        Some((*meaning, spelling.len()))
    })
}

fn text<'a>(rest: &'a str, at: usize, quotes: &[char]) -> Parsed<(Token<'a>, usize)> {
    let start = rest.ceil_char_boundary(1);
    let mut escaped = false;
    let after_quote = rest.char_indices().skip(1);
    for (index, c) in after_quote.take_while(|(_, c)| !LINE_ENDS.contains(c)) {
        if !escaped && quotes.contains(&c) {
            return Ok((Token::Text(&rest[start..index]), index + c.len_utf8()));
        }
        escaped = !escaped && c == '\\';
    }
    let help = "close it on the same line; a backslash in quotes is `\\\\`";
    fail_with(&(at..at + start), "this quote is never closed", help)
}

fn number(rest: &str, at: usize) -> Parsed<(Token<'_>, usize)> {
    // Where the digits end, if `prefix` and a digit stand at `from`.
    let digits_after = |from: usize, prefix: &str| {
        let digits = rest[from..].strip_prefix(prefix)?;
        let after = digits.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
        digits
            .starts_with(|c: char| c.is_ascii_digit())
            .then_some(rest.len() - after.len())
    };
    let point = digits_after(0, "").unwrap_or(0);
    let mantissa = digits_after(point, ".").unwrap_or(point);
    let mut marks = ["e", "E", "e+", "E+", "e-", "E-"].into_iter();
    let len = marks
        .find_map(|mark| digits_after(mantissa, mark))
        .unwrap_or(mantissa);
    let span = at..at + len;
    if rest[len..].starts_with(|c: char| c.is_alphabetic() || c == '(') {
        let factor = rest[len..].split(|c: char| !c.is_alphanumeric()).next();
        let factor = factor.filter(|name| !name.is_empty()).unwrap_or("(...)");
        let help = match factor.strip_prefix(['x', 'X']) {
            Some("10") => format!("to multiply, write `{}*10`", &rest[..len]),
            _ => format!("to multiply, write `{}*{factor}`", &rest[..len]),
        };
        return fail_with(&span, "a number runs into what follows it", help);
    }
    let places = rest[point..mantissa].replace(['_', '.'], "").len() as i32;
    let digits = rest[..mantissa].replace(['_', '.'], "").parse().ok();
    let exponent = rest.get(mantissa + 1..len).unwrap_or("0").parse::<i32>();
    let (Some(digits), Ok(exponent)) = (digits, exponent) else {
        let help = "a number has at most 38 digits";
        return fail_with(&span, "this number overflows", help);
    };
    let exponent = exponent.saturating_sub(places);
    Ok((Token::Number(Decimal { digits, exponent }), len))
}

/// Refuses a separator of thousands. `n: 1..200,000` would otherwise be read as two items.
fn refuse_thousands(source: &str, number: Span, brackets: usize) -> Parsed<()> {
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
        let span = number.start..source.len() - after.len();
        let help = "write `200000`, `200_000` or `2e5`; between items, put a space after the comma";
        return fail_with(&span, format!("a {name} inside a number"), help);
    }
    Ok(())
}
