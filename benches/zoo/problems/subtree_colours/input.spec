n: 1..2e5
colours: ints(n, 1..1e9)
tree(n, rooted)
