//! From the matrix of verdicts to the findings: which submissions get the verdicts that are
//! expected.

use std::collections::HashSet;

use hackwood_checker::Verdict;

use super::window::{window, window_warnings};
use super::{scores, weakness};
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
    Check::Scores,
];

/// Works out the report's conclusions again. If the report holds only some of the tests, it gives
/// only the conclusions that the other tests cannot change.
pub(crate) fn conclude(report: &mut ProblemReport) {
    report
        .findings
        .retain(|finding| !CONCLUDED.contains(&finding.check));
    let whole = report.tests.len() == report.test_count && !report.lacks_tests;
    for row in &mut report.submissions {
        row.results.resize(report.tests.len(), None);
    }
    scores::tabulate(report);
    for place in 0..report.submissions.len() {
        let (verdict, as_expected, findings) =
            hold_to_rules(&report.submissions[place], report, whole);
        let row = &mut report.submissions[place];
        (row.verdict, row.as_expected) = (verdict, as_expected);
        report.findings.extend(findings);
    }
    report.findings.extend(scores::findings(report));
    report.findings.extend(doubtful_answers(report));
    report.window = if whole { window(report) } else { None };
    report.findings.extend(window_warnings(report));
    if whole {
        report.findings.extend(weakness::warnings(report));
        report.findings.extend(lack_of_evidence(report));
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
    report
        .findings
        .sort_by_key(|finding| (finding.level, !finding.incomplete));
    let mut seen = HashSet::new();
    report
        .findings
        .retain(|finding| seen.insert(finding.text.clone()));
}

/// Without an accepted submission that ran on every test, nothing shows that the problem can be solved.
fn lack_of_evidence(report: &ProblemReport) -> Option<Finding> {
    let is_judged = |row: &SubmissionReport| {
        row.rules.iter().any(Rule::is_all_accepted) && row.as_expected.is_some()
    };
    let is_explained =
        report.is_incomplete() || report.count(Level::Error) + report.count(Level::Fault) > 0;
    (!is_explained && !report.submissions.iter().any(is_judged)).then(|| {
        Finding::gap(
            Check::Verdicts,
            "no accepted submission was judged on every test",
        )
    })
}

/// Tests on which every accepted submission is wrong.
fn doubtful_answers(report: &ProblemReport) -> Vec<Finding> {
    let is_right = |row: &&SubmissionReport| {
        row.rules.iter().any(Rule::is_all_accepted) && row.results.iter().any(Option::is_some)
    };
    let right: Vec<_> = report.submissions.iter().filter(is_right).collect();
    let doubt = |(column, test): (usize, &TestFacts)| {
        let is_wrong = |row: &&SubmissionReport| {
            let cell = row.results[column].as_ref();
            cell.is_some_and(|cell| cell.outcome.verdict == Verdict::WrongAnswer)
        };
        let text = format!(
            "every accepted submission gets WA on {}, so its answer may be what is wrong",
            test.name
        );
        (!right.is_empty() && right.iter().all(is_wrong))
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
    report: &'a ProblemReport,
) -> Vec<(&'a str, Option<&'a Cell>)> {
    let applies = rule.scope();
    let cells = report.tests.iter().zip(&row.results);
    cells
        .filter(|(test, _)| applies(&test.name))
        .map(|(test, cell)| (test.name.as_str(), cell.as_ref()))
        .collect()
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

/// The row's verdict, whether it keeps its rules if that is known, and the findings about it.
fn hold_to_rules(
    row: &SubmissionReport,
    report: &ProblemReport,
    whole: bool,
) -> (Option<Verdict>, Option<bool>, Vec<Finding>) {
    let name = &row.name;
    let finding = |(level, text): (Level, String)| {
        Finding::new(level, Check::Verdicts, format!("{name} {text}"))
    };
    let verdicts = || {
        row.results
            .iter()
            .flatten()
            .map(|cell| cell.outcome.verdict)
    };
    let verdict = verdicts()
        .find(|&verdict| verdict != Verdict::Accepted)
        .or(verdicts().next());

    if let Some(log) = &row.compile_log {
        let mut named = row
            .rules
            .iter()
            .flat_map(|rule| rule.permitted.iter().chain(&rule.required));
        let expected = named.any(|&verdict| verdict == Verdict::CompileError);
        let cause = log
            .lines()
            .find(|line| line.contains("rror"))
            .or(log.lines().next())
            .unwrap_or_default();
        let fault = (!expected)
            .then(|| finding((Level::Fault, format!("does not compile: {}", cause.trim()))));
        return (
            Some(Verdict::CompileError),
            Some(expected),
            Vec::from_iter(fault),
        );
    }
    // In a problem with points, the score is worth showing by itself.
    if verdict.is_none() || row.rules.is_empty() && report.scoring.is_some() {
        return (verdict, None, Vec::new());
    }
    if row.rules.is_empty() {
        let text = "has no expected verdict that is supported: a folder such as accepted/ or wrong_answer/ gives one";
        return (
            verdict,
            None,
            vec![finding((Level::Unchecked, text.into()))],
        );
    }
    let mut is_known = whole && (row.stopped_early || row.results.iter().all(Option::is_some));
    let mut breaches = Vec::new();
    for rule in &row.rules {
        if rule.concerns_tests() {
            breaches.extend(breach(rule, &in_scope(rule, row, report), whole));
        }
        if rule.concerns_groups() && !report.lacks_tests {
            let found = scores::breaches(rule, row, report);
            is_known &= found.is_some();
            breaches.extend(found.into_iter().flatten());
        }
    }
    let has = |level| breaches.iter().any(|(own, _)| *own == level);
    let as_expected = match has(Level::Fault) {
        true => Some(false),
        false => (is_known && !has(Level::Unchecked)).then_some(true),
    };
    (
        verdict,
        as_expected,
        breaches.into_iter().map(finding).collect(),
    )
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
