//! Makes a failing input as small as it will go, through legal inputs only.
//!
//! A pass proposes an edit of the best input so far. The result is tried only if it is legal, new,
//! and smaller in the ordering of `order`. That ordering has no infinite descent, so shrinking ends.
//! Passes run from coarse to fine, and the costly ones only once the cheap ones are stuck.

mod chunks;
mod figures;
mod letters;
mod numbers;
mod operations;
mod order;
mod scramble;
mod sequences;
#[cfg(test)]
mod tests;
mod text;
mod tidy;
mod tokens;
mod vertices;

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

use crate::edit::Edit;
use crate::model::{Spec, Value};
use chunks::Effort;
use order::Complexity;
pub use text::shrink_text;

/// What became of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    /// It still shows the failure, and becomes the best so far.
    Fails,
    /// It does not.
    Passes,
    /// Shrinking should end now, with the best so far.
    Stop,
}

/// Up to this many tokens and letters, passes also try each element, and each pair, on its own.
const SMALL: u64 = 100;

impl Spec {
    /// The smallest input found that still fails. `failing` must be legal.
    ///
    /// Each candidate is legal, is smaller than the best so far (in tokens, then letters, then
    /// magnitudes, then text), and is offered once. The same answers lead to the same candidates.
    pub fn shrink(&self, failing: Value, trial: &mut dyn FnMut(&Value) -> Trial) -> Value {
        let mut shrinker = Shrinker {
            spec: self,
            complexity: Complexity::of(self, &failing),
            best: failing,
            trial,
            tried: HashSet::new(),
            stopped: false,
            gains: 0,
            coarse: true,
        };
        shrinker.run();
        shrinker.best
    }
}

struct Shrinker<'a> {
    spec: &'a Spec,
    best: Value,
    complexity: Complexity,
    trial: &'a mut dyn FnMut(&Value) -> Trial,
    tried: HashSet<u64>,
    stopped: bool,
    /// How often `best` has changed.
    gains: u64,
    /// True at first, while trials are expensive: every part gets a quick pass before any is refined.
    coarse: bool,
}

type Pass<'a> = fn(&mut Shrinker<'a>);

impl<'a> Shrinker<'a> {
    fn run(&mut self) {
        let structure: &[Pass<'a>] = &[Self::drop_chunks, Self::drop_vertices, Self::drop_edges];
        while self.sweep(structure) {}
        self.coarse = false;

        let stages: [&[Pass<'a>]; 5] = [
            structure,
            &[
                Self::drop_operations_by_kind,
                Self::drop_few_elements,
                Self::drop_few_vertices,
            ],
            &[
                Self::switch_branches,
                Self::transform_figures,
                Self::flatten_numbers,
                Self::compress_numbers,
                Self::simplify_tokens,
                Self::lower_letters,
                Self::tidy_networks,
                Self::lower_numbers,
            ],
            &[
                Self::lower_pairs,
                Self::reorder_elements,
                Self::rearrange_networks,
            ],
            &[Self::scramble],
        ];
        // Progress in a later stage may allow more in an earlier one. On a large input that is rare
        // and expensive to find out, so there another round needs a loss of at least 2% in size.
        loop {
            let before = self.complexity.size();
            let mut gained = false;
            for stage in stages {
                gained |= self.sweep(stage);
                if gained && self.is_small() {
                    break;
                }
            }
            let worthwhile =
                self.complexity.size() <= 10 * SMALL || self.complexity.size() < before / 50 * 49;
            if self.stopped || !gained || !worthwhile {
                return;
            }
        }
    }

    /// Runs each pass once. True if any of them made the input smaller.
    fn sweep(&mut self, passes: &[Pass<'a>]) -> bool {
        let before = self.gains;
        for pass in passes {
            if !self.stopped {
                pass(self);
            }
        }
        self.gains > before
    }

    fn is_small(&self) -> bool {
        self.complexity.size() <= SMALL
    }

    fn effort(&self) -> Effort {
        Effort::new(self.complexity.size(), self.coarse)
    }

    /// Tries the best input with an edit of its structure.
    fn try_edit(&mut self, edit: &Edit) -> bool {
        self.try_rebuilt(None, edit)
    }

    /// Tries the best input with numbers, letters or edges overwritten in place, and then an edit.
    /// What is written need not be legal: numbers are clamped, trees reconnected, and so on.
    fn try_changed(&mut self, edit: &Edit, change: impl FnOnce(&mut Value)) -> bool {
        if self.stopped {
            return false;
        }
        let mut draft = self.best.clone();
        change(&mut draft);
        (draft != self.best || !edit.is_empty()) && self.try_rebuilt(Some(&draft), edit)
    }

    fn try_rebuilt(&mut self, draft: Option<&Value>, edit: &Edit) -> bool {
        let (spec, best) = (self.spec, &self.best);
        if self.stopped {
            return false;
        }
        // No smaller input has this many elements.
        let room = 4 * self.complexity.size() + 1000;
        let is_new = |candidate: &Value| self.tried.insert(fingerprint(candidate));
        let Some(candidate) = spec.edited((best, draft.unwrap_or(best)), edit, room, is_new) else {
            return false;
        };
        // The best only gets smaller, so a candidate that is rejected here is never needed later.
        let complexity = Complexity::of(spec, &candidate);
        let by_text = || order::by_text(spec, &candidate, best);
        if complexity.cmp(&self.complexity).then_with(by_text).is_ge() {
            return false;
        }
        match (self.trial)(&candidate) {
            Trial::Fails => {
                (self.best, self.complexity) = (candidate, complexity);
                self.gains += 1;
                return true;
            }
            Trial::Passes => {}
            Trial::Stop => self.stopped = true,
        }
        false
    }
}

/// A collision costs one candidate, so 64 bits are plenty.
fn fingerprint(candidate: &impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(candidate)
}
