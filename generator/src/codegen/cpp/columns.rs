//! Takes a value apart into the plain lists of numbers that a program prints from. Where a tree is
//! relabelled, its weights, the data on it and the queries into it follow.

use std::convert::Infallible;

use super::encoding::{Encoding, Relabelled};
use crate::model::{Edge, Env, IndexedBy, ItemId, Kind, Meaning, Spec, Value, Visit};

/// A list that the program builds before it prints.
pub(super) struct Column {
    pub(super) name: String,
    pub(super) data: Vec<i64>,
    /// Its numbers are ASCII codes.
    pub(super) letters: bool,
    /// Lengths or edges, which must be exact if anything is.
    pub(super) structural: bool,
}

/// All occurrences of one item. Each kind and shape uses only some of the lists.
#[derive(Default)]
pub(super) struct Data {
    /// Numbers, elements, letters, or which branch.
    pub(super) values: Vec<i64>,
    /// The item's one or two lengths.
    pub(super) lengths: [Vec<i64>; 2],
    /// The ends, from 0, of the edges that no spanning tree accounts for.
    pub(super) ends: [Vec<i64>; 2],
    pub(super) weights: Vec<Vec<i64>>,
    pub(super) parents: Vec<i64>,
    /// 1 for each edge of a spanning tree that is written child first.
    pub(super) upward: Vec<i64>,
    /// The vertices on each level below the root, and the most of them that share a parent.
    pub(super) widths: Vec<i64>,
    pub(super) crowds: Vec<i64>,
}

pub(super) fn gather(spec: &Spec, value: &Value, encodings: &[Encoding]) -> Vec<Data> {
    let mut all = Vec::from_iter(spec.items.iter().map(|item| Data {
        weights: vec![Vec::new(); item.kind.weights().len()],
        ..Data::default()
    }));
    let Ok(_) = spec.walk::<Infallible>(value, &mut |visit, env| {
        if let Visit::Item { id, occurrence } = visit {
            let (data, kind) = (&mut all[id], &spec.items[id].kind);
            for (lengths, length) in data.lengths.iter_mut().zip(kind.lengths()) {
                lengths.push(match kind {
                    Kind::Word { .. } => value.len(id, occurrence) as i64,
                    _ => env.length(value, length).unwrap_or(0) as i64,
                });
            }
            let start = data.values.len();
            match kind {
                Kind::Number { .. } | Kind::Either { .. } => {
                    data.values.push(value.number(id, occurrence));
                }
                Kind::Array { .. } | Kind::Permutation { .. } => {
                    data.values.extend(value.numbers(id, occurrence));
                }
                Kind::Word { .. } | Kind::Grid { .. } => {
                    let letters = value.text(id, occurrence).iter();
                    data.values.extend(letters.map(|&letter| i64::from(letter)));
                }
                Kind::Tree { .. } | Kind::Parents { .. } | Kind::Graph(_) => {
                    let tree = encodings[id].relabelled().map(|trees| &trees[occurrence]);
                    let weights = value.weights(id, occurrence);
                    data.add_edges(value.edges(id, occurrence), weights, tree);
                }
                Kind::Literal(_) | Kind::Repeat { .. } => {}
            }
            follow(spec, id, env, encodings, &mut data.values[start..]);
        }
        Ok(())
    });
    all
}

/// Relabels the vertices that one occurrence names, and reorders it if it lies along a tree.
fn follow(spec: &Spec, id: ItemId, env: &Env, encodings: &[Encoding], values: &mut [i64]) {
    let tree = |of: ItemId| {
        encodings[of]
            .relabelled()?
            .get(env.next(of) - usize::from(of < id))
    };
    let item = &spec.items[id];
    if let Meaning::Vertex { of } = item.meaning
        && let Some(tree) = tree(of)
    {
        let base = i64::from(spec.items[of].kind.base());
        for vertex in values.iter_mut() {
            *vertex = i64::from(tree.labels[(*vertex - base) as usize]) + base;
        }
    }
    if let Some(IndexedBy::Vertices(of)) = item.indexed_by
        && let Some(tree) = tree(of)
        && !matches!(item.kind, Kind::Array { sorted: true, .. })
    {
        let moved = Vec::from_iter(tree.forest.order.iter().map(|&old| values[old as usize]));
        values.copy_from_slice(&moved);
    }
}

impl Data {
    fn add_edges(&mut self, edges: &[Edge], weights: &[i64], tree: Option<&Relabelled>) {
        let label = |end: u32| tree.map_or(end, |tree| tree.labels[end as usize]);
        let (mut spanning, mut others) = (Vec::new(), Vec::from_iter(0..edges.len()));
        if let Some(tree) = tree {
            let mut is_spanning = vec![false; edges.len()];
            for &vertex in &tree.forest.order[1..] {
                let edge = tree.forest.up[vertex as usize] as usize;
                is_spanning[edge] = true;
                spanning.push(edge);
                self.upward.push((edges[edge][0] == vertex).into());
            }
            others.retain(|&edge| !is_spanning[edge]);
            others.sort_by_key(|&edge| edges[edge].map(label));
            self.add_tree(tree);
        }
        for (side, ends) in self.ends.iter_mut().enumerate() {
            ends.extend(
                others
                    .iter()
                    .map(|&edge| i64::from(label(edges[edge][side]))),
            );
        }
        let columns = self.weights.len();
        for (column, all) in self.weights.iter_mut().enumerate() {
            let order = spanning.iter().chain(&others);
            all.extend(order.map(|&edge| weights[edge * columns + column]));
        }
    }

    fn add_tree(&mut self, tree: &Relabelled) {
        let (forest, depths) = (&tree.forest, tree.forest.depths());
        self.parents.extend(tree.parents().map(i64::from));
        for level in forest.order[1..].chunk_by(|&u, &v| depths[u as usize] == depths[v as usize]) {
            let parent = |vertex: u32| forest.parent[vertex as usize];
            let families = level.chunk_by(|&u, &v| parent(u) == parent(v));
            self.widths.push(level.len() as i64);
            self.crowds
                .push(families.map(<[u32]>::len).max().unwrap_or(0) as i64);
        }
    }
}
