//! What is said about a wrong spec or a wrong input.

use super::*;

#[test]
fn a_wrong_spec_gets_the_right_form() {
    for (source, message) in [
        (r#"words(3, "a-z")"#, r#"like `words(k, 1..12, "a-z")`"#),
        (r#"words(3, 0..5, "a-z")"#, "cannot be empty"),
        (
            r#"words(3, 1..5, "a-z", sorted)"#,
            "options are `distinct`, `pattern: ...`",
        ),
        (r#"words(7, 1..2, "ab", distinct)"#, "too few such words"),
        (r#"words(3, 3, pattern: "(ab)*")"#, "no word of this length"),
        (
            r#"string(5, "ab", pattern: "a*")"#,
            "both an alphabet and a pattern",
        ),
        (
            r#"string(pattern: "a+")"#,
            r#"`string(1..100, pattern: "a+")`"#,
        ),
        (r#"string(5, pattern: "a(b")"#, "unclosed group"),
        (
            r#"string(5, pattern: "(a)\1")"#,
            "backreferences are not supported",
        ),
        (r#"string(5, pattern: "a b")"#, "cannot hold a space"),
        (r#"string(5, pattern: "\s+")"#, "no word matches"),
        (r#"string(5, pattern: a)"#, "in quotes"),
        (
            r#"string(6..9, pattern: "(a{5})*")"#,
            "no word of this length",
        ),
        (r#"string(99, pattern: "[ab]*a[ab]{40}")"#, "too large"),
        ("brackets(7)", "odd length"),
        ("n: 7..7; brackets(n)", "odd length"),
        (r#"brackets(4, "([)]")"#, r#"`brackets(n, "()[]")`"#),
        (r#"brackets(4, "(")"#, "pairs of different brackets"),
        ("big(100)", "like `big(1..10^1000)`"),
        ("big(10^50..10^49)", "always empty"),
        ("big(1..10^(10^9))", "too large"),
        ("big(1..10^100 / 2)", "joined only by"),
        ("big(1..9, digits: 3)", "like `big(1..10^1000)`"),
        ("n: 1..10^100", "use `big("),
        (
            "a: big(1..10^100); ints(a, 1..2)",
            "only bound another `big`",
        ),
        ("one_of(names)", "unknown name `names`"),
        ("n: 1..5; one_of(n)", "not a list of integers or words"),
        ("one_of(1, 2, 5)", "like `one_of(names)`"),
        (r#"one_of("a b", "c")"#, "not one word"),
        ("a: ints(0, 1..2); one_of(a)", "never an element"),
    ] {
        let error = Spec::parse(source).expect_err(source).to_string();
        assert!(error.contains(message), "{source}: {error}");
    }
}

#[test]
fn a_wrong_input_is_refused_at_its_place() {
    let (words, number) = (
        r#"words(3, 1..2, "ab", distinct)"#,
        r#"string(1..9, pattern: "\d+\.\d")"#,
    );
    let huge = format!("{}\n", "123456789".repeat(5));
    for (source, input, message) in [
        (
            words,
            "a bc b\n",
            "column 4: `c` is not one of the letters \"ab\"",
        ),
        (
            words,
            "a b aba\n",
            "column 5: the length of word 3 of the words is 3, outside 1..2",
        ),
        (
            words,
            "ab b ab\n",
            "column 6: `ab` occurs twice in the words",
        ),
        (
            words,
            "a b\n",
            "column 4: expected a word (3 of 3 in the words)",
        ),
        (
            number,
            "12.34\n",
            r#"column 5: `4` does not fit the pattern "\d+\.\d" here"#,
        ),
        (number, "12.\n", "column 4: `12.` ends too early"),
        (
            r#"string(pattern: "YES|NO")"#,
            "No\n",
            "column 1: expected `NO` or `YES`, found `No`",
        ),
        (
            "brackets(4)",
            "())(\n",
            "column 3: `)` has no bracket to close",
        ),
        ("brackets(4)", "()((\n", "column 4: `(` is never closed"),
        (
            r#"brackets(4, "()[]")"#,
            "([)]\n",
            "column 3: `)` does not close `[`",
        ),
        (
            "1..9, x: big(1..1e40)",
            "1 007\n",
            "column 3: expected an integer (x), found `007`, which has a leading zero",
        ),
        (
            "x: big(1..1e40)",
            &huge,
            "x is 1234567891...9123456789 (45 digits), above 1000000000...0000000000 (41 digits)",
        ),
        (
            "a: ints(2, 1..9), one_of(a)",
            "1 2 3\n",
            "column 5: 3 does not occur in a",
        ),
    ] {
        let error = spec(source)
            .read(input.as_bytes(), Strictness::Strict)
            .unwrap_err();
        assert!(error.to_string().contains(message), "{source}: {error}");
    }
}

#[test]
fn a_loosely_written_big_integer_is_read_as_its_value() {
    let spec = spec("big(-9..9), big(-9..9), big(-9..9)");
    let value = spec
        .read(b"+007 -0  -03", Strictness::AnyWhitespace)
        .unwrap();
    assert_eq!(text(&spec, &value), "7 0 -3\n");
}
