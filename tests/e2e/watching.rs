//! `--watch`.

use std::fs;

use crate::background::Background;
use crate::desk::Desk;

const IDLE: &str = "watching:";

fn printing(expression: &str) -> String {
    format!(r#"int n; scanf("%d", &n); printf("%d\n", {expression});"#)
}

/// Saves as many editors do, by renaming a new file over the old. No round sees half of it.
fn save(desk: &Desk, name: &str, write: impl for<'a> FnOnce(&'a Desk, &str) -> &'a Desk) {
    fs::rename(write(desk, ".draft").path(".draft"), desk.path(name)).unwrap();
}

fn save_c(desk: &Desk, name: &str, body: &str) {
    save(desk, name, |desk, draft| desk.c(draft, body));
}

fn save_text(desk: &Desk, name: &str, text: &str) {
    save(desk, name, |desk, draft| desk.write(draft, text));
}

#[test]
fn test_reruns_failures_first_and_outlives_every_mistake() {
    let desk = Desk::new();
    for (name, n) in [("one", 1), ("two", 2)] {
        desk.write(&format!("test/{name}.in"), format!("{n}\n"));
        desk.write(&format!("test/{name}.out"), format!("{}\n", 2 * n));
    }
    desk.c("a.c", &printing("n + 1"));
    // The page lands among the watched files.
    let mut watch = Background::start(&desk, "test a.c --watch --html test/report.html");
    let round = watch.until(IDLE);
    assert!(
        round.starts_with("one") && round.contains("1 of 2 tests passed"),
        "{round}"
    );

    save_c(&desk, "a.c", "not C");
    let round = watch.until(IDLE);
    assert!(
        round.contains("changed: a.c") && round.contains("does not compile"),
        "{round}"
    );

    save_c(&desk, "a.c", &printing("2"));
    let round = watch.until(IDLE);
    assert!(round.contains("still fails: two"), "{round}");
    assert!(
        round.find("\ntwo ").unwrap() < round.find("\none ").unwrap(),
        "{round}"
    );

    desk.c("a.c", &printing("2 * n"));
    watch.until("2 of 2 tests passed");
    watch.until(IDLE);

    save_text(&desk, "test/three.in", "3\n");
    assert!(watch.until(IDLE).contains("has no answer"));
    save_text(&desk, "test/three.out", "6\n");
    assert!(watch.until(IDLE).contains("3 of 3 tests passed"));
    assert!(desk.read("test/report.html").contains("passed 3 tests"));

    watch.interrupt();
    assert_eq!(watch.code(), Some(130));
}

#[test]
fn stress_follows_the_reference_and_the_spec_and_a_save_cuts_a_search_short() {
    let desk = Desk::new();
    desk.c("a.c", &printing("n"))
        .c("ref.c", &printing("n + (n > 7)"));
    desk.write("input.spec", "n: 1..");
    let arguments = "stress a.c --ref ref.c --spec input.spec --budget 1h --jobs 1 --watch";
    let mut watch = Background::start(&desk, arguments);
    assert!(watch.until(IDLE).contains("error:"));

    save_text(&desk, "input.spec", "n: 1..1e9");
    assert!(watch.until(IDLE).contains("expected 9, got 8"));

    save_c(&desk, "ref.c", &printing("n"));
    watch.until("changed: ref.c");
    save_c(&desk, "a.c", &printing("n + 2 * (n == 8)"));
    let round = watch.until(IDLE);
    assert!(
        round.contains("expected 8, got 10") && !round.contains("interrupted"),
        "{round}"
    );

    save_c(&desk, "a.c", &printing("n"));
    watch.until("changed: a.c");
    watch.interrupt();
    assert_eq!(watch.code(), Some(130));
}
