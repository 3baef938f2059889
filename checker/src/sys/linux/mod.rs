//! The back end for Linux.
//!
//! A program runs three processes below the harness:
//!
//! ```text
//! harness ── launcher ── server ── the run, and whatever it starts
//! ```
//!
//! The *launcher* is this executable, started again. It stays outside the sandbox and waits for its
//! socket to the harness to close, which happens however the harness ends; then it kills all below
//! it and removes the scratch folder.
//!
//! The *server* enters the sandbox once, so that runs inherit it at no cost. Then it starts one run
//! for each request. The [`spawner`] executes the program anew. The other servers are the program
//! itself: stopped before its constructors by the `shim`, in a waiting Python interpreter (`warm.py`),
//! or in a waiting JVM (`HackwoodServer.java`). They fork for each run, or reset one process. All use
//! one [`protocol`] to talk to the harness. A server is small, because a run inherits its peak memory.
//!
//! The harness thread that asked for a run measures it through `/proc`. To stop a run, or to kill
//! processes that a run left behind, it ends the launcher.

mod background;
mod cores;
mod elf;
mod landlock;
mod launcher;
pub(super) mod processes;
mod protocol;
mod sandbox;
mod seccomp;
mod server;
// build.rs compiles it on its own; it is named here so that rustfmt finds it.
#[cfg(false)]
mod shim;

mod spawner;
mod streams;
mod trace;
#[cfg(false)]
mod tracer;
mod waiting;

use std::fs::File;
use std::io;
use std::path::Path;

use super::{Backend, Fork, Protection, Server, Setup};
use crate::ByteSize;

pub(super) struct Linux;

impl Backend for Linux {
    fn name(&self) -> &'static str {
        "Linux"
    }

    fn has_sandbox(&self) -> bool {
        true
    }

    fn sees_waits(&self) -> bool {
        true
    }
    fn start_server(&self, setup: &Setup) -> io::Result<Box<dyn Server>> {
        Ok(Box::new(server::Server::start(setup)?))
    }

    fn protections(&self) -> Vec<Protection> {
        sandbox::protections()
    }

    fn is_binary(&self, path: &Path) -> bool {
        elf::is_elf(path)
    }

    fn check_machine(&self) -> io::Result<()> {
        match Path::new("/proc/self/task").is_dir() {
            true => Ok(()),
            false => Err(io::Error::other("/proc is not mounted")),
        }
    }

    fn serve_if_launcher(&self) {
        launcher::serve_if_launcher();
    }

    fn refused_actions(&self) -> Vec<&'static str> {
        sandbox::refused_actions()
    }

    fn shim(&self) -> Option<&'static [u8]> {
        Some(include_bytes!(concat!(env!("OUT_DIR"), "/shim.o")))
    }

    #[cfg(target_arch = "x86_64")]
    fn tracer(&self) -> Option<&'static [u8]> {
        Some(include_bytes!(concat!(env!("OUT_DIR"), "/tracer.o")))
    }

    fn resets(&self, fork: Fork) -> bool {
        match fork {
            Fork::Never => false,
            Fork::Shim { .. } | Fork::Python => cfg!(target_arch = "x86_64"),
            Fork::Jvm => true,
        }
    }

    fn jvm_server(&self) -> Option<&'static str> {
        Some(include_str!("HackwoodServer.java"))
    }

    fn static_size(&self, executable: &Path) -> Option<ByteSize> {
        elf::static_size(executable)
    }

    fn machine_threads(&self) -> Option<u64> {
        processes::machine_threads()
    }

    fn pin_thread(&self, index: usize, workers: usize) {
        cores::pin_thread(index, workers);
    }

    fn start_in_background(&self, setup: &Setup, result: &Path, lock: &File) -> io::Result<()> {
        background::start(setup, result, lock)
    }

    /// Before glibc 2.34, a static program with threads links and then crashes.
    fn links_statically(&self) -> bool {
        #[cfg(target_env = "gnu")]
        {
            // SAFETY: glibc returns a static, terminated string.
            let version = unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) };
            let version = version.to_string_lossy();
            let numbers = version
                .split('.')
                .map_while(|part| part.parse::<u32>().ok());
            numbers.ge([2, 34])
        }
        #[cfg(not(target_env = "gnu"))]
        true
    }
}

/// Turns the -1 of a C call into its `errno`.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
