//! Every language with its real toolchain, and every way of naming a program.

use crate::desk::{has, has_optional};
use crate::trial::Trial;

/// One program that does what its input asks: recurse deep or for ever, hoard memory, or throw.
fn behaves(name: &str, source: &str, exception: &str) {
    let trial = Trial::with(name, source);
    let judge = |input: &str, memory: &str| {
        trial.desk.write("t/1.in", format!("{input}\n"));
        trial.judge(&format!(
            "\"{name}\" --time-limit 20s --memory-limit {memory}"
        ))
    };
    judge("deep", "256M").is("AC");
    judge("hoard", "32M").is("MLE");
    judge("throw", "256M").is("RE").says(exception);
    let endless = judge("endless", "96M");
    if endless.0["verdict"] != "MLE" {
        endless.is("RE").says("stack");
    }
}

#[test]
fn cpp_runs_under_any_file_name() {
    let source = r#"#include <iostream>
        #include <vector>
        long dive(long n) { volatile int one = 1; return n ? dive(n - 1) + one : 0; }
        int main() { std::string s; std::cin >> s;
            if (s == "hoard") std::cout << std::vector<char>(1L << 45, 1)[s.size()];
            if (s == "throw") s.at(99);
            std::cout << (dive(s == "deep" ? 1000000 : -1) ? "ok" : ""); }"#;
    if has(&["g++"]) {
        behaves("it's a.c++", source, "std::out_of_range");
    }
}

#[test]
fn rust_runs_with_a_large_stack_in_threads_too() {
    let source = r#"use std::hint::black_box;
        fn dive(n: i64) -> i64 { if n == 0 { 0 } else { black_box(dive(black_box(n - 1))) + 1 } }
        fn main() { let s = std::io::stdin().lines().next().unwrap().unwrap();
            if s == "hoard" { black_box(vec![1u8; 1 << 45]); }
            if s == "throw" { black_box(s.as_bytes()[99]); }
            let n = if s == "deep" { 1_000_000 } else { -1 };
            if dive(n) == std::thread::spawn(move || dive(n)).join().unwrap() && cfg!(ONLINE_JUDGE) { println!("ok"); } }"#;
    behaves("1 a-b.rs", source, "index out of bounds");
}

const PYTHON: &str = "import sys
sys.setrecursionlimit(10**6)
def dive(n): return n and dive(n - 1) + 1
s = input()
if s == 'hoard': [1] * 2**42
if s == 'throw': 1 // 0
dive(100000 if s == 'deep' else -1)
print('ok')
";

#[test]
fn python_runs_and_a_syntax_error_is_ce() {
    if has(&["python3"]) {
        behaves("a b.py3", PYTHON, "ZeroDivisionError");
        Trial::with("a.py", "print 'ok'\n")
            .judge("a.py")
            .is("CE")
            .says("SyntaxError");
    }
}

#[test]
fn pypy_runs_by_extension_or_by_first_line() {
    if has(&["pypy3"]) {
        behaves("a.pypy", PYTHON, "ZeroDivisionError");
        Trial::with(
            "a.py",
            "#!/usr/bin/env pypy3\nimport __pypy__\nprint('ok')\n",
        )
        .judge("a.py")
        .is("AC");
    }
}

#[test]
fn java_runs_under_any_class_name_and_may_fill_its_limit_with_one_array() {
    let source = r#"package contest; import java.util.*;
        class Helper { static long dive(long n) { return n == 0 ? 0 : dive(n - 1) + 1; } }
        public class Foo { public static void main(String[] a) { String s = new Scanner(System.in).next();
            if (s.equals("hoard")) s += new long[20_000_000].length;
            if (s.equals("throw")) s.charAt(99);
            if (s.equals("deep")) s += new byte[230 << 20].length;
            Helper.dive(s.startsWith("deep") ? 300000 : -1);
            if (System.getProperty("ONLINE_JUDGE") != null) System.out.println("ok"); } }"#;
    if has(&["javac", "java"]) {
        behaves("a.java", source, "StringIndexOutOfBoundsException");
    }
}

#[test]
#[ignore = "slow"]
fn kotlin_runs() {
    let source = r#"fun dive(n: Long): Long = if (n == 0L) 0 else dive(n - 1) + 1
        fun main() { val s = readLine()!!
            if (s == "hoard") println(LongArray(20_000_000).size)
            if (s == "throw") s.toInt()
            dive(if (s == "deep") 300000 else -1); println("ok") }"#;
    if has(&["kotlinc", "java"]) {
        behaves("1 a.kt", source, "NumberFormatException");
    }
}

