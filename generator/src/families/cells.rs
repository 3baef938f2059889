//! Paths through a matrix. Its values are drawn as a list, and laid along one of these.

use super::table::families;

families! {
    Cells "cells" "the path along which the values of a matrix are laid" unmade 8 {
        Rows "rows" 0 "laid row by row",
        Columns "columns" 1 "laid column by column",
        Snake "snake" 1 "laid in a snake",
        Spiral "spiral" 1 "laid in a spiral",
        Diagonals "diagonals" 1 "laid along diagonals",
    }
}

impl Cells {
    /// Rearranges a list into the rows of a matrix. O(n log n).
    pub(crate) fn arrange(self, cells: &mut [i64], columns: usize) {
        if self == Cells::Rows || cells.is_empty() {
            return;
        }
        let (last_row, last_column) = (cells.len() / columns - 1, columns - 1);
        let mut path = Vec::from_iter(0..cells.len() as u32);
        path.sort_by_cached_key(|&index| {
            let (row, column) = (index as usize / columns, index as usize % columns);
            let ring = row
                .min(column)
                .min(last_row - row)
                .min(last_column - column);
            let key = match self {
                Cells::Columns => [column, row],
                Cells::Snake if row % 2 == 1 => [row, last_column - column],
                Cells::Rows | Cells::Snake => [row, column],
                Cells::Diagonals => [row + column, row],
                Cells::Spiral if row == ring || column == last_column - ring => {
                    [ring, row + column]
                }
                Cells::Spiral => [ring, 2 * (last_row + last_column) - row - column],
            };
            key.map(|part| part as u32)
        });
        for (index, value) in path.into_iter().zip(cells.to_vec()) {
            cells[index as usize] = value;
        }
    }
}
