"""Round a price with nine decimals to cents. Half a cent goes up."""

from legality import Lines
from model import Bug, Naive, Problem, text


def check(lines: Lines) -> None:
    price = lines.matching(r"[1-9][0-9]*\.[0-9]{9}")
    lines.require(int(price.replace(".", "")) <= 10**15, "the price is too high")


def naive(pick: Naive) -> str:
    return text(f"{pick.value(1, 10**6 - 1)}.{pick.random.randrange(10**9):09}")


BUGS = [
    Bug("lets_printf_round", "WA", lambda: text("1.125000000"), "seen"),
    Bug("rounds_twice", "WA", lambda: text("1.004999999"), "unseen"),
]
PROBLEM = Problem(check, naive, BUGS)
