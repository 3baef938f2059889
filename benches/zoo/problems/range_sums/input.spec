n: 1..2e5, q: 1..2e5
ints(n, -1e6..1e6)
repeat q {
  either {
    "1", l: 1..n, r: l..n, x: -1e6..1e6
  } or {
    "2", l: 1..n, r: l..n
  }
}
