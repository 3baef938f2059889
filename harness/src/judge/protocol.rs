//! Calling checkers and interactors, by the protocol of testlib, Kattis or CMS.

mod partial;
mod points;
mod ruling;

use hackwood_checker::{Deadlock, Execution, Limits, Program, Run, Verdict, Wiring};

use self::ruling::Ruling;
use super::verdict::{Assessment, Ran};
use super::{Case, Judgement, Trusted, Worker};
use crate::{Error, Protocol};

const INPUT: &str = "input.txt";
const OUTPUT: &str = "output.txt";
const ANSWER: &str = "answer.txt";
pub(super) const FEEDBACK: &str = "feedback/";
pub(super) const MESSAGE: &str = "feedback/judgemessage.txt";
const SCORE: &str = "feedback/score.txt";
const MULTIPLIER: &str = "feedback/score_multiplier.txt";

/// Why both sides wait for input, if the dialogue shows a likelier cause than a query that was not
/// flushed. `satisfied` says that the interactor accepted once the solution was gone.
fn silence_hint(dialogue: &[u8], satisfied: bool) -> Option<&'static str> {
    let mut lines = dialogue.split_inclusive(|&byte| byte == b'\n');
    let is_query = |line: &[u8]| line.starts_with(b"> ");
    let last = lines.clone().next_back()?;
    if is_query(last) && !last.ends_with(b"\n") {
        Some("both sides wait for each other; end each query with a newline, and then flush")
    } else if satisfied && lines.any(is_query) {
        Some(
            "the solution waits for input after the interactor is done; exit after the last answer",
        )
    } else if is_query(last) {
        Some(
            "both sides wait for each other, and the last query has no reply; check that the query \
             is complete, that a reply is due, and that both programs flush",
        )
    } else {
        None
    }
}

fn arguments(trusted: &Trusted, case: &Case) -> Vec<String> {
    match trusted.tool.protocol {
        Protocol::Testlib | Protocol::Simple => [INPUT, OUTPUT, ANSWER],
        Protocol::Kattis => [INPUT, ANSWER, FEEDBACK],
        Protocol::Cms => [INPUT, ANSWER, OUTPUT],
    }
    .map(String::from)
    .into_iter()
    .chain(
        trusted
            .tool
            .args
            .iter()
            .chain(&case.rules.checker_args)
            .cloned(),
    )
    .collect()
}

