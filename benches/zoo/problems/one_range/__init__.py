"""Print the sum of one range of an array."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, VALUE = 200_000, 10**9


def check(lines: Lines) -> None:
    n, left, right = lines.array(3, (1, N))
    lines.require(left <= right <= n, "the range is not in the array")
    lines.array(n, (1, VALUE))


def naive(pick: Naive) -> str:
    n = pick.length(1, N)
    return text((n, *pick.span(n)), pick.values(n, 1, VALUE))


BUGS = [
    Bug("small_case_one_short", "WA", lambda: text((3000, 1, 3000), [1] * 3000), "seen"),
    Bug("counts_one_block_twice", "WA", lambda: text((900, 440, 893), [1] * 900), "unseen"),
]
PROBLEM = Problem(check, naive, BUGS)
