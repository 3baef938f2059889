//! Programs that are built and run by a judge's own rules.

use std::path::Path;

use hackwood_checker::{Addition, BuildOptions, JudgeRules, Machine, Run, Source};

use crate::desk::Desk;

/// What the program prints.
fn output(desk: &Desk, name: &str, rules: &JudgeRules) -> String {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    let machine = Machine::at(&cache, &desk.path("config.toml"), true).unwrap();
    let source = Source::File(desk.path(name));
    let program = machine.build_for(&source, &BuildOptions::default(), rules);
    let run = Run::default();
    let execution = machine
        .runner()
        .unwrap()
        .run(&program.unwrap(), &run)
        .unwrap();
    assert_eq!(execution.failure(&run.limits), None);
    String::from_utf8(execution.stdout).unwrap()
}

#[test]
fn each_language_gets_its_own_grader() {
    let desk = Desk::new();
    desk.write("jury/task.h", "int solve(void);\n#define BASE 40\n")
        .write("jury/grader.c", "#include <stdio.h>\n#include \"task.h\"\nint main(void) { printf(\"%d\", solve()); }\n")
        .write("jury/grader.py", "import task\nprint(task.solve(), end='')\n")
        .write("mine/task.h", "#error the judge replaces this\n")
        .write("mine/a.c", "#include \"task.h\"\nint solve(void) { return BASE + 2; }\n")
        .write("mine/a.py", "def solve(): return 7\n");
    let mut rules = JudgeRules::default();
    for (language, name) in [
        (None, "task.h"),
        (Some("c"), "grader.c"),
        (Some("python3"), "grader.py"),
    ] {
        let mut addition = Addition::default();
        addition.language = language.map(Into::into);
        addition.files = vec![(name.into(), desk.path("jury").join(name))];
        addition.drivers = vec!["grader".into()];
        addition.program_name = Some("task".into());
        rules.additions.push(addition);
    }
    assert_eq!(output(&desk, "mine/a.c", &rules), "42");
    assert_eq!(output(&desk, "mine/a.py", &rules), "7");
}

#[test]
fn a_standard_applies_only_to_its_own_language() {
    let desk = Desk::new();
    desk.c(
        "a.c",
        r#"printf("%d %d", __STDC_VERSION__ == 199901, EVAL);"#,
    );
    let mut rules = JudgeRules::default();
    rules.defines = vec!["EVAL".into()];
    for (standard, printed) in [("gnu99", "1 1"), ("gnu++17", "0 1")] {
        rules.standard = Some(standard.into());
        assert_eq!(output(&desk, "a.c", &rules), printed);
    }
}
