//! Mutations of what an input is made of: its rounds, elements, branches and edges.

use super::Mutator;
use crate::edit::{self, Axis, Edit, Location};
use crate::model::{ItemId, Spec, Storage, Value};

impl Mutator<'_> {
    /// Drops, repeats or moves a run of some list, or switches a branch.
    pub(super) fn restructure(&mut self, value: &Value) -> Option<Edit> {
        if self.stream.one_in(3)
            && let Some(at) =
                self.occurrence(value, |spec, id| spec.items[id].storage == Storage::Branch)
        {
            let branch = self.stream.index(self.spec.items[at.id].blocks.len());
            return Some(Edit {
                branch: Some((at, branch)),
                ..Edit::default()
            });
        }
        let mut axes = edit::sequences(self.spec);
        let graphs = self
            .spec
            .ids()
            .filter(|&id| self.spec.items[id].graph().is_some());
        axes.extend(graphs.map(|id| (id, edit::EDGES)));
        let (id, dimension) = (!axes.is_empty()).then(|| self.stream.pick(&axes))?;
        let at = self.occurrence(value, |_, other| other == id)?;
        let axis = Axis::find(self.spec, value, at, dimension).filter(|axis| axis.len > 0)?;
        let (mut kept, run) = (Vec::from_iter(0..axis.len as u32), self.run_in(0..axis.len));
        let most = (self.hints.most_length as usize).max(axis.len);
        match self.stream.below(7) {
            0 | 1 => drop(kept.drain(run)),
            2 => kept[run].reverse(),
            3 => kept[run.start..].rotate_left(run.len()),
            4 => {
                let length = usize::try_from(self.near_constant())
                    .ok()
                    .filter(|&length| length <= most)?;
                kept = Vec::from_iter(kept.iter().copied().cycle().take(length));
            }
            _ => {
                let times = 1 + self.stream.any_magnitude(7) as usize;
                let copies = kept[run.clone()].repeat(times);
                let places = [run.end, run.end, self.stream.index(axis.len + 1)];
                let place = self.stream.pick(&places);
                kept.splice(place..place, copies);
                kept.truncate(self.stream.pick(&[most, most, axis.len]));
            }
        }
        let edit = axis.keep(self.spec, value, kept)?;
        Some(Edit {
            as_indices: self.stream.one_in(2),
            ..edit
        })
    }

    /// Turns some edges round, or moves one end of each to another vertex.
    pub(super) fn rewire(&mut self, value: &Value) -> Option<Value> {
        let at = self.occurrence(value, |spec, id| spec.items[id].vertices().is_some())?;
        let vertices = Axis::find(self.spec, value, at, edit::VERTICES)
            .filter(|axis| axis.len > 0)?
            .len as u32;
        let mut draft = value.clone();
        let edges = draft.edges_mut(at.id, at.index);
        let mut run = self.run_in(0..edges.len());
        if self.stream.one_in(2) {
            run.end = run.end.min(run.start + 1);
        }
        let (target, side) = (self.stream.below(vertices), self.stream.index(2));
        let turns = self.stream.one_in(4);
        for edge in &mut edges[run] {
            match self.spec.items[at.id].is_parents() {
                true => edge[0] = target.min(edge[1] - 1),
                false if turns => edge.reverse(),
                false => edge[side] = target,
            }
        }
        Some(draft)
    }

    fn occurrence(
        &mut self,
        value: &Value,
        is_wanted: impl Fn(&Spec, ItemId) -> bool,
    ) -> Option<Location> {
        let ids = self
            .spec
            .ids()
            .filter(|&id| is_wanted(self.spec, id) && value.occurrences(id) > 0);
        let ids = Vec::from_iter(ids);
        let id = (!ids.is_empty()).then(|| self.stream.pick(&ids))?;
        Some(Location {
            id,
            index: self.stream.index(value.occurrences(id)),
        })
    }
}

impl Spec {
    /// The input with its lists `factor` times as long, as far as their bounds allow. With `in_place`
    /// each element is repeated where it stands, which keeps phases. Otherwise the whole list is,
    /// which keeps periods. Trees and graphs stay as they are.
    pub fn stretched(&self, value: &Value, factor: u64, in_place: bool) -> Option<Value> {
        let mut longer: Option<Value> = None;
        let mut axes = edit::sequences(self);
        // A bound such as `sum(n)` goes to the lists within a test first.
        axes.sort_by_key(|&(id, _)| self.is_test_repeat(id));
        for (id, dimension) in axes {
            let value = longer.as_ref().unwrap_or(value);
            let axis = Axis::find(self, value, Location { id, index: 0 }, dimension);
            let Some(axis) = axis.filter(|axis| axis.len > 0) else {
                continue;
            };
            let old = axis.len as u64;
            let most = u64::try_from(self.items[id].extent.greatest).unwrap_or(u64::MAX);
            let wanted = old.saturating_mul(factor).min(most).min(edit::LONGEST);
            let mut lengths = (0..4)
                .map(|halved| wanted >> halved)
                .take_while(|&new| new > old);
            let grown = lengths.find_map(|new| {
                let source = |place| {
                    if in_place {
                        place * old / new
                    } else {
                        place % old
                    }
                };
                let edit = axis.keep(
                    self,
                    value,
                    (0..new).map(|place| source(place) as u32).collect(),
                )?;
                self.rebuilt(
                    value,
                    value,
                    &Edit {
                        as_indices: in_place,
                        ..edit
                    },
                    new,
                )
            });
            longer = grown.or(longer);
        }
        longer
    }
}
