//! Tests of the package's own programs: generators, the checker, and the validators.

use std::path::PathBuf;
use std::sync::PoisonError;
use std::time::Duration;

use hackwood_checker::Start;

use super::bench::{Bench, Hand, Slot};
use super::survey::Survey;
use crate::judge::{Case, GARBAGE, Trusted};
use crate::package::Trial;
use crate::report::{Check, Finding, Level, counted};
use crate::{Error, Input, Role, files, fingerprint};

/// Makes each generated test again, and compares.
pub(super) fn generators(bench: &Bench, surveys: &[Survey]) -> Result<(), Error> {
    let is_made = |(slot, survey): &(&Slot, &Survey)| {
        !matches!(slot.test.input, Input::File(_)) && !survey.facts.input_hash.is_empty()
    };
    let made: Vec<_> = bench.slots.iter().zip(surveys).filter(is_made).collect();
    // A generator that takes its seed from the clock repeats itself within the same second.
    if let Some(then) = *bench
        .generated_at
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
    {
        std::thread::sleep(Duration::from_secs(1).saturating_sub(then.elapsed()));
    }
    let repeated = bench.each("repeating generators", &made, |hand, (slot, survey)| {
        let same = bench.memo.recall(
            &["repeat", &survey.origin, &survey.facts.input_hash],
            || {
                let again = match &slot.test.input {
                    Input::Generated(tool) => hand.worker.generate(
                        &Trusted::new(Role::Generator, tool),
                        &tool.args,
                        Start::Fresh,
                    )?,
                    _ => hand.worker.load_input(slot.test)?,
                };
                Ok(files::digest(&[&again]) == survey.facts.input_hash)
            },
        );
        bench.survive(&slot.test.name, same)
    })?;
    for ((slot, _), _) in made
        .iter()
        .zip(repeated)
        .filter(|(_, same)| *same == Some(false))
    {
        let text = format!(
            "{} differs from one run of its generator to the next",
            slot.test.name
        );
        bench.note(Level::Fault, Check::Generator, text);
    }
    Ok(())
}

/// Shows each stored answer to the checker, which no submission's run would ever find wrong.
pub(super) fn answers(bench: &Bench, surveys: &[Survey]) -> Result<(), Error> {
    let problem = &bench.package.problem;
    if problem.checkers.is_empty() || problem.interactor.is_some() {
        return Ok(());
    }
    let judging = bench.judging_key()?;
    // Where another file shows contestants an output, the answer is only the checker's hint.
    let is_output = |answer: &PathBuf| {
        !["out", "ans.statement"]
            .iter()
            .any(|ending| answer.with_extension(ending).exists())
    };
    let stored = bench
        .slots
        .iter()
        .zip(surveys)
        .filter(|(slot, _)| slot.test.answer.as_ref().is_some_and(is_output));
    let stored: Vec<_> = stored
        .filter_map(|(slot, survey)| Some((slot, survey.content.as_ref()?)))
        .collect();
    let rejections = bench.each("checking the answers", &stored, |hand, (slot, content)| {
        let rejection = bench.memo.recall(&["answer", &judging, content], || {
            let loaded = hand.load(slot)?;
            let answer = loaded.answer.as_deref().unwrap_or_default();
            match hand
                .worker
                .check(&loaded.case(slot.test, problem.limits), answer)
            {
                Err(error @ Error::Blamed { .. }) => Ok(Some(error.to_string())),
                other => Ok(other?.map(|(why, _)| why)),
            }
        });
        Ok(bench
            .survive(&slot.test.name, rejection)?
            .flatten()
            .map(|why| (&slot.test.name, why)))
    })?;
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
            bench.note(
                level,
                Check::Checker,
                format!("the checker rejects the stored answer of {name} ({why}){more}"),
            );
        }
    }
    Ok(())
}

