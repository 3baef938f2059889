//! A set of words as a deterministic finite automaton, which makes, repairs and counts its words.
//!
//! The automaton knows from which states a word can end after exactly so many more letters. So a
//! word of any legal length is made from left to right, in linear time and with no dead end.

mod compile;
mod lengths;
mod steering;
#[cfg(test)]
mod tests;
mod unused;

pub(crate) use compile::Refusal;
pub(crate) use steering::Quota;
pub(crate) use unused::Unused;

use crate::stream::Stream;
use lengths::Endings;

/// Numbered from [`START`].
pub(crate) type State = u16;
pub(crate) const START: State = 0;
/// Where a letter leads if no word goes on like that.
const DEAD: State = State::MAX;

/// For each ASCII character, the state that it leads to.
type Row = [State; 128];

#[derive(Debug)]
pub(crate) struct Automaton {
    /// The letters that occur in some word, simplest first.
    letters: Vec<u8>,
    rows: Vec<Row>,
    /// For each state, the different states that one letter leads to, and how many letters do.
    successors: Vec<Vec<(State, u64)>>,
    endings: Endings,
    /// The strongly connected component of each state, named by one of its states.
    components: Vec<State>,
}

impl Automaton {
    /// All words over these ASCII letters, of which there is at least one.
    pub(crate) fn of_letters(letters: &[u8]) -> Automaton {
        let mut row = [DEAD; 128];
        letters.iter().for_each(|&l| row[usize::from(l)] = START);
        Automaton::new(letters, vec![row], vec![true]).expect("one state is within the limits")
    }

    /// Every state must be reachable. `None` if the lengths of its words are too irregular.
    fn new(letters: &[u8], mut rows: Vec<Row>, accepts: Vec<bool>) -> Option<Automaton> {
        let endings = Endings::new(&Vec::from_iter(rows.iter().map(successors)), accepts)?;
        let is_live = endings.live_states();
        for next in rows.as_flattened_mut() {
            if *next != DEAD && !is_live[usize::from(*next)] {
                *next = DEAD;
            }
        }
        let is_used = |letter: &u8| rows.iter().any(|row| row[usize::from(*letter)] != DEAD);
        let successors = Vec::from_iter(rows.iter().map(successors));
        Some(Automaton {
            letters: letters.iter().copied().filter(is_used).collect(),
            components: components(&successors),
            rows,
            successors,
            endings,
        })
    }

    pub(crate) fn letters(&self) -> &[u8] {
        &self.letters
    }

    pub(crate) fn states(&self) -> std::ops::Range<State> {
        START..self.rows.len() as State
    }

    /// `None` if no word goes on with this letter.
    #[inline]
    pub(crate) fn step(&self, state: State, letter: u8) -> Option<State> {
        let next = self.rows[usize::from(state)].get(usize::from(letter));
        next.copied().filter(|&next| next != DEAD)
    }

    pub(crate) fn accepts(&self, state: State) -> bool {
        self.ends_after(state, 0)
    }

    /// The state after a letter, if a word can end `after` more letters from there.
    #[inline]
    fn step_toward(&self, state: State, letter: u8, after: u64) -> Option<State> {
        self.step(state, letter)
            .filter(|&next| self.ends_after(next, after))
    }

    /// The letters that may come next if `after` more follow, simplest first, with their states.
    pub(crate) fn options(&self, state: State, after: u64) -> impl Iterator<Item = (u8, State)> {
        let option = move |&letter: &u8| Some((letter, self.step_toward(state, letter, after)?));
        self.letters.iter().filter_map(option)
    }

    /// The index of the first letter that does not fit, or the length if the word ends too early.
    pub(crate) fn first_misfit(&self, word: &[u8]) -> Option<usize> {
        let mut state = START;
        for (index, &letter) in word.iter().enumerate() {
            match self.step(state, letter) {
                Some(next) => state = next,
                None => return Some(index),
            }
        }
        (!self.accepts(state)).then_some(word.len())
    }

