//! Edits of an input's structure: which elements along some length stay, and in what order.

pub(crate) mod network;
pub(crate) mod rebuild;
mod repair;

use crate::model::{Env, Expr, ItemId, Kind, Measure, Op, Spec, Value, Visit};

/// One occurrence of an item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Location {
    pub(crate) id: ItemId,
    pub(crate) occurrence: usize,
}

/// An item has up to two lengths: rows and columns, or vertices and edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dimension {
    First,
    Second,
}

/// The length of an item on one side, if it has one.
pub(crate) fn length(spec: &Spec, id: ItemId, side: Dimension) -> Option<Expr> {
    Some(match (&spec.items[id].kind, side) {
        (Kind::Array { len, .. } | Kind::Permutation { len, .. }, Dimension::First) => len.clone(),
        (Kind::Word { len, .. }, Dimension::First) => {
            let own = Expr::Measure(Measure::Len, id);
            len.exact().cloned().unwrap_or(own)
        }
        (Kind::Repeat { count, .. }, Dimension::First) => count.clone(),
        (Kind::Grid { rows, .. }, Dimension::First) => rows.clone(),
        (Kind::Grid { columns, .. }, Dimension::Second) => columns.clone(),
        (Kind::Graph(graph), Dimension::Second) => graph.edges.clone(),
        (kind, Dimension::First) => kind.vertices()?.clone(),
        (kind, Dimension::Second) => {
            Expr::binary(Op::Subtract, kind.vertices()?.clone(), Expr::Constant(1))
        }
    })
}

/// One length of one occurrence, as it stands in an input.
pub(crate) struct Axis {
    pub(crate) lead: Location,
    pub(crate) len: usize,
    side: Dimension,
    length: Expr,
    /// Just after the lead.
    place: Env,
}

/// Past this length, an axis shrinks only by lowering its integer, which clips it.
const LONGEST: u64 = 20_000_000;

/// Marks an element that nothing stands in for.
pub(crate) const GONE: u32 = crate::graph::NONE;

/// A new arrangement of an axis. Every item with the same length follows it, and so does every
/// number that points into one.
pub(crate) struct Selection {
    pub(crate) lead: Location,
    pub(crate) of_edges: bool,
    pub(crate) length: Expr,
    /// The cut holds where this is the latest occurrence of its item; with none, everywhere.
    pub(crate) anchor: Option<Location>,
    /// What the anchor must become, if it is an integer.
    pub(crate) anchor_becomes: Option<i64>,
    /// The old index of each new element.
    pub(crate) kept: Vec<u32>,
    /// The new index that stands in for each old one, or [`GONE`].
    pub(crate) image: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Edit {
    pub(crate) selections: Vec<Selection>,
    /// Numbers that may or may not be indices, such as a permutation's, are taken as indices.
    pub(crate) as_indices: bool,
    /// An either that takes another branch.
    pub(crate) branch: Option<(Location, usize)>,
}

impl Edit {
    pub(crate) fn of(selections: impl IntoIterator<Item = Selection>) -> Edit {
        Edit {
            selections: selections.into_iter().collect(),
            ..Edit::default()
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.selections.is_empty() && self.branch.is_none()
    }
}

impl Axis {
    /// `None` if there is no such occurrence or side. O(the input before it).
    pub(crate) fn find(
        spec: &Spec,
        value: &Value,
        lead: Location,
        side: Dimension,
    ) -> Option<Axis> {
        let length = length(spec, lead.id, side)?;
        let found = spec.walk(value, &mut |visit, env| match visit {
            Visit::Item { id, occurrence } if lead == (Location { id, occurrence }) => {
                Err(env.clone())
            }
            _ => Ok(()),
        });
        let mut place = found.err()?;
        place.pass(spec, value, lead.id);
        // A grid with no rows, or a graph with few edges, may claim any length at no cost.
        let len = place.length(value, &length).filter(|&len| len <= LONGEST)?;
        Some(Axis {
            lead,
            len: len as usize,
            side,
            length,
            place,
        })
    }

