//! Runs built programs under limits, keeping their servers warm between runs.

mod attached;
mod deadlock;
mod diagnosis;
mod dialogue;
mod execution;
mod hard_limits;
mod interact;
mod monitor;
mod resets;
mod supervisor;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{env, io};

pub use attached::Console;
pub use deadlock::Deadlock;
pub use execution::Execution;
use execution::{SandboxEffect, Stop};
pub use hard_limits::HardLimit;
pub(crate) use hard_limits::with_limit;
pub use interact::{Interaction, Wiring};
pub(crate) use resets::Resets;
pub(crate) use supervisor::Supervisor;

use crate::build::{self, Context};
use crate::scratch::Scratch;
use crate::sys::{Fork, Refusal, Setup, Way, backend};
use crate::{ByteSize, Exit, Limits, Program, RunError, interrupted};

/// How many servers one runner keeps. The least recently used is ended first.
const MOST_SERVERS: usize = 32;

/// A traced run may take this much longer than the original run.
const TRACING_TIME: Duration = Duration::from_secs(1);

/// After this many traces that found nothing, a program is traced only under a low hard limit.
/// Otherwise a wrong solution would run twice on every test.
const ENOUGH_TRACES: u32 = 3;

/// How the process of a run is started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    /// Executed anew, as a judge would.
    #[default]
    Fresh,
    /// In the quickest way that the program allows: by a reset, by a fork, or else fresh.
    Forked,
}

/// What to give one run.
#[derive(Clone, Debug, Default)]
pub struct Run<'a> {
    /// Arguments to add to the program's command.
    pub args: &'a [String],
    /// Standard input. An interactive run has its partner's output instead.
    pub stdin: &'a [u8],
    /// What it may use.
    pub limits: Limits,
    /// How it starts. An interactive run is always fresh.
    pub start: Start,
    /// Put in the scratch folder, which is the working directory. A name that ends in `/` is a folder.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Read back from the scratch folder afterwards. A name that ends in `/` is a folder.
    pub collect: &'a [&'a str],
}

/// What is fixed when a server starts. A run can use an idle server only if all of this matches.
#[derive(Clone, Copy, PartialEq)]
struct ServerKey {
    program: u64,
    memory: ByteSize,
    file_size: ByteSize,
    way: Way,
    argument_count: usize,
}

/// Fails after Ctrl-C, and past the deadline.
fn check_stop(deadline: Option<Instant>) -> Result<(), RunError> {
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
    context: Arc<Context>,
    /// The most recently used is last. A supervisor is taken out of the list for each run. So an
    /// error drops it, which ends the run.
    idle: Vec<(ServerKey, Supervisor)>,
    deadline: Option<Instant>,
    cutoff: f64,
    is_unwanted: fn() -> bool,
}

impl Runner {
    pub(crate) fn new(context: Arc<Context>) -> Runner {
        Runner {
            context,
            idle: Vec::new(),
            deadline: None,
            cutoff: monitor::USUAL_CUTOFF,
            is_unwanted: || false,
        }
    }

    /// A run that lasts past this time is stopped with [`RunError::Deadline`]. Returns the deadline
    /// that held before.
    pub fn set_deadline(&mut self, deadline: Option<Instant>) -> Option<Instant> {
        std::mem::replace(&mut self.deadline, deadline)
    }

    /// A run is stopped at this multiple of its time limit, which is 1.5 at first. Returns the one
    /// that held before.
    pub fn set_cutoff(&mut self, multiple: f64) -> f64 {
        std::mem::replace(&mut self.cutoff, multiple)
    }

    /// From now on, a run that is not interactive ends with [`RunError::Interrupted`] once this
    /// function says so.
    pub fn stop_runs_when(&mut self, is_unwanted: fn() -> bool) {
        self.is_unwanted = is_unwanted;
    }

    /// Says that this thread is worker number `index` of `workers`. It must not be the main thread.
    /// If there is one worker for each core, this thread and its forked runs stay on one core.
    /// Fresh runs may still use all cores.
    pub fn share_cores(&self, index: usize, workers: usize) {
        backend().pin_thread(index, workers);
    }

    /// Runs the program to its end or to a limit. Nothing that it started is left afterwards.
    pub fn run(&mut self, program: &Program, run: &Run) -> Result<Execution, RunError> {
        if run.start == Start::Forked
            && let Some(execution) = self.try_reset(program, run)?
        {
            return Ok(execution);
        }
        if run.start == Start::Forked && program.forks() {
            match self.run_through(program, run, Way::Fork) {
                Err(RunError::Machine { .. }) => program.distrust_forks(),
                outcome => return outcome,
            }
        }
        let mut execution = self.run_through(program, run, Way::Fresh)?;
        // A program that could not start a thread may hang or crash with no message.
        let is_silent = match execution.stop {
            None => matches!(execution.exit, Exit::Signal(_)),
            Some(stop) => stop == Stop::Idle,
        };
        if is_silent && hard_limits::may_refuse_threads(&run.limits) {
            self.investigate(program, run, &mut execution)?;
        }
        Ok(execution)
    }

