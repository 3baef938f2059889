n: 1..2e5, l: 1..n, r: l..n
ints(n, 1..1e9)
