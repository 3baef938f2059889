//! Multi-pass problems. The solution runs anew in each pass, under the full limits. A Kattis output
//! validator asks for another pass by writing its input into the feedback folder, which it keeps
//! from one pass to the next.

use hackwood_checker::{Execution, Program, Verdict, Wiring};

use super::protocol::{FEEDBACK, MESSAGE};
use super::{Case, Judgement, Worker};
use crate::{Error, Role};

const NEXT_INPUT: &str = "feedback/nextpass.in";
/// The longest dialogue that is kept.
const LONGEST_DIALOGUE: usize = 1 << 20;

/// The feedback folder between two passes. Outside a multi-pass run it is not kept.
#[derive(Clone, Default)]
pub(super) struct Feedback(Option<Vec<(String, Vec<u8>)>>);

impl Feedback {
    /// The folder, and what it holds.
    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let kept = self.0.iter().flatten();
        let kept = kept.map(|(name, bytes)| (name.as_str(), &bytes[..]));
        [(FEEDBACK, &b""[..])].into_iter().chain(kept)
    }

    /// What a run must collect, so that the folder can be kept.
    pub(super) fn to_collect(&self) -> Option<&'static str> {
        self.0.as_ref().map(|_| FEEDBACK)
    }

    /// Keeps the folder as the validator left it. Of the message, which is the first file that was
    /// collected, the execution keeps only what this pass added.
    pub(super) fn keep(&mut self, execution: &mut Execution) {
        let Some(kept) = &mut self.0 else { return };
        let earlier = kept.iter().find(|(name, _)| name == MESSAGE);
        if let (Some((_, earlier)), Some(Some(message))) =
            (earlier, execution.collected.first_mut())
            && message.starts_with(earlier)
        {
            message.drain(..earlier.len());
        }
        *kept = std::mem::take(&mut execution.collected_folders);
    }

    fn take_next_input(&mut self) -> Option<Vec<u8>> {
        let kept = self.0.as_mut()?;
        let place = kept.iter().position(|(name, _)| name == NEXT_INPUT)?;
        Some(kept.remove(place).1)
    }
}

impl Worker<'_> {
    /// The verdict of the first pass that fails, or else of the last. Its time and memory are the
    /// greatest of any pass. With it comes the dialogue, if that was overheard.
    pub(super) fn judge_passes(
        &mut self,
        solution: &Program,
        case: &Case,
        wiring: Wiring,
    ) -> Result<(Judgement, Option<Vec<u8>>), Error> {
        self.feedback = Feedback(Some(Vec::new()));
        let mut result = self.run_passes(solution, case, wiring);
        self.feedback = Feedback::default();
        // A later pass's input is not one that the user can run.
        if let Err(Error::Blamed { input, .. }) = &mut result {
            *input = Some(case.input.to_vec());
        }
        result
    }

    fn run_passes(
        &mut self,
        solution: &Program,
        case: &Case,
        wiring: Wiring,
    ) -> Result<(Judgement, Option<Vec<u8>>), Error> {
        let judge = self.judge;
        let most = judge.problem.passes.unwrap_or(1);
        let blame = |cause: String| {
            let validator = judge.trusted(&[Role::Checker, Role::Interactor]).next();
            validator.map_or(Error::Setup(cause.clone()), |one| one.blame(cause, None))
        };
        let mut dialogue = (wiring == Wiring::Overheard).then(Vec::new);
        let (mut given, mut before) = (None::<Vec<u8>>, None::<Execution>);
        for pass in 1..=most {
            let input = given.as_deref().unwrap_or(case.input);
            let (mut judgement, heard) =
                self.judge_once(solution, &Case { input, ..*case }, wiring)?;
            dialogue = dialogue.and_then(|mut text| {
                text.extend(if pass > 1 { &b"---\n"[..] } else { b"" });
                text.extend(match judge.interactor {
                    Some(_) => heard?,
                    None => [quoted("< ", input), quoted("> ", &judgement.output)].concat(),
                });
                (text.len() <= LONGEST_DIALOGUE).then_some(text)
            });
            let own = &mut judgement.execution;
            if let Some(before) = before {
                (own.cpu, own.wall) = (own.cpu.max(before.cpu), own.wall.max(before.wall));
                own.memory = own.memory.max(before.memory);
            }
            given = self.feedback.take_next_input();
            match (judgement.verdict, &given) {
                (Verdict::Accepted, Some(_)) => {
                    before = Some(judgement.execution);
                    continue;
                }
                // No single output is the result of the test.
                (Verdict::Accepted, None) => judgement.output.clear(),
                (Verdict::WrongAnswer, Some(_)) => {
                    let cause = format!("rejects pass {pass}, but also writes nextpass.in");
                    return Err(blame(cause));
                }
                _ => judgement.detail = format!("pass {pass}: {}", judgement.detail),
            }
            return Ok((judgement, dialogue));
        }
        Err(blame(format!(
            "asks for more than {most} passes; if that is meant, raise `validation_passes` among the limits"
        )))
    }
}

/// Each line after the mark.
fn quoted(mark: &str, text: &[u8]) -> Vec<u8> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let lines = lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    let parts = lines.flat_map(|line| [mark.as_bytes(), line, b"\n"]);
    parts.flatten().copied().collect()
}
