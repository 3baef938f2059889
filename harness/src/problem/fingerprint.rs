//! Hashes of a problem's content. They are the same on every machine, so results from several
//! machines can be told to belong together. Built programs differ between machines; sources do not.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use hackwood_checker::{JudgeRules, Source};
use serde::Serialize;

use super::{Input, Package, Problem, Reference, Tool};
use crate::pool::locked;
use crate::{Error, files};

/// A hash of any plain data.
pub(crate) fn of(data: &impl Serialize) -> String {
    files::digest(&[&serde_json::to_vec(data).expect("plain data has a JSON form")])
}

pub(crate) fn of_file(path: &Path) -> Result<String, Error> {
    files::digest_file(path)
}

/// The hashes of a package's files. Each file is read once, however many links lead to it.
#[derive(Clone, Default)]
pub(crate) struct FileHashes(Arc<Mutex<HashMap<PathBuf, String>>>);

impl FileHashes {
    pub(crate) fn of(&self, path: &Path) -> Result<String, Error> {
        let real = dunce::canonicalize(path).map_err(Error::file(path))?;
        if let Some(known) = locked(&self.0).get(&real) {
            return Ok(known.clone());
        }
        let hash = of_file(path)?;
        locked(&self.0).insert(real, hash.clone());
        Ok(hash)
    }
}

fn of_rules(rules: &JudgeRules) -> Result<String, Error> {
    let mut additions = Vec::new();
    for addition in &rules.additions {
        let files = addition
            .files
            .iter()
            .map(|(name, path)| Ok((files::name(name), of_file(path)?)));
        let files: Vec<_> = files.collect::<Result<_, Error>>()?;
        additions.push((
            &addition.language,
            &addition.drivers,
            &addition.program_name,
            files,
        ));
    }
    let switches = [
        rules.prefers_pypy,
        rules.sees_own_files,
        rules.read_only,
        rules.counts_all_output,
    ];
    Ok(of(&(&rules.standard, &rules.defines, additions, switches)))
}

impl Tool {
    fn fingerprint(&self) -> Result<String, Error> {
        let content = match &self.source {
            Source::File(path) | Source::Folder(path) => files::walk(path, &|_| Ok(()))?
                .iter()
                .map(|file| of_file(file))
                .collect::<Result<_, _>>()?,
            command => command.to_string(),
        };
        Ok(of(&(
            content,
            &self.args,
            self.protocol,
            &self.options.language,
            of_rules(&self.rules)?,
        )))
    }
}

impl Problem {
    /// A hash of all that decides the verdicts on these programs.
    pub(crate) fn fingerprint<'a>(
        &'a self,
        programs: impl Iterator<Item = &'a Tool>,
    ) -> Result<String, Error> {
        let reference = match &self.reference {
            Some(Reference::Program(tool)) => Some(tool),
            _ => None,
        };
        let trusted = self
            .validators
            .iter()
            .chain(&self.checkers)
            .chain(&self.interactor);
        let tools = trusted
            .chain(&self.generator)
            .chain(reference)
            .chain(programs);
        let tools: Vec<_> = tools.map(Tool::fingerprint).collect::<Result<_, _>>()?;
        let spec = self.spec.as_ref().map(|spec| spec.source());
        let rules = (&self.rules, of_rules(&self.solution_rules)?);
        let mut hash = of(&(spec, &self.comparison, self.limits, rules, tools));
        if self.skips_answers() {
            hash = of(&(hash, &self.skipped_answers));
        }
        if let Some(passes) = self.passes {
            hash = of(&(hash, passes));
        }
        if let Some(group) = self.group() {
            hash = of(&(hash, group));
        }
        Ok(hash)
    }
}

impl Package {
    pub(crate) fn fingerprint(&self) -> Result<String, Error> {
        let problem = self
            .problem
            .fingerprint(self.submissions.iter().map(|one| &one.tool))?;
        let submissions: Vec<_> = self
            .submissions
            .iter()
            .map(|one| (&one.name, &one.rules))
            .collect();
        let mut tests = Vec::new();
        for test in &self.tests {
            let input = match &test.input {
                Input::File(path) => self.hashes.of(path)?,
                Input::Planned(order) => of(order),
                Input::Generated(tool) => tool.fingerprint()?,
                Input::Written(written) => of(&(written.generator.fingerprint()?, &written.input)),
            };
            let answer = match (&test.answer, &test.solution) {
                (Some(path), _) => Some(self.hashes.of(path)?),
                (None, solution) => solution.as_ref().map(Tool::fingerprint).transpose()?,
            };
            tests.push((&test.name, input, answer, &test.rules));
        }
        Ok(of(&(
            problem,
            self.time_limit_stated,
            self.margins,
            submissions,
            tests,
        )))
    }
}
