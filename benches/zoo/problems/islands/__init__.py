"""Count the connected pieces of dots in a grid, and measure the largest."""

from model import Bug, Problem, grid, snake

SIDE = 500


def checkered() -> str:
    return grid([".#" * (SIDE // 2), "#." * (SIDE // 2)] * (SIDE // 2))


BUGS = [
    Bug("room_for_few_islands", "RE", checkered),
    Bug("sweeps_until_stable", "TLE", lambda: snake(SIDE)),
    Bug("recursion_limit_too_low", "RE", lambda: grid(["." * 150] * 150)),
]
PROBLEM = Problem(lambda lines: lines.grid(SIDE), lambda pick: pick.grid(SIDE), BUGS)
