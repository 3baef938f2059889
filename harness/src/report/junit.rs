//! Reports as JUnit XML, which CI systems display.

use std::borrow::Borrow;
use std::fmt::{Display, Write};
use std::time::Duration;

use hackwood_checker::{Side, Verdict, printable};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{
    Check, Evidence, Excerpt, Level, Outcome, ProblemReport, SearchReport, SolutionReport,
    SubmissionReport, TestReport, VerifyReport,
};

/// A suite named for the solution, with a case for each test.
pub(super) fn tests(report: &TestReport) -> String {
    let mut suite = Suite::new(&report.solution);
    if let Some(log) = &report.compile_log {
        suite.add("compile", does_not_compile(log), 0);
    }
    for test in &report.tests {
        let status = match test.outcome.verdict {
            Verdict::Accepted => passed(report.inconclusive),
            _ => failed_run(&test.outcome, test.evidence.iter().map(account).collect()),
        };
        suite.add(&test.name, status, test.outcome.cpu_ms);
    }
    suite.warn(&report.warnings);
    document([suite], report.interrupted)
}

/// One suite, with a case for each solution that fails where the solution was broken.
pub(super) fn search(report: &SearchReport) -> String {
    let mut suite = Suite::new(report.command.name());
    for solution in &report.solutions {
        let run = solution.failure.as_ref().map(|failure| &failure.outcome);
        let run = run.or(solution.slowest.as_ref().map(|slowest| &slowest.outcome));
        let cpu_ms = run.map_or(0, |outcome| outcome.cpu_ms);
        suite.add(
            &solution.solution,
            searched(solution, report.inconclusive),
            cpu_ms,
        );
    }
    for disagreement in &report.disagreements {
        let mut text = section("input", &disagreement.text);
        for (solutions, output) in &disagreement.camps {
            text += &section(&solutions.join(", "), output);
        }
        let status = failure("disagreement", "the solutions give different outputs", text);
        suite.add(disagreement.input.display(), status, 0);
    }
    (suite.0)
        .set_time(Duration::try_from_secs_f64(report.seconds).unwrap_or_default())
        .add_property(("seed", &*report.seed.to_string()))
        .add_property(("runs", &*report.runs.to_string()))
        .set_system_out(text(&report.coverage));
    suite.warn(&Vec::from_iter(
        report.warnings.iter().chain(&report.error).cloned(),
    ));
    document([suite], report.interrupted || report.error.is_some())
}

/// A check that could not have failed counts as skipped.
fn passed(inconclusive: bool) -> TestCaseStatus {
    if inconclusive {
        TestCaseStatus::skipped()
    } else {
        TestCaseStatus::success()
    }
}

fn searched(solution: &SolutionReport, inconclusive: bool) -> TestCaseStatus {
    match (&solution.compile_log, &solution.failure) {
        (Some(log), _) => does_not_compile(log),
        (_, Some(found)) => {
            let remarks = found.remarks().join("\n");
            let text = format!("{remarks}\n{}", account(&found.evidence));
            failed_run(&found.outcome, text)
        }
        (None, None) => match &solution.undefined {
            Some(found) => failure("UB", &found.detail, found.remark()),
            None => passed(inconclusive),
        },
    }
}

/// A suite for each problem, with a case for each submission and one for the package itself.
pub(super) fn verify(report: &VerifyReport) -> String {
    let suites = report.problems.iter().map(verified);
    document(suites, report.interrupted)
}

pub(super) fn unfinished() -> String {
    document([], true)
}

fn verified(problem: &ProblemReport) -> Suite {
    let findings = |level, of_verdicts: bool| -> Vec<&str> {
        let all = problem.findings.iter();
        all.filter(|found| found.level == level && (found.check == Check::Verdicts) == of_verdicts)
            .map(|found| found.text.as_str())
            .collect()
    };
    let mut suite = Suite::new(&problem.name);
    let errors = findings(Level::Error, false);
    let gaps = problem.findings.iter().filter(|found| found.incomplete);
    let gaps = gaps.map(|found| found.text.as_str()).collect();
    let grave = [errors.clone(), findings(Level::Fault, false), gaps].concat();
    let mut status = match grave.first() {
        Some(first) => failure("package", first, grave.join("\n")),
        None => TestCaseStatus::success(),
    };
    if let TestCaseStatus::NonSuccess { kind, .. } = &mut status
        && !errors.is_empty()
    {
        *kind = NonSuccessKind::Error;
    }
    suite.add("package", status, 0);

    let breaches = findings(Level::Fault, true);
    for submission in &problem.submissions {
        let cells = submission.results.iter().flatten();
        let cpu_ms = cells.map(|cell| cell.outcome.cpu_ms).sum();
        suite.add(&submission.name, held(submission, &breaches), cpu_ms);
    }
    for unchecked in [true, false]
        .map(|of_verdicts| findings(Level::Unchecked, of_verdicts))
        .concat()
    {
        suite.add(
            format!("unchecked: {unchecked}"),
            TestCaseStatus::skipped(),
            0,
        );
    }
    suite.warn(
        &[true, false]
            .map(|of_verdicts| findings(Level::Warning, of_verdicts))
            .concat(),
    );
    suite
}

