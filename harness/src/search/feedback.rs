//! What a hack learns from its runs: which recipes cost most, and which give rare answers.

use std::collections::BTreeSet;
use std::time::Duration;

use hackwood_checker::ByteSize;
use hackwood_generator::Recipe;

use super::large::Lane;

/// Recipes kept in each ranking.
const KEPT: usize = 8;
const MOST_ANSWER_KINDS: usize = 200;

/// The recipes with the highest scores, best first.
#[derive(Default)]
pub(super) struct Ranking(Vec<Entry>);

struct Entry {
    score: u64,
    recipe: Recipe,
    scaled: bool,
}

impl Ranking {
    fn offer(&mut self, score: u64, recipe: &Recipe) {
        let place = self.0.partition_point(|entry| entry.score >= score);
        if place < KEPT && self.0.iter().all(|entry| entry.recipe != *recipe) {
            self.0.insert(
                place,
                Entry {
                    score,
                    recipe: recipe.clone(),
                    scaled: false,
                },
            );
            self.0.truncate(KEPT);
        }
    }

    /// The best half of the time, the second a quarter, and so on.
    fn pick(&self, pick: u64) -> Option<&Recipe> {
        self.0
            .get(pick.trailing_ones() as usize)
            .or(self.0.first())
            .map(|entry| &entry.recipe)
    }

    pub(super) fn best(&self) -> impl Iterator<Item = &Recipe> {
        self.0.iter().map(|entry| &entry.recipe)
    }
}

/// One solution's costliest recipes at one size.
#[derive(Default)]
pub(super) struct Costs {
    pub(super) time: Ranking,
    pub(super) memory: Ranking,
}

#[derive(Default)]
pub(super) struct Feedback {
    /// By solution.
    medium: Vec<Costs>,
    largest: Vec<Costs>,
    /// Recipes on which a sanitizer saw a fault that does not show yet.
    leads: Vec<Recipe>,
    unscaled_leads: Vec<Recipe>,
    /// Each kind of answer, how often it came, and the last recipe that gave it.
    answers: Vec<(BTreeSet<TokenKind>, u64, Recipe)>,
}

impl Feedback {
    pub(super) fn record_cost(
        &mut self,
        lane: Lane,
        solution: usize,
        recipe: &Recipe,
        cpu: Duration,
        memory: ByteSize,
    ) {
        let table = match lane {
            Lane::Probe => &mut self.medium,
            Lane::Sweep | Lane::Climb => &mut self.largest,
            Lane::Roam => return,
        };
        if table.len() <= solution {
            table.resize_with(solution + 1, Costs::default);
        }
        table[solution].time.offer(cpu.as_micros() as u64, recipe);
        table[solution].memory.offer(memory.0, recipe);
    }

    /// Stops steering by a solution that is broken.
    pub(super) fn forget(&mut self, solution: usize) {
        for costs in [
            self.medium.get_mut(solution),
            self.largest.get_mut(solution),
        ]
        .into_iter()
        .flatten()
        {
            *costs = Costs::default();
        }
    }

    pub(super) fn record_lead(&mut self, recipe: &Recipe) {
        if self.leads.len() < KEPT {
            self.leads.push(recipe.clone());
            self.unscaled_leads.push(recipe.clone());
        }
    }

    pub(super) fn record_answer(&mut self, answer: &[u8], recipe: &Recipe) {
        let tokens = answer
            .split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty());
        let kind: BTreeSet<TokenKind> = tokens.take(32).map(TokenKind::of).collect();
        if let Some((_, count, last)) = self.answers.iter_mut().find(|(seen, ..)| *seen == kind) {
            (*count, *last) = (*count + 1, recipe.clone());
        } else if self.answers.len() < MOST_ANSWER_KINDS {
            self.answers.push((kind, 1, recipe.clone()));
        }
    }

    pub(super) fn costs(&self, solution: usize) -> Option<&Costs> {
        self.largest.get(solution)
    }

    /// One of the costliest recipes at the lane's size; three times in four, costly in time.
    pub(super) fn costly(&self, lane: Lane, pick: u64) -> Option<&Recipe> {
        let table = if lane == Lane::Probe {
            &self.medium
        } else {
            &self.largest
        };
        let live: Vec<&Costs> = table
            .iter()
            .filter(|costs| !costs.time.0.is_empty())
            .collect();
        let costs = live.get((pick >> 16) as usize % live.len().max(1))?;
        if pick.is_multiple_of(4) {
            &costs.memory
        } else {
            &costs.time
        }
        .pick(pick / 4)
    }

    /// A lead, or one of the few costliest at medium size, that has not run at the largest size.
    pub(super) fn take_unscaled(&mut self) -> Option<Recipe> {
        if let Some(lead) = self.unscaled_leads.pop() {
            return Some(lead);
        }
        let leaders = self.medium.iter_mut().flat_map(|costs| {
            costs
                .time
                .0
                .iter_mut()
                .take(3)
                .enumerate()
                .chain(costs.memory.0.iter_mut().take(1).map(|entry| (2, entry)))
        });
        let (_, entry) = leaders
            .filter(|(_, entry)| !entry.scaled)
            .min_by_key(|(rank, _)| *rank)?;
        entry.scaled = true;
        Some(entry.recipe.clone())
    }

    /// A lead, or a recipe for one of the rarest kinds of answer.
    pub(super) fn rare(&self, pick: u64) -> Option<&Recipe> {
        if pick.is_multiple_of(2) && !self.leads.is_empty() {
            return self.leads.get((pick / 2) as usize % self.leads.len());
        }
        let mut rarest: Vec<_> = self.answers.iter().collect();
        rarest.sort_by_key(|(_, count, _)| *count);
        rarest
            .get((pick / 2) as usize % rarest.len().div_ceil(2).max(1))
            .map(|(_, _, recipe)| recipe)
    }
}

/// What sets one answer apart from most others.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum TokenKind {
    /// Such as `YES`, `0` or `-1`.
    Short(Vec<u8>),
    /// A number's order of magnitude, in steps of a thousand, or a word's of length.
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
    use super::*;

    #[test]
    fn the_recipe_with_the_rare_answer_is_picked() {
        let mut feedback = Feedback::default();
        for seed in 0..50 {
            feedback.record_answer(
                if seed == 17 { b"Draw\n" } else { b"White\n" },
                &Recipe::new(seed),
            );
        }
        assert!((0..10).all(|pick| feedback.rare(pick) == Some(&Recipe::new(17))));
    }

    #[test]
    fn the_costliest_medium_recipe_is_scaled_first_and_once() {
        let mut feedback = Feedback::default();
        for (seed, ms) in [(1, 5), (2, 90), (3, 7)] {
            feedback.record_cost(
                Lane::Probe,
                0,
                &Recipe::new(seed),
                Duration::from_millis(ms),
                ByteSize(0),
            );
        }
        assert!(feedback.take_unscaled() == Some(Recipe::new(2)));
        assert!(feedback.take_unscaled() == Some(Recipe::new(3)));
    }
}
