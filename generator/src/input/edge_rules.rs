//! What makes the edges of a tree or graph legal.

use super::rules::{Ruling, bad_vertex, breach, first_repeat};
use crate::graph::DisjointSets;
use crate::model::{Edge, Graph};

pub(super) struct EdgeLines<'a> {
    pub(super) edges: &'a [Edge],
    pub(super) base: u32,
    /// Tokens on each line.
    pub(super) tokens: usize,
}

impl EdgeLines<'_> {
    fn blame(&self, index: usize, fault: &str) -> Ruling {
        let [u, v] = self.edges[index].map(|vertex| vertex + self.base);
        breach(index * self.tokens, format!("the edge {u} {v} {fault}"))
    }

    pub(super) fn labels(&self, n: u64) -> Ruling {
        let ends = self.edges.as_flattened();
        let Some(end) = ends.iter().position(|&vertex| u64::from(vertex) >= n) else {
            return Ok(());
        };
        breach(
            end / 2 * self.tokens + end % 2,
            bad_vertex(i64::from(ends[end]) + i64::from(self.base), n, self.base),
        )
    }

    /// `edges` are these edges, perhaps renumbered to lie below `n`.
    pub(super) fn forest(&self, edges: &[Edge], n: usize) -> Ruling {
        let Some(index) = DisjointSets::new(n).join_until_cycle(edges) else {
            return Ok(());
        };
        let [u, v] = edges[index];
        let repeated = edges[..index]
            .iter()
            .any(|&edge| edge == [u, v] || edge == [v, u]);
        self.blame(
            index,
            if u == v {
                "is a loop"
            } else if repeated {
                "occurs twice"
            } else {
                "closes a cycle"
            },
        )
    }

    pub(super) fn graph(&self, graph: &Graph, n: usize) -> Ruling {
        if !graph.loops
            && let Some(index) = self.edges.iter().position(|[u, v]| u == v)
        {
            return self.blame(index, "is a loop");
        }
        let key = |&[u, v]: &Edge| {
            if graph.directed || u < v {
                i64::from(u) * n as i64 + i64::from(v)
            } else {
                i64::from(v) * n as i64 + i64::from(u)
            }
        };
        if !graph.multi
            && let Some(index) = first_repeat(self.edges.iter().map(key))
        {
            return self.blame(index, "occurs twice");
        }
        if graph.acyclic {
            // Memory must follow the edges that are there, not a declared count of vertices.
            let compact = (n > 4 * self.edges.len()).then(|| compact(self.edges));
            let (edges, n) = compact
                .as_ref()
                .map_or((self.edges, n), |edges| (edges, 2 * edges.len()));
            if !graph.directed {
                self.forest(edges, n)?;
            } else if let Some(index) = edge_on_cycle(edges, n) {
                return self.blame(index, "lies on a cycle");
            }
        }
        if graph.connected {
            let mut pieces = DisjointSets::new(n);
            self.edges.iter().for_each(|&[u, v]| _ = pieces.join(u, v));
            if let Some(apart) = (1..n as u32).find(|&vertex| pieces.root(vertex) != pieces.root(0))
            {
                return breach(
                    0,
                    format!(
                        "the graph is not connected: no path joins {} and {}",
                        self.base,
                        apart + self.base
                    ),
                );
            }
        }
        Ok(())
    }
}

/// The same edges, on labels below twice their number.
fn compact(edges: &[Edge]) -> Vec<Edge> {
    let mut labels = edges.as_flattened().to_vec();
    labels.sort_unstable();
    edges
        .iter()
        .map(|edge| edge.map(|vertex| labels.partition_point(|&label| label < vertex) as u32))
        .collect()
}

/// An edge on a directed cycle. Peels sources; each vertex that stays has an edge from another that stays.
fn edge_on_cycle(edges: &[Edge], n: usize) -> Option<usize> {
    const NONE: u32 = u32::MAX;
    let (mut waiting, mut first_out, mut next_out) = (
        vec![0u32; n],
        vec![NONE; n],
        Vec::with_capacity(edges.len()),
    );
    for (index, &[u, v]) in edges.iter().enumerate() {
        waiting[v as usize] += 1;
        next_out.push(std::mem::replace(&mut first_out[u as usize], index as u32));
    }
    let mut sources: Vec<u32> = (0..n as u32)
        .filter(|&vertex| waiting[vertex as usize] == 0)
        .collect();
    while let Some(source) = sources.pop() {
        let mut out = first_out[source as usize];
        while out != NONE {
            let [_, v] = edges[out as usize];
            waiting[v as usize] -= 1;
            if waiting[v as usize] == 0 {
                sources.push(v);
            }
            out = next_out[out as usize];
        }
    }
    let mut vertex = waiting.iter().position(|&count| count > 0)?;
    let mut way_in = first_out;
    for (index, &[_, v]) in edges
        .iter()
        .enumerate()
        .filter(|(_, [u, _])| waiting[*u as usize] > 0)
    {
        way_in[v as usize] = index as u32;
    }
    // Walking back as many steps as there are vertices must end on the cycle.
    for _ in 0..n {
        vertex = edges[way_in[vertex] as usize][0] as usize;
    }
    Some(way_in[vertex] as usize)
}
