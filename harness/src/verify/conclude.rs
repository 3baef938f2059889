//! From the matrix of verdicts to the findings: which submissions get the verdicts that are
//! expected.

use std::collections::HashSet;

use hackwood_checker::Verdict;

use super::weakness;
use super::window::{window, window_warnings};
use crate::report::{
    Cell, Check, Finding, Level, ProblemReport, Rule, SubmissionReport, TestFacts, counted,
};

/// The checks that need nothing but the report.
const CONCLUDED: &[Check] = &[
    Check::Verdicts,
    Check::TimeLimit,
    Check::Bounds,
    Check::Shapes,
    Check::Duplicates,
    Check::Answers,
    Check::LoneTest,
];

/// Works out the report's conclusions again. If the report holds only some of the tests, it gives
/// only the conclusions that the other tests cannot change.
pub(crate) fn conclude(report: &mut ProblemReport) {
    report
        .findings
        .retain(|finding| !CONCLUDED.contains(&finding.check));
    let whole = report.tests.len() == report.test_count;
    for row in &mut report.submissions {
        row.results.resize(report.tests.len(), None);
        report
            .findings
            .extend(hold_to_rules(row, &report.tests, whole));
    }
    report.findings.extend(doubtful_answers(report));
    report.window = if whole { window(report) } else { None };
    report.findings.extend(window_warnings(report));
    if whole {
        report.findings.extend(weakness::warnings(report));
        if report.cells().next().is_some() && report.tests.iter().all(|test| test.blank_answer) {
            let text = "nothing was compared: every answer is empty, so a submission that prints nothing passes; fill in the answers, or add a checker";
            report
                .findings
                .push(Finding::new(Level::Error, Check::Answers, text));
        }
    }
    report.findings.retain(|finding| {
        finding.level != Level::Warning || !report.allowed.contains(&finding.check)
    });
    report.findings.sort_by_key(|finding| finding.level);
    let mut seen = HashSet::new();
    report
        .findings
        .retain(|finding| seen.insert(finding.text.clone()));
}

/// Tests on which every accepted submission is wrong.
fn doubtful_answers(report: &ProblemReport) -> Vec<Finding> {
    let is_right = |row: &&SubmissionReport| row.rules.iter().any(Rule::is_all_accepted);
    let right: Vec<_> = report.submissions.iter().filter(is_right).collect();
    let doubt = |(column, test): (usize, &TestFacts)| {
        let mut cells = right
            .iter()
            .filter_map(|row| row.results[column].as_ref())
            .peekable();
        let text = format!(
            "every accepted submission gets WA on {}, so its answer may be what is wrong",
            test.name
        );
        (cells.peek().is_some() && cells.all(|cell| cell.outcome.verdict == Verdict::WrongAnswer))
            .then(|| Finding::new(Level::Warning, Check::Verdicts, text))
    };
    report
        .tests
        .iter()
        .enumerate()
        .filter_map(doubt)
        .take(3)
        .collect()
}

/// The row's cells on the tests that the rule applies to.
pub(super) fn in_scope<'a>(
    rule: &Rule,
    row: &'a SubmissionReport,
    tests: &'a [TestFacts],
) -> Vec<(&'a str, Option<&'a Cell>)> {
    let applies = rule.scope();
    let cells = tests
        .iter()
        .zip(&row.results)
        .map(|(test, cell)| (test.name.as_str(), cell.as_ref()));
    cells.filter(|(name, _)| applies(name)).collect()
}

/// `WA`, `AC or WA`, `WA, TLE or RE`.
pub(super) fn either(verdicts: &[Verdict]) -> String {
    let mut names: Vec<_> = verdicts.iter().map(Verdict::to_string).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() {
        last
    } else {
        format!("{} or {last}", names.join(", "))
    }
}

