//! Subtasks and scores in Kattis packages, and what `verify` leaves out once a result is decided.

use serde_json::{Value, json};

use crate::desk::Desk;

const LEGACY: &str = "type: scoring\n";
const LATER: &str = "problem_format_version: 2025-09\ntype: scoring\n";
/// Reads the output, and gives half of the points for an odd one.
const HALVES: &str = r#"int n; char path[99]; if (scanf("%d", &n) != 1) return 43;
    sprintf(path, "%sscore_multiplier.txt", argv[3]);
    if (n % 2) fputs("0.5", fopen(path, "w"));
    return 42;"#;

/// A problem that asks for twice its input. Its groups hold 1 and 2, then 10 and 20, then 100.
fn package(settings: &str, groups: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        format!("{settings}limits: {{time_limit: 0.2}}\n"),
    );
    desk.write("p/generators/input.spec", "n: 1..100\n");
    for (group, n) in [
        ("sample", 1),
        ("secret/a", 1),
        ("secret/a", 2),
        ("secret/b", 10),
        ("secret/b", 20),
        ("secret/c", 100),
    ] {
        desk.write(&format!("p/data/{group}/{n}.in"), format!("{n}\n"));
        desk.write(&format!("p/data/{group}/{n}.ans"), format!("{}\n", 2 * n));
    }
    for (file, keys) in groups {
        desk.write(&format!("p/data/{file}.yaml"), format!("{{{keys}}}\n"));
    }
    submit(&desk, "accepted/right.c", "0", "");
    desk
}

/// A submission that is off by one where the condition holds.
fn submit(desk: &Desk, name: &str, wrong: &str, comment: &str) {
    let body =
        format!("int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n + ({wrong}));\n// {comment}\n");
    desk.c(&format!("p/submissions/{name}"), &body);
}

fn olympiad() -> Desk {
    package(
        LEGACY,
        &[
            (
                "testdata",
                "on_reject: continue, range: 0 100, grader_flags: ignore_sample",
            ),
            (
                "sample/testdata",
                "accept_score: 0, grader_flags: first_error",
            ),
            (
                "secret/testdata",
                "grader_flags: first_error accept_if_any_accepted",
            ),
            (
                "secret/a/testdata",
                "on_reject: break, accept_score: 20, grader_flags: min",
            ),
            (
                "secret/b/testdata",
                "on_reject: break, accept_score: '30', grader_flags: min",
            ),
            (
                "secret/c/testdata",
                "on_reject: break, accept_score: 50, grader_flags: min",
            ),
        ],
    )
}

/// Each submission's total, and then its score in each subtask.
fn scores(desk: &Desk, code: i32) -> Value {
    let report = desk.run("verify p --json").exits(code).json();
    let rows = report["problems"][0]["submissions"]
        .as_array()
        .unwrap()
        .iter();
    let of_row = |row: &Value| {
        let groups = row["groups"].as_array().unwrap().iter();
        let subtasks = groups.filter(|group| group["name"] != "sample");
        let all = [row].into_iter().chain(subtasks);
        Value::from_iter(all.map(|part| part["score"].as_f64().unwrap() as i64))
    };
    rows.map(of_row).collect()
}

#[test]
fn an_olympiad_problem_is_shown_by_subtask_and_held_to_its_expected_grades() {
    let desk = olympiad();
    submit(
        &desk,
        "partially_accepted/some.c",
        "n == 20",
        "@EXPECTED_GRADES@ AC WA AC",
    );
    submit(&desk, "wrong_answer/none.c", "1", "");
    assert_eq!(
        scores(&desk, 0),
        json!([[100, 20, 30, 50], [70, 20, 0, 50], [0, 0, 0, 0]])
    );
    let ran = desk.run("verify p --html p.html");
    ran.exits(0).says("AC 20      WA   AC 50           70");
    assert!(desk.read("p.html").contains("<b>AC</b> 50"));

    submit(
        &desk,
        "partially_accepted/some.c",
        "n == 20",
        "@EXPECTED_GRADES@ AC WA WA",
    );
    submit(&desk, "partially_accepted/right.c", "0", "");
    submit(&desk, "partially_accepted/none.c", "1", "");
    submit(&desk, "wrong_answer/some.c", "n == 20", "");
    desk.run("verify p")
        .exits(1)
        .says("some.c should get WA in secret/c, but gets AC with 50 points")
        .says("right.c should earn a part of the points, but earns all 100")
        .says("none.c should earn a part of the points, but earns none")
        .says("wrong_answer/some.c should get WA, but gets AC with 70 points");
}

