//! Finds the elements that a `one_of` picks from.

use super::Resolver;
use crate::model::{Expr, Item, Measure, Op, Source, Storage};
use crate::syntax::{Node, Parsed, fail_with};

impl Resolver {
    /// `node` names a list, or an item in a repeat that has ended.
    pub(super) fn source_named(&mut self, node: &Node) -> Parsed<(Source, &Item)> {
        let (name, hidden) = (node.as_name().unwrap_or_default(), self.last_hidden(node)?);
        let of = self.look_up(name, &node.span, hidden)?;
        let item = &self.spec.items[of];
        let each = match item.storage {
            _ if item.digits > 0 || item.own_lines => None,
            Storage::Numbers | Storage::Words => Some(Expr::Measure(Measure::Len, of)),
            Storage::Number | Storage::Text => hidden.map(|_| Expr::Constant(1)),
            _ => None,
        };
        let Some(each) = each else {
            let cause = format!("`{name}` is not a list of integers or words");
            let help = "name earlier `words`, `ints` or a `permutation`, \
                or an integer or a string in a repeat that has ended";
            return fail_with(&node.span, cause, help);
        };
        let count = match hidden {
            Some(_) => self.total(Op::Add, each, of, &node.span)?,
            None => each,
        };
        Ok((Source { of, count }, &self.spec.items[of]))
    }
}
