//! How an item is written, and the arguments that it is given.

use std::sync::Arc;

use crate::model::{Expr, Item, ItemId, Local, Op, Range, Source, Span, Subset};
use crate::syntax::{Form, Named, Node, Parsed, fail, fail_with, nearest};

const DEFAULT_DIGITS: u32 = 6;
/// With more, the real 1 would not fit in an `i64`.
const MOST_DIGITS: u32 = 18;

/// Options that people give by habit: the items, the options, and what to write instead.
#[rustfmt::skip]
const HABITS: &[(&[&str], &[&str], &str)] = &[
    (&["graph"], &["undirected", "simple"], "drop it: a graph is simple and undirected unless an option says otherwise"),
    (&["graph"], &["disconnected", "cyclic"], "drop it: a graph may be so unless an option says otherwise"),
    (&["tree", "parents"], &["connected", "acyclic", "undirected"], "drop it: every tree is so"),
    (&["tree"], &["unrooted"], "drop it: a tree has no root unless it is `rooted`"),
    (&["tree", "graph"], &["weighted"], "give the range: `weights: 1..1e9`"),
    (&["permutation"], &["distinct", "unique"], "drop it: every permutation is so"),
    (&["parents"], &["weights"], "for a parent and a weight on each line, write `repeat i in 2..n { 1..i-1, 1..1e9 }`"),
    (&["ints", "reals", "words", "points"], &["unique", "different"], "write `distinct`"),
    (&["ints", "reals"], &["increasing", "strict"], "write `sorted, distinct`, or only `sorted` if neighbours may be equal"),
    (&["ints", "reals"], &["unsorted"], "drop it: a list may be in any order unless it is `sorted`"),
    (&["ints"], &["descending", "decreasing", "even", "odd", "nonzero"], "name the list, and add a condition such as `require all(i in 2..n: a[i] <= a[i-1])`"),
    (&["string"], &["distinct", "sorted"], "name the string, and add `require distinct(s)` or `require sorted(s)`; after a repeat, these compare its rounds"),
    (&["polygon"], &["simple", "nonconvex"], "drop it: a polygon is simple, and need not be convex"),
];

/// Looks up the names in an item's arguments.
pub(crate) trait Scope {
    /// The source text of a span.
    fn typed(&self, span: &Span) -> &str;

    /// The id that the item being made will get.
    fn next_id(&self) -> ItemId;

    /// The big integer with this name, if there is one.
    fn big(&self, name: &str) -> Option<(ItemId, &Item)>;

    /// The elements of the item that a node names, and that item.
    fn source(&mut self, node: &Node) -> Parsed<(Source, &Item)>;

    /// A number with `digits` after the point, times 10^`digits`.
    fn scaled(&mut self, node: &Node, digits: u32) -> Parsed<Expr>;

    /// A range of such numbers. A single expression is both of its ends.
    fn range(&mut self, node: &Node, digits: u32) -> Parsed<Range> {
        let Form::Range(least, greatest) = &node.form else {
            return self.scaled(node, digits).map(Range::exactly);
        };
        let (least, greatest) = (self.scaled(least, digits)?, self.scaled(greatest, digits)?);
        Ok(Range::new(least, greatest))
    }

    /// A range, or a set such as `{1, 2, 5..9}`. Only a kind that heeds [`Range::subset`] may ask.
    fn values(&mut self, node: &Node, digits: u32) -> Parsed<Range> {
        let Form::Set(members) = &node.form else {
            return self.range(node, digits);
        };
        let parts = members.iter().map(|member| self.range(member, digits));
        let parts = parts.collect::<Parsed<Vec<_>>>()?;
        let end = |op, side: usize| {
            Expr::balanced(
                op,
                parts.iter().map(|part| part.ends()[side].clone()).collect(),
            )
        };
        let mut range = Range::new(end(Op::Min, 0), end(Op::Max, 1));
        range.subset = (parts.len() > 1).then(|| Subset::Parts(parts).into());
        Ok(range)
    }

    fn length(&mut self, node: &Node) -> Parsed<Expr>;

    /// The length, the index and the values of `ints(i in 1..n, 0..i)`.
    fn indexed_values(
        &mut self,
        nodes: [&Node; 2],
        digits: u32,
    ) -> Parsed<(Expr, Arc<Local>, Range)>;
}

pub(crate) struct Signature {
    pub(crate) name: &'static str,
    /// How many arguments it takes without a name.
    pub(super) needed: usize,
    pub(super) flags: &'static [&'static str],
    /// Options with a value. Only `weights` may be given twice.
    pub(super) options: &'static [&'static str],
    pub(super) example: &'static str,
    pub(super) make: fn(&mut Arguments) -> Parsed<Item>,
}

pub(super) struct Arguments<'a> {
    pub(super) scope: &'a mut dyn Scope,
    pub(super) span: &'a Span,
    pub(super) needed: Vec<&'a Node<'a>>,
    given: &'a [Named<'a>],
}

