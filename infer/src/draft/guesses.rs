//! What the samples suggest about the fields of which nothing was stated.

use super::Draft;
use super::bounds::round_up;
use super::claims::add;
use crate::facts::{Network, Property};
use crate::formula::Expr;
use crate::layout::FieldId;

impl Draft<'_> {
    pub(crate) fn guess(&mut self) {
        let open = |draft: &Draft| {
            Vec::from_iter(
                draft
                    .lines
                    .order
                    .iter()
                    .copied()
                    .filter(|&field| draft.is_open(field)),
            )
        };
        open(self)
            .into_iter()
            .for_each(|field| self.guess_word(field));
        (0..self.rounds.len()).for_each(|id| _ = self.guess_edges(id));
        for field in open(self) {
            if self.is_integer(field) {
                self.guess_number(field);
            }
        }
    }

    /// Whether nothing stated limits the field from above.
    fn is_open(&self, field: FieldId) -> bool {
        let rule = &self.rules[field];
        let is_end = |id: &usize| {
            self.rounds[*id].vertices.is_some()
                && self.ends(*id).is_some_and(|ends| ends.contains(&field))
        };
        let ends = if self.is_word(field) {
            self.length_range(field)
        } else {
            self.value_range(field)
        };
        ends[1].1
            && rule.one_of.is_empty()
            && rule.form.is_none()
            && !self.lines.places[field].loops.last().is_some_and(is_end)
    }

    /// The single integers that are known at a field, in reading order.
    pub(super) fn scalars_before(&self, field: FieldId) -> Vec<FieldId> {
        let lines = self.lines;
        let is_scalar = |&other: &FieldId| {
            other != field
                && lines.is_open(other, field)
                && lines.places[other].list.is_none()
                && self.is_integer(other)
                && !lines.is_test_count(other)
        };
        lines.order.iter().copied().filter(is_scalar).collect()
    }

    /// `what` is the comment, with `{}` for the field's name.
    pub(super) fn suppose(
        &mut self,
        field: FieldId,
        what: &'static str,
        change: &dyn Fn(&mut Draft) -> Option<()>,
    ) -> bool {
        self.attempt(&|draft| {
            draft.rules[field].guesses.insert(what);
            change(draft)
        })
    }

    fn guess_word(&mut self, field: FieldId) {
        let seen = &self.lines.seen[field];
        let (shortest, longest) = seen.lengths.unwrap_or_default();
        // A number is a word of digits only on good evidence.
        let is_alone = self
            .lines
            .order
            .iter()
            .filter(|&&other| self.lines.places[other].line == self.lines.places[field].line)
            .count()
            == 1;
        let may_be_word = longest >= 3
            && is_alone
            && self.lines.places[field].list.is_none()
            && seen.is_integer()
            && !self.lines.is_size(field);
        if seen.range.is_some_and(|(_, most)| most > i64::MAX.into()) && seen.is_integer() {
            (self.rules[field].is_word, self.rules[field].form) = (true, Some(super::Form::Digits));
        }
        if !self.is_word(field) && !may_be_word {
            return;
        }
        let mut sizes = self.scalars_before(field);
        // In a grid, the width is likelier to be the size that is not the height.
        sizes.sort_by_key(|&size| self.count(field) == Some(Expr::Field(size)));
        let lengths = sizes
            .iter()
            .map(|&size| Expr::Field(size))
            .chain(sizes.iter().map(|&size| Expr::Field(size).plus(-1)));
        let is_sized = longest > 1
            && Vec::from_iter(lengths).into_iter().any(|length| {
                self.suppose(field, "the length of {}", &|draft| {
                    let rule = &mut draft.rules[field];
                    (rule.is_word, rule.length.low, rule.length.high) =
                        (true, vec![length.clone()], vec![length.clone()]);
                    Some(())
                })
            });
        let words = seen
            .few_words()
            .filter(|words| seen.count >= 2 * words.len() as u64 && shortest > 1);
        if let Some(words) =
            words.filter(|_| !is_sized && self.is_word(field) && self.rules[field].letters == 0)
        {
            self.suppose(field, "the words of {}", &|draft| {
                draft.give(field, &Property::OneOf(words.to_vec()))
            });
        } else if seen.letters == crate::facts::letters("()") && seen.count > 1 {
            self.suppose(field, "{} is balanced", &|draft| {
                draft.give(field, &Property::Brackets)
            });
        }
    }

    fn guess_edges(&mut self, id: usize) -> Option<()> {
        let [u, v] = self.ends(id)?;
        let edges = self.lines.seen[u].count;
        let is_plain = self.rounds[id]
            .marks
            .iter()
            .all(|mark| *mark == Network::Graph);
        let is_stated = self.rounds[id].vertices.is_some();
        let is_tree = edges >= 2
            && (is_plain || !is_stated)
            && self.suppose(u, "a tree", &|draft| draft.mark(id, Network::Tree));
        if is_tree || is_stated {
            return None;
        }
        // Rows after a list or a tree are more often queries than edges.
        let is_first = self.rounds.iter().all(|rounds| rounds.vertices.is_none());
        let follows_list = self
            .lines
            .order
            .iter()
            .take_while(|&&field| field != u)
            .any(|&field| self.lines.places[field].list.is_some() || self.is_word(field));
        let is_ordered = self.changed(&|draft| draft.not_below(v, u)).is_some();
        (self.is_open(v) && edges >= 3 && is_first && !(follows_list && is_ordered))
            .then_some(())?;
        let mut graph = self.clone();
        graph
            .suppose(u, "a graph", &|draft| draft.mark(id, Network::NoLoops))
            .then_some(())?;
        if !graph.attempt(&|draft| draft.mark(id, Network::NoMulti)) {
            graph.attempt(&|draft| {
                draft
                    .mark(id, Network::Directed)
                    .and(draft.mark(id, Network::NoMulti))
            });
        }
        graph.attempt(&|draft| draft.mark(id, Network::Connected));
        *self = graph;
        None
    }

    pub(super) fn not_below(&mut self, field: FieldId, other: FieldId) -> Option<()> {
        self.rules[field].value.low.push(Expr::Field(other));
        Some(())
    }

    /// From `first` up to the bound.
    fn within_size(&mut self, field: FieldId, first: i128, high: Expr) -> Option<()> {
        let rule = &mut self.rules[field];
        rule.implied_value.low.push(Expr::Number(first));
        rule.value.high.push(high);
        Some(())
    }

    fn guess_number(&mut self, field: FieldId) {
        let (lines, seen) = (self.lines, &self.lines.seen[field]);
        let Some((least, most)) = seen.range else {
            return;
        };
        let (place, first) = (&lines.places[field], least.min(1));
        if lines.is_size(field) {
            if let (Some(&id), 1000..) = (place.loops.first(), most) {
                let condition = format!("sum({}) <= {}", self.names[field], round_up(most));
                self.suppose(field, "the sum of {}", &|draft| {
                    let _: () = add(&mut draft.rounds[id].conditions, condition.clone());
                    Some(())
                });
            }
            return;
        }
        if place.list.is_some() && seen.later >= 2 {
            let is_parents = self
                .count(field)
                .is_some_and(|count| count.offset().1 == -1)
                && first >= 0
                && self.suppose(field, "{} holds parents", &|draft| {
                    draft.within_size(field, first, Expr::Round.plus(first - 1))
                });
            if is_parents
                || self.suppose(field, "{} is a permutation", &|draft| {
                    draft.give(field, &Property::Permutation)
                })
            {
                return;
            }
        }
        // A few values that come again and again are kinds, and no size bounds them.
        if most <= 3
            && i128::from(seen.count) >= 3 * (most + 1) - 4
            && place.list.is_none()
            && seen.count > 4
        {
            return;
        }
        let mut sizes = self.scalars_before(field);
        sizes.retain(|&size| {
            self.is_size(size)
                && lines.seen[size]
                    .range
                    .is_some_and(|(_, size)| size <= 4 * most + 4)
        });
        // The count of a field's own rows bounds it less often than another size does.
        sizes.sort_by_key(|&size| self.count(field) == Some(Expr::Field(size)));
        for size in sizes.into_iter().filter(|_| first >= 0) {
            let highs = [Expr::Field(size).plus(first - 1), Expr::Field(size)];
            if highs.iter().any(|high| {
                self.suppose(field, "the range of {}", &|draft| {
                    draft.within_size(field, first, high.clone())
                })
            }) {
                break;
            }
        }
        let before = self
            .scalars_before(field)
            .pop()
            .filter(|&other| lines.places[other].line == place.line && !self.is_size(other));
        if let (Some(other), None, 3..) = (before, &place.list, seen.count)
            && self.value_range(other)[1].0 == self.value_range(field)[1].0
        {
            self.suppose(field, "the range of {}", &|draft| {
                draft.not_below(field, other)
            });
        }
        // Only what is unlikely to be chance.
        let is_in_list = place.list.is_some()
            || place
                .loops
                .last()
                .is_some_and(|&id| lines.loops[id].columns == [field])
                && !lines.blocks.len().eq(&2);
        let is_sorted = is_in_list
            && seen.later >= 7
            && self.suppose(field, "{} is sorted", &|draft| {
                draft.give(field, &Property::Sorted)
            });
        if is_sorted || is_in_list && i128::from(seen.later * seen.rounds) >= 8 * (most - least + 1)
        {
            self.suppose(field, "{} is distinct", &|draft| {
                draft.give(field, &Property::Distinct)
            });
        }
    }
}
