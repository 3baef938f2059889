//! Takes a value apart into the plain lists of numbers that a program prints from. Where a tree is
//! relabelled, its weights, the data on it and the queries into it follow.

use super::encoding::{Encoding, Relabelled};
use crate::graph::Edge;
use crate::model::{IndexedBy, ItemId, Meaning, Occurrence, Spec, Storage, Value};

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
pub(crate) struct Data {
    /// Numbers, elements, letters, or which branch.
    pub(crate) values: Vec<i64>,
    /// The item's one or two lengths.
    pub(crate) lengths: [Vec<i64>; 2],
    /// For a picked token, its place in its list.
    pub(super) places: Vec<i64>,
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

impl Column {
    /// A column that is not one of an item's.
    pub(super) fn of_numbers(name: &str, data: Vec<i64>) -> Column {
        Column {
            name: name.to_owned(),
            data,
            letters: false,
            structural: false,
        }
    }
}

pub(super) fn gather(spec: &Spec, value: &Value, encodings: &[Encoding]) -> Vec<Data> {
    let mut all = Vec::from_iter(spec.items.iter().map(|item| Data {
        weights: vec![Vec::new(); item.weights.len()],
        ..Data::default()
    }));
    spec.each(value, |at| {
        let data = &mut all[at.id];
        data.lengths[0].extend(at.item.word_range().map(|_| at.len() as i64));
        for (lengths, length) in data.lengths.iter_mut().zip(&at.item.lengths) {
            let length = at.env.eval(value, length).unwrap_or(0);
            lengths.push(length.clamp(0, i64::MAX.into()) as i64);
        }
        let start = data.values.len();
        match at.item.storage {
            Storage::Text => data.values.extend(at.text().iter().map(|&l| i64::from(l))),
            Storage::Words => {
                data.values.extend(at.text().iter().map(|&l| i64::from(l)));
                data.lengths[1].extend(at.words().map(|word| word.len() as i64));
            }
            Storage::Edges(_) => {
                let tree = encodings[at.id].relabelled().map(|trees| &trees[at.index]);
                data.add_edges(at.edges(), at.numbers(), tree);
            }
            _ => data.values.extend(at.numbers()),
        }
        relabel(at, encodings, &mut data.values[start..]);
    });
    all
}

/// Renames the vertices that an occurrence names, and reorders it if it has an element for each.
fn relabel(at: &Occurrence, encodings: &[Encoding], values: &mut [i64]) {
    let tree = |of: ItemId| encodings[of].relabelled()?.get(at.index_of(of));
    if let Meaning::Vertex { of } = at.item.meaning
        && let Some(tree) = tree(of)
    {
        let base = i64::from(at.spec.items[of].base);
        for vertex in values.iter_mut() {
            *vertex = i64::from(tree.labels[(*vertex - base) as usize]) + base;
        }
    }
    if let Some(IndexedBy::Vertices(of)) = at.item.indexed_by
        && let Some(tree) = tree(of).filter(|_| !at.item.sorted)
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
            ends.extend(others.iter().map(|&e| i64::from(label(edges[e][side]))));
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
            let siblings = level.chunk_by(|&u, &v| parent(u) == parent(v));
            let most_siblings = siblings.map(<[u32]>::len).max().unwrap_or(0);
            self.widths.push(level.len() as i64);
            self.crowds.push(most_siblings as i64);
        }
    }
}
