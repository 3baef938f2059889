//! Clearing the reference and the checker before a solution is blamed.

use std::thread;
use std::time::{Duration, Instant, SystemTime};

use hackwood_checker::{ByteSize, Start, Verdict};

use super::{Counterexample, Inquiry};
use crate::candidate::Candidate;
use crate::judge::{Answer, Caveats, Trusted, Worker, file_flags};
use crate::space::{Rounds, Split};
use crate::text::tokens;
use crate::{Error, Event, Role};

/// A reference is asked again at least this often, and more while it takes under `SPARE_TIME`.
const LEAST_REPEATS: u32 = 3;
const MOST_REPEATS: u32 = 30;
const SPARE_TIME: Duration = Duration::from_millis(250);
/// Source text that seeds random numbers from the clock's seconds.
const CLOCK_SEEDS: [&str; 4] = ["time(0)", "time(NULL)", "time(nullptr)", "int(time.time())"];
/// How many other inputs show whether the reference ever prints anything.
const OTHER_INPUTS: u64 = 40;
/// The most tests of an input that are run one by one.
pub(super) const MOST_TESTS: u64 = 200;
/// The sanitizers are skipped for tiny inputs: every number has one digit and every length is at
/// most this. Building with them takes seconds.
const TINY: u64 = 4;
const OUT_OF_BOUNDS: [&str; 4] = [
    "overflow on address",
    "buffer-overflow",
    "out of bounds",
    "__n < this->size()",
];

/// Makes another input of the problem for each number, as long as there are more.
pub(crate) type OtherInputs<'a> = &'a dyn Fn(&mut Worker, u64) -> Result<Option<Candidate>, Error>;

impl Inquiry<'_, '_> {
    /// An error if a limit of the machine caused the failure. A refusal by the sandbox is added to it.
    pub(crate) fn clear_the_machine(&mut self, found: &mut Counterexample) -> Result<(), Error> {
        let case = found.candidate.case(self.worker.judge, None, Start::Fresh);
        let traced = self.step(0.3, |inquiry| {
            inquiry
                .worker
                .investigate(inquiry.program, &case, found.judgement.clone())
        })?;
        if let Some(traced) = traced {
            found.judgement = traced;
        }
        Ok(())
    }

    /// An error if the failure is the reference's or the checker's, and a warning if it may be.
    pub(crate) fn audit(
        &mut self,
        found: &Counterexample,
        others: OtherInputs,
        caveats: &mut Caveats,
    ) -> Result<(), Error> {
        let done = self.step(0.8, |inquiry| inquiry.examine(found, others, caveats))?;
        if done.is_none() && !hackwood_checker::interrupted() {
            caveats.warn("there was no time to check the reference on the failing input".into());
        }
        Ok(())
    }

    fn examine(
        &mut self,
        found: &Counterexample,
        others: OtherInputs,
        caveats: &mut Caveats,
    ) -> Result<(), Error> {
        let judge = self.worker.judge;
        let answer = found.answer.as_deref().filter(|_| found.from_reference);
        match (found.judgement.verdict, answer, &judge.reference) {
            (Verdict::WrongAnswer, Some(answer), reference) if !judge.problem.has_dialogue() => {
                if let Some(reference) = reference {
                    (self.listener)(Event::Stage("checking the reference"));
                    self.require_output(reference, found, others)?;
                    require_steady(self.worker, &found.candidate, answer)?;
                    self.require_independent_tests(reference, found, caveats)?;
                    self.sanitize(reference, found, caveats)?;
                }
                self.require_accepted_answer(found, answer)
            }
            (Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit, _, Some(_)) => {
                self.compare_costs(found, caveats)
            }
            _ => Ok(()),
        }
    }

