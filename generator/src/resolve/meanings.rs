//! Infers what items stand for: lengths, vertices, edges, positions, data of vertices, and tests.

use super::Path;
use crate::model::{Expr, IndexedBy, Item, ItemId, Meaning, Measure, Range, Spec, Step};
use crate::model::{Storage, Tests, Total};

impl Spec {
    /// Whether the spec is multi-test, and its count has a name such as `t` or `tests`. Under
    /// another name, the rounds may well be the rows of one ordinary input.
    pub fn names_its_tests(&self) -> bool {
        self.tests
            .is_some_and(|tests| is_named_like_tests(&self.items[tests.count]))
    }
}

fn is_named_like_tests(item: &Item) -> bool {
    ["t", "T", "tc", "tests", "cases"].contains(&item.label())
}

pub(super) fn assign(spec: &mut Spec, paths: &[Path]) {
    mark_lengths(spec);
    for id in spec.ids() {
        // Earlier items, nearest first, and then later ones.
        let others = (0..id).rev().chain(id + 1..spec.items.len());
        let nearby = Vec::from_iter(others.filter(|&other| paths[id].starts_with(&paths[other])));
        spec.items[id].indexed_by = indexed_by(spec, id, &nearby);
        let item = &spec.items[id];
        if let Some(range) = item.number_range().filter(|range| range.exact().is_none())
            && (item.digits, item.meaning) == (0, Meaning::Plain)
            && item.storage != Storage::Computed
            && (range.subset.is_none() && item.index.is_none())
        {
            spec.items[id].meaning = meaning(spec, range, &nearby).unwrap_or_default();
        }
    }
    for id in spec.ids().rev() {
        if let Some(first) = first_of_pair(spec, id) {
            spec.items[first].meaning = spec.items[id].meaning;
        }
    }
    spec.tests = tests(spec);
}

/// An integer that is a lower bound of a length, as `n` is in `m: n..2*n`, counts as a length too.
fn mark_lengths(spec: &mut Spec) {
    let mut followed = std::collections::BTreeSet::new();
    for id in spec.ids().rev() {
        let item = &spec.items[id];
        let of_word = item.word_range().or(item.word_lengths.as_ref());
        let of_word = of_word.into_iter().flat_map(Range::ends);
        let own = item
            .range
            .iter()
            .filter(|_| item.meaning == Meaning::Length);
        let mut lengths = Vec::new();
        for source in item
            .lengths
            .iter()
            .chain(of_word)
            .chain(own.map(|range| &range.least))
        {
            source.leaves(&mut |leaf| match *leaf {
                Expr::Name(name) => lengths.push(name),
                Expr::Total(index) => lengths.extend(spec.totals[index].term.items()),
                _ => {}
            });
        }
        while let Some(length) = lengths.pop() {
            let item = &mut spec.items[length];
            if item.is_number() {
                item.meaning = Meaning::Length;
            } else if item.storage == Storage::Computed && followed.insert(length) {
                lengths.extend(item.inputs().flat_map(Expr::items));
            }
        }
    }
}

/// `expr` minus the number of edges of an item, if that is constant.
fn past_edges(item: &Item, expr: &Expr) -> Option<i128> {
    expr.offset_from(&item.edge_count()?)
}

/// The length of an array or permutation, or the least length of a word.
fn least_len(item: &Item) -> Option<&Expr> {
    match (item.storage, &item.lengths[..]) {
        (Storage::Numbers, [len]) => Some(len),
        _ if item.is_picked || item.is_big() => None,
        _ => item.word_range().map(|len| &len.least),
    }
}

/// `expr` minus the length of an array, permutation or word, if that is constant.
fn past_len(spec: &Spec, id: ItemId, expr: &Expr) -> Option<i128> {
    let item = &spec.items[id];
    let stated = Some(least_len(item)?).filter(|_| !item.sets_length());
    stated
        .and_then(|len| expr.offset_from(len))
        .or_else(|| expr.offset_from(&Expr::Measure(Measure::Len, id)))
}

