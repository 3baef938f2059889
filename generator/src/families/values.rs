//! Families of numbers: which values an array holds, and what a single number is.

use std::collections::HashSet;

use super::attacks;
use super::divisors::{composite, prime_near, pseudoprime};
use super::table::{Family, families};
use crate::model::Bounds;
use crate::stream::Stream;

families! {
    Values "values" "the numbers in arrays, weights and repeated lines" unmade 8 {
        Least "least" 2 "all values least",
        Greatest "greatest" 4 "all values greatest",
        Uniform "uniform" 0 "uniform values",
        Equal "equal" 2 "all values equal",
        Distinct "distinct" 3 "all values distinct",
        Few "few" 4 "few different values",
        Small "small" 12 "values near zero",
        Low "low" 6 "values no larger than their count",
        High "high" 4 "values near the greatest",
        Ends "ends" 3 "values at both ends of the range",
        Alternating "alternating" 1 "least and greatest in turn",
        Outlier "outlier" 2 "one extreme value among its opposites",
        Consecutive "consecutive" 2 "consecutive values",
        Negative "negative" 2 "negative values",
        Magnitudes "magnitudes" 4 "values of every magnitude",
        Scaled "scaled" 8 "values below a random limit",
        Boundaries "boundaries" 3 "values around powers of two and common moduli",
        Wrapping "wrapping" 3 "values that differ by 2^32",
        Aligned "aligned" 1 "multiples of a power of two",
        Primes "primes" 1 "large primes",
        Composite "composite" 2 "values with many divisors",
        Walk "walk" 1 "values that move in small steps",
        Mixed "mixed" 5 "small and extreme values mixed",
        Buckets "buckets" 0 "values that collide in libstdc++'s hash tables",
        PythonDict "python-dict" 0 "values that collide in CPython's dict",
        PythonSet "python-set" 0 "values that collide in CPython's set",
        Pseudoprimes "pseudoprimes" 0 "composites that pass for primes",
        Reserved "reserved" 0 "values that collide in libstdc++'s hash tables after reserve(n)",
        ReservedMore "reserved-more" 0 "values that collide in libstdc++'s hash tables after a larger reserve",
        BucketsGcc7 "buckets-gcc7" 0 "values that collide in the hash tables of GCC 7",
        BucketsTr1 "buckets-tr1" 0 "values that collide in the hash tables of GCC 9 and of tr1",
        PypyDict "pypy-dict" 0 "values that collide in PyPy's dict and set",
        TwoDigits "two-digits" 0 "values of one or two digits",
        Proportions "proportions" 0 "a few values in given proportions",
        Phases "phases" 0 "values in phases of different kinds",
    }
}

families! {
    Numbers "numbers" "single numbers that are not lengths" unmade 4 {
        Least "least" 1 "single numbers least",
        Greatest "greatest" 2 "single numbers greatest",
        Uniform "uniform" 0 "single numbers uniform",
        Half "half" 1 "single numbers halfway",
        Small "small" 5 "single numbers near zero",
        Magnitudes "magnitudes" 6 "single numbers of any magnitude",
        Boundaries "boundaries" 1 "single numbers around powers of two",
        Mixed "mixed" 5 "single numbers small or extreme",
        Alike "alike" 4 "single numbers like the other values",
    }
}

/// The limits of integer types, the limit of exact doubles, and the usual moduli.
const BOUNDARIES: [i64; 10] = [
    1 << 15,
    1 << 16,
    1 << 30,
    1 << 31,
    1 << 31,
    1 << 32,
    1 << 32,
    1 << 53,
    998_244_353,
    1_000_000_007,
];

impl Numbers {
    /// `Alike` stands for the family `values`.
    pub(crate) fn draw(self, values: Values, bounds: Bounds, stream: &mut Stream) -> i64 {
        let values = match self {
            Numbers::Half => return bounds.above_least(bounds.width() / 2),
            Numbers::Small => return bounds.near_zero(10).any(stream),
            Numbers::Least => Values::Least,
            Numbers::Greatest => Values::Greatest,
            Numbers::Uniform => Values::Uniform,
            Numbers::Magnitudes => Values::Magnitudes,
            Numbers::Boundaries => Values::Boundaries,
            Numbers::Mixed => Values::Mixed,
            Numbers::Alike => values,
        };
        values.draw(bounds, stream)
    }
}

