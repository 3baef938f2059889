//! The state of a listing. The kinds of item build their occurrences through its methods.

use std::collections::BTreeMap;

use super::candidates::Candidates;
use super::odometer::Odometer;
use super::tokens::fewest;
use crate::graph::Edge;
use crate::model::{
    Bounds, Builder, Domain, Expr, Interval, ItemId, Letters, Meaning, Range, Spec, Step,
};

/// The widest range that a listing with fixed lengths takes.
pub(super) const MOST_VALUES: u64 = 10_000;

#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    /// The largest length is exactly this.
    Size(u64),
    /// The value of each item that has a fixed one.
    Fixed(&'a [Option<i64>]),
    /// Fewer tokens than this, with trees and graphs in every labelling and order.
    Shorter(u64),
}

/// Why an input was not completed. All but the first end the listing.
pub(crate) enum Halt {
    DeadEnd,
    Stopped,
    TooWide(ItemId),
    GaveUp,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Halt>;

/// Abandons this input unless the condition holds.
pub(crate) fn demand(condition: bool) -> Result {
    condition.then_some(()).ok_or(Halt::DeadEnd)
}

/// What a listing works out about an item once.
#[derive(Clone, Default)]
pub(super) struct Facts {
    pub(super) is_size: bool,
    /// The fewest tokens that follow it in its block.
    pub(super) tokens_after: u64,
    /// For a repeat, the fewest tokens in one round.
    pub(super) tokens_per_round: u64,
}

/// What the input that is being built holds so far.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) largest_size: Option<u64>,
    /// Trees that have more than one labelling.
    trees: u32,
    /// Its tokens, and the fewest that must follow.
    pub(super) tokens: u64,
}

pub(crate) struct Lister<'a> {
    pub(crate) spec: &'a Spec,
    pub(super) goal: Goal<'a>,
    pub(crate) built: Builder<'a>,
    pub(super) odometer: Odometer,
    /// False once anything has been left out.
    pub(crate) every_value: bool,
    pub(super) facts: Vec<Facts>,
    /// The last size, if it occurs at most once. It is the last chance to reach the goal's size.
    last_size: Option<ItemId>,
    pub(super) tally: Tally,
    /// How many elements were built since the last legal input.
    pub(super) work: u64,
    most_work: u64,
}

