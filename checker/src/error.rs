//! What can go wrong in setting up, building and running. Only [`BuildError::Compile`] is a verdict.

use std::io;
use std::path::{Path, PathBuf};

use crate::run::with_limit;

/// The configuration or the cache cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct SetupError {
    path: PathBuf,
    cause: String,
}

impl SetupError {
    pub(crate) fn new(path: &Path, cause: impl ToString) -> SetupError {
        SetupError {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
}

/// Why there is no program to run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The program's own fault: CE.
    #[error("it does not compile:\n{log}")]
    Compile {
        /// The compiler's messages, clipped and safe to print.
        log: String,
    },
    /// The language is unknown, or its toolchain is missing.
    #[error("{0}")]
    Unsupported(String),
    /// The argument names no program.
    #[error("{0}")]
    Invalid(String),
    /// A source could not be read, or the cache could not be written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The compiler could not be run.
    #[error(transparent)]
    Run(RunError),
    /// Ctrl-C.
    #[error("interrupted")]
    Interrupted,
}

impl BuildError {
    /// For `map_err`: an error about `path`.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> BuildError {
        move |cause| BuildError::File {
            path: path.to_owned(),
            cause: with_limit(cause),
        }
    }
}

impl From<RunError> for BuildError {
    fn from(error: RunError) -> BuildError {
        match error {
            RunError::Interrupted => BuildError::Interrupted,
            other => BuildError::Run(other),
        }
    }
}

/// Why a run could not be judged. None of these is the program's fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// Ctrl-C.
    #[error("interrupted")]
    Interrupted,
    /// A fault of the machine, such as a full disk, a failed `fork` or a low hard `ulimit`.
    #[error("cannot {action}: {cause}")]
    Machine {
        /// What was being done.
        action: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The run was stopped at the runner's [deadline](crate::Runner::set_deadline).
    #[error("out of time")]
    Deadline,
}

impl RunError {
    /// For `map_err`: an error that reads "cannot `action`".
    pub(crate) fn during<E: Into<io::Error>>(action: &str) -> impl FnOnce(E) -> RunError {
        move |cause| RunError::Machine {
            action: action.to_owned(),
            cause: with_limit(cause.into()),
        }
    }
}
