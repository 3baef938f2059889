//! Interval arithmetic: bounds on an expression that hold for every input.

use super::{Expr, ItemId, List, Measure, Op, Range, Spec, Storage};

const INFINITY: i128 = Expr::INFINITY;

/// What a `let` can hold. The sum of two such values still fits in 64 bits.
pub(crate) const COMPUTED: Interval = Interval::new(-4 * 10i128.pow(18), 4 * 10i128.pow(18));

/// Constant bounds on a number. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub(crate) least: i128,
    pub(crate) greatest: i128,
}

impl Default for Interval {
    fn default() -> Interval {
        Interval::ANY
    }
}

impl Interval {
    pub(crate) const ANY: Interval = Interval::new(-INFINITY, INFINITY);
    /// The bounds of a condition that never holds.
    pub(crate) const FALSE: Interval = Interval::new(0, 0);

    /// The bounds of a condition that may or may not hold.
    pub(crate) const MAYBE: Interval = Interval::new(0, 1);

    pub(crate) const fn new(least: i128, greatest: i128) -> Interval {
        Interval { least, greatest }
    }

    pub(crate) fn exactly(value: impl Into<i128> + Copy) -> Interval {
        Interval::new(value.into(), value.into())
    }

    pub(crate) fn is_single(self) -> bool {
        self.least == self.greatest
    }

    pub(crate) fn not_negative(self) -> Interval {
        Interval::new(self.least.max(0), self.greatest.max(0))
    }

    /// The result may be empty: its ends are then in the wrong order.
    pub(crate) fn intersect(self, other: Interval) -> Interval {
        let greatest = self.greatest.min(other.greatest);
        Interval::new(self.least.max(other.least), greatest)
    }

    /// Itself, or only its least end if it is empty. The arithmetic needs ends that are in order.
    pub(crate) fn not_empty(self) -> Interval {
        Interval::new(self.least, self.greatest.max(self.least))
    }

    /// Bounds on `op` wherever it is defined.
    pub(crate) fn apply(self, op: Op, right: Interval) -> Interval {
        let truth = |always: bool, sometimes: bool| Interval::new(always.into(), sometimes.into());
        let overlap = self.least <= right.greatest && right.least <= self.greatest;
        let magnitude = self.greatest.max(-self.least);
        match op {
            _ if self.is_single() && right.is_single() => self.corners(op, right),
            Op::Gcd => {
                let other = right.greatest.max(-right.least);
                let are_positive = self.least > 0 && right.least > 0;
                let most = if are_positive {
                    magnitude.min(other)
                } else {
                    magnitude.max(other)
                };
                Interval::new((self.least > 0 || right.least > 0).into(), most)
            }
            Op::Equal => truth(false, overlap),
            Op::NotEqual => truth(!overlap, true),
            Op::Remainder => Interval::new(right.least.min(-1) + 1, (right.greatest - 1).max(0)),
            Op::Divide if self.least >= 0 && right.least == 0 && 0 <= right.greatest => {
                Interval::new(0, magnitude)
            }
            Op::Divide if right.least <= 0 && 0 <= right.greatest => {
                Interval::new(-magnitude, magnitude)
            }
            Op::Power if self.least < 0 => {
                let exponent = right.greatest.max(0);
                let most = op.apply(magnitude, exponent).unwrap_or(INFINITY);
                Interval::new(-most, most)
            }
            Op::Power => self.corners(op, right.not_negative()),
            _ => self.corners(op, right),
        }
    }

