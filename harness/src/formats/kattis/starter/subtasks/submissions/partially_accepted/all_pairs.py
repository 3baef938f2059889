# The distances between all pairs, in a table that holds only the group `easy`.
import sys

SIZE = 101

numbers = map(int, sys.stdin.buffer.read().split())
vertices = range(1, next(numbers) + 1)
distance = [[0 if u == v else SIZE for v in range(SIZE)] for u in range(SIZE)]
for u, v in zip(numbers, numbers):
    distance[u][v] = distance[v][u] = 1

for middle in vertices:
    for u in vertices:
        for v in vertices:
            distance[u][v] = min(distance[u][v], distance[u][middle] + distance[middle][v])
print(max(distance[u][v] for u in vertices for v in vertices))
