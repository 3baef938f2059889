//! `hack`. Searches here are bounded by runs, so that a busy machine changes no result.

use crate::desk::{Desk, has};
use crate::stressing::{ARRAY, desk, sum};

/// Spins for as many steps as the square of n.
const QUADRATIC: &str = "for (volatile long i = 0; i < n * n; i++);";

#[test]
fn a_slow_solution_gets_tle_with_its_margin_and_recipe() {
    let desk = desk(
        "if (n > 1e5) for (volatile long i = 0; i < n * n; i++);",
        "",
    );
    let report = desk
        .run(&format!(
            "hack a.c --ref ref.c {ARRAY} --time-limit 300ms --runs 2000 --json"
        ))
        .exits(0)
        .json();
    let failure = &report["solutions"][0]["failure"];
    assert_eq!(
        (&report["verdict"], failure["margin"].as_f64()),
        (&"TLE".into(), Some(1.5))
    );
    let recipe = failure["recipe"].as_str().unwrap();
    assert!(desk.run(&format!("gen {ARRAY} --recipe '{recipe}'")).stdout == desk.saved(&report));
}

#[test]
#[ignore = "slow"]
fn a_right_solution_is_profiled_and_a_slow_reference_is_not_held_against_it() {
    let desk = desk("", QUADRATIC);
    let report = desk
        .run(&format!(
            "hack a.c --ref ref.c {ARRAY} --time-limit 1s --budget 5s --json"
        ))
        .exits(1)
        .json();
    assert_eq!(report["verdict"], "AC");
    assert!(report["input"].is_null());
    let report = desk
        .run("hack a.c --ref a.c --spec 'n: 1..2e4; ints(n, 1..9)' --runs 2500 --jobs 1 --json")
        .exits(1)
        .json();
    let solution = &report["solutions"][0];
    assert!(
        solution["slowest"]["recipe"].is_string() && solution["hungriest"]["memory_kib"].is_u64()
    );
    assert_eq!(solution["growth"]["length"], "n");
}

#[test]
#[ignore = "slow"]
fn a_large_failure_comes_with_a_generator_that_prints_one() {
    if !has(&["g++"]) {
        return;
    }
    let desk = desk("s += n > 150000 && m > 1000;", "");
    desk.run(&format!(
        "hack a.c --ref ref.c {ARRAY} --runs 2000 --jobs 1 --emit-generator gen.cpp"
    ))
    .exits(0);
    assert!(desk.read("gen.cpp").len() <= 64_000);
    desk.shell("g++ gen.cpp -o gen && ./gen > hack.in").exits(0);
    desk.run(&format!("validate hack.in {ARRAY}")).exits(0);
    desk.run("test a.c hack.in --ref ref.c").exits(1).says("WA");
}

#[test]
fn a_count_that_overflows_only_if_every_number_is_zero_is_found() {
    let desk = Desk::new();
    desk.c("a.c", r#"int n, k, a, zeros = 0; scanf("%d %d", &n, &k); while (scanf("%d", &a) == 1) zeros += a == k; puts(zeros > 65536 ? "bad" : "ok");"#);
    desk.run("hack a.c --ref 'echo ok' --spec 'n: 1..7e4, k: -1e9..1e9; ints(n, -2e9..2e9)' --budget 100s").exits(0).says("WA");
}

#[test]
fn a_folder_of_solutions_gets_a_row_each() {
    let desk = desk("", "");
    desk.c("room/1.c", &sum(""))
        .c("room/2.c", &sum("s = (int)s;"))
        .c("room/3.c", &sum("if (n == 2) abort();"))
        .c("room/4.c", "typo");
    desk.write("room/notes.txt", "");
    let report = desk
        .run(&format!(
            "hack room --ref ref.c {ARRAY} --max-size 50 --runs 600 --json"
        ))
        .exits(0)
        .json();
    let verdicts: Vec<_> = report["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["verdict"].as_str().unwrap())
        .collect();
    assert_eq!(verdicts, ["AC", "WA", "RE", "CE"]);
}

#[test]
fn with_no_reference_a_disagreement_blames_nobody() {
    let desk = desk("", "");
    desk.c("odd.c", &sum("s += n > 2;"));
    let report = desk
        .run(&format!(
            "hack a.c odd.c ref.c {ARRAY} --max-size 50 --runs 900 --json"
        ))
        .exits(1)
        .json();
    let found = &report["disagreements"][0];
    assert_eq!(desk.saved(found), "3\n1 1 1\n");
    assert_eq!(
        (&found["camps"][0][0], &found["camps"][1][0]),
        (&["a.c", "ref.c"].into(), &["odd.c"].into())
    );
}

#[test]
fn a_failure_that_comes_and_goes_is_called_flaky() {
    let desk = Desk::new();
    desk.c("ref.c", &sum("")).write(
        "a.c",
        format!(
            "#include <stdio.h>\n#include <sys/random.h>\nint main() {{ {} }}",
            sum("unsigned char r; getrandom(&r, 1, 0); s += r < 40;")
        ),
    );
    let report = desk
        .run(&format!(
            "hack a.c --ref ref.c {ARRAY} --max-size 5 --runs 300 --json"
        ))
        .exits(0)
        .json();
    assert_eq!(report["solutions"][0]["failure"]["flaky"], true);
}
