//! Tests of the package's own programs: generators, the checker, and the validators.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use hackwood_checker::Start;

use super::survey::Survey;
use super::verification::{TestEntry, TestRunner, Verification};
use crate::judge::{Case, GARBAGE, Trusted};
use crate::pool::locked;
use crate::problem::SelfTest;
use crate::report::{Check, Finding, Level, counted};
use crate::{Error, Input, Role, files};

/// Makes each generated test again, and compares.
pub(super) fn generators(work: &Verification, surveys: &[Survey]) -> Result<(), Error> {
    let is_made = |(entry, survey): &(&TestEntry, &Survey)| {
        !matches!(entry.test.input, Input::File(_)) && !survey.facts.input_hash.is_empty()
    };
    let made: Vec<_> = work.tests.iter().zip(surveys).filter(is_made).collect();
    // A generator that takes its seed from the clock repeats itself within the same second.
    if let Some(then) = *locked(&work.generated_at) {
        std::thread::sleep(Duration::from_secs(1).saturating_sub(then.elapsed()));
    }
    let repeated = work.each("repeating generators", &made, |runner, (entry, survey)| {
        let again = hash_again(work, runner, entry, survey);
        let same = again.map(|hash| hash.as_ref() == Some(&survey.facts.input_hash));
        work.survive(&entry.test.name, same)
    })?;
    for ((entry, _), _) in made
        .iter()
        .zip(repeated)
        .filter(|(_, same)| *same == Some(false))
    {
        let text = format!(
            "{} differs from one run of its generator to the next",
            entry.test.name
        );
        work.note(Level::Fault, Check::Generator, text);
    }
    Ok(())
}

/// The hash of the input when it is made once more, if it is made at all.
fn hash_again(
    work: &Verification,
    runner: &mut TestRunner,
    entry: &TestEntry,
    survey: &Survey,
) -> Result<Option<String>, Error> {
    let worker = &mut runner.worker;
    if let Input::Written(written) = &entry.test.input {
        // One run serves all the tests that it writes.
        let key = ("repeat", work.judge.key_of_run(written)?);
        let mut hashes: BTreeMap<_, _> = work.cache.recall(key, || {
            let made = worker.write_files(written)?.into_iter();
            let hashes = made.map(|(name, bytes)| (name, files::digest(&[&bytes])));
            Ok(hashes.collect())
        })?;
        return Ok(hashes.remove(&written.input));
    }
    let key = ["repeat", &survey.origin, &survey.facts.input_hash];
    work.cache.recall(key, || {
        let again = match &entry.test.input {
            Input::Generated(tool) => {
                let generator = Trusted::new(Role::Generator, tool);
                worker.generate_test(&generator)?
            }
            _ => worker.load_input(entry.test)?,
        };
        Ok(Some(files::digest(&[&again])))
    })
}

