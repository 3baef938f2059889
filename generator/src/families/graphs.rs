//! Families of graphs.
//!
//! A family proposes edges on vertices in the order built, and an [`EdgeSet`] keeps those that the
//! rules allow. What is then missing is filled in at random, so every family meets every count.

use std::collections::HashSet;

use super::shapes::uniform_tree;
use super::table::families;
use super::trees::{Direction, Style, direct};
use crate::graph::{DisjointSets, Edge, GraphRules, sides_of};
use crate::model::Bounds;
use crate::stream::Stream;

families! {
    GraphFamily "graph" "the structure of graphs" unmade 10 {
        Local "local" 2 "a path with short cuts",
        Uniform "uniform" 0 "uniform graph",
        Skeleton "skeleton" 6 "a tree with extra edges",
        Cycle "cycle" 2 "one long cycle",
        Core "core" 1 "a dense core with a tail",
        Hubs "hubs" 1 "a path with two hubs",
        Fan "fan" 1 "a path into a hub with many leaves",
        Grid "grid" 1 "grid graph",
        Diamonds "diamonds" 1 "a chain of diamonds",
        Bipartite "bipartite" 2 "bipartite graph",
        Cliques "cliques" 2 "small cliques",
        Parallel "parallel" 2 "loops and parallel edges",
    }
}

families! {
    Weights "weights" "the first weight of a graph's edges, where it follows their structure" unmade 20 {
        Least "least" 1 "all weights least",
        Greatest "greatest" 1 "all weights greatest",
        Values "values" 0 "weights like the other values",
        Ascending "ascending" 1 "weights rising in the order built",
        Detours "detours" 2 "direct edges dearer than detours",
        Lanes "lanes" 1 "cheap edges one way and dear ones across",
    }
}

impl Weights {
    /// The weight of the edge that was built at position `place`.
    pub(crate) fn of(self, [u, v]: Edge, place: u64, bounds: Bounds, stream: &mut Stream) -> i64 {
        let (gap, cheap) = (u.abs_diff(v), bounds.clamp(1));
        match self {
            Weights::Least => bounds.least,
            Weights::Ascending => bounds.above_least(place),
            // Every step along the path then improves on the edge that skipped it, which makes
            // SPFA, and Dijkstra without its check for stale entries, quadratic.
            Weights::Detours => bounds.clamp(i128::from(cheap) * (3 * i128::from(gap) - 2)),
            Weights::Lanes if gap > 1 => cheap,
            Weights::Lanes => stream.between(cheap, bounds.greatest),
            Weights::Greatest | Weights::Values => bounds.greatest,
        }
    }
}

/// The edges so far. Those of an acyclic graph all point to the later vertex.
struct EdgeSet {
    rules: GraphRules,
    vertices: u32,
    wanted: usize,
    edges: Vec<Edge>,
    /// Never iterated over, so the order of its hashes cannot affect the output.
    present: HashSet<Edge, foldhash::fast::FixedState>,
    components: DisjointSets,
    /// The edges that join two components, which make a spanning forest.
    forest: Vec<Edge>,
}

impl EdgeSet {
    fn new(rules: GraphRules, (vertices, wanted): (u32, usize)) -> EdgeSet {
        let keys = if rules.multi { 0 } else { wanted };
        EdgeSet {
            rules,
            vertices,
            wanted,
            edges: Vec::with_capacity(wanted),
            present: HashSet::with_capacity_and_hasher(keys, Default::default()),
            components: DisjointSets::new(vertices as usize),
            forest: Vec::new(),
        }
    }

    /// The edges, and a tree through all vertices that follows them as far as they connect.
    fn finish(mut self) -> (Vec<Edge>, Vec<Edge>) {
        let apart = (1..self.vertices).filter(|&v| self.components.join(v - 1, v).is_some());
        self.forest.extend(apart.map(|v| [v - 1, v]));
        (self.edges, self.forest)
    }

    fn is_full(&self) -> bool {
        self.edges.len() == self.wanted
    }

