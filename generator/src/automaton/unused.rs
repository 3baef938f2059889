//! Hands out the words of an automaton so that none comes twice, even if all of them are needed.

use std::collections::HashMap;

use foldhash::HashSet;

use super::Automaton;

/// Each word that is handed out is skipped at most once, so the time is linear in their letters.
pub(crate) struct Unused<'a> {
    automaton: &'a Automaton,
    used: HashSet<Vec<u8>>,
    /// For a length, a word before which all are used, or `None` if none is left.
    cursors: HashMap<u64, Option<Vec<u8>>>,
    /// No word is left that is shorter than the first of these, and none may pass the second.
    lengths: [u64; 2],
}

impl<'a> Unused<'a> {
    /// All words with a length within `least..=greatest`.
    pub(crate) fn new(automaton: &'a Automaton, lengths: [u64; 2]) -> Unused<'a> {
        Unused {
            automaton,
            used: HashSet::default(),
            cursors: HashMap::new(),
            lengths,
        }
    }

    /// Marks a word as used. False if it already was.
    pub(crate) fn take(&mut self, word: &[u8]) -> bool {
        self.used.insert(word.to_vec())
    }

    /// Takes the simplest unused word of a legal length.
    pub(crate) fn take_of_length(&mut self, len: u64) -> Option<Vec<u8>> {
        let first = || Some(self.automaton.first_word(len));
        let cursor = self.cursors.entry(len).or_insert_with(first);
        while let Some(word) = cursor {
            if self.used.insert(word.clone()) {
                return cursor.clone();
            }
            if !self.automaton.advance(word) {
                *cursor = None;
            }
        }
        None
    }

    /// Takes the simplest of the shortest unused words.
    pub(crate) fn take_shortest(&mut self) -> Option<Vec<u8>> {
        loop {
            let [least, greatest] = self.lengths;
            let len = self.automaton.length_from(least);
            self.lengths[0] = len.filter(|&len| len <= greatest)?;
            if let Some(word) = self.take_of_length(self.lengths[0]) {
                return Some(word);
            }
            self.lengths[0] += 1;
        }
    }
}
