"""The diameter of a tree, by two searches for the farthest vertex."""

n = int(input())
around: list[list[int]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    around[u].append(v)
    around[v].append(u)


def farthest(vertex: int, parent: int) -> tuple[int, int]:
    below = (farthest(child, vertex) for child in around[vertex] if child != parent)
    return max(((distance + 1, end) for distance, end in below), default=(0, vertex))


print(farthest(farthest(1, 0)[1], 0)[0])
