//! Builds programs, runs them under limits in a sandbox, and compares their output.
//!
//! ```no_run
//! use hackwood_checker::{BuildOptions, Comparison, Machine, Run, Source};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let machine = Machine::new(true)?;
//! let program = machine.build(&Source::parse("sum.cpp")?, &BuildOptions::default())?;
//! let run = Run { stdin: b"1 2\n", ..Run::default() };
//! let execution = machine.runner()?.run(&program, &run)?;
//! assert_eq!(execution.failure(&run.limits), None);
//! assert!(Comparison::default().compare(b"3\n", &execution.stdout).is_none());
//! # Ok(())
//! # }
//! ```

mod build;
mod cache;
mod compare;
mod config;
mod error;
mod limits;
mod lines;
mod machine;
mod program;
mod rules;
mod run;
mod scratch;
mod source;
mod sys;
mod text;
mod toolchain;
mod trace;
mod verdict;

pub use build::Variant;
pub use cache::CacheUsage;
pub use compare::{Comparison, DiffLine, Mismatch, Mode, Side};
pub use error::{BuildError, RunError, SetupError};
pub use limits::{ByteSize, Limits};
pub use machine::{BackEnd, Machine, Toolchain};
pub use program::Program;
pub use rules::{Addition, JudgeRules};
pub use run::{Console, Deadlock, Execution, HardLimit, Interaction, Run, Runner, Start, Wiring};
pub use source::{BuildOptions, Source};
pub use sys::os::catch_interrupts;
// What hackwood's other crates need of the system. It may change in any release.
#[doc(hidden)]
pub use sys::os::{
    OUTPUT_PATHS, STDIN_PATH, create_new_file, join_command, open_file, print_command, shell_word,
    split_command, stdin_is_file, symlink,
};
pub use sys::{Exit, HugePages, Protection, abandon_work, interrupted, serve_if_launcher};
pub use text::{decode, printable, tidy};
pub use trace::{Compared, Trace};
pub use verdict::Verdict;
