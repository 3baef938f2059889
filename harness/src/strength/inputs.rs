//! Which inputs are legal in a folder of tests: by the package's spec, or else by a guessed one and the
//! package's validators.

use std::time::Duration;

use hackwood_infer::Clues;

use super::{Strengthening, leaks};
use crate::problem::groups::folder_of;
use crate::report::Level;
use crate::{Error, Event, Input, Judge, Test, files};

/// The names of added tests start with one of these, and end with a dash and six digits of a hash.
pub(super) const HACK: &str = "hack-";
pub(super) const EXTREME: &str = "extreme-";
/// A search varies up to so many stored tests, of up to this size.
const MOST_SEEDS: usize = 20;
const LARGEST_SEED: u64 = 64 << 10;

fn is_added(test: &str) -> bool {
    let name = test.rsplit('/').next().unwrap_or_default();
    let hash = name.rsplit('-').next().unwrap_or_default();
    (name.starts_with(HACK) || name.starts_with(EXTREME))
        && hash.len() == 6
        && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl Strengthening<'_> {
    /// With the folder's rules, and the package's spec if it has one.
    pub(super) fn plain_judge(&self, folder: &str) -> Result<Judge, Error> {
        let mut problem = self.package.problem_in(folder)?;
        problem.limits.time = Duration::from_millis(self.report.time_limit_ms);
        Ok(Judge::new(self.machine, problem))
    }

    /// The tests that a guess is made from. Added ones are left out, so that a second run guesses the same.
    fn evidence(&self, folder: &str) -> Vec<Test> {
        let has_subtasks = self.package.has_subtask_folders();
        let is_wanted = |test: &&Test| {
            !is_added(&test.name) && (!has_subtasks || folder_of(&test.name) == folder)
        };
        let wanted = self.package.tests.iter().filter(is_wanted);
        wanted
            .map(|test| self.package.moved_to(folder, test))
            .collect()
    }

    /// Small stored tests for a search under a guessed spec to start from.
    pub(super) fn seeds(&self, folder: &str) -> Vec<Test> {
        let is_small = |test: &Test| matches!(&test.input, Input::File(path) if path.metadata().is_ok_and(|file| file.len() <= LARGEST_SEED));
        self.evidence(folder)
            .into_iter()
            .filter(is_small)
            .take(MOST_SEEDS)
            .collect()
    }

    /// With a spec whose inputs are legal in the folder, once the validators accept them. If there is
    /// none, a finding says why.
    pub(super) fn judge_with_spec(&mut self, folder: &str) -> Result<Option<Judge>, Error> {
        let mut judge = self.plain_judge(folder)?;
        if judge.problem.spec.is_some() {
            return Ok(Some(judge));
        }
        if !self.guessed.contains_key(folder) {
            let spec = match self.guess(&judge, folder) {
                Err(error @ (Error::NoSpec(_) | Error::Setup(_))) => {
                    self.note(
                        Level::Unchecked,
                        format!(
                            "{folder} is not fully searched: {error}; add generators/input.spec"
                        ),
                    );
                    None
                }
                other => Some(other?),
            };
            self.guessed.insert(folder.into(), spec);
        }
        judge.problem.spec = self.guessed[folder].clone();
        Ok(judge.problem.spec.is_some().then_some(judge))
    }

    fn guess(&self, judge: &Judge, folder: &str) -> Result<hackwood_generator::Spec, Error> {
        let obstacles = [
            (
                judge.problem.validators.is_empty(),
                "no input validator says which inputs are legal",
            ),
            (
                self.package.lacks_a_validator,
                "an input validator cannot be run",
            ),
            (
                leaks::has_unknown_bounds(&self.package, folder),
                "no validator's arguments state its bounds",
            ),
        ];
        if let Some((_, why)) = obstacles.iter().find(|(holds, _)| *holds) {
            return Err(Error::Setup((*why).into()));
        }
        (self.listener)(Event::Stage("guessing the spec"));
        let mut clues = Clues::default();
        // An interactor's input is not the one that the statement describes.
        let statement = self
            .package
            .statement()
            .filter(|_| !judge.problem.has_dialogue());
        clues.statement = statement
            .map(|file| files::read_text(&file))
            .transpose()?
            .map(|text| String::from_utf8_lossy(&text).into());
        let tests = self.evidence(folder);
        let inputs = Vec::from_iter(tests.iter().map(|test| {
            self.report
                .tests
                .iter()
                .find(|facts| facts.name == test.name)
                .map(|facts| &facts.input_hash)
        }));
        let key = (
            "spec",
            judge.problem.fingerprint([].iter())?,
            &judge.problem.rules,
            &clues.statement,
            inputs,
        );
        let text: String = self
            .cache
            .recall(key, || Ok(judge.infer(&clues, &tests)?.source().to_owned()))?;
        crate::parse_spec("the guessed spec", &text)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hack_of_the_jury_is_not_taken_for_an_added_test() {
        let names = [
            "hack-03",
            "extreme-values",
            "hack-slow-09af3c",
            "extreme-7be001",
        ];
        let added = names.map(|name| super::is_added(&format!("secret/{name}")));
        assert_eq!(added, [false, false, true, true]);
    }
}
