//! A tree rooted at its first vertex, read and checked without adjacency lists or recursion.
//!
//! Each vertex keeps only its degree and the XOR of its neighbours. That XOR names the one
//! neighbour of a leaf, so leaves can be peeled off until the root alone is left.

use crate::edges::{Edges, Listing, Vertex, batches};
use crate::reader::{Error, Reader};

pub(crate) const ROOT: Vertex = 0;

#[derive(Clone, Copy, Default)]
struct Node {
    degree: u32,
    /// The XOR of the neighbours not yet peeled: in the end, the parent.
    link: u32,
}

pub(crate) struct Tree {
    nodes: Vec<Node>,
    /// Every vertex but the root, after its children.
    peeled: Vec<u32>,
}

impl Tree {
    /// The tree on `size` vertices whose edges come next. O(size).
    pub(crate) fn read(reader: &mut Reader, size: usize, listing: Listing) -> Result<Tree, Error> {
        let mut start = *reader;
        let mut nodes = vec![Node::default(); size];
        let mut batch = Vec::new();
        for numbers in batches(size) {
            batch.clear();
            listing.read(reader, numbers, size, &mut batch)?;
            for &[u, v] in &batch {
                for (end, other) in [(u, v), (v, u)] {
                    let node = &mut nodes[end as usize];
                    node.degree += 1;
                    node.link ^= other;
                }
            }
        }
        let peeled = vec![0; size];
        let mut tree = Tree { nodes, peeled };
        if tree.peel() {
            return Ok(tree);
        }
        // Peeling cannot tell which edge is at fault.
        Edges::default().read(&mut start, size, listing)?;
        Err(reader.error("the edges do not form a tree"))
    }

    /// Whether every vertex but the root could be peeled, which is so exactly for a tree.
    fn peel(&mut self) -> bool {
        let Tree { nodes, peeled } = self;
        // The root must never look like a leaf.
        nodes[ROOT].degree += 2;
        // Each vertex is written to the queue and kept only if it is a leaf: no branch to mispredict.
        let mut queued = 0;
        for (vertex, node) in nodes.iter().enumerate() {
            peeled[queued] = vertex as u32;
            queued += usize::from(node.degree == 1);
        }
        let mut done = 0;
        while done < queued {
            let leaf = peeled[done];
            let Node { degree, link } = nodes[leaf as usize];
            if degree == 0 {
                return false;
            }
            let parent = &mut nodes[link as usize];
            parent.degree -= 1;
            parent.link ^= leaf;
            peeled[queued] = link;
            queued += usize::from(parent.degree == 1);
            done += 1;
        }
        peeled.truncate(done);
        done == nodes.len() - 1
    }

    pub(crate) fn size(&self) -> usize {
        self.nodes.len()
    }

    /// The parent of a vertex; the root has none.
    pub(crate) fn parent(&self, vertex: Vertex) -> Option<Vertex> {
        (vertex != ROOT).then(|| self.nodes[vertex].link as Vertex)
    }

    /// Every vertex after all of its children.
    pub(crate) fn bottom_up(&self) -> impl DoubleEndedIterator<Item = Vertex> + '_ {
        let below_root = self.peeled.iter().map(|&vertex| vertex as Vertex);
        below_root.chain([ROOT])
    }
}
