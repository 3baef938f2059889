//! Applies what a statement or a validator claims.

use super::{Draft, Form};
use crate::facts::{ANY_WORD, Claim, Fact, Network, Property, Scope, letters};
use crate::formula::{Chain, Expr, Relation, Symbol};
use crate::layout::FieldId;

/// The kind of a field comes before its bounds, and those before conditions and structure.
fn stage(claim: &Claim, fact: &Fact) -> u8 {
    match fact {
        Fact::About(
            _,
            Property::Letters(_)
            | Property::Real(_)
            | Property::Also(_)
            | Property::Length(None, None),
        ) => 0,
        Fact::Chain(_) => 1,
        Fact::About(
            _,
            Property::Range(..) | Property::Length(..) | Property::Sign(_) | Property::OneOf(_),
        ) => 2,
        Fact::Network(Network::Tree) => 3,
        Fact::About(..) => 4,
        Fact::Network(Network::Directed) => 5,
        Fact::Network(_) => 6 + u8::from(claim.is_hint),
    }
}

impl Draft<'_> {
    /// Returns the claims that could not be applied in full.
    pub(crate) fn apply<'c>(&mut self, claims: &'c [Claim]) -> Vec<&'c Claim> {
        let each = claims
            .iter()
            .enumerate()
            .flat_map(|(at, claim)| claim.facts.iter().map(move |fact| (at, fact)));
        let mut pending = Vec::from_iter(each);
        pending.sort_by_key(|&(at, fact)| stage(&claims[at], fact));
        // One fact may need another first, as a bound does that leaves out the diagonal.
        for _ in 0..2 {
            pending.retain(|&(at, fact)| !self.apply_fact(&claims[at], fact));
        }
        let is_left = |at: usize| {
            pending
                .iter()
                .any(|(own, fact)| *own == at && !is_minor(fact))
        };
        let left = claims
            .iter()
            .enumerate()
            .filter(|&(at, claim)| !claim.is_hint && (claim.says_more || is_left(at)));
        left.map(|(_, claim)| claim).collect()
    }

    fn apply_fact(&mut self, claim: &Claim, fact: &Fact) -> bool {
        match fact {
            Fact::Chain(chain) => self.chain(claim, chain),
            Fact::Network(mark) => self.network(claim, *mark),
            Fact::About(names, Property::DistinctRows) => self.distinct_rows(claim, names),
            Fact::About(names, property) => {
                // `a_{i,1}` is only a part of a table.
                let is_part = |name: &Symbol| {
                    name.is_element() && name.subscripts.iter().any(Expr::is_constant)
                };
                if names.iter().any(|name| {
                    is_part(name) && self.lines.fields.iter().all(|field| field.symbol != *name)
                }) {
                    return false;
                }
                let mut fields =
                    Vec::from_iter(names.iter().flat_map(|name| self.fields_named(claim, name)));
                fields.retain(|&field| self.suits(field, property));
                if fields.is_empty() && names.iter().any(|name| self.is_tag(name)) {
                    return true;
                } else if fields.is_empty() {
                    fields = self.likely_subjects(claim, property);
                }
                let failed = fields
                    .iter()
                    .filter(|&&field| !self.property(claim, field, property))
                    .count();
                failed == 0 && !fields.is_empty()
            }
        }
    }

    /// Whether the name is that of a field which became the tag of an either.
    pub(super) fn is_tag(&self, name: &Symbol) -> bool {
        let mut named = (0..self.names.len())
            .filter(|&field| self.lines.fields[field].symbol.base == name.base)
            .peekable();
        named.peek().is_some() && named.all(|field| !self.lines.order.contains(&field))
    }

    /// The fields that a name in a claim is about.
    pub(super) fn fields_named(&self, claim: &Claim, name: &Symbol) -> Vec<FieldId> {
        let lines = self.lines;
        let with = |test: &dyn Fn(&Symbol, FieldId) -> bool| {
            let found = lines
                .order
                .iter()
                .copied()
                .filter(|&field| test(&lines.fields[field].symbol, field));
            Some(Vec::from_iter(found)).filter(|found| !found.is_empty())
        };
        if name.base == ANY_WORD {
            return self.latest(
                claim,
                with(&|_, field| self.is_word(field)).unwrap_or_default(),
            );
        }
        let is_general = name.is_element() || name.subscripts.is_empty();
        let mut found = with(&|own, field| {
            own == name
                && (!own.is_element() || own.subscripts.len() > 1 && lines.is_repeated(field))
        })
        .or_else(|| {
            with(&|own, field| {
                own.base == name.base
                    && (lines.is_repeated(field) && (own.is_element() || own.subscripts.is_empty())
                        || self.is_word(field))
            })
        })
        .or_else(|| {
            with(&|own, _| {
                own.base == name.base
                    && is_general
                    && !(own.subscripts.is_empty() && name.is_element())
            })
        })
        .or_else(|| {
            with(&|own, _| {
                own.base.eq_ignore_ascii_case(&name.base)
                    && (own.subscripts.len() == name.subscripts.len()
                        || own.is_element() && name.subscripts.is_empty())
                    && !name.is_index()
            })
        })
        .unwrap_or_default();
        found.retain(|&field| match (&claim.scope, &lines.places[field].branch) {
            (Some(Scope::Tag(wanted)), Some((.., tag))) => tag == wanted,
            (Some(Scope::Number(wanted)), Some((_, number, _))) => number == wanted,
            _ => true,
        });
        self.latest(claim, found)
    }

    /// Those of the fields that were declared last before the claim.
    fn latest(&self, claim: &Claim, mut fields: Vec<FieldId>) -> Vec<FieldId> {
        let place = |field: &FieldId| self.lines.fields[*field].declared_at;
        let last = claim
            .at
            .and_then(|at| fields.iter().map(place).filter(|&own| own <= at).max());
        // A remark after all kinds of query is about each.
        let is_shared =
            |field: &FieldId| self.lines.places[*field].branch.is_some() && last < claim.at;
        fields.retain(|field| last.is_none_or(|last| place(field) == last) || is_shared(field));
        fields
    }

    fn suits(&self, field: FieldId, property: &Property) -> bool {
        match property {
            Property::Letters(set) => {
                self.is_word(field)
                    || self.lines.seen[field].letters & !set == 0
                        && self.rules[field].value.high.is_empty()
                        && !self.lines.is_size(field)
            }
            Property::Length(..) => self.is_word(field) || !self.lines.is_size(field),
            Property::Holds(..) | Property::Brackets | Property::NoLeadingZero => {
                self.is_word(field)
            }
            Property::Distinct
            | Property::Sorted
            | Property::Descending
            | Property::Permutation => self.lines.is_repeated(field) && !self.lines.is_size(field),
            Property::Sign(_)
            | Property::Prime
            | Property::Remainder(_)
            | Property::Real(_)
            | Property::Range(..) => !self.is_word(field),
            _ => true,
        }
    }

    /// The fields that a property with no subject is about.
    fn likely_subjects(&self, claim: &Claim, property: &Property) -> Vec<FieldId> {
        let mut fields = self.lines.order.clone();
        fields.retain(|&field| self.suits(field, property));
        match property {
            Property::Letters(_) | Property::Length(..) => {
                fields.retain(|&field| self.is_word(field));
                let is_open = |&field: &FieldId| match property {
                    Property::Letters(_) => self.rules[field].letters == 0,
                    _ => self.length_range(field)[1].1,
                };
                let is_before = |&field: &FieldId| {
                    claim
                        .at
                        .is_none_or(|at| self.lines.fields[field].declared_at <= at)
                };
                let open = Vec::from_iter(
                    fields
                        .iter()
                        .copied()
                        .filter(|field| is_open(field) && is_before(field)),
                );
                if open.is_empty() {
                    self.latest(claim, fields)
                } else {
                    open
                }
            }
            Property::Range(_, high) => {
                let side = |field: FieldId| {
                    if high.is_some() {
                        &self.rules[field].value.high
                    } else {
                        &self.rules[field].value.low
                    }
                };
                fields.retain(|&field| side(field).is_empty());
                fields.retain(|&field| {
                    claim
                        .at
                        .is_none_or(|at| self.lines.fields[field].declared_at <= at)
                });
                self.latest(claim, fields)
            }
            Property::Also(_) => self.latest(claim, fields),
            Property::Real(_) => fields
                .into_iter()
                .filter(|&field| !self.is_integer(field))
                .collect(),
            Property::Sign(_) => self.latest(claim, fields),
            Property::Distinct
            | Property::Sorted
            | Property::Descending
            | Property::Permutation
            | Property::OneOf(_)
            | Property::Holds(..)
            | Property::Brackets
            | Property::NoLeadingZero => Some(self.latest(claim, fields))
                .filter(|fields| fields.len() == 1)
                .unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    fn property(&mut self, claim: &Claim, field: FieldId, property: &Property) -> bool {
        let rule = &mut self.rules[field];
        match property {
            // An alphabet may come in several sentences, so the samples are not asked yet.
            Property::Letters(set) => (rule.letters, rule.is_word) = (rule.letters | set, true),
            Property::Length(None, None) => rule.is_word = true,
            Property::Range(low, high) | Property::Length(low, high) => {
                let own = match property {
                    Property::Length(..) => Expr::call("len", Expr::Field(field)),
                    _ => Expr::Field(field),
                };
                let sides = [low, &Some(own), high].map(|side| side.clone().map(|expr| vec![expr]));
                let operands = Vec::from_iter(sides.into_iter().flatten());
                let relations = vec![Relation::AtMost; operands.len() - 1];
                return self.chain(
                    claim,
                    &Chain {
                        operands,
                        relations,
                        is_aside: false,
                    },
                );
            }
            _ => return self.attempt(&|draft| draft.give(field, property)),
        }
        true
    }

    /// Adds a property that needs no name looked up.
    pub(super) fn give(&mut self, field: FieldId, property: &Property) -> Option<()> {
        let (name, place) = (self.names[field].clone(), &self.lines.places[field]);
        let (is_list, is_word) = (place.list.is_some(), self.is_word(field));
        let rule = &mut self.rules[field];
        match property {
            Property::Sign(least) => rule.implied_value.low.push(Expr::Number(*least)),
            Property::OneOf(words)
                if is_word
                    && words.iter().all(|word| word.len() == 1)
                    && self.lines.seen[field].lengths > Some((1, 1)) =>
            {
                rule.letters |= letters(&words.concat());
            }
            Property::OneOf(words) => rule.one_of.clone_from(words),
            Property::Also(words) => rule.also.clone_from(words),
            Property::Real(digits) => (rule.is_real, rule.digits) = (true, digits.or(rule.digits)),
            Property::Brackets => rule.form = Some(Form::Brackets),
            Property::NoLeadingZero => rule.form = Some(Form::Digits),
            Property::Distinct | Property::Sorted | Property::Prime if is_list => {
                rule.options.insert(format!("{property:?}").to_lowercase());
            }
            Property::Prime => self.require_after_line(field, format!("prime({name})")),
            Property::Distinct => self.require_after_repeat(field, format!("distinct({name})"))?,
            Property::Sorted => self.require_after_repeat(field, format!("sorted({name})"))?,
            Property::Descending => {
                let (i, count) = (self.indices.last()?, self.text(&self.count(field)?, 0)?);
                self.require_after_repeat(
                    field,
                    format!("all({i} in 2..{count}: {name}[{i}] <= {name}[{i}-1])"),
                )?;
            }
            Property::Remainder(remainder) if !is_list => {
                self.require_after_line(field, format!("{name} % 2 == {remainder}"))
            }
            Property::Holds(letter, relation, count) => {
                let condition = format!(
                    "count({name}, {}) {relation} {count}",
                    super::bounds::alphabet(letters(&letter.to_string()))
                );
                match place.loops.last().filter(|&&id| self.table(id).is_some()) {
                    Some(_) => self.require_after_repeat(field, condition)?,
                    None => self.require_after_line(field, condition),
                }
            }
            Property::Permutation => {
                let count = self.count(field)?;
                let first = self.lines.seen[field]
                    .range
                    .map_or(1, |(least, _)| least.min(1));
                let rule = &mut self.rules[field];
                if is_list {
                    rule.form = Some(Form::Permutation(first));
                } else {
                    (rule.value.low, rule.value.high) =
                        (vec![Expr::Number(first)], vec![count.plus(first - 1)]);
                    self.give(field, &Property::Distinct)?;
                }
            }
            _ => return None,
        }
        self.notice_permutation(field);
        Some(())
    }

    /// n distinct numbers from 1 to n.
    fn notice_permutation(&mut self, field: FieldId) {
        let (rule, [(low, _), (high, is_guess)]) = (&self.rules[field], self.value_range(field));
        if let (Expr::Number(first @ 0..=1), Some(count), false) =
            (low, self.count(field), is_guess)
            && rule.options.iter().eq(["distinct"])
            && rule.also.is_empty()
            && high == count.plus(first - 1)
        {
            self.rules[field].form = Some(Form::Permutation(first));
        }
    }

    pub(super) fn require_after_line(&mut self, field: FieldId, condition: String) {
        add(&mut self.rules[field].conditions, condition);
    }

    /// After the field's list, or else after its nearest loop.
    pub(super) fn require_after_repeat(&mut self, field: FieldId, condition: String) -> Option<()> {
        let place = &self.lines.places[field];
        match place.list {
            Some(_)
                if place
                    .loops
                    .last()
                    .is_none_or(|&id| !condition.contains("][") || self.table(id).is_none()) =>
            {
                self.require_after_line(field, condition)
            }
            _ => add(&mut self.rounds[*place.loops.last()?].conditions, condition),
        }
        Some(())
    }

    pub(super) fn distinct_rows(&mut self, claim: &Claim, names: &[Symbol]) -> bool {
        let named = names
            .iter()
            .map(|name| self.fields_named(claim, name).last().copied());
        let Some(mut fields) = named.collect::<Option<Vec<_>>>() else {
            return false;
        };
        if fields.is_empty() {
            let firsts = self
                .lines
                .loops
                .iter()
                .filter(|rows| rows.columns.len() > 1)
                .map(|rows| rows.columns[0]);
            let Some(&first) = self.latest(claim, firsts.collect()).first() else {
                return false;
            };
            let columns = self
                .lines
                .loops
                .iter()
                .map(|rows| &rows.columns)
                .find(|columns| columns.contains(&first));
            fields.extend(columns.into_iter().flatten().take(2));
        }
        self.attempt(&|draft| {
            let id = *draft.lines.places[fields[0]].loops.last()?;
            if draft.ends(id).is_some_and(|ends| ends == fields[..]) {
                return draft.mark(id, Network::DistinctPairs);
            }
            let names = Vec::from_iter(fields.iter().map(|&field| &*draft.names[field])).join(", ");
            let is_in_rows = fields
                .iter()
                .all(|&field| draft.lines.places[field].list.is_none());
            is_in_rows.then(|| {
                add(
                    &mut draft.rounds[id].conditions,
                    format!("distinct({names})"),
                )
            })
        })
    }

    fn network(&mut self, claim: &Claim, mark: Network) -> bool {
        let mut loops =
            Vec::from_iter((0..self.rounds.len()).filter(|&id| self.ends(id).is_some()));
        let is_later = |id: usize| {
            claim.at.is_some_and(|at| {
                self.lines.fields[self.lines.loops[id].columns[0]].declared_at > at
            })
        };
        loops.sort_by_key(|&id| (self.rounds[id].vertices.is_none(), is_later(id)));
        let mut is_applied = false;
        for id in loops {
            let has = |mark| self.rounds[id].marks.contains(&mark);
            let is_new = !(has(mark)
                || has(Network::Tree)
                || mark == Network::NoLoops && has(Network::UnequalEnds));
            let is_marked = self.attempt(&|draft| {
                let is_doubtful = claim.is_hint
                    && is_new
                    && !matches!(mark, Network::Graph | Network::Tree | Network::Directed);
                let u = draft.lines.loops[id].columns[0];
                draft.rules[u]
                    .guesses
                    .extend(is_doubtful.then_some("the options, from the story"));
                draft.mark(id, mark)
            });
            is_applied |= is_marked;
            // Some problems have two trees. What else is said is about the first graph.
            if mark != Network::Tree && (is_marked || self.rounds[id].vertices.is_some()) {
                break;
            }
        }
        is_applied
    }
}

/// Whether a fact adds so little that its loss is not worth a remark.
fn is_minor(fact: &Fact) -> bool {
    matches!(
        fact,
        Fact::About(
            _,
            Property::Sign(_) | Property::Letters(_) | Property::Length(None, None)
        ) | Fact::Network(Network::Graph | Network::Directed)
    )
}

pub(super) fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
