//! Each test by itself: that it can be made, that it is legal, and what it covers.
//!
//! Olympiads put one file into several groups. So each fact is kept under the hashes that it
//! depends on, never under the test's name, and a file is read only if a fact is not known yet.

mod answer;
mod groups;
mod input;
mod trees;

use std::collections::HashSet;
use std::time::Instant;

use hackwood_checker::{Start, decode, printable, tidy};
use hackwood_generator::Spec;

use self::answer::AnswerFacts;
use self::input::InputFacts;
use super::verification::{TestRunner, Verification};
use crate::judge::{Trusted, Worker, fingerprints};
use crate::pool::locked;
use crate::problem::fingerprint;
use crate::problem::groups::folder_of;
use crate::report::{Check, Finding, Level, TestFacts, counted};
use crate::{Error, Input, Reference, Role, Test, files};

/// How many untidy inputs get a warning of their own.
const MOST_NAMED: usize = 5;

#[derive(Default)]
pub(super) struct Survey {
    pub(super) facts: TestFacts,
    /// A hash of the input, the answer and the rules of a run. Tests with the same one get the same
    /// verdicts. `None` if no submission can run on the test.
    pub(super) content: Option<String>,
    /// A hash of how the input is made.
    pub(super) origin: String,
    /// Whether the input was made, and nothing rejected it.
    pub(super) is_legal: bool,
    /// Whether the input starts with a token such as `007`.
    pub(super) has_leading_zero: bool,
    /// What an editor may have left in a legal input.
    untidy: Option<String>,
    numbers: answer::Numbers,
    findings: Vec<Finding>,
}

/// The hashes that all tests share.
struct Keys {
    validating: String,
    /// Absent if the reference is not needed, or cannot run.
    answering: Option<String>,
}

pub(super) fn run(work: &Verification) -> Result<Vec<Survey>, Error> {
    let keys = Keys {
        validating: work.validating_key()?,
        answering: answering_key(work)?,
    };
    let mut surveys = work.each("building tests", &work.tests, |runner, entry| {
        let test = entry.test;
        let survey = look(work, runner, test, &keys);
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
    groups::keep_due_ends(work, &mut surveys)?;
    warn_of_untidy_inputs(work, &surveys);
    let numbers = surveys.iter().map(|one| (&*one.facts.name, &one.numbers));
    work.add(answer::slipping_integer(numbers));
    Ok(surveys)
}

fn answering_key(work: &Verification) -> Result<Option<String>, Error> {
    let lacks_answer = |test: &Test| test.answer.is_none() && test.solution.is_none();
    if work.package.unjudgeable.is_some() || !work.tests.iter().any(|one| lacks_answer(one.test)) {
        return Ok(None);
    }
    if let Some(Reference::Program(tool)) = &work.package.problem.reference
        && !work.can_run(
            tool,
            Check::Package,
            "the tests with no answer are left out",
        )
    {
        return Ok(None);
    }
    work.survive("", work.answering_key())
}

/// A test's input, which is loaded when it is first needed.
struct LazyInput<'a> {
    work: &'a Verification<'a>,
    test: &'a Test,
    bytes: Option<Vec<u8>>,
    /// Whether decoding the stored file changed it.
    was_decoded: bool,
}

impl LazyInput<'_> {
    fn get(&mut self, worker: &mut Worker) -> Result<&[u8], Error> {
        let bytes = match (self.bytes.take(), &self.test.input) {
            (Some(bytes), _) => bytes,
            (None, Input::File(path)) => {
                let (bytes, was_decoded) = read_decoded(path)?;
                self.was_decoded = was_decoded;
                bytes
            }
            (None, input) => {
                let bytes = worker.load_input(self.test)?;
                if input.generator().is_some() {
                    *locked(&self.work.generated_at) = Some(Instant::now());
                }
                bytes
            }
        };
        Ok(self.bytes.insert(bytes))
    }
}

