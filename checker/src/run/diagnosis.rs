//! Names the likely cause of a crash, from the signal and from what the runtime said.

use super::execution::SandboxEffect;
use crate::sys::crash_notes::{FAILED_ALLOCATION, STACK_OVERFLOW};
use crate::sys::{Refusal, os};
use crate::{Execution, Limits, Verdict, printable};

/// What runtimes say when an allocation fails.
const OUT_OF_MEMORY: [&str; 11] = [
    FAILED_ALLOCATION,
    "instance of 'std::bad_alloc'",
    "exception of type std::bad_alloc",
    "memory allocation of ",
    "MemoryError",
    "JavaScript heap out of memory",
    "Array buffer allocation failed",
    "runtime: out of memory",
    "System.OutOfMemoryException",
    ": Heap exhausted;",
    "AddressSanitizer: requested allocation size",
];

const OUT_OF_STACK: [&str; 7] = [
    STACK_OVERFLOW,
    "has overflowed its stack",
    "StackOverflowError",
    "StackOverflowException",
    "Maximum call stack size exceeded",
    "goroutine stack exceeds",
    "AddressSanitizer: stack-overflow",
];

const STACK_CAUSE: &str = "stack overflow, from recursion too deep or a huge local array";

fn says(stderr: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| stderr.contains(phrase))
}

/// Half of the limit counts as deep: the stack is measured only every tick, so its final size is
/// not seen.
fn stack_was_deep(execution: &Execution, limits: &Limits) -> bool {
    execution.stack.0 > limits.memory.0 / 2
}

/// The likely cause of an MLE, to add to its detail.
pub(super) fn memory_cause(execution: &Execution, limits: &Limits) -> String {
    let stderr = String::from_utf8_lossy(&execution.stderr);
    if stack_was_deep(execution, limits) || says(&stderr, &OUT_OF_STACK) {
        format!(": {STACK_CAUSE}")
    } else if execution.static_size > limits.memory {
        format!(": its static arrays take {}", execution.static_size)
    } else {
        String::new()
    }
}

/// For a run that ended badly within its limits.
pub(super) fn crash(execution: &Execution, limits: &Limits) -> (Verdict, String) {
    let stderr = String::from_utf8_lossy(&execution.stderr);
    if says(&stderr, &OUT_OF_MEMORY) {
        let detail = format!("an allocation failed; the limit is {}", limits.memory);
        return (Verdict::MemoryLimit, detail);
    }
    let (ending, usual_cause) = os::describe_exit(execution.exit);
    let faulted = execution.exit == os::BAD_ACCESS;
    let cause = if says(&stderr, &OUT_OF_STACK) || (faulted && stack_was_deep(execution, limits)) {
        Some(STACK_CAUSE.to_owned())
    } else if faulted && execution.static_size > limits.memory {
        let size = execution.static_size;
        usual_cause.map(|usual| {
            format!("its static arrays take {size}, more than the memory limit; or {usual}")
        })
    } else {
        runtime_message(&stderr).or(usual_cause.map(str::to_owned))
    };
    let detail = match cause {
        Some(cause) => format!("{ending}: {cause}"),
        None => ending,
    };
    (Verdict::RuntimeError, detail)
}

/// What the sandbox refused the run, and the remedy. A program can print anything, and can try a
/// forbidden thing on purpose, so this only adds to a verdict and never replaces one.
pub(super) fn refusal(execution: &Execution) -> Option<String> {
    const DENIALS: [&str; 5] = [
        "permission denied",
        "operation not permitted",
        "function not implemented",
        "accessdeniedexception",
        "eacces",
    ];
    const OFF: &str = "--no-sandbox";
    const READ: &str = "`read` in the config file";
    match &execution.sandbox {
        SandboxEffect::Nothing => None,
        SandboxEffect::Refused(Refusal::Read(path)) => Some(format!(
            "the sandbox did not let it read {path} (to allow that, use {READ}, or {OFF})"
        )),
        SandboxEffect::Refused(Refusal::Write(path)) => Some(format!(
            "the sandbox did not let it write {path} (to allow that, use {OFF})"
        )),
        SandboxEffect::ReadOnly => Some(
            "it tried to write a file, which needs `allow_file_writing: true` in problem.yaml"
                .into(),
        ),
        SandboxEffect::Refused(Refusal::Other(action)) => Some(format!(
            "the sandbox did not let it {action} (to allow that, use {OFF})"
        )),
        SandboxEffect::Unknown => {
            let stderr = String::from_utf8_lossy(&execution.stderr).to_lowercase();
            let refused = if stderr.contains("semlock") {
                "the semaphores of multiprocessing, in /dev/shm"
            } else {
                "a file or a system call"
            };
            says(&stderr, &DENIALS)
                .then(|| format!("the sandbox may have refused {refused} (try {OFF}, or {READ})"))
        }
    }
}

/// The line in which a runtime or a sanitizer gives its reason.
fn runtime_message(stderr: &str) -> Option<String> {
    let lines: Vec<&str> = stderr.lines().map(str::trim).collect();
    let find = |phrase: &str| lines.iter().rposition(|line| line.contains(phrase));
    let with_next = |index: usize| {
        lines[index..]
            .iter()
            .take(2)
            .copied()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let message = if let Some(index) = find(": runtime error: ") {
        lines[index].to_owned()
    } else if let Some(index) = find("SUMMARY: AddressSanitizer: ") {
        let fault = find("Assertion '").and_then(|index| lines[index].rsplit(": ").next());
        let fault = fault
            .or(lines[index].split(' ').nth(2))?
            .trim_end_matches('.');
        match lines.iter().find_map(|line| own_frame(line)) {
            Some(place) => format!("{fault} at {place}"),
            None => fault.to_owned(),
        }
    } else if let Some(index) = find(" panicked at ") {
        // What comes before it holds a thread id, which differs from run to run.
        let message = with_next(index);
        message[message.find("panicked at ")?..].to_owned()
    } else if let Some(index) = find("terminate called ") {
        with_next(index).replace("terminate called after throwing an instance of", "uncaught")
    } else if let Some(index) = find("Assertion failed!").and(find("Expression: ")) {
        // MinGW takes several lines to say it.
        lines[index].replacen("Expression", "assertion failed", 1)
    } else if let Some(index) = find("Assertion ") {
        // The C library starts the line with the program's name.
        lines[index]
            .split_once(": ")
            .map_or(lines[index], |(_, rest)| rest)
            .to_owned()
    } else {
        let is_exception = |line: &&&str| {
            let name = line.split(':').next().unwrap_or_default();
            name.starts_with("Exception in thread ")
                || ["panic", "fatal error"].contains(&name)
                || (!name.contains(' ') && (name.ends_with("Error") || name.ends_with("Exception")))
        };
        (*lines.iter().rev().find(is_exception)?).to_owned()
    };
    let clipped: String = message.chars().take(200).collect();
    Some(printable(clipped.as_bytes()))
}

/// The `a.cpp:7` of a frame such as `#1 0x55d0 in main /source/a.cpp:7`. A sanitized build calls
/// its own folder `/source`.
fn own_frame(line: &str) -> Option<&str> {
    Some(line.strip_prefix('#')?.rsplit_once(" /source/")?.1)
}
