//! What trees and graphs share: lines that each hold an edge and its weights.

use super::kind::*;
use crate::families::{Arity, Direction, EdgeOrder, Labels, Order, Root, Shape, Values};
use crate::graph::{DisjointSets, Edge, MOST_VERTICES};
use crate::model::Topology;

/// An item made of such lines. Takes `base` and `weights` from the arguments.
pub(super) fn item(
    kind: impl Kind,
    topology: Topology,
    lengths: Vec<Expr>,
    arguments: &mut Arguments,
) -> Parsed<Item> {
    let (base, weights) = (arguments.base()?, arguments.weights()?);
    let count = lengths.get(1).cloned().unwrap_or(lengths[0].plus(-1));
    Ok(Item {
        storage: Storage::Edges(topology),
        lengths,
        base,
        tokens_each: 2 + weights.len() as u64,
        own_lines: true,
        constraints: Vec::from_iter(weights.iter().map(|range| drawable(&count, range))),
        weights,
        ..item_of(kind)
    })
}

/// The numbers of vertices and of edges that an occurrence must have.
pub(super) fn counts(at: &Occurrence) -> Checked<(u64, u64)> {
    let [n] = rules::lengths(at)?;
    let cause = match at.item.graph() {
        _ if n > MOST_VERTICES => {
            format!("{n} vertices are more than the limit of {MOST_VERTICES}")
        }
        None if n == 0 => "a tree needs at least one vertex".to_owned(),
        None => return Ok((n, n - 1)),
        Some(graph) => match (rules::lengths(at)?, graph.edge_counts(n).into_inner()) {
            ([_, m], (fewest, _)) if m < fewest => format!("{m} edges cannot connect {n} vertices"),
            ([_, m], (_, most)) if m > most => {
                format!("{m} edges are too many: with {n} vertices, this graph has at most {most}")
            }
            ([_, m], _) => return Ok((n, m)),
        },
    };
    violation(0, cause)
}

pub(super) fn read(reader: &mut Reader, id: ItemId) -> Scanned {
    let (n, m) = reader.locate(reader.scanner.at, counts(&reader.built.upcoming(id)))?;
    let item = &reader.built.spec.items[id];
    let (base, columns, room) = (item.base, item.weights.len(), reader.reserve(m)?);
    let scanner = &mut reader.scanner;
    reader.built.value.push_edges(id, |edges, weights| {
        edges.reserve(room);
        weights.reserve(scanner.room(m.saturating_mul(columns as u64)));
        for number in 1..m + 1 {
            let mut edge = [0; 2];
            for end in &mut edge {
                let before = scanner.at;
                let label = scanner.number(0, &|| format!("a vertex (edge {number} of {m})"))?;
                let vertex = label.wrapping_sub(base.into()) as u64;
                if vertex >= n {
                    return fault(scanner.find_token(before, 0), bad_vertex(label, n, base));
                }
                *end = vertex as u32;
            }
            edges.push(edge);
            for _ in 0..columns {
                weights.push(scanner.number(0, &|| format!("a weight (edge {number} of {m})"))?);
            }
            scanner.end_line()?;
        }
        Ok(())
    })
}

fn bad_vertex(label: i64, vertices: u64, base: u32) -> String {
    let last = vertices as i64 + i64::from(base) - 1;
    format!("vertex {label} is outside {base}..{last}")
}

/// Checks the counts, labels and weights. Returns the number of vertices.
pub(super) fn check(at: &Occurrence) -> Checked<usize> {
    let (Item { base, weights, .. }, (n, m)) = (at.item, counts(at)?);
    rules::length_is(at, at.len(), m)?;
    let (ends, tokens) = (at.edges().as_flattened(), at.item.tokens_each as usize);
    if let Some(end) = ends.iter().position(|&vertex| u64::from(vertex) >= n) {
        let label = i64::from(ends[end]) + i64::from(*base);
        return violation(end / 2 * tokens + end % 2, bad_vertex(label, n, *base));
    }
    for (column, range) in weights.iter().enumerate() {
        let bounds = at.range(range);
        for (edge, line) in at.numbers().chunks_exact(weights.len()).enumerate() {
            let token = edge * tokens + 2 + column;
            rules::is_member(at, line[column], range, token, || "the weight".into())?;
            rules::in_range(line[column], bounds, 0, token, || "the weight".into())?;
        }
    }
    Ok(n as usize)
}

/// The violation of the edge at `index`.
pub(super) fn blame(at: &Occurrence, index: usize, fault: &str) -> Checked {
    let [u, v] = at.edges()[index].map(|vertex| vertex + at.item.base);
    let token = index * at.item.tokens_each as usize;
    violation(token, format!("the edge {u} {v} {fault}"))
}

pub(super) fn check_ascending(at: &Occurrence) -> Checked {
    let descending = at.edges().iter().position(|[u, v]| u > v);
    descending.map_or(Ok(()), |index| {
        blame(at, index, "has its greater vertex first")
    })
}

/// An edge, turned around if it must be `ascending` and is not.
pub(super) fn turned([u, v]: Edge, ascending: bool) -> Edge {
    if ascending && u > v { [v, u] } else { [u, v] }
}

/// Checks that there is no cycle. `edges` are those of `at`, perhaps renumbered to lie below `n`.
pub(super) fn check_forest(at: &Occurrence, edges: &[Edge], n: usize) -> Checked {
    let Some(index) = DisjointSets::new(n).join_until_cycle(edges) else {
        return Ok(());
    };
    let (before, [u, v]) = (&edges[..index], edges[index]);
    let fault = match before.contains(&[u, v]) || before.contains(&[v, u]) {
        _ if u == v => "is a loop",
        true => "occurs twice",
        false => "closes a cycle",
    };
    blame(at, index, fault)
}

pub(super) fn choices(item: &Item) -> Vec<usize> {
    let mut choices = vec![Shape::ID, Arity::ID, Root::ID, Labels::ID];
    if item.own_lines {
        choices.extend([EdgeOrder::ID, Direction::ID]);
    }
    if !item.weights.is_empty() {
        choices.extend([Values::ID, Order::ID]);
    }
    choices
}

/// The arguments that the Python functions for trees and graphs start with.
pub(super) fn python_arguments(item: &Item) -> String {
    let weights = Vec::from_iter(item.weights.iter().map(python::range)).join(", ");
    format!("{}, {}, [{weights}]", python::lengths(item), item.base)
}
