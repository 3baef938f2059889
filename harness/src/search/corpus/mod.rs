//! The inputs that are worth keeping: those that cost most, give rare answers, take new
//! branches or stop the checked build.

mod coverage;
mod seeds;

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;
use hackwood_generator::{Recipe, Spec, Value};

use self::coverage::Coverage;
pub(crate) use self::coverage::Traced;
use self::seeds::Seeds;

use super::evaluator::Observation;
use crate::candidate::{Candidate, Origin};
use crate::text::tokens;

/// Entries kept in each ranking.
const KEPT: usize = 8;
const MOST_ANSWER_KINDS: usize = 200;
/// In bytes.
const LARGEST_SEED: usize = 2 << 10;
const MEASURABLE_MICROSECONDS: u64 = 4_000;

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

    pub(super) fn value(&self, spec: &Spec) -> Option<Value> {
        match self {
            Entry::Recipe(recipe) => spec.sample(recipe).ok(),
            Entry::Input(input) => input.value.clone(),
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
    /// Smaller than the medium ones. Their cost is a count of executed blocks.
    Counted,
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

impl Ranked {
    fn of(seen: &Observation, cost: u64) -> Ranked {
        Ranked {
            cost,
            entry: Entry::of(&seen.input),
            is_scaled: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Corpus {
    /// For each solution, its costliest inputs first.
    rankings: BTreeMap<(usize, Class, Resource), Vec<Ranked>>,
    /// Inputs on which the checked build saw a fault that does not show in the ordinary build yet.
    leads: Vec<Ranked>,
    /// Each kind of answer, how often it came, and the last input that gave it.
    answers: Vec<(u64, u64, Entry)>,
    pub(super) seeds: Seeds,
    pub(crate) coverage: Coverage,
}

impl Corpus {
    /// Keeps the input if it is worth varying. True if it shows something new. With a `class`, it
    /// competes by its cost too.
    pub(super) fn offer(&mut self, seen: &Observation, class: Option<Class>) -> bool {
        let (answer, bytes) = (answer_kind(&seen.answer), seen.input.bytes.len());
        let is_stored = matches!(seen.input.origin, Origin::Stored(_) | Origin::Earlier);
        let is_seed = seen.input.value.is_some()
            && bytes <= LARGEST_SEED
            && !seen.reference_was_slow
            && !seen.unanswered;
        let mut is_new = false;
        for (whose, trace) in &seen.traces {
            self.coverage.add_blocks(*whose, trace);
            is_new |= is_seed && self.coverage.is_news(*whose, trace, bytes);
        }
        let is_lead = seen.runs.iter().any(|run| run.undefined);
        if is_seed {
            is_new |= self
                .seeds
                .offer(seen, answer, is_new || is_stored || is_lead);
        }
        let Some(class) = class else { return is_new };
        if is_lead && self.leads.len() < KEPT {
            self.leads.push(Ranked::of(seen, 0));
        }
        for run in seen.runs.iter().filter(|_| class != Class::AnySize) {
            let whose = Traced::Solution(run.solution);
            let mut rank = |resource, cost| {
                rank(
                    self.rankings
                        .entry((run.solution, class, resource))
                        .or_default(),
                    seen,
                    class,
                    cost,
                )
            };
            if class != Class::Counted {
                is_new |= rank(Resource::Time, run.cost.cpu.as_micros() as u64)
                    | rank(Resource::Memory, run.cost.memory.0);
            } else if let Some((_, trace)) = seen.traces.iter().find(|(other, _)| *other == whose) {
                is_new |= rank(Resource::Time, self.coverage.steps(whose, trace));
            }
        }
        if seen.input.origin.recipe().is_some() {
            self.count_answer(answer, Entry::of(&seen.input));
        }
        is_new
    }

    fn count_answer(&mut self, kind: u64, entry: Entry) {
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
        let resource = if pick.is_multiple_of(4) && class != Class::Counted {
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

    /// Whether some input is far costlier than the others of its size, and has not been scaled up.
    pub(super) fn has_outlier(&self) -> bool {
        self.rankings
            .iter()
            .any(|(&(_, class, resource), ranking)| {
                leads_by_far(ranking, class, resource) && !ranking[0].is_scaled
            })
    }

    /// A lead, or one of the few costliest at a smaller size, that has not run at the largest size.
    pub(super) fn take_unscaled(&mut self) -> Option<Entry> {
        let smaller = self
            .rankings
            .iter_mut()
            .filter(|((_, class, _), _)| matches!(class, Class::Medium | Class::Counted));
        // An outlier comes first, and the three slowest before the one that used most memory.
        let leaders = smaller.flat_map(|(&(_, class, resource), ranking)| match resource {
            _ if leads_by_far(ranking, class, resource) => (0..3).zip(ranking),
            Resource::Time => (2..5).zip(ranking),
            Resource::Memory => (5..6).zip(ranking),
        });
        let all = self.leads.iter_mut().map(|lead| (1, lead)).chain(leaders);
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

/// Puts the input in its place. True if it is well above the best so far.
fn rank(ranking: &mut Vec<Ranked>, seen: &Observation, class: Class, cost: u64) -> bool {
    let place = ranking.partition_point(|kept| kept.cost >= cost);
    let is_record = ranking
        .first()
        .is_none_or(|best| cost > best.cost + best.cost / 4);
    match seen.input.origin.recipe() {
        _ if place == KEPT => return false,
        Some(recipe)
            if ranking
                .iter()
                .any(|kept| kept.entry.recipe() == Some(recipe)) =>
        {
            return false;
        }
        Some(_) => {}
        None if class == Class::Counted => {}
        // A large input with no recipe takes much room, so only the best of those is kept.
        None if place > 0 => return false,
        None => ranking.retain(|kept| kept.entry.recipe().is_some()),
    }
    ranking.insert(place, Ranked::of(seen, cost));
    ranking.truncate(KEPT);
    is_record
}

fn leads_by_far(ranking: &[Ranked], class: Class, resource: Resource) -> bool {
    let least = match (class, resource) {
        (Class::Medium, Resource::Time) => MEASURABLE_MICROSECONDS,
        (Class::Counted, _) => 1,
        _ => return false,
    };
    // Two inputs say less about the usual cost than three do.
    let factor = if ranking.len() > 2 { 3 } else { 20 };
    matches!(ranking, [best, .., last] if best.cost >= least.max(factor * last.cost))
}

/// What sets one answer apart from most others: a bit for each kind of token in it. A word such as
/// `YES`, and each of 0, 1 and -1, is a kind. Other tokens differ only in their length.
fn answer_kind(answer: &[u8]) -> u64 {
    let kind = |token: &[u8]| {
        let is_word = (2..=12).contains(&token.len()) && token.iter().all(u8::is_ascii_alphabetic);
        match is_word || matches!(token, b"0" | b"1" | b"-1") {
            true => 8 + FixedState::default().hash_one(token) % 56,
            false => token.len().min(21) as u64 / 3,
        }
    };
    tokens(answer)
        .take(32)
        .fold(0, |kinds, token| kinds | 1 << kind(token))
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
            corpus.offer(&seen, Some(Class::AnySize));
        }
        assert!((0..10).all(|pick| corpus.rare(pick).unwrap().recipe() == Some(&Recipe::new(17))));
    }

    #[test]
    fn the_costliest_medium_recipe_is_scaled_first_and_once() {
        let mut corpus = Corpus::default();
        for (seed, ms) in [(1, 5), (2, 90), (3, 7)] {
            corpus.offer(&observation(Recipe::new(seed), ms), Some(Class::Medium));
        }
        for seed in [2, 3] {
            assert_eq!(
                corpus.take_unscaled().unwrap().recipe(),
                Some(&Recipe::new(seed))
            );
        }
    }
}
