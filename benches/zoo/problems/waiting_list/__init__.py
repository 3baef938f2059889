"""Seats are taken and given up. After each change, print the first free seat."""

from legality import Lines
from model import Bug, Naive, Problem, text

Q, SEAT = 200_000, 10**9


def check(lines: Lines) -> None:
    for _ in range(lines.row((1, Q))[0]):
        lines.row((1, 2), (1, SEAT))


def naive(pick: Naive) -> str:
    q = pick.length(1, Q)
    return text(q, *((pick.value(1, 2), pick.value(1, SEAT)) for _ in range(q)))


def fills_and_toggles() -> str:
    return text(Q, *((1, seat + 1) for seat in range(Q // 2)), *[(2, 1), (1, 1)] * (Q // 4))


PROBLEM = Problem(check, naive, [Bug("walks_up_again", "TLE", fills_and_toggles, "seen")])
