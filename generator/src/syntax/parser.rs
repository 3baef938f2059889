//! Parses statements and blocks, by recursive descent with bounded depth.

use super::expression::Binding;
use super::lexer::{Token, tokens};
use super::{Form, Named, Node, Parsed, SpecError, Statement, Word, fail, fail_with, nearest};
use crate::model::{Op, Span};

/// The longest spec, in KiB.
const MOST_KIB: usize = 64;
/// The deepest nesting of blocks.
const MOST_BLOCK_DEPTH: usize = 16;

const ASSIGN_HELP: &str = "name an item with `n: 1..10`, and compare with `==`";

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

pub(super) struct Parser<'a> {
    source: &'a str,
    pub(super) tokens: Vec<(Token<'a>, Span)>,
    pub(super) at: usize,
    /// Expressions being parsed, one within another.
    pub(super) nesting: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn peek(&self) -> Token<'a> {
        self.tokens[self.at].0
    }

    pub(super) fn span(&self) -> Span {
        self.tokens[self.at].1.clone()
    }

    pub(super) fn take(&mut self, token: Token) -> bool {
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

    pub(super) fn expected(&self, what: &str) -> SpecError {
        let found = match self.peek() {
            Token::End => "the end of the spec".to_owned(),
            Token::Break => "the end of the line".to_owned(),
            _ => format!("`{}`", &self.source[self.span()]),
        };
        let error = SpecError::new(&self.span(), format!("expected {what}, found {found}"));
        match self.peek() {
            Token::Assign(_) => error.help(ASSIGN_HELP),
            _ => error,
        }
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
            let closed = matches!(statement, Statement::Blocks { .. } | Statement::Group(..));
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
            _ if matches!(self.peek(), Token::Assign(_)) => error,
            _ if self.peek() == Token::Name("mod") => error.help("a remainder is `n % 2`"),
            Token::Name(name) if self.at == start + 1
                    && !repeats
                    && matches!(self.tokens[self.at..], [(Token::Name(_), _), (Token::Colon, _), ..]) && nearest(name, ["repeat", "either", "require"]).is_none() => {
                error.help("put commas between names that share a range: `n, m: 1..10`; a type such as `int` is not needed")
            }
            Token::Name("for" | "while") => error
                .help("to repeat lines, write `repeat n { ... }` or `repeat i in 1..n { ... }`"),
            Token::Name("if") => error.help(
                "write `either { require CONDITION; ... } or { require not (CONDITION); ... }`",
            ),
            Token::Name(name) if self.peek() == Token::Colon => error.help(format!(
                "an item's name is one word; for a list, write `{name}: ints(n, 1..1e9)`"
            )),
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
        if let Some(statement) = self.assignment()? {
            return Ok(statement);
        }
        if let Some(name) = self.group_name() {
            return Ok(Statement::Group(name, self.block(depth)?));
        }
        let name = self.name();
        let mut span = self.span();
        let (count, blocks) = if self.take(Token::Repeat) {
            if self.peek() == Token::OpenBlock {
                let help = "write `repeat q { ... }`; if the input has no count, \
                            give its range: `repeat 1..100 { ... }`";
                return fail_with(&span, "this repeat has no count", help);
            }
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

    /// `let size = 0` or `size = size + 1`, if that comes next.
    fn assignment(&mut self) -> Parsed<Option<Statement<'a>>> {
        let is_let = self.peek() == Token::Name("let")
            && matches!(self.tokens[self.at + 1].0, Token::Name(_));
        let (name, op) = match &self.tokens[self.at + usize::from(is_let)..] {
            [(Token::Name(text), span), (Token::Assign(op), _), ..] if !is_let || op.is_none() => {
                let span = span.clone();
                (Word { text, span }, *op)
            }
            _ if is_let => {
                let help = "write it like `let size = 0`";
                return fail_with(&self.span(), "this `let` has no `=`", help);
            }
            _ => return Ok(None),
        };
        self.at += 2 + usize::from(is_let);
        let mut value = self.expression(Binding::Range)?;
        if let Some(op) = op {
            let old = Node {
                form: Form::Name(name.text),
                span: name.span.clone(),
                depth: 0,
            };
            value = self.node(old.span.start, Form::Binary(op, old.into(), value.into()))?;
        }
        Ok(Some(match is_let {
            true => Statement::Let(name, value),
            false => Statement::Assign(name, value),
        }))
    }

    /// Takes `group NAME`, if that comes next. A name may be in quotes, or look like `sub-1`.
    fn group_name(&mut self) -> Option<Word<'a>> {
        let [(Token::Name("group"), _), rest @ ..] = &self.tokens[self.at..] else {
            return None;
        };
        let is_part = |token: &Token| {
            matches!(
                token,
                Token::Name(_) | Token::Number(_) | Token::Text(_) | Token::Operator(Op::Subtract)
            )
        };
        let parts = rest.iter().take_while(|(token, _)| is_part(token)).count();
        let opens = rest[parts..].iter().find(|next| next.0 != Token::Break)?;
        let span = rest[0].1.start..rest[parts.checked_sub(1)?].1.end;
        let text = match rest[..parts] {
            _ if opens.0 != Token::OpenBlock => return None,
            [(Token::Text(text), _)] => text,
            _ => &self.source[span.clone()],
        };
        self.at += 1 + parts;
        Some(Word { text, span })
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

    pub(super) fn named(&mut self) -> Parsed<Named<'a>> {
        let (name, node) = (self.name(), self.expression(Binding::Range)?);
        Ok(Named { name, node })
    }
}
