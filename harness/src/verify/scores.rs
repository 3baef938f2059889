//! Each submission's result by subtask, and whether its scores are those that the package expects.

use std::collections::{BTreeMap, HashMap};

use hackwood_checker::{Verdict, printable};

use super::conclude::either;
use crate::problem::grading::{Grade, Grader, is_less};
use crate::report::{
    Aggregation, Award, Check, Finding, GroupResult, Level, Member, Outcome, ProblemReport, Rule,
    Scoring, SubmissionReport, TestFacts, points,
};

/// The row's outcomes, by the index of the test.
fn outcomes<'a>(row: &'a SubmissionReport, tests: &[TestFacts]) -> HashMap<usize, &'a Outcome> {
    let cells = tests.iter().zip(&row.results);
    cells
        .filter_map(|(test, cell)| Some((test.index, &cell.as_ref()?.outcome)))
        .collect()
}

pub(super) fn grade(
    scoring: &Scoring,
    row: &SubmissionReport,
    tests: &[TestFacts],
    grader: Grader,
) -> Vec<Option<Grade>> {
    let outcomes = outcomes(row, tests);
    if outcomes.is_empty() {
        return Vec::new();
    }
    let result = |index| outcomes.get(&index).map(|run| (run.verdict, run.award));
    scoring.grade(&result, grader)
}

/// Fills in the scores and the results by subtask. Grades from the package's grader are kept.
pub(super) fn tabulate(report: &mut ProblemReport) {
    let Some(scoring) = &report.scoring else {
        for row in &mut report.submissions {
            row.groups = by_folder(row, &report.tests);
        }
        return;
    };
    // A stated range is often inherited, and so wider than the group's own points.
    let has_points =
        (report.cells()).any(|cell| matches!(cell.outcome.award, Some(Award::Points(_))));
    let flawless = scoring.grade(&|_| Some((Verdict::Accepted, None)), &mut |_, _| None);
    let if_all_accepted = |place: usize| {
        let grade = flawless
            .get(place)
            .filter(|_| !has_points && !scoring.minimizes);
        Some((*grade?)?.score)
    };
    let whole = scoring.groups.len().saturating_sub(1);
    report.full_score = scoring.stated_best().or(if_all_accepted(whole));
    let listed = scoring.groups.iter().enumerate();
    let listed: Vec<_> = listed
        .filter(|(_, group)| group.listed)
        .map(|(place, group)| (place, group, scoring.tests_in(place)))
        .collect();
    for row in &mut report.submissions {
        if !scoring.needs_grader() {
            row.grades = grade(scoring, row, &report.tests, &mut |_, _| None);
        }
        let outcomes = outcomes(row, &report.tests);
        let groups = listed.iter().map(|(place, group, tests)| {
            let grade = row.grades.get(*place).copied().flatten();
            let runs = tests.iter().filter_map(|test| outcomes.get(test));
            GroupResult {
                name: printable(group.name.as_bytes()),
                verdict: grade.map(|grade| grade.verdict),
                score: grade.map(|grade| grade.score),
                most_score: if_all_accepted(*place).or(group.most_score),
                cpu_ms: runs.map(|run| run.cpu_ms).max(),
            }
        });
        row.groups = groups.collect();
        row.score = row.grades.last().and_then(|grade| Some((*grade)?.score));
    }
}

/// In a problem with no points, the folders in `secret/` are its groups.
fn by_folder(row: &SubmissionReport, tests: &[TestFacts]) -> Vec<GroupResult> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for (test, cell) in tests.iter().zip(&row.results) {
        let inside = test.name.strip_prefix("secret/");
        if let Some((folder, _)) = inside.and_then(|name| name.split_once('/')) {
            folders.entry(folder).or_default().push(cell.as_ref());
        }
    }
    let result = |(folder, cells): (&str, Vec<Option<&crate::report::Cell>>)| {
        let runs = || cells.iter().flatten().map(|cell| &cell.outcome);
        let failed = runs().find(|run| run.verdict != Verdict::Accepted);
        let passed = (runs().count() == cells.len()).then_some(Verdict::Accepted);
        GroupResult {
            name: format!("secret/{folder}"),
            verdict: failed.map(|run| run.verdict).or(passed),
            score: None,
            most_score: None,
            cpu_ms: runs().map(|run| run.cpu_ms).max(),
        }
    };
    folders.into_iter().map(result).collect()
}

fn falls_short(score: f64, full: f64, scoring: &Scoring) -> bool {
    match scoring.minimizes {
        true => is_less(full, score),
        false => is_less(score, full),
    }
}

