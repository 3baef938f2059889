//! Everything that can go wrong and is not the solution's fault. The solution's faults are verdicts.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use hackwood_checker::{BuildError, RunError};
use hackwood_generator::{RecipeError, SampleError, SpecError};

/// A fault of the set-up, of a trusted program or of the machine.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Ctrl-C.
    #[error("interrupted")]
    Interrupted,
    /// Arguments that do not go together, or that lack something; the text says what to do.
    #[error("{0}")]
    Setup(String),
    /// A mistake in the content of a file.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The mistake, with its line if that is known.
        cause: String,
    },
    /// A file or folder that cannot serve its purpose.
    #[error("{} {cause}", path.display())]
    #[non_exhaustive]
    Unusable {
        /// The file or folder.
        path: PathBuf,
        /// Why, as the rest of a sentence.
        cause: String,
    },
    /// A mistake in a spec.
    #[error("{message}")]
    #[non_exhaustive]
    Spec {
        /// The mistake under its source line.
        message: String,
        /// The same as data.
        cause: SpecError,
    },
    /// No spec could be inferred.
    #[error("no spec can be inferred: {0}")]
    NoSpec(hackwood_infer::NoSpec),
    /// A recipe that names a choice or a value that does not exist.
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// A recipe for which the spec has no input.
    #[error(transparent)]
    Sample(#[from] SampleError),
    /// A test whose input breaks the spec.
    #[error("{test} is illegal: {cause}")]
    #[non_exhaustive]
    IllegalTest {
        /// Its name.
        test: String,
        /// Where the input departs from the spec.
        cause: String,
    },
    /// A test with no stored answer, and no reference to give one.
    #[error("{test} has no answer: {advice}")]
    #[non_exhaustive]
    NoAnswer {
        /// Its name or file.
        test: String,
        /// How to give it one.
        advice: &'static str,
    },
    /// A solution that cannot be built, for a reason other than a compile error.
    #[error(transparent)]
    Build(BuildError),
    /// A search in which no input reached the solution, and why.
    #[error("the solution was never run: {0}")]
    NeverRun(String),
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
    /// A program that the verdict depends on imports a module that this machine lacks.
    #[error("the {role} {program} cannot run here, until a module is installed: {cause}")]
    #[non_exhaustive]
    MissingModule {
        /// Its job.
        role: Role,
        /// Its name, as the user gave it.
        program: String,
        /// What Python said.
        cause: String,
    },
}

impl Error {
    pub(crate) fn malformed(path: &Path, cause: impl fmt::Display) -> Error {
        Error::Malformed {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn unusable(path: &Path, cause: impl fmt::Display) -> Error {
        Error::Unusable {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }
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
    /// Gives a group of tests its score.
    Grader,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Role::Generator => "generator",
            Role::Validator => "validator",
            Role::Reference => "reference",
            Role::Checker => "checker",
            Role::Interactor => "interactor",
            Role::Grader => "grader",
        })
    }
}