/// A submission passes if it gets the verdicts that are expected of it, be they WA or TLE.
fn held(submission: &SubmissionReport, breaches: &[&str]) -> TestCaseStatus {
    match submission.as_expected {
        Some(true) => TestCaseStatus::success(),
        None => TestCaseStatus::skipped(),
        Some(false) => {
            let subject = text(&submission.name) + " ";
            let own = breaches
                .iter()
                .filter_map(|breach| breach.strip_prefix(&subject));
            let seen = submission.surprise.iter().flat_map(|test| &test.evidence);
            let description = seen
                .map(account)
                .chain(submission.compile_log.clone())
                .collect();
            failure(
                "unexpected",
                own.collect::<Vec<_>>().join("; "),
                description,
            )
        }
    }
}

struct Suite(TestSuite);

impl Suite {
    fn new(name: &str) -> Suite {
        Suite(TestSuite::new(text(name)))
    }

    fn add(&mut self, name: impl Display, status: TestCaseStatus, cpu_ms: u64) {
        let time = Duration::from_millis(cpu_ms);
        let mut case = TestCase::new(text(name), status);
        case.set_classname(self.0.name.clone()).set_time(time);
        let total = self.0.time.unwrap_or_default() + time;
        self.0.add_test_case(case).set_time(total);
    }

    fn warn(&mut self, warnings: &[impl Borrow<str>]) {
        if !warnings.is_empty() {
            self.0.set_system_err(text(warnings.join("\n")));
        }
    }
}

/// Work that was cut short gets an error, so that it does not read as a pass.
fn document(suites: impl IntoIterator<Item = Suite>, unfinished: bool) -> String {
    let mut report = Report::new("hackwood");
    report.add_test_suites(suites.into_iter().map(|suite| suite.0));
    if unfinished {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message("did not finish: it was interrupted, or it printed an error");
        let mut suite = Suite::new("hackwood");
        suite.add("finish", status, 0);
        report.add_test_suite(suite.0);
    }
    report
        .to_string()
        .expect("text is written to memory, which cannot fail")
}

fn failure(kind: impl Display, message: impl Display, description: String) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_type(text(kind))
        .set_message(text(message))
        .set_description(text(description));
    status
}

fn does_not_compile(log: &str) -> TestCaseStatus {
    let verdict = Verdict::CompileError;
    failure(verdict, format!("{verdict}: does not compile"), log.into())
}

fn failed_run(outcome: &Outcome, description: String) -> TestCaseStatus {
    let message = format!("{}: {}", outcome.verdict, outcome.detail);
    failure(outcome.verdict, message, description)
}

/// The evidence as plain text.
fn account(evidence: &Evidence) -> String {
    let mut text = section("input", &evidence.input);
    if let Some(expected) = &evidence.expected {
        text += &section("expected", expected);
    }
    text += &section("output", &evidence.actual);
    if !evidence.diff.is_empty() {
        text += "difference (- expected, + output):\n";
    }
    for line in &evidence.diff {
        let sign = match line.side {
            Side::Expected => '-',
            Side::Actual => '+',
            _ => ' ',
        };
        let _ = writeln!(text, "{sign} {}: {}", line.line, line.text);
    }
    if evidence.stderr.bytes > 0 {
        text += &section("standard error", &evidence.stderr);
    }
    text
}

fn section(title: &str, excerpt: &Excerpt) -> String {
    let part = if excerpt.whole { "" } else { " (in part)" };
    format!("{title}{part}:\n{}", excerpt.text)
}

/// Text that XML can hold. The library would drop control characters, which a reader needs to see.
fn text(text: impl Display) -> String {
    printable(text.to_string().as_bytes())
}
