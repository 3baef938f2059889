//! The numbers that a program's source names. Its bugs lie at those sizes and values.

/// A source with a table of numbers has too many to try.
const MOST: usize = 64;

/// The different numbers above 2, in the order of the text. `1e9 + 7`, `10**9` and `1 << 20` are
/// worked out, and a character stands for its code.
pub(crate) fn constants(source: &str) -> Vec<i64> {
    let (mut found, mut rest) = (Vec::new(), source);
    while let Some(first) = rest.chars().next().filter(|_| found.len() < MOST) {
        let mut numbers = Vec::new();
        if let [b'\'' | b'"', letter, end, ..] = *rest.as_bytes()
            && end == first as u8
        {
            numbers.push(i64::from(letter));
            rest = &rest[3..];
        } else if let Some((number, after)) = literal(rest) {
            rest = fold(number, after, &mut numbers);
        } else {
            let end = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
            rest = &rest[end.max(first.len_utf8())..];
        }
        for number in numbers {
            if number > 2 && !found.contains(&number) {
                found.push(number);
            }
        }
    }
    found
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A number at the start of the text, and what follows it.
fn literal(text: &str) -> Option<(i64, &str)> {
    text.starts_with(|c: char| c.is_ascii_digit())
        .then_some(())?;
    let (word, rest) = text.split_at(
        text.find(|c| !is_in_word(c) && !".'".contains(c))
            .unwrap_or(text.len()),
    );
    let word = word.to_lowercase().replace(['_', '\''], "");
    // What follows the digits names a type, as in `1LL` or `7u64`.
    let digits = word.split(['u', 'l', 'i']).next()?;
    let number = match digits.strip_prefix("0x") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => digits
            .parse()
            .ok()
            .or_else(|| Some(digits.parse::<f64>().ok()? as i64)),
    };
    Some((number.unwrap_or(0), rest))
}

/// Applies the operators and literals that follow a number, from left to right. Returns the rest of
/// the text.
fn fold<'a>(mut number: i64, mut text: &'a str, numbers: &mut Vec<i64>) -> &'a str {
    loop {
        let rest = text.trim_start_matches([' ', ')']);
        let operator = ["**", "<<", "*", "+", "-"]
            .into_iter()
            .find(|sign| rest.starts_with(sign));
        let next = operator.and_then(|sign| literal(rest[sign.len()..].trim_start()));
        let result = operator
            .zip(next)
            .and_then(|(sign, (other, _))| match sign {
                "**" => number.checked_pow(other.try_into().ok()?),
                "<<" => number.checked_mul(2i64.checked_pow(other.try_into().ok()?)?),
                "*" => number.checked_mul(other),
                "+" => number.checked_add(other),
                _ => number.checked_sub(other),
            });
        let (Some(result), Some((_, after))) = (result, next) else {
            numbers.push(number);
            return text;
        };
        // In `h * 31 + 7`, the 31 is what matters.
        numbers.extend((number < 1000 && operator == Some("+")).then_some(number));
        (number, text) = (result, after);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_read_as_each_language_writes_them() {
        let source = "const ll M = 1e9 + 7, x1 = 0x3fLL, K = (1LL << 20) - 1, é9 = 200'005; \
            m = 10**9+9; s[i] == '#' && \"é\" 998_244_353u64 * x 2.5e3 99999999999999999999 << 70";
        assert_eq!(
            constants(source),
            [
                1_000_000_007,
                63,
                1_048_575,
                200_005,
                1_000_000_009,
                35,
                998_244_353,
                2500,
                i64::MAX,
                70
            ]
        );
    }
}
