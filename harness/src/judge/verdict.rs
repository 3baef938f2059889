//! From a solution and an input to a verdict.

use hackwood_checker::{
    DiffLine, Execution, Limits, Program, Run, Runner, Start, Trace, Verdict, Wiring,
};

use super::Worker;
use super::trusted::last_line;
use crate::problem::Award;
use crate::{Error, TestRules};

/// One input, and all that decides how a solution fares on it.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub(crate) input: &'a [u8],
    /// With none, only crashes, limits, checkers and the interactor can fail the solution.
    pub(crate) answer: Option<&'a [u8]>,
    pub(crate) rules: &'a TestRules,
    pub(crate) limits: Limits,
    pub(crate) start: Start,
}

/// A run before its output is checked.
pub(super) struct Ran {
    pub(super) execution: Execution,
    pub(super) failure: Option<(Verdict, String)>,
    pub(super) output: Vec<u8>,
    /// The interactor's score.
    pub(super) award: Option<Award>,
}

/// What the checkers or the comparison made of an output.
#[derive(Default)]
pub(super) struct Assessment {
    /// Why it is wrong, if it is.
    pub(super) fault: Option<String>,
    /// Given only by the built-in comparison.
    pub(super) diff: Vec<DiffLine>,
    pub(super) award: Option<Award>,
}

/// A verdict with its evidence.
#[derive(Clone)]
pub(crate) struct Judgement {
    pub(crate) verdict: Verdict,
    /// One line; empty when accepted.
    pub(crate) detail: String,
    pub(crate) diff: Vec<DiffLine>,
    pub(crate) output: Vec<u8>,
    pub(crate) execution: Execution,
    pub(crate) award: Option<Award>,
}

fn is_zero(award: Option<Award>) -> bool {
    matches!(award, Some(Award::Points(0.0) | Award::Fraction(0.0)))
}

impl Judgement {
    pub(crate) fn failed(&self) -> bool {
        self.verdict != Verdict::Accepted
    }

    /// Whether it failed, or was accepted with no points.
    pub(crate) fn earned_nothing(&self) -> bool {
        self.failed() || is_zero(self.award)
    }

    /// What a sanitizer said, in a program that was built to go on after undefined behaviour.
    pub(crate) fn sanitizer_report(&self) -> Option<String> {
        let stderr = String::from_utf8_lossy(&self.execution.stderr);
        // The sanitizer's line starts with `FILE:LINE:COLUMN`.
        let is_report = |line: &&str| {
            line.split_once(": runtime error: ")
                .is_some_and(|(place, _)| place.ends_with(|c: char| c.is_ascii_digit()))
        };
        stderr
            .lines()
            .find(is_report)
            .map(|line| last_line(line.as_bytes()))
    }
}

