//! An interactive run gets the same verdict however it is scheduled, and a hint that fits its cause.

use hackwood_checker::{BuildOptions, Machine, Run, Source, Wiring};

use crate::desk::{has, is_linux, skip};
use crate::trial::Trial;

/// Answers `?` with 7, accepts `!`, and rejects all else.
const HOST: &str = r#"for (char c; scanf(" %c", &c) == 1 && (c == '?' || c == '!');) {
    if (c == '!') return 0; puts("7"); fflush(stdout); } return 1;"#;
const ASK: &str = r#"puts("?"); fflush(stdout); scanf("%d", &x);"#;
const FLAGS: &str = "a.c --interactor host.c --time-limit 300ms";

fn pair(solution: &str, host: &str) -> Trial {
    let trial = Trial::c("int x;", solution);
    let host = format!("extern int usleep(unsigned), pause(void); {host}");
    trial.desk.c("host.c", &host);
    trial
}

#[test]
fn a_bad_query_is_wa_however_the_solution_ends_and_whichever_side_is_late() {
    let endings = ["return 3;", "abort();", "touch(malloc(99 << 20), 99);"];
    for ending in endings {
        for (ours, theirs) in [("", ""), ("usleep(100000);", ""), ("", "usleep(300000);")] {
            let solution = format!(r#"puts("bad"); fflush(stdout); {ours} {ending}"#);
            pair(&solution, &format!("{theirs} {HOST}"))
                .judge(&format!("{FLAGS} --memory-limit 32M"))
                .is("WA");
        }
    }
}

#[test]
fn a_crash_after_good_queries_is_re_whichever_side_is_late() {
    for said in ["?", "!"] {
        for (ours, theirs) in [("usleep(100000);", ""), ("", "usleep(100000);")] {
            let solution = format!(r#"puts("{said}"); fflush(stdout); {ours} return 3;"#);
            pair(&solution, &format!("{theirs} {HOST}"))
                .judge(FLAGS)
                .is("RE")
                .says("exit code 3");
        }
    }
}

#[test]
fn the_hint_fits_the_reason_for_the_wait() {
    let reads_to_the_end = HOST.replace("return 0;", "{ while (getchar() != EOF) {} return 0; }");
    let flood = r#"for (int i = 0; i < 200000; i++) puts("?"); fflush(stdout);"#;
    let lingers = format!(r#"{ASK} puts("!"); fflush(stdout); scanf("%d", &x);"#);
    for (solution, hint) in [
        (r#"puts("?"); scanf("%d", &x);"#, "flush the output"),
        (flood, "replies unread"),
        (&lingers, "after the interactor is done"),
        (&format!("{ASK} sleep(50);"), "still waiting"),
        (r#"close(1); scanf("%d", &x);"#, "closed its output"),
    ] {
        let judged = pair(solution, &reads_to_the_end).judge(FLAGS);
        let detail = judged.is("TLE").0["tests"][0]["detail"].to_string();
        if is_linux() {
            judged.says(hint);
            assert_eq!(detail.contains("flush"), hint.contains("flush"), "{detail}");
        }
    }
}

#[test]
fn an_interactor_may_sleep_past_the_solutions_limit_but_not_for_ever() {
    let solution = format!(r#"{ASK} puts("!");"#);
    pair(&solution, &format!("usleep(1200000); {HOST}"))
        .judge(FLAGS)
        .is("AC");
    if !is_linux() {
        return skip("Linux's back end, to know at once that the interactor never wakes");
    }
    pair(&solution, "pause();")
        .desk
        .run(&format!("test {FLAGS} t"))
        .exits(2)
        .says("the interactor host.c");
}

/// Whether the solution is stopped in a deadlock with `HOST` that is certain, and so seen at once.
fn is_certain_deadlock(trial: &Trial, solution: &str) -> bool {
    trial.desk.c("host.c", HOST);
    let cache = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    let machine = Machine::at(&cache, &trial.desk.path("config.toml"), true).unwrap();
    let [solution, host] = [solution, "host.c"].map(|name| {
        let source = Source::File(trial.desk.path(name));
        machine.build(&source, &BuildOptions::default()).unwrap()
    });
    let (run, mut runner) = (Run::default(), machine.runner().unwrap());
    let talk = runner.interact((&solution, &run), (&host, &run), Wiring::Direct);
    talk.unwrap().solution.certainly_deadlocked()
}

#[test]
fn a_deadlock_is_certain_in_every_runtime() {
    let java =
        "class A { public static void main(String[] a) throws Exception { System.in.read(); } }";
    let go = "package main\nimport \"fmt\"\nfunc main() { var x int; fmt.Scan(&x) }";
    for (tool, name, source) in [
        ("gcc", "a.c", "int getchar(void); int main() { getchar(); }"),
        ("python3", "a.py", "input()"),
        ("javac", "a.java", java),
        ("go", "a.go", go),
        ("node", "a.js", "process.stdin.on('data', () => {})"),
    ] {
        if !is_linux() {
            return skip("Linux's back end");
        } else if has(&[tool]) {
            assert!(
                is_certain_deadlock(&Trial::with(name, source), name),
                "{name}"
            );
        }
    }
}

#[test]
fn a_solution_that_a_timer_will_wake_is_not_deadlocked() {
    let globals = r#"void done(int _) { puts("!"); exit(0); }
        void *late(void *_) { usleep(300000); done(0); }"#;
    for timer in [
        "pthread_t t; pthread_create(&t, 0, late, 0);",
        "signal(SIGALRM, done); ualarm(300000, 0);",
    ] {
        let trial = Trial::c(globals, &format!("{timer} char c; read(0, &c, 1);"));
        assert!(!is_certain_deadlock(&trial, "a.c"));
        trial.judge("a.c --interactor host.c").is("AC");
    }
}

#[test]
fn a_partial_result_is_no_pass_from_a_checker_or_an_interactor() {
    let trial = Trial::c("", "");
    for role in ["--checker", "--interactor"] {
        for (said, code, exit) in [
            ("n = 3\\npartially correct (0) half", 0, 1),
            ("n = 3\\npartially correct (3) half", 3, 1),
            ("n = 3\\npoints 0.5 half", 7, 2),
            ("ok more than partially correct (0)", 0, 0),
        ] {
            let read = r#"char word[99] = ""; fscanf(fopen(argv[2], "r") ?: stdin, "%98s", word);"#;
            let body = format!(
                r#"{read} if (*word != 'o') return 1; fputs("{said}\n", stderr); return {code};"#
            );
            let ran = trial
                .desk
                .c("j.c", &body)
                .run(&format!("test a.c t {role} j.c"));
            ran.exits(exit).says(if exit == 0 { "AC" } else { "half" });
        }
    }
}
