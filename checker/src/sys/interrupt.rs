//! The flags that tell all work to stop.

use std::sync::atomic::{AtomicBool, Ordering};

/// Set by the system's handler for Ctrl-C.
pub(super) static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static ABANDONED: AtomicBool = AtomicBool::new(false);

/// Whether an interrupt has arrived since [`catch_interrupts`](crate::catch_interrupts), or work is
/// abandoned.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed) || ABANDONED.load(Ordering::Relaxed)
}

/// While set, work stops as it does after an interrupt. Unlike an interrupt, it can be taken back.
pub fn abandon_work(abandoned: bool) {
    ABANDONED.store(abandoned, Ordering::Relaxed);
}
