//! Recognises the items of a line, and explains the forms that people write by mistake.

use super::Resolver;
use super::elements::is_condition;
use super::functions::FUNCTIONS;
use crate::items::{self, Scope};
use crate::model::{Item, Op, Step, Storage};
use crate::syntax::{Form, Named, Node, Parsed, Word, fail_with, nearest};

/// What other tools call our items.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["int", "integer", "long"], "n: 1..1e9"),
    (&["array", "list", "vector", "integers"], "ints(n, 1..1e9)"),
    (&["float", "double"], "real(0..1, digits: 6)"),
    (&["word"], "string(1..100, \"a-z\")"),
    (&["char", "letter"], "string(1, \"a-z\")"),
    (&["table"], "matrix(n, m, 0..9)"),
    (&["dag"], "graph(n, m, directed, acyclic)"),
    (&["forest"], "graph(n, m, acyclic)"),
];

impl Resolver {
    pub(super) fn line(&mut self, items: &[Named], steps: &mut Vec<Step>) -> Parsed<()> {
        for (index, own) in items.iter().enumerate() {
            let (name, node) = self
                .shared(&items[index..])
                .unwrap_or((own.name.clone(), &own.node));
            let (first, span) = (self.spec.items.len(), &node.span);
            let mut item = self.item(&name, node)?;
            if items.len() > 1 && item.own_lines {
                let cause = format!("a {} takes lines of its own", item.keyword);
                return fail_with(span, cause, "set it apart with `;`, not `,`");
            }
            item.ends_line = index + 1 == items.len() && !item.own_lines;
            // A length that is a range has added a count, which is the number of tokens left.
            let is_list = item.ends_line && !item.is_parents();
            if let Some(count) = self.spec.items.get(first).filter(|_| !is_list) {
                let help = format!(
                    "if the input gives this length, describe it first, `k: {}`, and use `k` here; \
                     if not, write `repeat {0} {{ ... }}` with one line in it",
                    self.typed(&count.span)
                );
                return fail_with(
                    &count.span,
                    "only a word, or a list that ends its line, may have a range of lengths",
                    help,
                );
            }
            let subset = item.variable_range().and_then(|range| range.subset.clone());
            let id = self.add(&name, item, span)?;
            steps.extend((first..=id).map(Step::Item));
            if let Some(subset) = subset {
                let item = &self.spec.items[id];
                let text = match item.storage {
                    Storage::Number => format!("{} in {}", item.label(), self.typed(span)),
                    _ => self.typed(span).to_owned(),
                };
                steps.push(self.add_requirement(subset.contains(&item.variable(id)), text, span));
            }
        }
        Ok(())
    }

    /// In `N, M: 1..9`, a new name with no description shares that of the next item that has one.
    fn shared<'a, 'b>(&self, items: &'b [Named<'a>]) -> Option<(Option<Word<'a>>, &'b Node<'a>)> {
        let new_name = |item: &Named<'a>| {
            let text = item
                .node
                .as_name()
                .filter(|&text| item.name.is_none() && !self.is_known(text))?;
            let span = item.node.span.clone();
            Some(Word { text, span })
        };
        let described = items.iter().find(|item| new_name(item).is_none())?;
        described.name.as_ref()?;
        Some((Some(new_name(&items[0])?), &described.node))
    }

    fn item(&mut self, name: &Option<Word>, node: &Node) -> Parsed<Item> {
        let is_number = |node: &Node| matches!(node.form, Form::Number(_));
        let (cause, help) = match &node.form {
            Form::Text(quoted) => return items::literal(quoted, node),
            Form::Set(words) if matches!(words[0].form, Form::Text(_)) => {
                return items::fixed_words(&node.form.children());
            }
            Form::Call(word, given) if is_matrix(word, given) => {
                let [n, m, range] = [0, 1, 2].map(|at| self.typed(&given[at].node.span));
                let help = format!("write `matrix({n}, {m}, {range})`");
                (format!("`{}` is not for rows of numbers", word.text), help)
            }
            Form::Call(word, given) if !FUNCTIONS.contains(&word.text) && !is_condition(node) => {
                return match items::signature(word.text) {
                    Some(signature) => signature.resolve(self, node, given),
                    None => unknown_item(word),
                };
            }
            Form::Chain(operands, _) => (
                "a condition is not an item".into(),
                self.instead_of(operands),
            ),
            Form::In(member, values) if let Some(name) = member.as_name() => (
                "an item's range follows a colon".into(),
                format!("write `{name}: {}`", self.typed(&values.span)),
            ),
            Form::Binary(Op::Or, ..) => (
                "a condition is not an item".into(),
                "for one of a few values, write a set: `{0, 1}`".into(),
            ),
            _ if is_condition(node) => (
                "a condition is not an item".into(),
                "put `require` before it".into(),
            ),
            Form::Name(word) if name.is_none() && !self.is_known(word) => {
                let help = match items::signature(word) {
                    _ if *word == "prime" => "write `p: 2..1e9; require prime(p)`".to_owned(),
                    Some(signature) => signature.usage(),
                    None => format!("give it a range, `{word}: 1..100`, or quote it as fixed text"),
                };
                (format!("`{word}` is not described"), help)
            }
            Form::Binary(Op::Subtract, least, greatest)
                if is_number(least) && is_number(greatest) =>
            {
                let [least, greatest] = [least, greatest].map(|end| self.typed(&end.span));
                let help = format!("for a range, write `{least}..{greatest}`");
                ("a dash subtracts".into(), help)
            }
            _ => return Ok(items::number(self.values(node, 0)?, 0)),
        };
        fail_with(&node.span, cause, help)
    }

    /// What to write in place of a chain of comparisons that stands where an item should.
    fn instead_of(&self, operands: &[Node]) -> String {
        match operands {
            [least, middle, greatest] if middle.as_name().is_some() => {
                let [name, least, greatest] =
                    [middle, least, greatest].map(|n| self.typed(&n.span));
                format!("write a range, with both ends included: `{name}: {least}..{greatest}`")
            }
            _ => "put `require` before it".to_owned(),
        }
    }
}

/// Whether a call looks like `grid(n, m, 0..9)`.
fn is_matrix(word: &Word, given: &[Named]) -> bool {
    let is_range = |last: &Named| last.name.is_none() && matches!(last.node.form, Form::Range(..));
    matches!((word.text, given), ("grid" | "ints", [_, _, last]) if is_range(last))
}

fn unknown_item(Word { text, span }: &Word) -> Parsed<Item> {
    let names = || items::KINDS.iter().map(|signature| signature.name);
    let synonym = SYNONYMS.iter().find(|(words, _)| words.contains(text));
    let help = match (synonym, nearest(text, names().chain(["repeat", "require"]))) {
        (Some((_, example)), _) => format!("write it like `{example}`"),
        (None, Some(name)) => format!("did you mean `{name}`?"),
        (None, None) => format!("the items are {}", Vec::from_iter(names()).join(", ")),
    };
    fail_with(span, format!("unknown item `{text}`"), help)
}
