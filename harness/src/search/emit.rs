//! A small C++ program that prints a failing input, for judges that cap pasted hacks.

use std::time::Duration;

use hackwood_checker::{Program, Source, Start};
use hackwood_generator::{Recipe, Trial, Value};

use super::candidate::Candidate;
use super::confirm::Finding;
use super::hunt::Hunt;
use super::minimize::Trials;
use crate::judge::{Trusted, Worker};
use crate::{Error, Event, Role, Tool, files};

const EFFORT: Duration = Duration::from_secs(60);
/// Generators compiled and tried for one input.
const TRIED: usize = 3;

pub(super) struct Emitted {
    pub(super) source: String,
    /// The failure on what it prints.
    pub(super) prints: Finding,
}

impl Hunt<'_> {
    /// A generator that was compiled and run, and whose output is legal and fails as
    /// the finding does. `original` is the finding before shrinking, which is often more regular.
    pub(super) fn emit(
        &self,
        worker: &mut Worker,
        program: &Program,
        found: &Finding,
        original: &Finding,
    ) -> Result<Option<Emitted>, Error> {
        (self.listener)(Event::Stage("writing a generator"));
        let mut tried = None;
        for finding in [found, original] {
            let value = finding
                .candidate
                .value
                .as_ref()
                .filter(|&value| tried != Some(value));
            let Some(value) = value else { continue };
            tried = Some(value);
            if let Some(emitted) = self.emit_value(worker, program, finding, value)? {
                return Ok(Some(emitted));
            }
        }
        let plain = original
            .candidate
            .origin
            .recipe()
            .and_then(|recipe| self.plainest(worker, program, original, recipe));
        plain.map_or(Ok(None), |value| {
            self.emit_value(worker, program, original, &value)
        })
    }

    /// The input of the plainest recipe that still fails: what is in order compresses.
    fn plainest(
        &self,
        worker: &mut Worker,
        program: &Program,
        found: &Finding,
        recipe: &Recipe,
    ) -> Option<Value> {
        let spec = self.spec()?;
        let mut trials = Trials::new(self, worker, program, found, EFFORT);
        let (mut recipe, mut plainest) = (recipe.clone(), None);
        'plainer: loop {
            for plainer in recipe.plainer(spec, &self.base) {
                let Some(candidate) = self.sample(plainer.clone()) else {
                    continue;
                };
                let value = candidate.value.clone();
                if let Trial::Fails = trials.trial(candidate) {
                    (recipe, plainest) = (plainer, value);
                    continue 'plainer;
                }
            }
            return plainest;
        }
    }

    fn emit_value(
        &self,
        worker: &mut Worker,
        program: &Program,
        found: &Finding,
        value: &Value,
    ) -> Result<Option<Emitted>, Error> {
        let Some(spec) = self.spec() else {
            return Ok(None);
        };
        let folder = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
        let path = folder.path().join("generator.cpp");
        for source in spec.emit_generators(value).into_iter().take(TRIED) {
            files::write_whole(&path, source.as_bytes())?;
            let generator = Trusted::new(Role::Generator, &Tool::new(Source::File(path.clone())));
            let printed = worker.generate(&generator, &[], Start::Fresh)?;
            if printed == found.candidate.bytes {
                let prints = found.clone();
                return Ok(Some(Emitted { source, prints }));
            }
            if self.judge.check_spec(&printed).is_some() {
                continue;
            }
            let candidate: Candidate = found.candidate.with(printed, None);
            let mut trials = Trials::new(self, worker, program, found, EFFORT);
            trials.trial(candidate);
            if let Some(prints) = trials.confirmed()? {
                return Ok(Some(Emitted { source, prints }));
            }
        }
        Ok(None)
    }
}
