//! What long work says of itself as it goes.

use hackwood_checker::Verdict;

/// News for whoever shows progress. Results are returned, never sent this way.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A new kind of work began, such as "compiling".
    Stage(&'a str),
    /// So many steps of a known number are done.
    Steps {
        /// Finished.
        done: u64,
        /// In all.
        total: u64,
    },
    /// A solution failed a test, and other tests may still be running.
    Failed {
        /// The test's name.
        test: &'a str,
        /// The verdict on it.
        verdict: Verdict,
        /// Why it failed, in a line.
        detail: &'a str,
    },
    /// A search is under way.
    Searched {
        /// Runs of a solution so far.
        runs: u64,
        /// How much of the budget or of the run limit is used, from 0 to 1.
        used: f64,
    },
    /// A failing input got smaller.
    Shrunk {
        /// Its size now.
        bytes: usize,
    },
    /// Something that the user may want to act on before the work ends.
    Warning(&'a str),
}

/// Receives events, from any thread.
pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);
