//! A spec's groups in a package: the plan, `--group`, leaks, and the export of points.

use crate::desk::{Desk, has};
use crate::packages::{NEW_FORMAT, column, prints};

const SPEC: &str =
    "n: 1..100\ngroup a { require n <= 9 }\ngroup b { require n <= 50 }\ngroup c {}\n";
const PLAN: &str = "a/1 --set n=1\na/9 --set n=9\nb/50 --set n=50\nc/100 --set n=100\n";

/// Accepts a number up to its last argument, which is 100 if there is none.
const VALIDATOR: &str = r#"int n; return scanf("%d", &n) == 1 && n >= 1 && n <= (argc > 1 ? atoi(argv[argc - 1]) : 100) ? 42 : 43;"#;

/// The package `p`, which asks for twice a number, with groups of 20, 30 and 50 points.
fn subtasks(plan: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", format!("{NEW_FORMAT}type: scoring\n"))
        .write("p/generators/input.spec", SPEC)
        .write("p/generators/plan.txt", plan)
        .write("p/data/sample/1.in", "30\n")
        .write("p/data/sample/1.ans", "60\n")
        .c("p/submissions/accepted/a.c", &prints("2 * n"));
    for (group, points) in [("a", 20), ("b", 30), ("c", 50)] {
        desk.write(
            &format!("p/data/secret/{group}/test_group.yaml"),
            format!("max_score: {points}\n"),
        );
    }
    desk
}

fn with_validator(desk: &Desk) {
    desk.c("p/input_validators/v.c", VALIDATOR);
    for (group, points, most) in [("a", 20, 9), ("b", 30, 50)] {
        let settings = format!("max_score: {points}\ninput_validator_args: [\"{most}\"]\n");
        desk.write(&format!("p/data/secret/{group}/test_group.yaml"), settings);
    }
}

#[test]
fn a_group_binds_its_own_tests_and_those_that_it_includes() {
    let desk = subtasks(
        "a/1 --set n=1\na/any --seed 1\nb/50 --set n=50\nc/100 --set n=100\nc includes a\na includes sample\n",
    );
    let report = desk.run("verify p --json").exits(1).json();
    let problem = &report["problems"][0];
    let findings = column(&problem["findings"], "text");
    assert!(findings[0].starts_with("secret/a/sample-1 is illegal: outside the group a"));
    assert!(
        findings.contains(&"no test of secret/a has n = 9".into()),
        "{findings:?}"
    );
    assert!(!findings[1..].iter().any(|text| text.contains("illegal")));
    let [names, hashes] = ["name", "input_hash"].map(|key| column(&problem["tests"], key));
    let hash = |name: &str| &hashes[names.iter().position(|own| own == name).unwrap()];
    assert_eq!(hash("secret/c/a-any"), hash("secret/a/any"));
    desk.run("validate -p p p/data/sample/1.in")
        .exits(1)
        .says("as secret/a/sample-1");
    desk.run("export p out")
        .exits(2)
        .says("secret/a/sample-1 is illegal");
}

#[test]
fn a_search_in_a_group_takes_its_validator_arguments() {
    let desk = subtasks(PLAN);
    with_validator(&desk);
    desk.write("p/generators/input.spec", "n: 1..100\n")
        .c("b.c", &prints("2 * n + (n > 50)"));
    desk.run("stress b.c -p p --group b --runs 100")
        .exits(0)
        .says("in the group b");
    desk.run("stress b.c -p p --group c --runs 100")
        .exits(1)
        .says("-p p --group c");
    desk.run("stress b.c -p p --group d")
        .exits(2)
        .says("a, b, c");
}

#[test]
fn a_leak_is_mended_in_each_group_that_gives_too_much() {
    let desk = subtasks(&format!("{PLAN}b includes a\n"));
    desk.c(
        "p/submissions/partially_accepted/b.c",
        &prints("2 * n + (n % 40 == 37)"),
    )
    .write(
        "p/submissions/submissions.yaml",
        "partially_accepted/b.c: {score: 20}\n",
    );
    let report = desk
        .run("verify p --strengthen --budget 60s --json")
        .exits(0)
        .json();
    let problem = &report["problems"][0];
    let added = column(&problem["added"], "test");
    assert_eq!(
        Vec::from_iter(added.iter().map(|test| &test[..9])),
        ["secret/c/", "secret/b/"]
    );
    assert_eq!(desk.read(&format!("p/data/{}.in", added[1])), "37\n");
    assert_eq!(problem["submissions"][1]["score"], 20.0);
}

