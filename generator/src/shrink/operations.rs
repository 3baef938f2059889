//! A pass over long lists of operations, one kind of operation at a time.
//!
//! A failure often needs many updates and few queries, or the other way round. Then no run of
//! neighbouring rounds can go, though most rounds of one kind can.

use super::Shrinker;
use crate::edit::Location;
use crate::model::{ItemId, Storage};

/// An integer with more values than this is data, and no kind of operation.
const MOST_KINDS: i128 = 8;

impl Shrinker<'_> {
    pub(super) fn drop_operations_by_kind(&mut self) {
        let items = &self.spec.items;
        for repeat in self.spec.ids().filter(|&id| items[id].is_repeat()) {
            let names_kind = |&id: &ItemId| {
                let (item, width) = (
                    &items[id],
                    items[id]
                        .interval
                        .greatest
                        .saturating_sub(items[id].interval.least),
                );
                item.parent == Some(repeat)
                    && (item.storage == Storage::Branch
                        || item.is_number() && (1..MOST_KINDS).contains(&width))
            };
            let Some(tag) = self.spec.ids().find(names_kind) else {
                continue;
            };
            self.each_occurrence(repeat, |this, at| {
                let mut kinds = this.kinds(at, tag);
                kinds.sort_unstable();
                kinds.dedup();
                for &kind in kinds.iter().filter(|_| kinds.len() > 1) {
                    this.drop_kind(at, tag, kind);
                }
            });
        }
    }

    /// The value of `tag` in each round of a repeat.
    fn kinds(&self, repeat: Location, tag: ItemId) -> Vec<i64> {
        let mut kinds = Vec::new();
        self.spec.each(&self.best, |at| {
            if at.id == tag && at.index_of(repeat.id) == repeat.index {
                kinds.extend(at.numbers());
            }
        });
        kinds
    }

    /// The last round of the kind stays, as it is often the one that shows the failure.
    fn drop_kind(&mut self, repeat: Location, tag: ItemId, kind: i64) {
        let find = |this: &Self| {
            let axis = this.axis(repeat, 0).filter(|_| !this.is_small())?;
            let rounds = (0..)
                .zip(this.kinds(repeat, tag))
                .filter(|&(_, own)| own == kind);
            let mut rounds: Vec<u32> = rounds.map(|(round, _)| round).collect();
            rounds.pop();
            Some((rounds.len(), (axis, rounds)))
        };
        self.drop_runs(find, |this, (axis, rounds), run| {
            let kept = (0..axis.len as u32)
                .filter(|round| rounds[run.clone()].binary_search(round).is_err());
            this.try_keeping(axis, kept, true)
        });
    }
}