/// Checks each stored answer as if it were an output. Judging the submissions does not test that.
pub(super) fn answers(work: &Verification, surveys: &[Survey]) -> Result<(), Error> {
    let problem = &work.package.problem;
    if problem.checkers.is_empty() || problem.has_dialogue() || work.package.answers_are_hints {
        return Ok(());
    }
    let judging = work.judging_key()?;
    // If a separate file holds the sample's output, the answer file is only a hint for the checker.
    let is_output = |answer: &PathBuf| {
        !["out", "ans.statement"]
            .iter()
            .any(|ending| answer.with_extension(ending).exists())
    };
    let stored = work
        .tests
        .iter()
        .zip(surveys)
        .filter(|(entry, _)| entry.test.answer.as_ref().is_some_and(is_output));
    let stored: Vec<_> = stored
        .filter_map(|(entry, survey)| Some((entry, survey.content.as_ref()?)))
        .collect();
    let rejections = work.each(
        "checking the answers",
        &stored,
        |runner, (entry, content)| {
            let rejection = work.cache.recall(["answer", &judging, content], || {
                let loaded = runner.load(entry)?;
                let answer = loaded.answer.as_deref().unwrap_or_default();
                match runner
                    .worker
                    .check(&loaded.case(entry.test, problem.limits), answer)
                {
                    Err(error @ Error::Blamed { .. }) => Ok(Some(error.to_string())),
                    other => Ok(other?.map(|(why, _)| why)),
                }
            });
            Ok(work
                .survive(&entry.test.name, rejection)?
                .flatten()
                .map(|why| (&entry.test.name, why)))
        },
    )?;
    // The format lets a secret test's answer be a hint too.
    let (samples, secret): (Vec<_>, Vec<_>) = rejections
        .into_iter()
        .flatten()
        .partition(|(name, _)| name.starts_with("sample/"));
    for (level, rejected) in [(Level::Fault, samples), (Level::Warning, secret)] {
        if let [(name, why), rest @ ..] = &rejected[..] {
            let more = match rest.len() {
                0 => String::new(),
                count => format!(", and those of {}", counted(count as u64, "more test")),
            };
            work.note(
                level,
                Check::Checker,
                format!("the checker rejects the stored answer of {name} ({why}){more}"),
            );
        }
    }
    Ok(())
}

/// Shows wrong outputs to the checker, interactor or comparison, on the first test and the last.
pub(super) fn checker(work: &Verification, surveys: &[Survey]) -> Result<(), Error> {
    let judging = work.judging_key()?;
    let is_end =
        |entry: &TestEntry| entry.index == 0 || entry.index + 1 == work.package.tests.len();
    let ends = work
        .tests
        .iter()
        .zip(surveys)
        .filter(|(entry, _)| is_end(entry));
    let ends: Vec<_> = ends
        .filter_map(|(entry, survey)| Some((entry, survey.content.as_ref()?)))
        .collect();
    let found = work.each("probing the checker", &ends, |runner, (entry, content)| {
        let parts = ["probe", &judging, content, &entry.test.name];
        work.survive(
            &entry.test.name,
            work.cache.recall(parts, || probe(work, runner, entry)),
        )
    })?;
    work.add(found.into_iter().flatten().flatten());
    Ok(())
}

fn probe(
    work: &Verification,
    runner: &mut TestRunner,
    entry: &TestEntry,
) -> Result<Vec<Finding>, Error> {
    let loaded = runner.load(entry)?;
    let answer = loaded.answer.as_deref().unwrap_or_default();
    let case = Case {
        answer: Some(answer),
        ..loaded.case(entry.test, work.package.problem.limits)
    };
    if !work.package.problem.has_judging_program() {
        let is_too_wide = runner
            .worker
            .tolerance_accepts_wrong_numbers(&case, answer)?
            == Some(true);
        let text = format!(
            "the tolerance is so wide that plainly wrong numbers pass on {}",
            entry.test.name
        );
        return Ok(Vec::from_iter(
            is_too_wide.then(|| Finding::new(Level::Warning, Check::Checker, text)),
        ));
    }
    let interactive = work.package.problem.has_dialogue();
    // If the answer is blank, an empty output may be right.
    let silence = if answer.trim_ascii().is_empty() && !interactive {
        Level::Warning
    } else {
        Level::Fault
    };
    let mut outputs = vec![
        ("empty output", silence, Vec::new()),
        ("garbage", Level::Fault, format!("{GARBAGE}\n").into_bytes()),
    ];
    if !interactive {
        outputs.push((
            "the answer followed by garbage",
            Level::Warning,
            [answer, b"\n", GARBAGE.as_bytes(), b"\n"].concat(),
        ));
    }

    let (role, mut findings) = (
        if work.package.problem.interactor.is_some() {
            Role::Interactor
        } else {
            Role::Checker
        },
        Vec::new(),
    );
    for (what, level, output) in outputs {
        let rejected = if interactive {
            runner
                .worker
                .interactor_rejects(&case, &String::from_utf8_lossy(&output))
        } else {
            runner.worker.earns_nothing(&case, &output)
        };
        let name = &entry.test.name;
        let (level, text) = match rejected {
            Ok(true) => continue,
            Ok(false) => (level, format!("the {role} accepts {what} on {name}")),
            Err(error @ Error::Blamed { .. }) => {
                (Level::Fault, format!("given {what} on {name}, {error}"))
            }
            Err(other) => return Err(other),
        };
        findings.push(Finding::new(level, Check::Checker, text));
    }
    // A checker that uses a number as an index must test its range. This output may even be right.
    let start = answer.trim_ascii_end();
    let digits = start
        .iter()
        .rev()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    if findings.is_empty() && !interactive && digits > 0 {
        match runner.worker.earns_nothing(
            &case,
            &[&start[..start.len() - digits], b"999999999\n"].concat(),
        ) {
            Err(error @ Error::Blamed { .. }) => {
                let text = format!(
                    "given the answer with 999999999 as its last number on {}, {error}",
                    entry.test.name
                );
                findings.push(Finding::new(Level::Warning, Check::Checker, text));
            }
            other => drop(other?),
        }
    }
    Ok(findings)
}

