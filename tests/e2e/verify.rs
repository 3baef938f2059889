//! `verify`, its cache, `--strengthen`, and runs that are split and merged.

use serde_json::Value;

use crate::desk::{Desk, has};
use crate::packages::{NEW_FORMAT, column, doubling, prints, rows};

/// The texts of the first problem's findings of this level.
fn findings(report: &Value, level: &str) -> Vec<String> {
    let all = &report["problems"][0]["findings"];
    let pairs = column(all, "level").into_iter().zip(column(all, "text"));
    pairs
        .filter(|(own, _)| own == level)
        .map(|(_, text)| text)
        .collect()
}

/// The doubling problem with a spec, and a wrong submission that only 7 stops.
fn weak() -> Desk {
    let desk = doubling(NEW_FORMAT);
    desk.write("p/generators/input.spec", "n: 1..10\n").c(
        "p/submissions/wrong_answer/seven.c",
        &prints("2 * n + (n == 7)"),
    );
    desk
}

#[test]
fn each_submission_is_held_to_its_folder() {
    let desk = doubling(NEW_FORMAT);
    desk.c("p/submissions/accepted/b.c", &prints("2 * n + (n == 2)"))
        .c("p/submissions/accepted/c.c", "oops");
    desk.c("p/submissions/run_time_error/d.c", &prints("2 * n"))
        .c("p/submissions/wrong_answer/e.c", "abort();");
    let report = desk.run("verify p --json").exits(1).json();
    let faults = findings(&report, "fault");
    let starts = [
        "accepted/b.c may get only AC, but gets WA on secret/2 (line 1, token 1: expected 4, got 5",
        "accepted/c.c does not compile",
        "run_time_error/d.c should get RE, MLE or OLE, but passes every test",
        "wrong_answer/e.c may get only AC or WA, but gets RE on sample/1",
    ];
    assert_eq!((faults.len(), &report["ok"]), (starts.len(), &false.into()));
    faults
        .iter()
        .zip(starts)
        .for_each(|(fault, start)| assert!(fault.starts_with(start), "{fault}"));
}

#[test]
fn a_weak_package_is_caught_strengthened_and_then_clean() {
    let desk = weak();
    desk.run("verify p")
        .exits(1)
        .says("seven.c should get WA, but passes every test");
    let listing = || desk.shell("find p -type f | sort | xargs sha256sum").stdout;
    let before = listing();
    let report = desk
        .run("verify p --strengthen --budget 60s --json")
        .exits(0)
        .json();
    let added = &report["problems"][0]["added"];
    let files: Vec<_> = added[0]["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| file.as_str().unwrap())
        .collect();
    assert_eq!(
        files
            .iter()
            .map(|file| desk.read(&format!("p/{file}")))
            .collect::<Vec<_>>(),
        ["7\n", "14\n"]
    );
    let after = listing();
    let untouched: Vec<_> = after
        .lines()
        .filter(|line| !files.iter().any(|file| line.ends_with(file)))
        .collect();
    assert_eq!(untouched, before.lines().collect::<Vec<_>>());

    let report = desk
        .run("verify p --strengthen --fresh --json")
        .exits(0)
        .json();
    assert_eq!(
        rows(&report),
        ["accepted/a.c AC true", "wrong_answer/seven.c WA true"]
    );
    assert_eq!(listing(), after);
}

#[test]
fn a_large_hack_becomes_a_line_of_the_plan() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", NEW_FORMAT)
        .write("p/generators/input.spec", "n: 1..50000; ints(n, 1..1e9)");
    let plan = "# mine\r\nsmall --set n=3";
    desk.write("p/generators/plan.txt", plan)
        .c("p/submissions/accepted/a.c", &prints("n"));
    desk.c(
        "p/submissions/time_limit_exceeded/slow.c",
        &format!("{} for (volatile int x = n > 40000; x;);", prints("n")),
    );
    desk.run("verify p --strengthen --budget 60s --time-limit 100ms")
        .exits(0)
        .says("gets TLE (generators/plan.txt)");
    assert!(
        desk.read("p/generators/plan.txt")
            .starts_with(&format!("{plan}\r\nhack-slow-"))
    );
    assert!(!desk.path("p/data").exists());
    desk.run("verify p --fresh --time-limit 100ms").exits(0);
}

