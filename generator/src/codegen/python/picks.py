"""Tokens that are picked from a list."""

from __future__ import annotations

from typing import Any

from runtime import require, token, total

# For each total that counts the elements of an item in a repeat: those elements. Any beyond the
# total are left over from an earlier repeat, or from a branch that did not fit.
pools: dict[int, list[Any]] = {}
# By the identity of a list: that list, to keep it alive; a count; and so many of its elements.
members: dict[int, tuple[list[Any], int, set[Any]]] = {}


def fixed_word(choices: tuple[str, ...]) -> str:
    text = token()
    require(text in choices, "a word is not one of those allowed")
    return text


def add_to_pool(index: int, content: Any) -> None:
    """The total has already counted this content."""
    elements = content if isinstance(content, list) else [content]
    pool = pools.setdefault(index, [])
    pool[total(index) - len(elements) :] = elements
    members.pop(id(pool), None)


def one_of(value: Any, elements: list[Any], size: int | None = None) -> Any:
    size = len(elements) if size is None else size
    known = members.get(id(elements))
    if known is None or known[1] != size:
        known = members[id(elements)] = (elements, size, set(elements[:size]))
    require(value in known[2], "a token does not occur in the earlier item")
    return value


def one_of_rounds(value: Any, index: int) -> Any:
    return one_of(value, pools.setdefault(index, []), total(index))
