//! What the reader accepts, and where and why it refuses.

use crate::Spec;
use crate::Strictness::{AnyWhitespace, Strict};

fn refusal(source: &str, input: &[u8], strictness: crate::Strictness) -> String {
    let read = Spec::parse(source).unwrap().read(input, strictness);
    read.expect_err(&format!("{source} on {}", input.escape_ascii()))
        .to_string()
}

#[test]
fn strict_names_each_layout_that_any_whitespace_forgives() {
    let source = "n: 1..9; ints(n, -9..9)";
    let spec = Spec::parse(source).unwrap();
    let clean = spec.read(b"2\n0 7\n", Strict).unwrap();
    for (input, expected) in [
        ("2\r\n0 7\r\n", "line 1, column 2: the line ends with CRLF"),
        (
            "\u{feff}2\n0 7\n",
            "line 1, column 1: the file starts with a byte-order mark",
        ),
        ("2\n0 7 \n", "line 2, column 4: a trailing space"),
        ("2\n0 7", "line 2, column 4: the file has no final newline"),
        ("2\n0 7\n\n", "line 3, column 1: an empty line at the end"),
        (
            "2\n0  7\n",
            "line 2, column 3: expected an integer (element 2 of 2 in the array), found a second space",
        ),
        ("2\n0\t7\n", "found a tab"),
        (" 2\n0 7\n", "found a space at the start of the line"),
        ("2\n\n0 7\n", "found an empty line"),
        (
            "2\n0\n7\n",
            "line 2, column 2: expected an integer (element 2 of 2 in the array), found the end of the line",
        ),
        (
            "2 0 7\n",
            "line 1, column 3: expected the end of the line, found `0`",
        ),
        ("2\n0 07\n", "leading zero"),
        ("2\n0 +7\n", "plus sign"),
        ("2\n-0 7\n", "negative zero"),
    ] {
        let error = refusal(source, input.as_bytes(), Strict);
        assert!(error.contains(expected), "{input:?}: {error}");
        assert_eq!(
            spec.read(input.as_bytes(), AnyWhitespace).as_ref(),
            Ok(&clean)
        );
    }
    assert!(refusal(source, b"\xff\xfe2\0\n\0", Strict).contains("UTF-16"));
}

#[test]
fn an_illegal_input_gets_its_place_and_cause_in_both_modes() {
    for (source, input, expected) in [
        ("n: 1..9", "10\n", "1, column 1: n is 10, outside 1..9"),
        (
            "n: 1..9",
            "1\n2\n",
            "2, column 1: expected the end of the file, found `2`",
        ),
        (
            "n: 1..9",
            "\x1b[1m\n",
            "1, column 1: expected an integer (n), found `\\x1b[1m`",
        ),
        (
            "n: 1..9",
            "18446744073709551617\n",
            "does not fit in 64 bits",
        ),
        (
            "n: 1..9, m: 2..n",
            "1 2\n",
            "1, column 3: m is 2, but the values before it leave its range empty",
        ),
        ("real(0..1, digits: 2)", "0.125\n", "more than 2 digits"),
        (
            "real(0..1, digits: 2)",
            "1.1\n",
            "the real is 1.10, outside 0.00..1.00",
        ),
        (
            "a: ints(3, 1..9)",
            "1 22 3\n",
            "1, column 3: element 2 of a is 22, outside 1..9",
        ),
        (
            "a: ints(3, 1..9, sorted)",
            "1 3 2\n",
            "1, column 5: a is not sorted: 2 follows 3",
        ),
        (
            "a: ints(4, 1..1e9, distinct)",
            "5 9999 9999 5\n",
            "1, column 8: 9999 occurs twice in a",
        ),
        ("permutation(3)", "2 1 2\n", "1, column 5: 2 occurs twice"),
        (
            "s: string(3, \"ab\")",
            "abc\n",
            "1, column 3: `c` is not one of the letters \"ab\"",
        ),
        (
            "s: string(3, \"ab\")",
            "ab\n",
            "1, column 1: the length of s is 2, not 3",
        ),
        (
            "grid(2, 2, \".#\")",
            "..\n.x\n",
            "2, column 2: `x` is not one",
        ),
        (
            "grid(2, 2, \".#\")",
            "..\n.\n",
            "2, column 1: row 2 has the length 1, not 2",
        ),
        (
            "tree(4)",
            "1 2\n2 3\n3 1\n",
            "3, column 1: the edge 3 1 closes a cycle",
        ),
        (
            "tree(3)",
            "1 2\n2 0\n",
            "2, column 3: vertex 0 is outside 1..3",
        ),
        (
            "tree(3)",
            "1 2\n",
            "expected a vertex (edge 2 of 2), found the end of the file",
        ),
        (
            "tree(3, weights: 1..2, weights: 5..6)",
            "1 2 1 5\n2 3 2 2\n",
            "2, column 7: the weight is 2, outside 5..6",
        ),
        (
            "parents(3)",
            "1 3\n",
            "1, column 3: the parent of vertex 3 is 3, outside 1..2",
        ),
        (
            "graph(3, 2)",
            "1 2\n2 1\n",
            "2, column 1: the edge 2 1 occurs twice",
        ),
        ("graph(3, 1)", "2 2\n", "is a loop"),
        (
            "graph(4, 3, connected)",
            "1 2\n2 3\n1 3\n",
            "no path joins 1 and 4",
        ),
        (
            "graph(1e9, 3, directed, acyclic)",
            "8 1\n7 8\n8 7\n",
            "lies on a cycle",
        ),
        (
            "either { \"1\", 1..5 } or { \"2\" }",
            "3\n",
            "1, column 1: expected `1` or `2`, found `3`",
        ),
        (
            "either { 1, 1..5 } or { 2, x: 1..3 }",
            "2 4\n",
            "1, column 3: x is 4",
        ),
        (
            "u: 1..9, v: 1..9; require u != v",
            "4 4\n",
            "1, column 3: `u != v` does not hold: found 4 and 4",
        ),
        (
            "repeat 2 { a: ints(2, 1..9) }; require sum(a) <= 9",
            "1 2\n3 4\n",
            "`sum(a) <= 9` does not hold: found 10",
        ),
        (
            "tree(3); s: string(3, \"WN\"); require component(s, \"W\") <= 2",
            "1 2\n1 3\nWWW\n",
            "found 3",
        ),
    ] {
        for strictness in [Strict, AnyWhitespace] {
            let error = refusal(source, input.as_bytes(), strictness);
            assert!(error.contains(expected), "{source}: {error}");
        }
    }
}

