//! Recursive descent over the tokens, with bounded depth. An item is parsed as an expression.

use super::lexer::{Token, tokens};
use super::{Form, Named, Node, Parsed, SpecError, Statement, Word, fail, fail_with, nearest};
use crate::model::{Op, Span};

/// The longest spec, in KiB.
const MOST_KIB: usize = 64;
/// The deepest nesting of blocks.
const MOST_BLOCK_DEPTH: usize = 16;
/// The deepest nesting of brackets and operators. `a + b + c` is two deep.
const MOST_DEPTH: usize = 64;

pub(crate) fn parse(source: &str) -> Parsed<Vec<Statement<'_>>> {
    if source.len() > MOST_KIB * 1024 {
        let cause = format!("the spec is longer than the limit of {MOST_KIB} KiB");
        let help = "is this an input file, given in place of a spec?";
        return fail_with(&(0..0), cause, help);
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
        _ => fail(&parser.span(), "this `}` closes no block"),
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
        let rest = self.tokens[self.at..].iter();
        let breaks = rest.take_while(|(next, _)| *next == Token::Break).count();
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
            let closed = matches!(statement, Statement::Blocks { .. });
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
        let is_misspelt = |name| nearest(name, ["repeat", "either"]).is_some();
        let repeats = matches!(
            self.peek(),
            Token::OpenBlock | Token::Name("lines" | "times")
        );
        match *first {
            _ if repeats && !matches!(*first, Token::Name(name) if is_misspelt(name)) => {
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
        let mut span = self.span();
        let (count, blocks) = if self.take(Token::Repeat) {
            let count = self.expression(Binding::Range)?;
            span.end = count.span.end;
            (Some(count), vec![self.block(depth)?])
        } else if self.take(Token::Either) {
            let mut branches = vec![self.block(depth)?];
            while self.take_after_breaks(Token::Operator(Op::Or)) {
                branches.push(self.block(depth)?);
            }
            if branches.len() == 1 {
                let help = "write `either { ... } or { ... }`";
                return fail_with(&span, "`either` needs two blocks or more", help);
            }
            (None, branches)
        } else {
            let node = self.expression(Binding::Range)?;
            let mut items = vec![Named { name, node }];
            while self.take(Token::Comma) {
                items.push(self.named()?);
            }
            return Ok(Statement::Line(items));
        };
        Ok(Statement::Blocks {
            name,
            span,
            count,
            blocks,
        })
    }

    fn block(&mut self, depth: usize) -> Parsed<Vec<Statement<'a>>> {
        if !self.take_after_breaks(Token::OpenBlock) {
            let help = "a block looks like `repeat q { l: 1..n, r: l..n }`";
            return Err(self.expected("`{`").help(help));
        }
        let open = self.tokens[self.at - 1].1.clone();
        if depth == MOST_BLOCK_DEPTH {
            let cause = format!("blocks nest deeper than the limit of {MOST_BLOCK_DEPTH}");
            return fail(&open, cause);
        }
        let statements = self.statements(depth + 1)?;
        if !self.take(Token::CloseBlock) {
            let help = "add a `}` after the block";
            return fail_with(&open, "this `{` is never closed", help);
        }
        Ok(statements)
    }

    fn name(&mut self) -> Option<Word<'a>> {
        let [(Token::Name(text), span), (Token::Colon, _), ..] = &self.tokens[self.at..] else {
            return None;
        };
        let span = span.clone();
        self.at += 2;
        Some(Word { text, span })
    }

    fn named(&mut self) -> Parsed<Named<'a>> {
        let (name, node) = (self.name(), self.expression(Binding::Range)?);
        Ok(Named { name, node })
    }

    /// An expression with no operator looser than `loosest`.
    fn expression(&mut self, loosest: Binding) -> Parsed<Node<'a>> {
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
        let start = span.start;
        self.at += 1;
        let form = match token {
            Token::Number(number) => Form::Number(number),
            Token::Text(text) => Form::Text(text),
            Token::Name(text) if self.take(Token::Open) => {
                Form::Call(Word { text, span }, self.arguments()?)
            }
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
        self.node(start, form)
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
        let children = form.children();
        let own = match form {
            Form::Call(..) => children.len(),
            Form::Negate(_) | Form::Not(_) => 1,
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
