//! Exact integer expressions, which also serve as conditions (0 is false, 1 is true).

use std::sync::Arc;

use super::{Across, Constraint, Element, ItemId, Letters, Local, Quantifier, Subset};
use super::{Term, TextComparison};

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
    Local(Arc<Local>),
    Element(Box<Element>),
    Over(Box<Quantifier>),
    Prime(Box<Expr>),
    Texts(Box<TextComparison>),
    Across(Box<Across>),
    Reachable(Box<super::Reachable>),
    /// The number of the current round, from 1. It is the total with this index, which counts the
    /// occurrences of an item in the round, and it is used only after that item.
    Round(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measure {
    Len,
    Sum,
    /// The least element; infinite for an empty array, so that any lower bound holds.
    Min,
    Max,
    /// How many different elements or letters there are.
    Different,
    /// How many letters are in the set.
    Count(Letters),
    /// The most vertices in a component of `tree` whose letters are all in the set.
    Component {
        letters: Letters,
        tree: ItemId,
    },
    /// The most cells in a piece of a grid whose letters are all in the set.
    Piece {
        letters: Letters,
        columns: Box<Expr>,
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
            Measure::Count(letters)
            | Measure::Component { letters, .. }
            | Measure::Piece { letters, .. } => Some(letters),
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
    Gcd,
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
    /// If only some of the values between the ends are legal.
    pub(crate) subset: Option<Arc<Subset>>,
}

impl Range {
    pub(crate) fn new(least: Expr, greatest: Expr) -> Range {
        Range {
            least,
            greatest,
            subset: None,
        }
    }

    pub(crate) fn exactly(only: Expr) -> Range {
        Range::new(only.clone(), only)
    }

    /// The condition that a number is one of its values.
    pub(crate) fn contains(&self, number: &Expr) -> Expr {
        let between = match self.exact() {
            Some(only) => Expr::binary(Op::Equal, number.clone(), only.clone()),
            None => Expr::binary(
                Op::And,
                self.least.at_most(number),
                number.at_most(&self.greatest),
            ),
        };
        match self.subset.as_deref() {
            None => between,
            Some(Subset::Primes) => Expr::binary(Op::And, between, Subset::Primes.contains(number)),
            Some(parts) => parts.contains(number),
        }
    }

    /// How many values lie between its ends. It is negative if they are far out of order.
    pub(crate) fn count(&self) -> Expr {
        match self.least {
            _ if self.exact().is_some() => Expr::Constant(1),
            Expr::Constant(1) => self.greatest.clone(),
            Expr::Constant(least) => self.greatest.plus(1i128.saturating_sub(least)),
            _ => Expr::binary(Op::Subtract, self.greatest.clone(), self.least.clone()).plus(1),
        }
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

    /// Joins any number of expressions, in a tree of the least depth.
    pub(crate) fn balanced(op: Op, mut operands: Vec<Expr>) -> Expr {
        if operands.len() < 2 {
            return operands.pop().unwrap_or(Expr::Constant(op.identity()));
        }
        let right = operands.split_off(operands.len() / 2);
        Expr::binary(op, Expr::balanced(op, operands), Expr::balanced(op, right))
    }

    pub(crate) fn not(self) -> Expr {
        Expr::binary(Op::Equal, self, Expr::Constant(0))
    }

    pub(crate) fn over(fold: Op, local: Arc<Local>, body: Expr) -> Expr {
        Expr::Over(Box::new(Quantifier { fold, local, body }))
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

    /// Calls `visit` on each part that is not an [`Expr::Binary`], and on the parts of those.
    pub(crate) fn leaves<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        if !matches!(self, Expr::Binary(..)) {
            visit(self);
        }
        self.operands(&mut |operand| operand.leaves(visit));
    }

    pub(crate) fn operands<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Expr::Binary(_, left, right) => [&**left, right].into_iter().for_each(visit),
            Expr::Element(of) => of.row.iter().flatten().chain([&of.index]).for_each(visit),
            Expr::Over(over) => {
                let ends = over.local.range.ends();
                ends.into_iter().chain([&over.body]).for_each(visit)
            }
            Expr::Prime(number) => visit(number),
            Expr::Reachable(question) => question.ends.iter().for_each(visit),
            Expr::Texts(texts) => texts
                .sides
                .iter()
                .flat_map(|s| s.operands())
                .for_each(visit),
            Expr::Across(across) => {
                for term in &across.terms {
                    if let Term::Number(number) = term {
                        visit(number);
                    }
                }
            }
            _ => {}
        }
    }

    /// The items that this names or measures directly, not those within a total.
    pub(crate) fn items(&self) -> Vec<ItemId> {
        let mut items = Vec::new();
        self.leaves(&mut |leaf| match leaf {
            Expr::Name(id) | Expr::Measure(_, id) => items.push(*id),
            Expr::Element(element) => items.push(element.item),
            Expr::Reachable(question) => items.push(question.graph),
            Expr::Texts(texts) => items.extend(texts.sides.iter().filter_map(|side| side.item())),
            Expr::Across(across) => {
                items.extend(across.terms.iter().filter_map(|term| match term {
                    Term::List(id, _) => Some(*id),
                    Term::Number(_) => None,
                }))
            }
            _ => {}
        });
        items
    }

    /// Whether it is more than arithmetic on names, totals, and the sums or ends of lists.
    pub(crate) fn is_intricate(&self) -> bool {
        match self {
            Expr::Binary(op, left, right) => {
                *op == Op::Gcd || left.is_intricate() || right.is_intricate()
            }
            Expr::Measure(measure, _) => {
                matches!(measure, Measure::Different | Measure::Piece { .. })
            }
            Expr::Constant(_) | Expr::Name(_) | Expr::Total(_) => false,
            _ => true,
        }
    }

    /// This with another expression in place of a name, where that stands in plain arithmetic.
    pub(crate) fn substitute(&self, name: ItemId, new: &Expr) -> Expr {
        match self {
            Expr::Name(id) if *id == name => new.clone(),
            Expr::Binary(op, left, right) => {
                Expr::binary(*op, left.substitute(name, new), right.substitute(name, new))
            }
            other => other.clone(),
        }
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
    /// The result of folding no operands with this.
    pub(crate) fn identity(self) -> i128 {
        match self {
            Op::Min => Expr::INFINITY,
            Op::Max => -Expr::INFINITY,
            Op::And => 1,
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
    #[inline]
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
            Op::Gcd if infinite(left) || infinite(right) => return None,
            Op::Gcd => num_integer::gcd(left, right),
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
