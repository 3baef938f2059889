//! Every unlabelled tree of a given size, once each, from the chain to the star.
//!
//! A tree is the depth of each vertex in preorder, with deeper subtrees first. Rooted trees follow
//! Beyer and Hedetniemi (1980). Free trees are those rooted at their centre, and runs of other
//! sequences are jumped over as by Wright, Richmond, Odlyzko and McKay (1986).

use crate::graph::Edge;

pub(crate) struct UnlabelledTree {
    depths: Vec<u32>,
    rooted: bool,
}

impl UnlabelledTree {
    /// The chain on `n` vertices, at least one.
    pub(crate) fn first(n: u32, rooted: bool) -> UnlabelledTree {
        let depths = if rooted {
            (0..n).collect()
        } else {
            (0..=n / 2).chain(1..n.div_ceil(2)).collect()
        };
        UnlabelledTree { depths, rooted }
    }

    /// Moves to the next shape. False after the last.
    pub(crate) fn advance(&mut self) -> bool {
        let Some(vertex) = self.depths.iter().rposition(|&depth| depth > 1) else {
            return false;
        };
        self.lift(vertex);
        while !self.rooted && !self.is_centred() {
            // Only a change to the first subtree can help.
            let last = self.second_subtree() - 1;
            let depth = self.depths[last];
            if depth == 1 {
                return false;
            }
            self.lift(last);
            if depth > 2 {
                // The first subtree now has all the vertices. For the root to be the centre, a second
                // must be as deep, and the smallest such subtree is a chain.
                let height = height(&self.depths[..self.second_subtree()]);
                let start = self.depths.len() - height as usize;
                self.depths.splice(start.., 1..=height);
            }
        }
        true
    }

    /// Appends `[parent, child]` for each child in order, so that each parent is less than its child.
    pub(crate) fn push_edges(&self, edges: &mut Vec<Edge>) {
        let first = edges.len();
        for child in 1..self.depths.len() {
            let mut parent = child - 1;
            while self.depths[parent] >= self.depths[child] {
                parent = edges[first + parent - 1][0] as usize;
            }
            edges.push([parent as u32, child as u32]);
        }
    }

    /// Moves `vertex` up one level, and fills the rest with copies of its old parent's subtree. That
    /// gives the greatest sequence that is less at `vertex`.
    fn lift(&mut self, vertex: usize) {
        let depth = self.depths[vertex];
        let parent = self.depths[..vertex]
            .iter()
            .rposition(|&other| other < depth)
            .unwrap_or(0);
        for later in vertex..self.depths.len() {
            self.depths[later] = self.depths[later - (vertex - parent)];
        }
    }

    /// Where the root's second subtree starts, or the end.
    fn second_subtree(&self) -> usize {
        (2..self.depths.len())
            .find(|&vertex| self.depths[vertex] == 1)
            .unwrap_or(self.depths.len())
    }

    /// Whether the root is the centre, or of two centres, the one with the greater half.
    fn is_centred(&self) -> bool {
        let (first, rest) = self.depths[1..].split_at(self.second_subtree() - 1);
        let order = (height(first) - 1, first.len()).cmp(&(height(rest), rest.len() + 1));
        order
            .then_with(|| {
                first[1..]
                    .iter()
                    .map(|depth| depth - 1)
                    .cmp(rest.iter().copied())
            })
            .is_le()
    }
}

fn height(depths: &[u32]) -> u32 {
    depths.iter().copied().max().unwrap_or(0)
}
