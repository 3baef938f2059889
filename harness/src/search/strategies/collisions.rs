//! Words that collide under a polynomial hash whose base and modulus stand in the source.

use std::sync::{Arc, OnceLock};
use std::vec;

use hackwood_checker::Start;
use hackwood_generator::{PolynomialHash, Size};

use super::draws::{Draws, large};
use super::{Context, Made, Strategy};
use crate::search::SearchKind;
use crate::search::corpus::Corpus;
use crate::search::evaluator::{Draft, Proposal};
use crate::search::reach::Reach;

const LEAST_MODULUS: u64 = 10_000;
const MOST_MODULI: usize = 4;
const MOST_BASES: usize = 10;
/// Pairs of hashes are made from so many of the likeliest.
const MOST_PAIRED: usize = 12;
/// The most inputs that one collision gives.
const PLACEMENTS: usize = 6;

struct Collisions(vec::IntoIter<Draft>);

/// The hashes and pairs of hashes that the constants may stand for, the likeliest first.
fn guesses(constants: &[i64]) -> Vec<Vec<PolynomialHash>> {
    let numbers = || {
        constants
            .iter()
            .filter_map(|&number| u64::try_from(number).ok())
    };
    let is_prime_like =
        |number: u64| (2..100).all(|factor| number == factor || !number.is_multiple_of(factor));
    let mut moduli = Vec::from_iter(
        numbers().filter(|&number| number >= LEAST_MODULUS && is_prime_like(number)),
    );
    moduli.sort_by_key(|&modulus| modulus < 100_000_000);
    moduli.truncate(MOST_MODULI);
    // 97 is the code of `a`.
    let mut bases = Vec::from_iter(numbers());
    bases.sort_by_key(|&base| {
        (
            base >= 100_000_000,
            !(26..).contains(&base) || base == 97,
            !is_prime_like(base),
        )
    });
    bases.truncate(MOST_BASES);
    let singles = bases.iter().flat_map(|&base| {
        moduli
            .iter()
            .filter_map(move |&modulus| PolynomialHash::new(base, modulus))
    });
    let singles = Vec::from_iter(singles);
    let pairs =
        (0..singles.len().min(MOST_PAIRED)).flat_map(|one| (0..one).map(move |other| [one, other]));
    let pairs = pairs.map(|places| places.map(|place| singles[place]).to_vec());
    singles.iter().map(|&one| vec![one]).chain(pairs).collect()
}

pub(super) fn make<'a>(context: &Context<'a>) -> Made<'a> {
    let draws = Draws::new(context, SearchKind::Hack, 0).filter(Draws::may_mutate)?;
    let mut drafts = Vec::new();
    for (place, hashes) in (0..).zip(guesses(&context.constants)) {
        let shared = Arc::new((hashes, draws.base(Size::Largest), OnceLock::new()));
        for placement in (0..PLACEMENTS).filter(|_| context.search.part().owns(place)) {
            let shared = shared.clone();
            drafts.push(Draft::derived(
                "words whose hashes collide under the source's constants",
                move |spec| {
                    let (hashes, base, inputs) = &*shared;
                    let plain = |length| spec.sample(&base.clone().sized(Size::UpTo(length))).ok();
                    inputs
                        .get_or_init(|| spec.with_collisions(hashes, plain))
                        .get(placement)
                        .cloned()
                },
            ));
        }
    }
    Some(Box::new(Collisions(drafts.into_iter())))
}

impl Strategy for Collisions {
    fn propose(&mut self, _: &Reach, _: &mut Corpus) -> Option<Proposal> {
        Some(large(self.0.next()?, Start::Forked))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_prime_is_a_modulus_and_the_size_of_an_array_is_not() {
        let hash = |base, modulus| PolynomialHash::new(base, modulus).unwrap();
        let all = guesses(&[200_005, 97, 131, 1_000_000_007, 137, 998_244_353]);
        assert_eq!(all[0], [hash(131, 1_000_000_007)]);
        assert!(all.contains(&vec![hash(137, 998_244_353), hash(131, 1_000_000_007)]));
        assert!(!all.contains(&vec![hash(131, 200_005)]));
    }
}
