//! Ctrl-C in the harness, and a clean slate of signals for the programs that it starts.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{mem, ptr};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static ABANDONED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C, SIGTERM and SIGHUP end the runs in flight with
/// [`RunError::Interrupted`](crate::RunError::Interrupted). A second one exits with code 130.
/// A hard `ulimit` that this process reaches itself is reported too, where it would kill silently.
pub fn catch_interrupts() {
    super::ulimit::report_own_limits();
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

/// Whether an interrupt has arrived since [`catch_interrupts`], or work is abandoned.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed) || ABANDONED.load(Ordering::Relaxed)
}

/// While set, work stops as it does after an interrupt. Unlike an interrupt, it can be taken back.
pub fn abandon_work(abandoned: bool) {
    ABANDONED.store(abandoned, Ordering::Relaxed);
}

/// Ignored signals and the mask survive `exec`, and Rust ignores SIGPIPE.
pub(super) fn reset() {
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    set_mask(libc::sigemptyset);
}

/// Lets only SIGKILL end this process.
pub(super) fn block_all() {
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
