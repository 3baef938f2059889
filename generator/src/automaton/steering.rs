//! Repairs a word so that it also holds a wanted number of certain letters.

use super::{Automaton, START, State};

/// The most transitions that the table for one quota looks at.
const MOST_WORK: u64 = 4_000_000;

/// How many of a word's letters should be among these.
pub(crate) struct Quota {
    pub(crate) letters: Vec<u8>,
    pub(crate) count: u64,
}

/// What is known about one quota while a word is repaired.
struct Tracker {
    is_counted: [bool; 128],
    /// How many counted letters the rest of the word should have.
    missing: i64,
    /// For each count of letters and each state, the fewest and the most that can be counted ones.
    reach: Vec<Vec<[i64; 2]>>,
}

impl Automaton {
    /// As [`Automaton::repair`], but each letter is one that leaves the quotas within reach. A
    /// quota can still be missed, for example by its parity, so the caller must check.
    pub(crate) fn repair_toward(&self, word: &mut [u8], quotas: &[Quota]) {
        let len = word.len() as u64;
        let mut trackers = Vec::from_iter(quotas.iter().map(|quota| self.tracker(quota, len)));
        let mut state = START;
        for (after, letter) in (0..len).rev().zip(word) {
            let shortfall = |&(letter, next): &(u8, State)| -> i64 {
                let each = trackers.iter();
                each.map(|tracker| self.shortfall(tracker, letter, next, after))
                    .sum()
            };
            let own = self.step_toward(state, *letter, after);
            let own = own.map(|next| (*letter, next));
            let best = || {
                own.into_iter()
                    .chain(self.options(state, after))
                    .min_by_key(shortfall)
            };
            let chosen = own.filter(|own| shortfall(own) == 0).or_else(best);
            (*letter, state) = chosen.expect("the length is legal");
            for tracker in &mut trackers {
                tracker.missing -= i64::from(tracker.is_counted[usize::from(*letter)]);
            }
        }
    }

    fn tracker(&self, quota: &Quota, len: u64) -> Tracker {
        let is_counted = std::array::from_fn(|letter| quota.letters.contains(&(letter as u8)));
        let moves = Vec::from_iter(self.states().map(|state| {
            let gain = |letter: u8| i64::from(is_counted[usize::from(letter)]);
            let each = self.letters.iter();
            let mut moves =
                Vec::from_iter(each.filter_map(|&l| Some((self.step(state, l)?, gain(l)))));
            moves.sort_unstable();
            moves.dedup();
            moves
        }));
        let work: u64 = moves.iter().map(|moves| moves.len() as u64 + 16).sum();
        let rows = len.min((MOST_WORK / work).max(self.endings.len()));
        let mut reach = vec![vec![[0, 0]; moves.len()]];
        for after in 0..rows {
            let ends = |moves: &Vec<(State, i64)>| {
                let viable = moves.iter().filter(|to| self.ends_after(to.0, after));
                let each = viable.map(|&(next, gain)| {
                    reach[after as usize][usize::from(next)].map(|end| end + gain)
                });
                each.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
                    .unwrap_or_default()
            };
            let row = moves.iter().map(ends).collect();
            reach.push(row);
        }
        Tracker {
            is_counted,
            missing: quota.count as i64,
            reach,
        }
    }

    /// By how much a quota would be missed at best after this letter. Beyond the table, what can
    /// be reached is taken to grow in proportion.
    fn shortfall(&self, tracker: &Tracker, letter: u8, next: State, after: u64) -> i64 {
        let row = self.endings.reduced(after, tracker.reach.len() as u64 - 1);
        let mut ends = tracker.reach[row as usize][usize::from(next)];
        if row < after {
            ends = ends.map(|end| end * after as i64 / row.max(1) as i64);
        }
        let missing = tracker.missing - i64::from(tracker.is_counted[usize::from(letter)]);
        (ends[0] - missing).max(missing - ends[1]).max(0)
    }
}
