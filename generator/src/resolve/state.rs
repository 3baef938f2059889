//! Integers that are not in the input: the index of a round, and `let`.
//!
//! A `let` that changes becomes several computed items, each of which has one value in a round:
//! one for each assignment, one at the start of a round, and one after a block that changes it.
//! The last two are the value before the block plus a total of the changes. So sampling can look
//! ahead to the final value, as it does for any other total.

use super::Resolver;
use crate::items::{self, Role, Scope};
use crate::model::{COMPUTED, Expr, ItemId, Op, Range, Span, Step};
use crate::syntax::{Form, Node, Parsed, Statement, Word, fail_with};

/// A `let` that never changes stands for its expression, if that has at most this many parts.
const MOST_INLINED: usize = 32;

#[derive(Clone)]
pub(super) struct Variable {
    pub(super) name: String,
    /// Its value at the current place.
    pub(super) value: Expr,
    /// The item of its `let`, if it has one.
    pub(super) declared: Option<ItemId>,
}

/// An assignment: its variable, its item, and what it adds.
#[derive(Clone)]
pub(super) struct Change(usize, ItemId, Expr);

/// A variable that a repeat or an either changes.
pub(super) struct Carried {
    variable: usize,
    before: Expr,
    /// The item that holds it at the start of a round.
    at_start: Option<ItemId>,
}

fn is_assigned(name: &str, statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Assign(target, _) => target.text == name,
        Statement::Blocks { blocks, .. } => blocks.iter().any(|block| is_assigned(name, block)),
        _ => false,
    })
}

