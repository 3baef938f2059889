//! Warnings about numbers that are legal, but that probably lost something when they were pasted
//! from a statement.

use super::SpecError;
use super::lexer::{Token, tokens};
use crate::model::{Op, Spec};

/// 2^30, 2^31 and so on, without the superscript.
const POWERS_OF_TWO: [&str; 7] = ["230", "231", "232", "260", "262", "263", "264"];

const COMMA_HELP: &str = "write a decimal point as `.`; between items, put a space after the comma";

impl Spec {
    /// The numbers in this spec that probably do not mean what their author meant, such as `105`
    /// for 10^5, or `100.000` for 100000.
    pub fn warnings(&self) -> Vec<SpecError> {
        let source = self.source();
        let tokens = tokens(source).unwrap_or_default();
        let mut warnings = Vec::new();
        // For each open bracket, whether it is within the arguments of a real.
        let mut brackets = Vec::new();
        let mut before = Token::Break;
        for (at, (token, span)) in tokens.iter().enumerate() {
            let in_real = brackets.last() == Some(&true);
            match token {
                Token::Open => {
                    brackets.push(in_real || matches!(before, Token::Name("real" | "reals")))
                }
                Token::Close => _ = brackets.pop(),
                Token::Text(text @ ("a-z" | "A-Z" | "0-9" | "a-zA-Z"))
                    if brackets.is_empty() && before == Token::Colon =>
                {
                    let cause = format!("this is the fixed text `{text}`, and not a letter");
                    warnings.push(
                        SpecError::new(span, cause)
                            .help(format!("for one letter, write `string(1, \"{text}\")`")),
                    );
                }
                Token::Number(_) => {
                    let (text, after) = (&source[span.clone()], tokens[at + 1].0);
                    let follows_digit = source[..span.start]
                        .strip_suffix(',')
                        .is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
                    let is_decimal_comma =
                        follows_digit && brackets.is_empty() && !starts_range(&tokens[at..]);
                    let doubt = match is_decimal_comma {
                        true => Some((
                            format!("the comma before `{text}` starts a new item"),
                            COMMA_HELP.to_owned(),
                        )),
                        false => doubt(text, [before, after], in_real),
                    };
                    let warning = |(cause, help)| SpecError::new(span, cause).help(help);
                    warnings.extend(doubt.map(warning));
                }
                _ => {}
            }
            before = *token;
        }
        warnings
    }
}

/// Whether the item that starts with these tokens is a range.
fn starts_range<T>(tokens: &[(Token, T)]) -> bool {
    let item = tokens.iter().map(|(token, _)| token);
    item.take_while(|token| !matches!(token, Token::Comma | Token::Break | Token::CloseBlock))
        .any(|token| *token == Token::Dots)
}

/// What is doubtful about a number between two tokens, and what to write.
fn doubt(text: &str, neighbours: [Token; 2], in_real: bool) -> Option<(String, String)> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let lost = |base: &str, exponent: &str| {
        (
            format!("`{text}` may be {base}^{exponent} without its superscript"),
            format!("write `{base}^{exponent}`, or `{text}e0` if you mean {text}"),
        )
    };
    let is_factor = neighbours[0] == Token::Operator(Op::Multiply);
    if neighbours.contains(&Token::Operator(Op::Power)) && !text.contains('.') {
        return None;
    }
    if let Some(exponent) = text.strip_prefix("10")
        && !exponent.starts_with('0')
        && let Ok(power) = exponent.parse::<u32>()
        && ((3..=18).contains(&power) || power == 2 && is_factor)
    {
        return Some(lost("10", exponent));
    }
    if POWERS_OF_TWO.contains(&text) {
        return Some(lost("2", &text[1..]));
    }
    match text.split_once(['.', 'e', 'E']) {
        Some((whole, group))
            if group.len() == 3 && is_digits(group) && text.contains('.') && !in_real =>
        {
            Some((
                format!("`{text}` is {whole}, because the dot is a decimal point"),
                format!("for thousands, write `{whole}{group}` or `{whole}_{group}`"),
            ))
        }
        Some(("10", exponent)) if !text.contains('.') => Some((
            format!("`{text}` is ten times 10^{exponent}"),
            format!("10^{exponent} is `1e{exponent}`"),
        )),
        None if text.len() == 3 && text.starts_with('0') => Some((
            format!("`{text}` is a number of its own"),
            "write thousands as `200000` or `200_000`".to_owned(),
        )),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::Spec;

    #[test]
    fn a_number_that_was_damaged_by_pasting_gets_a_warning_or_an_error() {
        for (source, expected) in [
            ("n: 1..2⋅105", "`10^5`"),
            ("ints(3, -109..9)", "`10^9`"),
            ("x: 1..1018", "`10^18`"),
            ("x: 1..5*102", "`10^2`"),
            ("x: 0..231-1", "`2^31`"),
            ("real(0..106)", "`10^6`"),
            ("n: 1..100.000", "`100000`"),
            ("real(0..1), n: 1..min(7, 2.000)", "`2000`"),
            ("n: 1..10e5", "`1e5`"),
            ("n: 1..200, 000", "`200_000`"),
            ("n: 1..2,5e5", "decimal point"),
            ("n: 1..1.000.000", "`200_000`"),
            ("n: 1..2.500", "`200_000`"),
            ("n: 1..200 000", "`200_000`"),
            ("n: 1..200\u{202f}000", "`200_000`"),
            ("n: 1..200'000", "`200_000`"),
        ] {
            let said = Spec::parse(source).map_or_else(|error| vec![error], |spec| spec.warnings());
            assert!(
                said.len() == 1 && said[0].to_string().contains(expected),
                "{source}: {said:?}"
            );
        }
    }

    #[test]
    fn ordinary_numbers_get_no_warning() {
        let source = "n: 1..100, 0..101,1..1000, 1024, 105e0, 2.500e3, 1..105^2, 10^5; reals(n, 0..1.000); grid(2,5,\"105\")";
        assert_eq!(Spec::parse(source).unwrap().warnings(), []);
        for (spec, _) in crate::examples::from_manual() {
            assert_eq!(spec.warnings(), []);
        }
    }
}
