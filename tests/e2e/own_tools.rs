//! A user's own generator, validator, checker and interactor, in both protocols.

use crate::desk::{Desk, has};
use crate::stressing::{ARRAY, desk};

const GENERATOR: &str = r#"srand(atoi(argv[1])); int n = 5 + rand() % 5; printf("%d\n", n); for (int i = 1; i <= n; i++) printf("%d%c", 1 + rand() % 50, i < n ? ' ' : '\n');"#;

#[test]
fn a_generators_failure_is_shrunk_by_the_spec() {
    let desk = desk("s += m == 50;", "");
    let report = desk
        .c("gen.c", GENERATOR)
        .run(&format!(
            "stress a.c --ref ref.c --gen gen.c {ARRAY} --seed 1 --json"
        ))
        .exits(1)
        .json();
    assert_eq!(desk.saved(&report), "1\n50\n");
}

#[test]
fn a_generator_that_ignores_its_seed_is_pointed_out() {
    desk("", "")
        .c("gen.c", r#"puts("1\n5");"#)
        .run("stress a.c --ref ref.c --gen gen.c --runs 40")
        .exits(0)
        .says("same input");
}

#[test]
fn a_generator_that_crashes_or_breaks_the_spec_is_blamed() {
    let desk = desk("", "");
    desk.c("gen.c", "abort();")
        .run("stress a.c --ref ref.c --gen gen.c")
        .exits(2)
        .says("the generator gen.c");
    desk.c("gen.c", r#"puts("2\n5");"#)
        .run(&format!("stress a.c --ref ref.c --gen gen.c {ARRAY}"))
        .exits(2)
        .says("the generator gen.c")
        .says("the input is in");
}

#[test]
fn a_validator_keeps_illegal_inputs_from_the_solution_and_the_shrinker() {
    let desk = desk("s += n % 2 || n > 5;", "");
    for (protocol, legal, illegal) in [("testlib", 0, 3), ("kattis", 42, 43)] {
        desk.c(
            "even.c",
            &format!(r#"int n; scanf("%d", &n); return n % 2 ? {illegal} : {legal};"#),
        );
        let report = desk.run(&format!("stress a.c --ref ref.c {ARRAY} --validator even.c --protocol {protocol} --runs 9000 --json")).exits(1).json();
        assert_eq!(desk.saved(&report), "6\n1 1 1 1 1 1\n");
    }
}

#[test]
fn a_validator_that_rejects_everything_is_no_pass() {
    desk("", "")
        .c("no.c", "return 3;")
        .run(&format!("stress a.c --ref ref.c {ARRAY} --validator no.c"))
        .exits(2)
        .says("never run");
}

/// A desk whose one test asks for any divisor of 12, with a solution that prints `output`.
fn divisors(output: &str) -> Desk {
    let desk = Desk::new();
    desk.write("test/1.in", "12\n")
        .write("test/1.ans", "2\n")
        .c("a.c", &format!(r#"puts("{output}");"#));
    let read = r#"int n, d = 0; fscanf(fopen(argv[1], "r"), "%d", &n);"#;
    desk.c("testlib.c", &format!(r#"{read} fscanf(fopen(argv[2], "r"), "%d", &d); if (!d || n % d) return fputs("wrong answer no divisor", stderr), 1;"#));
    desk.c("kattis.c", &format!(r#"{read} scanf("%d", &d); if (d && n % d == 0) return 42; char f[99]; sprintf(f, "%sjudgemessage.txt", argv[3]); fputs("no divisor", fopen(f, "w")); return 43;"#));
    desk
}

#[test]
fn a_checker_accepts_any_right_output_and_its_message_is_shown() {
    for flags in [
        "--checker testlib.c",
        "--checker kattis.c --protocol kattis",
    ] {
        divisors("4").run(&format!("test a.c {flags}")).exits(0);
        divisors("5")
            .run(&format!("test a.c {flags}"))
            .exits(1)
            .says("no divisor");
    }
}

#[test]
fn a_checker_finds_failures_with_no_reference() {
    let desk = divisors("2");
    let report = desk
        .run("stress a.c --spec 'n: 2..1000' --checker testlib.c --json")
        .exits(1)
        .json();
    assert_eq!(desk.saved(&report), "3\n");
}

#[test]
fn a_checkers_own_failure_is_never_a_verdict() {
    let desk = divisors("4");
    for body in [
        "abort();",
        r#"fputs("FAIL bad answer", stderr); return 3;"#,
        "return 99;",
    ] {
        desk.c("broken.c", body)
            .run("test a.c --checker broken.c")
            .exits(2)
            .says("the checker broken.c")
            .says("the input is in");
    }
    desk.run("test a.c --checker kattis.c").exits(2);
    desk.run("test a.c --checker testlib.c --protocol kattis")
        .exits(2)
        .says("not 42 (accept) or 43");
    if has(&["python3"]) {
        desk.write("broken.py", "1 / 0")
            .run("test a.c --checker broken.py")
            .exits(2)
            .says("ZeroDivisionError");
    }
}

#[test]
fn an_interactive_solution_is_stressed_and_shrunk() {
    let desk = Desk::new();
    let guess = |high| {
        format!(
            r#"int lo = 1, hi = {high}; for (char r; lo <= hi;) {{ int m = (lo + hi) / 2; printf("%d\n", m); fflush(stdout); if (scanf(" %c", &r) != 1 || r == '=') break; if (r == '<') hi = m - 1; else lo = m + 1; }}"#
        )
    };
    desk.c("right.c", &guess(100)).c("wrong.c", &guess(63));
    for (protocol, right, wrong) in [("testlib", 0, 1), ("kattis", 42, 43)] {
        desk.c("host.c", &format!(r#"int x, g; fscanf(fopen(argv[1], "r"), "%d", &x); for (int i = 0; i < 7 && scanf("%d", &g) == 1; i++) {{ puts(x < g ? "<" : x > g ? ">" : "="); fflush(stdout); if (x == g) return {right}; }} return {wrong};"#));
        let flags =
            format!("--spec 'x: 1..100' --interactor host.c --protocol {protocol} --runs 100");
        desk.run(&format!("stress right.c {flags}")).exits(0);
        assert_eq!(
            desk.saved(
                &desk
                    .run(&format!("stress wrong.c {flags} --json"))
                    .exits(1)
                    .json()
            ),
            "64\n"
        );
    }
}

#[test]
fn an_interactive_failure_shows_the_dialogue_and_a_crash_is_the_solutions() {
    let desk = Desk::new();
    desk.write("test/1.in", "1\n")
        .c("host.c", r#"int x; puts("5 6"); fflush(stdout); if (scanf("%d", &x) != 1) abort(); return x != 11;"#)
        .c("a.c", r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a * b);"#)
        .c("crash.c", "extern int usleep(unsigned); fclose(stdout); usleep(100000); return 9;");
    let ran = desk.run("test a.c --interactor host.c --json");
    assert_eq!(
        ran.exits(1).json()["tests"][0]["evidence"]["dialogue"]["text"],
        "< 5 6\n> 30\n"
    );
    desk.run("test crash.c --interactor host.c")
        .exits(1)
        .says("exit code 9");
}
