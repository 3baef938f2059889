//! `--group`: commands that keep to one subtask.

use crate::desk::Desk;
use crate::stressing::desk;

const SPEC: &str = "n: 1..2000; ints(n, 1..1e9)
group small { require n <= 20 }
group long { require n >= 5 }
";

fn with_spec(solution: &str) -> Desk {
    let desk = desk(solution, "");
    desk.write("input.spec", SPEC);
    desk
}

fn length(input: &str) -> u64 {
    input.lines().next().unwrap().parse().unwrap()
}

#[test]
fn gen_and_validate_keep_to_the_group() {
    let desk = with_spec("");
    for (flag, name, most) in [("", "any.in", 2000), ("--group small", "small.in", 20)] {
        desk.run(&format!(
            "gen --spec input.spec {flag} --recipe size=largest --out {name}"
        ))
        .exits(0);
        assert_eq!(length(&desk.read(name)), most);
    }
    desk.run("validate any.in small.in --spec input.spec")
        .exits(0);
    desk.c("yes.c", "");
    for validator in ["", "--validator yes.c"] {
        let line = format!("validate --spec input.spec --group small {validator}");
        desk.run(&format!("{line} small.in")).exits(0);
        desk.run(&format!("{line} any.in")).exits(1);
    }
}

#[test]
fn a_bug_outside_the_group_is_not_reported_even_after_it_was_found() {
    let desk = with_spec("s += n > 20;");
    let line = "a.c --ref ref.c --spec input.spec";
    desk.run(&format!("stress {line}")).exits(1);
    let report = desk
        .run(&format!("stress {line} --group small --runs 200 --json"))
        .exits(0)
        .json();
    assert_eq!(report["group"], "small");
    assert!(
        report["coverage"]
            .as_str()
            .unwrap()
            .starts_with("in the group small: ")
    );
    let ran = desk.run(&format!("hack {line} --group small --runs 200"));
    let recipe = ran
        .exits(1)
        .stdout
        .lines()
        .find(|line| line.contains("gen --recipe"));
    assert!(recipe.unwrap().ends_with("--group small"), "{ran:?}");
}

#[test]
fn shrinking_stays_in_the_group() {
    let desk = with_spec("s++;");
    let flags = "--ref ref.c --spec input.spec --group long --out small.in";
    desk.write("big.in", "7\n9 8 7 6 5 4 3\n")
        .write("short.in", "1\n1\n");
    for (command, code) in [("stress a.c", 1), ("shrink a.c big.in", 0)] {
        desk.run(&format!("{command} {flags}")).exits(code);
        assert_eq!(desk.read("small.in"), "5\n1 1 1 1 1\n");
    }
    desk.run(&format!("shrink a.c short.in {flags}"))
        .exits(2)
        .says("is not a legal input");
}

#[test]
fn stored_and_generated_inputs_outside_the_group_are_left_out() {
    let desk = with_spec("s += n < 5;");
    desk.write("p/problem.yaml", "name: Sum\n")
        .write("p/generators/input.spec", SPEC)
        .write("p/data/sample/1.in", "1\n7\n")
        .write("p/data/sample/1.ans", "7\n");
    let line = "stress a.c -p p --ref ref.c --runs 30";
    desk.run(&format!("{line} --group long")).exits(0);
    desk.run(line).exits(1).says("test sample/1");

    desk.c(
        "gen.c",
        r#"int n = 1 + atol(argv[1]) % 9; printf("%d\n", n); while (n--) printf("%d ", 1 + n);"#,
    )
    .c("bad.c", r#"puts("0");"#);
    desk.run(&format!("{line} --group long --gen gen.c"))
        .exits(0)
        .says("outside the group long");
    desk.run(&format!("{line} --group long --gen bad.c"))
        .exits(2)
        .says("the spec rejects");
}

#[test]
fn shards_of_different_groups_do_not_merge() {
    let desk = with_spec("");
    for (part, group) in [(1, "small"), (2, "long")] {
        let line = format!(
            "stress a.c --ref ref.c --spec input.spec --group {group} --shard {part}/2 --runs 5 --json"
        );
        desk.write(&format!("{part}.json"), &desk.run(&line).exits(0).stdout);
    }
    desk.run("merge 1.json 2.json")
        .exits(2)
        .says("problem or solution");
}

#[test]
fn an_unknown_group_or_no_spec_is_an_error() {
    let desk = with_spec("");
    desk.run("gen --spec input.spec --group tiny")
        .exits(2)
        .says("small")
        .says("long");
    desk.run("stress a.c --ref ref.c --gen ref.c --group small")
        .exits(2)
        .says("give --spec");
}
