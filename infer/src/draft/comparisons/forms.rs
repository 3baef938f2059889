//! Comparisons for which the spec language has a word, such as `sorted` or `symmetric`.

use crate::draft::Draft;
use crate::facts::{Claim, Network, Property};
use crate::formula::{Expr, Relation, Symbol};
use crate::layout::FieldId;

/// Whether these are one name with different subscripts, as `a_i` and `a_j` are.
fn are_siblings(left: &Expr, right: &Expr) -> bool {
    matches!((left, right), (Expr::Name(left), Expr::Name(right))
        if left.base == right.base && left != right && left.is_element() && right.is_element())
}

impl Draft<'_> {
    /// The comparisons for which the spec language has a word.
    pub(super) fn known_form(
        &mut self,
        claim: &Claim,
        left: &Expr,
        relation: Relation,
        right: &Expr,
    ) -> bool {
        let give = |draft: &mut Draft,
                    name: &Expr,
                    change: &dyn Fn(&mut Draft, FieldId) -> Option<()>| {
            let fields = name
                .symbol()
                .map(|name| draft.fields_named(claim, name))
                .unwrap_or_default();
            !fields.is_empty()
                && draft.attempt(&|draft| fields.iter().try_for_each(|&field| change(draft, field)))
        };
        let option = |text: String| {
            move |draft: &mut Draft, field: FieldId| {
                draft.table(*draft.lines.places[field].loops.last()?)?;
                draft.rules[field].options.insert(text.clone());
                Some(())
            }
        };
        match (left, relation, right) {
            (Expr::Name(own), _, Expr::Name(other)) if are_siblings(left, right) => {
                match (&own.subscripts[..], &other.subscripts[..]) {
                    ([a, b], [c, d]) if relation == Relation::Equal && (a, b) == (d, c) => {
                        give(self, left, &option("symmetric".into()))
                    }
                    ([.., own_place], [.., other_place]) => {
                        let ((own_index, own_step), (other_index, other_step)) =
                            (own_place.offset(), other_place.offset());
                        let is_forward = match own_index == other_index {
                            true if relation == Relation::Unequal
                                || own_step.abs_diff(other_step) != 1 =>
                            {
                                return false;
                            }
                            true => own_step < other_step,
                            false => {
                                own_index.symbol().map(|it| &it.base)
                                    < other_index.symbol().map(|it| &it.base)
                            }
                        };
                        self.order(
                            claim,
                            own,
                            if is_forward {
                                relation
                            } else {
                                relation.mirrored()
                            },
                        )
                    }
                    _ => false,
                }
            }
            (Expr::Number(value), Relation::Equal, Expr::Name(name)) if matches!(&name.subscripts[..], [a, b] if a == b && name.is_element()) => {
                give(self, right, &option(format!("diagonal: {value}")))
            }
            (
                Expr::Call("tuple" | "set", own),
                Relation::Unequal,
                Expr::Call("tuple" | "set", other),
            ) if own.len() == other.len() => {
                let names = Vec::from_iter(own.iter().filter_map(Expr::symbol).cloned());
                let is_straight = own
                    .iter()
                    .zip(other)
                    .all(|(own, other)| are_siblings(own, other));
                let is_crossed = own
                    .iter()
                    .zip(other.iter().rev())
                    .all(|(own, other)| are_siblings(own, other));
                let is_unordered =
                    is_crossed || is_straight && matches!(left, Expr::Call("set", _));
                match is_unordered {
                    true => give(self, &own[0], &|draft, field| {
                        draft.mark(*draft.lines.places[field].loops.last()?, Network::NoMulti)
                    }),
                    false => is_straight && self.distinct_rows(claim, &names),
                }
            }
            (Expr::Call("set", members), Relation::In, name)
            | (name, Relation::In, Expr::Call("set", members)) => {
                let word = |member: &Expr| match member {
                    Expr::Text(text) => Some(text.clone()),
                    Expr::Name(letter) if self.fields_named(claim, letter).is_empty() => {
                        Some(letter.base.clone())
                    }
                    other => other.constant().map(|value| value.to_string()),
                };
                match members.iter().map(word).collect() {
                    Some(words) => give(self, name, &|draft, field| {
                        draft.give(field, &Property::OneOf(Vec::clone(&words)))
                    }),
                    None => members.contains(&Expr::Dots) && self.within(claim, name, members),
                }
            }
            (Expr::Call("interval", ends), Relation::In, name)
            | (name, Relation::In, Expr::Call("interval", ends)) => self.within(claim, name, ends),
            _ => false,
        }
    }

    /// Each element has this relation to every later one.
    pub(super) fn order(&mut self, claim: &Claim, name: &Symbol, relation: Relation) -> bool {
        let properties: &[Property] = match relation {
            Relation::AtMost => &[Property::Sorted],
            Relation::Less => &[Property::Sorted, Property::Distinct],
            Relation::AtLeast => &[Property::Descending],
            Relation::Greater => &[Property::Descending, Property::Distinct],
            Relation::Unequal => &[Property::Distinct],
            _ => return false,
        };
        let fields = name
            .any_element()
            .symbol()
            .map(|any| self.fields_named(claim, any))
            .unwrap_or_default();
        !fields.is_empty()
            && self.attempt(&|draft| {
                fields.iter().try_for_each(|&field| {
                    properties
                        .iter()
                        .try_for_each(|property| draft.give(field, property))
                })
            })
    }

    fn within(&mut self, claim: &Claim, name: &Expr, members: &[Expr]) -> bool {
        matches!(members, [low, .., high] if self.bound(claim, name, low, false, 0) && self.bound(claim, name, high, true, 0))
    }
}
