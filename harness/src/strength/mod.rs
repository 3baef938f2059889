//! `verify --strengthen` and `--mutants`: finding what the tests let through, and adding tests for it.
//!
//! [`leaks`] names the folders where a new test would help. Each round searches the best one for
//! every submission, [`add`]s the failures, and verifies the package again. [`extremes`] and
//! [`mutants`] look for what no submission shows. All take their legal [`inputs`] from one place.

mod add;
mod extremes;
mod inputs;
mod leaks;
mod mutants;

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use hackwood_checker::Machine;
use hackwood_generator::Spec;

use crate::problem::fingerprint;
use crate::problem::groups::folder_of;
use crate::report::{Addition, Check, Finding, Level, Mutants, ProblemReport, SearchKind};
use crate::verify::ResultCache;
use crate::{Error, Input, Judge, Listener, Package, Search, Test, Verify};

/// One package's part in a run of `verify`.
pub(crate) struct Task<'a> {
    pub(crate) machine: &'a Machine,
    pub(crate) options: &'a Verify,
    pub(crate) cache: &'a ResultCache,
    pub(crate) listener: Listener<'a>,
    /// Whether the mutant with this number belongs to this part of a split run.
    pub(crate) owns: &'a (dyn Fn(usize) -> bool + Sync),
    pub(crate) verify: Verifier<'a>,
}

/// Does what the options ask for, and returns what `verify` then says of the package.
pub(crate) fn strengthen(
    task: Task,
    package: &Package,
    before: ProblemReport,
) -> Result<ProblemReport, Error> {
    let Task {
        machine,
        options,
        cache,
        listener,
        owns,
        verify,
    } = task;
    let Some((seed, budget)) = options.strengthen.or(options.mutants) else {
        return Ok(before);
    };
    let scratch = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
    let mut search = Search::new(SearchKind::Hack, seed);
    (search.jobs, search.remember) = (options.jobs, false);
    (search.budget, search.failures_dir) = (Some(budget), scratch.path().to_owned());
    let mut work = Strengthening {
        machine,
        listener,
        cache,
        owns,
        search,
        mutating: options.mutants.map(|(_, budget)| budget),
        package: package.clone(),
        report: before,
        guessed: BTreeMap::new(),
        searched: HashSet::new(),
        misses: BTreeMap::new(),
        added: Vec::new(),
        verified: 0,
        mutants: None,
        findings: Vec::new(),
    };
    match work.run(options.strengthen.is_some(), verify) {
        // The tests that were added so far stay, so the report must still list them.
        Ok(()) | Err(Error::Interrupted) => {}
        Err(error) => work.note(Level::Error, error.to_string()),
    }
    let mut after = work.report;
    (after.added, after.mutants) = (work.added, work.mutants);
    work.findings.retain(|finding| {
        finding.level != Level::Warning || !after.allowed.contains(&finding.check)
    });
    after.findings.extend(work.findings);
    after.findings.sort_by_key(|finding| finding.level);
    Ok(after)
}

/// Why no test can be added, if that is so.
fn obstacle(machine: &Machine, package: &Package, report: &ProblemReport) -> Option<&'static str> {
    let problem = &package.problem;
    let has_tests = !package.tests.is_empty();
    let reference_fails = has_tests
        && (report.submissions.iter()).any(|row| row.reference && row.as_expected != Some(true));
    let obstacles = [
        (
            package.root.starts_with(machine.cache_dir()),
            "a built-in problem or an archive cannot be changed",
        ),
        (
            !package.is_native(),
            "tests are added only to a package with a problem.yaml; try `hackwood hack`",
        ),
        (
            problem.spec.is_none() && problem.validators.is_empty(),
            "the search needs generators/input.spec, or else an input validator",
        ),
        (
            problem.spec.is_none() && package.lacks_a_validator,
            "an input validator cannot be run, so a new test might be illegal; add generators/input.spec",
        ),
        (
            problem.reference.is_none(),
            "answers need an accepted submission",
        ),
        (
            report.count(Level::Error) > 0 || has_tests && report.cells().next().is_none(),
            "the submissions have to be judged first",
        ),
        (
            reference_fails,
            "the submission that would give the answers is not accepted",
        ),
    ];
    let mut all = obstacles.into_iter();
    all.find_map(|(holds, why)| holds.then_some(why))
}

