"""For each word of brackets, count those that have no partner."""

from legality import Lines
from model import Bug, Naive, Problem, text

N = 1_000_000


def check(lines: Lines) -> None:
    total = 0
    for _ in range(lines.row((1, 10_000))[0]):
        [n] = lines.row((1, N))
        lines.matching(f"[()]{{{n}}}")
        total += n
    lines.require(total <= N, "the sum of n is too large")


def words(*tests: str) -> str:
    return text(len(tests)) + "".join(text(len(word), word) for word in tests)


def naive(pick: Naive) -> str:
    tests = 1 if pick.large else pick.value(1, 10)
    return words(*(pick.word(pick.length(1, N), "()") for _ in range(tests)))


BUGS = [
    Bug("copies_the_stack", "TLE", lambda: words("(" * N)),
    Bug("balance_offset_too_small", "RE", lambda: words(")" * 100_001)),
    Bug("peels_one_layer", "TLE", lambda: words("(" * (N // 2) + ")" * (N // 2))),
]
PROBLEM = Problem(check, naive, BUGS)
