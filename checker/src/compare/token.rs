//! What a token is, and when two of them match.

use super::Comparison;

/// C's `isspace`, which is what `scanf` and `cin` skip.
#[inline]
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The token that `bytes` starts with; empty if it starts with a gap.
#[inline]
pub(super) fn first_token(bytes: &[u8]) -> &[u8] {
    let end = bytes.iter().position(|&byte| is_space(byte));
    &bytes[..end.unwrap_or(bytes.len())]
}

/// The value of a finite decimal number. `nan`, `inf` and `1e999` are only words.
pub(super) fn number(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

impl Comparison {
    pub(super) fn has_tolerance(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }

    pub(super) fn tokens_match(&self, expected: &[u8], actual: &[u8]) -> bool {
        if self.has_tolerance()
            && let Some(expected) = number(expected)
        {
            return number(actual).is_some_and(|actual| self.tolerates(expected, actual));
        }
        expected == actual || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
    }

    fn tolerates(&self, expected: f64, actual: f64) -> bool {
        let relative = self.relative.map_or(0.0, |share| share * expected.abs());
        let allowed = relative.max(self.absolute.unwrap_or(0.0));
        // The tokens and the tolerance are decimal, and each was rounded on its way to binary:
        // 1.1 - 1 comes out above 0.1. Granting that rounding keeps the edge itself inside. The
        // cap keeps large neighbouring doubles apart under a small absolute tolerance.
        let half_step = |value: f64| (value.abs() - value.abs().next_down()) / 2.0;
        let rounding = half_step(expected) + half_step(actual) + 2.0 * f64::EPSILON * allowed;
        (expected - actual).abs() <= allowed + rounding.min(allowed)
    }
}
