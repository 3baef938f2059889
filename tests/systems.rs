//! What must hold on every system. These tests use no shell, and only standard C and C++.

#[allow(dead_code, reason = "the end-to-end tests use the rest")]
#[path = "e2e/desk.rs"]
mod desk;

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::desk::{Desk, HACKWOOD, Ran, has, has_optional, is_linux, skip};

const SUM: &str = "#include <bits/stdc++.h>\nusing namespace std;\nint main() { int n; cin >> n; long long sum = 0;\n\
    for (int a; n-- && cin >> a;) sum += __gcd(a, a); cout << sum << endl; }\n";
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const SPEC: &str = "--spec 'n: 1..2e5; ints(n, 1..1e9)'";
/// Defines `nap(milliseconds)`.
const NAP: &str = "#ifdef _WIN32\n#include <windows.h>\n#define nap Sleep\n#else\n#include <unistd.h>\n#define nap(ms) usleep((ms) * 1000)\n#endif\n";

/// A desk with the test `t/1`, whose input is 20 and whose answer is 40.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("t/1.in", "20\r\n").write("t/1.ans", "40\r\n");
    desk
}

/// The result of a C program on that test.
fn judge(desk: &Desk, globals: &str, body: &str, flags: &str) -> Value {
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>\n{NAP}{globals}\nint main(int argc, char **argv) {{ {body} return 0; }}\n"
    );
    let report = desk
        .write("my code/a.c", source)
        .run(&format!("test 'my code/a.c' t --json {flags}"))
        .json();
    assert!(report["tests"][0].is_object(), "{report:#}");
    report["tests"][0].clone()
}

