//! Copies an input in order while applying an edit, so that all that depends on the edit changes
//! with it. The result is usually legal, but only [`Spec::is_legal`] can say so.

use std::convert::Infallible;

use super::repair;
use super::{Dimension, Edit, GONE, Location, Selection, length};
use crate::model::{Builder, Edge, Env, Expr, ItemId, Kind, Meaning, Range, Spec, Step, Value};

/// `draft` is `original` with numbers, letters and edges overwritten in place. `None` if the edit
/// leads to an empty range, a broken requirement, or more than `room` elements.
pub(crate) fn rebuild(
    spec: &Spec,
    original: &Value,
    draft: &Value,
    edit: &Edit,
    room: usize,
) -> Option<Value> {
    let items = 0..spec.items.len();
    let mut rebuilder = Rebuilder {
        spec,
        original,
        draft,
        edit,
        follows: (items.clone())
            .map(|id| {
                [Dimension::First, Dimension::Second].map(|side| followed(spec, edit, id, side))
            })
            .collect(),
        points: items.map(|id| pointed_into(spec, edit, id)).collect(),
        old: Some(Env::new(spec)),
        spare: Vec::new(),
        new: Builder::new(spec),
        room,
    };
    rebuilder.block(&spec.root)?;
    Some(rebuilder.new.value)
}

/// The cut that one side of an item follows, and by how much the item is longer than its axis.
fn followed<'a>(
    spec: &Spec,
    edit: &'a Edit,
    id: ItemId,
    side: Dimension,
) -> Option<(&'a Selection, i64)> {
    let (item, own) = (&spec.items[id], length(spec, id, side)?);
    let is_network = item.kind.vertices().is_some();
    let of_edges = matches!(item.indexed_by, Some(crate::model::IndexedBy::Edges(_)))
        || (is_network && side == Dimension::Second);
    let offsets = edit.selections.iter().filter_map(|cut| {
        let offset = i8::try_from(own.offset_from(&cut.length)?).ok()?;
        let loose = cut.anchor.is_some() && !is_network;
        // A tree finds its own edges from its vertices, unless they were chosen for it.
        let foreign = is_network && (cut.of_edges != of_edges || (of_edges && cut.lead.id != id));
        ((offset == 0 || loose) && !foreign).then_some((cut, i64::from(offset)))
    });
    offsets.min_by_key(|&(cut, offset)| (offset != 0, cut.of_edges != of_edges))
}

/// How the numbers of an item point into the axis of a cut.
struct Pointers<'a> {
    cut: &'a Selection,
    first: i64,
    moved: Vec<u32>,
}

fn pointed_into<'a>(spec: &Spec, edit: &'a Edit, id: ItemId) -> Option<Pointers<'a>> {
    let item = &spec.items[id];
    let (Kind::Number { range, digits: 0 }
    | Kind::Array {
        range, digits: 0, ..
    }) = &item.kind
    else {
        return None;
    };
    let into = |of, side, first: u32| Some((followed(spec, edit, of, side)?.0, i64::from(first)));
    let (cut, first) = match item.meaning {
        Meaning::Vertex { of } => into(of, Dimension::First, spec.items[of].kind.base())?,
        Meaning::Edge { of, first } => into(of, Dimension::Second, first)?,
        // `ints(n, 1..n)` may as well hold amounts as positions in itself.
        Meaning::Position { of, first } if of != id => into(of, Dimension::First, first)?,
        Meaning::Position { .. } | Meaning::Plain if edit.as_indices => {
            edit.selections.iter().find_map(|cut| {
                let past = range.greatest.offset_from(&cut.length)?;
                (cut.anchor.is_some() && (-1..=0).contains(&past)).then(|| (cut, past as i64 + 1))
            })?
        }
        _ => return None,
    };
    let includes_end = range.greatest.offset_from(&cut.length) == Some(i128::from(first) - 1);
    let closes_interval = includes_end && !range.least.items().is_empty();
    Some(Pointers {
        cut,
        first,
        moved: cut.pointers(closes_interval),
    })
}

