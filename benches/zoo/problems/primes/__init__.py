"""Say which of the given integers are prime."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, VALUE = 2000, 10**12


def check(lines: Lines) -> None:
    lines.array(lines.row((1, N))[0], (1, VALUE))


def naive(pick: Naive) -> str:
    n = pick.length(1, N)
    return text(n, pick.values(n, 1, VALUE))


BUGS = [
    Bug("tries_every_divisor", "TLE", lambda: text(N, [999_999_999_989] * N)),
    Bug("trusts_fermat", "WA", lambda: text(1, 13 * 37 * 61)),
    Bug("one_base_short", "WA", lambda: text(1, 151 * 751 * 28_351)),
]
PROBLEM = Problem(check, naive, BUGS)
