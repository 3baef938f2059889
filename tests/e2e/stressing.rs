//! `stress` from a spec.

use std::process::{Command, Stdio};

use crate::desk::{Desk, HACKWOOD, Ran};

pub(crate) const ARRAY: &str = "--spec 'n: 1..2e5; ints(n, 1..1e9)'";

/// Reads an array, and prints its sum after `twist`, which sees `n`, `s` and the greatest value `m`.
pub(crate) fn sum(twist: &str) -> String {
    format!(
        r#"long long n, x, s = 0, m = 0; scanf("%lld", &n); for (int i = 0; i < n; i++) scanf("%lld", &x), s += x, m = x > m ? x : m; {twist} printf("%lld\n", s);"#
    )
}

pub(crate) fn desk(solution: &str, reference: &str) -> Desk {
    let desk = Desk::new();
    desk.c("a.c", &sum(solution)).c("ref.c", &sum(reference));
    desk
}

#[test]
fn a_pass_says_what_it_covered_and_counts_its_runs() {
    let report = desk("", "")
        .run(&format!("stress a.c --ref ref.c {ARRAY} --runs 500 --json"))
        .exits(0)
        .json();
    assert_eq!(
        (&report["verdict"], &report["runs"], &report["cases"]),
        (&"AC".into(), &500.into(), &500.into())
    );
    assert!(report["input"].is_null() && report["seconds"].is_f64());
    assert!(
        report["coverage"]
            .as_str()
            .unwrap()
            .contains("random inputs up to n = ")
    );
}

#[test]
fn an_overflow_is_found_from_the_real_bounds_and_its_replay_fails() {
    let desk = desk("s = (int)s;", "");
    let ran = desk.run(&format!("stress a.c --ref ref.c {ARRAY} --out bad.in"));
    assert!(desk.read("bad.in").starts_with("3\n"));
    let replay = ran
        .exits(1)
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("replay"))
        .unwrap();
    desk.shell(replay).exits(1).says("WA");
}

#[test]
fn the_same_seed_reports_the_same_failure_at_any_number_of_jobs() {
    let found = |jobs| {
        let desk = desk("s += n > 6 && s % 97 == 5;", "");
        let report = desk
            .run(&format!(
                "stress a.c --ref ref.c {ARRAY} --seed 11 --runs 20000 --jobs {jobs} --json"
            ))
            .exits(1)
            .json();
        (
            desk.saved(&report),
            report["solutions"][0]["failure"]["recipe"].clone(),
        )
    };
    assert_eq!(found(1), found(4));
}

#[test]
fn an_earlier_failure_is_tried_first_unless_the_problem_changed() {
    let desk = desk("s += n == 7;", "");
    desk.run(&format!("stress a.c --ref ref.c {ARRAY} --runs 9000"))
        .exits(1);
    desk.run(&format!("stress a.c --ref ref.c {ARRAY} --runs 1"))
        .exits(1)
        .says("an earlier failure");
    desk.run("stress a.c --ref ref.c --spec 'n: 1..9; ints(n, 1..1e9)' --runs 1")
        .exits(0);
}

#[test]
fn with_no_reference_a_crash_is_still_found() {
    let desk = desk("if (n > 3) abort();", "");
    let report = desk
        .run(&format!("stress a.c {ARRAY} --runs 5000 --json"))
        .exits(1)
        .json();
    assert_eq!(
        (&report["verdict"], desk.saved(&report).as_str()),
        (&"RE".into(), "4\n1 1 1 1\n")
    );
    desk.run(&format!("stress ref.c {ARRAY} --runs 20"))
        .exits(0)
        .says("only crashes and limits");
}

#[test]
fn a_hang_on_a_small_input_is_shrunk() {
    let desk = desk("for (volatile long i = 0; n > 2 && i < 1L << 36; i++);", "");
    let report = desk
        .run(&format!(
            "stress a.c --ref ref.c {ARRAY} --time-limit 100ms --runs 5000 --json"
        ))
        .exits(1)
        .json();
    assert_eq!(
        (&report["verdict"], &desk.saved(&report)[..2]),
        (&"TLE".into(), "3\n")
    );
}

#[test]
fn an_exponential_reference_caps_the_size_and_is_not_the_solutions_fault() {
    let desk = desk(
        "",
        "for (volatile long i = 0; i < 1L << (n > 12 ? 36 : 3 * n); i++);",
    );
    desk.run(&format!(
        "stress a.c --ref ref.c {ARRAY} --runs 400 --max-value 9 --seed 1"
    ))
    .exits(0)
    .says("is too slow above size");
}

