//! A tree hung from one vertex, with the size and height of every subtree.

use hackwood_generator::TreeView;

const NO_EDGE: u32 = u32::MAX;

pub(super) struct Rooted<'a> {
    edges: &'a [[u32; 2]],
    /// The edges at vertex v are `incident[starts[v]..starts[v + 1]]`.
    starts: Vec<u32>,
    incident: Vec<u32>,
    root: u32,
    edge_above: Vec<u32>,
    size: Vec<u32>,
    height: Vec<u32>,
}

impl<'a> Rooted<'a> {
    /// Hangs a tree of at least one vertex from vertex 0. O(n).
    pub(super) fn new(tree: &'a TreeView) -> Rooted<'a> {
        let mut starts = vec![0; tree.vertices + 1];
        for &vertex in tree.edges.as_flattened() {
            starts[vertex as usize] += 1;
        }
        for vertex in 0..tree.vertices {
            starts[vertex + 1] += starts[vertex];
        }
        let mut incident = vec![0; 2 * tree.edges.len()];
        for (edge, ends) in tree.edges.iter().enumerate() {
            for &vertex in ends {
                starts[vertex as usize] -= 1;
                incident[starts[vertex as usize] as usize] = edge as u32;
            }
        }
        let mut rooted = Rooted {
            edges: &tree.edges,
            starts,
            incident,
            root: 0,
            edge_above: vec![NO_EDGE; tree.vertices],
            size: vec![1; tree.vertices],
            height: vec![0; tree.vertices],
        };
        rooted.hang_from(0);
        rooted
    }

    /// Makes another vertex the root. O(n).
    pub(super) fn hang_from(&mut self, root: u32) {
        self.root = root;
        self.edge_above.fill(NO_EDGE);
        self.size.fill(1);
        self.height.fill(0);
        let mut top_down = Vec::with_capacity(self.size.len());
        top_down.push(root);
        let mut next = 0;
        while let Some(&vertex) = top_down.get(next) {
            next += 1;
            for slot in self.slots(vertex) {
                let edge = self.incident[slot];
                let other = self.across(edge, vertex);
                if other != root && self.edge_above[other as usize] == NO_EDGE {
                    self.edge_above[other as usize] = edge;
                    top_down.push(other);
                }
            }
        }
        for &vertex in top_down[1..].iter().rev() {
            let parent = self.across(self.edge_above[vertex as usize], vertex) as usize;
            self.size[parent] += self.size[vertex as usize];
            self.height[parent] = self.height[parent].max(self.height[vertex as usize] + 1);
        }
    }

    /// A vertex from which the tree is least deep. O(n).
    pub(super) fn centre(&self) -> u32 {
        // `upward` is the longest path that leaves `vertex` through its parent.
        let (mut vertex, mut upward) = (self.root, 0);
        while let Some(tallest) = self
            .children(vertex)
            .max_by_key(|&child| self.height(child))
        {
            let others = self.children(vertex).filter(|&child| child != tallest);
            let elsewhere = others.fold(upward, |most, child| most.max(self.height(child) + 1));
            if elsewhere + 1 >= self.height(vertex) {
                break;
            }
            (vertex, upward) = (tallest, elsewhere + 1);
        }
        vertex
    }

    pub(super) fn root(&self) -> u32 {
        self.root
    }

    pub(super) fn children(&self, vertex: u32) -> impl Iterator<Item = u32> + '_ {
        self.incident[self.slots(vertex)]
            .iter()
            .filter_map(move |&edge| {
                let other = self.across(edge, vertex);
                (self.edge_above[other as usize] == edge).then_some(other)
            })
    }

    /// The index of the edge to the parent.
    pub(super) fn edge_above(&self, vertex: u32) -> Option<usize> {
        let edge = self.edge_above[vertex as usize];
        (edge != NO_EDGE).then_some(edge as usize)
    }

    pub(super) fn degree(&self, vertex: u32) -> usize {
        self.slots(vertex).len()
    }

    /// The vertices of the subtree, its top included.
    pub(super) fn size(&self, vertex: u32) -> usize {
        self.size[vertex as usize] as usize
    }

    /// The edges on the longest way down.
    pub(super) fn height(&self, vertex: u32) -> usize {
        self.height[vertex as usize] as usize
    }

    fn slots(&self, vertex: u32) -> std::ops::Range<usize> {
        self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize
    }

    fn across(&self, edge: u32, from: u32) -> u32 {
        let [one, other] = self.edges[edge as usize];
        one ^ other ^ from
    }
}
