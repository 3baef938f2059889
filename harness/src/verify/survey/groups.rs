//! The ends of ranges that the tests of one group should reach.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use hackwood_generator::{Recipe, Size, Spec, Strictness};

use super::Survey;
use super::input::ends;
use crate::plan::narrowed;
use crate::verify::verification::Verification;
use crate::{Error, parse_setting};

/// How many inputs of each size are tried, to show that an end can be reached.
const MOST_TRIES: usize = 12;

/// Drops each end that no test of its group reaches, unless a test should.
///
/// A test should reach each upper end, and a lower one that the group moves. But a group's
/// conditions may rule out an end in any way, so it is kept only if a legal input shows it.
pub(super) fn keep_due_ends(work: &Verification, surveys: &mut [Survey]) -> Result<(), Error> {
    let Some(spec) = &work.package.problem.spec else {
        return Ok(());
    };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for facts in surveys.iter_mut().map(|survey| &mut survey.facts) {
        if let Some(group) = facts
            .group
            .clone()
            .filter(|_| !facts.group_bounds.is_empty())
        {
            groups.entry(group).or_default().push(facts);
        }
    }
    for (group, tests) in groups {
        let all = tests.iter().flat_map(|test| &test.group_bounds);
        let mut due: HashSet<_> = all.filter(|end| end.1).map(|end| end.0.clone()).collect();
        let is_moved = |end: &String| tests[0].bounds.iter().all(|(own, _)| own != end);
        let own = tests[0]
            .group_bounds
            .iter()
            .map(|(end, _)| end)
            .zip([false, true].iter().cycle());
        let missed =
            own.filter(|(end, is_upper)| !due.contains(*end) && (**is_upper || is_moved(end)));
        let missed = BTreeSet::from_iter(missed.map(|(end, _)| end.clone()));
        if !missed.is_empty() {
            let key = ("reachable", spec.source(), &group, &missed);
            let find = || Ok(reachable(&*narrowed(spec, Some(&group))?, &missed));
            due.extend(work.cache.recall(key, find)?);
        }
        for test in tests {
            test.group_bounds.retain(|(end, _)| due.contains(end));
        }
    }
    Ok(())
}

/// Those of the ends that some legal input is found to reach.
fn reachable(spec: &Spec, wanted: &BTreeSet<String>) -> BTreeSet<String> {
    let settings = wanted.iter().filter_map(|end| parse_setting(end).ok());
    let fixed = settings.map(|(name, value)| Recipe::new(0).fix(&name, value));
    let swept = [Size::UpTo(1), Size::Largest].into_iter();
    let swept = swept.flat_map(|size| {
        Recipe::new(0)
            .sized(size)
            .sweep(spec)
            .into_iter()
            .take(MOST_TRIES)
    });
    let mut found = BTreeSet::new();
    for recipe in fixed.chain(swept) {
        if found.len() == wanted.len() || hackwood_checker::interrupted() {
            break;
        }
        let input = spec.sample(&recipe).map(|value| spec.to_bytes(&value));
        if let Ok(Ok(value)) = input.map(|input| spec.read(&input, Strictness::Strict)) {
            let reached = ends(spec, &value)
                .into_iter()
                .filter(|(end, is)| *is && wanted.contains(end));
            found.extend(reached.map(|(end, _)| end));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_end_that_the_group_rules_out_is_not_due() {
        let source = "n: 1..50; a: ints(n, 1..999)\ngroup light { require sum(a) <= 500 }";
        let spec = Spec::parse(source).unwrap().in_group("light").unwrap();
        let wanted = ["a = 999", "n = 50"].map(String::from);
        assert_eq!(Vec::from_iter(reachable(&spec, &wanted.into())), ["n = 50"]);
    }
}
