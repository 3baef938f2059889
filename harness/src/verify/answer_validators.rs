//! BAPCtools' answer validators. Each reads an answer, and gets the input's file as its first argument.

use hackwood_checker::Start;

use super::survey::Survey;
use super::verification::{TestRunner, Verification};
use crate::judge::{Loaded, Trusted, Validators, fingerprints};
use crate::problem::{ANSWERED_INPUT, TestFiles};
use crate::report::{Check, Finding, Level};
use crate::{Error, Role, Test, TestRules};

/// Validates every answer, and tries the cases in `invalid_answer` if this part has the first test.
pub(super) fn run(work: &Verification, surveys: &[Survey]) -> Result<(), Error> {
    let tools = &work.package.answer_validators;
    let mut validators = Validators::default();
    for tool in tools {
        let validator = Trusted::new(Role::Validator, tool);
        if work.can_run(tool, Check::Input, "the answers are not fully validated")
            && work.survive("", validator.program(work.machine))?.is_some()
        {
            validators.0.push(validator);
        }
    }
    if !validators.0.is_empty() {
        validate(work, surveys, &validators)?;
    }
    if work.tests.iter().any(|entry| entry.index == 0) {
        let has_all = validators.0.len() == tools.len() && !work.package.lacks_an_answer_validator;
        let cases = &work.package.invalid_answers;
        let found = work.each("trying the answer validators", cases, |runner, test| {
            work.survive(
                &test.name,
                attempt(work, runner, &validators, test, has_all),
            )
        })?;
        work.add(found.into_iter().flatten().flatten());
    }
    Ok(())
}

fn validate(work: &Verification, surveys: &[Survey], validators: &Validators) -> Result<(), Error> {
    let programs = fingerprints(work.machine, &validators.0)?;
    let tests = work.tests.iter().zip(surveys);
    let tests = tests.filter(|(_, survey)| survey.is_legal && survey.content.is_some());
    let tests = Vec::from_iter(tests);
    let found = work.each("validating answers", &tests, |runner, (entry, survey)| {
        let test = entry.test;
        let args = &test.rules.answer_validator_args;
        let key = ("legal answer", &programs, &survey.content, args);
        let why = work.cache.recall(key, || {
            let loaded = runner.load(entry)?;
            rejection(runner, validators, test, &loaded)
        });
        Ok(work.survive(&test.name, why)?.flatten().map(|why| {
            let text = format!("the answer of {} is illegal: {why}", test.name);
            Finding::new(Level::Fault, Check::Input, text)
        }))
    })?;
    work.add(found.into_iter().flatten());
    Ok(())
}

fn rejection(
    runner: &mut TestRunner,
    validators: &Validators,
    test: &Test,
    loaded: &Loaded,
) -> Result<Option<String>, Error> {
    let (validator_args, named_validator_args) = test.rules.answer_validator_args.clone();
    let rules = TestRules {
        validator_args,
        named_validator_args,
        files: TestFiles::new(vec![(ANSWERED_INPUT.into(), loaded.input.clone())]),
        ..TestRules::default()
    };
    let answer = loaded.answer.as_deref().unwrap_or_default();
    validators.rejection(&mut runner.worker, answer, &rules, Start::Fresh)
}

/// An answer is also illegal if the checker rejects it as an output.
fn attempt(
    work: &Verification,
    runner: &mut TestRunner,
    validators: &Validators,
    test: &Test,
    has_all: bool,
) -> Result<Option<Finding>, Error> {
    let problem = &work.package.problem;
    let mut loaded = runner.worker.load(test)?;
    // The answer is read as saved, since its fault may be its encoding or its line ends.
    if let Some(path) = &test.answer {
        loaded.answer = Some(crate::files::read_bytes(path)?);
    }
    if rejection(runner, validators, test, &loaded)?.is_some() {
        return Ok(None);
    }
    if !problem.has_dialogue() && !work.package.answers_are_hints && work.can_judge()? {
        let answer = loaded.answer.as_deref().unwrap_or_default();
        match runner
            .worker
            .check(&loaded.case(test, problem.limits), answer)
        {
            Ok(None) => {}
            Ok(Some(_)) | Err(Error::Blamed { .. }) => return Ok(None),
            Err(other) => return Err(other),
        }
    }
    let (level, text) = match has_all {
        true => (
            Level::Fault,
            "is meant to have an illegal answer, but is accepted",
        ),
        false => (
            Level::Unchecked,
            "is rejected by none of the validators that were run",
        ),
    };
    let text = format!("{} {text}", test.name);
    Ok(Some(Finding::new(level, Check::Input, text)))
}
