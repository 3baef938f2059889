//! Stored and planned tests: getting their bytes, and judging a solution on them.

use std::fs;
use std::path::PathBuf;

use hackwood_checker::{Limits, Program, Start, tidy};

use super::{Answer, Case, Judgement, Trusted, Worker, fingerprints};
use crate::problem::fingerprint;
use crate::{Error, Input, Judge, Role, Test, files};

/// A test's bytes.
pub(crate) struct Loaded {
    pub(crate) input: Vec<u8>,
    /// Absent where neither a file nor a reference gives one.
    pub(crate) answer: Option<Vec<u8>>,
}

impl Loaded {
    pub(crate) fn case<'a>(&'a self, test: &'a Test, limits: Limits) -> Case<'a> {
        Case {
            input: &self.input,
            answer: self.answer.as_deref(),
            rules: &test.rules,
            limits,
            start: Start::Fresh,
        }
    }
}

impl Judge {
    pub(super) fn result_file(&self, key: &str) -> PathBuf {
        self.machine.cache_dir().join("results").join(key)
    }

    /// The input without spaces at the ends of its lines, if it has any. In a problem with a
    /// validator, inputs are never changed.
    pub(crate) fn tidied(&self, input: &[u8]) -> Option<Vec<u8>> {
        self.problem
            .validators
            .is_empty()
            .then(|| tidy(input.to_vec()))
            .filter(|clean| clean != input)
    }
}

impl Worker<'_> {
    /// The test's input: decoded if it is a file, and otherwise generated.
    pub(crate) fn load_input(&mut self, test: &Test) -> Result<Vec<u8>, Error> {
        match &test.input {
            Input::File(path) => files::read_text(path),
            Input::Planned(order) => {
                let lacks = || Error::Setup("a planned test needs generators/input.spec".into());
                let input = self
                    .judge
                    .problem
                    .spec
                    .as_ref()
                    .ok_or_else(lacks)
                    .and_then(|spec| order.to_test(spec));
                input.map_err(|error| {
                    Error::Setup(format!(
                        "planned test {}: {error}; the plan is generators/plan.txt",
                        test.name
                    ))
                })
            }
            Input::Generated(tool) => {
                let generator = Trusted::new(Role::Generator, tool);
                let key =
                    fingerprint::of(&("input", fingerprints(&self.judge.machine, [&generator])?));
                self.cached(&key, |worker| worker.generate_test(&generator))
            }
            Input::Written(written) => self.written_input(written),
        }
    }

    /// The stored answer, or else the reference's.
    pub(crate) fn load_answer(
        &mut self,
        test: &Test,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>, Error> {
        if let Some(path) = &test.answer {
            return files::read_text(path).map(Some);
        }
        if let Input::Written(written) = &test.input
            && let Some(answer) = self.written_answer(written)?
        {
            return Ok(Some(answer));
        }
        let judge = self.judge;
        let problem = &judge.problem;
        let own = test.solution.as_ref();
        let own = own.map(|tool| Trusted::new(Role::Reference, &problem.solution(tool)));
        if own.is_none() && problem.reference.is_none() {
            return Ok(None);
        }
        let ask = |worker: &mut Self| {
            let answer = match &own {
                Some(own) => worker.answer_by(own, input, &test.rules, None, Start::Fresh)?,
                None => worker.answer(input, &test.rules, None, Start::Fresh)?,
            };
            match answer {
                Answer::Given(answer, _) => Ok(answer),
                Answer::Outgrown(error) => Err(error),
                Answer::Unknown => Ok(Vec::new()),
            }
        };
        let Some(reference) = own.as_ref().or(judge.reference.as_ref()) else {
            return ask(self).map(Some);
        };
        let programs = fingerprints(&judge.machine, judge.interactor.iter().chain([reference]))?;
        let setting = fingerprint::of(&(
            test.rules.for_runs(),
            &problem.input_file,
            &problem.output_file,
            programs,
        ));
        self.cached(&files::digest(&[b"answer", setting.as_bytes(), input]), ask)
            .map(Some)
    }

    pub(crate) fn load(&mut self, test: &Test) -> Result<Loaded, Error> {
        let input = self.load_input(test)?;
        // The reference sees what `judge_test` shows to solutions first.
        let answer =
            self.load_answer(test, self.judge.tidied(&input).as_ref().unwrap_or(&input))?;
        Ok(Loaded { input, answer })
    }

    /// The verdict on a test, or `None` if its answer is a skipped one.
    pub(crate) fn judge_if_legal(
        &mut self,
        solution: &Program,
        test: &Test,
        limits: Limits,
    ) -> Result<Option<(Judgement, Loaded)>, Error> {
        let problem = &self.judge.problem;
        if !problem.skips_answers() {
            return self.load_and_judge(solution, test, limits).map(Some);
        }
        let loaded = self.load(test)?;
        if loaded
            .answer
            .as_ref()
            .is_some_and(|answer| problem.skips(answer))
        {
            return Ok(None);
        }
        Ok(Some((
            self.judge_test(solution, test, &loaded, limits)?,
            loaded,
        )))
    }

    /// A file with no answer may be too large for the reference. So the solution runs first, and
    /// the reference is not asked if the solution crashes or breaks a limit.
    pub(crate) fn load_and_judge(
        &mut self,
        solution: &Program,
        test: &Test,
        limits: Limits,
    ) -> Result<(Judgement, Loaded), Error> {
        let judge = self.judge;
        if matches!((&test.input, &test.answer), (Input::File(_), None))
            && judge.reference.is_some()
            && judge.checkers.is_empty()
            && judge.interactor.is_none()
        {
            let unanswered = Loaded {
                input: self.load_input(test)?,
                answer: None,
            };
            let judgement = self.judge_test(solution, test, &unanswered, limits)?;
            if judgement.failed() {
                return Ok((judgement, unanswered));
            }
        }
        let loaded = self.load(test)?;
        Ok((self.judge_test(solution, test, &loaded, limits)?, loaded))
    }

    /// The settled verdict on a test.
    ///
    /// Spaces at the end of an input's lines usually come from an editor, but in a few problems
    /// they are data. So the solution runs without them first. If that fails, it runs with them.
    pub(crate) fn judge_test(
        &mut self,
        solution: &Program,
        test: &Test,
        loaded: &Loaded,
        limits: Limits,
    ) -> Result<Judgement, Error> {
        let as_saved = loaded.case(test, limits);
        let Some(input) = self.judge.tidied(&loaded.input) else {
            return self.settle(solution, &as_saved);
        };
        let clean = self.settle(
            solution,
            &Case {
                input: &input,
                ..as_saved
            },
        )?;
        if clean.failed()
            && test.answer.is_some()
            && input.trim_ascii_end() != loaded.input.trim_ascii_end()
        {
            let second = self.settle(solution, &as_saved)?;
            if !second.failed() {
                return Ok(second);
            }
        }
        Ok(clean)
    }

    fn cached(
        &mut self,
        key: &str,
        make: impl FnOnce(&mut Self) -> Result<Vec<u8>, Error>,
    ) -> Result<Vec<u8>, Error> {
        let path = self.judge.result_file(key);
        if let Ok(bytes) = fs::read(&path) {
            return Ok(bytes);
        }
        let bytes = make(self)?;
        // A cache that cannot be written only costs time.
        let _ = files::write_whole(&path, &bytes);
        Ok(bytes)
    }
}
