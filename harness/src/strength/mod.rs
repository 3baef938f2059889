//! `verify --strengthen`: hacking the submissions that no test stops, and adding what is found.

use std::path::Path;
use std::time::Duration;

use hackwood_checker::{Machine, Verdict};

use crate::Submission;
use crate::formats::kattis::{PLAN, is_plain_name};
use crate::report::{
    Addition, Check, Failure, Finding, Level, ProblemReport, SearchKind, SubmissionReport,
};
use crate::{Error, Input, Judge, Listener, Order, Package, Search, Test, files};

/// A larger input is added as a line of the plan, if one can stand for it.
const LARGEST_STORED: usize = 64 << 10;

/// Adds tests, and returns what `verify` then says of the package.
pub(crate) fn strengthen(
    machine: &Machine,
    package: &Package,
    before: ProblemReport,
    (seed, budget): (u64, Duration),
    jobs: usize,
    listener: Listener,
    verify: impl Fn(&Package) -> Result<ProblemReport, Error>,
) -> Result<ProblemReport, Error> {
    let mut work = Strengthening {
        package: package.clone(),
        known: before
            .tests
            .iter()
            .map(|test| test.input_hash.clone())
            .collect(),
        added: Vec::new(),
        findings: Vec::new(),
    };
    if let Some(why) = obstacle(machine, package, &before) {
        work.note(Level::Unchecked, format!("nothing is strengthened: {why}"));
    } else {
        let scratch = tempfile::tempdir().map_err(Error::file(&std::env::temp_dir()))?;
        let mut problem = package.problem.clone();
        problem.limits.time = Duration::from_millis(before.time_limit_ms);
        let judge = Judge::new(machine, problem);
        let mut search = Search::new(SearchKind::Hack, seed);
        (search.jobs, search.remember, search.failures_dir) =
            (jobs, false, scratch.path().to_owned());

        let rows = || package.submissions.iter().zip(&before.submissions);
        let weak = rows().filter(|(_, row)| escapes(row));
        let rivals = rows().filter(|(submission, row)| {
            submission.must_pass() && row.as_expected == Some(true) && !row.reference
        });
        for targets in [weak.collect::<Vec<_>>(), rivals.collect()] {
            let targets: Vec<_> = targets
                .into_iter()
                .map(|(submission, _)| submission)
                .collect();
            search.budget = Some(budget * targets.len() as u32);
            match work.hack(&judge, &search, &targets, listener) {
                // The tests that were added so far stay, so the report must still list them.
                Err(Error::Interrupted) => break,
                Err(error) => work.note(Level::Error, error.to_string()),
                Ok(()) => {}
            }
        }
    }
    let mut after = match (!work.added.is_empty()).then(|| verify(&work.package)) {
        None | Some(Err(Error::Interrupted)) => before,
        Some(report) => report?,
    };
    after.added = work.added;
    after.findings.extend(work.findings);
    after.findings.sort_by_key(|finding| finding.level);
    Ok(after)
}

fn obstacle(machine: &Machine, package: &Package, report: &ProblemReport) -> Option<&'static str> {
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
            package.problem.spec.is_none(),
            "the search needs generators/input.spec",
        ),
        (
            package.problem.reference.is_none(),
            "answers need an accepted submission",
        ),
        (
            report.count(Level::Error) > 0 || report.cells().next().is_none(),
            "the submissions have to be judged first",
        ),
    ];
    let reference_fails = report
        .submissions
        .iter()
        .any(|row| row.reference && row.as_expected != Some(true));
    let all = obstacles.into_iter().chain([(
        reference_fails,
        "the submission that would give the answers is not accepted",
    )]);
    all.filter_map(|(holds, why)| holds.then_some(why)).next()
}

/// Whether the submission should fail, and passes every test.
fn escapes(row: &SubmissionReport) -> bool {
    let must_fail = |rule: &crate::report::Rule| {
        !rule.required.is_empty() && !rule.required.contains(&Verdict::Accepted)
    };
    row.verdict == Some(Verdict::Accepted) && row.rules.iter().any(must_fail)
}

struct Strengthening {
    package: Package,
    /// The hashes of the package's inputs.
    known: Vec<String>,
    added: Vec<Addition>,
    findings: Vec<Finding>,
}

impl Strengthening {
    fn note(&mut self, level: Level, text: String) {
        self.findings
            .push(Finding::new(level, Check::Strengthen, text));
    }

