//! Judges one program on one test, and then looks for anything that it left behind.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::desk::{Desk, HACKWOOD, Ran};

/// What every C program of a trial starts with.
const HEADERS: &str = "#define _GNU_SOURCE\n#include <errno.h>\n#include <fcntl.h>\n\
    #include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
    #include <string.h>\n#include <sys/mman.h>\n#include <sys/stat.h>\n#include <sys/wait.h>\n\
    #include <time.h>\n#include <unistd.h>\n\
    static inline void burn(int ms) { while (clock() < ms * 1000L) {} }\n\
    static inline void touch(volatile char *p, long mib) { for (long i = 0; i < mib << 20; i += 4096) p[i] = 1; }\n";

/// A desk with the test `t/1.in`, whose answer is `ok`.
pub(crate) struct Trial {
    pub(crate) desk: Desk,
}

impl Trial {
    pub(crate) fn new() -> Trial {
        let desk = Desk::new();
        desk.write("t/1.in", "1 2\n").write("t/1.ans", "ok\n");
        fs::create_dir(desk.path("scratch")).unwrap();
        Trial { desk }
    }

    pub(crate) fn with(name: &str, content: impl AsRef<[u8]>) -> Trial {
        let trial = Trial::new();
        trial.desk.write(name, content);
        trial
    }

    /// `a.c` runs `body` and prints `ok`. An alarm ends it, should hackwood fail to.
    pub(crate) fn c(globals: &str, body: &str) -> Trial {
        Trial::with(
            "a.c",
            format!("{HEADERS}{globals}\nint main() {{ alarm(100); {body}\nputs(\"ok\"); }}\n"),
        )
    }

    /// `hackwood` with these arguments, and with its scratch folders on the desk.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.desk.command(HACKWOOD);
        command
            .args(shlex::split(arguments).unwrap())
            .env("TMPDIR", self.desk.path("scratch"));
        command
    }

    /// `arguments` are the solution, and any flags.
    #[track_caller]
    pub(crate) fn judge(&self, arguments: &str) -> Judged {
        self.judge_with(&mut self.command(&format!("test {arguments} t --json")))
    }

    #[track_caller]
    pub(crate) fn judge_with(&self, command: &mut Command) -> Judged {
        let judged = Judged(Ran::of(command).json());
        assert_eq!(self.leftovers(), Vec::<String>::new());
        judged
    }

    /// The processes that work on the desk, by name.
    pub(crate) fn processes(&self) -> Vec<String> {
        let desk = self.desk.path("").canonicalize().unwrap();
        let is_here = |process: &Path| {
            process
                .join("cwd")
                .read_link()
                .is_ok_and(|cwd| cwd.starts_with(&desk))
        };
        let all = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.path());
        let names = all
            .filter(|process| is_here(process))
            .filter_map(|process| fs::read_to_string(process.join("comm")).ok());
        names.map(|name| name.trim().to_owned()).collect()
    }

    /// Processes and scratch folders.
    pub(crate) fn leftovers(&self) -> Vec<String> {
        let folders = fs::read_dir(self.desk.path("scratch")).unwrap().flatten();
        let mut found = self.processes();
        found.extend(folders.map(|entry| entry.file_name().to_string_lossy().into_owned()));
        found
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(90),
            "it never happened that {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The report of `hackwood test --json`.
pub(crate) struct Judged(pub(crate) Value);

impl Judged {
    #[track_caller]
    pub(crate) fn is(&self, verdict: &str) -> &Judged {
        assert_eq!(self.0["verdict"], verdict, "{:#}", self.0);
        self
    }

    /// Asserts that the first test's detail, or the compiler's log, holds the text.
    #[track_caller]
    pub(crate) fn says(&self, text: &str) -> &Judged {
        let said = self.0["tests"][0]["detail"]
            .as_str()
            .or(self.0["compile_log"].as_str());
        assert!(
            said.is_some_and(|said| said.contains(text)),
            "no {text:?} in {:#}",
            self.0
        );
        self
    }

    pub(crate) fn cpu_ms(&self) -> f64 {
        self.0["tests"][0]["cpu_ms"].as_f64().unwrap()
    }

    pub(crate) fn memory_mib(&self) -> f64 {
        self.0["tests"][0]["memory_kib"].as_f64().unwrap() / 1024.0
    }
}