    /// Keeps these elements in this order. `None` if no integer gives the length that is left.
    pub(crate) fn keep(&self, spec: &Spec, value: &Value, kept: Vec<u32>) -> Option<Selection> {
        let mut image = vec![GONE; self.len];
        for (new, &old) in kept.iter().enumerate() {
            image[old as usize] = new as u32;
        }
        self.cut(spec, value, kept, image)
    }

    /// As [`Axis::keep`], where elements that go may have others stand in for them.
    pub(crate) fn cut(
        &self,
        spec: &Spec,
        value: &Value,
        kept: Vec<u32>,
        image: Vec<u32>,
    ) -> Option<Selection> {
        let location = |id| Location {
            id,
            occurrence: self.place.latest(id),
        };
        let mut names = self.length.items();
        names.sort_unstable();
        let (anchor, anchor_becomes) = match self.length {
            Expr::Measure(Measure::Len, word) if word == self.lead.id => (Some(self.lead), None),
            _ if kept.len() == self.len => (names.last().map(|&name| location(name)), None),
            _ => names.iter().rev().find_map(|&name| {
                let solution = self.solve(spec, value, name, kept.len() as i128)?;
                Some((Some(location(name)), Some(solution)))
            })?,
        };
        Some(Selection {
            lead: self.lead,
            of_edges: self.side == Dimension::Second
                && spec.items[self.lead.id].kind.vertices().is_some(),
            length: self.length.clone(),
            anchor,
            anchor_becomes,
            kept,
            image,
        })
    }

    /// The least value of an integer at which the length is `wanted`, if the length grows with it.
    fn solve(&self, spec: &Spec, value: &Value, name: ItemId, wanted: i128) -> Option<i64> {
        let Kind::Number { .. } = spec.items[name].kind else {
            return None;
        };
        let mut low = spec.items[name].interval.least.max(i64::MIN.into());
        let mut high = i128::from(value.number(name, self.place.latest(name)));
        let length_at = |x| self.place.eval(value, &substitute(&self.length, name, x));
        while low < high {
            let middle = low + (high - low) / 2;
            if length_at(middle).is_some_and(|length| length >= wanted) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        (length_at(low) == Some(wanted)).then_some(low as i64)
    }
}

fn substitute(expr: &Expr, name: ItemId, number: i128) -> Expr {
    match expr {
        Expr::Name(id) if *id == name => Expr::Constant(number),
        Expr::Binary(op, left, right) => Expr::binary(
            *op,
            substitute(left, name, number),
            substitute(right, name, number),
        ),
        other => other.clone(),
    }
}

impl Selection {
    /// The indices to keep of a list that is `offset` longer than the axis. A shorter list lines
    /// up with the end, as the gaps before elements do; a longer one keeps its tail.
    pub(crate) fn kept_with_offset(&self, offset: i64) -> impl Iterator<Item = usize> {
        let (short, len) = (offset.min(0).unsigned_abs() as usize, self.image.len());
        let body = self.kept.iter().skip(short);
        body.map(move |&old| (old as usize).saturating_sub(short))
            .chain(len..len + offset.max(0) as usize)
    }

    /// For each old index, and one past the end, the new index of it or of its stand-in. An
    /// element with none gives way to the next that is left or, `backward`, the one before, so
    /// that an interval keeps what it can of its contents.
    pub(crate) fn pointers(&self, backward: bool) -> Vec<u32> {
        let mut pointers = self.image.clone();
        pointers.push(self.kept.len() as u32);
        let mut nearest = 0;
        let fill = |pointer: &mut u32| match *pointer {
            GONE => *pointer = nearest,
            other => nearest = other,
        };
        match backward {
            true => pointers.iter_mut().for_each(fill),
            false => pointers.iter_mut().rev().for_each(fill),
        }
        pointers
    }
}
