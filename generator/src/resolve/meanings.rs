//! Works out what items stand for: lengths, vertices, edges, positions, per-vertex data, tests.

use super::Home;
use crate::model::{Expr, IndexedBy, ItemId, Kind, Meaning, Measure, Range, Spec, Step, Tests};

const TEST_COUNTS: [&str; 5] = ["t", "T", "tc", "tests", "cases"];

impl Spec {
    /// Whether the spec is multi-test, and its count has a name such as `t` or `tests`. Under
    /// another name, the rounds may well be the rows of one ordinary input.
    pub fn names_its_tests(&self) -> bool {
        self.tests
            .is_some_and(|tests| is_test_count(self, tests.count))
    }
}

fn is_test_count(spec: &Spec, id: ItemId) -> bool {
    (spec.items[id].name.as_deref()).is_some_and(|name| TEST_COUNTS.contains(&name))
}

pub(super) fn assign(spec: &mut Spec, homes: &[Home]) {
    mark_lengths(spec);
    for id in 0..spec.items.len() {
        // Earlier items, nearest first, and then later ones.
        let others = (0..id).rev().chain(id + 1..spec.items.len());
        let nearby: Vec<ItemId> = others
            .filter(|&other| homes[id].starts_with(&homes[other]))
            .collect();
        spec.items[id].indexed_by = along(spec, id, &nearby);
        if let Kind::Number { range, digits: 0 }
        | Kind::Array {
            range, digits: 0, ..
        } = &spec.items[id].kind
            && spec.items[id].meaning == Meaning::Plain
            && range.exact().is_none()
        {
            spec.items[id].meaning = meaning(spec, range, &nearby);
        }
    }
    share_meanings(spec);
    spec.tests = tests(spec);
}

/// An integer that forces a length up, as `n` does in `m: n..2*n`, counts as one too.
fn mark_lengths(spec: &mut Spec) {
    for id in (0..spec.items.len()).rev() {
        let item = &spec.items[id];
        let mut sources: Vec<&Expr> = item.kind.lengths().collect();
        if let (Kind::Number { range, .. }, Meaning::Length) = (&item.kind, item.meaning) {
            sources.push(&range.least);
        }
        let mut lengths = Vec::new();
        for source in sources {
            source.leaves(&mut |leaf| match *leaf {
                Expr::Name(name) => lengths.push(name),
                Expr::Total(index) => lengths.extend(spec.totals[index].term.items()),
                _ => {}
            });
        }
        for length in lengths {
            if matches!(spec.items[length].kind, Kind::Number { .. }) {
                spec.items[length].meaning = Meaning::Length;
            }
        }
    }
}

/// `expr` minus the number of edges of an item, if that is constant.
fn past_edges(kind: &Kind, expr: &Expr) -> Option<i128> {
    match kind {
        Kind::Graph(graph) => expr.offset_from(&graph.edges),
        _ => expr.offset_from(kind.vertices()?)?.checked_add(1),
    }
}

/// `expr` minus the length of an array, permutation or word, if that is constant.
fn past_len(spec: &Spec, id: ItemId, expr: &Expr) -> Option<i128> {
    let len = match &spec.items[id].kind {
        Kind::Array { len, .. } | Kind::Permutation { len, .. } => Some(len),
        Kind::Word { len, .. } => len.exact(),
        _ => return None,
    };
    len.and_then(|len| expr.offset_from(len))
        .or_else(|| expr.offset_from(&Expr::Measure(Measure::Len, id)))
}

fn along(spec: &Spec, id: ItemId, nearby: &[ItemId]) -> Option<IndexedBy> {
    let kind = |other: ItemId| &spec.items[other].kind;
    let same_count = |count: &Expr| past_len(spec, id, count) == Some(0);
    let vertices = nearby
        .iter()
        .find(|&&other| kind(other).vertices().is_some_and(same_count));
    vertices
        .map(|&other| IndexedBy::Vertices(other))
        .or_else(|| {
            let (Kind::Array { len, .. }
            | Kind::Permutation { len, .. }
            | Kind::Word {
                len: Range { least: len, .. },
                ..
            }) = kind(id)
            else {
                return None;
            };
            let edges = nearby
                .iter()
                .find(|&&other| same_count(len) && past_edges(kind(other), len) == Some(0));
            edges.map(|&other| IndexedBy::Edges(other))
        })
}

