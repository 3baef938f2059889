//! Exact integer expressions, which also serve as conditions (0 is false, 1 is true).

use super::{Constraint, ItemId, Letters};

/// The parser bounds an expression's depth, so recursion over one is safe.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Constant(i128),
    /// The latest occurrence of an integer.
    Name(ItemId),
    /// A measure of the latest occurrence of an array, permutation, word or grid.
    Measure(Measure, ItemId),
    /// An index into `Spec::totals`.
    Total(usize),
    /// `-x` is `0 - x`, and `not c` is `c == 0`. Constant operands are already folded.
    Binary(Op, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measure {
    Len,
    Sum,
    /// The least element; infinite for an empty array, so that any lower bound holds.
    Min,
    Max,
    /// How many letters are in the set.
    Count(Letters),
    /// The most vertices in a component of `tree` whose letters are all in the set.
    Component {
        letters: Letters,
        tree: ItemId,
    },
}

impl Measure {
    /// The operator that a sum, least or greatest folds the elements with.
    pub(crate) fn fold(&self) -> Op {
        match self {
            Measure::Min => Op::Min,
            Measure::Max => Op::Max,
            _ => Op::Add,
        }
    }

    /// The letters that this counts, if any.
    pub(crate) fn letters(&self) -> Option<&Letters> {
        match self {
            Measure::Count(letters) | Measure::Component { letters, .. } => Some(letters),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Has the sign of the divisor.
    Remainder,
    Power,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    /// `>` and `>=` are stored as `<` and `<=` with their sides swapped.
    AtMost,
    And,
    Or,
}

/// Both ends are included.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Range {
    pub(crate) least: Expr,
    pub(crate) greatest: Expr,
}

impl Range {
    pub(crate) fn exactly(only: Expr) -> Range {
        let (least, greatest) = (only.clone(), only);
        Range { least, greatest }
    }

    pub(crate) fn ends(&self) -> [&Expr; 2] {
        [&self.least, &self.greatest]
    }
    /// The one expression that both ends are, if so.
    pub(crate) fn exact(&self) -> Option<&Expr> {
        (self.least == self.greatest).then_some(&self.least)
    }
}

impl Expr {
    /// Stands, with either sign, for any result too large to hold. `min(2^n, 1e18)` is thus exact.
    pub(crate) const INFINITY: i128 = i128::MAX;

    /// Joins two expressions, folding constants.
    pub(crate) fn binary(op: Op, left: Expr, right: Expr) -> Expr {
        if let (Expr::Constant(left), Expr::Constant(right)) = (&left, &right)
            && let Some(result) = op.apply(*left, *right)
        {
            return Expr::Constant(result);
        }
        Expr::Binary(op, Box::new(left), Box::new(right))
    }

    pub(crate) fn at_most(&self, other: &Expr) -> Expr {
        Expr::binary(Op::AtMost, self.clone(), other.clone())
    }

    /// The constraint that this length is not negative.
    pub(crate) fn valid_length(&self) -> Constraint {
        let condition = Expr::Constant(0).at_most(self);
        (condition, "this length is always negative")
    }

    /// Whether `test` holds for a part that is not an [`Expr::Binary`].
    pub(crate) fn any_leaf(&self, test: impl Fn(&Expr) -> bool) -> bool {
        let mut found = false;
        self.leaves(&mut |leaf| found |= test(leaf));
        found
    }

    /// Calls `visit` on each part that is not an [`Expr::Binary`].
    pub(crate) fn leaves<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Expr::Binary(_, left, right) => {
                left.leaves(visit);
                right.leaves(visit);
            }
            leaf => visit(leaf),
        }
    }

    /// The items that this names or measures directly, not those within a total.
    pub(crate) fn items(&self) -> Vec<ItemId> {
        let mut items = Vec::new();
        self.leaves(&mut |leaf| {
            if let Expr::Name(id) | Expr::Measure(_, id) = leaf {
                items.push(*id);
            }
        });
        items
    }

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
        let cancel = terms.iter().all(|&(_, factor)| factor == 0);
        cancel.then_some(constant.max(-Expr::INFINITY))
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
                let sign = if *op == Op::Add { 1 } else { -1 };
                right.add_terms(factor.checked_mul(sign)?, terms, constant)?;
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

impl Op {
    /// The sum, least or greatest of no numbers.
    pub(crate) fn identity(self) -> i128 {
        match self {
            Op::Min => Expr::INFINITY,
            Op::Max => -Expr::INFINITY,
            _ => 0,
        }
    }

    /// Skips the right side where the left decides, so that `k == 0 or n % k == 0` is defined.
    #[inline]
    pub(crate) fn apply_lazily(self, left: i128, right: impl Fn() -> Option<i128>) -> Option<i128> {
        match (self, left) {
            (Op::And, 0) | (Op::Or, 1) => Some(left),
            _ => self.apply(left, right()?),
        }
    }
    /// `None` where the result is undefined: a division by zero, a negative exponent, or
    /// arithmetic that would bring an infinite operand back into range.
    pub(crate) fn apply(self, left: i128, right: i128) -> Option<i128> {
        let infinite = |x: i128| x.abs() == Expr::INFINITY;
        let result = match self {
            Op::Subtract => return Op::Add.apply(left, -right),
            Op::Add => match (infinite(left), infinite(right)) {
                (false, false) => left.saturating_add(right),
                (true, true) if left != right => return None,
                (true, _) => left,
                (false, true) => right,
            },
            Op::Multiply => left.saturating_mul(right),
            Op::Divide | Op::Remainder if right == 0 || infinite(left) => return None,
            Op::Divide => (left * right.signum()).div_euclid(right.abs()),
            Op::Remainder => (left * right.signum()).rem_euclid(right.abs()) * right.signum(),
            Op::Power if right < 0 => return None,
            // Past 128 only the exponent's parity matters.
            Op::Power => left.saturating_pow(right.min(128 + right % 2) as u32),
            Op::Min => left.min(right),
            Op::Max => left.max(right),
            Op::Equal => (left == right).into(),
            Op::NotEqual => (left != right).into(),
            Op::Less => (left < right).into(),
            Op::AtMost => (left <= right).into(),
            Op::And => (left != 0 && right != 0).into(),
            Op::Or => (left != 0 || right != 0).into(),
        };
        Some(result.max(-Expr::INFINITY))
    }
}
