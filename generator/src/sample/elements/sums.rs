//! Changes elements, in random order, until the comparisons of sums over them hold.

use super::Solver;
use super::rules::{Rules, miss};
use crate::model::{Expr, Interval};
use crate::sample::sampler::Drawn;

/// How often the list is gone through.
const PASSES: usize = 3;
/// How many elements may be searched for a better value in vain. Such a search has many steps.
const MOST_VAIN_SEARCHES: u32 = 100;

/// Adds a term to a sum, or with a `sign` of -1 takes it out again.
fn add(sum: &mut Interval, sign: i128, term: Interval) {
    sum.least = sum
        .least
        .saturating_add(sign * term.least)
        .max(-Expr::INFINITY);
    sum.greatest = sum
        .greatest
        .saturating_add(sign * term.greatest)
        .max(sum.least);
}

impl<'a> Solver<'_, 'a> {
    pub(super) fn meet_sums(&mut self, rules: &Rules<'a>) -> Drawn {
        let Some(&(_, first)) = rules.goals.first() else {
            return Ok(());
        };
        let mut sums = Vec::from_iter(
            rules
                .sums
                .iter()
                .map(|sum| (sum.local.slot, Interval::exactly(0))),
        );
        for clause in &rules.clauses {
            if let Some(sum) = clause.sum {
                let term = rules.predict(self.sampler, clause, clause.expr);
                add(&mut sums[sum].1, 1, term.ok_or(clause.source)?);
            }
        }
        self.draft().sums = sums;
        let constants = self.constants(rules);
        let (mut order, mut missed) = (Vec::from_iter(0..self.values.len()), self.missed(rules));
        let mut used =
            foldhash::HashSet::from_iter(self.values.iter().copied().filter(|_| self.distinct));
        let mut vain_searches = 0;
        if missed > 0 {
            self.sampler.stream.shuffle(&mut order);
        }
        let (mut last_gain, mut candidates) = (0, Vec::new());
        for (turn, &place) in order.iter().cycle().take(PASSES * order.len()).enumerate() {
            if missed == 0 || turn > last_gain + order.len() {
                break;
            }
            let (own, domain, before) = (self.values[place], self.domains.at(place), missed);
            let (ends, mut best) = (domain.ends(), own);
            let mut try_value = |this: &mut Self, best: &mut i64, value: i128| {
                let value = domain.clamp(ends.clamp(value));
                if missed > 0 && value != *best && !used.contains(&value) {
                    match this.change(rules, place, value).filter(|&now| now < missed) {
                        Some(now) => (missed, *best) = (now, value),
                        None => _ = this.change(rules, place, *best),
                    }
                }
            };
            let near = [before, -before].map(|step| step.saturating_add(own.into()));
            let far = constants
                .iter()
                .copied()
                .chain([ends.least, ends.greatest].map(i128::from));
            candidates.clear();
            for value in near
                .into_iter()
                .chain(far)
                .map(|value| domain.clamp(ends.clamp(value)))
            {
                if !candidates.contains(&value) {
                    candidates.push(value);
                    try_value(self, &mut best, value.into());
                }
            }
            if best == own && vain_searches < MOST_VAIN_SEARCHES {
                for step in (0..=ends.width().max(1).ilog2())
                    .rev()
                    .flat_map(|power| [1 << power, -1 << power])
                {
                    let value = i128::from(best) + step;
                    try_value(self, &mut best, value);
                }
                vain_searches += u32::from(best == own);
            }
            if best != own {
                last_gain = turn;
            }
            if self.distinct {
                used.remove(&own);
                used.insert(best);
            }
        }
        let broken = rules
            .goals
            .iter()
            .find(|goal| miss(goal.0, |part| self.sampler.predict(part)) != Some(0));
        match missed {
            0 => Ok(()),
            _ => Err(broken.map_or(first, |goal| goal.1)),
        }
    }

    /// By how much the comparisons miss, together.
    fn missed(&self, rules: &Rules) -> i128 {
        let each = rules
            .goals
            .iter()
            .map(|goal| miss(goal.0, |part| self.sampler.predict(part)));
        each.fold(0, |all: i128, one| {
            all.saturating_add(one.unwrap_or(Expr::INFINITY))
        })
    }

    /// Sets an element, and updates the sums. Returns the new miss, unless a clause forbids this.
    fn change(&mut self, rules: &Rules<'a>, place: usize, value: i64) -> Option<i128> {
        let mut is_defined = true;
        for sign in [-1, 1] {
            for clause in rules.of(place) {
                if let Some(sum) = clause.sum {
                    let term = rules.predict(self.sampler, clause, clause.expr);
                    is_defined = term.is_some() && (is_defined || sign < 0);
                    term.inspect(|&term| add(&mut self.draft().sums[sum].1, sign, term));
                }
            }
            self.set(place, value);
        }
        let is_allowed = !rules
            .conditions(place)
            .any(|clause| rules.refutes(self.sampler, clause));
        (is_defined && is_allowed).then(|| self.missed(rules))
    }

    /// The values that the terms compare an element with, and their neighbours.
    fn constants(&self, rules: &Rules) -> Vec<i128> {
        let mut constants = Vec::new();
        for sum in &rules.sums {
            sum.body.leaves(&mut |leaf| {
                if let Expr::Constant(_) | Expr::Name(_) = leaf {
                    constants.extend(
                        self.sampler
                            .known(leaf)
                            .into_iter()
                            .flat_map(|x| [x, x - 1, x + 1]),
                    );
                }
            });
        }
        constants.sort_unstable();
        constants.dedup();
        constants.truncate(24);
        constants
    }
}
