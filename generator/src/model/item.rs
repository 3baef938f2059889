//! The kinds of thing that an input holds, and the part that each plays.

use super::{Expr, Interval, ItemId, Letters, Range, Span, Step};

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) name: Option<String>,
    pub(crate) kind: Kind,
    /// The repeat or either that holds this item.
    pub(crate) parent: Option<ItemId>,
    /// No other item follows it on its line.
    pub(crate) ends_line: bool,
    /// What a number, or each element of an array, stands for.
    pub(crate) meaning: Meaning,
    /// What the positions of an array, permutation or word stand for.
    pub(crate) indexed_by: Option<IndexedBy>,
    /// Holds every legal value of a number, element of an array, or length of a word. Simple
    /// requirements and the needs of later items narrow it, but not all in it need be legal.
    pub(crate) interval: Interval,
    /// Holds every count of elements, letters, edges or rounds in one occurrence.
    pub(crate) extent: Interval,
    /// The totals that an occurrence adds to, or (for a repeat or either) starts afresh.
    pub(crate) totals: Vec<usize>,
    pub(crate) span: Span,
}

/// Each variant says which [`Value`](super::Value) accessor holds its occurrences. A range that is
/// empty, or a length that is negative, makes the earlier values that led to it illegal.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// `number`. An integer has no `digits`. A real and its range are scaled by 10^`digits`.
    Number { range: Range, digits: u32 },
    /// `numbers`, scaled likewise. `sorted` never descends; with `distinct` it always ascends.
    Array {
        len: Expr,
        range: Range,
        digits: u32,
        distinct: bool,
        sorted: bool,
    },
    /// `numbers`, as printed: `base..base + len`.
    Permutation { len: Expr, base: u32 },
    /// `text`. A fixed length has two equal ends: see [`Range::exact`].
    Word { len: Range, letters: Letters },
    /// `text`, row after row, without line breaks.
    Grid {
        rows: Expr,
        columns: Expr,
        letters: Letters,
    },
    /// `edges` and `weights`. If `rooted`, vertex 0 is the root; edges still point either way.
    Tree {
        vertices: Expr,
        base: u32,
        rooted: bool,
        weights: Vec<Range>,
    },
    /// `edges`: edge `i` is `[parent, i + 1]`, with `parent <= i`.
    Parents { vertices: Expr, base: u32 },
    /// `edges` and `weights`.
    Graph(Graph),
    /// Fixed text. Its column stays empty.
    Literal(String),
    /// `number`: how many rounds, which equals `count`.
    Repeat { count: Expr, body: Vec<Step> },
    /// `number`: which branch, from 0.
    Either { branches: Vec<Vec<Step>> },
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub(crate) vertices: Expr,
    pub(crate) edges: Expr,
    pub(crate) base: u32,
    pub(crate) weights: Vec<Range>,
    /// With directions ignored.
    pub(crate) connected: bool,
    /// `u v` and `v u` are different edges.
    pub(crate) directed: bool,
    /// A DAG if directed, else a forest. Never together with `loops`, nor undirected with `multi`.
    pub(crate) acyclic: bool,
    pub(crate) loops: bool,
    pub(crate) multi: bool,
}

/// `of` is an item in the same block or one around it. If it comes later in the spec (its id is
/// greater), its next occurrence is meant, not its latest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Plain,
    /// Some length, count of rounds, vertices or edges is computed from it.
    Length,
    /// A label in a tree, parents or graph, counted from that item's `base`.
    Vertex {
        of: ItemId,
    },
    /// The index of an edge, counted from `first`.
    Edge {
        of: ItemId,
        first: u32,
    },
    /// An index into an array, permutation or word, counted from `first`.
    Position {
        of: ItemId,
        first: u32,
    },
}

/// Data with an element for each vertex or edge of an item, found as the `of` of a [`Meaning`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum IndexedBy {
    Vertices(ItemId),
    Edges(ItemId),
}

impl Graph {
    pub(crate) fn rules(&self) -> crate::graph::GraphRules {
        crate::graph::GraphRules {
            connected: self.connected,
            directed: self.directed,
            acyclic: self.acyclic,
            loops: self.loops,
            multi: self.multi,
        }
    }

    /// The fewest and the most edges that such a graph on `n` vertices can have.
    pub(crate) fn edge_limits(&self, n: u64) -> (u64, u64) {
        self.rules().edge_counts(n).into_inner()
    }
}

impl Kind {
    /// The vertex count of a tree, parents or graph.
    pub(crate) fn vertices(&self) -> Option<&Expr> {
        match self {
            Kind::Tree { vertices, .. }
            | Kind::Parents { vertices, .. }
            | Kind::Graph(Graph { vertices, .. }) => Some(vertices),
            _ => None,
        }
    }

    /// The first label of an item that holds labels; 0 for any other.
    pub(crate) fn base(&self) -> u32 {
        match self {
            Kind::Permutation { base, .. }
            | Kind::Tree { base, .. }
            | Kind::Parents { base, .. }
            | Kind::Graph(Graph { base, .. }) => *base,
            _ => 0,
        }
    }

    /// The range of each weight column.
    pub(crate) fn weights(&self) -> &[Range] {
        match self {
            Kind::Tree { weights, .. } | Kind::Graph(Graph { weights, .. }) => weights,
            _ => &[],
        }
    }

    /// The expressions that decide how much of the input this item takes.
    pub(crate) fn lengths(&self) -> impl Iterator<Item = &Expr> {
        let (first, second) = match self {
            Kind::Array { len, .. } | Kind::Permutation { len, .. } => (Some(len), None),
            Kind::Word { len, .. } => (Some(&len.least), Some(&len.greatest)),
            Kind::Grid { rows, columns, .. } => (Some(rows), Some(columns)),
            Kind::Tree { vertices, .. } | Kind::Parents { vertices, .. } => (Some(vertices), None),
            Kind::Graph(graph) => (Some(&graph.vertices), Some(&graph.edges)),
            Kind::Repeat { count, .. } => (Some(count), None),
            Kind::Number { .. } | Kind::Literal(_) | Kind::Either { .. } => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The word of the language that makes this kind.
    pub(crate) fn keyword(&self) -> &'static str {
        match self {
            Kind::Number { digits: 0, .. } => "integer",
            Kind::Number { .. } => "real",
            Kind::Array { digits: 0, .. } => "ints",
            Kind::Array { .. } => "reals",
            Kind::Permutation { .. } => "permutation",
            Kind::Word { .. } => "string",
            Kind::Grid { .. } => "grid",
            Kind::Tree { .. } => "tree",
            Kind::Parents { .. } => "parents",
            Kind::Graph(_) => "graph",
            Kind::Literal(_) => "text",
            Kind::Repeat { .. } => "repeat",
            Kind::Either { .. } => "either",
        }
    }
}

impl Item {
    /// What messages call this item: its name, or else its kind.
    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(self.kind.keyword())
    }
}
