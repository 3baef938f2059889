//! Whether a pass means anything. A check that could not have failed is not a pass.
//!
//! As in an experiment, a negative control tells: the comparison is shown outputs that are wrong on
//! purpose, and has to reject one.

use std::fs;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use hackwood_checker::{Source, printable};

use super::{Case, Judge, Judgement, Worker, build};
use crate::pool::locked;
use crate::text::{grouped, tokens};
use crate::{Error, Reference, Role, Tool};

pub(crate) const GARBAGE: &str = "zqx ?! -99999999999999999999999 garbage";
/// A checker or interactor that takes longer over a wrong output has not accepted it.
const PATIENCE: Duration = Duration::from_secs(1);
/// So many equal answers are worth a warning.
const MANY: u64 = 50;

/// What limits the meaning of a result.
#[derive(Default)]
pub(crate) struct Caveats {
    pub(crate) warnings: Vec<String>,
    /// Whether one of the warnings is so serious that the result must not be shown as a pass.
    pub(crate) inconclusive: bool,
}

impl Caveats {
    pub(crate) fn warn(&mut self, text: String) {
        if !self.warnings.contains(&text) {
            self.warnings.push(text);
        }
    }

    pub(crate) fn absorb(&mut self, other: &Caveats) {
        self.inconclusive |= other.inconclusive;
        other
            .warnings
            .iter()
            .for_each(|text| self.warn(text.clone()));
    }

    pub(crate) fn undermine(&mut self, text: String) {
        self.inconclusive = true;
        self.warn(text);
    }
}

/// How the comparison treated the wrong outputs so far, from worst to best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Response {
    #[default]
    Untested,
    AcceptsAll,
    /// A checker that only compares with the answer, where there is none.
    NeedsAnswer,
    /// It rejects garbage, and accepts wrong outputs of the right form.
    ChecksOnlyTheForm,
    Rejects,
}

#[derive(Default)]
struct Seen {
    passes: u64,
    /// The passes in which an answer, a checker or an interactor judged the output.
    compared: u64,
    /// Those of them in which the output was not the answer itself.
    unlike_answer: u64,
    first_output: Option<Vec<u8>>,
    outputs_vary: bool,
    wrote_to_stderr: bool,
    response: Response,
}

/// Watches the runs that pass. Threads share it.
#[derive(Default)]
pub(crate) struct Controls(Mutex<Seen>);

