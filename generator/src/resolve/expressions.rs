//! Names, arithmetic and conditions.

use std::sync::Arc;

use super::Resolver;
use super::elements::{Operand, is_condition};
use crate::items::{self, Scope};
use crate::model::{Expr, Item, ItemId, Local, Op, Range, Source, Span, Storage};
use crate::syntax::{Form, Node, Parsed, Relation, fail, fail_with, nearest};

const ZERO: Expr = Expr::Constant(0);

impl Scope for Resolver {
    fn typed(&self, span: &Span) -> &str {
        &self.spec.source[span.clone()]
    }

    fn next_id(&self) -> ItemId {
        self.spec.items.len()
    }

    fn big(&self, name: &str) -> Option<(ItemId, &Item)> {
        let id = self.in_scope(name)?;
        Some((id, &self.spec.items[id])).filter(|(_, item)| item.is_big())
    }

    fn source(&mut self, node: &Node) -> Parsed<(Source, &Item)> {
        self.source_named(node)
    }

    /// A range stands for a count that the input does not give.
    fn length(&mut self, node: &Node) -> Parsed<Expr> {
        if !matches!(node.form, Form::Range(..)) {
            return self.scaled(node, 0);
        }
        let count = items::count(self.range(node, 0)?, false);
        self.add(&None, count, &node.span).map(Expr::Name)
    }

    fn indexed_values(
        &mut self,
        [index, values]: [&Node; 2],
        digits: u32,
    ) -> Parsed<(Expr, Arc<Local>, Range)> {
        let local = self.push_local(index, None)?;
        let values = self.values(values, digits);
        self.locals.pop();
        Ok((self.index_count(&local.range), local, values?))
    }

    fn scaled(&mut self, node: &Node, digits: u32) -> Parsed<Expr> {
        let is_alike = |id: &ItemId| {
            let item = &self.spec.items[*id];
            item.is_number() && item.digits == digits
        };
        let (op, left, right) = match &node.form {
            _ if digits == 0 => return self.number(node, None),
            Form::Number(number) if let Some(scaled) = number.scaled(digits) => {
                return finite(Expr::Constant(scaled), node);
            }
            Form::Number(_) => {
                let cause = format!("this has more than {digits} digits after the point");
                return fail_with(&node.span, cause, "raise `digits`");
            }
            Form::Name(name) if let Some(id) = self.in_scope(name).filter(is_alike) => {
                return Ok(Expr::Name(id));
            }
            Form::Binary(Op::Divide, ..) => {
                let cause = "`/` rounds down, so a real's bound cannot use it";
                return fail_with(&node.span, cause, "write a decimal, such as `0.5`");
            }
            Form::Negate(inner) => (Op::Subtract, ZERO, self.scaled(inner, digits)?),
            Form::Binary(op @ (Op::Add | Op::Subtract), left, right) => {
                (*op, self.scaled(left, digits)?, self.scaled(right, digits)?)
            }
            _ => {
                let scale = Expr::Constant(10i128.pow(digits));
                (Op::Multiply, self.number(node, None)?, scale)
            }
        };
        arithmetic(op, left, right, node)
    }
}

impl Resolver {
    pub(super) fn condition(&mut self, node: &Node, inside: Option<ItemId>) -> Parsed<Expr> {
        match &node.form {
            Form::Not(inner) => Ok(self.condition(inner, inside)?.not()),
            Form::Binary(op @ (Op::And | Op::Or), left, right) => {
                let (left, right) = (
                    self.condition(left, inside)?,
                    self.condition(right, inside)?,
                );
                Ok(Expr::binary(*op, left, right))
            }
            Form::In(member, among) => self.membership(member, among, inside),
            Form::Call(function, arguments) if is_condition(node) => {
                self.call(function, arguments, node, inside)
            }
            Form::Chain(operands, relations) => {
                let links = self.comparisons(operands, relations, inside)?.into_iter();
                let and = |left, right| Expr::binary(Op::And, left, right);
                Ok(links
                    .map(|(link, _)| link)
                    .reduce(and)
                    .unwrap_or(Expr::Constant(1)))
            }
            _ => {
                // An unknown function has a better message.
                if matches!(node.form, Form::Call(..)) {
                    self.number(node, inside)?;
                }
                let help = "compare two numbers, as in `n % 2 == 0`";
                fail_with(&node.span, "expected a condition", help)
            }
        }
    }

    /// Each comparison of a chain, with the spans of its operands.
    pub(super) fn comparisons(
        &mut self,
        operands: &[Node],
        relations: &[Relation],
        inside: Option<ItemId>,
    ) -> Parsed<Vec<(Expr, [Span; 2])>> {
        let values = operands.iter().map(|operand| self.operand(operand, inside));
        let values = values.collect::<Parsed<Vec<_>>>()?;
        let link = |(index, relation): (usize, &Relation)| {
            let sides =
                [relation.swapped, !relation.swapped].map(|later| index + usize::from(later));
            let link = self.compare(
                relation.op,
                sides.map(|side| (values[side].clone(), &operands[side])),
            )?;
            Ok((link, sides.map(|side| operands[side].span.clone())))
        };
        relations.iter().enumerate().map(link).collect()
    }

