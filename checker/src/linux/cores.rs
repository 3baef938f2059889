//! Which cores a thread and its programs may use.
//!
//! A forked run is a fraction of a millisecond, and waking another core for it, and flushing that
//! core's address cache afterwards, adds about a third. So a search that has every core keeps each
//! worker and its fork servers on one. All of this is only a hint, and a failure is ignored.

use rustix::process::getppid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// Keeps this thread on core number `index`, if there are exactly `workers` cores.
pub(crate) fn keep_to_one(index: usize, workers: usize) {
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

/// For a launcher: takes the cores of the harness's main thread, in place of its worker's.
pub(super) fn take_all() {
    if let Ok(allowed) = sched_getaffinity(getppid()) {
        let _ = sched_setaffinity(None, &allowed);
    }
}