impl Controls {
    fn seen(&self) -> MutexGuard<'_, Seen> {
        locked(&self.0)
    }

    /// Notes a run that passed. Until the comparison has rejected a wrong output, this tests it too.
    pub(crate) fn observe(
        &self,
        worker: &mut Worker,
        case: &Case,
        passed: &Judgement,
    ) -> Result<(), Error> {
        let problem = &worker.judge.problem;
        let output = passed.output.trim_ascii();
        let mut seen = self.seen();
        seen.passes += 1;
        seen.wrote_to_stderr |= !passed.execution.stderr.is_empty();
        seen.outputs_vary |= seen.first_output.get_or_insert_with(|| output.to_vec()) != output;
        let has_program = problem.has_judging_program();
        if case.answer.is_none() && (problem.reference.is_some() || !has_program) {
            return Ok(());
        }
        seen.compared += 1;
        seen.unlike_answer += u64::from(
            has_program
                && case
                    .answer
                    .is_none_or(|answer| !tokens(answer).eq(tokens(output))),
        );
        // Testing a program costs runs, so after the first passes it is done only now and then.
        let is_due = !has_program || seen.compared <= 16 || seen.compared.is_multiple_of(32);
        if seen.response == Response::Rejects || !is_due {
            return Ok(());
        }
        let other = seen.first_output.clone().unwrap_or_default();
        drop(seen);
        let response = match worker.within(PATIENCE, |worker| respond(worker, case, output, other))
        {
            Ok(Some(response)) => response,
            Ok(None) | Err(Error::Blamed { .. }) => Response::Rejects,
            Err(other) => return Err(other),
        };
        let mut seen = self.seen();
        seen.response = seen.response.max(response);
        Ok(())
    }

    /// An error if the passes of these solutions compared nothing. Lesser doubts go to `caveats`.
    pub(crate) fn conclude(
        &self,
        judge: &Judge,
        solutions: &[&Tool],
        caveats: &mut Caveats,
    ) -> Result<(), Error> {
        let (seen, problem) = (self.seen(), &judge.problem);
        let Some(first) = &seen.first_output else {
            return Ok(());
        };
        let reference = match &problem.reference {
            Some(Reference::Program(tool)) => Some(tool),
            _ => None,
        };
        let flags = file_flags(judge, solutions.iter().copied().chain(reference));
        let is_constant = !seen.outputs_vary && !problem.has_dialogue();
        if is_constant && first.is_empty() {
            let cause = match &flags {
                Some(flags) => format!("The source names files: if the problem uses them, add {flags}"),
                None if seen.wrote_to_stderr => "The solution writes to standard error, and only standard output is judged".into(),
                None => "If the problem uses named files, add --input-file NAME and --output-file NAME; otherwise see that `main` is called and prints".into(),
            };
            if seen.compared > 0 {
                return Err(Error::NothingCompared(format!(
                    "every output was empty. {cause}"
                )));
            }
            caveats.undermine(format!("every output was empty. {cause}"));
        } else if is_constant && seen.compared >= MANY && reference.is_some() {
            let shown = printable(&first[..first.len().min(40)]).replace('\n', " ");
            let text = format!("all {} answers were `{shown}`", grouped(seen.compared));
            match flags {
                Some(flags) => caveats.undermine(format!("{text}, so the programs may not read their input; if the problem uses files, add {flags}")),
                None => caveats.warn(format!("{text}: a solution that always prints this would pass too")),
            }
        }
        if seen.compared == 0 && problem.reference.is_some() {
            return Err(Error::NothingCompared(
                "the reference answered none of the inputs; make them smaller with --max-size or --max-value".into(),
            ));
        }
        let deciding = judge.trusted(&[Role::Checker, Role::Interactor]).next();
        match (seen.response, deciding) {
            (Response::AcceptsAll, None) => Err(Error::NothingCompared(
                "the tolerance is so wide that plainly wrong numbers pass too. It is an error, such as `--tolerance 1e-6`, and not a count of digits".into(),
            )),
            // The package is at fault, as `verify` will say. This pass did not depend on its checker.
            (Response::AcceptsAll, Some(program)) if seen.unlike_answer == 0 && !problem.has_dialogue() && !problem.name.is_empty() => {
                caveats.warn(format!("the checker {} accepts even garbage; every output here was equal to the answer", program.tool.source));
                Ok(())
            }
            (Response::AcceptsAll, Some(program)) => Err(program.blame(
                "accepts any output, even garbage, so nothing was compared. It must exit with 1 to reject one, or with 43 under --protocol kattis".into(),
                None,
            )),
            (Response::NeedsAnswer, Some(program)) => Err(program.blame(
                "only compares an output with the answer, and there is no answer, so nothing was compared. Name a trusted solution with --ref".into(),
                None,
            )),
            (Response::ChecksOnlyTheForm, Some(program)) if seen.compared >= 3 => {
                caveats.undermine(format!(
                    "the checker {} also accepted every output that was changed on purpose, so it may check only the form",
                    program.tool.source
                ));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

/// Shows the comparison some wrong outputs. `other` is the output for another input.
fn respond(
    worker: &mut Worker,
    case: &Case,
    output: &[u8],
    other: Vec<u8>,
) -> Result<Response, Error> {
    let judge = worker.judge;
    if judge.problem.has_dialogue() {
        for said in ["", GARBAGE] {
            if worker.interactor_rejects(case, said)? {
                return Ok(Response::Rejects);
            }
        }
        return Ok(Response::AcceptsAll);
    }
    if judge.checkers.is_empty() {
        return Ok(
            match worker.tolerance_accepts_wrong_numbers(case, output)? {
                Some(true) => Response::AcceptsAll,
                Some(false) => Response::Rejects,
                None => Response::Untested,
            },
        );
    }
    let mut wrong = vec![spoiled(output), other];
    wrong.retain(|text| !tokens(text).eq(tokens(output)));
    for text in &wrong {
        if worker.earns_nothing(case, text)? {
            return Ok(Response::Rejects);
        }
    }
    let garbage = GARBAGE.as_bytes();
    if case.answer.is_none() {
        let answered = Case {
            answer: Some(output),
            ..*case
        };
        if let Some(text) = wrong.first()
            && worker.check(&answered, text)?.is_some()
        {
            return Ok(Response::NeedsAnswer);
        }
    }
    Ok(
        match (worker.earns_nothing(case, garbage)?, wrong.is_empty()) {
            (false, _) => Response::AcceptsAll,
            (true, true) => Response::Rejects,
            (true, false) => Response::ChecksOnlyTheForm,
        },
    )
}

impl Worker<'_> {
    /// Whether the built-in comparison accepts a right output with all its numbers changed. `None`
    /// if there are none to change.
    pub(crate) fn tolerance_accepts_wrong_numbers(
        &mut self,
        case: &Case,
        right: &[u8],
    ) -> Result<Option<bool>, Error> {
        let comparison = case
            .rules
            .comparison
            .as_ref()
            .unwrap_or(&self.judge.problem.comparison);
        if comparison.absolute.or(comparison.relative).is_none() {
            return Ok(Some(false));
        }
        let wrong = spoiled(right);
        match tokens(&wrong).eq(tokens(right)) {
            true => Ok(None),
            false => Ok(Some(self.check(case, &wrong)?.is_none())),
        }
    }

    /// Whether a program that only prints this text earns nothing from the interactor.
    pub(crate) fn interactor_rejects(&mut self, case: &Case, said: &str) -> Result<bool, Error> {
        let command = Source::Command(hackwood_checker::print_command(said));
        let speaker = build(&self.judge.machine, &Tool::new(command));
        let speaker = speaker.map_err(|error| Error::Machine(error.to_string()))?;
        Ok(self.judge(&speaker, case)?.earned_nothing())
    }
}

/// An output of the same form, with every number changed by at least 1, and yes and no swapped.
fn spoiled(output: &[u8]) -> Vec<u8> {
    let spoil = |word: &str| match (word, word.parse::<f64>()) {
        (_, Ok(number)) if number.abs() < 1.0 => (number + 1.0).to_string(),
        (_, Ok(number)) if number.is_finite() => "0".into(),
        ("YES", _) => "NO".into(),
        ("NO", _) => "YES".into(),
        ("Yes", _) => "No".into(),
        ("No", _) => "Yes".into(),
        _ => word.into(),
    };
    let text = String::from_utf8_lossy(output);
    let line = |line: &str| {
        line.split_whitespace()
            .map(spoil)
            .collect::<Vec<_>>()
            .join(" ")
            + "\n"
    };
    text.lines().map(line).collect::<String>().into_bytes()
}

/// The flags for the files that these programs seem to open, such as `--input-file sum.in`.
pub(crate) fn file_flags<'a>(
    judge: &Judge,
    programs: impl Iterator<Item = &'a Tool>,
) -> Option<String> {
    let text: String = programs.map(Tool::source_text).collect();
    let opens = |line: &&str| {
        ["open", "stream", "File"]
            .iter()
            .any(|word| line.contains(word))
    };
    let names = || {
        text.lines()
            .filter(opens)
            .flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2))
    };
    let flag = |flag: &str, given: &Option<String>, side: &str| {
        let is_named = |name: &&str| {
            let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
            let is_side = |part: &str| part.to_lowercase().starts_with(side);
            !stem.is_empty()
                && !name.contains([' ', '/'])
                && (is_side(ending) || is_side(stem) && ending.eq_ignore_ascii_case("txt"))
        };
        let name = names().find(is_named).filter(|_| given.is_none())?;
        Some(format!("{flag} {}", printable(name.as_bytes())))
    };
    let problem = &judge.problem;
    let flags = [
        flag("--input-file", &problem.input_file, "in"),
        flag("--output-file", &problem.output_file, "out"),
    ];
    Some(flags.into_iter().flatten().collect::<Vec<_>>().join(" "))
        .filter(|flags| !flags.is_empty())
}

