# The input, line by line. Tests are generated from it and validated against it.
n: 1..1e5
tree(n)

# Each group binds the tests in the folder of its name, such as data/secret/easy.
group easy { require n <= 100 }
group hard {}
