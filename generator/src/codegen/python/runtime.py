#!/usr/bin/env python3
"""An input validator that hackwood wrote from a spec. Exit 42 accepts, and 43 rejects."""

from __future__ import annotations

import operator  # noqa: F401
import re
import sys
from collections.abc import Callable
from typing import Any, NoReturn

INFINITY = 2**127 - 1
NUMBER = re.compile(r"(-?)(0|[1-9][0-9]{0,18})(?:\.([0-9]+))?")

Range = tuple[int, int]
Edges = list[tuple[int, int]]

lines: list[str] = []
words: list[str] = []
# The line that is being read, and how many of its words have been.
row = column = 0
# The latest occurrence of each item, and each running total, by number.
seen: dict[int, Any] = {}
totals: dict[int, int | None] = {}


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


def number(limits: Range, digits: int = 0) -> int:
    """The next number, times 10^digits."""
    parts = NUMBER.fullmatch(token())
    if parts is None:
        reject("a number is malformed")
    sign, whole, fraction = parts.groups("")
    require(len(fraction) <= digits, "a number has too many digits after the point")
    value = int(sign + whole + fraction.ljust(digits, "0"))
    require(value or not sign, "a zero is negative")
    require(limits[0] <= value <= limits[1], "a number is out of range")
    require(-(2**63) <= value < 2**63, "a number does not fit in 64 bits")
    return value


def array(size: int, limits: Range, digits: int, distinct: int, ordered: int) -> list[int]:
    values = [number(limits, digits) for _ in range(length(size))]
    require(not distinct or len(set(values)) == size, "a number occurs twice")
    require(not ordered or values == sorted(values), "the numbers are not sorted")
    return values


def permutation(size: int, base: int) -> list[int]:
    return array(size, (base, base + size - 1), 0, 1, 0)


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


def repeat(rounds: int, body: Callable[[], None]) -> None:
    for _ in range(length(rounds)):
        body()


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
