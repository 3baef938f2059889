n: 1..2e5, k: 1e5..1e9
ints(n, 1..1e9)
