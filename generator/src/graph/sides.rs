//! The two sides of a bipartite graph.

use super::{DisjointSets, Edge, Forest};

/// The first edge that closes a cycle of odd length, with directions ignored.
///
/// Each vertex has a copy on either side, and an edge joins copies on opposite sides. A cycle is odd
/// if it leads from one copy of a vertex to the other.
pub(crate) fn edge_on_odd_cycle(edges: &[Edge], n: usize) -> Option<usize> {
    let mut copies = DisjointSets::new(2 * n);
    edges.iter().position(|&[u, v]| {
        copies.join(2 * u, 2 * v + 1);
        copies.join(2 * u + 1, 2 * v);
        copies.root(2 * u) == copies.root(2 * u + 1)
    })
}

/// The side of each vertex of a tree. If there are fewer than `pairs` pairs of vertices on opposite
/// sides, the last vertices of the larger side cross over until there are enough.
pub(crate) fn sides_of(tree: &[Edge], pairs: u64) -> Vec<bool> {
    let n = tree.len() + 1;
    let depths = Forest::breadth_first(n, tree, 0).depths();
    let mut sides = Vec::from_iter(depths.into_iter().map(|depth| depth % 2 == 1));
    let odd = sides.iter().filter(|&&side| side).count() as u64;
    let (larger, mut fewer) = (2 * odd > n as u64, odd.min(n as u64 - odd));
    for side in sides.iter_mut().rev().filter(|side| **side == larger) {
        if fewer * (n as u64 - fewer) >= pairs {
            break;
        }
        (*side, fewer) = (!larger, fewer + 1);
    }
    sides
}
