//! Subtasks: `group small { require n <= 1000 }`.

use super::Resolver;
use crate::model::{ItemId, Op, Spec, Step};
use crate::syntax::{Form, Node, Parsed, SpecError, Statement, Word, fail, fail_with, nearest};

const MOST_GROUPS: usize = 100;

impl Spec {
    /// The names of its subtasks, in order.
    pub fn groups(&self) -> &[String] {
        &self.groups
    }

    /// The subtask whose conditions are in force, if any.
    pub fn group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    /// The spec of one subtask: the same source, with that group's conditions in force.
    pub fn in_group(&self, name: &str) -> Result<Spec, SpecError> {
        let known = || self.groups.iter().map(String::as_str);
        if known().any(|known| known == name) {
            return super::resolve(&self.source, Some(name));
        }
        let help = match nearest(name, known()) {
            _ if self.groups.is_empty() => {
                "add one after the items, like `group small { require n <= 100 }`".to_owned()
            }
            Some(other) => format!(
                "did you mean `{other}`? The groups are {}",
                self.groups.join(", ")
            ),
            None => format!("the groups are {}", self.groups.join(", ")),
        };
        fail_with(
            &(0..0),
            format!("the spec has no group `{}`", name.escape_debug()),
            help,
        )
    }
}

impl Resolver {
    pub(super) fn name_group(&mut self, name: &Word) -> Parsed<()> {
        let is_plain = |c: char| c.is_alphanumeric() || "_-.".contains(c);
        if !name.text.chars().all(is_plain) || !name.text.starts_with(char::is_alphanumeric) {
            return fail_with(
                &name.span,
                "this is not a name for a group",
                "use one word, such as `small` or `sub-1`",
            );
        } else if self.spec.groups.iter().any(|known| known == name.text) {
            return fail(
                &name.span,
                format!("there is already a group `{}`", name.text),
            );
        } else if self.spec.groups.len() == MOST_GROUPS {
            return fail(
                &name.span,
                format!("the spec has more groups than the limit of {MOST_GROUPS}"),
            );
        }
        self.spec.groups.push(name.text.to_owned());
        Ok(())
    }

    /// Adds the conditions of a group to the finished spec.
    pub(super) fn apply_group(&mut self, name: &Word, statements: &[Statement]) -> Parsed<()> {
        self.spec.group = Some(name.text.to_owned());
        statements.iter().try_for_each(|statement| match statement {
            Statement::Require(condition) => self.require_in_group(condition),
            _ => {
                let help = "describe the items once, before the groups, and narrow them like `require n <= 1000`";
                fail_with(&name.span, "a group holds only `require` lines", help)
            }
        })
    }

    /// A condition stands at the end of the outermost blocks in which it has a meaning. So
    /// `n <= 100` holds for every test, and `sum(n) <= 1000` for all of them together.
    fn require_in_group(&mut self, node: &Node) -> Parsed<()> {
        if let Form::Binary(Op::And, left, right) = &node.form {
            self.require_in_group(left)?;
            return self.require_in_group(right);
        }
        let mut named = Vec::new();
        self.find_named(node, &mut named);
        // `distinct(x)` compares the rounds of the nearest repeat, and not those of all tests.
        let compares_rounds =
            matches!(&node.form, Form::Call(f, _) if ["distinct", "sorted"].contains(&f.text));
        let mut blocks = Vec::from_iter(named.iter().map(|&id| self.paths[id].clone()));
        if compares_rounds {
            let nearest_repeat = |&id: &ItemId| {
                self.spec
                    .around(id)
                    .find(|&o| self.spec.items[o].is_repeat())
            };
            let numbers = named
                .iter()
                .filter(|&&id| self.spec.items[id].lengths.is_empty());
            blocks.extend(
                numbers
                    .filter_map(nearest_repeat)
                    .map(|repeat| self.paths[repeat].clone()),
            );
        }
        if !compares_rounds || blocks.is_empty() {
            blocks.push(Vec::new());
        }
        blocks.sort();
        blocks.dedup();
        let (mut done, mut error) = (Vec::<super::Path>::new(), None);
        for block in blocks {
            if !done.iter().any(|outer| block.starts_with(outer)) {
                match self.require_at_end(&block, node) {
                    Ok(()) => done.push(block),
                    Err(other) => error = Some(other),
                }
            }
        }
        error.filter(|_| done.is_empty()).map_or(Ok(()), Err)
    }

    fn find_named(&self, node: &Node, found: &mut Vec<ItemId>) {
        found.extend(
            node.as_name()
                .into_iter()
                .flat_map(|name| self.spec.named(name)),
        );
        for child in node.form.children() {
            self.find_named(child, found);
        }
    }

    fn require_at_end(&mut self, block: &super::Path, node: &Node) -> Parsed<()> {
        let variables = self.variables.clone();
        let is_before = |id: ItemId| {
            block
                .get(self.paths[id].len())
                .is_none_or(|&(outer, _)| id <= outer)
        };
        let visible = self
            .spec
            .ids()
            .filter(|&id| block.starts_with(&self.paths[id]) && is_before(id));
        (self.visible, self.path) = (visible.collect(), block.clone());
        self.variables
            .retain(|v| v.value.items().iter().all(|id| self.visible.contains(id)));
        let mut steps: Vec<Step> = Vec::new();
        let outcome = self.require(node, &mut steps);
        self.variables = variables;
        match block.last() {
            Some(&(outer, branch)) => self.spec.items[outer].blocks[branch].extend(steps),
            None => self.spec.root.extend(steps),
        }
        outcome
    }
}
