"""Words that match a pattern, and lists of words."""

from __future__ import annotations

from runtime import Range, length, require, token, word

# The class of each character from "!" to "~", and a row for each state: whether a word can end
# there, and then the state that each class leads to, or -1.
Automaton = tuple[tuple[int, ...], tuple[tuple[int, ...], ...]]

PRINTABLE = bytes(range(ord("!"), ord("~") + 1)).decode()


def matched(text: str, automaton: Automaton) -> str:
    classes, rows = automaton
    state = 0
    for letter in text:
        state = rows[state][classes[ord(letter) - ord("!")]] if "!" <= letter <= "~" else -1
        require(state >= 0, "a word has a wrong letter")
    require(rows[state][0], "a word ends too early")
    return text


def matching_word(limits: Range, automaton: Automaton) -> str:
    return matched(word(limits, PRINTABLE), automaton)


def word_list(size: int, limits: Range, automaton: Automaton, distinct: int) -> list[str]:
    texts = [matched(token(), automaton) for _ in range(length(size))]
    require(all(limits[0] <= len(t) <= limits[1] for t in texts), "a word has the wrong length")
    require(not distinct or len(set(texts)) == size, "a word occurs twice")
    return texts
