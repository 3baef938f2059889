//! What a search tried and what it had to skip, so that a pass says how much it means.

use std::collections::{BTreeMap, HashSet};

use super::evaluator::Evaluation;
use super::strategies::{LARGE_INPUT, RANDOM_INPUT};
use crate::judge::Caveats;
use crate::text::{counted, grouped};

/// The first inputs of each kind are remembered, to see whether they vary.
const WATCHED: u64 = 2_000;
/// A search that tried fewer cases or fewer large inputs than this has hardly begun.
const FEW_CASES: u64 = 100;
/// A search that the budget ends below this is no pass.
const TOO_FEW_CASES: u64 = 20;
const FEW_LARGE: u64 = 20;
/// Nearly all inputs were skipped if this many were skipped for each one that ran.
const NEARLY_ALL: u64 = 9;
const ADVICE: &str = "narrow the spec, or give a --gen that makes legal inputs";

/// The inputs of one kind that ran.
#[derive(Default)]
pub(crate) struct Tried {
    pub(super) inputs: u64,
    /// The tests in those inputs that hold more than one.
    pub(super) packed_tests: u64,
    unanswered: u64,
    longest: Option<(String, u64)>,
    hashes: HashSet<u64>,
}

impl Tried {
    /// Such as "41,000 random inputs up to n = 60".
    pub(super) fn describe(&self, noun: &str) -> String {
        let mut text = counted(self.inputs, noun);
        if let Some((name, size)) = &self.longest {
            text += &format!(" up to {name} = {}", grouped(*size));
        }
        if self.packed_tests > 0 {
            text += &format!(" (with {})", counted(self.packed_tests, "packed test"));
        }
        if self.unanswered > 0 {
            text += &format!(" ({} with no answer to compare)", grouped(self.unanswered));
        }
        text
    }

    /// How many of the first inputs were different, and how many those were, if they hardly vary.
    pub(super) fn too_few_distinct(&self) -> Option<(u64, u64)> {
        let (distinct, watched) = (self.hashes.len() as u64, self.inputs.min(WATCHED));
        (watched >= 2 && distinct <= (watched / 20).max((watched / 3).clamp(1, 10)))
            .then_some((distinct, watched))
    }
}

/// A count of skipped inputs, and the reason for the first.
#[derive(Default)]
struct Skipped(u64, Option<String>);

impl Skipped {
    fn add(&mut self, why: &str) {
        self.0 += 1;
        self.1.get_or_insert_with(|| why.into());
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    tried: BTreeMap<&'static str, Tried>,
    runs: u64,
    cases: u64,
    /// The solutions that ran at least once.
    solutions: HashSet<usize>,
    illegal: Skipped,
    /// Inputs that their answer showed to be illegal.
    by_answer: Skipped,
    unsampled: Skipped,
    unanswered: u64,
    /// The kinds of input of which some were skipped for their answer, or for the lack of one.
    skipped_kinds: HashSet<&'static str>,
}

impl Tally {
    /// Runs of a solution.
    pub(crate) fn runs(&self) -> u64 {
        self.runs
    }

    /// The tests in those runs.
    pub(crate) fn cases(&self) -> u64 {
        self.cases
    }

    pub(crate) fn has_run(&self, solution: usize) -> bool {
        self.solutions.contains(&solution)
    }

    pub(crate) fn has_unanswered(&self) -> bool {
        self.unanswered > 0
    }

    pub(super) fn has_skipped(&self, noun: &str) -> bool {
        self.skipped_kinds.contains(noun)
    }

    pub(super) fn of(&self, noun: &str) -> Option<&Tried> {
        self.tried.get(noun)
    }

    pub(crate) fn record(&mut self, noun: &'static str, evaluation: &Evaluation) {
        if matches!(evaluation, Evaluation::Skipped(_) | Evaluation::Unanswered) {
            self.skipped_kinds.insert(noun);
        }
        let seen = match evaluation {
            Evaluation::Ran(seen) => seen,
            Evaluation::NoInput(why) => return self.unsampled.add(why),
            Evaluation::Illegal(why) => return self.illegal.add(why),
            Evaluation::Skipped(answers) => return self.by_answer.add(answers),
            Evaluation::Unanswered => return self.unanswered += 1,
            Evaluation::Dropped => return,
        };
        self.runs += seen.runs.len() as u64;
        self.cases += seen.runs.len() as u64 * seen.tests;
        self.solutions
            .extend(seen.runs.iter().map(|run| run.solution));
        let tried = self.tried.entry(noun).or_default();
        tried.inputs += 1;
        tried.packed_tests += if seen.tests > 1 { seen.tests } else { 0 };
        tried.unanswered += u64::from(seen.unanswered);
        if tried.inputs <= WATCHED {
            tried.hashes.insert(seen.hash);
        }
        let size = |length: &Option<(String, u64)>| length.as_ref().map(|(_, size)| *size);
        if seen.input.origin.is_sampled() && size(&seen.length) > size(&tried.longest) {
            tried.longest.clone_from(&seen.length);
        }
    }

    pub(super) fn why_nothing_ran(&self) -> String {
        if let Skipped(count, Some(answers)) = &self.by_answer {
            return format!(
                "skipped {} whose answer is {answers}, and found no legal one; {ADVICE}",
                counted(*count, "input")
            );
        }
        let otherwise = match self.unanswered {
            0 => "no input came in time; raise --budget",
            _ => "the reference was too slow for every input",
        };
        self.illegal
            .1
            .as_deref()
            .or(self.unsampled.1.as_deref())
            .unwrap_or(otherwise)
            .into()
    }

    pub(super) fn review(&self, is_out_of_time: bool, caveats: &mut Caveats) {
        let hashes: HashSet<_> = self
            .tried
            .values()
            .flat_map(|tried| &tried.hashes)
            .collect();
        if hashes.len() == 1
            && self
                .of(RANDOM_INPUT)
                .is_some_and(|random| random.inputs >= 3)
        {
            caveats.undermine("every input was the same: the spec, or a flag such as --set or --max-value, allows only one".into());
        }
        if let Skipped(count, Some(why)) = &self.illegal {
            caveats.warn(format!(
                "skipped {}, the first {why}",
                counted(*count, "illegal input")
            ));
        }
        if let Skipped(count, Some(answers)) = &self.by_answer {
            let text = format!(
                "skipped {} whose answer is {answers}",
                counted(*count, "input")
            );
            let ran: u64 = self.tried.values().map(|tried| tried.inputs).sum();
            if *count >= ran * NEARLY_ALL && (hashes.len() as u64) < FEW_CASES {
                let left = counted(hashes.len() as u64, "different input");
                caveats.undermine(format!("{text}, which left only {left}: {ADVICE}"));
            } else {
                caveats.warn(text);
            }
        }
        if let Skipped(count, Some(why)) = &self.unsampled
            && *count > self.runs / 4
        {
            caveats.warn(format!(
                "{} gave no input: {why}",
                counted(*count, "recipe")
            ));
        }
        if self.unanswered > 0 {
            caveats.warn(format!(
                "skipped {} that the reference was too slow for",
                counted(self.unanswered, "input")
            ));
        }
        let has_few_large = self
            .of(LARGE_INPUT)
            .is_some_and(|large| large.inputs < FEW_LARGE);
        let advice = "the budget allowed very few runs, so this says little: raise --budget";
        if is_out_of_time && self.cases < TOO_FEW_CASES {
            caveats.undermine(advice.into());
        } else if is_out_of_time && (self.cases < FEW_CASES || has_few_large) {
            caveats.warn(advice.into());
        }
    }
}
