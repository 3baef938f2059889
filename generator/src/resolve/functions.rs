//! Functions in expressions: measures of arrays and words, and totals over repeats.

use super::Resolver;
use crate::items::alphabet;
use crate::model::{Expr, Item, ItemId, Letters, Measure, Op, Range, Span, Storage, Total};
use crate::syntax::{Form, Named, Node, Parsed, Word, fail, fail_with, nearest};

pub(super) const FUNCTIONS: &[&str] = &["min", "max", "abs", "sum", "len", "count", "component"];

impl Resolver {
    pub(super) fn call(
        &mut self,
        function: &Word,
        given: &[Named],
        call: &Node,
        inside: Option<ItemId>,
    ) -> Parsed<Expr> {
        let name = function.text;
        if let Some(option) = given.iter().find_map(|argument| argument.name.as_ref()) {
            return fail(&option.span, format!("`{name}` takes no options here"));
        }
        // The item that an argument names, which must be `what` it `fits`.
        let subject = |node: &Node, what: &str, fits: fn(&Item) -> bool| {
            let id = node.as_name().map(|n| self.look_up(n, &node.span, inside));
            match id.transpose()? {
                Some(id) if fits(&self.spec.items[id]) => Ok(id),
                _ => fail(&node.span, format!("expected the name of {what}")),
            }
        };
        match (name, &call.form.children()[..]) {
            ("sum", [term]) => self.fold(Measure::Sum, term, inside),
            ("min", [term]) => self.fold(Measure::Min, term, inside),
            ("max", [term]) => self.fold(Measure::Max, term, inside),
            ("min" | "max", [first, rest @ ..]) => {
                let op = if name == "min" { Op::Min } else { Op::Max };
                let first = self.number(first, inside)?;
                rest.iter().try_fold(first, |best, next| {
                    Ok(Expr::binary(op, best, self.number(next, inside)?))
                })
            }
            ("abs", [inner]) => {
                let inner = self.number(inner, inside)?;
                // The operand is stored twice, so nesting would double the size at each level.
                if inner.size() > 64 {
                    return fail(&call.span, "the operand of this `abs` is too long");
                }
                let negated = Expr::binary(Op::Subtract, Expr::Constant(0), inner.clone());
                Ok(Expr::binary(Op::Max, negated, inner))
            }
            ("len", [node]) => {
                let has_len = |item: &Item| {
                    matches!(
                        item.storage,
                        Storage::Text | Storage::Numbers | Storage::Words
                    )
                };
                let id = subject(node, "a string or an array", has_len)?;
                Ok(Expr::Measure(Measure::Len, id))
            }
            ("count", [node, letters]) => {
                let id = subject(node, "a string or a grid", |item| {
                    item.storage == Storage::Text
                })?;
                let letters = self.letters_of(id, letters)?;
                Ok(Expr::Measure(Measure::Count(letters), id))
            }
            ("component", [node, letters]) => {
                let id = subject(node, "a string", |item| item.word_range().is_some())?;
                let tree = self.tree_of(id, &call.span, inside)?;
                let letters = self.letters_of(id, letters)?;
                Ok(Expr::Measure(Measure::Component { letters, tree }, id))
            }
            _ if FUNCTIONS.contains(&name) => {
                let example = match name {
                    "count" | "component" => "s, \"W\"",
                    "min" | "max" => "a, b",
                    _ => "a",
                };
                let cause = format!("wrong number of arguments for `{name}`");
                let help = format!("write it like `{name}({example})`");
                fail_with(&call.span, cause, help)
            }
            _ => {
                let help = match nearest(name, FUNCTIONS.iter().copied()) {
                    Some(known) => format!("did you mean `{known}`?"),
                    None => format!("the functions are {}", FUNCTIONS.join(", ")),
                };
                fail_with(&function.span, format!("unknown function `{name}`"), help)
            }
        }
    }

    /// An alphabet that shares at least one letter with that of item `id`.
    fn letters_of(&self, id: ItemId, node: &Node) -> Parsed<Letters> {
        let (wanted, item) = (alphabet(node)?, &self.spec.items[id]);
        if item
            .letters
            .iter()
            .any(|own| own.count_in(wanted.as_slice()) == 0)
        {
            let cause = format!("`{}` never holds these letters", item.label());
            return fail(&node.span, cause);
        }
        Ok(wanted)
    }

