//! Programs that misbehave get the right verdict, and each limit holds from both sides.

use std::process::{Command, Stdio};

use crate::desk::{Ran, has, is_linux, skip};
use crate::trial::{Trial, wait_until};

#[test]
fn a_loop_is_stopped_soon_after_a_small_limit_even_if_it_ignores_sigterm() {
    let judged =
        Trial::c("", "signal(SIGTERM, SIG_IGN); burn(20000);").judge("a.c --time-limit 50ms");
    judged.is("TLE").says("CPU time");
    assert!(
        (50.0..1000.0).contains(&judged.cpu_ms()),
        "{}",
        judged.cpu_ms()
    );
}

#[test]
fn cpu_time_is_judged_from_both_sides_of_the_limit() {
    let trial = Trial::c("", "burn(200);");
    let judged = trial.judge("a.c --time-limit 260ms");
    assert!(judged.is("AC").cpu_ms() >= 200.0);
    trial.judge("a.c --time-limit 190ms").is("TLE");
}

#[test]
fn the_time_of_threads_and_children_counts() {
    let threads = "pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0);";
    let waited_for =
        "for (int i = 0; i < 4; i++) { if (!fork()) { burn(40); _exit(0); } wait(0); }";
    let abandoned = "int p[2]; pipe(p); if (!fork()) { burn(130); write(p[1], p, 1); sleep(60); } read(p[0], p, 1);";
    for body in [threads, waited_for, abandoned] {
        let trial = Trial::c("void *work(void *p) { burn(160); return p; }", body);
        trial.judge("a.c --time-limit 100ms").is("TLE");
    }
}

#[test]
fn sleeping_is_free_until_the_wall_clock_backstop() {
    Trial::c("", "usleep(400000);")
        .judge("a.c --time-limit 350ms")
        .is("AC");
    Trial::c("", "pause();")
        .judge("a.c --time-limit 100ms")
        .is("TLE")
        .says("waiting");
}

#[test]
fn printing_for_ever_to_either_stream_is_ole() {
    for (stream, detail) in [(1, "limit of 64 MiB"), (2, "standard error")] {
        for signal in ["SIG_DFL", "SIG_IGN"] {
            let body = format!(
                "signal(SIGXFSZ, {signal}); for (;;) write({stream}, block, sizeof block);"
            );
            Trial::c("char block[1 << 16];", &body)
                .judge("a.c --time-limit 20s")
                .is("OLE")
                .says(detail);
        }
    }
}

#[test]
fn output_may_reach_its_limit_and_standard_error_does_not_count() {
    let trial = Trial::c(
        "",
        r#"printf("%1021s", ""); fprintf(stderr, "%5000s", "");"#,
    );
    trial.judge("a.c --output-limit 1024B").is("AC");
    trial.judge("a.c --output-limit 1023B").is("OLE");
}

#[test]
fn files_are_capped_singly_and_together() {
    let files = |count: u32, mib: u32| {
        let body = format!(
            r#"for (int i = 0; i < {count}; i++) {{ char name[9]; sprintf(name, "%d", i); int f = creat(name, 0600);
            for (int j = 0; j < {mib}; j++) write(f, block, sizeof block); }} usleep({count} > 2 ? 30000000 : 0);"#
        );
        Trial::c("char block[1 << 20];", &body).judge("a.c --time-limit 20s")
    };
    files(2, 10).is("AC");
    files(1, 66).is("OLE").says("to files");
    files(5, 30).is("OLE").says("to files");
}

#[test]
fn a_large_input_may_be_ignored_or_echoed_and_is_not_charged_as_memory() {
    let input = "123456789\n".repeat(2_000_000);
    let deaf = Trial::c("", "");
    deaf.desk.write("t/1.in", &input);
    assert!(deaf.judge("a.c").is("AC").memory_mib() < 16.0);
    let echo = Trial::c(
        "char b[4096];",
        "for (long n; (n = read(0, b, 4096)) > 0;) write(1, b, n); return 0;",
    );
    echo.desk.write("t/1.in", &input).write("t/1.ans", &input);
    echo.judge("a.c").is("AC");
}

#[test]
fn memory_is_judged_from_both_sides_of_the_limit() {
    let trial = Trial::c("", "touch(malloc(60 << 20), 60);");
    let judged = trial.judge("a.c --memory-limit 64M");
    assert!((59.0..64.0).contains(&judged.is("AC").memory_mib()));
    trial.judge("a.c --memory-limit 58M").is("MLE");
}

#[test]
fn touching_two_gigabytes_is_stopped_long_before_that() {
    let judged = Trial::c("", "touch(malloc(2000L << 20), 2000);").judge("a.c --time-limit 20s");
    assert!(judged.is("MLE").memory_mib() < 1500.0);
}

