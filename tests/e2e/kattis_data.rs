//! A Kattis package's tests and validators: `generators.yaml`, what is missing, and the warnings.

use std::os::unix::fs::symlink;

use crate::desk::Desk;
use crate::packages::{NEW_FORMAT, column, doubling, prints};

/// Accepts one number without leading zeros and a line end, up to its last argument if that is one.
const STRICT: &str = r#"
    int n, first = ungetc(getchar(), stdin), most = argc > 1 ? atoi(argv[argc - 1]) : 0;
    if (first < '1' || first > '9' || scanf("%d", &n) != 1 || (most && n > most)) return 43;
    return getchar() == '\n' && getchar() == EOF ? 42 : 43;"#;

fn validated() -> Desk {
    let desk = doubling(NEW_FORMAT);
    desk.c("p/input_validators/v.c", STRICT);
    desk
}

#[test]
fn strict_needs_a_strict_validator_and_no_spec() {
    let desk = doubling(NEW_FORMAT);
    desk.run("verify p").exits(0).says("no input validator");
    desk.c("p/input_validators/v.c", "return 42;")
        .write("p/data/secret/2.in", "2 \n")
        .run("verify p")
        .says("no input validator rejects garbage")
        .says("warning: secret/2 has stray blanks");
    validated().run("verify p --strict").exits(0);
}

#[test]
fn tests_that_a_script_makes_are_a_gap_that_names_it() {
    let desk = validated();
    desk.write("p/data/generator.sh", "touch ran\n");
    desk.run("verify p").exits(0);
    symlink("../gone.in", desk.path("p/data/secret/g/4.in")).unwrap();
    desk.run("verify p")
        .exits(1)
        .says("a link leads nowhere from data/secret/g/4.in; data/generator.sh seems");
    desk.shell("rm -r p/data/secret && hackwood verify p")
        .exits(1)
        .says("no secret tests; data/generator.sh seems");
    desk.shell("rm p/data/generator.sh && hackwood verify p")
        .exits(0)
        .says("warning: the package has no secret tests");
}

#[test]
fn a_test_in_a_language_that_is_not_installed_is_a_gap() {
    let desk = validated();
    desk.write("p/generators/g.cob", "STOP RUN.\n").write(
        "p/generators/generators.yaml",
        "data: {secret: {data: {a: g.cob, b: {copy: gone}}}}",
    );
    desk.run("verify p")
        .exits(1)
        .says("some tests are not made, as p/generators/g.cob cannot be run")
        .says(
            "secret/b of generators/generators.yaml cannot be made: there is no generators/gone.in",
        );
}

const LIST: &str = "
solution: /generators/solve.c
generators: {write: [write.c, two.c]}
data:
  sample:
    data: {'1': {in: '1'}}
  secret:
    data:
      - small:
          test_group.yaml: {input_validator_args: ['8']}
          include: [sample]
          data:
            - printed: {generate: 'print.c {count}', count: 7..=9}
            - written: write {name}
            - copied: {copy: manual/x}
            - stated: {in: '6', ans: '13'}
  invalid_input:
    data: {zero: print.c 0}
";

#[test]
fn generators_yaml_makes_its_tests_outside_the_package() {
    let desk = validated();
    let write = r#"void both(void); both();"#;
    let both = r#"#include <stdio.h>
        void both(void) { fputs("4\n", fopen("testcase.in", "w")); fputs("9\n", fopen("testcase.ans", "w")); }"#;
    desk.write("p/generators/generators.yaml", LIST)
        .c("p/generators/print.c", "puts(argv[1]);")
        .c("p/generators/write.c", write)
        .write("p/generators/two.c", both)
        .c("p/generators/solve.c", &prints("2 * n + (n == 8)"))
        .write("p/generators/manual/x.in", "5\n");
    let listing = || desk.shell("find p").stdout;
    desk.shell("rm -r p/data/secret").exits(0);
    let before = listing();
    let report = desk.run("verify p --json").exits(1).json();
    assert_eq!(listing(), before);

    let problem = &report["problems"][0];
    let results = problem["submissions"][0]["results"].as_array().unwrap();
    let verdicts = results
        .iter()
        .map(|cell| cell["verdict"].as_str().unwrap_or("-"));
    let names = column(&problem["tests"], "name").into_iter().zip(verdicts);
    assert_eq!(
        Vec::from_iter(names.map(|(name, verdict)| format!("{name} {verdict}"))),
        [
            "sample/1 AC",
            "secret/1-small/1 AC",
            "secret/1-small/1-printed-7 AC",
            "secret/1-small/2-printed-8 WA",
            "secret/1-small/3-printed-9 -",
            "secret/1-small/4-written WA",
            "secret/1-small/5-copied AC",
            "secret/1-small/6-stated WA",
        ]
    );
    let findings = column(&problem["findings"], "text").join("\n");
    assert!(findings.contains("3-printed-9 is illegal"), "{findings}");
    assert!(!findings.contains("invalid_input"), "{findings}");
}

