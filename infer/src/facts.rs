//! What a statement or a validator says about an input, before it is applied to a layout.

use crate::formula::{Chain, Expr, Symbol};
use crate::layout::Layout;

/// All that was read from one source.
#[derive(Default)]
pub(crate) struct Reading {
    /// The layouts that it may mean, likeliest first.
    pub(crate) layouts: Vec<Layout>,
    pub(crate) claims: Vec<Claim>,
}

/// One sentence, or one check of a validator.
#[derive(Clone, Debug, Default)]
pub(crate) struct Claim {
    pub(crate) quote: String,
    pub(crate) facts: Vec<Fact>,
    /// Where it stands among the declarations. With none, it is about every field of a name.
    pub(crate) at: Option<usize>,
    pub(crate) scope: Option<Scope>,
    /// Whether it says more than its facts.
    pub(crate) says_more: bool,
    /// Whether it comes from the story, where a word such as "tree" need not be about the input.
    pub(crate) is_hint: bool,
}

/// The kind of query that a claim is about.
#[derive(Clone, Debug)]
pub(crate) enum Scope {
    Tag(String),
    /// Counted from 0.
    Number(usize),
}

#[derive(Clone, Debug)]
pub(crate) enum Fact {
    /// In it, `sum` is over the term's own list, and `total` over the whole input.
    Chain(Chain),
    /// With no names, it is about the latest field that it can be about.
    About(Vec<Symbol>, Property),
    Network(Network),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Property {
    /// Its lower and its upper bound.
    Range(Option<Expr>, Option<Expr>),
    Length(Option<Expr>, Option<Expr>),
    /// Its lower bound, unless another is given.
    Sign(i128),
    /// A bit for each ASCII character.
    Letters(u128),
    OneOf(Vec<String>),
    /// These values are allowed beside its range.
    Also(Vec<String>),
    /// How many of its letters are this one: `==` or `>=`, and a number.
    Holds(char, &'static str, i128),
    Distinct,
    /// No two rounds agree on all of these.
    DistinctRows,
    Sorted,
    Descending,
    Permutation,
    Prime,
    Remainder(i128),
    Real(Option<usize>),
    Brackets,
    NoLeadingZero,
}

/// What is said of the edges of a tree or a graph, or of points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Network {
    Tree,
    Graph,
    Directed,
    Connected,
    Acyclic,
    Bipartite,
    NoLoops,
    NoMulti,
    /// `u != v`, and no pair `(u, v)` twice. These also hold for rows that are no edges.
    UnequalEnds,
    DistinctPairs,
    NoThreeInLine,
    Polygon,
    Convex,
}

/// The set of these characters.
pub(crate) fn letters(text: &str) -> u128 {
    text.bytes()
        .filter(u8::is_ascii_graphic)
        .fold(0, |set, byte| set | 1 << byte)
}

pub(crate) const LOWERCASE: u128 = ((1 << 26) - 1) << b'a';
pub(crate) const UPPERCASE: u128 = ((1 << 26) - 1) << b'A';
pub(crate) const DIGITS: u128 = ((1 << 10) - 1) << b'0';

/// The name of the words that a sentence speaks of without naming them, as in "their total length".
pub(crate) const ANY_WORD: &str = "the words";
