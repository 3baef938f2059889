//! The state of copying an input through an edit. The kinds of item copy through its methods.

use std::convert::Infallible;

use super::axis::{EDGES, Edit, Location, Selection, VERTICES, length};
use crate::graph::{Edge, NONE};
use crate::model::{Builder, Domain, Env, IndexedBy, ItemId, Meaning, Range, Spec, Step, Value};

/// A selection, and by how many elements the item that follows it is longer than its axis.
type Followed<'a> = Option<(&'a Selection, i64)>;

/// An edge, and the index of the old edge whose weights it gets.
type TracedEdge = (Edge, Option<usize>);

/// How to renumber the numbers of an item that are indices into a selection's axis.
struct Renumbering<'a> {
    selection: &'a Selection,
    first: i64,
    new_indices: Vec<u32>,
}

pub(crate) struct Rebuilder<'a> {
    pub(crate) spec: &'a Spec,
    /// Lengths, rounds and branches are read from the original, and contents from the draft.
    pub(super) original: &'a Value,
    pub(super) draft: &'a Value,
    pub(crate) edit: &'a Edit,
    followed: Vec<[Followed<'a>; 2]>,
    renumberings: Vec<Option<Renumbering<'a>>>,
    /// The position in the old input. There is none while a part is made that it does not have.
    pub(super) old: Option<Env>,
    /// The numbers of a branch that was left, last first, for the new branch to take over.
    pub(super) spare: Vec<i64>,
    pub(crate) new: Builder<'a>,
    /// How many more elements may be made.
    room: u64,
}

impl<'a> Rebuilder<'a> {
    pub(super) fn new(
        spec: &'a Spec,
        original: &'a Value,
        draft: &'a Value,
        edit: &'a Edit,
        room: u64,
    ) -> Self {
        let followed = |id| [0, 1].map(|dimension| followed(spec, edit, id, dimension));
        Rebuilder {
            spec,
            original,
            draft,
            edit,
            followed: spec.ids().map(followed).collect(),
            renumberings: spec.ids().map(|id| renumbering(spec, edit, id)).collect(),
            old: Some(Env::new(spec)),
            spare: Vec::new(),
            new: Builder::new(spec),
            room,
        }
    }

    /// Moves past an item in the old input. Returns the index of that occurrence.
    pub(super) fn pass_old(&mut self, id: ItemId) -> Option<usize> {
        self.old.as_mut()?.pass(self.spec, self.original, id);
        self.source(id)
    }

    /// Moves past a block in the old input without copying it.
    pub(super) fn skip(&mut self, block: &[Step]) {
        if let Some(old) = &mut self.old {
            let Ok(()) = self
                .spec
                .replay::<Infallible>(block, self.original, old, |_, _| Ok(()));
        }
    }

    /// The index of the old occurrence that is being copied.
    fn source(&self, id: ItemId) -> Option<usize> {
        self.old.as_ref().map(|old| old.latest(id))
    }

