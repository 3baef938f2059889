//! Finds the processes of a run in the system's table, and measures them. POSIX has no call for that,
//! so there is a file for each way to ask.

#[cfg(target_vendor = "apple")]
mod libproc;
#[cfg(target_os = "linux")]
mod procfs;
#[cfg(any(test, not(any(target_vendor = "apple", target_os = "linux"))))]
mod ps;

use std::io;
use std::time::Duration;

#[cfg(target_vendor = "apple")]
use libproc::candidates;
#[cfg(target_os = "linux")]
use procfs::candidates;
#[cfg(not(any(target_vendor = "apple", target_os = "linux")))]
use ps::candidates;

use crate::ByteSize;
use crate::sys::Usage;

/// A search for descendants stops at this count, far above the limit on processes.
const MOST_FOUND: usize = 512;

/// A process that has not ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Process {
    pub(super) id: i32,
    parent: i32,
    group: i32,
    /// With that of the children that it has waited for.
    cpu: Duration,
    resident: ByteSize,
    threads: usize,
    is_running: bool,
}

/// Fails if the table cannot be read, as no limit would hold then.
pub(super) fn check() -> io::Result<()> {
    // SAFETY: the call takes nothing. It gives 0 if the group's leader is outside this container.
    match candidates(unsafe { libc::getpgrp() }).is_empty() {
        true => Err(io::Error::other("the table of processes cannot be read")),
        false => Ok(()),
    }
}

/// The members of a group, and all their descendants.
pub(super) fn family(group: i32) -> Vec<Process> {
    family_among(candidates(group), group)
}

fn family_among(all: Vec<Process>, group: i32) -> Vec<Process> {
    let (mut found, mut others): (Vec<_>, Vec<_>) = all
        .into_iter()
        .partition(|process| process.group == group || process.id == group);
    let mut next = 0;
    while next < found.len().min(MOST_FOUND) {
        let parent = found[next].id;
        found.extend(others.extract_if(.., |process| process.parent == parent));
        next += 1;
    }
    found
}

/// Memory is that of the largest process. A sum would count the pages that they share many times.
pub(super) fn measure(group: i32) -> Usage {
    let mut usage = Usage::default();
    for process in family(group) {
        usage.cpu += process.cpu;
        usage.memory = usage.memory.max(process.resident);
        usage.processes += 1;
        usage.threads += process.threads;
        usage.busy |= process.is_running;
    }
    usage
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_has_the_orphans_in_its_group_and_the_children_that_left_it() {
        let rows = [
            (9, 8, 8),
            (3, 1, 3),
            (8, 5, 8),
            (5, 3, 5),
            (6, 1, 5),
            (7, 3, 7),
        ];
        let all = rows.map(|(id, parent, group)| Process {
            id,
            parent,
            group,
            ..Process::default()
        });
        let ids = Vec::from_iter(family_among(all.into(), 5).iter().map(|process| process.id));
        assert_eq!(ids, [5, 6, 8, 9]);
    }
}
