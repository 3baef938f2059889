//! Figures of one input: its size, the bounds that it reaches, and its trees.

use crate::decimal::decimal;
use crate::model::{
    Env, Expr, IndexedBy, Interval, ItemId, Kind, Meaning, Range, Spec, Value, Visit,
};
use std::convert::Infallible;

/// A range in the spec, and whether an input reaches its ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bound {
    /// What is bounded: `n`, `a`, `len(s)`, `tree weights`, `sum(n)`.
    pub name: String,
    /// The lower end, as an expression.
    pub least: String,
    /// The upper end, as an expression.
    pub greatest: String,
    /// Some value equals the lower end, or the least that the rest of the spec allows. Always true
    /// of a sum, which has no lower end of its own.
    pub reaches_least: bool,
    /// Some value equals the upper end, or the greatest that the rest of the spec allows.
    pub reaches_greatest: bool,
}

/// One tree of an input, with the data that belongs to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeView {
    /// How many vertices it has.
    pub vertices: usize,
    /// What the input calls vertex 0.
    pub first_label: u32,
    /// Vertex 0 is the root.
    pub rooted: bool,
    /// In input order, with vertices counted from 0.
    pub edges: Vec<[u32; 2]>,
    /// For each weight column or per-edge array, the weight of each edge.
    pub weights: Vec<Vec<i64>>,
    /// For each per-vertex array or string, what it says of each vertex.
    pub marks: Vec<Vec<String>>,
}

impl Spec {
    /// Visits every occurrence of every item, in input order.
    pub(crate) fn each_occurrence(
        &self,
        value: &Value,
        mut visit: impl FnMut(ItemId, usize, &Env),
    ) {
        let Ok(_) = self.walk::<Infallible>(value, &mut |step, env| {
            if let Visit::Item { id, occurrence } = step {
                visit(id, occurrence, env);
            }
            Ok(())
        });
    }

    /// How many whitespace-separated tokens an input has.
    pub fn tokens(&self, value: &Value) -> u64 {
        let mut tokens = 0;
        self.each_occurrence(value, |id, occurrence, env| {
            let len = || value.len(id, occurrence) as u64;
            tokens += match &self.items[id].kind {
                Kind::Number { .. } => 1,
                Kind::Array { .. } | Kind::Permutation { .. } | Kind::Parents { .. } => len(),
                Kind::Word { .. } => len().min(1),
                Kind::Grid { rows, .. } => env.length(value, rows).unwrap_or(0).min(len()),
                kind @ (Kind::Tree { .. } | Kind::Graph(_)) => {
                    len() * (2 + kind.weights().len() as u64)
                }
                Kind::Literal(text) => text.split_ascii_whitespace().count() as u64,
                Kind::Repeat { .. } | Kind::Either { .. } => 0,
            };
        });
        tokens
    }

    /// Whether an item is one of the sizes of an input: an integer that is a length, or a word
    /// whose length is a range. The count of tests is one only if there is no other.
    pub(crate) fn is_size(&self, id: ItemId) -> bool {
        let is_length = |id: ItemId| match &self.items[id].kind {
            Kind::Word { len, .. } => len.exact().is_none(),
            _ => self.items[id].meaning == Meaning::Length,
        };
        match self.tests {
            Some(tests) if tests.count == id => !(id + 1..self.items.len()).any(is_length),
            _ => is_length(id),
        }
    }

    /// The name and value of the largest length. The count of tests counts only if there is no other.
    pub fn largest_length(&self, value: &Value) -> Option<(String, u64)> {
        let largest = |id: ItemId| match self.items[id].kind {
            Kind::Word { .. } => (0..value.occurrences(id))
                .map(|occurrence| value.len(id, occurrence) as u64)
                .max(),
            _ => value
                .all_numbers(id)
                .iter()
                .map(|&number| number.max(0) as u64)
                .max(),
        };
        let sizes = (0..self.items.len()).rev().filter(|&id| self.is_size(id));
        let (id, length) = sizes
            .filter_map(|id| Some((id, largest(id)?)))
            .max_by_key(|&(_, length)| length)?;
        Some((self.bounded_name(id), length))
    }

