//! Tasks of CMS and task-maker.

use std::os::unix::fs::symlink;

use crate::desk::{Desk, has};
use crate::packages::{prints, rows, scores};

const GEN: &str = "#ST: 30\n#STNAME: small\n#COPY: one.txt\n2\n#ST: 70\n#STDEP: small\n30\n";

/// The doubling problem in `p`, with a grader. An answer that is one too large earns half.
fn task() -> Desk {
    let desk = Desk::new();
    let validate = r#"int n; return fscanf(fopen(argv[1], "r"), "%d", &n) != 1 || (atoi(argv[2]) == 1 && n > 9);"#;
    let check = r#"int a, b = -9; FILE *out = fopen(argv[3], "r"); fscanf(fopen(argv[2], "r"), "%d", &a); fscanf(out, "%d ", &b);
        puts(!feof(out) ? "0" : a == b ? "1.0" : a + 1 == b ? "0.5" : "0");"#;
    let files = "\n#ifdef EVAL\nfreopen(\"input.txt\", \"r\", stdin); freopen(\"output.txt\", \"w\", stdout);\n#endif\n";
    let twice = |extra: &str| format!("int twice(int n) {{ return 2 * n + {extra}; }}\n");
    let checks = "// @check-accepted: small\n// @check-partial-score: subtask2\n";
    desk.write("p/task.yaml", "nome_breve: p\ntimeout: 3\nmemlimit: 64\n")
        .write("p/gen/GEN", GEN)
        .write("p/one.txt", "1\n")
        .c("p/gen/generatore.c", "puts(argv[1]);")
        .c("p/gen/valida.c", validate)
        .c("p/cor/correttore.c", check)
        .c(
            "p/sol/grader.c",
            &format!("int twice(int); {files}{}", prints("twice(n)")),
        )
        .write("p/sol/soluzione.c", twice("0"))
        .write("p/sol/half.c", twice("(n > 9)") + checks)
        .write("p/sol/one.c", twice("5 * (n == 1)"));
    desk
}

#[test]
fn a_task_is_generated_and_scored_by_subtask() {
    let desk = task();
    let report = desk.run("verify p --json").exits(0).json();
    assert_eq!(
        scores(&report),
        [
            ("soluzione.c", vec![30.0, 70.0]),
            ("half.c", vec![30.0, 35.0]),
            ("one.c", vec![0.0, 0.0])
        ]
    );
    assert_eq!(rows(&report)[1], "half.c WA true");
    desk.run("test p/sol/soluzione.c -p p").exits(0);
    let zero = desk.read("p/sol/half.c").replace("partial-score", "zero");
    desk.write("p/sol/half.c", zero)
        .run("verify p")
        .exits(1)
        .says("should earn 0 points in subtask2, but earns 35");
    desk.write("p/gen/GEN", GEN.replace("\n2\n", "\n20\n"))
        .run("verify p")
        .exits(1)
        .says("small/001 is illegal");
}

#[test]
fn the_standard_streams_are_used_if_neither_the_task_nor_its_solution_names_a_file() {
    let desk = task();
    desk.c(
        "p/sol/grader.c",
        &format!("int twice(int); {}", prints("twice(n)")),
    )
    .run("test p/sol/soluzione.c -p p")
    .exits(0);
    desk.write("p/task.yaml", "infile: input.txt\noutfile: output.txt\n")
        .run("test p/sol/soluzione.c -p p")
        .exits(1)
        .says("output.txt was not written");
}

#[test]
fn a_generator_may_read_a_named_file_and_print_binary_data() {
    // 2573 is a CR, a LF and two zero bytes.
    let pack = r#"int n; fscanf(fopen(argv[1], "r"), "%d", &n); fwrite(&n, 4, 1, stdout);"#;
    let unpack = r#"int n; if (fread(&n, 4, 1, stdin) != 1 || getchar() != EOF) return 1; printf("%d\n", n);"#;
    let desk = Desk::new();
    desk.write("p/task.yaml.orig", "time_limit: 3\n")
        .write("p/gen/GEN", "testo/a.txt\n")
        .write("p/testo/a.txt", "2573\n")
        .c("p/gen/generator.c", pack)
        .c("p/sol/solution.c", unpack)
        .c("fixed.c", r#"puts("2573");"#);
    desk.run("test fixed.c -p p").exits(0);
}

#[test]
fn a_time_limit_that_is_not_stated_is_inferred_in_whole_seconds() {
    let desk = task();
    let ran = desk
        .write("p/task.yaml", "name: p\n")
        .run("verify p --json");
    let limit = ran.exits(0).json()["problems"][0]["time_limit_ms"].as_u64();
    assert!(
        limit.is_some_and(|ms| ms > 0 && ms % 1000 == 0),
        "{limit:?}"
    );
}

#[test]
fn a_link_to_echo_is_a_generator_and_another_link_out_is_refused() {
    let desk = task();
    std::fs::remove_file(desk.path("p/gen/generatore.c")).unwrap();
    desk.run("verify p").exits(1).says("test 1 cannot be made");
    symlink("/bin/echo", desk.path("p/gen/generatore.sh")).unwrap();
    desk.run("verify p").exits(0);
    desk.write("private.py", "");
    symlink(desk.path("private.py"), desk.path("p/gen/limiti.py")).unwrap();
    desk.run("verify p").exits(2).says("outside the package");
}

#[test]
fn what_cannot_be_checked_is_a_gap_and_no_fault() {
    let mut changes = vec![
        ("p/check/manager.cpp", "", "a manager"),
        ("p/task.yaml", "output_only: True", "output-only"),
        (
            "p/task.yaml",
            "timeout: 3\nscore_type: GroupThreshold",
            "no score is worked out",
        ),
    ];
    if has(&["python3"]) {
        changes.push((
            "p/gen/validator.py",
            "import not_installed",
            "No module named",
        ));
    }
    for (file, content, gap) in changes {
        let desk = task();
        std::fs::remove_file(desk.path("p/gen/valida.c")).unwrap();
        let ran = desk.write(file, content).run("verify p --json");
        let report = ran.exits(1).says(gap).json();
        let findings = report["problems"][0]["findings"].as_array().unwrap();
        let is_mild = |level| level == "unchecked" || level == "warning";
        assert!(
            findings.iter().all(|it| is_mild(&it["level"])),
            "{findings:?}"
        );
    }
}
