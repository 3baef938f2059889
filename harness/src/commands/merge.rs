//! Joining the results of a run that was split with `--shard`.

use std::path::{Path, PathBuf};

use hackwood_checker::Verdict;
use serde::Deserialize;
use serde_json::Value;

use crate::report::{
    Costly, FORMAT, Mutants, ProblemReport, SearchReport, SolutionReport, VerifyReport,
};
use crate::{Error, Shard, files, verify};

/// The result of all parts together.
#[expect(
    clippy::large_enum_variant,
    reason = "a box would change the released type"
)]
pub enum Merged {
    /// Of `verify`.
    Verify(VerifyReport),
    /// Of `stress` or `hack`.
    Search(SearchReport),
}

/// What every part says of itself.
#[derive(Deserialize)]
struct Label {
    format: u32,
    command: String,
    shard: Option<Shard>,
    interrupted: bool,
}

struct Part<'a> {
    path: &'a Path,
    command: String,
    shard: Shard,
    json: Value,
}

/// Joins the parts in these JSON files. A part that is missing, repeated, unfinished or from
/// another run is an error.
pub fn merge(paths: &[PathBuf]) -> Result<Merged, Error> {
    let mut parts = paths
        .iter()
        .map(|path| Part::read(path))
        .collect::<Result<Vec<_>, _>>()?;
    let first = parts
        .first()
        .ok_or_else(|| Error::Setup("there is nothing to merge".into()))?;
    for part in &parts {
        part.belongs_with(
            first,
            [
                ("command", part.command == first.command),
                ("number of parts", part.shard.parts() == first.shard.parts()),
            ],
        )?;
    }
    let count = first.shard.parts();
    parts.sort_by_key(|part| part.shard.part());
    if let Some([one, other]) = parts
        .array_windows()
        .find(|[one, other]| one.shard == other.shard)
    {
        return Err(other.refuse(format!(
            "part {} is here again, after {}",
            one.shard,
            one.path.display()
        )));
    }
    let is_absent = |k: &u32| {
        parts
            .binary_search_by_key(k, |part| part.shard.part())
            .is_err()
    };
    let missing: Vec<_> = (1..=count)
        .filter(is_absent)
        .take(20)
        .map(|k| format!("{k}/{count}"))
        .collect();
    if !missing.is_empty() {
        return Err(Error::Setup(format!(
            "only {} of {count} parts are here; missing: {}",
            parts.len(),
            missing.join(", ")
        )));
    }
    match parts[0].command.as_str() {
        "verify" => verifications(&parts).map(Merged::Verify),
        _ => searches(&parts).map(Merged::Search),
    }
}

impl<'a> Part<'a> {
    fn read(path: &'a Path) -> Result<Part<'a>, Error> {
        let refuse = |cause: String| Error::malformed(path, cause);
        let foreign = |cause| {
            refuse(format!(
                "this is not what verify, stress or hack print with --json ({cause})"
            ))
        };
        let json: Value = serde_json::from_slice(&files::read_text(path)?).map_err(foreign)?;
        if let Some(error) = json["error"].as_str() {
            return Err(refuse(format!("this part failed: {error}")));
        }
        let label = Label::deserialize(&json).map_err(foreign)?;
        if label.format != FORMAT {
            return Err(refuse(format!(
                "it has format {}, and this version reads format {FORMAT}",
                label.format
            )));
        }
        let shard = label
            .shard
            .ok_or_else(|| refuse("it was not run with --shard".into()))?;
        if label.interrupted {
            return Err(refuse(format!(
                "part {shard} was interrupted; run it again"
            )));
        }
        Ok(Part {
            path,
            command: label.command,
            shard,
            json,
        })
    }

    fn refuse(&self, cause: String) -> Error {
        Error::malformed(self.path, cause)
    }

    fn report<T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        T::deserialize(&self.json)
            .map_err(|cause| self.refuse(format!("the result is damaged: {cause}")))
    }

    /// Each aspect comes with whether the two parts agree on it.
    fn belongs_with<'b>(
        &self,
        first: &Part,
        aspects: impl IntoIterator<Item = (&'b str, bool)>,
    ) -> Result<(), Error> {
        match aspects.into_iter().find(|(_, same)| !same) {
            Some((aspect, _)) => Err(self.refuse(format!(
                "it is from another run than {}: the {aspect} differs",
                first.path.display()
            ))),
            None => Ok(()),
        }
    }
}

