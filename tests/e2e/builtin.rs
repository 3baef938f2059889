//! The built-in problems, through `gen`, `solve`, `validate`, `test` and `hack`.

use crate::desk::{Desk, has};

#[test]
fn moons_editorial_fails_on_the_chain_of_three() {
    let desk = Desk::new();
    desk.copy("data/moon");
    let report = desk
        .run("hack -p moon data/moon/submissions/wrong_answer/xor_of_depths.rs --json")
        .exits(0)
        .json();
    assert_eq!(desk.saved(&report), "3\n1 2\n");
    let failure = &report["solutions"][0]["failure"];
    assert_eq!(failure["evidence"]["expected"]["text"], "David\n");
    assert_eq!(failure["evidence"]["actual"]["text"], "Adam\n");
    assert_eq!(failure["smallest"], true);
}

#[test]
#[ignore = "slow"]
fn overflowing_edge_arrays_are_hacked_with_a_legal_input() {
    if !has(&["g++"]) {
        return;
    }
    let desk = Desk::new();
    desk.copy("data/tree-tac-toe");
    let solution = "data/tree-tac-toe/submissions/run_time_error/fixed_edge_arrays.cpp";
    let report = desk
        .run(&format!(
            "hack {solution} -p tree-tac-toe --seed 1 --runs 3000 --out hack.in --json"
        ))
        .exits(0)
        .json();
    assert_eq!(report["verdict"], "RE");
    desk.run("validate -p tree-tac-toe hack.in").exits(0);
    desk.run(&format!("test {solution} hack.in -p tree-tac-toe"))
        .exits(1)
        .says("RE");
}

#[test]
fn gadgets_give_each_answer_a_quarter_of_the_time_at_any_size() {
    for (tests, n) in [(400, 9), (400, 40), (200, 1001), (100, 5000)] {
        let line = format!(
            "hackwood gen -p tree-tac-toe --shape gadget --set t={tests} --set n={n} --seed 3 | hackwood solve -p tree-tac-toe"
        );
        let answers = Desk::new().shell(&line).stdout;
        for answer in ["White", "Draw"] {
            assert!(
                answers.matches(answer).count() * 4 >= tests,
                "n = {n}: {answer} is rare"
            );
        }
    }
}

#[test]
fn a_million_vertices_pass_the_bound_with_a_warning_and_are_solved() {
    let ran = Desk::new().shell("hackwood gen -p tree-tac-toe --shape gadget --set t=1 --set n=1000000 | hackwood solve -p tree-tac-toe");
    assert!(["White\n", "Draw\n"].contains(&ran.exits(0).says("warning").stdout.as_str()));
}

#[test]
fn searches_refuse_to_pass_a_bound() {
    let desk = Desk::new();
    desk.c("a.c", "")
        .run("stress a.c -p moon --set n=100001")
        .exits(2)
        .says("illegal");
}

#[test]
fn all_lists_each_tree_shape_once() {
    let desk = Desk::new();
    assert_eq!(
        desk.run("gen -p moon --all --set n=10")
            .stdout
            .lines()
            .count(),
        719 * 2
    );
    assert_eq!(
        desk.run("gen --spec 'n: 1..99; tree(n)' --all --set n=10")
            .stdout
            .lines()
            .count(),
        106 * 10
    );
}

#[test]
fn a_set_is_legal_repeatable_and_replaces_no_file() {
    let desk = Desk::new();
    desk.run("gen -p combat --count 3 --max-size 30 --seed 5 --out set")
        .exits(0);
    desk.run("validate -p combat set/001.in set/002.in set/003.in")
        .exits(0);
    let first = desk.read("set/001.in");
    assert_ne!(first, desk.read("set/002.in"));
    assert_eq!(
        first,
        desk.run("gen -p combat --max-size 30 --seed 5").stdout
    );
    desk.run("gen -p combat --count 3 --max-size 30 --seed 6 --out set")
        .exits(2)
        .says("001.in");
    assert_eq!(first, desk.read("set/001.in"));
}

#[test]
fn malformed_input_is_named_by_file_line_and_cause() {
    let desk = Desk::new();
    desk.write("cycle.in", "1\n4\n1 2\n2 3\n3 1\nNNNN\n");
    desk.run("validate -p tree-tac-toe cycle.in")
        .exits(1)
        .says("cycle.in: line 5")
        .says("cycle");
    desk.run("solve -p tree-tac-toe cycle.in")
        .exits(2)
        .says("cycle.in: line 5");
}

#[test]
fn output_into_head_ends_quietly() {
    let ran = Desk::new()
        .shell("set -o pipefail; hackwood gen -p combat --set n=100000 --seed 1 | head -n 1");
    assert_eq!(
        (ran.exits(0).stdout.as_str(), ran.stderr.as_str()),
        ("100000\n", "")
    );
}

#[test]
fn a_problems_own_tests_each_get_a_verdict_time_and_memory() {
    let desk = Desk::new();
    let report = desk
        .c("a.c", r#"puts("David");"#)
        .run("test a.c -p moon --json")
        .exits(0)
        .json();
    let tests = report["tests"].as_array().unwrap();
    assert!(tests.len() > 5);
    for test in tests {
        assert_eq!(test["verdict"], "AC");
        assert!(
            test["name"].is_string()
                && test["cpu_ms"].is_u64()
                && test["wall_ms"].is_u64()
                && test["detail"].is_string()
        );
        assert!(test["memory_kib"].as_u64().unwrap() > 0);
    }
}
