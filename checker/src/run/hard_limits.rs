//! Decides whether a hard limit of the machine may have caused a run to fail.
//!
//! A low limit alone proves nothing, since most runs never reach it. There must also be a sign that
//! this run did: a signal, a size, or what its runtime said.

use std::io;
use std::time::Duration;

use serde::Serialize;

use super::execution::Stop;
use super::monitor::{MOST_PROCESSES, MOST_THREADS};
use crate::sys::crash_notes::{FAILED_ALLOCATION, STACK_OVERFLOW};
use crate::sys::{REMEDY, Resource, backend, os};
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
        let report = |(resource, hard): (Resource, u64)| HardLimit {
            flag: resource.flag(),
            limits: resource.subject(),
            value: resource.in_shell_units(hard),
            amount: resource.amount(hard),
            effect: match resource {
                Resource::Stack => "deep recursion and large local arrays cannot be judged",
                Resource::AddressSpace | Resource::Data => {
                    "large arrays, threads, Java, Go, Node and the sanitizers may not run"
                }
                Resource::CpuTime => "a longer run, build or search is cut short",
                Resource::FileSize => "a larger input, output or executable cannot be written",
                Resource::Processes => "compilers, threads and many jobs may not start",
                Resource::OpenFiles => "many jobs or many programs may not start",
            },
            remedy: REMEDY,
        };
        low(limits).map(report).collect()
    }
}

/// The limits that are lower than a run may need, with their values.
pub(super) fn low(limits: &Limits) -> impl Iterator<Item = (Resource, u64)> {
    finite().filter(|&(resource, hard)| match resource {
        Resource::Stack => hard < limits.memory.0,
        // Any value is too low. A right program may reserve any amount of memory that it never
        // uses. The limits on time and file size also apply to compilers and to hackwood itself.
        Resource::AddressSpace | Resource::Data | Resource::CpuTime | Resource::FileSize => true,
        // It counts all the threads of the user.
        Resource::Processes => {
            hard < backend().machine_threads().unwrap_or(0) + (MOST_PROCESSES + MOST_THREADS) as u64
        }
        Resource::OpenFiles => hard < 1024,
    })
}

pub(super) fn may_refuse_threads(limits: &Limits) -> bool {
    use Resource::{AddressSpace, Data, Processes};
    low(limits).any(|(resource, _)| matches!(resource, AddressSpace | Data | Processes))
}

fn finite() -> impl Iterator<Item = (Resource, u64)> {
    let all = Resource::ALL.into_iter();
    all.filter_map(|resource| Some((resource, os::hard_limit(resource)?)))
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
fn mentions_limit(resource: Resource, text: &str) -> bool {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
    match resource {
        Resource::Stack => says(NO_STACK),
        Resource::AddressSpace | Resource::Data => says(NO_MEMORY) || says(NO_THREAD),
        Resource::CpuTime => says(&["killed", "cpu time limit exceeded"]),
        Resource::FileSize => says(&["file too large", "file size limit exceeded", "sigxfsz"]),
        Resource::Processes => says(NO_THREAD),
        Resource::OpenFiles => says(&["too many open files", "error 24"]),
    }
}

/// Names the limits and the remedy. None if no limit was reached.
fn explain(reached: impl Iterator<Item = (Resource, u64)>) -> Option<String> {
    let each: Vec<_> = reached.map(|(one, hard)| one.describe(hard)).collect();
    (!each.is_empty()).then(|| format!("{}; {REMEDY}", each.join(", and ")))
}

/// Extends an error of hackwood's own with the hard limit that may have caused it.
pub(crate) fn with_limit(cause: io::Error) -> io::Error {
    let (text, limits) = (cause.to_string().to_lowercase(), Limits::default());
    let reached = low(&limits).filter(|&(resource, _)| mentions_limit(resource, &text));
    match explain(reached) {
        Some(limit) => io::Error::new(cause.kind(), format!("{cause}; {limit}")),
        None => cause,
    }
}

/// The error for a run that reached these limits, if it reached any.
pub(super) fn blame(
    name: &str,
    reached: impl Iterator<Item = (Resource, u64)>,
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
        // A run may be waiting for a thread that could not start. SIGXFSZ is reported as
        // `Stop::Files`.
        Some(Stop::Idle | Stop::Files) => true,
        Some(_) => return Ok(()),
    };
    let outputs = execution.collected.iter().flatten();
    let longest = outputs.chain([&execution.stdout]).map(Vec::len).max();
    let longest = longest.unwrap_or(0) as u64;
    // Most runs return here, before any system call. An output that `ulimit -f` cut off has a
    // multiple of 512 bytes.
    let may_be_cut = longest > 0 && longest.is_multiple_of(512);
    if passed_own_limit || !(ended_badly || may_be_cut) {
        return Ok(());
    }
    let low: Vec<_> = low(allowed).collect();
    let said = error_text(execution);
    let stderr = String::from_utf8_lossy(&execution.stderr);
    let may_be_stack = execution.exit == os::BAD_ACCESS && !execution.unrelated_fault;
    let reached = |&(resource, hard): &(Resource, u64)| match resource {
        Resource::FileSize if hard > allowed.file_size().0 => false,
        Resource::FileSize if longest == hard && may_be_cut => true,
        _ if !ended_badly => false,
        // A program that sets its own stack limit may insist on more than the memory limit.
        Resource::Stack if said.contains("setrlimit") => true,
        _ if !low.contains(&(resource, hard)) => false,
        Resource::Stack => {
            // PyPy sizes its recursion limit by the stack.
            let by_pypy = name.contains("pypy") && said.contains("recursionerror");
            (may_be_stack && !stderr.contains(FAILED_ALLOCATION))
                || by_pypy
                || mentions_limit(resource, &said)
        }
        // These limits also stop a stack from growing, and static arrays from being mapped.
        Resource::AddressSpace | Resource::Data => {
            (may_be_stack && !stderr.contains(STACK_OVERFLOW)) || mentions_limit(resource, &said)
        }
        // The kernel counts this time by ticks, so its sum differs a little from the measured one.
        Resource::CpuTime => {
            let killed = matches!(execution.exit, os::KILLED | Exit::Code(137));
            execution.cpu >= Duration::from_secs(hard) / 4 * 3
                && execution.stop.is_none()
                && (killed || mentions_limit(resource, &said))
        }
        Resource::FileSize => {
            execution.exit == os::FILE_TOO_LARGE || mentions_limit(resource, &said)
        }
        Resource::Processes | Resource::OpenFiles => mentions_limit(resource, &said),
    };
    blame(name, finite().filter(reached))
}

/// The run's error messages, in lower case. The JVM prints its own on standard output.
fn error_text(execution: &Execution) -> String {
    let stdout = &execution.stdout[..execution.stdout.len().min(1024)];
    let text = [&execution.stderr, stdout].map(String::from_utf8_lossy);
    let text = text.join("\n").to_lowercase();
    // In a line with ` | `, a compiler quotes the source. The JVM's heap is bounded by the memory
    // limit, not by a `ulimit`.
    let is_relevant = |line: &&str| !line.contains(" | ") && !line.contains("java heap space");
    let lines: Vec<&str> = text.lines().filter(is_relevant).collect();
    lines.join("\n")
}
