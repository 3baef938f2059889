q: 1..2e5
repeat q {
  either { "1", x: 1..1e9 }
  or { "2", x: 1..1e9 }
}
