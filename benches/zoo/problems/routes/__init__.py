"""Count the paths from vertex 1 to vertex n of an acyclic graph, modulo 10^9 + 7."""

from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from legality import Lines
from model import Bug, Naive, Problem, text

N, M = 100_000, 200_000


def check(lines: Lines) -> None:
    n, m = lines.row((2, N), (1, M))
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for u, v in lines.edges(n, m):
        sorter.add(v, u)
    try:
        sorter.prepare()
    except CycleError:
        lines.require(False, "the graph has a cycle")


def graph(n: int, edges: list[tuple[int, int]]) -> str:
    return text((n, len(edges)), *edges)


def naive(pick: Naive) -> str:
    n = pick.length(2, N)
    return graph(n, pick.edges(n, pick.length(1, M)))


BUGS = [
    Bug("zero_means_unknown", "TLE", lambda: graph(50, list(combinations(range(1, 50), 2)))),
    Bug("reduces_only_at_the_end", "WA", lambda: graph(66, list(combinations(range(1, 67), 2)))),
]
PROBLEM = Problem(check, naive, BUGS)
