//! Families of graphs.
//!
//! A family proposes edges on vertices in the order built, and a [`Draft`] keeps those that the
//! rules allow. What is then missing is filled in at random, so every family meets every count.

use std::collections::HashSet;

use crate::model::{Edge, Graph};
use crate::pieces::Pieces;
use crate::recipe::{Choices, families};
use crate::shape::{Direction, Layout, Shape, direct, uniform_tree};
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

/// The edges so far. Those of an acyclic graph all point to the later vertex.
struct Draft<'a> {
    rules: &'a Graph,
    vertices: u32,
    wanted: usize,
    edges: Vec<Edge>,
    /// Only ever asked for membership, so its order reaches nothing.
    present: HashSet<Edge, foldhash::fast::FixedState>,
    pieces: Pieces,
    /// The edges that join two pieces, which make a spanning forest.
    forest: Vec<Edge>,
}

impl Draft<'_> {
    fn is_full(&self) -> bool {
        self.edges.len() == self.wanted
    }

    fn offer(&mut self, [u, v]: Edge) {
        let rules = self.rules;
        if self.is_full() || u.max(v) >= self.vertices || (u == v && !rules.loops) {
            return;
        }
        let ascending = [u.min(v), u.max(v)];
        let edge = if rules.acyclic { ascending } else { [u, v] };
        // A connected graph keeps back an edge for each join that it still needs.
        let joins_left = self.vertices as usize - 1 - self.forest.len();
        let must_join = (rules.acyclic && !rules.directed)
            || (rules.connected && self.wanted - self.edges.len() == joins_left);
        let joins = joins_left > 0 && self.pieces.join(u, v).is_some();
        let key = if rules.directed { edge } else { ascending };
        if (joins || !must_join) && (rules.multi || self.present.insert(key)) {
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
        let (_, most) = self.rules.edge_limits(vertices.into());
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

    fn offer_joins(&mut self, stream: &mut Stream) {
        for vertex in 1..self.vertices {
            if self.pieces.root(vertex) != self.pieces.root(0) {
                self.offer([stream.below(vertex), vertex]);
            }
        }
    }
}

/// A graph before it is labelled.
pub(crate) struct Built {
    pub(crate) edges: Vec<Edge>,
    /// A tree through all vertices, which follows the edges as far as they connect.
    pub(crate) spanning: Vec<Edge>,
}

impl GraphFamily {
    /// `edges` must be within the rules' limits for `vertices`, which is at least 1.
    pub(crate) fn build(
        self,
        rules: &Graph,
        vertices: u32,
        edges: usize,
        choices: &Choices,
        stream: &mut Stream,
    ) -> Built {
        let mut draft = Draft {
            rules,
            vertices,
            wanted: edges,
            edges: Vec::with_capacity(edges),
            present: HashSet::with_capacity_and_hasher(
                if rules.multi { 0 } else { edges },
                Default::default(),
            ),
            pieces: Pieces::new(vertices as usize),
            forest: Vec::new(),
        };
        self.propose(&mut draft, choices, stream);
        draft.complete(stream);
        let Draft {
            edges,
            mut forest,
            mut pieces,
            ..
        } = draft;
        forest.extend(
            (1..vertices)
                .filter(|&v| pieces.join(v - 1, v).is_some())
                .map(|v| [v - 1, v]),
        );
        Built {
            edges,
            spanning: forest,
        }
    }

    fn propose(self, draft: &mut Draft, choices: &Choices, stream: &mut Stream) {
        let (n, m) = (draft.vertices, draft.wanted as u32);
        let path = |from: u32, to: u32| (from + 1..to).map(|v| [v - 1, v]);
        // The vertices that a pattern with this many edges to a vertex can cover.
        let covered = |degree: u32| {
            match draft.rules.connected {
                true => (m - (n - 1)) / (degree - 1) + 2,
                false => m / degree + 2,
            }
            .min(n)
        };
        match self {
            GraphFamily::Uniform if !draft.rules.connected => {}
            GraphFamily::Uniform => {
                let mut edges = uniform_tree(n, stream);
                direct(&mut edges, Direction::Shuffled, stream);
                draft.offer_all(edges.into_iter());
            }
            GraphFamily::Skeleton => {
                let skeleton = Shape::of(choices).build(n.min(m + 1), choices.arity(), stream);
                draft.offer_all(Layout::of_parents(skeleton.parents).edges());
            }
            GraphFamily::Local => {
                draft.offer_some((1..n).flat_map(|gap| (gap..n).map(move |v| [v - gap, v])))
            }
            GraphFamily::Cycle => {
                let length = n.min(m).max(1);
                draft.offer_all(path(0, length).chain([[length - 1, 0]]));
            }
            GraphFamily::Core => {
                draft.offer_all(path(0, n.min(m / 2 + 1)));
                draft.offer_some((1..n).flat_map(|v| (0..v).map(move |u| [u, v])));
            }
            GraphFamily::Hubs => {
                let last = covered(3) - 1;
                draft.offer_all(path(0, last + 1).chain((2..last).map(|v| [0, v])));
                draft.offer_all(
                    (1..last)
                        .map(|v| [v, last])
                        .chain((last + 1..n).map(|v| [last, v])),
                );
            }
            GraphFamily::Fan => {
                let hub = covered(3).min(n / 2);
                draft.offer_all(path(0, hub + 1).chain((0..hub).map(|v| [v, hub])));
                draft.offer_all((hub + 1..n).map(|v| [hub, v]));
            }
            GraphFamily::Grid => {
                let cells = covered(2);
                let width = stream.pick(&[cells.isqrt(), cells.isqrt().min(10)]).max(2);
                let right = (1..cells).filter(|v| v % width != 0).map(|v| [v - 1, v]);
                draft.offer_all((width..cells).map(|v| [v - width, v]).chain(right));
            }
            GraphFamily::Diamonds => {
                let count = covered(2).min(m / 4 + 1);
                let diamond = |v: u32| [[v, v + 1], [v, v + 2], [v + 1, v + 3], [v + 2, v + 3]];
                draft.offer_all((0..count).flat_map(|index| diamond(3 * index)));
                draft.offer_all(path(3 * count, n));
                // Spare edges go behind the diamonds, where they open no short cut.
                draft.offer_some((1..n).rev().flat_map(|u| (u + 1..n).map(move |v| [u, v])));
            }
            GraphFamily::Bipartite if n > 1 => {
                if draft.rules.connected {
                    draft.offer_all((1..n).map(|v| [v - 1 - 2 * stream.below(v.div_ceil(2)), v]));
                }
                let edge = || [2 * stream.below(n.div_ceil(2)), 2 * stream.below(n / 2) + 1];
                draft.offer_some(std::iter::repeat_with(edge));
            }
            GraphFamily::Bipartite => {}
            GraphFamily::Cliques => {
                let size = (2 * m).div_ceil(n) + 1 + stream.below(2);
                let inside = |v: u32| {
                    (v / size * size..v).map(move |u| if u + 1 == v { [u, v] } else { [v, u] })
                };
                draft.offer_some((1..n).flat_map(inside));
            }
            GraphFamily::Parallel => {
                draft.offer_all(path(0, n.min(m / 2 + 1)));
                let few = 1 + stream.any_magnitude((n - 1).into()) as u32;
                let edge = || {
                    let v = stream.below(few);
                    stream.pick(&[[v, v], [v, v + 1], [v + 1, v]])
                };
                draft.offer_some(std::iter::repeat_with(edge));
            }
        }
    }
}