/// How the row's grades depart from the rule, each as the rest of a sentence about the submission.
/// `None` if a grade that the rule is about is not known.
pub(super) fn breaches(
    rule: &Rule,
    row: &SubmissionReport,
    report: &ProblemReport,
) -> Option<Vec<(Level, String)>> {
    let Some(scoring) = &report.scoring else {
        let text = "has an expected score or grade, and the problem gives no points";
        return Some(vec![(Level::Unchecked, text.into())]);
    };
    let (places, mut found) = (rule.groups(scoring), Vec::new());
    if let (Some(pattern), []) = (&rule.tests, &places[..]) {
        let text = format!("has an expected score or grade for {pattern}, which is not a group");
        found.push((Level::Fault, text));
    }
    for place in places {
        let Grade { verdict, score } = (*row.grades.get(place)?)?;
        let there = match &*scoring.groups[place].name {
            "" => String::new(),
            name => format!(" in {name}"),
        };
        if let Some([least, most]) = rule.score
            && (is_less(score, least) || is_less(most, score))
        {
            let mut due = points(least);
            if least != most {
                due = format!("from {due} to {}", points(most));
            }
            let text = format!(
                "should earn {due} points{there}, but earns {}",
                points(score)
            );
            found.push((Level::Fault, text));
        }
        if !rule.grade.is_empty() && !rule.grade.contains(&verdict) {
            // Which failure comes first in a subtask often depends on the machine.
            let fails_as_due = verdict != Verdict::Accepted && rule.grade != [Verdict::Accepted];
            let level = match fails_as_due && rule.tests.is_some() {
                true => Level::Warning,
                false => Level::Fault,
            };
            let (due, earned) = (either(&rule.grade), points(score));
            let text = format!("should get {due}{there}, but gets {verdict} with {earned} points");
            found.push((level, text));
        }
        if rule.partial {
            found.extend(partial_breach(
                Grade { verdict, score },
                row,
                report,
                scoring,
            ));
        }
    }
    Some(found)
}

fn partial_breach(
    Grade { verdict, score }: Grade,
    row: &SubmissionReport,
    report: &ProblemReport,
    scoring: &Scoring,
) -> Option<(Level, String)> {
    let is_flawless = row.results.iter().all(|cell| {
        let run = cell.as_ref().map(|cell| &cell.outcome);
        run.is_some_and(|run| run.verdict == Verdict::Accepted && run.award.is_none())
    });
    let is_full = (report.full_score).is_some_and(|full| !falls_short(score, full, scoring));
    let instead = if is_full || is_flawless {
        format!("earns all {}", points(score))
    } else if score == 0.0 && verdict != Verdict::Accepted {
        format!("earns none, with {verdict}")
    } else {
        return None;
    };
    Some((
        Level::Fault,
        format!("should earn a part of the points, but {instead}"),
    ))
}

/// Scores that the package's own settings forbid, and accepted submissions that lack points.
pub(super) fn findings(report: &ProblemReport) -> Vec<Finding> {
    let Some(scoring) = report.scoring.as_ref().filter(|_| !report.lacks_tests) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let mut note = |level, text| found.push(Finding::new(level, Check::Scores, text));
    let rows = report.submissions.iter();
    let rows: Vec<_> = rows
        .map(|row| (row, outcomes(row, &report.tests)))
        .collect();
    let names: HashMap<_, _> = report
        .tests
        .iter()
        .map(|test| (test.index, &test.name))
        .collect();
    for (place, group) in scoring.groups.iter().enumerate() {
        let title = match &*group.name {
            "" => "the problem",
            name => name,
        };
        let outside = |(row, _): &(&SubmissionReport, _)| {
            let score = (*row.grades.get(place)?)?.score;
            let (side, end) = match (group.least_score, group.most_score) {
                (Some(least), _) if is_less(score, least) => ("least", least),
                (_, Some(most)) if is_less(most, score) => ("most", most),
                _ => return None,
            };
            let (name, score, end) = (&row.name, points(score), points(end));
            Some(format!(
                "{name} earns {score} points in {title}, which may give at {side} {end}"
            ))
        };
        let misjudged = |(row, outcomes): &(&SubmissionReport, HashMap<usize, &Outcome>)| {
            group.members.iter().find_map(|member| {
                let Member::Test { index, .. } = member else {
                    return None;
                };
                let run = outcomes
                    .get(index)
                    .filter(|run| run.verdict == Verdict::Accepted)?;
                let cause = match (run.award, &group.aggregation) {
                    (None, _) if group.scored_by_checker => "no score, where one is due",
                    (Some(Award::Fraction(..1.0)), Aggregation::AllOrNothing(1e-9..)) => {
                        "a part of the score, in a group that is pass-fail"
                    }
                    _ => return None,
                };
                Some(format!(
                    "the checker accepts {} on {} with {cause}",
                    row.name, names[index]
                ))
            })
        };
        let faults = [
            rows.iter().find_map(outside),
            rows.iter().find_map(misjudged),
        ];
        faults
            .into_iter()
            .flatten()
            .for_each(|text| note(Level::Fault, text));
    }
    for (row, _) in rows {
        let is_right = row.rules.iter().any(Rule::is_all_accepted)
            && row.as_expected == Some(true)
            && row.rules.iter().all(|rule| rule.score.is_none());
        if let Some((score, full)) = row.score.zip(report.full_score)
            && is_right
            && falls_short(score, full, scoring)
        {
            let (name, score, full) = (&row.name, points(score), points(full));
            note(
                Level::Warning,
                format!(
                    "{name} passes every test, but earns {score} points where the best is {full}"
                ),
            );
        }
    }
    found
}