struct Strengthening<'a> {
    machine: &'a Machine,
    listener: Listener<'a>,
    cache: &'a ResultCache,
    owns: &'a (dyn Fn(usize) -> bool + Sync),
    /// With the budget for one submission.
    search: Search,
    /// The budget for the mutants of one solution, if they are asked for.
    mutating: Option<Duration>,
    /// For each folder, in a package with no spec.
    guessed: BTreeMap<String, Option<Spec>>,
    package: Package,
    /// On the package with the tests that were added so far.
    report: ProblemReport,
    /// A submission's place, with a folder that is done. Or with a hash of the inputs that were
    /// searched in vain, as several folders may take the same ones.
    searched: HashSet<(usize, String)>,
    /// For a submission's place, each search that did not break it.
    misses: BTreeMap<usize, Vec<String>>,
    added: Vec<Addition>,
    /// How many of those the report knows.
    verified: usize,
    mutants: Option<Mutants>,
    findings: Vec<Finding>,
}

type Verifier<'a> = &'a dyn Fn(&Package) -> Result<ProblemReport, Error>;

impl Strengthening<'_> {
    fn note(&mut self, level: Level, text: String) {
        self.keep_finding(Finding::new(level, Check::Strengthen, text));
    }

    fn keep_finding(&mut self, finding: Finding) {
        if !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }

    fn run(&mut self, adds: bool, verify: Verifier) -> Result<(), Error> {
        let obstacle = obstacle(self.machine, &self.package, &self.report).filter(|_| adds);
        if let Some(why) = obstacle {
            self.note(Level::Unchecked, format!("nothing is strengthened: {why}"));
        }
        let adds = adds && obstacle.is_none();
        let has_secret_tests = self
            .package
            .tests
            .iter()
            .any(|test| test.name.starts_with("secret/"));
        if adds && (self.mutating.is_some() || !has_secret_tests) {
            let outcome = self
                .folders()
                .iter()
                .try_for_each(|folder| self.add_extremes(folder));
            self.catch_up(verify).and(outcome)?;
        }
        if adds {
            self.stop_leaks(verify)?;
        }
        let Some(budget) = self.mutating.filter(|_| (0..1024).any(self.owns)) else {
            return Ok(());
        };
        if self.report.count(Level::Error) > 0
            || self.package.unjudgeable.is_some()
            || self.package.tests.is_empty()
        {
            self.keep_finding(Finding::gap(
                Check::Mutants,
                "no mutant is made: the submissions have to be judged first",
            ));
            return Ok(());
        }
        let outcome = self
            .mutate(budget, adds)
            .map(|mutants| self.mutants = Some(mutants));
        self.catch_up(verify).and(outcome)
    }

    fn stop_leaks(&mut self, verify: Verifier) -> Result<(), Error> {
        while let Some((folder, targets)) = self.next_leak() {
            self.hack(&folder, &targets, verify)?;
        }
        for (place, misses) in std::mem::take(&mut self.misses) {
            if self.report.submissions[place].as_expected != Some(true) {
                let (name, tried) = (&self.package.submissions[place].name, misses.join(", and "));
                self.note(Level::Warning, format!("no input was found that stops {name}, after {tried}: it may be right, or need a longer --budget"));
            }
        }
        let rows = self
            .package
            .submissions
            .iter()
            .zip(&self.report.submissions);
        let rivals = rows.enumerate().filter(|(_, (submission, row))| {
            submission.must_pass() && row.as_expected == Some(true) && !row.reference
        });
        let rivals = Vec::from_iter(rivals.map(|(place, _)| place));
        let folder = self.package.group_for_new_tests().to_owned();
        if rivals.is_empty() || obstacle(self.machine, &self.package, &self.report).is_some() {
            return Ok(());
        }
        self.hack(&folder, &rivals, verify)
    }

    /// A folder, and the submissions for which it is the best one that is left.
    fn next_leak(&self) -> Option<(String, Vec<usize>)> {
        if obstacle(self.machine, &self.package, &self.report).is_some() {
            return None;
        }
        let best = self
            .report
            .submissions
            .iter()
            .enumerate()
            .filter_map(|(place, row)| {
                let is_done = |key: String| self.searched.contains(&(place, key));
                let mut folders = leaks::folders(&self.package, &self.report, row).into_iter();
                let folder =
                    folders.find(|&own| !is_done(own.into()) && !is_done(self.inputs_of(own)))?;
                Some((place, folder))
            });
        let best = Vec::from_iter(best);
        let &(_, folder) = best.first()?;
        let targets = best.iter().filter(|(_, own)| *own == folder);
        Some((folder.into(), targets.map(|(place, _)| *place).collect()))
    }

    /// A hash that two folders share if a search in them tries the same inputs.
    fn inputs_of(&self, folder: &str) -> String {
        let (problem, rules) = (&self.package.problem, self.package.folder_rules.get(folder));
        let own_tests = problem.spec.is_none().then_some(folder);
        fingerprint::of(&(problem.group_of(&format!("{folder}/")), rules, own_tests))
    }

    /// Searches one folder's inputs, adds the failures there, and brings the report up to date.
    fn hack(&mut self, folder: &str, targets: &[usize], verify: Verifier) -> Result<(), Error> {
        (self.searched).extend(targets.iter().map(|&place| (place, folder.into())));
        if leaks::gains_points(&self.package, folder) {
            self.note(Level::Unchecked, format!("no test is added to {folder}: each test there has points of its own, so the total would change"));
            return Ok(());
        }
        let outcome = self.search_and_add(folder, targets);
        self.catch_up(verify).and(outcome)
    }

    /// Loads and verifies the package again, if tests were added.
    fn catch_up(&mut self, verify: Verifier) -> Result<(), Error> {
        if std::mem::replace(&mut self.verified, self.added.len()) < self.added.len() {
            // The groups refer to tests by their places, and a group may include the new ones.
            let mut package = Package::inspect(self.machine, &self.package.root)?;
            package.problem.limits = self.package.problem.limits;
            package.time_limit_stated = self.package.time_limit_stated;
            let names = |package: &Package| {
                Vec::from_iter(package.submissions.iter().map(|one| one.name.clone()))
            };
            if names(&package) != names(&self.package) {
                return Err(Error::Setup(
                    "the submissions changed during the search: run it again".into(),
                ));
            }
            (self.report, self.package) = (verify(&package)?, package);
        }
        Ok(())
    }

    /// With no spec, the package's own generators and tests come first, and then a guessed spec.
    fn search_and_add(&mut self, folder: &str, targets: &[usize]) -> Result<(), Error> {
        let (judge, mut left) = (self.plain_judge(folder)?, targets.to_vec());
        let has_spec = judge.problem.spec.is_some();
        let sources = if has_spec {
            Vec::new()
        } else {
            self.sources(folder)
        };
        let has_generators = sources
            .iter()
            .any(|test| matches!(test.input, Input::Generated(_)));
        if has_spec || has_generators || !sources.is_empty() && self.package.has_subtask_folders() {
            left = self.search_with(&judge, folder, targets, sources)?;
        }
        if has_spec || left.is_empty() {
            return Ok(());
        }
        if let Some(judge) = self.judge_with_spec(folder)? {
            self.search_with(&judge, folder, &left, self.seeds(folder))?;
        }
        Ok(())
    }

    /// Returns the targets that were not broken.
    fn search_with(
        &mut self,
        judge: &Judge,
        folder: &str,
        targets: &[usize],
        tests: Vec<Test>,
    ) -> Result<Vec<usize>, Error> {
        let mut search = Search {
            tests,
            ..self.search.clone()
        };
        search.budget = search
            .budget
            .map(|each| each.saturating_mul(targets.len() as u32));
        let mut left = Vec::new();
        let tools = targets
            .iter()
            .map(|&place| self.package.submissions[place].tool.clone());
        let report = judge.search(&search, &Vec::from_iter(tools), self.listener)?;
        if report.interrupted {
            return Err(Error::Interrupted);
        }
        for (&place, result) in targets.iter().zip(report.solutions) {
            let submission = &self.package.submissions[place];
            let (name, must_pass) = (submission.name.clone(), submission.must_pass());
            match result.failure {
                Some(failure) if failure.flaky => self.note(
                    Level::Warning,
                    format!("{name} fails only now and then, so no test is added for it"),
                ),
                Some(failure) => {
                    self.add(judge, folder, &name, &failure)?;
                    if must_pass {
                        self.note(Level::Warning, format!("{name} was broken with the reference's answer; if the reference is at fault, mend it and remove the new test"));
                    }
                }
                None => {
                    left.push(place);
                    self.searched.insert((place, self.inputs_of(folder)));
                    let group = judge
                        .problem
                        .group()
                        .map(|group| format!("in the group {group}: "));
                    let tried = report
                        .coverage
                        .trim_start_matches(&group.unwrap_or_default());
                    let there = match folder {
                        "secret" => String::new(),
                        _ => format!(" for {folder}"),
                    };
                    self.misses
                        .entry(place)
                        .or_default()
                        .push(format!("{tried}{there}"));
                }
            }
        }
        Ok(left)
    }

    /// What a search starts from if there is no spec: the folder's generators, and the tests of other
    /// folders. The validators keep those that are legal here, if they know the folder's bounds.
    fn sources(&self, folder: &str) -> Vec<Test> {
        let is_generated = |test: &Test| matches!(test.input, Input::Generated(_));
        let is_own = |test: &Test| folder_of(&test.name) == folder;
        let has_own = (self.package.tests.iter()).any(|test| is_own(test) && is_generated(test));
        let takes_others = !leaks::has_unknown_bounds(&self.package, folder);
        let wanted = self.package.tests.iter().filter(|test| match is_own(test) {
            true => is_generated(test),
            false => takes_others && test.original.is_none() && !(has_own && is_generated(test)),
        });
        wanted
            .map(|test| self.package.moved_to(folder, test))
            .collect()
    }
}
