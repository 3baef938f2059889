//! Two different words with the same polynomial hash, and inputs that hold them.

use std::collections::HashMap;

use super::fields::Fields;
use crate::edit::Edit;
use crate::model::{Spec, Value};
use crate::stream::Stream;

/// Up to this modulus, short random words soon collide.
const BIRTHDAY_MODULUS: u64 = 1 << 34;
/// The tree attack gives up at words of 2 to this power letters.
const MOST_LEVELS: u32 = 14;
const LONGEST: usize = 1 << 20;

/// The hash `h = (h * base + letter) % modulus`, over the letters of a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolynomialHash {
    base: u64,
    modulus: u64,
}

impl PolynomialHash {
    /// None unless the base lies between 1 and the modulus.
    pub fn new(base: u64, modulus: u64) -> Option<PolynomialHash> {
        (1 < base && base < modulus).then_some(PolynomialHash { base, modulus })
    }

    fn push(self, hash: u64, letter: u8) -> u64 {
        ((u128::from(hash) * u128::from(self.base) + u128::from(letter)) % u128::from(self.modulus))
            as u64
    }

    fn of(self, word: &[u8]) -> u64 {
        word.iter().fold(0, |hash, &letter| self.push(hash, letter))
    }

    /// Two words of one length. Only the differences of letters matter, so `letter - 'a'` collides too.
    fn collision(self, letters: &[u8]) -> Option<[Vec<u8>; 2]> {
        let pair = *letters.first_chunk()?;
        self.birthday(letters)
            .or_else(|| (2..=MOST_LEVELS).find_map(|levels| self.tree(pair, 1 << levels)))
    }

    fn birthday(self, letters: &[u8]) -> Option<[Vec<u8>; 2]> {
        (self.modulus <= BIRTHDAY_MODULUS).then_some(())?;
        let length = (self.modulus << 6).ilog(letters.len() as u64) + 2;
        let word = |index: u64| {
            let mut stream = Stream::new(self.base, index);
            Vec::from_iter((0..length).map(|_| stream.pick(letters)))
        };
        let mut seen = HashMap::new();
        (0..self.modulus.isqrt() * 6).find_map(|index| {
            let own = word(index);
            let other = word(seen.insert(self.of(&own), index)?);
            (other != own).then_some([other, own])
        })
    }

    /// Sorts the weights of the places, and replaces neighbours by their differences until one is zero.
    fn tree(self, [low, high]: [u8; 2], length: usize) -> Option<[Vec<u8>; 2]> {
        let weights = std::iter::successors(Some(1), |&weight| Some(self.push(weight, 0)));
        // Each sum has the places that add to it, and those that subtract from it.
        let places = (0..length).rev().map(|place| [vec![place], Vec::new()]);
        let mut sums = Vec::from_iter(weights.zip(places));
        loop {
            sums.sort_unstable();
            if let (0, sides) = sums.first()? {
                return Some(sides.each_ref().map(|side| {
                    let mut word = vec![low; length];
                    side.iter().for_each(|&place| word[place] = high);
                    word
                }));
            }
            let differences = sums
                .as_chunks()
                .0
                .iter()
                .map(|[(less, minus), (more, plus)]| {
                    (
                        more - less,
                        [0, 1].map(|side| [&plus[side][..], &minus[1 - side]].concat()),
                    )
                });
            sums = differences.collect();
        }
    }
}

/// Words that collide under every hash. Those that collide under one are the letters for the next.
fn collision(hashes: &[PolynomialHash], letters: &[u8]) -> Option<[Vec<u8>; 2]> {
    let (first, others) = hashes.split_first()?;
    others
        .iter()
        .try_fold(first.collision(letters)?, |blocks, hash| {
            let base = blocks[0].iter().fold(1, |power, _| hash.push(power, 0));
            let orders = PolynomialHash { base, ..*hash }.collision(&[0, 1])?;
            let word = |order: Vec<u8>| {
                order
                    .iter()
                    .flat_map(|&block| blocks[usize::from(block)].clone())
                    .collect()
            };
            (orders[0].len() * blocks[0].len() <= LONGEST).then(|| orders.map(word))
        })
}

impl Spec {
    /// Inputs in which two different words have the same hashes: as two words of the input, side by
    /// side in one, and as its two ends, for a test of palindromes. Each comes in both directions.
    /// `plain` makes an input whose words have up to so many letters.
    pub fn with_collisions(
        &self,
        hashes: &[PolynomialHash],
        plain: impl Fn(u64) -> Option<Value>,
    ) -> Vec<Value> {
        let letters = self
            .items
            .iter()
            .find_map(|item| item.letters.as_ref())
            .map(|letters| letters.as_slice());
        let Some((words, filler)) =
            letters.and_then(|letters| Some((collision(hashes, letters)?, letters[0])))
        else {
            return Vec::new();
        };
        let reversed = |word: &Vec<u8>| Vec::from_iter(word.iter().rev().copied());
        let mut inputs = Vec::new();
        for [one, other] in [words.each_ref().map(reversed), words] {
            let (beside, facing) = (
                [&one[..], &other].concat(),
                [one.clone(), reversed(&other)].concat(),
            );
            for texts in [&[one, other][..], &[beside], &[facing]] {
                let value = plain(texts[0].len() as u64);
                inputs.extend(value.and_then(|value| self.with_texts(&value, texts, filler)));
            }
        }
        inputs
    }

    /// The input with each text at the start of another word, and the filler everywhere else.
    fn with_texts(&self, value: &Value, texts: &[Vec<u8>], filler: u8) -> Option<Value> {
        let mut fields = Fields::letters(self, value);
        fields.all.fill(filler.into());
        let parts = fields.lists.iter().flat_map(|list| {
            (0..list.parts(self, value).min(8)).map(|index| list.part(self, value, index))
        });
        let mut parts = parts.filter(|part| part.len() >= texts[0].len());
        for text in texts {
            fields.all[parts.next()?]
                .iter_mut()
                .zip(text)
                .for_each(|(old, &new)| *old = new.into());
        }
        self.rebuilt(value, &fields.written(self, value), &Edit::default(), 0)
    }
}
