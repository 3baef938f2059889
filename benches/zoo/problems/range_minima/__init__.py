"""The least value in each of many ranges of an array."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, VALUE = 200_000, 10**9


def check(lines: Lines) -> None:
    n, q = lines.array(2, (1, N))
    lines.array(n, (1, VALUE))
    for _ in range(q):
        left, right = lines.array(2, (1, n))
        lines.require(left <= right, "l is past r")


def naive(pick: Naive) -> str:
    n, q = pick.length(1, N), pick.length(1, N)
    return text((n, q), pick.values(n, 1, VALUE), *(pick.span(n) for _ in range(q)))


BUGS = [
    Bug("nine_nines_for_infinity", "WA", lambda: text((1, 1), VALUE, (1, 1))),
    Bug("hops_to_the_next_smaller", "TLE", lambda: text((N, N), range(N, 0, -1), *[(1, N)] * N)),
]
PROBLEM = Problem(check, naive, BUGS)
