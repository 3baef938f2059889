//! The text of a spec, parsed into a tree that knows nothing yet of names or kinds of item.

mod error;
mod expression;
mod lexer;
mod parser;
mod pasted;

pub use error::SpecError;
pub(crate) use error::{Parsed, fail, fail_with, nearest};
pub(crate) use parser::parse;

use crate::model::{Op, Span};

#[derive(Debug)]
pub(crate) enum Statement<'a> {
    /// Items that share a line of the input.
    Line(Vec<Named<'a>>),
    /// A repeat has a count and one block. An either has no count, and a block for each branch.
    Blocks {
        name: Option<Word<'a>>,
        span: Span,
        count: Option<Node<'a>>,
        blocks: Vec<Vec<Statement<'a>>>,
    },
    Require(Node<'a>),
    Let(Word<'a>, Node<'a>),
    /// `size = size + 1`. `size += 1` is parsed as that too.
    Assign(Word<'a>, Node<'a>),
    Group(Word<'a>, Vec<Statement<'a>>),
}

/// An item or an argument, with the `name:` before it.
#[derive(Debug)]
pub(crate) struct Named<'a> {
    pub(crate) name: Option<Word<'a>>,
    pub(crate) node: Node<'a>,
}

#[derive(Clone, Debug)]
pub(crate) struct Word<'a> {
    pub(crate) text: &'a str,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Node<'a> {
    pub(crate) form: Form<'a>,
    pub(crate) span: Span,
    depth: usize,
}

impl<'a> Node<'a> {
    pub(crate) fn as_name(&self) -> Option<&'a str> {
        match self.form {
            Form::Name(name) => Some(name),
            _ => None,
        }
    }
}

impl<'a> Form<'a> {
    pub(crate) fn children(&self) -> Vec<&Node<'a>> {
        match self {
            Form::Number(_) | Form::Name(_) | Form::Text(_) => Vec::new(),
            Form::Negate(inner) | Form::Not(inner) => vec![inner],
            Form::Range(left, right)
            | Form::Binary(_, left, right)
            | Form::Index(left, right)
            | Form::In(left, right)
            | Form::Each(left, right) => vec![left, right],
            Form::Call(_, arguments) => arguments.iter().map(|argument| &argument.node).collect(),
            Form::Chain(operands, _) | Form::Set(operands) => operands.iter().collect(),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Form<'a> {
    Number(Decimal),
    Name(&'a str),
    /// What lies between the quotes, with its escapes.
    Text(&'a str),
    Call(Word<'a>, Vec<Named<'a>>),
    Range(Box<Node<'a>>, Box<Node<'a>>),
    Negate(Box<Node<'a>>),
    Not(Box<Node<'a>>),
    /// Arithmetic, `and` or `or`.
    Binary(Op, Box<Node<'a>>, Box<Node<'a>>),
    /// `a < b <= c`: one more operand than relations.
    Chain(Vec<Node<'a>>, Vec<Relation>),
    /// `{1, 2, 5..9}`.
    Set(Vec<Node<'a>>),
    /// `a[i]`.
    Index(Box<Node<'a>>, Box<Node<'a>>),
    /// `i in 1..n`.
    In(Box<Node<'a>>, Box<Node<'a>>),
    /// `i in 1..n: a[i] > 0`, as an argument. The first part is a [`Form::In`].
    Each(Box<Node<'a>>, Box<Node<'a>>),
}

/// A comparison. `a > b` is `a < b` swapped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Relation {
    pub(crate) op: Op,
    pub(crate) swapped: bool,
}

/// Exactly `digits` × 10^`exponent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    /// Its first digits, and how many zeros follow them. `None` if it is not a whole number.
    pub(crate) fn digits_and_zeros(self) -> Option<(i128, u32)> {
        match u32::try_from(self.exponent) {
            Ok(zeros) => Some((self.digits, zeros)),
            Err(_) => Some((self.scaled(0)?, 0)),
        }
    }

    /// This times 10^`places`, saturating. `None` if that is not a whole number.
    pub(crate) fn scaled(self, places: u32) -> Option<i128> {
        let exponent = self.exponent.saturating_add_unsigned(places);
        let power = 10i128.saturating_pow(exponent.unsigned_abs());
        if exponent >= 0 {
            Some(self.digits.saturating_mul(power))
        } else {
            (self.digits % power == 0).then(|| self.digits / power)
        }
    }
}
