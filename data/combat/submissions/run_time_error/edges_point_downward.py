# Expects each edge as "parent child", as in the samples. Otherwise some vertex gets no parent.
import sys

words = sys.stdin.read().split()
n = int(words[0])
parent = dict(zip(words[n + 2 :: 2], words[n + 1 :: 2]))
children = {}
for v in range(2, n + 1):
    children.setdefault(int(parent[str(v)]), []).append(v)


def analyse(v):
    """The Grundy value of v's subtree, and the value that each move in it leaves."""
    left, xor = {v: 0} if words[v] == "0" else {}, 0
    for child in children.get(v, []):
        value, moves = analyse(child)
        xor ^= value
        left.update((move, rest ^ value) for move, rest in moves.items())
    left = {move: rest ^ xor for move, rest in left.items()}
    return min(set(range(len(left) + 1)) - set(left.values())), left


print(*sorted(move for move, rest in analyse(1)[1].items() if rest == 0) or [-1], sep="\n")
