//! Recognises one item of a line, and explains the forms that people write by mistake.

use super::Resolver;
use super::functions::FUNCTIONS;
use crate::items::{self, Scope};
use crate::model::{Item, Op};
use crate::syntax::{Form, Named, Node, Parsed, Word, fail_with, nearest};

/// What other tools call our items.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["int", "integer", "long"], "n: 1..1e9"),
    (&["array", "list", "vector", "integers"], "ints(n, 1..1e9)"),
    (&["float", "double"], "real(0..1, digits: 6)"),
    (&["word", "char"], "string(n, \"a-z\")"),
    (&["table"], "matrix(n, m, 0..9)"),
    (&["dag"], "graph(n, m, directed, acyclic)"),
    (&["forest"], "graph(n, m, acyclic)"),
];

impl Resolver {
    pub(super) fn item(&mut self, Named { name, node }: &Named) -> Parsed<Item> {
        let is_number = |node: &Node| matches!(node.form, Form::Number(_));
        let (cause, help) = match &node.form {
            Form::Text(quoted) => return items::literal(quoted, node),
            Form::Call(word, given) if is_matrix(word, given) => {
                let [n, m, range] = [0, 1, 2].map(|at| self.typed(&given[at].node.span));
                let help = format!("write `matrix({n}, {m}, {range})`");
                (format!("`{}` is not for rows of numbers", word.text), help)
            }
            Form::Call(word, given) if !FUNCTIONS.contains(&word.text) => {
                return match items::signature(word.text) {
                    Some(signature) => signature.resolve(self, node, given),
                    None => unknown_item(word),
                };
            }
            Form::Chain(operands, _) => (
                "a condition is not an item".into(),
                self.instead_of(operands),
            ),
            Form::Name(word) if name.is_none() && self.in_scope(word).is_none() => {
                let help = match items::signature(word) {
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
            _ => return Ok(items::number(self.range(node, 0)?, 0)),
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
