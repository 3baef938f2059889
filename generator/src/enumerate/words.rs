//! The choices of a listing for words of a pattern, big integers and picked tokens.

use super::lister::{Goal, Halt, Lister, MOST_VALUES, Result, demand};
use crate::automaton::{Automaton, START};
use crate::model::{ItemId, Range};

impl Lister<'_> {
    /// One of `count` things.
    pub(crate) fn choose(&mut self, count: u64) -> Result<u64> {
        self.odometer.choose(count).ok_or(Halt::DeadEnd)
    }

    /// The length of one word of a list. A listing by size takes only the two shortest.
    pub(crate) fn word_length(&mut self, range: &Range, automaton: &Automaton) -> Result<u64> {
        let bounds = self.built.range(range).ok_or(Halt::DeadEnd)?;
        let from = |least: u64| {
            let len = automaton.length_from(least);
            len.filter(|&len| i64::try_from(len).is_ok_and(|len| bounds.contains(len)))
        };
        let mut len = from(bounds.least.max(0) as u64).ok_or(Halt::DeadEnd)?;
        let mut is_shortest = true;
        while let Some(longer) = from(len + 1) {
            if !std::mem::take(&mut is_shortest) && matches!(self.goal, Goal::Size(_)) {
                self.every_value = false;
                break;
            }
            match self.choose(2)? {
                0 => break,
                _ => len = longer,
            }
        }
        Ok(len)
    }

    /// A word of a legal length. Where many letters fit, a listing by size takes only three.
    pub(crate) fn word(&mut self, len: u64, automaton: &Automaton) -> Result<Vec<u8>> {
        let (mut word, mut state, mut options) = (Vec::new(), START, Vec::new());
        for after in (0..len).rev() {
            options.clear();
            options.extend(automaton.options(state, after));
            if matches!(self.goal, Goal::Size(_)) && options.len() > 5 {
                self.every_value = false;
                options.drain(2..options.len() - 1);
            }
            let (letter, next) = options[self.choose(options.len() as u64)? as usize];
            word.push(letter);
            state = next;
        }
        Ok(word)
    }

    /// How far a big integer is from the plainest of `width` + 1 values, or `None` for the farthest.
    /// From more than ten, a listing by size takes only three.
    pub(crate) fn distance(&mut self, id: ItemId, width: u64) -> Result<Option<u64>> {
        match self.goal {
            Goal::Fixed(_) if width >= MOST_VALUES => Err(Halt::TooWide(id)),
            Goal::Size(_) if width >= 10 => {
                self.every_value = false;
                Ok(Some(self.choose(3)?).filter(|&distance| distance < 2))
            }
            _ => self.choose(width.saturating_add(1)).map(Some),
        }
    }

    /// Abandons this input unless a number that was picked from a list suits the goal.
    pub(crate) fn accept(&mut self, id: ItemId, number: i64) -> Result {
        if self.facts[id].is_size {
            self.tally.largest_size = self.tally.largest_size.max(Some(number.max(0) as u64));
        }
        demand(match self.goal {
            Goal::Fixed(fixed) => fixed[id].is_none_or(|fixed| fixed == number),
            Goal::Size(size) => self
                .tally
                .largest_size
                .is_none_or(|largest| largest <= size),
            Goal::Shorter(_) => true,
        })
    }
}
