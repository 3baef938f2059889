//! Builds the input that a odometer describes, for each state of the odometer in turn.

use super::MOST_VALUES;
use super::candidates::Candidates;
use super::edges::{edge_list, edge_set};
use super::odometer::Odometer;
use super::shorter::fewest_tokens;
use crate::model::{
    Builder, Expr, Graph, Interval, ItemId, Kind, Letters, Meaning, Range, Spec, Step, Value,
};
use std::collections::BTreeMap;
use std::ops::ControlFlow;

#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    /// The largest length is exactly this.
    Size(u64),
    /// The value of each item that has a fixed one.
    Fixed(&'a [Option<i64>]),
    /// Fewer tokens than this, with trees and graphs in every labelling and order.
    Shorter(u64),
}

/// Why an input was not completed. All but the first end the listing.
pub(super) enum Halt {
    DeadEnd,
    Stopped,
    TooWide(ItemId),
    GaveUp,
}

type Built<T = ()> = Result<T, Halt>;

fn or_dead<T>(option: Option<T>) -> Built<T> {
    option.ok_or(Halt::DeadEnd)
}

fn demand(condition: bool) -> Built {
    or_dead(condition.then_some(()))
}

pub(super) struct Lister<'a> {
    spec: &'a Spec,
    goal: Goal<'a>,
    built: Builder<'a>,
    odometer: Odometer,
    pub(super) every_value: bool,
    /// Whether each item is a size.
    sizes: Vec<bool>,
    /// The last size, if it occurs at most once: the last chance to reach the goal's size.
    last_size: Option<ItemId>,
    /// For each item, the fewest tokens that follow it in its block.
    tokens_after: Vec<u64>,
    /// The largest size in this input so far.
    largest: Option<u64>,
    /// The trees in this input so far that have more than one labelling.
    trees: u32,
    /// The tokens in this input so far, and the fewest that must follow.
    tokens: u64,
    /// Elements built since the last legal input, and the most that may be.
    work: u64,
    patience: u64,
}

