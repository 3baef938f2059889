n: 1..2e5
repeat n { x: -1e9..1e9, y: -1e9..1e9 }
