//! Turns a parsed spec into the model: looks names up, then works out bounds and meanings.

mod arguments;
mod expressions;
mod functions;
mod items;
mod meanings;
mod narrow;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use narrow::{inherit, item_needs};

use crate::model::{
    Budget, Expr, Interval, Item, ItemId, Kind, Meaning, Measure, Op, Requirement, Span, Spec, Step,
};
use crate::syntax::{self, Form, Named, Node, SpecError, Statement, Word};

type Resolved<T> = Result<T, SpecError>;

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
        let statements = syntax::parse(source)?;
        let spec = Spec {
            source: source.to_owned(),
            items: Vec::new(),
            root: Vec::new(),
            requirements: Vec::new(),
            totals: Vec::new(),
            budgets: Vec::new(),
            tests: None,
            bounded: true,
            plan: Default::default(),
        };
        let mut resolver = Resolver {
            spec,
            visible: Vec::new(),
            parent: None,
            blocks: Vec::new(),
            homes: Vec::new(),
        };
        let root = resolver.block(&statements)?;
        let Resolver {
            mut spec, homes, ..
        } = resolver;
        if spec.items.is_empty() {
            return Err(SpecError::new(&(0..0), "the spec describes no input")
                .help("a spec looks like `n: 1..2e5; ints(n, 1..1e9)`"));
        }
        spec.root = root;
        narrow::narrow(&mut spec)?;
        meanings::assign(&mut spec, &homes);
        Ok(spec)
    }
}

/// The path to a block: for each repeat or either around it, that item and the branch taken.
type Home = Vec<(ItemId, usize)>;

struct Resolver {
    spec: Spec,
    /// The items that have occurred in the current block and those around it.
    visible: Vec<ItemId>,
    parent: Option<ItemId>,
    blocks: Home,
    /// The block of each item.
    homes: Vec<Home>,
}

impl Resolver {
    fn typed(&self, span: &Span) -> &str {
        &self.spec.source[span.clone()]
    }

    fn block(&mut self, statements: &[Statement]) -> Resolved<Vec<Step>> {
        let mut steps = Vec::new();
        for statement in statements {
            match statement {
                Statement::Line(items) => self.line(items, &mut steps)?,
                Statement::Require(condition) => self.require(condition, &mut steps)?,
                Statement::Repeat {
                    name,
                    span,
                    count,
                    body,
                } => {
                    let count = self.length(count)?;
                    let id = self.add(
                        name,
                        Kind::Repeat {
                            count: count.clone(),
                            body: Vec::new(),
                        },
                        span,
                    )?;
                    let body = self.inner_block(id, 0, body)?;
                    if self.spec.items.len() == id + 1 {
                        return Err(SpecError::new(span, "this repeat holds no item"));
                    }
                    self.spec.items[id].kind = Kind::Repeat { count, body };
                    steps.push(Step::Item(id));
                }
                Statement::Either {
                    name,
                    span,
                    branches,
                } => {
                    let id = self.add(
                        name,
                        Kind::Either {
                            branches: Vec::new(),
                        },
                        span,
                    )?;
                    let branches = branches
                        .iter()
                        .enumerate()
                        .map(|(index, branch)| self.inner_block(id, index, branch))
                        .collect::<Resolved<_>>()?;
                    self.spec.items[id].kind = Kind::Either { branches };
                    steps.push(Step::Item(id));
                }
            }
        }
        Ok(steps)
    }

    fn inner_block(
        &mut self,
        id: ItemId,
        branch: usize,
        statements: &[Statement],
    ) -> Resolved<Vec<Step>> {
        let (visible, parent) = (self.visible.len(), self.parent.replace(id));
        self.blocks.push((id, branch));
        let steps = self.block(statements)?;
        self.blocks.pop();
        self.visible.truncate(visible);
        self.parent = parent;
        Ok(steps)
    }

    fn line(&mut self, items: &[Named], steps: &mut Vec<Step>) -> Resolved<()> {
        for (index, item) in items.iter().enumerate() {
            let kind = self.item(item)?;
            if items.len() > 1
                && matches!(kind, Kind::Grid { .. } | Kind::Tree { .. } | Kind::Graph(_))
            {
                let cause = format!("a {} takes lines of its own", kind.keyword());
                return Err(
                    SpecError::new(&item.node.span, cause).help("set it apart with `;`, not `,`")
                );
            }
            let id = self.add(&item.name, kind, &item.node.span)?;
            self.spec.items[id].ends_line = index + 1 == items.len();
            steps.push(Step::Item(id));
        }
        Ok(())
    }

    fn add(&mut self, name: &Option<Word>, kind: Kind, span: &Span) -> Resolved<ItemId> {
        let id = self.spec.items.len();
        if id == MOST_ITEMS {
            return Err(SpecError::new(
                span,
                format!("the spec has more items than the limit of {MOST_ITEMS}"),
            )
            .help("use `ints` or `repeat`"));
        }
        if let Some(name) = name
            && self.in_scope(name.text).is_some()
        {
            return Err(SpecError::new(
                &name.span,
                format!("`{}` already names an item", name.text),
            )
            .help("give this one another name, or none"));
        }
        self.spec.items.push(Item {
            name: name.as_ref().map(|name| name.text.to_owned()),
            kind,
            parent: self.parent,
            ends_line: true,
            meaning: Meaning::Plain,
            indexed_by: None,
            interval: Interval::ANY,
            extent: Interval::ANY,
            totals: Vec::new(),
            span: span.clone(),
        });
        self.visible.push(id);
        self.homes.push(self.blocks.clone());
        Ok(id)
    }

    fn in_scope(&self, name: &str) -> Option<ItemId> {
        self.visible
            .iter()
            .copied()
            .find(|&id| self.spec.items[id].name.as_deref() == Some(name))
    }

    /// Adds a requirement for each part of a condition that must hold by itself.
    fn require(&mut self, node: &Node, steps: &mut Vec<Step>) -> Resolved<()> {
        let parts = match &node.form {
            Form::Binary(Op::And, left, right) => {
                self.require(left, steps)?;
                return self.require(right, steps);
            }
            Form::Chain(operands, relations) => self.comparisons(operands, relations)?,
            _ => vec![(
                self.condition(node)?,
                [node.span.clone(), node.span.clone()],
            )],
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
        let budget = |sum: &Expr, most: Expr, span: &Span| {
            let start = match *sum {
                Expr::Total(index) if self.spec.totals[index].fold == Op::Add => {
                    self.spec.totals[index].over
                }
                Expr::Measure(Measure::Sum, array) => array,
                _ => return None,
            };
            let mut known = most.items().iter().all(|&id| id < start);
            most.leaves(&mut |leaf| {
                known &=
                    !matches!(*leaf, Expr::Total(index) if self.spec.totals[index].over >= start)
            });
            let name = self.typed(span).to_owned();
            known.then(|| Budget {
                sum: sum.clone(),
                most,
                exact: *op == Op::Equal,
                requirement,
                name,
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
