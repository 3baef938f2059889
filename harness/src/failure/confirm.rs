//! A failure counts only once fresh processes repeat it.

use std::time::{Duration, Instant};

use hackwood_checker::{Program, Start, Verdict};

use super::audit::require_steady;
use crate::candidate::Candidate;
use crate::judge::{Answer, Case, Judgement, Worker};
use crate::{Error, Role};

/// Fresh runs in which a failure must show every time, or else be called flaky.
const REPEATS: usize = 3;
/// A flaky failure can repeat three times by luck, so quick runs are repeated up to this often.
const MOST_REPEATS: usize = 16;
const SPARE_TIME: Duration = Duration::from_millis(30);
const SPARE_TIME_IF_FLAKY: Duration = Duration::from_secs(2);
/// A TLE is timed up to this multiple of the limit. One by less may pass on a faster judge.
pub(crate) const SAFE_MARGIN: f64 = 1.5;

/// A failed run with its input. After [`confirm`], the run is that of a fresh process.
#[derive(Clone)]
pub(crate) struct Counterexample {
    pub(crate) candidate: Candidate,
    pub(crate) answer: Option<Vec<u8>>,
    /// Whether the reference gave the answer. Otherwise it is a stored one.
    pub(crate) from_reference: bool,
    pub(crate) judgement: Judgement,
    pub(crate) flaky: bool,
    /// For a TLE that is not spent asleep: the CPU time as a multiple of the limit.
    pub(crate) margin: Option<f64>,
}

impl Counterexample {
    /// From 0 to 1: how sure it is that a judge will see the failure too.
    pub(crate) fn strength(&self) -> f64 {
        if self.flaky {
            0.0
        } else {
            self.margin
                .map_or(1.0, |margin| (margin / SAFE_MARGIN).min(1.0))
        }
    }

    pub(crate) fn is_solid(&self) -> bool {
        self.strength() >= 1.0
    }
}

/// The counterexample, if the failure is real. Set `flaky` if the solution was flaky on another input.
/// A program that fails only when forked is not forked again.
pub(crate) fn confirm(
    worker: &mut Worker,
    program: &Program,
    found: Counterexample,
) -> Result<Option<Counterexample>, Error> {
    match reproduce(worker, program, found)? {
        Some(found) => settle_margin(worker, program, found),
        None => Ok(None),
    }
}

/// Times a marginal TLE some more. A solution that once finishes in time is not over the limit,
/// whatever other runs took. The quickest run is the one that is reported.
pub(super) fn settle_margin(
    worker: &mut Worker,
    program: &Program,
    mut found: Counterexample,
) -> Result<Option<Counterexample>, Error> {
    if found.margin.is_none_or(|margin| margin >= SAFE_MARGIN) {
        return Ok(Some(found));
    }
    let judge = worker.judge;
    for _ in 1..REPEATS {
        let case = found
            .candidate
            .case(judge, found.answer.as_deref(), Start::Fresh);
        match worker.alone(|worker| time(worker, program, &case)) {
            Ok(Some(run)) if run.margin < found.margin => {
                (found.judgement, found.margin) = (run.judgement, run.margin)
            }
            Ok(Some(_)) => {}
            Ok(None) => return Ok(None),
            Err(Error::OutOfTime) => break,
            Err(other) => return Err(other),
        }
    }
    Ok(Some(found))
}

/// The first half of [`confirm`], which times a TLE only once.
pub(super) fn reproduce(
    worker: &mut Worker,
    program: &Program,
    mut found: Counterexample,
) -> Result<Option<Counterexample>, Error> {
    let judge = worker.judge;
    if found.candidate.rejection(worker, Start::Fresh)?.is_some() {
        return Ok(None);
    }
    let first = &found.judgement;
    let mut answer_stands = true;
    if let Some(reference) = &judge.reference
        && found.from_reference
        && first.verdict == Verdict::WrongAnswer
    {
        let Answer::Given(fresh, _) = found.candidate.answer(worker, None, Start::Fresh)? else {
            return Ok(None);
        };
        if Some(&fresh) != found.answer.as_ref() {
            answer_stands = false;
            require_steady(worker, &found.candidate, &fresh)?;
            reference.program(&judge.machine)?.distrust_forks();
            if judge.problem.skips(&fresh) {
                return Ok(None);
            }
            found.answer = Some(fresh);
        }
    }
    let case = found
        .candidate
        .case(judge, found.answer.as_deref(), Start::Fresh);
    // One fresh run that fails is a real failure, unless a busy machine could have caused it.
    let counts = answer_stands
        && !first.execution.forked
        && !first.execution.borderline(&case.limits)
        && margin(first, &case).is_none_or(|margin| margin >= SAFE_MARGIN);
    let spare = if found.flaky {
        SPARE_TIME_IF_FLAKY
    } else {
        SPARE_TIME
    };
    let repeated = worker.alone(|worker| match margin(first, &case) {
        Some(_) => time(worker, program, &case),
        None => repeat(worker, program, &case, first, counts, spare),
    });
    let repeated = match repeated {
        Err(Error::OutOfTime) if counts => Some(Repeated::of(first.clone(), &case)),
        other => other?,
    };
    if repeated.is_none()
        && answer_stands
        && first.execution.forked
        && first.verdict != Verdict::TimeLimit
    {
        program.distrust_forks();
    }
    Ok(repeated.map(
        |Repeated {
             judgement,
             flaky,
             margin,
         }| Counterexample {
            judgement,
            flaky,
            margin,
            ..found
        },
    ))
}

