//! Turns a parsed spec into the model: looks names up, then infers bounds and meanings.

mod elements;
mod expressions;
mod functions;
mod groups;
mod items;
mod meanings;
mod narrow;
mod reachable;
mod rounds;
mod sentinels;
mod sources;
mod state;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::items::Scope;
use crate::model::{
    Budget, Expr, Item, ItemId, Measure, Op, Requirement, Span, Spec, Step, Storage,
};
use crate::model::{Local, Range, RoundRule, Subset};
use crate::syntax::{self, Form, Node, Parsed, SpecError, Statement, Word, fail, fail_with};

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
        resolve(source, None)
    }
}

/// With no `group`, every group is checked, and none is in force.
fn resolve(source: &str, group: Option<&str>) -> Parsed<Spec> {
    let statements = syntax::parse(source)?;
    let is_item = |statement: &&Statement| !matches!(statement, Statement::Group(..));
    let (items, groups) = statements.split_at(statements.iter().take_while(is_item).count());
    let mut resolver = Resolver::new(source);
    resolver.spec.root = resolver.block(items, Vec::new())?;
    if resolver.spec.items.iter().all(Item::is_hidden) {
        let help = "a spec looks like `n: 1..2e5; ints(n, 1..1e9)`";
        return fail_with(&(0..0), "the spec describes no input", help);
    }
    let mut named = Vec::new();
    for statement in groups {
        match (statement, &groups[0]) {
            (Statement::Group(name, conditions), _) => named.push((name, conditions)),
            (_, Statement::Group(first, _)) => return misplaced_group(first),
            _ => {}
        }
    }
    named
        .iter()
        .try_for_each(|(name, _)| resolver.name_group(name))?;
    let whole = resolver.clone().finish()?;
    for (name, conditions) in named {
        if group.is_none_or(|wanted| wanted == name.text) {
            let mut within = resolver.clone();
            within.apply_group(name, conditions)?;
            let spec = within.finish()?;
            if group.is_some() {
                return Ok(spec);
            }
        }
    }
    Ok(whole)
}

fn round_rule(function: &str) -> Option<RoundRule> {
    match function {
        "distinct" => Some(RoundRule::Distinct),
        "sorted" => Some(RoundRule::Sorted),
        _ => None,
    }
}

fn misplaced_group<T>(name: &Word) -> Parsed<T> {
    let help = "put the groups at the end of the spec, outside every block";
    fail_with(&name.span, "a group comes after all the items", help)
}

/// The path to a block: each repeat or either around it, with the branch taken.
type Path = Vec<(ItemId, usize)>;

#[derive(Clone)]
struct Resolver {
    spec: Spec,
    /// The items so far in the current block and in those around it.
    visible: Vec<ItemId>,
    /// The path to the current block.
    path: Path,
    /// The path to the block of each item.
    paths: Vec<Path>,
    /// The `let` variables, and the variables of quantifiers, that are known here.
    variables: Vec<state::Variable>,
    locals: Vec<Arc<Local>>,
    changes: Vec<state::Change>,
}

impl Resolver {
    fn new(source: &str) -> Resolver {
        Resolver {
            spec: Spec::empty(source),
            visible: Vec::new(),
            path: Vec::new(),
            paths: Vec::new(),
            variables: Vec::new(),
            locals: Vec::new(),
            changes: Vec::new(),
        }
    }

    fn finish(self) -> Parsed<Spec> {
        let mut spec = self.spec;
        reachable::suit_sizes(&mut spec);
        narrow::narrow(&mut spec)?;
        meanings::assign(&mut spec, &self.paths);
        Ok(spec)
    }

    /// Appends the steps of a block to those that it starts with.
    fn block(&mut self, statements: &[Statement], mut steps: Vec<Step>) -> Parsed<Vec<Step>> {
        for statement in statements {
            match statement {
                Statement::Line(items) => self.line(items, &mut steps)?,
                Statement::Require(condition) => self.require(condition, &mut steps)?,
                Statement::Let(name, value) => steps.extend(self.declare(name, value, statements)?),
                Statement::Assign(name, value) => steps.push(self.assign(name, value)?),
                Statement::Group(name, _) => return misplaced_group(name),
                Statement::Blocks {
                    name,
                    span,
                    count,
                    blocks,
                } => {
                    let (item, index) = self.head(count.as_ref(), &mut steps)?;
                    let id = self.add(name, item, span)?;
                    steps.push(Step::Item(id));
                    steps.extend(self.inner_blocks(id, index, blocks)?);
                }
            }
        }
        self.find_end_lines(&steps)?;
        Ok(steps)
    }

