//! A hash of a problem's content that is the same on every machine, so that results from several
//! machines can be told to belong together. Built programs differ between machines; sources do not.

use std::path::Path;

use hackwood_checker::Source;

use crate::package::walk;
use crate::{Error, Problem, Reference, Tool, files};

impl Problem {
    /// A hash of all that decides the verdicts on these programs.
    pub(crate) fn fingerprint(&self, programs: &[Tool]) -> Result<String, Error> {
        let reference = match &self.reference {
            Some(Reference::Program(tool)) => Some(tool),
            _ => None,
        };
        let trusted = self
            .validators
            .iter()
            .chain(&self.checkers)
            .chain(&self.interactor);
        let mut text = format!(
            "{:?}",
            (
                self.spec.as_ref().map(|spec| spec.source()),
                &self.comparison,
                self.limits,
                &self.rules
            )
        );
        for tool in trusted
            .chain(&self.generator)
            .chain(reference)
            .chain(programs)
        {
            text += &tool.fingerprint()?;
        }
        Ok(files::digest(&[text.as_bytes()]))
    }
}

impl Tool {
    pub(crate) fn fingerprint(&self) -> Result<String, Error> {
        let mut text = format!("{:?}", (&self.args, self.protocol, &self.options.language));
        match &self.source {
            Source::File(path) | Source::Folder(path) => {
                for file in walk(path, &|_| Ok(()))? {
                    text += &of_file(&file)?;
                }
            }
            command => text += &command.to_string(),
        }
        Ok(files::digest(&[text.as_bytes()]))
    }
}

pub(crate) fn of_file(path: &Path) -> Result<String, Error> {
    Ok(files::digest(&[&files::read_bytes(path)?]))
}
