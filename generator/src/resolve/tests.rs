//! What specs mean, and what is said of those that are refused.

use crate::model::{IndexedBy, Interval, Meaning};
use crate::{Spec, Strictness};

fn item(source: &str, name: &str) -> crate::model::Item {
    let spec = Spec::parse(source).unwrap_or_else(|error| panic!("{source}: {error}"));
    spec.items
        .into_iter()
        .find(|item| item.label() == name)
        .unwrap()
}

#[test]
fn constants_are_exact() {
    for (text, value) in [
        ("1e18", 10i128.pow(18)),
        ("2.5e5", 250_000),
        ("+1_000", 1000),
        ("2^31-1", 2_147_483_647),
        ("10**9+7", 1_000_000_007),
        ("-2^63", i64::MIN.into()),
        ("2^3^2", 512),
        ("1+2*3-4", 3),
        ("100/10/5", 2),
        ("-7/2", -4),
        ("-7%3", 2),
        ("7%-3", -2),
        ("10^30/10^20", 10_000_000_000),
        ("min(4, 2, 3)*max(1, abs(-5))", 10),
        ("2×10^5", 200_000),
        ("−(3–5)", 2),
    ] {
        assert_eq!(
            item(&format!("x: {text}..{text}"), "x").interval,
            Interval::new(value, value),
            "{text}"
        );
    }
}

#[test]
fn a_pasted_spec_means_the_same_as_a_clean_one() {
    let pasted = "\u{feff}n:\u{a0}−1..3 # size\r\ns: string(2,\r\n “a–c”)\r\nrequire n ≠ 2\r\n";
    let all = |source: &str| {
        let spec = Spec::parse(source).unwrap();
        let values = spec.all_shorter(9, 99).unwrap();
        values
            .iter()
            .map(|value| spec.to_bytes(value))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        all(pasted),
        all("n: -1..3; s: string(2, \"a-c\"); require n != 2")
    );
    assert_eq!(all(pasted).len(), 4 * 9);
}

#[test]
fn each_mistake_names_its_cause() {
    for (source, expected) in [
        ("", "describes no input"),
        ("n: 1..5; tre(n)", "did you mean `tree`?"),
        ("n: 1..5; perm(n)", "did you mean `permutation`?"),
        ("n: 1..5; array(n, 1..5)", "`ints(n, 1..1e9)`"),
        ("n: 1..5; tree(N)", "did you mean `n`?"),
        ("n: 1..5; tree(m)", "describe it before its first use"),
        (
            "n: 1..5; tree(n, weight: 1..2)",
            "did you mean `weights: ...`?",
        ),
        (
            "n: 1..5; ints(n, 1..9, distnct)",
            "did you mean `distinct`?",
        ),
        ("n: 1..5; graph(n, n, directed: true)", "`directed` alone"),
        ("t: 1..5; tests(t) { 1..2 }", "`repeat n { ... }`"),
        ("n: 1..5; n lines: 1..2", "`repeat n { ... }`"),
        ("n: 1..5; grid(n, n, 0..9)", "`matrix(n, n, 0..9)`"),
        ("n: 1..5; ints(n)", "too few arguments"),
        ("n: 1..5; ints(n, 1, 9)", "too many arguments"),
        ("n: 1..5; repaet n { 1..2 }", "did you mean `repeat`?"),
        ("n: 1..5; repeat n { 1..2", "never closed"),
        ("n: 1..5, tree(n)", "lines of its own"),
        ("n: 1..5 m: 1..5", "put `,` between"),
        ("n: 1..5; n: 1..5", "already names"),
        ("1 <= n <= 1e5", "`n: 1..1e5`"),
        ("n = 5", "name an item with"),
        ("n: 1-100", "`1..100`"),
        ("n: 1...5", "two dots"),
        ("n: 1..200,000", "a comma inside a number"),
        ("n: 1..10⁵", "`10^5`"),
        ("n: 1..5; ints(2n, 1..5)", "write `2*n`"),
        ("x: 0.5..1", "`real(0..1"),
        ("real(0..0.125, digits: 2)", "more than 2 digits"),
        ("string(3, a-z)", "letters in quotes"),
        ("string(3, \"a-Z\")", "not a range of letters"),
        ("string(3, \"[a-z]\")", "no brackets"),
        ("string(3, \"a..z\")", "\"a-z\""),
        ("string(3, \"a-z)", "never closed"),
        ("string(0..3, \"a\"), 1..2", "must end its line"),
        ("grid(1..5, 2, \"ab\")", "describe it first"),
        (
            "t: 1..5; repeat t { n: 1..5 }; require n < 3",
            "block that has ended",
        ),
        (
            "t: 1..5; repeat t { n: 1..5; require sum(n) < 9 }",
            "after the repeat's `}`",
        ),
        ("a: ints(3, 1..5); require a < 3", "`sum(a)`"),
        ("n: 1..5; require n", "expected a condition"),
        (
            "s: string(3, \"WN\"); require component(s, \"W\") < 2",
            "no earlier tree",
        ),
        ("graph(3, 2, acyclic, loops)", "allows a cycle"),
        ("x: 1..1e19", "overflow"),
        ("x: 1..10^100", "overflow"),
        ("n: 1..1e18, m: 1..n*n", "overflow"),
        ("tree(2, weights: 1..2^63)", "overflow"),
        ("x: 1..1/0", "division by zero"),
        ("n: 5..1", "always empty"),
        ("n: 1..9, m: n+1..n", "always empty"),
        ("n: 1..2, m: n..n*(n-1)/2", "always empty"),
        ("n: 5..9; ints(n, 1..4, distinct)", "too few values"),
        ("n: 1..3, m: 4..9; graph(n, m)", "so many edges"),
        ("n: 5..9, m: 1..3; graph(n, m, connected)", "too few edges"),
        ("tree(0)", "at least one vertex"),
        ("n: 1..9; require n > 5; require n < 5", "can never hold"),
        (
            "t: 5..9; repeat t { n: 3..9 }; require sum(n) <= 14",
            "can never hold",
        ),
        ("ints(1e9, 1..2)", "limit of 200000000"),
    ] {
        let error = Spec::parse(source).expect_err(source).to_string();
        assert!(error.contains(expected), "{source}: {error}");
    }
}

