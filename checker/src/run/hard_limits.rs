//! Tells when a hard limit of the machine, and not the program, may be why a run failed.
//!
//! A low limit alone proves nothing, since most runs never reach it. There must also be a sign that
//! this run did: a signal, a size, or what its runtime said.

use std::io;
use std::time::Duration;

use serde::Serialize;

use super::execution::Stop;
use super::watch::{MOST_PROCESSES, MOST_THREADS};
use crate::linux::{FAILED_ALLOCATION, REMEDY, STACK_OVERFLOW, Ulimit, machine_threads};
use crate::{Execution, Exit, Limits, Machine, RunError};

/// A hard limit of this machine that is too low for some runs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct HardLimit {
    /// The flag of the shell's `ulimit`, such as `-s`.
    pub flag: &'static str,
    /// What it limits, such as "stack size".
    pub limits: &'static str,
    /// As bash's `ulimit` prints it: KiB, seconds or a count.
    pub value: u64,
    /// The value with its unit.
    pub amount: String,
    /// What cannot be judged because of it.
    pub effect: &'static str,
    /// What to do about it.
    pub remedy: &'static str,
}

impl Machine {
    /// The hard limits that can break a run with these limits. Such a run is an error, not a verdict.
    pub fn low_limits(&self, limits: &Limits) -> Vec<HardLimit> {
        let report = |(ulimit, hard): (Ulimit, u64)| HardLimit {
            flag: ulimit.flag(),
            limits: ulimit.subject(),
            value: ulimit.in_shell_units(hard),
            amount: ulimit.amount(hard),
            effect: match ulimit {
                Ulimit::Stack => "deep recursion and large local arrays cannot be judged",
                Ulimit::AddressSpace | Ulimit::Data => {
                    "large arrays, threads, Java, Go, Node and the sanitizers may not run"
                }
                Ulimit::CpuTime => "a longer run, build or search is cut short",
                Ulimit::FileSize => "a larger input, output or executable cannot be written",
                Ulimit::Processes => "compilers, threads and many jobs may not start",
                Ulimit::OpenFiles => "many jobs or many programs may not start",
            },
            remedy: REMEDY,
        };
        low(limits).map(report).collect()
    }
}

/// The limits that are lower than a run may need, with their values.
pub(super) fn low(limits: &Limits) -> impl Iterator<Item = (Ulimit, u64)> {
    finite().filter(|&(ulimit, hard)| match ulimit {
        Ulimit::Stack => hard < limits.memory.0,
        // Memory that is only reserved is free, so no amount is enough for every right program.
        // The other two also bind compilers and the harness.
        Ulimit::AddressSpace | Ulimit::Data | Ulimit::CpuTime | Ulimit::FileSize => true,
        // It counts all the threads of the user.
        Ulimit::Processes => {
            hard < machine_threads().unwrap_or(0) + (MOST_PROCESSES + MOST_THREADS) as u64
        }
        Ulimit::OpenFiles => hard < 1024,
    })
}

pub(super) fn may_refuse_threads(limits: &Limits) -> bool {
    use Ulimit::{AddressSpace, Data, Processes};
    low(limits).any(|(ulimit, _)| matches!(ulimit, AddressSpace | Data | Processes))
}

fn finite() -> impl Iterator<Item = (Ulimit, u64)> {
    let all = Ulimit::ALL.into_iter();
    all.filter_map(|ulimit| Some((ulimit, ulimit.hard()?)))
}

/// What the system, runtimes and compilers say, in lower case, when memory cannot be mapped.
const NO_MEMORY: &[&str] = &[
    "cannot allocate",
    "can't allocate",
    "could not allocate",
    "couldn't allocate",
    "failed to allocate",
    "unable to allocate",
    "could not reserve",
    "failed to reserve",
    "failed to map segment",
    "cannot map zero-fill",
    "failed to mmap",
    "out of memory",
    "memory exhausted",
    "memory allocation of ",
    "allocation failed",
    "bad_alloc",
    "memoryerror",
    "fatal process oom",
    "reserveshadowmemoryrange failed",
];
/// A thread needs both a stack and a place among the user's processes.
const NO_THREAD: &[&str] = &[
    "resource temporarily unavailable",
    "can't start new thread",
    "unable to create native thread",
    "unable to create new native thread",
    "failed to create new os thread",
    "failed to spawn",
    "pthread_create",
    "uv_thread_create",
    "cannot fork",
    "error occurred during initialization of vm",
    "insufficient memory for the java runtime",
];
const NO_STACK: &[&str] = &[
    "has overflowed its stack",
    "addresssanitizer: stack-overflow",
    "recursionerror: stack overflow",
    "segmentation fault",
    "sigsegv",
];

/// Whether the text, in lower case, has the words that go with reaching this limit.
fn complains_of(ulimit: Ulimit, text: &str) -> bool {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    match ulimit {
        Ulimit::Stack => says(NO_STACK),
        Ulimit::AddressSpace | Ulimit::Data => says(NO_MEMORY) || says(NO_THREAD),
        Ulimit::CpuTime => says(&["killed", "cpu time limit exceeded"]),
        Ulimit::FileSize => says(&["file too large", "file size limit exceeded", "sigxfsz"]),
        Ulimit::Processes => says(NO_THREAD),
        Ulimit::OpenFiles => says(&["too many open files", "error 24"]),
    }
}

