//! Gives the launcher and the programs their own signal settings, whatever the harness had.

use std::{mem, ptr};

/// Restores the default action of each signal, and unblocks them all. Ignored signals and the mask
/// survive `exec`, and Rust ignores SIGPIPE.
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
