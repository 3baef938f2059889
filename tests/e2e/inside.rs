//! The search looks inside a solution: checked and traced builds, mutation, and the source's constants.

use std::collections::HashSet;
use std::path::Path;

use hackwood_checker::{Machine, Run, Source, Start, Variant};
use serde_json::Value;

use crate::desk::{Desk, has, has_optional, has_sanitizers};

/// Each adds up the numbers below n, with line 4 for n = 1,000 only.
const LOOPS: [(&str, &str); 3] = [
    (
        "a.c",
        "#include <stdio.h>\nint main() { int n, sum = 0; scanf(\"%d\", &n);\nif (n == 1000)\nputs(\"rare\");\n\
         for (int i = 0; i < n; i++)\nprintf(\"%d \", sum += i);\n}\n",
    ),
    (
        "a.py",
        "n, sum = int(input()), 0\n\nif n == 1000:\n print('rare')\nfor i in range(n):\n print(sum := sum + i, end=' ')\n",
    ),
    (
        "a.rs",
        "fn main() { let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();\n\
         let mut sum = 0;\nif n == 1000 {\nprintln!(\"rare\") }\nfor i in 0..n { sum += i; print!(\"{sum} \") } }\n",
    ),
];

#[test]
fn a_trace_has_the_counts_of_blocks_and_the_operands_of_comparisons() {
    let desk = Desk::new();
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    let machine = Machine::at(&cache, &desk.path("config.toml"), true).unwrap();
    let mut runner = machine.runner().unwrap();
    for (name, text) in LOOPS.into_iter().filter(|_| has(&["python3"])) {
        let source = Source::File(desk.write(name, text).path(name));
        let traced = machine
            .build_variant(
                (&source, &Default::default(), &Default::default()),
                Variant::Traced,
                &|| false,
            )
            .unwrap();
        let mut reached = HashSet::new();
        for start in [Start::Fresh, Start::Forked, Start::Forked] {
            let execution = runner
                .run(
                    &traced,
                    &Run {
                        stdin: b"37",
                        start,
                        ..Run::default()
                    },
                )
                .unwrap();
            assert!(
                execution.stdout.ends_with(b" 666 ") && execution.stderr.is_empty(),
                "{name}"
            );
            let trace = execution.trace.unwrap();
            let most = trace.blocks.iter().map(|&(_, count)| count).max();
            assert!(matches!(most, Some(36..=38)), "{name}: {trace:?}");
            let mut operands = trace
                .comparisons
                .iter()
                .filter_map(|compared| compared.closest);
            assert!(
                operands.any(|pair| matches!(pair, (37, 1000) | (1000, 37))),
                "{name}: {trace:?}"
            );
            reached.extend(trace.blocks.iter().map(|&(site, _)| site));
        }
        if name != "a.rs" && has_optional("objdump") {
            let lines = machine.unreached_lines(&mut runner, (&traced, name), &reached);
            assert_eq!(lines, Some([4].into()), "{name}");
        }
    }
}

/// The solution's report, from the shortest search that the other builds were ready for.
fn once_ready(desk: &Desk, command: &str, code: i32, is_ready: impl Fn(&Value) -> bool) -> Value {
    let reports = [2, 5, 20, 60].into_iter().map(|seconds| {
        let report = desk
            .run(&format!("{command} --budget {seconds}s --json"))
            .exits(code)
            .json();
        assert_eq!(report["verdict"], "AC");
        report["solutions"][0].clone()
    });
    { reports }.find(is_ready).expect("it is found in the end")
}

fn undefined(desk: &Desk, command: &str, code: i32) -> (String, String) {
    let found =
        &once_ready(desk, command, code, |report| !report["undefined"].is_null())["undefined"];
    (desk.saved(found), found["detail"].as_str().unwrap().into())
}

#[test]
fn an_overrun_that_does_no_harm_here_is_found_with_no_flag() {
    if has_sanitizers() {
        let desk = Desk::new();
        desk.c("a.c", "static volatile char seen[100]; int x; scanf(\"%d\", &x); seen[x] = 1; printf(\"%d\", x);");
        let (input, detail) = undefined(&desk, "stress a.c --ref cat --spec 'x: 1..100'", 0);
        assert_eq!(input, "100\n");
        assert!(
            detail.contains("a.c:3:") && detail.contains("index 100"),
            "{detail}"
        );
    }
}

#[test]
fn a_variable_that_is_not_set_is_found_by_its_pattern() {
    if has_sanitizers()
        && Desk::new()
            .shell("gcc -ftrivial-auto-var-init=pattern -E - </dev/null")
            .code
            == Some(0)
    {
        let desk = Desk::new();
        desk.c("a.c", "int x, best; scanf(\"%d\", &x); if (x > 1) best = x; printf(\"%d\", best == 0xFEFEFEFE ? 0 : x);");
        let (input, detail) = undefined(&desk, "hack a.c --ref cat --spec 'x: 1..100'", 1);
        assert_eq!(input, "1\n");
        assert!(detail.contains("before it is set"), "{detail}");
    }
}

#[test]
fn a_pass_names_the_lines_that_no_input_reached() {
    if has(&["python3"]) {
        let desk = Desk::new();
        desk.write(
            "a.py",
            "x = int(input())\nif x * x == 2:\n    x = 0\nprint(x)\n",
        );
        let report = once_ready(
            &desk,
            "hack a.py --ref cat --spec 'x: 1..100' --html r.html",
            1,
            |report| report["traced_runs"] != 0,
        );
        assert_eq!(report["unreached_lines"], serde_json::json!([3]));
        assert!(desk.read("r.html").contains("Unreached: line 3"));
    }
}

/// The input with which `hack` breaks a solution that is wrong where `fault` holds.
fn hack(spec: &str, reading: &str, fault: &str) -> Vec<String> {
    let desk = Desk::new();
    desk.c(
        "a.c",
        &format!("{reading} puts({fault} ? \"bad\" : \"ok\");"),
    );
    let report = desk
        .run(&format!(
            "hack a.c --ref 'echo ok' --spec '{spec}' --budget 200s --json"
        ))
        .exits(0)
        .json();
    desk.saved(&report)
        .split_whitespace()
        .map(String::from)
        .collect()
}

#[test]
fn a_comparison_leads_to_values_that_the_source_does_not_name() {
    let reading = "long a, b; scanf(\"%ld %ld\", &a, &b);";
    let words = hack("a: 1e5..1e6, b: 1..1e13", reading, "a * a + 77777 == b");
    let [a, b] = [0, 1].map(|place| words[place].parse::<i64>().unwrap());
    assert_eq!(a * a + 77_777, b);
}

#[test]
fn a_fixed_hash_is_made_to_collide() {
    let reading = "static char w[2][999]; long h[2] = {0}; extern int strcmp(); scanf(\"%s %s\", w[0], w[1]);
        for (int i = 0; i < 2; i++) for (char *p = w[i]; *p; p++) h[i] = (h[i] * 131 + *p) % 100000007;";
    let words = hack(
        "string(1..900, \"a-z\"); string(1..900, \"a-z\")",
        reading,
        "h[0] == h[1] && strcmp(w[0], w[1])",
    );
    let hash = |word: &String| {
        word.bytes().fold(0, |sum, letter| {
            (sum * 131 + u64::from(letter)) % 100_000_007
        })
    };
    assert!(words[0] != words[1] && hash(&words[0]) == hash(&words[1]));
}
