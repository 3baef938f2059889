//! The edit-and-run loop of a contest.

use crate::desk::{Desk, has, has_sanitizers};

const DOUBLE: &str = "import sys\nprint('trace', file=sys.stderr)\nprint(2 * int(input()))\n";

fn with_sample() -> Desk {
    let desk = Desk::new();
    desk.write("test/1.in", "2\n").write("test/1.out", "4\n");
    desk
}

#[test]
fn run_passes_both_outputs_on_while_the_program_waits() {
    if !has(&["python3"]) {
        return;
    }
    let desk = with_sample();
    desk.write("a.py", DOUBLE)
        .write("ask.py", "print('ready', flush=True)\nprint(input())\n");
    for line in [
        "hackwood run a.py test/1.in",
        "hackwood run a.py < test/1.in",
        "echo 2 | hackwood run a.py",
    ] {
        let ran = desk.shell(line);
        assert_eq!(ran.exits(0).stdout, "4\n");
        assert!(
            ran.stderr.starts_with("trace\n") && ran.stderr.contains(" ms, "),
            "{ran:?}"
        );
    }
    // The input comes only after the first line of output has.
    let talk = "mkfifo to from; hackwood run ask.py < to > from & exec 3> to 4< from; read a <&4; echo \"$a!\" >&3; cat <&4";
    assert_eq!(desk.shell(talk).stdout, "ready!\n");
    let report = desk.run("run a.py test/1.in --json").exits(0).json();
    assert_eq!([&report["stdout"], &report["stderr"]], ["4\n", "trace\n"]);
    desk.write("spin.py", "while True: pass\n")
        .write("flood.py", "while True: print('x' * 999)\n");
    desk.run("run spin.py test/1.in --time-limit 0.2s")
        .exits(1)
        .says("TLE");
    desk.shell("echo | hackwood run flood.py --output-limit 1M > out")
        .exits(1)
        .says("OLE");
}

#[test]
fn debug_defines_local_checks_bounds_and_shows_standard_error() {
    if !has_sanitizers() {
        return;
    }
    let desk = with_sample();
    desk.c("a.c", "\n#if defined LOCAL && !defined ONLINE_JUDGE\nfputs(\"local\", stderr);\n#endif\nputs(\"4\");");
    assert!(!desk.run("test a.c").exits(0).stdout.contains("local"));
    desk.run("test a.c --debug")
        .exits(0)
        .says("stderr on 1\n  local");
    desk.c(
        "b.c",
        "int n, a[2] = {0}; scanf(\"%d\", &n); a[n] = 1; puts(\"4\");",
    );
    desk.run("run b.c test/1.in --debug")
        .exits(1)
        .says("index 2 out of bounds");
}

#[test]
fn test_shows_the_output_for_an_input_with_no_answer_and_is_no_pass() {
    if !has(&["python3"]) {
        return;
    }
    let desk = with_sample();
    desk.write("a.py", DOUBLE).write("test/mine.in", "21\n");
    desk.run("test a.py")
        .exits(2)
        .says("output on mine\n  42")
        .says("1 of 2 tests passed")
        .says("has no answer");
}

#[test]
fn test_replays_saved_failures_until_another_problem_takes_the_folder() {
    if !has(&["python3"]) {
        return;
    }
    let desk = with_sample();
    desk.write("a.py", "print(min(2 * int(input()), 6))\n")
        .write("b.py", DOUBLE);
    desk.write("hackwood.toml", "spec = 'n: 1..9'\nref = 'b.py'\n");
    desk.run("stress a.py --seed 1").exits(1);
    desk.run("test a.py")
        .exits(1)
        .says("WA  on hackwood-failures/a-");
    desk.run("test a.py test").exits(0);
    desk.run("test b.py").exits(0).says("1 of 1 test");
    desk.shell("touch -t 200101010000 hackwood-failures/*; hackwood test a.py")
        .exits(0)
        .says("another problem's");
}