#[test]
fn strengthening_tries_the_accepted_against_each_other() {
    let desk = doubling(NEW_FORMAT);
    desk.write("p/generators/input.spec", "n: 1..10\n")
        .c("p/submissions/accepted/b.c", &prints("2 * n + (n == 7)"));
    desk.run("verify p").exits(0);
    let ran = desk.run("verify p --strengthen --budget 60s");
    ran.exits(1)
        .says("accepted/b.c may get only AC, but gets WA on secret/hack-b-")
        .says("changed: accepted/b.c: AC, and now WA");
}

#[test]
fn a_rerun_does_only_what_changed_and_names_changed_verdicts() {
    let desk = doubling(NEW_FORMAT);
    desk.c("p/submissions/wrong_answer/b.c", &prints("n == 1 ? 2 : 0"));
    let rerun = |flags: &str| {
        let report = desk.run(&format!("verify p --json {flags}")).json();
        let problem = &report["problems"][0];
        let ran = [0, 1].map(|row| {
            column(&problem["submissions"][row]["results"], "cached")
                .iter()
                .filter(|cached| *cached == "false")
                .count()
        });
        (ran, column(&problem["changes"], "test"))
    };
    assert_eq!(rerun(""), ([4, 4], vec![]));
    assert_eq!(rerun(""), ([0, 0], vec![]));
    desk.c(
        "p/submissions/wrong_answer/b.c",
        &prints("n < 3 ? 2 * n : 0"),
    );
    assert_eq!(rerun(""), ([0, 4], vec!["secret/2".into()]));
    desk.write("p/data/secret/10.ans", "0\n");
    assert_eq!(
        rerun(""),
        (
            [1, 1],
            ["null", "secret/10", "secret/10"].map(String::from).into()
        )
    );
    desk.write(
        "p/data/secret/g/test_group.yaml",
        "output_validator_args: [float_absolute_tolerance, '9']",
    );
    assert_eq!(
        rerun(""),
        ([1, 1], vec!["null".into(), "secret/g/3".into()])
    );
    assert_eq!(rerun("--memory-limit 64M").0, [4, 4]);
    assert_eq!(rerun("--memory-limit 64M --fresh").0, [4, 4]);
}

#[test]
fn weak_tests_draw_warnings_which_the_plan_can_waive() {
    let desk = Desk::new();
    desk.write("p/problem.yaml", NEW_FORMAT)
        .write("p/generators/input.spec", "n: 1..2000; tree(n)");
    let plan =
        "a --set n=1000 --seed 1\nb --set n=1000 --seed 1\nc --set n=1\nd --set n=5\ne --set n=6\n";
    desk.write("p/generators/plan.txt", plan)
        .c("p/submissions/accepted/a.c", &prints("1"));
    desk.c("p/submissions/wrong_answer/b.c", &prints("n != 5"));
    let warnings = findings(&desk.run("verify p --json").exits(0).json(), "warning");
    let starts = [
        "no test has n = 2000",
        "no tree is deep",
        "no tree has a high degree",
        "secret/b has the same input as secret/a",
        "5 of 5 tests have no answer but `1`",
        "only secret/d stops wrong_answer/b.c",
    ];
    assert_eq!(warnings.len(), starts.len(), "{warnings:?}");
    warnings
        .iter()
        .zip(starts)
        .for_each(|(warning, start)| assert!(warning.starts_with(start), "{warning}"));

    let more = "f --set n=2000 --shape chain\ng --set n=2000 --shape star\n# allow: duplicates answers lone_test\n";
    desk.write("p/generators/plan.txt", format!("{plan}{more}"))
        .run("verify p --strict")
        .exits(0);
}