    /// A reference that never prints, as when it writes to a file, makes every solution wrong.
    fn require_output(
        &mut self,
        reference: &Trusted,
        found: &Counterexample,
        others: OtherInputs,
    ) -> Result<(), Error> {
        let is_blank = |answer: &[u8]| tokens(answer).next().is_none();
        if !found.answer.as_deref().is_some_and(is_blank) {
            return Ok(());
        }
        let (mut silent, patience) = (0, self.worker.judge.patience());
        for number in 0..OTHER_INPUTS {
            let Some(input) = others(self.worker, number)? else {
                continue;
            };
            match input.answer(self.worker, Some(patience), Start::Forked)? {
                Answer::Given(answer, _) if is_blank(&answer) => silent += 1,
                _ => return Ok(()),
            }
        }
        let advice = match file_flags(self.worker.judge, [&reference.tool].into_iter()) {
            Some(flags) => format!("its source names files, so it may need {flags}"),
            None if silent >= 3 => "if it writes to a file, add --output-file NAME; otherwise see that its `main` is called".into(),
            None => return Ok(()),
        };
        Err(reference.blame(
            format!("prints nothing on any input that was tried: {advice}"),
            Some(&found.candidate.bytes),
        ))
    }

    /// A reference that keeps state answers a test differently when other tests come before it.
    fn require_independent_tests(
        &mut self,
        reference: &Trusted,
        found: &Counterexample,
        caveats: &mut Caveats,
    ) -> Result<(), Error> {
        let (space, input) = (self.space, &found.candidate);
        let Some((spec, value)) = space.spec.as_ref().zip(input.value.as_ref()) else {
            return Ok(());
        };
        if space.count_rounds(input) > MOST_TESTS {
            return Ok(());
        }
        let patience = self.worker.judge.patience();
        let split = Split::of(self.worker, spec, value, patience, Start::Fresh)?;
        let Some(split) = split.filter(|split| !split.is_joined_in(&split.whole)) else {
            return Ok(());
        };
        const CHANGES: &str = "answers a round differently when it stands alone";
        match (space.rounds, split.is_joined_in(&found.judgement.output)) {
            (Rounds::Parts, false) | (Rounds::NamedTests, false) => {}
            (Rounds::Parts, true) => caveats.warn(format!(
                "the reference {CHANGES}, and the solution does not; if the rounds are separate tests, the reference is at fault"
            )),
            (Rounds::IndependentTests, false) => caveats.warn(format!("the reference may be the one at fault: it {CHANGES}")),
            (_, true) => {
                let cause = "keeps state between tests: it answers a test differently when that test stands alone, and the solution agrees with those answers. Reset its arrays for each test";
                return Err(reference.blame(cause.into(), Some(&input.bytes)));
            }
        }
        Ok(())
    }

    /// A brute force that overruns its arrays or overflows prints wrong answers without crashing.
    fn sanitize(
        &mut self,
        reference: &Trusted,
        found: &Counterexample,
        caveats: &mut Caveats,
    ) -> Result<(), Error> {
        let (judge, input) = (self.worker.judge, &found.candidate);
        let size = self
            .space
            .length(input)
            .map_or(input.tokens() / 2, |(_, size)| size);
        let is_tiny = size <= TINY
            && !input
                .bytes
                .windows(2)
                .any(|pair| pair.iter().all(u8::is_ascii_digit));
        if is_tiny
            || !matches!(
                reference.program(&judge.machine)?.language(),
                Some("c" | "cpp")
            )
        {
            return Ok(());
        }
        let mut tool = reference.tool.clone();
        tool.options.sanitize = true;
        let sanitized = Trusted::new(Role::Reference, &tool);
        if self.compiling(|| sanitized.program(&judge.machine).is_err()) {
            // The sanitizers are not installed.
            return Ok(());
        }
        let patience = Some(judge.patience() * 3);
        let cause = match self.worker.answer_by(
            &sanitized,
            &input.bytes,
            input.rules(judge),
            patience,
            Start::Fresh,
        ) {
            Err(Error::Blamed { cause, .. }) => cause,
            other => return other.map(drop),
        };
        let headline = cause.lines().next().unwrap_or_default();
        if OUT_OF_BOUNDS.iter().any(|sign| cause.contains(sign)) {
            let cause = format!(
                "reads or writes out of bounds here, so its answer means nothing; enlarge its arrays, or use --max-size. It {headline}"
            );
            return Err(reference.blame(cause, Some(&input.bytes)));
        }
        caveats.warn(format!(
            "the reference may be the one at fault: with sanitizers, it {headline}"
        ));
        Ok(())
    }

