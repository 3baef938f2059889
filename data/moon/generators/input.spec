n: 1..1e5
parents(n)
