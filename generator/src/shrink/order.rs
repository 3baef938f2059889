//! The one ordering of inputs: tokens, letters, magnitudes, and last the text itself.

use std::cmp::Ordering;
use std::convert::Infallible;

use crate::model::{Item, Kind, Letters, Meaning, Spec, Value, Visit};

/// Compared field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Complexity {
    tokens: u64,
    letters: u64,
    /// Of numbers and letters. Labels are names, not amounts, so relabelling leaves this alone.
    magnitudes: u128,
}

impl Complexity {
    pub(super) fn of(spec: &Spec, value: &Value) -> Complexity {
        let (mut letters, mut magnitudes) = (0, 0);
        for (id, item) in spec.items.iter().enumerate() {
            if let Some(alphabet) = alphabet(item) {
                let (text, ranks) = (value.all_text(id), ranks(alphabet));
                letters += text.len() as u64;
                magnitudes +=
                    (text.iter().map(|&letter| ranks[letter as usize])).sum::<u64>() as u128;
            } else if !matches!(item.meaning, Meaning::Vertex { .. } | Meaning::Edge { .. }) {
                let numbers = value.all_numbers(id).iter();
                magnitudes += numbers.map(|&x| u128::from(magnitude(x))).sum::<u128>();
            }
        }
        Complexity {
            tokens: spec.tokens(value),
            letters,
            magnitudes,
        }
    }

    /// Roughly what a trial costs.
    pub(super) fn size(&self) -> u64 {
        self.tokens + self.letters
    }

    /// More elements than any smaller input has.
    pub(super) fn room(&self) -> usize {
        (4 * self.size() + 1000) as usize
    }
}

/// 0, 1, -1, 2, -2, ... count as 0, 1, 2, 3, 4, ...
pub(super) fn magnitude(number: i64) -> u64 {
    number.unsigned_abs().saturating_mul(2) - u64::from(number > 0)
}

pub(super) fn alphabet(item: &Item) -> Option<&Letters> {
    match &item.kind {
        Kind::Word { letters, .. } | Kind::Grid { letters, .. } => Some(letters),
        _ => None,
    }
}

/// Each letter's place in its alphabet.
fn ranks(alphabet: &Letters) -> [u64; 256] {
    let mut ranks = [0; 256];
    for (rank, &letter) in alphabet.as_slice().iter().enumerate() {
        ranks[letter as usize] = rank as u64;
    }
    ranks
}

/// Dictionary order, first of the edges and then of all else, so that data on the vertices never
/// stands in the way of tidy labels.
pub(super) fn by_text(spec: &Spec, left: &Value, right: &Value) -> Ordering {
    text(spec, left).cmp(&text(spec, right))
}

fn text(spec: &Spec, value: &Value) -> (Vec<u32>, Vec<u64>) {
    let (mut labels, mut rest) = (Vec::new(), Vec::new());
    let magnitudes = |numbers: &[i64]| numbers.iter().map(|&x| magnitude(x)).collect::<Vec<_>>();
    let Ok(_) = spec.walk::<Infallible>(value, &mut |visit, _| {
        let Visit::Item { id, occurrence } = visit else {
            return Ok(());
        };
        match &spec.items[id].kind {
            Kind::Number { .. } | Kind::Repeat { .. } | Kind::Either { .. } => {
                rest.push(magnitude(value.number(id, occurrence)));
            }
            Kind::Array { .. } | Kind::Permutation { .. } => {
                rest.extend(magnitudes(value.numbers(id, occurrence)));
            }
            Kind::Word { letters, .. } | Kind::Grid { letters, .. } => {
                let (text, ranks) = (value.text(id, occurrence), ranks(letters));
                rest.push(text.len() as u64);
                rest.extend(text.iter().map(|&letter| ranks[letter as usize]));
            }
            Kind::Tree { .. } | Kind::Parents { .. } | Kind::Graph(_) => {
                labels.extend(value.edges(id, occurrence).as_flattened());
                rest.extend(magnitudes(value.weights(id, occurrence)));
            }
            Kind::Literal(_) => {}
        }
        Ok(())
    });
    (labels, rest)
}
