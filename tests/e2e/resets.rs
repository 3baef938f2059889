//! A reset run behaves as a fresh process does, or is repeated in another way.

use hackwood_checker::Start;

use crate::desk::{Desk, has, repository};
use crate::forks::Bench;

/// Runs each letter of a soak program, and after it one that only prints the state.
fn keeps_no_state(name: &str, undone: &str, abandoned: &str) {
    let path = repository("checker/examples/soak/programs").join(name);
    let mut bench = Bench::new(name, &std::fs::read_to_string(path).unwrap());
    let clean = bench.run(Start::Fresh, "a 1", &[]).stdout;
    for letter in undone.chars().chain(abandoned.chars()) {
        let input = format!("{letter} 1");
        let [fresh, quick] =
            [Start::Fresh, Start::Forked].map(|start| bench.run(start, &input, &[]));
        assert_eq!(
            (quick.exit, &quick.stdout),
            (fresh.exit, &fresh.stdout),
            "{letter}"
        );
        assert_eq!(quick.reset, undone.contains(letter), "{letter}");
        // Enough good runs that the abandoned ones do not end the resets.
        for _ in 0..if quick.reset { 1 } else { 20 } {
            let next = bench.run(Start::Forked, "a 1", &[]);
            assert_eq!((next.reset, &next.stdout), (true, &clean), "after {letter}");
        }
    }
}

#[test]
fn cpp_keeps_no_state() {
    if has(&["g++"]) {
        keeps_no_state("stateful.cpp", "bcdefghijklmnopq", "ACDFLPSH");
    }
}

#[test]
fn python_keeps_no_state() {
    if has(&["python3"]) {
        keeps_no_state("stateful.py", "bcdef", "AEFH");
    }
}

#[test]
fn java_keeps_no_state() {
    if has(&["javac"]) {
        keeps_no_state("Stateful.java", "bcdefgh", "AP");
    }
}

#[test]
fn a_program_that_is_often_abandoned_is_forked_from_then_on() {
    let source = "#include <stdio.h>\nint main() { if (getchar() == 'f') fopen(\"log\", \"w\"); }";
    let mut bench = Bench::new("a.c", source);
    let ways = ["", "f", "", "f", "f", ""].map(|input| bench.run(Start::Forked, input, &[]));
    assert!(ways.iter().all(|run| run.forked));
    assert_eq!(
        ways.map(|run| run.reset),
        [true, false, true, false, false, false]
    );
}

/// Only a reset worker has a descriptor with this number.
const IS_RESET: &str = "char all[144]; extern int fstat(); int is_reset = !fstat(200, all);";

#[test]
fn a_reset_can_neither_invent_a_bug_nor_hide_one() {
    let desk = Desk::new();
    desk.c(
        "invents.c",
        &format!("{IS_RESET} puts(is_reset ? \"bad\" : \"ok\");"),
    );
    desk.c(
        "hides.c",
        &format!(
            "{IS_RESET} int n; scanf(\"%d\", &n); puts(is_reset || n % 7 ? \"ok\" : \"bad\");"
        ),
    );
    let mut bench = Bench::new("a.c", &desk.read("invents.c"));
    let outputs: Vec<_> = (0..40)
        .map(|_| bench.run(Start::Forked, "", &[]).stdout)
        .collect();
    assert_eq!(
        (&outputs[0][..], &outputs[39][..]),
        (&b"bad\n"[..], &b"ok\n"[..])
    );
    let search = "--ref 'echo ok' --spec 'n: 1..1000' --runs 200 --seed 1";
    desk.run(&format!("stress invents.c {search}")).exits(0);
    desk.run(&format!("stress hides.c {search}"))
        .exits(1)
        .says("expected ok, got bad");
}