#[test]
fn memory_counts_however_it_was_taken() {
    let ways = [
        ("", "char *p = malloc(48 << 20); touch(p, 48); free(p);"),
        (
            "",
            "touch(mmap(0, 48 << 20, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 48);",
        ),
        ("", "touch(sbrk(48 << 20), 48);"),
        (
            "",
            "if (!fork()) { touch(malloc(48 << 20), 48); _exit(0); } wait(0);",
        ),
        ("", "fork(); fork(); touch(malloc(12 << 20), 12); pause();"),
        ("", "char *volatile p = malloc(1L << 46); touch(p, 1);"),
        ("char all[48 << 20];", "touch(all, 48);"),
    ];
    // Only Linux's back end adds up the memory of several processes, and sees a `malloc` fail.
    for (globals, body) in ways
        .into_iter()
        .filter(|(_, body)| is_linux() || !(body.contains("pause") || body.contains("46")))
    {
        Trial::c(globals, body)
            .judge("a.c --memory-limit 32M --time-limit 5s")
            .is("MLE");
    }
}

#[test]
fn memory_that_is_untouched_or_shared_is_not_charged_twice() {
    Trial::c(
        "char all[1000 << 20];",
        "touch(all, 1); touch(malloc(900 << 20), 1);",
    )
    .judge("a.c")
    .is("AC");
    let shared = "touch(malloc(24 << 20), 24);
        for (int i = 0; i < 3; i++) if (!fork()) { usleep(100000); _exit(0); } while (wait(0) > 0) {}";
    Trial::c("", shared)
        .judge("a.c --memory-limit 32M")
        .is("AC");
}

#[test]
fn static_arrays_too_large_are_named() {
    if !is_linux() {
        return skip("Linux's back end");
    }
    Trial::c("char all[48 << 20];", "touch(all, 48);")
        .judge("a.c --memory-limit 32M")
        .says("static arrays");
    if cfg!(target_arch = "x86_64") {
        let trial = Trial::c(
            "char a[3L << 30], b[3L << 30];",
            "touch(a, 1); touch(b, 1);",
        );
        trial.judge("a.c").is("CE").says("static arrays");
    }
}

const DIVE: &str = "long dive(long n) { volatile char frame[64]; frame[0] = 1; return n ? dive(n - 1) + frame[0] : 0; }
    void *work(void *p) { return (void *) dive(1000000); }";

#[test]
fn the_stack_is_as_large_as_the_memory_limit_in_every_thread() {
    Trial::c(
        DIVE,
        "dive(1000000); char local[20 << 20]; touch(local, 20);",
    )
    .judge("a.c")
    .is("AC");
    let in_thread =
        "pthread_t t; if (pthread_create(&t, 0, work, 0)) return 1; pthread_join(t, 0);";
    Trial::c(DIVE, in_thread).judge("a.c").is("AC");
}

#[test]
fn running_out_of_stack_is_named() {
    if !is_linux() {
        return skip("Linux's back end");
    }
    let huge_frame = "volatile long size = 300 << 20; char local[size]; touch(local, 1);";
    for body in ["dive(-1);", huge_frame] {
        let judged = Trial::c(DIVE, body).judge("a.c --memory-limit 64M");
        assert!(
            ["RE", "MLE"].contains(&judged.says("stack overflow").0["verdict"].as_str().unwrap())
        );
    }
}

#[test]
fn a_child_left_behind_neither_delays_the_verdict_nor_survives() {
    for first in [
        "",
        "close(0); close(1); close(2);",
        if is_linux() {
            "setsid(); if (fork()) _exit(0);"
        } else {
            "if (fork()) _exit(0);"
        },
    ] {
        let trial = Trial::c(
            "",
            &format!("if (!fork()) {{ {first} sleep(100); _exit(0); }} usleep(20000);"),
        );
        trial.judge("a.c").is("AC");
        trial.judge("a.c --no-sandbox").is("AC");
    }
}

#[test]
fn processes_are_capped() {
    let children = |count: u32, rest: &str| {
        let body = format!(
            "for (int i = 0; i < {count}; i++) if (!fork()) {{ sleep(100); _exit(0); }} {rest}"
        );
        Trial::c("", &body).judge("a.c --time-limit 10s")
    };
    children(100, "usleep(50000);").is("AC");
    children(200, "pause();").is("RE").says("128 processes");
}