    fn offer(&mut self, [u, v]: Edge) {
        let rules = self.rules;
        if self.is_full() || u.max(v) >= self.vertices || (u == v && !rules.loops) {
            return;
        }
        let edge = if (rules.acyclic || rules.ascending) && u > v {
            [v, u]
        } else {
            [u, v]
        };
        // A connected graph reserves an edge for each pair of components that it must still join.
        let joins_left = self.vertices as usize - 1 - self.forest.len();
        let must_join = (rules.acyclic && !rules.directed)
            || (rules.connected && self.wanted - self.edges.len() == joins_left);
        let joins = joins_left > 0 && self.components.join(u, v).is_some();
        if (joins || !must_join) && (rules.multi || self.present.insert(rules.key(edge))) {
            self.edges.push(edge);
            self.forest.extend(joins.then_some(edge));
        }
    }

    fn offer_all(&mut self, edges: impl Iterator<Item = Edge>) {
        for edge in edges {
            if self.is_full() {
                break;
            }
            self.offer(edge);
        }
    }

    /// Offers a few times as many edges as are wanted: the proposals may never be enough.
    fn offer_some(&mut self, edges: impl Iterator<Item = Edge>) {
        self.offer_all(edges.take(4 * self.wanted));
    }

    fn complete(&mut self, stream: &mut Stream) {
        let vertices = self.vertices;
        let forest = self.rules.acyclic && !self.rules.directed;
        if self.rules.connected || forest {
            self.offer_joins(stream);
        }
        let most = *self.rules.edge_counts(vertices.into()).end();
        if !self.is_full() && most / 2 < self.wanted as u64 {
            let mut all: Vec<Edge> = (0..vertices)
                .flat_map(|u| (0..vertices).map(move |v| [u, v]))
                .collect();
            stream.shuffle(&mut all);
            self.offer_all(all.into_iter());
        }
        while !self.is_full() {
            self.offer([stream.below(vertices), stream.below(vertices)]);
        }
    }

    /// As [`EdgeSet::complete`], with edges between two sides only. Neither side may be empty.
    fn complete_across(&mut self, sides: &[bool], stream: &mut Stream) {
        let side =
            |side: bool| Vec::from_iter((0..self.vertices).filter(|&v| sides[v as usize] == side));
        let members = [side(false), side(true)];
        let opposite = |vertex: u32| &members[usize::from(!sides[vertex as usize])];
        // Each vertex is joined to an earlier one, or else to the first of the other side.
        for vertex in 0..if self.rules.connected {
            self.vertices
        } else {
            0
        } {
            let earlier = opposite(vertex).partition_point(|&other| other < vertex);
            let other = stream.pick(&opposite(vertex)[..earlier.max(1)]);
            if self.components.root(vertex) != self.components.root(other) {
                self.offer([other, vertex]);
            }
        }
        let pairs = members[0].len() as u64 * members[1].len() as u64;
        if !self.rules.multi && pairs / 2 < self.wanted as u64 {
            let from = |u: u32| opposite(u).iter().map(move |&v| [u, v]);
            let mut all = Vec::from_iter((0..self.vertices).flat_map(from));
            stream.shuffle(&mut all);
            self.offer_all(all.into_iter());
        }
        while !self.is_full() {
            let mut edge = members.each_ref().map(|side| stream.pick(side));
            stream.shuffle(&mut edge);
            self.offer(edge);
        }
    }

    fn offer_joins(&mut self, stream: &mut Stream) {
        for vertex in 1..self.vertices {
            if self.components.root(vertex) != self.components.root(0) {
                self.offer([stream.below(vertex), vertex]);
            }
        }
    }
}

impl GraphFamily {
    /// The `m` edges of a graph on `n` vertices, and a tree through all vertices that follows those
    /// edges as far as they connect. `n` is at least 1, and the rules must allow `m`. The
    /// `planted` edges come before the family's own.
    pub(crate) fn build(
        self,
        rules: GraphRules,
        (n, m): (u32, usize),
        style: Style,
        planted: &[Edge],
        stream: &mut Stream,
    ) -> (Vec<Edge>, Vec<Edge>) {
        let bipartite = false;
        let mut set = EdgeSet::new(GraphRules { bipartite, ..rules }, (n, m));
        set.offer_all(planted.iter().copied());
        self.propose(&mut set, style, stream);
        set.complete(stream);
        let (edges, tree) = set.finish();
        if !rules.bipartite || m == 0 || rules.acyclic && !rules.directed {
            return (edges, tree);
        }
        // The family's spanning tree decides the sides, and the edges within a side are replaced.
        let pairs = if rules.multi {
            1
        } else {
            m.div_ceil(1 + usize::from(rules.goes_both_ways()))
        };
        let (sides, mut set) = (sides_of(&tree, pairs as u64), EdgeSet::new(rules, (n, m)));
        let crosses = |&[u, v]: &Edge| sides[u as usize] != sides[v as usize];
        set.offer_all(edges.into_iter().filter(crosses));
        set.complete_across(&sides, stream);
        set.finish()
    }