#[test]
fn a_declared_length_alone_allocates_nothing() {
    for body in [
        "ints(n, 1..2)",
        "permutation(n)",
        "grid(n, n, \"1\")",
        "grid(n, 0, \"1\")",
        "tree(n)",
        "parents(n)",
        "graph(n, n)",
        "repeat n { 1..2 }",
        "repeat n { tree(1) }",
    ] {
        for input in ["1000000000\n1\n", "1000000000000000000\n1\n"] {
            refusal(
                &format!("n: 1..1e18; {body}"),
                input.as_bytes(),
                AnyWhitespace,
            );
        }
    }
}

#[test]
fn line_breaks_settle_branches_and_empty_words_in_any_whitespace() {
    for (source, saved, clean) in [
        (
            "repeat 2 { either { 1..9 } or { 1..9, 1..9 } }",
            "1  2 \r\n3",
            "1 2\n3\n",
        ),
        (
            "1..9; string(0..3, \"1\"); 1..9",
            "1 \r\n\r\n1\r\n",
            "1\n\n1\n",
        ),
        (
            "n: 1..9; parents(n); string(0..3, \"a\")",
            "1\na",
            "1\n\na\n",
        ),
        (
            "repeat 2 { either { \"A\", 1..9 } or { \"B\" } }",
            "A 1 B",
            "A 1\nB\n",
        ),
    ] {
        let spec = Spec::parse(source).unwrap();
        assert_eq!(
            spec.read(saved.as_bytes(), AnyWhitespace),
            Ok(spec.read(clean.as_bytes(), Strict).unwrap())
        );
    }
}

#[test]
fn without_bounds_lifts_only_lengths_and_budgets() {
    let spec =
        Spec::parse("t: 1..1; repeat t { n: 1..2; ints(n, 1..5) }; require sum(n) <= 2").unwrap();
    assert!(spec.read(b"2\n3\n1 2 3\n1\n1\n", Strict).is_err());
    assert!(
        spec.without_bounds()
            .read(b"2\n3\n1 2 3\n1\n1\n", Strict)
            .is_ok()
    );
    assert!(spec.without_bounds().read(b"1\n1\n6\n", Strict).is_err());
}

#[test]
fn a_long_chain_is_written_as_it_was_read_and_checked_to_its_end() {
    let spec = Spec::parse("n: 1..1e6; tree(n)").unwrap();
    let input: String = std::iter::once("200000\n".to_owned())
        .chain((1..200_000).map(|v| format!("{v} {}\n", v + 1)))
        .collect();
    let mut written = Vec::new();
    spec.write(&spec.read(input.as_bytes(), Strict).unwrap(), &mut written)
        .unwrap();
    assert!(written == input.as_bytes());
    let cyclic = input.replace("\n150000 150001\n", "\n150000 7\n");
    assert_eq!(
        refusal(spec.source(), cyclic.as_bytes(), Strict),
        "line 150001, column 1: the edge 150000 7 closes a cycle"
    );
}

#[test]
fn a_value_with_missing_or_spare_occurrences_is_illegal() {
    let spec = Spec::parse("n: 1..9; repeat n { x: 1..9 }").unwrap();
    let mut value = spec.read(b"2\n1\n2\n", Strict).unwrap();
    assert!(spec.is_legal(&value));
    value.push_number(2, 3);
    assert_eq!(spec.check(&value).unwrap_err(), "too many of x");
    value.truncate(2, 1);
    assert_eq!(spec.check(&value).unwrap_err(), "too few of x");
}
