//! The score types of CMS.

use serde_json::Value;

use super::settings::Settings;
use super::subtask::{Subtask, tests_of};
use crate::Package;
use crate::problem::{Aggregation, Group, Scoring};

/// A subtask's name, its points and its tests.
type Part = (String, f64, Vec<usize>);

pub(super) fn read(settings: &Settings, subtasks: &[Subtask], package: &mut Package) {
    if package.tests.is_empty() {
        return;
    }
    let has_checker = !package.problem.checkers.is_empty();
    match scoring(settings, subtasks, package.tests.len(), has_checker) {
        Ok(scoring) => package.scoring = Some(scoring),
        Err(why) => package.gaps.push(format!("no score is worked out: {why}")),
    }
}

fn scoring(
    settings: &Settings,
    subtasks: &[Subtask],
    count: usize,
    has_checker: bool,
) -> Result<Scoring, String> {
    let is_divided = match subtasks {
        [only] => !only.name.is_empty() && !settings.is_original,
        _ => true,
    };
    let sums = match settings.score_type.as_deref() {
        None => !is_divided,
        Some("Sum" | "sum") => true,
        Some("GroupMin" | "min") => false,
        // Without a checker each outcome is 0 or 1, so the product is the least.
        Some("GroupMul") if !has_checker => false,
        Some(other) => return Err(format!("the score type {other} is not supported")),
    };
    let whole = |points| vec![("all".to_owned(), points, Vec::from_iter(0..count))];
    let stated = settings
        .score_type
        .as_ref()
        .and(settings.score_type_parameters.as_ref());
    let parts = match (stated, subtasks) {
        (Some(Value::Number(each)), _) if sums => {
            whole(each.as_f64().unwrap_or_default() * count as f64)
        }
        (Some(stated), _) => stated_parts(stated, count).ok_or(
            "score_type_parameters must give each subtask's points, and a count or a list of its tests",
        )?,
        (None, [only]) if only.name.is_empty() => whole(settings.total_value.unwrap_or(only.points)),
        (None, _) => (subtasks.iter().enumerate())
            .map(|(place, it)| (it.name.clone(), it.points, tests_of(subtasks, place)))
            .collect(),
    };
    let group = |(name, points, tests): Part| {
        let aggregation = if sums {
            Aggregation::Average
        } else {
            Aggregation::Min
        };
        Group::subtask(
            name,
            aggregation,
            points,
            tests.into_iter().map(|it| (it, points)),
        )
    };
    if let Some((name, ..)) = parts.iter().find(|it| it.1 != 0.0 && it.2.is_empty()) {
        return Err(format!("{name} has points, and no tests"));
    }
    let filled = parts.into_iter().filter(|(.., tests)| !tests.is_empty());
    Ok(Scoring::sum_of(filled.map(group).collect()))
}

/// From `[[30, 4], [70, 6]]`, where subtasks take the next tests, or from `[[30, "000|002"], …]`.
fn stated_parts(stated: &Value, count: usize) -> Option<Vec<Part>> {
    let (mut parts, mut next) = (Vec::new(), 0usize);
    for (part, number) in stated
        .as_array()
        .filter(|it| it.len() <= 200)?
        .iter()
        .zip(1..)
    {
        let tests: Vec<usize> = match part.get(1)? {
            Value::String(names) => {
                let number = |name: &str| name.parse().ok().filter(|_| name.len() >= 3);
                names.split('|').map(number).collect::<Option<_>>()?
            }
            size => {
                let first = next;
                next = next.checked_add(size.as_u64()?.try_into().ok()?)?;
                (next <= count).then(|| (first..next).collect())?
            }
        };
        tests.iter().all(|&test| test < count).then_some(())?;
        parts.push((format!("subtask{number}"), part.get(0)?.as_f64()?, tests));
    }
    Some(parts)
}

#[cfg(test)]
mod tests {
    use super::super::gen_file;
    use super::*;

    /// Each subtask's aggregation, points and number of tests.
    fn outline(yaml: &str, listing: &str) -> Result<Vec<String>, String> {
        let listing = gen_file::parse(listing)?;
        let settings = serde_saphyr::from_str(yaml).unwrap();
        let scoring = scoring(&settings, &listing.subtasks, listing.cases.len(), true)?;
        let listed = scoring.groups.iter().filter(|group| group.listed);
        let show = |it: &Group| {
            format!(
                "{:?} {} of {}",
                it.aggregation,
                it.most_score.unwrap(),
                it.members.len()
            )
        };
        Ok(listed.map(show).collect())
    }

    #[test]
    fn subtasks_take_their_worst_test_unless_the_task_says_otherwise() {
        let (plain, divided) = ("1\n2\n3", "#ST: 30\n1\n#ST: 70\n2\n3");
        let stated = "score_type: GroupMin\nscore_type_parameters: [[9, 2], [1, '000|002']]";
        for (yaml, listing, expected) in [
            ("name: a", divided, &["Min 30 of 1", "Min 70 of 2"][..]),
            ("name: a", plain, &["Average 100 of 3"]),
            ("total_value: 6", plain, &["Average 6 of 3"]),
            (
                "score_type: sum",
                divided,
                &["Average 30 of 1", "Average 70 of 2"],
            ),
            (
                "score_type: Sum\nscore_type_parameters: 5",
                divided,
                &["Average 15 of 3"],
            ),
            (stated, plain, &["Min 9 of 2", "Min 1 of 2"]),
        ] {
            assert_eq!(outline(yaml, listing).unwrap(), expected, "{yaml}");
        }
        assert!(outline("score_type: GroupMul", divided).is_err());
        assert!(outline(&stated.replace("9, 2", "9, 4"), plain).is_err());
    }
}
