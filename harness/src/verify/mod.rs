//! `verify`: whether a package is what it says it is.
//!
//! The facts are gathered first: [`survey`] looks at each test, [`programs`] at the generators and
//! the checker, and [`matrix`] runs the submissions. [`conclude`] and [`weakness`] then work on
//! the report alone, which is what lets the parts of a split run be merged.

mod answer_validators;
mod builds;
mod cache;
mod conclude;
mod grader;
mod history;
mod laxness;
mod matrix;
mod pins;
mod programs;
mod scores;
mod survey;
mod verification;
mod weakness;
mod window;

use std::time::Duration;

use hackwood_checker::{Machine, interrupted};

pub(crate) use self::cache::ResultCache;
pub(crate) use self::conclude::conclude;
use self::history::History;
use self::verification::Verification;
use crate::report::{Check, Finding, Level, ProblemReport, SubmissionReport};
use crate::strength::{Task, strengthen};
use crate::{Error, Listener, Package, Shard, files};

/// How to verify.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verify {
    /// How many programs run at a time.
    pub jobs: usize,
    /// The part of the work to do.
    pub shard: Shard,
    /// Run everything, even where an earlier result stands.
    pub fresh: bool,
    /// Add tests that stop the submissions that should fail and do not: the search's seed, and its
    /// time for each submission.
    pub strengthen: Option<(u64, Duration)>,
    /// Run mutants of the accepted submissions, and hack those that pass: the search's seed, and the time
    /// for each submission. With `strengthen`, the extremes are added first, and each gap gets a test.
    pub mutants: Option<(u64, Duration)>,
    /// Show the input and outputs of a submission that breaks its rules, at the cost of one more run.
    pub evidence: bool,
    /// Leave out a submission's other tests once its result is decided. A part of a split run never
    /// does.
    pub stops_early: bool,
}

impl Default for Verify {
    fn default() -> Verify {
        Verify {
            jobs: 1,
            shard: Shard::WHOLE,
            fresh: false,
            strengthen: None,
            mutants: None,
            evidence: false,
            stops_early: false,
        }
    }
}

impl Verify {
    /// Verifies a package. `position` is its place among the problems of a split run.
    ///
    /// What is wrong with the package is in the report. After Ctrl-C that is incomplete, and holds
    /// what is known. An `Err` leaves nothing to report. The results are always kept for the next run.
    pub fn run(
        &self,
        machine: &Machine,
        package: &Package,
        position: usize,
        listener: Listener,
    ) -> Result<ProblemReport, Error> {
        let place = dunce::canonicalize(&package.root).map_err(Error::file(&package.root))?;
        let place = place.as_os_str().as_encoded_bytes();
        let store = machine.cache_dir().join("results");
        let cache = store.join(format!("verify-{}", files::digest(&[place])));
        let cache = ResultCache::open(cache, self.fresh);
        // A shard has verdicts on its own tests only.
        let key = files::digest(&[place, self.shard.to_string().as_bytes()]);
        let history = History::open(store.join(format!("verdicts-{key}")));
        let once =
            |package: &Package| self.once(machine, package, position, (&cache, &history), listener);

        let owns = |index| self.owns(package, position, index);
        let task = Task {
            machine,
            options: self,
            cache: &cache,
            listener,
            owns: &owns,
            verify: &once,
        };
        let report = once(package).and_then(|report| match interrupted() {
            true => Ok(report),
            false => strengthen(task, package, report),
        });
        cache.save(report.is_ok() && !interrupted())?;
        let mut report = report?;
        report.changes = history.update(&report)?;
        Ok(report)
    }

    /// Whether the test or mutant with this number belongs to this part.
    fn owns(&self, package: &Package, position: usize, index: usize) -> bool {
        // An inferred limit and a grader need every test, so such a problem goes whole to one part.
        let splits = package.time_limit_stated && package.grader.is_none();
        self.shard
            .owns((position + if splits { index } else { 0 }) as u64)
    }

