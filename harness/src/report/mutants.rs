//! What `verify --mutants` found.

use std::path::PathBuf;

use hackwood_checker::Verdict;
use serde::{Deserialize, Serialize};

use super::{Check, Excerpt, Finding};

/// How the tests fare against accepted solutions with one mistake each.
#[derive(Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mutants {
    /// Those that compiled, and ran on the tests.
    pub made: u64,
    /// Those that a test stops, and that have no gap in any subtask.
    pub killed: u64,
    /// Those that no test stops, and no input was found for. They may be right.
    pub undecided: u64,
    /// Those that the budget left no time for. They are not in `made`.
    pub untried: u64,
    /// A mutant may have one in each subtask.
    pub gaps: Vec<Gap>,
    /// The counts for each subtask, if there are subtasks.
    pub groups: Vec<GroupMutants>,
}

/// The mutants on the tests of one subtask.
#[derive(Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroupMutants {
    /// Its folder.
    pub name: String,
    /// Those that one of its tests stops.
    pub killed: u64,
    /// Those for which no input was found that is legal here.
    pub undecided: u64,
    /// Those for which one was.
    pub gaps: u64,
}

/// A mutant that passes every test, and a legal input on which it fails.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gap {
    /// The accepted submission.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The mistake.
    pub change: String,
    /// The subtask whose tests it passes, if there are subtasks.
    pub group: Option<String>,
    /// Where the input is saved.
    pub input: PathBuf,
    /// The start of the input.
    pub text: Excerpt,
    /// What the mutant gets on it.
    pub verdict: Verdict,
}

impl Mutants {
    /// The counts, as a line for people.
    pub fn summary(&self) -> String {
        let with_gaps = self
            .made
            .saturating_sub(self.killed)
            .saturating_sub(self.undecided);
        format!(
            "{} made: {} killed, {with_gaps} with a gap, {} undecided",
            self.made, self.killed, self.undecided
        )
    }

    /// If there was no mutant at all, the finding that says so.
    pub(crate) fn lack(&self) -> Option<Finding> {
        let text = "no mutant could be made, so the strength of the tests is not known";
        (self.made == 0 && self.untried == 0).then(|| Finding::gap(Check::Mutants, text))
    }

    /// Adds those of another part of a split run.
    pub(crate) fn absorb(&mut self, part: Mutants) {
        let add = |sum: &mut u64, more: u64| *sum = sum.saturating_add(more);
        add(&mut self.made, part.made);
        add(&mut self.killed, part.killed);
        add(&mut self.undecided, part.undecided);
        add(&mut self.untried, part.untried);
        self.gaps.extend(part.gaps);
        for own in part.groups {
            let Some(group) = self.groups.iter_mut().find(|group| group.name == own.name) else {
                self.groups.push(own);
                continue;
            };
            add(&mut group.killed, own.killed);
            add(&mut group.undecided, own.undecided);
            add(&mut group.gaps, own.gaps);
        }
    }
}

impl GroupMutants {
    /// The counts, as a line for people.
    pub fn summary(&self) -> String {
        format!(
            "in {}: {} killed, {} with a gap, {} undecided",
            self.name, self.killed, self.gaps, self.undecided
        )
    }
}
