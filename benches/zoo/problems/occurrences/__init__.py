"""Count the occurrences of a pattern in a text."""

from string import ascii_lowercase

from legality import Lines
from model import Bug, Naive, Problem, text

N = 500_000


def check(lines: Lines) -> None:
    for _ in range(2):
        lines.matching(f"[a-z]{{1,{N}}}")


def naive(pick: Naive) -> str:
    return text(*(pick.word(pick.length(1, N), ascii_lowercase) for _ in range(2)))


def one_letter() -> str:
    return text("a" * N, "a" * (N // 2))


def thue_morse() -> str:
    words = (("ab"[(i.bit_count() + flip) % 2] for i in range(1024)) for flip in (0, 1))
    return text(*map("".join, words))


BUGS = [
    Bug("compares_at_every_place", "TLE", one_letter),
    Bug("hash_wraps_around", "WA", thue_morse),
    Bug("falls_back_to_zero", "WA", lambda: text("aaab", "aab")),
    Bug("finds_one_by_one", "TLE", one_letter),
]
PROBLEM = Problem(check, naive, BUGS)
