text: string(1..5e5, "a-z")
pattern: string(1..5e5, "a-z")
