//! Tree shapes, and the ways to root, label and list a tree.
//!
//! A shape is built in O(n) as a list of parents, each below its child. Vertex 0 is its *top*.

mod balanced;
mod chains;
mod gadget;
mod layout;
mod present;
mod random;

pub(crate) use layout::{Layout, sorted_by};
pub(crate) use present::{Direction, EdgeOrder, Labels, Root, Tree, direct, labels, parents, tree};
pub(crate) use random::uniform_tree;

use crate::recipe::{Choices, families};
use crate::stream::Stream;

families! {
    Shape "shape" "the shape of trees, and of the skeletons of graphs" unmade 6 -> fn(&mut Site) -> Vec<u32> {
        Chain "chain" 5 "chain" => chains::chain,
        Star "star" 3 "star" => balanced::star,
        Random "random" 6 "uniform tree" => random::uniform,
        Shallow "shallow" 4 "shallow random tree" => random::shallow,
        Deep "deep" 4 "deep random tree" => random::deep,
        Caterpillar "caterpillar" 3 "caterpillar" => chains::caterpillar,
        Broom "broom" 2 "broom" => chains::broom,
        Spider "spider" 3 "spider" => chains::spider,
        Binary "binary" 2 "complete tree" => balanced::binary,
        StretchedBinary "stretched-binary" 1 "complete tree with stretched edges" => balanced::stretched_binary,
        Staircase "staircase" 1 "staircase" => chains::staircase,
        Binomial "binomial" 1 "binomial tree" => balanced::binomial,
        Gadget "gadget" 3 "path with gadgets" => gadget::gadget,
        Hook "hook" 1 "one long leg and one short" => chains::hook,
        DoubleStar "double-star" 1 "two joined stars" => balanced::double_star,
    }
}

families! {
    Arity "arity" "children in `binary`, legs in `spider`, and the width of `caterpillar` and `deep`" unmade 24 {
        Two "2" 2 "",
        Three "3" 3 "",
        Four "4" 1 "",
        Eight "8" 1 "",
        Hundreds "300" 1 "",
    }
}

/// What a shape is built from.
struct Site<'a> {
    /// At least 1.
    vertices: u32,
    /// At least 2.
    arity: Option<u32>,
    stream: &'a mut Stream,
    /// Vertices that the shape wants to carry a mark.
    marks: Vec<u32>,
}

impl Site<'_> {
    /// The parents that `parent` gives to vertices 1, 2 and so on, after a 0 for the top.
    fn grow(&mut self, mut parent: impl FnMut(u32, &mut Stream) -> u32) -> Vec<u32> {
        let mut parents = Vec::with_capacity(self.vertices as usize);
        parents.push(0);
        parents.extend((1..self.vertices).map(|vertex| parent(vertex, self.stream)));
        parents
    }
}

/// A shape before it is rooted and labelled.
pub(crate) struct Skeleton {
    /// `parents[v] < v`, except that the top has itself.
    pub(crate) parents: Vec<u32>,
    pub(crate) marks: Vec<u32>,
}

impl Shape {
    pub(crate) fn of(choices: &Choices) -> Shape {
        choices.get().unwrap_or(Shape::Random)
    }

    /// This shape on one vertex or more.
    pub(crate) fn build(self, vertices: u32, arity: Option<u32>, stream: &mut Stream) -> Skeleton {
        let mut site = Site {
            vertices,
            arity,
            stream,
            marks: Vec::new(),
        };
        let parents = self.maker()(&mut site);
        Skeleton {
            parents,
            marks: site.marks,
        }
    }
}
