//! `component(g, "#")` for a grid: the most cells in one piece.

use super::{Expr, ItemId, Letters, Measure, Op, Spec};
use crate::graph::Pieces;

pub(super) fn largest_piece(cells: &[u8], columns: usize, letters: &Letters) -> usize {
    let marked = cells.iter().map(|&cell| letters.contains(cell)).collect();
    Pieces { marked, columns }.largest()
}

impl Spec {
    /// Whether a requirement says that all cells of a grid with these letters are in one piece.
    pub(crate) fn is_one_piece(&self, grid: ItemId, set: &Letters) -> bool {
        let is_set = |other: &Letters| (0..128).all(|l| other.contains(l) == set.contains(l));
        let are_both = |count: &Expr, piece: &Expr| match (count, piece) {
            (
                Expr::Measure(Measure::Count(counted), of),
                Expr::Measure(Measure::Piece { letters, .. }, id),
            ) => [*of, *id] == [grid; 2] && is_set(counted) && is_set(letters),
            _ => false,
        };
        self.requirements.iter().any(|rule| match &rule.condition {
            Expr::Binary(Op::Equal, left, right) => are_both(left, right) || are_both(right, left),
            Expr::Binary(Op::AtMost, left, right) => are_both(left, right),
            _ => false,
        })
    }
}