#[test]
fn a_checker_has_to_reject_empty_output_and_garbage_without_crashing() {
    let desk = doubling(NEW_FORMAT);
    desk.c("p/output_validator/v.c", "return 42;");
    desk.run("verify p")
        .exits(1)
        .says("accepts empty output on sample/1")
        .says("accepts garbage on sample/1");
    desk.c(
        "p/output_validator/v.c",
        r#"int n; if (scanf("%d", &n) != 1) abort(); return 42;"#,
    );
    desk.run("verify p")
        .exits(1)
        .says("given empty output on sample/1, the checker");
    desk.c("p/output_validator/v.c", "abort();")
        .run("verify p")
        .exits(2)
        .says("error: accepted/a.c on s");
}

#[test]
fn the_packages_own_invalid_cases_have_to_be_rejected() {
    let desk = doubling(NEW_FORMAT);
    desk.write("p/generators/input.spec", "n: 1..10")
        .write("p/data/invalid_input/crlf.in", "1\r\n")
        .write("p/data/invalid_input/fine.in", "1\n");
    for (name, output) in [
        ("invalid_output/right", "2"),
        ("invalid_output/wrong", "3"),
        ("valid_output/right", "2"),
        ("valid_output/wrong", "3"),
    ] {
        desk.write(&format!("p/data/{name}.in"), "1\n")
            .write(&format!("p/data/{name}.ans"), "2\n")
            .write(&format!("p/data/{name}.out"), output);
    }
    let faults = findings(&desk.run("verify p --json").exits(1).json(), "fault");
    let named: Vec<_> = faults
        .iter()
        .map(|fault| fault.split(' ').next().unwrap())
        .collect();
    assert_eq!(
        named,
        [
            "invalid_input/fine",
            "invalid_output/right",
            "valid_output/wrong"
        ]
    );
}

#[test]
fn a_time_limit_is_inferred_and_a_slow_submission_bounds_the_window() {
    let desk = doubling("problem_format_version: 2025-09\nlimits: {time_resolution: 0.25}");
    desk.c(
        "p/submissions/time_limit_exceeded/b.c",
        &format!("{} for (volatile int x = n == 2; x;);", prints("2 * n")),
    );
    let report = desk.run("verify p --json").exits(0).json();
    let (problem, window) = (&report["problems"][0], &report["problems"][0]["window"]);
    let limit = problem["time_limit_ms"].as_u64().unwrap();
    assert_eq!(
        limit,
        window["least_ms"].as_u64().unwrap().div_ceil(250).max(1) * 250
    );
    assert_eq!(
        (&window["most_ms"], &window["reaches_further"]),
        (&(2 * limit).into(), &true.into())
    );
    assert_eq!(problem["time_limit_inferred"], true);
}

#[test]
fn a_submission_that_times_out_asleep_does_not_bound_the_window() {
    let desk = doubling("problem_format_version: 2025-09\nlimits: {time_limit: 0.2}");
    desk.c(
        "p/submissions/time_limit_exceeded/b.c",
        &format!(
            "unsigned sleep(unsigned); {} sleep(n == 2);",
            prints("2 * n")
        ),
    );
    let report = desk.run("verify p --json").exits(0).json();
    let window = &report["problems"][0]["window"];
    assert!(window["least_ms"].is_u64() && window["most_ms"].is_null());
}

#[test]
fn a_broken_problem_does_not_hide_the_rest_of_the_folder() {
    let desk = doubling(NEW_FORMAT);
    desk.write("a/problem.yaml", "limits: [")
        .write("notes/readme.txt", "");
    let report = desk.run("verify --json").exits(2).json();
    assert_eq!(column(&report["problems"], "name"), ["a", "p"]);
    assert_eq!(report["problems"][1]["submissions"][0]["as_expected"], true);
}

/// The report without what differs from run to run.
fn conclusions(report: &Value) -> Vec<Value> {
    let each = report["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| {
            let cells = problem["submissions"]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| (column(&row["results"], "verdict"), &row["as_expected"]));
            serde_json::json!([
                problem["tests"],
                problem["findings"],
                problem["time_limit_ms"],
                cells.collect::<Vec<_>>()
            ])
        });
    each.collect()
}