#[test]
fn a_packages_own_grader_gives_the_scores_and_its_failure_is_no_verdict() {
    let desk = olympiad();
    desk.write(
        "p/data/secret/b/testdata.yaml",
        "grading: custom\ngrader_flags: 15\n",
    );
    desk.run("verify p")
        .exits(1)
        .says("exactly one program in graders/")
        .says("incomplete");
    let count = r#"char v[9]; double s, sum = 0; while (scanf("%s %lf", v, &s) == 2) sum += s;
        printf("AC %f\n", sum * atoi(argv[1]));"#;
    desk.c("p/graders/count.c", count);
    submit(&desk, "partially_accepted/some.c", "n == 20", "");
    assert_eq!(
        scores(&desk, 0),
        json!([[100, 20, 30, 50], [85, 20, 15, 50]])
    );
    desk.write(
        "p/data/secret/b/testdata.yaml",
        "grading: custom\ngrader_flags: 16\n",
    );
    desk.run("verify p")
        .exits(1)
        .says("earns 102 points in the problem, which may give at most 100");
    desk.c("p/graders/count.c", "");
    desk.run("verify p")
        .exits(2)
        .says("must print a verdict and a score");
}

#[test]
fn domjudge_gives_a_group_its_points_once() {
    let desk = package(
        LEGACY,
        &[
            ("secret/testdata", "on_reject: continue"),
            ("secret/a/testdata", "accept_score: 20"),
            ("secret/b/testdata", "accept_score: 30"),
            ("secret/c/testdata", "accept_score: 50"),
        ],
    );
    submit(&desk, "partial/some.c", "n == 20", "@EXPECTED_SCORE@: 70");
    assert_eq!(
        scores(&desk, 0),
        json!([[100, 20, 30, 50], [70, 20, 0, 50]])
    );
}

#[test]
fn the_later_format_sums_takes_minima_and_obeys_required_groups_also_in_parts() {
    let desk = package(
        LATER,
        &[
            ("secret/a/test_group", "max_score: 20"),
            (
                "secret/b/test_group",
                "max_score: 40, score_aggregation: sum",
            ),
            (
                "secret/c/test_group",
                "max_score: 40, score_aggregation: min, require_pass: secret/a",
            ),
        ],
    );
    submit(&desk, "rejected/some.c", "n == 20", "");
    submit(&desk, "rejected/two.c", "n == 2", "");
    assert_eq!(
        scores(&desk, 0),
        json!([[100, 20, 40, 40], [80, 20, 20, 40], [40, 0, 40, 0]])
    );
    let expected = "rejected/some.c: {score: [70, 80], secret/b: {score: 40}}\n";
    desk.write("p/submissions/submissions.yaml", expected);
    let parts = "for k in 1 2; do hackwood verify p --shard $k/2 --json > $k.json; done";
    desk.shell(&format!("{parts}; hackwood merge 1.json 2.json"))
        .exits(1)
        .says("should earn 40 points in secret/b, but earns 20")
        .says("1 fault");

    desk.write(
        "p/submissions/submissions.yaml",
        "rejected: {required: [AC]}\n",
    );
    desk.c("p/output_validator/halves.c", HALVES);
    assert_eq!(scores(&desk, 1)[1], json!([90, 20, 30, 40]));
    desk.run("verify p")
        .says("on secret/a/2 with a part of the score, in a group that is pass-fail");
}

#[test]
fn a_slow_submission_stops_at_its_first_timeout_and_is_still_tried_on_small_tests() {
    let desk = package("", &[]);
    let slow = |wrong: &str| {
        let body = format!(
            "volatile int n; scanf(\"%d\", &n); while (n > 2) {{}} {wrong} printf(\"%d\\n\", 2 * n);"
        );
        desk.c("p/submissions/time_limit_exceeded/slow.c", &body);
    };
    slow("");
    desk.run("verify p").exits(0).says("--all makes 2 more");
    slow("if (n == 2) abort();");
    desk.run("verify p").exits(1).says("gets RE on secret/a/2");
}

#[test]
fn no_submission_is_faulted_for_passing_where_tests_are_missing() {
    let desk = olympiad();
    submit(&desk, "partially_accepted/some.c", "n == 20", "");
    submit(&desk, "wrong_answer/some.c", "n == 20", "");
    std::fs::remove_file(desk.path("p/data/secret/b/20.in")).unwrap();
    desk.write("p/data/generator.sh", "");
    let ran = desk.run("verify p");
    ran.exits(1).says("incomplete").says("generator.sh");
    assert!(!ran.stdout.contains("fault"), "{}", ran.stdout);
}

#[test]
fn with_no_accepted_submission_judged_the_result_is_incomplete() {
    let desk = package("", &[]);
    std::fs::remove_file(desk.path("p/submissions/accepted/right.c")).unwrap();
    desk.write("p/submissions/accepted/right.cobol", "STOP RUN.\n");
    desk.run("verify p --junit p.xml")
        .exits(1)
        .says("incomplete");
    assert!(
        desk.read("p.xml")
            .contains("no accepted submission was judged")
    );
    assert_eq!(desk.run("verify p --json").json()["ok"], false);
}
