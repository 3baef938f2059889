from __future__ import annotations

from runtime import Range, end_line, length, number, require


def matrix(rows: int, columns: int, usual: Range, diagonal: Range, symmetric: int) -> list[int]:
    """The elements, row after row."""
    require(columns >= 0, "a length is negative")
    cells = []
    for r in range(length(rows)):
        for c in range(columns):
            cells.append(number(diagonal if r == c else usual))
            if symmetric and c < r:
                require(cells[-1] == cells[c * columns + r], "the matrix is not symmetric")
        end_line()
    return cells
