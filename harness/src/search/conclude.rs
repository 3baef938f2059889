//! After the search: shrink what was found, save it, and report.

use std::path::{Path, PathBuf};

use hackwood_checker::{Program, Source, Start, Verdict, interrupted, printable};
use hackwood_generator::Recipe;

use super::confirm::Finding;
use super::emit::Emitted;
use super::hunt::Hunt;
use super::minimize::Minimum;
use crate::judge::Worker;
use crate::report::{
    Evidence, FORMAT, Failure, Outcome, SearchKind, SearchReport, SolutionReport, grouped,
};
use crate::{Error, files};

/// A search that tried fewer inputs than this has hardly begun.
const FEW_CASES: u64 = 100;
const FEW_LARGE: u64 = 20;
/// In tokens.
const HARD_TO_TRACE: u64 = 25;

/// Saves an input in `folder`, under a name made of `stem` and its content, with its answer beside it.
pub fn save_input(
    folder: &Path,
    stem: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf, Error> {
    let stem: String = stem
        .chars()
        .take(40)
        .map(|c| {
            if c.is_alphanumeric() || c == '-' {
                c
            } else {
                '_'
            }
        })
        .collect();
    let name = format!(
        "{stem}-{}",
        &files::digest(&[input, answer.unwrap_or_default()])[..8]
    );
    let path = folder.join(format!("{name}.in"));
    files::write_new(&path, input)?;
    if let Some(answer) = answer {
        files::write_new(&folder.join(format!("{name}.ans")), answer)?;
    }
    Ok(path)
}

/// Ctrl-C skips a step, and leaves what was found before it.
fn unless_interrupted<T: Default>(result: Result<T, Error>) -> Result<T, Error> {
    match result {
        Err(Error::Interrupted) => Ok(T::default()),
        other => other,
    }
}

impl Hunt<'_> {
    pub(super) fn conclude(&self) -> Result<SearchReport, Error> {
        let mut state = self.state();
        let (catches, splits) = (
            std::mem::take(&mut state.catches),
            std::mem::take(&mut state.splits),
        );
        let reference_fault = state.reference_fault.take();
        drop(state);
        let mut report = self.summary();
        if self.search.shard.is_some() {
            let tools: Vec<_> = self.targets.iter().map(|one| one.tool.clone()).collect();
            report.fingerprint = Some(self.judge.problem.fingerprint(&tools)?);
        }
        let mut worker = self.judge.worker()?;

        for (index, (target, catch)) in self.targets.iter().zip(catches).enumerate() {
            let mut solution = SolutionReport {
                solution: target.tool.source.to_string(),
                verdict: Verdict::Accepted,
                compile_log: None,
                failure: None,
                slowest: None,
                hungriest: None,
                growth: None,
            };
            match (&target.built, catch) {
                (Err(log), _) => {
                    (solution.verdict, solution.compile_log) =
                        (Verdict::CompileError, Some(printable(log.as_bytes())))
                }
                (Ok(program), Some(catch)) => {
                    let failure =
                        self.finish(&mut worker, index, program, &catch.finding, &mut report)?;
                    solution.verdict = failure.outcome.verdict;
                    if report.input.is_none() {
                        (report.verdict, report.input) =
                            (solution.verdict, Some(failure.input.clone()));
                    }
                    solution.failure = Some(failure);
                }
                (Ok(program), None) => {
                    unless_interrupted(self.profile(&mut worker, index, program, &mut solution))?
                }
            }
            report.solutions.push(solution);
        }
        for split in &splits {
            report
                .disagreements
                .extend(unless_interrupted(self.report_split(&mut worker, split))?);
        }
        if report.input.is_none() && self.targets.iter().any(|target| target.built.is_err()) {
            report.verdict = Verdict::CompileError;
        }
        match reference_fault {
            Some(error) if report.input.is_none() && !interrupted() => return Err(error),
            Some(error) => report.warnings.push(format!(
                "on a large input, {}",
                error.to_string().lines().next().unwrap_or_default()
            )),
            None => {}
        }
        if report
            .solutions
            .iter()
            .any(|solution| solution.verdict == Verdict::Accepted)
        {
            report.warnings.extend(self.gaps());
        }
        if self.search.kind == SearchKind::Shrink {
            report.seconds = self.started.elapsed().as_secs_f64();
        }
        report.interrupted = interrupted();
        Ok(report)
    }

    pub(super) fn save(
        &self,
        stem: &str,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<PathBuf, Error> {
        save_input(&self.search.failures_dir, stem, input, answer)
    }

    /// The report, before any solution is in it.
    fn summary(&self) -> SearchReport {
        let (state, limits) = (self.state(), self.judge.problem.limits);
        let milestones = state
            .schedule
            .listing
            .iter()
            .flat_map(|listing| &listing.milestones);
        // One shard sees a part of each size, and an interrupted job may have been a listed one.
        let whole = self.search.shard.is_none_or(|shard| shard.parts() == 1) && !interrupted();
        let complete = milestones
            .rev()
            .find(|milestone| whole && milestone.runs <= state.schedule.listed);
        SearchReport {
            format: FORMAT,
            command: self.search.kind,
            verdict: Verdict::Accepted,
            input: None,
            runs: state.coverage.runs,
            cases: state.coverage.cases,
            seconds: state.searched.as_secs_f64(),
            seed: self.search.seed,
            shard: self.search.shard,
            fingerprint: None,
            time_limit_ms: limits.time.as_millis() as u64,
            memory_limit_kib: limits.memory.0 / 1024,
            coverage: state.coverage.describe(complete),
            warnings: Vec::new(),
            solutions: Vec::new(),
            disagreements: Vec::new(),
            interrupted: false,
        }
    }

    /// Why a pass may mean less than it seems to.
    fn gaps(&self) -> Vec<String> {
        let (state, problem) = (self.state(), &self.judge.problem);
        let mut gaps = state.coverage.warnings();
        let ran_out = self.budget.is_some_and(|budget| state.searched >= budget);
        let has_large = state.schedule.large.is_some();
        if ran_out
            && (state.coverage.cases < FEW_CASES || has_large && state.coverage.large < FEW_LARGE)
        {
            gaps.push(
                "the budget allowed very few runs, so this says little: raise --budget".into(),
            );
        }
        if problem.reference.is_none()
            && problem.checkers.is_empty()
            && problem.interactor.is_none()
        {
            let but = if self.search.tests.is_empty() {
                ""
            } else {
                ", except on stored tests"
            };
            gaps.push(format!("with no --ref or --checker, answers are not checked{but}: only crashes and limits are"));
        }
        if problem.spec.is_none()
            && self.generators.is_empty()
            && self.search.kind != SearchKind::Shrink
        {
            gaps.push(
                "only stored tests were tried: describe the input with --spec, or give --gen"
                    .into(),
            );
        }
        let reach = match &state.schedule.large {
            Some(large) => (large.reach < large.top).then(|| {
                large
                    .reach
                    .min(state.schedule.pace.most_size.unwrap_or(u64::MAX))
            }),
            None => state.schedule.pace.most_size,
        };
        gaps.extend(reach.map(|size| {
            format!(
                "the reference keeps up only to size {}, so answers were not checked past it",
                grouped(size)
            )
        }));
        let most_value = state
            .schedule
            .pace
            .most_value
            .filter(|&most| Some(most) != self.search.max_value);
        gaps.extend(most_value.map(|most| format!("the reference is slow on large numbers, so answers were checked only on numbers up to {}", grouped(most))));
        gaps.extend(state.lead.iter().map(|lead| {
            format!("the sanitizers found a fault that the ordinary build survives: {lead}")
        }));
        gaps
    }

    /// Shrinks and saves one solution's failure.
    fn finish(
        &self,
        worker: &mut Worker,
        index: usize,
        program: &Program,
        original: &Finding,
        report: &mut SearchReport,
    ) -> Result<Failure, Error> {
        let (target, problem) = (&self.targets[index], &self.judge.problem);
        let Minimum { smaller, proven } =
            unless_interrupted(self.minimize(worker, program, original))?;
        let found = smaller.as_ref().unwrap_or(original);
        report
            .warnings
            .extend(unless_interrupted(self.audit_reference(worker, found))?);

        let stem = match &target.tool.source {
            Source::File(path) | Source::Folder(path) => {
                path.file_stem().unwrap_or_default().to_string_lossy()
            }
            _ => "command".into(),
        };
        let (input, answer) = (&found.candidate.bytes, found.answer.as_deref());
        let first = report.input.is_none();
        let saved = match self.search.out.as_ref().filter(|_| first) {
            Some(out) => match files::write_whole(out, input) {
                Ok(()) => out.clone(),
                Err(error) => {
                    return Err(Error::Setup(format!(
                        "{error}; the failing input is in {}",
                        self.save(&stem, input, answer)?.display()
                    )));
                }
            },
            None => self.save(&stem, input, answer)?,
        };
        let may_be_illegal =
            smaller.is_some() && problem.spec.is_none() && problem.validators.is_empty();
        if may_be_illegal {
            let whole = self.save(&stem, &original.candidate.bytes, original.answer.as_deref())?;
            report.warnings.push(format!(
                "with no --spec or --validator, the shrunk input may be illegal; the input as found is in {}",
                whole.display()
            ));
        }
        if problem.spec.is_none()
            && found.candidate.tokens() > HARD_TO_TRACE
            && self.search.kind != SearchKind::Hack
        {
            report
                .warnings
                .push("with --spec, this input would probably shrink much further".into());
        }
        if self.search.remember && self.search.kind != SearchKind::Shrink {
            target.earlier.keep(if may_be_illegal {
                &original.candidate.bytes
            } else {
                input
            })?;
        }
        let mut generator = self
            .search
            .emit_generator
            .clone()
            .filter(|_| first && !interrupted());
        if let Some(path) = &generator {
            match unless_interrupted(self.emit(worker, program, found, original))? {
                Some(Emitted { source, prints }) => {
                    files::write_whole(path, source.as_bytes())?;
                    if prints.candidate.bytes != *input {
                        let Outcome {
                            verdict, detail, ..
                        } = Outcome::of(&prints.judgement);
                        report.warnings.push(format!("{} prints another input than the saved one, which gets {verdict}: {detail}", path.display()));
                    }
                }
                None => {
                    let why = if problem.spec.is_some() {
                        "no program of at most 64 KB prints a failing input"
                    } else {
                        "that needs --spec"
                    };
                    report
                        .warnings
                        .push(format!("{} was not written: {why}", path.display()));
                    generator = None;
                }
            }
        }
        let origin = &original.candidate.origin;
        let mut evidence = Evidence::of(input, answer, &found.judgement, self.spec());
        let case = found.candidate.case(self.judge, answer, Start::Fresh);
        evidence.dialogue = worker.dialogue(program, &case, &found.judgement);
        Ok(Failure {
            input: saved,
            outcome: Outcome::of(&found.judgement),
            evidence,
            found_by: origin.describe(self.spec()),
            recipe: origin.recipe().map(Recipe::to_string),
            tokens: found.candidate.tokens(),
            found_tokens: original.candidate.tokens(),
            smallest: proven,
            flaky: found.flaky,
            state_leaks: self.state_leaks(worker, program, found),
            margin: found.margin,
            generator,
        })
    }
}
