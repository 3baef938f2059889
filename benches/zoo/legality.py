"""A strict reader of inputs that shares nothing with hackwood's validator."""

import re
from collections.abc import Iterable

Range = tuple[int, int]


class IllegalInput(Exception):
    pass


class Lines:
    def __init__(self, text: str) -> None:
        *self.lines, unterminated = text.split("\n")
        self.taken = 0
        self.require(not unterminated, "no final newline")

    def require(self, condition: bool, otherwise: str) -> None:
        if not condition:
            raise IllegalInput(f"line {self.taken}: {otherwise}")

    def matching(self, pattern: str) -> str:
        self.require(self.taken < len(self.lines), "the input ends")
        line = self.lines[self.taken]
        self.taken += 1
        self.require(re.fullmatch(pattern, line) is not None, f"does not match {pattern}")
        return line

    def integers(self) -> list[int]:
        line = self.matching(r"(?:0|-?[1-9][0-9]*)(?: (?:0|-?[1-9][0-9]*))*")
        return [int(word) for word in line.split()]

    def within(self, values: list[int], *ranges: Range) -> list[int]:
        self.require(len(values) == len(ranges), f"expected {len(ranges)} integers")
        for value, (least, greatest) in zip(values, ranges, strict=True):
            self.require(least <= value <= greatest, f"{value} is out of range")
        return values

    def row(self, *ranges: Range) -> list[int]:
        """A line with one integer in each range."""
        return self.within(self.integers(), *ranges)

    def array(self, count: int, values: Range) -> list[int]:
        return self.row(*[values] * count)

    def grid(self, side: int) -> None:
        rows, columns = self.array(2, (1, side))
        for _ in range(rows):
            self.matching(f"[.#]{{{columns}}}")

    def edges(self, n: int, m: int, *weights: Range) -> list[tuple[int, int]]:
        """The edges of a simple graph."""
        rows = (self.row((1, n), (1, n), *weights) for _ in range(m))
        edges = [(row[0], row[1]) for row in rows]
        pairs = {(min(edge), max(edge)) for edge in edges if edge[0] != edge[1]}
        self.require(len(pairs) == m, "a loop or a repeated edge")
        return edges

    def require_connected(self, n: int, edges: Iterable[tuple[int, int]]) -> None:
        neighbours: list[list[int]] = [[] for _ in range(n + 1)]
        for u, v in edges:
            neighbours[u].append(v)
            neighbours[v].append(u)
        reached, pending = {1}, [1]
        while pending:
            new = set(neighbours[pending.pop()]) - reached
            reached |= new
            pending += new
        self.require(len(reached) == n, "the graph is not connected")

    def finish(self) -> None:
        self.require(self.taken == len(self.lines), "more lines follow")
