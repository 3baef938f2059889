//! From the end of a checker or an interactor to what it meant.

use hackwood_checker::{Execution, Exit, Limits, Verdict, printable};

use super::partial::Partial;
use super::points;
use crate::Protocol;
use crate::judge::trusted::{last_line, with_stderr};
use crate::problem::{Award, PointScale};

/// What a checker or interactor made of a solution.
#[derive(Debug, PartialEq)]
pub(super) enum Ruling {
    Right(Option<Award>),
    /// Some protocols give points to an output that they do not accept.
    Wrong(String, Option<Award>),
    /// testlib's FAIL: the input or the answer is not what the checker expects.
    JuryAtFault(String),
    Broken(String),
}

impl Ruling {
    pub(super) fn award(&self) -> Option<Award> {
        match self {
            Ruling::Right(award) | Ruling::Wrong(_, award) => *award,
            _ => None,
        }
    }

    /// The run has collected Kattis's message, score and multiplier, in that order.
    pub(super) fn of(
        protocol: Protocol,
        execution: &Execution,
        limits: &Limits,
        scale: Option<PointScale>,
    ) -> Ruling {
        let message = execution
            .collected
            .first()
            .and_then(Option::as_deref)
            .filter(|_| protocol == Protocol::Kattis);
        let said = [
            message.unwrap_or_default(),
            &execution.stderr,
            &execution.stdout,
        ]
        .into_iter()
        .map(<[u8]>::trim_ascii)
        .find(|text| !text.is_empty())
        .unwrap_or_default();
        let partial = Partial::find(&execution.stderr).or_else(|| Partial::find(said));
        let said = partial.map_or(said, |(_, message)| message.trim_ascii());
        let partial = partial.map(|(kind, _)| kind);
        let line = printable(&said[..said.len().min(300)]).replace('\n', " ");
        let wrong = || {
            Ruling::Wrong(
                if line.is_empty() {
                    "rejected, with no message".into()
                } else {
                    line.clone()
                },
                None,
            )
        };
        let code = match (execution.failure(limits), execution.exit) {
            (None, _) if protocol == Protocol::Simple => return Ruling::Right(None),
            (Some((Verdict::RuntimeError, detail)), _) if protocol == Protocol::Simple => {
                return Ruling::Wrong(reason(execution).unwrap_or(detail), None);
            }
            (None | Some((Verdict::RuntimeError, _)), Exit::Code(code)) => code,
            (failure, _) => {
                return Ruling::Broken(with_stderr(
                    &failure.map(|(_, detail)| detail).unwrap_or_default(),
                    execution,
                ));
            }
        };
        let score = || points::of_quitp(&line, scale);
        match (protocol, code) {
            (Protocol::Cms, 0) => points::of_cms(&execution.stdout, &execution.stderr),
            (Protocol::Cms, _) => {
                Ruling::Broken(with_stderr(&format!("exit code {code}"), execution))
            }
            (Protocol::Kattis, 42) if partial == Some(Partial::Grade) => wrong(),
            (Protocol::Kattis, 42) => {
                kattis_award(execution).map_or_else(Ruling::Broken, Ruling::Right)
            }
            (Protocol::Kattis, 43) => wrong(),
            (Protocol::Kattis, _) => Ruling::Broken(with_stderr(
                &format!("exit code {code}, and not 42 (accept) or 43 (reject)"),
                execution,
            )),
            // testlib exits with the score here, so the code alone could pass for any verdict.
            (_, _) if partial == Some(Partial::Grade) => points::of_grade(&line, scale),
            // Some versions of testlib exit with 0 after `quitp`.
            (_, 0) if partial == Some(Partial::Points) => score(),
            (_, 0) => Ruling::Right(None),
            (_, 1) if died_of_exception(&execution.stderr) => Ruling::Broken(format!(
                "an uncaught exception: {}; to reject an output, exit with 1, or add --protocol simple",
                last_line(&execution.stderr)
            )),
            (_, 1 | 2 | 4 | 8) => wrong(),
            (_, 3) => Ruling::JuryAtFault(line),
            (_, 7) => score(),
            (_, 42 | 43) => Ruling::Broken(format!(
                "exit code {code} is Kattis's; add --protocol kattis"
            )),
            (_, _) => Ruling::Broken(with_stderr(&format!("exit code {code}"), execution)),
        }
    }
}

/// Why a simple checker rejects: its last words, or for a bare `assert` in Python, that statement.
fn reason(execution: &Execution) -> Option<String> {
    let stderr = String::from_utf8_lossy(&execution.stderr);
    let assertion = stderr
        .lines()
        .map(str::trim)
        .rfind(|line| line.starts_with("assert"));
    let said = [&execution.stderr, &execution.stdout].map(|text| last_line(text));
    let said = said.into_iter().find(|line| !line.is_empty())?;
    Some(match assertion.filter(|_| said == "AssertionError") {
        Some(assertion) => format!("`{}` fails", last_line(assertion.as_bytes())),
        None => said,
    })
}

/// The score that an output validator left in its feedback folder.
fn kattis_award(execution: &Execution) -> Result<Option<Award>, String> {
    let number = |name: &str, text: &[u8]| {
        let text = printable(text.trim_ascii());
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or(format!(
            "{name} must hold one number, and holds `{text:.40}`"
        ))
    };
    match execution.collected.get(1..3) {
        Some([Some(_), Some(_)]) => Err("it wrote both score.txt and score_multiplier.txt".into()),
        Some([Some(text), None]) => Ok(Some(Award::Points(number("score.txt", text)?))),
        Some([None, Some(text)]) => match number("score_multiplier.txt", text)? {
            part @ 0.0..=1.0 => Ok(Some(Award::Fraction(part))),
            part => Err(format!(
                "score_multiplier.txt must be from 0 to 1, and is {part}"
            )),
        },
        _ => Ok(None),
    }
}

/// Python, Java and Node exit with 1 on an uncaught exception, which is also testlib's WA.
fn died_of_exception(stderr: &[u8]) -> bool {
    String::from_utf8_lossy(stderr).lines().any(|line| {
        let starts = [
            "Traceback (most recent call last)",
            "Exception in thread \"",
            "Node.js v",
            "SyntaxError: ",
        ];
        starts.iter().any(|start| line.starts_with(start))
    })
}
