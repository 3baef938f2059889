//! Trees to test on, and their text.

use std::collections::BTreeMap;

/// The parent of each vertex, from 0 and below its child. The root's entry is 0.
#[derive(Clone)]
pub(crate) struct Tree(pub(crate) Vec<usize>);

impl Tree {
    pub(crate) fn new(size: usize, mut parent: impl FnMut(usize) -> usize) -> Tree {
        Tree(
            (0..size)
                .map(|v| if v == 0 { 0 } else { parent(v) })
                .collect(),
        )
    }

    pub(crate) fn size(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn neighbours(&self, vertex: usize) -> impl Iterator<Item = usize> {
        let is_edge = move |&v: &usize| v != vertex && (self.0[v] == vertex || self.0[vertex] == v);
        (0..self.size()).filter(is_edge)
    }

    /// Equal exactly for equal rooted shapes.
    fn shape(&self, root: usize, above: Option<usize>) -> String {
        let children = self.neighbours(root).filter(|&v| Some(v) != above);
        let mut shapes: Vec<String> = children.map(|v| self.shape(v, Some(root))).collect();
        shapes.sort();
        format!("({})", shapes.concat())
    }

    pub(crate) fn moon(&self) -> String {
        let parents: String = self.0[1..].iter().map(|p| format!("{} ", p + 1)).collect();
        format!("{}\n{parents}\n", self.size())
    }

    pub(crate) fn combat(&self, is_white: impl Fn(usize) -> bool) -> String {
        let colour = |vertex| if is_white(vertex) { "0 " } else { "1 " };
        let colours: String = (0..self.size()).map(colour).collect();
        format!("{}\n{colours}\n{}", self.size(), self.edges())
    }

    /// One test, without the count of tests.
    pub(crate) fn tree_tac_toe(&self, is_white: impl Fn(usize) -> bool) -> String {
        let letter = |vertex| if is_white(vertex) { 'W' } else { 'N' };
        let letters: String = (0..self.size()).map(letter).collect();
        format!("{}\n{}{letters}\n", self.size(), self.edges())
    }

    /// Last to first, and pointing either way.
    fn edges(&self) -> String {
        let line = |child: usize| match (child + 1, self.0[child] + 1) {
            (u, v) if child.is_multiple_of(2) => format!("{u} {v}\n"),
            (u, v) => format!("{v} {u}\n"),
        };
        (1..self.size()).rev().map(line).collect()
    }
}

/// For each size from 1, one tree of each `shape`: those of the size before, each with a new leaf.
fn by_size(shape: fn(&Tree) -> String) -> impl Iterator<Item = Vec<Tree>> {
    std::iter::successors(Some(vec![Tree(vec![0])]), move |smaller| {
        let grown = smaller.iter().flat_map(|tree| {
            (0..tree.size()).map(|parent| Tree([&tree.0[..], &[parent]].concat()))
        });
        let distinct: BTreeMap<String, Tree> = grown.map(|tree| (shape(&tree), tree)).collect();
        Some(distinct.into_values().collect())
    })
}

pub(crate) fn rooted_by_size() -> impl Iterator<Item = Vec<Tree>> {
    by_size(|tree| tree.shape(0, None))
}

pub(crate) fn free_by_size() -> impl Iterator<Item = Vec<Tree>> {
    by_size(|tree| {
        (0..tree.size())
            .map(|root| tree.shape(root, None))
            .min()
            .unwrap()
    })
}

/// A repeatable stream of numbers, each below the bound it is asked with.
pub(crate) fn random(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 33) as usize % bound
    }
}