    /// Replaces the letters that do not fit. The length must be legal.
    ///
    /// The nth letter of the alphabet becomes the nth that fits, and the last becomes the last. So
    /// a word that repeats itself still does so.
    pub(crate) fn repair(&self, word: &mut [u8]) {
        let (mut state, mut options) = (START, Vec::new());
        for (after, letter) in (0..word.len() as u64).rev().zip(word) {
            if let Some(next) = self.step_toward(state, *letter, after) {
                state = next;
                continue;
            }
            options.clear();
            options.extend(self.options(state, after));
            (*letter, state) = match self.letters.iter().position(|own| own == letter) {
                Some(rank) if rank + 1 == self.letters.len() => options[options.len() - 1],
                rank => options[rank.unwrap_or(0) % options.len()],
            };
        }
    }

    /// The simplest word of a legal length.
    pub(crate) fn first_word(&self, len: u64) -> Vec<u8> {
        let mut word = vec![0; len as usize];
        self.repair(&mut word);
        word
    }

    /// Fills a word of a legal length with random letters, from `preferred` where those fit.
    ///
    /// Uniform letters would leave each loop of the pattern almost at once, so that `a*b*` had
    /// hardly any `a`. The word therefore stays in each component for a random number of letters.
    pub(crate) fn fill(&self, word: &mut [u8], preferred: &[u8], stream: &mut Stream) {
        let component = |state: State| self.components[usize::from(state)];
        let (mut state, mut previous, mut stay) = (START, None, 0);
        let mut options = Vec::new();
        for (after, letter) in (0..word.len() as u64).rev().zip(word) {
            if self.rows.len() > 1 && previous.replace(component(state)) != Some(component(state)) {
                stay = match stream.one_in(2) {
                    true => stream.up_to(after + 1),
                    false => stream.any_magnitude(after + 1),
                };
            }
            let suits = |next: State| stay == 0 || component(next) == component(state);
            let wish = stream.pick(preferred);
            (*letter, state) = match self.step_toward(state, wish, after) {
                Some(next) if suits(next) => (wish, next),
                _ => {
                    options.clear();
                    options.extend(self.options(state, after));
                    keep_if_any(&mut options, |&(_, next)| suits(next));
                    if stay > 0 {
                        keep_if_any(&mut options, |(letter, _)| preferred.contains(letter));
                    }
                    stream.pick(&options)
                }
            };
            stay = stay.saturating_sub(1);
        }
    }

    /// Turns a word into the next one of its length, in the order of the letters. False at the end.
    fn advance(&self, word: &mut [u8]) -> bool {
        let mut states = vec![START];
        for (at, &letter) in word.iter().enumerate() {
            states.extend(self.step(states[at], letter));
        }
        for (at, after) in (0..word.len()).rev().zip(0..) {
            let current = word[at];
            let mut later = self
                .options(states[at], after)
                .skip_while(|o| o.0 != current);
            if let Some((letter, _)) = later.nth(1) {
                word[at] = letter;
                word[at + 1..].fill(0);
                self.repair(word);
                return true;
            }
        }
        false
    }
}

fn keep_if_any<T>(options: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool) {
    if options.iter().any(&is_wanted) {
        options.retain(is_wanted);
    }
}

fn successors(row: &Row) -> Vec<(State, u64)> {
    let mut states = Vec::from_iter(row.iter().copied().filter(|&next| next != DEAD));
    states.sort_unstable();
    let runs = states.chunk_by(|a, b| a == b);
    runs.map(|run| (run[0], run.len() as u64)).collect()
}

/// Kosaraju's algorithm, without recursion.
fn components(successors: &[Vec<(State, u64)>]) -> Vec<State> {
    let count = successors.len();
    let (mut finished, mut is_seen) = (Vec::new(), vec![false; count]);
    let mut predecessors = vec![Vec::new(); count];
    let mut path = vec![(START, successors[0].iter())];
    is_seen[0] = true;
    while let Some((state, rest)) = path.last_mut() {
        let Some(&(next, _)) = rest.next() else {
            finished.push(*state);
            path.pop();
            continue;
        };
        predecessors[usize::from(next)].push(*state);
        if !std::mem::replace(&mut is_seen[usize::from(next)], true) {
            path.push((next, successors[usize::from(next)].iter()));
        }
    }
    let mut components = vec![DEAD; count];
    for &first in finished.iter().rev() {
        let mut pending = vec![first];
        while let Some(state) = pending.pop().map(usize::from) {
            if components[state] == DEAD {
                components[state] = first;
                pending.extend(&predecessors[state]);
            }
        }
    }
    components
}
