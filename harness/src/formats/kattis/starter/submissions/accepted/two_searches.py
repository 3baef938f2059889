# The vertex farthest from any other is an end of a longest path.
import sys

numbers = map(int, sys.stdin.buffer.read().split())
n = next(numbers)
neighbours = [[] for _ in range(n + 1)]
for u, v in zip(numbers, numbers):
    neighbours[u].append(v)
    neighbours[v].append(u)


def farthest(start):
    queue = [(start, 0, 0)]
    for u, parent, distance in queue:
        queue.extend((v, u, distance + 1) for v in neighbours[u] if v != parent)
    return queue[-1]


end, _, _ = farthest(1)
print(farthest(end)[2])
