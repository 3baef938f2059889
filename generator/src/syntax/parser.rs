//! Recursive descent over the tokens, with bounded depth. An item is parsed as an expression.

use super::lexer::{Token, tokens};
use super::{
    Form, MOST_BLOCK_DEPTH, MOST_EXPRESSION_DEPTH, MOST_SOURCE, Named, Node, SpecError, Statement,
    Word, nearest,
};
use crate::model::{Op, Span};

type Parsed<T> = Result<T, SpecError>;

pub(crate) fn parse(source: &str) -> Parsed<Vec<Statement<'_>>> {
    if source.len() > MOST_SOURCE {
        let cause = format!(
            "the spec is longer than the limit of {} KiB",
            MOST_SOURCE / 1024
        );
        return Err(
            SpecError::new(&(0..0), cause).help("is this an input file, given in place of a spec?")
        );
    }
    let mut parser = Parser {
        source,
        tokens: tokens(source)?,
        at: 0,
        nesting: 0,
    };
    let statements = parser.statements(0)?;
    match parser.peek() {
        Token::End => Ok(statements),
        _ => Err(SpecError::new(&parser.span(), "this `}` closes no block")),
    }
}

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Range,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<(Token<'a>, Span)>,
    at: usize,
    /// Expressions being parsed, one within another.
    nesting: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.at].0
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1.clone()
    }

    fn take(&mut self, token: Token) -> bool {
        let found = self.peek() == token;
        self.at += usize::from(found);
        found
    }

    /// As `take`, for a token that may stand on a later line.
    fn take_after_breaks(&mut self, token: Token) -> bool {
        let breaks = self.tokens[self.at..]
            .iter()
            .take_while(|(next, _)| *next == Token::Break)
            .count();
        if self.tokens[self.at + breaks].0 == token {
            self.at += breaks;
        }
        self.take(token)
    }

    fn expected(&self, what: &str) -> SpecError {
        let found = match self.peek() {
            Token::End => "the end of the spec".to_owned(),
            Token::Break => "the end of the line".to_owned(),
            _ => format!("`{}`", &self.source[self.span()]),
        };
        SpecError::new(&self.span(), format!("expected {what}, found {found}"))
    }

    fn statements(&mut self, depth: usize) -> Parsed<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        loop {
            while self.take(Token::Break) {}
            if matches!(self.peek(), Token::End | Token::CloseBlock) {
                return Ok(statements);
            }
            let start = self.at;
            let statement = self.statement(depth)?;
            let closed = matches!(
                statement,
                Statement::Repeat { .. } | Statement::Either { .. }
            );
            if !closed && !matches!(self.peek(), Token::Break | Token::End | Token::CloseBlock) {
                return Err(self.unfinished(start));
            }
            statements.push(statement);
        }
    }

    /// The error for a statement, begun at token `start`, that should have ended here.
    fn unfinished(&self, start: usize) -> SpecError {
        let error = self.expected("the end of the line");
        let (first, span) = &self.tokens[start];
        match *first {
            _ if matches!(
                self.peek(),
                Token::OpenBlock | Token::Name("lines" | "times")
            ) && !matches!(*first, Token::Name(name) if nearest(name, ["repeat", "either"]).is_some()) =>
            {
                error.help("to repeat lines, write `repeat n { ... }`")
            }
            Token::Require => error.help("join conditions with `and`"),
            Token::Name(name) if self.at == start + 1 => {
                match nearest(name, ["repeat", "either", "require"]) {
                    Some(keyword) => SpecError::new(span, format!("unknown word `{name}`"))
                        .help(format!("did you mean `{keyword}`?")),
                    None => error.help(format!("name an item with a colon: `{name}: 1..10`")),
                }
            }
            _ => error.help("put `,` between the items of a line, and `;` between lines"),
        }
    }

    fn statement(&mut self, depth: usize) -> Parsed<Statement<'a>> {
        if self.take(Token::Require) {
            return Ok(Statement::Require(self.expression(Binding::Or)?));
        }
        let name = self.name();
        let span = self.span();
        if self.take(Token::Repeat) {
            let count = self.expression(Binding::Range)?;
            let span = span.start..count.span.end;
            return Ok(Statement::Repeat {
                name,
                span,
                count,
                body: self.block(depth)?,
            });
        }
        if self.take(Token::Either) {
            let mut branches = vec![self.block(depth)?];
            while self.take_after_breaks(Token::Operator(Op::Or)) {
                branches.push(self.block(depth)?);
            }
            if branches.len() == 1 {
                return Err(SpecError::new(&span, "`either` needs two blocks or more")
                    .help("write `either { ... } or { ... }`"));
            }
            return Ok(Statement::Either {
                name,
                span,
                branches,
            });
        }
        let mut items = vec![Named {
            name,
            node: self.expression(Binding::Range)?,
        }];
        while self.take(Token::Comma) {
            items.push(self.named()?);
        }
        Ok(Statement::Line(items))
    }

    fn block(&mut self, depth: usize) -> Parsed<Vec<Statement<'a>>> {
        if !self.take_after_breaks(Token::OpenBlock) {
            return Err(self
                .expected("`{`")
                .help("a block looks like `repeat q { l: 1..n, r: l..n }`"));
        }
        let open = self.tokens[self.at - 1].1.clone();
        if depth == MOST_BLOCK_DEPTH {
            return Err(SpecError::new(
                &open,
                format!("blocks nest deeper than the limit of {MOST_BLOCK_DEPTH}"),
            ));
        }
        let statements = self.statements(depth + 1)?;
        if !self.take(Token::CloseBlock) {
            return Err(
                SpecError::new(&open, "this `{` is never closed").help("add a `}` after the block")
            );
        }
        Ok(statements)
    }

    fn name(&mut self) -> Option<Word<'a>> {
        let [(Token::Name(text), span), (Token::Colon, _), ..] = &self.tokens[self.at..] else {
            return None;
        };
        self.at += 2;
        Some(Word {
            text,
            span: span.clone(),
        })
    }

    fn named(&mut self) -> Parsed<Named<'a>> {
        Ok(Named {
            name: self.name(),
            node: self.expression(Binding::Range)?,
        })
    }

    /// An expression with no operator looser than `loosest`.
    fn expression(&mut self, loosest: Binding) -> Parsed<Node<'a>> {
        self.nesting += 1;
        if self.nesting > MOST_EXPRESSION_DEPTH {
            return Err(too_deep(&self.span()));
        }
        let start = self.span().start;
        let mut left = self.operand()?;
        loop {
            let token = self.peek();
            // The right side binds tighter, except that powers group from the right.
            let (binding, right_side) = match token {
                Token::Dots => (Binding::Range, Binding::Or),
                Token::Operator(Op::Or) => (Binding::Or, Binding::And),
                Token::Operator(Op::And) => (Binding::And, Binding::Comparison),
                Token::Relation(_) => (Binding::Comparison, Binding::Sum),
                Token::Operator(Op::Add | Op::Subtract) => (Binding::Sum, Binding::Product),
                Token::Operator(Op::Power) => (Binding::Power, Binding::Power),
                Token::Operator(_) => (Binding::Product, Binding::Power),
                _ => break,
            };
            if binding < loosest {
                break;
            }
            let form = if binding == Binding::Comparison {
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
        self.at += 1;
        let form = match token {
            Token::Number(number) => Form::Number(number),
            Token::Text(text) => Form::Text(text),
            Token::Name(text) if self.take(Token::Open) => Form::Call(
                Word {
                    text,
                    span: span.clone(),
                },
                self.arguments()?,
            ),
            Token::Name(name) => Form::Name(name),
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
                    _ => error,
                });
            }
        };
        self.node(span.start, form)
    }

    fn arguments(&mut self) -> Parsed<Vec<Named<'a>>> {
        let mut arguments = Vec::new();
        while !self.take(Token::Close) {
            arguments.push(self.named()?);
            if !self.take(Token::Comma) && self.peek() != Token::Close {
                return Err(self.expected("`,` or `)`"));
            }
        }
        Ok(arguments)
    }

    /// A node from byte `start` to the last token taken. A list of operands counts as deep as the
    /// run of binary operators that it may become.
    fn node(&self, start: usize, form: Form<'a>) -> Parsed<Node<'a>> {
        let span = start..self.tokens[self.at - 1].1.end;
        let depth = match &form {
            Form::Number(_) | Form::Name(_) | Form::Text(_) => 0,
            Form::Negate(inner) | Form::Not(inner) => inner.depth + 1,
            Form::Range(left, right) | Form::Binary(_, left, right) => {
                left.depth.max(right.depth) + 1
            }
            Form::Call(_, arguments) => {
                arguments
                    .iter()
                    .map(|argument| argument.node.depth)
                    .max()
                    .unwrap_or(0)
                    + arguments.len()
            }
            Form::Chain(operands, relations) => {
                operands
                    .iter()
                    .map(|operand| operand.depth)
                    .max()
                    .unwrap_or(0)
                    + relations.len()
            }
        };
        if depth > MOST_EXPRESSION_DEPTH {
            return Err(too_deep(&span));
        }
        Ok(Node { form, span, depth })
    }
}

fn too_deep(span: &Span) -> SpecError {
    SpecError::new(
        span,
        format!("this expression nests deeper than the limit of {MOST_EXPRESSION_DEPTH}"),
    )
}