#[test]
fn listed_tests_are_not_doubled_and_counted_copies_are_no_duplicates() {
    let desk = validated();
    let list = "data: {sample: {data: {1: {in: '1'}}}, secret: {data: [x: {in: '4'}, y: {in: '5', count: 2}]}}";
    desk.write("p/generators/generators.yaml", list)
        .write("p/data/secret/7-x.in", "4\n")
        .write("p/data/secret/7-x.ans", "8\n");
    symlink("gone.in", desk.path("p/data/secret/3-y-2.in")).unwrap();
    desk.run("verify p")
        .exits(0)
        .says("p: 7 tests")
        .says("data/secret/7-x.in is used for secret/1-x")
        .says("1 warning");
}

#[test]
fn an_answer_validator_sees_each_answer_and_its_input() {
    let desk = validated();
    let at_most_15 = r#"int n, a; fscanf(fopen(argv[1], "r"), "%d", &n); scanf("%d", &a);
        return n <= a && a <= 15 ? 42 : 43;"#;
    desk.c("p/answer_validators/a.c", at_most_15);
    for (name, answer) in [("low", "1\n"), ("fine", "4\n")] {
        desk.write(&format!("p/data/invalid_answer/{name}.in"), "2\n")
            .write(&format!("p/data/invalid_answer/{name}.ans"), answer);
    }
    desk.run("verify p")
        .exits(1)
        .says("fault: the answer of secret/10 is illegal")
        .says("fault: invalid_answer/fine is meant to have an illegal answer")
        .says("2 faults");
}

#[test]
fn a_tests_files_reach_the_solution_and_tell_equal_inputs_apart() {
    let desk = validated();
    let adds = r#"int k = 0; FILE *f = fopen("d/k", "r"); if (f) fscanf(f, "%d", &k);"#;
    desk.c(
        "p/submissions/accepted/a.c",
        &format!("{adds} {}", prints("2 * n + k")),
    )
    .write("p/data/secret/5.in", "2\n")
    .write("p/data/secret/5.files/d/k", "3\n")
    .write("p/data/secret/5.ans", "7\n");
    desk.run("verify p --strict").exits(0).says("5 tests");
}

#[test]
fn a_legacy_group_names_the_output_validator_that_judges_it() {
    let desk = doubling("validation: custom\n");
    let needs_flag = "return argc == 5 && *argv[4] == 'x' ? 42 : 43;";
    desk.c("p/output_validators/flag.c", needs_flag)
        .c("p/output_validators/never.c", "return 43;")
        .write(
            "p/data/testdata.yaml",
            "output_validator_flags: {name: flag, flags: x}",
        );
    desk.run("test p/submissions/accepted/a.c -p p")
        .says("flag.c accepts even garbage");
    desk.write(
        "p/data/testdata.yaml",
        "output_validator_flags: {name: other}",
    )
    .run("verify p")
    .exits(2)
    .says("no output validator named `other`");
}

#[test]
fn a_checker_may_accept_garbage_with_no_points() {
    let desk = doubling("type: scoring\nvalidation: custom score\n");
    let scores = r#"int n, a = 0; fscanf(fopen(argv[1], "r"), "%d", &n); scanf("%d", &a);
        fprintf(fopen("feedback/score.txt", "w"), "%d", a == 2 * n && scanf(" %c", argv[1]) != 1); return 42;"#;
    desk.c("p/output_validators/v.c", scores);
    let ran = desk.run("verify p");
    assert!(!ran.exits(0).stdout.contains("checker accepts"), "{ran:?}");
}

#[test]
fn an_interactors_secret_in_the_answer_tells_equal_inputs_apart() {
    let desk = doubling("validation: custom interactive\n");
    let asks = r#"int a, said; fscanf(fopen(argv[2], "r"), "%d", &a); printf("%d\n", a / 2); fflush(stdout);
        return scanf("%d", &said) == 1 && said == a ? 42 : 43;"#;
    desk.c("p/output_validators/v.c", asks)
        .write("p/data/secret/10.in", "2\n")
        .write("p/data/secret/3.in", "2\n")
        .write("p/data/secret/3.ans", "4\n");
    let ran = desk.run("verify p");
    ran.says("secret/3 has the same input as secret/2");
    assert_eq!(ran.stdout.matches("same input").count(), 1);
}