impl Judge {
    /// For a solution that failed: the sentence on a `freopen` that it may have been left with. One
    /// within `#if` counts only if the solution printed nothing.
    pub(crate) fn file_hint(&self, solution: &Tool, printed_nothing: bool) -> Option<String> {
        let flags = file_flags(self, [solution].into_iter())?;
        let (source, mut depth) = (solution.source_text(), 0);
        let mut lines = source.lines().map(str::trim_start).enumerate();
        let (at, _) = lines.find(|(_, line)| {
            depth += i32::from(line.starts_with("#if")) - i32::from(line.starts_with("#endif"));
            let is_active = (depth == 0 || printed_nothing || solution.rules.is_local)
                && !line.starts_with(['/', '#']);
            is_active
                && (line.contains("freopen")
                    || line.contains("= open(")
                    || printed_nothing && line.contains("fstream "))
        })?;
        Some(format!(
            "line {} of {} opens a file, as `freopen` does: remove it, or if the problem uses files, add {flags}",
            at + 1,
            solution.source
        ))
    }
}

impl Tool {
    /// The text of its source file, for hints. Empty if it is not one file of source.
    pub(crate) fn source_text(&self) -> String {
        match &self.source {
            Source::File(path) => fs::read_to_string(path).unwrap_or_default(),
            _ => String::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_spoiled_output_keeps_its_form() {
        assert_eq!(
            super::spoiled(b"YES\n7 0 -2.5 x\n0.25"),
            b"NO\n0 1 0 x\n1.25\n"
        );
    }
}
