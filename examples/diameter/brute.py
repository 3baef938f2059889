# The longest path in a weighted tree, by a walk from every vertex.
n = int(input())
edges = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    u, v, w = map(int, input().split())
    edges[u].append((v, w))
    edges[v].append((u, w))

best = 0
for start in range(1, n + 1):
    stack = [(start, 0, 0)]
    while stack:
        v, parent, length = stack.pop()
        best = max(best, length)
        stack += [(u, v, length + w) for u, w in edges[v] if u != parent]
print(best)
