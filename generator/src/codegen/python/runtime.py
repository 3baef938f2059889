#!/usr/bin/env python3
"""An input validator that hackwood wrote from a spec. Exit 42 accepts, and 43 rejects."""

from __future__ import annotations

import collections
import functools  # noqa: F401
import itertools
import math  # noqa: F401
import operator  # noqa: F401
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

INFINITY = 2**127 - 1
NUMBER = re.compile(r"(-?)(0|[1-9][0-9]{0,18})(?:\.([0-9]+))?")

# The least and the greatest value; and for a set, those of each of its parts.
Range = tuple[int, ...]
Edges = list[tuple[int, int]]

lines: list[str] = []
words: list[str] = []
# The line that is being read, and how many of its words have been.
row = column = 0
# The latest occurrence of each item, and each running total, by number.
seen: dict[int, Any] = {}
totals: dict[int, int | None] = {}
# An item's values in the rounds of its repeat, by the total that counts them.
rounds: dict[int, list[Any]] = collections.defaultdict(list)
# For each condition between rounds, the keys so far, in order.
keys: dict[int, dict[Any, None]] = {}
# The latest result of each measure, and the list that it was taken of.
measures: dict[str, tuple[Any, int]] = {}


class Illegal(Exception):
    """The input departs from the spec."""


def reject(cause: str) -> NoReturn:
    raise Illegal(f"line {row + 1}: {cause}")


def require(condition: object, cause: str) -> None:
    if not condition:
        reject(cause)


def go_to(line: int, word: int) -> None:
    global row, column, words
    row, column = line, word
    words = lines[row].split(" ") if lines[row] else []


def token() -> str:
    global column
    require(column < len(words) and words[column], "a token is missing")
    column += 1
    return words[column - 1]


def end_line() -> None:
    require(column == len(words), "the line goes on")
    require(row + 1 < len(lines), "a line, or its newline, is missing")
    go_to(row + 1, 0)


def length(value: int) -> int:
    require(value >= 0, "a length is negative")
    return value


def within(value: int, limits: Range) -> bool:
    parts = (limits[first : first + 2] for first in range(2, len(limits), 2))
    is_member = len(limits) == 2 or any(least <= value <= most for least, most in parts)
    return limits[0] <= value <= limits[1] and is_member


def number(limits: Range, digits: int = 0) -> int:
    """The next number, times 10^digits."""
    parts = NUMBER.fullmatch(token())
    if parts is None:
        reject("a number is malformed")
    sign, whole, fraction = parts.groups("")
    require(len(fraction) <= digits, "a number has too many digits after the point")
    value = int(sign + whole + fraction.ljust(digits, "0"))
    require(value or fraction or not sign, "a zero is negative")
    require(within(value, limits), "a number is out of range")
    require(-(2**63) <= value < 2**63, "a number does not fit in 64 bits")
    return value


def array(
    size: int, limits: Iterator[Range], digits: int, distinct: int, ordered: int
) -> list[int]:
    values = [number(next(limits), digits) for _ in range(length(size))]
    require(not distinct or len(set(values)) == size, "a number occurs twice")
    require(not ordered or values == sorted(values), "the numbers are not sorted")
    return values


def permutation(size: int, base: int) -> list[int]:
    return array(size, itertools.repeat((base, base + size - 1)), 0, 1, 0)


def word(limits: Range, letters: str) -> str:
    absent = limits[1] == 0 or (limits[0] <= 0 and column == len(words))
    text = "" if absent else token()
    require(limits[0] <= len(text) <= limits[1], "a word has the wrong length")
    require(set(text) <= set(letters), "a word has a wrong letter")
    return text


def literal(text: str) -> None:
    for expected in text.split():
        require(token() == expected, f"expected {expected}")


def grid(rows: int, columns: int, letters: str) -> str:
    cells = []
    for _ in range(length(rows)):
        cells.append(word((columns, columns), letters))
        end_line()
    require(columns >= 0, "a length is negative")
    return "".join(cells)


