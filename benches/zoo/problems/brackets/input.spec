t: 1..1e4
repeat t {
  n: 1..1e6
  string(n, "()")
}
require sum(n) <= 1e6
