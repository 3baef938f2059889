//! Random trees, from the flattest to the deepest.

use std::hint::select_unpredictable;
use std::mem::replace;

use super::Growth;
use crate::stream::Stream;

/// Uniform over all labelled trees.
pub(super) fn uniform(tree: &mut Growth) -> Vec<u32> {
    let mut edges = uniform_tree(tree.vertices, tree.stream).into_iter();
    let mut place = vec![0; tree.vertices as usize];
    tree.grow(|vertex, _| {
        let [parent, child] = edges.next().expect("an edge for each vertex");
        place[child as usize] = vertex;
        place[parent as usize]
    })
}

/// A uniform labelled tree in O(n). Each edge is `[parent, child]` under the root 0, and comes
/// before all the edges below it.
///
/// The parents are 0 and then n − 2 random labels. An edge leads to the next parent if that is new,
/// and otherwise to the next label that is nobody's parent. Like a Prüfer code this is one to one
/// (it is Foata and Fuchs's), but it decodes without a branch that the processor could mispredict.
pub(crate) fn uniform_tree(vertices: u32, stream: &mut Stream) -> Vec<[u32; 2]> {
    /// The root is nobody's child, so it can stand for a leaf that is not known yet.
    const LEAF: u32 = 0;
    if vertices < 2 {
        return Vec::new();
    }
    let mut is_parent = vec![false; vertices as usize];
    is_parent[0] = true;
    let (mut edges, mut parent) = (Vec::with_capacity(vertices as usize - 1), 0);
    edges.extend((2..vertices).map(|_| {
        let next = stream.below(vertices);
        let is_old = replace(&mut is_parent[next as usize], true);
        [
            replace(&mut parent, next),
            select_unpredictable(is_old, LEAF, next),
        ]
    }));
    edges.push([parent, LEAF]);

    let (mut leaves, mut count) = (vec![0; vertices as usize], 0);
    for (vertex, is_parent) in (0..).zip(is_parent) {
        leaves[count] = vertex;
        count += usize::from(!is_parent);
    }
    let mut used = 0;
    for [_, child] in &mut edges {
        let is_leaf = *child == LEAF;
        *child = select_unpredictable(is_leaf, leaves[used], *child);
        used += usize::from(is_leaf);
    }
    edges
}

/// Each vertex under any earlier one: a height of about log n.
pub(super) fn shallow(tree: &mut Growth) -> Vec<u32> {
    tree.grow(|vertex, stream| stream.below(vertex))
}

/// Each vertex under one of the last few, or of the last `arity`: a height in proportion to n.
pub(super) fn deep(tree: &mut Growth) -> Vec<u32> {
    let few = tree.arity.unwrap_or_else(|| 2 + tree.stream.below(4));
    tree.grow(|vertex, stream| vertex - 1 - stream.below(few.min(vertex)))
}
