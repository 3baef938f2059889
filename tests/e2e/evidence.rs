//! A pass is evidence: a check that could not have failed is none, and a claim is exact.

use crate::desk::{Desk, has_sanitizers};
use crate::stressing::{ARRAY, desk, sum};

const FILES: &str = r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);"#;

#[test]
fn outputs_that_are_all_empty_are_an_error_that_names_the_flags() {
    let desk = Desk::new();
    let program =
        |twist| format!("{FILES} int n = 0; scanf(\"%d\", &n); printf(\"%d\\n\", n {twist});");
    desk.c("a.c", &program("+ 1"))
        .c("ref.c", &program(""))
        .write("t/1.in", "1\n5\n");
    let flags = "--input-file sum.in --output-file sum.out";
    for command in ["stress a.c --runs 30", "hack a.c --runs 30", "test a.c t"] {
        let command = format!("{command} --ref ref.c --spec 'n: 1..9; ints(n, 1..9)'");
        desk.run(&command)
            .exits(2)
            .says("nothing was compared")
            .says(flags);
        assert_eq!(
            desk.run(&format!("{command} {flags} --json")).json()["verdict"],
            "WA"
        );
    }
}

#[test]
fn a_package_whose_answers_are_all_empty_is_not_verified() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "name: p\n")
        .write("p/data/secret/1.in", "1\n")
        .write("p/data/secret/1.ans", "");
    desk.c("p/submissions/accepted/a.c", "");
    desk.run("verify p").exits(2).says("every answer is empty");
}

#[test]
fn a_comparison_that_accepts_anything_is_an_error() {
    let desk = desk("s++;", "");
    desk.c("yes.c", "").write("t/1.in", "1\n5\n");
    for command in [format!("stress a.c {ARRAY} --runs 20"), "test a.c t".into()] {
        for (flag, cause) in [
            ("--tolerance 6", "the tolerance"),
            ("--checker yes.c", "the checker yes.c"),
        ] {
            desk.run(&format!("{command} --ref ref.c {flag}"))
                .exits(2)
                .says("nothing was compared")
                .says(cause);
        }
    }
}

