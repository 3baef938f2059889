//! What quotes hold: an alphabet or fixed text. A backslash makes the next character stand for itself.

use super::Resolved;
use crate::model::Letters;
use crate::syntax::{Form, Node, SpecError};

/// Each character, and whether it was escaped.
fn characters(text: &str, node: &Node) -> Resolved<Vec<(char, bool)>> {
    let mut characters = Vec::new();
    let mut rest = text.chars();
    while let Some(first) = rest.next() {
        let escaped = first == '\\';
        let c = if escaped {
            rest.next().unwrap_or(first)
        } else {
            first
        };
        if c.is_control() || escaped && c.is_alphanumeric() {
            let error = SpecError::new(
                &node.span,
                "quotes cannot hold a control character, or an escape such as `\\n`",
            );
            return Err(error.help("end a line with `;`, and write a backslash as `\\\\`"));
        }
        characters.push((c, escaped));
    }
    Ok(characters)
}

/// Fixed text, with single spaces between its words.
pub(super) fn literal(text: &str, node: &Node) -> Resolved<String> {
    let text: String = characters(text, node)?
        .into_iter()
        .map(|(c, _)| c)
        .collect();
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// An alphabet such as `"a-z0-9_"`. A dash between two letters or digits, or between `!` and `~`, is a range.
pub(super) fn letters(node: &Node) -> Resolved<Letters> {
    let refuse = |cause: String, help: &str| Err(SpecError::new(&node.span, cause).help(help));
    let Form::Text(text) = node.form else {
        return refuse(
            "expected letters in quotes".into(),
            "write them like \"a-z\" or \".#\"; in a shell, put the whole spec in single quotes",
        );
    };
    let mut typed = Vec::new();
    for (c, escaped) in characters(text, node)? {
        let c = if matches!(c, '−' | '–' | '—') {
            '-'
        } else {
            c
        };
        if c.is_whitespace() {
            return refuse(
                "an alphabet cannot hold a space".into(),
                "list the letters with nothing between them: \"ABC\"",
            );
        }
        if !c.is_ascii() {
            return refuse(
                format!("`{}` is not an ASCII character", c.escape_debug()),
                "an alphabet holds characters from `!` to `~`",
            );
        }
        typed.push((c as u8, escaped));
    }
    if let [(b'[', false), .., (b']', false)] = typed[..]
        && typed
            .iter()
            .any(|(letter, _)| letter.is_ascii_alphanumeric())
    {
        return refuse(
            "an alphabet needs no brackets around it".into(),
            "write \"a-z\"; if `[` is one of the letters, write `\\[`",
        );
    }
    let classes = [
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
        u8::is_ascii_digit,
    ];
    let mut letters = Letters::default();
    let mut rest = &typed[..];
    while let [(first, _), after @ ..] = rest {
        rest = after;
        let mut last = first;
        if let [(b'-', false), (end, _), after @ ..] = after
            && (first.is_ascii_alphanumeric() && end.is_ascii_alphanumeric()
                || (*first, *end) == (b'!', b'~'))
        {
            if first > end || classes.iter().any(|class| class(first) != class(end)) {
                let cause = format!(
                    "`{}-{}` is not a range of letters",
                    *first as char, *end as char
                );
                return refuse(
                    cause,
                    "ranges look like \"a-zA-Z0-9\"; for a dash itself, write `\\-`",
                );
            }
            (last, rest) = (end, after);
        }
        (*first..=*last).for_each(|letter| letters.insert(letter));
    }
    if typed.is_empty() {
        return refuse("the alphabet is empty".into(), "write it like \"a-z\"");
    }
    if let Some(dots) = typed
        .windows(4)
        .find(|four| matches!(four, [_, (b'.', false), (b'.', false), _]))
    {
        return refuse(
            "an alphabet's ranges take a dash".into(),
            &format!("write \"{}-{}\"", dots[0].0 as char, dots[3].0 as char),
        );
    }
    Ok(letters)
}