/// A fresh run that failed.
pub(super) struct Repeated {
    pub(super) judgement: Judgement,
    /// Whether other fresh runs passed.
    flaky: bool,
    pub(super) margin: Option<f64>,
}

impl Repeated {
    fn of(judgement: Judgement, case: &Case) -> Repeated {
        Repeated {
            margin: margin(&judgement, case),
            judgement,
            flaky: false,
        }
    }
}

fn margin(judgement: &Judgement, case: &Case) -> Option<f64> {
    let ratio = judgement.execution.cpu.div_duration_f64(case.limits.time);
    (judgement.verdict == Verdict::TimeLimit && ratio > 1.0).then_some(ratio.min(SAFE_MARGIN))
}

/// Repeats any failure but a use of too much CPU time. If the first run `counts`, it is one of the repeats.
fn repeat(
    worker: &mut Worker,
    program: &Program,
    case: &Case,
    first: &Judgement,
    counts: bool,
    spare: Duration,
) -> Result<Option<Repeated>, Error> {
    let repeats = match first.execution.wall {
        wall if wall <= Duration::from_millis(200) => REPEATS,
        wall if wall <= case.limits.time => 2,
        _ => 1,
    };
    let mut failed = counts.then(|| first.clone());
    let (mut passes, started) = (0, Instant::now());
    for done in usize::from(counts)..MOST_REPEATS {
        let has_time = repeats == REPEATS && started.elapsed() < spare;
        if done >= repeats && (passes > 0 || !has_time) {
            break;
        }
        let judgement = match worker.judge(program, case) {
            Err(Error::OutOfTime) if failed.is_some() => break,
            other => other?,
        };
        if !judgement.failed() {
            require_steady_checker(worker, case, failed.as_ref(), &judgement)?;
            passes += 1;
        } else if margin(&judgement, case).is_some() && failed.is_none() {
            return time(worker, program, case);
        } else if judgement.verdict == first.verdict || failed.is_none() {
            failed = Some(judgement);
        }
    }
    Ok(failed.map(|judgement| Repeated {
        flaky: passes > 0,
        ..Repeated::of(judgement, case)
    }))
}

/// A solution is not flaky if the same output of it was both rejected and accepted.
fn require_steady_checker(
    worker: &Worker,
    case: &Case,
    failed: Option<&Judgement>,
    passed: &Judgement,
) -> Result<(), Error> {
    let judge = worker.judge;
    let contradicted = failed.filter(|failed| {
        failed.verdict == Verdict::WrongAnswer
            && failed.output == passed.output
            && !judge.problem.has_dialogue()
    });
    match contradicted.zip(judge.trusted(&[Role::Checker]).next()) {
        Some((failed, checker)) => Err(checker.blame(
            format!(
                "accepts an output in one run and rejects it in another: {}",
                failed.detail
            ),
            Some(case.input),
        )),
        None => Ok(()),
    }
}

/// Times a run that may be over the limit. The worker must be alone on the machine.
pub(super) fn time(
    worker: &mut Worker,
    program: &Program,
    case: &Case,
) -> Result<Option<Repeated>, Error> {
    let affordable = worker.time_left().div_duration_f64(case.limits.time) * 0.85;
    if affordable <= 1.05 {
        return Err(Error::OutOfTime);
    }
    let run = worker.judge_until(program, case, affordable.min(SAFE_MARGIN))?;
    // It may have been slow only beside other runs, and still fail in another way.
    Ok(run.failed().then(|| Repeated::of(run, case)))
}
