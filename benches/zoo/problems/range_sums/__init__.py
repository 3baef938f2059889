"""Add to a range of an array (1 l r x), or sum one (2 l r)."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, X = 200_000, 10**6


def check(lines: Lines) -> None:
    n, q = lines.array(2, (1, N))
    lines.array(n, (-X, X))
    for _ in range(q):
        query = lines.integers()
        addend = [(-X, X)] if query[0] == 1 else []
        lines.within(query, (1, 2), (1, n), (1, n), *addend)
        lines.require(query[1] <= query[2], "l is past r")


def naive(pick: Naive) -> str:
    n, q = pick.length(1, N), pick.length(1, N)
    kinds = pick.values(q, 1, 2)
    queries = ([kind, *pick.span(n), *pick.values(2 - kind, -X, X)] for kind in kinds)
    return text((n, q), pick.values(n, -X, X), *queries)


def piled_up(n: int, additions: int, last: int) -> str:
    """The greatest addition to everything, many times over, and then one sum of an odd value."""
    return text((n, additions + 1), [1] + [0] * (n - 1), *[(1, 1, n, X)] * additions, (2, 1, last))


BUGS = [
    Bug("three_nodes_per_element", "RE", lambda: piled_up(36, 0, 1)),
    Bug("pending_in_32_bits", "WA", lambda: piled_up(2, 2148, 1)),
    Bug("sums_in_a_double", "WA", lambda: piled_up(N, 50_000, N)),
]
PROBLEM = Problem(check, naive, BUGS)
