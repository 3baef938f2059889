//! What is said of an illegal input, and of a spec that is written by habit.

use hackwood_generator::{Recipe, Size, Spec, Strictness};

use crate::spec;

#[test]
fn an_error_points_at_the_token_that_breaks_a_condition() {
    for (source, input, expected) in [
        (
            "x: {1, 2, 5}",
            "3",
            "line 1, column 1: x is 3, not in {1, 2, 5}",
        ),
        (
            "ints(2, 2..99, prime)",
            "7 91",
            "line 1, column 3: element 2 of the array is 91, not a prime",
        ),
        (
            "ints(i in 1..3, 0..3-i)",
            "2 2 0",
            "line 1, column 3: element 2 of the array is 2, outside 0..1",
        ),
        (
            "repeat i in 2..4 { p: 1..i-1 }",
            "1/3/1",
            "line 2, column 1: p is 3, outside 1..2",
        ),
        (
            "a: ints(4, 1..9); 1..9; require all(i in 2..4: a[i] != a[i-1])",
            "1 2 2 3/1",
            "line 1, column 5: `all(i in 2..4: a[i] != a[i-1])` does not hold: i = 3, found 2 and 2",
        ),
        (
            r#"g: grid(2, 3, "ab"); require g[2][3] == "a""#,
            "aaa/aab",
            "line 2, column 3: `g[2][3]",
        ),
        (
            "a: ints(2, 1..9); k: 1..9; require a[k] > 0",
            "1 1/3",
            "an index is outside its list",
        ),
        (
            "repeat 4 { x, y: 1..9 }; require distinct(x, y)",
            "1 1/1 2/1 1/2 2",
            "line 3, column 3: `distinct(x, y)` does not hold: round 1 has",
        ),
        (
            "repeat 3 { x: 1..9 }; require sorted(x)",
            "2/1/3",
            "line 2, column 1: `sorted(x)`",
        ),
        (
            "let s = 0; repeat 3 { x: -9..9; s += x; require s >= 0 }",
            "1/-2/5",
            "line 2, column 1: `s >= 0` does not hold: found -1",
        ),
        (
            "repeat 1..2 { 1..9 }; \"0\"",
            "1/2/3/0",
            "line 3, column 1: there are more than 2 rounds",
        ),
        (
            "repeat 1..2 { 1..9 }; \"0\"",
            "0",
            "the rounds end after 0, but there must be at least 1",
        ),
        (
            "repeat 1..2 { 1..9 }; \"0\"",
            "1",
            "expected `0`, found the end of the file",
        ),
    ] {
        let input = input.replace('/', "\n") + "\n";
        let error = spec(source)
            .read(input.as_bytes(), Strictness::Strict)
            .expect_err(source);
        assert!(error.to_string().contains(expected), "{source}: {error}");
    }
}

#[test]
fn a_habit_gets_the_right_form() {
    for (source, expected) in [
        ("n: 1..9, m: 1..n(n-1)/2", "`n*(...)`"),
        ("n: 1..9, k: 1..sqrt(n)", "`require k * k <= n`"),
        ("n: 1..9; require even(n)", "`n % 2 == 0`"),
        ("n: 1..2x10^5", "`2*10`"),
        ("n: 1..9; graph(n, n, undirected)", "drop it"),
        ("n: 1..9; parents(n, weights: 1..9)", "`repeat i in 2..n"),
        ("n: 1..9; ints(n, 1..9, unique)", "write `distinct`"),
        ("n: 1..10^30", "write `big("),
        ("n m: 1..9", "`n, m: 1..10`"),
        ("x: 0 or 1", "`{0, 1}`"),
        ("n: 1..9; require n mod 2 == 0", "`n % 2`"),
        (
            "a: ints(3, 1..9); require all(a[i] > 1 for i in 1..3)",
            "the index comes first",
        ),
        ("n in 1..9", "`n: 1..9`"),
        ("n: [1, 9]", "`1..n`"),
        ("n: 1..9; require n = 3", "compare with `==`"),
        ("n: 1..9; n = 3", "`require n == 3`"),
        ("let n = 1..9", "`n: 1..9`"),
        (
            "n: 1..9; a: ints(n, 1..9); require a[0] == 1",
            "count from 1",
        ),
        (
            "n: 1..9; a: ints(n, 1..9); require a[i] > 1",
            "`all(i in 1..n: ...)`",
        ),
        ("n: 1..9; a: ints(n, 1..9); require a_i > 1", "`a[i]`"),
        (
            "n: 1..9; repeat n { x: 1..9; require distinct(x) }",
            "after its `}`",
        ),
        ("s: string(3, \"01\"); require s[1] == 1", "in quotes"),
        ("repeat { 1..9 }", "`repeat 1..100 { ... }`"),
        ("repeat 1..5 { string(0..2, \"a\") }", "an empty line"),
        ("repeat 2 { repeat 1..5 { 1..9 } }", "where its rounds end"),
        (
            "n: 1..9; group a { require n < 3 }; m: 1..9",
            "after all the items",
        ),
        ("n: 1..9; group a { n: 1..3 }", "only `require`"),
        ("n: 1..9; group a { require n > 9 }", "can never hold"),
        (
            "n: 1..9; for i in 1..n { 1..9 }",
            "`repeat i in 1..n { ... }`",
        ),
        (
            "n: 1..1e5; a: ints(n, 1..9); require all(i in 1..n, j in 1..n: a[i] <= a[j] + 5)",
            "use `distinct`",
        ),
        (
            "repeat 10 { x, y: 1..3 }; require distinct(x, y)",
            "too few values",
        ),
        ("ints(5, 2..10, prime, distinct)", "too few values"),
    ] {
        let error = Spec::parse(source).expect_err(source).to_string();
        assert!(error.contains(expected), "{source}: {error}");
    }
}