fn indexed_by(spec: &Spec, id: ItemId, nearby: &[ItemId]) -> Option<IndexedBy> {
    let len = least_len(&spec.items[id])?;
    let is_len = |count: &Expr| past_len(spec, id, count) == Some(0);
    let find =
        |test: &dyn Fn(&Item) -> bool| nearby.iter().copied().find(|&of| test(&spec.items[of]));
    let vertices = find(&|other| other.vertices().is_some_and(is_len));
    let edges = || find(&|other| is_len(len) && past_edges(other, len) == Some(0));
    vertices
        .map(IndexedBy::Vertices)
        .or_else(|| edges().map(IndexedBy::Edges))
}

fn meaning(spec: &Spec, range: &Range, nearby: &[ItemId]) -> Option<Meaning> {
    // A constant that happens to equal a size says nothing.
    range.greatest.items().first()?;
    let least = spec.interval(&range.least).least;
    // `past` is the upper end minus a count. Indices from 0 end at -1, and those from 1 at 0.
    let first_index =
        |past: i128| ((-1..=0).contains(&past) && least > past).then(|| (past + 1) as u32);
    let vertex = |&of: &ItemId| {
        let first = first_index(range.greatest.offset_from(spec.items[of].vertices()?)?)?;
        (first == spec.items[of].base).then_some(Meaning::Vertex { of })
    };
    let edge = |&of: &ItemId| {
        let first = first_index(past_edges(&spec.items[of], &range.greatest)?)?;
        let starts_there = range.least.items().len() == 1 || least == first.into();
        starts_there.then_some(Meaning::Edge { of, first })
    };
    let position = |&of: &ItemId| {
        let first = first_index(past_len(spec, of, &range.greatest)?)?;
        Some(Meaning::Position { of, first })
    };
    // In a tree counted from 0, `1..n-1` could be a vertex or an edge. It is taken for a vertex.
    nearby
        .iter()
        .find_map(vertex)
        .or_else(|| nearby.iter().find_map(edge))
        .or_else(|| nearby.iter().find_map(position))
}

/// Given `v` in `u: 1..n-1, v: u+1..n`, finds `u`. If `v` is a vertex or a position, so is `u`.
fn first_of_pair(spec: &Spec, id: ItemId) -> Option<ItemId> {
    let item = &spec.items[id];
    let (of, first_index) = match item.meaning {
        Meaning::Vertex { of } => (of, spec.items[of].base),
        Meaning::Position { of, first } => (of, first),
        _ => return None,
    };
    let range = item.variable_range()?;
    let [first] = range.least.items().try_into().ok()?;
    let other = Some(&spec.items[first]).filter(|other| other.is_number())?;
    let is_pair = range.least.offset_from(&Expr::Name(first)) == Some(1)
        && range.greatest.offset_from(&other.range.as_ref()?.greatest) == Some(1)
        && other.parent == item.parent
        && other.meaning != Meaning::Length
        && other.interval.least >= first_index.into()
        && (of < first) == (of < id);
    is_pair.then_some(first)
}

fn tests(spec: &Spec) -> Option<Tests> {
    let outer = Vec::from_iter(spec.root.iter().filter_map(Step::item));
    let [count, repeat] = outer.try_into().ok()?;
    if !spec.items[repeat].is_repeat() || spec.items[repeat].lengths != [Expr::Name(count)] {
        return None;
    }
    // Tests that depend on their count could not be split or joined.
    let body = &spec.items[repeat + 1..];
    let inner_steps = spec.blocks().skip(1).flat_map(|(_, steps)| steps);
    let conditions = inner_steps.filter_map(Step::requirement);
    let weights = body.iter().flat_map(|item| &item.weights);
    let mut expressions = body
        .iter()
        .flat_map(Item::inputs)
        .chain(weights.flat_map(Range::ends))
        .chain(spec.totals.iter().map(|total| &total.term))
        .chain(conditions.map(|index| &spec.requirements[index].condition));
    let counts_rounds = |total: &Total| total.over == repeat && total.term == Expr::Constant(1);
    let are_independent = !expressions.any(|expr| expr.items().contains(&count))
        && !spec.totals.iter().any(counts_rounds);
    let have_lengths = body.iter().any(|item| item.meaning == Meaning::Length);
    let are_tests = are_independent && (have_lengths || is_named_like_tests(&spec.items[count]));
    are_tests.then_some(Tests { count, repeat })
}
