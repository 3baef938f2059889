"""If sharing the sum among k leaves 12,345 over, count the pairs of unequal values. Else -1."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, VALUE = 200_000, 10**9


def check(lines: Lines) -> None:
    n, _ = lines.row((1, N), (10**5, VALUE))
    lines.array(n, (1, VALUE))


def naive(pick: Naive) -> str:
    n = pick.length(1, N)
    return text((n, pick.random.randint(10**5, VALUE)), pick.values(n, 1, VALUE))


def leaves_the_rest() -> str:
    return text((N, VALUE), [*range(1, N), (12_345 - sum(range(N))) % VALUE])


BUGS = [
    Bug("quadratic_behind_a_test", "TLE", leaves_the_rest, "unseen"),
    Bug("overflows_behind_a_test", "WA", leaves_the_rest, "seen"),
]
PROBLEM = Problem(check, naive, BUGS)
