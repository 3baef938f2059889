//! Lower bounds on an input's tokens, which keep a listing of short inputs from trying long ones.

use crate::model::{Interval, ItemId, Kind, Meaning, Spec, Step};

/// The fewest tokens in one run of some steps.
pub(super) fn fewest_tokens(spec: &Spec, steps: &[Step]) -> u64 {
    let whole = |bound: i128| bound.clamp(0, u64::MAX.into()) as u64;
    let item = |id: ItemId| {
        let extent = whole(spec.extent(id).least);
        match &spec.items[id].kind {
            Kind::Number { .. }
            | Kind::Array { .. }
            | Kind::Permutation { .. }
            | Kind::Parents { .. } => extent,
            Kind::Word { len, .. } => extent.max(whole(spec.interval(&len.least).least)).min(1),
            Kind::Grid { rows, .. } => extent.min(whole(spec.interval(rows).least)),
            kind @ (Kind::Tree { .. } | Kind::Graph(_)) => {
                extent.saturating_mul(2 + kind.weights().len() as u64)
            }
            Kind::Literal(text) => text.split_ascii_whitespace().count() as u64,
            Kind::Repeat { body, .. } => extent.saturating_mul(fewest_tokens(spec, body)),
            Kind::Either { branches } => branches
                .iter()
                .map(|branch| fewest_tokens(spec, branch))
                .min()
                .unwrap_or(0),
        }
    };
    steps.iter().fold(0, |sum: u64, step| match *step {
        Step::Item(id) => sum.saturating_add(item(id)),
        Step::Require(_) => sum,
    })
}

/// The spec with each length's interval cut where its own block alone would have `tokens` or more.
pub(super) fn capped(spec: &Spec, tokens: u64) -> Spec {
    let mut capped = spec.clone();
    for (id, item) in spec
        .items
        .iter()
        .enumerate()
        .filter(|(_, item)| item.meaning == Meaning::Length)
    {
        let blocks = match item.parent.map(|parent| &spec.items[parent].kind) {
            Some(Kind::Repeat { body, .. }) => std::slice::from_ref(body),
            Some(Kind::Either { branches }) => branches,
            _ => std::slice::from_ref(&spec.root),
        };
        let Some(block) = blocks.iter().find(|block| block.contains(&Step::Item(id))) else {
            continue;
        };
        let (mut kept, mut cut) = (item.interval.least, item.interval.greatest + 1);
        while cut - kept > 1 {
            let middle = kept.midpoint(cut);
            capped.items[id].interval = Interval::new(middle, item.interval.greatest);
            if fewest_tokens(&capped, block) >= tokens {
                cut = middle
            } else {
                kept = middle
            }
        }
        capped.items[id].interval = Interval::new(item.interval.least, kept);
    }
    capped
}
