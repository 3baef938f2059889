//! The programs of a Kattis package are built and run as its judge would.

use std::os::unix::fs::symlink;

use crate::desk::{Desk, has, has_optional};
use crate::packages::{NEW_FORMAT, doubling, prints, rows};

const TWICE: &str = "print(2 * int(input()))\n";

/// A package with one test, and with no submission yet.
fn bare(settings: &str) -> Desk {
    let desk = doubling(settings);
    desk.shell("rm -r p/data/secret p/submissions/accepted/a.c")
        .exits(0);
    desk
}

#[test]
fn included_code_is_built_with_every_solution() {
    let desk = doubling(&format!("{NEW_FORMAT}constants:\n  factor: 2\n"));
    desk.write("p/include/default/factor.h", "#define FACTOR {{factor}}\n")
        .c(
            "p/include/c/driver.c",
            &format!("int f(int); {}", prints("f(n)")),
        )
        .write("p/include/cpp/other.c", "#error not for C\n")
        .write(
            "p/submissions/accepted/a.c",
            "#include \"factor.h\"\nint f(int n) { return FACTOR * n; }\n",
        )
        .write("mine.c", "int f(int n) { return n == 7 ? 0 : n + n; }\n");
    assert_eq!(
        rows(&desk.run("verify p --json").json()),
        ["accepted/a.c AC true"]
    );
    desk.run("test mine.c -p p").exits(0);
    let report = desk
        .run("stress mine.c -p p --spec 'n: 1..10' --json")
        .exits(1)
        .json();
    assert_eq!(desk.saved(&report), "7\n");
}

#[test]
fn an_included_main_file_starts_the_program() {
    let desk = bare(NEW_FORMAT);
    desk.write(
        "p/include/python3/__main__.py",
        "import lib\nprint(lib.f(int(input())))\n",
    )
    .write("lib.py", "def f(n): return 2 * n\n");
    desk.run("test lib.py -p p").exits(0);
}

#[test]
fn python_runs_in_pypy_or_with_a_warning() {
    let desk = bare(NEW_FORMAT);
    desk.write("p/submissions/accepted/a.py", TWICE)
        .write("needs_pypy.py", format!("import __pypy__\n{TWICE}"));
    if has(&["pypy3"]) {
        desk.run("test needs_pypy.py -p p").exits(0);
    }
    desk.write(
        ".config/hackwood/config.toml",
        "[languages.pypy]\nrun = 'no-pypy {main}'",
    );
    let warning = "a.py runs in CPython, not in the judge's PyPy: no-pypy is not installed";
    desk.run("verify p").says("AC  accepted/a.py").says(warning);
    desk.run("test p/submissions/accepted/a.py -p p")
        .exits(0)
        .says(warning);
    desk.run("new fresh").exits(0);
    desk.run("verify fresh --strict").exits(0);
}

#[test]
fn a_program_finds_its_own_files_in_its_working_directory() {
    let desk = bare(NEW_FORMAT);
    desk.c(
        "p/submissions/accepted/a/a.c",
        r#"putchar(fgetc(fopen("table.txt", "r")));"#,
    )
    .write("p/submissions/accepted/a/table.txt", "2")
    .write(
        "p/submissions/accepted/a/-old.c",
        "#error this name is ignored\n",
    )
    .write("p/input_validators/v/run", "#!/bin/sh\n. ./rules\n")
    .write(
        "p/input_validators/v/rules",
        "read n && [ \"$n\" = 1 ] && exit 42\n",
    );
    symlink("absent", desk.path("p/input_validators/v/README.md")).unwrap();
    let ran = desk.run("verify p --json");
    assert_eq!(rows(&ran.exits(0).json()), ["accepted/a AC true"]);
}

#[test]
fn a_name_that_the_judge_ignores_is_left_out_with_a_warning() {
    let desk = doubling(NEW_FORMAT);
    desk.write("p/data/secret/2 copy.in", "2\n")
        .write("p/data/secret/2 copy.ans", "5\n")
        .write("p/submissions/accepted/a.c~", "")
        .write("p/submissions/accepted/-b.c", "");
    let ran = desk.run("verify p --json");
    ran.exits(0).says("a judge ignores data/secret/2 copy.in: ");
    assert_eq!(rows(&ran.json()), ["accepted/a.c AC true"]);
}

#[test]
fn the_later_format_counts_all_output_and_forbids_writing_files() {
    let noise = "static char a[700000]; FILE *f = fopen(\"f\", \"w\");";
    let both = format!(
        "{noise} fwrite(a, 1, sizeof a, stderr); if (f) fwrite(a, 1, sizeof a, f); puts(f ? \"2\" : \"0\");"
    );
    for (settings, verdict) in [
        ("limits:\n  output: 1\n".to_owned(), "AC"),
        (format!("{NEW_FORMAT}  output: 2\n"), "WA"),
        (
            format!("{NEW_FORMAT}  output: 2\nallow_file_writing: true\n"),
            "AC",
        ),
        (
            format!("{NEW_FORMAT}  output: 1\nallow_file_writing: true\n"),
            "OLE",
        ),
    ] {
        let report = bare(&settings)
            .c("a.c", &both)
            .run("test a.c -p p --json")
            .json();
        assert_eq!(report["verdict"], verdict, "{settings}");
        assert_eq!(
            report.to_string().contains("needs `allow_file_writing"),
            verdict == "WA"
        );
    }
}

#[test]
fn a_ctd_file_validates_or_says_what_to_install() {
    let desk = doubling(NEW_FORMAT);
    desk.write("p/input_validators/v.ctd", "INT(1, 9) NEWLINE\n")
        .write(
            "p/data/testdata.yaml",
            "input_validator_flags: not for it\n",
        );
    let ran = desk.run("verify p");
    ran.exits(1);
    if has_optional("pyctd") {
        ran.says("secret/10 is illegal")
            .says("outside of range")
            .says("1 fault");
    } else if !ran.stdout.contains("is illegal") {
        ran.says("pip install checktestdata");
    }
}
