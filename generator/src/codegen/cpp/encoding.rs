//! Chooses how a look-alike describes a tree, or a graph's spanning tree.

use super::columns::Column;
use super::pattern;
use crate::graph::{Edge, Forest, NONE, places};
use crate::model::{ItemId, Spec, Value};

/// The bytes that one tree's description may take, which leaves room for the other columns.
const ROOM: usize = 24_000;

pub(super) enum Encoding {
    /// The edges as they are, with their labels and their order.
    AsWritten,
    /// Each occurrence, relabelled in the order of a search that makes its parents regular.
    Parents(Vec<Relabelled>),
    /// Only the width of each level, and the most children of one vertex there, are kept.
    Levels(Vec<Relabelled>),
    /// A graph with no spanning tree: only the spread of its edges' ends is kept.
    Loose,
}

pub(super) struct Relabelled {
    pub(super) forest: Forest,
    /// The new label of each vertex.
    pub(super) labels: Vec<u32>,
}

impl Encoding {
    pub(super) fn of(spec: &Spec, value: &Value, id: ItemId) -> Encoding {
        let occurrences = || (0..value.occurrences(id)).map(|at| value.edges(id, at));
        let ends = |end: usize| occurrences().flatten().map(move |edge| edge[end]);
        let item = &spec.items[id];
        if item.vertices().is_none() || fits(ends(0), ROOM / 2) && fits(ends(1), ROOM / 2) {
            return Encoding::AsWritten;
        }
        let mut sizes = Vec::new();
        spec.each(value, |at| {
            sizes.extend((at.id == id).then(|| at.lengths().map_or(0, |[n]| n as usize)))
        });
        let has_enough_edges =
            |(size, edges): (&usize, &[Edge])| (1..=edges.len() + 1).contains(size);
        if !sizes.iter().zip(occurrences()).all(has_enough_edges) {
            return Encoding::Loose;
        }
        let search = |deep| {
            let each = sizes.iter().zip(occurrences());
            Vec::from_iter(each.map(|(&size, edges)| Relabelled::new(size, edges, deep)))
        };
        let wide = search(false);
        if wide.iter().any(|tree| tree.parents().any(|p| p == NONE)) {
            return Encoding::Loose;
        }
        let regular = |trees: &[Relabelled]| fits(trees.iter().flat_map(Relabelled::parents), ROOM);
        if regular(&wide) {
            return Encoding::Parents(wide);
        }
        let deep = item.is_tree().then(|| search(true));
        match deep.filter(|deep| regular(deep)) {
            Some(deep) => Encoding::Parents(deep),
            None => Encoding::Levels(wide),
        }
    }

    pub(super) fn relabelled(&self) -> Option<&[Relabelled]> {
        match self {
            Encoding::Parents(trees) | Encoding::Levels(trees) => Some(trees),
            Encoding::AsWritten | Encoding::Loose => None,
        }
    }
}

fn fits(labels: impl Iterator<Item = u32>, room: usize) -> bool {
    let column = Column::of_numbers("a_typical_name", labels.map(i64::from).collect());
    pattern::fit(&column, room).is_some()
}

impl Relabelled {
    /// From vertex 0, with larger subtrees first, so that the old labels and order leave no trace.
    fn new(vertices: usize, edges: &[Edge], deep: bool) -> Relabelled {
        let first = Forest::breadth_first(vertices, edges, 0);
        let sizes = first.subtree_sums(|_| 1);
        let mut children = Vec::from_iter((0..vertices).filter(|&v| first.parent[v] != NONE));
        children.sort_by_key(|&child| std::cmp::Reverse(sizes[child]));
        let spanning = Vec::from_iter(children.iter().map(|&v| [first.parent[v], v as u32]));
        let order = match deep {
            true => Forest::depth_first(vertices, &spanning, 0).order,
            false => Forest::breadth_first(vertices, &spanning, 0).order,
        };
        Relabelled {
            labels: places(&order, vertices),
            forest: Forest { order, ..first },
        }
    }

    /// The new label of the parent of each vertex but the first, in the new order.
    pub(super) fn parents(&self) -> impl Iterator<Item = u32> {
        self.forest.order[1..].iter().map(|&vertex| {
            let parent = self.forest.parent[vertex as usize];
            *self.labels.get(parent as usize).unwrap_or(&NONE)
        })
    }
}
