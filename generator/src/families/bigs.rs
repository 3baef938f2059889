//! Families of integers of any size.

use std::sync::LazyLock;

use super::table::{Family, families};
use crate::numeral::{self, compare, difference, is_negative, magnitude, negated, sum};
use crate::stream::Stream;

families! {
    Bigs "big" "the values of big integers" unmade 8 {
        Least "least" 1 "the least big integers",
        Greatest "greatest" 2 "the greatest big integers",
        Uniform "uniform" 2 "uniform big integers",
        Ends "ends" 2 "big integers near the ends of their range",
        Nines "nines" 3 "big integers of all nines",
        Tens "powers-of-ten" 4 "big integers around powers of ten",
        Twos "powers-of-two" 3 "big integers around powers of two",
        Boundaries "boundaries" 3 "big integers around the limits of machine integers",
        Small "small" 2 "big integers of few digits",
        Magnitudes "magnitudes" 4 "big integers of any length",
        Runs "runs" 3 "big integers with runs of zeros and nines",
        Mixed "mixed" 0 "big integers of mixed kinds",
    }
}

/// The limits of 64 bits are listed twice, so that they come more often.
static BOUNDARIES: LazyLock<[Vec<u8>; 9]> =
    LazyLock::new(|| [31, 32, 53, 63, 63, 64, 64, 127, 128].map(power_of_two));

impl Bigs {
    /// An integer within `least..=greatest`, which is not empty.
    pub(crate) fn draw(self, [least, greatest]: [&[u8]; 2], stream: &mut Stream) -> Vec<u8> {
        let drawn = match self {
            Bigs::Mixed => Bigs::any(stream).draw([least, greatest], stream),
            Bigs::Least => least.to_vec(),
            Bigs::Greatest => greatest.to_vec(),
            Bigs::Ends => sum(stream.pick(&[least, greatest]), &near_zero(stream)),
            // Each sign is as likely as the other.
            _ if is_negative(greatest) || is_negative(least) && stream.one_in(2) => {
                let nearest = numeral::clamp(b"-1", [least, greatest]);
                negated(&self.positive([magnitude(nearest), magnitude(least)], stream))
            }
            _ => self.positive([numeral::clamp(b"0", [least, greatest]), greatest], stream),
        };
        numeral::clamp(&drawn, [least, greatest]).to_vec()
    }

    /// An integer that is in or near a range with no negative values.
    fn positive(self, [least, greatest]: [&[u8]; 2], stream: &mut Stream) -> Vec<u8> {
        let (fewest, most) = (least.len() as u64, greatest.len() as u64);
        // Half of the numbers are as long as they can be.
        let mut long = |fewest: u64, most: u64| match stream.one_in(2) {
            true => most,
            false => most - stream.up_to(most.saturating_sub(fewest)),
        };
        let around = |centre: &[u8], stream: &mut Stream| sum(centre, &near_zero(stream));
        match self {
            Bigs::Nines => {
                let are_nines = greatest.iter().all(|&digit| digit == b'9');
                numeral::nines(most - u64::from(!are_nines && most > fewest))
            }
            Bigs::Tens => {
                let are_nines = greatest.iter().all(|&digit| digit == b'9');
                let zeros = long(fewest, most - u64::from(!are_nines));
                around(&sum(&numeral::nines(zeros), b"1"), stream)
            }
            Bigs::Twos => {
                let exponent = long(exponent_below(least) + 1, exponent_below(greatest));
                around(&power_of_two(exponent), stream)
            }
            Bigs::Boundaries => {
                let past = sum(greatest, b"1");
                let fitting = BOUNDARIES.partition_point(|power| compare(power, &past).is_le());
                around(&BOUNDARIES[stream.index(fitting.max(1))], stream)
            }
            Bigs::Small => sum(least, &numeral::of(stream.any_magnitude(999))),
            Bigs::Magnitudes => {
                let digits = fewest + stream.any_magnitude(most - fewest);
                let top = numeral::nines(digits);
                uniform([least, numeral::clamp(&top, [least, greatest])], stream)
            }
            Bigs::Runs => {
                let mut digits = uniform([least, greatest], stream);
                let run = 2 + stream.any_magnitude(digits.len() as u64) as u32;
                let mut current = stream.pick(b"09");
                for digit in &mut digits[1..] {
                    if stream.one_in(run) {
                        current = stream.pick(b"0099001");
                    }
                    *digit = current;
                }
                digits
            }
            _ => uniform([least, greatest], stream),
        }
    }
}

fn near_zero(stream: &mut Stream) -> Vec<u8> {
    numeral::of(stream.pick(&[-2, -1, -1, 0, 0, 1, 1, 2]))
}

fn power_of_two(exponent: u64) -> Vec<u8> {
    numeral::power(b"2", exponent).expect("`exponent_below` keeps within the limit")
}

/// The exponent of the greatest power of two up to a number, or a little less.
fn exponent_below(number: &[u8]) -> u64 {
    /// The binary logarithm of ten, rounded down, times 2^32.
    const BITS_PER_DIGIT: u64 = 14_267_572_527;
    let (head, tail) = number.split_at(number.len().min(19));
    let of_head = numeral::to_u64(head).unwrap_or(1).max(1).ilog2();
    let exponent = u64::from(of_head) + ((tail.len() as u64 * BITS_PER_DIGIT) >> 32);
    exponent.min(numeral::greatest_exponent(b"2"))
}

/// Only the first few digits can make a draw too large, so most draws are kept.
fn uniform([least, greatest]: [&[u8]; 2], stream: &mut Stream) -> Vec<u8> {
    let width = difference(greatest, least);
    let (head, tail) = width.split_at(width.len().min(9));
    loop {
        let mut digits = numeral::of(stream.up_to(numeral::to_u64(head).unwrap_or(0)));
        digits.extend(tail.iter().map(|_| b'0' + stream.below(10) as u8));
        let distance = numeral::signed(false, &digits);
        if compare(&distance, &width).is_le() {
            return sum(least, &distance);
        }
    }
}
