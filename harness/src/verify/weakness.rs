//! Signs that a set of tests is weak.

use std::collections::BTreeMap;

use hackwood_checker::Verdict;

use crate::report::{Check, Finding, Level, ProblemReport, TreeFacts, grouped};

type Look = fn(&ProblemReport) -> Vec<String>;

const LOOKS: &[(Check, Look)] = &[
    (Check::Bounds, bounds),
    (Check::Shapes, shapes),
    (Check::Duplicates, duplicates),
    (Check::Answers, answers),
    (Check::LoneTest, lone_tests),
];

pub(super) fn warnings(report: &ProblemReport) -> Vec<Finding> {
    let each = LOOKS.iter().flat_map(|&(check, look)| {
        look(report)
            .into_iter()
            .map(move |text| Finding::new(Level::Warning, check, text))
    });
    each.collect()
}

fn bounds(report: &ProblemReport) -> Vec<String> {
    let mut ends: Vec<(&str, bool)> = Vec::new();
    for test in &report.tests {
        for (place, (end, reached)) in test.bounds.iter().enumerate() {
            match ends.get_mut(place) {
                Some((_, by_any)) => *by_any |= reached,
                None => ends.push((end, *reached)),
            }
        }
    }
    ends.retain(|(_, reached)| !reached);
    let mut in_groups = BTreeMap::<_, bool>::new();
    for test in &report.tests {
        for (end, reached) in &test.group_bounds {
            *in_groups.entry((&test.group, &**end)).or_default() |= reached;
        }
    }
    let in_groups = in_groups.into_iter().filter_map(|((group, end), reached)| {
        let (group, is_news) = (group.as_ref()?, !reached && !ends.contains(&(end, false)));
        is_news.then(|| format!("no test of secret/{group} has {end}"))
    });
    let overall = ends.iter().map(|(end, _)| format!("no test has {end}"));
    overall.chain(in_groups).collect()
}

/// A chain is at least half as deep as it is long, wherever its root is; a random tree's depth is
/// about the square root of its size. A quarter tells them apart.
fn shapes(report: &ProblemReport) -> Vec<String> {
    let Some(most) = report
        .tests
        .iter()
        .filter_map(|test| test.trees)
        .reduce(TreeFacts::greatest)
    else {
        return Vec::new();
    };
    let measures = [
        ("is deep", "depth", most.depth, "chain"),
        ("has a high degree", "degree", most.degree, "star"),
    ];
    let low = measures
        .into_iter()
        .filter(|(_, _, value, _)| *value < most.vertices / 4);
    low.map(|(quality, measure, value, shape)| {
        let (value, vertices) = (grouped(value), grouped(most.vertices));
        format!("no tree {quality}: the greatest {measure} is {value}, with up to {vertices} vertices; plan a test with --shape {shape}")
    })
    .collect()
}

/// Samples are commonly repeated among the secret tests, and so are tests from one group to the
/// next, so only tests in the same folder count.
fn duplicates(report: &ProblemReport) -> Vec<String> {
    let mut first = BTreeMap::new();
    let made = report
        .tests
        .iter()
        .filter(|test| !test.input_hash.is_empty());
    made.filter_map(|test| {
        let folder = test.name.rsplit_once('/').map(|(folder, _)| folder);
        let original = *first
            .entry((folder, &test.input_hash, &test.setting_hash))
            .or_insert(&test.name);
        (*original != test.name).then(|| format!("{} has the same input as {original}", test.name))
    })
    .collect()
}

fn answers(report: &ProblemReport) -> Vec<String> {
    const FEWEST_TESTS: usize = 5;
    let mut counts = BTreeMap::new();
    for test in &report.tests {
        let hash = test
            .answer_hash
            .as_ref()
            .filter(|_| test.sole_answer.is_none());
        if test.answer_hash.is_some() {
            *counts.entry((test.sole_answer.as_ref(), hash)).or_insert(0) += 1;
        }
    }
    let total = report.tests.len();
    let common = counts
        .into_iter()
        .filter(|&(_, count)| total >= FEWEST_TESTS && count * 10 >= total * 9);
    common
        .map(|((line, _), count)| match line {
            Some(line) => format!("{count} of {total} tests have no answer but `{line}`"),
            None => format!("{count} of {total} tests have the same answer"),
        })
        .collect()
}

fn lone_tests(report: &ProblemReport) -> Vec<String> {
    let wrong = report.submissions.iter().filter(|row| {
        row.as_expected == Some(true) && report.tests.len() > 1 && !row.stopped_early
    });
    wrong
        .filter_map(|row| {
            let cells = report.tests.iter().zip(row.results.iter().flatten());
            let mut stops = cells.filter(|(_, cell)| cell.outcome.verdict != Verdict::Accepted);
            let (only, _) = stops.next().filter(|_| stops.next().is_none())?;
            Some(format!("only {} stops {}", only.name, row.name))
        })
        .collect()
}
