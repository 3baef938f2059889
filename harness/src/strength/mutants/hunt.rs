//! Hacking the mutants that no test stops, and confirming each gap.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use hackwood_checker::{Program, Start, Verdict};
use serde::{Deserialize, Serialize};

use super::Scope;
use super::build::Subject;
use super::kill::TestSet;
use crate::judge::{Case, Worker, build_solution};
use crate::problem::fingerprint;
use crate::report::{Failure, Level, SearchKind};
use crate::strength::Strengthening;
use crate::{Error, Judge, Test, Tool, files, pool};

/// A worker keeps a server for each program of a search.
const MOST_AT_ONCE: usize = 24;

/// An input that broke a mutant in a search.
#[derive(Clone, Serialize, Deserialize)]
struct Lead {
    /// In the cache.
    file: PathBuf,
    recipe: Option<String>,
}

/// A legal input on which the solution passes, and the mutant in a build of its own does not.
pub(super) struct Proof {
    pub(super) mutant: Program,
    pub(super) input: Vec<u8>,
    pub(super) answer: Option<Vec<u8>>,
    pub(super) recipe: Option<String>,
    pub(super) verdict: Verdict,
}

/// What is known of one mutant in one scope.
pub(super) enum Fate {
    Killed,
    Undecided,
    Gap(Proof),
}

impl Proof {
    /// The verdict of any program on this input.
    pub(super) fn verdict_of(
        &self,
        worker: &mut Worker,
        program: &Program,
    ) -> Result<Verdict, Error> {
        let problem = &worker.judge.problem;
        let case = Case {
            input: &self.input,
            answer: self.answer.as_deref(),
            rules: &problem.rules,
            limits: problem.limits,
            start: Start::Fresh,
        };
        Ok(worker.settle(program, &case)?.verdict)
    }
}

