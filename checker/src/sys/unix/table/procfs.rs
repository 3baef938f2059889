//! The table of Linux, from `/proc`.

use std::time::Duration;

use super::Process;
use crate::ByteSize;
use crate::sys::linux::processes::{Stat, numbered_entries, threads};

/// Every process.
pub(super) fn candidates(_group: i32) -> Vec<Process> {
    numbered_entries("/proc").filter_map(read).collect()
}

fn read(id: i32) -> Option<Process> {
    let stat = Stat::read(&format!("/proc/{id}/stat"))?;
    let count = stat.number(Stat::THREADS) as usize;
    let is_running = |thread| {
        Stat::read(&format!("/proc/{id}/task/{thread}/stat")).is_some_and(|stat| stat.is_busy())
    };
    let hundredths: u64 = (Stat::USER..=Stat::CHILDREN_SYSTEM)
        .map(|field| stat.number(field))
        .sum();
    // A process whose first thread has ended is shown as a zombie too.
    (!stat.is_zombie() || count > 1).then(|| Process {
        id,
        parent: stat.number(Stat::PARENT) as i32,
        group: stat.number(Stat::GROUP) as i32,
        cpu: Duration::from_millis(10 * hundredths),
        resident: ByteSize(stat.number(Stat::RESIDENT_PAGES) * rustix::param::page_size() as u64),
        threads: count,
        is_running: stat.is_busy() || count > 1 && threads(id).any(is_running),
    })
}
