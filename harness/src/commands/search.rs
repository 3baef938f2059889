//! `stress`, `hack` and `shrink`, up to the end of the search.

use std::path::Path;

use hackwood_checker::Start;

use super::conclude::conclude;
use crate::candidate::{Candidate, Origin};
use crate::judge::Answer;
use crate::report::SearchReport;
use crate::search::{Engine, ProcessEvaluator, Searched, Setup};
use crate::{Error, Event, Judge, Listener, Search, TestRules, Tool, files};

impl Judge {
    /// Searches for inputs that break the solutions, and shrinks and saves those found.
    pub fn search(
        &self,
        search: &Search,
        solutions: &[Tool],
        listener: Listener,
    ) -> Result<SearchReport, Error> {
        if self.problem.spec.is_none() && self.generator.is_none() && search.tests.is_empty() {
            return Err(Error::Setup(
                "there is nothing to make inputs from: describe them with --spec or in a file input.spec beside the solution, or give --gen PROGRAM or -p PROBLEM".into(),
            ));
        }
        let setup = Setup::new(self, search, solutions, listener)?;
        listener(Event::Stage("searching"));
        let evaluator = ProcessEvaluator::new(&setup);
        let engine = Engine::new(&evaluator, &setup.context(), &setup.budget);
        let searched = match search.is_brief {
            true => engine.run(),
            false => evaluator.with_instruments(|| engine.run()),
        }?;
        conclude(&setup, searched, evaluator.into_discoveries())
    }

    /// Makes the input in `file` minimal. The report's verdict is AC if the solution passes it.
    pub fn shrink(
        &self,
        search: &Search,
        solution: &Tool,
        file: &Path,
        listener: Listener,
    ) -> Result<SearchReport, Error> {
        let name = file.display();
        let illegal = |why: String| Error::unusable(file, format!("is not a legal input: {why}"));
        let origin = Origin::Stored(name.to_string());
        let mut input =
            Candidate::read(self.problem.spec.as_ref(), files::read_text(file)?, origin)
                .map_err(illegal)?;
        input.own_rules = TestRules::of_file(file, &search.tests).cloned();
        let setup = Setup::new(self, search, std::slice::from_ref(solution), listener)?;
        let mut worker = self.worker()?;
        worker.allow(setup.budget.left());
        if let Some(why) = input.rejection(&mut worker, Start::Fresh)? {
            return Err(illegal(why));
        }

        listener(Event::Stage("judging"));
        let patience = setup
            .budget
            .search()
            .map(|budget| self.patience().max(budget / 2));
        // A crash or a broken limit needs no answer.
        let asked = worker.within(setup.budget.left() / 2, |worker| {
            input.answer(worker, patience, Start::Fresh)
        })?;
        let (answer, outgrown) = match asked {
            Some(Answer::Given(answer, _)) => (Some(answer), false),
            Some(Answer::Unknown) => (None, false),
            Some(Answer::Outgrown(_)) | None => (None, true),
        };
        let problem = &self.problem;
        if answer.as_ref().is_some_and(|answer| problem.skips(answer)) {
            let skipped = problem.describe_skipped();
            return Err(illegal(format!("the reference answers {skipped}")));
        }
        if outgrown && problem.skips_answers() {
            return Err(Error::Setup(format!(
                "the reference cannot finish {name}, so with --skip-answer it is not known to be legal; raise --budget, or name a faster reference"
            )));
        }
        let evaluator = ProcessEvaluator::new(&setup);
        let mut searched = Searched::default();
        searched.tally.record(
            "input",
            &evaluator.evaluate_given(&mut worker, input, answer)?,
        );
        searched.coverage = "1 stored test".into();
        let found = evaluator.into_discoveries();
        if outgrown && found.findings.all_broken_at().is_none() {
            return Err(Error::Setup(format!(
                "the reference cannot finish {name}, so a wrong answer there cannot be shrunk; raise --budget, or let `stress` find a small input"
            )));
        }
        let mut report = conclude(&setup, searched, found)?;
        report.seconds = setup.budget.elapsed().as_secs_f64();
        Ok(report)
    }
}
