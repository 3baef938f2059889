//! Polygon's points, groups and dependencies.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::test_sets::{Entry, name_of};
use super::xml::{Xml, select};
use crate::problem::{Aggregation, Group, Member, PointScale, Scoring};
use crate::{Error, Package};

const MOST_GROUPS: usize = 200;

struct Subtask<'a> {
    name: &'a str,
    /// Each test's place in the package, and its points.
    tests: Vec<(usize, f64)>,
    /// Under the policy `complete-group`, the points for passing every test.
    bundle: Option<f64>,
    dependencies: Vec<&'a str>,
}

pub(super) fn read<'a>(
    xml: Xml<'a>,
    main: Node<'a, 'a>,
    entries: &[Entry<'a>],
    package: &mut Package,
) -> Result<(), Error> {
    let groups = select(main, "groups/group");
    if entries.iter().all(|entry| entry.points.is_none())
        && !groups.iter().any(|group| group.has_attribute("points"))
    {
        return Ok(());
    }
    let judging = xml.child(xml.top, "judging")?;
    let percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let scale = |points: Option<f64>| match percent {
        true => PointScale::Percent,
        false => PointScale::OutOf(points.unwrap_or_default()),
    };
    package.problem.rules.point_scale = Some(scale(None));
    for (test, entry) in package.tests.iter_mut().zip(entries) {
        test.rules.point_scale = Some(scale(entry.points));
    }
    let subtasks = in_order(subtasks(xml, main, entries)?).map_err(|name| {
        let cause =
            format!("has dependencies that form a circle, which the group {name} waits for");
        xml.mistake(main, &cause)
    })?;
    package.scoring = Some(match percent {
        true => by_percent(&subtasks),
        false => by_points(&subtasks),
    });
    Ok(())
}

/// The groups that have tests. The tests outside any group form one with the test set's name.
fn subtasks<'a>(
    xml: Xml<'a>,
    set: Node<'a, 'a>,
    entries: &[Entry<'a>],
) -> Result<Vec<Subtask<'a>>, Error> {
    let mut subtasks: Vec<Subtask> = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, it)| it.set == set) {
        let name = entry.group.unwrap_or(name_of(set));
        let test = (index, entry.points.unwrap_or_default());
        if let Some(subtask) = subtasks.iter_mut().find(|it| it.name == name) {
            subtask.tests.push(test);
        } else if subtasks.len() == MOST_GROUPS {
            let cause = format!("has more than the limit of {MOST_GROUPS} groups");
            return Err(xml.mistake(set, &cause));
        } else {
            subtasks.push(Subtask {
                name,
                tests: vec![test],
                bundle: None,
                dependencies: Vec::new(),
            });
        }
    }
    let names = Vec::from_iter(subtasks.iter().map(|it| it.name));
    for group in select(set, "groups/group") {
        let name = group.attribute("name");
        let Some(subtask) = subtasks.iter_mut().find(|it| Some(it.name) == name) else {
            continue;
        };
        subtask.bundle = match group.attribute("points-policy") {
            None | Some("each-test") => None,
            Some("complete-group") => Some(xml.points(group)?.unwrap_or(subtask.sum())),
            Some(_) => {
                let cause = "must have the points-policy each-test or complete-group";
                return Err(xml.mistake(group, cause));
            }
        };
        let needed = select(group, "dependencies/dependency");
        let is_needed = |name: &&str| needed.iter().any(|it| it.attribute("group") == Some(name));
        subtask.dependencies = names.iter().copied().filter(is_needed).collect();
    }
    Ok(subtasks)
}

/// Each after those that it depends on. The error is a group for which that cannot be.
fn in_order(mut waiting: Vec<Subtask<'_>>) -> Result<Vec<Subtask<'_>>, &str> {
    let mut ordered: Vec<Subtask> = Vec::new();
    while let Some(first) = waiting.first() {
        let is_placed = |name: &&str| ordered.iter().any(|it| it.name == *name);
        let ready = (waiting.iter()).position(|it| it.dependencies.iter().all(is_placed));
        ordered.push(waiting.remove(ready.ok_or(first.name)?));
    }
    Ok(ordered)
}

impl Subtask<'_> {
    fn sum(&self) -> f64 {
        self.tests.iter().map(|(_, points)| points).sum()
    }

    fn group(&self, aggregation: Aggregation) -> Group {
        let most = self.bundle.unwrap_or(self.sum());
        Group::subtask(self.name.into(), aggregation, most, self.tests.clone())
    }

    /// The places of the groups that it depends on.
    fn needs<'a>(&'a self, all: &'a [Subtask]) -> impl Iterator<Item = usize> + 'a {
        (0..all.len()).filter(|&place| self.dependencies.contains(&all[place].name))
    }
}

fn by_points(subtasks: &[Subtask]) -> Scoring {
    let group = |subtask: &Subtask| {
        let mut group = subtask.group(match subtask.bundle {
            Some(points) => Aggregation::AllOrNothing(points),
            None => Aggregation::Sum,
        });
        group.requires = subtask.needs(subtasks).collect();
        // Tests with no points of their own may still get some from the checker.
        if subtask.bundle.is_none() && subtasks.iter().all(|it| it.sum() == 0.0) {
            group.most_score = None;
        }
        group
    };
    Scoring::sum_of(subtasks.iter().map(group).collect())
}

/// With percentages, a test counts with the least percentage among itself and the tests that its
/// group depends on. A complete group counts with the least among all of its tests and those.
fn by_percent(subtasks: &[Subtask]) -> Scoring {
    let mut groups = Vec::new();
    let mut add = |group| {
        groups.push(group);
        Member::Group(groups.len() - 1)
    };
    let least = |name: String, points: f64, tests: &[usize]| Group {
        listed: false,
        ..Group::subtask(
            name,
            Aggregation::Min,
            points,
            tests.iter().map(|&it| (it, points)),
        )
    };
    let mut listed = Vec::new();
    for subtask in subtasks {
        let needed = subtask.needs(subtasks).flat_map(|it| &subtasks[it].tests);
        let needed = Vec::from_iter(needed.map(|&(index, _)| index));
        let mut group = subtask.group(Aggregation::Sum);
        if let Some(points) = subtask.bundle {
            let own = subtask.tests.iter().map(|&(index, _)| index);
            let tests = Vec::from_iter(needed.into_iter().chain(own));
            group = Group {
                listed: true,
                ..least(group.name, points, &tests)
            };
        } else if !needed.is_empty() {
            let mut ceilings = BTreeMap::new();
            for (member, &(index, points)) in group.members.iter_mut().zip(&subtask.tests) {
                let name = format!("the groups that {} depends on", subtask.name);
                let ceiling = *ceilings
                    .entry(points.to_bits())
                    .or_insert_with(|| add(least(name, points, &needed)));
                let mut capped = least(format!("a test of {}", subtask.name), points, &[index]);
                capped.members.push(ceiling);
                *member = add(capped);
            }
        }
        listed.push(add(group));
    }
    let most = subtasks.iter().map(|it| it.bundle.unwrap_or(it.sum()));
    add(Group {
        members: listed,
        most_score: Some(most.sum()),
        ..Group::default()
    });
    Scoring {
        groups,
        minimizes: false,
    }
}
