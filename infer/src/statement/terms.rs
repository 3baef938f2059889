//! What a statement says of how a solution is judged.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{Document, markup};
use crate::pattern::{Matching, group};

/// How a statement says that solutions are judged. A limit is absent unless exactly one value is stated.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Terms {
    /// The time limit.
    pub time: Option<Duration>,
    /// The memory limit, in MiB.
    pub memory_mib: Option<u64>,
    /// Whether more than one output may be right.
    pub has_many_answers: bool,
    /// Whether the solution talks to the judge.
    pub is_interactive: bool,
}

impl Terms {
    pub(crate) fn of(statement: &str) -> Terms {
        let text = markup::without_html(statement).to_lowercase();
        // `factor` turns a unit into that of the result.
        let limit = |pattern, factor: fn(&str) -> f64| {
            let values = text.each(pattern).into_iter().filter_map(|found| {
                Some(
                    (group(&found, 1).parse::<f64>().ok()? * factor(group(&found, 2))).round()
                        as u64,
                )
            });
            let mut values = BTreeSet::from_iter(values);
            values
                .pop_first()
                .filter(|&value| values.is_empty() && value > 0)
        };
        let milliseconds = limit(
            r"time limit(?: per test)?[\s:*$|]*(\d{1,5}(?:\.\d+)?)[\s$]*(seconds?|secs?|s|ms|milliseconds)\b",
            |unit| if unit.starts_with('m') { 1.0 } else { 1000.0 },
        );
        Terms {
            time: milliseconds.map(Duration::from_millis),
            memory_mib: limit(
                r"memory limit(?: per test)?[\s:*$|]*(\d{1,5}(?:\.\d+)?)[\s$]*(megabytes|mi?b|gigabytes?|gi?b)",
                |unit| if unit.starts_with('g') { 1024.0 } else { 1.0 },
            ),
            has_many_answers: text.has(r"\b(?:print|output) any\b|\bany of them (?:will be|is) (?:accepted|considered correct)"),
            is_interactive: Document::parse(statement).is_interactive,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_read_as_judges_write_them_unless_there_are_two() {
        for (text, milliseconds, mib) in [
            (
                "time limit per test1 second\nmemory limit per test64 megabytes\n",
                Some(1000),
                Some(64),
            ),
            (
                "<p>Time Limit: 2.5 sec / Memory Limit: 1024 MiB</p>",
                Some(2500),
                Some(1024),
            ),
            (
                "**Time limit:** 500 ms, memory limit: 1 GB",
                Some(500),
                Some(1024),
            ),
            (
                "Time limit: 1 s. For Java, time limit: 3 s. The time limit is tight.",
                None,
                None,
            ),
        ] {
            let terms = Terms::of(text);
            assert_eq!(
                (terms.time, terms.memory_mib),
                (milliseconds.map(Duration::from_millis), mib),
                "{text}"
            );
        }
    }
}
