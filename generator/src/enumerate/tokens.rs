//! Lower bounds on an input's tokens. They keep a listing of short inputs from trying long ones.

use crate::model::{Interval, ItemId, Meaning, Spec, Step, Storage};

/// The fewest tokens in one run of a block.
fn fewest_in(spec: &Spec, steps: &[Step]) -> u64 {
    let items = steps.iter().filter_map(Step::item);
    items
        .map(|id| fewest(spec, id))
        .fold(0, u64::saturating_add)
}

/// The fewest tokens in one occurrence of an item, with those in its blocks.
pub(super) fn fewest(spec: &Spec, id: ItemId) -> u64 {
    let least = |interval: Interval| interval.least.clamp(0, u64::MAX.into()) as u64;
    let (item, count) = (&spec.items[id], least(spec.extent(id)));
    let inner = item.blocks.iter().map(|steps| fewest_in(spec, steps)).min();
    match (item.storage, &item.range) {
        (Storage::Text, Some(len)) => count.max(least(spec.interval(&len.least))).min(1),
        (Storage::Text, None) => count.min(least(spec.interval(&item.lengths[0]))),
        (Storage::Branch, _) => inner.unwrap_or(0),
        _ => count.saturating_mul(inner.unwrap_or(item.tokens_each)),
    }
}

/// Whether the first line of a block may have no token.
pub(crate) fn may_start_empty(spec: &Spec, steps: &[Step]) -> bool {
    for id in steps.iter().filter_map(Step::item) {
        let item = &spec.items[id];
        if item.storage == Storage::Branch {
            return item
                .blocks
                .iter()
                .any(|branch| may_start_empty(spec, branch));
        } else if fewest(spec, id) > 0 {
            return false;
        } else if item.ends_line || item.own_lines {
            break;
        }
    }
    true
}

/// A copy of the spec in which no length is so large that its block has `tokens` tokens or more.
pub(super) fn capped(spec: &Spec, tokens: u64) -> Spec {
    let mut capped = spec.uncached();
    for id in spec
        .ids()
        .filter(|&id| spec.items[id].meaning == Meaning::Length)
    {
        let Interval { least, greatest } = spec.items[id].interval;
        let (mut kept, mut cut) = (least, greatest + 1);
        while cut - kept > 1 {
            let middle = kept.midpoint(cut);
            capped.items[id].interval = Interval::new(middle, greatest);
            match fewest_in(&capped, spec.block_of(id)) >= tokens {
                true => cut = middle,
                false => kept = middle,
            }
        }
        capped.items[id].interval = Interval::new(least, kept);
    }
    capped
}