impl Strengthening<'_> {
    /// The fate of each survivor. `judge` has the scope's spec.
    pub(super) fn hunt(
        &mut self,
        judge: &Judge,
        (subject, survivors): (&Subject, &[usize]),
        (tests, scope): (&TestSet, &Scope),
        time: Duration,
    ) -> Result<Vec<Fate>, Error> {
        let tools = survivors
            .iter()
            .map(|&id| subject.quick(self.machine, id))
            .collect::<Result<Vec<_>, _>>()?;
        let setting = (
            judge.problem.fingerprint([].iter())?,
            &judge.problem.rules,
            self.search.seed,
            self.mutating,
        );
        let keys = Vec::from_iter(survivors.iter().map(|&id| {
            fingerprint::of(&(
                "lead",
                &setting,
                subject.source.with(&subject.source.mutants()[id]),
            ))
        }));
        let recall = |key: &String| {
            self.cache
                .get::<Option<Lead>>(key)
                .map(|(lead, _)| lead)
                .filter(|lead| lead.as_ref().is_none_or(|lead| lead.file.exists()))
        };
        let mut leads = Vec::from_iter(keys.iter().map(recall));

        // Most fall to a small input, and quickly. The rest of the time goes to large ones.
        let end = Instant::now() + time;
        let mut is_searched = true;
        for (kind, share) in [(SearchKind::Stress, 0.2), (SearchKind::Hack, 1.0)] {
            let open = Vec::from_iter((0..leads.len()).filter(|&at| leads[at].is_none()));
            let batches = open.len().div_ceil(MOST_AT_ONCE);
            for (done, batch) in open
                .chunks(open.len().div_ceil(batches.max(1)).max(1))
                .enumerate()
            {
                let time = end.saturating_duration_since(Instant::now()).mul_f64(share)
                    / (batches - done) as u32;
                let tools = Vec::from_iter(batch.iter().map(|&at| tools[at].clone()));
                let Some(failures) =
                    self.search_briefly(judge, &scope.folder, &tools, kind, time)?
                else {
                    is_searched = false;
                    continue;
                };
                for (&at, failure) in batch.iter().zip(failures) {
                    leads[at] = failure
                        .map(|failure| self.keep(&failure).map(Some))
                        .transpose()?;
                }
            }
        }
        for (key, lead) in keys
            .iter()
            .zip(&leads)
            .filter(|(_, lead)| is_searched || lead.is_some())
        {
            self.cache.put(key, &lead.clone().flatten());
        }

        let original = build_solution(self.machine, &judge.problem, &subject.original)?
            .map_err(Error::Setup)?;
        let items = Vec::from_iter(
            survivors
                .iter()
                .copied()
                .zip(leads.into_iter().map(Option::flatten)),
        );
        let machine = self.machine;
        let confirmed = pool::map(
            self.search.jobs,
            &items,
            || judge.worker(),
            |worker, (id, lead)| {
                let Some(lead) = lead else {
                    return Ok(Ok(Fate::Undecided));
                };
                let Ok(mutant) =
                    build_solution(machine, &judge.problem, &subject.alone(machine, *id)?)?
                else {
                    return Ok(Ok(Fate::Undecided));
                };
                if tests.stops(worker, &mutant, &|test| scope.holds(test))? {
                    return Ok(Ok(Fate::Killed));
                }
                let input = files::read_bytes(&lead.file)?;
                let test = Test {
                    rules: judge.problem.rules.clone(),
                    ..Test::new(String::new(), crate::Input::File(lead.file.clone()))
                };
                let answer = match worker.load_answer(&test, &input) {
                    Err(Error::Blamed { .. }) => return Ok(Ok(Fate::Undecided)),
                    other => other?,
                };
                let mut proof = Proof {
                    mutant,
                    input,
                    answer,
                    recipe: lead.recipe.clone(),
                    verdict: Verdict::Accepted,
                };
                proof.verdict = proof.verdict_of(worker, &original)?;
                if proof.verdict != Verdict::Accepted {
                    return Ok(Err(proof));
                }
                proof.verdict = proof.verdict_of(worker, &proof.mutant)?;
                Ok(Ok(if proof.verdict == Verdict::Accepted {
                    Fate::Undecided
                } else {
                    Fate::Gap(proof)
                }))
            },
        )?;
        if let Some(proof) = confirmed
            .iter()
            .filter_map(|one| one.as_ref().err())
            .min_by_key(|proof| proof.input.len())
        {
            let file = self.save(proof)?;
            self.note_of_mutants(
                Level::Warning,
                format!(
                    "{} itself gets {} on {}, which is legal in {}",
                    subject.name,
                    proof.verdict,
                    file.display(),
                    scope.folder
                ),
            );
        }
        Ok(confirmed
            .into_iter()
            .map(|fate| fate.unwrap_or(Fate::Undecided))
            .collect())
    }

    /// None if the search could not be made. A finding then says why.
    fn search_briefly(
        &mut self,
        judge: &Judge,
        folder: &str,
        tools: &[Tool],
        kind: SearchKind,
        time: Duration,
    ) -> Result<Option<Vec<Option<Failure>>>, Error> {
        let mut search = self.search.clone();
        (search.kind, search.budget, search.is_brief) = (kind, Some(time), true);
        if self.package.problem.spec.is_none() {
            search.tests = self.seeds(folder);
        }
        match judge.search(&search, tools, self.listener) {
            Ok(report) if report.interrupted => Err(Error::Interrupted),
            Ok(report) => Ok(Some(
                report
                    .solutions
                    .into_iter()
                    .map(|one| one.failure.filter(|failure| !failure.flaky))
                    .collect(),
            )),
            Err(error @ (Error::Interrupted | Error::Machine(_))) => Err(error),
            Err(error) => {
                let saved = match &error {
                    Error::Blamed {
                        input: Some(input), ..
                    } => {
                        crate::save_input(crate::FAILURES_DIR.as_ref(), "mutant", input, None).ok()
                    }
                    _ => None,
                };
                let (cause, place) = (
                    error.to_string(),
                    saved
                        .map(|file| format!(" on {}", file.display()))
                        .unwrap_or_default(),
                );
                self.note_of_mutants(
                    Level::Unchecked,
                    format!(
                        "a search for gaps in {folder} ended early{place}: {}",
                        cause.lines().next().unwrap_or_default()
                    ),
                );
                Ok(None)
            }
        }
    }

    fn keep(&self, failure: &Failure) -> Result<Lead, Error> {
        let input = files::read_bytes(&failure.input)?;
        let file = self
            .machine
            .cache_dir()
            .join("results")
            .join(format!("gap-{}", files::digest(&[&input])));
        files::write_whole(&file, &input)?;
        Ok(Lead {
            file,
            recipe: failure.recipe.clone(),
        })
    }

    pub(super) fn save(&self, proof: &Proof) -> Result<PathBuf, Error> {
        crate::save_input(
            crate::FAILURES_DIR.as_ref(),
            "mutant",
            &proof.input,
            proof.answer.as_deref(),
        )
    }
}
