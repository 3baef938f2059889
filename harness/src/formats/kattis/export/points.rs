//! The points of the 2025-09 format, in the keys of the legacy graders.

use std::collections::BTreeMap;

use super::Export;
use super::yaml::{number, outwards};
use crate::formats::kattis::comments::state_a_score;
use crate::problem::groups::folder_of;
use crate::problem::{Aggregation, Group, Member, Scoring};
use crate::{Error, files};

const GRADER: &str = "graders/subtasks.py";

/// The keys of one folder. All are written, so none is inherited.
#[derive(Clone, Debug, PartialEq)]
struct Grading {
    is_custom: bool,
    flags: String,
    breaks: bool,
    /// The points for an accepted test.
    each: f64,
    most: Option<f64>,
}

impl Grading {
    fn by_default_grader(flags: &str, each: f64, most: Option<f64>) -> Grading {
        Grading {
            is_custom: false,
            flags: flags.into(),
            breaks: false,
            each,
            most,
        }
    }

    /// For a folder with `count` of the group's tests, at any depth.
    fn of_tests(group: &Group, count: usize) -> Grading {
        let each = match (&group.aggregation, group.members.first()) {
            (Aggregation::AllOrNothing(points), _) => *points,
            (_, Some(Member::Test { accepted, .. })) => *accepted,
            _ => 0.0,
        };
        if group.aggregation != Aggregation::Sum {
            return Grading {
                breaks: true,
                ..Grading::by_default_grader("min first_error", each, group.most_score)
            };
        }
        let is_whole = count == group.members.len();
        let part = each * count as f64;
        // The default grader prints six decimals, and such errors would add up.
        if !is_whole && (part * 1e6).fract() != 0.0 {
            return Grading {
                is_custom: true,
                ..Grading::by_default_grader("sum", each, group.most_score)
            };
        }
        let most = group
            .most_score
            .map(|most| if is_whole { most } else { part });
        Grading::by_default_grader("sum first_error accept_if_any_accepted", each, most)
    }

    /// For `secret`, if it holds groups.
    fn of_subtasks(secret: &Group, scoring: &Scoring) -> Grading {
        let number_of = |place| {
            secret
                .members
                .iter()
                .position(|member| *member == Member::Group(place))
        };
        let mut rules = String::new();
        for (member, number) in secret.members.iter().zip(1..) {
            if let Member::Group(place) = *member {
                let required = scoring.groups[place]
                    .requires
                    .iter()
                    .filter_map(|&other| number_of(other));
                rules.extend(required.map(|other| format!(" {number}:{}", other + 1)));
            }
        }
        // The default grader would accept a submission that passes only such a group.
        let is_worthless = |member: &Member| matches!(*member, Member::Group(place) if scoring.groups[place].most_score == Some(0.0));
        let kind = match secret.aggregation {
            Aggregation::Sum if rules.is_empty() && !secret.members.iter().any(is_worthless) => {
                let flags = "sum first_error accept_if_any_accepted";
                return Grading::by_default_grader(flags, 0.0, secret.most_score);
            }
            Aggregation::AllOrNothing(points) => points.to_string(),
            Aggregation::Min => "min".into(),
            _ => "sum".into(),
        };
        Grading {
            is_custom: true,
            ..Grading::by_default_grader(&(kind + &rules), 0.0, secret.most_score)
        }
    }
}

/// For each group, whether it has no points unless the samples are accepted.
fn needs_samples(scoring: &Scoring) -> Vec<bool> {
    let mut needs = Vec::<bool>::new();
    for group in &scoring.groups {
        let mut required = group.requires.iter();
        needs.push(required.any(|&other| scoring.groups[other].name == "sample" || needs[other]));
    }
    needs
}