/// The limits, and the remedy. None if there are no limits.
fn explain(reached: impl Iterator<Item = (Ulimit, u64)>) -> Option<String> {
    let each: Vec<_> = reached.map(|(one, hard)| one.describe(hard)).collect();
    (!each.is_empty()).then(|| format!("{}; {REMEDY}", each.join(", and ")))
}

/// Adds to an error of the harness's own the hard limit that may be behind it.
pub(crate) fn with_limit(cause: io::Error) -> io::Error {
    let (text, limits) = (cause.to_string().to_lowercase(), Limits::default());
    let reached = low(&limits).filter(|&(ulimit, _)| complains_of(ulimit, &text));
    match explain(reached) {
        Some(limit) => io::Error::new(cause.kind(), format!("{cause}; {limit}")),
        None => cause,
    }
}

/// The error for a run that reached these limits, if it reached any.
pub(super) fn blame(
    name: &str,
    reached: impl Iterator<Item = (Ulimit, u64)>,
) -> Result<(), RunError> {
    explain(reached).map_or(Ok(()), |limit| {
        Err(RunError::Machine {
            action: format!("give {name} what it needs"),
            cause: io::Error::other(limit),
        })
    })
}

/// Fails if a hard limit may have broken the run. `allowed` includes the runtime's allowance.
pub(super) fn check(name: &str, execution: &Execution, allowed: &Limits) -> Result<(), RunError> {
    let passed_own_limit = execution.cpu > allowed.time || execution.memory > allowed.memory;
    let ended_badly = match execution.stop {
        None => execution.exit != Exit::Code(0),
        // A thread that never started can be waited for, and SIGXFSZ counts as too many files.
        Some(Stop::Idle | Stop::Files) => true,
        Some(_) => return Ok(()),
    };
    let outputs = execution.collected.iter().flatten();
    let longest = outputs.chain([&execution.stdout]).map(Vec::len).max();
    let longest = longest.unwrap_or(0) as u64;
    // Most runs leave here, before any system call. The shell counts file sizes in blocks of 512.
    let may_be_cut = longest > 0 && longest.is_multiple_of(512);
    if passed_own_limit || !(ended_badly || may_be_cut) {
        return Ok(());
    }
    let low: Vec<_> = low(allowed).collect();
    let said = complaints(execution);
    let stderr = String::from_utf8_lossy(&execution.stderr);
    let may_be_stack = execution.exit == Exit::Signal(libc::SIGSEGV) && !execution.stray_access;
    let reached = |&(ulimit, hard): &(Ulimit, u64)| match ulimit {
        Ulimit::FileSize if hard > allowed.file_size().0 => false,
        Ulimit::FileSize if longest == hard && may_be_cut => true,
        _ if !ended_badly => false,
        // A program that sets its own stack limit may insist on more than the memory limit.
        Ulimit::Stack if said.contains("setrlimit") => true,
        _ if !low.contains(&(ulimit, hard)) => false,
        Ulimit::Stack => {
            // PyPy sizes its recursion limit by the stack.
            let by_pypy = name.contains("pypy") && said.contains("recursionerror");
            (may_be_stack && !stderr.contains(FAILED_ALLOCATION))
                || by_pypy
                || complains_of(ulimit, &said)
        }
        // Neither a stack nor the static arrays can grow past these.
        Ulimit::AddressSpace | Ulimit::Data => {
            (may_be_stack && !stderr.contains(STACK_OVERFLOW)) || complains_of(ulimit, &said)
        }
        // The kernel counts this time by ticks, so its sum differs a little from the measured one.
        Ulimit::CpuTime => {
            let killed = matches!(execution.exit, Exit::KILLED | Exit::Code(137));
            execution.cpu >= Duration::from_secs(hard) / 4 * 3
                && execution.stop.is_none()
                && (killed || complains_of(ulimit, &said))
        }
        Ulimit::FileSize => {
            execution.exit == Exit::Signal(libc::SIGXFSZ) || complains_of(ulimit, &said)
        }
        Ulimit::Processes | Ulimit::OpenFiles => complains_of(ulimit, &said),
    };
    blame(name, finite().filter(reached))
}

/// What the run said of its failure, in lower case. The JVM complains on standard output.
fn complaints(execution: &Execution) -> String {
    let stdout = &execution.stdout[..execution.stdout.len().min(1024)];
    let text = [&execution.stderr, stdout].map(String::from_utf8_lossy);
    let text = text.join("\n").to_lowercase();
    // A line with a bar is a compiler quoting the source, and the JVM's heap has a limit of its own.
    let is_complaint = |line: &&str| !line.contains(" | ") && !line.contains("java heap space");
    let lines: Vec<&str> = text.lines().filter(is_complaint).collect();
    lines.join("\n")
}
