//! An end of the range of a `big`: arithmetic on constants, earlier integers and earlier bigs.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use super::kind::*;
use super::signature::Scope;
use crate::codegen::cpp::code;
use crate::model::{Env, Measure, Value};
use crate::numeral::{self, MOST_COMPUTED, MOST_DIGITS};
use crate::syntax::{Form, Node, fail_with};

/// The most characters of an ordinary expression's value.
const SMALL_LENGTH: i128 = 40;

/// The parser bounds its depth, so recursion over it is safe.
#[derive(Debug)]
enum Term {
    /// Digits, times a power of ten.
    Literal(i128, u32),
    Small(Expr),
    /// An earlier big, and whether it is never negative.
    Big(ItemId, bool),
    /// Adds, subtracts or multiplies.
    Binary(Op, Box<Term>, Box<Term>),
    Power(Box<Term>, Expr),
}

type Numeral = Arc<[u8]>;

#[derive(Debug)]
pub(super) struct Bound {
    term: Term,
    /// Its value, if it names nothing.
    pub(super) constant: Option<Numeral>,
    /// The values that it named when it was last computed, and the result. Many numbers often share
    /// one long bound, such as `10^n - 1`.
    latest: Mutex<Option<(Vec<u8>, Numeral)>>,
}

/// Where the names in a bound get their values.
type Position<'a> = Option<(&'a Env, &'a Value)>;

impl Bound {
    pub(super) fn parse(scope: &mut dyn Scope, node: &Node) -> Parsed<Bound> {
        let term = Term::parse(scope, node)?;
        let constant = match term.is_constant().then(|| term.eval(None)) {
            Some(None) => return fail_with(&node.span, "this number is too large", limits()),
            value => value.flatten().map(Arc::from),
        };
        let latest = Mutex::default();
        Ok(Bound {
            term,
            constant,
            latest,
        })
    }

    /// `None` if it is undefined, or past the limits.
    pub(super) fn eval(&self, env: &Env, value: &Value) -> Option<Numeral> {
        if self.constant.is_some() {
            return self.constant.clone();
        }
        let mut named = Vec::new();
        self.term.add_named(env, value, &mut named)?;
        let latest = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, result)) = latest().as_ref().filter(|latest| latest.0 == named) {
            return Some(result.clone());
        }
        let result = Numeral::from(self.term.eval(Some((env, value)))?);
        *latest() = Some((named, result.clone()));
        Some(result)
    }

    /// An upper bound on the characters of its value, with the sign.
    pub(super) fn most_length(&self) -> Expr {
        match &self.constant {
            Some(constant) => Expr::Constant(constant.len() as i128),
            None => self
                .term
                .most_digits()
                .plus(self.term.may_gain_sign().into()),
        }
    }

    /// A lower bound on the digits of any number that is at least this.
    pub(super) fn least_length_above(&self) -> Expr {
        match &self.constant {
            _ if !self.is_never_negative() => Expr::Constant(1),
            Some(least) => Expr::Constant(least.len() as i128),
            None => self.term.fewest_digits(),
        }
    }

    /// False if that is not certain.
    pub(super) fn is_never_negative(&self) -> bool {
        match &self.constant {
            Some(constant) => !numeral::is_negative(constant),
            None => self.term.is_never_negative(),
        }
    }

    /// That no exponent is negative, or past the limits.
    pub(super) fn constraints(&self) -> Vec<Constraint> {
        let (mut constraints, mut pending) = (Vec::new(), vec![&self.term]);
        while let Some(term) = pending.pop() {
            match term {
                Term::Binary(_, left, right) => pending.extend([&**left, right]),
                Term::Power(base, exponent) => {
                    let is_defined = Expr::Constant(0).at_most(exponent);
                    constraints.push((is_defined, "this exponent is always negative"));
                    let most = base.value().map(|base| numeral::greatest_exponent(&base));
                    let fits = most.map(|most| exponent.at_most(&Expr::Constant(most.into())));
                    constraints.extend(fits.map(|fits| (fits, "this power is always too large")));
                    pending.push(base);
                }
                _ => {}
            }
        }
        constraints
    }

    /// The ordinary expressions in it, and the lengths of the bigs that it names.
    pub(super) fn inputs(&self) -> Vec<Expr> {
        let (mut inputs, mut pending) = (Vec::new(), vec![&self.term]);
        while let Some(term) = pending.pop() {
            match term {
                Term::Literal(..) => {}
                Term::Small(expr) => inputs.push(expr.clone()),
                Term::Big(id, _) => inputs.push(Expr::Measure(Measure::Len, *id)),
                Term::Binary(_, left, right) => pending.extend([&**left, right]),
                Term::Power(base, exponent) => {
                    inputs.push(exponent.clone());
                    pending.push(base);
                }
            }
        }
        inputs
    }

    pub(super) fn python(&self) -> String {
        self.term.python()
    }

    /// An expression for its text, if C++ can compute that.
    pub(super) fn cpp(&self, program: &Program) -> Option<String> {
        self.term.cpp(program)
    }
}

