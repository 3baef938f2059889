//! The inputs that are worth keeping: those that cost most, give rare answers, or trip a sanitizer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use hackwood_generator::Recipe;

use super::evaluator::Observation;
use crate::candidate::Candidate;
use crate::text::tokens;

/// Entries kept in each ranking.
const KEPT: usize = 8;
const MOST_ANSWER_KINDS: usize = 200;

/// An input. One that has a recipe is kept as that, which takes no room and can be scaled.
#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(crate) enum Entry {
    Recipe(Recipe),
    Input(Arc<Candidate>),
}

impl Entry {
    fn of(input: &Candidate) -> Entry {
        match input.origin.recipe() {
            Some(recipe) => Entry::Recipe(recipe.clone()),
            None => Entry::Input(Arc::new(input.clone())),
        }
    }

    pub(crate) fn recipe(&self) -> Option<&Recipe> {
        match self {
            Entry::Recipe(recipe) => Some(recipe),
            Entry::Input(_) => None,
        }
    }
}

/// Inputs whose costs can be compared with each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Stored,
    Medium,
    Largest,
    /// These are kept for their answers only.
    AnySize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Resource {
    Time,
    Memory,
}

struct Ranked {
    cost: u64,
    entry: Entry,
    /// Whether it has been tried at the largest size.
    is_scaled: bool,
}

#[derive(Default)]
pub(crate) struct Corpus {
    /// For each solution, its costliest inputs first.
    rankings: BTreeMap<(usize, Class, Resource), Vec<Ranked>>,
    /// Inputs on which a sanitizer saw a fault that does not show in the ordinary build yet.
    leads: Vec<Ranked>,
    /// Each kind of answer, how often it came, and the last input that gave it.
    answers: Vec<(BTreeSet<TokenKind>, u64, Entry)>,
}

impl Corpus {
    /// Keeps the input if it is among the costliest of its class, is a lead or has a new answer.
    pub(super) fn offer(&mut self, seen: &Observation, class: Class) {
        let ranked = |cost| Ranked {
            cost,
            entry: Entry::of(&seen.input),
            is_scaled: false,
        };
        for run in &seen.runs {
            if run.undefined && self.leads.len() < KEPT {
                self.leads.push(ranked(0));
            }
            if class == Class::AnySize {
                continue;
            }
            for (resource, cost) in [
                (Resource::Time, run.cost.cpu.as_micros() as u64),
                (Resource::Memory, run.cost.memory.0),
            ] {
                let ranking = self
                    .rankings
                    .entry((run.solution, class, resource))
                    .or_default();
                let place = ranking.partition_point(|kept| kept.cost >= cost);
                let recipe = seen.input.origin.recipe();
                let is_new =
                    || recipe.is_none() || ranking.iter().all(|kept| kept.entry.recipe() != recipe);
                if place < KEPT && is_new() {
                    ranking.insert(place, ranked(cost));
                    ranking.truncate(if recipe.is_some() { KEPT } else { 1 });
                }
            }
        }
        if seen.input.origin.recipe().is_some() {
            self.count_answer(&seen.answer, Entry::of(&seen.input));
        }
    }

    fn count_answer(&mut self, answer: &[u8], entry: Entry) {
        let kind: BTreeSet<TokenKind> = tokens(answer).take(32).map(TokenKind::of).collect();
        if let Some((_, count, last)) = self.answers.iter_mut().find(|(known, ..)| *known == kind) {
            (*count, *last) = (*count + 1, entry);
        } else if self.answers.len() < MOST_ANSWER_KINDS {
            self.answers.push((kind, 1, entry));
        }
    }

    /// Forgets the costs of the other solutions, which are broken.
    pub(super) fn keep_only(&mut self, solutions: &[usize]) {
        self.rankings
            .retain(|(solution, ..), _| solutions.contains(solution));
    }

