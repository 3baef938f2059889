//! Kattis packages and plain folders: what loads, what is named as unchecked, and what is refused.

use std::os::unix::fs::symlink;

use serde_json::Value;

use crate::desk::Desk;

pub(crate) const NEW_FORMAT: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 2\n";

/// The body of a program that reads a number `n` and prints this expression.
pub(crate) fn prints(expression: &str) -> String {
    format!(r#"int n; scanf("%d", &n); printf("%d\n", {expression});"#)
}

/// A desk with the package `p`, which asks for twice a number.
pub(crate) fn doubling(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", settings)
        .c("p/submissions/accepted/a.c", &prints("2 * n"));
    for (name, n) in [
        ("sample/1", 1),
        ("secret/10", 10),
        ("secret/2", 2),
        ("secret/g/3", 3),
    ] {
        desk.write(&format!("p/data/{name}.in"), format!("{n}\n"));
        desk.write(&format!("p/data/{name}.ans"), format!("{}\n", 2 * n));
    }
    desk
}

/// The value under `key` in each element of a list.
pub(crate) fn column(list: &Value, key: &str) -> Vec<String> {
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    };
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| text(&item[key]))
        .collect()
}

/// Each submission of the first problem, as `name verdict as_expected`.
pub(crate) fn rows(report: &Value) -> Vec<String> {
    let [names, verdicts, expected] = ["name", "verdict", "as_expected"]
        .map(|key| column(&report["problems"][0]["submissions"], key));
    (0..names.len())
        .map(|row| format!("{} {} {}", names[row], verdicts[row], expected[row]))
        .collect()
}

/// Each submission of the first problem, with its score in each subtask.
pub(crate) fn scores(report: &Value) -> Vec<(&str, Vec<f64>)> {
    let rows = report["problems"][0]["submissions"].as_array().unwrap();
    let of_groups = |row: &Value| {
        let groups = row["groups"].as_array().unwrap().iter();
        groups.map(|it| it["score"].as_f64().unwrap()).collect()
    };
    rows.iter()
        .map(|row| (row["name"].as_str().unwrap(), of_groups(row)))
        .collect()
}

#[test]
fn a_kattis_packages_tests_run_in_lexicographic_order() {
    let desk = doubling(NEW_FORMAT);
    desk.write("p/data/secret/-old.in", "x")
        .write("p/data/secret/.hidden.in", "x");
    let report = desk
        .run("test p/submissions/accepted/a.c -p p --json")
        .exits(0)
        .json();
    assert_eq!(
        column(&report["tests"], "name"),
        ["sample/1", "secret/10", "secret/2", "secret/g/3"]
    );
}

#[test]
fn validator_flags_are_inherited_by_groups_and_overridden_by_tests() {
    for (settings, file, loose, tight) in [
        (
            "",
            "testdata.yaml",
            "output_validator_flags: float_tolerance 1e-1",
            "output_validator_flags: ''",
        ),
        (
            NEW_FORMAT,
            "test_group.yaml",
            "output_validator_args: [float_tolerance, 1e-1]",
            "output_validator_args: []",
        ),
    ] {
        let desk = doubling(settings);
        desk.c(
            "near.c",
            r#"int n; scanf("%d", &n); printf("%f", 2 * n + 0.01);"#,
        );
        desk.write(&format!("p/data/secret/{file}"), loose)
            .write("p/data/secret/2.yaml", tight);
        let report = desk.run("test near.c -p p --json").exits(1).json();
        assert_eq!(
            column(&report["tests"], "verdict"),
            ["WA", "AC", "WA", "AC"],
            "{file}"
        );
    }
}

#[test]
fn each_input_validator_gets_the_arguments_meant_for_it() {
    let desk = doubling(NEW_FORMAT);
    let at_most = r#"int n; scanf("%d", &n); return argc == 2 && n > atoi(argv[1]) ? 43 : 42;"#;
    desk.c("p/input_validators/one.c", at_most)
        .c("p/input_validators/two.c", at_most);
    desk.write(
        "p/data/secret/test_group.yaml",
        "input_validator_args: {two: ['9']}",
    );
    desk.run("verify p")
        .exits(1)
        .says("secret/10 is illegal: rejected by p/input_validators/two.c")
        .says("1 fault");
}

#[test]
fn a_custom_validator_judges_in_either_version() {
    let any_multiple = r#"int n, m = 1; fscanf(fopen(argv[1], "r"), "%d", &n); return scanf("%d ", &m) == 1 && m % (n * atoi(argv[4])) == 0 && getchar() == EOF ? 42 : 43;"#;
    for (settings, checker) in [
        (
            "validation: custom\nvalidator_flags: 2",
            "output_validators/v/v.c",
        ),
        (NEW_FORMAT, "output_validator/v.c"),
    ] {
        let desk = doubling(settings);
        if settings == NEW_FORMAT {
            desk.write("p/data/test_group.yaml", "output_validator_args: ['2']");
        }
        desk.c(&format!("p/{checker}"), any_multiple);
        desk.c("p/submissions/accepted/b.c", &prints("4 * n"))
            .c("p/submissions/wrong_answer/c.c", &prints("3 * n"));
        let report = desk.run("verify p --json").exits(0).json();
        assert_eq!(
            rows(&report),
            [
                "accepted/a.c AC true",
                "accepted/b.c AC true",
                "wrong_answer/c.c WA true"
            ]
        );
    }
}

