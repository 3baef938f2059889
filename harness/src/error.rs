//! Everything that can go wrong and is not the solution's fault. The solution's faults are verdicts.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use hackwood_checker::RunError;

/// A fault of the set-up, of a trusted program or of the machine.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Ctrl-C.
    #[error("interrupted")]
    Interrupted,
    /// A mistake in the arguments or in a problem's files; the text says where, and what to do.
    #[error("{0}")]
    Setup(String),
    /// A file that could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A program that the verdict depends on failed.
    #[error("the {role} {program} {cause}")]
    Blamed {
        /// Its job.
        role: Role,
        /// Its name, as the user gave it.
        program: String,
        /// What happened, as the rest of a sentence.
        cause: String,
        /// The input on which it happened.
        input: Option<Vec<u8>>,
    },
    /// Every run passed, but the check could not have failed; the text says why, and what to do.
    #[error("nothing was compared: {0}")]
    NothingCompared(String),
    /// The budget ended before there was a result.
    #[error("the budget ended before there was a result; raise --budget")]
    OutOfTime,
    /// The machine could not run a program.
    #[error("{0}")]
    Machine(String),
}

impl Error {
    /// For `map_err` on an operation on `path`.
    pub fn file(path: &Path) -> impl FnOnce(io::Error) -> Error + '_ {
        move |cause| Error::File {
            path: path.to_owned(),
            cause,
        }
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Error {
        match error {
            RunError::Interrupted => Error::Interrupted,
            RunError::Deadline => Error::OutOfTime,
            other => Error::Machine(other.to_string()),
        }
    }
}

/// The job of a trusted program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Prints inputs.
    Generator,
    /// Says whether an input is legal.
    Validator,
    /// Prints the right answer.
    Reference,
    /// Says whether an output is right.
    Checker,
    /// Talks to the solution.
    Interactor,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Role::Generator => "generator",
            Role::Validator => "validator",
            Role::Reference => "reference",
            Role::Checker => "checker",
            Role::Interactor => "interactor",
        })
    }
}