#[test]
fn without_a_spec_the_plans_generators_find_a_leak() {
    let desk = subtasks("a/1 gen 1\nb/1 gen.c 48\nc/1 gen 98\n");
    with_validator(&desk);
    std::fs::remove_file(desk.path("p/generators/input.spec")).unwrap();
    desk.c(
        "p/generators/gen.c",
        r#"printf("%d\n", 1 + atoi(argv[argc - 1]) % 100);"#,
    )
    .c(
        "p/submissions/wrong_answer/b.c",
        &prints("2 * n + (n == 42 || n == 60)"),
    )
    .write(
        "p/submissions/submissions.yaml",
        "wrong_answer/b.c: {secret/b: {required: [WA]}}\n",
    );
    let report = desk
        .run("verify p --strengthen --budget 60s --json")
        .exits(0)
        .json();
    let added = column(&report["problems"][0]["added"], "test");
    assert!(added.len() == 1 && added[0].starts_with("secret/b/"));
    assert_eq!(desk.read(&format!("p/data/{}.in", added[0])), "42\n");
}

#[test]
fn a_new_package_with_subtasks_is_sound() {
    if !has(&["python3", "pypy3"]) {
        return;
    }
    let desk = Desk::new();
    desk.run("new p --subtasks").exits(0);
    let report = desk.run("verify p --strict --json").exits(0).json();
    assert_eq!(
        column(&report["problems"][0]["submissions"], "score"),
        ["100.0", "30.0", "0.0"]
    );
}

#[test]
fn an_export_carries_points_arguments_and_the_time_limit() {
    let desk = subtasks(&format!("{PLAN}b includes a\n"));
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\n",
    )
    .write(
        "p/data/secret/c/test_group.yaml",
        "max_score: 50\nrequire_pass: secret/b\n",
    )
    .write(
        "p/data/secret/b/50.yaml",
        "output_validator_args: [float_tolerance, '1e-6']\n",
    )
    .c("p/submissions/rejected/b.c", &prints("n == 50 ? 0 : 2 * n"));
    desk.run("export p out")
        .exits(0)
        .says("becomes partially_accepted/b.c");
    for (file, text) in [
        ("problem.yaml", "time_limit: 1"),
        ("data/secret/testdata.yaml", "sum 3:2"),
        ("data/secret/b/testdata.yaml", "accept_score: 30"),
        ("data/secret/b/50/testdata.yaml", "float_tolerance 1e-6"),
        ("data/secret/a/testdata.yaml", "spec_group=a"),
    ] {
        assert!(desk.read(&format!("out/{file}")).contains(text), "{file}");
    }
    assert!(desk.path("out/data/secret/b/a-9.in").is_symlink());
    let report = desk.run("verify out --json").exits(0).json();
    assert_eq!(
        column(&report["problems"][0]["submissions"], "score"),
        ["100.0", "20.0"]
    );
    if has(&["python3"]) {
        let validate = "python3 out/input_validators/from_spec.py < out/data/sample/1.in";
        desk.shell(&format!("{validate} spec_group=a")).exits(43);
        desk.shell(&format!("{validate} spec_group=b")).exits(42);
        desk.shell("echo AC 20 WA 0 AC 50 | python3 out/graders/subtasks.py sum 3:2")
            .says("AC 20.0");
    }
}

#[test]
fn a_contest_is_exported_as_far_as_it_can_be() {
    let desk = subtasks(PLAN);
    desk.c("p/submissions/wrong_answer/b.c", &prints("2 * n"))
        .write("broken/problem.yaml", "type: unknown\n");
    desk.run("export . out")
        .exits(2)
        .says("broken: ")
        .says("p does not verify: wrong_answer/b.c");
    assert_eq!(desk.read("out/p/data/secret/c/100.ans"), "200\n");
}
