//! The size and the edges of a tree as an input lists them, checked for cycles with union-find.

use crate::reader::{Error, Reader};
use std::ops::Range;

/// A vertex, counted from 0.
pub(crate) type Vertex = usize;

const MOST_VERTICES: u32 = 100_000_000;
const BATCH: usize = 256;

/// How an input lists the n − 1 edges.
#[derive(Clone, Copy)]
pub(crate) enum Listing {
    Edges,
    /// The parents of vertices 2 to n.
    Parents,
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

/// The numbers of a tree's edges, from 1, in batches. Parsing a batch and using it take turns, so
/// that the cache misses of many edges overlap.
pub(crate) fn batches(size: usize) -> impl Iterator<Item = Range<usize>> {
    let firsts = (1..size).step_by(BATCH);
    firsts.map(move |first| first..size.min(first + BATCH))
}

impl Listing {
    /// Appends the edges of those `numbers`.
    pub(crate) fn read(
        self,
        reader: &mut Reader,
        numbers: Range<usize>,
        size: usize,
        edges: &mut Vec<[u32; 2]>,
    ) -> Result<(), Error> {
        let labels = || 1..=size as u32;
        let mut local = *reader;
        for number in numbers {
            edges.push(match self {
                Listing::Edges => [
                    local.integer("a vertex", labels())? - 1,
                    local.integer("a vertex", labels())? - 1,
                ],
                Listing::Parents => [number as u32, local.integer("a parent", labels())? - 1],
            });
        }
        *reader = local;
        Ok(())
    }
}

/// A tree with no root. Rooting one walks its paths a cache miss at a time, which this avoids.
/// One `Edges` serves all the tests of an input, so that a tiny test allocates nothing.
#[derive(Default)]
pub(crate) struct Edges {
    list: Vec<[u32; 2]>,
    /// Union-find: a lower vertex of the same component, or the vertex itself if it is the lowest.
    leaders: Vec<u32>,
    /// For each edge of a batch, a vertex nearer to the lowest from each end.
    shortcuts: Vec<[u32; 2]>,
}

impl Edges {
    /// Becomes the tree on `size` vertices whose edges come next.
    pub(crate) fn read(
        &mut self,
        reader: &mut Reader,
        size: usize,
        listing: Listing,
    ) -> Result<(), Error> {
        self.list.clear();
        self.list.reserve(size);
        self.leaders.clear();
        self.leaders.extend(0..size as u32);
        for numbers in batches(size) {
            let (mut start, first) = (*reader, numbers.start);
            listing.read(reader, numbers, size, &mut self.list)?;
            if let Some(index) = self.join_from(first - 1) {
                // Reading up to that edge again finds its line.
                listing.read(&mut start, first..index + 2, size, &mut Vec::new())?;
                let [u, v] = self.list[index].map(|vertex| vertex + 1);
                return Err(start.error(match listing {
                    Listing::Edges => format!("the edge {u} {v} closes a cycle"),
                    Listing::Parents => format!("parent {v} makes vertex {u} its own ancestor"),
                }));
            }
        }
        Ok(())
    }

    /// Joins the ends of the edges from index `first` on, until one closes a cycle: its index.
    fn join_from(&mut self, first: usize) -> Option<usize> {
        let (batch, leaders) = (&self.list[first..], &mut self.leaders[..]);
        batch.clone_into(&mut self.shortcuts);
        // Most walks end within these steps, which all ends take together and without branches.
        for _ in 0..3 {
            for vertex in self.shortcuts.as_flattened_mut() {
                *vertex = leaders[*vertex as usize];
            }
        }
        for (index, (&[u, v], &[near_u, near_v])) in batch.iter().zip(&self.shortcuts).enumerate() {
            let (a, b) = (lowest(leaders, near_u), lowest(leaders, near_v));
            if a == b {
                return Some(first + index);
            }
            for vertex in [a.max(b), u, v] {
                leaders[vertex as usize] = a.min(b);
            }
        }
        None
    }

    pub(crate) fn size(&self) -> usize {
        self.leaders.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Vertex, Vertex)> + '_ {
        self.list.iter().map(|&[u, v]| (u as Vertex, v as Vertex))
    }

    /// The neighbours of one vertex, in the input's order. O(size), so for messages only.
    pub(crate) fn neighbours(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> + '_ {
        let touching = self
            .iter()
            .filter(move |&(u, v)| u == vertex || v == vertex);
        touching.map(move |(u, v)| if u == vertex { v } else { u })
    }
}

/// The lowest vertex of a component, halving the path to it.
#[inline(always)]
fn lowest(leaders: &mut [u32], mut vertex: u32) -> u32 {
    while leaders[vertex as usize] != vertex {
        let above = leaders[leaders[vertex as usize] as usize];
        leaders[vertex as usize] = above;
        vertex = above;
    }
    vertex
}

/// The labels of `vertices` as the input has them, in words: "2", "2 and 5", "2, 5 and 7".
pub(crate) fn labels_in_words(vertices: &[Vertex]) -> String {
    let labels: Vec<String> = vertices.iter().map(|v| (v + 1).to_string()).collect();
    match labels.as_slice() {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => labels.concat(),
    }
}