#[test]
fn go_runs_under_a_name_that_go_would_skip() {
    let source = r#"package main
        import "fmt"
        func dive(n int) int { if n == 0 { return 0 }; return dive(n - 1) + 1 }
        func main() { var s string; fmt.Scan(&s); n := -1
            if s == "hoard" { all := make([]byte, 200 << 20); for i := range all { all[i] = 1 }; return }
            if s == "throw" { fmt.Println(s[99]) }
            if s == "deep" { n = 1000000 }
            dive(n); fmt.Println("ok") }"#;
    if has(&["go"]) {
        behaves("a_test.go", source, "index out of range");
    }
}

#[test]
fn javascript_runs() {
    let source = r#"const s = require("fs").readFileSync("/dev/stdin", "utf8").trim();
        const dive = n => n && dive(n - 1) + 1;
        if (s == "hoard") { new Uint8Array(300 << 20).fill(1); process.exit(); }
        if (s == "throw") null.x;
        dive(s == "deep" ? 500000 : -1); console.log("ok");"#;
    if has(&["node"]) {
        behaves("a.js", source, "TypeError");
    }
}

#[test]
fn python_2_runs() {
    if has_optional("python2") {
        let trial = Trial::with("a.py2", "print 'ok'\n");
        trial.judge("a.py2").is("AC");
    }
}

