//! Pictures of trees, as text for a terminal and as SVG.
//!
//! A tree of any size is first cut down to a [`Picture`] of a few hundred nodes at most, in linear
//! time and without recursion. Layout and rendering see only the picture.

mod colours;
mod fold;
mod layout;
mod rooted;
mod svg;
#[cfg(test)]
mod tests;
mod text;

use hackwood_checker::printable;
use hackwood_generator::{Spec, Strictness, TreeView};

use self::colours::{Colour, Colouring};
use self::fold::{Node, Part};
use self::rooted::Rooted;
pub(crate) use self::svg::STYLE;
use crate::text::{counted, grouped};

/// A tree, folded where it must be to stay readable. Its size does not depend on the tree's.
#[derive(Clone)]
pub struct Picture {
    /// Each parent comes before its children.
    nodes: Vec<Node<Vertex>>,
    /// The marks that have a colour, and how many vertices of the whole tree carry each.
    legend: Vec<(String, Colour, usize)>,
    caption: String,
}

/// A vertex that the picture shows.
#[derive(Clone)]
struct Vertex {
    label: String,
    /// Its per-vertex items, joined by commas.
    marks: String,
    /// The weights of the edge to its parent, joined by commas.
    weights: String,
    colour: Option<Colour>,
}

impl Picture {
    /// No larger tree has a chance to fit without folds.
    const MOST_UNFOLDED: usize = 300;
    const MOST_PER_INPUT: usize = 3;

    /// Hangs the tree from its first vertex, as solutions do. A tree that has no root and needs
    /// folding hangs from its centre, which shows its shape better. O(n).
    pub fn of(tree: &TreeView) -> Picture {
        if tree.vertices == 0 {
            return Picture {
                nodes: Vec::new(),
                legend: Vec::new(),
                caption: "no vertices".to_owned(),
            };
        }
        let mut rooted = Rooted::new(tree);
        let caption = caption(tree, &rooted);
        if tree.vertices <= Picture::MOST_UNFOLDED {
            let whole = Picture::labelled(tree, &rooted, fold::whole(&rooted), caption.clone());
            if tree.vertices <= text::MOST_VERTICES || whole.fits_a_page() {
                return whole;
            }
        }
        let mut how = ", folded";
        if !tree.rooted {
            rooted.hang_from(rooted.centre());
            how = "; folded, and drawn from its centre";
        }
        let nodes = fold::folded(&rooted);
        Picture::labelled(tree, &rooted, nodes, format!("{caption}{how}"))
    }

    /// The tree at this index, with a caption that says which it is if there are several.
    pub fn among(trees: &[TreeView], index: usize) -> Option<Picture> {
        let mut picture = Picture::of(trees.get(index)?);
        if trees.len() > 1 {
            let [place, count] = [index + 1, trees.len()].map(|number| grouped(number as u64));
            picture.caption = format!("tree {place} of {count}: {}", picture.caption);
        }
        Some(picture)
    }

    /// The first trees of an input; none if the spec does not read it.
    pub(crate) fn first_in(spec: &Spec, input: &[u8]) -> Vec<Picture> {
        let spec = spec.without_bounds();
        let value = spec.read(input, Strictness::AnyWhitespace);
        let trees = value.map(|value| spec.trees(&value)).unwrap_or_default();
        (0..Picture::MOST_PER_INPUT)
            .map_while(|index| Picture::among(&trees, index))
            .collect()
    }

    /// The tree in a line: its size, depth, leaves and greatest degree.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    fn labelled(
        tree: &TreeView,
        rooted: &Rooted,
        nodes: Vec<Node<u32>>,
        caption: String,
    ) -> Picture {
        let colouring = Colouring::of(&tree.marks);
        let describe = |vertex: u32| {
            let index = vertex as usize;
            let marks = tree.marks.iter().map(|item| shown(&item[index]));
            let weights = rooted.edge_above(vertex).into_iter().flat_map(|edge| {
                let columns = tree.weights.iter();
                columns.map(move |column| column[edge].to_string())
            });
            Vertex {
                label: (u64::from(vertex) + u64::from(tree.first_label)).to_string(),
                marks: marks.collect::<Vec<_>>().join(","),
                weights: weights.collect::<Vec<_>>().join(","),
                colour: colouring.of_vertex(index),
            }
        };
        Picture {
            nodes: nodes.into_iter().map(|node| node.map(describe)).collect(),
            legend: colouring
                .legend()
                .map(|(mark, colour, count)| (shown(mark), colour, count))
                .collect(),
            caption,
        }
    }
}

fn shown(mark: &str) -> String {
    printable(mark.as_bytes()).replace(['\n', '\t'], " ")
}

fn vertices(count: usize) -> String {
    match count {
        1 => "1 vertex".to_owned(),
        _ => format!("{} vertices", grouped(count as u64)),
    }
}

fn leaves(count: usize) -> String {
    match count {
        1 => "1 leaf".to_owned(),
        _ => format!("{} leaves", grouped(count as u64)),
    }
}

fn caption(tree: &TreeView, rooted: &Rooted) -> String {
    if tree.vertices == 1 {
        return vertices(1);
    }
    let degrees = || (0..tree.vertices as u32).map(|vertex| rooted.degree(vertex));
    // A root is no leaf, whatever its degree.
    let tips = degrees()
        .skip(usize::from(tree.rooted))
        .filter(|&degree| degree == 1);
    format!(
        "{}, {}, degree up to {}, {} deep from vertex {}",
        vertices(tree.vertices),
        leaves(tips.count()),
        grouped(degrees().max().unwrap_or(0) as u64),
        counted(rooted.height(rooted.root()) as u64, "edge"),
        tree.first_label,
    )
}

impl<V> Part<V> {
    /// What a fold stands for, in short lines with the main figure first.
    fn words(&self) -> Vec<String> {
        let number = |count: usize| grouped(count as u64);
        match *self {
            Part::Vertex(_) => Vec::new(),
            Part::Path { along, beside: 0 } => vec![format!("path of {}", number(along))],
            Part::Path { along, beside } => vec![
                format!("path of {}", number(along)),
                format!("+{} beside", number(beside)),
            ],
            Part::Fan { branches, total } if branches == total => {
                vec![format!("+{}", number(branches)), "leaves".to_owned()]
            }
            Part::Fan { branches, total } => {
                vec![format!("+{} branches", number(branches)), vertices(total)]
            }
            Part::Below { total, depth } => vec![
                format!("+{}", number(total)),
                format!("{} deep", number(depth)),
            ],
        }
    }
}
