//! Which lengths the words of an automaton have, and how many words there are of each.

use std::collections::HashMap;

use super::{Automaton, START, State};

/// The most sets of states before they repeat. `(a{7})*|(b{11})*|(c{13})*` needs 1,001.
const MOST_SETS: usize = 5000;
/// The most transitions that one computation looks at.
const MOST_WORK: usize = 20_000_000;

/// For each count of letters, the states from which a word can end after exactly that many. Each
/// set follows from the one before it, so from some count on they repeat.
#[derive(Debug)]
pub(super) struct Endings {
    sets: Vec<Vec<bool>>,
    /// The set that follows the last one.
    cycle_start: usize,
}

impl Endings {
    pub(super) fn new(successors: &[Vec<(State, u64)>], accepts: Vec<bool>) -> Option<Endings> {
        let work: usize = successors.iter().map(|next| next.len() + 1).sum();
        let (mut sets, mut indices, mut set) = (Vec::new(), HashMap::new(), accepts);
        while sets.len() < MOST_SETS.min(MOST_WORK / work) {
            if let Some(cycle_start) = indices.insert(set.clone(), sets.len()) {
                return Some(Endings { sets, cycle_start });
            }
            let leads_in = |next: &Vec<(State, u64)>| next.iter().any(|to| set[usize::from(to.0)]);
            let before = successors.iter().map(leads_in).collect();
            sets.push(std::mem::replace(&mut set, before));
        }
        None
    }

    /// How many different sets there are.
    pub(super) fn len(&self) -> u64 {
        self.sets.len() as u64
    }

    /// For each state, whether any word ends from there.
    pub(super) fn live_states(&self) -> Vec<bool> {
        let is_live = |state: usize| self.sets.iter().any(|set| set[state]);
        (0..self.sets[0].len()).map(is_live).collect()
    }

    /// The greatest count up to `most` that has the same set as `letters`, or else the least such.
    #[inline]
    pub(super) fn reduced(&self, letters: u64, most: u64) -> u64 {
        let most = most.max(self.len() - 1);
        match (self.sets.len() - self.cycle_start) as u64 {
            _ if letters <= most => letters,
            1 => most,
            period => most - (period - (letters - most) % period) % period,
        }
    }
}

/// The legal lengths, in the shortest form: some first ones, and then a cycle.
pub(crate) struct LengthCycle {
    /// Whether each length from 0 up is legal.
    pub(crate) first: Vec<bool>,
    /// For a longer length, by its remainder after division by the length of this list.
    pub(crate) cycle: Vec<bool>,
}

impl Automaton {
    /// Whether a word can end exactly this many letters after a state.
    #[inline]
    pub(super) fn ends_after(&self, state: State, letters: u64) -> bool {
        self.endings.sets[self.endings.reduced(letters, 0) as usize][usize::from(state)]
    }

    pub(crate) fn has_length(&self, len: u64) -> bool {
        self.ends_after(START, len)
    }

    /// The least legal length that is `least` or more.
    pub(crate) fn length_from(&self, least: u64) -> Option<u64> {
        let end = least.saturating_add(self.endings.len());
        (least..end).find(|&len| self.has_length(len))
    }

    /// The greatest legal length that is `most` or less.
    pub(crate) fn length_up_to(&self, most: u64) -> Option<u64> {
        let known = self.endings.len();
        let near = (most.saturating_sub(known)..=most).rev();
        near.chain((0..known.min(most)).rev())
            .find(|&len| self.has_length(len))
    }

    /// The nearest legal length within `least..=greatest` below `wanted`, or else above it.
    pub(crate) fn length_near(&self, wanted: u64, [least, greatest]: [u64; 2]) -> Option<u64> {
        let below = self.length_up_to(wanted.min(greatest));
        below
            .filter(|&len| len >= least)
            .or_else(|| self.length_from(least).filter(|&len| len <= greatest))
    }

