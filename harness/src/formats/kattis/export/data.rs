//! The files in `data/`.

use std::collections::HashMap;
use std::fs;

use hackwood_checker::{symlink, tidy};
use hackwood_generator::Strictness;

use super::Export;
use crate::judge::Worker;
use crate::problem::groups::is_within;
use crate::{Error, Input, Test, files, pool};

const ENDINGS: [&str; 2] = ["in", "ans"];

impl Export<'_> {
    /// The new name of a file in `data/`, unless it is left out.
    pub(super) fn place_data(&mut self, name: &str) -> Option<String> {
        let Some((top, _)) = name.split_once('/') else {
            return Some(name.into());
        };
        if !["sample", "secret"].contains(&top) {
            self.remark(format!(
                "data/{top} is left out, as problemtools takes only sample and secret"
            ));
            return None;
        }
        if let Some((test, _)) = name.split_once(".files/") {
            self.remark(format!("problemtools takes data/{test}.files for a group, and gives those files to no submission"));
        }
        let mut stems = name.rmatch_indices('.').map(|(end, _)| name.split_at(end));
        let moved = stems.find_map(|(stem, ending)| {
            let is_a_test =
                !self.moved.is_empty() && self.package.tests.iter().any(|test| test.name == stem);
            is_a_test.then(|| format!("{}{ending}", self.name_of(stem)))
        });
        Some(moved.unwrap_or(name.into()))
    }

    /// The name of a test in the new package.
    pub(super) fn name_of<'b>(&'b self, test: &'b str) -> &'b str {
        self.moved.get(test).map_or(test, String::as_str)
    }

    /// Writes every input and answer. Those of a test that a group includes are links, as Kattis
    /// expects.
    pub(super) fn write_tests(&self, jobs: usize) -> Result<(), Error> {
        let (tests, start) = (&self.package.tests, || self.judge.worker());
        let hashes = pool::map(jobs, tests, start, |worker, test| {
            self.write_test(worker, test)
        })?;
        let is_included = |test: &Test| {
            test.original.is_some() || matches!(&test.input, Input::File(path) if path.is_symlink())
        };
        let mut in_order = Vec::from_iter(tests.iter().zip(&hashes));
        in_order.sort_by_key(|(test, _)| (is_included(test), !is_within(&test.name, "sample")));
        let mut first = HashMap::new();
        for (test, hash) in in_order {
            let name = self.name_of(&test.name);
            let original = *first.entry(hash).or_insert(name);
            if let Some(own) = test.original.as_ref().map(|own| format!("data/{own}.yaml"))
                && self.source.has(&own)
            {
                self.copy(&self.source.resolve(own)?, &format!("data/{name}.yaml"))?;
            }
            if original == name || !is_included(test) {
                continue;
            }
            let up = "../".repeat(name.matches('/').count());
            for ending in ENDINGS {
                let link = self.draft.join(format!("data/{name}.{ending}"));
                fs::remove_file(&link)
                    .and_then(|()| symlink(format!("{up}{original}.{ending}"), &link))
                    .map_err(Error::file(&link))?;
            }
        }
        Ok(())
    }

    /// Returns a hash of the input and the answer.
    fn write_test(&self, worker: &mut Worker, test: &Test) -> Result<String, Error> {
        if hackwood_checker::interrupted() {
            return Err(Error::Interrupted);
        }
        let mut input = worker.load_input(test)?;
        if let Some(spec) = self.package.problem.spec_of(&test.name)?
            && let Err(fault) = spec.read(&input, Strictness::Strict)
        {
            input = tidy(input);
            spec.read(&input, Strictness::Strict)
                .map_err(|_| Error::IllegalTest {
                    test: test.name.clone(),
                    cause: fault.to_string(),
                })?;
        }
        let lacks = || Error::NoAnswer {
            test: test.name.clone(),
            advice: "there is no accepted submission to give one",
        };
        let answer = worker.load_answer(test, &input)?.ok_or_else(lacks)?;
        for (ending, bytes) in ENDINGS.iter().zip([&input, &answer]) {
            let file = format!("data/{}.{ending}", self.name_of(&test.name));
            files::write_whole(&self.draft.join(file), bytes)?;
        }
        Ok(files::digest(&[&input, &answer]))
    }
}