impl Resolver {
    pub(super) fn variable(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|known| known.name == name)
    }

    /// `rest` is the block that the `let` stands in.
    pub(super) fn declare(
        &mut self,
        name: &Word,
        node: &Node,
        rest: &[Statement],
    ) -> Parsed<Option<Step>> {
        self.check_unused(name)?;
        if matches!(node.form, Form::Range(..) | Form::Set(_)) {
            let help = format!(
                "if the input holds it, write `{}: {}`",
                name.text,
                self.typed(&node.span)
            );
            return fail_with(
                &node.span,
                "a `let` has one value, and is not in the input",
                help,
            );
        }
        let (value, declared) = (self.number(node, None)?, None);
        let is_short = value.size() <= MOST_INLINED && !value.is_intricate();
        let variable = self.variables.len();
        self.variables.push(Variable {
            name: name.text.to_owned(),
            value: value.clone(),
            declared,
        });
        if is_short && !is_assigned(name.text, rest) {
            return Ok(None);
        }
        self.variables[variable].declared = Some(self.spec.items.len());
        let id = self.compute(variable, Role::Declare, value, &node.span)?;
        Ok(Some(Step::Item(id)))
    }

    pub(super) fn assign(&mut self, name: &Word, node: &Node) -> Parsed<Step> {
        let Some(variable) = self.variable(name.text) else {
            let (text, typed) = (name.text, self.typed(&node.span));
            let help = match self.is_known(text) {
                true => format!("to compare, write `require {text} == {typed}`"),
                false => format!(
                    "name an item with a colon, `{text}: {typed}`; \
                     or, if the input does not hold it, write `let {text} = {typed}`"
                ),
            };
            return fail_with(&name.span, format!("`{text}` has no `let`"), help);
        };
        let (old, new) = (
            self.variables[variable].value.clone(),
            self.number(node, None)?,
        );
        let role = Role::Assign(self.declaration(variable));
        let id = self.compute(variable, role, new.clone(), &node.span)?;
        let added = without_term(&new, &old);
        let added = added.unwrap_or_else(|| Expr::binary(Op::Subtract, Expr::Name(id), old));
        self.changes.push(Change(variable, id, added));
        Ok(Step::Item(id))
    }

    fn declaration(&self, variable: usize) -> ItemId {
        let declared = self.variables[variable].declared;
        declared.expect("a variable that changes has an item")
    }

    /// Adds an item that holds the variable's value from here on.
    fn compute(&mut self, variable: usize, role: Role, value: Expr, span: &Span) -> Parsed<ItemId> {
        let item = items::computed(role, value.clone(), Range::exactly(value));
        let id = self.add(&None, item, span)?;
        self.spec.items[id].name = Some(self.variables[variable].name.clone());
        self.variables[variable].value = Expr::Name(id);
        Ok(id)
    }

    /// The variables that these blocks change.
    pub(super) fn carried(&self, blocks: &[Vec<Statement>]) -> Vec<Carried> {
        let all = self.variables.iter().enumerate();
        let changed = all.filter(|(_, v)| blocks.iter().any(|block| is_assigned(&v.name, block)));
        Vec::from_iter(changed.map(|(variable, Variable { value, .. })| Carried {
            variable,
            before: value.clone(),
            at_start: None,
        }))
    }

    /// The steps with which a block of item `outer` starts.
    pub(super) fn enter(&mut self, outer: ItemId, carried: &mut [Carried]) -> Parsed<Vec<Step>> {
        let (span, mut steps) = (self.spec.items[outer].span.clone(), Vec::new());
        for Carried {
            variable,
            before,
            at_start,
        } in carried
        {
            self.variables[*variable].value = before.clone();
            if self.spec.items[outer].is_repeat() {
                // `leave` sets its value, once the changes are known.
                let id = self.compute(*variable, Role::Declare, before.clone(), &span)?;
                let [least, greatest] = [COMPUTED.least, COMPUTED.greatest].map(Expr::Constant);
                self.spec.items[id].range = Some(Range::new(least, greatest));
                *at_start = Some(id);
                steps.push(Step::Item(id));
            }
        }
        Ok(steps)
    }

    /// The steps that follow item `outer`.
    pub(super) fn leave(&mut self, outer: ItemId, carried: Vec<Carried>) -> Parsed<Vec<Step>> {
        let (span, mut steps) = (self.spec.items[outer].span.clone(), Vec::new());
        for Carried {
            variable,
            before,
            at_start,
        } in carried
        {
            let mut terms = vec![before];
            for Change(changed, after, added) in self.changes.clone() {
                if changed == variable && after > outer {
                    terms.push(Expr::Total(self.add_total(Op::Add, added, outer, after)));
                }
            }
            let (role, value) = (
                Role::Load(self.declaration(variable)),
                Expr::balanced(Op::Add, terms),
            );
            if let Some(id) = at_start {
                let any = Range::exactly(value.clone());
                self.spec.items[id].kind = items::computed(role, value.clone(), any).kind;
            }
            steps.push(Step::Item(self.compute(variable, role, value, &span)?));
        }
        Ok(steps)
    }

    /// Adds the `i` of `repeat i in range`, as the next item of that repeat.
    pub(super) fn round_index(&mut self, repeat: ItemId, name: Word, range: Range) -> Parsed<Step> {
        let (span, first) = (name.span.clone(), range.least.clone());
        let role = Role::Index(repeat);
        let id = self.add(
            &Some(name),
            items::computed(role, first.clone(), range.clone()),
            &span,
        )?;
        let done = Expr::Total(self.count_of(id, repeat));
        self.spec.items[id].kind =
            items::computed(role, Expr::binary(Op::Add, first, done), range).kind;
        Ok(Step::Item(id))
    }

    /// How many values an index takes: none if its range is empty.
    pub(super) fn index_count(&mut self, range: &Range) -> Expr {
        self.spec.apply_ranges();
        match self.spec.interval(&range.count()).least {
            0.. => range.count(),
            _ => Expr::binary(Op::Max, range.count(), Expr::Constant(0)),
        }
    }
}

/// `sum - term`, if `term` is one of the things that `sum` adds.
fn without_term(sum: &Expr, term: &Expr) -> Option<Expr> {
    match sum {
        _ if sum == term => Some(Expr::Constant(0)),
        Expr::Binary(op @ (Op::Add | Op::Subtract), left, right) => {
            let from_left = without_term(left, term).map(|rest| (rest, *right.clone()));
            let from_right = || {
                Some((
                    *left.clone(),
                    without_term(right, term).filter(|_| *op == Op::Add)?,
                ))
            };
            let (left, right) = from_left.or_else(from_right)?;
            Some(Expr::binary(*op, left, right))
        }
        _ => None,
    }
}