impl Values {
    /// A single value. A family that only makes sense for a list, such as `Consecutive`, gives a
    /// value that such a list could hold.
    pub(crate) fn draw(self, bounds: Bounds, stream: &mut Stream) -> i64 {
        match self {
            Values::Least => bounds.least,
            Values::Greatest => bounds.greatest,
            Values::Small => bounds.near_zero(2).any(stream),
            Values::Low | Values::Consecutive => bounds.near_zero(10).any(stream),
            Values::TwoDigits => bounds.near_zero(stream.pick(&[12, 25, 99])).any(stream),
            Values::High => bounds.below_greatest(stream.up_to(3)),
            Values::Ends | Values::Alternating | Values::Outlier => {
                let inward = stream.pick(&[0, 0, 0, 1, 2]);
                stream.pick(&[bounds.above_least(inward), bounds.below_greatest(inward)])
            }
            Values::Negative => stream.between(bounds.least, bounds.clamp(-1)),
            Values::Magnitudes | Values::Scaled => {
                let zero = bounds.clamp(0);
                if zero == bounds.least || (zero < bounds.greatest && stream.one_in(2)) {
                    zero.wrapping_add_unsigned(stream.any_magnitude(bounds.greatest.abs_diff(zero)))
                } else {
                    zero.wrapping_sub_unsigned(stream.any_magnitude(bounds.least.abs_diff(zero)))
                }
            }
            Values::Boundaries => boundary(bounds, stream),
            Values::Wrapping => {
                let start = bounds.near_zero(1).any(stream);
                let step = [1 << 32, 1 << 16, 1 << 8]
                    .into_iter()
                    .find(|&step| step <= bounds.width());
                let value = i128::from(start)
                    + i128::from(step.unwrap_or(1)) * i128::from(stream.between(-1, 2));
                i64::try_from(value)
                    .ok()
                    .filter(|&value| bounds.contains(value))
                    .unwrap_or(start)
            }
            Values::Primes => prime_near(
                bounds.below_greatest(stream.up_to(bounds.width() / 16)),
                bounds,
            ),
            Values::Composite => composite(bounds, stream),
            Values::Pseudoprimes => pseudoprime(bounds, stream),
            Values::Mixed => {
                let among = [
                    Values::Small,
                    Values::Small,
                    Values::Ends,
                    Values::Magnitudes,
                    Values::Uniform,
                ];
                stream.pick(&among).draw(bounds, stream)
            }
            _ => bounds.any(stream),
        }
    }

