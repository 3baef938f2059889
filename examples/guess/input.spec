n: 1..1000, secret: 1..n
