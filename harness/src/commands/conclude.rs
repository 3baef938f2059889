//! From the end of a search to its report.

use hackwood_checker::{Verdict, interrupted, printable};

use crate::failure::{Divergence, Saver};
use crate::judge::{Caveats, Worker};
use crate::pool::locked;
use crate::report::{Disagreement, Excerpt, FORMAT, SearchReport, SolutionReport};
use crate::search::{Discoveries, Record, SearchKind, Searched, Setup};
use crate::{Error, Problem};

/// The work after a search, and what it has to say so far.
pub(super) struct Conclusion<'a> {
    pub(super) setup: &'a Setup<'a>,
    pub(super) caveats: Caveats,
    /// What went wrong while a failure was dealt with. The failure is still reported.
    pub(super) error: Option<String>,
    /// How many pieces of work share the time that is left.
    pub(super) pending: u32,
}

pub(super) fn conclude(
    setup: &Setup,
    searched: Searched,
    found: Discoveries,
) -> Result<SearchReport, Error> {
    let Setup {
        judge,
        search,
        targets,
        ..
    } = setup;
    let records: Vec<Record> = (0..targets.len())
        .map(|place| found.findings.take(place))
        .collect();
    let divergences = found.divergences.take();
    let findings = records
        .iter()
        .filter(|record| record.failure.is_some() || record.undefined.is_some());
    let pending = (findings.count() + divergences.len()) as u32;
    let mut work = Conclusion {
        setup,
        caveats: Caveats::default(),
        error: None,
        pending,
    };
    let mut worker = judge.worker()?;

    let mut solutions: Vec<_> = targets
        .iter()
        .map(|target| {
            let log = target
                .built
                .as_ref()
                .err()
                .map(|log| printable(log.as_bytes()));
            SolutionReport::new(target.tool.source.to_string(), log)
        })
        .collect();
    // Failures come first, as they are what the time is needed for most.
    let broken = records.iter().enumerate().filter_map(|(place, record)| {
        Some((
            place,
            targets[place].built.as_ref().ok()?,
            record.failure.as_ref()?,
        ))
    });
    for (order, (place, program, finding)) in broken.enumerate() {
        let failure = work.finish(&mut worker, &targets[place], program, finding, order == 0)?;
        let printed_nothing = failure.evidence.actual.bytes == 0;
        judge
            .file_hint(&targets[place].tool, printed_nothing)
            .into_iter()
            .for_each(|hint| work.caveats.warn(hint));
        solutions[place].verdict = failure.outcome.verdict;
        solutions[place].failure = Some(failure);
    }
    let survivors: Vec<usize> = (0..targets.len())
        .filter(|&place| solutions[place].verdict == Verdict::Accepted)
        .collect();
    for &place in &survivors {
        let Record {
            unconfirmed,
            undefined,
            ..
        } = &records[place];
        if records[place].cut_short {
            let name = &targets[place].tool.source;
            work.caveats.undermine(format!("the time ran out during a long run of {name}, which may have been a TLE: raise --budget"));
        }
        if let Some(suspicion) = unconfirmed {
            work.keep_unconfirmed(&targets[place], suspicion);
        }
        solutions[place].checked_runs = locked(&found.checked_runs[place]).passes;
        work.add_unreached_lines(&mut worker, place, &searched.corpus, &mut solutions[place]);
        if let Some(finding) = undefined {
            solutions[place].undefined =
                Some(work.finish_undefined(&mut worker, &targets[place], finding)?);
        }
    }
    let mut disagreements = Vec::new();
    for divergence in divergences {
        disagreements.extend(work.disagreement(&mut worker, divergence)?);
    }
    if search.kind == SearchKind::Hack && !search.is_brief {
        for (done, &place) in survivors.iter().enumerate() {
            let sharing = (survivors.len() - done) as u32;
            work.profile(
                &mut worker,
                place,
                &searched.corpus,
                sharing,
                &mut solutions[place],
            )?;
            let report = &solutions[place];
            let mut outcomes = report
                .slowest
                .iter()
                .chain(&report.hungriest)
                .map(|costly| &costly.outcome);
            if let Some(outcome) = outcomes.find(|outcome| outcome.verdict != Verdict::Accepted) {
                let (name, verdict) = (&report.solution, outcome.verdict);
                work.caveats.undermine(format!("{name} passed its costliest input in the search, and got {verdict} when that was measured again: it is on the edge of a limit, or flaky"));
            }
        }
    }

    let first = solutions
        .iter()
        .find_map(|solution| solution.failure.as_ref());
    match locked(&found.reference_fault).take() {
        Some(error) if search.kind == SearchKind::Hack && first.is_none() && !interrupted() => {
            return Err(error);
        }
        Some(error) => work.caveats.warn(format!(
            "on a large input, {}",
            error.to_string().lines().next().unwrap_or_default()
        )),
        None => {}
    }
    if !survivors.is_empty() && !search.is_brief {
        match work.review_passes(&survivors, &searched, &found) {
            // Another solution's failure is real, and must not be lost.
            Err(error) if first.is_some() || interrupted() => {
                work.caveats.undermine(error.to_string())
            }
            other => other?,
        }
    }

    let tools = targets.iter().map(|target| &target.tool);
    let limits = judge.problem.limits;
    let mut report = SearchReport {
        format: FORMAT,
        command: search.kind,
        verdict: Verdict::Accepted,
        input: None,
        runs: searched.tally.runs(),
        cases: searched.tally.cases(),
        seconds: searched.time.as_secs_f64(),
        seed: search.seed,
        shard: search.shard,
        fingerprint: search
            .shard
            .map(|_| judge.problem.fingerprint(tools))
            .transpose()?,
        group: judge.problem.group().map(Into::into),
        time_limit_ms: limits.time.as_millis() as u64,
        memory_limit_kib: limits.memory.0 / 1024,
        inferred_spec: None,
        coverage: coverage(&judge.problem, searched.coverage),
        warnings: work.caveats.warnings,
        inconclusive: work.caveats.inconclusive,
        error: work.error,
        solutions,
        disagreements,
        interrupted: interrupted(),
    };
    report.sum_up();
    Ok(report)
}

