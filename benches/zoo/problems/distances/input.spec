n: 2..1e5, m: n-1..min(2e5, n*(n-1)/2)
graph(n, m, connected, weights: 1..1e9)
