//! How one judge builds and runs a program, where that differs from the language table.

use std::path::PathBuf;
use std::time::Duration;

use crate::ByteSize;

/// A judge's rules for one program. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JudgeRules {
    /// What follows `-std=`, such as `gnu++17` or `c11`. A standard of C++ has no effect on C, and
    /// one of C has none on C++.
    pub standard: Option<String>,
    /// Macros to define in C and C++, such as `EVAL`.
    pub defines: Vec<String>,
    /// Whether it is built and run with `LOCAL` in place of `ONLINE_JUDGE`, as on its author's machine.
    pub is_local: bool,
    /// Added to the environment of each run. Programs that differ only in these share a build.
    pub variables: Vec<(String, String)>,
    /// Files that are built together with the program. Of two with one name, the later is used.
    pub additions: Vec<Addition>,
    /// Whether Python runs in PyPy. Where it cannot, [`Program::caveat`](crate::Program::caveat)
    /// says why.
    pub prefers_pypy: bool,
    /// The compiler gets at least this much time.
    pub compile_time: Duration,
    /// The compiler gets at least this much memory.
    pub compile_memory: ByteSize,
    /// Whether the files of a folder, and the additions, are in the working directory of each run.
    pub sees_own_files: bool,
    /// Whether the sandbox keeps it from writing in its working directory.
    pub read_only: bool,
    /// Whether standard error and written files count towards the output limit.
    pub counts_all_output: bool,
}

/// Files that a judge puts beside a program before it builds it, such as a grader and its header.
///
/// They replace the program's own files of the same names. Those that are sources in its language are
/// compiled with it. An executable or a command gets none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Addition {
    /// The language that gets them, by its Kattis code, such as `c`, `cpp`, `python3` or `java`. With
    /// none, every language does.
    pub language: Option<String>,
    /// For each file, its name beside the program, and where it is now.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// If an added source has one of these names, in any case and with any extension, the program
    /// starts there. Such as `grader` or `main`.
    pub drivers: Vec<String>,
    /// The name, without extension, by which the added code imports a program that is one file.
    pub program_name: Option<String>,
}