impl Export<'_> {
    pub(super) fn write_points(&mut self) -> Result<(), Error> {
        let package = self.package;
        if package.scoring.is_some() && !package.groups_share_points && state_a_score(self.source)?
        {
            self.remark("the points follow DOMjudge's reading of testdata.yaml, so problemtools may give other scores".into());
        }
        let Some(scoring) = package
            .scoring
            .as_ref()
            .filter(|_| package.groups_share_points)
        else {
            return Ok(());
        };
        let mut folders = BTreeMap::new();
        for group in scoring.groups.iter().filter(|group| !group.name.is_empty()) {
            let mut counts = BTreeMap::<_, usize>::new();
            for member in &group.members {
                if let Member::Test { index, .. } = *member {
                    let around = outwards(folder_of(self.name_of(&package.tests[index].name)));
                    for folder in around.take_while(|folder| folder.len() >= group.name.len()) {
                        *counts.entry(folder.to_owned()).or_default() += 1;
                    }
                }
            }
            folders.extend(
                counts
                    .into_iter()
                    .map(|(folder, count)| (folder, Grading::of_tests(group, count))),
            );
            if group
                .members
                .iter()
                .any(|member| matches!(member, Member::Group(_)))
            {
                if folders.contains_key(&group.name) {
                    self.remark(format!(
                        "{} holds both tests and groups, so problemtools gives it other points",
                        group.name
                    ));
                }
                folders.insert(group.name.clone(), Grading::of_subtasks(group, scoring));
            }
        }
        let most = scoring.groups.last().and_then(|whole| whole.most_score);
        let whole = match self.all_need_samples(scoring) {
            true => Grading {
                breaks: true,
                ..Grading::by_default_grader("sum first_error", 0.0, most)
            },
            false => Grading::by_default_grader("ignore_sample", 0.0, most),
        };
        folders.insert(String::new(), whole);

        if folders.values().any(|grading| grading.is_custom) {
            files::write_whole(&self.draft.join(GRADER), include_bytes!("grader.py"))?;
        }
        for (folder, grading) in folders {
            let most = grading.most.map_or("+inf".into(), |most| most.to_string());
            for (key, value) in [
                (
                    "grading",
                    if grading.is_custom {
                        "custom"
                    } else {
                        "default"
                    }
                    .into(),
                ),
                ("grader_flags", grading.flags.into()),
                (
                    "on_reject",
                    if grading.breaks { "break" } else { "continue" }.into(),
                ),
                ("accept_score", number(grading.each)),
                ("range", format!("0 {most}").into()),
            ] {
                self.testdata.set(&folder, key, value);
            }
        }
        Ok(())
    }

    /// Whether a submission that fails a sample earns nothing. The legacy keys cannot say that of
    /// only some groups, so those get a remark.
    fn all_need_samples(&mut self, scoring: &Scoring) -> bool {
        let all = Vec::from_iter(scoring.groups.iter().zip(needs_samples(scoring)));
        let subtasks = || {
            all.iter().filter(|(group, _)| {
                folder_of(&group.name) == "secret" && group.most_score != Some(0.0)
            })
        };
        if all
            .iter()
            .any(|(group, needs)| group.name == "secret" && *needs)
            || subtasks().next().is_some() && subtasks().all(|(_, needs)| *needs)
        {
            return true;
        }
        for (group, _) in subtasks().filter(|(_, needs)| *needs) {
            self.remark(format!(
                "problemtools gives the points of {} even to a submission that fails a sample: require `sample` for all groups, or write `includes sample` in the plan",
                group.name
            ));
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn group(aggregation: Aggregation, each: f64) -> Group {
        Group::subtask(
            "secret/a".into(),
            aggregation,
            40.0,
            (0..3).map(|index| (index, each)),
        )
    }

    #[test]
    fn a_group_that_falls_with_one_test_gives_each_test_all_its_points() {
        for group in [
            group(Aggregation::AllOrNothing(40.0), 0.0),
            group(Aggregation::Min, 40.0),
        ] {
            let grading = Grading::of_tests(&group, 3);
            assert_eq!(
                (&*grading.flags, grading.each, grading.breaks),
                ("min first_error", 40.0, true)
            );
        }
    }

    #[test]
    fn a_part_of_a_sum_keeps_its_decimals() {
        let thirds = group(Aggregation::Sum, 40.0 / 3.0);
        assert!(!Grading::of_tests(&thirds, 3).is_custom);
        assert!(Grading::of_tests(&thirds, 1).is_custom);
    }

    #[test]
    fn requirements_name_the_members_by_number() {
        let mut subtasks = vec![group(Aggregation::Min, 40.0); 3];
        (subtasks[1].requires, subtasks[2].requires) = (vec![0], vec![0, 1]);
        let scoring = Scoring::sum_of(subtasks);
        let grading = Grading::of_subtasks(&scoring.groups[3], &scoring);
        assert_eq!(
            (&*grading.flags, grading.is_custom),
            ("sum 2:1 3:1 3:2", true)
        );
    }
}
