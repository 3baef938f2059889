//! A low hard `ulimit` is the machine's fault where a run reaches it, and changes nothing elsewhere.

use crate::desk::{Ran, has};
use crate::trial::Trial;

const DIVE: &str = "long dive(long n) { volatile char frame[64]; frame[0] = 1; return n ? dive(n - 1) + frame[0] : 0; }
    void *work(void *p) { return (void *) dive(1000000); }";

/// Runs `hackwood test` under the limit, once the programs are built.
fn under(limit: &str, trial: &Trial, arguments: &str) -> Ran {
    let test = format!("hackwood test {arguments} t");
    trial
        .desk
        .shell(&format!("{test} >/dev/null 2>&1; ulimit {limit}; {test}"))
}

#[test]
fn a_run_that_reaches_a_hard_limit_is_an_error_and_a_soft_limit_is_raised() {
    let in_thread = "pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0);";
    let files = r#"for (int i = 0; i < 300; i++) if (dup(0) < 0) return perror("dup"), 1;"#;
    for (limit, body) in [
        ("-s 8192", "dive(1000000);"),
        ("-s 8192", in_thread),
        ("-v 1000000", "touch(malloc(1500 << 20), 1);"),
        ("-d 1000000", "touch(malloc(1500 << 20), 1);"),
        ("-t 1", "burn(1300);"),
        ("-f 2048", r#"printf("%3000000s", "");"#),
        (
            "-f 2048",
            r#"signal(SIGXFSZ, SIG_IGN); printf("%3000000s", "");"#,
        ),
        ("-n 200", files),
    ] {
        let trial = Trial::c(DIVE, body);
        under(limit, &trial, "a.c --time-limit 5s")
            .exits(2)
            .says(&format!("ulimit {limit}"))
            .says("limits.conf");
        under(&format!("-S {limit}"), &trial, "a.c --time-limit 5s").exits(0);
    }
}

#[test]
fn a_programs_own_verdict_stands_under_low_limits() {
    let limits = "-s 8192 -v 4000000 -d 4000000 -t 20 -f 20000 -n 200";
    for (body, exit, said) in [
        ("", 0, "AC"),
        (r#"puts("no");"#, 1, "WA"),
        ("assert(getpid() == 0);", 1, "Assertion"),
        ("*(volatile int *) 8 = 1;", 1, "SIGSEGV"),
        ("burn(20000);", 1, "TLE"),
        ("touch(malloc(300 << 20), 300);", 1, "MLE"),
    ] {
        let trial = Trial::c("#include <assert.h>", body);
        let ran = under(limits, &trial, "a.c --time-limit 1s");
        assert!(!ran.exits(exit).says(said).stdout.contains("hackwood:"));
    }
}

#[test]
fn neither_a_reference_nor_a_compiler_nor_hackwood_hides_the_limit() {
    let trial = Trial::c(DIVE, "dive(1000000);");
    trial.desk.c("b.c", r#"puts("ok");"#);
    let fresh = "export HACKWOOD_CACHE=$PWD/cache;";
    for (setup, limit, command) in [
        ("", "-s 8192", "stress b.c --ref a.c --spec 'n: 1..9'"),
        (fresh, "-f 8", "test b.c t"),
        (
            "hackwood test b.c t; seq 999999 > t/1.in;",
            "-f 2048",
            "test b.c t",
        ),
    ] {
        let line = format!("{setup} ulimit {limit}; hackwood {command}");
        let ran = trial.desk.shell(&line);
        ran.exits(2).says(&format!("ulimit {limit}"));
    }
}

#[test]
fn a_runtime_that_cannot_start_or_make_a_thread_names_the_limit() {
    let python = "import threading\nthreading.stack_size(1 << 30)\nthreading.Thread(target=print, args=['ok']).start()";
    let java = r#"class A { public static void main(String[] a) { System.out.println("ok"); } }"#;
    for (tool, name, source) in [
        ("python3", "a.py", python),
        ("javac", "a.java", java),
        ("node", "a.js", "console.log('ok')"),
    ] {
        if has(&[tool]) {
            under("-v 700000", &Trial::with(name, source), name)
                .exits(2)
                .says("ulimit -v 700000");
        }
    }
}

#[test]
fn doctor_lists_low_limits_and_what_the_sandbox_refuses() {
    let desk = Trial::new().desk;
    let doctor = |flags| {
        desk.shell(&format!(
            "ulimit -s 4096; hackwood doctor --isolation {flags}"
        ))
    };
    doctor("").exits(0).says("ulimit -s 4096").says("recursion");
    let report = doctor("--json").json();
    assert_eq!(report["low_limits"][0]["flag"], "-s");
    assert_eq!(report["low_limits"][0]["value"], 4096);
    assert_eq!(
        report["sandbox_refuses"]
            .to_string()
            .contains("multiprocessing"),
        report["isolation"][0]["enforced"]
    );
    assert_eq!(
        doctor("--json --no-sandbox").json()["sandbox_refuses"].to_string(),
        "[]"
    );
}

#[test]
fn a_limit_is_named_even_if_the_program_says_nothing() {
    for (limit, body) in [
        (
            "-v 1000000",
            "char *volatile p = malloc(1500 << 20); if (!p) return 0;",
        ),
        (
            "-n 200",
            "for (int i = 0; i < 300; i++) if (dup(0) < 0) return 1;",
        ),
    ] {
        let ran = under(limit, &Trial::c("", body), "a.c");
        ran.exits(2).says(&format!("ulimit {limit}"));
    }
}
