//! Runs one command of a build, under limits and in the sandbox like any other program.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Workshop;
use super::surroundings::Surroundings;
use crate::linux::{Access, Role, Setup};
use crate::program::base_environment;
use crate::run::scratch::Scratch;
use crate::run::station::Station;
use crate::{BuildError, ByteSize, Exit, Limits, Run, RunError, Verdict, printable};

const LIMITS: Limits = Limits {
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

/// The folder of a workplace that becomes the cache entry. Temporary files go beside it.
pub(super) fn product(workplace: &Scratch) -> PathBuf {
    workplace.path().join("product")
}

pub(super) fn setup(
    workshop: &Workshop,
    command: Vec<String>,
    surroundings: &Surroundings,
    workplace: &Scratch,
) -> Setup {
    let mut environment = base_environment(workplace.path());
    // A variable that names a size of the run means nothing to a compiler.
    environment.extend(
        surroundings
            .environment()
            .into_iter()
            .filter(|(_, value)| !value.contains('{')),
    );
    Setup {
        role: Role::Spawner,
        command,
        environment,
        scratch: workplace.path().to_owned(),
        directory: product(workplace),
        stack: STACK.0,
        file_size: LIMITS.output.0,
        access: workshop.sandbox.then(|| Access {
            builds: true,
            ..surroundings.access.clone()
        }),
    }
}

/// Runs the command, and if it succeeds, hands its folder to `keep` before that is removed.
pub(super) fn run(
    setup: &Setup,
    workplace: Scratch,
    keep: impl FnOnce(&Path) -> Result<(), BuildError>,
) -> Result<(), BuildError> {
    let mut station = Station::open(setup, workplace)?;
    let execution = station.run(&Run {
        limits: LIMITS,
        ..Run::default()
    })?;
    let Some((verdict, detail)) = execution.failure(&LIMITS) else {
        if !setup.directory.is_dir() {
            return Err(BuildError::Compile {
                log: "the build left a process running".into(),
            });
        }
        return keep(&setup.directory);
    };
    let stdout = &execution.stdout[..execution.stdout.len().min(LONGEST_LOG)];
    let mut log = printable(&[stdout, &execution.stderr].concat());
    // A line with a bar is the compiler quoting the source.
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
    if let Some(fault) = fault.or(execution.borderline(&LIMITS).then(|| detail.clone())) {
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
