n: 2..2e5
ints(n, -2e9..2e9)
