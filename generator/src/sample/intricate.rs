//! The part of the plan that is about conditions on elements, and between rounds.

use super::plan::{DeadEnd, ItemPlan, Plan};
use crate::model::{Expr, Item, ItemId, List, Measure, Op, RoundRule};
use crate::model::{Spec, Step, Storage};

impl ItemPlan {
    /// Whether a list's elements may be changed after its kind has drawn them.
    pub(super) fn is_repaired(&self) -> bool {
        !self.element_rules.is_empty() || self.measures.contains(&Measure::Different)
    }
}

/// `not all(...)` as an `any`, and `not any(...)` as an `all`.
fn opposite(expr: &Expr) -> Option<Expr> {
    let (over, fold) = match expr {
        Expr::Over(over) if over.fold == Op::And => (over, Op::Or),
        Expr::Over(over) if over.fold == Op::Or => (over, Op::And),
        _ => return None,
    };
    let body = opposite(&over.body).unwrap_or_else(|| over.body.clone().not());
    Some(Expr::over(fold, over.local.clone(), body))
}

impl Plan {
    pub(super) fn find_intricate(&mut self, spec: &Spec) {
        self.locals = spec.locals;
        let has_own_values = |item: &Item| {
            item.index.is_some() || item.range.as_ref().is_some_and(|r| r.subset.is_some())
        };
        self.is_intricate = spec
            .requirements
            .iter()
            .any(|rule| rule.condition.is_intricate())
            || spec
                .items
                .iter()
                .any(|item| item.storage == Storage::Computed || has_own_values(item));
        for (id, item) in spec.items.iter().enumerate() {
            if self.is_intricate && matches!(item.storage, Storage::Numbers | Storage::Text) {
                self.find_element_rules(spec, id, has_own_values(item));
            }
        }
        for (index, rule) in spec.requirements.iter().enumerate() {
            if let Expr::Across(across) = &rule.condition {
                let total = &spec.totals[across.count];
                let repeat = spec
                    .around(total.after)
                    .find(|&outer| spec.items[outer].is_repeat());
                let Some(repeat) = repeat else { continue };
                if across.rule == RoundRule::Distinct {
                    self.find_key_items(spec, repeat, &rule.condition);
                } else if repeat == total.over && self.is_any_order_alike(spec, repeat, index) {
                    self.items[repeat].sorted_afterwards = Some(index);
                } else {
                    self.items[repeat].ascends = true;
                }
            }
        }
    }

    pub(super) fn find_assignments(&mut self, spec: &Spec) {
        for id in spec
            .ids()
            .filter(|&id| spec.items[id].storage == Storage::Computed)
        {
            for outer in spec.around(id) {
                let is_later =
                    |&at: &usize| self.conditions[at].path.iter().all(|step| step.0 != outer);
                if self.items[id].conditions.iter().any(is_later) {
                    self.items[outer].assignments.push(id);
                }
            }
        }
    }

    /// The conditions in a list's own block that name its elements. If there are any, or if the
    /// list has gaps in its range, those on its sum and its counts are met along with them.
    fn find_element_rules(&mut self, spec: &Spec, id: ItemId, has_own_values: bool) {
        let names_element =
            |expr: &Expr| expr.any_leaf(|leaf| matches!(leaf, Expr::Element(e) if e.item == id));
        let indices = Vec::from_iter(spec.block_of(id).iter().filter_map(Step::requirement));
        let condition = |&index: &usize| &spec.requirements[index].condition;
        if !has_own_values && !indices.iter().map(condition).any(names_element) {
            return;
        }
        let rules = indices.iter().map(|index| {
            (
                self.by_elements(spec, id, condition(index)),
                DeadEnd::Requirement(*index),
            )
        });
        let mut rules = Vec::from_iter(rules.filter(|rule| names_element(&rule.0)));
        let item = &spec.items[id];
        if item.sorted && !(rules.is_empty() && item.index.is_none()) {
            let op = if item.distinct { Op::Less } else { Op::AtMost };
            let ascends = self.over(spec, id, (Op::And, 2), |at| Expr::binary(op, at(-1), at(0)));
            rules.push((ascends, DeadEnd::Item(id)));
        }
        self.items[id].element_rules = rules;
    }

    /// A condition with the sum and the counts of a list written as quantifiers, and with each
    /// `not` before a quantifier moved into it.
    fn by_elements(&mut self, spec: &Spec, id: ItemId, expr: &Expr) -> Expr {
        match expr {
            Expr::Binary(Op::Equal, inner, zero)
                if **zero == Expr::Constant(0) && matches!(**inner, Expr::Over(_)) =>
            {
                opposite(inner).unwrap_or_else(|| expr.clone())
            }
            Expr::Binary(op, left, right) => Expr::binary(
                *op,
                self.by_elements(spec, id, left),
                self.by_elements(spec, id, right),
            ),
            Expr::Measure(Measure::Sum, of) if *of == id => {
                self.over(spec, id, (Op::Add, 1), |at| at(0))
            }
            Expr::Measure(Measure::Count(letters), of) if *of == id => {
                self.over(spec, id, (Op::Add, 1), |at| {
                    let is = |&letter: &u8| {
                        Expr::binary(Op::Equal, at(0), Expr::Constant(letter.into()))
                    };
                    Expr::balanced(Op::Or, letters.as_slice().iter().map(is).collect())
                })
            }
            _ => expr.clone(),
        }
    }

    fn over(
        &mut self,
        spec: &Spec,
        id: ItemId,
        how: (Op, i128),
        term: impl FnOnce(&dyn Fn(i128) -> Expr) -> Expr,
    ) -> Expr {
        self.locals += 1;
        spec.over_elements(id, self.locals - 1, how, term)
    }

    /// The numbers and words of a repeat's own block that its key is made of.
    fn find_key_items(&mut self, spec: &Spec, repeat: ItemId, condition: &Expr) {
        let mut ids = condition.items();
        ids.retain(|&id| id > repeat && spec.items[id].storage != Storage::Computed);
        ids.sort_unstable();
        ids.dedup();
        let can_count = |&id: &ItemId| {
            spec.items[id].parent == Some(repeat) && spec.items[id].variable_range().is_some()
        };
        if ids.iter().all(can_count) {
            self.items[repeat].key_items = ids;
        }
    }

    /// Whether nothing in a repeat depends on the order of its rounds, except one requirement.
    fn is_any_order_alike(&self, spec: &Spec, repeat: ItemId, sorted: usize) -> bool {
        let is_within = |id: ItemId| (repeat + 1..self.items[repeat].end).contains(&id);
        let spans =
            |total: usize| spec.totals[total].over <= repeat && is_within(spec.totals[total].after);
        let is_ordered = |leaf: &Expr| match leaf {
            Expr::Across(across) => across.rule == RoundRule::Sorted && spans(across.count),
            Expr::Element(element) => matches!(element.list, List::Rounds(total) if spans(total)),
            _ => false,
        };
        let others = spec
            .requirements
            .iter()
            .enumerate()
            .filter(|&(index, _)| index != sorted);
        let mut exprs = others
            .map(|(_, rule)| &rule.condition)
            .chain(spec.items.iter().flat_map(Item::inputs));
        !exprs.any(|expr| expr.any_leaf(is_ordered))
            && !spec
                .ids()
                .any(|id| is_within(id) && spec.items[id].storage == Storage::Computed)
    }
}
