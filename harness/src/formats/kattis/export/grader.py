#!/usr/bin/env python3
"""A grader that hackwood wrote for the rules that Kattis's default grader lacks.

The first argument is `sum`, `min`, or the points that are given only if every member is accepted.
A further one such as `3:1` says that the third member counts only if the first one is accepted.
"""

import sys


def main() -> None:
    words = sys.stdin.read().split()
    verdicts, scores = words[0::2], [float(word) for word in words[1::2]]
    kind = sys.argv[1]
    for rule in sys.argv[2:]:
        member, required = (int(number) - 1 for number in rule.split(":"))
        if verdicts[required] != "AC":
            verdicts[member], scores[member] = verdicts[required], 0
    failures = [verdict for verdict in verdicts if verdict != "AC"]
    if kind == "sum":
        score = sum(scores)
    elif kind == "min":
        score = min(scores)
    else:
        score = 0 if failures else float(kind)
    # Kattis gives no points to a result that is not AC.
    print(failures[0] if failures and score == 0 else "AC", f"{score:.9f}")


main()
