//! Turns a parsed spec into the model: looks names up, then infers bounds and meanings.

mod expressions;
mod functions;
mod items;
mod meanings;
mod narrow;
mod sources;
#[cfg(test)]
mod tests;

use crate::items::Scope;
use crate::model::{
    Budget, Expr, Item, ItemId, Measure, Op, Requirement, Span, Spec, Step, Storage,
};
use crate::syntax::{self, Form, Named, Node, Parsed, SpecError, Statement, Word, fail, fail_with};

/// The most items in one spec.
const MOST_ITEMS: usize = 1000;

impl Spec {
    /// Parses a spec. One that overflows, or that plainly no input can meet, is refused.
    ///
    /// ```
    /// use hackwood_generator::{Spec, Strictness};
    ///
    /// let spec = Spec::parse("n: 1..2e5; tree(n)").unwrap();
    /// assert!(spec.read(b"3\n1 2\n2 3\n", Strictness::Strict).is_ok());
    /// assert!(spec.read(b"3\n1 2\n2 1\n", Strictness::Strict).is_err());
    /// ```
    pub fn parse(source: &str) -> Result<Spec, SpecError> {
        let mut resolver = Resolver {
            spec: Spec::empty(source),
            visible: Vec::new(),
            path: Vec::new(),
            paths: Vec::new(),
        };
        resolver.spec.root = resolver.block(&syntax::parse(source)?)?;
        let mut spec = resolver.spec;
        if spec.items.is_empty() {
            let help = "a spec looks like `n: 1..2e5; ints(n, 1..1e9)`";
            return fail_with(&(0..0), "the spec describes no input", help);
        }
        narrow::narrow(&mut spec)?;
        meanings::assign(&mut spec, &resolver.paths);
        Ok(spec)
    }
}

/// The path to a block: each repeat or either around it, with the branch taken.
type Path = Vec<(ItemId, usize)>;

struct Resolver {
    spec: Spec,
    /// The items so far in the current block and in those around it.
    visible: Vec<ItemId>,
    /// The path to the current block.
    path: Path,
    /// The path to the block of each item.
    paths: Vec<Path>,
}

impl Resolver {
    fn block(&mut self, statements: &[Statement]) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        for statement in statements {
            match statement {
                Statement::Line(items) => self.line(items, &mut steps)?,
                Statement::Require(condition) => self.require(condition, &mut steps)?,
                Statement::Blocks {
                    name,
                    span,
                    count,
                    blocks,
                } => {
                    let mut item = Item::default();
                    (item.keyword, item.storage) = match count {
                        Some(_) => ("repeat", Storage::Rounds),
                        None => ("either", Storage::Branch),
                    };
                    item.lengths
                        .extend(count.as_ref().map(|n| self.length(n)).transpose()?);
                    let id = self.add(name, item, span)?;
                    self.inner_blocks(id, blocks)?;
                    if count.is_some() && self.spec.items.len() == id + 1 {
                        return fail(span, "this repeat holds no item");
                    }
                    steps.push(Step::Item(id));
                }
            }
        }
        Ok(steps)
    }

    fn inner_blocks(&mut self, id: ItemId, blocks: &[Vec<Statement>]) -> Parsed<()> {
        let visible = self.visible.len();
        for (branch, statements) in blocks.iter().enumerate() {
            self.path.push((id, branch));
            let steps = self.block(statements)?;
            self.spec.items[id].blocks.push(steps);
            self.path.pop();
            self.visible.truncate(visible);
        }
        Ok(())
    }

    fn line(&mut self, items: &[Named], steps: &mut Vec<Step>) -> Parsed<()> {
        for (index, named) in items.iter().enumerate() {
            let (mut item, span) = (self.item(named)?, &named.node.span);
            if items.len() > 1 && item.own_lines {
                let cause = format!("a {} takes lines of its own", item.keyword);
                return fail_with(span, cause, "set it apart with `;`, not `,`");
            }
            item.ends_line = index + 1 == items.len() && !item.own_lines;
            steps.push(Step::Item(self.add(&named.name, item, span)?));
        }
        Ok(())
    }

    fn add(&mut self, name: &Option<Word>, mut item: Item, span: &Span) -> Parsed<ItemId> {
        let id = self.spec.items.len();
        if id == MOST_ITEMS {
            let cause = format!("the spec has more items than the limit of {MOST_ITEMS}");
            return fail_with(span, cause, "use `ints` or `repeat`");
        }
        if let Some(name) = name.as_ref().filter(|n| self.in_scope(n.text).is_some()) {
            let cause = format!("`{}` already names an item", name.text);
            return fail_with(&name.span, cause, "give this one another name, or none");
        }
        item.name = name.as_ref().map(|name| name.text.to_owned());
        item.parent = self.path.last().map(|&(outer, _)| outer);
        item.span = span.clone();
        self.spec.items.push(item);
        self.visible.push(id);
        self.paths.push(self.path.clone());
        Ok(id)
    }

    fn in_scope(&self, name: &str) -> Option<ItemId> {
        self.spec.named(name).find(|id| self.visible.contains(id))
    }

    /// Adds a requirement for each part of a condition that must hold by itself.
    fn require(&mut self, node: &Node, steps: &mut Vec<Step>) -> Parsed<()> {
        let whole = [node.span.clone(), node.span.clone()];
        let parts = match &node.form {
            Form::Binary(Op::And, left, right) => {
                self.require(left, steps)?;
                return self.require(right, steps);
            }
            Form::Chain(operands, relations) => self.comparisons(operands, relations)?,
            _ => vec![(self.condition(node)?, whole)],
        };
        for (condition, sides) in parts {
            let index = self.spec.requirements.len();
            self.spec
                .budgets
                .extend(self.budget(&condition, &sides, index));
            let span = sides[0].start.min(sides[1].start)..sides[0].end.max(sides[1].end);
            let text = self.typed(&span).to_owned();
            self.spec.requirements.push(Requirement {
                condition,
                text,
                span,
            });
            steps.push(Step::Require(index));
        }
        Ok(())
    }

    /// The budget that a condition states, if any. `sides` are the spans of its operands.
    fn budget(&self, condition: &Expr, sides: &[Span; 2], requirement: usize) -> Option<Budget> {
        let Expr::Binary(op, left, right) = condition else {
            return None;
        };
        let totals = &self.spec.totals;
        let budget = |sum: &Expr, most: Expr, span: &Span| {
            let start = match *sum {
                Expr::Total(index) if totals[index].fold == Op::Add => totals[index].over,
                Expr::Measure(Measure::Sum, array) => array,
                _ => return None,
            };
            let comes_late = most.any_leaf(|leaf| match *leaf {
                Expr::Name(id) | Expr::Measure(_, id) => id >= start,
                Expr::Total(index) => totals[index].over >= start,
                _ => false,
            });
            (!comes_late).then(|| Budget {
                sum: sum.clone(),
                most,
                exact: *op == Op::Equal,
                requirement,
                name: self.typed(span).to_owned(),
            })
        };
        match op {
            Op::AtMost => budget(left, *right.clone(), &sides[0]),
            Op::Less => budget(left, right.plus(-1), &sides[0]),
            Op::Equal => budget(left, *right.clone(), &sides[0])
                .or_else(|| budget(right, *left.clone(), &sides[1])),
            _ => None,
        }
    }
}