    /// The length of the longest word, if there is one.
    pub(crate) fn longest(&self) -> Option<u64> {
        let cycle_start = self.endings.cycle_start as u64;
        let is_finite = self.length_from(cycle_start).is_none();
        self.length_up_to(cycle_start).filter(|_| is_finite)
    }

    pub(crate) fn length_cycle(&self) -> LengthCycle {
        let (mut start, end) = (self.endings.cycle_start as u64, self.endings.len());
        let repeats = |len: u64, period: u64| self.has_length(len) == self.has_length(len + period);
        let mut divisors = (1..end - start).filter(|period| (end - start) % period == 0);
        let period = divisors
            .find(|&period| (start..end).all(|len| repeats(len, period)))
            .unwrap_or(end - start);
        while start > 0 && repeats(start - 1, period) {
            start -= 1;
        }
        let is_legal = |len| self.has_length(len);
        LengthCycle {
            first: (0..start).map(is_legal).collect(),
            cycle: (0..period)
                .map(|rest| is_legal(start * period + rest))
                .collect(),
        }
    }

    /// How many words there are of each length from 0 up. The counts saturate. This ends after the
    /// longest word, or when it has taken too much work.
    pub(crate) fn counts(&self) -> impl Iterator<Item = u64> {
        let work: usize = self.successors.iter().map(|next| next.len() + 8).sum();
        let mut at_start = vec![0u64; self.rows.len()];
        at_start[0] = 1;
        let after_one_more = |ways: &Vec<u64>| {
            let mut onward = vec![0u64; ways.len()];
            for (&count, successors) in ways.iter().zip(&self.successors) {
                for &(next, letters) in successors {
                    let sum = &mut onward[usize::from(next)];
                    *sum = sum.saturating_add(count.saturating_mul(letters));
                }
            }
            onward.iter().any(|&count| count > 0).then_some(onward)
        };
        let ended = |ways: Vec<u64>| {
            let states = self.states().filter(|&state| self.accepts(state));
            states.fold(0u64, |sum, state| {
                sum.saturating_add(ways[usize::from(state)])
            })
        };
        let all = std::iter::successors(Some(at_start), after_one_more);
        all.take((MOST_WORK / work).min(100_000)).map(ended)
    }

    /// The word of a legal length that has `rank` others before it, if there are so many.
    /// O(length × transitions).
    pub(crate) fn nth_word(&self, len: u64, mut rank: u64) -> Option<Vec<u8>> {
        // For each count of letters, in how many ways a word can end from each state.
        let mut ways = vec![Vec::from_iter(
            self.states().map(|state| u64::from(self.accepts(state))),
        )];
        for after in 0..len.saturating_sub(1) as usize {
            let onward = |&(next, letters): &(State, u64)| {
                ways[after][usize::from(next)].saturating_mul(letters)
            };
            let sum =
                |next: &Vec<(State, u64)>| next.iter().map(onward).fold(0, u64::saturating_add);
            let row = self.successors.iter().map(sum).collect();
            ways.push(row);
        }
        let (mut word, mut state) = (Vec::new(), START);
        for after in (0..len).rev() {
            let (letter, next) = self.options(state, after).find(|&(_, next)| {
                let beyond = rank.checked_sub(ways[after as usize][usize::from(next)]);
                rank = beyond.unwrap_or(rank);
                beyond.is_none()
            })?;
            word.push(letter);
            state = next;
        }
        (rank == 0).then_some(word)
    }

    /// How many words have a length within `least..=greatest`, if that is known to be below `most`.
    pub(crate) fn count_below(&self, most: u64, [least, greatest]: [u64; 2]) -> Option<u64> {
        let Some(greatest) = self.length_up_to(greatest) else {
            return Some(0);
        };
        let mut sum = 0u64;
        for (len, count) in (0..).zip(self.counts()) {
            sum = sum.saturating_add(if len >= least { count } else { 0 });
            if sum >= most || len == greatest {
                return Some(sum).filter(|&sum| sum < most);
            }
        }
        None
    }
}
