//! A run through a fork server behaves as a fresh process does.

use std::collections::HashSet;
use std::path::Path;

use hackwood_checker::{
    BuildOptions, Execution, Machine, Program, Run, Runner, Source, Start, Verdict,
};

use crate::desk::{Desk, has};

pub(crate) struct Bench {
    program: Program,
    runner: Runner,
}

impl Bench {
    pub(crate) fn new(name: &str, source: &str) -> Bench {
        let desk = Desk::new();
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let machine = Machine::at(&cache, &desk.path("config.toml"), true).unwrap();
        let source = Source::File(desk.write(name, source).path(name));
        Bench {
            program: machine.build(&source, &BuildOptions::default()).unwrap(),
            runner: machine.runner().unwrap(),
        }
    }

    pub(crate) fn run(&mut self, start: Start, input: &str, args: &[&str]) -> Execution {
        let args: Vec<String> = args.iter().map(|word| word.to_string()).collect();
        let run = Run {
            args: &args,
            stdin: input.as_bytes(),
            start,
            ..Run::default()
        };
        self.runner.run(&self.program, &run).unwrap()
    }

    /// Runs it both ways, asserts that they agree, and returns the output.
    #[track_caller]
    fn both_ways(&mut self, input: &str, args: &[&str]) -> String {
        let [fresh, forked] =
            [Start::Fresh, Start::Forked].map(|start| self.run(start, input, args));
        assert!(forked.forked && !fresh.forked);
        let facts = |run: &Execution| {
            (
                run.exit,
                String::from_utf8_lossy(&run.stdout).into_owned(),
                run.failure(&Default::default()),
            )
        };
        assert_eq!(
            facts(&forked),
            facts(&fresh),
            "{input}: {}",
            String::from_utf8_lossy(&forked.stderr)
        );
        facts(&fresh).1
    }

    fn distinct_outputs(&mut self, runs: usize) -> usize {
        let outputs = (0..runs).map(|_| self.run(Start::Forked, "", &[]));
        outputs
            .inspect(|run| assert!(run.forked))
            .map(|run| run.stdout)
            .collect::<HashSet<_>>()
            .len()
    }
}

#[test]
fn static_constructors_threads_and_exit_handlers_run_anew_in_each_fork() {
    let source = r#"#include <cstdlib>
        #include <iostream>
        #include <thread>
        int calls;
        struct Early { int n; Early() { std::ios::sync_with_stdio(false); std::cin >> n; } ~Early() { std::cout << " bye"; } } early;
        int main(int count, char **words) {
            std::atexit([] { std::cout << " exit"; });
            std::thread([] { std::cout << early.n << ' ' << ++calls << ' ' << (rand() == 0); }).join();
            for (int i = 1; i < count; i++) std::cout << " [" << words[i] << ']';
            if (early.n == 3) abort();
            if (early.n == 4) *(volatile int *) 8 = 0;
            return early.n - 1; }"#;
    if has(&["g++"]) {
        let mut bench = Bench::new("a.cpp", source);
        assert_eq!(
            bench.both_ways("1 and more that is never read", &[]),
            "1 1 0 exit bye"
        );
        assert_eq!(
            bench.both_ways("2", &["a b", ""]),
            "2 1 0 [a b] [] exit bye"
        );
        assert_eq!(bench.both_ways("3", &[]) + &bench.both_ways("4", &[]), "");
        assert_eq!(bench.both_ways("1", &["c", "d"]), "1 1 0 [c] [d] exit bye");
    }
}