fn hold_to_rules(row: &mut SubmissionReport, tests: &[TestFacts], whole: bool) -> Vec<Finding> {
    let name = row.name.clone();
    let finding = |(level, text): (Level, String)| {
        Finding::new(level, Check::Verdicts, format!("{name} {text}"))
    };
    let verdicts = || {
        row.results
            .iter()
            .flatten()
            .map(|cell| cell.outcome.verdict)
    };
    row.verdict = verdicts()
        .find(|&verdict| verdict != Verdict::Accepted)
        .or(verdicts().next());
    row.as_expected = None;

    if let Some(log) = &row.compile_log {
        let mut named = row
            .rules
            .iter()
            .flat_map(|rule| rule.permitted.iter().chain(&rule.required));
        let expected = named.any(|&verdict| verdict == Verdict::CompileError);
        (row.verdict, row.as_expected) = (Some(Verdict::CompileError), Some(expected));
        let cause = log
            .lines()
            .find(|line| line.contains("rror"))
            .or(log.lines().next())
            .unwrap_or_default();
        return Vec::from_iter(
            (!expected)
                .then(|| finding((Level::Fault, format!("does not compile: {}", cause.trim())))),
        );
    }
    if row.verdict.is_none() {
        return Vec::new();
    }
    if row.rules.is_empty() {
        return vec![finding((
            Level::Unchecked,
            "has no expected verdict that is supported".into(),
        ))];
    }
    let findings: Vec<_> = row
        .rules
        .iter()
        .filter_map(|rule| breach(rule, &in_scope(rule, row, tests), whole))
        .map(finding)
        .collect();
    if findings.iter().any(|finding| finding.level == Level::Fault) {
        row.as_expected = Some(false);
    } else if findings.is_empty() && whole && row.results.iter().all(Option::is_some) {
        row.as_expected = Some(true);
    }
    findings
}

/// How the cells depart from the rule, as the rest of a sentence about the submission.
fn breach(rule: &Rule, cells: &[(&str, Option<&Cell>)], whole: bool) -> Option<(Level, String)> {
    let outcomes = || {
        cells
            .iter()
            .filter_map(|(test, cell)| Some((test, &(*cell)?.outcome)))
    };
    let mut forbidden = outcomes().filter(|(_, outcome)| !rule.permits(outcome.verdict));
    if let Some((test, outcome)) = forbidden.next() {
        let more = match forbidden.count() {
            0 => String::new(),
            count => format!(" and fails {}", counted(count as u64, "more test")),
        };
        let detail = if outcome.detail.is_empty() {
            String::new()
        } else {
            format!(" ({})", outcome.detail)
        };
        let permitted = either(&rule.permitted);
        return Some((
            Level::Fault,
            format!(
                "may get only {permitted}, but gets {} on {test}{detail}{more}",
                outcome.verdict
            ),
        ));
    }
    if !whole || outcomes().count() < cells.len() {
        return None;
    }
    let among = rule
        .tests
        .as_ref()
        .map_or(String::new(), |tests| format!(" of {tests}"));
    if cells.is_empty() {
        return Some((
            Level::Unchecked,
            format!("has a rule for the tests{among}, and there are none"),
        ));
    }
    if !rule.required.is_empty()
        && !outcomes().any(|(_, outcome)| rule.required.contains(&outcome.verdict))
    {
        let instead = match outcomes().find(|(_, outcome)| outcome.verdict != Verdict::Accepted) {
            None => format!("passes every test{among}"),
            Some((test, outcome)) => format!(
                "gets that on no test{among}, and {} on {test}",
                outcome.verdict
            ),
        };
        return Some((
            Level::Fault,
            format!("should get {}, but {instead}", either(&rule.required)),
        ));
    }
    // Only the start of a checker's message is kept, so the expected text may be in the lost part.
    let message = rule
        .message
        .as_ref()
        .filter(|message| !outcomes().any(|(_, outcome)| outcome.detail.contains(*message)))?;
    Some((
        Level::Unchecked,
        format!("should draw the message `{message}`, which no rejection starts with or holds"),
    ))
}
