//! Conditions that are written after a repeat, but are checked in each of its rounds. That way an
//! error points at the round, and sampling meets the condition round by round.

use super::Resolver;
use super::elements::Operand;
use crate::items::Scope;
use crate::model::{Across, Expr, ItemId, List, Measure, Op, RoundRule, Span, Step};
use crate::model::{Storage, Term};
use crate::syntax::{Node, Parsed, fail, fail_with};

impl Resolver {
    /// `distinct(x, y)` or `sorted(x)` of items in a finished repeat. False if they are not.
    pub(super) fn across_rounds(&mut self, rule: RoundRule, call: &Node) -> Parsed<bool> {
        let Some(after) = self.last_hidden(call)? else {
            return Ok(false);
        };
        let over = self.finished_around(after, &call.span)?;
        if self.paths[over] != self.path {
            let help = "put the `require` in the same block as the repeat, after its `}`";
            return fail_with(&call.span, "this cannot be checked here", help);
        }
        let term = |node: &Node| {
            if let Some(name) = node.as_name().filter(|name| self.variable(name).is_none()) {
                let id = self.look_up(name, &node.span, Some(after))?;
                match self.spec.items[id].storage {
                    storage @ (Storage::Numbers | Storage::Text) => {
                        return Ok(Term::List(id, storage));
                    }
                    Storage::Number => return Ok(Term::Number(Expr::Name(id))),
                    _ => {}
                }
            }
            self.number(node, Some(after)).map(Term::Number)
        };
        let terms = call
            .form
            .children()
            .into_iter()
            .map(term)
            .collect::<Parsed<_>>()?;
        let (count, slot) = (self.count_of(after, over), self.spec.round_rules);
        let condition = Expr::Across(Box::new(Across {
            rule,
            terms,
            count,
            slot,
        }));
        self.spec.round_rules += 1;
        let uses_total = condition.any_leaf(|leaf| matches!(leaf, Expr::Total(_)));
        if uses_total || condition.items().into_iter().any(|id| id > after) {
            return fail(&call.span, "this may use only what is known in the round");
        }
        if let Expr::Across(across) = &condition
            && rule == RoundRule::Distinct
            && let Some(keys) = self.most_keys(&across.terms, over)
        {
            let repeat = &mut self.spec.items[over];
            let enough = repeat.lengths[0].at_most(&keys);
            repeat.constraints.push((
                enough,
                "there are too few values for all rounds to be distinct",
            ));
        }
        self.require_after(after, condition, &call.span);
        Ok(true)
    }

    /// How many keys there are at most, if each term is a number whose range is the same in every
    /// round.
    fn most_keys(&self, terms: &[Term], repeat: ItemId) -> Option<Expr> {
        let values = |term: &Term| {
            let &Term::Number(Expr::Name(id)) = term else {
                return None;
            };
            let item = Some(&self.spec.items[id]).filter(|item| item.parent == Some(repeat))?;
            let range = item
                .range
                .as_ref()
                .filter(|_| self.spec.items[repeat].is_repeat())?;
            let is_outer = |end: &&Expr| {
                end.items().iter().all(|&id| id < repeat)
                    && !end.any_leaf(|leaf| matches!(leaf, Expr::Total(_)))
            };
            range
                .ends()
                .iter()
                .all(is_outer)
                .then(|| Expr::binary(Op::Max, range.count(), Expr::Constant(0)))
        };
        terms
            .iter()
            .map(values)
            .reduce(|a, b| Some(Expr::binary(Op::Multiply, a?, b?)))?
    }

    /// `distinct` or `sorted` of one list, or of several numbers or words.
    pub(super) fn within_line(
        &mut self,
        rule: RoundRule,
        call: &Node,
        inside: Option<ItemId>,
    ) -> Parsed<Expr> {
        let arguments = call.form.children();
        if self.last_hidden(call)?.is_some() && inside.is_none() {
            let help = "give it a `require` of its own";
            return fail_with(
                &call.span,
                "a condition between rounds cannot be part of another",
                help,
            );
        }
        if let [list] = arguments[..] {
            let id = list
                .as_name()
                .map(|name| self.look_up(name, &list.span, inside));
            let is_list = |id: &ItemId| {
                matches!(
                    self.spec.items[*id].storage,
                    Storage::Numbers | Storage::Text
                )
            };
            return Ok(match (id.transpose()?.filter(is_list), rule) {
                (Some(id), RoundRule::Distinct) => {
                    let [different, all] =
                        [Measure::Different, Measure::Len].map(|m| Expr::Measure(m, id));
                    Expr::binary(Op::Equal, different, all)
                }
                (Some(id), RoundRule::Sorted) => {
                    self.over_elements(Op::And, (id, 2), |at| at(-1).at_most(&at(0)))
                }
                (None, _) => {
                    let help = "to compare the rounds of a repeat, put the `require` after its `}`";
                    return fail_with(&list.span, "this is one number, not a list", help);
                }
            });
        }
        let operands = arguments
            .iter()
            .map(|node| Ok((self.operand(node, inside)?, *node)));
        let operands: Vec<(Operand, &Node)> = operands.collect::<Parsed<_>>()?;
        let mut pairs = Vec::new();
        for (second, later) in operands.iter().enumerate().skip(1) {
            let (op, first) = match rule {
                RoundRule::Distinct => (Op::NotEqual, 0),
                RoundRule::Sorted => (Op::AtMost, second - 1),
            };
            for earlier in &operands[first..second] {
                pairs.push(self.compare(op, [earlier.clone(), later.clone()])?);
            }
        }
        Ok(Expr::balanced(Op::And, pairs))
    }

    /// If a condition indexes the numbers of a finished repeat, as `all(i in 2..n: x[i] != x[i-1])`
    /// does, each round also checks the part of it that the round decides.
    pub(super) fn check_in_rounds(&mut self, condition: &Expr, span: &Span) -> Option<()> {
        let (mut indices, mut items, mut is_plain) = (Vec::new(), Vec::new(), true);
        condition.leaves(&mut |leaf| match leaf {
            Expr::Element(element) if matches!(element.list, List::Rounds(_)) => {
                indices.push(element.index.clone());
                items.push(element.item);
            }
            Expr::Total(_) => is_plain = false,
            _ => {}
        });
        let after = *items.iter().max()?;
        let repeat = self.spec.items[after].parent?;
        let is_known = |id: ItemId| id < repeat || items.contains(&id);
        let is_own = |&id: &ItemId| self.spec.items[id].parent == Some(repeat);
        let is_beside = self.paths[repeat] == self.path;
        (is_plain
            && is_beside
            && items.iter().all(is_own)
            && condition.items().into_iter().all(is_known))
        .then_some(())?;
        let round = Expr::Round(self.count_of(after, repeat));
        self.require_after(after, condition.part_decided_at(indices, round)?, span);
        Some(())
    }

    /// Puts a requirement straight after an item of a block that has ended.
    pub(super) fn require_after(&mut self, id: ItemId, condition: Expr, span: &Span) -> usize {
        let (index, text) = (self.spec.requirements.len(), self.typed(span).to_owned());
        let step = self.add_requirement(condition, text, span);
        let &(outer, branch) = self.paths[id].last().expect("the item is in a block");
        let block = &mut self.spec.items[outer].blocks[branch];
        let place = block
            .iter()
            .take_while(|&&step| step != Step::Item(id))
            .count();
        block.insert(place + 1, step);
        index
    }
}