#[test]
fn a_stored_answer_that_the_validator_rejects_is_caught() {
    let desk = doubling(NEW_FORMAT);
    let twice = r#"int n, m = 1; fscanf(fopen(argv[1], "r"), "%d", &n); return scanf("%d ", &m) == 1 && m == 2 * n && getchar() == EOF ? 42 : 43;"#;
    desk.c("p/output_validator/v.c", twice)
        .write("p/data/secret/2.ans", "5\n");
    desk.run("verify p")
        .exits(0)
        .says("warning: the checker rejects the stored answer of secret/2");
    desk.write("p/data/sample/1.ans", "3\n")
        .run("verify p")
        .exits(1)
        .says("fault: the checker rejects the stored answer of sample/1");
    desk.write("p/data/sample/1.out", "2\n")
        .run("verify p")
        .exits(0);
}

#[test]
fn an_answer_that_no_accepted_submission_gives_is_doubted() {
    doubling(NEW_FORMAT)
        .write("p/data/sample/1.ans", "3\n")
        .run("verify p")
        .exits(1)
        .says("gets WA on sample/1, so its answer may be");
}

#[test]
fn a_misnamed_part_does_not_drop_out_in_silence() {
    let desk = doubling(NEW_FORMAT);
    desk.write("p/generators/plans.txt", "")
        .write("p/input_validator/v.py", "");
    desk.run("verify p --strict")
        .exits(1)
        .says("did you mean generators/plan.txt?")
        .says("did you mean input_validators?");
    desk.shell("cp -r p q && mv q/problem.yaml q/problem.yml && hackwood verify .")
        .exits(2)
        .says("q has data/ and submissions/");
}

#[test]
fn an_interactive_validator_talks_to_the_submissions() {
    let desk = doubling(&format!("{NEW_FORMAT}type: interactive\n"));
    let ask = r#"int n, m; fscanf(fopen(argv[1], "r"), "%d", &n); printf("%d\n", n); fflush(stdout); return scanf("%d", &m) == 1 && m == 2 * n ? 42 : 43;"#;
    desk.c("p/output_validator/ask.c", ask)
        .c("p/submissions/wrong_answer/c.c", &prints("3 * n"));
    assert_eq!(
        rows(&desk.run("verify p --json").exits(0).json()),
        ["accepted/a.c AC true", "wrong_answer/c.c WA true"]
    );
    desk.c(
        "p/output_validator/ask.c",
        r#"puts("1"); fflush(stdout); while (getchar() != EOF); return 42;"#,
    );
    desk.run("verify p")
        .exits(1)
        .says("the interactor accepts garbage");
}

#[test]
fn submissions_yaml_replaces_a_folders_rule_and_adds_rules_for_groups() {
    let desk = doubling(NEW_FORMAT);
    let crashes_on_3 = format!("{} if (n == 3) abort();", prints("n == 2 ? 0 : 2 * n"));
    for name in ["wrong_answer/x.c", "mixed/x.c", "mixed/y.c", "unknown/x.c"] {
        desk.c(&format!("p/submissions/{name}"), &crashes_on_3);
    }
    let rules = "wrong_answer: {permitted: [AC, WA, RTE]}\nmixed/{x,z}.c:\n  secret/g: {required: [RTE]}\n  sample: {permitted: [AC]}\nmixed/y*:\n  secret/g*: {required: [WA]}\n";
    desk.write("p/submissions/submissions.yaml", rules);
    let expected = [
        "accepted/a.c AC true",
        "mixed/x.c WA true",
        "mixed/y.c WA false",
        "unknown/x.c WA null",
        "wrong_answer/x.c WA true",
    ];
    assert_eq!(rows(&desk.run("verify p --json").exits(1).json()), expected);
}

#[test]
fn the_legacy_format_permits_what_the_later_one_does_not() {
    for (settings, code) in [("", 0), (NEW_FORMAT, 1)] {
        let desk = doubling(settings);
        desk.c(
            "p/submissions/run_time_error/x.c",
            &format!("{} if (n == 3) abort();", prints("n == 2 ? 0 : 2 * n")),
        );
        desk.c(
            "p/submissions/accepted/tagged.c",
            "/* @EXPECTED_RESULTS@: WRONG-ANSWER */",
        );
        let report = desk.run("verify p --json").exits(code).json();
        let kept = (code == 0).to_string();
        assert_eq!(
            column(&report["problems"][0]["submissions"], "as_expected"),
            ["true", &kept, &kept]
        );
    }
}

#[test]
fn constants_are_filled_into_programs() {
    let desk = doubling(&format!("{NEW_FORMAT}constants: {{factor: 2}}\n"));
    desk.c("p/submissions/accepted/b.c", &prints("{{factor}} * n"));
    assert_eq!(
        rows(&desk.run("verify p --json").exits(0).json()),
        ["accepted/a.c AC true", "accepted/b.c AC true"]
    );
}