impl<'a> Lister<'a> {
    pub(super) fn new(spec: &'a Spec, goal: Goal<'a>, patience: u64) -> Lister<'a> {
        let ids = 0..spec.items.len();
        let sizes: Vec<bool> = ids.clone().map(|id| spec.is_size(id)).collect();
        let runs_once = |outer: ItemId| match spec.tests {
            Some(tests) if tests.repeat == outer => spec.items[tests.count].interval.least <= 1,
            _ => matches!(spec.items[outer].kind, Kind::Either { .. }),
        };
        let last_size = ids
            .clone()
            .rfind(|&id| sizes[id])
            .filter(|&id| spec.around(id).all(runs_once));
        let mut tokens_after = vec![0; ids.len()];
        let inner = spec.items.iter().flat_map(|item| match &item.kind {
            Kind::Repeat { body, .. } => std::slice::from_ref(body),
            Kind::Either { branches } => branches,
            _ => &[],
        });
        for block in inner.chain([&spec.root]) {
            let mut after = 0u64;
            for step in block.iter().rev() {
                if let Step::Item(id) = *step {
                    tokens_after[id] = after;
                    after = after.saturating_add(fewest_tokens(spec, &[*step]));
                }
            }
        }
        Lister {
            spec,
            goal,
            built: Builder::new(spec),
            odometer: Odometer::default(),
            every_value: true,
            sizes,
            last_size,
            tokens_after,
            largest: None,
            trees: 0,
            tokens: 0,
            work: 0,
            patience,
        }
    }

    /// Visits each legal input, with the work that it took to find.
    pub(super) fn run(&mut self, visit: &mut dyn FnMut(&Value, u64) -> ControlFlow<()>) -> Built {
        let start = self.built.env.clone();
        loop {
            self.built.rewind(&start);
            (self.largest, self.trees, self.tokens) = (None, 0, 0);
            match self.block(&self.spec.root) {
                Ok(()) if matches!(self.goal, Goal::Size(size) if self.largest.unwrap_or(1) != size) =>
                    {}
                Ok(()) if visit(&self.built.value, std::mem::take(&mut self.work)).is_break() => {
                    return Err(Halt::Stopped);
                }
                Ok(()) | Err(Halt::DeadEnd) => {}
                Err(halt) => return Err(halt),
            }
            if !self.odometer.advance() {
                return Ok(());
            }
        }
    }

    /// Accounts for tokens and elements before they are built.
    fn spend(&mut self, tokens: u64, elements: u64) -> Built {
        self.tokens = self.tokens.saturating_add(tokens);
        demand(!matches!(self.goal, Goal::Shorter(limit) if self.tokens >= limit))?;
        self.work = self.work.saturating_add(elements);
        if self.work > self.patience {
            Err(Halt::GaveUp)
        } else {
            Ok(())
        }
    }

    fn length(&self, expr: &Expr) -> Built<u64> {
        or_dead(self.built.length(expr))
    }

    fn block(&mut self, steps: &'a [Step]) -> Built {
        for &step in steps {
            self.work += 1;
            match step {
                Step::Require(index) => demand(self.built.meets(index))?,
                Step::Item(id) => {
                    self.spend(self.tokens_after[id], 0)?;
                    self.item(id)?;
                    self.tokens = self.tokens.saturating_sub(self.tokens_after[id]);
                }
            }
        }
        Ok(())
    }

    fn item(&mut self, id: ItemId) -> Built {
        let kind = &self.spec.items[id].kind;
        match kind {
            Kind::Number { range, .. } => {
                self.spend(1, 0)?;
                let number = self.number(id, range)?;
                self.built.value.push_number(id, number);
            }
            Kind::Array {
                len,
                range,
                distinct,
                sorted,
                ..
            } => {
                let len = self.length(len)?;
                self.spend(len, len)?;
                let candidates = match len {
                    0 => Candidates::Few(Vec::new()),
                    _ => self.candidates(
                        id,
                        range,
                        self.spec.items[id].interval,
                        if *distinct { len.max(2) } else { 2 },
                    )?,
                };
                self.array(id, len, &candidates, *distinct, *sorted)?;
            }
            Kind::Permutation { len, base } => {
                let (len, least) = (self.length(len)?, i64::from(*base));
                self.spend(len, len)?;
                self.array(
                    id,
                    len,
                    &Candidates::All {
                        least,
                        greatest: least + len as i64 - 1,
                    },
                    true,
                    false,
                )?;
            }
            Kind::Word { len, letters } => {
                let len = self.number(id, len)? as u64;
                self.spend(len.min(1), len)?;
                self.text(id, len, letters);
            }
            Kind::Grid {
                rows,
                columns,
                letters,
            } => {
                let rows = self.length(rows)?;
                let cells = rows.saturating_mul(self.length(columns)?);
                self.spend(rows.min(cells), rows.max(cells))?;
                self.text(id, cells, letters);
            }
            Kind::Tree { vertices, .. }
            | Kind::Parents { vertices, .. }
            | Kind::Graph(Graph { vertices, .. }) => self.edges(id, self.length(vertices)?)?,
            Kind::Literal(text) => self.spend(text.split_ascii_whitespace().count() as u64, 0)?,
            Kind::Repeat { count, body } => {
                let (rounds, each) = (self.length(count)?, fewest_tokens(self.spec, body));
                self.spend(rounds.saturating_mul(each), rounds)?;
                self.built.number(id, rounds as i64);
                return (0..rounds).try_for_each(|_| {
                    self.tokens = self.tokens.saturating_sub(each);
                    self.block(body)
                });
            }
            Kind::Either { branches } => {
                let branch = or_dead(self.odometer.choose(branches.len() as u64))?;
                self.built.number(id, branch as i64);
                return self.block(&branches[branch as usize]);
            }
        }
        self.built.pass(id);
        Ok(())
    }

    /// The part of a range that lies in an interval.
    fn limits(&self, range: &Range, interval: Interval) -> Built<(i64, i64)> {
        let (least, greatest) = or_dead(self.built.range(range))?;
        let (least, greatest) = (
            interval.least.max(least.into()),
            interval.greatest.min(greatest.into()),
        );
        or_dead((least <= greatest).then_some((least as i64, greatest as i64)))
    }

    /// A number, or the length of a word.
    fn number(&mut self, id: ItemId, range: &Range) -> Built<i64> {
        let item = &self.spec.items[id];
        let (least, greatest) = self.limits(range, item.interval)?;
        let only = |number: i64| {
            or_dead(
                (least..=greatest)
                    .contains(&number)
                    .then_some(Candidates::All {
                        least: number,
                        greatest: number,
                    }),
            )
        };
        let counts_tests = self.spec.tests.is_some_and(|tests| tests.count == id);
        let candidates = match self.goal {
            Goal::Fixed(fixed) if let Some(number) = fixed[id] => only(number)?,
            Goal::Fixed(_) | Goal::Size(_) if counts_tests => {
                let count = least.max(1).min(greatest);
                // If the count is the only size, no input of another size is listed.
                self.every_value &= !(self.sizes[id]
                    && matches!(self.goal, Goal::Size(size) if size != count as u64
                        && (least as u64..=greatest as u64).contains(&size)));
                only(count)?
            }
            Goal::Size(size) if self.sizes[id] => {
                let most = size.min(i64::MAX as u64) as i64;
                if size > 0 && self.last_size == Some(id) && self.largest != Some(size) {
                    only(most)?
                } else {
                    demand(least <= most)?;
                    Candidates::All {
                        least,
                        greatest: greatest.min(most),
                    }
                }
            }
            // A number that occurs once costs less to vary than an element does.
            _ => self.candidates(
                id,
                range,
                item.interval,
                if item.parent == self.spec.tests.map(|tests| tests.repeat) {
                    4
                } else {
                    2
                },
            )?,
        };
        let number = candidates.simplest(or_dead(self.odometer.choose(candidates.len()))?);
        if self.sizes[id] {
            self.largest = self.largest.max(Some(number.max(0) as u64));
        }
        Ok(number)
    }

    /// The values to try. If the range is too wide, they include the `run` nearest zero.
    fn candidates(
        &mut self,
        id: ItemId,
        range: &Range,
        interval: Interval,
        run: u64,
    ) -> Built<Candidates> {
        let (least, greatest) = self.limits(range, interval)?;
        let all = Candidates::All { least, greatest };
        match self.goal {
            Goal::Fixed(_) if all.len() > MOST_VALUES => Err(Halt::TooWide(id)),
            Goal::Size(size) => {
                // A range that grows with the input, as that of a vertex does, is listed whole.
                let grows = self.spec.items[id].meaning != Meaning::Plain
                    || !matches!(
                        (&range.least, &range.greatest),
                        (Expr::Constant(_), Expr::Constant(_))
                    );
                if all.len() <= run + 3 || grows && all.len() / 2 <= size {
                    return Ok(all);
                }
                self.every_value = false;
                Ok(Candidates::telling(least, greatest, run))
            }
            _ => Ok(all),
        }
    }

    fn array(
        &mut self,
        id: ItemId,
        len: u64,
        candidates: &Candidates,
        distinct: bool,
        sorted: bool,
    ) -> Built {
        demand(!distinct || len == 0 || len <= candidates.len())?;
        let odometer = &mut self.odometer;
        or_dead(self.built.value.push_numbers(id, |numbers| {
            if sorted {
                return odometer.ascend(len, candidates.len(), distinct, |index| {
                    numbers.push(candidates.ascending(index))
                });
            }
            // A shuffle of the candidates, of which only the places that were swapped are stored.
            let mut swapped = BTreeMap::new();
            for place in 0..len {
                let first = if distinct { place } else { 0 };
                let mut index = first + odometer.choose(candidates.len() - first)?;
                if distinct {
                    let displaced = swapped.remove(&place).unwrap_or(place);
                    index = if index == place {
                        displaced
                    } else {
                        swapped.insert(index, displaced).unwrap_or(index)
                    };
                }
                numbers.push(candidates.simplest(index));
            }
            Some(())
        }))
    }

    fn text(&mut self, id: ItemId, len: u64, letters: &Letters) {
        let telling;
        let mut letters = letters.as_slice();
        if let (Goal::Size(_), 1.., &[first, second, _, _, _, .., last]) = (self.goal, len, letters)
        {
            telling = [first, second, last];
            letters = &telling;
            self.every_value = false;
        }
        let choices = (0..len).filter_map(|_| self.odometer.choose(letters.len() as u64));
        self.built.value.push_text(id, |text| {
            text.extend(choices.map(|index| letters[index as usize]))
        });
    }

    /// A tree, parents or graph on `n` vertices.
    fn edges(&mut self, id: ItemId, n: u64) -> Built {
        let kind = &self.spec.items[id].kind;
        let m = match kind {
            Kind::Graph(graph) => {
                let (m, (fewest, most)) = (self.length(&graph.edges)?, graph.edge_limits(n));
                demand(n <= i32::MAX as u64 && fewest <= m && m <= most)?;
                m
            }
            _ => or_dead(n.checked_sub(1))?,
        };
        let tokens = m.saturating_mul(if matches!(kind, Kind::Parents { .. }) {
            1
        } else {
            2 + kind.weights().len() as u64
        });
        self.spend(tokens, tokens)?;
        let ranges = if m == 0 { &[] } else { kind.weights() };
        let columns = ranges
            .iter()
            .map(|range| self.candidates(id, range, Interval::ANY, 2))
            .collect::<Built<Vec<_>>>()?;
        let (odometer, labelled) = (&mut self.odometer, matches!(self.goal, Goal::Shorter(_)));
        or_dead(self.built.value.push_edges(id, |edges, weights| {
            match kind {
                Kind::Parents { .. } if labelled => {
                    for child in 1..n {
                        edges.push([odometer.choose(child)? as u32, child as u32]);
                    }
                }
                _ if labelled => edge_list(odometer, kind, n, m, edges)?,
                Kind::Graph(graph) => edge_set(odometer, graph, n, m, edges)?,
                _ => odometer
                    .shape(n as u32, !matches!(kind, Kind::Tree { rooted: false, .. }))
                    .push_edges(edges),
            }
            for candidates in (0..m).flat_map(|_| &columns) {
                weights.push(candidates.simplest(odometer.choose(candidates.len())?));
            }
            Some(())
        }))?;
        let Builder { value, env, .. } = &self.built;
        let Kind::Graph(graph) = kind else {
            // Two shapes say nothing of how the vertices of one tree match those of the other.
            self.trees += u32::from(n > 2);
            self.every_value &= self.trees < 2;
            return Ok(());
        };
        demand(self.spec.check_next(value, env, id).is_ok())?;
        let edges = value.edges(id, env.next(id));
        self.every_value &= edges
            .iter()
            .all(|&[u, v]| [u, v] == edges[0] && (graph.directed || u == v));
        Ok(())
    }
}