impl Signature {
    /// Checks the arguments of a call, and makes the item.
    pub(crate) fn resolve(
        &self,
        scope: &mut dyn Scope,
        call: &Node,
        given: &[Named],
    ) -> Parsed<Item> {
        let wrong_count = |span: &Span, how: &str| {
            let cause = format!("too {how} arguments for `{}`", self.name);
            fail_with(span, cause, self.usage())
        };
        let mut needed = Vec::new();
        for (index, Named { name, node }) in given.iter().enumerate() {
            match (name, node.as_name()) {
                (Some(name), _) if !self.options.contains(&name.text) => {
                    return self.unknown(name.text, &name.span);
                }
                (Some(name), _)
                    if name.text != "weights" && named(&given[..index], name.text).count() > 0 =>
                {
                    return fail(&name.span, format!("`{}` is given twice", name.text));
                }
                (Some(_), _) => {}
                (None, Some(flag)) if self.flags.contains(&flag) => {}
                (None, _) if needed.len() < self.needed => needed.push(node),
                (None, _) if needed.len() == self.needed && self.is_range_of_y(node) => {
                    needed.push(node)
                }
                (None, Some(word)) => return self.unknown(word, &node.span),
                (None, None) => return wrong_count(&node.span, "many"),
            }
        }
        if needed.len() < self.fewest(given) {
            return wrong_count(&call.span, "few");
        }
        let span = &call.span;
        let mut item = (self.make)(&mut Arguments {
            scope,
            span,
            needed,
            given,
        })?;
        item.keyword = self.name;
        Ok(item)
    }

    /// How many of the arguments without a name must be given. A pattern replaces an alphabet.
    fn fewest(&self, given: &[Named]) -> usize {
        match (self.name, named(given, "pattern").next()) {
            ("string", Some(_)) => 0,
            ("words", Some(_)) => 2,
            ("brackets" | "one_of", _) => 1,
            _ => self.needed,
        }
    }

    /// An item in the plane may have one range for x, and another for y.
    fn is_range_of_y(&self, node: &Node) -> bool {
        matches!(
            (self.name, &node.form),
            ("points" | "polygon", Form::Range(..))
        )
    }

    pub(crate) fn usage(&self) -> String {
        format!("write it like `{}`", self.example)
    }

    fn unknown(&self, option: &str, span: &Span) -> Parsed<Item> {
        let known = || self.flags.iter().chain(self.options).copied();
        let spelled = |name: &str| match self.options.contains(&name) {
            true => format!("`{name}: ...`"),
            false => format!("`{name}`"),
        };
        let all = Vec::from_iter(known().map(spelled)).join(", ");
        let habit = HABITS
            .iter()
            .find(|(items, options, _)| items.contains(&self.name) && options.contains(&option));
        let help = match nearest(option, known()) {
            _ if let Some((.., help)) = habit => (*help).to_owned(),
            Some(name) if name == option && self.flags.contains(&name) => {
                format!("write `{name}` alone, with no value")
            }
            Some(name) => format!("did you mean {}?", spelled(name)),
            None if all.is_empty() => self.usage(),
            None => format!("its options are {all}"),
        };
        let cause = format!("`{}` cannot take `{option}` like this", self.name);
        fail_with(span, cause, help)
    }
}

/// The values that are given for an option.
fn named<'a>(given: &'a [Named], option: &str) -> impl Iterator<Item = &'a Node<'a>> {
    let is_it = move |named: &&Named| named.name.as_ref().is_some_and(|name| name.text == option);
    given.iter().filter(is_it).map(|named| &named.node)
}

impl<'a> Arguments<'a> {
    /// The option `pattern`, which takes the place of the alphabet at `index`.
    pub(super) fn pattern(&self, index: usize) -> Parsed<Option<&'a Node<'a>>> {
        match (named(self.given, "pattern").next(), self.needed.get(index)) {
            (Some(_), Some(alphabet)) => {
                let help = "drop this, because the pattern says which letters occur";
                fail_with(
                    &alphabet.span,
                    "both an alphabet and a pattern are given",
                    help,
                )
            }
            (pattern, _) => Ok(pattern),
        }
    }

    /// The value that is given for an option.
    pub(super) fn option(&self, name: &'a str) -> Option<&'a Node<'a>> {
        named(self.given, name).next()
    }

    /// The unnamed argument at `index`, as a length.
    pub(super) fn length(&mut self, index: usize) -> Parsed<Expr> {
        self.scope.length(self.needed[index])
    }

    pub(super) fn range(&mut self, index: usize, digits: u32) -> Parsed<Range> {
        self.scope.range(self.needed[index], digits)
    }

    /// See [`Scope::values`].
    pub(super) fn values(&mut self, index: usize, digits: u32) -> Parsed<Range> {
        self.scope.values(self.needed[index], digits)
    }

    pub(super) fn flag(&self, flag: &str) -> bool {
        self.given
            .iter()
            .any(|named| named.name.is_none() && named.node.as_name() == Some(flag))
    }

    pub(super) fn base(&mut self) -> Parsed<u32> {
        self.constant("base", [0, 1], 1)
    }

    pub(super) fn digits(&mut self) -> Parsed<u32> {
        self.constant("digits", [1, MOST_DIGITS], DEFAULT_DIGITS)
    }

    pub(super) fn weights(&mut self) -> Parsed<Vec<Range>> {
        let columns = named(self.given, "weights");
        columns.map(|node| self.scope.values(node, 0)).collect()
    }

    fn constant(&mut self, name: &str, [least, greatest]: [u32; 2], default: u32) -> Parsed<u32> {
        let Some(node) = named(self.given, name).next() else {
            return Ok(default);
        };
        let cause = format!("`{name}` must be a constant in {least}..{greatest}");
        match self.scope.scaled(node, 0)? {
            Expr::Constant(x) if (least.into()..=greatest.into()).contains(&x) => Ok(x as u32),
            _ => fail(&node.span, cause),
        }
    }
}
