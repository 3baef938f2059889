//! A tree rooted at its first vertex, read and checked without adjacency lists or recursion.
//!
//! Each vertex keeps only its degree and the XOR of its neighbours. That XOR names the one
//! neighbour of a leaf, so leaves can be peeled off until the root alone is left.

use crate::reader::{Error, Reader};

/// A vertex, counted from 0.
pub(crate) type Vertex = usize;

pub(crate) const ROOT: Vertex = 0;

const MOST_VERTICES: u32 = 100_000_000;

/// How an input lists the n − 1 edges.
#[derive(Clone, Copy)]
pub(crate) enum Listing {
    Edges,
    /// The parents of vertices 2 to n.
    Parents,
}

#[derive(Clone, Copy, Default)]
struct Node {
    degree: u32,
    /// The XOR of the neighbours not yet peeled: in the end, the parent.
    link: u32,
}

/// One `Tree` serves all the tests of an input, so that a tiny test allocates nothing.
#[derive(Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    peeled: Vec<u32>,
    batch: Vec<[u32; 2]>,
}

/// Who is to take a tree, which decides how large it may be.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    Reference,
    Brute { most_vertices: usize },
}

/// Reads n. What is allocated for n vertices is then in proportion to the input's real size.
pub(crate) fn read_size(reader: &mut Reader, method: Method) -> Result<usize, Error> {
    let size = reader.integer("a number of vertices", 1..=MOST_VERTICES)? as usize;
    if let Method::Brute { most_vertices } = method
        && size > most_vertices
    {
        return Err(reader.error(format_args!(
            "the brute force takes at most {most_vertices} vertices, and this tree has {size}"
        )));
    }
    if size > reader.bytes_left() + 1 {
        return Err(reader.error(format_args!(
            "the input ends too soon to describe {size} vertices"
        )));
    }
    Ok(size)
}

impl Tree {
    /// Becomes the tree on `size` vertices whose edges come next. O(size).
    pub(crate) fn read(
        &mut self,
        reader: &mut Reader,
        size: usize,
        listing: Listing,
    ) -> Result<(), Error> {
        // Parsing and linking take turns, so that the cache misses of many edges overlap.
        const BATCH: usize = 1024;
        let start = *reader;
        self.nodes.clear();
        self.nodes.resize(size, Node::default());
        for first in (1..size).step_by(BATCH) {
            self.batch.clear();
            for number in first..size.min(first + BATCH) {
                self.batch.push(listing.read(reader, number, size)?);
            }
            for &[u, v] in &self.batch {
                for (end, other) in [(u, v), (v, u)] {
                    let node = &mut self.nodes[end as usize];
                    node.degree += 1;
                    node.link ^= other;
                }
            }
        }
        if self.peel() {
            Ok(())
        } else {
            listing.refuse_first_cycle(start, size)
        }
    }

    /// Whether every vertex but the root could be peeled, which is so exactly for a tree.
    fn peel(&mut self) -> bool {
        let Tree { nodes, peeled, .. } = self;
        // The root must never look like a leaf.
        nodes[ROOT].degree += 2;
        peeled.resize(nodes.len(), 0);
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

    /// Every edge as (child, parent), in the order of the children's labels.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vertex, Vertex)> + '_ {
        let parents = self.nodes.iter().map(|node| node.link as Vertex);
        parents.enumerate().skip(1)
    }

    /// Every vertex after all of its children.
    pub(crate) fn bottom_up(&self) -> impl DoubleEndedIterator<Item = Vertex> + '_ {
        let below_root = self.peeled.iter().map(|&vertex| vertex as Vertex);
        below_root.chain([ROOT])
    }

    /// The neighbours of one vertex, ascending. O(size), so for messages only.
    pub(crate) fn neighbours(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> + '_ {
        (0..self.size()).filter(move |&other| {
            self.parent(other) == Some(vertex) || self.parent(vertex) == Some(other)
        })
    }
}

impl Listing {
    /// The ends of the edge of that `number`, from 1.
    #[inline(always)]
    fn read(self, reader: &mut Reader, number: usize, size: usize) -> Result<[u32; 2], Error> {
        let labels = || 1..=size as u32;
        Ok(match self {
            Listing::Edges => [
                reader.integer("a vertex", labels())? - 1,
                reader.integer("a vertex", labels())? - 1,
            ],
            Listing::Parents => [number as u32, reader.integer("a parent", labels())? - 1],
        })
    }

    /// Reads the edges again, with union-find, to name the first that a tree cannot have.
    #[cold]
    fn refuse_first_cycle(self, mut reader: Reader, size: usize) -> Result<(), Error> {
        let mut leaders: Vec<u32> = (0..size as u32).collect();
        for number in 1..size {
            let ends = self.read(&mut reader, number, size)?;
            let [a, b] = ends.map(|mut vertex| {
                while leaders[vertex as usize] != vertex {
                    leaders[vertex as usize] = leaders[leaders[vertex as usize] as usize];
                    vertex = leaders[vertex as usize];
                }
                vertex
            });
            if a == b {
                let [u, v] = ends.map(|vertex| vertex + 1);
                return Err(reader.error(match self {
                    Listing::Edges => format!("the edge {u} {v} closes a cycle"),
                    Listing::Parents => format!("parent {v} makes vertex {u} its own ancestor"),
                }));
            }
            leaders[a as usize] = b;
        }
        Err(reader.error("the edges do not form a tree"))
    }
}

/// The labels of `vertices` as the input has them, in words: "2", "2 and 5", "2, 5 and 7".
pub(crate) fn labels_in_words(vertices: &[Vertex]) -> String {
    let labels: Vec<String> = vertices.iter().map(|v| (v + 1).to_string()).collect();
    match labels.as_slice() {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => labels.concat(),
    }
}
