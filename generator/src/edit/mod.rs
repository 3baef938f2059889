//! Legal edits of an input. Shrinking and mutation choose among them.
//!
//! An edit has two parts, and either may be empty:
//!
//! - a *draft*: the input with numbers, letters or edges overwritten, legally or not (`numbers`);
//! - an [`Edit`] of the structure: which elements, vertices or rounds stay, and in what order
//!   (`axis`, `network`).
//!
//! [`Spec::edited`] copies the draft through the edit. Lengths, indices and data of vertices follow
//! the change, and each kind of item repairs itself: numbers are clamped, trees reconnected.

mod axis;
mod network;
pub(crate) mod numbers;
pub(crate) mod rebuilder;
mod repair;
#[cfg(test)]
mod tests;

pub(crate) use axis::{Axis, EDGES, Edit, LONGEST, Location, VERTICES, sequences};
pub(crate) use network::Network;

use crate::items::kind;
use crate::model::{ItemId, Spec, Step, Value};
use crate::walk::{self, Visitor};
use rebuilder::Rebuilder;

impl Spec {
    /// The legal input that an edit leads to, if there is one with at most `room` elements.
    /// `original` must be legal. `is_wanted` may reject the result before the costly last check.
    pub(crate) fn edited(
        &self,
        (original, draft): (&Value, &Value),
        edit: &Edit,
        room: u64,
        is_wanted: impl FnOnce(&Value) -> bool,
    ) -> Option<Value> {
        let mut rebuilder = Rebuilder::new(self, original, draft, edit, room);
        walk::block(&mut rebuilder, &self.root).ok()?;
        Some(rebuilder.new.value).filter(|value| is_wanted(value) && self.is_legal(value))
    }
}

impl Rebuilder<'_> {
    /// Copies a branch. If it depends on a `let` and is no longer legal, as a "pop" is not once its
    /// "push" is gone, the first branch that is legal takes its place.
    fn keep_branch(
        &mut self,
        id: ItemId,
        branches: &[Vec<Step>],
        kept: usize,
    ) -> Result<(), Illegal> {
        let has_state = self.spec.items[..id].iter().any(|item| item.is_let());
        let start = has_state.then(|| (self.old.clone(), self.new.mark(None)));
        self.new.number(id, kept as i64);
        let outcome = walk::block(self, &branches[kept]);
        let (Err(Illegal), Some((old, mark))) = (&outcome, start) else {
            return outcome;
        };
        self.old = old;
        self.skip(&branches[kept]);
        let end = self.old.take();
        let is_replaced = (0..branches.len()).any(|branch| {
            self.new.rewind(&mark);
            self.new.number(id, branch as i64);
            walk::block(self, &branches[branch]).is_ok()
        });
        self.old = end;
        is_replaced.then_some(()).ok_or(Illegal)
    }
}

/// The edit leaves no legal input.
pub(crate) struct Illegal;

impl<'a> Visitor<'a> for Rebuilder<'a> {
    type Stop = Illegal;

    fn spec(&self) -> &'a Spec {
        self.spec
    }

    fn item(&mut self, id: ItemId) -> Result<(), Illegal> {
        self.pass_old(id);
        kind(&self.spec.items[id])
            .rebuild(self, id)
            .ok_or(Illegal)?;
        self.new.pass(id);
        Ok(())
    }

    fn require(&mut self, index: usize) -> Result<(), Illegal> {
        repair::meet(&mut self.new, index).ok_or(Illegal)
    }

    fn repeat(&mut self, id: ItemId, body: &'a [Step]) -> Result<(), Illegal> {
        let old_rounds = self
            .pass_old(id)
            .map_or(0, |at| self.original.number(id, at) as usize);
        let rounds = self.len(id).ok_or(Illegal)?;
        self.new.number(id, rounds as i64);
        if rounds == old_rounds && self.selection(id, 0).is_none() {
            return (0..rounds).try_for_each(|_| walk::block(self, body));
        }
        // Rounds may be dropped, repeated or reordered, so first find where each one that stays starts.
        let all = Vec::from_iter((0..old_rounds).map(Some));
        let selected = self.select(id, 0, &all, rounds, None);
        let mut stays = vec![false; old_rounds];
        selected.iter().flatten().for_each(|&old| stays[old] = true);
        let mut starts = Vec::new();
        for stays in stays {
            starts.push(self.old.as_ref().filter(|_| stays).cloned());
            self.skip(body);
        }
        let end = self.old.take();
        for old in selected {
            self.old = old.and_then(|old| starts[old].clone());
            walk::block(self, body)?;
        }
        self.old = end;
        Ok(())
    }

    fn either(&mut self, id: ItemId, branches: &'a [Vec<Step>]) -> Result<(), Illegal> {
        let here = self.pass_old(id).map(|index| Location { id, index });
        let old_branch = here.map_or(0, |at| self.original.number(id, at.index) as usize);
        let Some((_, branch)) = self.edit.branch.filter(|&(at, _)| Some(at) == here) else {
            return self.keep_branch(id, branches, old_branch);
        };
        self.skip(&branches[old_branch]);
        let end = self.old.take().ok_or(Illegal)?;
        let items = branches[old_branch].iter().rev().filter_map(Step::item);
        let numbers = items.filter(|&item| self.spec.items[item].is_number());
        self.spare
            .extend(numbers.map(|item| self.draft.number(item, end.latest(item))));
        self.new.number(id, branch as i64);
        walk::block(self, &branches[branch])?;
        self.old = Some(end);
        Ok(())
    }
}
