//! The builds of a program that guide a search, beside its ordinary one.

use crate::BuildError;
use crate::config::{Family, Language};
use crate::sys::backend;

/// Another build of the same source. It never decides a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Variant {
    /// It stops at undefined behaviour, and fills its variables with a pattern. It is the build
    /// of [`BuildOptions::sanitize`](crate::BuildOptions::sanitize).
    Checked,
    /// Each run has a [`Trace`](crate::Trace).
    Traced,
    /// It does not compile if the compiler sees a variable that may be read before it is set.
    Linted,
}

impl Variant {
    /// The language with the commands that make this variant.
    pub(super) fn of(self, language: &Language) -> Result<Language, BuildError> {
        let words = |words: &[&str]| words.iter().map(|word| word.to_string()).collect();
        let mut language = language.clone();
        let flags: Vec<String> = match self {
            _ if language.compile.is_empty() => Vec::new(),
            Variant::Checked => language.sanitize.clone(),
            Variant::Linted if language.family.is_c() => {
                words(&["-Werror=maybe-uninitialized", "-Werror=uninitialized"])
            }
            Variant::Traced if language.code() == "python3" => {
                language.compile.truncate(1);
                words(&["-I", "../instrument.py", "{main}", "../traced.py"])
            }
            Variant::Traced if language.family != Family::Other && backend().tracer().is_some() => {
                language.trace.clone()
            }
            Variant::Linted | Variant::Traced => Vec::new(),
        };
        if flags.is_empty() {
            return Err(self.unsupported());
        }
        language.compile.extend(flags);
        Ok(language)
    }

    /// The files that its build needs beside the build folder.
    pub(super) fn files(self, family: Family) -> Vec<(&'static str, &'static [u8])> {
        match (self, family) {
            (Variant::Traced, Family::Python) => vec![
                ("../instrument.py", include_bytes!("instrument.py")),
                ("../traced.py", include_bytes!("traced.py")),
            ],
            (Variant::Traced, _) => {
                Vec::from_iter(backend().tracer().map(|object| ("../tracer.o", object)))
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn unsupported(self) -> BuildError {
        BuildError::Unsupported(format!(
            "this program has no {} build",
            format!("{self:?}").to_lowercase()
        ))
    }
}
