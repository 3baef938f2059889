n: 4..40
repeat n { start: 0..1e6, length: 1..1e6 }
