from __future__ import annotations

from math import gcd

from runtime import Range, end_line, length, number, require

Point = tuple[int, int]
# Its left end, its right end, and the index of the vertex that it starts at.
Side = tuple[Point, Point, int]


def points(size: int, xs: Range, ys: Range, distinct: int, no_three_in_line: int) -> list[int]:
    """The x and the y of each point in turn."""
    found = []
    for _ in range(length(size)):
        found.append((number(xs), number(ys)))
        require(max(map(abs, found[-1])) <= 10**18, "a coordinate passes the limit of 1e18")
        end_line()
    require(not distinct or len(set(found)) == size, "a point occurs twice")
    if no_three_in_line:
        require(size <= 10_000, "the points pass the limit of 10,000")
        rest = sorted(found)
        while rest:
            x, y = rest.pop()
            rays = {((u - x) // (d := gcd(u - x, v - y)), (v - y) // d) for u, v in rest}
            require(len(rays) == len(rest), "three points lie on one line")
    return [coordinate for point in found for coordinate in point]


def turn(a: Point, b: Point, c: Point) -> int:
    """1 for a left turn, -1 for a right turn, and 0 on a line."""
    cross = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    return (cross > 0) - (cross < 0)


def heights(side: Side, other: Side) -> tuple[int, int]:
    """Whether each end of the other side is above this side's line, on it, or below it."""
    return turn(side[0], side[1], other[0]), turn(side[0], side[1], other[1])


def place_among(crossed: list[Side], side: Side) -> int:
    """How many of the sides under the sweep line are below this one."""
    low, high = 0, len(crossed)
    while low < high:
        middle = (low + high) // 2
        other = crossed[middle]
        if heights(other, side) > (0, 0) if other[0] <= side[0] else heights(side, other) < (0, 0):
            low = middle + 1
        else:
            high = middle
    return low


def require_simple(ring: list[Point]) -> None:
    """Sweeps a line from left to right, and tests the sides that become neighbours under it."""
    n = len(ring)
    sides = [(min(a, ring[i + 1 - n]), max(a, ring[i + 1 - n]), i) for i, a in enumerate(ring)]
    crossed: list[Side] = []

    def require_apart(upper: int) -> None:
        if 0 < upper < len(crossed):
            one, other = crossed[upper - 1], crossed[upper]
            (a, b), (c, d) = heights(one, other), heights(other, one)
            neighbours = (one[2] - other[2]) % n in (1, n - 1)
            require(neighbours or a * b > 0 or c * d > 0, "two sides of the polygon meet")

    for vertex in sorted(range(n), key=ring.__getitem__):
        for side in sorted([sides[vertex - 1], sides[vertex]]):
            place = place_among(crossed, side)
            if side[1] == ring[vertex]:
                del crossed[place]
            else:
                crossed.insert(place, side)
                require_apart(place + 1)
            require_apart(place)


def polygon(size: int, xs: Range, ys: Range, options: set[str]) -> list[int]:
    require(size >= 3, "a polygon needs at least three vertices")
    coordinates = points(size, xs, ys, distinct=1, no_three_in_line=0)
    ring = [(coordinates[2 * i], coordinates[2 * i + 1]) for i in range(size)]
    turns = []
    for i, b in enumerate(ring):
        a, c = ring[i - 1], ring[i + 1 - size]
        turns.append(turn(a, b, c))
        goes_on = "collinear" in options and (a < b) == (b < c)
        require(turns[-1] or goes_on, "a vertex lies in line with its neighbours")
    require_simple(ring)
    way = turns[ring.index(min(ring))]
    require("convex" not in options or -way not in turns, "the polygon is not convex")
    wanted = -1 if "clockwise" in options else 1
    require("either_direction" in options or way == wanted, "the polygon goes the wrong way")
    return coordinates