#[test]
fn settings_name_files_from_their_own_folder_and_flags_win() {
    if !has(&["python3"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("p/a.py", "print(2 * int(input()) + 2)\n")
        .write("p/b.py", DOUBLE)
        .write("p/in.spec", "n: 1..9");
    desk.write(
        "p/even.py",
        "import sys\nassert int(open(sys.argv[2]).read()) % 2 == 0\n",
    );
    desk.write(
        "p/hackwood.toml",
        "spec = 'in.spec'\nref = 'python3 b.py'\nchecker = 'even.py'\nprotocol = 'simple'\n",
    );
    desk.run("stress p/a.py --runs 9").exits(0);
    desk.run("stress p/a.py --runs 9 --compare tokens").exits(1);
    desk.write("p/a.py", "print(1)\n");
    desk.run("stress p/a.py")
        .exits(1)
        .says("`assert int(open(sys.argv[2]).read()) % 2 == 0` fails");
    desk.write("p/hackwood.toml", "protocol = 'easy'\n");
    desk.run("stress p/a.py")
        .exits(2)
        .says("p/hackwood.toml: protocol = \"easy\"");
}

#[test]
fn each_common_mistake_gets_the_line_that_mends_it() {
    if !has(&["g++"]) {
        return;
    }
    let desk = with_sample();
    desk.write(
        "flood.cpp",
        "#include <iostream>\n#include <vector>\nint main() { std::cout << std::vector<int>(); }\n",
    );
    let ran = desk.run("test flood.cpp");
    let log = ran
        .exits(1)
        .says("flood.cpp:3")
        .stdout
        .split("lines are in ")
        .nth(1)
        .unwrap()
        .trim()
        .to_owned();
    assert!(
        ran.stdout.lines().count() < 20
            && std::fs::read_to_string(log).unwrap().lines().count() > 60
    );

    desk.write("old.cpp", "#include <iterator>\n#include <cstdio>\nusing namespace std;\nint size = 4;\nint main() { printf(\"%d\", size); }\n");
    desk.run("test old.cpp")
        .exits(1)
        .says("add `--std gnu++14`");
    desk.run("test old.cpp --std gnu++14").exits(0);
    desk.write("acl.cpp", "#include <atcoder/dsu>\nint main() {}\n");
    desk.shell("unset CPATH; hackwood test acl.cpp")
        .exits(1)
        .says("download ac-library");
    desk.c(
        "files.c",
        "\nfreopen(\"output.txt\", \"w\", stdout); puts(\"4\");",
    );
    desk.run("test files.c")
        .exits(1)
        .says("freopen")
        .says("--output-file output.txt");
    desk.run("test -c ./a.out")
        .exits(2)
        .says("name the solution or its command first");
    desk.run("test old.cpp -std=c++14")
        .exits(2)
        .says("use --std");
}

#[test]
fn a_rust_solution_gets_the_dependencies_of_its_project() {
    if !has(&["cargo", "rustc"]) {
        return;
    }
    let desk = with_sample();
    let manifest =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    desk.write(
        "Cargo.toml",
        manifest("round") + "[dependencies]\nmy-lib = { path = 'lib' }\n[workspace]\n",
    )
    .write("lib/Cargo.toml", manifest("my-lib"))
    .write("lib/src/lib.rs", "pub fn answer() -> i32 { 4 }")
    .write(
        "src/bin/a.rs",
        "fn main() { println!(\"{}\", my_lib::answer()); }",
    );
    desk.run("test src/bin/a.rs test").exits(0);
    desk.write("lib/src/lib.rs", "pub fn answer() -> i32 { 55 }");
    desk.run("test src/bin/a.rs test").exits(1).says("got 55");
    desk.write("src/bin/a.rs", "fn main() { my_lib::other(); }");
    desk.run("test src/bin/a.rs test")
        .exits(1)
        .says("does not compile");
}
