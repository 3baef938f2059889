n: 1..2e5, q: 1..2e5
ints(n, 1..1e9)
repeat q {
  l: 1..n, r: l..n
}
