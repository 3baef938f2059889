//! One item of a spec, described in terms that all kinds of item share.

use std::any::Any;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::{Expr, Interval, ItemId, Letters, Local, Measure, Op, Range, Source, Span, Step};
use crate::graph::GraphRules;

/// Data that the model keeps for a higher module, without knowing its type.
pub(crate) trait Opaque: Any + Debug + Send + Sync + RefUnwindSafe {}

impl<T: Any + Debug + Send + Sync + RefUnwindSafe> Opaque for T {}

/// A condition that an item puts on earlier ones, and what to say if it can never hold.
pub(crate) type Constraint = (Expr, &'static str);

/// A range that is empty, or a length that is negative, makes the values that led to it illegal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Item {
    // Its kind sets these. Code outside `items` needs to know nothing else about the kind.
    /// See `items::kind`. A repeat or an either has none.
    pub(crate) kind: Option<Arc<dyn Opaque>>,
    /// What the spec language calls the kind.
    pub(crate) keyword: &'static str,
    pub(crate) storage: Storage,
    /// Up to two: elements, rows, vertices or rounds; and then columns or edges.
    pub(crate) lengths: Vec<Expr>,
    /// The range of each number, or of the length of a word. A list of numbers that has no range
    /// holds the labels from `base` up.
    pub(crate) range: Option<Range>,
    /// The variable that `range` may use, if each element has a range of its own.
    pub(crate) index: Option<Arc<Local>>,
    /// Digits after the point. A real and its range are stored times 10^`digits`.
    pub(crate) digits: u32,
    /// The first label.
    pub(crate) base: u32,
    pub(crate) distinct: bool,
    pub(crate) sorted: bool,
    pub(crate) letters: Option<Letters>,
    /// For a list of words, the range of the length of each.
    pub(crate) word_lengths: Option<Range>,
    /// For a word that cannot have every length in its range. This may name the word itself.
    pub(crate) length_rule: Option<Constraint>,
    /// It is one token out of a list, so the length of such a word is not a size.
    pub(crate) is_picked: bool,
    /// That list, if it is an earlier item.
    pub(crate) source: Option<Source>,
    /// Further expressions that decide what it may hold.
    pub(crate) other_inputs: Vec<Expr>,
    /// The range of each column of weights.
    pub(crate) weights: Vec<Range>,
    /// The tokens in each number or edge, or in the whole of a fixed text.
    pub(crate) tokens_each: u64,
    /// It takes whole lines, and reads and writes their ends itself.
    pub(crate) own_lines: bool,
    /// See [`Item::all_constraints`].
    pub(crate) constraints: Vec<Constraint>,
    /// A condition under which drawing is sure to succeed, if the constraints are not enough for
    /// that. Sizes keep to it unless the spec demands more. An input that breaks it may be legal.
    pub(crate) can_be_drawn: Option<Expr>,

    // Its place in the spec sets these.
    pub(crate) name: Option<String>,
    pub(crate) span: Span,
    /// The repeat or either that holds this item.
    pub(crate) parent: Option<ItemId>,
    /// The body of a repeat, or the branches of an either.
    pub(crate) blocks: Vec<Vec<Step>>,
    /// For a repeat whose count is not in the input: the line after its last round. No tokens stand
    /// for the end of the input. The item before such a repeat holds its count.
    pub(crate) until: Option<Vec<EndToken>>,
    /// A line break follows it, which is not one of its `own_lines`.
    pub(crate) ends_line: bool,
    /// The totals that each occurrence adds to. A repeat or an either resets them instead.
    pub(crate) totals: Vec<usize>,

    // These are inferred from the whole spec.
    pub(crate) meaning: Meaning,
    pub(crate) indexed_by: Option<IndexedBy>,
    /// Contains every legal number, element, or length of a word. It may contain others too.
    pub(crate) interval: Interval,
    /// Contains every legal count of elements, letters, edges or rounds in one occurrence.
    pub(crate) extent: Interval,
}

/// One token of the line that ends a repeat.
#[derive(Clone, Debug)]
pub(crate) enum EndToken {
    Text(String),
    /// An integer in this range.
    Number(Range),
}

/// What a [`Value`](super::Value) holds for one occurrence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Storage {
    #[default]
    Nothing,
    Number,
    /// An integer that is not in the input, but follows from it: a round's index, or a `let`.
    Computed,
    Numbers,
    /// Letters, row after row, without line breaks.
    Text,
    /// Words, each of which is found in O(1).
    Words,
    /// Edges, and the weights of each.
    Edges(Topology),
    /// For a repeat: how many rounds it has, as a number.
    Rounds,
    /// For an either: which branch it takes, as a number from 0.
    Branch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Topology {
    /// If it is `rooted`, vertex 0 is the root. Its edges still point either way.
    Tree {
        rooted: bool,
    },
    /// Edge `i` is `[parent, i + 1]`, with `parent <= i`.
    Parents,
    Graph(GraphRules),
}

