//! Text in quotes, and alphabets. A backslash makes the next character stand for itself.

use crate::model::Letters;
use crate::syntax::{Form, Node, Parsed, fail_with};

/// Each character, and whether it was escaped.
pub(super) fn characters(text: &str, node: &Node) -> Parsed<Vec<(char, bool)>> {
    let mut characters = Vec::new();
    let mut rest = text.chars();
    while let Some(first) = rest.next() {
        let escaped = first == '\\';
        let c = escaped.then(|| rest.next()).flatten().unwrap_or(first);
        if c.is_control() || escaped && c.is_alphanumeric() {
            let cause = "quotes cannot hold a control character, or an escape such as `\\n`";
            let help = "end a line with `;`, and write a backslash as `\\\\`";
            return fail_with(&node.span, cause, help);
        }
        characters.push((c, escaped));
    }
    Ok(characters)
}

pub(crate) fn unquote(text: &str, node: &Node) -> Parsed<String> {
    Ok(characters(text, node)?
        .into_iter()
        .map(|(c, _)| c)
        .collect())
}

/// An alphabet such as `"a-z0-9_"`. A dash makes a range between two letters or digits, and
/// between `!` and `~`.
pub(crate) fn alphabet(node: &Node) -> Parsed<Letters> {
    let refuse = |cause: &str, help: &str| fail_with(&node.span, cause, help);
    let Form::Text(text) = node.form else {
        let help =
            "write them like \"a-z\" or \".#\"; in a shell, put the whole spec in single quotes";
        return refuse("expected letters in quotes", help);
    };
    let mut typed = Vec::new();
    for (c, escaped) in characters(text, node)? {
        let c = if "−–—".contains(c) { '-' } else { c };
        if c.is_whitespace() {
            let help = "list the letters with nothing between them: \"ABC\"";
            return refuse("an alphabet cannot hold a space", help);
        }
        if !c.is_ascii() {
            let cause = format!("`{}` is not an ASCII character", c.escape_debug());
            return refuse(&cause, "an alphabet holds characters from `!` to `~`");
        }
        typed.push((c, escaped));
    }
    let has_letters = typed.iter().any(|(c, _)| c.is_alphanumeric());
    if has_letters && matches!(typed[..], [('[', false), .., (']', false)]) {
        let help = "write \"a-z\"; if `[` is one of the letters, write `\\[`";
        return refuse("an alphabet needs no brackets around it", help);
    }
    let class = |c: &char| [c.is_lowercase(), c.is_uppercase(), c.is_numeric()];
    let mut letters = Letters::default();
    let mut rest = &typed[..];
    while let [(first, _), after @ ..] = rest {
        rest = after;
        let mut last = first;
        if let [('-', false), (end, _), after @ ..] = after
            && (first.is_alphanumeric() && end.is_alphanumeric() || (*first, *end) == ('!', '~'))
        {
            if first > end || class(first) != class(end) {
                let help = "ranges look like \"a-zA-Z0-9\"; for a dash itself, write `\\-`";
                return refuse(&format!("`{first}-{end}` is not a range of letters"), help);
            }
            (last, rest) = (end, after);
        }
        (*first..=*last).for_each(|letter| letters.insert(letter as u8));
    }
    if typed.is_empty() {
        return refuse("the alphabet is empty", "write it like \"a-z\"");
    }
    for four in typed.windows(4) {
        if let [(first, _), ('.', false), ('.', false), (last, _)] = four {
            let help = format!("write \"{first}-{last}\"");
            return refuse("an alphabet's ranges take a dash", &help);
        }
    }
    Ok(letters)
}
