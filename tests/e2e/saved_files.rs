//! Tests, answers and specs as people save them.

use crate::desk::{Desk, has};

const SPEC: &str = "n: 1..9\nints(n, 1..9)\n";
const SUM: &str =
    r#"int n, x, s = 0; scanf("%d", &n); while (n--) scanf("%d", &x), s += x; printf("%d\n", s);"#;

/// The text as each editor saves it, with a word of what `validate` must say.
fn variants(text: &str) -> [(Vec<u8>, &'static str); 5] {
    let crlf = text.replace('\n', "\r\n");
    [
        (crlf.clone().into(), "CRLF"),
        (format!("\u{feff}{text}").into(), "byte-order mark"),
        (
            format!("\u{feff}{crlf}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            "UTF-16",
        ),
        (text.replace('\n', " \n").into(), "space"),
        (text.trim_end().into(), "newline"),
    ]
}

#[test]
fn tests_and_answers_give_the_clean_result_in_every_form() {
    let desk = Desk::new();
    // This one counts bytes, so it passes only if it is handed the clean input.
    desk.c(
        "a.c",
        r#"int n = 0; while (getchar() != EOF) n++; printf("%d\n", n);"#,
    );
    for (number, ((input, _), (answer, _))) in variants("2\n3 4\n")
        .into_iter()
        .zip(variants("6\n"))
        .enumerate()
    {
        desk.write(&format!("test/{number}.in"), input)
            .write(&format!("test/{number}.ans"), answer);
    }
    desk.run("test a.c").exits(0).says("5 of 5");
}

#[test]
fn trailing_spaces_that_a_problem_means_are_kept() {
    let desk = Desk::new();
    desk.c(
        "a.c",
        r#"int n = 0, c; while ((c = getchar()) != EOF) n += c == ' '; printf("%d\n", n);"#,
    );
    desk.write("test/grid.in", "#  \n # \n")
        .write("test/grid.ans", "4\n")
        .run("test a.c")
        .exits(0);
}

#[test]
fn a_spec_gives_the_same_input_in_every_form() {
    let desk = Desk::new();
    let clean = desk
        .write("input.spec", SPEC)
        .run("gen --spec input.spec --seed 1")
        .exits(0)
        .stdout
        .clone();
    for (spec, _) in variants(SPEC) {
        assert_eq!(
            desk.write("input.spec", spec)
                .run("gen --spec input.spec --seed 1")
                .exits(0)
                .stdout,
            clean
        );
    }
}

#[test]
fn validate_names_the_cause_and_fix_mends_it() {
    let desk = Desk::new();
    desk.write("input.spec", SPEC);
    for (input, cause) in variants("2\n3 4\n") {
        desk.write("a.in", input)
            .run("validate a.in --spec input.spec")
            .exits(1)
            .says(cause);
        desk.run("validate a.in --spec input.spec --fix")
            .exits(0)
            .says("fixed");
        assert_eq!(desk.read("a.in"), "2\n3 4\n");
    }
}

#[test]
fn fix_leaves_a_file_with_a_real_fault_untouched() {
    let desk = Desk::new();
    desk.write("input.spec", SPEC)
        .write("a.in", "2\r\n3 10\r\n");
    desk.run("validate a.in --spec input.spec --fix")
        .exits(1)
        .says("line 2, column 3");
    assert_eq!(desk.read("a.in"), "2\r\n3 10\r\n");
}

#[test]
fn fix_keeps_every_token_as_it_is_and_on_its_line() {
    let desk = Desk::new();
    let lists = "n: 0..9, m: 0..9; ints(n, 0..9); ints(m, 0..9)";
    for (spec, input, mended) in [
        (
            "real(0..1), real(0..9)",
            " 0.5\t 3\r\n\r\n",
            Some("0.5 3\n"),
        ),
        (lists, "1 0\r5", Some("1 0\n5\n\n")),
        (lists, "2 2\n1 2 3\n4\n", None),
        (lists, "1 1 5 6\n", None),
        (lists, "0 1\n5\n\n", None),
        (lists, "1 1\n05\n6\n", None),
        (lists, "1 1\r\n+5\r\n-0\r\n", None),
    ] {
        desk.write("input.spec", spec).write("a.in", input);
        desk.run("validate a.in --spec input.spec --fix")
            .exits(mended.is_none().into());
        assert_eq!(desk.read("a.in"), mended.unwrap_or(input));
    }
}

#[test]
fn a_bound_that_lost_its_superscript_gets_a_warning() {
    let desk = Desk::new();
    desk.write("input.spec", "n: 1..2⋅105");
    desk.run("gen --spec input.spec --numbers greatest")
        .exits(0)
        .says("210")
        .says("write `10^5`");
}

#[test]
fn nested_folders_with_stray_files_run_in_natural_order() {
    let desk = Desk::new();
    desk.c("a.c", SUM)
        .write("t/notes.txt", "hello")
        .write("t/.1.in.swp", "\0");
    for (name, ending) in [("10", "ans"), ("2", "out"), ("1", "a"), ("more/3", "ans")] {
        desk.write(&format!("t/{name}.in"), "1\n7\n")
            .write(&format!("t/{name}.{ending}"), "7\n");
    }
    let report = desk.run("test a.c t --json").exits(0).json();
    let names: Vec<_> = report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["name"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["1", "2", "10", "more/3"]);
}

#[test]
fn no_tests_and_no_answer_are_errors_and_never_a_pass() {
    let desk = Desk::new();
    desk.c("a.c", SUM)
        .write("empty/readme.txt", "")
        .write("half/1.in", "1\n7\n");
    desk.run("test a.c").exits(2).says("no tests");
    desk.run("test a.c empty").exits(2).says("no tests");
    desk.run("test a.c half")
        .exits(2)
        .says("1.in has no answer");
    desk.run("test a.c half --ref a.c").exits(0);
}

#[test]
fn loose_tests_are_matched_to_the_solution_by_name() {
    let desk = Desk::new();
    desk.c("a.c", SUM)
        .write("a1.in", "1\n7\n")
        .write("a1.out", "7\n")
        .write("b1.in", "x\n")
        .write("b1.out", "y\n");
    desk.run("test a.c").exits(0).says("1 of 1");
}

#[test]
fn colour_reaches_a_terminal_only_and_not_under_no_color() {
    if !has(&["script"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("a", "1").write("b", "2");
    let on_terminal = |setting: &str| {
        desk.shell(&format!(
            "env -u NO_COLOR -u CI TERM=xterm {setting} script -qec 'hackwood diff a b' /dev/null"
        ))
        .stdout
    };
    assert!(on_terminal("").contains('\x1b'));
    assert!(!on_terminal("NO_COLOR=1").contains('\x1b'));
    assert!(!desk.run("diff a b").stdout.contains('\x1b'));
}
