//! Alphabets of words and grids.

/// A set of printable ASCII characters, in the order first typed. The first is the simplest.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Letters {
    ordered: Vec<u8>,
    members: u128,
}

impl Letters {
    /// Adds an ASCII character, unless it is there already.
    pub(crate) fn insert(&mut self, letter: u8) {
        if !self.contains(letter) {
            self.ordered.push(letter);
            self.members |= 1 << letter;
        }
    }

    pub(crate) fn contains(&self, letter: u8) -> bool {
        letter.is_ascii() && self.members >> letter & 1 == 1
    }

    /// How many letters of `text` are in the set.
    pub(crate) fn count_in(&self, text: &[u8]) -> usize {
        text.iter().filter(|&&letter| self.contains(letter)).count()
    }

    /// Never empty in a parsed spec.
    pub(crate) fn as_slice(&self) -> &[u8] {
        &self.ordered
    }
}
