//! What the checked and the traced builds say of a solution that was not broken.

use hackwood_checker::{BuildError, Source, Variant, Verdict};

use super::conclude::Conclusion;
use crate::Error;
use crate::failure::Counterexample;
use crate::judge::Worker;
use crate::report::{SolutionReport, Undefined};
use crate::search::{Corpus, Target};

const UNINITIALISED: &str = "its answer is wrong when memory starts with other values, so it reads a variable before it is set";

impl Conclusion<'_> {
    /// Saves the input of a finding, shrunk if the checked build fails on it.
    pub(super) fn finish_undefined(
        &mut self,
        worker: &mut Worker,
        target: &Target,
        found: &Counterexample,
    ) -> Result<Undefined, Error> {
        let mut smaller = None;
        if let Some(checked) = target.checked.get().filter(|_| found.judgement.failed()) {
            let (mut inquiry, effort) = (
                self.setup.inquiry(worker, checked, self.pending.max(1)),
                self.effort(),
            );
            smaller = inquiry
                .step(0.6, |inquiry| inquiry.minimize(found, effort))?
                .and_then(|minimum| minimum.smaller);
        }
        self.pending -= 1;
        let found = smaller.as_ref().unwrap_or(found);
        let detail = match found.judgement.verdict {
            Verdict::WrongAnswer => match self.unset_variable(target) {
                Some(warning) => format!("{UNINITIALISED}; the compiler says {warning}"),
                None => UNINITIALISED.into(),
            },
            _ => found.judgement.detail.clone(),
        };
        Ok(Undefined {
            input: self.save(target, found),
            detail,
        })
    }

    /// Such as `a.cpp:7:9: 'best' may be used uninitialized`.
    fn unset_variable(&self, target: &Target) -> Option<String> {
        let (judge, name) = (self.setup.judge, file_name(target)?);
        let tool = judge.problem.solution(&target.tool);
        let build = || {
            judge.machine.build_variant(
                (&tool.source, &tool.options, &tool.rules),
                Variant::Linted,
                &|| false,
            )
        };
        let Err(BuildError::Compile { log }) = self.setup.budget.compiling(build) else {
            return None;
        };
        let line = log
            .lines()
            .find(|line| line.starts_with(name) && line.contains("uninitialized"))?;
        Some(line.split(" [-W").next()?.replacen(" error:", "", 1))
    }

    pub(super) fn add_unreached_lines(
        &self,
        worker: &mut Worker,
        solution: usize,
        corpus: &Corpus,
        report: &mut SolutionReport,
    ) -> Option<()> {
        let (target, budget) = (&self.setup.targets[solution], &self.setup.budget);
        let (runs, reached) = corpus.coverage.of(solution)?;
        report.traced_runs = runs;
        worker.allow(budget.left() / 4);
        let traced = (target.traced.get()?, file_name(target)?);
        let lines =
            self.setup
                .judge
                .machine
                .unreached_lines(&mut worker.runner, traced, reached)?;
        let source = target.tool.source_text();
        let has_code = |(_, line): &(u32, &str)| line.contains(char::is_alphanumeric);
        let numbers = (1..)
            .zip(source.lines())
            .filter(has_code)
            .map(|(number, _)| number);
        report.unreached_lines = Some(numbers.filter(|number| lines.contains(number)).collect());
        Some(())
    }
}

fn file_name(target: &Target) -> Option<&str> {
    match &target.tool.source {
        Source::File(path) => path.file_name()?.to_str(),
        _ => None,
    }
}