impl Worker<'_> {
    /// Runs the solution on one test. A forked or borderline result is provisional: see [`Worker::settle`].
    pub(crate) fn judge(&mut self, solution: &Program, case: &Case) -> Result<Judgement, Error> {
        Ok(match self.judge.problem.passes {
            Some(_) => self.judge_passes(solution, case, Wiring::Direct)?.0,
            None => self.judge_once(solution, case, Wiring::Direct)?.0,
        })
    }

    /// [`Worker::judge`] with a run that is stopped at this multiple of its time limit.
    pub(crate) fn judge_until(
        &mut self,
        solution: &Program,
        case: &Case,
        cutoff: f64,
    ) -> Result<Judgement, Error> {
        self.until(cutoff, |worker| worker.judge(solution, case))
    }

    fn until<T>(&mut self, cutoff: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.cutoff = Some(cutoff);
        let result = work(self);
        self.cutoff = None;
        result
    }

    /// What a traced build executes, if it ends within half of the time limit.
    pub(crate) fn trace(&mut self, traced: &Program, case: &Case) -> Result<Option<Trace>, Error> {
        let ran = self.until(0.5, |worker| worker.run(traced, case));
        Ok(ran?.execution.trace)
    }

    /// One run and its verdict, with the dialogue if that was overheard.
    pub(super) fn judge_once(
        &mut self,
        solution: &Program,
        case: &Case,
        wiring: Wiring,
    ) -> Result<(Judgement, Option<Vec<u8>>), Error> {
        let (ran, dialogue) = match self.judge.interactor {
            Some(_) => self.interact(solution, case, wiring)?,
            None => (self.run(solution, case)?, None),
        };
        let Ran {
            execution,
            failure,
            output,
            award,
        } = ran;
        let assessment = match failure {
            Some(_) => Assessment::default(),
            None => self.assess(case, &output)?,
        };
        let award = match assessment.fault {
            Some(_) => assessment.award,
            None => assessment.award.or(award),
        };
        let (verdict, detail) = failure
            .or(assessment.fault.map(|why| (Verdict::WrongAnswer, why)))
            .unwrap_or((Verdict::Accepted, String::new()));
        // A run that never got a core, even with no other beside it, says nothing of the solution.
        let starved = verdict == Verdict::TimeLimit
            && execution.cpu < case.limits.time
            && execution.borderline(&case.limits);
        if starved && self.alone {
            return Err(Error::Machine(format!("the solution {detail}")));
        }
        let judgement = Judgement {
            verdict,
            detail,
            diff: assessment.diff,
            output,
            execution,
            award,
        };
        Ok((judgement, dialogue))
    }

    /// A verdict to act on: from a fresh process, and rerun alone if its time was borderline.
    pub(crate) fn settle(&mut self, solution: &Program, case: &Case) -> Result<Judgement, Error> {
        let case = Case {
            start: Start::Fresh,
            ..*case
        };
        let first = self.judge(solution, &case)?;
        if first.failed() && first.execution.borderline(&case.limits) {
            return self.alone(|worker| worker.judge(solution, &case));
        }
        self.investigate(solution, &case, first)
    }

    /// Looks for a refused system call behind a WA or RE, with one more run. The sandbox's refusal is
    /// added to the detail, and that of a hard `ulimit` is an error.
    pub(crate) fn investigate(
        &mut self,
        solution: &Program,
        case: &Case,
        mut judgement: Judgement,
    ) -> Result<Judgement, Error> {
        let may_follow = matches!(
            judgement.verdict,
            Verdict::WrongAnswer | Verdict::RuntimeError
        );
        if !may_follow || self.judge.problem.has_dialogue() {
            return Ok(judgement);
        }
        let execution = &mut judgement.execution;
        self.with_run(case, |runner, run| {
            runner.investigate(solution, run, execution)
        })?;
        judgement.detail = match execution.failure(&case.limits) {
            Some((_, detail)) => detail,
            None => execution.with_refusal(judgement.detail),
        };
        Ok(judgement)
    }

    /// Why the output is wrong, if it is, with a diff where the built-in comparison decided.
    pub(crate) fn check(
        &mut self,
        case: &Case,
        output: &[u8],
    ) -> Result<Option<(String, Vec<DiffLine>)>, Error> {
        let Assessment { fault, diff, .. } = self.assess(case, output)?;
        Ok(fault.map(|why| (why, diff)))
    }

    /// Whether the output is rejected, or accepted with no points.
    pub(crate) fn earns_nothing(&mut self, case: &Case, output: &[u8]) -> Result<bool, Error> {
        let Assessment { fault, award, .. } = self.assess(case, output)?;
        Ok(fault.is_some() || is_zero(award))
    }

    fn assess(&mut self, case: &Case, output: &[u8]) -> Result<Assessment, Error> {
        if !self.judge.checkers.is_empty() {
            return self.ask_checkers(case, output);
        }
        let Some(answer) = case.answer.filter(|_| self.judge.interactor.is_none()) else {
            return Ok(Assessment::default());
        };
        let comparison = case
            .rules
            .comparison
            .as_ref()
            .unwrap_or(&self.judge.problem.comparison);
        let assessment = comparison
            .compare(answer, output)
            .map(|mismatch| Assessment {
                fault: Some(mismatch.to_string()),
                diff: mismatch.diff(answer, output),
                award: None,
            });
        Ok(assessment.unwrap_or_default())
    }

    /// Does `work` with the run that a solution gets for this case.
    fn with_run<T>(&mut self, case: &Case, work: impl FnOnce(&mut Runner, &Run) -> T) -> T {
        let problem = &self.judge.problem;
        let named = problem.input_file.as_deref().map(|name| (name, case.input));
        let files = case.rules.files.and(named);
        let collect = Vec::from_iter(problem.output_file.as_deref());
        let stdin = if named.is_none() { case.input } else { b"" };
        let (args, limits, start) = (&case.rules.solution_args[..], case.limits, case.start);
        let run = Run {
            args,
            stdin,
            limits,
            start,
            files: &files,
            collect: &collect,
        };
        self.with_cutoff(|runner| work(runner, &run))
    }

    fn run(&mut self, solution: &Program, case: &Case) -> Result<Ran, Error> {
        let mut execution = self.with_run(case, |runner, run| runner.run(solution, run))?;
        let mut failure = execution.failure(&case.limits);
        let output = match &self.judge.problem.output_file {
            None => std::mem::take(&mut execution.stdout),
            Some(name) => execution.collected.pop().flatten().unwrap_or_else(|| {
                failure.get_or_insert((
                    Verdict::WrongAnswer,
                    format!("the file {name} was not written"),
                ));
                Vec::new()
            }),
        };
        Ok(Ran {
            execution,
            failure,
            output,
            award: None,
        })
    }
}
