//! Narrows a draft until it rejects the inputs that are known to be illegal.

use super::{Draft, accepts};
use crate::facts::{Network, Property};
use crate::formula::Expr;
use crate::layout::FieldId;

use hackwood_generator::Spec;

type Change = Box<dyn Fn(&mut Draft) -> Option<()>>;

/// More changes than this would only be fitted to the examples.
const MOST_CHANGES: usize = 8;
const QUICKLY_READ: usize = 300;

impl Draft<'_> {
    /// Each step takes the likeliest change that rejects the most of them.
    pub(crate) fn narrow(&mut self, illegal: &[&str]) {
        for _ in 0..MOST_CHANGES {
            let Some(spec) = self.spec() else { return };
            let left = Vec::from_iter(illegal.iter().filter(|input| accepts(&spec, input)));
            if left.is_empty() {
                return;
            }
            // Few changes help, so the long samples are read only for those.
            let mut quick = self.clone();
            quick.samples = &self.samples[..self
                .samples
                .iter()
                .take_while(|sample| sample.len() <= QUICKLY_READ)
                .count()];
            let count = |spec: &Spec| left.iter().filter(|input| !accepts(spec, input)).count();
            let mut best = None;
            for (field, change) in self.narrowings() {
                let most = best.as_ref().map_or(0, |(most, _)| *most);
                let helpful = quick
                    .changed(&change)
                    .filter(|(_, spec)| count(spec) > most);
                let Some((mut draft, spec)) = helpful.and_then(|_| self.changed(&change)) else {
                    continue;
                };
                let rejected = count(&spec);
                if rejected > most {
                    draft.rules[field]
                        .guesses
                        .insert("{} is narrowed, to leave out an input that was refused");
                    best = Some((rejected, draft));
                }
                if rejected == left.len() {
                    break;
                }
            }
            let Some((_, draft)) = best else { return };
            *self = draft;
        }
    }

    /// All that may hold for every legal input, with the least costly first.
    fn narrowings(&self) -> Vec<(FieldId, Change)> {
        let mut all: Vec<(u8, FieldId, Change)> = Vec::new();
        for id in 0..self.rounds.len() {
            use Network::*;
            for mark in [
                UnequalEnds,
                Tree,
                NoLoops,
                NoMulti,
                Connected,
                DistinctPairs,
                Acyclic,
            ] {
                all.extend(self.ends(id).map(|[u, _]| {
                    (
                        2,
                        u,
                        Box::new(move |draft: &mut Draft| draft.mark(id, mark)) as Change,
                    )
                }));
            }
        }
        for id in 0..self.rounds.len() {
            let change = move |draft: &mut Draft| {
                draft
                    .mark(id, Network::Directed)
                    .and(draft.mark(id, Network::Acyclic))
            };
            all.extend(
                self.ends(id)
                    .map(|[u, _]| (2, u, Box::new(change) as Change)),
            );
        }
        for &field in &self.lines.order {
            let seen = &self.lines.seen[field];
            let mut add = |rank, change: Change| all.push((rank, field, change));
            let (is_word, letters) = (self.is_word(field), seen.letters);
            let bound = move |is_high: bool, end: Expr| -> Change {
                Box::new(move |draft| {
                    let rule = &mut draft.rules[field];
                    let bounds = if is_word {
                        &mut rule.length
                    } else {
                        &mut rule.value
                    };
                    (if is_high {
                        &mut bounds.high
                    } else {
                        &mut bounds.low
                    })
                    .push(end.clone());
                    Some(())
                })
            };
            if let Some((least, most)) = if is_word { seen.lengths } else { seen.range } {
                (0..=least.min(4)).for_each(|low| add(0, bound(false, Expr::Number(low))));
                add(5, bound(false, Expr::Number(least)));
                add(4, bound(true, Expr::Number(super::bounds::round_up(most))));
                add(4, bound(true, Expr::Number(most)));
            }
            for other in self.scalars_before(field) {
                for (is_high, step) in [(true, 0), (false, 0), (true, -1), (false, 1), (false, -1)]
                {
                    add(
                        1 + 2 * u8::from(!is_high && self.is_size(other) && !self.is_size(field)),
                        bound(is_high, Expr::Field(other).plus(step)),
                    );
                }
                let condition = format!("{} != {}", self.names[other], self.names[field]);
                add(
                    3,
                    Box::new(move |draft| {
                        let _: () = draft.require_after_line(field, condition.clone());
                        Some(())
                    }),
                );
            }
            let properties = [
                Property::Distinct,
                Property::Sorted,
                Property::Remainder(0),
                Property::Remainder(1),
                Property::Prime,
            ];
            for property in properties
                .into_iter()
                .chain(is_word.then_some(Property::Brackets))
            {
                add(3, Box::new(move |draft| draft.give(field, &property)));
            }
            if is_word {
                add(
                    3,
                    Box::new(move |draft| {
                        let _: () = draft.rules[field].letters = letters;
                        Some(())
                    }),
                );
                for letter in (b'!'..=b'~')
                    .filter(|letter| letters >> letter & 1 == 1 && letters.count_ones() <= 6)
                {
                    for relation in [">=", "=="] {
                        add(
                            3,
                            Box::new(move |draft| {
                                draft.give(field, &Property::Holds(letter.into(), relation, 1))
                            }),
                        );
                    }
                }
            }
        }
        all.sort_by_key(|(rank, ..)| *rank);
        all.into_iter()
            .map(|(_, field, change)| (field, change))
            .collect()
    }
}
