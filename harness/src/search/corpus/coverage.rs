//! What the traced runs have executed so far.

use std::collections::HashSet;

use foldhash::HashMap;
use hackwood_checker::Trace;

/// An input of at most so many bytes shows what a program does whatever its input.
const TINY: usize = 200;

/// Whose trace it is: a solution's, by its place, or the reference's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Traced {
    Solution(usize),
    Reference,
}

#[derive(Default)]
struct Site {
    /// A bit for each magnitude of its count, and of its count of equal operands, on small inputs.
    counts: u64,
    equal_counts: u64,
    /// The most leading zeros in the distance of its operands.
    closeness: u32,
    /// The most times that it ran on a tiny input.
    baseline: u32,
    /// In how many small inputs it ran, and in how many its operands were equal.
    inputs: u64,
    equal_inputs: u64,
}

#[derive(Default)]
pub(crate) struct Coverage {
    sites: HashMap<(Traced, u32), Site>,
    blocks: HashMap<Traced, HashSet<u32>>,
    runs: HashMap<Traced, u64>,
    /// How many traces of small inputs in a row have shown nothing new.
    stale: u64,
}

/// Sets the bit of the count's magnitude, and says whether that is new.
fn mark(bits: &mut u64, count: u32) -> bool {
    let bit = 1 << if count < 4 { count } else { count.ilog2() + 2 };
    let is_new = *bits & bit == 0;
    *bits |= bit;
    is_new
}

impl Coverage {
    /// Notes the blocks that ran, for the report.
    pub(super) fn add_blocks(&mut self, whose: Traced, trace: &Trace) {
        *self.runs.entry(whose).or_default() += 1;
        self.blocks
            .entry(whose)
            .or_default()
            .extend(trace.blocks.iter().map(|&(site, _)| site));
    }

    /// True if this small input takes a new branch, goes round a loop a new number of times, or
    /// brings a comparison closer to equal.
    pub(super) fn is_news(&mut self, whose: Traced, trace: &Trace, bytes: usize) -> bool {
        let mut is_new = false;
        for &(site, count) in &trace.blocks {
            let known = self.sites.entry((whose, site)).or_default();
            is_new |= mark(&mut known.counts, count);
            if bytes <= TINY {
                known.baseline = known.baseline.max(count);
            }
        }
        for compared in &trace.comparisons {
            let known = self.sites.entry((whose, compared.site)).or_default();
            let closeness = compared
                .closest
                .map_or(0, |(left, right)| left.abs_diff(right).leading_zeros());
            is_new |= mark(&mut known.equal_counts, compared.equal)
                | mark(
                    &mut known.counts,
                    compared.count - compared.equal.min(compared.count),
                );
            is_new |= closeness > known.closeness;
            known.closeness = known.closeness.max(closeness);
            known.inputs += 1;
            known.equal_inputs += u64::from(compared.equal > 0);
        }
        self.stale = if is_new { 0 } else { self.stale + 1 };
        is_new
    }

    /// How often the busiest block ran, without the work that tiny inputs cause too. This has no noise.
    pub(super) fn steps(&self, whose: Traced, trace: &Trace) -> u64 {
        let baseline = |site| {
            self.sites
                .get(&(whose, site))
                .map_or(0, |known| known.baseline)
        };
        let excesses = trace
            .blocks
            .iter()
            .map(|&(site, count)| count.saturating_sub(baseline(site)));
        excesses.max().unwrap_or(0).into()
    }

    /// The share of the small inputs in which a comparison found its operands equal.
    pub(crate) fn equal_share(&self, whose: Traced, site: u32) -> f64 {
        self.sites.get(&(whose, site)).map_or(0.0, |known| {
            known.equal_inputs as f64 / known.inputs.max(1) as f64
        })
    }

    /// Whether traces have stopped showing anything new.
    pub(crate) fn is_stale(&self) -> bool {
        self.stale >= 1_000
    }

    /// Whether enough runs were traced that the rare outcomes of comparisons are likely to be known.
    pub(crate) fn is_mature(&self) -> bool {
        self.runs.values().any(|&runs| runs >= 500)
    }

    /// How many runs of the solution were traced, and the sites of the blocks in them.
    pub(crate) fn of(&self, solution: usize) -> Option<(u64, &HashSet<u32>)> {
        let whose = Traced::Solution(solution);
        Some((*self.runs.get(&whose)?, self.blocks.get(&whose)?))
    }
}
