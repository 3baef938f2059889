"""The fewest steps between opposite corners of a grid, over dots only, or -1."""

from model import Bug, Problem, grid, snake

SIDE = 1000

BUGS = [
    Bug("marks_when_popped", "MLE", lambda: grid(["." * 30] * 30)),
    Bug("distance_in_16_bits", "WA", lambda: snake(400)),
    Bug("never_steps_up", "WA", lambda: grid([".#...", "...#.", "####."])),
]
PROBLEM = Problem(lambda lines: lines.grid(SIDE), lambda pick: pick.grid(SIDE), BUGS)
