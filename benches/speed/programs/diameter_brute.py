"""The diameter of a tree: the steps until every vertex has reached all the others."""

size = int(input())
edges = [[int(word) - 1 for word in input().split()] for _ in range(size - 1)]
reached = [{vertex} for vertex in range(size)]
steps = 0
while any(len(ball) < size for ball in reached):
    before = [set(ball) for ball in reached]
    for a, b in edges:
        reached[a] |= before[b]
        reached[b] |= before[a]
    steps += 1
print(steps)
