"""What a problem of the zoo consists of, and ways to write its inputs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import Literal

from legality import Lines

Verdict = Literal["AC", "WA", "TLE", "MLE", "RE"]
# A search that cannot look inside the solution finds the plain bugs, and misses the others. The
# search is never tuned on the unseen ones.
Part = Literal["plain", "seen", "unseen"]


@dataclass(frozen=True)
class Bug:
    """The file NAME.py if there is one, or else solution.cpp with NAME defined in capitals."""

    name: str
    verdict: Verdict
    witness: Callable[[], str]
    """Builds a legal input on which the solution gets that verdict."""
    part: Part = "plain"


@dataclass(frozen=True)
class Naive:
    """A hurried generator's random choices: all tiny, or uniform at the largest size."""

    random: Random
    large: bool

    def length(self, least: int, greatest: int) -> int:
        return greatest if self.large else self.random.randint(least, 10)

    def value(self, least: int, greatest: int) -> int:
        if not self.large:
            least, greatest = max(least, -10), min(greatest, 10)
        return self.random.randint(least, greatest)

    def values(self, count: int, least: int, greatest: int) -> list[int]:
        return [self.value(least, greatest) for _ in range(count)]

    def word(self, length: int, letters: str) -> str:
        return "".join(self.random.choices(letters, k=length))

    def grid(self, side: int) -> str:
        rows, columns = self.length(1, side), self.length(1, side)
        return grid([self.word(columns, ".#") for _ in range(rows)])

    def span(self, n: int) -> list[int]:
        return sorted(self.random.randint(1, n) for _ in range(2))

    def tree(self, n: int) -> list[tuple[int, int]]:
        return [(self.random.randint(1, v - 1), v) for v in range(2, n + 1)]

    def edges(self, n: int, m: int, start: Iterable[tuple[int, int]] = ()) -> list[tuple[int, int]]:
        """`start` and more, up to m distinct edges or all there are, each from low to high."""
        edges = dict.fromkeys(start)
        while len(edges) < min(m, n * (n - 1) // 2):
            u, v = self.span(n)
            if u != v:
                edges[u, v] = None
        return list(edges)


@dataclass(frozen=True)
class Problem:
    check: Callable[[Lines], None]
    """Reads a whole input, and raises IllegalInput unless it is legal."""
    naive: Callable[[Naive], str]
    bugs: list[Bug]


def text(*lines: int | str | Iterable[int]) -> str:
    """A line for each argument."""
    words = ([line] if isinstance(line, int | str) else line for line in lines)
    return "".join(" ".join(map(str, line)) + "\n" for line in words)


def grid(rows: list[str]) -> str:
    return text((len(rows), len(rows[0])), *rows)


def snake(side: int) -> str:
    """A square grid, of a side that is a multiple of 4, with one corridor between two corners."""
    wall = "#" * (side - 1)
    rows = ["." * side, wall + ".", "." * side, "." + wall] * (side // 4)
    return grid([*rows[:-1], "." * side])
