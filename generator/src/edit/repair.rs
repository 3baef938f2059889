//! Brings one item back within its rules after an edit, changing as little as it can.

use std::collections::HashSet;

use super::GONE;
use crate::graph::DisjointSets;
use crate::model::{Builder, Edge, Expr, Graph, Kind, Meaning, Measure};

/// `None` if the range has too few values for distinct elements.
pub(crate) fn array(
    elements: &mut [i64],
    (least, greatest): (i64, i64),
    distinct: bool,
    sorted: bool,
) -> Option<()> {
    for element in elements.iter_mut() {
        *element = (*element).clamp(least, greatest);
    }
    if distinct {
        let mut used = HashSet::new();
        let repeated = Vec::from_iter((0..elements.len()).filter(|&at| !used.insert(elements[at])));
        let plainest = 0.clamp(least, greatest);
        let mut unused = (plainest..=greatest)
            .chain((least..plainest).rev())
            .filter(|number| !used.contains(number));
        for at in repeated {
            elements[at] = unused.next()?;
        }
    }
    if sorted {
        elements.sort_unstable();
    }
    Some(())
}

/// Replaces any numbers by their ranks from `base`; equal ones rank from left to right.
pub(crate) fn permutation(elements: &mut [i64], base: i64) {
    let mut order = Vec::from_iter(0..elements.len());
    order.sort_by_key(|&at| elements[at]);
    for (rank, at) in order.into_iter().enumerate() {
        elements[at] = base + rank as i64;
    }
}

/// Sends each element on along its cycle in `old` to the first index that is left.
pub(crate) fn splice_cycles(elements: &mut [i64], old: &[i64], base: i64, image: &[u32]) {
    let index = |number: i64| usize::try_from(number.checked_sub(base)?).ok();
    // The stretches between kept indices are disjoint, so this much is enough for a permutation.
    let mut steps = 2 * old.len();
    for element in elements {
        while let Some(at) = index(*element).filter(|&at| at < old.len().min(image.len()))
            && steps > 0
        {
            steps -= 1;
            if image[at] != GONE {
                *element = image[at].into();
                break;
            }
            *element = old[at];
        }
    }
}

/// An edge, and the index of the old edge whose weights it has.
type Sourced = (Edge, Option<usize>);

/// Exactly `wanted` edges for a tree, parents or graph: those offered that fit, and for a tree,
/// new ones that join what would fall apart.
pub(crate) fn edges(
    kind: &Kind,
    vertices: u32,
    wanted: usize,
    offered: impl Iterator<Item = Sourced>,
) -> Option<Vec<Sourced>> {
    let mut edges = Vec::with_capacity(wanted);
    match kind {
        Kind::Graph(graph) => {
            let mut allowed = simple_edges(graph);
            edges.extend(offered.filter(|&(edge, _)| allowed(edge)).take(wanted));
        }
        Kind::Parents { .. } => {
            edges.extend((1..vertices).map(|child| ([0, child], None)));
            for ([u, v], source) in offered.filter(|([u, v], _)| u != v) {
                edges[u.max(v) as usize - 1] = ([u.min(v), u.max(v)], source);
            }
        }
        _ => {
            let mut pieces = DisjointSets::new(vertices as usize);
            let joins = offered.chain((1..vertices).map(|vertex| ([0, vertex], None)));
            let useful = joins.filter(|&([u, v], _)| pieces.join(u, v).is_some());
            edges.extend(useful.take(wanted));
        }
    }
    (edges.len() == wanted).then_some(edges)
}

/// A filter that rejects the loops and repeated edges that a graph may not have.
pub(crate) fn simple_edges(graph: &Graph) -> impl FnMut(Edge) -> bool {
    let mut seen = HashSet::new();
    move |[u, v]| {
        let key = match graph.directed {
            true => [u, v],
            false => [u.min(v), u.max(v)],
        };
        (graph.loops || u != v) && (graph.multi || seen.insert(key))
    }
}

/// Makes a requirement hold at the end of what is built, if a small change does it.
pub(crate) fn meet(built: &mut Builder, requirement: usize) -> Option<()> {
    if !built.meets(requirement) {
        balance(built, requirement).or_else(|| nudge(built, requirement))?;
    }
    Some(())
}

/// Moves an array's elements, from the last, until its sum is what a budget allows.
fn balance(built: &mut Builder, requirement: usize) -> Option<()> {
    let spec = built.spec;
    let budget = (spec.budgets.iter()).find(|budget| budget.requirement == requirement)?;
    let Expr::Measure(Measure::Sum, id) = budget.sum else {
        return None;
    };
    let Kind::Array { range, .. } = &spec.items[id].kind else {
        return None;
    };
    let (least, greatest) = built.range(range)?;
    let mut lack = (built.eval(&budget.most)?).checked_sub(built.eval(&budget.sum)?)?;
    let elements = built.value.numbers_mut(id, built.env.latest(id));
    for element in elements.iter_mut().rev() {
        let wanted = lack.saturating_add((*element).into());
        let moved = wanted.clamp(least.into(), greatest.into());
        lack -= moved - i128::from(*element);
        *element = moved as i64;
    }
    (lack == 0).then_some(())
}

/// Moves the last integer that a condition names a little way, as `u != v` needs after a merge.
fn nudge(built: &mut Builder, requirement: usize) -> Option<()> {
    let spec = built.spec;
    let named = spec.requirements[requirement].condition.items();
    let id = named.into_iter().max()?;
    let Kind::Number { range, .. } = &spec.items[id].kind else {
        return None;
    };
    if spec.items[id].meaning == Meaning::Length {
        return None;
    }
    let ((least, greatest), at) = (built.range(range)?, built.env.latest(id));
    let number = built.value.number(id, at);
    let near = [-1, 1, -2, 2].map(|step| number.saturating_add(step).clamp(least, greatest));
    let mut tries = near.into_iter().chain([least, greatest]);
    let met = tries.any(|other| {
        built.value.all_numbers_mut(id)[at] = other;
        built.meets(requirement)
    });
    met.then_some(())
}