#[test]
fn a_mistake_is_shown_under_its_line() {
    let source = "n: 1..5\ntre(n)\n";
    let shown = Spec::parse(source)
        .unwrap_err()
        .render("input.spec", source);
    let expected = "unknown item `tre`\n --> input.spec:2:1\n  |\n2 | tre(n)\n  | ^^^\n  |\n  = help: did you mean `tree`?";
    assert_eq!(shown, expected);
}

#[test]
fn nesting_and_size_are_limited() {
    let nested = |depth| format!("{}1..2{}", "repeat 1 {".repeat(depth), "}".repeat(depth));
    assert!(Spec::parse(&nested(16)).is_ok());
    for source in [
        nested(17),
        "(".repeat(50_000),
        "-".repeat(50_000),
        "1+".repeat(20_000),
        format!("min({})", "1,".repeat(20_000)),
        "1..2;".repeat(1001),
        " ".repeat(70_000),
    ] {
        assert!(
            Spec::parse(&source)
                .unwrap_err()
                .to_string()
                .contains("limit of")
        );
    }
}

#[test]
fn intervals_follow_from_later_constraints() {
    for (source, least, greatest) in [
        ("n: 1..9, m: n..n*(n-1)/2", 3, 9),
        ("n: 1..1e9; ints(n, 1..26, distinct)", 1, 26),
        ("n: 1..1e9, m: 0..50; graph(n, m, connected)", 1, 51),
        ("n: 0..9; tree(n)", 1, 9),
        ("n: 1..1e30; require n*n <= 1e18", 1, 1_000_000_000),
        (
            "n: 1..1e5; repeat n { k: 2..1e6 }; require sum(k) <= 100",
            1,
            50,
        ),
        (
            "t: 1..9; repeat t { n: 1..1e6 }; require sum(n) < 100",
            1,
            99,
        ),
        ("n: 1..9, q: 1..9; repeat q { u: 1..n-1 }", 2, 9),
        ("n: 1..9, q: 0..9; repeat q { u: 1..n-1 }", 1, 9),
        ("n: 1..9; either { 1..n-3 } or { \"x\" }", 1, 9),
        ("n: 200..300; 0..7 % 2^n % 9", 200, 300),
        ("n: 1..1e5; 1..min(2^n, 1e18)", 1, 100_000),
    ] {
        assert_eq!(
            item(source, "n").interval,
            Interval::new(least, greatest),
            "{source}"
        );
    }
}

#[test]
fn integers_take_their_meaning_from_their_range() {
    let source = "n: 2..99, r: 1..n, k: 1..9; c: ints(n, 1..9); tree(n); w: ints(n-1, 1..9); u: 1..n-1, v: u+1..n, e: 1..n-1
                  s: string(1..9, \"ab\"); i: 0..len(s)-1";
    let (tree, word) = (4, 9);
    assert_eq!(item(source, "n").meaning, Meaning::Length);
    assert_eq!(item(source, "k").meaning, Meaning::Plain);
    for vertex in ["r", "u", "v"] {
        assert_eq!(
            item(source, vertex).meaning,
            Meaning::Vertex { of: tree },
            "{vertex}"
        );
    }
    assert_eq!(
        item(source, "e").meaning,
        Meaning::Edge { of: tree, first: 1 }
    );
    assert_eq!(
        item(source, "i").meaning,
        Meaning::Position { of: word, first: 0 }
    );
    assert_eq!(
        item(source, "c").indexed_by,
        Some(IndexedBy::Vertices(tree))
    );
    assert_eq!(item(source, "w").indexed_by, Some(IndexedBy::Edges(tree)));
    assert_eq!(item(source, "s").indexed_by, None);
}

#[test]
fn only_independent_rounds_are_tests() {
    for (source, expected) in [
        ("t: 1..9; repeat t { 1..9 }", true),
        (
            "q: 1..9; repeat q { n: 1..9; tree(n) }; require sum(n) <= 9",
            true,
        ),
        ("n: 1..9; repeat n { x: 1..9, y: 1..9 }", false),
        ("n: 1..9; repeat n { string(1..9, \"a-z\") }", false),
        ("n: 1..9; repeat n { k: 0..3, ints(k, 1..n) }", false),
        ("t: 1..9, k: 1..9; repeat t { 1..k }", false),
    ] {
        assert_eq!(
            Spec::parse(source).unwrap().is_multi_test(),
            expected,
            "{source}"
        );
    }
}

#[test]
fn each_example_in_the_manual_reads_and_writes_its_input() {
    let examples = crate::examples::from_manual();
    assert!(examples.len() >= 14);
    for (spec, input) in examples {
        let value = spec
            .read(input.as_bytes(), Strictness::Strict)
            .unwrap_or_else(|error| panic!("{}: {error}", spec.source()));
        assert_eq!(spec.to_bytes(&value), input.as_bytes());
        assert_eq!(spec.tokens(&value), input.split_whitespace().count() as u64);
    }
}