    /// Each named integer, array, word length, weight column and sum budget, in an order that is
    /// the same for every input.
    pub fn bounds(&self, value: &Value) -> Vec<Bound> {
        let mut bounds = Vec::new();
        // For each item: its ranges, their intervals, and where their bounds start.
        let mut watched: Vec<(&[Range], Vec<Interval>, usize)> = Vec::new();
        for (id, item) in self.items.iter().enumerate() {
            let (ranges, digits) = match &item.kind {
                Kind::Number { range, digits }
                    if item.name.is_some() && range.exact().is_none() =>
                {
                    (std::slice::from_ref(range), *digits)
                }
                Kind::Array { range, digits, .. } => (std::slice::from_ref(range), *digits),
                Kind::Word { len, .. } if len.exact().is_none() => (std::slice::from_ref(len), 0),
                kind => (kind.weights(), 0),
            };
            let has_edges = item.kind.vertices().is_some();
            let intervals = ranges.iter().map(|range| {
                if has_edges {
                    self.range_interval(range)
                } else {
                    item.interval
                }
            });
            watched.push((ranges, intervals.collect(), bounds.len()));
            bounds.extend(ranges.iter().enumerate().map(|(column, range)| {
                let name = match ranges.len() {
                    1 => self.bounded_name(id),
                    _ => format!("{} {}", self.bounded_name(id), column + 1),
                };
                let [least, greatest] =
                    [&range.least, &range.greatest].map(|end| self.show(end, digits));
                Bound {
                    name,
                    least,
                    greatest,
                    reaches_least: false,
                    reaches_greatest: false,
                }
            }));
        }
        let first_budget = bounds.len();
        bounds.extend(self.budgets.iter().map(|budget| Bound {
            name: budget.name.clone(),
            least: self.show(&Expr::Constant(self.interval(&budget.sum).least), 0),
            greatest: self.show(&budget.most, 0),
            reaches_least: true,
            reaches_greatest: false,
        }));
        let Ok(_) = self.walk::<Infallible>(value, &mut |visit, env| {
            match visit {
                Visit::Item { id, occurrence } => {
                    let (ranges, intervals, first) = &watched[id];
                    for (column, range) in ranges.iter().enumerate() {
                        let Some((least, greatest)) = env.range(value, range) else {
                            continue;
                        };
                        let (least, greatest) = (
                            intervals[column].least.max(least.into()),
                            intervals[column].greatest.min(greatest.into()),
                        );
                        let numbers = match self.items[id].kind {
                            Kind::Number { .. } => &[value.number(id, occurrence)][..],
                            Kind::Word { .. } => &[value.len(id, occurrence) as i64],
                            Kind::Array { .. } => value.numbers(id, occurrence),
                            _ => value.weights(id, occurrence),
                        };
                        let bound = &mut bounds[first + column];
                        for &number in numbers.iter().skip(column).step_by(ranges.len()) {
                            bound.reaches_least |= least == number.into();
                            bound.reaches_greatest |= greatest == number.into();
                        }
                    }
                }
                Visit::Require(index) => {
                    if let Some(position) = self
                        .budgets
                        .iter()
                        .position(|budget| budget.requirement == index)
                    {
                        let budget = &self.budgets[position];
                        let most = env
                            .eval(value, &budget.most)
                            .map(|most| most.min(self.interval(&budget.sum).greatest));
                        bounds[first_budget + position].reaches_greatest |=
                            env.eval(value, &budget.sum) == most;
                    }
                }
            }
            Ok(())
        });
        bounds
    }

    /// What the range of an item bounds.
    fn bounded_name(&self, id: ItemId) -> String {
        let item = &self.items[id];
        match item.kind {
            Kind::Word { .. } => format!("len({})", item.label()),
            Kind::Tree { .. } | Kind::Graph(_) => format!("{} weights", item.label()),
            _ => item.label().to_owned(),
        }
    }

