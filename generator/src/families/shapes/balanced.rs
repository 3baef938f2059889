//! Shapes that branch as evenly as they can.

use super::Growth;

pub(super) fn star(tree: &mut Growth) -> Vec<u32> {
    tree.grow(|_, _| 0)
}

/// The complete tree with `arity` children to a vertex.
pub(super) fn binary(tree: &mut Growth) -> Vec<u32> {
    let arity = tree.arity.unwrap_or(2);
    tree.grow(|vertex, _| (vertex - 1) / arity)
}

/// A complete tree of about √n vertices, with each edge stretched into a chain.
pub(super) fn stretched_binary(tree: &mut Growth) -> Vec<u32> {
    let arity = tree.arity.unwrap_or(2);
    let stretch = (tree.vertices.isqrt() / 2).max(2);
    tree.grow(|vertex, _| match (vertex - 1) % stretch {
        0 => (vertex - 1) / stretch / arity * stretch,
        _ => vertex - 1,
    })
}

/// What joining sets of equal size builds: the deepest tree that union by size allows.
pub(super) fn binomial(tree: &mut Growth) -> Vec<u32> {
    tree.grow(|vertex, _| vertex & (vertex - 1))
}

/// Two stars with joined centres.
pub(super) fn double_star(tree: &mut Growth) -> Vec<u32> {
    tree.grow(|vertex, _| u32::from(vertex > 1 && vertex % 2 == 1))
}
