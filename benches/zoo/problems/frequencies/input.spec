n: 1..2e5
ints(n, 1..1e12)
