//! A small C++ program that prints a failing input, for judges that cap pasted hacks.

use std::time::Duration;

use hackwood_checker::{Source, Start};
use hackwood_generator::{Recipe, Spec, Trial, Value};

use super::trials::Trials;
use super::{Counterexample, Inquiry};
use crate::judge::Trusted;
use crate::{Error, Event, Role, Tool, files};

const EFFORT: Duration = Duration::from_secs(60);
/// Generators compiled and tried for one input.
const TRIED: usize = 6;

pub(crate) struct Emitted {
    pub(crate) source: String,
    /// The failure on what it prints.
    pub(crate) prints: Counterexample,
}

impl Inquiry<'_, '_> {
    /// A generator that was compiled and run, and whose output is legal and fails as the finding
    /// does. `original` is the finding before shrinking, which is often more regular.
    pub(crate) fn emit(
        &mut self,
        found: &Counterexample,
        original: &Counterexample,
    ) -> Result<Option<Emitted>, Error> {
        let Some(spec) = &self.space.spec else {
            return Ok(None);
        };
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
            if let Some(emitted) = self.emit_value(spec, finding, value)? {
                return Ok(Some(emitted));
            }
        }
        let recipe = original.candidate.origin.recipe();
        let plain = recipe.and_then(|recipe| self.plainest(spec, original, recipe));
        plain.map_or(Ok(None), |value| self.emit_value(spec, original, &value))
    }

    /// The input of the plainest recipe that still fails. An input that is in order needs less code.
    fn plainest(&mut self, spec: &Spec, found: &Counterexample, recipe: &Recipe) -> Option<Value> {
        let space = self.space;
        let mut trials = Trials::new(self, found, EFFORT);
        let (mut recipe, mut plainest) = (recipe.clone(), None);
        'plainer: loop {
            for plainer in recipe.plainer(spec, &space.base) {
                let Some(Ok(candidate)) = space.sample(plainer.clone()) else {
                    continue;
                };
                let value = candidate.value.clone();
                match trials.trial(candidate) {
                    Trial::Fails => {
                        (recipe, plainest) = (plainer, value);
                        continue 'plainer;
                    }
                    Trial::Passes => {}
                    Trial::Stop => break,
                }
            }
            return plainest;
        }
    }

    fn emit_value(
        &mut self,
        spec: &Spec,
        found: &Counterexample,
        value: &Value,
    ) -> Result<Option<Emitted>, Error> {
        let judge = self.worker.judge;
        let folder = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
        let path = folder.path().join("generator.cpp");
        for source in spec.emit_generators(value).into_iter().take(TRIED) {
            files::write_whole(&path, source.as_bytes())?;
            let generator = Trusted::new(Role::Generator, &Tool::new(Source::File(path.clone())));
            self.compiling(|| generator.program(&judge.machine).map(drop))?;
            let printed = self.worker.generate(&generator, &[], Start::Fresh)?;
            if printed == found.candidate.bytes {
                let prints = found.clone();
                return Ok(Some(Emitted { source, prints }));
            }
            if judge.check_spec(&printed).is_some() {
                continue;
            }
            let mut trials = Trials::new(self, found, EFFORT);
            trials.trial(found.candidate.with(printed, None));
            if let Some(prints) = trials.confirmed()? {
                return Ok(Some(Emitted { source, prints }));
            }
        }
        Ok(None)
    }
}
