//! Which cores a thread and its programs may use.
//!
//! A forked run takes a fraction of a millisecond. Running it on another core adds about a third,
//! to wake that core and to flush its TLB. So a search that uses every core keeps each worker and
//! its fork servers on one. This only saves time, so failures are ignored.

use rustix::process::getppid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Keeps this thread on core number `index`, if there are exactly `workers` cores.
pub(super) fn pin_thread(index: usize, workers: usize) {
    let Ok(allowed) = sched_getaffinity(None) else {
        return;
    };
    let mut cores = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core));
    if let (true, Some(core)) = (allowed.count() as usize == workers, cores.nth(index)) {
        let mut only = CpuSet::new();
        only.set(core);
        let _ = sched_setaffinity(None, &only);
    }
}

/// For a launcher: allows all the cores of the harness's main thread, and not only its worker's.
pub(super) fn unpin() {
    if let Ok(allowed) = sched_getaffinity(getppid()) {
        let _ = sched_setaffinity(None, &allowed);
    }
}
