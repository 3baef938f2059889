//! Shapes that branch as evenly as they can.

use super::Site;

pub(super) fn star(site: &mut Site) -> Vec<u32> {
    site.grow(|_, _| 0)
}

/// The complete tree with `arity` children to a vertex.
pub(super) fn binary(site: &mut Site) -> Vec<u32> {
    let arity = site.arity.unwrap_or(2);
    site.grow(|vertex, _| (vertex - 1) / arity)
}

/// A complete tree of about √n vertices, with each edge stretched into a chain.
pub(super) fn stretched_binary(site: &mut Site) -> Vec<u32> {
    let arity = site.arity.unwrap_or(2);
    let stretch = (site.vertices.isqrt() / 2).max(2);
    site.grow(|vertex, _| match (vertex - 1) % stretch {
        0 => (vertex - 1) / stretch / arity * stretch,
        _ => vertex - 1,
    })
}

/// What joining sets of equal size builds: the deepest tree that union by size allows.
pub(super) fn binomial(site: &mut Site) -> Vec<u32> {
    site.grow(|vertex, _| vertex & (vertex - 1))
}

/// Two stars with joined centres.
pub(super) fn double_star(site: &mut Site) -> Vec<u32> {
    site.grow(|vertex, _| u32::from(vertex > 1 && vertex % 2 == 1))
}
