//! Families of grids. The first letter is the floor, and the second the wall.

use super::table::families;
use super::words::Words;
use crate::stream::Stream;

families! {
    GridFamily "grid" "the pattern of grids, whose first letter is the floor and second the wall" unmade 8 {
        Open "open" 1 "open grid",
        Full "full" 1 "grid of walls",
        Uniform "uniform" 0 "uniform grid",
        Sparse "sparse" 6 "grid with few walls",
        Dense "dense" 3 "grid with few gaps",
        Checkered "checkered" 1 "checkered grid",
        Rows "rows" 1 "grid striped across",
        Columns "columns" 1 "grid striped down",
        Diagonals "diagonals" 1 "grid with diagonal walls",
        Snake "snake" 1 "snake corridor",
        Spiral "spiral" 1 "spiral corridor",
        Rings "rings" 1 "nested rings",
        Maze "maze" 2 "maze",
    }
}

impl GridFamily {
    pub(crate) fn fill(self, out: &mut [u8], columns: usize, letters: &[u8], stream: &mut Stream) {
        if out.is_empty() {
            return;
        }
        let rows = out.len() / columns;
        let (floor, wall) = (letters[0], letters[1 % letters.len()]);
        let mut walls = |is_wall: &dyn Fn(usize, usize) -> bool| {
            for (row, cells) in out.chunks_mut(columns).enumerate() {
                for (column, cell) in cells.iter_mut().enumerate() {
                    *cell = if is_wall(row, column) { wall } else { floor };
                }
            }
        };
        let ring = |row: usize, column: usize| {
            row.min(column)
                .min(rows - 1 - row)
                .min(columns - 1 - column)
        };
        match self {
            GridFamily::Open => walls(&|_, _| false),
            GridFamily::Full => walls(&|_, _| true),
            GridFamily::Checkered => walls(&|row, column| (row + column) % 2 == 1),
            GridFamily::Rows => walls(&|row, _| row % 2 == 1),
            GridFamily::Columns => walls(&|_, column| column % 2 == 1),
            GridFamily::Diagonals => walls(&|row, column| (row + 2 * column) % 3 == 1),
            GridFamily::Rings => walls(&|row, column| ring(row, column) % 2 == 1),
            // The last row stays open, so that the corridor joins opposite corners.
            GridFamily::Snake => walls(&|row, column| {
                let gap = if row % 4 == 1 { columns - 1 } else { 0 };
                row % 2 == 1 && column != gap && row + 1 < rows
            }),
            // Rings, each cut just below its top left corner and led into the next.
            GridFamily::Spiral => walls(&|row, column| {
                let ring = ring(row, column);
                let cut = row == column + 1 && ring == column && 2 * ring + 2 < rows.min(columns);
                (ring % 2 == 1) != cut
            }),
            GridFamily::Maze => {
                walls(&|row, column| row % 2 == 1 || column % 2 == 1);
                carve(out, rows, columns, floor, stream);
            }
            GridFamily::Uniform => Words::Uniform.fill(out, letters, stream),
            GridFamily::Sparse | GridFamily::Dense => {
                let usual = if self == GridFamily::Sparse {
                    floor
                } else {
                    wall
                };
                let rarity = stream.pick(&[2, 3, 5, 10]);
                out.fill_with(|| {
                    if stream.one_in(rarity) {
                        stream.pick(letters)
                    } else {
                        usual
                    }
                });
            }
        }
    }
}

/// Joins the cells with even coordinates into a tree, by a random depth-first walk.
fn carve(out: &mut [u8], rows: usize, columns: usize, floor: u8, stream: &mut Stream) {
    let mut seen = vec![false; out.len()];
    seen[0] = true;
    let mut path = vec![0];
    while let Some(&cell) = path.last() {
        let (row, column) = (cell / columns, cell % columns);
        let mut steps = [
            (row >= 2).then(|| cell - 2 * columns),
            (row + 2 < rows).then(|| cell + 2 * columns),
            (column >= 2).then(|| cell - 2),
            (column + 2 < columns).then(|| cell + 2),
        ];
        stream.shuffle(&mut steps);
        match steps.into_iter().flatten().find(|&next| !seen[next]) {
            Some(next) => {
                seen[next] = true;
                out[cell.midpoint(next)] = floor;
                path.push(next);
            }
            None => drop(path.pop()),
        }
    }
}