    /// The input on which the solution used most of the resource.
    pub(crate) fn costliest(&self, solution: usize, resource: Resource) -> Option<&Entry> {
        let leaders = [Class::Stored, Class::Largest]
            .map(|class| self.rankings.get(&(solution, class, resource))?.first());
        leaders
            .into_iter()
            .flatten()
            .max_by_key(|ranked| ranked.cost)
            .map(|ranked| &ranked.entry)
    }

    /// One of the costliest inputs of the class, chosen by the random number `pick`.
    pub(super) fn costly(&self, class: Class, pick: u64) -> Option<&Entry> {
        let resource = if pick.is_multiple_of(4) {
            Resource::Memory
        } else {
            Resource::Time
        };
        let rankings: Vec<_> = self
            .rankings
            .iter()
            .filter(|(key, _)| (key.1, key.2) == (class, resource))
            .collect();
        let (_, ranking) = rankings.get((pick >> 16) as usize % rankings.len().max(1))?;
        // The first half of the time, the second a quarter, and so on.
        let ranked = ranking
            .get((pick / 4).trailing_ones() as usize)
            .or(ranking.first())?;
        Some(&ranked.entry)
    }

    /// A lead, or one of the few costliest at medium size, that has not run at the largest size.
    pub(super) fn take_unscaled(&mut self) -> Option<Entry> {
        let medium = self
            .rankings
            .iter_mut()
            .filter(|((_, class, _), _)| *class == Class::Medium);
        // The three slowest come before the one that used most memory.
        let leaders = medium.flat_map(|((.., resource), ranking)| match resource {
            Resource::Time => (1..4).zip(ranking),
            Resource::Memory => (4..5).zip(ranking),
        });
        let all = self.leads.iter_mut().map(|lead| (0, lead)).chain(leaders);
        let (_, best) = all
            .filter(|(_, ranked)| !ranked.is_scaled)
            .min_by_key(|(rank, _)| *rank)?;
        best.is_scaled = true;
        Some(best.entry.clone())
    }

    /// A lead, or an input with one of the rarest kinds of answer.
    pub(super) fn rare(&self, pick: u64) -> Option<&Entry> {
        let place = (pick / 2) as usize;
        if pick.is_multiple_of(2) && !self.leads.is_empty() {
            return Some(&self.leads[place % self.leads.len()].entry);
        }
        let mut rarest: Vec<_> = self.answers.iter().collect();
        rarest.sort_by_key(|(_, count, _)| *count);
        rarest
            .get(place % rarest.len().div_ceil(2).max(1))
            .map(|(.., entry)| entry)
    }
}

/// What sets one answer apart from most others.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum TokenKind {
    /// Such as `YES`, `0` or `-1`.
    Short(Vec<u8>),
    /// The length of any other token, in steps of three characters.
    Long(usize),
}

impl TokenKind {
    fn of(token: &[u8]) -> TokenKind {
        let is_word = token.len() <= 10
            && token.iter().all(u8::is_ascii_alphabetic)
            && token[0].is_ascii_uppercase();
        if is_word || matches!(token, b"0" | b"1" | b"-1") {
            TokenKind::Short(token.to_vec())
        } else {
            TokenKind::Long(token.len().min(21) / 3)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::fake::observation;
    use super::*;

    #[test]
    fn the_recipe_with_the_rare_answer_is_picked() {
        let mut corpus = Corpus::default();
        for seed in 0..50 {
            let mut seen = observation(Recipe::new(seed), 1);
            seen.answer = if seed == 17 { "Draw\n" } else { "White\n" }.into();
            corpus.offer(&seen, Class::AnySize);
        }
        assert!((0..10).all(|pick| corpus.rare(pick).unwrap().recipe() == Some(&Recipe::new(17))));
    }

    #[test]
    fn the_costliest_medium_recipe_is_scaled_first_and_once() {
        let mut corpus = Corpus::default();
        for (seed, ms) in [(1, 5), (2, 90), (3, 7)] {
            corpus.offer(&observation(Recipe::new(seed), ms), Class::Medium);
        }
        for seed in [2, 3] {
            assert_eq!(
                corpus.take_unscaled().unwrap().recipe(),
                Some(&Recipe::new(seed))
            );
        }
    }
}
