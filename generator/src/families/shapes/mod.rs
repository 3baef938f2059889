//! Tree shapes.
//!
//! A shape is built in O(n) as a list of parents, each less than its child. Vertex 0 is its *top*.

mod balanced;
mod chains;
mod compound;
mod gadget;
mod random;

pub(super) use random::uniform_tree;

use super::table::families;
use crate::graph::RootedTree;
use crate::stream::Stream;

families! {
    Shape "shape" "the shape of trees, and of the skeletons of graphs" unmade 6 -> fn(&mut Growth) -> Vec<u32> {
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
        Compound "compound" 0 "a trunk with many limbs" => compound::compound,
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

/// A tree that is being built.
struct Growth<'a> {
    /// At least 1.
    vertices: u32,
    /// At least 2.
    arity: Option<u32>,
    stream: &'a mut Stream,
    /// Vertices that the shape wants to carry a mark.
    marks: Vec<u32>,
}

impl Growth<'_> {
    /// The parents that `parent` gives to vertices 1, 2 and so on, after a 0 for the top.
    fn grow(&mut self, mut parent: impl FnMut(u32, &mut Stream) -> u32) -> Vec<u32> {
        let mut parents = Vec::with_capacity(self.vertices as usize);
        parents.push(0);
        parents.extend((1..self.vertices).map(|vertex| parent(vertex, self.stream)));
        parents
    }
}

impl Shape {
    /// This shape on one vertex or more, and the vertices that it marks.
    pub(super) fn build(
        self,
        vertices: u32,
        arity: Option<u32>,
        stream: &mut Stream,
    ) -> (RootedTree, Vec<u32>) {
        let mut tree = Growth {
            vertices,
            arity,
            stream,
            marks: Vec::new(),
        };
        (RootedTree::of_parents(self.maker()(&mut tree)), tree.marks)
    }
}
