//! Polygon's solutions, and what their tags demand.

use std::collections::BTreeSet;

use roxmltree::Node;

use super::programs::Programs;
use super::test_sets::{Entry, name_of};
use super::xml::{select, source_path};
use crate::problem::expectation::{AC, MLE, RTE, TLE, WA};
use crate::problem::{Rule, Submission};
use crate::{Error, Package, Test};

pub(super) fn read(
    programs: &Programs,
    entries: &[Entry],
    package: &mut Package,
) -> Result<(), Error> {
    let mut main = None;
    for solution in select(programs.xml.top, "assets/solutions/solution") {
        let tool = programs.tool(solution)?;
        let path = source_path(solution);
        let name = path.strip_prefix("solutions/").unwrap_or(path).to_owned();
        let tag = solution.attribute("tag").unwrap_or_default();
        if tag == "do-not-run" {
            let text = format!("{name} is tagged do-not-run");
            package.unchecked.push(text);
            continue;
        }
        if tag == "main" {
            main = Some(name.clone());
        }
        if rule_of(tag).is_none() && package.scoring.is_some() {
            let text = format!("{name}: the tag `{tag}` is not supported");
            package.unchecked.push(text);
        }
        let mut parts = Vec::new();
        for extra in select(solution, "extra-tags/extra-tag") {
            let (label, tests) = tests_of(extra, entries, &package.tests);
            let tag = extra.attribute("tag").unwrap_or_default();
            let rule = rule_of(tag).unwrap_or_else(|| {
                let text = format!("{name}: the tag `{tag}` for {label} is not supported");
                package.unchecked.push(text);
                Rule::default()
            });
            parts.push(rule.only_for(label, tests));
        }
        let mut rules = rule_of(tag).map_or(Vec::new(), |own| beside(own, &parts, &package.tests));
        rules.extend(parts);
        package.submissions.push(Submission { name, tool, rules });
    }
    package.choose_reference(|submission| Some(&submission.name) == main.as_ref());
    Ok(())
}

/// The group or the test set that an extra tag is for, and the names of its tests.
fn tests_of(extra: Node, entries: &[Entry], tests: &[Test]) -> (String, Vec<String>) {
    let (set, group) = (extra.attribute("testset"), extra.attribute("group"));
    let label = match group {
        Some(group) => format!("group {group}"),
        None => set.unwrap_or("the package").into(),
    };
    let inside = entries.iter().zip(tests).filter(|(entry, _)| {
        set.is_none_or(|set| set == name_of(entry.set)) && (group.is_none() || group == entry.group)
    });
    (label, inside.map(|(_, test)| test.name.clone()).collect())
}

/// The rules for a solution's own tag. Where an extra tag permits more, that one decides.
fn beside(own: Rule, parts: &[Rule], tests: &[Test]) -> Vec<Rule> {
    let is_looser = |part: &&Rule| {
        part.permitted.is_empty() || !part.permitted.iter().all(|&it| own.permits(it))
    };
    let looser = parts.iter().filter(is_looser);
    let excused = BTreeSet::from_iter(looser.flat_map(|part| part.named_tests.iter().flatten()));
    if excused.is_empty() || own.permitted.is_empty() {
        return vec![own];
    }
    let mut rest = Vec::from_iter(tests.iter().map(|test| test.name.clone()));
    rest.retain(|name| !excused.contains(name));
    let mut rules = Vec::new();
    if !rest.is_empty() {
        let permitted = Rule::new(&[&own.permitted], &[]).untimed();
        rules.push(permitted.only_for("the other groups".into(), rest));
    }
    if !own.required.is_empty() {
        rules.push(Rule::new(&[], &[&own.required]));
    }
    rules
}

/// What a tag demands, where that is agreed.
fn rule_of(tag: &str) -> Option<Rule> {
    Some(match tag {
        "main" | "accepted" => Rule::new(&[AC], &[]),
        "rejected" => Rule::new(&[], &[WA, TLE, RTE]),
        "wrong-answer" | "presentation-error" => Rule::new(&[AC, WA], &[WA]).untimed(),
        "time-limit-exceeded" => Rule::new(&[AC, TLE], &[TLE]),
        "memory-limit-exceeded" => Rule::new(&[AC, MLE], &[MLE]).untimed(),
        "time-limit-exceeded-or-accepted" => Rule::new(&[AC, TLE], &[]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::new(&[AC, TLE, MLE], &[TLE, MLE]),
        _ => return None,
    })
}
