//! Integers of any size, as decimal text with no plus sign, leading zero or negative zero.
//!
//! Comparing, adding and powers of ten work on the text itself, in linear time. Only other products
//! and powers are converted to binary and back, which `dashu` does in less than quadratic time.

use std::cmp::Ordering;

use dashu_int::UBig;

/// The most digits of a product or a power.
pub(crate) const MOST_DIGITS: u64 = 10_000_000;
/// The most of those before the zeros at its end. They take about a second to compute.
pub(crate) const MOST_COMPUTED: u64 = 1_100_000;

pub(crate) fn of(number: impl Into<i128>) -> Vec<u8> {
    number.into().to_string().into_bytes()
}

pub(crate) fn is_negative(numeral: &[u8]) -> bool {
    numeral.starts_with(b"-")
}

pub(crate) fn magnitude(numeral: &[u8]) -> &[u8] {
    numeral.strip_prefix(b"-").unwrap_or(numeral)
}

/// The integer with these digits, which may have leading zeros or be none at all.
pub(crate) fn signed(is_negative: bool, digits: &[u8]) -> Vec<u8> {
    match digits.iter().position(|&digit| digit != b'0') {
        Some(first) => [&b"-"[..is_negative.into()], &digits[first..]].concat(),
        None => vec![b'0'],
    }
}

/// The integer that any text is closest to: its digits, and its sign if it starts with one.
pub(crate) fn lenient(text: &[u8]) -> Vec<u8> {
    let digits = Vec::from_iter(text.iter().copied().filter(u8::is_ascii_digit));
    signed(is_negative(text), &digits)
}

pub(crate) fn negated(numeral: &[u8]) -> Vec<u8> {
    signed(!is_negative(numeral), magnitude(numeral))
}

/// 10^`count` - 1.
pub(crate) fn nines(count: u64) -> Vec<u8> {
    signed(false, &vec![b'9'; count as usize])
}

pub(crate) fn compare(left: &[u8], right: &[u8]) -> Ordering {
    let by_magnitude = (left.len(), left).cmp(&(right.len(), right));
    match (is_negative(left), is_negative(right)) {
        (false, false) => by_magnitude,
        (true, true) => by_magnitude.reverse(),
        (left, right) => right.cmp(&left),
    }
}