    /// Every `tree` and `parents` in an input, in order.
    pub fn trees(&self, value: &Value) -> Vec<TreeView> {
        let mut views = Vec::new();
        // For each item, the view of each of its occurrences.
        let mut viewed: Vec<Vec<usize>> = vec![Vec::new(); self.items.len()];
        let mut data = Vec::new();
        self.each_occurrence(value, |id, occurrence, env| {
            let kind = &self.items[id].kind;
            if let Kind::Tree { .. } | Kind::Parents { .. } = kind {
                let (edges, columns) = (value.edges(id, occurrence), kind.weights().len());
                let column = |first| {
                    value
                        .weights(id, occurrence)
                        .iter()
                        .copied()
                        .skip(first)
                        .step_by(columns)
                        .collect()
                };
                viewed[id].push(views.len());
                views.push(TreeView {
                    vertices: edges.len() + 1,
                    first_label: kind.base(),
                    rooted: !matches!(kind, Kind::Tree { rooted: false, .. }),
                    edges: edges.to_vec(),
                    weights: (0..columns).map(column).collect(),
                    marks: Vec::new(),
                });
            } else if let Some(along @ (IndexedBy::Vertices(tree) | IndexedBy::Edges(tree))) =
                self.items[id].indexed_by
            {
                data.push((
                    id,
                    occurrence,
                    along,
                    if tree < id {
                        env.latest(tree)
                    } else {
                        env.next(tree)
                    },
                ));
            }
        });
        for (id, occurrence, along, tree_occurrence) in data {
            let (IndexedBy::Vertices(tree) | IndexedBy::Edges(tree)) = along;
            let Some(&view) = viewed[tree].get(tree_occurrence) else {
                continue;
            };
            let view = &mut views[view];
            let shown = |digits: u32| {
                value
                    .numbers(id, occurrence)
                    .iter()
                    .map(|&number| decimal(number, digits))
                    .collect()
            };
            match (along, &self.items[id].kind) {
                (IndexedBy::Vertices(_), Kind::Word { .. }) => view.marks.push(
                    value
                        .text(id, occurrence)
                        .iter()
                        .map(|&letter| char::from(letter).to_string())
                        .collect(),
                ),
                (IndexedBy::Vertices(_), Kind::Array { digits, .. }) => {
                    view.marks.push(shown(*digits))
                }
                (IndexedBy::Vertices(_), _) => view.marks.push(shown(0)),
                (IndexedBy::Edges(_), Kind::Array { digits: 0, .. } | Kind::Permutation { .. }) => {
                    view.weights.push(value.numbers(id, occurrence).to_vec())
                }
                (IndexedBy::Edges(_), _) => {}
            }
        }
        views
    }
}

#[cfg(test)]
mod tests {
    use crate::{Spec, Strictness};

    #[test]
    fn an_input_shows_its_size_bounds_and_trees() {
        let source = "t: 1..9; repeat t { n: 2..3; a: ints(n, 0..2*(n+1)); tree(n, weights: 1..5); string(n, \"xy\") }; require sum(n) <= 5";
        let spec = Spec::parse(source).unwrap();
        let value = spec
            .read(
                b"2  2 1 6 2 1 2 xy  3 1 2 3 1 3 1 3 2 4 yyx",
                Strictness::AnyWhitespace,
            )
            .unwrap();
        assert_eq!(spec.largest_length(&value), Some(("n".to_owned(), 3)));
        let bounds = spec.bounds(&value).into_iter();
        let bounds: Vec<_> = bounds
            .map(|b| {
                format!(
                    "{} {}..{} {} {}",
                    b.name, b.least, b.greatest, b.reaches_least, b.reaches_greatest
                )
            })
            .collect();
        assert_eq!(
            bounds,
            [
                "t 1..9 false true",
                "n 2..3 true true",
                "a 0..2*(n+1) false true",
                "tree weights 1..5 true false",
                "sum(n) 2..5 true true"
            ]
        );
        let second = &spec.trees(&value)[1];
        assert_eq!(second.edges, [[0, 2], [2, 1]]);
        assert_eq!(second.weights, [[1, 4]]);
        assert_eq!(second.marks, [["1", "2", "3"], ["y", "y", "x"]]);
    }
}
