//! Plain algorithms on lists of edges. None of them recurses, so a chain of any length fits.

mod cycles;
mod disjoint_sets;
mod forest;
mod paths;
mod pieces;
mod rooted;
mod sides;

pub(crate) use cycles::{compact, edge_on_cycle};
pub(crate) use disjoint_sets::DisjointSets;
pub(crate) use forest::Forest;
pub(crate) use paths::Paths;
pub(crate) use pieces::Pieces;
pub(crate) use rooted::{RootedTree, sorted_by};
pub(crate) use sides::{edge_on_odd_cycle, sides_of};

/// Two vertices in the order printed. Vertices count from 0, whatever the input calls them.
pub(crate) type Edge = [u32; 2];

/// No vertex, edge or position.
pub(crate) const NONE: u32 = u32::MAX;

/// Labels are stored in 31 bits.
pub(crate) const MOST_VERTICES: u64 = i32::MAX as u64;

/// What a spec promises about a graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GraphRules {
    /// With directions ignored.
    pub(crate) connected: bool,
    /// `u v` and `v u` are different edges.
    pub(crate) directed: bool,
    /// A DAG if directed, else a forest. Excludes `loops`, and in a forest also `multi`.
    pub(crate) acyclic: bool,
    pub(crate) loops: bool,
    pub(crate) multi: bool,
    /// No edge has its greater label first.
    pub(crate) ascending: bool,
    /// No cycle has an odd length, with directions ignored. Excludes `loops`.
    pub(crate) bipartite: bool,
}

impl GraphRules {
    /// The numbers of edges that such a graph on `n` vertices can have.
    pub(crate) fn edge_counts(self, n: u64) -> std::ops::RangeInclusive<u64> {
        let spanning = n.saturating_sub(1);
        let pairs = match self.bipartite {
            true => n.saturating_mul(n) / 4,
            false => n.saturating_mul(spanning) / 2,
        };
        let links = match (self.directed, self.acyclic) {
            (false, true) => spanning,
            _ if self.goes_both_ways() => pairs * 2,
            _ => pairs,
        };
        let simple = links.saturating_add(if self.loops { n } else { 0 });
        let unlimited = self.multi && simple > 0;
        let fewest = if self.connected { spanning } else { 0 };
        fewest..=if unlimited { u64::MAX } else { simple }
    }

    /// Whether a graph without repeated edges can have both `u v` and `v u`.
    pub(crate) fn goes_both_ways(self) -> bool {
        self.directed && !self.acyclic && !self.ascending
    }

    /// Two edges count as the same if they have the same key.
    pub(crate) fn key(self, [u, v]: Edge) -> Edge {
        let in_order = self.directed && !self.ascending || u < v;
        if in_order { [u, v] } else { [v, u] }
    }

    /// A filter that rejects the loops and repeated edges that the graph may not have.
    pub(crate) fn edge_filter(self) -> impl FnMut(Edge) -> bool {
        let mut seen = foldhash::HashSet::default();
        move |[u, v]| (self.loops || u != v) && (self.multi || seen.insert(self.key([u, v])))
    }
}

/// The position of each of `len` vertices in `order`, or [`NONE`].
pub(crate) fn places(order: &[u32], len: usize) -> Vec<u32> {
    let mut places = vec![NONE; len];
    for (&vertex, place) in order.iter().zip(0..) {
        places[vertex as usize] = place;
    }
    places
}
