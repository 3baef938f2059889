//! The one ordering of inputs: tokens, letters, magnitudes, and last the text itself.

use std::cmp::Ordering;

use crate::model::{Letters, Meaning, Spec, Storage, Value};

/// Compared field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Complexity {
    tokens: u64,
    letters: u64,
    /// Of numbers and letters. Vertex labels do not count, so relabelling leaves this unchanged.
    magnitudes: u128,
}

impl Complexity {
    pub(super) fn of(spec: &Spec, value: &Value) -> Complexity {
        let (tokens, mut letters, mut magnitudes) = (spec.tokens(value), 0, 0);
        for (id, item) in spec.items.iter().enumerate() {
            if let Some(alphabet) = &item.letters {
                letters += value.all_text(id).len() as u64;
                // Big integers of one length are ordered by their text, and not by their digit sums.
                if !item.is_big() {
                    magnitudes += u128::from(ranks(value.all_text(id), alphabet).sum::<u64>());
                }
            } else if item.storage != Storage::Computed
                && !matches!(item.meaning, Meaning::Vertex { .. } | Meaning::Edge { .. })
            {
                let numbers = value.all_numbers(id).iter();
                magnitudes += numbers.map(|&x| u128::from(magnitude(x))).sum::<u128>();
            }
        }
        Complexity {
            tokens,
            letters,
            magnitudes,
        }
    }

    /// Roughly what a trial costs.
    pub(super) fn size(&self) -> u64 {
        self.tokens + self.letters
    }
}

/// 0, 1, -1, 2, -2, ... count as 0, 1, 2, 3, 4, ...
fn magnitude(number: i64) -> u64 {
    number.unsigned_abs().saturating_mul(2) - u64::from(number > 0)
}

/// The position of each letter in its alphabet.
fn ranks(text: &[u8], alphabet: &Letters) -> impl Iterator<Item = u64> {
    let mut ranks = [0u8; 256];
    alphabet
        .as_slice()
        .iter()
        .zip(0..)
        .for_each(|(&letter, rank)| ranks[letter as usize] = rank);
    text.iter().map(move |&l| ranks[l as usize].into())
}

/// Dictionary order, first of the edges and then of all else. Data on the vertices therefore never
/// prevents tidier labels.
pub(super) fn by_text(spec: &Spec, left: &Value, right: &Value) -> Ordering {
    let key = |value| {
        let (mut labels, mut rest) = (Vec::<u32>::new(), Vec::new());
        spec.each(value, |at| {
            rest.extend(at.numbers().iter().map(|&x| magnitude(x)));
            if let Some(alphabet) = &at.item.letters {
                rest.push(at.len());
                if at.item.storage == Storage::Words {
                    rest.extend(at.words().map(|word| word.len() as u64));
                }
                rest.extend(ranks(at.text(), alphabet));
            } else if at.item.vertices().is_some() {
                labels.extend(at.edges().as_flattened());
            }
        });
        (labels, rest)
    };
    key(left).cmp(&key(right))
}
