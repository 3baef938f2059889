//! An empty folder to run `hackwood` in, and what it printed.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const HACKWOOD: &str = env!("CARGO_BIN_EXE_hackwood");

/// A file of the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether all these programs are installed. A test that lacks one says so and passes, unless
/// `HACKWOOD_REQUIRE_TOOLCHAINS` is set.
pub(crate) fn has(programs: &[&str]) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_absent = |name: &&&str| {
        let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        !std::env::split_paths(&path).any(|folder| folder.join(&file).is_file())
    };
    let Some(absent) = programs.iter().find(is_absent) else {
        return true;
    };
    lacks(absent)
}

/// Like [`has`], for toolchains that are too large or too rare to require anywhere. A version
/// manager's shim with nothing behind it does not count.
pub(crate) fn has_optional(program: &str) -> bool {
    let answer = Command::new(program).arg("--version").output();
    let works = answer.is_ok_and(|answer| answer.status.success());
    if !works {
        skip(program);
    }
    works
}

/// Like [`has`], for gcc's sanitizer libraries, which some systems package apart from it.
pub(crate) fn has_sanitizers() -> bool {
    static WORK: LazyLock<bool> = LazyLock::new(|| {
        let line = "gcc -fsanitize=address,undefined a.c && ASAN_OPTIONS=detect_leaks=0 ./a.out";
        Desk::new().c("a.c", "").shell(line).code == Some(0)
    });
    *WORK || lacks("libasan and libubsan")
}

fn lacks(absent: &str) -> bool {
    assert!(
        std::env::var_os("HACKWOOD_REQUIRE_TOOLCHAINS").is_none(),
        "this test needs {absent}"
    );
    skip(absent);
    false
}

/// Says that this test, or a part of it, is left out, and what it needs.
pub(crate) fn skip(needs: &str) {
    // Unlike eprintln!, this is not captured.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let _ = writeln!(std::io::stderr(), "skipped {test}: it needs {needs}");
}

/// Whether programs run on Linux's own back end, which sees and prevents more than the others.
pub(crate) fn is_linux() -> bool {
    cfg!(target_os = "linux") && std::env::var_os("HACKWOOD_PORTABLE").is_none()
}

/// One case in `step`, from `start` on. With `HACKWOOD_THOROUGH` set, all of them.
pub(crate) fn some<T>(
    start: usize,
    step: usize,
    cases: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = T> {
    let is_thorough = std::env::var_os("HACKWOOD_THOROUGH").is_some();
    let (start, step) = if is_thorough { (0, 1) } else { (start, step) };
    cases.into_iter().skip(start).step_by(step)
}

pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Desk {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Writes a C program whose `main` has this body.
    pub(crate) fn c(&self, name: &str, body: &str) -> &Desk {
        self.write(name, format!("#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{ {body} return 0; }}\n"))
    }

    /// Copies a folder of the repository here.
    pub(crate) fn copy(&self, folder: &str) -> &Desk {
        for entry in walkdir::WalkDir::new(repository(folder))
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_file())
        {
            let name = entry.path().strip_prefix(repository("")).unwrap();
            self.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// A program that starts here, with a build cache that all tests share and no user's config.
    pub(crate) fn command(&self, program: &str) -> Command {
        let mut path = vec![Path::new(HACKWOOD).parent().unwrap().to_owned()];
        path.extend(std::env::split_paths(
            &std::env::var_os("PATH").unwrap_or_default(),
        ));
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env("PATH", std::env::join_paths(path).unwrap());
        command.env(
            "HACKWOOD_CACHE",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .env_remove("HACKWOOD_CONFIG");
        command
    }

    /// Runs `hackwood` with arguments that are split as a shell would.
    pub(crate) fn run(&self, arguments: &str) -> Ran {
        Ran::of(
            self.command(HACKWOOD)
                .args(shlex::split(arguments).unwrap()),
        )
    }

    /// Runs a line of shell, with `hackwood` on the path.
    pub(crate) fn shell(&self, line: &str) -> Ran {
        Ran::of(self.command("bash").args(["-c", line]))
    }

    /// The failing input that a JSON report names.
    pub(crate) fn saved(&self, report: &Value) -> String {
        self.read(
            report["input"]
                .as_str()
                .unwrap_or_else(|| panic!("no input in {report:#}")),
        )
    }
}

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Ran {
        Ran::from(command.output().unwrap())
    }

    #[track_caller]
    pub(crate) fn exits(&self, code: i32) -> &Ran {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream holds the text.
    #[track_caller]
    pub(crate) fn says(&self, text: &str) -> &Ran {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        let value: Value = serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr));
        assert_eq!(value["format"], 1);
        value
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Ran {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}
