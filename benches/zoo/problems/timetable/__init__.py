"""Say whether the talks lie within one day, with breaks of exactly 15 minutes between them."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, MINUTE = 40, 10**6


def check(lines: Lines) -> None:
    for _ in range(lines.row((4, N))[0]):
        lines.row((0, MINUTE), (1, MINUTE))


def naive(pick: Naive) -> str:
    n = pick.length(4, N)
    return text(n, *((pick.value(0, MINUTE), pick.value(1, MINUTE)) for _ in range(n)))


def talks(*starts: int) -> str:
    return text(len(starts), *((start, 5) for start in starts))


BUGS = [
    Bug("skips_the_last_break", "WA", lambda: talks(0, 20, 40, 70), "seen"),
    Bug("ends_a_minute_early", "WA", lambda: talks(1375, 1395, 1415, 1435), "unseen"),
    Bug("checks_only_the_duration", "WA", lambda: talks(1400, 1420, 1440, 1460), "seen"),
]
PROBLEM = Problem(check, naive, BUGS)
