//! Decimal numbers to and from bytes, eight digits to a machine word.

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const EIGHT_DIGITS: u64 = 100_000_000;
const POWERS: [u64; 9] = [
    1,
    10,
    100,
    1000,
    10_000,
    100_000,
    1_000_000,
    10_000_000,
    EIGHT_DIGITS,
];

/// The eight digits of a number below 10^8, one to a byte, the first in the lowest. Each step
/// halves all lanes at once, dividing by a multiplication that is exact in the lane's range.
#[inline]
fn spread(number: u64) -> u64 {
    let fours = (number / 10_000) | ((number % 10_000) << 32);
    let high = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = high | ((fours - high * 100) << 16);
    let high = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    high | ((twos - high * 10) << 8)
}

/// The inverse of [`spread`].
#[inline]
fn gather(digits: u64) -> u64 {
    let twos = (digits.wrapping_mul(10) + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100) + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff
}

#[inline(always)]
pub(crate) fn push_unsigned(out: &mut Vec<u8>, number: u64) {
    if number >= EIGHT_DIGITS {
        return push_long(out, number);
    }
    let digits = spread(number);
    let zeros = (digits | (1 << 56)).trailing_zeros() / 8;
    // Copying a whole word and cutting it back is quicker than a copy of varying length.
    let len = out.len() + 8 - zeros as usize;
    out.extend_from_slice(&((digits | ZEROS) >> (zeros * 8)).to_le_bytes());
    out.truncate(len);
}

#[inline(never)]
fn push_long(out: &mut Vec<u8>, number: u64) {
    push_unsigned(out, number / EIGHT_DIGITS);
    out.extend_from_slice(&(spread(number % EIGHT_DIGITS) | ZEROS).to_le_bytes());
}

/// Appends `number` / 10^`digits`, with exactly `digits` after the point.
#[inline]
pub(crate) fn push_decimal(out: &mut Vec<u8>, number: i64, digits: u32) {
    if number < 0 {
        out.push(b'-');
    }
    let magnitude = number.unsigned_abs();
    if digits == 0 {
        return push_unsigned(out, magnitude);
    }
    let one = 10u64.pow(digits);
    push_unsigned(out, magnitude / one);
    // Adding `one` keeps the fraction's leading zeros. Its digit 1 is then replaced by the point.
    let point = out.len();
    push_unsigned(out, one + magnitude % one);
    out[point] = b'.';
}

/// A number as an input shows it.
pub(crate) fn decimal(number: i64, digits: u32) -> String {
    let mut text = Vec::new();
    push_decimal(&mut text, number, digits);
    String::from_utf8_lossy(&text).into_owned()
}

/// The value of the digits that `bytes` starts with, saturating, and how many they are.
#[inline]
pub(crate) fn leading_digits(bytes: &[u8]) -> (u64, usize) {
    let (mut value, mut len) = (0u64, 0);
    while let Some(word) = bytes[len..].first_chunk::<8>() {
        let digits = u64::from_le_bytes(*word) ^ ZEROS;
        // A byte above 9 sets its high bit. A carry only spoils bytes after the first such one.
        let others = (digits.wrapping_add(0x7676_7676_7676_7676) | digits) & 0x8080_8080_8080_8080;
        let count = others.trailing_zeros() as usize / 8;
        if count > 0 {
            value = value
                .saturating_mul(POWERS[count])
                .saturating_add(gather(digits << (64 - 8 * count)));
        }
        len += count;
        if count < 8 {
            return (value, len);
        }
    }
    while let Some(digit) = bytes.get(len).filter(|byte| byte.is_ascii_digit()) {
        value = value
            .saturating_mul(10)
            .saturating_add(u64::from(digit - b'0'));
        len += 1;
    }
    (value, len)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_and_parse_as_the_standard_library_has_them() {
        let near_powers =
            (0..19).flat_map(|exponent| [-1, 0, 1].map(|step| 10i64.pow(exponent) + step));
        let every_lane = (0..10_000).map(|lane| lane * 10_001);
        for number in near_powers.chain(every_lane).chain([i64::MAX]) {
            let text = number.to_string();
            assert_eq!(decimal(number, 0), text);
            assert_eq!(decimal(-number - 1, 0), (-number - 1).to_string());
            for after in ["", " ", "\n12345678", ":9999999", "/", "é1234567"] {
                assert_eq!(
                    leading_digits(format!("{text}{after}").as_bytes()),
                    (number as u64, text.len())
                );
            }
        }
    }

    #[test]
    fn reals_keep_their_sign_and_zeros() {
        assert_eq!(decimal(-5, 3), "-0.005");
        assert_eq!(decimal(1200, 2), "12.00");
        assert_eq!(decimal(i64::MIN, 18), "-9.223372036854775808");
    }
}
