"""Balanced brackets."""

from __future__ import annotations

from runtime import Range, require, word


def brackets(limits: Range, pairs: str) -> str:
    text = word(limits, pairs)
    closers = {pairs[at]: pairs[at + 1] for at in range(0, len(pairs), 2)}
    expected = []
    for letter in text:
        if letter in closers:
            expected.append(closers[letter])
        else:
            require(expected and expected.pop() == letter, "a bracket has none to close")
    require(not expected, "a bracket is never closed")
    return text
