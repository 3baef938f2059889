//! The tests of a Polygon package: stored, printed by a generator, or written by one.

use std::collections::HashMap;
use std::sync::Arc;

use roxmltree::Node;

use super::MAIN_SET;
use super::programs::Programs;
use super::xml::select;
use crate::problem::Written;
use crate::{Error, Input, Package, Test};

/// What `problem.xml` says of the package's test at the same place.
pub(super) struct Entry<'a> {
    pub(super) set: Node<'a, 'a>,
    pub(super) group: Option<&'a str>,
    pub(super) points: Option<f64>,
}

pub(super) fn name_of<'a>(set: Node<'a, 'a>) -> &'a str {
    set.attribute("name").unwrap_or(MAIN_SET)
}

/// What tells a testlib program where its test is.
pub(super) fn place_args(set: &str, group: Option<&str>) -> Vec<String> {
    let words = match group {
        Some(group) => vec!["--testset", set, "--group", group],
        None if set != MAIN_SET => vec!["--testset", set],
        None => Vec::new(),
    };
    words.into_iter().map(String::from).collect()
}

pub(super) fn read<'a>(
    programs: &Programs<'a>,
    sets: &[Node<'a, 'a>],
    package: &mut Package,
) -> Result<Vec<Entry<'a>>, Error> {
    let (xml, checker_takes_group) = (programs.xml, programs.checker_takes_group()?);
    let mut entries = Vec::new();
    for &set in sets {
        let nodes = select(set, "tests/test");
        let declared = select(set, "test-count")
            .first()
            .and_then(|count| count.text()?.trim().parse().ok());
        if declared.is_some_and(|count: usize| count != nodes.len()) {
            let cause = format!("lists {} tests, but its <test-count> differs", nodes.len());
            return Err(xml.mistake(set, &cause));
        }
        let written = written_files(&nodes);
        for (node, number) in nodes.into_iter().zip(1..) {
            let stored = xml.numbered(set, "input-path-pattern", number)?;
            let command = node.attribute("cmd").filter(|_| !xml.folder.has(&stored));
            let input = match (command, node.attribute("from-file")) {
                (None, _) => Input::File(xml.folder.resolve(stored)?),
                (Some(command), None) => Input::Generated(programs.generator(node, command)?),
                (Some(_), Some(file)) if !file.bytes().all(|byte| byte.is_ascii_digit()) => {
                    return Err(xml.mistake(node, "has a from-file that is not a number"));
                }
                (Some(command), Some(file)) => Input::Written(Written::new(
                    programs.generator(node, command)?,
                    file.into(),
                    Arc::clone(&written[command]),
                )),
            };
            let group = node.attribute("group").filter(|name| !name.is_empty());
            let mut test = Test::new(format!("{}/{number:02}", name_of(set)), input);
            test.answer = xml.stored(set, "answer-path-pattern", number)?;
            test.rules.validator_args = place_args(name_of(set), group);
            if checker_takes_group {
                test.rules.checker_only_args = test.rules.validator_args.clone();
            }
            package.tests.push(test);
            let points = xml.points(node)?;
            entries.push(Entry { set, group, points });
        }
    }
    Ok(entries)
}

/// For each command that writes several tests, the files that testlib's `startTest` makes.
fn written_files<'a>(tests: &[Node<'a, 'a>]) -> HashMap<&'a str, Arc<[String]>> {
    let mut files: HashMap<&str, Vec<String>> = HashMap::new();
    for test in tests {
        if let Some((command, file)) = test.attribute("cmd").zip(test.attribute("from-file")) {
            files.entry(command).or_default().push(file.into());
        }
    }
    let shared = |(command, names): (_, Vec<_>)| (command, names.into());
    files.into_iter().map(shared).collect()
}
