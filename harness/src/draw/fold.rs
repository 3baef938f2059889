//! Chooses which vertices a picture shows, and what stands for the others.
//!
//! Every vertex of the tree is either shown or counted in exactly one fold.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::rooted::Rooted;

/// The most nodes without children in a folded picture, which bounds its width.
const COLUMNS: usize = 22;
/// No vertex is opened below this row.
const ROWS: usize = 15;
/// A vertex with more children than this shows only its `FAN_SHOWN` largest.
const FAN_WHOLE: usize = 6;
const FAN_SHOWN: usize = 4;
/// A path goes on as long as the branches beside each vertex are at most one part in this many of
/// its subtree.
const SIDE_SHARE: usize = 10;
/// A fold of fewer vertices would save no room.
const SHORTEST_PATH: usize = 3;
/// The last levels of a path stay in view.
const TAIL: usize = 2;

#[derive(Clone)]
pub(super) struct Node<V> {
    pub(super) part: Part<V>,
    pub(super) children: Vec<usize>,
}

#[derive(Clone)]
pub(super) enum Part<V> {
    Vertex(V),
    /// Vertices `along` the way to the node's one child, and those that hang `beside` them.
    Path {
        along: usize,
        beside: usize,
    },
    /// The smaller children of the parent, with all below them.
    Fan {
        branches: usize,
        total: usize,
    },
    /// All the descendants of the parent.
    Below {
        total: usize,
        depth: usize,
    },
}

impl<V> Node<V> {
    pub(super) fn map<W>(self, describe: impl FnOnce(V) -> W) -> Node<W> {
        let part = match self.part {
            Part::Vertex(vertex) => Part::Vertex(describe(vertex)),
            Part::Path { along, beside } => Part::Path { along, beside },
            Part::Fan { branches, total } => Part::Fan { branches, total },
            Part::Below { total, depth } => Part::Below { total, depth },
        };
        Node {
            part,
            children: self.children,
        }
    }
}

/// Every vertex, with children in the order of their labels.
pub(super) fn whole(tree: &Rooted) -> Vec<Node<u32>> {
    let mut nodes = Vec::new();
    let mut pending = vec![(
        add(&mut nodes, None, Part::Vertex(tree.root())),
        tree.root(),
    )];
    while let Some((node, vertex)) = pending.pop() {
        let mut children: Vec<u32> = tree.children(vertex).collect();
        children.sort_unstable();
        for child in children {
            pending.push((add(&mut nodes, Some(node), Part::Vertex(child)), child));
        }
    }
    nodes
}

/// Opens the largest closed subtree for as long as there is room. O(n), as no two paths overlap.
pub(super) fn folded(tree: &Rooted) -> Vec<Node<u32>> {
    let mut nodes = Vec::new();
    let top = add(&mut nodes, None, Part::Vertex(tree.root()));
    let mut closed = BinaryHeap::from([(tree.size(tree.root()), Reverse(top), tree.root(), 0)]);
    let mut columns = 1;
    while let Some((size, Reverse(node), vertex, row)) = closed.pop() {
        if size == 1 {
            break;
        }
        let (shown, fan) = largest_children(tree, vertex);
        let wider = shown.len() + usize::from(fan.is_some()) - 1;
        // A vertex with one child is not opened, as that would only move its triangle down.
        let full = columns + wider.max(usize::from(size > 2)) > COLUMNS;
        if size > 2 && (full || row >= ROWS) {
            let (total, depth) = (size - 1, tree.height(vertex));
            add(&mut nodes, Some(node), Part::Below { total, depth });
            continue;
        }
        columns += wider;
        for child in shown {
            let (mut above, mut row) = (node, row + 1);
            let (path, end) = path_from(tree, child);
            if let Some(path) = path {
                above = add(&mut nodes, Some(above), path);
                row += 1;
            }
            let added = add(&mut nodes, Some(above), Part::Vertex(end));
            closed.push((tree.size(end), Reverse(added), end, row));
        }
        if let Some(fan) = fan {
            add(&mut nodes, Some(node), fan);
        }
    }
    nodes
}

fn add(nodes: &mut Vec<Node<u32>>, parent: Option<usize>, part: Part<u32>) -> usize {
    let index = nodes.len();
    nodes.push(Node {
        part,
        children: Vec::new(),
    });
    if let Some(parent) = parent {
        nodes[parent].children.push(index);
    }
    index
}

/// The children to show, largest first, and a fold of the rest.
fn largest_children(tree: &Rooted, vertex: u32) -> (Vec<u32>, Option<Part<u32>>) {
    let mut children: Vec<u32> = tree.children(vertex).collect();
    let largest_first = |&child: &u32| (Reverse(tree.size(child)), child);
    let mut fan = None;
    if children.len() > FAN_WHOLE {
        children.select_nth_unstable_by_key(FAN_SHOWN, largest_first);
        let rest = &children[FAN_SHOWN..];
        fan = Some(Part::Fan {
            branches: rest.len(),
            total: rest.iter().map(|&child| tree.size(child)).sum(),
        });
        children.truncate(FAN_SHOWN);
    }
    children.sort_unstable_by_key(largest_first);
    (children, fan)
}

/// Follows the heaviest child to the next real fork: the fold of the way there, and where it ends.
fn path_from(tree: &Rooted, start: u32) -> (Option<Part<u32>>, u32) {
    let (mut end, mut along) = (start, 0);
    while let Some(heavy) = tree.children(end).max_by_key(|&child| tree.size(child)) {
        let beside = tree.size(end) - 1 - tree.size(heavy);
        if tree.height(end) < TAIL || beside * SIDE_SHARE > tree.size(end) {
            break;
        }
        (end, along) = (heavy, along + 1);
    }
    if along < SHORTEST_PATH {
        return (None, start);
    }
    let beside = tree.size(start) - tree.size(end) - along;
    (Some(Part::Path { along, beside }), end)
}
