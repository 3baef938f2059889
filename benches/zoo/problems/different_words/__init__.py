"""Count the different words."""

from functools import reduce
from random import Random

from legality import Lines
from model import Bug, Naive, Problem, text

K, LENGTH, SMALL_MODULUS = 20, 10_000, 19_260_817


def check(lines: Lines) -> None:
    for _ in range(lines.row((2, K))[0]):
        lines.matching(f"[a-z]{{1,{LENGTH}}}")


def naive(pick: Naive) -> str:
    k = pick.length(2, K)
    return text(k, *(pick.word(pick.length(1, LENGTH), "abcxyz") for _ in range(k)))


def colliding(length: int, *hashes: tuple[int, int], step: int = -1) -> str:
    """Subtracts neighbouring weights until one is zero. The moduli must share no factor."""
    modulus = 1
    for _, own in hashes:
        modulus *= own
    base = sum(b * (modulus // m) * pow(modulus // m, -1, m) for b, m in hashes)
    sums = [(pow(base, place, modulus), {place: 1}) for place in range(length)]
    while min(weight for weight, _ in sums):
        sums.sort(key=lambda entry: entry[0])
        pairs = zip(sums[::2], sums[1::2], strict=True)
        sums = [
            (b - a, plus | {p: -s for p, s in minus.items()}) for (a, minus), (b, plus) in pairs
        ]
    signs = next(signs for weight, signs in sums if weight == 0)
    words = ("".join("ab"[signs.get(p) == side] for p in range(length)) for side in (1, -1))
    return text(2, *(word[::step] for word in words))


def same_modulus() -> str:
    """Two words that collide under one base are the letters of two that do under the other."""
    blocks = birthday("abcdefgh", 10, 233)
    orders = birthday("ab", 40, pow(13_331, 10, SMALL_MODULUS))
    return text(2, *("".join(blocks[letter == "b"] for letter in order) for order in orders))


def birthday(letters: str, length: int, base: int) -> tuple[str, str]:
    random, seen = Random(1), dict[int, str]()
    while True:
        word = "".join(random.choices(letters, k=length))
        key = reduce(lambda total, c: (total * base + ord(c)) % SMALL_MODULUS, word, 0)
        if seen.setdefault(key, word) != word:
            return seen[key], word


BUGS = [
    Bug("rising_powers", "WA", lambda: colliding(1024, (53, 10**9 + 9), step=1), "unseen"),
    Bug("two_moduli", "WA", lambda: colliding(8192, (131, 10**9 + 7), (137, 998_244_353)), "seen"),
    Bug("two_bases", "WA", same_modulus, "unseen"),
    Bug("mersenne_modulus", "WA", lambda: colliding(8192, (1_000_003, 2**61 - 1)), "seen"),
]
PROBLEM = Problem(check, naive, BUGS)
