//! The facts of one finished run, and the verdict that follows from them.

use std::time::Duration;

use super::diagnosis;
use super::watch::{MOST_PROCESSES, MOST_THREADS};
use crate::Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
use crate::limits::Allowance;
use crate::{ByteSize, Limits, Verdict};

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It exited with this code.
    Code(i32),
    /// This signal killed it. A run stopped at a limit ends with SIGKILL.
    Signal(i32),
}

/// Why a run was cut short, or what it wrote too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Time,
    /// It reached the wall-clock backstop asleep.
    Idle,
    /// So did its partner in an interaction.
    Deadlock,
    /// It reached the last backstop while waiting for a core.
    Starved,
    Memory,
    Output,
    Stderr,
    Files,
    Processes,
    /// The interactor had rejected it, which is no failure of the run itself.
    Dismissed,
}

/// What one run did.
#[derive(Clone, Debug)]
pub struct Execution {
    /// How it ended.
    pub exit: Exit,
    /// User plus system time, of all its threads and children.
    pub cpu: Duration,
    /// Time on the clock.
    pub wall: Duration,
    /// Peak resident memory.
    pub memory: ByteSize,
    /// Whether it came from a fork server. If so, a failure is provisional.
    pub forked: bool,
    /// Standard output, up to the output limit.
    pub stdout: Vec<u8>,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
    /// For each name in [`Run::collect`](crate::Run::collect), the file if there was one.
    pub collected: Vec<Option<Vec<u8>>>,
    pub(crate) stop: Option<Stop>,
    /// The largest main stack seen while it ran.
    pub(crate) stack: ByteSize,
    /// The size of the executable's static arrays.
    pub(crate) static_size: ByteSize,
    pub(crate) allowance: Allowance,
}

impl Execution {
    /// TLE, MLE, OLE or RE (any exit code but 0 included), with one line on what happened and the
    /// likely cause. None if only the output remains to be judged.
    pub fn failure(&self, limits: &Limits) -> Option<(Verdict, String)> {
        let allowed = self.allowance.widen(limits);
        let stop = self.stop.or_else(|| {
            let memory = (self.memory > allowed.memory).then_some(Stop::Memory);
            memory.or((self.cpu > allowed.time).then_some(Stop::Time))
        });
        match stop {
            Some(stop) => self.describe(stop, limits),
            None if self.exit == Exit::Code(0) => None,
            None => Some(diagnosis::crash(self, limits)),
        }
    }

    /// Whether a busy machine could be to blame for the failure, so that the run should be repeated
    /// alone: it finished a little over the time limit, never got a core, or was killed from outside.
    pub fn borderline(&self, limits: &Limits) -> bool {
        match self.stop {
            Some(stop) => stop == Stop::Starved,
            None => self.cpu > self.allowance.widen(limits).time || self.exit == Exit::KILLED,
        }
    }

    fn describe(&self, stop: Stop, limits: &Limits) -> Option<(Verdict, String)> {
        let (cpu, wall) = (self.cpu.as_millis(), self.wall.as_millis());
        let used = if self.stop.is_some() {
            "stopped at"
        } else {
            "used"
        };
        let (time, memory, files) = (limits.time.as_millis(), limits.memory, limits.file_size());
        Some(match stop {
            Stop::Time => (
                TimeLimit,
                format!("{used} {cpu} ms of CPU time; the limit is {time} ms"),
            ),
            Stop::Idle => (
                TimeLimit,
                format!("still waiting after {wall} ms, with {cpu} ms of CPU time"),
            ),
            Stop::Deadlock => (
                TimeLimit,
                "both sides wait: flush the output after each line".into(),
            ),
            Stop::Starved => (
                TimeLimit,
                format!("got only {cpu} ms of CPU time in {wall} ms: the machine is busy"),
            ),
            Stop::Memory => {
                let cause = diagnosis::memory_cause(self, limits);
                (
                    MemoryLimit,
                    format!("{used} {}; the limit is {memory}{cause}", self.memory),
                )
            }
            Stop::Output => (
                OutputLimit,
                format!("wrote more than the limit of {}", limits.output),
            ),
            Stop::Stderr => (
                OutputLimit,
                format!("wrote more than {files} to standard error"),
            ),
            Stop::Files => (OutputLimit, format!("wrote more than {files} to files")),
            Stop::Processes => (
                RuntimeError,
                format!("started more than {MOST_PROCESSES} processes or {MOST_THREADS} threads"),
            ),
            Stop::Dismissed => return None,
        })
    }
}

impl Exit {
    pub(crate) const KILLED: Exit = Exit::Signal(libc::SIGKILL);
}
