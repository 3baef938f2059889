//! A list of jobs over a few threads, with the results in order.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ScopedJoinHandle};

use crate::Error;

/// `work` on each item, on up to `jobs` threads that each `start` a state of their own.
/// The first error in the order of the items ends the work and is returned.
pub(crate) fn map<S, T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    start: impl Fn() -> Result<S, Error> + Sync,
    work: impl Fn(&mut S, &T) -> Result<R, Error> + Sync,
) -> Result<Vec<R>, Error> {
    let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let thread = || {
        let mut state = start()?;
        let mut results = Vec::new();
        while !failed.load(Ordering::Relaxed) {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = work(&mut state, item);
            failed.fetch_or(result.is_err(), Ordering::Relaxed);
            results.push((index, result));
        }
        Ok(results)
    };
    let parts: Result<Vec<_>, Error> = thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.max(1).min(items.len()))
            .map(|_| scope.spawn(thread))
            .collect();
        threads.into_iter().map(join).collect()
    });
    let mut results: Vec<_> = parts?.into_iter().flatten().collect();
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Locks the mutex. If another thread panicked with it, that panic ends the command soon.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A thread's result; its panic becomes the caller's.
pub(crate) fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}
