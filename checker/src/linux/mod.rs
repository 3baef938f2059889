//! Everything that is `unsafe` or particular to Linux.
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
//! The *server* enters the sandbox once, so that runs inherit it for nothing, and then starts one
//! run per request. It is the [`spawner`], which executes the program afresh; or the program itself,
//! held before its constructors by the `shim`; or a warm Python interpreter (`warm.py`). All three
//! speak one [`protocol`], directly with the harness. A server is small, so the peak memory that a
//! run inherits from it is too.
//!
//! The harness thread that asked for a run watches it through `/proc`. To stop a run, or to clear
//! away what one left behind, it ends the launcher.
#![allow(unsafe_code)]

mod cores;
mod elf;
mod errand;
mod huge_pages;
mod landlock;
mod launcher;
mod processes;
mod protocol;
mod sandbox;
mod seccomp;
mod server;
// build.rs compiles it on its own; it is named here so that rustfmt finds it.
#[cfg(false)]
mod shim;
mod signals;
mod spawner;
mod streams;
mod trace;
mod ulimit;
mod waiting;

pub(crate) use cores::keep_to_one;
pub(crate) use elf::{is_elf, static_size};
pub(crate) use errand::Errand;
pub use huge_pages::HugePages;
pub use launcher::serve_if_launcher;
pub(crate) use launcher::{Role, Setup};
pub(crate) use processes::{Usage, machine_threads};
pub(crate) use protocol::{FAILED_ALLOCATION, STACK_OVERFLOW, STRAY_ACCESS};
pub use sandbox::Protection;
pub(crate) use sandbox::{Access, isolation};
pub(crate) use server::{Ending, Server, wait_for_any};
pub use signals::{abandon_work, catch_interrupts, interrupted};
pub(crate) use trace::{Refusal, Refusals, trace};
pub(crate) use ulimit::{REMEDY, Ulimit, raise_soft_limits as allow_many_descriptors};
pub(crate) use waiting::Waiting;

/// The object file that gives a native program its fork server.
pub(crate) const SHIM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shim.o"));

/// The fork server for Python: `python -c WARM_PYTHON SCRIPT`.
pub(crate) const WARM_PYTHON: &str = include_str!("warm.py");

/// The environment variable that tells the shim what to do.
pub(crate) fn shim_variable(serve: bool, explain_crashes: bool) -> (String, String) {
    let switches = format!("{}{}", u8::from(serve), u8::from(explain_crashes));
    (protocol::SHIM_VARIABLE.to_owned(), switches)
}

/// Whether threads work in a statically linked program. Before glibc 2.34 they link and then crash.
pub(crate) fn static_linking_is_sound() -> bool {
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

/// Whether the file system that holds `path` has (almost) no room left.
pub(crate) fn disk_is_full(path: &std::path::Path) -> bool {
    rustix::fs::statvfs(path).is_ok_and(|disk| {
        let no_blocks = disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 64 << 10;
        no_blocks || (disk.f_files > 0 && disk.f_favail == 0)
    })
}

/// Turns the -1 of a C call into its `errno`.
fn checked(result: impl Into<i64>) -> std::io::Result<i64> {
    match result.into() {
        -1 => Err(std::io::Error::last_os_error()),
        value => Ok(value),
    }
}
