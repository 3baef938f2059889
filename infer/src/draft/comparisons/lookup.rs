//! Finds the fields that the names in a comparison mean.

use super::{View, is_index};
use crate::draft::Draft;
use crate::facts::Claim;
use crate::formula::{Expr, Symbol};
use crate::layout::{FieldId, product};

impl Draft<'_> {
    pub(super) fn subjects(&self, claim: &Claim, expr: &Expr) -> Vec<FieldId> {
        let each = expr.parts().into_iter().flat_map(|part| match part {
            Expr::Name(name) => {
                let letters = name
                    .base
                    .chars()
                    .filter(|_| name.subscripts.is_empty() && name.base.len() <= 3);
                let named = Some(self.fields_named(claim, name)).filter(|named| !named.is_empty());
                named.unwrap_or_else(|| {
                    letters
                        .flat_map(|letter| {
                            self.fields_named(claim, &Symbol::plain(&letter.to_string()))
                        })
                        .collect()
                })
            }
            Expr::Field(field) => vec![*field],
            _ => Vec::new(),
        });
        each.collect()
    }

    /// Whether `earlier` can be named at `field`, perhaps with a subscript.
    pub(super) fn is_visible(&self, earlier: FieldId, field: FieldId) -> bool {
        let (before, here) = (&self.lines.places[earlier], &self.lines.places[field]);
        let outside = before
            .loops
            .split_last()
            .map_or(&[][..], |(_, outer)| outer);
        self.lines.is_open(earlier, field)
            || self.lines.position(earlier) < self.lines.position(field)
                && before.branch.is_none()
                && here.loops.starts_with(outside)
    }

    /// The expression with its names looked up.
    pub(super) fn resolve(&self, expr: &Expr, view: View) -> Option<Expr> {
        if let Some(inner) = expr.argument_of("abs").or(expr.argument_of("len")) {
            // "The total length of n" is the sum of n.
            return Some(match self.resolve(inner, view)? {
                Expr::Field(word) if self.is_word(word) => Expr::call("len", Expr::Field(word)),
                number if expr.argument_of("len").is_some() => number,
                number => Expr::call("abs", number),
            });
        }
        match expr {
            Expr::Name(name) => self
                .resolve_name(name, view)
                .or_else(|| product(name, &|letter| self.resolve_name(letter, view))),
            Expr::Binary(operator, left, right) => {
                let both = Expr::binary(
                    *operator,
                    self.resolve(left, view)?,
                    self.resolve(right, view)?,
                );
                both.replace_names(&mut |_| None)
            }
            Expr::Call(function, parts) => Some(Expr::Call(
                function,
                parts
                    .iter()
                    .map(|part| self.resolve(part, view))
                    .collect::<Option<_>>()?,
            )),
            other => Some(other.clone()),
        }
    }

    fn resolve_name(&self, name: &Symbol, view: View) -> Option<Expr> {
        let (here, lines) = (view.field, self.lines);
        let named = self.fields_named(view.claim, name);
        let first = |field| lines.nearest_repeat(field).map(|(_, first)| first);
        if named.is_empty() {
            return is_index(view.claim, name).then_some(Expr::Round.plus(first(here)? - 1));
        }
        let field = named
            .into_iter()
            .filter(|&field| self.is_visible(field, here))
            .max_by_key(|&field| lines.position(field))?;
        let (place, own) = (&lines.places[field], &lines.fields[field].symbol);
        let is_current = |subscript: &Expr| {
            subscript.symbol().is_some_and(|letter| {
                letter.is_index() || lines.fields.iter().all(|field| field.symbol != *letter)
            })
        };
        let is_any = name.subscripts.iter().all(is_current) || own == name;
        let shares_rounds = place.loops == lines.places[here].loops
            && !place.loops.is_empty()
            && lines.places[here].list.is_none();
        let is_complete = place.list.is_some() && (field != here || view.is_after)
            || !lines.is_open(field, here)
            || view.is_after && shares_rounds;
        if is_any && !is_complete {
            return Some(Expr::Field(field));
        }
        if is_any && self.count(field) != self.count(here)
            || !(is_complete || self.is_word(field) && view.is_after)
        {
            return None;
        }
        let mut parts = vec![Expr::Field(field)];
        let default = [Expr::name("i")];
        for subscript in if name.subscripts.is_empty() {
            &default[..]
        } else {
            &name.subscripts
        } {
            // Two free indices would need two quantifiers.
            let uses_j = subscript.symbols().iter().any(|letter| letter.base == "j");
            (!uses_j || name.subscripts.len() == 1 && field != here).then_some(())?;
            parts.push(
                self.resolve(
                    subscript,
                    View {
                        is_after: false,
                        ..view
                    },
                )?
                .plus(1 - first(field).unwrap_or(1)),
            );
        }
        Some(Expr::Call("element", parts))
    }
}
