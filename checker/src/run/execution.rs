//! The facts of one finished run, and the verdict that follows from them.

use std::time::Duration;

use super::monitor::{MOST_PROCESSES, MOST_THREADS};
use super::{Deadlock, diagnosis};
use crate::Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
use crate::limits::Allowance;
use crate::sys::{Exit, Refusal, os};
use crate::{ByteSize, Limits, Verdict};

/// Why a run was stopped, or which output limit it passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Time,
    /// It reached the wall-clock backstop while sleeping.
    Idle,
    /// The two sides of an interaction wait for each other. That is `certain` if nothing can wake
    /// either side. Otherwise the wait lasted until the backstop.
    Deadlock {
        cause: Deadlock,
        certain: bool,
    },
    /// It was still waiting for a core at ten times the backstop.
    Starved,
    Memory,
    Output,
    /// All that it wrote, for a judge that adds that up.
    AllOutput,
    Stderr,
    Files,
    Processes,
    /// It was stopped because the interactor had rejected it. The run itself did not fail.
    Rejected,
}

/// Whether the sandbox affected a run.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SandboxEffect {
    /// It was off, or refused nothing.
    Nothing,
    Unknown,
    Refused(Refusal),
    /// It tried to write a file, and its judge allows none.
    ReadOnly,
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
    /// Whether it came from a fork or a reset, and not from a fresh process. If so, a failure is provisional.
    pub forked: bool,
    /// Whether it came from a reset. If so, `memory` may be that of an earlier run.
    pub reset: bool,
    /// Whether it is a reset run that was given up halfway.
    pub(crate) abandoned: bool,
    /// What a [`Variant::Traced`](crate::Variant::Traced) build executed, if it ended normally.
    pub trace: Option<crate::Trace>,
    /// Standard output, up to the output limit.
    pub stdout: Vec<u8>,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
    /// For each name in [`Run::collect`](crate::Run::collect), the file if there was one.
    pub collected: Vec<Option<Vec<u8>>>,
    /// What the folders in [`Run::collect`](crate::Run::collect) hold, in the form of
    /// [`Run::files`](crate::Run::files).
    pub collected_folders: Vec<(String, Vec<u8>)>,
    pub(crate) stop: Option<Stop>,
    /// The largest main stack seen while it ran.
    pub(crate) stack: ByteSize,
    /// The size of the executable's static arrays.
    pub(crate) static_size: ByteSize,
    pub(crate) allowance: Allowance,
    /// Whether it had a segmentation fault that is known not to be a stack overflow.
    pub(crate) unrelated_fault: bool,
    pub(crate) sandbox: SandboxEffect,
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
        let (verdict, detail) = match stop {
            Some(stop) => self.describe(stop, limits)?,
            None if self.exit == Exit::Code(0) => return None,
            None => diagnosis::crash(self, limits),
        };
        Some((verdict, self.with_refusal(detail)))
    }

    /// The detail of a failure, followed by what the sandbox refused this run, if anything.
    /// [`Execution::failure`] has that already; this is for a wrong answer.
    pub fn with_refusal(&self, detail: String) -> String {
        match diagnosis::refusal(self) {
            Some(refusal) => format!("{detail}; {refusal}"),
            None => detail,
        }
    }

    /// Whether it was stopped in a deadlock with its interactor that nothing could have ended. Such
    /// a TLE does not depend on the time limit or on the load, so it needs no second run.
    pub fn certainly_deadlocked(&self) -> bool {
        matches!(self.stop, Some(Stop::Deadlock { certain: true, .. }))
    }

    /// How it and its interactor waited for each other, if that is why it was stopped.
    pub fn deadlock(&self) -> Option<Deadlock> {
        match self.stop {
            Some(Stop::Deadlock { cause, .. }) => Some(cause),
            _ => None,
        }
    }

    /// Whether a busy machine could be to blame for the failure, so that the run should be repeated
    /// alone: it finished a little over the time limit, never got a core, or was killed from outside.
    pub fn borderline(&self, limits: &Limits) -> bool {
        match self.stop {
            Some(stop) => stop == Stop::Starved,
            None => self.cpu > self.allowance.widen(limits).time || self.exit == os::KILLED,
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
            Stop::Deadlock { cause, .. } => {
                let hint = match cause {
                    Deadlock::BothRead => "flush the output after each query",
                    Deadlock::BothWrite => {
                        "the pipes are full, because the solution leaves the replies unread"
                    }
                    Deadlock::OutputClosed => "the solution has closed its output",
                };
                (TimeLimit, format!("both sides wait for each other; {hint}"))
            }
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
            Stop::AllOutput => (
                OutputLimit,
                format!(
                    "wrote more than the limit of {}; on this judge, standard error and files count too",
                    limits.output
                ),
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
            Stop::Rejected => return None,
        })
    }
}
