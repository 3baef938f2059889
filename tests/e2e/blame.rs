//! A fault is put into each party in turn, and that party is the one that is named.

use crate::desk::{Desk, Ran, some};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    /// Executables, which get a new process for each run.
    Fresh,
    /// Sources, which are forked from a waiting process.
    Forked,
    /// The same, with many tests in each input.
    Packed,
}

const SEGV: &str = "*(volatile int *) 8 = 1;";
const NOISE: &str = r#"unsigned noise; fread(&noise, 4, 1, fopen("/dev/urandom", "r"));"#;
const DIVE: &str = "long dive(long n) { volatile char frame[64]; frame[0] = 1; return n ? dive(n - 1) + frame[0] : 0; } static int done; if (!done++) dive(1000000);";

/// The programs of a problem about sums. In each, `FAULT` runs for a test with six numbers.
const PROGRAMS: [(&str, &str); 6] = [
    (
        "solution",
        r#"FILE *in = stdin; TESTS { SUM FAULT printf("%d\n", s); fflush(stdout); }"#,
    ),
    (
        "reference",
        r#"FILE *in = stdin; TESTS { SUM FAULT printf("%d\n", s); fflush(stdout); }"#,
    ),
    (
        "generator",
        r#"srand(atoi(argv[1])); printf(HEADER); for (int t = COUNT; t--;) { int n = 1 + rand() % 9; FAULT printf("%d\n", n); while (n--) printf("%d%c", 1 + rand() % 99, n ? ' ' : '\n'); }"#,
    ),
    ("validator", "FILE *in = stdin; TESTS { SUM FAULT }"),
    (
        "checker",
        r#"FILE *in = fopen(argv[1], "r"), *out = fopen(argv[2], "r"); TESTS { SUM FAULT if (fscanf(out, "%d", &x) != 1 || x != s) return 1; }"#,
    ),
    (
        "interactor",
        r#"FILE *in = fopen(argv[1], "r"); for (int c; (c = getc(in)) != EOF;) putchar(c); fflush(stdout); rewind(in); TESTS { SUM FAULT if (scanf("%d", &x) != 1 || x != s) return 1; }"#,
    ),
];

/// Stresses the solution with the fault in the program of this role, and with the optional
/// programs that are named.
fn stress(mode: Mode, role: &str, fault: &str, optional: &[&str], limit: &str) -> Ran {
    let desk = Desk::new();
    let packed = mode == Mode::Packed;
    let mut line = String::from("hackwood stress --runs 150 --seed 1 --time-limit 300ms --json");
    for (name, text) in PROGRAMS {
        let flag = match name {
            "solution" => String::new(),
            "reference" => "--ref".into(),
            _ if !optional.contains(&name) => continue,
            "generator" => "--gen".into(),
            _ => format!("--{name}"),
        };
        let count = if packed {
            r#"fscanf(in, "%d", &t);"#
        } else {
            ""
        };
        let text = text
            .replace("TESTS", &format!("int t = 1; {count} while (t--)"))
            .replace("SUM", r#"int n, x, s = 0; fscanf(in, "%d", &n); for (int i = 0; i < n; i++) fscanf(in, "%d", &x), s += x;"#)
            .replace("HEADER", if packed { r#""3\n""# } else { r#""""# })
            .replace("COUNT", if packed { "3" } else { "1" })
            .replace("FAULT", &format!("/* {name} */ if (n == 6) {{ {} }}", if name == role { fault } else { "" }));
        desk.c(&format!("{name}.c"), &text);
        line += &match mode {
            Mode::Fresh => {
                desk.shell(&format!("gcc -w {name}.c -o {name}")).exits(0);
                format!(" {flag} ./{name}")
            }
            _ => format!(" {flag} {name}.c"),
        };
    }
    let test = "n: 1..9; ints(n, 1..99)";
    let spec = if packed {
        format!("t: 1..999; repeat t {{ {test} }}")
    } else {
        test.into()
    };
    desk.shell(&format!("{limit} {line} --spec '{spec}'"))
}

fn check_each_fault(mode: Mode) {
    let sound = stress(mode, "", "", &[], "").exits(0).json();
    assert_eq!(sound["inconclusive"], false, "{sound:#}");
    assert_eq!(
        sound["cases"].as_u64() > sound["runs"].as_u64(),
        mode == Mode::Packed
    );
    let all = ["generator", "validator", "checker"];
    // Unless the run is thorough, the modes share out the cases.
    let turn = mode as usize;
    for optional in some(turn, 3, [&all[..], &["interactor"]]) {
        assert_eq!(
            stress(mode, "", "", optional, "").exits(0).json()["inconclusive"],
            false
        );
    }

    for (fault, optional, verdict) in some(
        turn,
        3,
        [
            ("s++;", &[][..], "WA"),
            (SEGV, &[], "RE"),
            ("for (volatile int i = 0;; i = 1);", &[], "TLE"),
            ("s++;", &all, "WA"),
            ("s++;", &["interactor"], "WA"),
            (SEGV, &["interactor"], "RE"),
        ],
    ) {
        let report = stress(mode, "solution", fault, optional, "")
            .exits(1)
            .json();
        assert_eq!(report["verdict"], verdict, "{fault} {optional:?}");
    }

    let unsteady = format!("{NOISE} s += noise % 1000;");
    let mut faults = vec![
        ("reference", SEGV, "SIGSEGV"),
        ("reference", "return 3;", "exit code 3"),
        ("reference", &unsteady, "different answers"),
        ("generator", SEGV, "SIGSEGV"),
        ("generator", "n = 10;", "the spec rejects"),
        ("validator", SEGV, "SIGSEGV"),
        ("checker", SEGV, "SIGSEGV"),
        ("checker", "return 1;", "the reference's own output"),
        ("checker", "} return 0; {", "accepts any output"),
        ("interactor", SEGV, "SIGSEGV"),
        ("interactor", "return 1;", "the reference"),
    ];
    if mode == Mode::Packed {
        faults.push(("reference", "static int seen; s += seen++;", "keeps state"));
    }
    for (role, fault, cause) in some(turn, 3, faults) {
        let report = stress(mode, role, fault, &[role], "").exits(2).json();
        let error = report["error"].as_str().unwrap();
        assert!(
            error.contains(&format!("the {role} ")) && error.contains(cause),
            "{role}, {fault}: {error}"
        );
    }

    stress(mode, "solution", DIVE, &[], "").exits(0);
    stress(mode, "solution", DIVE, &[], "ulimit -s 8192;")
        .exits(2)
        .says("ulimit -s 8192");
}

#[test]
fn the_right_party_is_named_in_fresh_processes() {
    check_each_fault(Mode::Fresh);
}

#[test]
fn the_right_party_is_named_in_forked_processes() {
    check_each_fault(Mode::Forked);
}

#[test]
fn the_right_party_is_named_with_packed_tests() {
    check_each_fault(Mode::Packed);
}