/// What was tried, with the limits that hold for all of it.
fn coverage(problem: &Problem, mut tried: String) -> String {
    if let Some(group) = problem.group() {
        tried = format!("in the group {group}: {tried}");
    }
    if problem.skips_answers() {
        tried += &format!("; but none whose answer is {}", problem.describe_skipped());
    }
    tried
}

impl<'a> Conclusion<'a> {
    pub(super) fn saver(&self) -> Saver<'a> {
        Saver {
            folder: &self.setup.search.failures_dir,
            cache: self.setup.judge.machine.cache_dir(),
        }
    }

    /// Says why the passes of these solutions may mean less than they seem to. It is an error if
    /// they mean nothing.
    fn review_passes(
        &mut self,
        survivors: &[usize],
        searched: &Searched,
        found: &Discoveries,
    ) -> Result<(), Error> {
        let Setup {
            judge,
            search,
            targets,
            generators,
            ..
        } = self.setup;
        let (problem, caveats) = (&judge.problem, &mut self.caveats);
        caveats.absorb(&searched.caveats);
        let is_compared = problem.has_judging_program();
        if problem.reference.is_none() && !is_compared {
            let but = if search.tests.is_empty() || search.kind == SearchKind::Shrink {
                ""
            } else {
                ", except on stored tests"
            };
            caveats.warn(format!("with no --ref or --checker, answers are not checked{but}: only crashes and limits are"));
        }
        for &place in survivors
            .iter()
            .filter(|&&place| !searched.tally.has_run(place))
        {
            caveats.undermine(format!(
                "{} never ran: raise --budget or --runs",
                targets[place].tool.source
            ));
        }
        if search.kind == SearchKind::Shrink {
            return Ok(());
        }
        if problem.spec.is_none() && generators.is_empty() {
            caveats.warn(
                "only stored tests were tried: describe the input with --spec, or give --gen"
                    .into(),
            );
        }
        if let (Some(reference), [only], false) = (&judge.reference, &targets[..], is_compared)
            && let Ok(program) = &only.built
            && reference.program(&judge.machine)?.fingerprint() == program.fingerprint()
        {
            caveats.undermine("the solution and the reference are the same program, so their answers cannot differ: name another with --ref".into());
        }
        if problem.skips_answers() && searched.tally.has_unanswered() {
            caveats.warn("with --skip-answer, an input that the reference cannot finish is not known to be legal, so not even crashes and limits were checked on those: name a faster reference".into());
        }
        locked(&found.reach).review(search.max_value, caveats);
        let tools: Vec<_> = survivors
            .iter()
            .map(|&place| &targets[place].tool)
            .collect();
        found.controls.conclude(judge, &tools, caveats)
    }

    /// Shrinks and saves the input, if fresh runs split the solutions on it in the same way.
    fn disagreement(
        &mut self,
        worker: &mut Worker,
        divergence: Divergence,
    ) -> Result<Option<Disagreement>, Error> {
        let targets = &self.setup.targets;
        worker.allow(self.setup.budget.left() / self.pending.max(1));
        self.pending -= 1;
        let programs: Vec<_> = targets.iter().map(|target| &target.built).collect();
        let Some(Divergence { input, camps }) = divergence.minimize(worker, &programs)? else {
            return Ok(None);
        };
        let names = |members: &[usize]| {
            members
                .iter()
                .map(|&place| targets[place].tool.source.to_string())
                .collect()
        };
        Ok(Some(Disagreement {
            input: self
                .saver()
                .save("disagreement", &input.bytes, None, &mut self.caveats),
            text: Excerpt::start(&input.bytes),
            camps: camps
                .iter()
                .map(|camp| (names(&camp.members), Excerpt::start(&camp.output)))
                .collect(),
        }))
    }
}
