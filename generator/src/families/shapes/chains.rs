//! Shapes made of a few long paths.

use super::Growth;

pub(super) fn chain(tree: &mut Growth) -> Vec<u32> {
    tree.grow(|vertex, _| vertex - 1)
}

/// A path with a leaf on every vertex, or `arity - 1` leaves.
pub(super) fn caterpillar(tree: &mut Growth) -> Vec<u32> {
    let segment = tree.arity.unwrap_or(2);
    tree.grow(|vertex, _| (vertex - 1) / segment * segment)
}

/// A path of half the vertices, with all the others on its far end.
pub(super) fn broom(tree: &mut Growth) -> Vec<u32> {
    let tip = tree.vertices.saturating_sub(1) / 2;
    tree.grow(|vertex, _| (vertex - 1).min(tip))
}

/// Legs of equal length from one body: `arity` of them, or else from two up to √n.
pub(super) fn spider(tree: &mut Growth) -> Vec<u32> {
    let spare = tree.vertices.isqrt().saturating_sub(2);
    let legs = match tree.arity {
        Some(legs) => legs,
        None => 2 + tree.stream.any_magnitude(spare.into()) as u32,
    };
    tree.grow(|vertex, _| vertex.saturating_sub(legs))
}

/// One very long leg and one short one, so that two vertices differ in depth by nearly n while
/// neither is the other's ancestor.
pub(super) fn hook(tree: &mut Growth) -> Vec<u32> {
    let short = 1 + tree.stream.below(tree.vertices.div_ceil(8).min(3));
    let short_leg = tree.vertices.saturating_sub(short);
    tree.grow(|vertex, _| if vertex == short_leg { 0 } else { vertex - 1 })
}

/// A spine whose side chains are each one shorter than the last, and as deep as the rest of
/// the spine. The way up from the end of the spine then leaves √n long paths.
pub(super) fn staircase(tree: &mut Growth) -> Vec<u32> {
    let mut steps = 1;
    while steps * (steps + 1) / 2 < u64::from(tree.vertices) {
        steps += 1;
    }
    // What does not fit is taken from the first side chain.
    let mut side = steps as u32 - 1;
    let mut spine = 0;
    let mut next_spine = tree.vertices - (steps * (steps - 1) / 2) as u32;
    tree.grow(|vertex, _| {
        if vertex < next_spine {
            return vertex - 1;
        }
        next_spine += side;
        side -= 1;
        std::mem::replace(&mut spine, vertex)
    })
}
