//! Functions in expressions: figures of arrays and words, and totals over repeats.

use super::{Resolved, Resolver, text};
use crate::model::{Expr, ItemId, Kind, Letters, Measure, Op, Span, Total};
use crate::syntax::{Form, Named, Node, SpecError, Word, nearest};

pub(super) const FUNCTIONS: &[&str] = &["min", "max", "abs", "sum", "len", "count", "component"];

impl Resolver {
    pub(super) fn call(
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

    fn letters_of(&self, id: ItemId, node: &Node) -> Resolved<Letters> {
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
}
