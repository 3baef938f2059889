//! Names, arithmetic, conditions, and functions such as `sum`.

use super::{Resolved, Resolver, text};
use crate::model::{Expr, ItemId, Kind, Measure, Op, Span, Total};
use crate::syntax::{Form, Named, Node, Relation, SpecError, Word, nearest};

pub(super) const FUNCTIONS: &[&str] = &["min", "max", "abs", "sum", "len", "count", "component"];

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
    fn number(&mut self, node: &Node, inside: Option<ItemId>) -> Resolved<Expr> {
        match &node.form {
            Form::Number(number) => {
                let fraction = || {
                    SpecError::new(&node.span, "expected an integer")
                        .help("a decimal number is an item like `real(0..1, digits: 6)`")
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

    fn call(
        &mut self,
        function: &Word,
        given: &[Named],
        call: &Node,
        inside: Option<ItemId>,
    ) -> Resolved<Expr> {
        if let Some(name) = given.iter().find_map(|argument| argument.name.as_ref()) {
            return Err(SpecError::new(
                &name.span,
                format!("`{}` takes no options here", function.text),
            ));
        }
        let arguments: Vec<&Node> = given.iter().map(|argument| &argument.node).collect();
        let extreme = if function.text == "min" {
            Op::Min
        } else {
            Op::Max
        };
        match (function.text, &arguments[..]) {
            ("sum", [term]) => self.fold(Op::Add, term, inside),
            ("min" | "max", [term]) => self.fold(extreme, term, inside),
            ("min" | "max", [first, rest @ ..]) => {
                let first = self.number(first, inside)?;
                rest.iter().try_fold(first, |best, next| {
                    Ok(Expr::binary(extreme, best, self.number(next, inside)?))
                })
            }
            ("abs", [inner]) => {
                let inner = self.number(inner, inside)?;
                // The operand is stored twice, so nesting would double the size at each level.
                if inner.size() > 64 {
                    return Err(SpecError::new(
                        &call.span,
                        "the operand of this `abs` is too long",
                    ));
                }
                Ok(Expr::binary(
                    Op::Max,
                    Expr::binary(Op::Subtract, Expr::Constant(0), inner.clone()),
                    inner,
                ))
            }
            ("len", [name]) => {
                let has_len = |kind: &Kind| {
                    matches!(
                        kind,
                        Kind::Word { .. }
                            | Kind::Array { .. }
                            | Kind::Permutation { .. }
                            | Kind::Grid { .. }
                    )
                };
                Ok(Expr::Measure(
                    Measure::Len,
                    self.subject(name, inside, "a string or an array", has_len)?,
                ))
            }
            ("count", [name, letters]) => {
                let id = self.subject(name, inside, "a string or a grid", |kind| {
                    matches!(kind, Kind::Word { .. } | Kind::Grid { .. })
                })?;
                Ok(Expr::Measure(
                    Measure::Count(self.letters_of(id, letters)?),
                    id,
                ))
            }
            ("component", [name, letters]) => {
                let id = self.subject(name, inside, "a string", |kind| {
                    matches!(kind, Kind::Word { .. })
                })?;
                let tree = self.tree_of(id, &call.span, inside)?;
                Ok(Expr::Measure(
                    Measure::Component {
                        letters: self.letters_of(id, letters)?,
                        tree,
                    },
                    id,
                ))
            }
            (known, _) if FUNCTIONS.contains(&known) => {
                let example = match known {
                    "count" | "component" => "s, \"W\"",
                    "min" | "max" => "a, b",
                    _ => "a",
                };
                Err(SpecError::new(
                    &call.span,
                    format!("wrong number of arguments for `{known}`"),
                )
                .help(format!("write it like `{known}({example})`")))
            }
            (unknown, _) => {
                let help = match nearest(unknown, FUNCTIONS.iter().copied()) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => format!("the functions are {}", FUNCTIONS.join(", ")),
                };
                Err(
                    SpecError::new(&function.span, format!("unknown function `{unknown}`"))
                        .help(help),
                )
            }
        }
    }

    /// The item that a function's argument names, which must be `what` it `fits`.
    fn subject(
        &self,
        node: &Node,
        inside: Option<ItemId>,
        what: &str,
        fits: impl Fn(&Kind) -> bool,
    ) -> Resolved<ItemId> {
        if let Form::Name(name) = node.form {
            let id = self.look_up(name, &node.span, inside)?;
            if fits(&self.spec.items[id].kind) {
                return Ok(id);
            }
        }
        Err(SpecError::new(
            &node.span,
            format!("expected the name of {what}"),
        ))
    }

    fn letters_of(&self, id: ItemId, node: &Node) -> Resolved<crate::model::Letters> {
        let wanted = text::letters(node)?;
        let item = &self.spec.items[id];
        if let Kind::Word { letters, .. } | Kind::Grid { letters, .. } = &item.kind
            && !wanted
                .as_slice()
                .iter()
                .any(|&letter| letters.contains(letter))
        {
            return Err(SpecError::new(
                &node.span,
                format!("`{}` never holds these letters", item.label()),
            ));
        }
        Ok(wanted)
    }

    /// The nearest earlier tree or graph with a vertex for each letter of a word.
    fn tree_of(&self, word: ItemId, span: &Span, inside: Option<ItemId>) -> Resolved<ItemId> {
        let items = &self.spec.items;
        let len = match &items[word].kind {
            Kind::Word { len, .. } => len.exact(),
            _ => None,
        };
        let fits = |vertices: &Expr| {
            *vertices == Expr::Measure(Measure::Len, word)
                || len.is_some_and(|len| len.offset_from(vertices) == Some(0))
        };
        let in_reach = |id: ItemId| {
            self.visible.contains(&id)
                || inside.is_some_and(|inside| id <= inside && self.surrounds(id, inside))
        };
        let tree = (0..items.len())
            .rfind(|&id| items[id].kind.vertices().is_some_and(fits) && in_reach(id));
        tree.ok_or_else(|| {
            let cause = format!(
                "no earlier tree has a vertex for each letter of `{}`",
                items[word].label()
            );
            SpecError::new(span, cause).help(
                "write it like `tree(n); s: string(n, \"WN\"); require component(s, \"W\") <= 2`",
            )
        })
    }

    /// `sum`, `min` or `max` of one operand: over an array, over a finished repeat, or over both.
    fn fold(&mut self, fold: Op, node: &Node, inside: Option<ItemId>) -> Resolved<Expr> {
        let hidden = if inside.is_none() {
            self.last_hidden(node)?
        } else {
            None
        };
        let inside = inside.or(hidden);
        let array = match node.form {
            Form::Name(name) => Some(self.look_up(name, &node.span, inside)?),
            _ => None,
        };
        let array = array.filter(|&id| {
            matches!(
                self.spec.items[id].kind,
                Kind::Array { digits: 0, .. } | Kind::Permutation { .. }
            )
        });
        let term = match (array, fold) {
            (Some(id), Op::Min) => Expr::Measure(Measure::Min, id),
            (Some(id), Op::Max) => Expr::Measure(Measure::Max, id),
            (Some(id), _) => Expr::Measure(Measure::Sum, id),
            (None, _) => self.number(node, inside)?,
        };
        let Some(mut after) = hidden else {
            let error = SpecError::new(
                &node.span,
                "this is one number, not an array or an item of a finished repeat",
            );
            return array.map(|_| term).ok_or_else(|| {
                error.help("for a total over a repeat, put the `require` after the repeat's `}`")
            });
        };
        term.leaves(&mut |leaf| {
            if let Expr::Measure(Measure::Component { tree, .. }, _) = leaf {
                after = after.max(*tree);
            }
        });
        let Some(over) = self
            .spec
            .around(after)
            .find(|outer| self.visible.contains(outer) && !self.is_open(*outer))
        else {
            return Err(SpecError::new(&node.span, "this lies in another branch")
                .help("put the `require` after the last `}`"));
        };
        if let Some(late) = term.items().into_iter().find(|&id| id > after) {
            let cause = format!(
                "`{}` comes after the repeat, so it cannot be part of a total over it",
                self.spec.items[late].label()
            );
            return Err(SpecError::new(&node.span, cause));
        }
        let totals = &mut self.spec.totals;
        let index = totals
            .iter()
            .position(|total| (total.fold, total.over) == (fold, over) && total.term == term)
            .unwrap_or(totals.len());
        if index == totals.len() {
            totals.push(Total {
                fold,
                term,
                over,
                after,
            });
            self.spec.items[over].totals.push(index);
            self.spec.items[after].totals.push(index);
        }
        Ok(Expr::Total(index))
    }

    /// The last item that a term names in a finished block.
    fn last_hidden(&self, node: &Node) -> Resolved<Option<ItemId>> {
        let children: Vec<&Node> = match &node.form {
            Form::Name(name) if self.in_scope(name).is_none() => {
                let mut namesakes = self.namesakes(name);
                // Of several repeats, the nearest is meant; within one, the name must be unique.
                let last = namesakes.next_back();
                let finished = |id: ItemId| {
                    self.spec
                        .around(id)
                        .find(|outer| self.visible.contains(outer))
                };
                if last.is_some_and(|last| namesakes.any(|other| finished(other) == finished(last)))
                {
                    return Err(SpecError::new(
                        &node.span,
                        format!("several items are named `{name}`"),
                    )
                    .help("name them apart, and add their sums"));
                }
                return Ok(last);
            }
            Form::Negate(inner) => vec![inner],
            Form::Binary(_, left, right) => vec![left, right],
            Form::Call(_, arguments) => arguments.iter().map(|argument| &argument.node).collect(),
            _ => Vec::new(),
        };
        children
            .into_iter()
            .try_fold(None, |last, child| Ok(last.max(self.last_hidden(child)?)))
    }

    fn namesakes(&self, name: &str) -> impl DoubleEndedIterator<Item = ItemId> {
        (0..self.spec.items.len())
            .filter(move |&id| self.spec.items[id].name.as_deref() == Some(name))
    }

    fn is_open(&self, block: ItemId) -> bool {
        self.blocks.iter().any(|&(open, _)| open == block)
    }

    /// Whether `outer` lies in the block of `inner`, or in one around it.
    fn surrounds(&self, outer: ItemId, inner: ItemId) -> bool {
        self.homes[inner].starts_with(&self.homes[outer])
    }

    fn look_up(&self, name: &str, span: &Span, inside: Option<ItemId>) -> Resolved<ItemId> {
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
