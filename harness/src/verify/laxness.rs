//! Whether the input validators reject what they should. They are shown garbage, and the first test
//! with small changes.

use std::time::Duration;

use hackwood_checker::Start;

use super::survey::Survey;
use super::verification::{TestRunner, Verification};
use crate::judge::GARBAGE;
use crate::report::{Check, Level};
use crate::{Error, Test};

/// A validator that takes longer over a wrong input has not accepted it.
const PATIENCE: Duration = Duration::from_secs(3);
/// No text format allows this.
const BINARY: &[u8] = b"\x00\x01\xfe\xff \x7f\x1b\n\x80\x02\n";

pub(super) fn run(work: &Verification, surveys: &[Survey]) -> Result<(), Error> {
    // A spec rejects all that is tried here.
    if work.package.problem.spec.is_some()
        || work.validators.0.is_empty()
        || !work.runs_every_validator()
    {
        return Ok(());
    }
    let mut tests = work.tests.iter().zip(surveys);
    let Some((entry, survey)) = tests.find(|(entry, one)| entry.index == 0 && one.is_legal) else {
        return Ok(());
    };
    let known = Known {
        has_empty_test: surveys
            .iter()
            .any(|one| one.is_legal && one.facts.bytes == 0),
        has_leading_zero: surveys.iter().any(|one| one.has_leading_zero),
    };
    let (test, validating) = (entry.test, work.validating_key()?);
    let key = (
        "lax",
        &survey.facts.input_hash,
        &test.rules,
        validating,
        known,
    );
    let found = work.each("probing the validators", &[test], |runner, test| {
        let accepted = work.cache.recall(&key, || {
            let input = runner.worker.load_input(test)?;
            accepted_faults(&input, known, |wrong| accepts(work, runner, test, wrong))
        });
        work.survive(&test.name, accepted)
    })?;
    let accepted: Vec<String> = found.into_iter().flatten().flatten().collect();
    if !accepted.is_empty() {
        let (list, name) = (accepted.join("; "), &test.name);
        let text = format!("in place of {name}, no input validator rejects {list}");
        work.note(Level::Warning, Check::Input, text);
    }
    Ok(())
}

/// What the legal inputs show of the format.
#[derive(Clone, Copy, Default, serde::Serialize)]
struct Known {
    has_empty_test: bool,
    has_leading_zero: bool,
}

fn accepts(
    work: &Verification,
    runner: &mut TestRunner,
    test: &Test,
    input: &[u8],
) -> Result<bool, Error> {
    let rejection = runner.worker.within(PATIENCE, |worker| {
        (work.validators).rejection(worker, input, &test.rules, Start::Fresh)
    });
    match rejection {
        Err(Error::Blamed { .. }) => Ok(false),
        other => Ok(other? == Some(None)),
    }
}

/// The wrong inputs that `accepts` lets through. A change is tried only if it is wrong in any format
/// that has this legal input.
fn accepted_faults(
    legal: &[u8],
    known: Known,
    mut accepts: impl FnMut(&[u8]) -> Result<bool, Error>,
) -> Result<Vec<String>, Error> {
    if legal.contains(&0) || str::from_utf8(legal).is_err() {
        return Ok(Vec::new());
    }
    if accepts(BINARY)? {
        return Ok(vec!["garbage, such as random bytes".into()]);
    }
    let mut wrong = Vec::new();
    if !known.has_empty_test {
        wrong.push(("an empty file", Vec::new()));
    }
    let garbage = format!("{GARBAGE}\n").into_bytes();
    let is_free_text = accepts(&garbage)?;
    let end = legal.iter().position(|&byte| byte == b'\n');
    let (first, rest) = legal.split_at(end.unwrap_or(legal.len()));
    // A line of numbers is not free text, even if the lines after it are.
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || b" -.".contains(byte);
    let has_numbers = first.last().is_some_and(u8::is_ascii_digit) && first.iter().all(is_numeric);
    if has_numbers && !is_free_text {
        wrong.push((
            "a line with a space at its end",
            [first, b" ", rest].concat(),
        ));
        if first[0].is_ascii_digit() && !known.has_leading_zero {
            wrong.push(("a number with leading zeros", [b"00", legal].concat()));
        }
    }
    if !is_free_text && legal.ends_with(b"\n") {
        wrong.push(("an empty line at the end", [legal, b"\n"].concat()));
        wrong.push(("garbage at the end", [legal, &garbage].concat()));
    }
    let mut accepted = Vec::new();
    for (what, input) in wrong {
        if accepts(&input)? {
            accepted.push(what.into());
        }
    }
    Ok(accepted)
}

#[cfg(test)]
mod tests {
    use super::{Known, accepted_faults};

    fn faults(legal: &str, known: Known, validator: impl Fn(&str) -> bool) -> Vec<String> {
        let accepts = |input: &[u8]| Ok(str::from_utf8(input).is_ok_and(&validator));
        accepted_faults(legal.as_bytes(), known, accepts).unwrap()
    }

    #[test]
    fn a_validator_that_parses_one_token_misses_four_faults() {
        let lax = |input: &str| {
            let first = input.split_whitespace().next();
            first.is_some_and(|token| token.parse::<u8>().is_ok())
        };
        assert_eq!(
            faults("7\n", Known::default(), lax),
            [
                "a line with a space at its end",
                "a number with leading zeros",
                "an empty line at the end",
                "garbage at the end"
            ]
        );
    }

    #[test]
    fn free_text_and_strings_of_digits_are_no_faults() {
        let text = |input: &str| input.ends_with('\n') && !input.contains('\0');
        assert!(faults("12\n", Known::default(), text).is_empty());
        let bits = |input: &str| input.trim_start_matches(['0', '1']) == "\n";
        let known = Known {
            has_leading_zero: true,
            ..Known::default()
        };
        assert!(faults("101\n", known, bits).is_empty());
    }
}
