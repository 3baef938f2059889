//! Runs one command of a build, under limits and in the sandbox like any other program.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Context;
use super::environment::Environment;
use crate::program::base_environment;
use crate::run::Supervisor;
use crate::scratch::{self, Scratch};
use crate::sys::{Access, Fork, Setup, Way};
use crate::{BuildError, ByteSize, Exit, JudgeRules, Limits, Run, RunError, Verdict, printable};

pub(super) const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: ByteSize::mib(4096),
    output: ByteSize::mib(1024),
};
const STACK: ByteSize = ByteSize::mib(64);
const LONGEST_LOG: usize = 32 << 10;

/// What compilers say when the machine, not the program, is at fault.
const MACHINE_FAULTS: [&str; 12] = [
    ": cannot execute 'cc1",
    ": cannot execute \u{2018}cc1",
    "error: linker `cc` not found",
    ": cannot find libasan",
    ": cannot find -lasan",
    ": cannot find -lubsan",
    ": No space left on device",
    ": no space left on device",
    ": Disk quota exceeded",
    ": Resource temporarily unavailable",
    ": Cannot allocate memory",
    "fatal error: Killed signal terminated program",
];

/// What compilers say, in lower case, about a flag that they do not know.
const UNKNOWN_FLAG: [&str; 5] = [
    "error: unrecognized command",
    "error: invalid value",
    "error: unknown argument",
    "invalid flag",
    "unrecognized option",
];

/// The usual limits, or the judge's where those are higher.
pub(super) fn limits(rules: &JudgeRules) -> Limits {
    Limits {
        time: LIMITS.time.max(rules.compile_time),
        memory: LIMITS.memory.max(rules.compile_memory),
        ..LIMITS
    }
}

/// The folder in which a build runs. It becomes the cache entry, so temporary files go beside it.
pub(super) fn build_folder(work_folder: &Scratch) -> PathBuf {
    work_folder.path().join("product")
}

/// Moves a finished build into the cache.
pub(super) fn publish(build_folder: &Path, entry: &Path) -> Result<(), BuildError> {
    scratch::publish(build_folder, entry).map_err(BuildError::at(entry))
}

pub(super) fn setup(
    context: &Context,
    command: Vec<String>,
    environment: &Environment,
    work_folder: &Scratch,
) -> Setup {
    let mut variables = base_environment(work_folder.path());
    // A placeholder such as `{memory_mib}` has no value during a build, so those variables are left
    // out.
    variables.extend(
        environment
            .to_variables()
            .into_iter()
            .filter(|(_, value)| !value.contains('{')),
    );
    Setup {
        command,
        environment: variables,
        fork: Fork::Never,
        way: Way::Fresh,
        argument_count: 0,
        scratch: work_folder.path().to_owned(),
        directory: build_folder(work_folder),
        stack: STACK.0,
        file_size: LIMITS.output.0,
        access: context.sandbox.then(|| Access {
            builds: true,
            ..environment.access.clone()
        }),
    }
}

/// Runs the command, and if it succeeds, hands its folder to `keep` before that is removed.
pub(super) fn run(
    setup: &Setup,
    limits: Limits,
    work_folder: Scratch,
    keep: impl FnOnce(&Path) -> Result<(), BuildError>,
) -> Result<(), BuildError> {
    run_unless(&|| false, setup, limits, work_folder, keep)
}

/// [`run`], which ends as after Ctrl-C once the result `is_unwanted`.
pub(super) fn run_unless(
    is_unwanted: &dyn Fn() -> bool,
    setup: &Setup,
    limits: Limits,
    work_folder: Scratch,
    keep: impl FnOnce(&Path) -> Result<(), BuildError>,
) -> Result<(), BuildError> {
    let mut supervisor = Supervisor::open(setup, work_folder)?;
    succeed(&mut supervisor, is_unwanted, setup, limits)?;
    if !setup.directory.is_dir() {
        return Err(BuildError::Compile {
            log: "the build left a process running".into(),
        });
    }
    keep(&setup.directory)
}

/// Runs the command for what it writes to standard error.
pub(super) fn output(
    is_unwanted: &dyn Fn() -> bool,
    setup: &Setup,
    limits: Limits,
    work_folder: Scratch,
) -> Result<String, BuildError> {
    let stderr = succeed(
        &mut Supervisor::open(setup, work_folder)?,
        is_unwanted,
        setup,
        limits,
    )?;
    Ok(String::from_utf8_lossy(&stderr).into_owned())
}

/// The command's standard error, or why it failed.
fn succeed(
    supervisor: &mut Supervisor,
    is_unwanted: &dyn Fn() -> bool,
    setup: &Setup,
    limits: Limits,
) -> Result<Vec<u8>, BuildError> {
    let execution = supervisor.run_unless(
        &Run {
            limits,
            ..Run::default()
        },
        is_unwanted,
    )?;
    let Some((verdict, detail)) = execution.failure(&limits) else {
        return Ok(execution.stderr);
    };
    let stdout = &execution.stdout[..execution.stdout.len().min(LONGEST_LOG)];
    let mut log = printable(&[stdout, &execution.stderr].concat());
    // In a line with ` | `, the compiler quotes the source, which may contain any words.
    let is_fault = |line: &&str| {
        let lower = line.to_lowercase();
        let is_named =
            |word: &String| word.len() > 2 && word.starts_with('-') && line.contains(word);
        let refuses_flag = UNKNOWN_FLAG.iter().any(|words| lower.contains(words))
            && setup.command.iter().any(is_named);
        !line.contains(" | ")
            && (refuses_flag || MACHINE_FAULTS.iter().any(|fault| line.contains(fault)))
    };
    let fault = log.lines().find(is_fault).map(str::to_owned);
    if let Some(fault) = fault.or(execution.borderline(&limits).then(|| detail.clone())) {
        return Err(RunError::during("compile")(io::Error::other(fault)).into());
    }
    if log.contains("relocation truncated to fit") || log.contains("out of range: ") {
        log.push_str("Its static arrays take more than 2 GiB, which cannot be linked.\n");
    }
    if log.is_empty()
        || verdict != Verdict::RuntimeError
        || !matches!(execution.exit, Exit::Code(_))
    {
        log.push_str(&format!("The compiler failed: {detail}\n"));
    }
    Err(BuildError::Compile { log })
}
