//! Random trees, from the flattest to the deepest.

use super::Site;
use crate::stream::Stream;

/// Uniform over all labelled trees.
pub(super) fn uniform(site: &mut Site) -> Vec<u32> {
    let edges = uniform_tree(site.vertices, site.stream);
    // Read backwards, the edges name every parent before its children.
    let mut place = vec![0; site.vertices as usize];
    let mut from_the_root = edges.iter().rev();
    site.grow(|vertex, _| {
        let &[child, parent] = from_the_root.next().expect("an edge for each vertex");
        place[child as usize] = vertex;
        place[parent as usize]
    })
}

/// A uniform labelled tree, decoded from a random Prüfer code in O(n). Each edge is
/// `[child, parent]` under the root n − 1, and comes after all the edges below it.
pub(crate) fn uniform_tree(vertices: u32, stream: &mut Stream) -> Vec<[u32; 2]> {
    if vertices < 2 {
        return Vec::new();
    }
    let mut edges: Vec<[u32; 2]> = Vec::with_capacity(vertices as usize - 1);
    edges.extend((2..vertices).map(|_| [0, stream.below(vertices)]));
    edges.push([0, vertices - 1]);
    let mut children = vec![0u32; vertices as usize];
    for &[_, parent] in &edges {
        children[parent as usize] += 1;
    }
    let mut scanned = 0;
    let mut freed = None;
    for [child, parent] in &mut edges {
        *child = freed.unwrap_or_else(|| {
            while children[scanned as usize] != 0 {
                scanned += 1;
            }
            scanned += 1;
            scanned - 1
        });
        children[*parent as usize] -= 1;
        freed = (children[*parent as usize] == 0 && *parent < scanned).then_some(*parent);
    }
    edges
}

/// Each vertex under any earlier one: a height of about log n.
pub(super) fn shallow(site: &mut Site) -> Vec<u32> {
    site.grow(|vertex, stream| stream.below(vertex))
}

/// Each vertex under one of the last few, or of the last `arity`: a height in proportion to n.
pub(super) fn deep(site: &mut Site) -> Vec<u32> {
    let few = site.arity.unwrap_or_else(|| 2 + site.stream.below(4));
    site.grow(|vertex, stream| vertex - 1 - stream.below(few.min(vertex)))
}
