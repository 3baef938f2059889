# The input, line by line. Tests are generated from it and validated against it.
n: 1..1e5
tree(n)