#[test]
fn each_verdict_is_given() {
    if !has(&["gcc"]) {
        return;
    }
    let touch = "volatile char *p = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 999) p[i] = 1; nap(300);";
    for (body, verdict, detail) in [
        (
            r#"int x; scanf("%d", &x); printf("%d\n", 2 * x);"#,
            "AC",
            "",
        ),
        (r#"puts("41");"#, "WA", "expected 40"),
        ("return 7;", "RE", "exit code 7"),
        ("*(volatile int *) 8 = 1;", "RE", "bad memory access"),
        ("for (volatile int i = 0;; i = 1) {}", "TLE", "CPU time"),
        ("for (;;) nap(500);", "TLE", "still waiting"),
        (touch, "MLE", "64 MiB"),
        (
            r#"static char block[1 << 20]; for (;;) fwrite(block, 1, 1 << 20, stdout), nap(1);"#,
            "OLE",
            "",
        ),
    ] {
        let time = if verdict == "TLE" { "300ms" } else { "5s" };
        let test = judge(
            &desk(),
            "",
            body,
            &format!("--time-limit {time} --memory-limit 64M --compare exact"),
        );
        assert_eq!(test["verdict"], verdict, "{body}: {test:#}");
        assert!(
            test["detail"].as_str().unwrap_or_default().contains(detail),
            "{test:#}"
        );
    }
}

#[test]
fn named_files_and_run_work_with_plain_line_ends() {
    if !has(&["gcc"]) {
        return;
    }
    let desk = desk();
    let body = r#"int x; fscanf(fopen("in.txt", "r"), "%d", &x); fprintf(fopen("out.txt", "w"), "%d\n", x + x + 1);"#;
    let test = judge(&desk, "", body, "--input-file in.txt --output-file out.txt");
    assert_eq!(
        test["evidence"]["actual"]["bytes"],
        "41\n".len(),
        "{test:#}"
    );
    desk.c("b.c", r#"int x; scanf("%d", &x); printf("%d", x + 1);"#);
    assert_eq!(desk.run("run b.c t/1.in").exits(0).stdout, "21");
}

#[test]
fn python_prints_utf8() {
    if has(&[PYTHON]) {
        let desk = Desk::new();
        desk.write("a.py", "print(input()[::-1])\n")
            .write("1.in", "яü\n")
            .write("1.ans", "üя\n");
        desk.run("test a.py").exits(0);
    }
}

#[test]
fn a_million_calls_fit_on_the_stack() {
    if has(&["gcc"]) {
        let dive = "int dive(int n) { volatile char frame[64]; frame[0] = 0; return n ? dive(n - 1) + frame[0] : 40; }";
        let test = judge(&desk(), dive, r#"printf("%d", dive(1000000));"#, "");
        assert_eq!(test["verdict"], "AC", "{test:#}");
    }
}

#[test]
fn an_interaction_is_judged() {
    if !has(&["gcc"]) {
        return;
    }
    let desk = desk();
    desk.c("host.c", r#"int x; for (int i = 0; i < 100; i++) { printf("%d\n", i); fflush(stdout); if (scanf("%d", &x) != 1 || x != i) return 1; } fclose(stdout); while (getchar() != EOF) {}"#);
    for (reply, verdict) in [
        (r#"printf("%d\n", x), fflush(stdout);"#, "AC"),
        (r#"{ puts("-1"); fflush(stdout); } return 3;"#, "WA"),
        (r#"printf("%d\n", x);"#, "TLE"),
    ] {
        let body = format!(r#"for (int x; scanf("%d", &x) == 1;) {reply}"#);
        let test = judge(&desk, "", &body, "--interactor host.c --time-limit 500ms");
        assert_eq!(test["verdict"], verdict, "{test:#}");
    }
}

/// The program starts a copy of itself, which adds to the file `beats` for a minute.
fn parent_and_child(desk: &Desk) -> Command {
    let beats = desk.path("beats");
    desk.write("a.c", format!(r#"#include <stdio.h>
        #include <stdlib.h>
        {NAP}int main(int argc, char **argv) {{
            char line[4096];
            if (argc == 1) return sprintf(line, "\"%s\" child", argv[0]), system(line);
            for (int i = 0; i < 3000; i++) {{ FILE *f = fopen({beats:?}, "a"); fputc(1, f); fclose(f); nap(20); }}
        }}"#));
    let mut command = desk.command(HACKWOOD);
    command
        .args(["test", "a.c", "t", "--no-sandbox", "--time-limit"])
        .stdout(Stdio::null());
    command
}

fn beats(desk: &Desk) -> u64 {
    desk.path("beats").metadata().map_or(0, |file| file.len())
}

/// Starts [`parent_and_child`] with a long limit, and waits until the child runs.
fn start_beating(desk: &Desk, prepare: impl FnOnce(&mut Command)) -> Child {
    let mut command = parent_and_child(desk);
    prepare(command.arg("50s"));
    let mut running = command.spawn().unwrap();
    while beats(desk) == 0 {
        assert_eq!(running.try_wait().unwrap(), None);
        sleep(Duration::from_millis(50));
    }
    running
}

#[track_caller]
fn assert_beats_end(desk: &Desk) {
    let is_still = |_| {
        let before = beats(desk);
        sleep(Duration::from_millis(500));
        before > 0 && beats(desk) == before
    };
    assert!((0..20).any(is_still));
}

#[test]
fn a_child_dies_at_the_limit_and_when_hackwood_is_killed() {
    if !has(&["gcc"]) {
        return;
    }
    let limited = desk();
    assert_eq!(
        parent_and_child(&limited)
            .arg("1s")
            .status()
            .unwrap()
            .code(),
        Some(1)
    );
    assert_beats_end(&limited);

    let killed = desk();
    let mut running = start_beating(&killed, |_| {});
    running.kill().and_then(|()| running.wait()).unwrap();
    assert_beats_end(&killed);
}

#[test]
fn ctrl_c_ends_the_run_with_exit_code_130() {
    if !has(&["gcc"]) {
        return;
    }
    let desk = desk();
    desk.write("send.c", "#include <stdlib.h>\n#ifdef _WIN32\n#include <windows.h>\n#define send(id) !GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, id)\n\
        #else\n#include <signal.h>\n#define send(id) kill(id, SIGINT)\n#endif\nint main(int argc, char **argv) { return send(atoi(argv[1])); }\n");
    Ran::of(desk.command("gcc").args(["send.c", "-o", "send.exe"])).exits(0);
    // Windows sends the event to a process group, so hackwood gets one of its own.
    let mut running = start_beating(&desk, |_command| {
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(_command, 0x200);
    });
    if !Command::new(desk.path("send.exe"))
        .arg(running.id().to_string())
        .status()
        .unwrap()
        .success()
    {
        running.kill().and_then(|()| running.wait()).unwrap();
        return skip("a console");
    }
    assert_eq!(running.wait().unwrap().code(), Some(130));
    assert_beats_end(&desk);
}

#[test]
fn what_gen_prints_is_legal_on_standard_input() {
    let desk = Desk::new();
    let printed = desk
        .run("gen --spec 'n: 3..3; ints(n, 7..7)'")
        .exits(0)
        .stdout
        .clone();
    assert_eq!(printed, "3\n7 7 7\n");
    for (spec, code) in [("n: 1..9; ints(n, 1..9)", 0), ("n: 1..9; ints(n, 1..6)", 1)] {
        let mut command = desk.command(HACKWOOD);
        let mut running = command
            .args(["validate", "-", "--spec", spec])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        running
            .stdin
            .take()
            .unwrap()
            .write_all(printed.as_bytes())
            .unwrap();
        assert_eq!(running.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn stress_shrinks_an_overflow_and_test_replays_it() {
    if !has(&["g++", PYTHON]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.cpp", SUM.replace("long long", "unsigned"))
        .write(
            "brute.py",
            "input()\r\nprint(sum(map(int, input().split())))\r\n",
        );
    let report = desk
        .run(&format!(
            "stress a.cpp brute.py {SPEC} --budget 100s --json"
        ))
        .exits(1)
        .json();
    assert!(desk.saved(&report).starts_with("5\n"), "{report:#}");
    desk.run("test a.cpp").exits(1).says("WA");
}

#[test]
fn a_generator_gets_its_arguments_unchanged() {
    if !has(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.c(
        "gen.c",
        r#"printf("%s|%s|%s\n", argv[1], argv[2], argv[3]);"#,
    )
    .c("a.c", "return 1;");
    let generator = r#"gen.c 'a "b" & %PATH%' 'c d\' ''"#;
    let ran = Ran::of(
        desk.command(HACKWOOD)
            .args(["hack", "a.c", "--json", "--gen", generator]),
    );
    assert_eq!(
        desk.saved(&ran.exits(0).json()),
        "a \"b\" & %PATH%|c d\\|\n"
    );
}

#[test]
fn hack_finds_a_time_out_and_writes_its_generator() {
    if !has(&["g++"]) {
        return;
    }
    let desk = Desk::new();
    let slow = "for (volatile int i = 0; i < n; i = i + 1) {} sum +=";
    desk.write("right.cpp", SUM).write(
        "a.cpp",
        SUM.replace("sum +=", &format!("{{ {slow}"))
            .replace("a); cout", "a); } cout"),
    );
    let command = format!(
        "hack a.cpp --ref right.cpp {SPEC} --time-limit 1s --budget 200s --emit-generator g.cpp --json"
    );
    assert_eq!(desk.run(&command).exits(0).json()["verdict"], "TLE");
    assert!(desk.read("g.cpp").contains("int main()"));
}

#[test]
fn a_package_is_verified_and_exported_but_with_no_sandbox_only_if_it_is_trusted() {
    if !has(&[PYTHON]) {
        return;
    }
    let desk = Desk::new();
    desk.run("new contest/a --subtasks").exits(0);
    assert_eq!(
        desk.run("doctor --isolation --json").json()["back_end"]["has_sandbox"],
        is_linux()
    );
    if !is_linux() {
        for command in [
            "verify contest",
            "test contest/a/submissions/accepted/two_searches.py -p contest/a",
            "export contest/a out",
        ] {
            let ran = desk.run(command);
            assert_ne!(ran.says("--no-sandbox").code, Some(0));
        }
        desk.run("gen -p contest/a").exits(0);
    }
    desk.run("verify contest --no-sandbox").exits(0);
    desk.write(
        "config.toml",
        format!("trusted = ['{}']", desk.path("contest").display()),
    );
    let mut export = desk.command(HACKWOOD);
    Ran::of(
        export
            .args(["export", "contest/a", "out"])
            .env("HACKWOOD_CONFIG", "config.toml"),
    )
    .exits(0);
    assert!(desk.path("out/data/secret/hard").is_dir());
}

#[test]
fn a_library_with_no_header_for_everything_gets_one() {
    let desk = desk();
    desk.write(
        "b.cpp",
        "#include <cstddef>\n#ifndef _LIBCPP_VERSION\n#error\n#endif\n",
    );
    let arguments = ["-stdlib=libc++", "-fsyntax-only", "b.cpp"];
    if !has_optional("clang++") || Ran::of(desk.command("clang++").args(arguments)).code != Some(0)
    {
        return skip("clang++ with libc++");
    }
    desk.write("config.toml", "[languages.cpp]\ncompile = 'clang++ -stdlib=libc++ -std=gnu++20 {sources} -o {binary}'\n")
        .write("a.cpp", "#include <bits/stdc++.h>\nusing namespace std;\nint main() { vector<int> a(1); cin >> a[0]; cout << __gcd(a[0], -30) * __gcd(a[0], -30) / 10 * __lg(a[0]); }")
        .write("tree.cpp", "#include <ext/pb_ds/assoc_container.hpp>\n");
    let test = |file| {
        Ran::of(
            desk.command(HACKWOOD)
                .args(["test", file, "t"])
                .env("HACKWOOD_CONFIG", "config.toml"),
        )
    };
    test("a.cpp").exits(0);
    test("tree.cpp").exits(1).says("only GCC has that header");
}

#[test]
fn single_quotes_that_cmd_has_passed_on_get_a_hint() {
    let desk = Desk::new();
    for words in [
        &["gen", "--spec", "'n:", "1..9'"][..],
        &["validate", "--spec", "'n:", "1..9'"],
    ] {
        Ran::of(desk.command(HACKWOOD).args(words))
            .exits(2)
            .says("use double quotes");
    }
}
