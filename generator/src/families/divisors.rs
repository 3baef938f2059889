//! Numbers chosen for their divisors.

use crate::model::Bounds;
use crate::stream::Stream;

/// The first Carmichael numbers; the least strong pseudoprimes to the first k prime bases (OEIS
/// A014233); and Jaeschke's, to the bases 31, 73; to 2, 7, 61; and to 2, 13, 23, 1662803.
const PSEUDOPRIMES: [i64; 14] = [
    561,
    1105,
    1729,
    2047,
    1_373_653,
    25_326_001,
    3_215_031_751,
    2_152_302_898_747,
    3_474_749_660_383,
    341_550_071_728_321,
    3_825_123_056_546_413_051,
    9_080_191,
    4_759_123_141,
    1_122_004_669_633,
];

/// The greatest prime up to `start` within the bounds, or else `start`.
pub(super) fn prime_near(start: i64, bounds: Bounds) -> i64 {
    (bounds.least.max(2)..=start)
        .rev()
        .find(|&n| primal_check::miller_rabin(n as u64))
        .unwrap_or(start)
}

/// A product of small primes, close to the greatest value.
pub(super) fn composite(bounds: Bounds, stream: &mut Stream) -> i64 {
    // Each prefix of this has about as many divisors as its size allows.
    const FACTORS: [i64; 24] = [
        2, 3, 2, 5, 2, 3, 7, 11, 13, 2, 17, 19, 3, 5, 23, 2, 29, 31, 7, 37, 41, 2, 43, 47,
    ];
    let mut product = 1;
    for factor in FACTORS {
        if product <= bounds.greatest / factor && !stream.one_in(12) {
            product *= factor;
        }
    }
    bounds.clamp(product)
}

/// A composite that fools a weak test: a known pseudoprime, or a product of two primes near the
/// square root of the greatest value, where trial division stops.
pub(super) fn pseudoprime(bounds: Bounds, stream: &mut Stream) -> i64 {
    let known = stream.pick(&PSEUDOPRIMES);
    if bounds.contains(known) && !stream.one_in(4) {
        return known;
    }
    let root = bounds.greatest.max(4).isqrt();
    let factors = Bounds::new(2, root);
    let first = prime_near(
        factors.below_greatest(stream.up_to(factors.width() / 16)),
        factors,
    );
    let second = stream.pick(&[first, prime_near(root, factors)]);
    bounds.clamp(first * second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pseudoprime_is_composite_and_passes_fermats_test() {
        let passes = |n: u128, base: u128| {
            let square_and_multiply = |power: u128, bit: u32| {
                power * power % n * base.pow(((n - 1) >> bit & 1) as u32) % n
            };
            (0..64).rev().fold(1, square_and_multiply) == 1
        };
        for n in PSEUDOPRIMES {
            assert!(!primal_check::miller_rabin(n as u64), "{n}");
            assert!(passes(n as u128, 2) || passes(n as u128, 31), "{n}");
        }
    }
}