#[test]
fn csharp_runs_with_a_large_stack_and_its_runtime_prints_nothing() {
    let source = "class A { static long Dive(long n) { return n == 0 ? 0 : Dive(n - 1) + 1; }
        static void Main() { if (Dive(1000000) == 1000000) System.Console.WriteLine(\"ok\"); } }";
    if has_optional("mcs") {
        Trial::with("a b.cs", source).judge("'a b.cs'").is("AC");
    }
}

#[test]
fn haskell_runs_and_its_heap_is_held_to_the_limit() {
    let source = "dive :: Integer -> Integer\ndive 0 = 0\ndive n = 1 + dive (n - 1)\n\
                  main = putStrLn (if dive 10000000 > 0 then \"ok\" else \"\")\n";
    if has_optional("ghc") {
        let trial = Trial::with("a-b.hs", source);
        trial.judge("a-b.hs --time-limit 20s").is("AC");
        trial
            .judge("a-b.hs --time-limit 20s --memory-limit 16M")
            .is("MLE");
    }
}

#[test]
fn the_sanitizers_show_the_source_line() {
    if !crate::desk::has_sanitizers() {
        return;
    }
    let faults = [
        (
            "volatile char *volatile p = malloc(4);\np[4] = argc;",
            "heap-buffer-overflow at a.c:4",
        ),
        (
            "int big = 2147483647;\nprintf(\"%d\", big + argc);",
            "a.c:4:",
        ),
    ];
    let trial = Trial::new();
    for (body, detail) in faults {
        trial.desk.c("a.c", body);
        trial.judge("a.c --sanitize").is("RE").says(detail);
    }
    trial
        .desk
        .c("a.c", r#"char *volatile leaked = malloc(9); puts("ok");"#);
    trial.judge("a.c --sanitize --memory-limit 16M").is("AC");
}

#[test]
fn a_program_may_use_the_names_of_system_calls_for_its_own_globals() {
    let names =
        "int read, write, fork, link, index, time, pipe, close, wait4, clone, prctl, kill, mmap;";
    let trial = Trial::with(
        "a.c",
        format!(
            "int puts(const char *);\n{names}\nint main() {{ read = write = fork = 1; puts(\"ok\"); }}"
        ),
    );
    trial.judge("a.c").is("AC");
    trial
        .desk
        .run("stress a.c --ref a.c --spec 'n: 1..9' --runs 20")
        .exits(0);
}

#[test]
fn sources_build_as_editors_save_them() {
    let text = "#include <stdio.h>\r\n#define OK \\\r\n\"ok\"\r\nint main() { puts(OK); } // é\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16] {
        Trial::with("-a.c", bytes).judge("./-a.c").is("AC");
    }
}

#[test]
fn an_edit_to_a_file_that_the_source_names_is_seen() {
    let c = "#include <stdio.h>\n#include \"near.h\"\nint main() { puts(WORD); }";
    let programs = [
        ("cc", "src/a.c", c, "lib/far.h", "#define WORD \"ok\""),
        (
            "rustc",
            "a.rs",
            "mod far; fn main() { println!(\"{}\", far::WORD); }",
            "far/mod.rs",
            "pub const WORD: &str = \"ok\";",
        ),
        (
            "python3",
            "a.py",
            "from lib.far import WORD\nprint(WORD)",
            "lib/far.py",
            "WORD = 'ok'",
        ),
        (
            "node",
            "a.js",
            "console.log(require('./lib/far'))",
            "lib/far.js",
            "module.exports = 'ok'",
        ),
    ];
    for (_, name, source, other, content) in
        programs.into_iter().filter(|program| has(&[program.0]))
    {
        let trial = Trial::with(name, source);
        trial
            .desk
            .write("src/near.h", "#include \"../lib/far.h\"")
            .write(other, content);
        trial.judge(name).is("AC");
        trial.desk.write(other, content.replace("ok", "no"));
        trial.judge(name).is("WA");
    }
}

#[test]
fn a_header_named_by_its_full_path_or_found_through_cpath_is_in_the_key() {
    let trial = Trial::new();
    let full = trial.desk.path("lib/word.h");
    for name in [full.to_str().unwrap(), "word.h"] {
        trial.desk.c("a.c", &format!("\n#include <{name}>\n"));
        for (word, verdict) in [("ok", "AC"), ("no", "WA")] {
            trial.desk.write("lib/word.h", format!("puts(\"{word}\");"));
            trial
                .judge_with(
                    trial
                        .command("test a.c t --json")
                        .env("CPATH", trial.desk.path("lib")),
                )
                .is(verdict);
        }
    }
}

#[test]
fn executables_scripts_and_commands_run_from_the_users_folder() {
    let trial = Trial::with("wrapper", "#!/bin/sh\nexec \"$(dirname \"$0\")/say\" ok\n");
    trial
        .desk
        .c("say.c", "puts(argc > 1 ? argv[1] : \"ok\");")
        .write("ok", "a file that is not meant");
    trial
        .desk
        .write("word.txt", "ok")
        .shell("cc say.c -o say")
        .exits(0);
    for program in [
        "say",
        "./say",
        "'./say ok'",
        "'say.c ok'",
        "wrapper",
        "'sh wrapper'",
        "'echo ok'",
        "'cat word.txt'",
    ] {
        trial.judge(program).is("AC");
    }
}

#[test]
fn what_is_no_program_is_refused_with_the_cause() {
    let trial = Trial::with("notes.txt", "ok");
    for (program, cause) in [
        ("absent.cpp", "no such file"),
        ("notes.txt", "known language"),
        ("'cat | cat'", "no shell"),
    ] {
        trial
            .desk
            .run(&format!("test {program} t"))
            .exits(2)
            .says(cause);
    }
    trial
        .desk
        .write("a.go", "")
        .shell("PATH=$(dirname $(command -v hackwood)) hackwood test a.go t")
        .exits(2)
        .says("go is not installed");
}

#[test]
fn a_folder_is_built_from_its_sources_or_by_its_scripts() {
    let trial = Trial::with("two/word.c", "char *word = \"ok\";");
    trial
        .desk
        .c("two/start.c", "extern char *word; puts(word);");
    trial.judge("two").is("AC");
    trial
        .desk
        .c("made/say.c", "puts(\"ok\");")
        .write("made/build", "#!/bin/sh\r\ncc say.c -o say\r\n");
    trial
        .desk
        .write("made/run", "#!/bin/sh\nexec \"$(dirname \"$0\")/say\"\n");
    trial.judge("made").is("AC");
    trial.desk.write("made/build", "echo broken; exit 1");
    trial.judge("made").is("CE").says("broken");
    if has(&["python3"]) {
        trial
            .desk
            .write("snake/a.py", "WORD = 'ok'")
            .write("snake/main.py", "import a\nprint(a.WORD)");
        trial.judge("snake").is("AC");
    }
}

#[test]
fn the_config_file_overrides_and_extends_the_table() {
    const CONFIG: &str = ".config/hackwood/config.toml";
    let trial = Trial::with("a.say", "ok");
    trial.desk.c("a.c", "puts(WORD);");
    trial.judge("a.c").is("CE");
    let languages = r#"[languages.c]
        compile = '''cc '-DWORD="ok"' {sources} -o {binary}'''
        [languages.say]
        extensions = ["say"]
        run = "cat {main}""#;
    trial.desk.write(CONFIG, languages);
    trial.judge("a.c").is("AC");
    trial.judge("a.say").is("AC");
    trial.desk.write(CONFIG, "\n[languages.c]\ncompiler = 'cc'");
    trial
        .desk
        .run("test a.c t")
        .exits(2)
        .says("config.toml")
        .says("line 3")
        .says("unknown field `compiler`");
}

#[test]
fn doctor_lists_toolchains_and_isolation() {
    let trial = Trial::with(
        ".config/hackwood/config.toml",
        "[languages.kotlin]\ncompile = 'absent-compiler'",
    );
    let report = trial.desk.run("doctor --json --no-sandbox").exits(0).json();
    let toolchains = report["toolchains"].as_array().unwrap();
    let named = |name| {
        toolchains
            .iter()
            .find(|one| one["language"] == name)
            .unwrap()
    };
    assert!(
        named("rust")["version"]
            .as_str()
            .unwrap()
            .starts_with("rustc 1.")
    );
    assert!(
        named("kotlin")["problem"]
            .as_str()
            .unwrap()
            .contains("absent-compiler is not installed")
    );
    assert_eq!(report["isolation"][0]["enforced"], false);
}
