//! `shrink`, on a user's own file.

use crate::desk::Desk;
use crate::stressing::{ARRAY, desk, sum};

#[test]
fn a_hundred_thousand_vertices_shrink_to_the_three_that_matter() {
    let desk = Desk::new();
    let read = r#"static int d[200001]; int n, u, v, m = 0; scanf("%d", &n); while (--n) scanf("%d %d", &u, &v), m = ++d[u] > m ? d[u] : m, m = ++d[v] > m ? d[v] : m;"#;
    desk.c("ref.c", &format!(r#"{read} printf("%d\n", m);"#))
        .c("a.c", &format!(r#"{read} printf("%d\n", m > 0);"#));
    desk.write("input.spec", "n: 1..2e5; tree(n)")
        .run("gen --spec input.spec --set n=100000 --seed 1 --out big.in")
        .exits(0);
    let before = desk.read("big.in");
    desk.run("shrink a.c big.in --ref ref.c --spec input.spec --out small.in")
        .exits(0)
        .says("smallest");
    assert!(["3\n1 2\n1 3\n", "3\n1 2\n2 3\n"].contains(&desk.read("small.in").as_str()));
    assert_eq!(desk.read("big.in"), before);
}

#[test]
fn stale_state_bug_keeps_both_tests_and_is_named() {
    let desk = Desk::new();
    let tests = |twist| {
        format!(
            r#"int t; long long stale = 0; scanf("%d", &t); while (t--) {{ {} }}"#,
            sum(twist)
        )
    };
    desk.c("ref.c", &tests(""))
        .c("a.c", &tests("s += stale; stale = n > 1;"));
    desk.write("big.in", "4\n1\n9\n3\n5 6 7\n2\n8 8\n1\n4\n");
    desk.run("shrink a.c big.in --ref ref.c --spec 't: 1..9; repeat t { n: 1..9; ints(n, 1..9) }' --out small.in").exits(0).says("state leaks between tests");
    assert_eq!(desk.read("small.in"), "2\n2\n1 1\n1\n1\n");
}

#[test]
fn an_input_that_passes_or_is_illegal_is_not_shrunk() {
    let desk = desk("s += n > 5;", "");
    desk.write("fine.in", "1\n1\n")
        .run(&format!("shrink a.c fine.in --ref ref.c {ARRAY}"))
        .exits(1)
        .says("nothing to shrink");
    desk.write("short.in", "7\n1\n")
        .run(&format!("shrink a.c short.in --ref ref.c {ARRAY}"))
        .exits(2)
        .says("short.in is not a legal input");
}

#[test]
fn with_no_spec_lines_and_tokens_go_with_a_warning_or_under_the_validator() {
    let desk = Desk::new();
    let count = |test| {
        format!(r#"int x, c = 0; while (scanf("%d", &x) == 1) c += {test}; printf("%d\n", c);"#)
    };
    desk.c("ref.c", &count("1"))
        .c("a.c", &count("x != 7"))
        .write("big.in", "1 2 3\n4 7 5\n6\n");
    desk.run("shrink a.c big.in --ref ref.c --out small.in")
        .exits(0)
        .says("may be illegal");
    assert_eq!(desk.read("small.in"), "7\n");

    desk.c(
        "two.c",
        r#"int x, c = 0; while (scanf("%d", &x) == 1) c++; return c < 2 ? 3 : 0;"#,
    );
    let ran = desk.run("shrink a.c big.in --ref ref.c --validator two.c --out small.in");
    assert!(!ran.exits(0).stdout.contains("may be illegal"));
    assert_eq!(desk.read("small.in").split_whitespace().count(), 2);
}
