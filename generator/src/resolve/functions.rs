//! Functions in expressions: measures of arrays and words, and totals over repeats.

use super::Resolver;
use super::elements::is_condition;
use crate::items::{Scope, alphabet};
use crate::model::{Expr, Item, ItemId, Letters, Measure, Op, Range, Span, Storage, Total};
use crate::syntax::{Form, Named, Node, Parsed, Word, fail, fail_with, nearest};

pub(super) const FUNCTIONS: &[&str] = &[
    "min",
    "max",
    "abs",
    "sum",
    "len",
    "count",
    "component",
    "different",
    "gcd",
];
/// The functions that are true or false.
pub(super) const CONDITIONS: &[&str] = &["all", "any", "prime", "distinct", "sorted", "reachable"];

/// Functions of other languages, and what to write here.
const FOREIGN: &[(&[&str], &str)] = &[
    (&["floor", "int"], "`/` already rounds down: `n / 2`"),
    (&["ceil"], "to round up, write `(a + b - 1) / b`"),
    (&["pow", "power"], "write a power as `2^k`"),
    (
        &["sqrt", "isqrt"],
        "square the other side: `require k * k <= n`",
    ),
    (
        &["log", "log2"],
        "use a power on the other side: `require 2^k <= n`",
    ),
    (&["lcm"], "write `a / gcd(a, b) * b`"),
    (
        &["size", "length"],
        "the length of a word or list is `len(s)`",
    ),
    (&["even", "odd", "mod"], "use a remainder: `n % 2 == 0`"),
    (&["unique"], "write `distinct(x)`"),
    (&["is_prime", "isprime"], "write `prime(p)`"),
    (&["forall", "each"], "write `all(i in 1..n: a[i] > 0)`"),
    (&["exists", "some"], "write `any(i in 1..n: a[i] > 0)`"),
];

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
            (_, arguments @ [.., last]) if matches!(last.form, Form::Each(..)) => {
                let fold = match name {
                    "all" => Op::And,
                    "any" => Op::Or,
                    "sum" | "count" => Op::Add,
                    "min" => Op::Min,
                    "max" => Op::Max,
                    "gcd" => Op::Gcd,
                    _ => return self.misused(function, call),
                };
                self.quantifier(fold, arguments, inside)
            }
            ("distinct" | "sorted", [_, ..]) if let Some(rule) = super::round_rule(name) => {
                self.within_line(rule, call, inside)
            }
            ("prime", [number]) => Ok(Expr::Prime(self.number(number, inside)?.into())),
            ("different", [node]) => {
                let is_list =
                    |item: &Item| matches!(item.storage, Storage::Text | Storage::Numbers);
                Ok(Expr::Measure(
                    Measure::Different,
                    subject(node, "a string or an array", is_list)?,
                ))
            }
            ("gcd", [node]) => {
                let id = subject(node, "an array of integers", is_integers)?;
                Ok(self.over_elements(Op::Gcd, (id, 1), |at| at(0)))
            }
            ("count", [node, values]) if !matches!(values.form, Form::Text(_)) => {
                self.count(node, values, inside)
            }
            ("sum", [term]) => self.fold(Measure::Sum, term, inside),
            ("min", [term]) => self.fold(Measure::Min, term, inside),
            ("max", [term]) => self.fold(Measure::Max, term, inside),
            ("min" | "max" | "gcd", [first, rest @ ..]) => {
                let op = match name {
                    "min" => Op::Min,
                    "max" => Op::Max,
                    _ => Op::Gcd,
                };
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
            ("reachable", [from, to]) => self.reachable([from, to], &call.span, inside),
            ("component", [node, letters]) => {
                let has_cells =
                    |item: &Item| item.storage == Storage::Text && item.letters.is_some();
                let id = subject(node, "a string or a grid", has_cells)?;
                if let [_, columns] = &self.spec.items[id].lengths[..] {
                    let (letters, columns) =
                        (self.letters_of(id, letters)?, columns.clone().into());
                    return Ok(Expr::Measure(Measure::Piece { letters, columns }, id));
                }
                let tree = self.tree_of(id, &call.span, inside)?;
                let letters = self.letters_of(id, letters)?;
                Ok(Expr::Measure(Measure::Component { letters, tree }, id))
            }
            _ => self.misused(function, call),
        }
    }

    /// The error for a function that does not exist, or that has the wrong arguments.
    fn misused(&self, function: &Word, call: &Node) -> Parsed<Expr> {
        let (name, known) = (function.text, || {
            FUNCTIONS.iter().chain(CONDITIONS).copied()
        });
        if known().any(|known| known == name) {
            let example = match name {
                "count" | "component" => "s, \"W\"",
                "min" | "max" | "gcd" => "a, b",
                "reachable" => "1, n",
                "all" | "any" => "i in 1..n: a[i] > 0",
                _ => "a",
            };
            let help = format!("write it like `{name}({example})`");
            return fail_with(&call.span, format!("wrong arguments for `{name}`"), help);
        }
        let foreign = FOREIGN.iter().find(|(names, _)| names.contains(&name));
        let help = match (foreign, nearest(name, known())) {
            _ if self.is_known(name) => {
                format!("to multiply, write `{name}*(...)`; an element is `{name}[i]`")
            }
            (Some((_, help)), _) => (*help).to_owned(),
            (None, Some(known)) => format!("did you mean `{known}`?"),
            (None, None) => format!("the functions are {}", Vec::from_iter(known()).join(", ")),
        };
        fail_with(&function.span, format!("unknown function `{name}`"), help)
    }

    /// How many elements of an array, or rounds of a finished repeat, have one of these values.
    fn count(&mut self, node: &Node, values: &Node, inside: Option<ItemId>) -> Parsed<Expr> {
        let hidden = self.last_hidden(node)?.filter(|_| inside.is_none());
        let named = node
            .as_name()
            .map(|name| self.look_up(name, &node.span, inside.or(hidden)));
        let count = match named.transpose()?.map(|id| (id, &self.spec.items[id])) {
            Some((id, item)) if is_integers(item) => {
                let values = self.values(values, 0)?;
                self.over_elements(Op::Add, (id, 1), |at| values.contains(&at(0)))
            }
            Some((id, item)) if item.is_integer() && hidden.is_some() => {
                self.values(values, 0)?.contains(&Expr::Name(id))
            }
            _ => {
                let help =
                    "write `count(a, 0)` for an array, and `count(s, \"0\")` for a string or grid";
                return fail_with(
                    &node.span,
                    "expected the name of an array of integers",
                    help,
                );
            }
        };
        hidden.map_or(Ok(count.clone()), |after| {
            self.total(Op::Add, count, after, &node.span)
        })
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
        let name = node.as_name().filter(|name| self.variable(name).is_none());
        let named = name.map(|name| self.look_up(name, span, inside));
        let array = named
            .transpose()?
            .filter(|&id| is_integers(&self.spec.items[id]));
        let term = match array {
            Some(id) => Expr::Measure(measure, id),
            None if fold == Op::Add && is_condition(node) => self.condition(node, inside)?,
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
        let over = self.finished_around(after, span)?;
        let is_free = |leaf: &Expr| matches!(leaf, Expr::Local(l) if self.locals.contains(l));
        if term.any_leaf(is_free) {
            let help = "index the item, as in `sum(j in 1..i: x[j])`";
            return fail_with(span, "a total over a repeat cannot use this index", help);
        }
        let is_late =
            |leaf: &Expr| matches!(*leaf, Expr::Total(t) if self.spec.totals[t].after >= over);
        if term.any_leaf(is_late) {
            return fail(
                span,
                "a total over a repeat cannot use a total that is known only later",
            );
        }
        if let Some(late) = term.items().into_iter().find(|&id| id > after) {
            let late = self.spec.items[late].label();
            let cause = "comes after the repeat, so it cannot be part of a total over it";
            return fail(span, format!("`{late}` {cause}"));
        }
        Ok(Expr::Total(self.add_total(fold, term, over, after)))
    }

    /// The outermost block around an item that has ended.
    pub(super) fn finished_around(&self, id: ItemId, span: &Span) -> Parsed<ItemId> {
        let has_ended = |outer: &ItemId| self.visible.contains(outer) && !self.is_open(*outer);
        let help = "put the `require` after the last `}`";
        let elsewhere = || fail_with(span, "this lies in another branch", help);
        self.spec
            .around(id)
            .find(has_ended)
            .map_or_else(elsewhere, Ok)
    }

    /// The total that counts an item's occurrences since the start of the repeat `over`.
    pub(super) fn count_of(&mut self, id: ItemId, over: ItemId) -> usize {
        self.add_total(Op::Add, Expr::Constant(1), over, id)
    }

    pub(super) fn add_total(&mut self, fold: Op, term: Expr, over: ItemId, after: ItemId) -> usize {
        let totals = &mut self.spec.totals;
        let is_same = |t: &Total| (t.fold, t.over, t.after, &t.term) == (fold, over, after, &term);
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
        index
    }

    /// The last item that a term names in a block that has ended.
    pub(super) fn last_hidden(&self, node: &Node) -> Parsed<Option<ItemId>> {
        match &node.form {
            Form::Name(name) if !self.is_known(name) => {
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
            _ => {
                let mut children = node.form.children().into_iter();
                children.try_fold(None, |last, child| Ok(last.max(self.last_hidden(child)?)))
            }
        }
    }
}

fn is_integers(item: &Item) -> bool {
    item.storage == Storage::Numbers && item.digits == 0
}
