//! Goes through a list, and moves each element to the nearest value that its clauses allow.
//!
//! A pass from the back first narrows the bounds of each element, so that an early one leaves room
//! for those after it. Under `a[i] < a[i+1]`, element i ends up at least n - i below the top.

use std::collections::BTreeMap;

use super::Solver;
use super::rules::{Clause, Rules, miss};
use crate::model::{Bounds, Expr, Op};
use crate::sample::sampler::Drawn;

/// The most intervals that one search tries.
const MOST_TRIES: u32 = 2048;
/// Narrowing is given up after this many searches that found nothing.
const MOST_VAIN_SEARCHES: u32 = 8;
/// How many earlier elements one may try to change places with.
const MOST_SWAPS: usize = 300;
/// Clauses that may be evaluated for each element, before the list is given up.
const STEPS_EACH: u64 = 400;

/// Which values an element may take, apart from its clauses.
#[derive(Clone, Copy)]
enum Among<'v> {
    Domain,
    /// Those of the elements that come later, with which it would change places.
    Later(&'v BTreeMap<i64, usize>),
    Unused(&'v foldhash::HashSet<i64>),
}

impl<'a> Solver<'_, 'a> {
    pub(super) fn sweep(&mut self, rules: &Rules<'a>) -> Drawn {
        let Some(first) = self.arrange(rules) else {
            return Ok(());
        };
        let (len, steps) = (self.values.len(), self.sampler.built.env.steps());
        let most_steps = steps + STEPS_EACH * (len + rules.clauses.len()) as u64 / 4 + 100_000;
        self.narrow(rules, steps + (most_steps - steps) / 2)?;
        let of_value = self
            .values
            .iter()
            .copied()
            .zip(0..)
            .filter(|_| self.distinct);
        let mut later = BTreeMap::from_iter(of_value);
        let mut used = foldhash::HashSet::from_iter(later.keys().copied());
        let redraws = self.sampler.stream.one_in(2);
        for place in 0..len {
            let (own, cell) = (self.values[place], self.draft().cells[place]);
            later.remove(&own);
            let broken = self.refuter(rules, rules.conditions(place), place, Bounds::new(own, own));
            let chosen = if broken.is_none() && cell.contains(own) {
                Some(own)
            } else if self.distinct {
                self.nearest(rules, place, cell, own, Among::Later(&later))
                    .or_else(|| self.nearest(rules, place, cell, own, Among::Unused(&used)))
            } else {
                // Drawing again keeps the values from piling up where a clause ends.
                let target = if redraws {
                    self.redraw(rules, place, cell, own)
                } else {
                    own
                };
                self.nearest(rules, place, cell, target, Among::Domain)
                    .or_else(|| self.copy_neighbour(rules, place, cell))
            };
            let blamed = || broken.unwrap_or(first).source;
            match chosen {
                _ if self.sampler.built.env.steps() > most_steps => return Err(blamed()),
                Some(value) => {
                    if let Some(other) = later.remove(&value) {
                        self.values[other] = own;
                        later.insert(own, other);
                    }
                    used.extend(self.distinct.then_some(value));
                    self.set(place, value);
                }
                None => self
                    .swap_with_earlier(rules, place, cell)
                    .ok_or_else(blamed)?,
            }
        }
        Ok(())
    }

    /// Sorts the list, up or down, if that leaves far fewer clauses broken. Returns one that is.
    fn arrange<'r>(&mut self, rules: &'r Rules<'a>) -> Option<&'r Clause<'a>> {
        let broken = |this: &mut Self| {
            this.show_values();
            let conditions = rules.clauses.iter().filter(|clause| clause.sum.is_none());
            Vec::from_iter(conditions.filter(|clause| rules.refutes(this.sampler, clause)))
        };
        let mut best = (broken(self), self.values.to_vec());
        let is_uniform = matches!(self.domains, super::Domains::Same(_));
        // Changing a few neighbours is enough to keep them apart, and keeps the family's order.
        let orders = |clause: &&Clause| {
            rules.places(clause).count() == 2
                && matches!(clause.expr, Expr::Binary(Op::Less | Op::AtMost, ..))
        };
        if is_uniform && best.0.iter().filter(|clause| orders(clause)).count() > 1 {
            self.values.sort_unstable();
            for _ in 0..2 {
                let left = broken(self);
                if 2 * left.len() < best.0.len() {
                    best = (left, self.values.to_vec());
                }
                self.values.reverse();
            }
            self.values.copy_from_slice(&best.1);
            self.show_values();
        }
        best.0.first().copied()
    }

    /// Cuts off the ends of each element's bounds that a clause rules out, last element first.
    fn narrow(&mut self, rules: &Rules<'a>, most_steps: u64) -> Drawn {
        self.show_domains();
        let mut vain_searches = 0;
        for last in (0..self.values.len()).rev() {
            if vain_searches > MOST_VAIN_SEARCHES || self.sampler.built.env.steps() > most_steps {
                break;
            }
            for clause in rules
                .conditions(last)
                .filter(|c| rules.places(c).next_back() == Some(last))
            {
                for place in rules.places(clause).rev() {
                    let cell = self.draft().cells[place];
                    let mut end = |from, to| {
                        self.first(
                            rules,
                            [clause].into_iter(),
                            place,
                            (from, to),
                            Among::Domain,
                        )
                    };
                    let least = end(cell.least, cell.greatest);
                    vain_searches += u32::from(least.is_none());
                    let least = least.unwrap_or(cell.least);
                    let greatest = end(cell.greatest, least).unwrap_or(cell.greatest);
                    self.draft().cells[place] = Bounds::new(least, greatest);
                    if rules.refutes(self.sampler, clause) {
                        return Err(clause.source);
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn allows(
        &mut self,
        rules: &Rules<'a>,
        place: usize,
        cell: Bounds,
        value: i64,
    ) -> bool {
        let only = Bounds::new(value, value);
        cell.contains(value)
            && self
                .refuter(rules, rules.conditions(place), place, only)
                .is_none()
    }

    /// The first of these clauses that rules out all of `among` for an element.
    fn refuter<'r>(
        &mut self,
        rules: &'r Rules<'a>,
        mut clauses: impl Iterator<Item = &'r Clause<'a>>,
        place: usize,
        among: Bounds,
    ) -> Option<&'r Clause<'a>> {
        self.draft().cells[place] = among;
        clauses.find(|clause| rules.refutes(self.sampler, clause))
    }

    fn redraw(&mut self, rules: &Rules<'a>, place: usize, cell: Bounds, own: i64) -> i64 {
        // A clause between elements of this list would push every later one toward the same end.
        if rules
            .conditions(place)
            .any(|clause| rules.places(clause).count() > 1)
        {
            return own;
        }
        let mut end = |from, to| {
            self.first(
                rules,
                rules.conditions(place),
                place,
                (from, to),
                Among::Domain,
            )
        };
        match end(cell.least, cell.greatest).zip(end(cell.greatest, cell.least)) {
            Some((least, greatest)) if least <= greatest => {
                self.sampler.stream.between(least, greatest)
            }
            _ => own,
        }
    }

    fn nearest(
        &mut self,
        rules: &Rules<'a>,
        place: usize,
        cell: Bounds,
        target: i64,
        among: Among,
    ) -> Option<i64> {
        let target = cell.clamp(target);
        let found = [cell.least, cell.greatest]
            .map(|end| self.first(rules, rules.conditions(place), place, (target, end), among));
        found
            .into_iter()
            .flatten()
            .min_by_key(|value| value.abs_diff(target))
    }

    /// The first value on the way `from` one `to` another that these clauses allow an element.
    fn first<'r>(
        &mut self,
        rules: &'r Rules<'a>,
        clauses: impl Iterator<Item = &'r Clause<'a>> + Clone,
        place: usize,
        (mut from, to): (i64, i64),
        among: Among,
    ) -> Option<i64> {
        let (domain, upward) = (self.domains.at(place), from <= to);
        let between = |a: i64, b: i64| Bounds::new(a.min(b), a.max(b));
        // The next stretch that is tried as a whole has this many values after its first.
        let (mut stretch, mut guesses) = (0u64, 2);
        for _ in 0..MOST_TRIES {
            from = match (among, upward) {
                (Among::Later(later), true) => *later.range(from..).next()?.0,
                (Among::Later(later), false) => *later.range(..=from).next_back()?.0,
                (_, true) => domain.at_least(from)?,
                (_, false) => domain.at_most(from)?,
            };
            if from != to && upward != (from < to) {
                return None;
            }
            let step = stretch.min(from.abs_diff(to));
            let end = if upward {
                from.wrapping_add_unsigned(step)
            } else {
                from.wrapping_sub_unsigned(step)
            };
            let is_taken = matches!(among, Among::Unused(used) if used.contains(&from));
            stretch = match self.refuter(rules, clauses.clone(), place, between(from, end)) {
                None if step > 0 => {
                    stretch = if guesses > 0 { 0 } else { step / 2 };
                    guesses -= 1;
                    continue;
                }
                None if !is_taken && domain.contains(from) => return Some(from),
                None => 0,
                Some(_) if guesses <= 0 => step.saturating_mul(2).saturating_add(1),
                // A comparison that misses by d most often holds d further on, or nowhere this way.
                Some(clause) if step == 0 => {
                    let missed = miss(clause.expr, |part| {
                        rules.predict(self.sampler, clause, part)
                    });
                    guesses -= 1;
                    missed.map_or(0, |missed| missed.clamp(2, u64::MAX.into()) as u64 - 2)
                }
                Some(_) => u64::MAX,
            };
            from = if upward {
                end.checked_add(1)?
            } else {
                end.checked_sub(1)?
            };
        }
        None
    }

    /// A condition on divisors seldom holds nearby, but often holds for an equal neighbour.
    fn copy_neighbour(&mut self, rules: &Rules<'a>, place: usize, cell: Bounds) -> Option<i64> {
        let named = rules
            .conditions(place)
            .flat_map(|clause| rules.places(clause));
        let earlier = Vec::from_iter(
            named
                .filter(|&other| other < place)
                .map(|other| self.values[other]),
        );
        let domain = self.domains.at(place);
        earlier
            .into_iter()
            .find(|&value| domain.contains(value) && self.allows(rules, place, cell, value))
    }

    /// Near the end of a permutation, the values that are left may all be forbidden.
    fn swap_with_earlier(&mut self, rules: &Rules<'a>, place: usize, cell: Bounds) -> Option<()> {
        (self.distinct && place > 0).then_some(())?;
        let start = self.sampler.stream.index(place);
        let others = (start..place)
            .chain(0..start)
            .inspect(|_| self.sampler.built.env.count_step());
        for other in Vec::from_iter(
            others
                .filter(|&other| cell.contains(self.values[other]))
                .take(MOST_SWAPS),
        ) {
            let (own, theirs) = (self.values[place], self.values[other]);
            self.set(other, own);
            self.set(place, theirs);
            let mut clauses = rules.conditions(place).chain(rules.conditions(other));
            let are_members =
                self.domains.at(other).contains(own) && self.domains.at(place).contains(theirs);
            if are_members && !clauses.any(|clause| rules.refutes(self.sampler, clause)) {
                return Some(());
            }
            self.set(other, theirs);
            self.set(place, own);
        }
        None
    }
}