    fn once(
        &self,
        machine: &Machine,
        package: &Package,
        position: usize,
        (cache, history): (&ResultCache, &History),
        listener: Listener,
    ) -> Result<ProblemReport, Error> {
        let mut report = blank_report(package)?;
        let owns = |index| self.owns(package, position, index);
        let owned: Vec<usize> = (0..package.tests.len())
            .filter(|&index| owns(index))
            .collect();
        if !owned.is_empty() {
            let work = Verification::new(machine, package, &owned, cache, self.jobs, listener)?;
            match self.stages(&work, owns(0), history, &mut report) {
                Err(Error::Interrupted) => {
                    work.add([Finding::gap(Check::Package, "Ctrl-C ended the run")])
                }
                other => other?,
            }
            report.findings.extend(work.into_findings());
        }
        conclude(&mut report);
        Ok(report)
    }

    fn stages(
        &self,
        work: &Verification,
        is_first_part: bool,
        history: &History,
        report: &mut ProblemReport,
    ) -> Result<(), Error> {
        let surveys = survey::run(work)?;
        report.tests = surveys.iter().map(|survey| survey.facts.clone()).collect();
        if work.can_judge()? {
            matrix::run(work, &surveys, self, history, report)?;
            grader::run(work, report)?;
            programs::answers(work, &surveys)?;
            programs::checker(work, &surveys)?;
        }
        laxness::run(work, &surveys)?;
        answer_validators::run(work, &surveys)?;
        if is_first_part {
            programs::self_tests(work)?;
        }
        pins::compare(work, &surveys)?;
        programs::generators(work, &surveys)
    }
}

/// The report before anything has run.
fn blank_report(package: &Package) -> Result<ProblemReport, Error> {
    let gaps = package.unjudgeable.iter().chain(&package.gaps);
    let mut findings = Vec::from_iter(gaps.map(|text| Finding::gap(Check::Package, text)));
    if !package.holds_submissions {
        let text = "a plain folder of tests has no submissions to run";
        findings.push(Finding::gap(Check::Package, text));
    }
    let mut note = |level, text: &str| findings.push(Finding::new(level, Check::Package, text));
    for text in &package.unchecked {
        note(Level::Unchecked, text);
    }
    for text in &package.oddities {
        note(Level::Warning, text);
    }
    let is_judgeable = package.unjudgeable.is_none();
    if is_judgeable && package.tests.is_empty() {
        note(Level::Fault, "the package has no tests");
    }
    if is_judgeable
        && package.holds_submissions
        && !package.submissions.iter().any(|one| one.must_pass())
    {
        note(Level::Fault, "the package has no accepted submission");
    }
    let (spec, validators) = (&package.problem.spec, &package.problem.validators);
    let is_validated = spec.is_some() || !validators.is_empty() || package.lacks_a_validator;
    if package.holds_submissions && !is_validated {
        let text = "the package has no input validator and no spec, so any input counts as legal";
        findings.push(Finding::new(Level::Warning, Check::Input, text));
    }
    let rows = package
        .submissions
        .iter()
        .map(|submission| SubmissionReport {
            name: hackwood_checker::printable(submission.name.as_bytes()),
            rules: submission.rules.clone(),
            reference: package.is_reference(submission),
            ..SubmissionReport::default()
        });
    Ok(ProblemReport {
        name: hackwood_checker::printable(package.problem.name.as_bytes()),
        fingerprint: package.fingerprint()?,
        time_limit_ms: package.problem.limits.time.as_millis() as u64,
        memory_limit_kib: package.problem.limits.memory.0 / 1024,
        margins: package.margins,
        allowed: package.allowed.clone(),
        test_count: package.tests.len(),
        lacks_tests: package.lacks_tests,
        scoring: package.scoring.clone(),
        submissions: rows.collect(),
        findings,
        ..ProblemReport::default()
    })
}