    pub(crate) fn fill(self, out: &mut [i64], bounds: Bounds, stream: &mut Stream) {
        let count = out.len() as u64;
        if count == 0 {
            return;
        }
        match self {
            Values::Uniform => out.fill_with(|| bounds.any(stream)),
            Values::Equal => out.fill(Values::Mixed.draw(bounds, stream)),
            Values::Distinct if count - 1 <= bounds.width() => {
                Values::Uniform.fill(out, bounds, stream);
                make_distinct(out, bounds, stream);
            }
            Values::Distinct | Values::Consecutive => {
                let start = bounds.clamp(0).min(bounds.below_greatest(count - 1));
                let period = bounds.width().saturating_add(1);
                for (value, step) in out.iter_mut().zip(0..) {
                    *value = start.wrapping_add_unsigned(step % period);
                }
                if self == Values::Distinct {
                    stream.shuffle(out);
                }
            }
            Values::Few | Values::Primes | Values::Composite | Values::Pseudoprimes => {
                let (source, kinds) = match self {
                    Values::Few => (Values::Mixed, 2 + stream.any_magnitude(count.isqrt())),
                    _ => (self, count.min(64)),
                };
                let pool: Vec<i64> = (0..kinds).map(|_| source.draw(bounds, stream)).collect();
                out.fill_with(|| stream.pick(&pool));
            }
            Values::Small => {
                Values::Uniform.fill(out, bounds.near_zero(1 + stream.up_to(3)), stream)
            }
            Values::Low => Values::Uniform.fill(out, bounds.near_zero(count), stream),
            Values::Scaled => {
                let limit = 1 + stream.any_magnitude(bounds.width().saturating_sub(1));
                Values::Uniform.fill(out, bounds.near_zero(limit), stream);
            }
            Values::High => {
                let spread = stream
                    .pick(&[count, count.isqrt()])
                    .min(bounds.width().div_ceil(8));
                out.fill_with(|| bounds.below_greatest(stream.up_to(spread)));
            }
            Values::Alternating => {
                let ends = [bounds.least, bounds.greatest].into_iter().cycle();
                out.iter_mut()
                    .zip(ends.skip(stream.index(2)))
                    .for_each(|(value, end)| *value = end);
            }
            Values::Outlier => {
                let mut ends = [bounds.least, bounds.greatest];
                stream.shuffle(&mut ends);
                out.fill(ends[0]);
                let places = [0, out.len() - 1, stream.index(out.len())];
                out[stream.pick(&places)] = ends[1];
            }
            Values::Aligned => {
                let room = (bounds.width() / count.min(1 << 14)).max(1);
                attacks::multiples(out, 1 << room.ilog2().min(32), count, bounds);
            }
            Values::Walk => {
                let mut at = Values::Mixed.draw(bounds, stream);
                out.fill_with(|| {
                    at = bounds.clamp(at.saturating_add(stream.between(-1, 1)));
                    at
                });
            }
            Values::Buckets => attacks::buckets(out, bounds),
            Values::BucketsGcc7 => attacks::doubling_buckets(out, 6427, bounds),
            Values::BucketsTr1 => attacks::doubling_buckets(out, 7517, bounds),
            Values::PypyDict => attacks::python(out, bounds, attacks::Python::PypyDict),
            Values::Proportions => {
                let values = [(); 4].map(|()| Values::Mixed.draw(bounds, stream));
                super::apportion(out, &values[..2 + stream.index(3)], stream);
            }
            Values::Phases => {
                let kinds = [
                    Values::Consecutive,
                    Values::Consecutive,
                    Values::Least,
                    Values::Greatest,
                    Values::Equal,
                    Values::Uniform,
                ];
                let phases = [(); 4].map(|()| (stream.pick(&kinds), stream.one_in(3)));
                let length = out.len().div_ceil(2 + stream.index(3));
                for (part, (kind, is_reversed)) in out.chunks_mut(length).zip(phases) {
                    kind.fill(part, bounds, stream);
                    if is_reversed {
                        part.reverse();
                    }
                }
            }
            Values::Reserved => attacks::reserved(out, count, bounds),
            Values::ReservedMore => {
                let power = count.next_power_of_two();
                let usual = [
                    2 * count,
                    2 * count,
                    4 * count,
                    power,
                    2 * power,
                    1_000_000,
                    1 << 20,
                ];
                attacks::reserved(out, stream.pick(&usual), bounds);
            }
            Values::PythonDict => attacks::python(out, bounds, attacks::Python::Dict),
            Values::PythonSet => attacks::python(out, bounds, attacks::Python::Set),
            _ => out.fill_with(|| self.draw(bounds, stream)),
        }
    }

    /// A family for an item that is to differ from the one before it.
    pub(crate) fn another(stream: &mut Stream) -> Values {
        if stream.one_in(4) {
            Values::Uniform
        } else {
            Values::any(stream)
        }
    }
}

fn boundary(bounds: Bounds, stream: &mut Stream) -> i64 {
    let reach = bounds
        .least
        .unsigned_abs()
        .max(bounds.greatest.unsigned_abs());
    let known = stream.pick(&BOUNDARIES);
    let magnitude = match known as u64 - 1 <= reach {
        true => i128::from(known),
        false => 1 << stream.below(reach.max(1).ilog2() + 1),
    };
    let sign = if bounds.least < 0 && stream.one_in(2) {
        -1
    } else {
        1
    };
    bounds.clamp(sign * magnitude + i128::from(stream.between(-1, 1)))
}

/// Moves equal values apart as little as it can, and keeps the order of unequal ones. The bounds
/// must hold enough values.
pub(crate) fn make_distinct(values: &mut [i64], bounds: Bounds, stream: &mut Stream) {
    let mut ranked: Vec<(i64, u32)> = values.iter().copied().zip(0..).collect();
    // Ties would otherwise always come out ascending.
    stream.shuffle(&mut ranked);
    ranked.sort_by_key(|&(value, _)| value);
    let mut floor = bounds.least;
    for (&(value, place), above) in ranked.iter().zip((0..values.len() as u64).rev()) {
        values[place as usize] = value.max(floor).min(bounds.below_greatest(above));
        floor = values[place as usize].saturating_add(1);
    }
}

/// Different values, with every such sequence as likely. The bounds must hold enough values.
pub(crate) fn fill_uniform_distinct(out: &mut [i64], bounds: Bounds, stream: &mut Stream) {
    if bounds.width() / 4 < out.len() as u64 {
        let mut all: Vec<i64> = (bounds.least..=bounds.greatest).collect();
        stream.shuffle(&mut all);
        out.copy_from_slice(&all[..out.len()]);
    } else {
        let mut seen = HashSet::new();
        out.fill_with(|| {
            loop {
                let value = bounds.any(stream);
                if seen.insert(value) {
                    break value;
                }
            }
        });
    }
}