/// What a number, or each element of an array, stands for.
///
/// `of` is an item in the same block or in one around it. It may come earlier or later.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Meaning {
    #[default]
    Plain,
    /// Some count of elements, rounds, vertices or edges is computed from it.
    Length,
    /// A label in a tree or graph, counted from that item's `base`.
    Vertex { of: ItemId },
    /// The index of an edge, counted from `first`.
    Edge { of: ItemId, first: u32 },
    /// An index into an array, permutation or word, counted from `first`.
    Position { of: ItemId, first: u32 },
}

/// Says that a sequence has an element for each vertex, or each edge, of another item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum IndexedBy {
    Vertices(ItemId),
    Edges(ItemId),
}

impl Item {
    /// What reports call this item: its name, or else its keyword.
    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(self.keyword)
    }

    pub(crate) fn is_number(&self) -> bool {
        self.storage == Storage::Number
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.is_number() && self.digits == 0
    }

    /// Whether this is an integer of any size. Its text has no plus sign, leading zero or `-0`.
    pub(crate) fn is_big(&self) -> bool {
        self.keyword == "big"
    }

    /// Whether this is one line of numbers from a range.
    pub(crate) fn is_array(&self) -> bool {
        self.storage == Storage::Numbers && self.range.is_some() && !self.own_lines
    }

    /// Whether this holds the value of a `let` at one place.
    pub(crate) fn is_let(&self) -> bool {
        self.keyword == "let"
    }

    /// Whether the input has no token for it.
    pub(crate) fn is_hidden(&self) -> bool {
        matches!(self.storage, Storage::Number | Storage::Computed) && self.tokens_each == 0
    }

    pub(crate) fn is_repeat(&self) -> bool {
        self.storage == Storage::Rounds
    }

    /// The range of a single number, or of each element of an array.
    pub(crate) fn number_range(&self) -> Option<&Range> {
        self.range
            .as_ref()
            .filter(|_| self.storage != Storage::Text)
    }

    /// The range of the length of a word.
    pub(crate) fn word_range(&self) -> Option<&Range> {
        self.range
            .as_ref()
            .filter(|_| self.storage == Storage::Text)
    }

    /// The range of a *variable*: a single number, or the length of a word.
    pub(crate) fn variable_range(&self) -> Option<&Range> {
        self.range
            .as_ref()
            .filter(|_| self.storage != Storage::Numbers)
    }

    /// The expression for this item's variable, given its own id.
    pub(crate) fn variable(&self, id: ItemId) -> Expr {
        match self.storage {
            Storage::Text => Expr::Measure(Measure::Len, id),
            _ => Expr::Name(id),
        }
    }

    /// Whether this is an integer that gives a length, or a word whose length can vary.
    pub(crate) fn sets_length(&self) -> bool {
        let varies = |len: &Range| len.exact().is_none() && !self.is_picked;
        self.meaning == Meaning::Length || self.word_range().is_some_and(varies)
    }

    /// The expressions that decide this item's size and the range of its elements.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Expr> {
        self.lengths
            .iter()
            .chain(self.range.iter().flat_map(Range::ends))
            .chain(&self.other_inputs)
    }

    /// Its first `N` lengths, which may be too large to allocate. `None` if one is negative or undefined.
    #[inline]
    pub(crate) fn eval_lengths<const N: usize>(
        &self,
        eval: impl Fn(&Expr) -> Option<i128>,
    ) -> Option<[u64; N]> {
        let mut lengths = [0; N];
        for (length, expr) in lengths.iter_mut().zip(&self.lengths[..N]) {
            *length = eval(expr)?.min(i64::MAX.into()).try_into().ok()?;
        }
        Some(lengths)
    }

    /// That no length is negative, and then the kind's own constraints.
    pub(crate) fn all_constraints(&self) -> impl Iterator<Item = Constraint> {
        self.lengths
            .iter()
            .map(Expr::valid_length)
            .chain(self.constraints.iter().cloned())
            .chain(self.length_rule.clone())
    }

    /// The number of vertices of a tree or graph.
    pub(crate) fn vertices(&self) -> Option<&Expr> {
        matches!(self.storage, Storage::Edges(_)).then(|| &self.lengths[0])
    }

    /// The number of edges of a tree or graph.
    pub(crate) fn edge_count(&self) -> Option<Expr> {
        let vertices = self.vertices()?;
        let of_tree = || Expr::binary(Op::Subtract, vertices.clone(), Expr::Constant(1));
        Some(self.lengths.get(1).cloned().unwrap_or_else(of_tree))
    }

    pub(crate) fn graph(&self) -> Option<GraphRules> {
        match self.storage {
            Storage::Edges(Topology::Graph(rules)) => Some(rules),
            _ => None,
        }
    }

    /// Whether this is a tree, given by its edges or by its parents.
    pub(crate) fn is_tree(&self) -> bool {
        self.vertices().is_some() && self.graph().is_none()
    }

    pub(crate) fn is_parents(&self) -> bool {
        self.storage == Storage::Edges(Topology::Parents)
    }
}
