//! Recognises two neighbouring numbers that belong together, such as `l: 1..n, r: l..n`.

use crate::model::{Expr, ItemId, Op, Spec, Step};

/// How the second number of a pair relates to the first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pairing {
    Free,
    Ascending,
    Descending,
    /// A start, then a length.
    Span,
}

impl Pairing {
    /// How item `first` and the next one are paired, if they are.
    pub(super) fn of(spec: &Spec, first: ItemId) -> Option<Pairing> {
        let second = first + 1;
        let number = |id: ItemId| spec.items.get(id).filter(|item| item.is_number());
        let (one, other) = (number(first)?, number(second)?);
        let (before, range) = (one.range.as_ref()?, other.range.as_ref()?);
        // The next item by id may be the first of another branch.
        if one.parent != other.parent || spec.block_of(second)[0] == Step::Item(second) {
            return None;
        }
        let is_ordered = |low: ItemId, high: ItemId| {
            spec.requirements.iter().any(|requirement| {
                matches!(&requirement.condition, Expr::Binary(Op::Less | Op::AtMost, left, right)
                    if **left == Expr::Name(low) && **right == Expr::Name(high))
            })
        };
        let follows_first = |end: &Expr| end.offset_from(&Expr::Name(first)).is_some();
        let last = Expr::binary(Op::Add, range.greatest.clone(), Expr::Name(first));
        if follows_first(&range.least) || is_ordered(first, second) {
            Some(Pairing::Ascending)
        } else if follows_first(&range.greatest) || is_ordered(second, first) {
            Some(Pairing::Descending)
        } else if last.offset_from(&before.greatest).is_some() {
            Some(Pairing::Span)
        } else {
            let alike = one.meaning == other.meaning && range.greatest == before.greatest;
            (alike && !range.greatest.items().is_empty()).then_some(Pairing::Free)
        }
    }

    /// The two numbers that stand for these two positions.
    pub(super) fn arrange(self, [a, b]: [i64; 2]) -> [i64; 2] {
        let (low, high) = (a.min(b), a.max(b));
        match self {
            Pairing::Free => [a, b],
            Pairing::Ascending => [low, high],
            Pairing::Descending => [high, low],
            Pairing::Span => [low, high.saturating_sub(low).saturating_add(1)],
        }
    }
}
