//! The components of a growing graph: union-find by size, with path halving.

pub(crate) struct DisjointSets {
    /// A vertex's parent, or at a root, its component's size negated. One word keeps 10^7 in 40 MB.
    links: Vec<i32>,
}

impl DisjointSets {
    /// A graph with no edges. It must have fewer than 2^31 vertices.
    pub(crate) fn new(vertices: usize) -> DisjointSets {
        DisjointSets {
            links: vec![-1; vertices],
        }
    }

    /// The vertex that stands for a vertex's component.
    pub(crate) fn root(&mut self, vertex: u32) -> u32 {
        let mut vertex = vertex as usize;
        while let Ok(parent) = usize::try_from(self.links[vertex]) {
            let Ok(grandparent) = usize::try_from(self.links[parent]) else {
                return parent as u32;
            };
            self.links[vertex] = grandparent as i32;
            vertex = grandparent;
        }
        vertex as u32
    }

    /// Adds edges up to the first whose ends were connected already, and returns its index.
    pub(crate) fn join_until_cycle(&mut self, edges: &[[u32; 2]]) -> Option<usize> {
        const BATCH: usize = 32;
        /// With more vertices than this, most links are not in the processor's cache.
        const CACHED: usize = 1 << 17;
        for (index, batch) in edges.chunks(BATCH).enumerate() {
            if self.links.len() > CACHED {
                // A join waits for each of its cache misses in turn. These loads neither branch nor
                // depend on each other, so the misses of a whole batch overlap.
                let mut ahead = [0; 2 * BATCH];
                ahead[..2 * batch.len()].copy_from_slice(batch.as_flattened());
                for _ in 0..3 {
                    for vertex in &mut ahead {
                        let link = self.links[*vertex as usize];
                        *vertex = std::hint::select_unpredictable(link < 0, *vertex, link as u32);
                    }
                }
                std::hint::black_box(ahead);
            }
            if let Some(offset) = batch.iter().position(|&[u, v]| self.join(u, v).is_none()) {
                return Some(index * BATCH + offset);
            }
        }
        None
    }

    /// Adds an edge. The size of the new component, or `None` if the ends were connected already.
    pub(crate) fn join(&mut self, u: u32, v: u32) -> Option<u32> {
        let (mut large, mut small) = (self.root(u) as usize, self.root(v) as usize);
        if large == small {
            return None;
        }
        if self.links[large] > self.links[small] {
            std::mem::swap(&mut large, &mut small);
        }
        self.links[large] += self.links[small];
        self.links[small] = large as i32;
        Some(self.links[large].unsigned_abs())
    }
}
