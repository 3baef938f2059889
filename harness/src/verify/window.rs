//! The time limits that keep the package's margins to its fast and its slow submissions.

use hackwood_checker::Verdict;

use super::conclude::in_scope;
use crate::report::{
    Cell, Check, Finding, Level, Pace, ProblemReport, Rule, SubmissionReport, Window, seconds,
};

/// Whether the submission gets TLE while it sleeps or is blocked. Its CPU time then says nothing
/// about the limit.
pub(super) fn waits(rule: &Rule, row: &SubmissionReport, report: &ProblemReport) -> bool {
    in_scope(rule, row, report)
        .into_iter()
        .filter_map(|(_, cell)| cell)
        .any(|Cell { outcome, .. }| {
            outcome.verdict == Verdict::TimeLimit && outcome.cpu_ms < report.time_limit_ms
        })
}

/// For each rule of this pace that has results: the longest time, whether the true one may be
/// longer, and the submission.
fn paces(report: &ProblemReport, pace: Pace) -> impl Iterator<Item = (u64, bool, &str)> {
    let time = |cell: &Cell| match cell.overtime {
        Some(overtime) => (overtime.cpu_ms, !overtime.finished),
        None if cell.outcome.verdict == Verdict::TimeLimit => (report.time_limit_ms, true),
        None => (cell.outcome.cpu_ms, false),
    };
    // A submission that should be too slow and never is has failed its rules, so it is left out.
    let is_late = |cell: &Cell| cell.outcome.verdict == Verdict::TimeLimit;
    let counts = move |row: &&SubmissionReport| {
        pace == Pace::Fast
            || row.as_expected != Some(false)
            || row.results.iter().flatten().any(is_late)
    };
    report
        .submissions
        .iter()
        .filter(counts)
        .flat_map(move |row| {
            row.rules
                .iter()
                .filter(move |rule| rule.pace == Some(pace))
                .filter(move |rule| pace == Pace::Fast || !waits(rule, row, report))
                .filter_map(move |rule| {
                    let times = in_scope(rule, row, report)
                        .into_iter()
                        .filter_map(|(_, cell)| cell.map(time));
                    let (longest, cut) = times.reduce(|a, b| (a.0.max(b.0), a.1 || b.1))?;
                    Some((longest, cut, row.name.as_str()))
                })
        })
}

pub(super) fn window(report: &ProblemReport) -> Option<Window> {
    let (slowest, _, least_by) = paces(report, Pace::Fast).max()?;
    let fastest = paces(report, Pace::Slow).min();
    Some(Window {
        least_ms: (slowest.max(1) as f64 * report.margins.fast).ceil() as u64,
        least_by: least_by.to_owned(),
        most_ms: fastest.map(|(time, ..)| (time as f64 / report.margins.slow) as u64),
        most_by: fastest.map(|(.., name)| name.to_owned()),
        reaches_further: fastest.is_some_and(|(_, cut, _)| cut),
    })
}

pub(super) fn window_warnings(report: &ProblemReport) -> Vec<Finding> {
    let Some(window) = &report.window else {
        return Vec::new();
    };
    let (limit, margins, mut texts) = (report.time_limit_ms, report.margins, Vec::new());
    if limit < window.least_ms {
        let (name, least) = (&window.least_by, seconds(window.least_ms));
        texts.push(format!(
            "the time limit is tight for {name}: {} times its slowest run is {least}",
            margins.fast
        ));
    }
    if let (Some(most), Some(name)) = (window.most_ms, &window.most_by)
        && most < limit
        && !window.reaches_further
    {
        texts.push(format!(
            "the time limit is loose for {name}: it takes {} times the limit only if that is {}",
            margins.slow,
            seconds(most)
        ));
    }
    texts
        .into_iter()
        .map(|text| Finding::new(Level::Warning, Check::TimeLimit, text))
        .collect()
}
