//! Answers whether a path leads from one vertex to another, many times over for one graph.
//!
//! Two depth-first searches find the strong components (Kosaraju and Sharir). That settles every
//! question about an undirected graph, and many about a directed one. The rest take a search each.

use std::ops::Range;

use super::{Edge, NONE, places};
use crate::stream::Stream;

/// The vertices that an edge leads to from each vertex, ascending.
#[derive(Debug)]
struct Neighbours {
    starts: Vec<u32>,
    all: Vec<u32>,
}

impl Neighbours {
    fn new(n: usize, mut edges: Vec<Edge>) -> Neighbours {
        edges.sort_unstable();
        let mut starts = vec![0; n + 1];
        edges.iter().for_each(|&[u, _]| starts[u as usize + 1] += 1);
        (0..n).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let all = edges.into_iter().map(|[_, v]| v).collect();
        Neighbours { starts, all }
    }

    fn of(&self, vertex: u32) -> &[u32] {
        &self.all[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// Searches from each root in turn. Returns the vertices in the order in which they are left,
    /// and for each the places there of those found through it. The last of these is its own.
    fn depth_first(&self, roots: impl Iterator<Item = u32>) -> (Vec<u32>, Vec<Range<u32>>) {
        let (mut left, mut spans) = (Vec::new(), vec![NONE..NONE; self.starts.len() - 1]);
        let mut path = Vec::new();
        for root in roots {
            let mut next = Some(root);
            loop {
                if let Some(vertex) = next.filter(|&vertex| spans[vertex as usize].start == NONE) {
                    spans[vertex as usize].start = left.len() as u32;
                    path.push((vertex, self.of(vertex).iter().copied()));
                }
                let Some((vertex, onward)) = path.last_mut() else {
                    break;
                };
                next = onward.next();
                if next.is_none() {
                    left.push(*vertex);
                    spans[*vertex as usize].end = left.len() as u32;
                    path.pop();
                }
            }
        }
        (left, spans)
    }
}

/// Memory depends on the edges, not on the number of vertices. Inside, a vertex is known by its
/// rank among those that have an edge.
#[derive(Debug)]
pub(crate) struct Paths {
    vertices: u32,
    directed: bool,
    /// The vertices that have an edge, ascending.
    touched: Vec<u32>,
    /// Along the edges, and against them.
    neighbours: [Neighbours; 2],
    /// Of a search against the edges. A vertex is reached from each whose span lies within its own.
    spans: Vec<Range<u32>>,
    /// One strong component after another. No edge leads to a later one.
    order: Vec<u32>,
    /// For each vertex, the places of its component in `order`.
    components: Vec<Range<u32>>,
    /// For each way, the start of the latest search, and which vertices it found.
    searched: [(u32, Vec<bool>); 2],
}

/// The vertices that have an edge, ascending, and the edges between their places in that list.
fn ranked(vertices: u32, edges: &[Edge]) -> (Vec<u32>, Vec<Edge>) {
    let mut touched = edges.as_flattened().to_vec();
    touched.sort_unstable();
    touched.dedup();
    let is_dense = vertices as usize / 8 <= edges.len();
    let table = is_dense.then(|| places(&touched, vertices as usize));
    let rank = |vertex: u32| match &table {
        Some(table) => table[vertex as usize],
        None => touched.partition_point(|&other| other < vertex) as u32,
    };
    let edges = edges.iter().map(|edge| edge.map(rank)).collect();
    (touched, edges)
}

impl Paths {
    /// O(m log m) for m edges.
    pub(crate) fn new(vertices: u32, edges: &[Edge], directed: bool) -> Paths {
        let (touched, mut edges) = ranked(vertices, edges);
        if !directed {
            edges = edges
                .into_iter()
                .flat_map(|[u, v]| [[u, v], [v, u]])
                .collect();
        }
        let n = touched.len();
        let neighbours = [0, 1]
            .map(|way| Neighbours::new(n, edges.iter().map(|e| [e[way], e[1 - way]]).collect()));
        let (left, spans) = neighbours[1].depth_first(0..n as u32);
        let (order, mut components) = neighbours[0].depth_first(left.into_iter().rev());
        // The root of each search is left last, and its span is its whole component.
        let mut whole = NONE..NONE;
        for &vertex in order.iter().rev() {
            let own = &mut components[vertex as usize];
            if own.end <= whole.start {
                whole = own.clone();
            }
            *own = whole.clone();
        }
        let searched = [(); 2].map(|()| (NONE, Vec::new()));
        Paths {
            vertices,
            directed,
            touched,
            neighbours,
            spans,
            order,
            components,
            searched,
        }
    }

    fn rank(&self, vertex: u32) -> Option<usize> {
        self.touched.binary_search(&vertex).ok()
    }

    /// The answer, if it needs no search. A vertex always reaches itself. O(log m).
    pub(crate) fn at_a_glance(&self, [from, to]: Edge) -> Option<bool> {
        let (Some(from), Some(to)) = (self.rank(from), self.rank(to)) else {
            return Some(from == to);
        };
        let [own, other] = [from, to].map(|vertex| self.components[vertex].start);
        if own <= other || !self.directed {
            return Some(own == other);
        }
        let is_edge = || {
            self.neighbours[0]
                .of(from as u32)
                .binary_search(&(to as u32))
                .is_ok()
        };
        (self.spans[to].contains(&(self.spans[from].end - 1)) || is_edge()).then_some(true)
    }

    /// O(m) at worst. Questions in a row that share one end share one search.
    pub(crate) fn leads(&mut self, ends: Edge) -> bool {
        if let Some(answer) = self.at_a_glance(ends) {
            return answer;
        }
        let ends = ends.map(|end| self.rank(end).expect("it has an edge") as u32);
        let known = (0..2).find(|&way| self.searched[way].0 == ends[way]);
        if known.is_none() {
            self.searched = [0, 1].map(|way| {
                let (_, spans) = self.neighbours[way].depth_first([ends[way]].into_iter());
                (
                    ends[way],
                    spans.iter().map(|span| span.end != NONE).collect(),
                )
            });
        }
        let way = known.unwrap_or(0);
        self.searched[way].1[ends[1 - way] as usize]
    }

    /// Whether each vertex reaches every other.
    pub(crate) fn is_one_component(&self) -> bool {
        self.vertices <= 1 || self.components.first() == Some(&(0..self.vertices))
    }

    /// A random vertex that is likely to have a [partner](Paths::partner), as end number `end` of a
    /// question with this answer.
    pub(crate) fn candidate(&self, end: usize, answer: bool, stream: &mut Stream) -> Option<u32> {
        let ranks = match answer {
            true => &self.neighbours[1 - end].all[..],
            false if self.order.is_empty() => return Some(stream.below(self.vertices)),
            // The first component reaches no other, and no other reaches the last.
            false => self.component(self.order[end * (self.order.len() - 1)] as usize),
        };
        (!ranks.is_empty()).then(|| self.touched[stream.pick(ranks) as usize])
    }

    /// Another vertex that gives this answer at a glance, if `own` is end number `end` of the
    /// question. It is found at random, so `None` does not prove that there is none.
    pub(crate) fn partner(
        &self,
        own: u32,
        end: usize,
        answer: bool,
        stream: &mut Stream,
    ) -> Option<u32> {
        (0..16).find_map(|_| {
            let other = match (self.rank(own), answer) {
                (Some(rank), true) => self.touched[self.wander(rank, end, stream) as usize],
                (Some(rank), false) => self.stranger(rank, end, stream)?,
                (None, _) => stream.below(self.vertices),
            };
            let ends = if end == 0 { [own, other] } else { [other, own] };
            (other != own && self.at_a_glance(ends) == Some(answer)).then_some(other)
        })
    }

    fn component(&self, rank: usize) -> &[u32] {
        let Range { start, end } = self.components[rank];
        &self.order[start as usize..end as usize]
    }

    /// A vertex of the same component, or the end of a short walk along the edges or against them.
    fn wander(&self, rank: usize, way: usize, stream: &mut Stream) -> u32 {
        let mut at = stream.pick(self.component(rank));
        for _ in 0..stream.any_magnitude(64) {
            if let onward @ [_, ..] = self.neighbours[way].of(at) {
                at = stream.pick(onward);
            }
        }
        at
    }

    /// A vertex with no edge, or one whose component lies on the wrong side in `order`.
    fn stranger(&self, rank: usize, end: usize, stream: &mut Stream) -> Option<u32> {
        let (own, count) = (&self.components[rank], self.order.len() as u32);
        let side = if self.directed { end } else { stream.index(2) };
        let places = [own.end..count, 0..own.start][side].clone();
        let choices = Some(places.len() as u32 + self.vertices - count).filter(|&all| all > 0)?;
        let chosen = stream.below(choices);
        let Some(lonely) = chosen.checked_sub(places.len() as u32) else {
            return Some(self.touched[self.order[(places.start + chosen) as usize] as usize]);
        };
        // Bisects for how many vertices with an edge come before this one without.
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            match self.touched[middle as usize] - middle <= lonely {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        Some(lonely + low)
    }
}