#[test]
fn a_condition_that_cannot_be_met_is_named() {
    for (source, named) in [
        (
            "n: 99; a: ints(n, 1..1e9); require all(i in 2..n: a[i] > 2 * a[i-1])",
            "`all(i in 2..n: a[i] > 2 * a[i-1])`",
        ),
        ("a: ints(99, {-1, 1}); require sum(a) == 0", "`sum(a) == 0`"),
        (
            "repeat 99 { x: 1..9, y: x..9 }; require distinct(x, y)",
            "`distinct(x, y)`",
        ),
        (
            "let s = 0; repeat 99 { either { \"+\"; s += 1 } or { \"-\"; s -= 1 } }; require s == 0",
            "`s == 0`",
        ),
    ] {
        let error = spec(source)
            .sample(&Recipe::new(1).sized(Size::Largest))
            .expect_err(source);
        assert!(error.to_string().contains(named), "{source}: {error}");
    }
}

#[test]
fn an_alphabet_that_stands_alone_gets_a_warning() {
    assert!(
        spec("c: \"a-z\"").warnings()[0]
            .to_string()
            .contains("`string(1, \"a-z\")`")
    );
    assert!(spec("s: string(3, \"a-z\")").warnings().is_empty());
}

#[test]
fn the_new_words_still_name_integers() {
    let spec =
        spec("let: 1..9, in: 1..9; all: in..9; group: let + in; let, all; repeat in { group }");
    assert!(
        spec.read(b"1 2\n3\n3\n1 3\n3\n3\n", Strictness::Strict)
            .is_ok()
    );
}

#[test]
fn a_real_may_be_a_negative_zero_but_an_integer_may_not() {
    let spec = spec("real(-1..1, digits: 3), -1..1");
    assert!(spec.read(b"-0.000 0\n", Strictness::Strict).is_ok());
    assert!(spec.read(b"0.000 -0\n", Strictness::Strict).is_err());
}

#[test]
fn a_group_is_in_force_only_when_it_is_asked_for() {
    let whole = Spec::parse(
        "n: 1..9; group 1 { require n <= 2 }; group \"sub-2\" {}; group sub-3 { require n > 2 }",
    )
    .unwrap();
    assert_eq!(whole.groups(), ["1", "sub-2", "sub-3"]);
    let accepts =
        |spec: &Spec| [b"2\n", b"3\n"].map(|input| spec.read(input, Strictness::Strict).is_ok());
    assert_eq!(accepts(&whole), [true, true]);
    assert_eq!(accepts(&whole.in_group("1").unwrap()), [true, false]);
    assert_eq!(accepts(&whole.in_group("sub-3").unwrap()), [false, true]);
    assert!(
        whole
            .in_group("2")
            .unwrap_err()
            .to_string()
            .contains("the groups are 1, sub-2, sub-3")
    );
}