impl Worker<'_> {
    /// The first rejection, or else the last score.
    pub(super) fn ask_checkers(&mut self, case: &Case, output: &[u8]) -> Result<Assessment, Error> {
        let rejected = |why, award| Assessment {
            fault: Some(why),
            award,
            ..Assessment::default()
        };
        let mut accepted = Assessment::default();
        let checkers = self.judge.checkers.iter();
        for checker in checkers.filter(|checker| case.rules.uses_checker(&checker.tool)) {
            // With no answer, the output is passed as the answer too. The checker can then still
            // check that it is valid.
            let stand_in = match self.judge.problem.passes {
                Some(_) => b"",
                None => output,
            };
            let ruling =
                self.ask_checker(checker, case, output, case.answer.unwrap_or(stand_in))?;
            match self.compare_with_jury(ruling, checker, case, output)? {
                Ruling::Right(award) => accepted.award = award.or(accepted.award),
                Ruling::Wrong(why, award) => return Ok(rejected(why, award)),
                Ruling::JuryAtFault(why) => {
                    // If the message changes with an empty answer, it was about the output that was
                    // passed as the answer.
                    if case.answer.is_none()
                        && self.ask_checker(checker, case, output, b"")?
                            != Ruling::JuryAtFault(why.clone())
                    {
                        return Ok(rejected(why, None));
                    }
                    return Err(checker.blame(
                        format!("rejects the input or the answer: {why}"),
                        Some(case.input),
                    ));
                }
                Ruling::Broken(why) => {
                    return Err(checker.blame(format!("failed: {why}"), Some(case.input)));
                }
            }
        }
        Ok(accepted)
    }

    fn ask_checker(
        &mut self,
        checker: &Trusted,
        case: &Case,
        output: &[u8],
        answer: &[u8],
    ) -> Result<Ruling, Error> {
        let protocol = checker.tool.protocol;
        let feedback = self.feedback.clone();
        let mut files = vec![(INPUT, case.input), (ANSWER, answer)];
        let (stdin, mut collect): (&[u8], _) = match protocol {
            Protocol::Testlib | Protocol::Simple | Protocol::Cms => {
                files.push((OUTPUT, output));
                (b"", Vec::new())
            }
            Protocol::Kattis => {
                files.extend(feedback.files());
                (output, vec![MESSAGE, SCORE, MULTIPLIER])
            }
        };
        collect.extend(feedback.to_collect());
        let run = Run {
            args: &[&arguments(checker, case)[..], &case.rules.checker_only_args].concat(),
            stdin,
            limits: self.judge.checker_limits(),
            start: case.start,
            files: &files,
            collect: &collect,
        };
        let scale = case.rules.point_scale;
        let rule = |execution: &Execution| Ruling::of(protocol, execution, &run.limits, scale);
        let failed = |execution: &Execution| {
            !matches!(rule(execution), Ruling::Right(_) | Ruling::Wrong(..))
        };
        let mut execution = self.run_trusted(checker, &run, failed)?;
        self.feedback.keep(&mut execution);
        Ok(rule(&execution))
    }

    /// What the two sides said, if a second, recorded run ends in the same WA or RE.
    pub(crate) fn dialogue(
        &mut self,
        program: &Program,
        case: &Case,
        judgement: &Judgement,
    ) -> Option<Vec<u8>> {
        let verdict = judgement.verdict;
        if !self.judge.problem.has_dialogue()
            || !matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
        {
            return None;
        }
        if self.judge.problem.passes.is_some() {
            let (again, dialogue) = self.judge_passes(program, case, Wiring::Overheard).ok()?;
            return dialogue
                .filter(|_| again.verdict == verdict && again.detail == judgement.detail);
        }
        let (again, dialogue) = self.interact(program, case, Wiring::Overheard).ok()?;
        let is_same = match again.failure {
            Some(failure) => failure == (verdict, judgement.detail.clone()),
            None => {
                verdict == Verdict::WrongAnswer
                    && !again.output.is_empty()
                    && again.output == judgement.output
            }
        };
        dialogue.filter(|_| is_same)
    }

    /// Runs the program against the interactor. The output is what the interactor left for a
    /// checker. With it comes the dialogue, if that was overheard.
    pub(super) fn interact(
        &mut self,
        program: &Program,
        case: &Case,
        wiring: Wiring,
    ) -> Result<(Ran, Option<Vec<u8>>), Error> {
        let Some(interactor) = &self.judge.interactor else {
            return Err(Error::Setup("the problem has no interactor".into()));
        };
        let protocol = interactor.tool.protocol;
        let limits = Limits {
            time: self.judge.checker_limits().time.max(case.limits.time * 2),
            ..self.judge.checker_limits()
        };
        let feedback = self.feedback.clone();
        let mut files = vec![
            (INPUT, case.input),
            (ANSWER, case.answer.unwrap_or_default()),
        ];
        files.extend(feedback.files());
        let mut collect = vec![MESSAGE, SCORE, MULTIPLIER];
        collect.extend(feedback.to_collect().into_iter().chain([OUTPUT]));
        let theirs = Run {
            args: &arguments(interactor, case),
            limits,
            start: case.start,
            files: &files,
            collect: &collect,
            ..Run::default()
        };
        let ours = Run {
            args: &case.rules.solution_args,
            limits: case.limits,
            start: case.start,
            files: &case.rules.files.and([]),
            ..Run::default()
        };
        let partner = interactor.program(&self.judge.machine)?;
        let mut talk = self
            .with_runner(|runner| runner.interact((program, &ours), (partner, &theirs), wiring))?;
        self.feedback.keep(&mut talk.interactor);

        let own_failure = talk.solution.failure(&case.limits);
        let stopped = own_failure
            .as_ref()
            .is_some_and(|(verdict, _)| *verdict != Verdict::RuntimeError);
        let ruling = Ruling::of(protocol, &talk.interactor, &limits, case.rules.point_scale)
            .of_interactor(case.rules.point_scale);
        let award = ruling.award().filter(|_| own_failure.is_none());
        let failure = match ruling {
            ruling
                if talk.solution.deadlock() == Some(Deadlock::BothRead)
                    && wiring == Wiring::Direct =>
            {
                let again = self.with_runner(|runner| {
                    runner.interact((program, &ours), (partner, &theirs), Wiring::Overheard)
                });
                let dialogue = again.ok().and_then(|again| again.dialogue);
                let hint = dialogue
                    .and_then(|text| silence_hint(&text, matches!(ruling, Ruling::Right(_))));
                hint.map(|hint| (Verdict::TimeLimit, hint.into()))
                    .or(own_failure)
            }
            _ if talk.deadlocked => own_failure,
            // If the solution crashed or was killed first, that may have made the interactor fail.
            Ruling::JuryAtFault(_) if stopped && !talk.interactor_ended_first => own_failure,
            Ruling::Broken(_) if own_failure.is_some() && !talk.interactor_ended_first => {
                own_failure
            }
            Ruling::Broken(why) | Ruling::JuryAtFault(why) => {
                let when = if talk.interactor_ended_first {
                    ""
                } else {
                    " after the solution had ended"
                };
                return Err(interactor.blame(format!("failed{when}: {why}"), Some(case.input)));
            }
            Ruling::Wrong(why, _) if talk.interactor_ended_first => {
                Some((Verdict::WrongAnswer, why))
            }
            Ruling::Wrong(why, _) => own_failure.or(Some((
                Verdict::WrongAnswer,
                talk.solution.with_refusal(why),
            ))),
            Ruling::Right(_) => own_failure,
        };
        let output = talk
            .interactor
            .collected
            .pop()
            .flatten()
            .unwrap_or_default();
        let ran = Ran {
            execution: talk.solution,
            failure,
            output,
            award,
        };
        Ok((ran, talk.dialogue))
    }
}