    /// The item of an either, or of a repeat with this count; and the repeat's index, if it has one.
    fn head<'a>(
        &mut self,
        count: Option<&Node<'a>>,
        steps: &mut Vec<Step>,
    ) -> Parsed<(Item, Option<(Word<'a>, Range)>)> {
        let (mut item, mut index) = (Item::default(), None);
        let Some(count) = count else {
            (item.keyword, item.storage) = ("either", Storage::Branch);
            return Ok((item, None));
        };
        (item.keyword, item.storage) = ("repeat", Storage::Rounds);
        item.lengths = vec![match count.form {
            Form::In(..) => {
                let (_, range) = index.insert(self.index_range(count, None)?);
                self.index_count(range)
            }
            Form::Range(..) => {
                let rounds = crate::items::count(self.range(count, 0)?, true);
                let id = self.add(&None, rounds, &count.span)?;
                steps.push(Step::Item(id));
                item.until = Some(Vec::new());
                Expr::Name(id)
            }
            _ => self.scaled(count, 0)?,
        }];
        Ok((item, index))
    }

    /// Resolves the blocks of a repeat or an either. Returns the steps that must follow it.
    fn inner_blocks(
        &mut self,
        id: ItemId,
        mut index: Option<(Word, Range)>,
        blocks: &[Vec<Statement>],
    ) -> Parsed<Vec<Step>> {
        let (visible, variables) = (self.visible.len(), self.variables.len());
        let mut carried = self.carried(blocks);
        for (branch, statements) in blocks.iter().enumerate() {
            self.path.push((id, branch));
            let mut steps = self.enter(id, &mut carried)?;
            if let Some((name, range)) = index.take() {
                steps.push(self.round_index(id, name, range)?);
            }
            let steps = self.block(statements, steps)?;
            self.spec.items[id].blocks.push(steps);
            self.path.pop();
            self.visible.truncate(visible);
            self.variables.truncate(variables);
        }
        let item = &self.spec.items[id];
        if item.is_repeat() && (self.spec.items.len() == id + 1 || blocks[0].is_empty()) {
            return fail(&item.span, "this repeat holds no item");
        }
        self.leave(id, carried)
    }

    fn check_unused(&self, name: &Word) -> Parsed<()> {
        if self.is_known(name.text) {
            let cause = format!("`{}` already names an item", name.text);
            return fail_with(&name.span, cause, "give this one another name");
        }
        Ok(())
    }

    fn is_known(&self, name: &str) -> bool {
        let is_local = self.locals.iter().any(|local| local.name == name);
        is_local || self.variable(name).or(self.in_scope(name)).is_some()
    }

    fn is_open(&self, block: ItemId) -> bool {
        self.path.iter().any(|&(open, _)| open == block)
    }

    fn add_requirement(&mut self, condition: Expr, text: String, span: &Span) -> Step {
        let span = span.clone();
        self.spec.requirements.push(Requirement {
            condition,
            text,
            span,
        });
        Step::Require(self.spec.requirements.len() - 1)
    }

    fn add(&mut self, name: &Option<Word>, mut item: Item, span: &Span) -> Parsed<ItemId> {
        let id = self.spec.items.len();
        if id == MOST_ITEMS {
            let cause = format!("the spec has more items than the limit of {MOST_ITEMS}");
            return fail_with(span, cause, "use `ints` or `repeat`");
        }
        name.iter().try_for_each(|name| self.check_unused(name))?;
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
            Form::Chain(operands, relations) => self.comparisons(operands, relations, None)?,
            Form::Call(function, _)
                if let Some(rule) = round_rule(function.text)
                    && self.across_rounds(rule, node)? =>
            {
                return Ok(());
            }
            _ => vec![(self.condition(node, None)?, whole)],
        };
        for (condition, sides) in parts {
            let index = self.spec.requirements.len();
            self.spec
                .budgets
                .extend(self.budget(&condition, &sides, index));
            let span = sides[0].start.min(sides[1].start)..sides[0].end.max(sides[1].end);
            let text = self.typed(&span).to_owned();
            steps.push(self.add_requirement(condition.clone(), text, &span));
            self.check_in_rounds(&condition, &span);
            // Then primes are drawn and listed directly, and not searched for.
            if let Expr::Prime(number) = condition
                && let Expr::Name(id) = *number
                && self.paths[id] == self.path
                && self.spec.items[id].is_number()
                && let Some(range) = &mut self.spec.items[id].range
            {
                range.subset.get_or_insert(Subset::Primes.into());
            }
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
                Expr::Total(index) => totals[index].over >= start,
                _ => leaf.items().into_iter().any(|id| id >= start),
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
