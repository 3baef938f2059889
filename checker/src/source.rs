//! What the user names as a program, and how it is to be built.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::sys::os;
use crate::{BuildError, toolchain};

/// Where a program comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A source file, an executable or a script.
    File(PathBuf),
    /// A Kattis program: several sources, or `build` and `run` scripts.
    Folder(PathBuf),
    /// A program and its arguments. No shell reads them.
    Command(Vec<String>),
}

impl Source {
    /// Reads a PROGRAM argument: the file or folder of that name if there is one, or else a command.
    pub fn parse(argument: &str) -> Result<Source, BuildError> {
        let path = Path::new(argument);
        if path.is_dir() {
            return Ok(Source::Folder(path.to_owned()));
        }
        if path.exists() {
            return Ok(Source::File(path.to_owned()));
        }
        let refuse = |cause: &str| Err(BuildError::Invalid(format!("{argument:?}: {cause}")));
        let Some(words) = os::split_command(argument) else {
            return refuse("no such file; and as a command, it has a quote that is not closed");
        };
        let is_operator = |word: &String| {
            ["|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1", "&"].contains(&word.as_str())
                && argument.split_whitespace().any(|bare| bare == word)
        };
        match words.first() {
            Some(_) if words.iter().any(is_operator) => {
                refuse("no shell runs a command, so pipes and redirections belong in a script")
            }
            Some(first) if Path::new(first).is_file() || toolchain::on_path(first).is_some() => {
                Ok(Source::Command(words))
            }
            _ => refuse("no such file or command"),
        }
    }
}

/// The argument that [`Source::parse`] reads back as this source.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Source::File(path) | Source::Folder(path) => path.display().fmt(f),
            Source::Command(words) => f.pad(&os::join_command(words)),
        }
    }
}

/// How to build a source.
#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// With address and undefined-behaviour checks, in the languages that have them.
    pub sanitize: bool,
    /// Folders of headers, for C and C++.
    pub include: Vec<PathBuf>,
    /// The language's name, instead of a guess from the extension.
    pub language: Option<String>,
    /// The main file of a folder, or the main class.
    pub entrypoint: Option<String>,
}
