//! An accepted solution and its mutants, as programs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use hackwood_checker::{Machine, Source};
use hackwood_mutants::SWITCH;

use crate::judge::build_solution;
use crate::{Error, Problem, Submission, Tool, files};

/// For one solution. A large library in it would give thousands.
const MOST_MUTANTS: usize = 200;
/// How often a shared build is tried again, without the mutants on the lines of its errors.
const MOST_RETRIES: usize = 4;

/// An accepted solution that can be mutated.
pub(super) struct Subject {
    pub(super) name: String,
    pub(super) original: Tool,
    pub(super) source: hackwood_mutants::Source,
    path: PathBuf,
    /// One program for several mutants, and their numbers.
    shared: Option<(Tool, HashSet<usize>)>,
}

/// The lines of this file that a compiler's log names.
fn lines_named(log: &str, file: &Path) -> HashSet<u32> {
    let name = format!(
        "{}:",
        file.file_name().unwrap_or_default().to_string_lossy()
    );
    let lines = log.lines().filter(|line| {
        line.contains("error") || line.contains("-->") || line.contains("required from here")
    });
    lines
        .filter_map(|line| line.split_once(&name)?.1.split(':').next()?.parse().ok())
        .collect()
}

impl Subject {
    /// None unless it is one file, in a language that has rules.
    pub(super) fn of(submission: &Submission) -> Result<Option<Subject>, Error> {
        let Source::File(path) = &submission.tool.source else {
            return Ok(None);
        };
        let text = String::from_utf8_lossy(&files::read_text(path)?).into_owned();
        Ok(
            hackwood_mutants::Source::parse(path, text).map(|source| Subject {
                name: hackwood_checker::printable(submission.name.as_bytes()),
                original: submission.tool.clone(),
                source,
                path: path.clone(),
                shared: None,
            }),
        )
    }

    pub(super) fn count(&self) -> usize {
        self.source.mutants().len().min(MOST_MUTANTS)
    }

    /// The solution with another text. The file keeps its name, and its headers are still found.
    fn rewritten(&self, machine: &Machine, text: &str) -> Result<Tool, Error> {
        let folder = format!("mutant-{}", files::digest(&[text.as_bytes()]));
        let path = machine
            .cache_dir()
            .join("packages")
            .join(folder)
            .join(self.path.file_name().unwrap_or_default());
        files::write_new(&path, text.as_bytes())?;
        let mut tool = Tool {
            source: Source::File(path),
            ..self.original.clone()
        };
        tool.options.include.splice(
            0..0,
            std::path::absolute(&self.path)
                .ok()
                .and_then(|path| Some(path.parent()?.to_owned())),
        );
        Ok(tool)
    }

    /// Builds as many of the mutants as it can into one program.
    pub(super) fn share_a_build(
        &mut self,
        machine: &Machine,
        problem: &Problem,
    ) -> Result<(), Error> {
        let mut wanted = Vec::from_iter(0..self.count());
        for _ in 0..=MOST_RETRIES {
            let Some(schema) = self.source.schema(&wanted) else {
                break;
            };
            let tool = self.rewritten(machine, &schema.text)?;
            let Err(log) = build_solution(machine, problem, &tool)? else {
                self.shared = Some((tool, schema.members.into_iter().collect()));
                break;
            };
            let lines = lines_named(&log, &self.path);
            wanted = schema
                .members
                .iter()
                .copied()
                .filter(|&id| !lines.contains(&self.source.mutants()[id].line))
                .collect();
            if wanted.len() == schema.members.len() {
                break;
            }
        }
        Ok(())
    }

    /// From now on each mutant has a build of its own. False if that was so already.
    pub(super) fn stop_sharing(&mut self) -> bool {
        self.shared.take().is_some()
    }

    pub(super) fn is_shared(&self, id: usize) -> bool {
        self.shared
            .as_ref()
            .is_some_and(|(_, members)| members.contains(&id))
    }

    /// Built as its mutants are, but with no mistake.
    pub(super) fn control(&self, machine: &Machine) -> Result<Tool, Error> {
        match &self.shared {
            Some((tool, _)) => Ok(tool.clone()),
            None => self.rewritten(machine, self.source.text()),
        }
    }

    /// The mutant, as a contestant would have written it.
    pub(super) fn alone(&self, machine: &Machine, id: usize) -> Result<Tool, Error> {
        self.rewritten(machine, &self.source.with(&self.source.mutants()[id]))
    }

    /// The mutant, in the shared build if it is there.
    pub(super) fn quick(&self, machine: &Machine, id: usize) -> Result<Tool, Error> {
        let Some((shared, _)) = self.shared.as_ref().filter(|_| self.is_shared(id)) else {
            return self.alone(machine, id);
        };
        let mut tool = shared.clone();
        tool.rules.variables.push((SWITCH.into(), id.to_string()));
        Ok(tool)
    }
}
