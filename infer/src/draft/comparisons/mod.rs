//! Turns a chain of comparisons into bounds where it can, and into conditions where it cannot.

mod conditions;
mod forms;
mod lookup;

use super::Draft;
use super::claims::add;
use crate::facts::{Claim, Fact};
use crate::formula::{Chain, Expr, Relation, Symbol};
use crate::layout::FieldId;

/// Where names are looked up.
#[derive(Clone, Copy)]
struct View<'c> {
    claim: &'c Claim,
    /// The last field that may be named.
    field: FieldId,
    /// Whether the field's own list or rounds are complete, so that each element can be named.
    is_after: bool,
}

/// The letters that a claim uses as subscripts, and `i` and `j`.
fn is_index(claim: &Claim, name: &Symbol) -> bool {
    let chains = claim.facts.iter().filter_map(|fact| match fact {
        Fact::Chain(chain) => Some(chain),
        _ => None,
    });
    let mut subscripts = chains
        .flat_map(Chain::expressions)
        .flat_map(Expr::symbols)
        .flat_map(|own| &own.subscripts);
    name.is_index() || subscripts.any(|subscript| subscript.symbol() == Some(name))
}

impl Draft<'_> {
    /// Whether all of it was applied.
    pub(super) fn chain(&mut self, claim: &Claim, chain: &Chain) -> bool {
        let mut chain = chain.clone();
        for term in chain.operands.iter_mut().flatten() {
            let mut measured = |name: &Symbol| {
                let word = self
                    .lines
                    .fields
                    .iter()
                    .find(|field| field.length_name.as_ref() == Some(name));
                Some(word.map_or(Expr::Name(name.clone()), |word| {
                    Expr::call("len", Expr::Name(word.symbol.clone()))
                }))
            };
            *term = term.replace_names(&mut measured).unwrap_or(Expr::Dots);
        }
        let is_free = |name: &Symbol| {
            is_index(claim, name) && self.lines.fields.iter().all(|field| field.symbol != *name)
        };
        let names = Vec::from_iter(chain.expressions().flat_map(Expr::symbols));
        let is_about_indices = names.iter().any(|name| is_free(name))
            && names.iter().all(|name| name.subscripts.is_empty());
        if is_about_indices || names.iter().any(|name| self.is_tag(name)) {
            return true;
        }
        let mut is_whole = self.take_out_dots(claim, &mut chain);
        if !chain
            .relations
            .iter()
            .any(|relation| relation.is_ascending())
        {
            chain.operands.reverse();
            chain.relations = chain
                .relations
                .iter()
                .rev()
                .map(|relation| relation.mirrored())
                .collect();
        }
        // A far operand bounds only what a nearer one could not.
        let mut bounded: Vec<(&Expr, bool)> = Vec::new();
        for distance in 1..chain.operands.len().min(9) {
            for (start, between) in chain.relations.windows(distance).enumerate() {
                let gap = between
                    .iter()
                    .filter(|relation| **relation == Relation::Less)
                    .count() as i128;
                let passes = |relation: &Relation| {
                    relation.is_ascending()
                        || matches!(relation, Relation::Equal | Relation::Unequal)
                };
                let is_order = between.iter().all(passes)
                    && between.iter().any(|relation| relation.is_ascending());
                for left in &chain.operands[start] {
                    for right in &chain.operands[start + distance] {
                        let mut is_done = false;
                        for (own, other, is_high) in [(left, right, true), (right, left, false)] {
                            let is_wanted =
                                is_order && (distance == 1 || !bounded.contains(&(own, is_high)));
                            if is_wanted && self.bound(claim, own, other, is_high, gap) {
                                bounded.push((own, is_high));
                                is_done = true;
                            }
                        }
                        is_whole &=
                            is_done || distance > 1 || self.pair(claim, left, between[0], right);
                    }
                }
            }
        }
        is_whole
    }

    /// Replaces `a_1 < a_2 < … < a_n` by `a_i`, and notes the order. Returns whether that worked.
    fn take_out_dots(&mut self, claim: &Claim, chain: &mut Chain) -> bool {
        let Some(dots) = chain.operands.iter().position(|list| *list == [Expr::Dots]) else {
            return true;
        };
        let name_at = |at: usize| chain.operands.get(at)?.first()?.symbol();
        let Some(name) = name_at(dots.wrapping_sub(1)).cloned() else {
            return false;
        };
        let is_own = |at: &usize| name_at(*at).is_some_and(|own| own.base == name.base);
        let (first, last) = (
            dots - (0..dots).rev().take_while(is_own).count(),
            dots + (dots + 1..).take_while(is_own).count(),
        );
        let mut is_whole = last > dots && self.order(claim, &name, chain.relations[dots - 1]);
        for edge in [first.wrapping_sub(1), last] {
            if chain.relations.get(edge) == Some(&Relation::Equal) {
                is_whole &= self.pair(
                    claim,
                    &chain.operands[edge][0],
                    Relation::Equal,
                    &chain.operands[edge + 1][0],
                );
                chain.relations[edge] = if chain.relations[dots - 1].is_ascending() {
                    Relation::AtMost
                } else {
                    Relation::AtLeast
                };
            }
        }
        chain
            .operands
            .splice(first..=last, [vec![name.any_element()]]);
        chain.relations.drain(first..last);
        is_whole
    }

    /// Makes `other` a bound of the fields that `own` names, `gap` away from them.
    fn bound(&mut self, claim: &Claim, own: &Expr, other: &Expr, is_high: bool, gap: i128) -> bool {
        let (own, offset) = own.offset();
        let inner = own.argument_of("abs").or(own.argument_of("len"));
        if !matches!(inner.unwrap_or(own), Expr::Name(_) | Expr::Field(_)) {
            return false;
        }
        let mut is_set = false;
        for field in self.subjects(claim, inner.unwrap_or(own)) {
            let view = View {
                claim,
                field,
                is_after: false,
            };
            let is_itself = self.resolve(inner.unwrap_or(own), view) == Some(Expr::Field(field));
            let other = self
                .resolve(other, view)
                .filter(|other| is_itself && !other.parts().contains(&&Expr::Field(field)));
            let other = match other {
                // Thousands, in some countries.
                Some(Expr::Decimal(text)) if self.is_integer(field) && text.ends_with(".000") => {
                    text.replace('.', "")
                        .parse()
                        .map_or(Expr::Decimal(text), Expr::Number)
                }
                Some(other) => other,
                None => continue,
            };
            let is_length =
                own.argument_of("len").is_some() || inner.is_some() && self.is_word(field);
            let is_real = !self.is_word(field) && !self.is_integer(field);
            let gap = if is_real {
                0
            } else if is_high {
                -gap
            } else {
                gap
            };
            let end = other.plus(gap - offset);
            let is_set_here = self.attempt(&|draft| {
                let rule = &mut draft.rules[field];
                rule.is_word |= is_length;
                let bounds = if is_length {
                    &mut rule.length
                } else {
                    &mut rule.value
                };
                if inner.is_some() && !is_length {
                    add(
                        &mut bounds.low,
                        Some(end.clone().negated()).filter(|_| is_high)?,
                    );
                }
                add(
                    if is_high {
                        &mut bounds.high
                    } else {
                        &mut bounds.low
                    },
                    end.clone(),
                );
                Some(())
            });
            is_set |= is_set_here
                || inner.is_some() && !is_high && end.constant().is_some_and(|least| least <= 0);
        }
        is_set
    }

    /// One comparison that is no bound.
    fn pair(&mut self, claim: &Claim, left: &Expr, relation: Relation, right: &Expr) -> bool {
        let measured = |term: &Expr| match term.argument_of("len") {
            Some(Expr::Name(name)) => self.fields_named(claim, name).pop().map(Expr::Field),
            other => other.cloned(),
        };
        let is_plain = left.is_constant() && right.is_constant()
            || measured(left).is_some() && measured(left) == measured(right);
        if is_plain || self.known_form(claim, left, relation, right) {
            return true;
        }
        let is_exact = |draft: &mut Draft, own, other| {
            let mut both = draft.clone();
            let holds = [true, false]
                .into_iter()
                .all(|is_high| both.bound(claim, own, other, is_high, 0));
            holds
                .then(|| (draft.rules, draft.keeps_rows) = (both.rules, both.keeps_rows))
                .is_some()
        };
        if relation == Relation::Equal
            && (is_exact(self, left, right) || is_exact(self, right, left))
        {
            return true;
        }
        let both = Expr::Call("tuple", vec![left.clone(), right.clone()]);
        let mut anchors = self.subjects(claim, &both);
        anchors.sort_by_key(|&field| self.lines.position(field));
        anchors.dedup();
        // It follows the last field that it names. Each kind of query may have such a field.
        let is_last = |&field: &FieldId| {
            anchors
                .iter()
                .all(|&other| other == field || !self.is_visible(field, other))
        };
        let anchors = Vec::from_iter(anchors.iter().copied().filter(is_last));
        let applied = anchors.into_iter().filter(|&field| {
            let condition = |is_after| {
                move |draft: &mut Draft| {
                    draft.condition(
                        View {
                            claim,
                            field,
                            is_after,
                        },
                        left,
                        relation,
                        right,
                    )
                }
            };
            self.attempt(&condition(false)) || self.attempt(&condition(true))
        });
        applied.count() > 0
    }
}
