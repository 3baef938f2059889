//! Parses expressions. An item is parsed as one too.

use super::lexer::Token;
use super::parser::Parser;
use super::{Form, Named, Node, Parsed, Word, fail};
use crate::model::{Op, Span};

/// The deepest nesting of brackets and operators. `a + b + c` is two deep.
const MOST_DEPTH: usize = 64;

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    Range,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
}

impl<'a> Parser<'a> {
    /// An expression with no operator looser than `loosest`.
    pub(super) fn expression(&mut self, loosest: Binding) -> Parsed<Node<'a>> {
        self.nesting += 1;
        check_depth(self.nesting, &self.span())?;
        let start = self.span().start;
        let mut left = self.operand()?;
        loop {
            let token = self.peek();
            // The right side binds tighter, except that powers group from the right.
            let (binding, right_side) = match token {
                Token::Dots => (Binding::Range, Binding::Or),
                Token::Operator(Op::Or) => (Binding::Or, Binding::And),
                Token::Operator(Op::And) => (Binding::And, Binding::Comparison),
                Token::Relation(_) | Token::Name("in") => (Binding::Comparison, Binding::Sum),
                Token::Operator(Op::Add | Op::Subtract) => (Binding::Sum, Binding::Product),
                Token::Operator(Op::Power) => (Binding::Power, Binding::Power),
                Token::Operator(_) => (Binding::Product, Binding::Power),
                _ => break,
            };
            if binding < loosest {
                break;
            }
            let form = if self.take(Token::Name("in")) {
                Form::In(left.into(), self.range()?.into())
            } else if binding == Binding::Comparison {
                self.chain(left)?
            } else {
                self.at += 1;
                let (left, right) = (Box::new(left), Box::new(self.expression(right_side)?));
                match token {
                    Token::Operator(op) => Form::Binary(op, left, right),
                    _ => Form::Range(left, right),
                }
            };
            left = self.node(start, form)?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    /// What follows `in`. It ends before an `and` or an `or`.
    fn range(&mut self) -> Parsed<Node<'a>> {
        let least = self.expression(Binding::Sum)?;
        if !self.take(Token::Dots) {
            return Ok(least);
        }
        let (start, greatest) = (least.span.start, self.expression(Binding::Sum)?);
        self.node(start, Form::Range(least.into(), greatest.into()))
    }

    fn chain(&mut self, first: Node<'a>) -> Parsed<Form<'a>> {
        let (mut operands, mut relations) = (vec![first], Vec::new());
        while let Token::Relation(relation) = self.peek() {
            self.at += 1;
            relations.push(relation);
            operands.push(self.expression(Binding::Sum)?);
        }
        Ok(Form::Chain(operands, relations))
    }

    fn operand(&mut self) -> Parsed<Node<'a>> {
        let (token, span) = (self.peek(), self.span());
        let start = span.start;
        self.at += 1;
        let form = match token {
            Token::Number(number) => Form::Number(number),
            Token::Text(text) => Form::Text(text),
            Token::Name(text) if self.take(Token::Open) => {
                Form::Call(Word { text, span }, self.arguments()?)
            }
            Token::Name(name) => self.indices(start, Form::Name(name))?,
            Token::OpenBlock => Form::Set(self.members()?),
            Token::Operator(Op::Subtract) => {
                Form::Negate(Box::new(self.expression(Binding::Power)?))
            }
            Token::Operator(Op::Add) => self.expression(Binding::Power)?.form,
            Token::Not => Form::Not(Box::new(self.expression(Binding::Comparison)?)),
            Token::Open => {
                let inner = self.expression(Binding::Range)?;
                if !self.take(Token::Close) {
                    return Err(self.expected("`)`"));
                }
                inner.form
            }
            _ => {
                self.at -= 1;
                let error = self.expected("a number, a name or an item");
                return Err(match token {
                    Token::Repeat | Token::Either | Token::Require => {
                        error.help("it starts a line of its own: put `;` before it")
                    }
                    Token::Dots => error.help("a range has both ends: `1..n`"),
                    Token::OpenIndex => error.help(
                        "write a range as `1..n`, a set as `{1, 2, 5}`, \
                         and an array as `ints(n, 1..1e9)`",
                    ),
                    _ => error,
                });
            }
        };
        self.node(start, form)
    }

    /// A name, with each `[index]` after it.
    fn indices(&mut self, start: usize, mut form: Form<'a>) -> Parsed<Form<'a>> {
        while self.peek() == Token::OpenIndex {
            let list = self.node(start, form)?;
            self.at += 1;
            let index = self.expression(Binding::Range)?;
            if !self.take(Token::CloseIndex) {
                return Err(self
                    .expected("`]`")
                    .help("an element is `a[i]` or `g[r][c]`"));
            }
            form = Form::Index(list.into(), index.into());
        }
        Ok(form)
    }

    fn members(&mut self) -> Parsed<Vec<Node<'a>>> {
        let mut members = Vec::new();
        while members.is_empty() || self.take(Token::Comma) {
            members.push(self.expression(Binding::Range)?);
        }
        if !self.take(Token::CloseBlock) {
            return Err(self
                .expected("`,` or `}`")
                .help("a set looks like `{1, 2, 5}`"));
        }
        Ok(members)
    }

    fn arguments(&mut self) -> Parsed<Vec<Named<'a>>> {
        let mut arguments = Vec::new();
        while !self.take(Token::Close) {
            let Named { name, mut node } = self.named()?;
            if matches!(node.form, Form::In(..)) && self.take(Token::Colon) {
                let (start, body) = (node.span.start, self.expression(Binding::Or)?);
                node = self.node(start, Form::Each(node.into(), body.into()))?;
            }
            arguments.push(Named { name, node });
            if !self.take(Token::Comma) && self.peek() != Token::Close {
                let error = self.expected("`,` or `)`");
                return Err(match self.peek() {
                    Token::Name("for") => {
                        error.help("the index comes first: `all(i in 1..n: a[i] > 0)`")
                    }
                    _ => error,
                });
            }
        }
        Ok(arguments)
    }

    /// A node from byte `start` to the last token taken. A list of operands counts as deep as the
    /// run of binary operators that it may become.
    pub(super) fn node(&self, start: usize, form: Form<'a>) -> Parsed<Node<'a>> {
        let span = start..self.tokens[self.at - 1].1.end;
        let children = form.children();
        let own = match form {
            Form::Call(..) => children.len(),
            Form::Negate(_) | Form::Not(_) => 1,
            // The members are joined in a balanced tree.
            Form::Set(_) => 2 + children.len().ilog2() as usize,
            _ => children.len().saturating_sub(1),
        };
        let depth = own + children.iter().map(|child| child.depth).max().unwrap_or(0);
        check_depth(depth, &span)?;
        Ok(Node { form, span, depth })
    }
}

fn check_depth(depth: usize, span: &Span) -> Parsed<()> {
    if depth > MOST_DEPTH {
        let cause = format!("this expression nests deeper than the limit of {MOST_DEPTH}");
        return fail(span, cause);
    }
    Ok(())
}
