//! Facts about one input: its size, the bounds that it reaches, and its trees.

use std::convert::Infallible;

use crate::decimal::decimal;
use crate::model::{Env, Expr, IndexedBy, Interval, Item, ItemId, Occurrence, Range, Spec};
use crate::model::{Measure, Op, Step, Storage, Topology, Value};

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
    /// How many whitespace-separated tokens an input has.
    pub fn tokens(&self, value: &Value) -> u64 {
        let mut tokens = 0;
        self.each(value, |at| tokens += at.tokens());
        tokens
    }

    /// The name and value of the largest length. The count of tests counts only if there is no other.
    pub fn largest_length(&self, value: &Value) -> Option<(String, u64)> {
        let size = |id: ItemId, at: usize| match self.items[id].storage {
            Storage::Text => value.len(id, at) as u64,
            _ => value.number(id, at).max(0) as u64,
        };
        let largest = |id| Some((id, (0..value.occurrences(id)).map(|at| size(id, at)).max()?));
        let sizes = self.ids().rev().filter(|&id| self.is_size(id));
        let (id, length) = sizes.filter_map(largest).max_by_key(|size| size.1)?;
        Some((bounded_name(&self.items[id]), length))
    }

    /// Each named integer, array, word length, weight column and sum budget, in an order that is
    /// the same for every input. In a group, an end that its conditions move is the moved one.
    pub fn bounds(&self, value: &Value) -> Vec<Bound> {
        let bound = |name, ends: [&Expr; 2], digits, reaches_least| Bound {
            name,
            least: self.show(ends[0], digits),
            greatest: self.show(ends[1], digits),
            reaches_least,
            reaches_greatest: false,
        };
        // For each item, a bound for each of its ranges.
        let allowed = Vec::from_iter(self.ids().map(|id| self.allowed(id)));
        let mut of_items =
            Vec::from_iter(self.items.iter().zip(&allowed).map(|(item, allowed)| {
                let ranges = reported_ranges(item);
                Vec::from_iter(ranges.iter().zip(1..).map(|(range, column)| {
                    let name = match ranges.len() {
                        1 => bounded_name(item),
                        _ => format!("{} {column}", bounded_name(item)),
                    };
                    let ([mut least, mut greatest], own) =
                        (range.ends(), self.range_interval(range));
                    let moved = [allowed.least, allowed.greatest].map(Expr::Constant);
                    if self.group.is_some() && !matches!(item.storage, Storage::Edges(_)) {
                        if allowed.least > own.least {
                            least = &moved[0];
                        }
                        if allowed.greatest < own.greatest {
                            greatest = &moved[1];
                        }
                    }
                    bound(name, [least, greatest], item.digits, false)
                }))
            }));
        let mut of_budgets = Vec::from_iter(self.budgets.iter().map(|budget| {
            let least = Expr::Constant(self.interval(&budget.sum).least);
            bound(budget.name.clone(), [&least, &budget.most], 0, true)
        }));
        let visit = |step, env: &Env| {
            if let Step::Item(id) = step {
                mark_reached(
                    &env.upcoming(self, value, id),
                    allowed[id],
                    &mut of_items[id],
                );
            }
            for (budget, bound) in self.budgets.iter().zip(&mut of_budgets) {
                if step == Step::Require(budget.requirement) {
                    let greatest = self.interval(&budget.sum).greatest;
                    let most = env.eval(value, &budget.most).map(|most| most.min(greatest));
                    bound.reaches_greatest |= env.eval(value, &budget.sum) == most;
                }
            }
            Ok(())
        };
        let Ok(()) = self.replay::<Infallible>(&self.root, value, &mut Env::new(self), visit);
        of_items.into_iter().flatten().chain(of_budgets).collect()
    }

    /// An item's interval. In a group, a condition such as `max(a) <= 9` lowers its end.
    fn allowed(&self, id: ItemId) -> Interval {
        let is_its_max = |expr: &Expr| match expr {
            Expr::Total(index) if self.totals[*index].fold == Op::Max => {
                let term = &self.totals[*index].term;
                matches!(*term, Expr::Name(of) | Expr::Measure(Measure::Max, of) if of == id)
            }
            other => matches!(*other, Expr::Measure(Measure::Max, of) if of == id),
        };
        let mut allowed = self.items[id].interval;
        for requirement in self.requirements.iter().filter(|_| self.group.is_some()) {
            if let Expr::Binary(op @ (Op::Less | Op::AtMost | Op::Equal), left, right) =
                &requirement.condition
                && let Expr::Constant(most) = **right
                && is_its_max(left)
            {
                let most = most.saturating_sub((*op == Op::Less).into());
                allowed.greatest = allowed.greatest.min(most);
            }
        }
        allowed
    }

    /// Every `tree` and `parents` in an input, in order.
    pub fn trees(&self, value: &Value) -> Vec<TreeView> {
        // For each item, the index in `views` of each of its occurrences.
        let (mut views, mut indices) = (Vec::new(), vec![Vec::new(); self.items.len()]);
        self.each(value, |at| {
            if at.item.is_tree() {
                let columns = at.item.weights.len();
                let column = |first| at.numbers().iter().copied().skip(first).step_by(columns);
                indices[at.id].push(views.len());
                views.push(TreeView {
                    vertices: at.edges().len() + 1,
                    first_label: at.item.base,
                    rooted: at.item.storage != Storage::Edges(Topology::Tree { rooted: false }),
                    edges: at.edges().to_vec(),
                    weights: (0..columns).map(|first| column(first).collect()).collect(),
                    marks: Vec::new(),
                });
            }
        });
        self.each(value, |at| {
            if let Some(by @ (IndexedBy::Vertices(of) | IndexedBy::Edges(of))) = at.item.indexed_by
                && let Some(&index) = indices[of].get(at.index_of(of))
            {
                let (view, digits) = (&mut views[index], at.item.digits);
                let letters = || at.text().iter().map(|&l| char::from(l).to_string());
                let numbers = at.numbers().iter().map(|&number| decimal(number, digits));
                match (by, at.item.storage) {
                    (IndexedBy::Vertices(_), Storage::Text) => view.marks.push(letters().collect()),
                    (IndexedBy::Vertices(_), _) => view.marks.push(numbers.collect()),
                    (_, Storage::Numbers) if digits == 0 => view.weights.push(at.numbers().into()),
                    _ => {}
                }
            }
        });
        views
    }
}

