//! Known counts of listings, sizes that only construction reaches, and exact minima of shrinking.

use hackwood_generator::{Recipe, Size, Trial};

use crate::{sample, spec, text};

#[test]
fn listings_have_the_known_counts() {
    for (source, count) in [
        // Derangements, Catalan numbers, and counts from first principles.
        ("p: permutation(5); require all(i in 1..5: p[i] != i)", 44),
        (
            r#"let s = 0; repeat 8 { either { "("; s += 1 } or { ")"; s -= 1; require s >= 0 } }; require s == 0"#,
            14,
        ),
        ("ints(i in 1..4, 1..i, sorted)", 14),
        ("repeat i in 2..5 { 1..i-1 }", 24),
        ("repeat 3 { x, y: 1..2 }; require distinct(x, y)", 24),
        ("repeat 3 { x: 1..4 }; require sorted(x)", 20),
        ("repeat 1..2 { a, b: 0..1 }; \"0 0\"", 3 + 9),
        ("ints(2, 2..30, prime, distinct, sorted)", 45),
        ("a: ints(4, {-1, 1}); require sum(a) == 0", 6),
        ("a: ints(3, 1..3); require different(a) == 2", 18),
        ("a, b: 1..6; require gcd(a, b) == 1", 23),
    ] {
        assert_eq!(
            spec(source).all_shorter(20, 1000).map(|all| all.len()),
            Some(count),
            "{source}"
        );
    }
}

/// By luck, none of these would reach its size.
#[test]
fn every_family_reaches_the_full_size() {
    for (source, tokens) in [
        (
            "n: 1..3000; repeat n { x: 1..60, y: 1..50 }; require distinct(x, y)",
            6001,
        ),
        (
            "n: 1..9999; repeat n { x: 1..60, y: x..60 }; require distinct(x, y)",
            3661,
        ),
        (
            r#"n: 1..1022; repeat n { s: string(1..9, "ab") }; require distinct(s)"#,
            1023,
        ),
        (
            "n: 1..3000; repeat n { x: 1..3000 }; require sorted(x) and distinct(x)",
            3001,
        ),
        (
            "n: 1..3000; repeat n { x: 1..1e9 }; require all(i in 2..n: x[i] > x[i-1])",
            3001,
        ),
        (
            "n: 1..3000; a: ints(n, 1..3005); require all(i in 2..n: a[i] < a[i-1])",
            3001,
        ),
        (
            "n: 1..3000; a: ints(n, 1..1e9); require all(i in 2..n: abs(a[i] - a[i-1]) == 1)",
            3001,
        ),
        (
            "n: 1..3000; p: permutation(n); require p[1] == n and p[n] == 1",
            3001,
        ),
        (
            r#"n: 1..3001; let s = 0; repeat n { either { "+"; s += 1 } or { "-"; require s > 0; s -= 1 } }; require s == 0"#,
            3001,
        ),
    ] {
        let spec = spec(source);
        let keeps_size = |recipe: &Recipe| {
            !["sizes", "favour"]
                .iter()
                .any(|name| recipe.to_string().contains(name))
        };
        for recipe in Recipe::new(1)
            .sweep(&spec)
            .into_iter()
            .filter(keeps_size)
            .take(12)
        {
            assert_eq!(
                spec.tokens(&sample(&spec, &recipe)),
                tokens,
                "{source}\n{recipe}"
            );
        }
    }
}

#[test]
fn shrinking_keeps_a_failure_and_reaches_its_least_input() {
    let stack = r#"q: 1..1e5; let size = 0
        repeat q { either { "push", x: 1..1e9; size += 1 } or { "pop"; require size > 0; size -= 1 } }"#;
    type Fails = fn(&str) -> bool;
    let cases: [(_, Fails, _); 4] = [
        (
            stack,
            |input| input.contains("pop\npop"),
            "4\npush 1\npush 1\npop\npop\n",
        ),
        (
            "n: 1..1e5; repeat n { x, y: 1..1e9 }; require distinct(x, y)",
            |input| input.lines().count() > 3,
            "3\n1 1\n1 2\n1 3\n",
        ),
        (
            "n: 1..1e5; ints(n, 2..1e9, prime)",
            |input| input.split([' ', '\n']).any(|x| x.len() > 3),
            "1\n1009\n",
        ),
        (
            "n: 1..1e5; a: ints(n, 1..1e9); require all(i in 2..n: a[i] != a[i-1])",
            |input| input.matches(' ').count() > 1,
            "3\n1 2 1\n",
        ),
    ];
    for (source, fails, least) in cases {
        let spec = spec(source);
        let large = sample(&spec, &Recipe::new(1).sized(Size::UpTo(500)));
        assert!(fails(&text(&spec, &large)));
        let shrunk = spec.shrink(large, &mut |value| {
            if fails(&text(&spec, value)) {
                Trial::Fails
            } else {
                Trial::Passes
            }
        });
        assert_eq!(text(&spec, &shrunk), least, "{source}");
    }
}
