//! What happens to a failure once a run has shown it.
//!
//! [`confirm`] repeats it in fresh processes, and [`escalate`] scales up a marginal TLE. After the
//! search, [`minimize`] shrinks it, [`audit`] clears the reference, [`explain`] looks for its
//! cause, [`save`] writes it down and [`emit`] turns it into a generator.

mod audit;
mod confirm;
mod diverge;
mod emit;
mod escalate;
mod explain;
mod history;
mod minimize;
mod save;
mod trials;

use std::time::Duration;

use hackwood_checker::Program;

pub(crate) use self::confirm::{Counterexample, SAFE_MARGIN, confirm};
pub(crate) use self::diverge::{Divergence, Divergences};
pub(crate) use self::emit::Emitted;
pub(crate) use self::history::History;
pub(crate) use self::minimize::{Effort, Minimum};
pub(crate) use self::save::Saver;
pub use self::save::{FAILURES_DIR, save_input, saved_failures};
use crate::budget::Budget;
use crate::judge::Worker;
use crate::space::InputSpace;
use crate::{Error, Listener};

/// All that is needed to examine the failures of one program.
pub(crate) struct Inquiry<'a, 'w> {
    pub(crate) worker: &'a mut Worker<'w>,
    pub(crate) program: &'a Program,
    pub(crate) space: &'a InputSpace,
    pub(crate) budget: &'a Budget,
    /// How many inquiries, with this one, share the time that is left.
    pub(crate) sharing: u32,
    pub(crate) listener: Listener<'a>,
}

impl Inquiry<'_, '_> {
    /// Does one step within a share of the time that is left. `None` if that time or Ctrl-C ended it.
    pub(crate) fn step<T>(
        &mut self,
        share: f64,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.within((self.budget.left() / self.sharing).mul_f64(share), work)
    }

    /// The same within this time, whatever is left.
    pub(crate) fn within<T>(
        &mut self,
        time: Duration,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let outer = self.worker.allow(time);
        let result = work(self);
        self.worker.restore(outer);
        match result {
            Err(Error::OutOfTime | Error::Interrupted) => Ok(None),
            other => other.map(Some),
        }
    }

    /// Stops the clocks during a build.
    fn compiling<T>(&mut self, build: impl FnOnce() -> T) -> T {
        let left: Duration = self.worker.time_left();
        let built = self.budget.compiling(build);
        self.worker.allow(left);
        built
    }
}
