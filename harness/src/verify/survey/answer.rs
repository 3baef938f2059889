//! What an answer shows by itself, and whether the tolerance lets its integers slip.

use std::collections::{BTreeMap, BTreeSet};

use hackwood_checker::{Comparison, printable};
use serde::{Deserialize, Serialize};

use crate::report::{Check, Finding, Level};
use crate::text::{lines, tokens};

/// Tokens further along a line count as one column.
const LAST_COLUMN: usize = 7;

#[derive(Serialize, Deserialize)]
pub(super) struct AnswerFacts {
    pub(super) hash: String,
    pub(super) is_blank: bool,
    pub(super) sole_line: Option<String>,
    pub(super) numbers: Numbers,
}

/// The kinds of number in each column of an answer. The first line has columns of its own, since it
/// often holds a count.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Numbers {
    reals: BTreeSet<usize>,
    /// An integer that is also accepted if it is off by one.
    slipping: BTreeMap<usize, String>,
}

impl AnswerFacts {
    /// `comparison` is the built-in one, if that judges outputs.
    pub(super) fn of(answer: &[u8], hash: String, comparison: Option<&Comparison>) -> AnswerFacts {
        let tolerant = comparison.filter(|own| own.absolute.or(own.relative).is_some());
        AnswerFacts {
            hash,
            is_blank: answer.trim_ascii().is_empty(),
            sole_line: sole_line(answer),
            numbers: tolerant.map_or_else(Numbers::default, |own| Numbers::of(answer, own)),
        }
    }
}

impl Numbers {
    fn of(answer: &[u8], comparison: &Comparison) -> Numbers {
        let mut numbers = Numbers::default();
        let [absolute, relative] =
            [comparison.absolute, comparison.relative].map(Option::unwrap_or_default);
        for (row, line) in lines(answer).enumerate() {
            for (place, token) in tokens(line).enumerate() {
                let column = place.min(LAST_COLUMN) * 2 + row.min(1);
                if numbers.reals.contains(&column) {
                    continue;
                }
                let text = str::from_utf8(token).unwrap_or_default();
                let Some(value) = text.parse().ok().filter(|value: &f64| value.is_finite()) else {
                    continue;
                };
                if text.contains(['.', 'e', 'E']) {
                    numbers.reals.insert(column);
                } else if absolute.max(relative * value.abs()) >= 1.0 || value + 1.0 == value {
                    let example = numbers.slipping.entry(column);
                    example.or_insert_with(|| format!("{text:.40}"));
                }
            }
        }
        numbers
    }
}

/// A real may be printed without a point. So a column counts only if no test has a real there.
pub(super) fn slipping_integer<'a>(
    mut tests: impl Iterator<Item = (&'a str, &'a Numbers)> + Clone,
) -> Option<Finding> {
    let reals = BTreeSet::from_iter(tests.clone().flat_map(|(_, numbers)| &numbers.reals));
    let (name, integer) = tests.find_map(|(name, numbers)| {
        let mut slipping = numbers.slipping.iter();
        Some((name, slipping.find(|(at, _)| !reals.contains(at))?.1))
    })?;
    let text = format!(
        "the tolerance holds for integers too, so an output that is off by one from {integer} passes on {name}; \
         if that must be exact, use a checker or only a small absolute tolerance"
    );
    Some(Finding::new(Level::Warning, Check::Checker, text))
}

/// The short line that the text consists of, once or many times.
fn sole_line(text: &[u8]) -> Option<String> {
    let mut lines = text
        .trim_ascii()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii);
    let first = lines.next().filter(|first| first.len() <= 40)?;
    lines.all(|line| line == first).then(|| printable(first))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slips(flag: &str, answers: &[&str]) -> bool {
        let flags = [flag.to_owned(), "1e-6".to_owned()];
        let comparison = Comparison::from_kattis_flags(&flags).unwrap();
        let of = |answer: &&str| Numbers::of(answer.as_bytes(), &comparison);
        let numbers = Vec::from_iter(answers.iter().map(of));
        slipping_integer(numbers.iter().map(|numbers| ("1", numbers))).is_some()
    }

    #[test]
    fn a_large_integer_slips_under_a_relative_tolerance() {
        assert!(slips("float_tolerance", &["7 0.5\n", "-2000006 2.5\n"]));
        assert!(slips("float_tolerance", &["3000000\n0.5\n"]));
        assert!(!slips("float_tolerance", &["999999 0.5\n"]));
        assert!(!slips("float_absolute_tolerance", &["2000006 0.5\n"]));
    }

    #[test]
    fn a_real_that_is_printed_without_a_point_is_no_integer() {
        assert!(!slips("float_tolerance", &["2000000\n", "0.5\n"]));
        assert!(!slips("float_tolerance", &["2\n2000000\n1e-3\n"]));
    }
}