/// The file as programs get it, and whether that differs from its bytes.
fn read_decoded(path: &std::path::Path) -> Result<(Vec<u8>, bool), Error> {
    let saved = files::read_bytes(path)?;
    // Decoding drops bytes, or at least the byte-order mark.
    let before = (saved.len(), saved.first().copied());
    let text = decode(saved);
    let differs = before != (text.len(), text.first().copied());
    Ok((text, differs))
}

fn origin(work: &Verification, test: &Test) -> Result<String, Error> {
    match &test.input {
        Input::File(path) => work.package.hashes.of(path),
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

fn look(
    work: &Verification,
    runner: &mut TestRunner,
    test: &Test,
    keys: &Keys,
) -> Result<Survey, Error> {
    let mut survey = Survey::default();
    if let Some(generator) = test.input.generator()
        && !work.can_run(generator, Check::Generator, "some tests are not made")
    {
        return Ok(survey);
    }
    let (worker, problem) = (&mut runner.worker, &work.package.problem);
    let origin = origin(work, test)?;
    let mut input = LazyInput {
        work,
        test,
        bytes: None,
        was_decoded: false,
    };

    let spec = problem.spec.as_ref();
    let key = ("input", &origin, spec.map(Spec::source), problem.group());
    let mut facts: InputFacts = work.cache.recall(key, || {
        input.get(worker)?;
        let is_as_stored = matches!(test.input, Input::File(_)) && !input.was_decoded;
        let was_decoded = input.was_decoded;
        let bytes = input.get(worker)?;
        let hash = match is_as_stored {
            true => origin.clone(),
            false => files::digest(&[bytes]),
        };
        Ok(InputFacts::of(bytes, hash, was_decoded, spec))
    })?;

    if let Some(group) = problem.group_of(&test.name) {
        let key = ("in group", &facts.hash, spec.map(Spec::source), group);
        let own = work.cache.recall(key, || {
            let (bytes, spec) = (input.get(worker)?, problem.spec_of(&test.name)?);
            Ok(InputFacts::of(bytes, String::new(), false, spec.as_deref()))
        })?;
        let outside = own
            .fault
            .map(|why| format!("outside the group {group}: {why}"));
        facts.fault = facts.fault.or(outside);
        (survey.facts.group, survey.facts.group_bounds) = (Some(group.into()), own.bounds);
    }

    let key = ("legal", &facts.hash, &test.rules, &keys.validating);
    let fault = match facts.fault.clone() {
        None if !work.validators.0.is_empty() => work.cache.recall(key, || {
            let bytes = input.get(worker)?;
            (work.validators).rejection(worker, bytes, &test.rules, Start::Fresh)
        })?,
        fault => fault,
    };
    let mut note_fault = |text: &str| {
        let text = format!("{} {text}", test.name);
        (survey.findings).push(Finding::new(Level::Fault, Check::Input, text));
    };
    if let Some(fault) = &fault {
        note_fault(&format!("is illegal: {fault}"));
    } else if facts.was_decoded && work.package.keeps_bytes {
        survey.untidy = Some("line ends or an encoding".into());
    } else if facts.has_stray_blanks && (spec.is_some() || work.package.holds_submissions) {
        // If a validator insists on the blanks, they are data.
        let key = ("blanks", &facts.hash, &test.rules, &keys.validating);
        let are_data = work.cache.recall(key, || {
            let clean = tidy(input.get(worker)?.to_vec());
            match (work.validators).rejection(worker, &clean, &test.rules, Start::Fresh) {
                Err(Error::Blamed { .. }) => Ok(true),
                other => Ok(other?.is_some()),
            }
        })?;
        survey.untidy = (!are_data).then(|| "stray blanks or a missing final newline".into());
    }

    // The reference is not run on an illegal input.
    let source = match fault.is_some() && test.answer.is_none() {
        true => None,
        false => source_of_answer(work, test, &origin, keys)?,
    };
    if let Some(source) = source {
        let comparison = (!problem.has_judging_program())
            .then(|| (test.rules.comparison.as_ref()).unwrap_or(&problem.comparison));
        let answer = work.cache.recall(("answer", &source, comparison), || {
            let answer = match &test.answer {
                Some(path) => Some(read_decoded(path)?),
                None => {
                    let bytes = input.get(worker)?;
                    worker.load_answer(test, bytes)?.map(|text| (text, true))
                }
            };
            Ok(answer.map(|(text, is_new)| {
                let hash = match is_new {
                    true => files::digest(&[&text]),
                    false => source.clone(),
                };
                AnswerFacts::of(&text, hash, comparison)
            }))
        })?;
        match answer {
            None => note_fault("has no answer, and the package has no reference to give one"),
            Some(answer) => {
                let rules = test.rules.for_runs();
                survey.content = Some(fingerprint::of(&(&facts.hash, &answer.hash, &rules)));
                // An interactor may keep its secret in the answer.
                let secret = problem.has_dialogue().then_some(&answer.hash);
                // A copy that is asked for in its original's own folder is no mistake.
                let is_beside = |original: &String| folder_of(original) == folder_of(&test.name);
                let copy = test
                    .original
                    .as_ref()
                    .is_some_and(is_beside)
                    .then_some(&test.name);
                survey.facts.setting_hash = fingerprint::of(&(&rules, secret, copy));
                if !answer.is_blank && !problem.has_dialogue() {
                    survey.facts.answer_hash = Some(answer.hash);
                    survey.facts.sole_answer = answer.sole_line;
                }
                survey.numbers = answer.numbers;
            }
        }
    }
    (survey.facts.bytes, survey.facts.input_hash) = (facts.bytes, facts.hash);
    (survey.facts.bounds, survey.facts.trees) = (facts.bounds, facts.trees);
    (survey.is_legal, survey.has_leading_zero) = (fault.is_none(), facts.has_leading_zero);
    Ok(Survey { origin, ..survey })
}

/// The hash of the stored answer, or else of all that makes one. `None` if none can be made.
fn source_of_answer(
    work: &Verification,
    test: &Test,
    origin: &str,
    keys: &Keys,
) -> Result<Option<String>, Error> {
    let programs = match (&test.answer, &test.solution) {
        (Some(path), _) => return work.package.hashes.of(path).map(Some),
        (None, None) => keys.answering.clone(),
        (None, Some(tool)) => work
            .can_run(
                tool,
                Check::Package,
                "the tests that it answers are left out",
            )
            .then(|| fingerprints(work.machine, [&Trusted::new(Role::Reference, tool)]))
            .transpose()?,
    };
    Ok(programs.map(|programs| fingerprint::of(&(programs, origin, test.rules.for_runs()))))
}

/// A file that is in several groups is named once.
fn warn_of_untidy_inputs(work: &Verification, surveys: &[Survey]) {
    let mut seen = HashSet::new();
    let all = work.tests.iter().zip(surveys);
    let mut untidy = all
        .filter_map(|(entry, survey)| Some((entry.test, survey.untidy.as_ref()?, &survey.origin)))
        .filter(|(_, _, origin)| seen.insert(*origin));
    for (test, what, _) in untidy.by_ref().take(MOST_NAMED) {
        let file = match &test.input {
            Input::File(path) => path.strip_prefix(&work.package.root).ok(),
            _ => None,
        };
        let advice = file.map_or(String::new(), |file| {
            let file = file.display();
            format!("; in the package, run `hackwood validate --fix -p . {file}`")
        });
        let text = format!("{} has {what} that a judge may refuse{advice}", test.name);
        work.note(Level::Warning, Check::Input, text);
    }
    if let count @ 1.. = untidy.count() {
        let more = counted(count as u64, "more test");
        let text = format!("there are such line ends or blanks in {more}");
        work.note(Level::Warning, Check::Input, text);
    }
}
