real(1..1e6, digits: 9)
