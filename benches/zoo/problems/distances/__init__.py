"""The distance from vertex 1 to each vertex of a weighted graph."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, M, WEIGHT = 100_000, 200_000, 10**9


def check(lines: Lines) -> None:
    n, m = lines.row((2, N), (1, M))
    lines.require_connected(n, lines.edges(n, m, (1, WEIGHT)))


def naive(pick: Naive) -> str:
    n = pick.length(2, N)
    edges = pick.edges(n, pick.length(1, M), pick.tree(n))
    return text((n, len(edges)), *((u, v, pick.value(1, WEIGHT)) for u, v in edges))


def ever_closer_hub() -> str:
    """Each step along a light path finds a better way to a hub of the greatest degree."""
    path = [(v, v + 1, 1) for v in range(1, N - 1)]
    spokes = [(v, N, WEIGHT - 2 * v) for v in range(N - 1, 0, -1)]
    return text((N, len(path) + len(spokes)), *path, *spokes)


def heavy_path() -> str:
    return text((10_002, 10_001), *((v, v + 1, WEIGHT) for v in range(1, 10_002)))


BUGS = [
    Bug("infinity_too_small", "WA", heavy_path),
    Bug("queue_instead_of_heap", "TLE", ever_closer_hub),
    Bug("expands_stale_entries", "TLE", ever_closer_hub),
]
PROBLEM = Problem(check, naive, BUGS)