#[test]
fn parts_run_by_gnu_parallel_merge_into_the_whole() {
    if !has(&["parallel"]) {
        return;
    }
    let desk = weak();
    desk.c(
        "p/submissions/wrong_answer/two.c",
        &prints("2 * n + (n == 2)"),
    );
    desk.shell("cp -r p q && echo 'limits: {time_resolution: 9}' > q/problem.yaml")
        .exits(0);
    let whole = desk.run("verify p q --json").exits(1).json();
    // No part can tell that a submission passes every test, unless it has all of a problem.
    desk.shell(
        "parallel --will-cite 'hackwood verify p q --shard {}/3 --json > part{}.json' ::: 1 2 3",
    )
    .exits(1);
    let sizes = |problem: usize| {
        [1, 2, 3].map(|k| {
            serde_json::from_str::<Value>(&desk.read(&format!("part{k}.json"))).unwrap()["problems"]
                [problem]["tests"]
                .as_array()
                .unwrap()
                .len()
        })
    };
    assert_eq!((sizes(0), sizes(1)), ([2, 1, 1], [0, 4, 0]));
    let merged = desk
        .run("merge part3.json part1.json part2.json --json")
        .exits(1)
        .json();
    assert_eq!(conclusions(&merged), conclusions(&whole));
}

#[test]
fn merge_refuses_a_missing_repeated_or_foreign_part() {
    let desk = weak();
    desk.shell("for k in 1 2 3; do hackwood verify p --shard $k/3 --json > $k.json; done")
        .exits(0);
    desk.run("merge 1.json 3.json")
        .exits(2)
        .says("missing: 2/3");
    desk.run("merge 1.json 2.json 3.json 2.json")
        .exits(2)
        .says("part 2/3 is here again");
    for (make, message) in [
        (
            "hackwood verify p --shard 2/4 --json",
            "the number of parts differs",
        ),
        ("hackwood verify p --json", "not run with --shard"),
        (
            "hackwood verify p p --shard 2/3 --json",
            "the list of problems differs",
        ),
        (
            "hackwood stress p/submissions/accepted/a.c -p p --runs 9 --shard 2/3 --json",
            "the command differs",
        ),
        ("head -c 99 2.json", "other.json: this is not what"),
        (
            "echo 5 > p/data/sample/1.in; hackwood verify p --shard 2/3 --json",
            "the content of p differs",
        ),
    ] {
        desk.shell(&format!("{make} > other.json"));
        desk.run("merge 1.json other.json 3.json")
            .exits(2)
            .says(message);
    }
}

#[test]
fn merged_searches_add_up_and_end_as_their_command_does() {
    let desk = weak();
    let part = |command: &str, k: u32| {
        let ran = desk.run(&format!("{command} -p p --runs 200 --shard {k}/2 --json"));
        desk.write(&format!("{k}.json"), &ran.stdout);
        ran.json()["runs"].as_u64().unwrap()
    };
    for (command, code) in [("stress", 1), ("hack", 0)] {
        let runs: u64 = [1, 2]
            .map(|k| part(&format!("{command} p/submissions/wrong_answer/seven.c"), k))
            .iter()
            .sum();
        let merged = desk.run("merge 1.json 2.json --json").exits(code).json();
        assert_eq!(
            (
                desk.saved(&merged).as_str(),
                &merged["verdict"],
                &merged["runs"]
            ),
            ("7\n", &"WA".into(), &runs.into())
        );
    }
    part("hack p/submissions/wrong_answer/seven.c --seed 2", 2);
    desk.run("merge 1.json 2.json")
        .exits(2)
        .says("the seed differs");
    part("hack p/submissions/accepted/a.c", 2);
    desk.run("merge 1.json 2.json")
        .exits(2)
        .says("the problem or solution differs");
}
