//! The sandbox as a whole: what it lets a program reach, how it is entered, and what this kernel enforces.

use std::io;

use super::{checked, landlock, seccomp};
use crate::sys::{Access, Protection};

pub(super) fn protections() -> Vec<Protection> {
    let (landlock, seccomp) = (landlock::version(), seccomp::available());
    [
        (
            "read or write your files",
            "Landlock (Linux 5.13)",
            landlock >= 1,
        ),
        (
            "truncate files that it may read",
            "Landlock 3 (Linux 6.2)",
            landlock >= 3,
        ),
        (
            "signal other processes",
            "Landlock 6 (Linux 6.12)",
            landlock >= landlock::SCOPES,
        ),
        ("use the network", "seccomp", seccomp),
        ("change modes and owners of files", "seccomp", seccomp),
    ]
    .map(|(against, needs, enforced)| Protection {
        against,
        needs,
        enforced,
    })
    .into()
}

pub(super) fn refused_actions() -> Vec<&'static str> {
    const BY_LANDLOCK: [&str; 3] = [
        "reading your files, even those beside the source",
        "writing outside the working directory, as in /tmp ($TMPDIR works)",
        "semaphores and shared memory in /dev/shm, which Python's multiprocessing needs",
    ];
    const BY_SECCOMP: [&str; 4] = [
        "sockets, except a connected pair",
        "chmod, chown and utime, even on its own files",
        "memfd_create, fallocate, and System V shared memory, semaphores and queues",
        "nice, ptrace and new namespaces",
    ];
    let files = BY_LANDLOCK.into_iter().filter(|_| landlock::version() >= 1);
    let calls = BY_SECCOMP.into_iter().filter(|_| seccomp::available());
    files.chain(calls).collect()
}

/// Confines this process and all that it starts. This cannot be undone.
pub(super) fn enter(access: &Access, scratch: &std::path::Path) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    checked(unsafe { libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) })?;
    drop_capabilities()?;
    landlock::restrict(access, scratch)?;
    if seccomp::available() {
        seccomp::install(access.builds, landlock::version() >= landlock::SCOPES)?;
    }
    Ok(())
}

/// Root keeps only the right to ignore file modes, to reach a toolchain in another user's home.
/// Landlock still applies. With `no_new_privs`, `exec` cannot bring the other rights back.
fn drop_capabilities() -> io::Result<()> {
    use rustix::thread::{CapabilitySet, capabilities, set_capabilities};
    let mut sets = capabilities(None)?;
    sets.permitted &= CapabilitySet::DAC_OVERRIDE;
    sets.effective &= CapabilitySet::DAC_OVERRIDE;
    sets.inheritable = CapabilitySet::empty();
    Ok(set_capabilities(None, sets)?)
}
