"""Count the distinct colours in each subtree of a tree rooted at vertex 1."""

from legality import Lines
from model import Bug, Naive, Problem, text

N, COLOUR = 200_000, 10**9


def check(lines: Lines) -> None:
    [n] = lines.row((1, N))
    lines.array(n, (1, COLOUR))
    lines.require_connected(n, lines.edges(n, n - 1))


def naive(pick: Naive) -> str:
    n = pick.length(1, N)
    return text(n, pick.values(n, 1, COLOUR), *pick.tree(n))


def comb(teeth: list[int]) -> str:
    """A spine from the root with a path of each length hung on it, and all colours distinct."""
    parents: list[int] = []
    for length in teeth:
        joint = len(parents) + 1
        parents += [*range(joint, joint + length), joint]
    n = len(parents) + 1
    colours = (1 + v * 618_033_989 % COLOUR for v in range(n))
    return text(n, colours, *zip(parents, range(2, n + 1), strict=True))


BUGS = [
    Bug("keeps_the_tallest_child", "TLE", lambda: comb([*range(890, 0, -2)])),
    Bug("keeps_the_first_child", "TLE", lambda: comb([1] * 50_000)),
    Bug("copies_instead_of_moving", "MLE", lambda: comb([10_000])),
]
PROBLEM = Problem(check, naive, BUGS)