    fn propose(self, set: &mut EdgeSet, style: Style, stream: &mut Stream) {
        let (n, m) = (set.vertices, set.wanted as u32);
        let path = |from: u32, to: u32| (from + 1..to).map(|v| [v - 1, v]);
        // How many vertices a pattern can cover if it takes `degree` edges for each.
        let covered = |degree: u32| match set.rules.connected {
            true => n.min((m - (n - 1)) / (degree - 1) + 2),
            false => n.min(m / degree + 2),
        };
        match self {
            GraphFamily::Uniform if !set.rules.connected => {}
            GraphFamily::Uniform => {
                let mut edges = uniform_tree(n, stream);
                direct(&mut edges, Direction::Shuffled, stream);
                set.offer_all(edges.into_iter());
            }
            GraphFamily::Skeleton => {
                let (skeleton, _) = style.shape.build(n.min(m + 1), style.arity, stream);
                set.offer_all(skeleton.edges());
            }
            GraphFamily::Local => {
                set.offer_some((1..n).flat_map(|gap| (gap..n).map(move |v| [v - gap, v])))
            }
            GraphFamily::Cycle => {
                let length = n.min(m).max(1);
                set.offer_all(path(0, length).chain([[length - 1, 0]]));
            }
            GraphFamily::Core => {
                set.offer_all(path(0, n.min(m / 2 + 1)));
                set.offer_some((1..n).flat_map(|v| (0..v).map(move |u| [u, v])));
            }
            GraphFamily::Hubs => {
                let last = covered(3) - 1;
                set.offer_all(path(0, last + 1).chain((2..last).map(|v| [0, v])));
                set.offer_all((1..last).map(|v| [v, last]));
                set.offer_all((last + 1..n).map(|v| [last, v]));
            }
            GraphFamily::Fan => {
                let hub = covered(3).min(n / 2);
                set.offer_all(path(0, hub + 1).chain((0..hub).map(|v| [v, hub])));
                set.offer_all((hub + 1..n).map(|v| [hub, v]));
            }
            GraphFamily::Grid => {
                let cells = covered(2);
                let width = stream.pick(&[cells.isqrt(), cells.isqrt().min(10)]).max(2);
                let right = (1..cells).filter(|v| v % width != 0).map(|v| [v - 1, v]);
                set.offer_all((width..cells).map(|v| [v - width, v]).chain(right));
            }
            GraphFamily::Diamonds => {
                let count = covered(2).min(m / 4 + 1);
                let diamond = |v: u32| [[v, v + 1], [v, v + 2], [v + 1, v + 3], [v + 2, v + 3]];
                set.offer_all((0..count).flat_map(|index| diamond(3 * index)));
                set.offer_all(path(3 * count, n));
                // Spare edges go behind the diamonds, where they open no short cut.
                set.offer_some((1..n).rev().flat_map(|u| (u + 1..n).map(move |v| [u, v])));
            }
            GraphFamily::Bipartite if n > 1 => {
                if set.rules.connected {
                    set.offer_all((1..n).map(|v| [v - 1 - 2 * stream.below(v.div_ceil(2)), v]));
                }
                let edge = || [2 * stream.below(n.div_ceil(2)), 2 * stream.below(n / 2) + 1];
                set.offer_some(std::iter::repeat_with(edge));
            }
            GraphFamily::Bipartite => {}
            GraphFamily::Cliques => {
                let size = (2 * m).div_ceil(n) + 1 + stream.below(2);
                let inside = |v: u32| {
                    (v / size * size..v).map(move |u| if u + 1 == v { [u, v] } else { [v, u] })
                };
                set.offer_some((1..n).flat_map(inside));
            }
            GraphFamily::Parallel => {
                set.offer_all(path(0, n.min(m / 2 + 1)));
                let few = 1 + stream.any_magnitude((n - 1).into()) as u32;
                let edge = || {
                    let v = stream.below(few);
                    stream.pick(&[[v, v], [v, v + 1], [v + 1, v]])
                };
                set.offer_some(std::iter::repeat_with(edge));
            }
        }
    }
}
