//! Families of lists of words: how the words of one list relate to each other.

use super::table::families;
use crate::stream::Stream;

families! {
    WordLists "words" "how the words of a list relate to each other" unmade 10 {
        Same "same" 2 "one word repeated",
        Unrelated "unrelated" 0 "unrelated words",
        AnyLengths "any-lengths" 6 "words of any length",
        Few "few" 3 "a few different words",
        Sorted "sorted" 2 "words in dictionary order",
        SharedPrefix "shared-prefix" 2 "words that differ only near their ends",
        SharedSuffix "shared-suffix" 1 "words that differ only near their starts",
        Prefixes "prefixes" 3 "prefixes of one word",
        Branching "branching" 3 "words that start like an earlier one",
        Anagrams "anagrams" 1 "anagrams of one word",
    }
}

impl WordLists {
    /// Whether its words have lengths from all over their range.
    pub(crate) fn varies_lengths(self) -> bool {
        use WordLists::*;
        matches!(self, AnyLengths | Sorted | Prefixes | Branching)
    }

    /// Makes the next word of a list of `count` from earlier ones. `word` comes filled with letters
    /// of its own. `longest` is the longest earlier word.
    pub(crate) fn relate(
        self,
        word: &mut Vec<u8>,
        (earlier, longest): (&[Vec<u8>], &[u8]),
        count: u64,
        stream: &mut Stream,
    ) {
        let Some(first) = earlier.first() else {
            return;
        };
        // In two letters, this many places can tell all the words apart.
        let own = (count.ilog2() as usize + 1).min(word.len().div_ceil(2));
        let (len, shared) = (word.len(), (word.len() - own).min(first.len()));
        match self {
            WordLists::Unrelated | WordLists::AnyLengths | WordLists::Sorted => {}
            WordLists::Same => word.clone_from(first),
            WordLists::Few if earlier.len() < 3 => {}
            WordLists::Few => word.clone_from(&earlier[stream.index(3)]),
            WordLists::SharedPrefix => word[..shared].copy_from_slice(&first[..shared]),
            WordLists::SharedSuffix => {
                word[len - shared..].copy_from_slice(&first[first.len() - shared..])
            }
            WordLists::Prefixes => word.iter_mut().zip(longest).for_each(|(own, l)| *own = *l),
            WordLists::Branching => {
                let other = &earlier[stream.index(earlier.len())];
                let shared = stream.index(len.min(other.len()) + 1);
                word[..shared].copy_from_slice(&other[..shared]);
            }
            WordLists::Anagrams => {
                word.clone_from(first);
                stream.shuffle(word);
            }
        }
    }
}
