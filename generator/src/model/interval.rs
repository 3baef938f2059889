//! What can be told of an expression without an input: interval bounds, and constant differences.

use super::{Expr, Interval, ItemId, Kind, Measure, Op, Range, Spec};

const INFINITY: i128 = Expr::INFINITY;

impl Interval {
    pub(crate) const ANY: Interval = Interval::new(-INFINITY, INFINITY);

    pub(crate) const fn new(least: i128, greatest: i128) -> Interval {
        Interval { least, greatest }
    }

    fn not_negative(self) -> Interval {
        Interval::new(self.least.max(0), self.greatest.max(0))
    }

    /// Bounds on `op` wherever it is defined.
    pub(crate) fn apply(self, op: Op, right: Interval) -> Interval {
        let truth = |always: bool, sometimes: bool| Interval::new(always.into(), sometimes.into());
        let single = self.least == self.greatest && right.least == right.greatest;
        let overlap = self.least <= right.greatest && right.least <= self.greatest;
        let magnitude = self.greatest.max(-self.least);
        match op {
            _ if single => self.corners(op, right),
            Op::Equal => truth(false, overlap),
            Op::NotEqual => truth(!overlap, true),
            Op::Remainder => Interval::new(right.least.min(-1) + 1, (right.greatest - 1).max(0)),
            Op::Divide if right.least <= 0 && 0 <= right.greatest => Interval::new(
                if self.least >= 0 && right.least == 0 {
                    0
                } else {
                    -magnitude
                },
                magnitude,
            ),
            Op::Power if self.least < 0 => {
                let most = op
                    .apply(magnitude, right.greatest.max(0))
                    .unwrap_or(INFINITY);
                Interval::new(-most, most)
            }
            Op::Power => self.corners(op, right.not_negative()),
            _ => self.corners(op, right),
        }
    }

    /// Exact for an operator that is monotonic in each operand.
    fn corners(self, op: Op, right: Interval) -> Interval {
        let mut interval = Interval::new(INFINITY, -INFINITY);
        for left in [self.least, self.greatest] {
            for right in [right.least, right.greatest] {
                let Some(result) = op.apply(left, right) else {
                    return Interval::ANY;
                };
                interval = Interval::new(interval.least.min(result), interval.greatest.max(result));
            }
        }
        interval
    }
}

impl Spec {
    /// Bounds on an expression over all legal inputs. They may be wider than what is reached.
    pub(crate) fn interval(&self, expr: &Expr) -> Interval {
        match expr {
            Expr::Constant(constant) => Interval::new(*constant, *constant),
            Expr::Name(id) => self.items[*id].interval,
            Expr::Binary(op, left, right) => self.interval(left).apply(*op, self.interval(right)),
            Expr::Measure(Measure::Len, id) => self.items[*id].extent,
            Expr::Measure(Measure::Count(_) | Measure::Component { .. }, id) => {
                Interval::new(0, self.items[*id].extent.greatest)
            }
            Expr::Measure(measure, id) => {
                let op = match measure {
                    Measure::Min => Op::Min,
                    Measure::Max => Op::Max,
                    _ => Op::Add,
                };
                fold(op, self.items[*id].extent, self.items[*id].interval)
            }
            Expr::Total(index) => {
                let total = &self.totals[*index];
                fold(
                    total.fold,
                    self.rounds(total.after, self.items[total.over].parent),
                    self.interval(&total.term),
                )
            }
        }
    }

    pub(crate) fn range_interval(&self, range: &Range) -> Interval {
        Interval::new(
            self.interval(&range.least).least,
            self.interval(&range.greatest).greatest,
        )
    }

    /// How often an item occurs in one run of the block of `within`, or in the whole input.
    pub(crate) fn rounds(&self, id: ItemId, within: Option<ItemId>) -> Interval {
        let blocks = self.around(id).take_while(|&outer| Some(outer) != within);
        blocks.fold(Interval::new(1, 1), |rounds, outer| {
            rounds.apply(Op::Multiply, self.items[outer].extent)
        })
    }

    /// What [`Item::extent`](super::Item::extent) should be, given the intervals of earlier items.
    pub(crate) fn extent(&self, id: ItemId) -> Interval {
        let item = &self.items[id];
        let length = |expr: &Expr| self.interval(expr).not_negative();
        match &item.kind {
            Kind::Number { .. } | Kind::Literal(_) => Interval::new(1, 1),
            Kind::Array { len, .. }
            | Kind::Permutation { len, .. }
            | Kind::Repeat { count: len, .. } => length(len),
            Kind::Word { .. } => item.interval.not_negative(),
            Kind::Grid { rows, columns, .. } => length(rows).apply(Op::Multiply, length(columns)),
            Kind::Tree { vertices, .. } | Kind::Parents { vertices, .. } => self
                .interval(vertices)
                .apply(Op::Subtract, Interval::new(1, 1))
                .not_negative(),
            Kind::Graph(graph) => length(&graph.edges),
            Kind::Either { .. } => Interval::new(0, 1),
        }
    }
}

/// Bounds on the sum, least or greatest of `count` terms.
fn fold(op: Op, count: Interval, term: Interval) -> Interval {
    match op {
        Op::Add => count.apply(Op::Multiply, term),
        Op::Min if count.least == 0 => Interval::new(term.least, INFINITY),
        Op::Max if count.least == 0 => Interval::new(-INFINITY, term.greatest),
        _ => term,
    }
}

impl Expr {
    pub(crate) fn plus(&self, constant: i128) -> Expr {
        Expr::binary(Op::Add, self.clone(), Expr::Constant(constant))
    }

    /// The number of leaves.
    pub(crate) fn size(&self) -> usize {
        let mut size = 0;
        self.leaves(&mut |_| size += 1);
        size
    }

    /// `self - other`, if its linear terms cancel and leave a constant.
    pub(crate) fn offset_from(&self, other: &Expr) -> Option<i128> {
        let (mut terms, mut constant) = (Vec::new(), 0);
        self.add_terms(1, &mut terms, &mut constant)?;
        other.add_terms(-1, &mut terms, &mut constant)?;
        terms
            .iter()
            .all(|&(_, factor)| factor == 0)
            .then_some(constant.max(-INFINITY))
    }

    fn add_terms<'a>(
        &'a self,
        factor: i128,
        terms: &mut Vec<(&'a Expr, i128)>,
        constant: &mut i128,
    ) -> Option<()> {
        match self {
            Expr::Constant(value) => {
                *constant = constant.checked_add(value.checked_mul(factor)?)?
            }
            Expr::Binary(op @ (Op::Add | Op::Subtract), left, right) => {
                left.add_terms(factor, terms, constant)?;
                right.add_terms(
                    if *op == Op::Add {
                        factor
                    } else {
                        factor.checked_neg()?
                    },
                    terms,
                    constant,
                )?;
            }
            Expr::Binary(Op::Multiply, left, right)
                if let (Expr::Constant(scale), term) | (term, Expr::Constant(scale)) =
                    (&**left, &**right) =>
            {
                term.add_terms(factor.checked_mul(*scale)?, terms, constant)?;
            }
            _ => match terms.iter_mut().find(|(term, _)| *term == self) {
                Some((_, sum)) => *sum = sum.checked_add(factor)?,
                None => terms.push((self, factor)),
            },
        }
        Some(())
    }
}
