//! The earlier elements that a `one_of` picks from, and the index that finds one among them.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Builder, Env, Expr, ItemId, Spec, Storage, Value};

/// The latest `count` elements of an item, which may span several of its occurrences.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) of: ItemId,
    /// The length of a list, or else a total over a finished repeat.
    pub(crate) count: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Member<'a> {
    Number(i64),
    Word(&'a [u8]),
}

impl<'a> Member<'a> {
    /// What elements are sorted by. Shorter words come first.
    fn key(self) -> (i64, &'a [u8]) {
        match self {
            Member::Number(number) => (number, &[]),
            Member::Word(word) => (word.len() as i64, word),
        }
    }

    /// The number itself, or the length of the word.
    pub(crate) fn variable(self) -> i64 {
        self.key().0
    }
}

/// The elements of a source at one position in an input. They have *places*, counted from 0.
pub(crate) struct Pool<'a> {
    value: &'a Value,
    of: ItemId,
    holds_words: bool,
    /// Where they are among all the elements of their item.
    span: Range<usize>,
}

impl Source {
    pub(crate) fn pool<'a>(&self, spec: &Spec, value: &'a Value, env: &Env) -> Pool<'a> {
        let storage = spec.items[self.of].storage;
        let end = match storage {
            Storage::Numbers | Storage::Words => value.elements_before(self.of, env.next(self.of)),
            _ => env.next(self.of),
        };
        let count = env.eval(value, &self.count).unwrap_or(0);
        Pool {
            value,
            of: self.of,
            holds_words: matches!(storage, Storage::Text | Storage::Words),
            span: end - count.clamp(0, end as i128) as usize..end,
        }
    }

    /// Pushes the element at a place as an occurrence of item `id`.
    pub(crate) fn push(&self, built: &mut Builder, id: ItemId, place: usize) {
        match self.pool(built.spec, &built.value, &built.env).get(place) {
            Member::Number(number) => built.value.push_number(id, number),
            Member::Word(word) => {
                let word = word.to_vec();
                built.value.add_text(id, word)
            }
        }
    }
}

impl Spec {
    /// Each source that spans the rounds of a repeat, once, with the total that counts its elements.
    pub(crate) fn sources_over_rounds(&self) -> BTreeMap<usize, &Source> {
        let sources = self.items.iter().filter_map(|item| item.source.as_ref());
        let over_rounds = sources.filter_map(|source| match source.count {
            Expr::Total(index) => Some((index, source)),
            _ => None,
        });
        over_rounds.collect()
    }
}

impl<'a> Pool<'a> {
    pub(crate) fn len(&self) -> usize {
        self.span.len()
    }

    pub(crate) fn get(&self, place: usize) -> Member<'a> {
        let index = self.span.start + place;
        match self.holds_words {
            true => Member::Word(self.value.token(self.of, index)),
            false => Member::Number(self.value.all_numbers(self.of)[index]),
        }
    }

    /// The same places in another value, which has the same lengths.
    pub(crate) fn in_value<'b>(&self, value: &'b Value) -> Pool<'b> {
        let (of, holds_words, span) = (self.of, self.holds_words, self.span.clone());
        Pool {
            value,
            of,
            holds_words,
            span,
        }
    }

    /// The first place of each different element, in ascending order of the elements.
    /// O(n log n) the first time, and then O(1).
    pub(crate) fn ascending(&self) -> Arc<[u32]> {
        let index = &self.value.index(self.of).0;
        let mut index = index.lock().unwrap_or_else(PoisonError::into_inner);
        index.take_if(|(span, _)| *span != self.span);
        let (_, places) = index.get_or_insert_with(|| {
            let mut places = Vec::from_iter(0..self.len() as u32);
            places.sort_unstable_by_key(|&place| (self.get(place as usize).key(), place));
            places.dedup_by_key(|place| self.get(*place as usize));
            (self.span.clone(), places.into())
        });
        places.clone()
    }

    /// The first places of the greatest element below `wanted`, and of the least one that is not.
    pub(crate) fn around(&self, wanted: Member) -> [Option<usize>; 2] {
        let places = self.ascending();
        let rank = places.partition_point(|&place| self.get(place as usize).key() < wanted.key());
        [rank.wrapping_sub(1), rank].map(|rank| places.get(rank).map(|&place| place as usize))
    }

    /// The first place of an element. O(log n).
    pub(crate) fn find(&self, wanted: Member) -> Option<usize> {
        self.around(wanted)[1].filter(|&place| self.get(place) == wanted)
    }
}

/// A span of a column's elements, and what [`Pool::ascending`] gives for it.
type Sorted = (Range<usize>, Arc<[u32]>);

/// The order of the latest pool of a column. It is no part of the value: a copy starts without it.
#[derive(Debug, Default)]
pub(super) struct Index(Mutex<Option<Sorted>>);

impl Clone for Index {
    fn clone(&self) -> Index {
        Index::default()
    }
}

impl PartialEq for Index {
    fn eq(&self, _: &Index) -> bool {
        true
    }
}

impl Eq for Index {}

impl Hash for Index {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
