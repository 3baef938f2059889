"""Print how often the commonest value occurs."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, VALUE = 200_000, 10**12


def check(lines: Lines) -> None:
    lines.array(lines.row((1, N))[0], (1, VALUE))


def naive(pick: Naive) -> str:
    n = pick.length(1, N)
    return text(n, pick.values(n, 1, VALUE))


def multiples(step: int, kinds: int = N) -> str:
    return text(N, (step * (1 + place % kinds) for place in range(N)))


BUGS = [
    Bug("chains_by_a_fixed_prime", "TLE", lambda: multiples(100_003), "seen"),
    Bug("probes_in_a_row", "TLE", lambda: multiples(1_145_141), "unseen"),
    Bug("old_hash_table", "TLE", lambda: multiples(126_271, 126_000), "seen"),
    Bug("stops_at_its_end_mark", "WA", lambda: text(1, 987_654_321), "unseen"),
]
PROBLEM = Problem(check, naive, BUGS)
