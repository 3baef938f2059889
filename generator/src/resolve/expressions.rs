//! Names, arithmetic and conditions.

use super::{Resolved, Resolver};
use crate::model::{Expr, ItemId, Kind, Op, Span};
use crate::syntax::{Form, Node, Relation, SpecError, nearest};

impl Resolver {
    pub(super) fn integer(&mut self, node: &Node) -> Resolved<Expr> {
        self.number(node, None)
    }

    /// A bound of a real, times 10^`digits`.
    pub(super) fn scaled(&mut self, node: &Node, digits: u32) -> Resolved<Expr> {
        if digits == 0 {
            return self.integer(node);
        }
        match &node.form {
            Form::Number(number) => {
                let too_fine = || {
                    SpecError::new(
                        &node.span,
                        format!("this has more than {digits} digits after the point"),
                    )
                    .help("raise `digits`")
                };
                finite(
                    Expr::Constant(number.scaled(digits).ok_or_else(too_fine)?),
                    node,
                )
            }
            Form::Negate(inner) => arithmetic(
                Op::Subtract,
                Expr::Constant(0),
                self.scaled(inner, digits)?,
                node,
            ),
            Form::Binary(op @ (Op::Add | Op::Subtract), left, right) => arithmetic(
                *op,
                self.scaled(left, digits)?,
                self.scaled(right, digits)?,
                node,
            ),
            Form::Binary(Op::Divide, ..) => Err(SpecError::new(
                &node.span,
                "`/` rounds down, so a real's bound cannot use it",
            )
            .help("write a decimal, such as `0.5`")),
            Form::Name(name)
                if let Some(id) = self.in_scope(name)
                    && matches!(self.spec.items[id].kind, Kind::Number { digits: same, .. } if same == digits) =>
            {
                Ok(Expr::Name(id))
            }
            _ => arithmetic(
                Op::Multiply,
                self.integer(node)?,
                Expr::Constant(10i128.pow(digits)),
                node,
            ),
        }
    }

    pub(super) fn condition(&mut self, node: &Node) -> Resolved<Expr> {
        match &node.form {
            Form::Not(inner) => Ok(Expr::binary(
                Op::Equal,
                self.condition(inner)?,
                Expr::Constant(0),
            )),
            Form::Binary(op @ (Op::And | Op::Or), left, right) => Ok(Expr::binary(
                *op,
                self.condition(left)?,
                self.condition(right)?,
            )),
            Form::Chain(operands, relations) => {
                let parts = self
                    .comparisons(operands, relations)?
                    .into_iter()
                    .map(|(part, _)| part);
                Ok(parts
                    .reduce(|left, right| Expr::binary(Op::And, left, right))
                    .unwrap_or(Expr::Constant(1)))
            }
            _ => Err(SpecError::new(&node.span, "expected a condition")
                .help("compare two numbers, as in `n % 2 == 0`")),
        }
    }

    /// Each link of a chain, with the spans of its operands.
    pub(super) fn comparisons(
        &mut self,
        operands: &[Node],
        relations: &[Relation],
    ) -> Resolved<Vec<(Expr, [Span; 2])>> {
        let values = operands
            .iter()
            .map(|operand| self.integer(operand))
            .collect::<Resolved<Vec<_>>>()?;
        let link = |(index, relation): (usize, &Relation)| {
            let sides = if relation.swapped {
                [index + 1, index]
            } else {
                [index, index + 1]
            };
            let [left, right] = sides.map(|side| values[side].clone());
            (
                Expr::binary(relation.op, left, right),
                sides.map(|side| operands[side].span.clone()),
            )
        };
        Ok(relations.iter().enumerate().map(link).collect())
    }

