//! From a shape to the edges of an input: root, labels, edge order and direction.

use super::shapes::{Shape, uniform_tree};
use super::table::families;
use crate::graph::{Edge, NONE, RootedTree, places, sorted_by};
use crate::stream::Stream;

families! {
    Root "root" "where the first label sits" unmade 10 {
        Top "top" 5 "rooted at the top",
        End "end" 3 "rooted at a far end",
        Centre "centre" 1 "rooted at the centre",
        Hub "hub" 1 "rooted at a hub",
        Random "random" 2 "rooted anywhere",
    }
}

families! {
    Labels "labels" "how vertices are numbered" unmade 10 {
        Ordered "ordered" 4 "labels in order",
        Reversed "reversed" 2 "labels reversed",
        Shuffled "shuffled" 0 "labels shuffled",
        DepthFirst "dfs" 1 "labels depth first",
        BreadthFirst "bfs" 1 "labels level by level",
        LeavesFirst "leaves-first" 1 "leaves labelled first",
    }
}

families! {
    EdgeOrder "edges" "the order of the edge lines" unmade 10 {
        Ordered "ordered" 3 "edges in order",
        Reversed "reversed" 2 "edges in reverse",
        Shuffled "shuffled" 0 "edges shuffled",
        Sorted "sorted" 1 "edges sorted",
        LeavesFirst "leaves-first" 1 "leaves first",
        HeavyFirst "heavy-first" 1 "large subtrees first",
    }
}

families! {
    Direction "direction" "which end of an edge comes first" unmade 10 {
        Down "down" 3 "parent first",
        Up "up" 2 "child first",
        Shuffled "shuffled" 0 "either end first",
        Ascending "ascending" 1 "lower label first",
        Descending "descending" 1 "higher label first",
    }
}

/// All that a recipe chooses about a tree.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) shape: Shape,
    pub(crate) arity: Option<u32>,
    pub(crate) root: Option<Root>,
    pub(crate) labels: Labels,
    pub(crate) order: EdgeOrder,
    pub(crate) direction: Direction,
}

/// The edges of a tree as an input lists them, and the vertices that its shape marks.
pub(crate) type MarkedTree = (Vec<Edge>, Vec<u32>);

impl Style {
    /// A tree of one vertex or more. If it `has_root`, label 0 is its top, or the chosen root.
    pub(crate) fn tree(self, vertices: u32, has_root: bool, stream: &mut Stream) -> MarkedTree {
        let is_uniform = (self.shape, self.labels, self.root)
            == (Shape::Random, Labels::Shuffled, None)
            && (self.order, self.direction) == (EdgeOrder::Shuffled, Direction::Shuffled);
        let (mut edges, marks) = if is_uniform {
            // Its labels are uniform already.
            (uniform_tree(vertices, stream), Vec::new())
        } else {
            let (tree, marks) = self.unlabelled(vertices, stream);
            let labels = labels(&tree, self.labels, has_root || self.root.is_some(), stream);
            let label = |vertex: u32| labels[vertex as usize];
            let edge = |&child: &u32| [tree.parents[child as usize], child].map(label);
            let children = match self.order {
                EdgeOrder::LeavesFirst | EdgeOrder::HeavyFirst => &lightest_first(&tree),
                _ => &tree.downward[1..],
            };
            let edges = Vec::from_iter(children.iter().map(edge));
            (edges, marks.into_iter().map(label).collect())
        };
        direct(&mut edges, self.direction, stream);
        self.order.arrange(&mut edges, |&edge| edge, stream);
        (edges, marks)
    }

    /// A tree whose edge `i` is `[parent, i + 1]`, with `parent <= i`.
    pub(crate) fn parents(self, vertices: u32, stream: &mut Stream) -> MarkedTree {
        let (tree, marks) = self.unlabelled(vertices, stream);
        let labels = match self.labels {
            Labels::Shuffled => random_downward_labels(&tree, stream),
            Labels::Reversed => {
                let last_first: Vec<u32> = tree.downward[1..].iter().rev().copied().collect();
                tree.preorder(&last_first)
            }
            numbering => labels(&tree, numbering, true, stream),
        };
        let label = |vertex: u32| labels[vertex as usize];
        let mut edges = vec![[0; 2]; vertices as usize - 1];
        for [parent, child] in tree.edges().map(|edge| edge.map(label)) {
            edges[child as usize - 1] = [parent, child];
        }
        (edges, marks.into_iter().map(label).collect())
    }

    fn unlabelled(self, vertices: u32, stream: &mut Stream) -> (RootedTree, Vec<u32>) {
        let (tree, marks) = self.shape.build(vertices, self.arity, stream);
        match self.root.map_or(0, |root| root.find(&tree, stream)) {
            0 => (tree, marks),
            root => (tree.rerooted(root), marks),
        }
    }

