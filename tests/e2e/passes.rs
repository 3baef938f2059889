//! Multi-pass problems.

use crate::desk::Desk;
use crate::packages::{NEW_FORMAT, rows};

/// The first pass gets `1 n`, and gives a code other than n. The second gets `2 code`, and must give
/// n back. The validator keeps n in a folder within its feedback folder.
const VALIDATOR: &str = r#"
    int pass, n, said; char path[99];
    #define OPEN(name, mode) (sprintf(path, "%s%s", argv[3], name), fopen(path, mode))
    fscanf(fopen(argv[1], "r"), "%d %d", &pass, &n);
    if (argc > 4) printf("%d %d\n", pass, n), fflush(stdout);
    if (scanf("%d", &said) != 1) return 43;
    FILE *message = OPEN("judgemessage.txt", "a");
    fprintf(message, "got %d\n", said);
    if (pass == 2) return fscanf(OPEN("state/n", "r"), "%d", &n), said == n ? 42 : 43;
    if (said == n) return 43;
    int mkdir(const char *, unsigned);
    sprintf(path, "%sstate", argv[3]), mkdir(path, 0777);
    fprintf(OPEN("state/n", "w"), "%d", n);
    fprintf(OPEN("nextpass.in", "w"), "%d %d\n", said == 999 ? 1 : 2, said == 999 ? n : said);
    return 42;"#;

fn solution(first: &str, second: &str) -> String {
    format!(r#"int p, n; scanf("%d %d", &p, &n); printf("%d\n", p == 1 ? {first} : {second});"#)
}

fn package(kind: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", format!("{NEW_FORMAT}type: {kind}\n"))
        .c("p/output_validator/v.c", VALIDATOR)
        .write("p/generators/input.spec", "p: 1..1, n: 1..20\n")
        .c("p/submissions/accepted/a.c", &solution("n + 1", "n - 1"))
        .c(
            "p/submissions/wrong_answer/b.c",
            &solution("n + 1", "n - 1 + (n > 7)"),
        );
    for (name, n) in [("sample/1", 1), ("secret/2", 20)] {
        desk.write(&format!("p/data/{name}.in"), format!("1 {n}\n"))
            .write(&format!("p/data/{name}.ans"), "");
    }
    desk
}

#[test]
fn each_pass_is_judged_with_what_the_validator_kept() {
    for (kind, args) in [
        ("multi-pass", "[]"),
        ("[multi-pass, interactive]", "[talk]"),
    ] {
        let desk = package(kind);
        desk.write(
            "p/data/test_group.yaml",
            format!("output_validator_args: {args}"),
        );
        let report = desk.run("verify p --json").exits(0).json();
        assert_eq!(
            rows(&report),
            ["accepted/a.c AC true", "wrong_answer/b.c WA true"]
        );
        desk.run("test p/submissions/wrong_answer/b.c -p p")
            .exits(1)
            .says("pass 2: got 21")
            .says("< 2 21");
    }
}

#[test]
fn a_search_shrinks_a_failure_of_the_second_pass() {
    let desk = package("multi-pass");
    let ran = desk.run("stress p/submissions/wrong_answer/b.c -p p --json");
    assert_eq!(desk.saved(&ran.exits(1).json()), "1 7\n");
    desk.run("stress p/submissions/accepted/a.c -p p --runs 20")
        .exits(0);
}

#[test]
fn a_pass_too_many_is_the_validators_fault() {
    package("multi-pass")
        .c("endless.c", &solution("999", "0"))
        .run("test endless.c -p p")
        .exits(2)
        .says("asks for more than 2 passes");
}
