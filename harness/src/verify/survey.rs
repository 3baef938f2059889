//! Each test by itself: that it can be made, that it is legal, and what it covers.

use std::time::Instant;

use hackwood_checker::{Start, printable, tidy};
use hackwood_generator::{Spec, Strictness, TreeView};
use serde::{Deserialize, Serialize};

use super::verification::{TestEntry, TestRunner, Verification};
use crate::judge::{Trusted, fingerprints};
use crate::pool::locked;
use crate::problem::fingerprint;
use crate::report::{Check, Finding, Level, TestFacts, TreeFacts};
use crate::{Error, Input, Role, files};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Survey {
    pub(super) facts: TestFacts,
    /// A hash of the input, the answer and the test's rules. `None` if no submission can run on the
    /// test.
    pub(super) content: Option<String>,
    /// A hash of how the input is made.
    pub(super) origin: String,
    findings: Vec<Finding>,
}

pub(super) fn run(work: &Verification) -> Result<Vec<Survey>, Error> {
    let validating = work.validating_key()?;
    let needs_reference = work.package.unjudgeable.is_none()
        && work.tests.iter().any(|entry| entry.test.answer.is_none());
    let answering = match needs_reference {
        true => work.survive("", work.answering_key())?,
        false => None,
    };
    let mut surveys = work.each("building tests", &work.tests, |runner, entry| {
        let test = entry.test;
        let survey = origin(work, entry).and_then(|origin| {
            let answer = test
                .answer
                .as_deref()
                .map(fingerprint::of_file)
                .transpose()?
                .or(answering.clone());
            let settings = (&test.name, &test.rules, &answer);
            let look = || look(work, runner, entry, answer.is_some());
            let survey = work
                .cache
                .recall(("survey", &origin, settings, &validating), look)?;
            Ok(Survey { origin, ..survey })
        });
        let mut survey = work.survive(&test.name, survey)?.unwrap_or_default();
        let is_compared = survey.content.is_some() && !work.package.problem.has_judging_program();
        survey.facts.blank_answer = is_compared && survey.facts.answer_hash.is_none();
        (survey.facts.index, survey.facts.name) = (entry.index, printable(test.name.as_bytes()));
        Ok(survey)
    })?;
    work.add(
        surveys
            .iter_mut()
            .flat_map(|survey| survey.findings.drain(..)),
    );
    Ok(surveys)
}

fn origin(work: &Verification, entry: &TestEntry) -> Result<String, Error> {
    match &entry.test.input {
        Input::File(path) => fingerprint::of_file(path),
        Input::Planned(order) => Ok(fingerprint::of(&(
            order,
            work.package.problem.spec.as_ref().map(Spec::source),
        ))),
        Input::Generated(tool) => {
            fingerprints(work.machine, [&Trusted::new(Role::Generator, tool)])
        }
        Input::Written(written) => Ok(fingerprint::of(&(
            work.judge.key_of_run(written)?,
            &written.input,
        ))),
    }
}

