//! What an input shows by itself, and against the spec.

use hackwood_checker::tidy;
use hackwood_generator::{Spec, Strictness, Value};
use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::trees::measure;
use crate::report::TreeFacts;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct InputFacts {
    pub(super) bytes: u64,
    pub(super) hash: String,
    /// Whether the file was saved with CRLF, a byte-order mark or UTF-16.
    pub(super) was_decoded: bool,
    /// Whether a line ends in a blank, or the last one has no end.
    pub(super) has_stray_blanks: bool,
    pub(super) has_leading_zero: bool,
    /// Where it departs from the spec.
    pub(super) fault: Option<String>,
    pub(super) bounds: Vec<(String, bool)>,
    pub(super) trees: Option<TreeFacts>,
}

impl InputFacts {
    pub(super) fn of(
        input: &[u8],
        hash: String,
        was_decoded: bool,
        spec: Option<&Spec>,
    ) -> InputFacts {
        let mut facts = InputFacts {
            bytes: input.len() as u64,
            hash,
            was_decoded,
            has_leading_zero: matches!(input, [b'0', b'0'..=b'9', ..]),
            ..InputFacts::default()
        };
        let Some(spec) = spec else {
            facts.has_stray_blanks = has_stray_blanks(input);
            return facts;
        };
        let value = spec.read(input, Strictness::Strict).or_else(|strict| {
            facts.has_stray_blanks = true;
            let clean = tidy(input.to_vec());
            spec.read(&clean, Strictness::Strict).map_err(|_| strict)
        });
        match value {
            Ok(value) => {
                facts.bounds = ends(spec, &value);
                let trees = spec.trees(&value);
                facts.trees = trees.iter().map(measure).reduce(TreeFacts::greatest);
            }
            Err(error) => facts.fault = Some(error.to_string()),
        }
        facts
    }
}

/// The lower and the upper end of each range, as `n = 1`, and whether the input reaches it.
pub(super) fn ends(spec: &Spec, value: &Value) -> Vec<(String, bool)> {
    let ends = spec.bounds(value).into_iter().flat_map(|bound| {
        let end = |value| format!("{} = {value}", bound.name);
        [
            (end(&bound.least), bound.reaches_least),
            (end(&bound.greatest), bound.reaches_greatest),
        ]
    });
    ends.collect()
}

/// An input with a zero byte is not text, so it has no lines.
fn has_stray_blanks(input: &[u8]) -> bool {
    let is_untidy = input.last().is_some_and(|&last| last != b'\n')
        || memmem::find(input, b" \n").is_some()
        || (memchr::memchr(b'\t', input).is_some() && memmem::find(input, b"\t\n").is_some());
    is_untidy && memchr::memchr(0, input).is_none()
}

#[cfg(test)]
mod tests {
    use super::has_stray_blanks;

    #[test]
    fn only_blanks_at_the_end_of_a_line_of_text_are_stray() {
        for untidy in ["1 \n2\n", "1\n2\t\n", "1\n2"] {
            assert!(has_stray_blanks(untidy.as_bytes()), "{untidy:?}");
        }
        for tidy in ["", "\n", " a\tb  c\n\n", "\0 \n1"] {
            assert!(!has_stray_blanks(tidy.as_bytes()), "{tidy:?}");
        }
    }
}