    /// The label of each vertex of a graph with this spanning tree, and the label of the root.
    pub(crate) fn graph_labels(self, spanning: &[Edge], stream: &mut Stream) -> (Vec<u32>, u32) {
        let ignores_edges = [Labels::Ordered, Labels::Reversed, Labels::Shuffled];
        let tree = match self.root.unwrap_or(Root::Top) {
            Root::Top if ignores_edges.contains(&self.labels) => {
                RootedTree::of_parents(vec![0; spanning.len() + 1])
            }
            root => {
                let tree = RootedTree::of_edges(spanning.iter().copied(), 0);
                tree.rerooted(root.find(&tree, stream))
            }
        };
        let labels = labels(&tree, self.labels, self.root.is_some(), stream);
        let root = labels[tree.root() as usize];
        (labels, root)
    }
}

impl Root {
    fn find(self, tree: &RootedTree, stream: &mut Stream) -> u32 {
        match self {
            Root::Top => tree.root(),
            Root::End => tree.ends()[1],
            Root::Centre => tree.centroid(),
            Root::Hub => tree.hub(),
            Root::Random => stream.pick(&tree.downward),
        }
    }
}

/// Each vertex's label. The root's is 0 if it is `pinned`, and in every order that goes downward.
fn labels(tree: &RootedTree, numbering: Labels, pinned: bool, stream: &mut Stream) -> Vec<u32> {
    let mut order = match numbering {
        Labels::DepthFirst => return tree.preorder(&tree.downward[1..]),
        Labels::LeavesFirst => return tree.preorder(&lightest_first(tree)),
        Labels::BreadthFirst => sorted_by(&tree.downward, &tree.depths()),
        Labels::Ordered | Labels::Reversed | Labels::Shuffled => tree.downward.clone(),
    };
    let free = &mut order[usize::from(pinned)..];
    match numbering {
        Labels::Reversed => free.reverse(),
        Labels::Shuffled => stream.shuffle(free),
        _ => {}
    }
    places(&order, order.len())
}

/// All vertices but the root, by the size of their subtrees.
fn lightest_first(tree: &RootedTree) -> Vec<u32> {
    sorted_by(&tree.downward[1..], &tree.subtree_sizes())
}

/// Labels a random child of the vertices labelled so far, until all are.
fn random_downward_labels(tree: &RootedTree, stream: &mut Stream) -> Vec<u32> {
    let mut first_child = vec![NONE; tree.parents.len()];
    let mut next_sibling = vec![NONE; tree.parents.len()];
    for [parent, child] in tree.edges() {
        next_sibling[child as usize] = std::mem::replace(&mut first_child[parent as usize], child);
    }
    let mut labels = vec![0; tree.parents.len()];
    let mut ready = vec![tree.root()];
    for label in 0..labels.len() as u32 {
        let vertex = ready.swap_remove(stream.index(ready.len())) as usize;
        labels[vertex] = label;
        let mut child = first_child[vertex];
        while child != NONE {
            ready.push(child);
            child = next_sibling[child as usize];
        }
    }
    labels
}

/// Chooses which end of each edge comes first. The edges are given as `[parent, child]`.
pub(crate) fn direct(edges: &mut [Edge], direction: Direction, stream: &mut Stream) {
    for edges in edges.chunks_mut(64) {
        let mut coins = if direction == Direction::Shuffled {
            stream.word()
        } else {
            0
        };
        for edge in edges {
            let turned = usize::from(match direction {
                Direction::Down => false,
                Direction::Up => true,
                Direction::Shuffled => coins & 1 == 1,
                Direction::Ascending => edge[0] > edge[1],
                Direction::Descending => edge[0] < edge[1],
            });
            *edge = [edge[turned], edge[1 - turned]];
            coins >>= 1;
        }
    }
}

impl EdgeOrder {
    /// Sorts the lines into this order. They are given in the order built or, for `LeavesFirst`
    /// and `HeavyFirst`, with the smallest subtrees first.
    pub(crate) fn arrange<T>(
        self,
        lines: &mut [T],
        edge: impl Fn(&T) -> Edge,
        stream: &mut Stream,
    ) {
        match self {
            EdgeOrder::Ordered | EdgeOrder::LeavesFirst => {}
            EdgeOrder::Reversed | EdgeOrder::HeavyFirst => lines.reverse(),
            EdgeOrder::Shuffled => stream.shuffle(lines),
            EdgeOrder::Sorted => lines.sort_by_key(edge),
        }
    }
}
