//! `diff`, on the outputs that other harnesses get wrong.

use crate::desk::{Desk, Ran};

fn diff(expected: &[u8], actual: &[u8], flags: &str) -> Ran {
    Desk::new()
        .write("expected", expected)
        .write("actual", actual)
        .run(&format!("diff expected actual {flags}"))
}

#[test]
fn each_pair_matches_or_differs_as_a_judge_would_say() {
    let cases: [(&[u8], &[u8], &str, i32); 15] = [
        (b"5\n", b"5\r\n", "--compare exact", 0),
        (b"5\n", b"5", "--compare exact", 0),
        (b"1 2\n", b"1 2 \n", "", 0),
        (b"1 2\n", b"1 2 \n", "--compare lines", 0),
        (b"1 2\n", b"1 2 \n", "--compare exact", 1),
        (b"1 2", b"1\n2", "", 0),
        (b"1 2", b"1\n2", "--compare lines", 1),
        (b"1", b"\xef\xbb\xbf1", "", 0),
        (b"Yes", b"YES", "--ignore-case", 0),
        (b"1.0", b"nan", "--tolerance 1e-6", 1),
        (b"10", b"1_0", "--tolerance 1e-6", 1),
        (b"0.0", b"-0.0", "--tolerance 1e-6", 0),
        (b"1", b"1.000001", "--tolerance 1e-6", 0),
        (b"1", b"1.0000011", "--tolerance 1e-6", 1),
        (b"\xff", b"\xff", "", 0),
    ];
    for (expected, actual, flags, code) in cases {
        diff(expected, actual, flags).exits(code);
    }
}

#[test]
fn a_difference_is_named_and_never_reaches_the_terminal_raw() {
    diff(b"Yes", b"YES", "").exits(1).says("--ignore-case");
    diff(b"1", b"1 27", "").exits(1).says("27");
    diff(b"38", b"", "").exits(1).says("38");
    assert!(
        diff(b"1", b"\xff", "")
            .exits(1)
            .stdout
            .to_lowercase()
            .contains(r"\xff")
    );
    assert!(
        !diff(b"1", b"\x1b[2J\x07", "")
            .exits(1)
            .says("[2J")
            .stdout
            .contains(['\x1b', '\x07'])
    );
}

#[test]
fn a_million_differing_lines_give_a_short_diff() {
    let ran = diff(&b"1\n".repeat(1_000_000), &b"2\n".repeat(1_000_000), "");
    assert!(ran.exits(1).says("line 1").stdout.lines().count() < 30);
}

#[test]
fn a_missing_file_is_named() {
    Desk::new()
        .write("a", "1")
        .run("diff a absent")
        .exits(2)
        .says("absent");
}
