//! A spanning forest of a list of edges, found without recursion.

use std::collections::VecDeque;

use super::{Edge, NONE};

/// Directions are ignored, and neighbours are taken in the order of their edges.
pub(crate) struct Forest {
    /// Every vertex after its parent, one component after another.
    pub(crate) order: Vec<u32>,
    pub(crate) parent: Vec<u32>,
    /// The index of the edge from each vertex to its parent.
    pub(crate) up: Vec<u32>,
}

impl Forest {
    /// In preorder, so that each subtree is a run of `order`. O(vertices + edges).
    pub(crate) fn depth_first(vertices: usize, edges: &[Edge], root: u32) -> Forest {
        Forest::search(vertices, edges, root, true)
    }

    /// Level by level. O(vertices + edges).
    pub(crate) fn breadth_first(vertices: usize, edges: &[Edge], root: u32) -> Forest {
        Forest::search(vertices, edges, root, false)
    }

    fn search(vertices: usize, edges: &[Edge], root: u32, deep: bool) -> Forest {
        // Each end of an edge links to the next end at the same vertex. A stack reverses the
        // order in which neighbours are found, so for it they are linked backwards.
        let ends = edges.as_flattened();
        let (mut first, mut next) = (vec![NONE; vertices], vec![NONE; ends.len()]);
        for step in 0..ends.len() {
            let end = if deep { step } else { ends.len() - 1 - step };
            next[end] = std::mem::replace(&mut first[ends[end] as usize], end as u32);
        }
        let mut forest = Forest {
            order: Vec::with_capacity(vertices),
            parent: vec![NONE; vertices],
            up: vec![NONE; vertices],
        };
        let (mut found, mut waiting) = (vec![false; vertices], VecDeque::new());
        for start in [root].into_iter().chain(0..vertices as u32) {
            if !std::mem::replace(&mut found[start as usize], true) {
                waiting.push_back(start);
            }
            while let Some(vertex) = waiting.pop_front() {
                forest.order.push(vertex);
                let mut end = first[vertex as usize];
                while end != NONE {
                    let other = ends[end as usize ^ 1];
                    if !std::mem::replace(&mut found[other as usize], true) {
                        forest.parent[other as usize] = vertex;
                        forest.up[other as usize] = end / 2;
                        match deep {
                            true => waiting.push_front(other),
                            false => waiting.push_back(other),
                        }
                    }
                    end = next[end as usize];
                }
            }
        }
        forest
    }

    /// The sum of `weight` over each vertex's subtree.
    pub(crate) fn subtree_sums(&self, weight: impl Fn(usize) -> u32) -> Vec<u32> {
        let mut sums = Vec::from_iter((0..self.order.len()).map(weight));
        for &vertex in self.order.iter().rev() {
            if self.parent[vertex as usize] != NONE {
                sums[self.parent[vertex as usize] as usize] += sums[vertex as usize];
            }
        }
        sums
    }

    /// How many edges lie between each vertex and its root.
    pub(crate) fn depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.order.len()];
        for &vertex in &self.order {
            let above = depths.get(self.parent[vertex as usize] as usize);
            depths[vertex as usize] = above.map_or(0, |depth| depth + 1);
        }
        depths
    }
}