    /// Exact for an operator that is monotonic in each operand.
    fn corners(self, op: Op, right: Interval) -> Interval {
        // Nothing that fits in 64 bits can overflow here, and lookahead spends most of its time here.
        let ends = [self.least, self.greatest, right.least, right.greatest];
        if let [Ok(a), Ok(b), Ok(c), Ok(d)] = ends.map(|end| i64::try_from(end).map(i128::from)) {
            let spanning = |all: [i128; 4]| {
                Interval::new(
                    all.into_iter().fold(all[0], i128::min),
                    all.into_iter().fold(all[0], i128::max),
                )
            };
            match op {
                Op::Add => return spanning([a + c, a + d, b + c, b + d]),
                Op::Subtract => return spanning([a - c, a - d, b - c, b - d]),
                Op::Multiply => return spanning([a * c, a * d, b * c, b * d]),
                _ => {}
            }
        }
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
            Expr::Constant(constant) => Interval::exactly(*constant),
            Expr::Name(id) => self.items[*id].interval,
            Expr::Binary(op, left, right) => self.interval(left).apply(*op, self.interval(right)),
            Expr::Measure(Measure::Len, id) => self.items[*id].extent,
            Expr::Local(local) => self.range_interval(&local.range).not_empty(),
            Expr::Element(element) => self.element_interval(element.item, element.list),
            Expr::Over(over) => {
                let count = self.interval(&over.local.range.count()).not_negative();
                fold(over.fold, count, self.interval(&over.body))
            }
            Expr::Prime(number) if self.interval(number).greatest < 2 => Interval::FALSE,
            Expr::Reachable(question) => {
                question.interval(question.ends.each_ref().map(|end| self.interval(end)))
            }
            Expr::Prime(_) | Expr::Texts(_) | Expr::Across(_) => Interval::MAYBE,
            Expr::Round(total) => Interval::new(0, self.interval(&Expr::Total(*total)).greatest),
            Expr::Measure(Measure::Different, id) => self.different(*id, self.items[*id].extent),
            Expr::Measure(
                Measure::Count(_) | Measure::Component { .. } | Measure::Piece { .. },
                id,
            ) => Interval::new(0, self.items[*id].extent.greatest),
            Expr::Measure(measure, id) => {
                let item = &self.items[*id];
                fold(measure.fold(), item.extent, item.interval)
            }
            Expr::Total(index) => {
                let total = &self.totals[*index];
                let rounds = self.rounds(total.after, self.items[total.over].parent);
                fold(total.fold, rounds, self.interval(&total.term))
            }
        }
    }

    /// Bounds on every element of an item.
    pub(crate) fn element_interval(&self, id: ItemId, list: List) -> Interval {
        let item = &self.items[id];
        let Some(letters) = item.letters.as_ref().filter(|_| list == List::Letters) else {
            return if list == List::Letters {
                Interval::new(0, 127)
            } else {
                item.interval
            };
        };
        let codes = || letters.as_slice().iter().map(|&letter| i128::from(letter));
        Interval::new(codes().min().unwrap_or(0), codes().max().unwrap_or(0))
    }

    /// Bounds on the number of different elements or letters among `len` of an item's.
    pub(crate) fn different(&self, id: ItemId, len: Interval) -> Interval {
        let item = &self.items[id];
        let values = match &item.letters {
            Some(letters) => letters.as_slice().len() as i128,
            None => (item.interval.greatest.saturating_sub(item.interval.least)).saturating_add(1),
        };
        let least = if item.distinct {
            len.least
        } else {
            len.least.min(1)
        };
        Interval::new(least, len.greatest.min(values)).not_empty()
    }

    pub(crate) fn range_interval(&self, range: &Range) -> Interval {
        let [least, greatest] = range.ends().map(|end| self.interval(end));
        Interval::new(least.least, greatest.greatest)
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
        match &item.lengths[..] {
            _ if let Some(edges) = item.edge_count() => length(&edges),
            [rows, columns] => length(rows).apply(Op::Multiply, length(columns)),
            [len] => length(len),
            _ if item.storage == Storage::Text => item.interval.not_negative(),
            _ => Interval::new((item.storage != Storage::Branch).into(), 1),
        }
    }

    pub(crate) fn set_interval(&mut self, id: ItemId, interval: Interval) {
        self.items[id].interval = interval;
        self.items[id].extent = self.extent(id);
    }

    /// Narrows the interval of each item to what its own range allows.
    pub(crate) fn apply_ranges(&mut self) {
        for id in self.ids() {
            let (item, base) = (&self.items[id], i128::from(self.items[id].base));
            let allowed = match (&item.range, item.storage) {
                (Some(own), _) if let Some(source) = &item.source => {
                    let elements = self.items[source.of].interval;
                    self.range_interval(own).intersect(elements)
                }
                _ if let Some(len) = &item.word_lengths => self.range_interval(len),
                (Some(range), Storage::Computed) => self.range_interval(range).intersect(COMPUTED),
                (Some(len), Storage::Text) => self
                    .range_interval(len)
                    .intersect(Interval::new(0, INFINITY)),
                (Some(range), _) => self.range_interval(range),
                (None, Storage::Numbers) => Interval::new(
                    base,
                    self.interval(&item.lengths[0].plus(base - 1)).greatest,
                ),
                (None, _) => Interval::new(0, 0),
            };
            // If nothing is left, one of the item's constraints reports that.
            self.set_interval(id, allowed.intersect(item.interval).not_empty());
        }
    }
}

/// Bounds on `count` terms that are folded with `op`.
pub(crate) fn fold(op: Op, count: Interval, term: Interval) -> Interval {
    match op {
        Op::Add => count.apply(Op::Multiply, term),
        Op::And if count.least == 0 => Interval::new(term.least, 1),
        Op::Or if count.least == 0 => Interval::new(0, term.greatest),
        Op::Gcd => Interval::new(0, term.greatest.max(-term.least)),
        Op::Min if count.least == 0 => Interval::new(term.least, INFINITY),
        Op::Max if count.least == 0 => Interval::new(-INFINITY, term.greatest),
        _ => term,
    }
}
