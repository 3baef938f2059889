//! `verify --mutants`, and `--strengthen` with no spec.

use serde_json::Value;

use crate::desk::{Desk, has};

/// Counts the numbers below 7. Only a 7 tells `<` from `<=`.
const COUNT: &str = "n = int(input())\ncount = 0\nfor word in input().split():\n    if int(word) < 7:\n        count += 1\nprint(count)\n";
const SUM: &str = "#include <stdio.h>\nint main() {\n    int n, a;\n    long long sum = 0;\n    scanf(\"%d\", &n);\n    \
    for (int i = 0; i < n; i++) scanf(\"%d\", &a), sum += a;\n    printf(\"%lld\\n\", (long long)sum);\n}\n";
/// Its bounds cannot be read from its text.
const VALIDATOR: &str = "#include <stdio.h>\nint main() {\n    long long low[] = {1, 2}, high[] = {30, 1999999999}, x, left = 1;\n    \
    for (int kind = 0; left--; kind = 1) {\n        if (scanf(\"%lld\", &x) != 1 || x < low[kind] || x > high[kind]) return 43;\n        \
    if (!kind) left = x;\n    }\n    return getchar() == 10 && getchar() == EOF ? 42 : 43;\n}\n";

fn package(desk: &Desk, solution: (&str, &str)) {
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: P\nlimits:\n  time_limit: 2\n",
    );
    desk.write(
        &format!("p/submissions/accepted/{}", solution.0),
        solution.1,
    );
}

fn mutants(report: &Value) -> &Value {
    &report["problems"][0]["mutants"]
}

fn gap_on<'a>(report: &'a Value, line: u32, change: &str) -> Option<&'a Value> {
    let mut gaps = mutants(report)["gaps"].as_array().unwrap().iter();
    gaps.find(|gap| gap["line"] == line && gap["change"].as_str().unwrap().contains(change))
}

#[test]
fn a_gap_has_its_line_and_input_in_each_subtask_where_it_is_legal() {
    if !has(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    package(&desk, ("count.py", COUNT));
    desk.write(
        "p/generators/input.spec",
        "n: 1..9; a: ints(n, 1..9); group low { require max(a) <= 5 }; group all {}",
    );
    desk.write("p/data/secret/low/1.in", "2\n1 5\n")
        .write("p/data/secret/all/1.in", "3\n1 9 2\n");
    let report = desk
        .run("verify p --mutants --budget 16s --json --html r.html")
        .exits(0)
        .json();
    let gap = gap_on(&report, 4, "`<=`").unwrap_or_else(|| panic!("{report}"));
    assert_eq!(
        (&gap["file"], &gap["group"]),
        (&"accepted/count.py".into(), &"secret/all".into())
    );
    assert_eq!(desk.saved(gap), "1\n7\n");
    let gaps = mutants(&report)["gaps"].as_array().unwrap();
    assert!(
        gaps.iter()
            .all(|gap| gap["group"] != "secret/low"
                || !desk.saved(gap).contains(['6', '7', '8', '9']))
    );
    assert!(desk.read("r.html").contains("`&lt;` becomes `&lt;=`"));
    desk.run("verify p --mutants --budget 16s --strict")
        .exits(1)
        .says("accepted/count.py:4, a bound off by one");

    for part in 1..=2 {
        desk.write(
            &format!("{part}.json"),
            &desk
                .run(&format!(
                    "verify p --mutants --budget 16s --json --shard {part}/2"
                ))
                .stdout,
        );
    }
    let merged = desk.run("merge 1.json 2.json --json").exits(0).json();
    for key in ["made", "killed", "undecided"] {
        assert_eq!(mutants(&merged)[key], mutants(&report)[key], "{key}");
    }
}

#[test]
fn with_no_spec_the_validator_gives_the_bounds_and_a_second_run_adds_nothing() {
    if !has(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    package(&desk, ("sum.c", SUM));
    desk.write("p/data/secret/1.in", "3\n15 8 20\n")
        .write("p/data/secret/1.ans", "43\n");
    let report = desk
        .run("verify p --mutants --budget 10s --json")
        .exits(0)
        .json();
    assert_eq!(
        mutants(&report)["gaps"],
        Value::Array(Vec::new()),
        "nothing says what is legal"
    );

    desk.write("p/input_validators/v.c", VALIDATOR);
    desk.run("infer -p p")
        .exits(0)
        .says("1..30")
        .says("2..1999999999)");
    let report = desk
        .run("verify p --mutants --budget 10s --json")
        .exits(0)
        .json();
    let input = desk.saved(gap_on(&report, 4, "32").unwrap());
    assert!(
        input
            .split_whitespace()
            .skip(1)
            .map(|word| word.parse::<i64>().unwrap())
            .sum::<i64>()
            > i32::MAX.into()
    );

    let command = "verify p --mutants --strengthen --budget 10s --json";
    let report = desk.run(command).exits(0).json();
    assert!(gap_on(&report, 4, "32").is_none() && report["problems"][0]["added"][0].is_object());
    assert!(desk.run(command).exits(0).json()["problems"][0]["added"][0].is_null());
    desk.write("narrow.c", SUM.replace("long long sum", "int sum"));
    desk.run("test narrow.c -p p").exits(1);
    assert_eq!(desk.read("p/data/secret/1.in"), "3\n15 8 20\n");
}

#[test]
fn a_spec_and_a_solution_give_a_whole_test_set() {
    if !has(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    package(&desk, ("count.py", COUNT));
    desk.write("p/generators/input.spec", "n: 1..3; ints(n, 1..1e9)");
    desk.run("verify p").exits(1).says("no tests");
    desk.run("verify p --strengthen --mutants --budget 2m")
        .exits(0)
        .says("extreme")
        .says("0 with a gap");
    desk.write("loose.py", COUNT.replace('<', "<="));
    desk.run("test loose.py -p p").exits(1);
}

#[test]
fn with_nothing_to_mutate_the_result_is_incomplete() {
    let desk = Desk::new();
    package(&desk, ("one.c", "int main() { return 0; }\n"));
    desk.write("p/data/secret/1.in", "1\n")
        .write("p/data/secret/1.ans", "1\n");
    if has(&["gcc"]) {
        desk.run("verify p --mutants")
            .exits(1)
            .says("no mutant could be made");
    }
}
