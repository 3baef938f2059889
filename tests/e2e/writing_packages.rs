//! `new` and `export`, which write packages.

use crate::desk::{Desk, has};
use crate::packages::{NEW_FORMAT, column, doubling};

#[test]
fn a_new_package_is_sound_and_so_is_its_export() {
    if !has(&["python3", "pypy3"]) {
        return;
    }
    let desk = Desk::new();
    desk.run("new p").exits(0);
    let before = desk.run("verify p --strict --json").exits(0).json();
    desk.run("export p out").exits(0).says("7 tests");
    let after = desk.run("verify out --strict --json").exits(0).json();
    for key in ["name", "input_hash", "answer_hash"] {
        assert_eq!(
            column(&before["problems"][0]["tests"], key),
            column(&after["problems"][0]["tests"], key)
        );
    }
    assert_eq!(desk.read("out/data/secret/star.ans"), "2\n");
    desk.shell("python3 out/input_validators/from_spec.py < out/data/secret/small-1.in")
        .exits(42);
    desk.shell("python3 out/input_validators/from_spec.py < out/data/secret/small-1.ans")
        .exits(43);
}

#[test]
fn new_and_export_overwrite_nothing_and_leave_no_half() {
    let desk = doubling(NEW_FORMAT);
    desk.write("mine/notes.txt", "keep");
    for command in ["new mine", "export p mine", "new mine/notes.txt"] {
        desk.run(command).exits(2).says("already exists");
    }
    desk.write("p/generators/input.spec", "n: 1..9")
        .run("export p mine/out")
        .exits(2)
        .says("secret/10 is illegal");
    assert_eq!(
        desk.shell("ls -A mine; cat mine/notes.txt").stdout,
        "notes.txt\nkeep"
    );
}

#[test]
fn a_misplaced_checker_one_that_trusts_an_index_and_a_stale_statement_get_warnings() {
    if !has(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    let checker = "import sys\nwords = sys.stdin.read().split()\nif len(words) != 1 or not words[0].isdigit(): exit(43)\nrange(10**6)[int(words[0])]\nexit(42)\n";
    desk.run("new p").exits(0);
    desk.write("p/generators/plan.txt", "one --set n=5\n")
        .write("p/generators/input.spec", "n: 1..9; tree(n)");
    desk.write("p/checker.py", checker)
        .run("verify p")
        .says("checker.py is not used");
    desk.write("p/output_validator/checker.py", checker)
        .run("verify p")
        .says("with 999999999 as its last number");
    desk.run("export p out").says("still the example");
}