impl<'a> Lister<'a> {
    pub(super) fn new(spec: &'a Spec, goal: Goal<'a>, most_work: u64) -> Lister<'a> {
        let mut facts = vec![Facts::default(); spec.items.len()];
        for (owner, steps) in spec.blocks() {
            let mut after = 0u64;
            for id in steps.iter().rev().filter_map(Step::item) {
                (facts[id].is_size, facts[id].tokens_after) = (spec.is_size(id), after);
                after = after.saturating_add(fewest(spec, id));
            }
            owner.inspect(|&id| facts[id].tokens_per_round = after);
        }
        let runs_once = |outer: ItemId| match spec.tests {
            Some(tests) if tests.repeat == outer => spec.items[tests.count].interval.least <= 1,
            _ => !spec.items[outer].is_repeat(),
        };
        let last_size = spec.ids().rfind(|&id| facts[id].is_size);
        Lister {
            spec,
            goal,
            built: Builder::new(spec),
            odometer: Odometer::default(),
            every_value: true,
            facts,
            last_size: last_size.filter(|&id| spec.around(id).all(runs_once)),
            tally: Tally::default(),
            work: 0,
            most_work,
        }
    }

    /// Counts tokens and elements before they are built.
    pub(crate) fn spend(&mut self, tokens: u64, elements: u64) -> Result {
        self.tally.tokens = self.tally.tokens.saturating_add(tokens);
        demand(!matches!(self.goal, Goal::Shorter(limit) if self.tally.tokens >= limit))?;
        self.work = self.work.saturating_add(elements);
        demand(self.work <= self.most_work).or(Err(Halt::GaveUp))
    }

    pub(crate) fn lengths<const N: usize>(&self, id: ItemId) -> Result<[u64; N]> {
        self.built.lengths(id).ok_or(Halt::DeadEnd)
    }

    pub(crate) fn wants_every_labelling(&self) -> bool {
        matches!(self.goal, Goal::Shorter(_))
    }

    fn bounds(&self, range: &Range, within: Interval) -> Result<Bounds> {
        self.built
            .range(range)
            .and_then(|own| own.within(within))
            .ok_or(Halt::DeadEnd)
    }

    /// Chooses a single number, or the length of a word.
    pub(crate) fn variable(&mut self, id: ItemId, range: &Range) -> Result<i64> {
        let (item, is_size) = (&self.spec.items[id], self.facts[id].is_size);
        let bounds = self.bounds(range, item.interval)?;
        let between = |least: i128, greatest: i128| {
            let part = bounds.within(Interval::new(least, greatest));
            part.map(Candidates::All).ok_or(Halt::DeadEnd)
        };
        let candidates = match self.goal {
            Goal::Fixed(fixed) if let Some(x) = fixed[id] => between(x.into(), x.into())?,
            Goal::Fixed(_) | Goal::Size(_) if self.spec.is_test_count(id) => {
                let count = bounds.clamp(1);
                // If the count is the only size, the inputs of other sizes are left out.
                self.every_value &= !matches!(self.goal, Goal::Size(size) if is_size
                    && size != count as u64 && (bounds.least as u64..=bounds.greatest as u64).contains(&size));
                between(count.into(), count.into())?
            }
            Goal::Size(size) if is_size => {
                let most = size.min(i64::MAX as u64).into();
                let must_reach =
                    size > 0 && self.last_size == Some(id) && self.tally.largest_size != Some(size);
                between(if must_reach { most } else { -Expr::INFINITY }, most)?
            }
            // A number that occurs once in a test multiplies the inputs less, so it gets more values.
            _ if item.parent == self.spec.tests.map(|tests| tests.repeat) => {
                self.candidates(id, range, item.interval, 4)?
            }
            _ => self.candidates(id, range, item.interval, 2)?,
        };
        let number = self.one_of(&candidates)?;
        if is_size {
            self.tally.largest_size = self.tally.largest_size.max(Some(number.max(0) as u64));
        }
        Ok(number)
    }

    /// The values to try from a range. If it is too wide, they include the `count` simplest.
    pub(crate) fn candidates(
        &mut self,
        id: ItemId,
        range: &Range,
        within: Interval,
        count: u64,
    ) -> Result<Candidates> {
        let bounds = self.bounds(range, within)?;
        // `require prime(p)` gives the item's range a subset that the kind's copy does not have.
        let own = self.spec.items[id]
            .range
            .as_ref()
            .filter(|own| own.ends() == range.ends());
        if let Some(range) = own
            .into_iter()
            .chain([range])
            .find(|range| range.subset.is_some())
        {
            let domain = Domain::of(range, bounds, |end| self.built.eval(end));
            return self.members(id, &domain.ok_or(Halt::DeadEnd)?, count);
        }
        let all = Candidates::All(bounds);
        // A range that grows with the input, as that of a vertex does, is listed whole.
        let is_constant = matches!(range.ends(), [Expr::Constant(_), Expr::Constant(_)]);
        let grows = self.spec.items[id].meaning != Meaning::Plain || !is_constant;
        match self.goal {
            Goal::Fixed(_) if all.len() > MOST_VALUES => Err(Halt::TooWide(id)),
            Goal::Size(size) if all.len() > count + 3 && !(grows && all.len() / 2 <= size) => {
                self.every_value = false;
                Ok(Candidates::few(bounds, count))
            }
            _ => Ok(all),
        }
    }

    /// Chooses one of an item's many numbers.
    pub(crate) fn element(&mut self, id: ItemId, range: &Range) -> Result<i64> {
        let values = self.candidates(id, range, Interval::ANY, 2)?;
        self.one_of(&values)
    }

    /// As [`Lister::candidates`], for a range with gaps.
    fn members(&mut self, id: ItemId, domain: &Domain, count: u64) -> Result<Candidates> {
        let most = if matches!(self.goal, Goal::Size(_)) {
            count + 3
        } else {
            MOST_VALUES
        };
        let mut members = Vec::from_iter(domain.upward(i64::MIN).take(most as usize + 1));
        self.work += members.len() as u64 / 8;
        if members.len() as u64 > most {
            demand(matches!(self.goal, Goal::Size(_))).or(Err(Halt::TooWide(id)))?;
            let ends = domain.ends();
            members = Vec::from_iter(
                domain
                    .upward(0)
                    .take(count as usize)
                    .chain(domain.downward(-1).take(count as usize)),
            );
            members.extend([ends.least, ends.greatest]);
            members.sort_unstable();
            members.dedup();
            self.every_value = false;
        }
        Ok(Candidates::Few(members))
    }

    /// One of these values, simplest first.
    pub(crate) fn one_of(&mut self, values: &Candidates) -> Result<i64> {
        Ok(values.simplest(self.odometer.choose(values.len()).ok_or(Halt::DeadEnd)?))
    }

    /// Pushes a list of `len` of these values, sorted or distinct if the item must be.
    pub(crate) fn numbers(&mut self, id: ItemId, len: u64, values: &Candidates) -> Result {
        let (item, odometer, count) = (&self.spec.items[id], &mut self.odometer, values.len());
        demand(!item.distinct || len <= count)?;
        let listed = self.built.value.push_numbers(id, |numbers| {
            if item.sorted {
                let push = |index| numbers.push(values.ascending(index));
                return odometer.ascend(len, count, item.distinct, push);
            }
            // Distinct values come from a Fisher-Yates shuffle that stores only what was swapped.
            let mut swapped = BTreeMap::new();
            for place in 0..len {
                let first = if item.distinct { place } else { 0 };
                let mut index = first + odometer.choose(count - first)?;
                if item.distinct {
                    let displaced = swapped.remove(&place).unwrap_or(place);
                    index = match index == place {
                        true => displaced,
                        false => swapped.insert(index, displaced).unwrap_or(index),
                    };
                }
                numbers.push(values.simplest(index));
            }
            Some(())
        });
        listed.ok_or(Halt::DeadEnd)
    }

    /// Pushes `len` letters. A listing by size takes only three letters of a large alphabet.
    pub(crate) fn text(&mut self, id: ItemId, len: u64, letters: &Letters) -> Result {
        let letters = match (self.goal, len, letters.as_slice()) {
            (Goal::Size(_), 1.., &[first, second, _, _, _, .., last]) => {
                self.every_value = false;
                &[first, second, last]
            }
            (.., all) => all,
        };
        let indices = (0..len).filter_map(|_| self.odometer.choose(letters.len() as u64));
        let word = indices.map(|index| letters[index as usize]);
        self.built.value.push_text(id, |text| text.extend(word));
        Ok(())
    }

    /// Pushes the `m` edges that `fill` chooses, with weights.
    pub(crate) fn edges(
        &mut self,
        id: ItemId,
        m: u64,
        fill: impl FnOnce(&mut Odometer, &mut Vec<Edge>) -> Option<()>,
    ) -> Result {
        let item = &self.spec.items[id];
        let tokens = m.saturating_mul(item.tokens_each);
        self.spend(tokens, tokens)?;
        let ranges = item.weights.iter().filter(|_| m > 0);
        let columns = ranges.map(|range| self.candidates(id, range, Interval::ANY, 2));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let listed = self.built.value.push_edges(id, |edges, weights| {
            fill(&mut self.odometer, edges)?;
            for values in (0..m).flat_map(|_| &columns) {
                weights.push(values.simplest(self.odometer.choose(values.len())?));
            }
            Some(())
        });
        listed.ok_or(Halt::DeadEnd)
    }

    /// Pushes a tree: each shape once or, if every labelling is wanted, what `labelled` chooses.
    pub(crate) fn tree(
        &mut self,
        id: ItemId,
        rooted: bool,
        labelled: impl FnOnce(&mut Odometer, u64, &mut Vec<Edge>) -> Option<()>,
    ) -> Result {
        let ([n], every_labelling) = (self.lengths(id)?, self.wants_every_labelling());
        demand(n > 0)?;
        self.edges(id, n - 1, |odometer, edges| match every_labelling {
            true => labelled(odometer, n, edges),
            false => {
                odometer.shape(n as u32, rooted).push_edges(edges);
                Some(())
            }
        })?;
        // Two shapes do not say how the vertices of one tree match those of the other.
        self.tally.trees += u32::from(n > 2);
        self.every_value &= self.tally.trees < 2;
        Ok(())
    }
}