pub(super) fn limits() -> String {
    format!(
        "a bound may have {MOST_DIGITS} digits, of which {MOST_COMPUTED} may come before the \
        zeros at the end of a power or a product"
    )
}

impl Term {
    fn parse(scope: &mut dyn Scope, node: &Node) -> Parsed<Term> {
        let binary = |op, left, right| Term::Binary(op, Box::new(left), Box::new(right));
        Ok(match &node.form {
            Form::Number(number) if let Some((digits, zeros)) = number.digits_and_zeros() => {
                Term::Literal(digits, zeros)
            }
            Form::Name(name) if let Some((id, item)) = scope.big(name) => {
                Term::Big(id, !item.letters.iter().any(|all| all.contains(b'-')))
            }
            Form::Negate(inner) => binary(
                Op::Subtract,
                Term::Literal(0, 0),
                Term::parse(scope, inner)?,
            ),
            Form::Binary(op @ (Op::Add | Op::Subtract | Op::Multiply), left, right) => {
                binary(*op, Term::parse(scope, left)?, Term::parse(scope, right)?)
            }
            Form::Binary(Op::Power, base, exponent) => {
                let base = Box::new(Term::parse(scope, base)?);
                match scope.scaled(exponent, 0)? {
                    Expr::Constant(..0) => {
                        let help = "a `big` is an integer";
                        return fail_with(&exponent.span, "a negative exponent", help);
                    }
                    exponent => Term::Power(base, exponent),
                }
            }
            form => match scope.scaled(node, 0) {
                Ok(Expr::Constant(constant)) => Term::Literal(constant, 0),
                Ok(expr) => Term::Small(expr),
                Err(_)
                    if form
                        .children()
                        .into_iter()
                        .any(|part| is_only_big(scope, part)) =>
                {
                    let help = "big numbers can be joined only by `+`, `-`, `*` and `^`";
                    return fail_with(&node.span, "this needs ordinary integers", help);
                }
                Err(error) => return Err(error),
            },
        })
    }

    fn is_constant(&self) -> bool {
        match self {
            Term::Literal(..) => true,
            Term::Small(_) | Term::Big(..) => false,
            Term::Binary(_, left, right) => left.is_constant() && right.is_constant(),
            Term::Power(base, exponent) => {
                base.is_constant() && matches!(exponent, Expr::Constant(_))
            }
        }
    }