#[test]
fn a_crash_is_named_with_its_likely_cause_and_the_end_of_stderr() {
    let crashes = [
        (r#"puts("ok"); return 1;"#, "exit code 1"),
        ("abort();", "SIGABRT"),
        ("*(volatile int *) 8 = 1;", "SIGSEGV: a bad memory access"),
        ("raise(SIGFPE);", "division by zero"),
        ("assert(getpid() == 0);", "a.c:"),
        (
            "int p[2]; pipe(p); close(p[0]); write(p[1], p, 1);",
            "SIGPIPE",
        ),
    ];
    for (body, detail) in crashes {
        let trial = Trial::c(
            "#include <assert.h>",
            &format!(r#"fprintf(stderr, "%99999s", "last words\n"); {body}"#),
        );
        trial.judge("a.c").is("RE").says(detail);
        trial.desk.run("test a.c t").exits(1).says("last words");
    }
}

#[test]
fn standard_error_is_not_shown_when_all_is_well() {
    let ran = Trial::c("", r#"fputs("debugging", stderr);"#)
        .desk
        .run("test a.c t");
    assert!(!ran.exits(0).stdout.contains("debugging") && !ran.stderr.contains("debugging"));
}

#[test]
fn online_judge_is_defined() {
    let body = "\n#ifndef ONLINE_JUDGE\nfreopen(\"out.txt\", \"w\", stdout);\n#endif";
    Trial::c("", body).judge("a.c").is("AC");
}

#[test]
fn named_input_and_output_files_work_through_flags() {
    let body = r#"freopen("a.in", "r", stdin); freopen("a.out", "w", stdout); if (getchar() != '1') return 1;"#;
    Trial::c("", body)
        .judge("a.c --input-file a.in --output-file a.out")
        .is("AC");
}

#[test]
fn a_typo_in_a_source_that_was_built_before_is_ce() {
    let trial = Trial::c("", "");
    trial.judge("a.c").is("AC");
    trial
        .desk
        .write("a.c", trial.desk.read("a.c").replace("puts(", "puts(("));
    trial.judge("a.c").is("CE").says("a.c:");
}

/// Answers `?` with 7, accepts `!`, and rejects all else.
const INTERACTOR: &str = r#"for (char c; scanf(" %c", &c) == 1 && (c == '?' || c == '!');) {
    if (c == '!') return 0; puts("7"); fflush(stdout); } return 1;"#;

fn interact(body: &str) -> crate::trial::Judged {
    let trial = Trial::c("int x;", body);
    trial.desk.c("interactor.c", INTERACTOR);
    trial.judge("a.c --interactor interactor.c --time-limit 300ms")
}

#[test]
fn an_interaction_of_many_rounds_is_accepted_and_one_without_a_flush_gets_a_hint() {
    let rounds = |flush| {
        format!(
            r#"for (int i = 0; i < 500; i++) {{ puts("?"); {flush} scanf("%d", &x); }} puts("!");"#
        )
    };
    interact(&rounds("fflush(stdout);")).is("AC");
    interact(&rounds("")).is("TLE").says("flush");
}

#[test]
fn whichever_side_of_an_interaction_fails_first_decides() {
    interact(r#"puts("bad"); fflush(stdout); if (scanf("%d", &x) != 1) abort();"#).is("WA");
    assert!(
        interact(r#"puts("bad"); fflush(stdout); burn(20000);"#)
            .is("WA")
            .cpu_ms()
            < 300.0
    );
    interact("abort();").is("RE");
    interact("burn(20000);").is("TLE");
    interact(r#"close(1); if (scanf("%d", &x) != 1) abort();"#).is("TLE");
}

#[test]
fn no_way_of_ending_hackwood_leaves_a_process_or_a_scratch_folder() {
    for (signal, flags) in [
        ("INT", ""),
        ("TERM", ""),
        ("KILL", ""),
        ("KILL", "--no-sandbox"),
    ] {
        let trial = Trial::c("", "if (!fork()) setsid(); sleep(100);");
        let mut command = trial.command(&format!("test a.c t --time-limit 60s {flags}"));
        let mut hackwood = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("both processes ran", || {
            trial
                .processes()
                .iter()
                .filter(|name| *name == "a.out")
                .count()
                == 2
        });
        send(signal, hackwood.id());
        assert_eq!(
            hackwood.wait().unwrap().code(),
            (signal != "KILL").then_some(130)
        );
        wait_until("all was gone", || trial.leftovers().is_empty());
    }
}

pub(crate) fn send(signal: &str, process: u32) {
    Ran::of(Command::new("sh").args(["-c", &format!("kill -{signal} {process}")])).exits(0);
}

#[test]
fn a_run_is_judged_in_a_container_that_cannot_see_its_process_group() {
    let private = "unshare --map-root-user --pid --fork --mount-proc";
    let trial = Trial::c("", "return 7;");
    if !has(&["unshare"]) || trial.desk.shell(&format!("{private} true")).code != Some(0) {
        return skip("user namespaces");
    }
    let ran = trial.desk.shell(&format!("{private} hackwood test a.c t"));
    ran.exits(1).says("exit code 7");
}

#[test]
fn a_full_disk_is_an_error_and_never_a_verdict() {
    // A small file system of the test's own, in a mount namespace that ends with the command.
    let private = "unshare --map-root-user --mount sh -c";
    let trial = Trial::c(
        "char block[1 << 20];",
        r#"if (write(creat("f", 0600), block, 1 << 20) < 1 << 20) return 1;"#,
    );
    if !has(&["unshare"])
        || trial
            .desk
            .shell(&format!("{private} 'mount -t tmpfs none scratch'"))
            .code
            != Some(0)
    {
        return skip("user namespaces");
    }
    // Only a static executable is too large for that cache.
    for variable in ["TMPDIR"]
        .into_iter()
        .chain(is_linux().then_some("HACKWOOD_CACHE"))
    {
        let line = format!(
            "{private} 'mount -t tmpfs -o size=200k none scratch && {variable}=$PWD/scratch hackwood test a.c t'"
        );
        trial
            .desk
            .shell(&line)
            .exits(2)
            .says("No space left on device");
    }
}
