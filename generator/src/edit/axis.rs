//! Edits of an input's structure: which elements along some length stay, and in what order.
//!
//! An item has up to two *dimensions*, numbered 0 and 1: rows and columns, or vertices and edges.

use crate::graph::{NONE, places};
use crate::model::{Env, Expr, ItemId, Measure, Spec, Value};

pub(crate) const VERTICES: usize = 0;
pub(crate) const EDGES: usize = 1;

/// A longer axis cannot be edited. It can still be cut short by lowering its integer.
pub(crate) const LONGEST: u64 = 20_000_000;

/// One occurrence of an item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Location {
    pub(crate) id: ItemId,
    pub(crate) index: usize,
}

#[derive(Default)]
pub(crate) struct Edit {
    pub(crate) selections: Vec<Selection>,
    /// Numbers that may or may not be indices, such as a permutation's, are treated as indices.
    pub(crate) as_indices: bool,
    /// An either that takes another branch.
    pub(crate) branch: Option<(Location, usize)>,
}

/// A new arrangement of an axis. Every item with the same length follows it, and so does every
/// number that is an index into one of them.
pub(crate) struct Selection {
    /// The item whose axis it is.
    pub(super) owner: ItemId,
    pub(super) of_edges: bool,
    pub(super) length: Expr,
    /// What sets the length. The selection applies while this is the latest occurrence of its item.
    /// With no anchor the length is constant, and the selection applies everywhere.
    pub(super) anchor: Option<Location>,
    /// The new value of the anchor, if it is an integer that must change.
    pub(super) anchor_becomes: Option<i64>,
    /// The old index of each new element.
    pub(crate) kept: Vec<u32>,
    /// For each old element, its new index or that of its replacement, or [`NONE`].
    pub(crate) image: Vec<u32>,
}

/// One dimension of one occurrence in an input.
pub(crate) struct Axis {
    pub(crate) at: Location,
    pub(crate) len: usize,
    dimension: usize,
    length: Expr,
    /// The position just after the occurrence.
    env: Env,
}

/// The length of an item in one dimension, if it has one.
pub(super) fn length(spec: &Spec, id: ItemId, dimension: usize) -> Option<Expr> {
    let item = &spec.items[id];
    match (item.word_range(), dimension) {
        _ if item.is_picked => None,
        (Some(len), 0) => Some(len.exact().cloned().unwrap_or(item.variable(id))),
        (_, EDGES) if item.vertices().is_some() => item.edge_count(),
        _ => item.lengths.get(dimension).cloned(),
    }
}

/// One item and dimension for each length that does not belong to a tree or graph. Repeats come
/// first: fewer tests make all else cheaper, and fewer queries constrain less of the data.
pub(crate) fn sequences(spec: &Spec) -> Vec<(ItemId, usize)> {
    let (items, mut ids) = (&spec.items, Vec::from_iter(spec.ids()));
    ids.sort_by_key(|&id| (items[id].vertices().is_none(), !items[id].is_repeat()));
    let (mut taken, mut sequences) = (Vec::new(), Vec::new());
    for (id, dimension) in ids.into_iter().flat_map(|id| [(id, 0), (id, 1)]) {
        if let Some(length) = length(spec, id, dimension) {
            let (item, key) = (&items[id], (items[id].parent, length));
            if item.vertices().is_none() && item.indexed_by.is_none() && !taken.contains(&key) {
                sequences.push((id, dimension));
            }
            taken.push(key);
        }
    }
    sequences
}

impl Edit {
    pub(crate) fn is_empty(&self) -> bool {
        self.selections.is_empty() && self.branch.is_none()
    }
}

