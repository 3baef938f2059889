//! A tree hung from a root, for finding its leaves, ends and hubs in O(n) without recursion.

use super::Edge;

pub(crate) struct RootedTree {
    /// The root is its own parent.
    pub(crate) parents: Vec<u32>,
    /// Every vertex after its parent.
    pub(crate) downward: Vec<u32>,
}

impl RootedTree {
    /// Each parent must be less than its child.
    pub(crate) fn of_parents(parents: Vec<u32>) -> RootedTree {
        RootedTree {
            downward: (0..parents.len() as u32).collect(),
            parents,
        }
    }

    /// Removes leaves one by one. Each vertex keeps the XOR of its remaining neighbours, which for a
    /// leaf is its parent.
    pub(crate) fn of_edges(edges: impl ExactSizeIterator<Item = Edge>, root: u32) -> RootedTree {
        let vertices = edges.len() + 1;
        let mut parents = vec![0; vertices];
        let mut degrees = vec![0u32; vertices];
        for [u, v] in edges {
            for (end, other) in [(u, v), (v, u)] {
                parents[end as usize] ^= other;
                degrees[end as usize] += 1;
            }
        }
        let mut downward = Vec::with_capacity(vertices);
        for mut leaf in 0..vertices as u32 {
            while leaf != root && degrees[leaf as usize] == 1 {
                let parent = parents[leaf as usize];
                degrees[leaf as usize] = 0;
                degrees[parent as usize] -= 1;
                parents[parent as usize] ^= leaf;
                downward.push(leaf);
                leaf = parent;
            }
        }
        parents[root as usize] = root;
        downward.push(root);
        downward.reverse();
        RootedTree { parents, downward }
    }

    pub(crate) fn root(&self) -> u32 {
        self.downward[0]
    }

    /// Each `[parent, child]`, from the top down.
    pub(crate) fn edges(&self) -> impl DoubleEndedIterator<Item = Edge> + ExactSizeIterator {
        self.downward[1..]
            .iter()
            .map(|&child| [self.parents[child as usize], child])
    }

    pub(crate) fn rerooted(&self, root: u32) -> RootedTree {
        RootedTree::of_edges(self.edges(), root)
    }

    pub(crate) fn depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.parents.len()];
        for [parent, child] in self.edges() {
            depths[child as usize] = depths[parent as usize] + 1;
        }
        depths
    }

    pub(crate) fn degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.parents.len()];
        for end in self.edges().flatten() {
            degrees[end as usize] += 1;
        }
        degrees
    }

    pub(crate) fn subtree_sizes(&self) -> Vec<u32> {
        let mut sizes = vec![1; self.parents.len()];
        for [parent, child] in self.edges().rev() {
            sizes[parent as usize] += sizes[child as usize];
        }
        sizes
    }

    /// A vertex farthest from the root, which is always an end of a longest path.
    pub(crate) fn deepest(&self) -> u32 {
        greatest(&self.depths())
    }

    pub(crate) fn hub(&self) -> u32 {
        greatest(&self.degrees())
    }

    /// The two ends of a longest path.
    pub(crate) fn ends(&self) -> [u32; 2] {
        let end = self.deepest();
        [end, self.rerooted(end).deepest()]
    }

    /// The vertex whose removal leaves no component with more than half of the tree.
    pub(crate) fn centroid(&self) -> u32 {
        let sizes = self.subtree_sizes();
        let heavy = |vertex: &&u32| sizes[**vertex as usize] as usize * 2 > sizes.len();
        *self
            .downward
            .iter()
            .rfind(heavy)
            .expect("the root is heavy")
    }

    /// Each vertex's place in a preorder that takes children in the order of `children`, which
    /// lists all vertices but the root.
    pub(crate) fn preorder(&self, children: &[u32]) -> Vec<u32> {
        let sizes = self.subtree_sizes();
        let mut used = vec![1; sizes.len()];
        let mut places = vec![0; sizes.len()];
        for &child in children {
            let used = &mut used[self.parents[child as usize] as usize];
            places[child as usize] = *used;
            *used += sizes[child as usize];
        }
        for [parent, child] in self.edges() {
            places[child as usize] += places[parent as usize];
        }
        places
    }
}

fn greatest(numbers: &[u32]) -> u32 {
    (0..numbers.len() as u32)
        .max_by_key(|&vertex| numbers[vertex as usize])
        .unwrap_or(0)
}

/// `vertices` by ascending key, with ties in their given order. O(n + the greatest key).
pub(crate) fn sorted_by(vertices: &[u32], keys: &[u32]) -> Vec<u32> {
    let mut starts = vec![0u32; keys.iter().max().map_or(0, |&key| key as usize + 2)];
    for &vertex in vertices {
        starts[keys[vertex as usize] as usize + 1] += 1;
    }
    for key in 1..starts.len() {
        starts[key] += starts[key - 1];
    }
    let mut sorted = vec![0; vertices.len()];
    for &vertex in vertices {
        let start = &mut starts[keys[vertex as usize] as usize];
        sorted[*start as usize] = vertex;
        *start += 1;
    }
    sorted
}
