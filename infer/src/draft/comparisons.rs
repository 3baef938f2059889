//! Turns a chain of comparisons into bounds where it can, and into conditions where it cannot.

use super::Draft;
use super::claims::add;
use crate::facts::{Claim, Fact, Network, Property};
use crate::formula::{Chain, Expr, Relation, Symbol};
use crate::layout::{Count, FieldId, product};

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

/// Whether these are one name with different subscripts, as `a_i` and `a_j` are.
fn are_siblings(left: &Expr, right: &Expr) -> bool {
    matches!((left, right), (Expr::Name(left), Expr::Name(right))
        if left.base == right.base && left != right && left.is_element() && right.is_element())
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

    /// Each element has this relation to every later one.
    fn order(&mut self, claim: &Claim, name: &Symbol, relation: Relation) -> bool {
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

    fn subjects(&self, claim: &Claim, expr: &Expr) -> Vec<FieldId> {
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

    /// The comparisons for which the spec language has a word.
    fn known_form(&mut self, claim: &Claim, left: &Expr, relation: Relation, right: &Expr) -> bool {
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

    fn within(&mut self, claim: &Claim, name: &Expr, members: &[Expr]) -> bool {
        matches!(members, [low, .., high] if self.bound(claim, name, low, false, 0) && self.bound(claim, name, high, true, 0))
    }

    fn condition(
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

    /// Whether `earlier` can be named at `field`, perhaps with a subscript.
    fn is_visible(&self, earlier: FieldId, field: FieldId) -> bool {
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
    fn resolve(&self, expr: &Expr, view: View) -> Option<Expr> {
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
