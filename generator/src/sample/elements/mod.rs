//! Makes a list meet conditions on its elements, such as `all(i in 2..n: a[i] != a[i-1])`.
//!
//! A family draws the list first. `rules` splits the conditions into clauses that each name a few
//! elements. `sweep` then goes through the list once, and moves each element to the nearest value
//! that its clauses allow. Last, `sums` changes elements until each sum over them is allowed. With a
//! constant number of clauses for each element, all of it takes O(n log n) time.

mod domains;
mod rules;
mod sums;
mod sweep;

use super::lookahead::Limits;
use super::nearest::Unknown;
use super::sampler::{DeadEnd, Drawn, Sampler};
use crate::model::{Bounds, Domain, Interval, ItemId, Letters, Measure, Quantifier};
pub(super) use domains::Domains;
use rules::Rules;
pub(super) use rules::miss;

/// The list that is being drawn, as lookahead sees it.
pub(super) struct Draft {
    pub(super) id: ItemId,
    /// The value of each element, or bounds on it while it is open.
    cells: Vec<Bounds>,
    /// Each sum over the elements, by the slot of its variable. Later items may leave it open.
    sums: Vec<(usize, Interval)>,
}

impl Draft {
    pub(super) fn cell(&self, place: usize) -> Option<Interval> {
        self.cells.get(place).map(|cell| cell.interval())
    }

    pub(super) fn sum(&self, over: &Quantifier) -> Option<Interval> {
        let own = self.sums.iter().find(|sum| sum.0 == over.local.slot);
        own.map(|sum| sum.1)
    }
}

/// The state of repairing one list.
struct Solver<'s, 'a> {
    sampler: &'s mut Sampler<'a>,
    id: ItemId,
    values: &'s mut [i64],
    domains: &'s Domains,
    /// The elements must stay different, and no clause says so.
    distinct: bool,
}

impl Sampler<'_> {
    /// Changes few elements, so that the conditions on them hold. Each value is in its domain.
    pub(super) fn meet_element_rules(
        &mut self,
        id: ItemId,
        values: &mut [i64],
        domains: &Domains,
    ) -> Drawn {
        let (item, plan) = (&self.spec.items[id], &self.plan.items[id]);
        self.meet_different(id, values, domains)?;
        if plan.element_rules.is_empty() {
            return Ok(());
        }
        self.refresh(plan.related.iter().copied(), Limits::Hard);
        let (cells, sums) = (Vec::new(), Vec::new());
        self.step_limit = u64::MAX;
        self.draft = Some(Draft { id, cells, sums });
        let distinct = item.distinct && !item.sorted;
        let outcome = Solver {
            sampler: self,
            id,
            values,
            domains,
            distinct,
        }
        .solve();
        (self.draft, self.step_limit) = (None, 0);
        self.locals.iter().for_each(|local| local.set(None));
        outcome.inspect_err(|_| self.ask_for(id, |size| size - 1))
    }

    pub(crate) fn meet_letter_rules(
        &mut self,
        id: ItemId,
        text: &mut [u8],
        letters: &Letters,
    ) -> Drawn {
        if !self.plan.items[id].is_repaired() {
            return Ok(());
        }
        let codes = letters
            .as_slice()
            .iter()
            .map(|&l| Bounds::new(l.into(), l.into()));
        let domains = Domains::Same(Domain::union(codes.collect()).ok_or(DeadEnd::Item(id))?);
        let mut values = Vec::from_iter(text.iter().map(|&letter| i64::from(letter)));
        self.meet_element_rules(id, &mut values, &domains)?;
        text.iter_mut()
            .zip(values)
            .for_each(|(letter, code)| *letter = code as u8);
        Ok(())
    }

    /// Brings the number of different elements to the nearest that is allowed.
    fn meet_different(&mut self, id: ItemId, values: &mut [i64], domains: &Domains) -> Drawn {
        let measures = &self.plan.items[id].measures;
        let (Some(index), Domains::Same(domain)) = (
            measures.iter().position(|m| *m == Measure::Different),
            domains,
        ) else {
            return Ok(());
        };
        let mut used = foldhash::HashSet::default();
        let (mut firsts, mut repeats): (Vec<usize>, _) =
            (0..values.len()).partition(|&at| used.insert(values[at]));
        let among = self
            .spec
            .different(id, Interval::exactly(values.len() as u64));
        let wanted =
            self.nearest(Unknown::Measure(id, index), among, firsts.len() as i128)? as usize;
        if wanted < firsts.len() {
            self.stream.shuffle(&mut firsts);
            let kept = Vec::from_iter(firsts[..wanted].iter().map(|&at| values[at]));
            used = kept.iter().copied().collect();
            for value in values.iter_mut().filter(|value| !used.contains(value)) {
                *value = self.stream.pick(&kept);
            }
        } else if wanted > firsts.len() {
            self.stream.shuffle(&mut repeats);
            let above = domain.upward(values[0]).chain(domain.downward(values[0]));
            let mut unused = above.filter(|value| !used.contains(value));
            for &at in &repeats[..wanted - firsts.len()] {
                values[at] = unused.next().ok_or(DeadEnd::Item(id))?;
            }
        }
        if self.spec.items[id].sorted {
            values.sort_unstable();
        }
        Ok(())
    }
}

impl Solver<'_, '_> {
    fn solve(&mut self) -> Drawn {
        let rules = Rules::collect(self);
        self.sweep(&rules)?;
        self.meet_sums(&rules)
    }

    fn draft(&mut self) -> &mut Draft {
        self.sampler
            .draft
            .as_mut()
            .expect("set while a list is repaired")
    }

    /// Shows lookahead the current values.
    fn show_values(&mut self) {
        self.draft().cells = self.values.iter().map(|&x| Bounds::new(x, x)).collect();
    }

    /// Shows lookahead all that each element may be.
    fn show_domains(&mut self) {
        let ends = (0..self.values.len()).map(|place| self.domains.at(place).ends());
        self.draft().cells = ends.collect();
    }

    fn set(&mut self, place: usize, value: i64) {
        self.values[place] = value;
        self.draft().cells[place] = Bounds::new(value, value);
    }
}
