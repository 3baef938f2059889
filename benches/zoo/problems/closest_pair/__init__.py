"""The least difference between two of the given integers."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, VALUE = 200_000, 2 * 10**9


def check(lines: Lines) -> None:
    lines.array(lines.row((2, N))[0], (-VALUE, VALUE))


def naive(pick: Naive) -> str:
    n = pick.length(2, N)
    return text(n, pick.values(n, -VALUE, VALUE))


def least_always_in_the_middle() -> str:
    """Follows the sort's swaps, and gives each pivot the least value that is left."""
    places, values = list(range(N)), [0] * N
    for begin in range(N):
        middle = begin + (N - begin) // 2
        places[begin], places[middle] = places[middle], places[begin]
        values[places[begin]] = begin
    return text(N, values)


def long_probe_sequence() -> str:
    """Fills the slots that a dict of 2^17 tries for the key 0, and then asks for 0 many times."""
    slots = 1 << 17
    keys = [slots]
    while len(keys) < 60_000:
        keys.append((5 * keys[-1] + 1) % slots)
    return text(N, keys + [0] * (N - len(keys)))


BUGS = [
    Bug("gap_in_32_bits", "WA", lambda: text(2, (-VALUE, VALUE))),
    Bug("first_as_pivot", "TLE", lambda: text(N, range(N))),
    Bug("middle_as_pivot", "TLE", least_always_in_the_middle),
    Bug("ties_go_one_way", "TLE", lambda: text(N, [7] * N)),
    Bug("counts_in_a_dict", "TLE", long_probe_sequence),
]
PROBLEM = Problem(check, naive, BUGS)
