"""Count the different cells among the given ones."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, RANGE = 30, (1000, 10**9)


def check(lines: Lines) -> None:
    for _ in range(lines.row((2, N))[0]):
        lines.array(2, RANGE)


def naive(pick: Naive) -> str:
    n = pick.length(2, N)
    return text(n, *([1000 + pick.value(0, 10**9 - 1000) for _ in "xy"] for _ in range(n)))


BUGS = [
    Bug("multiplier_too_small", "WA", lambda: text(2, (1001, 1000), (1000, 1_001_003)), "seen"),
    Bug("no_separator", "WA", lambda: text(2, (12_345, 6789), (1234, 56_789)), "unseen"),
    Bug("mixes_by_a_prime", "WA", lambda: text(2, (1001, 1000), (1000, 32_337)), "unseen"),
]
PROBLEM = Problem(check, naive, BUGS)
