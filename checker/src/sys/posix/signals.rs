//! Ctrl-C in the harness, the signals of which programs die, and the settings with which they start.

use std::sync::atomic::Ordering;
use std::{mem, ptr};

use super::ulimit;
use crate::sys::Exit;
use crate::sys::interrupt::INTERRUPTED;

/// How a run ends when it is stopped at a limit, or when the machine runs out of memory.
pub(crate) const KILLED: Exit = Exit::Signal(libc::SIGKILL);

pub(crate) const BAD_ACCESS: Exit = Exit::Signal(libc::SIGSEGV);
pub(crate) const FILE_TOO_LARGE: Exit = Exit::Signal(libc::SIGXFSZ);

pub(crate) fn is_abort(exit: Exit) -> bool {
    exit == Exit::Signal(libc::SIGABRT)
}

/// For a status that `wait` gave.
pub(crate) fn exit_of(status: i32) -> Exit {
    match libc::WIFEXITED(status) {
        true => Exit::Code(libc::WEXITSTATUS(status)),
        false => Exit::Signal(libc::WTERMSIG(status)),
    }
}

/// What to call this end of a process, and its usual cause.
pub(crate) fn describe_exit(exit: Exit) -> (String, Option<&'static str>) {
    let (name, cause) = match exit {
        Exit::Code(code) => return (format!("exit code {code}"), None),
        Exit::Signal(libc::SIGSEGV) => (
            "SIGSEGV",
            "a bad memory access, such as an index out of range or a null pointer",
        ),
        Exit::Signal(libc::SIGABRT) => (
            "SIGABRT",
            "abort was called, as by a failed assertion or a corrupted heap",
        ),
        Exit::Signal(libc::SIGFPE) => (
            "SIGFPE",
            "an integer division by zero, or one that overflows",
        ),
        Exit::Signal(libc::SIGBUS) if cfg!(target_vendor = "apple") => {
            ("SIGBUS", "a bad memory access, or a stack overflow")
        }
        Exit::Signal(libc::SIGBUS) => (
            "SIGBUS",
            "a bad memory access, such as through a corrupted pointer",
        ),
        Exit::Signal(libc::SIGILL) => (
            "SIGILL",
            "a function that ends without its return, or an instruction that this CPU lacks",
        ),
        Exit::Signal(libc::SIGTRAP) => (
            "SIGTRAP",
            "a trap, as in a function that ends without its return",
        ),
        Exit::Signal(libc::SIGKILL) => (
            "SIGKILL",
            "killed by itself or from outside, as when the machine runs out of memory",
        ),
        Exit::Signal(libc::SIGTERM) => ("SIGTERM", "told to end, by itself or from outside"),
        Exit::Signal(libc::SIGINT) => ("SIGINT", "interrupted, by itself or from outside"),
        Exit::Signal(libc::SIGPIPE) => ("SIGPIPE", "a write to a pipe that nobody reads"),
        Exit::Signal(libc::SIGALRM) => ("SIGALRM", "an alarm that it set and did not handle"),
        Exit::Signal(libc::SIGSYS) => (
            "SIGSYS",
            "a 32-bit system call, which the sandbox does not allow",
        ),
        Exit::Signal(signal) => return (format!("signal {signal}"), None),
    };
    (name.to_owned(), Some(cause))
}

/// From now on Ctrl-C, SIGTERM and SIGHUP end the runs in flight with
/// [`RunError::Interrupted`](crate::RunError::Interrupted). A second one exits with code 130.
/// A hard `ulimit` that this process reaches itself is reported too, where it would kill silently.
pub fn catch_interrupts() {
    ulimit::report_own_limits();
    extern "C" fn note(_: libc::c_int) {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            // SAFETY: `_exit` may be called in a signal handler.
            unsafe { libc::_exit(130) }
        }
    }
    let handler = note as *const () as libc::sighandler_t;
    // SAFETY: the handler only touches an atomic.
    unsafe {
        libc::signal(libc::SIGINT, handler);
        libc::signal(libc::SIGTERM, handler);
        // `nohup` asks for this one to stay ignored.
        if libc::signal(libc::SIGHUP, handler) == libc::SIG_IGN {
            libc::signal(libc::SIGHUP, libc::SIG_IGN);
        }
    }
}

/// Restores the default action of each signal, and unblocks them all. Ignored signals and the mask
/// survive `exec`, and Rust ignores SIGPIPE.
pub(crate) fn reset_signals() {
    // No system has more signals, and a number that is none is refused.
    for signal in 1..=128 {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    set_mask(libc::sigemptyset);
}

/// Lets only SIGKILL end this process.
#[cfg(target_os = "linux")]
pub(crate) fn block_signals() {
    set_mask(libc::sigfillset);
}

fn set_mask(fill: unsafe extern "C" fn(*mut libc::sigset_t) -> libc::c_int) {
    // SAFETY: the set is plain data, and is filled before use.
    unsafe {
        let mut set = mem::zeroed();
        fill(&mut set);
        libc::sigprocmask(libc::SIG_SETMASK, &set, ptr::null_mut());
    }
}
