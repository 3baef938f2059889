//! A leak is a rule that a submission breaks by doing too well, so that a new test could mend it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use hackwood_checker::Verdict;

use crate::Package;
use crate::problem::grading::{Grade, is_less};
use crate::problem::groups::{folder_of, is_within};
use crate::problem::{Aggregation, Member, Rule};
use crate::report::{ProblemReport, SubmissionReport};

/// The folders in which a test that the submission fails would mend a leak. Those that would mend
/// the most come first, and of those the hardest.
pub(super) fn folders<'a>(
    package: &'a Package,
    report: &ProblemReport,
    row: &SubmissionReport,
) -> Vec<&'a str> {
    if row.as_expected == Some(true) || matches!(row.verdict, None | Some(Verdict::CompileError)) {
        return Vec::new();
    }
    let widest = package.group_for_new_tests();
    let all = package.tests.iter().map(|test| folder_of(&test.name));
    let all = BTreeSet::from_iter(
        all.filter(|folder| is_within(folder, "secret"))
            .chain([widest]),
    );
    let results = Results { report, row };
    let mut found = Vec::from_iter(all.into_iter().rev().filter(|folder| {
        results.passes(folder)
            && row.rules.iter().any(|rule| results.leaks(rule, folder))
            && !row.rules.iter().any(|rule| results.must_pass(rule, folder))
    }));
    found.sort_by_cached_key(|&folder| {
        let rows = report.submissions.iter();
        let passing = rows.filter(|row| Results { report, row }.passes(folder));
        let mended = row.rules.iter().filter(|rule| results.leaks(rule, folder));
        (
            Reverse(mended.count()),
            results.would_lose_too_much(folder),
            report.scoring.is_none() && folder != widest,
            passing.count(),
            folder != widest,
            Reverse(package.place_in_spec(folder)),
        )
    });
    found
}

/// Whether the folder is a subtask, and nothing tells its legal inputs from those of the widest one.
pub(super) fn has_unknown_bounds(package: &Package, folder: &str) -> bool {
    let arguments = |folder| {
        let rules = package.folder_rules.get(folder)?;
        Some((&rules.validator_args, &rules.named_validator_args))
    };
    let widest = package.group_for_new_tests();
    folder != widest
        && package.problem.group_of(&format!("{folder}/")).is_none()
        && (package.problem.validators.is_empty() || arguments(folder) == arguments(widest))
}

/// Whether one more test in the folder would raise the best score.
pub(super) fn gains_points(package: &Package, folder: &str) -> bool {
    let has_points =
        |member: &Member| matches!(member, Member::Test { accepted, .. } if *accepted != 0.0);
    let mut groups = package.scoring.iter().flat_map(|scoring| &scoring.groups);
    !package.groups_share_points
        && groups.any(|group| {
            group.name == folder
                && group.aggregation == Aggregation::Sum
                && group.members.iter().any(has_points)
        })
}

/// One submission's.
struct Results<'a> {
    report: &'a ProblemReport,
    row: &'a SubmissionReport,
}

/// Whether a rule that selects tests would apply to one that is added to the folder.
fn takes_new_test(rule: &Rule, folder: &str) -> bool {
    rule.scope()(&format!("{folder}/hack-"))
}

impl Results<'_> {
    /// Each test's name, and the verdict if it ran.
    fn verdicts(&self) -> impl Iterator<Item = (&str, Option<Verdict>)> {
        let cells = self.report.tests.iter().zip(&self.row.results);
        cells.map(|(test, cell)| (&*test.name, cell.as_ref().map(|cell| cell.outcome.verdict)))
    }

    fn passes(&self, folder: &str) -> bool {
        let mut own = self
            .verdicts()
            .filter(|(test, _)| folder_of(test) == folder);
        own.all(|(_, verdict)| verdict == Some(Verdict::Accepted))
    }

    /// The known grades of the groups that the rule is about, if they hold the folder.
    fn grades(&self, rule: &Rule, folder: &str) -> Vec<Grade> {
        let Some(scoring) = &self.report.scoring else {
            return Vec::new();
        };
        let places = rule.groups(scoring).into_iter().filter(|&place| {
            let name = &scoring.groups[place].name;
            name.is_empty() || is_within(folder, name)
        });
        places
            .filter_map(|place| *self.row.grades.get(place)?)
            .collect()
    }

    /// The points of the innermost subtask that holds the folder.
    fn points_in(&self, folder: &str) -> Option<f64> {
        let around = self
            .row
            .groups
            .iter()
            .filter(|group| is_within(folder, &group.name));
        around.max_by_key(|group| group.name.len())?.score
    }

    fn leaks(&self, rule: &Rule, folder: &str) -> bool {
        let are_failures =
            |verdicts: &[Verdict]| !verdicts.is_empty() && !verdicts.contains(&Verdict::Accepted);
        let applies = rule.scope();
        let is_met = self.verdicts().any(|(test, verdict)| {
            applies(test) && verdict.is_some_and(|verdict| rule.required.contains(&verdict))
        });
        let has_points = self.points_in(folder).is_none_or(|points| points > 0.0);
        let minimizes = self
            .report
            .scoring
            .as_ref()
            .is_some_and(|own| own.minimizes);
        let is_flawless = || {
            self.verdicts()
                .all(|(_, verdict)| verdict == Some(Verdict::Accepted))
        };
        let is_too_good = |Grade { verdict, score }| {
            let is_full = self
                .report
                .full_score
                .is_some_and(|full| !is_less(score, full));
            let is_above = rule.score.is_some_and(|[_, most]| is_less(most, score));
            are_failures(&rule.grade) && verdict == Verdict::Accepted
                || has_points && !minimizes && (is_above || rule.partial && is_full)
                || has_points && rule.partial && is_flawless()
        };
        are_failures(&rule.required) && !is_met && takes_new_test(rule, folder)
            || self.grades(rule, folder).into_iter().any(is_too_good)
    }

    /// Whether a failure in the folder would break this rule.
    fn must_pass(&self, rule: &Rule, folder: &str) -> bool {
        let is_due = |grade: &Grade| {
            let is_least = |[least, _]: [f64; 2]| least > 0.0 && !is_less(least, grade.score);
            rule.grade == [Verdict::Accepted] || rule.score.is_some_and(is_least)
        };
        let is_for_a_subtask = rule.tests.as_ref().is_some_and(|tests| tests != "secret");
        rule.permitted == [Verdict::Accepted] && takes_new_test(rule, folder)
            || is_for_a_subtask && self.grades(rule, folder).iter().any(is_due)
    }

    /// Whether the submission would earn less than it should without the folder's points.
    fn would_lose_too_much(&self, folder: &str) -> bool {
        let loss = self.points_in(folder).unwrap_or(0.0);
        self.row.rules.iter().any(|rule| {
            let least = rule.score.map_or(f64::NEG_INFINITY, |[least, _]| least);
            let mut grades = self.grades(rule, folder).into_iter();
            grades.any(|grade| is_less(grade.score - loss, least))
        })
    }
}
