//! Checks a requirement, and says where and why it fails.

use super::rules::{Checked, Violation};
use crate::model::{Env, Expr, ItemId, List, Op, RoundRule, Spec, Value};

/// The cause shows the values that broke the requirement.
#[inline]
pub(super) fn check(spec: &Spec, value: &Value, env: &Env, index: usize) -> Checked {
    let lifted = || spec.budget_of(index).filter(|_| !spec.bounded);
    if env.holds(value, &spec.requirements[index].condition)
        || lifted().is_some_and(|b| !b.exact && matches!(b.sum, Expr::Total(_)))
    {
        return Ok(());
    }
    Err(explain(spec, value, env, index).into())
}

#[cold]
fn explain(spec: &Spec, value: &Value, env: &Env, index: usize) -> Violation {
    let (rule, mut facts) = (&spec.requirements[index], Vec::new());
    let (text, mut failed) = (&rule.text, &rule.condition);
    // Each `all` has stopped with its variable at the value for which it fails.
    while let Expr::Over(all) = failed
        && all.fold == Op::And
        && let Some(at) = env.eval(value, &Expr::Local(all.local.clone()))
    {
        facts.push(format!("{} = {at}", all.local.name));
        failed = &all.body;
    }
    let is_letter = |leaf: &Expr| matches!(leaf, Expr::Element(e) if e.list == List::Letters);
    let is_negated =
        text.starts_with(['!', '(']) || text.starts_with("not") || text.starts_with("a round");
    match failed {
        _ if env.eval(value, failed).is_none() && failed.is_intricate() => {
            facts.push("an index is outside its list, or a value is undefined".to_owned())
        }
        Expr::Binary(Op::Equal | Op::NotEqual | Op::Less | Op::AtMost, left, right)
            if !is_negated && !failed.any_leaf(is_letter) =>
        {
            let sides = [&**left, right].into_iter();
            let varying = sides.filter(|side| !matches!(side, Expr::Constant(_)));
            let found =
                Vec::from_iter(varying.filter_map(|side| Some(env.eval(value, side)?.to_string())));
            facts.extend((!found.is_empty()).then(|| format!("found {}", found.join(" and "))));
        }
        Expr::Across(across) if let Some(Err(earlier)) = env.add_key(value, across) => {
            facts.push(match across.rule {
                RoundRule::Distinct => format!("round {earlier} has the same"),
                RoundRule::Sorted => "the round before has more".to_owned(),
            })
        }
        _ => {}
    }
    let shown = text.escape_debug().to_string().replace("\\\"", "\"");
    let colon = if facts.is_empty() { "" } else { ": " };
    let cause = format!("`{shown}` does not hold{colon}{}", facts.join(", "));
    let blamed = last_element(value, env, failed);
    let (item, token, byte) =
        blamed.map_or((None, 0, 0), |(id, token, byte)| (Some(id), token, byte));
    Violation {
        item,
        token,
        byte,
        cause,
    }
}

/// The item, token and byte of the last element that a condition names, if it names nothing later.
fn last_element(value: &Value, env: &Env, condition: &Expr) -> Option<(ItemId, usize, usize)> {
    let (last, mut found) = (condition.items().into_iter().max()?, None);
    if condition.any_leaf(|leaf| matches!(leaf, Expr::Over(_))) {
        return None;
    }
    condition.leaves(&mut |leaf| {
        if let Expr::Element(element) = leaf
            && element.item == last
            && let Some(place) = element.place(|index| env.eval(value, index))
            && env.element_at(value, element, place).is_some()
        {
            let width = element
                .row
                .as_ref()
                .and_then(|[_, width]| env.eval(value, width));
            let width = width.map_or(usize::MAX, |width| width as usize);
            found = found.max(match element.list {
                List::Numbers => Some((last, place, 0)),
                List::Letters => Some((last, place / width, place % width)),
                List::Rounds(_) => None,
            });
        }
    });
    found
}