#[test]
#[ignore = "slow"]
fn a_reference_that_is_slow_in_the_values_caps_the_values() {
    let desk = desk(
        "s += n == 11;",
        "for (volatile long i = 0; i < m * 20; i++);",
    );
    let report = desk
        .run(&format!(
            "stress a.c --ref ref.c {ARRAY} --runs 5000 --seed 1 --json"
        ))
        .exits(1)
        .json();
    assert!(desk.saved(&report).starts_with("11\n"));
}

#[test]
fn a_crashing_reference_is_blamed_with_the_input_saved() {
    let desk = desk("", "if (n == 3) abort();");
    let ran = desk.run(&format!(
        "stress a.c --ref ref.c {ARRAY} --runs 5000 --json"
    ));
    assert!(
        desk.saved(&ran.exits(2).says("the reference ref.c").json())
            .starts_with("3\n")
    );
}

#[test]
fn a_solution_that_does_not_compile_gets_ce() {
    let report = desk("typo", "")
        .run(&format!("stress a.c --ref ref.c {ARRAY} --json"))
        .exits(1)
        .json();
    assert_eq!(report["verdict"], "CE");
}

#[test]
fn many_tests_are_packed_into_each_run() {
    let desk = Desk::new();
    desk.c(
        "a.c",
        &format!(r#"int t; scanf("%d", &t); while (t--) {{ {} }}"#, sum("")),
    );
    let report = desk.run("stress a.c --ref a.c --spec 't: 1..1e4; repeat t { n: 1..100; ints(n, 1..100) }' --runs 150 --json").exits(0).json();
    assert!(report["cases"].as_u64().unwrap() > 20_000, "{report:#}");
}

#[test]
fn a_mistake_in_the_spec_is_shown_under_its_line() {
    desk("", "")
        .run("stress a.c --spec 'n: 1..9; tre(n)'")
        .exits(2)
        .says("n: 1..9; tre(n)")
        .says("^")
        .says("tree");
}

#[test]
fn shards_try_different_inputs_and_repeat_themselves() {
    let found = |shard: &str| {
        let report = desk("s += n > 20;", "")
            .run(&format!(
                "stress a.c --ref ref.c {ARRAY} --shard {shard} --runs 9000 --json"
            ))
            .exits(1)
            .json();
        report["solutions"][0]["failure"]["recipe"].clone()
    };
    let first = found("1/2");
    assert_eq!(first, found("1/2"));
    assert_ne!(first, found("2/2"));
}

#[test]
fn ctrl_c_gives_a_summary_and_saves_the_best_input_so_far() {
    let desk = desk("s += n > 3;", "");
    // The generator's input fails. Shrinking then meets an input on which the validator dawdles.
    desk.c("gen.c", r#"puts("6\n1 2 3 4 5 6");"#);
    desk.write("slow.c", r#"#include <stdio.h>
        #include <sys/prctl.h>
        #include <unistd.h>
        int main() { int n; scanf("%d", &n); if (n != 6) prctl(PR_SET_NAME, "hw-dawdles"), sleep(25); }"#);
    let arguments = shlex::split(&format!(
        "stress a.c --ref ref.c --gen gen.c --validator slow.c {ARRAY} --jobs 3"
    ))
    .unwrap();
    let child = desk
        .command(HACKWOOD)
        .args(arguments)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let dawdles = || {
        desk.shell("grep -lsx hw-dawdles /proc/[0-9]*/comm")
            .stdout
            .contains("proc")
    };
    assert!((0..3_000).any(|_| dawdles() || {
        std::thread::sleep(std::time::Duration::from_millis(20));
        false
    }));
    Ran::of(Command::new("bash").args(["-c", &format!("kill -INT {}", child.id())])).exits(0);
    let ran = Ran::from(child.wait_with_output().unwrap());
    let saved = ran
        .exits(130)
        .says("interrupted")
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("saved"))
        .unwrap();
    assert!(desk.read(saved.trim()).starts_with("6\n"));
    assert!(!dawdles());
}

#[test]
#[ignore = "slow"]
fn a_prefix_function_that_falls_back_to_zero_is_caught() {
    let count = |fallback| {
        format!(
            r#"static char s[999], p[999]; static int f[999]; int m, c = 0; scanf("%s %s", s, p); for (m = 0; p[m]; m++);
            for (int i = 1, k = 0; i < m; i++) {{ while (k && p[i] != p[k]) k = {fallback}; f[i] = k += p[i] == p[k]; }}
            for (int i = 0, j = 0; s[i]; i++) {{ while (j && s[i] != p[j]) j = f[j - 1]; j += s[i] == p[j]; if (j == m) c++, j = f[j - 1]; }}
            printf("%d\n", c);"#
        )
    };
    Desk::new()
        .c("ref.c", &count("f[k - 1]"))
        .c("a.c", &count("0"))
        .run(r#"stress a.c --ref ref.c --spec 's: string(1..500, "a-z"); string(1..len(s), "a-z")' --runs 40000 --seed 2"#)
        .exits(1);
}
