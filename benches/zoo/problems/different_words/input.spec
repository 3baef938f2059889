k: 2..20
repeat k { string(1..10000, "a-z") }