    /// For a run that crashed or gave a wrong answer: repeats it under a tracer, to learn whether a
    /// system call was refused. If the sandbox refused one, the execution's details say so from now
    /// on. If a hard `ulimit` did, the failure is the machine's, and this is an error.
    pub fn investigate(
        &mut self,
        program: &Program,
        run: &Run,
        execution: &mut Execution,
    ) -> Result<(), RunError> {
        let low: Vec<_> = hard_limits::low(&run.limits).collect();
        let is_cleared =
            !self.context.sandbox || program.clean_traces().load(Relaxed) >= ENOUGH_TRACES;
        if is_cleared && low.is_empty() {
            return Ok(());
        }
        let mut supervisor = match self.take(program, run, Way::Fresh) {
            Err(RunError::Deadline) => return Ok(()),
            taken => taken?.1,
        };
        let enough = Instant::now() + execution.wall.min(2 * execution.cpu) + TRACING_TIME;
        let end = self.deadline.map_or(enough, |end| end.min(enough));
        supervisor.deadline = Some(end);
        let title = supervisor.title.clone();
        let Some(refusals) = supervisor.trace(run) else {
            return Ok(());
        };
        check_stop(None)?;
        // The tracer ignores some paths. So if it saw no refusal, the program's messages are still
        // used for a hint.
        if let Some(refusal) = refusals.by_sandbox.filter(|_| self.context.sandbox) {
            execution.sandbox = match refusal {
                Refusal::Write(_) if program.is_read_only() => SandboxEffect::ReadOnly,
                other => SandboxEffect::Refused(other),
            };
        } else {
            program.clean_traces().fetch_add(1, Relaxed);
        }
        let is_reached = |(limit, _): &(_, u64)| refusals.by_limits.contains(limit);
        hard_limits::blame(&title, low.into_iter().filter(is_reached))
    }

    /// Runs both at once, each one's standard output piped to the other's standard input.
    pub fn interact(
        &mut self,
        solution: (&Program, &Run),
        interactor: (&Program, &Run),
        wiring: Wiring,
    ) -> Result<Interaction, RunError> {
        let mut first = self.take(solution.0, solution.1, Way::Fresh)?;
        let mut second = self.take(interactor.0, interactor.1, Way::Fresh)?;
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
        way: Way,
    ) -> Result<Execution, RunError> {
        let (key, mut supervisor) = self.take(program, run, way)?;
        let execution = supervisor.run_unless(run, &self.is_unwanted)?;
        self.put_back((key, supervisor));
        Ok(execution)
    }

    fn take(
        &mut self,
        program: &Program,
        run: &Run,
        way: Way,
    ) -> Result<(ServerKey, Supervisor), RunError> {
        check_stop(self.deadline)?;
        let key = ServerKey {
            program: program.id(),
            memory: run.limits.memory,
            file_size: run.limits.file_size(),
            way,
            argument_count: if way == Way::Fresh { 0 } else { run.args.len() },
        };
        if let Some(index) = self.idle.iter().rposition(|(other, _)| *other == key) {
            let supervisor = &mut self.idle[index].1;
            (supervisor.deadline, supervisor.cutoff) = (self.deadline, self.cutoff);
            return Ok(self.idle.remove(index));
        }
        let parent = env::temp_dir();
        let scratch = Scratch::new_in(&parent).map_err(|cause: io::Error| {
            RunError::during(&format!("make a scratch folder in {}", parent.display()))(cause)
        })?;
        let mut setup = program.setup(&run.limits, scratch.path(), self.context.sandbox);
        (setup.way, setup.argument_count) = (way, key.argument_count);
        if (setup.fork, way) == (Fork::Jvm, Way::Reset) {
            self.add_jvm_server(&mut setup)?;
        }
        let mut supervisor = Supervisor::open(&setup, scratch)?;
        (supervisor.deadline, supervisor.cutoff) = (self.deadline, self.cutoff);
        supervisor.allowance = program.allowance();
        supervisor.static_size = program.static_size();
        supervisor.is_traced = program.is_traced();
        supervisor.own_files = program.own_files();
        supervisor.counts_all_output = program.counts_all_output();
        Ok((key, supervisor))
    }

    /// Puts the server's class path and class before the program's.
    fn add_jvm_server(&self, setup: &mut Setup) -> Result<(), RunError> {
        let server = build::jvm_server(&self.context).filter(|server| server.fork == Fork::Jvm);
        let missing =
            || RunError::during::<io::Error>("keep a JVM warm")(io::ErrorKind::NotFound.into());
        let server = server.ok_or_else(missing)?;
        let place = setup.command.len() - 2;
        let own = &server.command[server.command.len() - 2..];
        setup.command.splice(place..place, own.iter().cloned());
        if let Some(access) = &mut setup.access {
            access.read.push(own[0].clone().into());
        }
        Ok(())
    }

    fn put_back(&mut self, (key, mut supervisor): (ServerKey, Supervisor)) {
        if supervisor.reset() {
            if self.idle.len() == MOST_SERVERS {
                self.idle.remove(0);
            }
            self.idle.push((key, supervisor));
        }
    }
}