/// Runs the cases in `invalid_input`, `invalid_output` and `valid_output`.
pub(super) fn self_tests(work: &Verification) -> Result<(), Error> {
    let found = work.each(
        "trying the validators",
        &work.package.self_tests,
        |runner, given| work.survive(&given.test.name, attempt(work, runner, given)),
    )?;
    work.add(found.into_iter().flatten().flatten());
    Ok(())
}

fn attempt<'a>(
    work: &'a Verification,
    runner: &mut TestRunner<'a>,
    given: &SelfTest,
) -> Result<Option<Finding>, Error> {
    let (test, problem) = (&given.test, &work.package.problem);
    let finding = |level, check, text: &str| {
        Some(Finding::new(level, check, format!("{} {text}", test.name)))
    };
    let Some(output) = &given.output else {
        // Where the judge keeps the bytes, an input's fault may be its encoding or its line ends.
        let input = match &test.input {
            Input::File(path) if work.package.keeps_bytes => files::read_bytes(path)?,
            _ => runner.worker.load_input(test)?,
        };
        let (hash, validating) = (files::digest(&[&input]), work.validating_key()?);
        let key = ("invalid", hash, &test.rules, validating);
        let rejected = work.cache.recall(key, || {
            if work.judge.check_spec(&input).is_some() {
                return Ok(true);
            }
            let worker = &mut runner.worker;
            let why = (work.validators).rejection(worker, &input, &test.rules, Start::Fresh)?;
            Ok(why.is_some())
        })?;
        if given.must_pass {
            let text = "is meant to be legal, but is rejected";
            return Ok(finding(Level::Fault, Check::Input, text).filter(|_| rejected));
        }
        return Ok(match (rejected, work.runs_every_validator()) {
            (true, _) => None,
            (false, true) => finding(
                Level::Fault,
                Check::Input,
                "is meant to be illegal, but is accepted",
            ),
            (false, false) => finding(
                Level::Unchecked,
                Check::Input,
                "is rejected by none of the validators that were run",
            ),
        });
    };
    if problem.has_dialogue() || !work.can_judge()? {
        return Ok(finding(
            Level::Unchecked,
            Check::Checker,
            "is not shown to the checker",
        ));
    }
    let loaded = runner.worker.load(test)?;
    let case = loaded.case(test, problem.limits);
    Ok(
        match (
            runner.worker.check(&case, &files::read_bytes(output)?)?,
            given.must_pass,
        ) {
            (None, false) => finding(
                Level::Fault,
                Check::Checker,
                "is meant to be wrong, but is accepted",
            ),
            (Some((why, _)), true) => finding(
                Level::Fault,
                Check::Checker,
                &format!("is meant to be right, but is rejected: {why}"),
            ),
            _ => None,
        },
    )
}