/// Shows wrong outputs to the checker, interactor or comparison, on the first test and the last.
pub(super) fn checker(bench: &Bench, surveys: &[Survey]) -> Result<(), Error> {
    let judging = bench.judging_key()?;
    let is_end = |slot: &Slot| slot.index == 0 || slot.index + 1 == bench.package.tests.len();
    let ends = bench
        .slots
        .iter()
        .zip(surveys)
        .filter(|(slot, _)| is_end(slot));
    let ends: Vec<_> = ends
        .filter_map(|(slot, survey)| Some((slot, survey.content.as_ref()?)))
        .collect();
    let found = bench.each("probing the checker", &ends, |hand, (slot, content)| {
        let parts = ["probe", &judging, content, &slot.test.name];
        bench.survive(
            &slot.test.name,
            bench.memo.recall(&parts, || probe(bench, hand, slot)),
        )
    })?;
    bench.add(found.into_iter().flatten().flatten());
    Ok(())
}

fn probe(bench: &Bench, hand: &mut Hand, slot: &Slot) -> Result<Vec<Finding>, Error> {
    let loaded = hand.load(slot)?;
    let answer = loaded.answer.as_deref().unwrap_or_default();
    let case = Case {
        answer: Some(answer),
        ..loaded.case(slot.test, bench.package.problem.limits)
    };
    if !bench.package.problem.has_judging_program() {
        let is_too_wide = hand.worker.tolerance_accepts_wrong_numbers(&case, answer)? == Some(true);
        let text = format!(
            "the tolerance is so wide that plainly wrong numbers pass on {}",
            slot.test.name
        );
        return Ok(Vec::from_iter(
            is_too_wide.then(|| Finding::new(Level::Warning, Check::Checker, text)),
        ));
    }
    let interactive = bench.package.problem.interactor.is_some();
    // Where the answer is blank, nothing may well be the right output.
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
        if interactive {
            Role::Interactor
        } else {
            Role::Checker
        },
        Vec::new(),
    );
    for (what, level, output) in outputs {
        let rejected = if interactive {
            hand.worker
                .interactor_rejects(&case, &String::from_utf8_lossy(&output))
        } else {
            hand.worker
                .check(&case, &output)
                .map(|fault| fault.is_some())
        };
        let name = &slot.test.name;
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
    Ok(findings)
}

/// Runs the cases in `invalid_input`, `invalid_output` and `valid_output`.
pub(super) fn trials(bench: &Bench) -> Result<(), Error> {
    let found = bench.each(
        "trying the validators",
        &bench.package.trials,
        |hand, trial| bench.survive(&trial.test.name, attempt(bench, hand, trial)),
    )?;
    bench.add(found.into_iter().flatten().flatten());
    Ok(())
}

fn attempt<'a>(
    bench: &'a Bench,
    hand: &mut Hand<'a>,
    trial: &Trial,
) -> Result<Option<Finding>, Error> {
    let (test, problem) = (&trial.test, &bench.package.problem);
    let finding = |level, check, text: &str| {
        Some(Finding::new(level, check, format!("{} {text}", test.name)))
    };
    let Input::File(path) = &test.input else {
        return Ok(None);
    };
    let key = format!("{:?}", (fingerprint::of_file(path)?, &test.rules));
    let Some(output) = &trial.output else {
        // Its fault may be the very thing that decoding mends, so it is read as saved.
        let rejected = bench
            .memo
            .recall(&["invalid", &key, &bench.validating_key()?], || {
                let input = files::read_bytes(path)?;
                Ok(bench.judge.check_spec(&input).is_some()
                    || bench
                        .ask_validators(&mut hand.worker, &input, &test.rules)?
                        .is_some())
            })?;
        return Ok(match (rejected, bench.runs_every_validator()) {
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
    if problem.interactor.is_some() || !bench.can_judge()? {
        return Ok(finding(
            Level::Unchecked,
            Check::Checker,
            "is not shown to the checker",
        ));
    }
    let loaded = hand.worker.load(test)?;
    let case = loaded.case(test, problem.limits);
    Ok(
        match (
            hand.worker.check(&case, &files::read_bytes(output)?)?,
            trial.must_pass,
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
