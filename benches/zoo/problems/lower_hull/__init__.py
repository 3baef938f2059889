"""Count the corners of the lower convex hull."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, REACH = 200_000, 10**9


def check(lines: Lines) -> None:
    for _ in range(lines.row((1, N))[0]):
        lines.array(2, (-REACH, REACH))


def naive(pick: Naive) -> str:
    n = pick.length(1, N)
    return text(n, *(pick.values(2, -REACH, REACH) for _ in range(n)))


def parabola() -> str:
    return text(300, *((x, x * x) for x in range(300)))


PROBLEM = Problem(check, naive, [Bug("counts_in_a_byte", "WA", parabola, "unseen")])