/// The ranges of an item that [`Spec::bounds`] reports.
fn reported_ranges(item: &Item) -> &[Range] {
    let is_unnamed_number = item.is_number() && item.name.is_none();
    match item.variable_range() {
        _ if item.is_picked || item.is_hidden() => &[],
        Some(range) if is_unnamed_number || range.exact().is_some() => &[],
        _ if item.range.is_some() => item.range.as_slice(),
        _ => &item.weights,
    }
}

/// What the range of an item bounds.
fn bounded_name(item: &Item) -> String {
    match item.storage {
        Storage::Text => format!("len({})", item.label()),
        Storage::Edges(_) => format!("{} weights", item.label()),
        _ => item.label().to_owned(),
    }
}

/// Notes which ends of its item's ranges an occurrence reaches.
fn mark_reached(at: &Occurrence, allowed: Interval, bounds: &mut [Bound]) {
    let ranges = reported_ranges(at.item);
    for (column, (range, bound)) in ranges.iter().zip(bounds).enumerate() {
        let (numbers, interval) = match at.item.storage {
            Storage::Text => (&[at.len() as i64][..], allowed),
            Storage::Edges(_) => (at.numbers(), at.spec.range_interval(range)),
            _ => (at.numbers(), allowed),
        };
        let ends = || {
            at.range(range)
                .map(|own| own.interval().intersect(interval))
        };
        let mut own = ends();
        for (place, &number) in numbers
            .iter()
            .skip(column)
            .step_by(ranges.len())
            .enumerate()
        {
            if at.item.index.is_some() || place == 0 && range.subset.is_some() {
                at.env.select_element(at.value, at.item, place);
                own = at
                    .env
                    .domain(at.value, range)
                    .map(|domain| domain.ends().interval());
            }
            if let Some(Interval { least, greatest }) = own {
                bound.reaches_least |= least == number.into();
                bound.reaches_greatest |= greatest == number.into();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Spec, Strictness};

    #[test]
    fn a_group_has_its_own_bounds() {
        let groups = "group small { require 2 <= n <= 3; require max(a) < 10 }";
        for (items, input) in [
            ("n: 1..99; a: ints(n, 1..1e9)", "3 9 2 2"),
            ("repeat 1 { n: 1..99; a: ints(n, 1..1e9) }", "3 9 2 2"),
        ] {
            let spec = Spec::parse(&format!("{items}\n{groups}")).unwrap();
            let spec = spec.in_group("small").unwrap();
            let value = spec.read(input.as_bytes(), Strictness::AnyWhitespace);
            let bounds = spec.bounds(&value.unwrap());
            let ends = bounds
                .iter()
                .map(|b| (&*b.least, &*b.greatest, b.reaches_greatest));
            assert_eq!(Vec::from_iter(ends), [("2", "3", true), ("1", "9", true)]);
        }
    }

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