struct Rebuilder<'a> {
    spec: &'a Spec,
    original: &'a Value,
    draft: &'a Value,
    edit: &'a Edit,
    follows: Vec<[Option<(&'a Selection, i64)>; 2]>,
    points: Vec<Option<Pointers<'a>>>,
    /// The place in the old input; none while making a part that it does not have.
    old: Option<Env>,
    /// Numbers of a branch that was left, for the new branch to take over, the last first.
    spare: Vec<i64>,
    new: Builder<'a>,
    room: usize,
}

impl<'a> Rebuilder<'a> {
    fn block(&mut self, steps: &[Step]) -> Option<()> {
        steps.iter().try_for_each(|&step| match step {
            Step::Item(id) => self.item(id),
            Step::Require(index) => repair::meet(&mut self.new, index),
        })
    }

    fn item(&mut self, id: ItemId) -> Option<()> {
        let (spec, draft) = (self.spec, self.draft);
        let source = self.old.as_mut().map(|old| {
            old.pass(spec, self.original, id);
            old.latest(id)
        });
        let numbers = || source.map_or(&[][..], |at| draft.numbers(id, at));
        let text = || source.map_or(&[][..], |at| draft.text(id, at));
        match &spec.items[id].kind {
            Kind::Number { range, .. } => {
                let (least, greatest) = self.bounds(id, range)?;
                let number = self.number(id, source).clamp(least, greatest);
                self.new.value.push_number(id, number);
            }
            Kind::Array {
                len,
                range,
                distinct,
                sorted,
                ..
            } => {
                let len = self.length(len)?;
                let mut elements = self.select(id, Dimension::First, numbers(), len, 0);
                if len > 0 {
                    elements.iter_mut().for_each(|x| *x = self.moved(id, *x));
                    repair::array(&mut elements, self.new.range(range)?, *distinct, *sorted)?;
                }
                self.new.value.push_numbers(id, |all| all.extend(elements));
            }
            Kind::Permutation { len, base } => {
                let (len, base) = (self.length(len)?, i64::from(*base));
                let mut elements = self.select(id, Dimension::First, numbers(), len, i64::MAX);
                if let Some((cut, 0)) = self
                    .cut(id, Dimension::First)
                    .filter(|_| self.edit.as_indices)
                {
                    repair::splice_cycles(&mut elements, numbers(), base, &cut.image);
                }
                repair::permutation(&mut elements, base);
                self.new.value.push_numbers(id, |all| all.extend(elements));
            }
            Kind::Word { len, letters } => {
                let (least, greatest) = self.new.range(len)?;
                let cut = self.cut(id, Dimension::First);
                let wanted = cut.map_or(text().len(), |(cut, _)| cut.kept.len());
                let len = self.reserve((wanted as i64).clamp(least, greatest).try_into().ok()?)?;
                let word = self.select(id, Dimension::First, text(), len, letters.as_slice()[0]);
                self.new.value.push_text(id, |all| all.extend(word));
            }
            Kind::Grid {
                rows,
                columns,
                letters,
            } => {
                let old = self.old.as_ref();
                let old_width = old.and_then(|old| old.length(self.original, columns));
                let old_rows = text().chunks(old_width.unwrap_or(1).max(1) as usize);
                let (height, mut cells) = (self.length(rows)?, Vec::new());
                for row in self.select(id, Dimension::First, &Vec::from_iter(old_rows), height, &[])
                {
                    let width = self.length(columns)?;
                    cells.extend(self.select(
                        id,
                        Dimension::Second,
                        row,
                        width,
                        letters.as_slice()[0],
                    ));
                }
                self.new.value.push_text(id, |all| all.extend(cells));
            }
            Kind::Tree { .. } | Kind::Parents { .. } | Kind::Graph(_) => {
                self.network(id, source)?
            }
            Kind::Literal(_) => {}
            Kind::Repeat { count, body } => return self.repeat(id, source, count, body),
            Kind::Either { branches } => return self.either(id, source, branches),
        }
        self.new.pass(id);
        Some(())
    }

    /// The range of a number, less what later items are known to rule out.
    fn bounds(&self, id: ItemId, range: &Range) -> Option<(i64, i64)> {
        let ((least, greatest), interval) = (self.new.range(range)?, self.spec.items[id].interval);
        let least = i64::try_from(interval.least.max(least.into())).ok()?;
        let greatest = i64::try_from(interval.greatest.min(greatest.into())).ok()?;
        (least <= greatest).then_some((least, greatest))
    }

    fn number(&mut self, id: ItemId, source: Option<usize>) -> i64 {
        let Some(occurrence) = source else {
            let is_length = self.spec.items[id].meaning == Meaning::Length;
            return self.spare.pop().filter(|_| !is_length).unwrap_or(0);
        };
        let mut selections = self.edit.selections.iter();
        let anchored = selections.find(|cut| cut.anchor == Some(Location { id, occurrence }));
        anchored
            .and_then(|cut| cut.anchor_becomes)
            .unwrap_or_else(|| self.moved(id, self.draft.number(id, occurrence)))
    }

    /// Where a number points once the selections are made.
    fn moved(&self, id: ItemId, number: i64) -> i64 {
        let pointers = self.points[id].as_ref().filter(|p| self.holds(p.cut));
        let moved = pointers.and_then(|Pointers { first, moved, .. }| {
            let index = usize::try_from(number.checked_sub(*first)?).ok()?;
            Some(i64::from(*moved.get(index)?) + first)
        });
        moved.unwrap_or(number)
    }

    fn holds(&self, cut: &Selection) -> bool {
        self.old.as_ref().is_some_and(|old| {
            cut.anchor
                .is_none_or(|anchor| old.next(anchor.id) == anchor.occurrence + 1)
        })
    }

    fn cut(&self, id: ItemId, side: Dimension) -> Option<(&'a Selection, i64)> {
        self.follows[id][side as usize].filter(|(cut, _)| self.holds(cut))
    }

    /// What a cut leaves of a list, if one applies, clipped or padded to `len`.
    fn select<T: Copy>(
        &self,
        id: ItemId,
        side: Dimension,
        old: &[T],
        len: usize,
        pad: T,
    ) -> Vec<T> {
        let mut selected: Vec<T> = match self.cut(id, side) {
            Some((cut, offset)) => (cut.kept_with_offset(offset))
                .filter_map(|index| old.get(index).copied())
                .collect(),
            None => old.iter().copied().take(len).collect(),
        };
        selected.resize(len, pad);
        selected
    }

    fn length(&mut self, expr: &Expr) -> Option<usize> {
        self.reserve(self.new.length(expr)?.try_into().ok()?)
    }

    fn reserve(&mut self, elements: usize) -> Option<usize> {
        self.room = self.room.checked_sub(elements)?;
        Some(elements)
    }

    fn network(&mut self, id: ItemId, source: Option<usize>) -> Option<()> {
        let kind = &self.spec.items[id].kind;
        let vertices = u32::try_from(self.new.length(kind.vertices()?)?).ok()?;
        let wanted = match kind {
            Kind::Graph(graph) => self.length(&graph.edges)?,
            _ => self.reserve(vertices.checked_sub(1)? as usize)?,
        };
        let old_edges = source.map_or(&[][..], |at| self.draft.edges(id, at));
        let old_weights = source.map_or(&[][..], |at| self.draft.weights(id, at));

        let image = self.cut(id, Dimension::First).map(|(cut, _)| &cut.image);
        let label = |old: u32| {
            let new = image.map_or(old, |image| *image.get(old as usize).unwrap_or(&GONE));
            (new < vertices).then_some(new)
        };
        let order: Vec<usize> = match self.cut(id, Dimension::Second) {
            Some((cut, _)) => cut.kept_with_offset(0).collect(),
            None => (0..old_edges.len()).collect(),
        };
        let moved = order.into_iter().filter_map(|index| {
            let &[u, v] = old_edges.get(index)?;
            Some(([label(u)?, label(v)?], Some(index)))
        });
        let edges: Vec<(Edge, _)> = repair::edges(kind, vertices, wanted, moved)?;

        let mut weights = Vec::new();
        if wanted > 0 {
            let ranges = kind.weights().iter().map(|range| self.new.range(range));
            let ranges = ranges.collect::<Option<Vec<_>>>()?;
            for (_, index) in &edges {
                for (column, &(least, greatest)) in ranges.iter().enumerate() {
                    let weight = index.map_or(0, |at| old_weights[at * ranges.len() + column]);
                    weights.push(weight.clamp(least, greatest));
                }
            }
        }
        self.new.value.push_edges(id, |all_edges, all_weights| {
            all_edges.extend(edges.iter().map(|&(edge, _)| edge));
            all_weights.extend(weights);
        });
        Some(())
    }

    fn repeat(
        &mut self,
        id: ItemId,
        source: Option<usize>,
        count: &Expr,
        body: &[Step],
    ) -> Option<()> {
        let rounds = self.length(count)?;
        self.new.number(id, rounds as i64);
        let old_rounds = source.map_or(0, |at| self.original.number(id, at) as usize);
        if rounds == old_rounds && self.cut(id, Dimension::First).is_none() {
            return (0..rounds).try_for_each(|_| self.block(body));
        }

        let all = Vec::from_iter((0..old_rounds).map(Some));
        let mut new_round = vec![None; old_rounds];
        let selected = self.select(id, Dimension::First, &all, rounds, None);
        for (new, old) in selected.into_iter().enumerate() {
            if let Some(old) = old {
                new_round[old] = Some(new);
            }
        }
        let mut starts = vec![None; rounds];
        for new in new_round {
            if let Some(new) = new {
                starts[new] = self.old.clone();
            }
            self.skip(body);
        }
        let end = self.old.take();
        for start in starts {
            self.old = start;
            self.block(body)?;
        }
        self.old = end;
        Some(())
    }

    fn either(&mut self, id: ItemId, source: Option<usize>, branches: &[Vec<Step>]) -> Option<()> {
        let old_branch = source.map_or(0, |at| self.original.number(id, at) as usize);
        let here = source.map(|occurrence| Location { id, occurrence });
        let Some((_, branch)) = self
            .edit
            .branch
            .filter(|&(location, _)| Some(location) == here)
        else {
            self.new.number(id, old_branch as i64);
            return self.block(&branches[old_branch]);
        };
        self.skip(&branches[old_branch]);
        let end = self.old.take()?;
        for &step in branches[old_branch].iter().rev() {
            if let Step::Item(item) = step
                && let Kind::Number { .. } = self.spec.items[item].kind
            {
                self.spare.push(self.draft.number(item, end.latest(item)));
            }
        }
        self.new.number(id, branch as i64);
        self.block(&branches[branch])?;
        self.old = Some(end);
        Some(())
    }

    /// Moves past a block of the old input without copying it.
    fn skip(&mut self, block: &[Step]) {
        if let Some(old) = &mut self.old {
            let ignore = &mut |_, _: &Env| Ok::<_, Infallible>(());
            let Ok(()) = self.spec.walk_block(block, self.original, old, ignore);
        }
    }
}
