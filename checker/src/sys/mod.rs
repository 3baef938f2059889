//! Everything that is `unsafe` or depends on the operating system. The rest of the project uses only
//! what this file names.
//!
//! - A [`Backend`] starts programs, and a [`Server`] runs one of them under limits. The back end is
//!   chosen when hackwood starts, so one system can have several. Methods with a default are
//!   optional: without them, runs are slower or less is known about a failure.
//! - [`os`] has what is fixed when hackwood is compiled: files, the names of programs, command lines,
//!   exit statuses, Ctrl-C and `ulimit`.
#![allow(unsafe_code)]
#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "only Linux has a sandbox and quick starts")
)]

pub(crate) mod crash_notes;
mod fresh;
mod huge_pages;
mod interrupt;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(unix)]
pub(crate) mod posix;
mod resource;
mod types;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
pub(crate) mod windows;

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::thread::JoinHandle;

pub use huge_pages::HugePages;
pub use interrupt::{abandon_work, interrupted};
#[cfg(unix)]
pub(crate) use posix as os;
pub(crate) use resource::{REMEDY, Resource};
pub(crate) use types::{
    Access, Finished, Fork, Output, Refusal, Refusals, Setup, Usage, Waiting, Way,
};
pub use types::{Exit, Protection};
#[cfg(windows)]
pub(crate) use windows as os;

use crate::ByteSize;

pub(crate) fn backend() -> &'static dyn Backend {
    #[cfg(target_os = "linux")]
    {
        static IS_PORTABLE: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            std::env::var_os("HACKWOOD_PORTABLE").is_some_and(|value| value == "1")
        });
        if !*IS_PORTABLE {
            return &linux::Linux;
        }
    }
    #[cfg(unix)]
    return &unix::Unix;
    #[cfg(windows)]
    return &windows::Windows;
}

/// Call it first in `main`. If this process was started as a launcher, the call never returns.
/// With glibc that has already happened before `main`, so tests need not call it.
pub fn serve_if_launcher() {
    backend().serve_if_launcher();
}

/// One way of running programs.
pub(crate) trait Backend {
    /// What `doctor` calls it.
    fn name(&self) -> &'static str;

    /// Returns at once. The server's first message says that it is ready.
    fn start_server(&self, setup: &Setup) -> io::Result<Box<dyn Server>>;

    /// Whether the file is machine code that this system can start.
    fn is_binary(&self, path: &Path) -> bool;

    /// Fails if this machine lacks something that every run needs.
    fn check_machine(&self) -> io::Result<()> {
        Ok(())
    }

    /// Never returns, if the back end started this process to supervise a program.
    fn serve_if_launcher(&self) {}

    /// Whether it heeds [`Setup::access`].
    fn has_sandbox(&self) -> bool {
        false
    }

    /// What the sandbox should prevent, and whether each holds on this machine.
    fn protections(&self) -> Vec<Protection> {
        let open = |against| Protection {
            against,
            needs: "the sandbox, which only Linux has",
            enforced: false,
        };
        [
            "read or write your files",
            "signal other processes",
            "use the network",
        ]
        .map(open)
        .into()
    }

    /// Whether [`Server::waiting`] and [`Server::has_closed_stdout`] are exact.
    fn sees_waits(&self) -> bool {
        false
    }

    /// What a right program might try, and the sandbox refuses.
    fn refused_actions(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The object file that makes a native program a fork server. If there is none, every program
    /// starts fresh.
    fn shim(&self) -> Option<&'static [u8]> {
        None
    }

    /// The object file that a native program needs to give a [`Trace`](crate::Trace).
    fn tracer(&self) -> Option<&'static [u8]> {
        None
    }

    /// Whether it can start runs of such a program by a reset.
    fn resets(&self, _fork: Fork) -> bool {
        false
    }

    /// The source of the Java class that serves resets.
    fn jvm_server(&self) -> Option<&'static str> {
        None
    }

    /// Whether statically linked programs work.
    fn links_statically(&self) -> bool {
        false
    }

    /// The size of an executable's static arrays.
    fn static_size(&self, _executable: &Path) -> Option<ByteSize> {
        None
    }

    /// How many threads the whole machine has.
    fn machine_threads(&self) -> Option<u64> {
        None
    }

    /// Keeps this thread and its fork servers on core number `index`, if there are `workers` cores.
    fn pin_thread(&self, _index: usize, _workers: usize) {}

    /// Runs the command once at idle priority, and does not wait for it. If it succeeds, its working
    /// directory is moved to `result`. It keeps `lock` open while it runs, and then removes its
    /// scratch folder.
    ///
    /// It may finish after a normal exit of this process. After any other, it is ended.
    fn start_in_background(&self, _setup: &Setup, _result: &Path, _lock: &File) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// Starts runs of one program, one at a time. Dropping it ends every process that it started.
///
/// It applies the stack and file size of its [`Setup`]. For the other limits the caller measures
/// the run, and ends the server if the run passes one.
pub(crate) trait Server: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Sets the standard input of the next run.
    fn set_input(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Starts a run. In an interactive one, `pipes` are its standard input and output.
    fn request(&mut self, arguments: &[String], pipes: Option<Pipes>) -> io::Result<()>;

    /// For [`os::wait_for_any`]. It is ready when [`Server::receive`] would not block.
    fn handle(&self) -> os::Handle<'_>;

    /// The next message: None for "ready", and then how each run ended.
    fn receive(&mut self) -> io::Result<Option<Finished>>;

    /// What the run is using, or the server itself until it is ready. Memory need only be exact
    /// where it may be above `memory_limit`.
    fn measure(&mut self, memory_limit: ByteSize) -> Usage;

    /// How many bytes the run has written to standard output and to standard error.
    fn written(&self) -> io::Result<(u64, u64)>;

    /// A part of what the run has written so far to standard output, or else to standard error,
    /// from this offset on. It is empty if there is no more.
    fn peek(&self, is_stdout: bool, offset: u64) -> io::Result<Vec<u8>>;

    /// Empties both streams. Returns the first `stdout_kept` bytes of standard output, and
    /// `stderr_kept` bytes from each end of standard error.
    fn take_output(&mut self, stdout_kept: u64, stderr_kept: u64) -> io::Result<(Output, Output)>;

    /// Kills the server and all that it started. The output can still be taken.
    fn end(&mut self);

    fn has_ended(&self) -> bool;

    /// What an interactive run waits for. None if it is running, or if that is unknown.
    fn waiting(&mut self, _input: &PipeReader, _output: Option<&PipeWriter>) -> Option<Waiting> {
        None
    }

    /// Whether the run is alive and has closed its standard output.
    fn has_closed_stdout(&mut self) -> bool {
        false
    }

    /// Starts to record which system calls are refused. The thread finishes when the server ends.
    /// None if this machine does not allow tracing.
    fn trace(&mut self) -> Option<JoinHandle<Refusals>> {
        None
    }
}

/// The standard input and output of an interactive run.
pub(crate) type Pipes<'a> = (&'a PipeReader, &'a PipeWriter);
