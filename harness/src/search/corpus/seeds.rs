//! The small inputs that are worth mutating, sorted by their kind of answer.

use std::collections::HashSet;
use std::sync::Arc;

use super::Observation;
use crate::candidate::Candidate;

const MOST_KINDS: usize = 200;
const MOST_OF_A_KIND: usize = 400;
/// So many of the first inputs of each kind are kept, and then ever fewer.
const FIRST: u64 = 8;
const MOST_COMPARED: usize = 48;

#[derive(Clone)]
pub(crate) struct Seed {
    pub(crate) input: Arc<Candidate>,
    /// The operands that were closest to equal on it. None until it has been traced.
    pub(crate) compared: Option<Vec<(i64, i64)>>,
    /// How much has been spent on it, in about the time of a tiny run.
    uses: u64,
}

struct Kind {
    answer: u64,
    count: u64,
    seeds: Vec<Seed>,
}

#[derive(Default)]
pub(crate) struct Seeds {
    kinds: Vec<Kind>,
    /// The hashes of the seeds that have gone to be traced.
    away: HashSet<u64>,
}

impl Seeds {
    /// Keeps the input if it `is_wanted`, or if its answer is rare. True if that answer is new.
    pub(super) fn offer(&mut self, seen: &Observation, answer: u64, is_wanted: bool) -> bool {
        let known = self.kinds.iter().position(|kind| kind.answer == answer);
        let is_new = known.is_none() && self.kinds.len() < MOST_KINDS;
        if is_new {
            self.kinds.push(Kind {
                answer,
                count: 0,
                seeds: Vec::new(),
            });
        }
        let last = self.kinds.len() - 1;
        let kind = &mut self.kinds[known.unwrap_or(last)];
        kind.count += 1;
        let is_back = !seen.traces.is_empty() && self.away.remove(&seen.hash);
        if is_wanted || is_back || kind.count <= FIRST || kind.count.is_power_of_two() {
            if kind.seeds.len() == MOST_OF_A_KIND {
                let most_used = (0..MOST_OF_A_KIND).max_by_key(|&place| kind.seeds[place].uses);
                kind.seeds.swap_remove(most_used.unwrap_or(0));
            }
            kind.seeds.push(Seed {
                input: Arc::new(seen.input.clone()),
                compared: compared(seen),
                uses: cost(&seen.input),
            });
        }
        is_new
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// A seed that has been used little. For half of the random numbers `pick`, its answer is rare.
    pub(crate) fn pick(&mut self, pick: u64) -> Option<&mut Seed> {
        let mut bits = pick;
        let mut draw = |count: usize| {
            bits = bits.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1);
            (bits >> 32) as usize % count
        };
        let count = Some(self.kinds.len()).filter(|&count| count > 0)?;
        let mut chosen = (0, 0);
        // A long seed is mostly passed over, so that each gets about the same time.
        for _ in 0..8 {
            let kinds = [(); 3].map(|()| draw(count)).into_iter();
            let kind = match draw(2) {
                0 => kinds.min_by_key(|&place| self.kinds[place].count),
                _ => kinds.max_by_key(|&place| self.kinds[place].seeds.len()),
            }?;
            let seeds = &self.kinds[kind].seeds;
            chosen = (
                kind,
                (0..3)
                    .map(|_| draw(seeds.len()))
                    .min_by_key(|&place| seeds[place].uses)?,
            );
            if draw(cost(&seeds[chosen.1].input) as usize) == 0 {
                break;
            }
        }
        let (seeds, place) = (&mut self.kinds[chosen.0].seeds, chosen.1);
        seeds[place].uses += cost(&seeds[place].input);
        Some(&mut seeds[place])
    }

    /// The input with this hash is to be kept once it comes with a trace.
    pub(crate) fn await_trace(&mut self, hash: u64) {
        self.away.insert(hash);
    }
}

fn cost(input: &Candidate) -> u64 {
    1 + (input.bytes.len() as u64 / 100).pow(2)
}

/// Comparisons that were never equal come first, and of those the ones that ran least.
fn compared(seen: &Observation) -> Option<Vec<(i64, i64)>> {
    let mut all = Vec::from_iter(seen.traces.iter().flat_map(|(_, trace)| &trace.comparisons));
    all.sort_by_key(|compared| (compared.equal > 0, compared.count));
    let mut known = HashSet::new();
    let pairs = all
        .iter()
        .filter_map(|compared| compared.closest)
        .filter(|&pair| known.insert(pair));
    (!seen.traces.is_empty()).then(|| pairs.take(MOST_COMPARED).collect())
}
