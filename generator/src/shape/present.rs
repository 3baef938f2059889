//! From a shape to the edges of an input: root, labels, edge order and direction.

use super::{Layout, Shape, Skeleton, random, sorted_by};
use crate::model::Edge;
use crate::recipe::{Choices, families};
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

/// A tree as an input lists it.
pub(crate) struct Tree {
    pub(crate) edges: Vec<Edge>,
    pub(crate) marks: Vec<u32>,
}

/// A tree of one vertex or more. Label 0 of a `rooted` one is its top, unless the root is chosen.
pub(crate) fn tree(vertices: u32, rooted: bool, choices: &Choices, stream: &mut Stream) -> Tree {
    let shape = Shape::of(choices);
    let numbering = choices.get().unwrap_or(Labels::Shuffled);
    let order = choices.get().unwrap_or(EdgeOrder::Shuffled);
    let direction = choices.get().unwrap_or(Direction::Shuffled);
    let root: Option<Root> = choices.get();
    let mut tree = if (shape, numbering, root) == (Shape::Random, Labels::Shuffled, None)
        && (order, direction) == (EdgeOrder::Shuffled, Direction::Shuffled)
    {
        // The code's own labels are uniform already.
        Tree {
            edges: random::uniform_tree(vertices, stream),
            marks: Vec::new(),
        }
    } else {
        let Skeleton { parents, marks } = shape.build(vertices, choices.arity(), stream);
        let layout = hang(Layout::of_parents(parents), root, stream);
        let labels = labels(&layout, numbering, rooted || root.is_some(), stream);
        let label = |vertex: u32| labels[vertex as usize];
        let edge = |&child: &u32| [layout.parents[child as usize], child].map(label);
        let edges = match order {
            EdgeOrder::LeavesFirst | EdgeOrder::HeavyFirst => {
                lightest_first(&layout).iter().map(edge).collect()
            }
            _ => layout.downward[1..].iter().map(edge).collect(),
        };
        Tree {
            edges,
            marks: marks.into_iter().map(label).collect(),
        }
    };
    direct(&mut tree.edges, direction, stream);
    order.arrange(&mut tree.edges, |&edge| edge, stream);
    tree
}

/// A tree whose edge `i` is `[parent, i + 1]`, with `parent <= i`.
pub(crate) fn parents(vertices: u32, choices: &Choices, stream: &mut Stream) -> Tree {
    let Skeleton { parents, marks } = Shape::of(choices).build(vertices, choices.arity(), stream);
    let layout = hang(Layout::of_parents(parents), choices.get(), stream);
    let labels = match choices.get().unwrap_or(Labels::Shuffled) {
        Labels::Shuffled => random_downward_labels(&layout, stream),
        Labels::Reversed => {
            let last_first: Vec<u32> = layout.downward[1..].iter().rev().copied().collect();
            layout.preorder(&last_first)
        }
        numbering => labels(&layout, numbering, true, stream),
    };
    let label = |vertex: u32| labels[vertex as usize];
    let mut edges = vec![[0; 2]; vertices as usize - 1];
    for [parent, child] in layout.edges().map(|edge| edge.map(label)) {
        edges[child as usize - 1] = [parent, child];
    }
    Tree {
        edges,
        marks: marks.into_iter().map(label).collect(),
    }
}

fn hang(layout: Layout, root: Option<Root>, stream: &mut Stream) -> Layout {
    match root.map_or(0, |root| root.find(&layout, stream)) {
        0 => layout,
        root => layout.hung_from(root),
    }
}

impl Root {
    pub(crate) fn find(self, layout: &Layout, stream: &mut Stream) -> u32 {
        match self {
            Root::Top => layout.root(),
            Root::End => layout.ends()[1],
            Root::Centre => layout.centroid(),
            Root::Hub => layout.hub(),
            Root::Random => stream.pick(&layout.downward),
        }
    }
}

/// Each vertex's label. The root's is 0 if it is `pinned`, and in every order that goes downward.
pub(crate) fn labels(
    layout: &Layout,
    numbering: Labels,
    pinned: bool,
    stream: &mut Stream,
) -> Vec<u32> {
    let mut order = match numbering {
        Labels::DepthFirst => return layout.preorder(&layout.downward[1..]),
        Labels::LeavesFirst => return layout.preorder(&lightest_first(layout)),
        Labels::BreadthFirst => sorted_by(&layout.downward, &layout.depths()),
        Labels::Ordered | Labels::Reversed | Labels::Shuffled => layout.downward.clone(),
    };
    let free = &mut order[usize::from(pinned)..];
    match numbering {
        Labels::Reversed => free.reverse(),
        Labels::Shuffled => stream.shuffle(free),
        _ => {}
    }
    places(&order)
}

fn places(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    for (&vertex, place) in order.iter().zip(0..) {
        places[vertex as usize] = place;
    }
    places
}

/// All vertices but the root, by the size of their subtrees.
fn lightest_first(layout: &Layout) -> Vec<u32> {
    sorted_by(&layout.downward[1..], &layout.subtree_sizes())
}

/// Labels a random child of the vertices labelled so far, until all are.
fn random_downward_labels(layout: &Layout, stream: &mut Stream) -> Vec<u32> {
    const NONE: u32 = u32::MAX;
    let mut first_child = vec![NONE; layout.parents.len()];
    let mut next_sibling = vec![NONE; layout.parents.len()];
    for [parent, child] in layout.edges() {
        next_sibling[child as usize] = std::mem::replace(&mut first_child[parent as usize], child);
    }
    let mut labels = vec![0; layout.parents.len()];
    let mut ready = vec![layout.root()];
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

/// Turns edges that point down.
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
    /// Rearranges lines that come in the order built, or lightest first if this order is by weight.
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
