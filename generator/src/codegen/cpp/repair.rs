//! In a look-alike, the code that brings redrawn values back within the conditions on them.

use std::sync::Arc;

use super::code;
use super::program::Program;
use crate::model::{Element, Expr, ItemId, List, Local, Range, Step, Storage};

impl Program<'_> {
    /// Draws an element again until it is a member of its set, and meets the conditions that it is
    /// the last element of.
    pub(crate) fn repair_elements(&mut self, id: ItemId) {
        let (spec, item, name) = (self.spec, &self.spec.items[id], self.name(id));
        let list = if item.storage == Storage::Numbers {
            List::Numbers
        } else {
            List::Letters
        };
        let range = Range::new(Expr::Constant(1), Expr::Constant(i32::MAX.into()));
        let place = Arc::new(Local {
            slot: spec.locals,
            name: "i".into(),
            range,
        });
        let (row, index) = (None, Expr::Local(place.clone()));
        let own = Expr::Element(Box::new(Element {
            item: id,
            list,
            row,
            index,
        }));
        let values = item
            .number_range()
            .filter(|range| range.subset.is_some() || item.index.is_some());
        let rules = spec.block_of(id).iter().filter_map(Step::requirement);
        let rules =
            rules.filter_map(|index| decided_at(&spec.requirements[index].condition, id, &place));
        let conditions = values
            .map(|range| range.contains(&own))
            .into_iter()
            .chain(rules);
        let mut conditions =
            Vec::from_iter(conditions.filter_map(|condition| self.expression(&condition)));
        if conditions.is_empty() || !self.redraws() {
            return;
        }
        let at = code::local(&place);
        self.line(format!(
            "{{\nstd::set<ll> used;\nfor (ll {at} = 1; {at} <= (ll){name}.size(); {at}++) {{"
        ));
        if let Some(index) = &item.index {
            let first = self.expression(&index.range.least).unwrap_or("1".into());
            self.line(format!(
                "ll {0} = {first} + {at} - 1;\n(void){0};",
                code::local(index)
            ));
        }
        conditions.extend(item.distinct.then(|| "!used.count(x)".to_owned()));
        let other = format!("{name}[below({name}.size())]");
        let any = match item.number_range().and_then(|range| self.ends(range)) {
            Some(ends) => format!("tries % 2 ? {other} : between({ends})"),
            None => other,
        };
        self.line(format!(
            "ll& x = {name}[{at} - 1];
            for (int tries = 0; tries < 1000 && !({}); tries++) {{
                x = {any};
            }}
            {}}}\n}}",
            conditions.join(" && "),
            if item.distinct {
                "used.insert(x);\n"
            } else {
                ""
            },
        ));
    }

    /// The conditions that a number is the last to decide, also through the assignments after it.
    pub(super) fn conditions_on(&self, id: ItemId) -> String {
        let (spec, block) = (self.spec, self.spec.block_of(id));
        let own = block
            .iter()
            .filter_map(Step::requirement)
            .filter_map(|index| {
                let mut condition = spec.requirements[index].condition.clone();
                for later in block
                    .iter()
                    .rev()
                    .filter_map(Step::item)
                    .take_while(|&later| later > id)
                {
                    let item =
                        Some(&spec.items[later]).filter(|item| item.storage == Storage::Computed);
                    if let Some(value) = item
                        .and_then(|item| item.range.as_ref()?.exact())
                        .filter(|_| condition.size() < 64)
                    {
                        condition = condition.substitute(later, value);
                    }
                }
                self.expression(&condition)
                    .filter(|_| condition.items().iter().max() == Some(&id))
            });
        Vec::from_iter(own).join(" && ")
    }

    /// The repeat in whose rounds a condition looks up the values of this number, if one does.
    pub(super) fn history_in(&self, id: ItemId) -> Option<ItemId> {
        let looks_up = |leaf: &Expr| matches!(leaf, Expr::Element(e) if e.item == id);
        let is_used = self
            .spec
            .requirements
            .iter()
            .any(|rule| rule.condition.any_leaf(looks_up));
        self.spec.items[id]
            .parent
            .filter(|_| is_used && self.spec.items[id].is_number())
    }

    /// If a requirement makes rounds distinct: their repeat, the set of their keys, and the key.
    pub(super) fn keys_of(&self, requirement: usize) -> Option<(ItemId, String, String)> {
        let Expr::Across(across) = &self.spec.requirements[requirement].condition else {
            return None;
        };
        let (set, key) = code::keys(self.spec, across).filter(|_| self.redraws())?;
        Some((self.spec.totals[across.count].over, set, key))
    }

    /// Declares what the conditions between the rounds of a repeat need to remember.
    pub(super) fn declare_keys(&mut self, repeat: ItemId) {
        for id in self.spec.ids() {
            if self.history_in(id) == Some(repeat) {
                self.line(format!("List {}_all;", self.name(id)));
            }
        }
        for index in 0..self.spec.requirements.len() {
            if let Some((_, set, _)) = self.keys_of(index).filter(|keys| keys.0 == repeat) {
                self.line(format!("std::set<List> {set};"));
            }
        }
    }

    /// Takes the next branch of an either, if this one has a condition that is already false.
    pub(super) fn guard_branches(&mut self, id: ItemId, branches: &[Vec<Step>]) {
        let (name, count) = (self.name(id), branches.len());
        let guard = |(branch, steps): (usize, &Vec<Step>)| {
            let conditions = steps
                .iter()
                .filter_map(Step::requirement)
                .map(|index| &self.spec.requirements[index].condition);
            let known =
                conditions.filter(|condition| condition.items().iter().all(|&item| item < id));
            let all = Vec::from_iter(known.filter_map(|condition| self.expression(condition)))
                .join(" && ");
            let next = (branch + 1) % count;
            (!all.is_empty())
                .then(|| format!("if ({name} == {branch} && !({all})) {name} = {next};"))
        };
        let guards = Vec::from_iter(branches.iter().enumerate().filter_map(guard)).join("\n");
        if self.redraws() && !guards.is_empty() {
            self.line(format!(
                "for (int pass = 0; pass < 2; pass++) {{\n{guards}\n}}"
            ));
        }
    }
}

/// The part of a condition that an element at `place` decides, if that is plain to see.
fn decided_at(condition: &Expr, id: ItemId, place: &Arc<Local>) -> Option<Expr> {
    let mut indices = Vec::new();
    condition.leaves(&mut |leaf| {
        if let Expr::Element(element) = leaf
            && element.item == id
        {
            indices.push(element.row.is_none().then(|| element.index.clone()));
        }
    });
    let indices = indices.into_iter().collect::<Option<Vec<_>>>()?;
    let is_last = condition.items().into_iter().max() == Some(id);
    condition
        .part_decided_at(indices, Expr::Local(place.clone()))
        .filter(|_| is_last)
}
