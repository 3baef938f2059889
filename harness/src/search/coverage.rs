//! What a search tried and what it had to skip, so that a pass says how much it means.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::candidate::Origin;
use super::large::Lane;
use super::listing::Milestone;
use crate::report::{counted, grouped};

/// A generator's first outputs are remembered, to see whether they vary.
const WATCHED: u64 = 2_000;
/// So many equal outputs in a row are no chance.
const SAME_FOR_TOO_LONG: u64 = 30;

#[derive(Default)]
pub(super) struct Coverage {
    pub(super) runs: u64,
    pub(super) cases: u64,
    earlier: u64,
    stored: u64,
    listed: u64,
    listed_runs: u64,
    random: u64,
    generated: u64,
    distinct: HashSet<u64>,
    longest_random: Option<(String, u64)>,
    pub(super) large: u64,
    longest_large: Option<(String, u64)>,
    /// Inputs that a validator rejected, and the first reason.
    pub(super) rejected: (u64, Option<String>),
    /// Recipes that gave no input, and the first reason.
    pub(super) unsampled: (u64, Option<String>),
    /// Inputs that were skipped because the reference was too slow.
    pub(super) unanswered: u64,
    /// Whether one of those was listed.
    pub(super) listing_has_gaps: bool,
}

impl Coverage {
    pub(super) fn record(
        &mut self,
        origin: &Origin,
        lane: Option<Lane>,
        runs: u64,
        cases: u64,
        length: Option<(String, u64)>,
    ) {
        self.runs += runs;
        self.cases += runs * cases;
        let longer = |longest: &mut Option<(String, u64)>| {
            *longest = longest
                .take()
                .into_iter()
                .chain(length)
                .max_by_key(|(_, size)| *size);
        };
        match origin {
            Origin::Earlier => self.earlier += 1,
            Origin::Stored(_) => self.stored += 1,
            Origin::Listed => {
                (self.listed, self.listed_runs) = (self.listed + cases, self.listed_runs + 1)
            }
            Origin::Sampled(_) if lane.is_some() => {
                self.large += 1;
                longer(&mut self.longest_large);
            }
            Origin::Sampled(_) => {
                self.random += cases;
                longer(&mut self.longest_random);
            }
            Origin::Generated(_) => self.generated += 1,
        }
    }

    /// Notes a generator's output. True, once, when it turns out to be always the same.
    pub(super) fn is_stuck(&mut self, input: &[u8]) -> bool {
        if self.generated <= WATCHED {
            let mut hasher = DefaultHasher::new();
            input.hash(&mut hasher);
            self.distinct.insert(hasher.finish());
        }
        self.generated == SAME_FOR_TOO_LONG && self.distinct.len() == 1
    }

    /// Such as "every tree up to 9 vertices, then 41,000 random inputs up to n = 60".
    pub(super) fn describe(&self, complete: Option<&Milestone>) -> String {
        let up_to = |longest: &Option<(String, u64)>| match longest {
            Some((name, size)) => format!(" up to {name} = {}", grouped(*size)),
            None => String::new(),
        };
        let listed = match complete.filter(|milestone| milestone.size > 0 && !self.listing_has_gaps)
        {
            Some(Milestone {
                size,
                has_tree: true,
                every_value: true,
                ..
            }) => format!("every tree up to {size} vertices"),
            Some(Milestone {
                size,
                has_tree: true,
                ..
            }) => format!("every tree up to {size} vertices with a few values"),
            Some(Milestone {
                size,
                every_value: true,
                ..
            }) => format!("every input up to size {size}"),
            Some(Milestone { size, .. }) => {
                format!("{} up to size {size}", counted(self.listed, "listed input"))
            }
            None => counted(self.listed, "listed input"),
        };
        let parts = [
            (self.earlier, counted(self.earlier, "earlier failure")),
            (self.stored, counted(self.stored, "stored test")),
            (self.listed_runs, listed),
            (
                self.random,
                counted(self.random, "random input") + &up_to(&self.longest_random),
            ),
            (self.generated, counted(self.generated, "generated input")),
            (
                self.large,
                counted(self.large, "large input") + &up_to(&self.longest_large),
            ),
        ];
        let mut parts: Vec<String> = parts
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(_, text)| text)
            .collect();
        match parts.pop() {
            None => "nothing".into(),
            Some(last) if parts.is_empty() => last,
            Some(last) => format!("{}, then {last}", parts.join(", ")),
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let watched = self.generated.min(WATCHED);
        if watched >= 5 && self.distinct.len() as u64 <= (watched / 20).max(1) {
            warnings.push(match self.distinct.len() {
                1 => stuck_generator(),
                few => format!(
                    "the generator printed only {few} different inputs in its first {} runs",
                    grouped(watched)
                ),
            });
        }
        if let (count, Some(why)) = &self.rejected {
            warnings.push(format!(
                "skipped {}, the first {why}",
                counted(*count, "illegal input")
            ));
        }
        if let (count, Some(why)) = &self.unsampled
            && *count > self.runs / 4
        {
            warnings.push(format!(
                "{} gave no input: {why}",
                counted(*count, "recipe")
            ));
        }
        if self.unanswered > 0 {
            warnings.push(format!(
                "skipped {} that the reference was too slow for",
                counted(self.unanswered, "input")
            ));
        }
        warnings
    }
}

pub(super) fn stuck_generator() -> String {
    "the generator keeps printing the same input: seed it from its first argument".into()
}