    /// The nearest earlier tree or graph with a vertex for each letter of a word.
    fn tree_of(&self, word: ItemId, span: &Span, inside: Option<ItemId>) -> Parsed<ItemId> {
        let items = &self.spec.items;
        let len = items[word].word_range().and_then(Range::exact);
        let fits = |vertices: &Expr| {
            *vertices == Expr::Measure(Measure::Len, word)
                || len.is_some_and(|len| len.offset_from(vertices) == Some(0))
        };
        let is_visible = |id: &ItemId| self.visible.contains(id) || self.was_visible(*id, inside);
        let mut visible = self.spec.ids().filter(is_visible);
        if let Some(tree) = visible.rfind(|&id| items[id].vertices().is_some_and(fits)) {
            return Ok(tree);
        }
        let label = items[word].label();
        let cause = format!("no earlier tree has a vertex for each letter of `{label}`");
        let example = "tree(n); s: string(n, \"WN\"); require component(s, \"W\") <= 2";
        fail_with(span, cause, format!("write it like `{example}`"))
    }

    /// `sum`, `min` or `max` of one operand: over an array, over a repeat that has ended, or both.
    fn fold(&mut self, measure: Measure, node: &Node, inside: Option<ItemId>) -> Parsed<Expr> {
        let hidden = match inside {
            None => self.last_hidden(node)?,
            Some(_) => None,
        };
        let (inside, fold, span) = (inside.or(hidden), measure.fold(), &node.span);
        let named = node.as_name().map(|name| self.look_up(name, span, inside));
        let is_integers = |item: &Item| item.storage == Storage::Numbers && item.digits == 0;
        let array = named
            .transpose()?
            .filter(|&id| is_integers(&self.spec.items[id]));
        let term = match array {
            Some(id) => Expr::Measure(measure, id),
            None => self.number(node, inside)?,
        };
        match (hidden, array) {
            (Some(after), _) => self.total(fold, term, after, span),
            (None, Some(_)) => Ok(term),
            (None, None) => {
                let cause = "this is one number, not an array or an item of a finished repeat";
                let help = "for a total over a repeat, put the `require` after the repeat's `}`";
                fail_with(span, cause, help)
            }
        }
    }

    /// The total of a term that names `after`, an item in a block that has ended.
    pub(super) fn total(
        &mut self,
        fold: Op,
        term: Expr,
        mut after: ItemId,
        span: &Span,
    ) -> Parsed<Expr> {
        term.leaves(&mut |leaf| {
            if let Expr::Measure(Measure::Component { tree, .. }, _) = leaf {
                after = after.max(*tree);
            }
        });
        let is_open = |block: ItemId| self.path.iter().any(|&(open, _)| open == block);
        let has_ended = |outer: &ItemId| self.visible.contains(outer) && !is_open(*outer);
        let Some(over) = self.spec.around(after).find(has_ended) else {
            let help = "put the `require` after the last `}`";
            return fail_with(span, "this lies in another branch", help);
        };
        if let Some(late) = term.items().into_iter().find(|&id| id > after) {
            let late = self.spec.items[late].label();
            let cause = "comes after the repeat, so it cannot be part of a total over it";
            return fail(span, format!("`{late}` {cause}"));
        }
        let totals = &mut self.spec.totals;
        let is_same = |total: &Total| {
            (total.fold, total.over, total.after) == (fold, over, after) && total.term == term
        };
        let index = totals.iter().position(is_same).unwrap_or(totals.len());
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

    /// The last item that a term names in a block that has ended.
    pub(super) fn last_hidden(&self, node: &Node) -> Parsed<Option<ItemId>> {
        match &node.form {
            Form::Name(name) if self.in_scope(name).is_none() => {
                // Of several repeats, the nearest is meant. Within it, the name must be unique.
                let repeat = |id: ItemId| self.spec.around(id).find(|o| self.visible.contains(o));
                let mut named = self.spec.named(name);
                let last = named.next_back();
                if last.is_some_and(|last| named.any(|other| repeat(other) == repeat(last))) {
                    let cause = format!("several items are named `{name}`");
                    return fail_with(&node.span, cause, "name them apart, and add their sums");
                }
                Ok(last)
            }
            Form::Negate(_) | Form::Binary(..) | Form::Call(..) => {
                let mut children = node.form.children().into_iter();
                children.try_fold(None, |last, child| Ok(last.max(self.last_hidden(child)?)))
            }
            _ => Ok(None),
        }
    }
}
