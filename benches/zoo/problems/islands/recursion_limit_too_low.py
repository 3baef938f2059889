"""Floods recursively, with room for 20,000 cells of one island."""

import sys

sys.setrecursionlimit(20_000)
rows, columns = map(int, input().split())
width = columns + 1
cells = list("#".join(input() for _ in range(rows)) + "#" * (width + 1))


def flood(at: int) -> int:
    cells[at] = "#"
    area = 1
    for near in at + 1, at - 1, at + width, at - width:
        if cells[near] == ".":
            area += flood(near)
    return area


areas = [flood(at) for at, cell in enumerate(cells) if cell == "."]
print(len(areas), max(areas, default=0))
