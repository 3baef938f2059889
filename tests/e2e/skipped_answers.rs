//! `--skip-answer`: inputs that only the reference can show to be illegal.

use serde_json::Value;

use crate::desk::Desk;
use crate::stressing::{ARRAY, desk, sum};

const BITS: &str = "--spec 'n: 1..2000; ints(n, 0..1)'";
const TESTS: &str =
    "--spec 't: 1..1e4; repeat t { n: 1..50; ints(n, 0..9) }; require sum(n) <= 2e4'";
/// For the reference: an odd sum has no answer.
const ODD: &str = "if (s % 2) s = -1;";
const SKIP: &str = "--ref ref.c --skip-answer -1";

/// Like [`desk`], for many tests. The twists also see `t`, and the number `k` of the test from 0.
fn desk_of_tests(solution: &str, reference: &str) -> Desk {
    let tests = |twist| {
        let test = sum(twist);
        format!(r#"int t; scanf("%d", &t); for (int k = 0; k < t; k++) {{ {test} }}"#)
    };
    let desk = Desk::new();
    desk.c("a.c", &tests(solution))
        .c("ref.c", &tests(reference));
    desk
}

/// The sum of each array. The arrays are on every other line, from the line `first`.
fn sums(input: &str, first: usize) -> Vec<i64> {
    let sum = |line: &str| {
        line.split(' ')
            .map(|word| word.parse::<i64>().unwrap())
            .sum()
    };
    input.lines().skip(first).step_by(2).map(sum).collect()
}

fn says(report: &Value, key: &str, text: &str) -> bool {
    report[key].to_string().contains(text)
}

#[test]
fn a_solution_that_relies_on_the_promise_passes_and_the_report_says_what_was_left_out() {
    let desk = desk(
        "if (s % 2 || s == 4) abort();",
        "if (s == 4) { puts(\"no  way\"); return 0; } if (s % 2) s = -1;",
    );
    desk.run(&format!("stress a.c {SKIP} {BITS}")).exits(1);
    let line = format!("a.c {SKIP} --skip-answer 'no way' {BITS} --runs 200 --json");
    for (command, code) in [("stress", 0), ("hack", 1)] {
        let report = desk.run(&format!("{command} {line}")).exits(code).json();
        assert!(
            report["runs"] == 200 && report["inconclusive"] == false,
            "{report:#}"
        );
        assert!(says(&report, "coverage", "every input up to size"));
        assert!(says(
            &report,
            "coverage",
            "but none whose answer is `-1` or `no way`"
        ));
        assert!(says(&report, "warnings", "inputs whose answer is `-1`"));
    }
}

#[test]
fn a_failure_shrinks_only_through_legal_inputs_and_its_replay_carries_the_flag() {
    for twist in ["s += s >= 7;", "if (s >= 7) abort();"] {
        let desk = desk(twist, ODD);
        let ran = desk.run(&format!("stress a.c {SKIP} {ARRAY} --out bad.in"));
        assert_eq!(sums(&desk.read("bad.in"), 1)[0] % 2, 0);
        let (_, replay) = ran.exits(1).stdout.split_once("replay").unwrap();
        let replay = replay.lines().next().unwrap();
        assert!(replay.contains("--skip-answer -1"), "{replay}");
        desk.shell(replay).exits(1);

        desk.write("big.in", "4\n9 9 9 9\n");
        desk.run(&format!("shrink a.c big.in {SKIP} {ARRAY} --out small.in"))
            .exits(0);
        let small = sums(&desk.read("small.in"), 1)[0];
        assert!(small % 2 == 0 && small < 36, "{small}");
    }
}

#[test]
fn packs_lose_only_their_illegal_tests() {
    let desk = desk_of_tests("if (s % 2) abort();", ODD);
    let report = desk
        .run(&format!("stress a.c {SKIP} {TESTS} --runs 60 --json"))
        .exits(0)
        .json();
    assert!(report["cases"].as_u64() > Some(2_000), "{report:#}");
    assert!(says(&report, "coverage", "packed"), "{report:#}");
}

#[test]
fn a_bug_that_needs_many_tests_is_found_with_answers_of_one_line_or_of_two() {
    for reference in crate::desk::some(1, 2, [ODD, r#"if (s % 2) s = -1; else puts("YES");"#]) {
        let yes = if reference == ODD {
            ""
        } else {
            r#"puts("YES");"#
        };
        let desk = desk_of_tests(&format!("{yes} s += k == 150;"), reference);
        let report = desk
            .run(&format!("hack a.c {SKIP} {TESTS} --seed 1 --json"))
            .exits(0)
            .json();
        let sums = sums(&desk.saved(&report), 2);
        assert!(
            sums.len() > 150 && sums.iter().all(|sum| sum % 2 == 0),
            "{sums:?}"
        );
    }
}

#[test]
fn an_input_that_the_reference_cannot_finish_is_no_failure() {
    let desk = desk(
        "if (n > 1000) abort();",
        "while (n > 1000) { volatile int spin = 0; }",
    );
    let line = format!("stress a.c --ref ref.c {BITS} --runs 60 --seed 1");
    desk.run(&format!("{line} --skip-answer -1"))
        .exits(0)
        .says("not known to be legal")
        .says("no large input was tried");
    desk.run(&format!("{line} --out big.in")).exits(1);
}

#[test]
fn skipping_all_inputs_or_nearly_all_is_no_pass() {
    let line = format!("stress a.c {SKIP} --spec 'n: 1..9; ints(n, 1..1e9)' --json");
    desk("", "s = -1;")
        .run(&line)
        .exits(2)
        .says("never run")
        .says("whose answer is `-1`");
    let report = desk("", "if (s > 2) s = -1;")
        .run(&format!("{line} --runs 20 --seed 1"))
        .exits(0)
        .json();
    assert!(
        report["inconclusive"] == true && says(&report, "warnings", "left only"),
        "{report:#}"
    );
}

#[test]
fn stored_inputs_with_that_answer_are_not_judged() {
    let desk = desk("if (s % 2) abort();", ODD);
    desk.write("t/even.in", "1\n2\n")
        .write("t/odd.in", "1\n3\n");
    let report = desk
        .run(&format!("test a.c t {SKIP} --json"))
        .exits(0)
        .json();
    assert_eq!(report["tests"].as_array().unwrap().len(), 1);
    assert!(report["interrupted"] == false && says(&report, "warnings", "skipped 1 test"));
    desk.run(&format!("test a.c t/odd.in {SKIP}"))
        .exits(2)
        .says("never run");
    desk.run(&format!("shrink a.c t/odd.in {SKIP} {ARRAY}"))
        .exits(2)
        .says("is not a legal input: the reference answers `-1`");
}

#[test]
fn it_needs_a_reference_a_text_and_no_interactor() {
    let desk = desk("", "");
    for (flags, cause) in [
        ("--skip-answer -1", "name one with --ref"),
        ("--ref ref.c --skip-answer ' '", "not blank"),
        (
            "--ref ref.c --skip-answer -1 --interactor ref.c",
            "interactor",
        ),
    ] {
        desk.run(&format!("stress a.c {ARRAY} {flags}"))
            .exits(2)
            .says(cause);
    }
}
