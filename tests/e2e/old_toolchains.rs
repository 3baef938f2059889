//! Compilers and runtimes that lack a flag of the language table.

use crate::desk::{Ran, has};
use crate::trial::Trial;

const JAVA: &str =
    "class A { public static void main(String[] a) { System.out.println(\"ok\"); } }";

/// Puts a script ahead of `tool` on the path. It runs `before`, and then the real tool.
fn wrap(trial: &Trial, tool: &str, before: &str) {
    let real = trial.desk.shell(&format!("command -v {tool}")).stdout;
    let script = format!("#!/bin/sh\n{before}\nexec {} \"$@\"\n", real.trim());
    let name = format!("old/bin/{tool}");
    trial
        .desk
        .write(&name, script)
        .shell(&format!("chmod +x {name}"))
        .exits(0);
}

fn refusing(flags: &str) -> String {
    format!("for word; do case $word in {flags}) echo \"what is $word?\" >&2; exit 1;; esac; done")
}

fn run(trial: &Trial, arguments: &str) -> Ran {
    trial
        .desk
        .shell(&format!("PATH=$PWD/old/bin:$PATH hackwood {arguments}"))
}

#[test]
fn an_old_tool_gets_the_newest_flags_that_it_has_and_doctor_says_so() {
    let cpp = "#include <cstdio>\nint main() { puts(__cplusplus == 201703 ? \"ok\" : \"no\"); }";
    let c =
        "#include <stdio.h>\nint main() { puts(__STDC_VERSION__ == 201112 ? \"ok\" : \"no\"); }";
    let trial = Trial::with(
        ".config/hackwood/config.toml",
        "languages.kotlin.compile = 'absent'",
    );
    let mut notes = Vec::new();
    for (tool, lacks, name, source, note) in [
        ("g++", "-std=*++2*", "a.cpp", cpp, "so it gets -std=gnu++17"),
        ("gcc", "-std=gnu17", "a.c", c, "so it gets -std=gnu11"),
        (
            "java",
            "-Xlog*|--*",
            "a.java",
            JAVA,
            "java does not know -Xlog:disable",
        ),
    ] {
        if has(&[tool]) && (tool != "java" || has(&["javac"])) {
            trial.desk.write(name, source);
            wrap(&trial, tool, &refusing(lacks));
            run(&trial, &format!("test {name} t")).exits(0);
            notes.push(note);
        }
    }
    let doctor = run(&trial, "doctor");
    notes.iter().for_each(|note| _ = doctor.says(note));
    trial.desk.write("a.c", "typo");
    run(&trial, "test a.c t")
        .exits(1)
        .says("The toolchain is old");
    if has(&["javac", "java"]) {
        trial.desk.shell("javac a.java").exits(0);
        run(&trial, "test 'java A' t").exits(0);
    }
}

#[test]
fn a_newer_javac_compiles_for_an_older_java() {
    if !has(&["javac", "java"]) {
        return;
    }
    // The eighth byte of a class file is its version, which is 52 for Java 8.
    let source = r#"class A { public static void main(String[] a) throws Exception {
        byte[] start = new byte[8]; A.class.getResourceAsStream("A.class").read(start);
        System.out.println(start[7] == 52 ? "ok" : "no"); } }"#;
    let trial = Trial::with("a.java", source);
    let version = r#"test "$*" = -version && echo 'openjdk version "1.8.0_392"' >&2 && exit"#;
    wrap(&trial, "java", version);
    run(&trial, "test a.java t").exits(0);
}

#[test]
fn a_configured_flag_that_the_tool_lacks_is_an_error_and_no_verdict() {
    let config = "languages.c.compile = 'gcc -std=gnu93 {sources} -o {binary}'
        languages.java.run = 'java -XX:+NoSuchFlag -cp {dir} {entry}'";
    let trial = Trial::c("", "");
    trial
        .desk
        .write(".config/hackwood/config.toml", config)
        .write("a.java", JAVA);
    run(&trial, "test a.c t").exits(2).says("-std=gnu93");
    if has(&["javac", "java"]) {
        run(&trial, "test a.java t").exits(2).says("NoSuchFlag");
    }
}