fn look<'a>(
    work: &'a Verification,
    runner: &mut TestRunner<'a>,
    entry: &TestEntry,
    answerable: bool,
) -> Result<Survey, Error> {
    let test = entry.test;
    let input = runner.worker.load_input(test)?;
    if test.input.generator().is_some() {
        *locked(&work.generated_at) = Some(Instant::now());
    }
    let mut survey = Survey::default();
    (survey.facts.bytes, survey.facts.input_hash) = (input.len() as u64, files::digest(&[&input]));
    let mut note = |level, text: &str| {
        survey.findings.push(Finding::new(
            level,
            Check::Input,
            format!("{} {text}", test.name),
        ))
    };

    let mut as_saved = match &test.input {
        Input::File(path) if work.package.keeps_bytes => files::read_bytes(path)? == input,
        _ => true,
    };
    let mut fault = None;
    if let Some(spec) = &work.package.problem.spec {
        let value = spec.read(&input, Strictness::Strict).or_else(|strict| {
            let value = spec
                .read(&tidy(input.clone()), Strictness::Strict)
                .map_err(|_| strict)?;
            as_saved = false;
            Ok(value)
        });
        match value {
            Ok(value) => {
                let ends = spec.bounds(&value).into_iter().flat_map(|bound| {
                    let end = |value| format!("{} = {value}", bound.name);
                    [
                        (end(&bound.least), bound.reaches_least),
                        (end(&bound.greatest), bound.reaches_greatest),
                    ]
                });
                survey.facts.bounds = ends.collect();
                survey.facts.trees = spec
                    .trees(&value)
                    .iter()
                    .map(measure)
                    .reduce(TreeFacts::greatest);
            }
            Err::<_, hackwood_generator::InputError>(error) => fault = Some(error.to_string()),
        }
    }
    if fault.is_none() {
        fault = work
            .validators
            .rejection(&mut runner.worker, &input, &test.rules, Start::Fresh)?;
    }
    if let Some(fault) = &fault {
        note(Level::Fault, &format!("is illegal: {fault}"));
    } else if !as_saved {
        note(
            Level::Warning,
            &format!(
                "has line ends, blanks or an encoding that a judge may refuse; in the package, run `hackwood validate --fix -p . data/{}.in`",
                test.name
            ),
        );
    }
    // The reference is not run on an illegal input.
    if !answerable || (fault.is_some() && test.answer.is_none()) {
        return Ok(survey);
    }

    let answer = runner.worker.load_answer(test, &input)?;
    if answer.is_none() {
        note(
            Level::Fault,
            "has no answer, and the package has no reference to give one",
        );
        return Ok(survey);
    }
    let answer = answer.unwrap_or_default();
    let answer_hash = files::digest(&[&answer]);
    survey.content = Some(fingerprint::of(&(
        &survey.facts.input_hash,
        &answer_hash,
        &test.rules,
    )));
    if !answer.trim_ascii().is_empty() && work.package.problem.interactor.is_none() {
        (survey.facts.answer_hash, survey.facts.sole_answer) =
            (Some(answer_hash), sole_line(&answer));
    }
    Ok(survey)
}

/// The short line that the text consists of, once or many times.
fn sole_line(text: &[u8]) -> Option<String> {
    let mut lines = text
        .trim_ascii()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii);
    let first = lines.next().filter(|first| first.len() <= 40)?;
    lines.all(|line| line == first).then(|| printable(first))
}

/// Peels leaves off towards vertex 0. A vertex keeps the xor of its neighbours, which is its
/// parent once it is a leaf, so no adjacency lists are needed.
fn measure(tree: &TreeView) -> TreeFacts {
    let (mut degree, mut neighbours) = (vec![0u32; tree.vertices], vec![0u32; tree.vertices]);
    for &[a, b] in &tree.edges {
        for (end, other) in [(a, b), (b, a)] {
            degree[end as usize] += 1;
            neighbours[end as usize] ^= other;
        }
    }
    let highest_degree = degree.iter().copied().max().unwrap_or(0);
    let mut height = vec![0u32; tree.vertices];
    for mut leaf in 1..tree.vertices {
        while leaf != 0 && degree[leaf] == 1 {
            let parent = neighbours[leaf] as usize;
            degree[leaf] = 0;
            degree[parent] -= 1;
            neighbours[parent] ^= leaf as u32;
            height[parent] = height[parent].max(height[leaf] + 1);
            leaf = parent;
        }
    }
    TreeFacts {
        vertices: tree.vertices as u64,
        depth: height.first().copied().unwrap_or(0).into(),
        degree: highest_degree.into(),
    }
}

impl TreeFacts {
    pub(super) fn greatest(self, other: TreeFacts) -> TreeFacts {
        TreeFacts {
            vertices: self.vertices.max(other.vertices),
            depth: self.depth.max(other.depth),
            degree: self.degree.max(other.degree),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn depth_is_measured_from_the_first_vertex() {
        let spec = Spec::parse("n: 1..9; tree(n)").unwrap();
        let facts = |input: &str| {
            let found = measure(
                &spec.trees(
                    &spec
                        .read(input.as_bytes(), Strictness::AnyWhitespace)
                        .unwrap(),
                )[0],
            );
            (found.depth, found.degree)
        };
        assert_eq!(facts("1"), (0, 0));
        assert_eq!(facts("5  3 2  1 5  4 3  5 2"), (4, 2));
        assert_eq!(facts("5  2 3  1 3  1 4  4 5"), (2, 2));
        assert_eq!(facts("5  4 1  4 2  4 3  4 5"), (2, 4));
    }
}