    pub(crate) fn old_numbers(&self, id: ItemId) -> &'a [i64] {
        self.source(id).map_or(&[], |at| self.draft.numbers(id, at))
    }

    pub(crate) fn old_text(&self, id: ItemId) -> &'a [u8] {
        self.source(id).map_or(&[], |at| self.draft.text(id, at))
    }

    pub(crate) fn old_words(&self, id: ItemId) -> Vec<&'a [u8]> {
        let words = self.source(id).map(|at| self.draft.words(id, at));
        words.into_iter().flatten().collect()
    }

    /// The original, the draft, and the position in them just after the occurrence being copied.
    pub(crate) fn old_position(&self) -> Option<(&'a Value, &'a Value, &Env)> {
        Some((self.original, self.draft, self.old.as_ref()?))
    }

    pub(crate) fn old_lengths<const N: usize>(&self, id: ItemId) -> Option<[u64; N]> {
        self.old
            .as_ref()?
            .lengths(self.original, &self.spec.items[id])
    }

    /// The first length of the new occurrence, for which this reserves room.
    pub(crate) fn len(&mut self, id: ItemId) -> Option<usize> {
        self.reserve(self.new.lengths::<1>(id)?[0])
    }

    pub(crate) fn reserve(&mut self, elements: u64) -> Option<usize> {
        self.room = self.room.checked_sub(elements)?;
        Some(elements as usize)
    }

    /// Pushes a single number, as near to what it should become as its range allows.
    pub(crate) fn add_number(&mut self, id: ItemId, range: &Range) -> Option<()> {
        // The interval leaves out values that later items are known to forbid.
        let item = &self.spec.items[id];
        let bounds = self.new.range(range)?.within(item.interval)?;
        let mut number = bounds.clamp(self.number(id));
        if let Some(range) = item.range.as_ref().filter(|range| range.subset.is_some()) {
            number = Domain::of(range, bounds, |end| self.new.eval(end))?.clamp(number);
        }
        self.new.value.push_number(id, number);
        Some(())
    }

    /// What a single number should become, if its range allows that.
    pub(crate) fn number(&mut self, id: ItemId) -> i64 {
        let Some(index) = self.source(id) else {
            let is_length = self.spec.items[id].meaning == Meaning::Length;
            return self.spare.pop().filter(|_| !is_length).unwrap_or(0);
        };
        let mut selections = self.edit.selections.iter();
        let anchored =
            selections.find(|selection| selection.anchor == Some(Location { id, index }));
        anchored
            .and_then(|selection| selection.anchor_becomes)
            .unwrap_or_else(|| self.moved(id, self.draft.number(id, index)))
    }

    /// The new value of a number of an item, which differs if it is an index of something that moves.
    pub(crate) fn moved(&self, id: ItemId, number: i64) -> i64 {
        let renumber = |by: &Renumbering| {
            let index = usize::try_from(number.checked_sub(by.first)?).ok()?;
            Some(i64::from(*by.new_indices.get(index)?) + by.first)
        };
        let by = self.renumberings[id]
            .as_ref()
            .filter(|by| self.applies(by.selection));
        by.and_then(renumber).unwrap_or(number)
    }

    fn applies(&self, selection: &Selection) -> bool {
        let is_latest = |old: &Env, at: Location| old.next(at.id) == at.index + 1;
        self.old
            .as_ref()
            .is_some_and(|old| selection.anchor.is_none_or(|at| is_latest(old, at)))
    }

    /// The selection that one dimension of an item follows here.
    pub(crate) fn selection(&self, id: ItemId, dimension: usize) -> Followed<'a> {
        self.followed[id][dimension].filter(|(selection, _)| self.applies(selection))
    }

    /// What the edit leaves of a list, cut or padded to `len`.
    pub(crate) fn select<T: Copy>(
        &self,
        id: ItemId,
        dimension: usize,
        old: &[T],
        len: usize,
        pad: T,
    ) -> Vec<T> {
        let mut selected: Vec<T> = match self.selection(id, dimension) {
            Some((selection, offset)) => selection
                .kept_with_offset(offset)
                .filter_map(|index| old.get(index).copied())
                .collect(),
            None => old.iter().copied().take(len).collect(),
        };
        selected.resize(len, pad);
        selected
    }

    /// The new numbers of vertices and edges of a tree or graph. This reserves room for the edges.
    pub(crate) fn edge_counts(&mut self, id: ItemId) -> Option<(u32, usize)> {
        let [n, m] = match self.spec.items[id].graph() {
            Some(_) => self.new.lengths(id)?,
            None => self
                .new
                .lengths(id)
                .and_then(|[n]| Some([n, n.checked_sub(1)?]))?,
        };
        Some((n.try_into().ok()?, self.reserve(m)?))
    }

    /// The old edges that the edit keeps, in their new order and with their new labels below `n`.
    pub(crate) fn old_edges(
        &self,
        id: ItemId,
        n: u32,
    ) -> impl Iterator<Item = TracedEdge> + use<'a> {
        let edges = self
            .source(id)
            .map_or(&[][..], |at| self.draft.edges(id, at));
        let image = self.selection(id, VERTICES).map(|(kept, _)| &kept.image);
        let label = move |old: u32| {
            let new = image.map_or(old, |image| *image.get(old as usize).unwrap_or(&NONE));
            (new < n).then_some(new)
        };
        let order: Vec<usize> = match self.selection(id, EDGES) {
            Some((selection, _)) => selection.kept_with_offset(0).collect(),
            None => (0..edges.len()).collect(),
        };
        order.into_iter().filter_map(move |index| {
            let &[u, v] = edges.get(index)?;
            Some(([label(u)?, label(v)?], Some(index)))
        })
    }

    /// Pushes these edges. Each gets its old weights, or the plainest ones if it is new.
    pub(crate) fn add_edges(&mut self, id: ItemId, edges: Vec<TracedEdge>) -> Option<()> {
        let old = self
            .source(id)
            .map_or(&[][..], |at| self.draft.weights(id, at));
        let ranges = self.spec.items[id]
            .weights
            .iter()
            .filter(|_| !edges.is_empty());
        let columns: Vec<_> = ranges
            .map(|r| self.new.env.domain(&self.new.value, r))
            .collect::<Option<_>>()?;
        let mut weights = Vec::new();
        for (_, index) in &edges {
            for (column, domain) in columns.iter().enumerate() {
                weights.push(domain.clamp(index.map_or(0, |at| old[at * columns.len() + column])));
            }
        }
        let edges = edges.iter().map(|&(edge, _)| edge).collect();
        self.new.value.add_edges(id, edges, weights);
        Some(())
    }
}

