//! Comparisons that become conditions of the spec.

use super::View;
use crate::draft::Draft;
use crate::draft::claims::add;
use crate::facts::Network;
use crate::formula::{Expr, Relation};
use crate::layout::{Count, FieldId};

impl Draft<'_> {
    pub(super) fn condition(
        &mut self,
        view: View,
        left: &Expr,
        relation: Relation,
        right: &Expr,
    ) -> Option<()> {
        let (field, lines) = (view.field, self.lines);
        let place = &lines.places[field];
        if let Some((sum, other, relation)) =
            [(left, right, relation), (right, left, relation.mirrored())]
                .into_iter()
                .find(|(sum, ..)| matches!(sum, Expr::Call("sum" | "total", _)))
        {
            return self.sum(view, sum, relation, other);
        }
        let (left, right) = (self.resolve(left, view)?, self.resolve(right, view)?);
        let is_ends = |id: &&usize| {
            self.ends(**id).is_some_and(|[u, v]| {
                [[u, v], [v, u]]
                    .iter()
                    .any(|ends| ends.map(Expr::Field) == [left.clone(), right.clone()])
            })
        };
        if let Some(&id) = place
            .loops
            .last()
            .filter(is_ends)
            .filter(|_| relation == Relation::Unequal)
        {
            return self.mark(id, Network::UnequalEnds);
        }
        let depth = if view.is_after {
            self.indices.len() - 1
        } else {
            place.loops.len().wrapping_sub(1)
        };
        let compare = |left, right| {
            Some(format!(
                "{} {} {}",
                self.text(left, depth)?,
                relation.sign(),
                self.text(right, depth)?
            ))
        };
        let text = match (&left, relation, &right) {
            (Expr::Call("tuple", own), Relation::Unequal, Expr::Call("tuple", other))
                if own.len() == other.len() =>
            {
                own.iter()
                    .zip(other)
                    .map(|(own, other)| compare(own, other))
                    .collect::<Option<Vec<_>>>()?
                    .join(" or ")
            }
            (Expr::Number(_), ..) if !relation.is_ascending() => format!(
                "{} {} {}",
                self.text(&right, depth)?,
                relation.mirrored().sign(),
                self.text(&left, depth)?
            ),
            _ => compare(&left, &right)?,
        };
        if relation.is_ascending() || relation == Relation::Equal {
            self.imply_bound(&left, &right);
        }
        if relation == Relation::Equal {
            self.imply_bound(&right, &left);
        }
        let both = Expr::Call("tuple", vec![left, right]);
        let steps = Vec::from_iter(
            both.parts()
                .into_iter()
                .map(Expr::offset)
                .filter(|(part, _)| **part == Expr::Round)
                .map(|(_, step)| step),
        );
        if !view.is_after {
            place.list.is_none().then_some(())?;
            if !steps.is_empty() {
                self.rounds[*place.loops.last()?].is_indexed = true;
            }
            self.require_after_line(field, text);
            return Some(());
        }
        let text = match steps.iter().min().zip(steps.iter().max()) {
            Some((least, most)) => {
                let last = self.text(&self.count(field)?.plus(-most), 0)?;
                format!(
                    "all({} in {}..{last}: {text})",
                    self.indices[depth],
                    1 - least
                )
            }
            None => text,
        };
        if place.list.is_none()
            && place
                .loops
                .last()
                .is_none_or(|&id| self.is_word(field) && self.table(id).is_none())
        {
            self.require_after_line(field, text);
            return Some(());
        }
        self.require_after_repeat(field, text)
    }

    /// With `n * m <= 1e6` or `n + m <= 1e6`, a size with no bound of its own has that one.
    fn imply_bound(&mut self, term: &Expr, most: &Expr) {
        let grows = |part: &&Expr| {
            matches!(
                part,
                Expr::Field(_)
                    | Expr::Number(0..)
                    | Expr::Binary('+' | '*', ..)
                    | Expr::Call("len", _)
            )
        };
        for part in term
            .parts()
            .into_iter()
            .filter(|_| term.parts().iter().all(grows))
        {
            let is_known_at = |field: FieldId| {
                let is_known = |other: &&Expr| match other {
                    Expr::Field(other) => {
                        *other != field
                            && self.lines.is_open(*other, field)
                            && self.lines.places[*other].list.is_none()
                    }
                    other => !matches!(other, Expr::Round | Expr::Call("element", _)),
                };
                most.parts().iter().all(is_known)
            };
            if !matches!(part.argument_of("len").unwrap_or(part), Expr::Field(field) if is_known_at(*field))
            {
                continue;
            }
            match (part, part.argument_of("len")) {
                (Expr::Field(field), _) => self.rules[*field].implied_value.high.push(most.clone()),
                (_, Some(Expr::Field(field))) => {
                    self.rules[*field].implied_length.high.push(most.clone())
                }
                _ => {}
            }
        }
    }

    fn sum(&mut self, view: View, sum: &Expr, relation: Relation, other: &Expr) -> Option<()> {
        let written = sum.argument_of("sum").or(sum.argument_of("total"))?;
        let field = *self
            .subjects(view.claim, written)
            .iter()
            .max_by_key(|&&field| self.lines.position(field))?;
        let (view, place) = (
            View {
                field,
                is_after: false,
                ..view
            },
            &self.lines.places[field],
        );
        let (term, other) = (self.resolve(written, view)?, self.resolve(other, view)?);
        let text = format!(
            "sum({}) {} {}",
            self.text(&term, usize::MAX)?,
            relation.sign(),
            self.text(&other, usize::MAX)?
        );
        if !relation.is_descending() {
            self.imply_bound(&term, &other);
            // Each round adds to the sum, so it bounds the number of rounds too.
            for &id in &place.loops {
                if let Count::Of(count) = &self.lines.loops[id].count {
                    self.imply_bound(count, &other);
                }
            }
        }
        let is_over_list = matches!(sum, Expr::Call("sum", _))
            && written.symbols().iter().any(|name| name.is_element());
        match place.loops.first().filter(|_| !is_over_list) {
            Some(&id) => add(&mut self.rounds[id].conditions, text),
            None => self.require_after_repeat(field, text)?,
        }
        Some(())
    }
}
