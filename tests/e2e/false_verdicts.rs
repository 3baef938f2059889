//! Ways in which a right solution could be blamed, or a claim be wider than what was tried.

use crate::desk::{Desk, has_sanitizers};
use crate::stressing::{ARRAY, desk, sum};

#[test]
fn a_reference_that_overruns_its_array_is_blamed_and_not_the_solution() {
    if !has_sanitizers() {
        return;
    }
    for length in [5, 20] {
        let overrun = format!(
            "static struct {{ long long a[{length}], after[99]; }} t; for (int i = 0; i < n && i < 99; i++) ((volatile long long *)t.a)[i] = 1, t.a[i] = 1; s += ((volatile long long *)t.after)[0];"
        );
        desk("", &overrun)
            .run(&format!(
                "stress a.c --ref ref.c {ARRAY} --runs 5000 --seed 1"
            ))
            .exits(2)
            .says("the reference ref.c")
            .says("out of bounds");
    }
}

#[test]
fn a_reference_that_overflows_is_pointed_out() {
    if !has_sanitizers() {
        return;
    }
    desk(
        "",
        "volatile int twice = m; twice = twice * 4; s += twice < 0;",
    )
    .run(&format!("stress a.c --ref ref.c {ARRAY} --seed 1"))
    .exits(1)
    .says("the reference may be the one at fault")
    .says("signed integer overflow");
}

#[test]
fn a_replay_asks_the_reference_as_it_is_now() {
    let desk = desk("", "s += n == 2;");
    let ran = desk.run(&format!("stress a.c --ref ref.c {ARRAY}"));
    let mut lines = ran.exits(1).stdout.lines();
    let replay = lines.find_map(|line| line.strip_prefix("replay")).unwrap();
    desk.shell(replay).exits(1);
    desk.c("ref.c", &sum("")).shell(replay).exits(0);
}

#[test]
fn a_crash_needs_no_answer_from_a_reference_that_cannot_give_one() {
    let desk = desk(
        "if (n > 1) abort();",
        "while (n > 2) s = *(volatile long long *)&s;",
    );
    desk.write("big.in", "3\n5 6 7\n");
    desk.run("test a.c big.in --ref ref.c")
        .exits(1)
        .says("SIGABRT");
    let shrink = format!("shrink a.c big.in --ref ref.c {ARRAY} --budget 4s --json");
    assert_eq!(desk.saved(&desk.run(&shrink).exits(0).json()), "2\n1 1\n");
    desk.c("a.c", &sum(""))
        .run(&shrink)
        .exits(2)
        .says("the reference cannot finish big.in");
}

#[test]
fn one_long_word_is_not_called_smallest_for_being_one_token() {
    let desk = Desk::new();
    desk.c("ref.c", r#"puts("0");"#).c(
        "a.c",
        r#"char s[200] = ""; scanf("%s", s); printf("%d\n", s[2] != 0);"#,
    );
    let ran = desk.run(r#"stress a.c --ref ref.c --spec 'string(1..100, "a-z")' --json"#);
    let report = ran.exits(1).json();
    assert_eq!(desk.saved(&report), "aaa\n");
    assert_eq!(report["solutions"][0]["failure"]["smallest"], false);
}

#[test]
fn a_bare_time_limit_that_may_be_milliseconds_is_refused() {
    desk("", "")
        .run("test a.c --time-limit 2000")
        .exits(2)
        .says("2000ms or 2000s");
}