/// Finds the selection that one dimension of an item follows.
fn followed<'a>(spec: &Spec, edit: &'a Edit, id: ItemId, dimension: usize) -> Followed<'a> {
    edit.selections.first()?;
    let (item, own) = (&spec.items[id], length(spec, id, dimension)?);
    let has_edges = item.vertices().is_some();
    let of_edges =
        matches!(item.indexed_by, Some(IndexedBy::Edges(_))) || has_edges && dimension == EDGES;
    let candidates = edit.selections.iter().filter_map(|selection| {
        let offset = i8::try_from(own.offset_from(&selection.length)?).ok()?;
        let may_differ = selection.anchor.is_some() && !has_edges;
        // A tree or graph follows any selection of vertices, but only its own selection of edges.
        let suits =
            !has_edges || selection.of_edges == of_edges && (!of_edges || selection.owner == id);
        ((offset == 0 || may_differ) && suits).then_some((selection, i64::from(offset)))
    });
    candidates.min_by_key(|&(selection, offset)| (offset != 0, selection.of_edges != of_edges))
}

fn renumbering<'a>(spec: &Spec, edit: &'a Edit, id: ItemId) -> Option<Renumbering<'a>> {
    let item = &spec.items[id];
    let range = item.number_range().filter(|_| item.digits == 0)?;
    let past = |selection: &Selection| range.greatest.offset_from(&selection.length);
    let into =
        |of, dimension, first: u32| Some((followed(spec, edit, of, dimension)?.0, first.into()));
    let (selection, first) = match item.meaning {
        Meaning::Vertex { of } => into(of, VERTICES, spec.items[of].base)?,
        Meaning::Edge { of, first } => into(of, EDGES, first)?,
        // `ints(n, 1..n)` may hold amounts just as well as positions in itself.
        Meaning::Position { of, first } if of != id => into(of, 0, first)?,
        Meaning::Position { .. } | Meaning::Plain if edit.as_indices => {
            edit.selections.iter().find_map(|selection| {
                let past = past(selection).filter(|past| (-1..=0).contains(past))?;
                selection.anchor.map(|_| (selection, past as i64 + 1))
            })?
        }
        _ => return None,
    };
    // This finds the `r` of `l: 1..n, r: l..n`, which is included in its range.
    let is_right_end =
        past(selection) == Some(i128::from(first) - 1) && !range.least.items().is_empty();
    let new_indices = selection.new_indices(is_right_end);
    Some(Renumbering {
        selection,
        first,
        new_indices,
    })
}