    /// An integer expression. In the term of a total, `inside` is an item of a block that has
    /// ended, and the names that were visible to that item may be used too.
    pub(super) fn number(&mut self, node: &Node, inside: Option<ItemId>) -> Parsed<Expr> {
        let found = |what: &str| fail(&node.span, format!("expected a number, found {what}"));
        match &node.form {
            Form::Number(number) if let Some(integer) = number.scaled(0) => {
                finite(Expr::Constant(integer), node)
            }
            Form::Number(_) => {
                let help = "a decimal number is an item like `real(0..1, digits: 6)`; \
                    write thousands as `200_000`, and a product with `*`";
                fail_with(&node.span, "expected an integer", help)
            }
            Form::Name(name) if let Some(local) = self.locals.iter().find(|l| l.name == *name) => {
                Ok(Expr::Local(local.clone()))
            }
            Form::Name(name) if let Some(variable) = self.variable(name) => {
                Ok(self.variables[variable].value.clone())
            }
            Form::Index(..) => match self.operand(node, inside)? {
                Operand::Number(element) => Ok(element),
                Operand::Text(_) => {
                    let help = "a letter compares with text in quotes: `s[1] == \"0\"`";
                    fail_with(&node.span, "expected a number, found text", help)
                }
            },
            _ if is_condition(node) => found("a condition"),
            Form::Name(name) => {
                let id = self.look_up(name, &node.span, inside)?;
                let help = match (self.spec.items[id].storage, self.spec.items[id].digits) {
                    (Storage::Number | Storage::Computed, 0) => return Ok(Expr::Name(id)),
                    (Storage::Number, _) => "a real may only bound another with as many digits",
                    (Storage::Numbers, 0) => &format!(
                        "use `{name}[i]`, `sum({name})`, `min({name})`, `max({name})` or `len({name})`"
                    ),
                    _ if self.spec.items[id].is_big() => {
                        "a big integer may only bound another `big`, or be compared"
                    }
                    (Storage::Text, _) => &format!("use `len({name})` or `count({name}, \"a\")`"),
                    _ => "name the integer that gives its size",
                };
                fail_with(&node.span, format!("`{name}` is not an integer"), help)
            }
            Form::Negate(inner) => {
                arithmetic(Op::Subtract, ZERO, self.number(inner, inside)?, node)
            }
            Form::Call(function, arguments) => self.call(function, arguments, node, inside),
            Form::Not(_) | Form::Chain(..) | Form::In(..) | Form::Each(..) => found("a condition"),
            Form::Set(_) => found("a set"),
            Form::Binary(op, left, right) => {
                let left = self.number(left, inside)?;
                arithmetic(*op, left, self.number(right, inside)?, node)
            }
            Form::Range(..) => found("a range"),
            Form::Text(_) => found("text in quotes"),
        }
    }

    /// Whether item `id` was visible to the item `inside`, if there is one.
    pub(super) fn was_visible(&self, id: ItemId, inside: Option<ItemId>) -> bool {
        inside.is_some_and(|inside| id <= inside && self.paths[inside].starts_with(&self.paths[id]))
    }

    pub(super) fn look_up(
        &self,
        name: &str,
        span: &Span,
        inside: Option<ItemId>,
    ) -> Parsed<ItemId> {
        let in_total = || {
            self.spec
                .named(name)
                .rfind(|&id| self.was_visible(id, inside))
        };
        if let Some(id) = self.in_scope(name).or_else(in_total) {
            return Ok(id);
        }
        if self.is_known(name) {
            return fail(
                span,
                format!("`{name}` is one number, not an item of the input"),
            );
        } else if self.spec.named(name).next().is_some() {
            let cause = format!("`{name}` belongs to a block that has ended");
            let totals = format!("`sum({name})`, `min({name})`, `max({name})`");
            let help = match self
                .spec
                .named(name)
                .any(|id| self.spec.items[id].storage == Storage::Text)
            {
                true => format!(
                    "use it inside that block, or write `sum(len({name}))` or `distinct({name})`"
                ),
                false => format!("use it inside that block, or take a total of it alone: {totals}"),
            };
            return fail_with(span, cause, help);
        }
        let names = self.spec.items.iter().flat_map(|item| item.name.as_deref());
        let list = name
            .split_once('_')
            .map(|(list, _)| list)
            .filter(|list| self.is_known(list));
        let help = match nearest(name, names) {
            _ if let Some(list) = list => {
                format!("an element is `{list}[i]`, as in `all(i in 1..n: {list}[i] > 0)`")
            }
            _ if ["i", "j"].contains(&name) => format!(
                "give the index a range: `repeat {name} in 1..n {{ ... }}`, \
                 `ints({name} in 1..n, 0..{name})` or `all({name} in 1..n: ...)`"
            ),
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("describe it before its first use: `{name}: 1..100`"),
        };
        fail_with(span, format!("unknown name `{name}`"), help)
    }
}

/// Joins two numbers, unless the result is undefined or overflows for every input.
fn arithmetic(op: Op, left: Expr, right: Expr, node: &Node) -> Parsed<Expr> {
    match (op, &right) {
        (Op::Divide | Op::Remainder, Expr::Constant(0)) => fail(&node.span, "a division by zero"),
        (Op::Power, Expr::Constant(..0)) => {
            let help = "write a small real like `1e-6`";
            fail_with(&node.span, "a negative exponent", help)
        }
        _ => finite(Expr::binary(op, left, right), node),
    }
}

fn finite(expr: Expr, node: &Node) -> Parsed<Expr> {
    if matches!(expr, Expr::Constant(value) if value.abs() == Expr::INFINITY) {
        let help = "for an integer beyond 64 bits, use `big(1..10^100)`";
        return fail_with(&node.span, "this number overflows", help);
    }
    Ok(expr)
}