def parents(vertices: int, base: int) -> Edges:
    children = range(1, length(vertices - 1) + 1)
    return [(number((base, base + child - 1)) - base, child) for child in children]


def piece_sizes(edges: Edges) -> list[int]:
    """The vertex count of each connected piece that the edges touch."""
    above: dict[int, int] = {}
    sizes = {end: 1 for edge in edges for end in edge}

    def root(vertex: int) -> int:
        while vertex in above:
            vertex = above[vertex]
        return vertex

    for u, v in edges:
        u, v = root(u), root(v)
        if u != v:
            if sizes[u] > sizes[v]:
                u, v = v, u
            above[u] = v
            sizes[v] += sizes.pop(u)
    return list(sizes.values())


def has_directed_cycle(edges: Edges) -> bool:
    waiting = {end: 0 for edge in edges for end in edge}
    onward: dict[int, list[int]] = {end: [] for end in waiting}
    for u, v in edges:
        waiting[v] += 1
        onward[u].append(v)
    free = [vertex for vertex in waiting if not waiting[vertex]]
    for u in free:
        for v in onward[u]:
            waiting[v] -= 1
            if not waiting[v]:
                free.append(v)
    return len(free) < len(waiting)


def graph(n: int, m: int, base: int, weights: list[Range], options: set[str]) -> Edges:
    labels = (base, base + length(n) - 1)
    edges = []
    for _ in range(length(m)):
        u, v = number(labels) - base, number(labels) - base
        require("ascending" not in options or u <= v, "an edge has its greater vertex first")
        edges.append((u, v) if "directed" in options or u < v else (v, u))
        for limits in weights:
            number(limits)
        end_line()
    require("loops" in options or all(u != v for u, v in edges), "an edge is a loop")
    require("multi" in options or len(set(edges)) == m, "an edge occurs twice")
    joins = sum(size - 1 for size in piece_sizes(edges))
    require("connected" not in options or joins >= n - 1, "the graph is not connected")
    if "acyclic" in options:
        cyclic = has_directed_cycle(edges) if "directed" in options else joins < m
        require(not cyclic, "the graph has a cycle")
    if "bipartite" in options:
        # With a copy of each vertex on either side, a piece stays two unless it has an odd cycle.
        across = [(2 * u + side, 2 * v + 1 - side) for u, v in edges for side in (0, 1)]
        splits = len(piece_sizes(across)) == 2 * len(piece_sizes(edges))
        require(splits, "the graph is not bipartite")
    return edges


def tree(vertices: int, base: int, weights: list[Range], ascending: int) -> Edges:
    options = {"connected", "ascending"} if ascending else {"connected"}
    return graph(vertices, vertices - 1, base, weights, options)


def repeat(times: int, body: Callable[[], None]) -> None:
    for _ in range(length(times)):
        body()


def repeat_until(limits: Range, body: Callable[[], None], last: list[str | Range]) -> None:
    """Reads rounds until the line `last` or, if that is empty, the end of the input."""

    def fits(text: str, wanted: str | Range) -> bool:
        if isinstance(wanted, str):
            return text == wanted
        return bool(re.fullmatch("[-+]?[0-9]{1,38}", text)) and within(int(text), wanted)

    times = 0
    while row + 1 < len(lines):
        if last and len(words) == len(last) and all(map(fits, words, last)):
            break
        require(times < limits[1], "there are too many rounds")
        body()
        times += 1
    require(times >= limits[0], "there are too few rounds")


def words_left(limits: Range) -> int:
    require(within(len(words) - column, limits), "a line has too many tokens, or too few")
    return len(words) - column


def computed(value: int) -> int:
    require(abs(value) <= 4 * 10**18, "a `let` is too large")
    return value


def span(least: int, greatest: int) -> range:
    require(greatest - least < 200_000_000, "a quantifier has too many terms")
    return range(least, greatest + 1)


