//! Lists of edges, chosen from a odometer.

use super::odometer::Odometer;
use crate::graph::DisjointSets;
use crate::model::{Edge, Graph, Kind};

/// Any `m` edges in any order and direction. `None` as soon as one of them cannot be there.
pub(super) fn edge_list(
    odometer: &mut Odometer,
    kind: &Kind,
    n: u64,
    m: u64,
    edges: &mut Vec<Edge>,
) -> Option<()> {
    let first = edges.len();
    let mut pieces = DisjointSets::new(if matches!(kind, Kind::Tree { .. }) {
        n as usize
    } else {
        0
    });
    for _ in 0..m {
        let [u, v] = [odometer.choose(n)? as u32, odometer.choose(n)? as u32];
        let allowed = match kind {
            Kind::Graph(graph) => {
                let same = |edge: &Edge| *edge == [u, v] || !graph.directed && *edge == [v, u];
                (graph.loops || u != v) && (graph.multi || !edges[first..].iter().any(same))
            }
            _ => pieces.join(u, v).is_some(),
        };
        allowed.then(|| edges.push([u, v]))?;
    }
    Some(())
}

/// Any set of `m` edges, in one order: edges that point up, then those that point down, then loops.
pub(super) fn edge_set(
    odometer: &mut Odometer,
    graph: &Graph,
    n: u64,
    m: u64,
    edges: &mut Vec<Edge>,
) -> Option<()> {
    let pairs = n * n.saturating_sub(1) / 2;
    let links = if graph.directed { 2 * pairs } else { pairs };
    odometer.ascend(
        m,
        links + if graph.loops { n } else { 0 },
        !graph.multi,
        |index| {
            if index >= links {
                return edges.push([(index - links) as u32; 2]);
            }
            // Counted from the last pair, the rows of the triangle hold 1, 2, 3, ... pairs.
            let from_end = pairs - 1 - index % pairs;
            let row = ((8 * from_end + 1).isqrt() - 1) / 2;
            let [u, v] =
                [n - 2 - row, n - 1 - (from_end - row * (row + 1) / 2)].map(|vertex| vertex as u32);
            edges.push(if index < pairs { [u, v] } else { [v, u] });
        },
    )
}
