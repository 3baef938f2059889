//! The kinds of item that a line of a spec can hold.
//!
//! To add a kind, write a module that implements [`kind::Kind`], and give it a line in [`KINDS`]. Its
//! function there describes the item as a `model::Item`, which is all that the rest of the crate needs
//! for inference, budgets, shrinking and reports.

mod array;
mod big;
mod big_bound;
mod brackets;
mod computed;
mod count;
mod edges;
mod fixed_words;
mod graph;
mod grid;
mod kind;
mod literal;
mod matching;
mod matrix;
mod number;
mod one_of;
mod parents;
mod pattern;
mod permutation;
mod plane;
mod points;
mod polygon;
mod quoted;
mod rows;
mod signature;
#[cfg(test)]
mod token_tests;
mod tree;
mod word;
mod words;

pub(crate) use computed::{Role, computed};
pub(crate) use count::count;
pub(crate) use fixed_words::fixed_words;
pub(crate) use graph::most_edges;
pub(crate) use kind::{FirstToken, kind, runtime_files};
pub(crate) use literal::literal;
pub(crate) use number::number;
pub(crate) use quoted::{alphabet, unquote};
pub(crate) use signature::Scope;
use signature::Signature;

/// The items that are written like a call. A range of integers and fixed text need no name.
#[rustfmt::skip]
pub(crate) const KINDS: &[Signature] = &[
    Signature { name: "ints", needed: 2, flags: &["distinct", "sorted", "prime"], options: &[], example: "ints(n, 1..1e9)", make: array::ints },
    Signature { name: "real", needed: 1, flags: &[], options: &["digits"], example: "real(0..1, digits: 6)", make: number::real },
    Signature { name: "reals", needed: 2, flags: &["distinct", "sorted"], options: &["digits"], example: "reals(n, 0..1, digits: 6)", make: array::reals },
    Signature { name: "permutation", needed: 1, flags: &[], options: &["base"], example: "permutation(n)", make: permutation::make },
    Signature { name: "string", needed: 2, flags: &[], options: &["pattern"], example: "string(n, \"a-z\")", make: word::make },
    Signature { name: "words", needed: 3, flags: &["distinct"], options: &["pattern"], example: "words(k, 1..12, \"a-z\")", make: words::make },
    Signature { name: "brackets", needed: 2, flags: &[], options: &[], example: "brackets(n)", make: brackets::make },
    Signature { name: "big", needed: 1, flags: &[], options: &[], example: "big(1..10^1000)", make: big::make },
    Signature { name: "one_of", needed: usize::MAX, flags: &[], options: &[], example: "one_of(names)", make: one_of::make },
    Signature { name: "grid", needed: 3, flags: &[], options: &[], example: "grid(r, c, \".#\")", make: grid::make },
    Signature { name: "tree", needed: 1, flags: &["rooted", "ascending"], options: &["weights", "base"], example: "tree(n, weights: 1..1e9)", make: tree::make },
    Signature { name: "parents", needed: 1, flags: &[], options: &["base"], example: "parents(n)", make: parents::make },
    Signature { name: "graph", needed: 2, flags: &graph::FLAGS, options: &["weights", "base"], example: "graph(n, m, connected, weights: 1..1e9)", make: graph::make },
    Signature { name: "matrix", needed: 3, flags: &["symmetric"], options: &["diagonal"], example: "matrix(n, m, 0..9)", make: matrix::make },
    Signature { name: "points", needed: 2, flags: &["distinct", "no_three_in_line"], options: &[], example: "points(n, -1e9..1e9)", make: points::make },
    Signature { name: "polygon", needed: 2, flags: &polygon::FLAGS, options: &[], example: "polygon(n, -1e9..1e9)", make: polygon::make },
];

pub(crate) fn signature(name: &str) -> Option<&'static Signature> {
    KINDS.iter().find(|signature| signature.name == name)
}
