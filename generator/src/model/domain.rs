//! The values of a range that may have gaps: a set such as `{1, 2, 5}`, or the primes.

use super::{Bounds, Expr, Interval, Op, Range};

/// Which of the values between the ends of a [`Range`] are legal.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subset {
    /// Those in any of these ranges.
    Parts(Vec<Range>),
    Primes,
}

impl Subset {
    /// The condition that `number` is a member.
    pub(crate) fn contains(&self, number: &Expr) -> Expr {
        let Subset::Parts(parts) = self else {
            return Expr::Prime(number.clone().into());
        };
        Expr::balanced(
            Op::Or,
            parts.iter().map(|part| part.contains(number)).collect(),
        )
    }
}

pub(crate) fn is_prime(number: i128) -> bool {
    // Most numbers have a small factor, which is much quicker to find.
    let has_factor = |n: u64| {
        [2, 3, 5, 7, 11, 13, 17, 19, 23]
            .iter()
            .any(|&p| n > p && n.is_multiple_of(p))
    };
    u64::try_from(number).is_ok_and(|n| !has_factor(n) && primal_check::miller_rabin(n))
}

/// A range at one place in an input. It has at least one value.
#[derive(Clone, Debug)]
pub(crate) struct Domain {
    /// Ascending, and with a gap between neighbours.
    parts: Vec<Bounds>,
    only_primes: bool,
}

impl Domain {
    /// The members of `range` within `bounds`, unless there are none.
    pub(crate) fn of(
        range: &Range,
        bounds: Bounds,
        eval: impl Fn(&Expr) -> Option<i128>,
    ) -> Option<Domain> {
        let Some(Subset::Parts(parts)) = range.subset.as_deref() else {
            let (parts, only_primes) = (vec![bounds], range.subset.is_some());
            return Domain { parts, only_primes }.within(bounds);
        };
        let part = |p: &Range| bounds.within(Interval::new(eval(&p.least)?, eval(&p.greatest)?));
        Domain::union(parts.iter().filter_map(part).collect())
    }

    pub(crate) fn union(mut parts: Vec<Bounds>) -> Option<Domain> {
        parts.sort_by_key(|part| part.least);
        parts.dedup_by(|next, part| {
            let touches = next.least.saturating_sub(1) <= part.greatest;
            if touches {
                part.greatest = part.greatest.max(next.greatest);
            }
            touches
        });
        let only_primes = false;
        (!parts.is_empty()).then_some(Domain { parts, only_primes })
    }

    pub(crate) fn within(&self, bounds: Bounds) -> Option<Domain> {
        let least = self
            .at_least(bounds.least)
            .filter(|&x| x <= bounds.greatest)?;
        let ends = Interval::new(least.into(), self.at_most(bounds.greatest)?.into());
        let parts = self.parts.iter().filter_map(|p| p.within(ends)).collect();
        Some(Domain { parts, ..*self })
    }

    /// Its least and its greatest member.
    pub(crate) fn ends(&self) -> Bounds {
        Bounds::new(
            self.parts[0].least,
            self.parts[self.parts.len() - 1].greatest,
        )
    }

    pub(crate) fn contains(&self, number: i64) -> bool {
        let part = self.parts.get(self.first_part_from(number));
        part.is_some_and(|part| part.contains(number)) && self.fits(number)
    }

    fn fits(&self, number: i64) -> bool {
        !self.only_primes || is_prime(number.into())
    }

    fn first_part_from(&self, number: i64) -> usize {
        self.parts.partition_point(|part| part.greatest < number)
    }

    /// The members from `number` up.
    pub(crate) fn upward(&self, number: i64) -> impl Iterator<Item = i64> {
        let number = if self.only_primes {
            number.max(2)
        } else {
            number
        };
        let parts = self.parts[self.first_part_from(number)..].iter();
        let all = parts.flat_map(move |part| part.least.max(number)..=part.greatest);
        all.filter(|&x| self.fits(x))
    }

    /// The members from `number` down.
    pub(crate) fn downward(&self, number: i64) -> impl Iterator<Item = i64> {
        let end = self.parts.partition_point(|part| part.least <= number);
        let parts = self.parts[..end].iter().rev();
        let all = parts.flat_map(move |part| (part.least..=part.greatest.min(number)).rev());
        all.take_while(|&x| !self.only_primes || x >= 2)
            .filter(|&x| self.fits(x))
    }

    pub(crate) fn at_least(&self, number: i64) -> Option<i64> {
        self.upward(number).next()
    }

    pub(crate) fn at_most(&self, number: i64) -> Option<i64> {
        self.downward(number).next()
    }

    /// The first member on the way from `number` to zero, or else the first on the other side.
    pub(crate) fn clamp(&self, number: i64) -> i64 {
        let member = match number >= 0 {
            true => self.at_most(number).or_else(|| self.at_least(number)),
            false => self.at_least(number).or_else(|| self.at_most(number)),
        };
        member.expect("a domain has a member")
    }

    /// A range with no gaps to draw from. [`Domain::member`] turns its values into members, and
    /// keeps their order.
    pub(crate) fn without_gaps(&self) -> Bounds {
        let width = self.parts.iter().map(|part| u128::from(part.width()) + 1);
        let least = self.parts[0].least;
        Bounds::new(
            least,
            least.wrapping_add_unsigned((width.sum::<u128>() - 1) as u64),
        )
    }

    pub(crate) fn member(&self, drawn: i64) -> i64 {
        let mut rank = drawn.abs_diff(self.parts[0].least);
        for part in &self.parts {
            if rank <= part.width() {
                return self.clamp(part.above_least(rank));
            }
            rank -= part.width() + 1;
        }
        self.ends().greatest
    }

    /// The member that is as far along as `value` is within `bounds`.
    pub(crate) fn in_proportion(&self, value: i64, bounds: Bounds) -> i64 {
        let (own, rank) = (
            self.without_gaps(),
            u128::from(value.abs_diff(bounds.least)),
        );
        let scaled = rank * (u128::from(own.width()) + 1) / (u128::from(bounds.width()) + 1);
        let is_last = value == bounds.greatest && bounds.width() > 0;
        self.member(if is_last {
            own.greatest
        } else {
            own.above_least(scaled as u64)
        })
    }

    /// Moves equal members apart, and keeps the order of unequal ones. `None` if there are too few.
    pub(crate) fn make_distinct(&self, members: &mut [i64]) -> Option<()> {
        let mut order = Vec::from_iter(0..members.len());
        order.sort_by_key(|&at| members[at]);
        // Going up, each is pushed above the one before. Going down undoes an overflow at the top.
        let mut floor = Some(i64::MIN);
        for &at in &order {
            let free = floor.and_then(|floor| self.at_least(floor.max(members[at])));
            members[at] = free.unwrap_or(i64::MAX);
            floor = free.and_then(|x| x.checked_add(1));
        }
        let mut ceiling = Some(i64::MAX);
        for &at in order.iter().rev().take_while(|_| floor.is_none()) {
            members[at] = self.at_most(ceiling?.min(members[at]))?;
            ceiling = members[at].checked_sub(1);
        }
        Some(())
    }
}
