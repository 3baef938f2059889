t: 1..50000
repeat t {
  n: 1..5e5
  tree(n)
  colours: string(n, "WN")
  require count(colours, "N") >= 1
  require component(colours, "W") <= 2
}
require sum(n) <= 5e5
