n: 2..1e5, m: 1..min(2e5, n*(n-1)/2)
graph(n, m, directed, acyclic)