fn verifications(parts: &[Part]) -> Result<VerifyReport, Error> {
    let names = |problems: &[ProblemReport]| {
        problems
            .iter()
            .map(|problem| problem.name.clone())
            .collect::<Vec<_>>()
    };
    let mut problems = parts[0].report::<VerifyReport>()?.problems;
    for part in &parts[1..] {
        let more = part.report::<VerifyReport>()?.problems;
        part.belongs_with(
            &parts[0],
            [("list of problems", names(&more) == names(&problems))],
        )?;
        for (all, own) in problems.iter_mut().zip(more) {
            // A problem that did not load has no fingerprint, and only its error to show.
            if all.fingerprint.is_empty() || own.fingerprint.is_empty() {
                all.findings.extend(own.findings);
                continue;
            }
            part.belongs_with(
                &parts[0],
                [(
                    format!("content of {}", all.name).as_str(),
                    all.fingerprint == own.fingerprint,
                )],
            )?;
            absorb(all, own);
        }
    }
    for problem in &mut problems {
        put_in_order(problem);
        let complete = problem
            .tests
            .iter()
            .map(|test| test.index)
            .eq(0..problem.test_count);
        if !complete && problem.count(crate::report::Level::Error) == 0 {
            return Err(Error::Setup(format!(
                "the parts do not hold each test of {} once",
                problem.name
            )));
        }
        let lack = problem.mutants.as_ref().and_then(Mutants::lack);
        problem
            .findings
            .extend(lack.filter(|lack| !problem.findings.contains(lack)));
        verify::conclude(problem);
    }
    Ok(VerifyReport::new(problems, None, false))
}

fn absorb(all: &mut ProblemReport, part: ProblemReport) {
    if part.time_limit_inferred {
        (all.time_limit_ms, all.time_limit_inferred) = (part.time_limit_ms, true);
    }
    for (row, own) in all.submissions.iter_mut().zip(part.submissions) {
        row.results.resize(all.tests.len(), None);
        row.results.extend(own.results);
        row.surprise = row.surprise.take().or(own.surprise);
        row.compile_log = row.compile_log.take().or(own.compile_log);
    }
    all.tests.extend(part.tests);
    if let Some(mutants) = part.mutants {
        all.mutants.get_or_insert_default().absorb(mutants);
    }
    all.findings.extend(part.findings);
    // A part's verdict over all tests is over its own only.
    all.changes.extend(part.changes);
    all.changes.retain(|change| change.test.is_some());
}

fn put_in_order(problem: &mut ProblemReport) {
    let mut order: Vec<usize> = (0..problem.tests.len()).collect();
    order.sort_by_key(|&column| problem.tests[column].index);
    for row in &mut problem.submissions {
        row.results = order
            .iter()
            .map(|&column| row.results.get_mut(column).and_then(Option::take))
            .collect();
    }
    problem.tests.sort_by_key(|test| test.index);
}

fn searches(parts: &[Part]) -> Result<SearchReport, Error> {
    let mut all: SearchReport = parts[0].report()?;
    all.coverage = format!("part {}: {}", parts[0].shard, all.coverage);
    for part in &parts[1..] {
        let own: SearchReport = part.report()?;
        let aspects = [
            ("seed", own.seed == all.seed),
            ("time limit", own.time_limit_ms == all.time_limit_ms),
            ("memory limit", own.memory_limit_kib == all.memory_limit_kib),
            (
                "number of solutions",
                own.solutions.len() == all.solutions.len(),
            ),
            ("problem or solution", own.fingerprint == all.fingerprint),
        ];
        part.belongs_with(&parts[0], aspects)?;
        all.runs = all.runs.saturating_add(own.runs);
        all.cases = all.cases.saturating_add(own.cases);
        all.seconds = all.seconds.max(own.seconds);
        all.coverage += &format!("; part {}: {}", part.shard, own.coverage);
        for warning in own.warnings {
            if !all.warnings.contains(&warning) {
                all.warnings.push(warning);
            }
        }
        all.inconclusive |= own.inconclusive;
        all.disagreements.extend(own.disagreements);
        all.solutions
            .iter_mut()
            .zip(own.solutions)
            .for_each(|(best, own)| keep_the_worse(best, own));
    }
    all.sum_up();
    all.shard = None;
    Ok(all)
}

/// The smallest failure, or else a compile error, or else the costliest runs.
fn keep_the_worse(kept: &mut SolutionReport, other: SolutionReport) {
    let rank = |solution: &SolutionReport| {
        let tokens = solution
            .failure
            .as_ref()
            .map_or(u64::MAX, |failure| failure.tokens);
        (tokens, solution.verdict == Verdict::Accepted)
    };
    if rank(&other) < rank(kept) {
        *kept = other;
    } else if kept.verdict == Verdict::Accepted {
        let cost = |costly: &Option<Costly>| {
            costly
                .as_ref()
                .map(|costly| (costly.outcome.cpu_ms, costly.outcome.memory_kib))
                .unzip()
        };
        kept.undefined = kept.undefined.take().or(other.undefined);
        if cost(&other.slowest).0 > cost(&kept.slowest).0 {
            (kept.slowest, kept.growth) = (other.slowest, other.growth);
        }
        if cost(&other.hungriest).1 > cost(&kept.hungriest).1 {
            kept.hungriest = other.hungriest;
        }
    }
}