def at(elements: Sequence[Any], place: int, size: int | None = None) -> Any:
    require(1 <= place <= (len(elements) if size is None else size), "an index is outside its list")
    return elements[place - 1]


def cell(down: int, across: int, width: int) -> int:
    require(down >= 1 and 1 <= across <= width, "an index is outside its list")
    return (down - 1) * width + across


def grid_row(cells: str, down: int, width: int) -> str:
    at(cells, cell(down, width, width))
    return cells[(down - 1) * width : down * width]


def by_value(digits: str) -> tuple[int, str]:
    """A key that orders integers of any length."""
    if digits.startswith("-"):
        return -len(digits), digits.translate(str.maketrans("0123456789", "9876543210"))
    return len(digits), digits


def once(name: str, elements: object, measure: Callable[[], int]) -> int:
    if name not in measures or measures[name][0] is not elements:
        measures[name] = elements, measure()
    return measures[name][1]


def is_prime(value: int) -> bool:
    """Miller and Rabin's test, which these bases make exact below 2^64."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if not 2 <= value < 2**64 or any(value % base == 0 for base in bases):
        return value in bases
    twos = ((value - 1) & (1 - value)).bit_length() - 1
    for base in bases:
        powers = [pow(base, (value - 1) >> twos, value)]
        while len(powers) < twos:
            powers.append(powers[-1] ** 2 % value)
        if powers[0] != 1 and value - 1 not in powers:
            return False
    return True


def primes(values: list[int]) -> list[int]:
    require(all(map(is_prime, set(values))), "a number is not prime")
    return values


def note_round(index: int, value: object) -> None:
    rounds[index][total(index) - 1 :] = [value]


def is_new(rule: int, turn: int, key: object) -> bool:
    """Whether no earlier round has this key. Keys from a branch that did not fit are dropped."""
    earlier = keys.setdefault(rule, {})
    while len(earlier) >= turn:
        earlier.popitem()
    earlier[key] = None
    return len(earlier) == turn


def is_in_order(rule: int, turn: int, key: tuple[Any, ...]) -> bool:
    earlier = keys.setdefault(rule, {})
    while len(earlier) >= turn:
        earlier.popitem()
    before = next(reversed(earlier), (0, key))[1]
    earlier[turn, key] = None
    return bool(before <= key)


def either(*branches: Callable[[], None]) -> None:
    """Takes the first branch that fits."""
    place, before = (row, column), dict(totals)
    for branch in branches:
        try:
            return branch()
        except Illegal:
            go_to(*place)
            totals.update(before)
    reject("none of the alternatives fits")


def divisor(value: int) -> int:
    require(value, "a bound divides by zero")
    return value


def power(base: int, exponent: int) -> int:
    require(exponent >= 0, "a bound has a negative exponent")
    return max(-INFINITY, min(INFINITY, pow(base, min(exponent, 128 + exponent % 2))))


def count(text: str, letters: str) -> int:
    return sum(map(text.count, letters))


def component(text: str, letters: str, edges: Edges) -> int:
    marked = {vertex for vertex, letter in enumerate(text) if letter in letters}
    inside = [(u, v) for u, v in edges if u in marked and v in marked]
    return max(piece_sizes(inside), default=min(len(marked), 1))


def total(index: int) -> int:
    value = totals[index]
    if value is None:
        reject("a total is undefined")
    return value


def add_term(index: int, fold: Callable[[int, int], int], term: Callable[[], int]) -> None:
    """An undefined term is a fault only if its total is looked at."""
    try:
        totals[index] = fold(total(index), term())
    except Illegal:
        totals[index] = None


def main(whole: Callable[[], None]) -> NoReturn:
    lines.extend(sys.stdin.buffer.read().decode("utf-8", "surrogateescape").split("\n"))
    try:
        go_to(0, 0)
        whole()
        require(row + 1 == len(lines) and not words, "the input goes on")
    except Illegal as fault:
        print(fault, file=sys.stderr)
        sys.exit(43)
    sys.exit(42)