fn meaning(spec: &Spec, range: &Range, nearby: &[ItemId]) -> Meaning {
    // A constant that happens to equal a size says nothing.
    if range.greatest.items().is_empty() {
        return Meaning::Plain;
    }
    let least = spec.interval(&range.least).least;
    // The first index, if a range that ends `past` a count covers indices from 0 or from 1.
    let first = |past: Option<i128>| {
        past.filter(|&past| (past == -1 || past == 0) && least > past)
            .map(|past| (past + 1) as u32)
    };
    let starts_at = |first: u32| range.least.items().len() == 1 || least == first.into();
    let vertex = |&of: &ItemId| {
        let kind = &spec.items[of].kind;
        (first(range.greatest.offset_from(kind.vertices()?))? == kind.base())
            .then_some(Meaning::Vertex { of })
    };
    let edge = |&of: &ItemId| {
        let first = first(past_edges(&spec.items[of].kind, &range.greatest))?;
        starts_at(first).then_some(Meaning::Edge { of, first })
    };
    let position = |&of: &ItemId| {
        Some(Meaning::Position {
            of,
            first: first(past_len(spec, of, &range.greatest))?,
        })
    };
    // In a tree counted from 0, `1..n-1` names a vertex other than the root as well as an edge.
    (nearby.iter().find_map(vertex))
        .or_else(|| nearby.iter().find_map(edge))
        .or_else(|| nearby.iter().find_map(position))
        .unwrap_or(Meaning::Plain)
}

/// In `u: 1..n-1, v: u+1..n`, the first is a vertex because the second is.
fn share_meanings(spec: &mut Spec) {
    for id in (0..spec.items.len()).rev() {
        let item = &spec.items[id];
        let (of, first) = match item.meaning {
            Meaning::Vertex { of } => (of, spec.items[of].kind.base()),
            Meaning::Position { of, first } => (of, first),
            _ => continue,
        };
        if let Kind::Number { range, .. } = &item.kind
            && let [lower] = range.least.items()[..]
            && let Kind::Number {
                range: lower_range, ..
            } = &spec.items[lower].kind
            && range.least.offset_from(&Expr::Name(lower)) == Some(1)
            && range.greatest.offset_from(&lower_range.greatest) == Some(1)
            && spec.items[lower].parent == item.parent
            && spec.items[lower].meaning != Meaning::Length
            && spec.items[lower].interval.least >= first.into()
            && (of < lower) == (of < id)
        {
            spec.items[lower].meaning = item.meaning;
        }
    }
}

fn tests(spec: &Spec) -> Option<Tests> {
    let outer = spec.root.iter().filter_map(|step| match step {
        Step::Item(id) => Some(*id),
        Step::Require(_) => None,
    });
    let [count, repeat] = outer.collect::<Vec<_>>()[..] else {
        return None;
    };
    if !matches!(&spec.items[repeat].kind, Kind::Repeat { count: rounds, .. } if *rounds == Expr::Name(count))
    {
        return None;
    }
    let body = &spec.items[repeat + 1..];
    // Tests that depend on their number could not be split or joined.
    let outer_requirement = |index: usize| spec.root.contains(&Step::Require(index));
    let conditions = spec
        .requirements
        .iter()
        .enumerate()
        .filter(|&(index, _)| !outer_requirement(index))
        .map(|(_, requirement)| &requirement.condition);
    let ranges = body.iter().flat_map(|item| match &item.kind {
        Kind::Number { range, .. } | Kind::Array { range, .. } => std::slice::from_ref(range),
        kind => kind.weights(),
    });
    let mut expressions = (ranges.flat_map(|range| [&range.least, &range.greatest]))
        .chain(body.iter().flat_map(|item| item.kind.lengths()))
        .chain(spec.totals.iter().map(|total| &total.term))
        .chain(conditions);
    if expressions.any(|expr| expr.items().contains(&count)) {
        return None;
    }
    (is_test_count(spec, count) || body.iter().any(|item| item.meaning == Meaning::Length))
        .then_some(Tests { count, repeat })
}
