//! Indices, quantifiers and comparisons of words.

use std::sync::Arc;

use super::Resolver;
use crate::items::{self, Scope};
use crate::model::{Element, Expr, ItemId, List, Local, Op, Range, Storage};
use crate::model::{Text, TextComparison};
use crate::syntax::{Form, Node, Parsed, Word, fail, fail_with};

/// What a comparison compares.
#[derive(Clone)]
pub(super) enum Operand {
    Number(Expr),
    Text(Text),
}

impl Resolver {
    /// The name and range of `i in 1..n`.
    pub(super) fn index_range<'a>(
        &mut self,
        node: &Node<'a>,
        inside: Option<ItemId>,
    ) -> Parsed<(Word<'a>, Range)> {
        if let Form::In(name, range) = &node.form
            && let (Some(text), Form::Range(least, greatest)) = (name.as_name(), &range.form)
        {
            let range = Range::new(self.number(least, inside)?, self.number(greatest, inside)?);
            let span = name.span.clone();
            return Ok((Word { text, span }, range));
        }
        fail_with(
            &node.span,
            "expected an index and its range",
            "write it like `i in 1..n`",
        )
    }

    /// Makes the variable of `i in 1..n` known, until it is popped from `self.locals`.
    pub(super) fn push_local(&mut self, node: &Node, inside: Option<ItemId>) -> Parsed<Arc<Local>> {
        let (name, range) = self.index_range(node, inside)?;
        self.check_unused(&name)?;
        let (slot, name) = (self.spec.locals, name.text.to_owned());
        let local = Arc::new(Local { slot, name, range });
        self.spec.locals += 1;
        self.locals.push(local.clone());
        Ok(local)
    }

    /// `all(i in 1..n: body)`, or with several indices, `all(i in 1..n, j in 1..m: body)`.
    pub(super) fn quantifier(
        &mut self,
        fold: Op,
        arguments: &[&Node],
        inside: Option<ItemId>,
    ) -> Parsed<Expr> {
        let (index, body) = match arguments {
            [only] if let Form::Each(index, body) = &only.form => (&**index, Some(body)),
            _ => (arguments[0], None),
        };
        let local = self.push_local(index, inside)?;
        let body = match body {
            None => self.quantifier(fold, &arguments[1..], inside),
            Some(body) if matches!(fold, Op::And | Op::Or) => self.condition(body, inside),
            Some(body) if fold == Op::Add && is_condition(body) => self.condition(body, inside),
            Some(body) => self.number(body, inside),
        };
        self.locals.pop();
        Ok(Expr::over(fold, local, body?))
    }

    /// Folds what `term` makes of each element of a list, from place `first` on.
    pub(super) fn over_elements(
        &mut self,
        fold: Op,
        (id, first): (ItemId, i128),
        term: impl FnOnce(&dyn Fn(i128) -> Expr) -> Expr,
    ) -> Expr {
        self.spec.locals += 1;
        self.spec
            .over_elements(id, self.spec.locals - 1, (fold, first), term)
    }

    /// A number or a word.
    pub(super) fn operand(&mut self, node: &Node, inside: Option<ItemId>) -> Parsed<Operand> {
        match &node.form {
            Form::Text(quoted) => Ok(Operand::Text(Text::Fixed(items::unquote(quoted, node)?))),
            Form::Index(list, index) => self.indexed(list, index, inside),
            Form::Name(name)
                if self.variable(name).is_none()
                    && let Ok(id) = self.look_up(name, &node.span, inside)
                    && self.spec.items[id].storage == Storage::Text =>
            {
                Ok(Operand::Text(Text::Whole(id)))
            }
            _ => self.number(node, inside).map(Operand::Number),
        }
    }

    fn indexed(&mut self, list: &Node, last: &Node, inside: Option<ItemId>) -> Parsed<Operand> {
        let (name, row) = match &list.form {
            Form::Index(name, row) => (&**name, Some(self.place(row, inside)?)),
            _ => (list, None),
        };
        let Some(text) = name.as_name() else {
            return fail(&last.span, "an item has at most two indices");
        };
        let index = self.place(last, inside)?;
        if let Some((id, repeat)) = self.number_of_rounds(text).filter(|_| row.is_none()) {
            let list = List::Rounds(self.count_of(id, repeat));
            return Ok(Operand::Number(element(id, list, None, index)));
        }
        let id = self
            .look_up(text, &name.span, inside)
            .map_err(|error| match row {
                Some(_) if self.spec.named(text).next().is_some() => {
                    error.help("for two indices, describe the lines as one `matrix` or `grid`")
                }
                _ => error,
            })?;
        let item = &self.spec.items[id];
        let width = item.lengths.get(1).cloned();
        let letter =
            |row| Operand::Text(Text::Letter(element(id, List::Letters, row, index.clone())));
        let help = match (item.storage, row, width) {
            _ if item.digits > 0 => "a condition cannot use a real".to_owned(),
            (Storage::Numbers, row, width) if row.is_some() == width.is_some() => {
                let row = row.zip(width).map(Into::into);
                return Ok(Operand::Number(element(id, List::Numbers, row, index)));
            }
            (Storage::Text, None, None) => return Ok(letter(None)),
            (Storage::Text, Some(row), Some(width)) => return Ok(letter(Some([row, width]))),
            (Storage::Text, None, Some(width)) => {
                return Ok(Operand::Text(Text::Row(id, [index, width])));
            }
            (Storage::Words, None, _) => return Ok(Operand::Text(Text::Word(id, index))),
            (Storage::Numbers, None, _) => format!("it has rows and columns: `{text}[r][c]`"),
            (Storage::Numbers | Storage::Text | Storage::Words, ..) => {
                format!("it has one index: `{text}[i]`")
            }
            _ => "only lists, words, grids, matrices and the integers of a repeat have elements"
                .into(),
        };
        fail_with(
            &list.span,
            format!("`{text}` cannot be indexed like this"),
            help,
        )
    }

    fn place(&mut self, node: &Node, inside: Option<ItemId>) -> Parsed<Expr> {
        match self.number(node, inside)? {
            Expr::Constant(..1) => {
                let help = "indices count from 1, so the first element is `a[1]`";
                fail_with(&node.span, "there is no element at this index", help)
            }
            place => Ok(place),
        }
    }

    /// The integer with this name that occurs once in each round of a repeat, and that repeat.
    fn number_of_rounds(&self, name: &str) -> Option<(ItemId, ItemId)> {
        let id = self
            .in_scope(name)
            .or_else(|| self.spec.named(name).next_back())?;
        let item = &self.spec.items[id];
        let repeat = item
            .parent
            .filter(|&outer| self.spec.items[outer].is_repeat())?;
        let is_elsewhere = self.is_open(repeat) && !self.visible.contains(&id);
        (item.is_integer() && self.visible.contains(&repeat) && !is_elsewhere)
            .then_some((id, repeat))
    }

    pub(super) fn compare(&self, op: Op, sides: [(Operand, &Node); 2]) -> Parsed<Expr> {
        let is_big = |side: &Operand| matches!(side, Operand::Text(Text::Whole(id)) if self.spec.items[*id].is_big());
        let are_numbers = sides.iter().any(|(side, _)| is_big(side));
        let nodes = sides.each_ref().map(|(_, node)| *node);
        let sides = sides.map(|(side, _)| match side {
            Operand::Number(Expr::Constant(x)) if are_numbers => {
                Operand::Text(Text::Fixed(x.to_string()))
            }
            side => side,
        });
        let sides = match sides {
            [Operand::Number(left), Operand::Number(right)] => {
                return Ok(Expr::binary(op, left, right));
            }
            [Operand::Text(left), Operand::Text(right)] => [left, right],
            [first, _] => {
                let word = nodes[usize::from(matches!(first, Operand::Number(_)))];
                let help = match word.as_name() {
                    _ if are_numbers => {
                        "compare it with a constant, or with another `big`".to_owned()
                    }
                    Some(name) => format!(
                        "use `len({name})` or `count({name}, \"a\")`, or compare it with text in quotes"
                    ),
                    None => "a letter compares with text in quotes: `s[1] == \"0\"`".to_owned(),
                };
                return fail_with(
                    &word.span,
                    format!("`{}` is not an integer", self.typed(&word.span)),
                    help,
                );
            }
        };
        let code = |side: &Text| match side {
            Text::Letter(letter) => Some(letter.clone()),
            Text::Fixed(text) if text.len() == 1 => Some(Expr::Constant(text.as_bytes()[0].into())),
            _ => None,
        };
        Ok(match sides.each_ref().map(code) {
            [Some(left), Some(right)] => Expr::binary(op, left, right),
            _ => Expr::Texts(Box::new(TextComparison {
                op,
                sides,
                are_numbers,
            })),
        })
    }

    /// `x in 1..n`, `x in {1, 2}` or `s[i] in {"L", "R"}`.
    pub(super) fn membership(
        &mut self,
        member: &Node,
        among: &Node,
        inside: Option<ItemId>,
    ) -> Parsed<Expr> {
        match (self.operand(member, inside)?, &among.form) {
            (Operand::Number(number), Form::Range(..) | Form::Set(_)) => {
                Ok(self.values(among, 0)?.contains(&number))
            }
            (word, Form::Set(members)) => {
                let equal = |other| {
                    let operand = self.operand(other, inside)?;
                    self.compare(Op::Equal, [(word.clone(), member), (operand, other)])
                };
                Ok(Expr::balanced(
                    Op::Or,
                    members.iter().map(equal).collect::<Parsed<_>>()?,
                ))
            }
            _ => {
                let help = "write `x in 1..n` or `c in {\"L\", \"R\"}`; an element of a list is the item `one_of(a)`";
                fail_with(&among.span, "expected a range or a set", help)
            }
        }
    }
}

pub(super) fn element(item: ItemId, list: List, row: Option<[Expr; 2]>, index: Expr) -> Expr {
    Expr::Element(Box::new(Element {
        item,
        list,
        row,
        index,
    }))
}

/// Whether this is written as a condition, and not as a number.
pub(super) fn is_condition(node: &Node) -> bool {
    match &node.form {
        Form::Binary(Op::And | Op::Or, ..) | Form::Not(_) | Form::Chain(..) | Form::In(..) => true,
        Form::Call(function, _) => super::functions::CONDITIONS.contains(&function.text),
        _ => false,
    }
}
