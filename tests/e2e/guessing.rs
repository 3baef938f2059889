//! Commands with no spec: `infer`, and the searches that guess one.

use crate::desk::{Desk, has};

const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
/// Wrong once a number repeats.
const SUM_OF_SET: &str = "input()\nprint(sum(set(map(int, input().split()))))\n";
const STATEMENT: &str = "# Sum\n\n## Input\n\nThe first line has $n$ ($1 \\le n \\le 1000$). \
    The second line has $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 50$).\n\n\
    ## Sample Input 1\n\n```\n2\n3 4\n```\n\n## Sample Output 1\n\n```\n7\n```\n";

#[test]
fn infer_prints_a_spec_or_exits_with_1() {
    let desk = Desk::new();
    desk.write("p.md", STATEMENT.replace('\n', "\r\n"))
        .write("story.txt", "No input is described.");
    let spec = desk.run("infer --statement p.md").exits(0).stdout.clone();
    assert_eq!(spec, "n: 1..1000\na: ints(n, 1..50)\n");
    assert_eq!(
        desk.run("infer --statement p.md --json").json()["spec"],
        spec
    );
    desk.run("infer --statement story.txt")
        .exits(1)
        .says("no sample");
    desk.run("infer p.md").exits(2).says("--statement");
    desk.run("infer --statement gone.md")
        .exits(2)
        .says("gone.md");
    desk.write("test/1.in", "3\n15 8 20\n");
    desk.run("infer").exits(0).says("ints(n, 1..20)  # guess");
}

#[test]
fn the_statement_gives_the_limits_and_a_forgotten_checker_is_named() {
    if !has(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "a.py",
        format!("hoard = bytearray(b'x') * (99 << 20)\n{SUM}"),
    )
    .write(
        "statement.txt",
        format!("memory limit per test64 megabytes\nPrint any of them.\n{STATEMENT}"),
    );
    desk.run("test a.py")
        .exits(1)
        .says("MLE")
        .says("may be wrong without --checker");
    desk.write("check.py", "")
        .run("test a.py --memory-limit 256M")
        .exits(0)
        .says("check.py is not used");
}

#[test]
fn a_spec_is_narrowed_until_the_validator_agrees() {
    if !has(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("1.in", "4\n15 30 21 8\n").write(
        "v.py",
        "n = int(input())\na = input().split()\nexit(len(set(a)) < n)\n",
    );
    let spec = desk
        .run("infer 1.in --validator v.py")
        .exits(0)
        .stdout
        .clone();
    assert!(
        spec.contains("distinct") && !spec.contains("refuses"),
        "{spec}"
    );
    desk.write(
        "odd.py",
        "input()\nexit(sum(map(int, input().split())) % 5 != 4)\n",
    );
    desk.run("infer 1.in --validator odd.py")
        .exits(0)
        .says("# The validator refuses");
}

#[test]
fn a_bare_stress_finds_the_rest_and_says_that_the_spec_is_a_guess() {
    if !has(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", SUM_OF_SET)
        .write("brute.py", SUM)
        .write("statement.md", STATEMENT);
    let ran = desk.run("stress a.py --seed 1 --json");
    let report = ran
        .exits(1)
        .says("--ref brute.py")
        .says("ints(n, 1..50)")
        .json();
    assert_eq!(desk.saved(&report), "2\n1 1\n");
    assert_eq!(report["inferred_spec"], "n: 1..1000\na: ints(n, 1..50)\n");
    assert!(
        report["warnings"][0]
            .as_str()
            .unwrap()
            .contains("may be illegal: check a.spec")
    );

    // An edit is kept, and the spec is the user's own once its first line is gone.
    let edited = desk.read("a.spec").replace("1..50", "7..50");
    desk.write("a.spec", &edited);
    let report = desk
        .run("stress a.py --seed 1 --json")
        .exits(1)
        .says("rejects the sample")
        .json();
    assert_eq!(
        (desk.saved(&report), desk.read("a.spec")),
        ("2\n7 7\n".into(), edited.clone())
    );
    assert!(report["inferred_spec"].is_string());
    desk.write("a.spec", edited.split_once('\n').unwrap().1);
    assert!(desk.run("stress a.py brute.py --json").exits(1).json()["inferred_spec"].is_null());
    desk.run("gen --seed 1 --set n=1").exits(0);

    // A command that names its inputs gets no reference unasked.
    desk.run("stress a.py --spec 'n: 1..3; ints(n, 1..9)' --runs 20")
        .exits(0)
        .says("add --ref brute.py");
    desk.write("naive.py", SUM);
    desk.run("stress a.py")
        .exits(2)
        .says("both brute.py and naive.py");
}

#[test]
fn a_crash_of_the_reference_narrows_the_guess() {
    if !has(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let strict = "n = int(input())\na = list(map(int, input().split()))\nassert len(set(a)) == n\nprint(sum(a))\n";
    desk.write("a.py", SUM_OF_SET)
        .write("brute.py", strict)
        .write("1.in", "3\n15 8 20\n")
        .write("1.ans", "43\n");
    desk.run("stress a.py --seed 1 --runs 300")
        .exits(0)
        .says("the guess is narrowed")
        .says("may have been left out");
    assert!(desk.read("a.spec").contains("narrowed"));
    desk.write("brute.py", "1 / 0\n");
    desk.run("stress a.py --seed 1")
        .exits(2)
        .says("ZeroDivisionError");
}

#[test]
fn inside_a_package_no_command_needs_its_name() {
    if !has(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.run("new p").exits(0);
    let inside = |line: &str| desk.shell(&format!("cd p/submissions && hackwood {line}"));
    inside("test accepted/two_searches.py ../data/sample").exits(0);
    inside("stress wrong_answer/one_search.py --seed 1").exits(1);
    inside("gen --seed 1 --set n=3 | hackwood validate").exits(0);
    inside("verify").says("p: ");
    std::fs::remove_file(desk.path("p/generators/plan.txt")).unwrap();
    std::fs::remove_file(desk.path("p/generators/input.spec")).unwrap();
    inside("infer").exits(0).says("tree(n)");
}