impl Axis {
    /// `None` if there is no such occurrence or dimension. O(the input before it).
    pub(crate) fn find(spec: &Spec, value: &Value, at: Location, dimension: usize) -> Option<Axis> {
        let length = length(spec, at.id, dimension)?;
        let found = spec.try_each(value, |next| {
            match (next.id, next.index) == (at.id, at.index) {
                true => Err(next.env.clone()),
                false => Ok(()),
            }
        });
        let mut env = found.err()?;
        env.pass(spec, value, at.id);
        // A grid with no rows, or a graph with few edges, can have any length in a short input.
        let len = u64::try_from(env.eval(value, &length)?).ok()?;
        let len = (len <= LONGEST).then_some(len as usize)?;
        Some(Axis {
            at,
            len,
            dimension,
            length,
            env,
        })
    }

    /// The edit that keeps these elements in this order, each any number of times.
    /// `None` if no integer gives that length.
    pub(crate) fn keep(&self, spec: &Spec, value: &Value, kept: Vec<u32>) -> Option<Edit> {
        let image = places(&kept, self.len);
        Some(Edit {
            selections: vec![self.select(spec, value, kept, image)?],
            ..Edit::default()
        })
    }

    pub(super) fn select(
        &self,
        spec: &Spec,
        value: &Value,
        kept: Vec<u32>,
        image: Vec<u32>,
    ) -> Option<Selection> {
        let latest = |id| Location {
            id,
            index: self.env.latest(id),
        };
        let mut names = self.length.items();
        names.sort_unstable();
        let (anchor, anchor_becomes) = match self.length {
            Expr::Measure(Measure::Len, word) if word == self.at.id => (Some(self.at), None),
            _ if kept.len() == self.len => (names.pop().map(latest), None),
            _ => names.into_iter().rev().find_map(|name| {
                let solution = self.solve(spec, value, name, kept.len() as i128)?;
                Some((Some(latest(name)), Some(solution)))
            })?,
        };
        Some(Selection {
            owner: self.at.id,
            of_edges: self.dimension == EDGES && spec.items[self.at.id].vertices().is_some(),
            length: self.length.clone(),
            anchor,
            anchor_becomes,
            kept,
            image,
        })
    }

    /// The least value of an integer at which the length is `wanted`, if the length grows with it.
    fn solve(&self, spec: &Spec, value: &Value, name: ItemId, wanted: i128) -> Option<i64> {
        let item = Some(&spec.items[name]).filter(|item| item.is_number())?;
        let mut low = item.interval.least.max(i64::MIN.into());
        let mut high = match wanted > self.len as i128 {
            true => item.interval.greatest.min(i64::MAX.into()),
            false => value.number(name, self.env.latest(name)).into(),
        };
        let length_at = |x| {
            self.env
                .eval(value, &self.length.substitute(name, &Expr::Constant(x)))
        };
        while low < high {
            let middle = low + (high - low) / 2;
            match length_at(middle).is_some_and(|length| length >= wanted) {
                true => high = middle,
                false => low = middle + 1,
            }
        }
        (length_at(low) == Some(wanted)).then_some(low as i64)
    }
}

impl Selection {
    /// The indices to keep of a list that is `offset` longer than the axis. A shorter list is
    /// aligned with the end, like the gaps before elements. A longer list keeps its extra tail.
    pub(super) fn kept_with_offset(&self, offset: i64) -> impl Iterator<Item = usize> {
        let (short, len) = (offset.min(0).unsigned_abs() as usize, self.image.len());
        let body = self.kept.iter().skip(short);
        body.map(move |&old| (old as usize).saturating_sub(short))
            .chain(len..len + offset.max(0) as usize)
    }

    /// The new value of an index, for each old index and for one past the end. An index of a dropped
    /// element moves to the next element that stays or, if `backward`, to the previous one. A range
    /// `l..r` thus keeps the part of its contents that stays.
    pub(super) fn new_indices(&self, backward: bool) -> Vec<u32> {
        let mut indices = self.image.clone();
        indices.push(self.kept.len() as u32);
        let mut nearest = 0;
        let fill = |index: &mut u32| match *index {
            NONE => *index = nearest,
            other => nearest = other,
        };
        match backward {
            true => indices.iter_mut().for_each(fill),
            false => indices.iter_mut().rev().for_each(fill),
        }
        indices
    }
}
