//! Draws lists whose elements come from a set, are primes, or each have a range of their own.

use crate::model::{Bounds, Domain, ItemId};
use crate::sample::sampler::{DeadEnd, Drawn, Sampler};

/// The legal values of the elements of a list.
pub(crate) enum Domains {
    Same(Domain),
    Each(Vec<Domain>),
}

impl Domains {
    pub(super) fn at(&self, place: usize) -> &Domain {
        match self {
            Domains::Same(domain) => domain,
            Domains::Each(domains) => &domains[place],
        }
    }

    /// The least and the greatest value that any element can have.
    pub(crate) fn ends(&self) -> Bounds {
        let Domains::Each(domains) = self else {
            return self.at(0).ends();
        };
        let join =
            |a: Bounds, b: Bounds| Bounds::new(a.least.min(b.least), a.greatest.max(b.greatest));
        domains
            .iter()
            .map(Domain::ends)
            .fold(domains[0].ends(), join)
    }

    /// Moves each value into its domain, and then equal ones apart if they must be `distinct`.
    pub(crate) fn repair(&self, values: &mut [i64], distinct: bool) -> Option<()> {
        for (place, value) in values.iter_mut().enumerate() {
            *value = self.at(place).clamp(*value);
        }
        match self {
            _ if !distinct => Some(()),
            Domains::Same(domain) => domain.make_distinct(values),
            Domains::Each(each) => {
                spread(each, values, true).or_else(|| spread(each, values, false))
            }
        }
    }
}

/// Gives each element a free value, the one whose domain ends first going first. Unless it may
/// `keep` its value, it takes the least that is free. For ranges, that succeeds whenever anything does.
fn spread(domains: &[Domain], values: &mut [i64], keep: bool) -> Option<()> {
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by_key(|&at| domains[at].ends().greatest);
    // For each value that is taken, a greater one below which all are taken too.
    let (mut beyond, mut passed) = (foldhash::HashMap::<i64, i64>::default(), Vec::new());
    for at in order {
        let mut value = values[at];
        if !keep || beyond.contains_key(&value) {
            value = domains[at].ends().least;
            while let Some(&next) = beyond.get(&value) {
                passed.push(value);
                value = domains[at].at_least(next)?;
            }
        }
        values[at] = value;
        let next = value.checked_add(1)?;
        beyond.extend(passed.drain(..).chain([value]).map(|taken| (taken, next)));
    }
    Some(())
}

impl Sampler<'_> {
    /// The domains of `len` elements, one or more, within `bounds`.
    pub(crate) fn domains(&self, id: ItemId, len: usize, bounds: Bounds) -> Drawn<Domains> {
        let item = &self.spec.items[id];
        let domain = |place: usize| {
            let Some(range) = &item.range else {
                return Domain::union(vec![bounds]);
            };
            self.built
                .env
                .select_element(&self.built.value, item, place);
            Domain::of(range, self.bounds(range, bounds.interval())?, |end| {
                self.eval(end)
            })
        };
        let domains = match item.index {
            Some(_) => (0..len)
                .map(domain)
                .collect::<Option<_>>()
                .map(Domains::Each),
            None => domain(0).map(Domains::Same),
        };
        domains.ok_or(DeadEnd::Item(id))
    }

    /// Fills a list by the recipe's family. A domain's members take the place of a range's values.
    pub(crate) fn fill_members(&mut self, id: ItemId, out: &mut [i64], domains: &Domains) {
        let (distinct, wanted) = (
            self.spec.items[id].distinct,
            self.limited(id, domains.ends()),
        );
        if let Domains::Same(domain) = domains {
            let fits =
                |part: &Domain| !distinct || part.without_gaps().width() >= out.len() as u64 - 1;
            let part = domain.within(wanted).filter(fits).unwrap_or(domain.clone());
            let distinct = distinct && fits(&part);
            self.fill_numbers(out, part.without_gaps(), distinct);
            return out.iter_mut().for_each(|x| *x = part.member(*x));
        }
        self.fill_numbers(out, wanted, false);
        for (place, value) in out.iter_mut().enumerate() {
            let domain = domains.at(place);
            let part = domain
                .within(self.limited(id, domain.ends()))
                .unwrap_or(domain.clone());
            *value = part.in_proportion(*value, wanted);
        }
    }
}