    fn hack(
        &mut self,
        judge: &Judge,
        search: &Search,
        targets: &[&Submission],
        listener: Listener,
    ) -> Result<(), Error> {
        if targets.is_empty() {
            return Ok(());
        }
        let tools: Vec<_> = targets
            .iter()
            .map(|submission| submission.tool.clone())
            .collect();
        let report = judge.search(search, &tools, listener)?;
        if report.interrupted {
            return Err(Error::Interrupted);
        }
        for (submission, result) in targets.iter().zip(report.solutions) {
            let name = &submission.name;
            match result.failure {
                Some(failure) if failure.flaky => self.note(Level::Warning, format!("{name} fails only now and then, so no test is added for it")),
                Some(failure) => {
                    self.add(judge, submission, &failure)?;
                    if submission.must_pass() {
                        self.note(Level::Warning, format!("{name} was broken with the reference's answer; if the reference is at fault, mend it and remove the new test"));
                    }
                }
                None if submission.must_pass() => {}
                None => self.note(Level::Warning, format!("no input was found that stops {name}, after {}: it may be right, or need a longer --budget", report.coverage)),
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        judge: &Judge,
        submission: &Submission,
        failure: &Failure,
    ) -> Result<(), Error> {
        let input = files::read_bytes(&failure.input)?;
        let recipe = failure
            .recipe
            .as_ref()
            .filter(|_| input.len() > LARGEST_STORED);
        let planned =
            recipe.and_then(|recipe| Some((recipe, order_of(judge, recipe, &failure.found_hash)?)));
        let hash = match planned {
            Some(_) => failure.found_hash.clone(),
            None => files::digest(&[&input]),
        };
        if self.known.contains(&hash) {
            return Ok(());
        }
        let stem = Path::new(&submission.name)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let stem: String = stem
            .chars()
            .filter(|letter| letter.is_ascii_alphanumeric() || *letter == '_')
            .take(40)
            .collect();
        let group = self.package.group_for_new_tests();
        let name = format!("{group}/hack-{stem}-{}", &hash[..6]);
        let mut test = Test::new(name.clone(), Input::File(failure.input.clone()));
        test.rules = judge.problem.rules.clone();

        let root = &self.package.root;
        let written =
            match planned.and_then(|(recipe, order)| Some((plan_line(&name, recipe)?, order))) {
                Some((line, order)) => {
                    append_line(&root.join(PLAN), &line)?;
                    test.input = Input::Planned(order);
                    vec![PLAN.to_owned()]
                }
                None => {
                    let answer = judge
                        .worker()?
                        .load_answer(&test, &input)?
                        .unwrap_or_default();
                    let [input_file, answer_file] =
                        ["in", "ans"].map(|ending| format!("data/{name}.{ending}"));
                    // The input is written last, since a test exists as soon as its input does.
                    files::write_new(&root.join(&answer_file), &answer)?;
                    files::write_new(&root.join(&input_file), &input)?;
                    (test.input, test.answer) = (
                        Input::File(root.join(&input_file)),
                        Some(root.join(&answer_file)),
                    );
                    vec![input_file, answer_file]
                }
            };
        let place = self
            .package
            .tests
            .partition_point(|other| Path::new(&other.name) < Path::new(&name));
        self.package.tests.insert(place, test);
        self.known.push(hash);
        self.added.push(Addition {
            test: name,
            files: written,
            submission: submission.name.clone(),
            verdict: failure.outcome.verdict,
        });
        Ok(())
    }
}

/// The order for a recipe, if a plan makes the very bytes with this hash from it.
fn order_of(judge: &Judge, recipe: &str, hash: &str) -> Option<Order> {
    let order = Order::parse(&["--recipe", recipe].map(String::from)).ok()?;
    let bytes = order.to_test(judge.problem.spec.as_ref()?).ok()?;
    (files::digest(&[&bytes]) == hash).then_some(order)
}

fn plan_line(name: &str, recipe: &str) -> Option<String> {
    let name = name.strip_prefix("secret/")?;
    let line = shlex::try_join([name, "--recipe", recipe]).ok()?;
    name.split('/').all(is_plain_name).then_some(line)
}

/// Keeps every byte that the file has, and follows its line ends and encoding.
fn append_line(path: &Path, line: &str) -> Result<(), Error> {
    let mut bytes = if path.exists() {
        files::read_bytes(path)?
    } else {
        Vec::new()
    };
    let text = hackwood_checker::decode(bytes.clone());
    let end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
    let more = format!(
        "{}{line}{end}",
        if text.is_empty() || text.ends_with(b"\n") {
            ""
        } else {
            end
        }
    );
    match bytes[..] {
        [0xff, 0xfe, ..] => bytes.extend(more.encode_utf16().flat_map(u16::to_le_bytes)),
        [0xfe, 0xff, ..] => bytes.extend(more.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(more.bytes()),
    }
    files::write_whole(path, &bytes)
}
