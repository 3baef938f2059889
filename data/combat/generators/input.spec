n: 1..1e5
colours: ints(n, 0..1)
tree(n, rooted)