#[test]
fn a_generator_seeded_from_the_clock_before_main_differs_in_each_fork() {
    let source = "#include <stdio.h>\n#include <time.h>\nstruct timespec now;
        __attribute__((constructor)) void seed() { clock_gettime(CLOCK_MONOTONIC, &now); }
        int main() { printf(\"%ld %ld\", now.tv_sec, now.tv_nsec); }";
    assert_eq!(Bench::new("a.c", source).distinct_outputs(20), 20);
}

#[test]
fn a_forked_main_thread_can_be_signalled_and_joined() {
    let source = r#"#include <pthread.h>
        #include <stdio.h>
        #include <signal.h>
        pthread_t first;
        void *last(void *p) { pthread_join(first, 0); puts("joined"); return p; }
        int main() { pthread_t t; first = pthread_self(); signal(SIGUSR1, SIG_IGN);
            printf("%d ", pthread_kill(first, SIGUSR1)); pthread_create(&t, 0, last, 0); pthread_exit(0); }"#;
    assert_eq!(Bench::new("a.c", source).both_ways("", &[]), "0 joined\n");
}

#[test]
fn rust_gets_its_arguments_and_fresh_hash_keys_in_each_fork() {
    let source = r#"use std::hash::{BuildHasher, RandomState};
        fn main() { match std::env::args().nth(1) {
            Some(word) => print!("{}", word.parse::<u8>().unwrap()),
            None => print!("{}", RandomState::new().hash_one(0)), } }"#;
    let mut bench = Bench::new("a.rs", source);
    assert_eq!(
        ["7", "x", "200"].map(|word| bench.both_ways("", &[word])),
        ["7", "", "200"]
    );
    assert_eq!(bench.distinct_outputs(20), 20);
}

#[test]
fn limits_hold_in_a_fork_and_the_next_run_is_clean() {
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <unistd.h>
        char *volatile all;
        int main() { alarm(100); switch (getchar()) {
            case 't': for (;;) {}
            case 'm': memset(all = malloc(40 << 20), 1, 40 << 20); break;
            case 'o': printf("%2000s", ""); break;
            case 'c': if (!fork()) { usleep(20000); puts("late"); _exit(0); } break;
            default: usleep(40000); printf("ok"); } }"#;
    let mut bench = Bench::new("a.c", source);
    let mut run = Run {
        start: Start::Forked,
        ..Run::default()
    };
    run.limits.time = std::time::Duration::from_millis(300);
    (run.limits.memory, run.limits.output) = ("16M".parse().unwrap(), "1K".parse().unwrap());
    let cases = [
        ("t", Some(Verdict::TimeLimit)),
        ("m", Some(Verdict::MemoryLimit)),
        ("o", Some(Verdict::OutputLimit)),
        ("c", None),
    ];
    for (input, verdict) in cases {
        let execution = bench
            .runner
            .run(
                &bench.program,
                &Run {
                    stdin: input.as_bytes(),
                    ..run.clone()
                },
            )
            .unwrap();
        assert_eq!(
            execution.failure(&run.limits).map(|(verdict, _)| verdict),
            verdict
        );
        let next = bench.runner.run(&bench.program, &run).unwrap();
        assert_eq!(
            (next.forked, next.failure(&run.limits), &next.stdout[..]),
            (true, None, &b"ok"[..])
        );
    }
}

#[test]
fn a_program_whose_server_cannot_start_runs_fresh() {
    // An `ifunc` is resolved before the server starts, and this one replaces the server's socket.
    let source = r#"#include <stdio.h>
        #include <unistd.h>
        static int one(void) { return 1; }
        static void *pick(void) { dup2(0, 3); return one; }
        int picked(void) __attribute__((ifunc("pick")));
        int main() { printf("%d", picked()); }"#;
    let execution = Bench::new("a.c", source).run(Start::Forked, "", &[]);
    assert_eq!(
        (execution.forked, &execution.stdout[..]),
        (false, &b"1"[..])
    );
}

#[test]
fn a_failure_seen_only_in_forks_is_not_reported() {
    // Only a fork has the name of its parent.
    let desk = Desk::new();
    let body = r#"char own[99] = "", parent[99] = "", path[99]; extern int getppid();
        fgets(own, 99, fopen("/proc/self/comm", "r")); sprintf(path, "/proc/%d/comm", getppid());
        fgets(parent, 99, fopen(path, "r")); puts(own[0] == parent[0] ? "forked" : "fresh");"#;
    desk.c("a.c", body);
    assert_eq!(
        Bench::new("a.c", &desk.read("a.c"))
            .run(Start::Forked, "", &[])
            .stdout,
        b"forked\n"
    );
    desk.run("stress a.c --ref 'echo fresh' --spec 'n: 1..1000' --runs 50")
        .exits(0);
}

/// The first argument is the program; each pair is one, and what it prints for the input `1 2`.
const PYTHON: [(&str, &str); 14] = [
    ("print(open(0).read())", "1 2\n"),
    (
        "print(sys.stdin.buffer.read(), __name__, len(sys.argv))",
        "b'1 2' __main__ 2\n",
    ),
    (
        "import os; os.write(1, os.read(0, os.fstat(0).st_size))",
        "1 2",
    ),
    (
        "import atexit; atexit.register(print, 'bye'); print(input())",
        "1 2\nbye\n",
    ),
    (
        "import threading, time; threading.Thread(target=lambda: (time.sleep(.05), print('late'))).start()",
        "late\n",
    ),
    (
        "sys.stdout = open(1, 'w', closefd=False); print('swapped')",
        "swapped\n",
    ),
    ("sys.stdout.write('shut'); sys.stdout.close()", "shut"),
    (
        "import __main__; print(__main__.sys is sys, __file__.endswith('a.py'))",
        "True True\n",
    ),
    ("print(hasattr(sys, 'mark')); sys.mark = 1", "False\n"),
    ("print('three'); exit(3)", "three\n"),
    ("sys.exit('message')", ""),
    ("print('before'); [][0]", "before\n"),
    ("import os; print('lost'); os._exit(0)", ""),
    ("print(hasattr(sys, 'mark'))", "False\n"),
];

#[test]
fn a_forked_python_starts_and_ends_as_a_script_does() {
    for (name, _) in [("a.py", "python3"), ("a.py.pypy", "pypy3")]
        .into_iter()
        .filter(|(_, tool)| has(&[tool]))
    {
        let mut bench = Bench::new(name, "import sys\nexec(sys.argv[1])");
        for (program, output) in PYTHON {
            assert_eq!(
                bench.both_ways("1 2", &[&program.replace("a.py", name)]),
                output,
                "{program}"
            );
        }
    }
}

#[test]
fn a_forked_python_flushes_the_files_that_nobody_closed() {
    let programs = [
        "out = open(1, 'w'); out.write('kept')",
        "import io; out = io.BufferedWriter(io.FileIO(1, 'w')); write = out.write; write(b'kept')",
        "class Out:\n def __del__(self): print(end='kept')\nout = Out()",
        "import os\nclass Out:\n write = lambda *_: 0\n def flush(self): self.flush = int; os.write(1, b'kept')\nsys.stdout = Out()",
        "sys.kept = open(1, 'w'); sys.kept.write('kept')",
    ];
    if has(&["python3"]) {
        let mut bench = Bench::new("a.py", "import sys\nexec(sys.argv[1])");
        for program in programs {
            assert_eq!(bench.both_ways("", &[program]), "kept", "{program}");
        }
    }
}

#[test]
fn pythons_random_is_seeded_anew_in_each_fork() {
    for (name, _) in [("a.py", "python3"), ("a.pypy", "pypy3")]
        .into_iter()
        .filter(|(_, tool)| has(&[tool]))
    {
        assert_eq!(
            Bench::new(name, "from random import random\nprint(random())").distinct_outputs(20),
            20
        );
    }
}

#[test]
fn a_runner_serves_more_programs_than_it_keeps_servers_for() {
    let mut bench = Bench::new(
        "a.c",
        "#include <stdio.h>\nint main(int count, char **words) { printf(\"%d\", count - 1); }",
    );
    // Each number of arguments has a server of its own.
    for count in (0..40).chain(0..3) {
        assert_eq!(
            bench.run(Start::Forked, "", &vec!["x"; count]).stdout,
            count.to_string().as_bytes()
        );
    }
}
