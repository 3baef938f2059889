//! `full includes small`: each included test becomes a second test, in the including group.

use std::collections::HashSet;

use crate::Test;
use crate::problem::groups::is_within;

/// The most tests that all groups together may include.
const MOST_COPIES: usize = 100_000;
/// The most groups and tests that all lines together may name.
const MOST_NAMED: usize = 1000;

/// A line of the plan.
pub(super) struct Inclusion {
    pub(super) line: usize,
    /// Such as `secret/full`.
    pub(super) group: String,
    /// Groups and tests, as the line names them.
    pub(super) others: Vec<String>,
}

/// A line, and what is wrong with it.
type Mistake = (usize, String);

/// One group, and one group or test that it includes. Both have their full names.
struct Link<'a> {
    line: usize,
    group: &'a str,
    other: String,
}

/// The included tests. A group also gets what the groups that it includes do.
pub(super) fn copies(tests: &[&Test], inclusions: &[Inclusion]) -> Result<Vec<Test>, Mistake> {
    let links = links(tests, inclusions)?;
    let mut names: HashSet<String> = tests.iter().map(|test| test.name.clone()).collect();
    let (mut copies, mut done) = (Vec::new(), HashSet::new());
    for &Link { line, group, .. } in links.iter().filter(|link| done.insert(link.group)) {
        let reached = reach(group, &links)?;
        let is_reached = |test: &&&Test| reached.iter().any(|other| is_within(&test.name, other));
        for test in tests.iter().filter(is_reached) {
            // A folder would be a group of its own in the legacy format.
            let flat = test.name.strip_prefix("secret/").unwrap_or(&test.name);
            let name = format!("{group}/{}", flat.replace('/', "-"));
            if !names.insert(name.clone()) {
                let cause = format!(
                    "{} would be included as {name}, and there is already such a test",
                    test.name
                );
                return Err((line, cause));
            } else if copies.len() == MOST_COPIES {
                return Err((
                    line,
                    format!("more tests are included than the limit of {MOST_COPIES}"),
                ));
            }
            copies.push(Test {
                name,
                original: Some(test.name.clone()),
                ..Test::clone(test)
            });
        }
    }
    Ok(copies)
}

fn links<'a>(tests: &[&Test], inclusions: &'a [Inclusion]) -> Result<Vec<Link<'a>>, Mistake> {
    let exists = |name: &String| {
        let groups = inclusions.iter().map(|inclusion| &inclusion.group);
        let mut known = tests.iter().map(|test| &test.name).chain(groups);
        known.any(|own| is_within(own, name))
    };
    let mut links = Vec::new();
    for &Inclusion {
        line,
        ref group,
        ref others,
    } in inclusions
    {
        if others.is_empty() {
            return Err((
                line,
                "name what the group includes, as in `full includes small`".into(),
            ));
        } else if tests.iter().any(|test| test.name == *group) {
            return Err((
                line,
                format!("{group} is a test, and only a group includes tests"),
            ));
        } else if links.len() + others.len() > MOST_NAMED {
            return Err((
                line,
                format!("more groups and tests are named than the limit of {MOST_NAMED}"),
            ));
        }
        for word in others.iter().map(|word| word.trim_end_matches('/')) {
            let other = [format!("secret/{word}"), word.into()]
                .into_iter()
                .find(exists);
            let other = other.ok_or((
                line,
                format!("there is no group or test `{word}` to include"),
            ))?;
            links.push(Link { line, group, other });
        }
    }
    Ok(links)
}

/// All that the group includes, directly or through others.
fn reach<'a>(group: &'a str, links: &'a [Link]) -> Result<HashSet<&'a str>, Mistake> {
    let (mut reached, mut pending) = (HashSet::new(), vec![group]);
    while let Some(name) = pending.pop() {
        let is_followed = |link: &&Link| match name == group {
            true => link.group == group,
            false => is_within(link.group, name),
        };
        for link in links.iter().filter(is_followed) {
            if is_within(group, &link.other) || is_within(&link.other, group) {
                return Err((link.line, format!("{group} would include its own tests")));
            }
            pending.extend(reached.insert(&*link.other).then_some(&*link.other));
        }
    }
    Ok(reached)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Input;

    /// The included tests, or the mistake.
    fn included(lines: &[(&str, &str)]) -> Result<Vec<String>, Mistake> {
        let names = [
            "sample/1",
            "secret/a/1",
            "secret/a/2",
            "secret/ab/1",
            "secret/b/1",
        ];
        let tests = names.map(|name| Test::new(name.into(), Input::File(name.into())));
        let inclusions = lines
            .iter()
            .zip(1..)
            .map(|((group, others), line)| Inclusion {
                line,
                group: format!("secret/{group}"),
                others: others.split_whitespace().map(String::from).collect(),
            });
        let copies = copies(&tests.each_ref(), &Vec::from_iter(inclusions))?;
        Ok(copies.into_iter().map(|test| test.name).collect())
    }

    #[test]
    fn a_test_is_included_once_however_many_ways_lead_to_it() {
        let found = included(&[("c", "b a/2"), ("b", "a/2 sample")]).unwrap();
        let names = ["c/sample-1", "c/a-2", "c/b-1", "b/sample-1", "b/a-2"];
        assert_eq!(found, names.map(|name| format!("secret/{name}")));
        assert_eq!(included(&[("b", "secret/a")]).unwrap().len(), 2);
    }

    #[test]
    fn a_mistake_names_its_line() {
        for (last, cause) in [
            (("a", "b"), "its own tests"),
            (("c", "c"), "its own tests"),
            (("c", "secret"), "its own tests"),
            (("c", "z"), "no group or test `z`"),
            (("c", ""), "name what"),
            (("a/1", "b"), "is a test"),
        ] {
            let (line, found) = included(&[("b", "a"), last]).unwrap_err();
            assert!(line == 2 && found.contains(cause), "{line}: {found}");
        }
    }
}