    fn value(&self) -> Option<Cow<'static, [u8]>> {
        self.is_constant().then(|| self.eval(None)).flatten()
    }

    fn is_ten(&self) -> bool {
        matches!(self, Term::Literal(10, 0) | Term::Literal(1, 1))
    }

    fn add_named(&self, env: &Env, value: &Value, named: &mut Vec<u8>) -> Option<()> {
        match self {
            Term::Literal(..) => {}
            Term::Small(expr) => named.extend(env.eval(value, expr)?.to_le_bytes()),
            Term::Big(id, _) => {
                named.extend(value.text(*id, env.latest(*id)));
                named.push(b' ');
            }
            Term::Binary(_, left, right) => {
                left.add_named(env, value, named)?;
                right.add_named(env, value, named)?;
            }
            Term::Power(base, exponent) => {
                base.add_named(env, value, named)?;
                named.extend(env.eval(value, exponent)?.to_le_bytes());
            }
        }
        Some(())
    }

    fn eval<'a>(&self, position: Position<'a>) -> Option<Cow<'a, [u8]>> {
        let small = |expr: &Expr| match (expr, position) {
            (Expr::Constant(constant), _) => Some(*constant),
            (_, Some((env, value))) => env.eval(value, expr).filter(|x| x.abs() != Expr::INFINITY),
            (_, None) => None,
        };
        Some(Cow::Owned(match self {
            Term::Literal(digits, zeros) => numeral::product(
                &numeral::of(*digits),
                &numeral::power(b"10", (*zeros).into())?,
            )?,
            Term::Small(expr) => numeral::of(small(expr)?),
            Term::Big(id, _) => {
                let (env, value) = position?;
                return Some(value.text(*id, env.latest(*id)).into());
            }
            Term::Binary(op, left, right) => {
                let (left, right) = (left.eval(position)?, right.eval(position)?);
                match op {
                    Op::Add => numeral::sum(&left, &right),
                    Op::Subtract => numeral::difference(&left, &right),
                    _ => numeral::product(&left, &right)?,
                }
            }
            Term::Power(base, exponent) => {
                numeral::power(&base.eval(position)?, small(exponent)?.try_into().ok()?)?
            }
        }))
    }

    fn is_never_negative(&self) -> bool {
        match self {
            Term::Literal(digits, _) => *digits >= 0,
            Term::Small(_) => false,
            Term::Big(_, is_never_negative) => *is_never_negative,
            Term::Binary(Op::Subtract, ..) => self.nines().is_some(),
            Term::Binary(_, left, right) => left.is_never_negative() && right.is_never_negative(),
            Term::Power(base, _) => base.is_never_negative(),
        }
    }

    /// A lower bound on the digits of a term that is never negative.
    fn fewest_digits(&self) -> Expr {
        match self {
            Term::Big(id, _) => Expr::Measure(Measure::Len, *id),
            Term::Power(base, exponent) if base.is_ten() => exponent.plus(1),
            Term::Binary(Op::Add, left, _) => left.fewest_digits(),
            _ => Expr::Constant(1),
        }
    }

    /// Whether it may have a sign that `most_digits` leaves no room for.
    fn may_gain_sign(&self) -> bool {
        match self {
            Term::Literal(digits, _) => *digits < 0,
            Term::Small(_) | Term::Big(..) => false,
            _ if self.nines().is_some() => false,
            Term::Binary(op, left, right) => {
                *op == Op::Subtract || left.may_gain_sign() || right.may_gain_sign()
            }
            Term::Power(base, _) => base.may_gain_sign(),
        }
    }

    /// The n of `10^n - 1`.
    fn nines(&self) -> Option<&Expr> {
        match self {
            Term::Binary(Op::Subtract, left, right) => match (&**left, &**right) {
                (Term::Power(base, exponent), Term::Literal(1, 0)) if base.is_ten() => {
                    Some(exponent)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// An upper bound on its digits. It leaves room for the sign of each name in it.
    fn most_digits(&self) -> Expr {
        let join = Expr::binary;
        match self {
            Term::Literal(digits, zeros) => {
                Expr::Constant(digits.unsigned_abs().to_string().len() as i128)
                    .plus((*zeros).into())
            }
            Term::Small(_) => Expr::Constant(SMALL_LENGTH),
            Term::Big(id, _) => Expr::Measure(Measure::Len, *id),
            _ if let Some(count) = self.nines() => join(Op::Max, count.clone(), Expr::Constant(1)),
            Term::Binary(Op::Subtract, zero, right) if matches!(**zero, Term::Literal(0, 0)) => {
                right.most_digits()
            }
            Term::Binary(Op::Multiply, a, b) => join(Op::Add, a.most_digits(), b.most_digits()),
            Term::Binary(_, a, b) => join(Op::Max, a.most_digits(), b.most_digits()).plus(2),
            Term::Power(base, exponent) if base.is_ten() => exponent.plus(1),
            Term::Power(base, exponent) => {
                let thousandths = match base.value() {
                    Some(base) => Expr::Constant(numeral::logarithm(&base)[1].into()),
                    None => join(Op::Multiply, base.most_digits(), Expr::Constant(1000)),
                };
                let scaled = join(Op::Multiply, exponent.clone(), thousandths);
                join(Op::Divide, scaled, Expr::Constant(1000)).plus(1)
            }
        }
    }

    fn python(&self) -> String {
        let call = |sign: &str, a: String, b: String| format!("big_apply(\"{sign}\", {a}, {b})");
        match self {
            Term::Literal(digits, 0) => digits.to_string(),
            Term::Literal(digits, zeros) => format!("\"{digits}e{zeros}\""),
            Term::Small(expr) => format!("finite({})", python::expression(expr)),
            Term::Big(id, _) => format!("seen[{id}]"),
            Term::Binary(op, left, right) => call(op.sign(), left.python(), right.python()),
            Term::Power(base, exponent) => call("^", base.python(), python::expression(exponent)),
        }
    }

    fn cpp(&self, program: &Program) -> Option<String> {
        let small = |expr| code::expression(program.spec, expr);
        Some(match self {
            Term::Literal(0, _) => "std::string(\"0\")".to_owned(),
            Term::Literal(digits, zeros) => format!("(\"{digits}\" + std::string({zeros}u, '0'))"),
            Term::Small(expr) => format!("std::to_string((ll){})", small(expr)?),
            Term::Big(id, _) => format!("std::string({0}.begin(), {0}.end())", program.name(*id)),
            Term::Binary(op, left, right) => {
                let (left, right) = (left.cpp(program)?, right.cpp(program)?);
                match op {
                    Op::Add => format!("big_sum({left}, {right})"),
                    Op::Subtract => format!("big_sum({left}, big_negated({right}))"),
                    _ => format!("big_product({left}, {right})"),
                }
            }
            Term::Power(base, exponent) => {
                format!("big_power({}, {})", base.cpp(program)?, small(exponent)?)
            }
        })
    }
}

/// Whether an expression could be a bound, but not an ordinary integer.
fn is_only_big(scope: &mut dyn Scope, node: &Node) -> bool {
    scope.scaled(node, 0).is_err() && Term::parse(scope, node).is_ok()
}