#[test]
fn what_is_not_supported_is_named_and_counted() {
    let desk = doubling(&format!("{NEW_FORMAT}  time_limt: 9\ntype: scoring\n"));
    desk.write("p/input_validators/format.viva", "<n>;\n")
        .write("p/submissions/accepted/b.cob", "STOP RUN.\n");
    desk.write("p/submissions/accepted/a.out", b"\x7fELF")
        .write("p/generators/input.spec", "n: 1..10");
    let ran = desk.run("verify p");
    ran.exits(0).says("4 unchecked");
    for part in [
        "format.viva",
        "b.cob is not run",
        "a.out is a compiled file",
        "`time_limt`",
    ] {
        ran.says(part);
    }
    desk.run("verify p --strict").exits(1);
    desk.run("test p/submissions/accepted/a.c -p p")
        .exits(0)
        .says("unchecked: problem.yaml");
}

#[test]
fn a_submit_answer_problem_gives_no_verdict() {
    let desk = doubling(&format!("{NEW_FORMAT}type: [submit-answer]\n"));
    desk.run("test p/submissions/accepted/a.c -p p")
        .exits(2)
        .says("submit-answer problems are not supported");
    desk.run("verify p")
        .exits(1)
        .says("incomplete")
        .says("unchecked: submit-answer");
}

#[test]
fn a_mistake_in_a_package_is_named_with_its_place() {
    for (file, content, message) in [
        (
            "problem.yaml",
            "limits:\n  memory: lots\n",
            "line 2, column 11: `  memory: lots`",
        ),
        (
            "problem.yaml",
            "limits: {time_limit: -1}",
            "must be from 0.001",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2031-01",
            "`2031-01` is unknown",
        ),
        ("problem.yaml", "validation: custom", "needs a program"),
        (
            "generators/plan.txt",
            "# note\nbig --colour red\n",
            "line 2: unexpected argument '--colour'",
        ),
        (
            "generators/plan.txt",
            "a --max-value 5\nb --set m=5\n",
            "line 2: ",
        ),
        (
            "generators/plan.txt",
            "../up --seed 1\n",
            "line 1: a line starts with the test's name",
        ),
        (
            "generators/plan.txt",
            "2 --seed 1\n",
            "already a test named secret/2",
        ),
        (
            "data/secret/test_group.yaml",
            "output_validator_args: [float_tolerance]",
            "float_tolerance",
        ),
        (
            "submissions/submissions.yaml",
            "accepted: {permited: [AC]}",
            "`permited`",
        ),
    ] {
        let desk = doubling(NEW_FORMAT);
        desk.write("p/generators/input.spec", "n: 1..10")
            .write(&format!("p/{file}"), content);
        desk.run("verify p")
            .exits(2)
            .says(&format!("p/{file}"))
            .says(message);
    }
}

#[test]
fn settings_saved_on_windows_mean_the_same() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let desk = doubling("");
    desk.write("p/problem.yaml", utf16("limits:\n  time_limit: 7\n"))
        .write("p/generators/input.spec", utf16("n: 1..10\n"));
    desk.write("p/generators/plan.txt", utf16("x --set n=4\n"))
        .write("p/data/secret/2.in", utf16("2 \n"));
    desk.run("verify p")
        .exits(0)
        .says("5 tests, 1 submission, 7 s")
        .says("warning: secret/2 has line ends");
    desk.write("p/generators/plan.txt", "# sizes\rx --set n=4\r")
        .run("verify p")
        .says("5 tests");
}

#[test]
fn links_work_inside_a_package_and_never_lead_out_of_it() {
    let desk = doubling(NEW_FORMAT);
    desk.write("private.c", "private")
        .write("p/data/secret/4.in", "2\n");
    symlink("2.ans", desk.path("p/data/secret/4.ans")).unwrap();
    symlink(
        "../../../private.c",
        desk.path("p/submissions/accepted/b.c"),
    )
    .unwrap();
    let ran = desk.run("verify p --json");
    ran.exits(0).says("b.c links to a place outside");
    assert_eq!(rows(&ran.json()), ["accepted/a.c AC true"]);
    symlink("../../../private.c", desk.path("p/data/secret/5.in")).unwrap();
    desk.run("verify p")
        .exits(2)
        .says("5.in links to a place outside");
}

#[test]
fn a_plain_folder_is_a_package_of_tests_alone() {
    let desk = Desk::new();
    desk.write("t/1.in", "1\n")
        .write("t/1.out", "2\n")
        .write("t/deep/2.in", "2\n")
        .c("a.c", &prints("2 * n"));
    desk.run("test a.c -p t")
        .exits(2)
        .says("t/deep/2.in has no answer");
    desk.run("verify t").exits(1).says("deep/2 has no answer");
    desk.write("t/deep/2.a", "4\n")
        .run("test a.c -p t")
        .exits(0)
        .says("2 of 2 tests");
    desk.write("empty/notes.txt", "")
        .run("verify empty")
        .exits(2)
        .says("holds no tests");
}
