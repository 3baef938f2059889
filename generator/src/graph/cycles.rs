//! Cycles in a directed graph.

use super::{Edge, NONE};

/// The same edges, on labels below twice their number.
pub(crate) fn compact(edges: &[Edge]) -> Vec<Edge> {
    let mut labels = edges.as_flattened().to_vec();
    labels.sort_unstable();
    let rank = |vertex: u32| labels.partition_point(|&label| label < vertex) as u32;
    edges.iter().map(|edge| edge.map(rank)).collect()
}

/// An edge on a directed cycle, if there is one. O(n + edges).
///
/// Vertices with no incoming edge are removed until none is left. Each vertex that remains then
/// has an edge from another that remains.
pub(crate) fn edge_on_cycle(edges: &[Edge], n: usize) -> Option<usize> {
    let (mut waiting, mut first_out) = (vec![0u32; n], vec![NONE; n]);
    let mut next_out = Vec::with_capacity(edges.len());
    for (index, &[u, v]) in edges.iter().enumerate() {
        waiting[v as usize] += 1;
        next_out.push(std::mem::replace(&mut first_out[u as usize], index as u32));
    }
    let mut sources = Vec::from_iter((0..n as u32).filter(|&v| waiting[v as usize] == 0));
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
    for (index, &[u, v]) in edges.iter().enumerate() {
        if waiting[u as usize] > 0 {
            way_in[v as usize] = index as u32;
        }
    }
    // Walking back as many steps as there are vertices must end on the cycle.
    for _ in 0..n {
        vertex = edges[way_in[vertex] as usize][0] as usize;
    }
    Some(way_in[vertex] as usize)
}
