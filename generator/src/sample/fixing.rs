//! `--set`: the spec that remains when some integers are fixed, and the bounds that they pass.

use crate::families::{TABLES, Table};
use crate::items;
use crate::model::{Expr, Interval, ItemId, Range, Requirement, Spec, Step};
use crate::recipe::{Recipe, RecipeError};

pub(super) struct Fixed {
    pub(super) spec: Spec,
    /// The text of each requirement that was dropped.
    exceeded: Vec<String>,
}

impl Spec {
    /// The bounds that the recipe's fixed integers pass, which sampling will ignore.
    ///
    /// It is an error if the recipe fixes an unknown name, or makes a choice that has no bearing
    /// on this spec.
    pub fn exceeded(&self, recipe: &Recipe) -> Result<Vec<String>, RecipeError> {
        let uses = self.plan().uses;
        if let Some((id, _)) = recipe.choices.made().find(|&(id, _)| !uses.has(id)) {
            let Table { name, about, .. } = TABLES[id];
            let cause = format!("this spec has no use for `{name}`, which chooses {about}");
            return Err(RecipeError(cause));
        }
        Ok(self.fixed(recipe)?.exceeded)
    }

    /// Each fixed integer's range becomes its value. The old range becomes two requirements, so
    /// that the integers before it adapt. Requirements that can then never hold are dropped.
    pub(super) fn fixed(&self, recipe: &Recipe) -> Result<Fixed, RecipeError> {
        let mut spec = self.uncached();
        let is_integer = |name: &&str| self.integers_named(name).next().is_some();
        for (name, value) in &recipe.fixed {
            if !is_integer(&&name[..]) {
                let names = self.items.iter().filter_map(|item| item.name.as_deref());
                let known = names.filter(is_integer);
                return Err(RecipeError::unknown(name, "an integer of the spec", known));
            }
            self.integers_named(name)
                .for_each(|id| fix(&mut spec, id, *value));
        }
        spec.items
            .iter_mut()
            .for_each(|item| item.interval = Interval::ANY);
        spec.apply_ranges();

        // The integers' own bounds were added last, and are reported first.
        let (mut exceeded, stated) = (Vec::new(), self.requirements.len());
        for index in (stated..spec.requirements.len()).chain(0..stated) {
            if spec.interval(&spec.requirements[index].condition) == Interval::FALSE {
                spec.requirements[index].condition = Expr::Constant(1);
                exceeded.push(spec.requirements[index].text.clone());
                spec.budgets.retain(|budget| budget.requirement != index);
            }
        }
        Ok(Fixed { spec, exceeded })
    }
}

fn fix(spec: &mut Spec, id: ItemId, value: i64) {
    let fixed = items::number(Range::exactly(Expr::Constant(value.into())), 0);
    let (item, own) = (&mut spec.items[id], Expr::Name(id));
    let old = std::mem::replace(&mut item.range, fixed.range).expect("an integer has a range");
    // A `one_of` must still find the value among its elements.
    if !item.is_picked {
        item.kind = fixed.kind;
    }
    let (parent, name) = (item.parent, item.label().to_owned());
    let conditions = [old.least.at_most(&own), own.at_most(&old.greatest)];
    for ((condition, end), sign) in conditions.into_iter().zip(old.ends()).zip([">=", "<="]) {
        let step = Step::Require(spec.requirements.len());
        let text = format!("{name} {sign} {}", spec.show(end, 0));
        let span = spec.items[id].span.clone();
        spec.requirements.push(Requirement {
            condition,
            text,
            span,
        });
        let blocks = parent.map(|outer| &mut spec.items[outer].blocks);
        let own = blocks
            .into_iter()
            .flatten()
            .find(|block| block.contains(&Step::Item(id)));
        own.unwrap_or(&mut spec.root).push(step);
    }
}