    /// A checker that rejects the reference's own output would reject any solution.
    fn require_accepted_answer(
        &mut self,
        found: &Counterexample,
        answer: &[u8],
    ) -> Result<(), Error> {
        let judge = self.worker.judge;
        let case = found.candidate.case(judge, Some(answer), Start::Fresh);
        match judge.trusted(&[Role::Checker]).next().zip(self.worker.check(&case, answer)?) {
            Some((checker, (why, _))) => Err(checker.blame(
                format!("rejects the reference's own output, so the checker or the reference is wrong: {why}"),
                Some(case.input),
            )),
            None => Ok(()),
        }
    }

    /// A broken limit may be the fault of the limit or of a slow machine, if the reference breaks it too.
    fn compare_costs(
        &mut self,
        found: &Counterexample,
        caveats: &mut Caveats,
    ) -> Result<(), Error> {
        const MEANING: &str = "If it is a brute force, that is expected; if it is meant to pass, the limit is too low for this machine and the failure may not hold on the judge";
        let limits = self.worker.judge.problem.limits;
        let verdict = found.judgement.verdict;
        let asked = match found
            .candidate
            .answer(self.worker, Some(limits.time), Start::Fresh)
        {
            Err(Error::Blamed { cause, .. }) => {
                caveats.warn(format!(
                    "on this input the reference {}",
                    cause.lines().next().unwrap_or_default()
                ));
                return Ok(());
            }
            other => other?,
        };
        let excess = match (verdict, asked) {
            (Verdict::TimeLimit, Answer::Outgrown(_)) => "is over the limit too".into(),
            (Verdict::TimeLimit, Answer::Given(_, cost)) if cost.cpu * 3 > limits.time * 2 => {
                format!("takes {} ms", cost.cpu.as_millis())
            }
            (Verdict::MemoryLimit, Answer::Given(_, cost)) if cost.memory > limits.memory => {
                format!("uses {}", cost.memory)
            }
            (Verdict::OutputLimit, Answer::Given(answer, _))
                if answer.len() as u64 > limits.output.0 =>
            {
                format!("writes {}", ByteSize(answer.len() as u64))
            }
            _ => return Ok(()),
        };
        caveats.warn(format!(
            "on the input that gives {verdict}, the reference {excess}. {MEANING}"
        ));
        Ok(())
    }
}

/// Asks fresh processes of the reference again. One that contradicts itself proves nothing.
pub(super) fn require_steady(
    worker: &mut Worker,
    input: &Candidate,
    answer: &[u8],
) -> Result<(), Error> {
    let judge = worker.judge;
    let Some(reference) = &judge.reference else {
        return Ok(());
    };
    let ask_again = |worker: &mut Worker, program: &Trusted| {
        let asked = worker.answer_by(
            program,
            &input.bytes,
            input.rules(judge),
            None,
            Start::Fresh,
        )?;
        let Answer::Given(again, _) = asked else {
            return Ok(());
        };
        // With a checker, two different answers may both be right.
        let why = match again == answer {
            true => None,
            false => match worker.check(&input.case(judge, Some(answer), Start::Fresh), &again) {
                Err(Error::Blamed { cause, .. }) => Some(format!("the checker {cause}")),
                other => other?.map(|(why, _)| why),
            },
        };
        why.map_or(Ok(()), |why| {
            let cause = format!("gives different answers to the same input: {why}. Look for random numbers, uninitialised memory or the order of a set in it");
            Err(reference.blame(cause, Some(&input.bytes)))
        })
    };
    let (source, started) = (reference.tool.source_text(), Instant::now());
    for done in 0..MOST_REPEATS {
        // All other runs have one hash seed, which hides a dependence on the order of a set.
        let reseeded = reference.with_hash_seed(&judge.machine, done + 1)?;
        let has_sets = reseeded.is_some() && source.contains("set");
        if done >= LEAST_REPEATS && started.elapsed() > SPARE_TIME * if has_sets { 4 } else { 1 } {
            break;
        }
        ask_again(worker, reseeded.as_ref().unwrap_or(reference))?;
    }
    // A reference that seeds from the clock repeats itself within a second, so it is asked in later ones too.
    if CLOCK_SEEDS.iter().any(|seed| source.contains(seed)) {
        for _ in 0..LEAST_REPEATS {
            let into_second = SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .subsec_millis();
            // `time` reads a coarse clock, which is a few milliseconds behind.
            let wait = Duration::from_millis((1_020 - into_second).into());
            if wait >= worker.time_left() {
                break;
            }
            thread::sleep(wait);
            ask_again(worker, reference)?;
        }
    }
    Ok(())
}
