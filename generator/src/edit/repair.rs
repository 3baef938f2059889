//! Makes a requirement hold again after an edit, if a small change is enough.

use crate::model::{Builder, Expr, Meaning, Measure};

/// The requirement stands at the end of what is built.
pub(super) fn meet(built: &mut Builder, requirement: usize) -> Option<()> {
    if !built.meets(requirement) {
        balance(built, requirement).or_else(|| nudge(built, requirement))?;
    }
    Some(())
}

/// Changes an array's elements, starting from the last, until its sum is what a budget allows.
fn balance(built: &mut Builder, requirement: usize) -> Option<()> {
    let budget = built.spec.budget_of(requirement)?;
    let Expr::Measure(Measure::Sum, id) = budget.sum else {
        return None;
    };
    let bounds = built.range(built.spec.items[id].range.as_ref()?)?;
    let mut lack = built
        .eval(&budget.most)?
        .checked_sub(built.eval(&budget.sum)?)?;
    let elements = built.value.numbers_mut(id, built.env.latest(id));
    for element in elements.iter_mut().rev() {
        let changed = bounds.clamp(lack.saturating_add((*element).into()));
        lack -= i128::from(changed) - i128::from(*element);
        *element = changed;
    }
    built.env.forget_measures(id);
    (lack == 0).then_some(())
}

/// Changes the last integer that a condition names by a little. `u != v` needs this after a merge.
fn nudge(built: &mut Builder, requirement: usize) -> Option<()> {
    let condition = &built.spec.requirements[requirement].condition;
    let id = condition.items().into_iter().max()?;
    // A key that is free, or a number with the right divisors, may be further away.
    let is_quick = !condition.any_leaf(|leaf| matches!(leaf, Expr::Over(_)));
    let reach = if condition.is_intricate() && is_quick {
        32
    } else {
        2
    };
    let item =
        Some(&built.spec.items[id]).filter(|i| i.is_number() && i.meaning != Meaning::Length)?;
    let (bounds, at) = (built.range(item.range.as_ref()?)?, built.env.latest(id));
    let number = built.value.number(id, at);
    let steps = (1..=reach).flat_map(|step| [-step, step]);
    let met = steps
        .map(|step| bounds.clamp(number.saturating_add(step)))
        .chain([bounds.least, bounds.greatest])
        .any(|other| {
            built.value.all_numbers_mut(id)[at] = other;
            built.meets(requirement)
        });
    met.then_some(())
}