pub(crate) fn clamp<'a>(numeral: &'a [u8], [least, greatest]: [&'a [u8]; 2]) -> &'a [u8] {
    match numeral {
        _ if compare(numeral, least).is_lt() => least,
        _ if compare(numeral, greatest).is_gt() => greatest,
        _ => numeral,
    }
}

/// The value, if it fits in 64 bits without a sign.
pub(crate) fn to_u64(numeral: &[u8]) -> Option<u64> {
    std::str::from_utf8(numeral).ok()?.parse().ok()
}

pub(crate) fn sum(left: &[u8], right: &[u8]) -> Vec<u8> {
    let (large, small) = match compare(magnitude(left), magnitude(right)) {
        Ordering::Less => (right, left),
        _ => (left, right),
    };
    let sign = if is_negative(large) == is_negative(small) {
        1
    } else {
        -1
    };
    let mut digits = [b"0", magnitude(large)].concat();
    let (mut added, mut carry) = (magnitude(small).iter().rev(), 0);
    for digit in digits.iter_mut().rev() {
        let other = match added.next() {
            None if carry == 0 => break,
            other => other.map_or(0, |other| (other - b'0') as i8),
        };
        let total = (*digit - b'0') as i8 + sign * other + carry;
        (*digit, carry) = (b'0' + total.rem_euclid(10) as u8, total.div_euclid(10));
    }
    signed(is_negative(large), &digits)
}

pub(crate) fn difference(left: &[u8], right: &[u8]) -> Vec<u8> {
    sum(left, &negated(right))
}

/// The digits before the zeros at the end, and how many those zeros are.
fn without_zeros(numeral: &[u8]) -> (&[u8], u64) {
    let digits = magnitude(numeral);
    let last = digits.iter().rposition(|&digit| digit != b'0').unwrap_or(0);
    (&digits[..=last], (digits.len() - last - 1) as u64)
}

fn to_binary(digits: &[u8]) -> Option<UBig> {
    let digits = Some(digits).filter(|digits| digits.len() as u64 <= MOST_COMPUTED)?;
    std::str::from_utf8(digits).ok()?.parse().ok()
}

/// `number` times 10^`zeros`. `None` if that is too long.
fn from_binary(is_negative: bool, number: &UBig, zeros: u64) -> Option<Vec<u8>> {
    let mut digits = number.to_string().into_bytes();
    let len = zeros.checked_add(digits.len() as u64)?;
    digits.resize(
        Some(len).filter(|&len| len <= MOST_DIGITS + 1)? as usize,
        b'0',
    );
    Some(signed(is_negative, &digits))
}

/// `None` past the limits.
pub(crate) fn product(left: &[u8], right: &[u8]) -> Option<Vec<u8>> {
    let ((a, a_zeros), (b, b_zeros)) = (without_zeros(left), without_zeros(right));
    if (a.len() + b.len()) as u64 > MOST_COMPUTED {
        return None;
    }
    let (is_negative, zeros) = (is_negative(left) != is_negative(right), a_zeros + b_zeros);
    from_binary(is_negative, &(to_binary(a)? * to_binary(b)?), zeros)
}

/// Bounds on 1000 times the decimal logarithm of a magnitude, which are equal for a power of ten.
pub(crate) fn logarithm(numeral: &[u8]) -> [u64; 2] {
    const OF_DIGIT: [u64; 11] = [0, 0, 301, 477, 602, 698, 778, 845, 903, 954, 999];
    let (digits, zeros) = without_zeros(numeral);
    let (whole, first) = (
        digits.len() as u64 - 1 + zeros,
        usize::from(digits[0] - b'0'),
    );
    let above = match digits {
        b"0" | b"1" => 0,
        _ => OF_DIGIT[first + usize::from(digits.len() > 1)] + 1,
    };
    [OF_DIGIT[first], above].map(|part| 1000 * whole + part)
}

/// The greatest power of a base that is within the limits.
pub(crate) fn greatest_exponent(base: &[u8]) -> u64 {
    let most = |digits: u64, base| (1000 * digits).checked_div(logarithm(base)[1]);
    let limits = [
        most(MOST_DIGITS, base),
        most(MOST_COMPUTED, without_zeros(base).0),
    ];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// `None` past the limits.
pub(crate) fn power(base: &[u8], exponent: u64) -> Option<Vec<u8>> {
    let (digits, zeros) = without_zeros(base);
    if exponent > greatest_exponent(base) {
        return None;
    }
    let result = match digits {
        b"0" | b"1" => to_binary(digits)?.pow(exponent.min(1) as usize),
        _ => to_binary(digits)?.pow(exponent as usize),
    };
    let is_negative = is_negative(base) && exponent % 2 == 1;
    from_binary(is_negative, &result, zeros.checked_mul(exponent)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stream::Stream;

    #[test]
    fn arithmetic_agrees_with_that_of_the_machine() {
        let mut stream = Stream::new(1, 0);
        let mut any = || {
            let zeros = 10i128.pow(stream.below(4));
            i128::from(stream.any_magnitude(1 << 40)) * zeros * stream.pick(&[1, -1])
        };
        for round in 0..5000 {
            let (x, y) = (any(), any());
            let (left, right) = (of(x), of(y));
            assert_eq!(compare(&left, &right), x.cmp(&y));
            assert_eq!(sum(&left, &right), of(x + y));
            assert_eq!(difference(&left, &right), of(x - y));
            assert_eq!(product(&left, &right), Some(of(x * y)));
            if let Some(expected) = x.checked_pow(round % 6) {
                assert_eq!(power(&left, (round % 6).into()), Some(of(expected)));
            }
            let [low, high] = logarithm(&left).map(|end| end as f64 / 1000.0);
            let exact = (x.abs().max(1) as f64).log10();
            assert!(low - 1e-9 <= exact && exact <= high + 1e-9, "{x}");
        }
    }
}
