//! Runs built programs under limits, keeping their servers warm between runs.

mod diagnosis;
mod dialogue;
mod execution;
mod interact;
pub(crate) mod scratch;
pub(crate) mod station;
mod watch;

use std::time::Instant;
use std::{env, io};

pub use execution::{Execution, Exit};
pub use interact::{Interaction, Wiring};
use scratch::Scratch;
use station::Station;

use crate::{ByteSize, Limits, Program, RunError, interrupted};

/// How many servers one runner keeps. The one unused for longest makes way.
const MOST_SERVERS: usize = 32;

/// How a run's process comes to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// Executed anew, as a judge would.
    #[default]
    Fresh,
    /// Through a fork server where the program has one, and otherwise fresh.
    Forked,
}

/// What to give one run.
#[derive(Clone, Debug, Default)]
pub struct Run<'a> {
    /// Follow the program's own command.
    pub args: &'a [String],
    /// Standard input. An interactive run has its partner's output instead.
    pub stdin: &'a [u8],
    /// What it may use.
    pub limits: Limits,
    /// How it starts. An interactive run is always fresh.
    pub start: Start,
    /// Put in the scratch folder, which is the working directory. A name that ends in `/` is a folder.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Read back from the scratch folder afterwards.
    pub collect: &'a [&'a str],
}

/// What is fixed when a server starts, and so decides whether a run can use it.
#[derive(Clone, Copy, PartialEq)]
struct Purpose {
    program: u64,
    memory: ByteSize,
    file_size: ByteSize,
    /// For a fork server, the number of arguments.
    forked_with: Option<usize>,
}

/// Fails after Ctrl-C, and past the deadline.
fn may_go_on(deadline: Option<Instant>) -> Result<(), RunError> {
    if interrupted() {
        Err(RunError::Interrupted)
    } else if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
        Err(RunError::Deadline)
    } else {
        Ok(())
    }
}

/// Runs programs one at a time. Each worker thread has its own; dropping it ends its processes.
pub struct Runner {
    sandbox: bool,
    /// The most recently used is last. A station is out of the list while it works, so that any
    /// error drops it, and with it the run.
    idle: Vec<(Purpose, Station)>,
    deadline: Option<Instant>,
}

impl Runner {
    pub(crate) fn new(sandbox: bool) -> Runner {
        Runner {
            sandbox,
            idle: Vec::new(),
            deadline: None,
        }
    }

    /// A run that lasts past this time is stopped with [`RunError::Deadline`]. Returns the deadline
    /// that held before.
    pub fn set_deadline(&mut self, deadline: Option<Instant>) -> Option<Instant> {
        std::mem::replace(&mut self.deadline, deadline)
    }

    /// Says that this thread, which is not the main one, is worker `index` of so many. If they are as
    /// many as the cores, it and its forked runs keep to one core. Fresh runs may still use all.
    pub fn share_cores(&self, index: usize, workers: usize) {
        crate::linux::keep_to_one(index, workers);
    }

    /// Runs the program to its end or to a limit. Nothing that it started is left afterwards.
    pub fn run(&mut self, program: &Program, run: &Run) -> Result<Execution, RunError> {
        if run.start == Start::Forked && program.forks() {
            match self.run_through(program, run, true) {
                Err(RunError::Machine { .. }) => program.distrust_forks(),
                outcome => return outcome,
            }
        }
        self.run_through(program, run, false)
    }

    /// Runs both at once, each one's standard output piped to the other's standard input.
    pub fn interact(
        &mut self,
        solution: (&Program, &Run),
        interactor: (&Program, &Run),
        wiring: Wiring,
    ) -> Result<Interaction, RunError> {
        let mut first = self.take(solution.0, solution.1, false)?;
        let mut second = self.take(interactor.0, interactor.1, false)?;
        let interaction = interact::interact(
            (&mut first.1, solution.1),
            (&mut second.1, interactor.1),
            wiring,
        )?;
        self.put_back(first);
        self.put_back(second);
        Ok(interaction)
    }

    fn run_through(
        &mut self,
        program: &Program,
        run: &Run,
        forked: bool,
    ) -> Result<Execution, RunError> {
        let (purpose, mut station) = self.take(program, run, forked)?;
        let execution = station.run(run)?;
        self.put_back((purpose, station));
        Ok(execution)
    }

    fn take(
        &mut self,
        program: &Program,
        run: &Run,
        forked: bool,
    ) -> Result<(Purpose, Station), RunError> {
        may_go_on(self.deadline)?;
        let purpose = Purpose {
            program: program.id(),
            memory: run.limits.memory,
            file_size: run.limits.file_size(),
            forked_with: forked.then_some(run.args.len()),
        };
        if let Some(index) = self.idle.iter().rposition(|(other, _)| *other == purpose) {
            self.idle[index].1.deadline = self.deadline;
            return Ok(self.idle.remove(index));
        }
        let parent = env::temp_dir();
        let scratch = Scratch::new_in(&parent).map_err(|cause: io::Error| {
            RunError::during(&format!("make a scratch folder in {}", parent.display()))(cause)
        })?;
        let setup = program.setup(
            &run.limits,
            purpose.forked_with,
            scratch.path(),
            self.sandbox,
        );
        let mut station = Station::open(&setup, scratch)?;
        station.deadline = self.deadline;
        station.allowance = program.allowance();
        station.static_size = program.static_size();
        Ok((purpose, station))
    }

    fn put_back(&mut self, (purpose, mut station): (Purpose, Station)) {
        if station.reset() {
            if self.idle.len() == MOST_SERVERS {
                self.idle.remove(0);
            }
            self.idle.push((purpose, station));
        }
    }
}
