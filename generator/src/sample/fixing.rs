//! `--set`: the spec that remains when some integers are fixed, and the bounds that they pass.

use std::sync::OnceLock;

use crate::families::TABLES;
use crate::model::{Expr, Interval, ItemId, Kind, Op, Range, Requirement, Spec, Step};
use crate::recipe::{Recipe, RecipeError};
use crate::resolve::inherit;

pub(super) struct Fixed {
    pub(super) spec: Spec,
    pub(super) lifts_budget: bool,
    exceeded: Vec<String>,
}

impl Spec {
    /// The bounds that the recipe's fixed integers pass, which sampling will ignore.
    ///
    /// It is an error if the recipe fixes an unknown name, or makes a choice that has no bearing
    /// on this spec.
    pub fn exceeded(&self, recipe: &Recipe) -> Result<Vec<String>, RecipeError> {
        let uses = self.plan().uses;
        if let Some((slot, _)) = recipe.choices.made().find(|&(slot, _)| !uses.has(slot)) {
            let (name, about) = (TABLES[slot].name, TABLES[slot].about);
            return Err(RecipeError(format!(
                "this spec has no use for `{name}`, which chooses {about}"
            )));
        }
        Ok(self.fixed(recipe)?.exceeded)
    }

    /// Each fixed integer's range becomes its value, and the old range a pair of requirements, so
    /// that the integers before it adapt. Requirements that can then never hold are dropped.
    pub(super) fn fixed(&self, recipe: &Recipe) -> Result<Fixed, RecipeError> {
        let mut spec = Spec {
            plan: OnceLock::new(),
            ..self.clone()
        };
        for (name, value) in &recipe.fixed {
            if self.integers_named(name).next().is_none() {
                let names = self.items.iter().filter_map(|item| item.name.as_deref());
                let integers = names.filter(|name| self.integers_named(name).next().is_some());
                return Err(RecipeError::unknown(
                    name,
                    "an integer of the spec",
                    integers,
                ));
            }
            self.integers_named(name)
                .for_each(|id| spec.fix(id, *value));
        }
        spec.items
            .iter_mut()
            .for_each(|item| item.interval = Interval::ANY);
        inherit(&mut spec);

        let mut exceeded = Vec::new();
        let mut lifts_budget = false;
        // The integers' own bounds, which were added last, are named first.
        let stated = self.requirements.len();
        for index in (stated..spec.requirements.len()).chain(0..stated) {
            if spec.interval(&spec.requirements[index].condition) == Interval::new(0, 0) {
                spec.requirements[index].condition = Expr::Constant(1);
                exceeded.push(spec.requirements[index].text.clone());
                lifts_budget |= spec
                    .budgets
                    .iter()
                    .any(|budget| budget.requirement == index);
                spec.budgets.retain(|budget| budget.requirement != index);
            }
        }
        Ok(Fixed {
            spec,
            lifts_budget,
            exceeded,
        })
    }

    fn fix(&mut self, id: ItemId, value: i64) {
        let value = Expr::Constant(value.into());
        let Kind::Number { range, .. } = &mut self.items[id].kind else {
            unreachable!("only integers are fixed");
        };
        let Range { least, greatest } = std::mem::replace(
            range,
            Range {
                least: value.clone(),
                greatest: value,
            },
        );
        let name = self.items[id].label();
        let bounds = [
            (
                format!("{name} >= {}", self.show(&least, 0)),
                least,
                Expr::Name(id),
            ),
            (
                format!("{name} <= {}", self.show(&greatest, 0)),
                Expr::Name(id),
                greatest,
            ),
        ];
        for (text, lower, upper) in bounds {
            let step = Step::Require(self.requirements.len());
            let condition = Expr::binary(Op::AtMost, lower, upper);
            self.requirements.push(Requirement {
                condition,
                text,
                span: self.items[id].span.clone(),
            });
            let block = match self.items[id]
                .parent
                .map(|outer| &mut self.items[outer].kind)
            {
                Some(Kind::Repeat { body, .. }) => body,
                Some(Kind::Either { branches }) => (branches.iter_mut())
                    .find(|branch| branch.contains(&Step::Item(id)))
                    .expect("an item is in its parent"),
                _ => &mut self.root,
            };
            block.push(step);
        }
    }
}