#[test]
fn a_check_that_could_hardly_fail_is_not_shown_as_a_pass() {
    let desk = desk("s += n == 2;", "");
    desk.c("same.c", r#"puts("1\n5");"#).c("blank.c", "");
    for (flags, cause) in [
        ("--ref ref.c --gen same.c", "the same input"),
        (
            "--ref ref.c --spec 'n: 1..1; ints(n, 4..4)'",
            "every input was the same",
        ),
        (&format!("--ref a.c {ARRAY}"), "the same program"),
    ] {
        let command = format!("stress a.c {flags} --runs 60");
        assert!(desk.run(&command).says(cause).stdout.starts_with("-- "));
        assert_eq!(
            desk.run(&format!("{command} --json")).json()["inconclusive"],
            true
        );
    }
    desk.run("stress a.c --ref ref.c --gen blank.c")
        .exits(2)
        .says("the generator blank.c prints nothing");
}

#[test]
fn the_rows_of_one_input_are_not_taken_for_tests() {
    let total = |twist| {
        format!(
            r#"int n, k, x, s = 0; scanf("%d", &n); for (int i = 0; i < n; i++) for (scanf("%d", &k); k--;) scanf("%d", &x), s += x; {twist} printf("%d\n", s);"#
        )
    };
    let desk = Desk::new();
    desk.c("ref.c", &total(""))
        .c("right.c", &total(";"))
        .c("a.c", &total("s += n == 3;"));
    let rest =
        "--ref ref.c --spec 'n: 1..1000; repeat n { k: 1..9; ints(k, 0..1) }' --runs 300 --json";
    let report = desk.run(&format!("stress right.c {rest}")).exits(0).json();
    assert_eq!(report["cases"], report["runs"]);
    let report = desk.run(&format!("stress a.c {rest}")).exits(1).json();
    assert_eq!(desk.saved(&report), "3\n1\n0\n1\n0\n1\n0\n");
    assert_eq!(report["solutions"][0]["failure"]["state_leaks"], false);
}

#[test]
fn a_bug_that_needs_a_test_to_stand_alone_is_found_beside_packs() {
    let tests = |twist| {
        format!(
            r#"int t; scanf("%d", &t); for (int left = t; left--;) {{ {} }}"#,
            sum(twist)
        )
    };
    let desk = Desk::new();
    desk.c("ref.c", &tests(""))
        .c("a.c", &tests("s += t == 1 && n == 4 && s == 11;"));
    desk.run("stress a.c --ref ref.c --spec 't: 1..1e4; repeat t { n: 1..99; ints(n, 1..3) }' --runs 2000").exits(1);
}

#[test]
fn a_failure_that_depends_on_addresses_is_met() {
    let desk = desk("s += (unsigned long) &n / 4096 % 8 == 0;", "");
    let report = desk
        .run(&format!("stress a.c --ref ref.c {ARRAY} --runs 600 --json"))
        .exits(1)
        .json();
    assert_eq!(report["verdict"], "WA");
}

#[test]
fn stress_tries_the_largest_input_early() {
    let report = desk("if (n == 200000) abort();", "")
        .run(&format!("stress a.c --ref ref.c {ARRAY} --runs 300 --json"))
        .exits(1)
        .json();
    assert_eq!(report["verdict"], "RE");
}

#[test]
fn a_sanitizers_finding_has_its_own_headline_and_a_saved_input() {
    if !has_sanitizers() {
        return;
    }
    let desk = desk("volatile int twice = m; twice = twice * 4;", "");
    let hack = format!("hack a.c --ref ref.c {ARRAY} --sanitize --runs 100 --seed 1");
    assert!(desk.run(&hack).exits(1).stdout.starts_with("UB "));
    let found = desk.run(&format!("{hack} --json")).json()["solutions"][0]["undefined"].clone();
    assert!(
        found["detail"]
            .as_str()
            .unwrap()
            .contains("signed integer overflow")
    );
    assert_eq!(desk.saved(&found), "1\n536870912\n");
}

#[test]
fn a_reference_that_dies_in_a_thread_is_blamed() {
    let desk = desk("", "");
    let main = "def main():\n    n = int(input())\n    print(sum(map(int, input().split())) * (n - 3) // (n - 3))\n";
    desk.write(
        "ref.py",
        format!("import threading\n{main}threading.Thread(target=main).start()\n"),
    );
    desk.write("t/1.in", "3\n1 1 1\n");
    for command in [&format!("stress a.c {ARRAY}"), "test a.c t"] {
        desk.run(&format!("{command} --ref ref.py"))
            .exits(2)
            .says("the reference ref.py")
            .says("ZeroDivisionError");
    }
}

#[test]
fn test_blames_an_unsteady_reference_too() {
    let desk = desk("", r#"fread(&s, 4, 1, fopen("/dev/urandom", "r"));"#);
    desk.write("t/1.in", "1\n5\n")
        .run("test a.c t --ref ref.c")
        .exits(2)
        .says("the reference ref.c gives different answers");
}

#[test]
fn a_reference_that_depends_on_the_order_of_a_set_is_unsteady() {
    let desk = Desk::new();
    desk.c("a.c", r#"puts("abcdefgh");"#)
        .write("ref.py", "print(''.join(set('abcdefgh')))\n");
    desk.run("stress a.c --ref ref.py --spec 'n: 1..9'")
        .exits(2)
        .says("the reference ref.py gives different answers");
}

#[test]
fn answers_that_count_up_are_leaked_state_and_not_case_numbers() {
    let tests = |twist| {
        format!(
            r#"int t; scanf("%d", &t); while (t--) {{ {} }}"#,
            sum(twist)
        )
    };
    let desk = Desk::new();
    desk.c("a.c", &tests(""))
        .c("ref.c", &tests("static long long all; s = all += s;"));
    desk.run("stress a.c --ref ref.c --spec 't: 1..99; repeat t { n: 1..9; ints(n, 1..9) }'")
        .exits(2)
        .says("the reference ref.c keeps state");
}

#[test]
fn a_reference_as_slow_as_the_solution_is_pointed_out() {
    let hang = "while (m > 999) s = *(volatile long long *)&s;";
    desk(hang, &format!("{hang};"))
        .run(&format!(
            "hack a.c --ref ref.c {ARRAY} --time-limit 200ms --runs 60 --seed 1"
        ))
        .exits(0)
        .says("the reference is over the limit too");
}

#[test]
fn a_failure_is_shown_wherever_it_cannot_be_saved() {
    let desk = desk("s += n == 2;", "");
    let stress = format!("stress a.c --ref ref.c {ARRAY} --json");
    desk.write("hackwood-failures", "not a folder");
    assert_eq!(desk.saved(&desk.run(&stress).exits(1).json()), "2\n1 1\n");
    let report = desk
        .run(&format!("{stress} --out hackwood-failures/a.in"))
        .exits(2)
        .json();
    assert_eq!(
        report["solutions"][0]["failure"]["evidence"]["input"]["text"],
        "2\n1 1\n"
    );
    assert!(
        report["error"]
            .as_str()
            .unwrap()
            .contains("hackwood-failures/a.in")
    );
}

#[test]
fn each_broken_solution_gets_its_generator() {
    let desk = desk("s += n == 2;", "");
    desk.c("b.c", &sum("s += n == 3;"));
    let report = desk
        .run(&format!(
            "hack a.c b.c --ref ref.c {ARRAY} --emit-generator g.cpp --json"
        ))
        .exits(0)
        .json();
    for solution in report["solutions"].as_array().unwrap() {
        let failure = &solution["failure"];
        let printed = desk
            .shell(&format!("g++ {} -o g && ./g", failure["generator"]))
            .stdout;
        assert_eq!(printed, desk.saved(failure));
    }
}

#[test]
fn a_packages_arguments_for_validators_and_comparison_hold_in_every_command() {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: p\n",
    )
    .write("p/generators/input.spec", "n: 1..1000")
    .write("p/data/secret/g/1.in", "3\n")
    .write("p/data/secret/g/1.ans", "3\n")
    .write(
        "p/data/secret/g/test_group.yaml",
        "input_validator_args:\n  v: ['10']\noutput_validator_args: [float_tolerance, '1e-6']\n",
    )
    .c(
        "p/input_validators/v.c",
        r#"int n; scanf("%d", &n); return n <= (argc > 1 ? atoi(argv[1]) : 1000) ? 42 : 43;"#,
    )
    .c(
        "p/submissions/accepted/a.c",
        r#"int n; scanf("%d", &n); printf("%d\n", n);"#,
    )
    .c(
        "b.c",
        r#"int n; scanf("%d", &n); printf("%d.0000001\n", n > 10 ? 0 : n);"#,
    )
    .write("500.in", "500\n")
    .write("5.in", "5\n");
    for (command, code) in [
        ("verify p", 0),
        ("test -p p b.c", 0),
        ("test -p p b.c 5.in p/data/secret/g/1.in", 0),
        ("stress -p p b.c --runs 30", 0),
        ("hack -p p b.c --runs 30", 1),
        ("shrink -p p b.c 5.in", 1),
        ("shrink -p p b.c 500.in", 2),
        ("validate -p p 5.in", 0),
        ("validate -p p 500.in", 1),
    ] {
        desk.run(command).exits(code);
    }
}
