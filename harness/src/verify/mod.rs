//! `verify`: whether a package is what it says it is.
//!
//! The facts are gathered first: [`survey`] looks at each test, [`programs`] at the generators and
//! the checker, and [`matrix`] runs the submissions. [`conclude`] and [`weakness`] then work on
//! the report alone, which is what lets the parts of a split run be merged.

mod cache;
mod conclude;
mod history;
mod matrix;
mod programs;
mod survey;
mod verification;
mod weakness;
mod window;

use std::time::Duration;

use hackwood_checker::Machine;

use self::cache::ResultCache;
pub(crate) use self::conclude::conclude;
use self::verification::Verification;
use crate::report::{Check, Finding, Level, ProblemReport, SubmissionReport};
use crate::strength::strengthen;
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
    /// Show the input and outputs of a submission that breaks its rules, at the cost of one more run.
    pub evidence: bool,
}

impl Default for Verify {
    fn default() -> Verify {
        Verify {
            jobs: 1,
            shard: Shard::WHOLE,
            fresh: false,
            strengthen: None,
            evidence: false,
        }
    }
}

impl Verify {
    /// Verifies a package. `position` is its place among the problems of a split run.
    ///
    /// What is wrong with the package is in the report. An `Err` is Ctrl-C, or a fault that leaves
    /// nothing to report; the results up to then are kept for the next run.
    pub fn run(
        &self,
        machine: &Machine,
        package: &Package,
        position: usize,
        listener: Listener,
    ) -> Result<ProblemReport, Error> {
        let place = std::fs::canonicalize(&package.root).map_err(Error::file(&package.root))?;
        let key = files::digest(&[
            place.as_os_str().as_encoded_bytes(),
            self.shard.to_string().as_bytes(),
        ]);
        let store = machine.cache_dir().join("results");
        let cache = ResultCache::open(store.join(format!("verify-{key}")), self.fresh);
        let once = |package: &Package| self.once(machine, package, position, &cache, listener);

        let report = once(package).and_then(|report| match self.strengthen {
            Some(search) => strengthen(machine, package, report, search, self.jobs, listener, once),
            None => Ok(report),
        });
        cache.save(report.is_ok())?;
        let mut report = report?;
        report.changes = history::update(&store.join(format!("verdicts-{key}")), &report)?;
        Ok(report)
    }

    fn once(
        &self,
        machine: &Machine,
        package: &Package,
        position: usize,
        cache: &ResultCache,
        listener: Listener,
    ) -> Result<ProblemReport, Error> {
        let mut report = blank_report(package)?;
        // An inferred limit depends on every test, so such a problem goes whole to one part.
        let owns = |index: usize| {
            self.shard
                .owns((position + if package.time_limit_stated { index } else { 0 }) as u64)
        };
        let owned: Vec<usize> = (0..package.tests.len())
            .filter(|&index| owns(index))
            .collect();
        if !owned.is_empty() {
            let work = Verification::new(machine, package, &owned, cache, self.jobs, listener)?;
            let surveys = survey::run(&work)?;
            if work.can_judge()? {
                matrix::run(&work, &surveys, self.evidence, &mut report)?;
                programs::answers(&work, &surveys)?;
                programs::checker(&work, &surveys)?;
            }
            if owns(0) {
                programs::self_tests(&work)?;
            }
            programs::generators(&work, &surveys)?;
            report.tests = surveys.into_iter().map(|survey| survey.facts).collect();
            report.findings.extend(work.into_findings());
        }
        conclude(&mut report);
        Ok(report)
    }
}

/// The report before anything has run.
fn blank_report(package: &Package) -> Result<ProblemReport, Error> {
    let gaps = package.unjudgeable.iter().chain(&package.gaps);
    let mut findings = Vec::from_iter(gaps.map(|text| Finding::gap(Check::Package, text)));
    let mut note = |level, text: &str| findings.push(Finding::new(level, Check::Package, text));
    for text in &package.unchecked {
        note(Level::Unchecked, text);
    }
    for text in &package.oddities {
        note(Level::Warning, text);
    }
    if package.tests.is_empty() {
        note(Level::Fault, "the package has no tests");
    }
    if !package.holds_submissions {
        note(
            Level::Unchecked,
            "a plain folder of tests has no submissions to run",
        );
    } else if !package
        .submissions
        .iter()
        .any(|submission| submission.must_pass())
    {
        note(Level::Fault, "the package has no accepted submission");
    }
    if package.problem.spec.is_none() {
        let also = if package.problem.validators.is_empty() {
            "the inputs' format, "
        } else {
            ""
        };
        note(
            Level::Unchecked,
            &format!("{also}bounds and tree shapes: there is no generators/input.spec"),
        );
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
        submissions: rows.collect(),
        findings,
        ..ProblemReport::default()
    })
}