    /// Within a total, `inside` is an item of a finished block, whose neighbours may be named too.
    pub(super) fn number(&mut self, node: &Node, inside: Option<ItemId>) -> Resolved<Expr> {
        match &node.form {
            Form::Number(number) => {
                let fraction = || {
                    SpecError::new(&node.span, "expected an integer")
                        .help("a decimal number is an item like `real(0..1, digits: 6)`; write thousands as `200_000`, and a product with `*`")
                };
                finite(Expr::Constant(number.scaled(0).ok_or_else(fraction)?), node)
            }
            Form::Name(name) => {
                let id = self.look_up(name, &node.span, inside)?;
                let help = match self.spec.items[id].kind {
                    Kind::Number { digits: 0, .. } => return Ok(Expr::Name(id)),
                    Kind::Number { .. } => {
                        "a real may only bound another with as many digits".to_owned()
                    }
                    Kind::Array { digits: 0, .. } | Kind::Permutation { .. } => {
                        format!("use `sum({name})`, `min({name})`, `max({name})` or `len({name})`")
                    }
                    Kind::Word { .. } | Kind::Grid { .. } => {
                        format!("use `len({name})` or `count({name}, \"a\")`")
                    }
                    _ => "name the integer that gives its size".to_owned(),
                };
                Err(SpecError::new(&node.span, format!("`{name}` is not an integer")).help(help))
            }
            Form::Negate(inner) => arithmetic(
                Op::Subtract,
                Expr::Constant(0),
                self.number(inner, inside)?,
                node,
            ),
            Form::Call(function, arguments) => self.call(function, arguments, node, inside),
            Form::Binary(Op::And | Op::Or, ..) | Form::Not(_) | Form::Chain(..) => Err(
                SpecError::new(&node.span, "expected a number, found a condition"),
            ),
            Form::Binary(op, left, right) => arithmetic(
                *op,
                self.number(left, inside)?,
                self.number(right, inside)?,
                node,
            ),
            Form::Range(..) => Err(SpecError::new(
                &node.span,
                "expected a number, found a range",
            )),
            Form::Text(_) => Err(SpecError::new(
                &node.span,
                "expected a number, found text in quotes",
            )),
        }
    }

    pub(super) fn namesakes(&self, name: &str) -> impl DoubleEndedIterator<Item = ItemId> {
        (0..self.spec.items.len())
            .filter(move |&id| self.spec.items[id].name.as_deref() == Some(name))
    }

    pub(super) fn is_open(&self, block: ItemId) -> bool {
        self.blocks.iter().any(|&(open, _)| open == block)
    }

    /// Whether `outer` lies in the block of `inner`, or in one around it.
    pub(super) fn surrounds(&self, outer: ItemId, inner: ItemId) -> bool {
        self.homes[inner].starts_with(&self.homes[outer])
    }

    pub(super) fn look_up(
        &self,
        name: &str,
        span: &Span,
        inside: Option<ItemId>,
    ) -> Resolved<ItemId> {
        let in_total = || {
            inside.and_then(|inside| {
                self.namesakes(name)
                    .rfind(|&id| id <= inside && self.surrounds(id, inside))
            })
        };
        if let Some(id) = self.in_scope(name).or_else(in_total) {
            return Ok(id);
        }
        if self.namesakes(name).next().is_some() {
            let help = format!(
                "use it inside that block, or take a total of it alone: `sum({name})`, `min({name})`, `max({name})`"
            );
            return Err(SpecError::new(
                span,
                format!("`{name}` belongs to a block that has ended"),
            )
            .help(help));
        }
        let help = match nearest(
            name,
            self.spec
                .items
                .iter()
                .filter_map(|item| item.name.as_deref()),
        ) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("describe it before its first use: `{name}: 1..100`"),
        };
        Err(SpecError::new(span, format!("unknown name `{name}`")).help(help))
    }
}

/// Joins two numbers, refusing what is undefined or overflows whatever the input.
fn arithmetic(op: Op, left: Expr, right: Expr, node: &Node) -> Resolved<Expr> {
    match (op, &right) {
        (Op::Divide | Op::Remainder, Expr::Constant(0)) => {
            Err(SpecError::new(&node.span, "a division by zero"))
        }
        (Op::Power, Expr::Constant(..0)) => Err(SpecError::new(&node.span, "a negative exponent")
            .help("write a small real like `1e-6`")),
        _ => finite(Expr::binary(op, left, right), node),
    }
}

fn finite(expr: Expr, node: &Node) -> Resolved<Expr> {
    match expr {
        Expr::Constant(value) if value.abs() == Expr::INFINITY => {
            Err(SpecError::new(&node.span, "this number overflows")
                .help("for an integer beyond 64 bits, use `string(1..100, \"0-9\")`"))
        }
        _ => Ok(expr),
    }
}
