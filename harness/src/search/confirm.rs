//! A failure counts only once fresh processes repeat it.

use std::time::{Duration, Instant};

use hackwood_checker::{Limits, Program, Start, Verdict};

use super::candidate::Candidate;
use crate::Error;
use crate::judge::{Answer, Case, Judgement, Worker};

/// Fresh runs in which a failure must show every time, or else be called flaky.
const REPEATS: usize = 3;
/// Among many suspicions some fail that often by luck, so runs go on to this count while time allows.
const MOST_REPEATS: usize = 16;
const SPARE_TIME: Duration = Duration::from_millis(30);
const SPARE_TIME_IF_UNSTEADY: Duration = Duration::from_secs(2);
/// A TLE is timed up to this multiple of the limit.
pub(super) const MOST_MARGIN: u32 = 2;
/// A TLE by less than this may pass on a faster judge, so a hack looks on for a better one.
const SAFE_MARGIN: f64 = 1.5;

/// A confirmed failure.
#[derive(Clone)]
pub(super) struct Finding {
    pub(super) candidate: Candidate,
    pub(super) answer: Option<Vec<u8>>,
    pub(super) judgement: Judgement,
    pub(super) flaky: bool,
    pub(super) margin: Option<f64>,
}

impl Finding {
    /// From 0 to 1: how sure it is that a judge will see the failure too.
    pub(super) fn strength(&self) -> f64 {
        if self.flaky {
            0.0
        } else {
            self.margin
                .map_or(1.0, |margin| (margin / SAFE_MARGIN).min(1.0))
        }
    }

    pub(super) fn is_solid(&self) -> bool {
        self.strength() >= 1.0
    }
}

/// A failure that one run showed.
pub(super) struct Suspicion<'a> {
    pub(super) candidate: &'a Candidate,
    pub(super) answer: Option<&'a [u8]>,
    /// Whether the reference gave the answer, so that a fresh process of it must give it again.
    pub(super) from_reference: bool,
    /// Whether the solution has been flaky on another input.
    pub(super) unsteady: bool,
    pub(super) judgement: Judgement,
}

/// The finding, if the failure is real. A program that fails only when forked is not forked again.
pub(super) fn confirm(
    worker: &mut Worker,
    program: &Program,
    suspicion: Suspicion,
) -> Result<Option<Finding>, Error> {
    let Suspicion {
        candidate,
        answer,
        from_reference,
        unsteady,
        judgement: first,
    } = suspicion;
    let judge = worker.judge;
    if candidate.rejection(worker, Start::Fresh)?.is_some() {
        return Ok(None);
    }
    let mut answer = answer.map(<[u8]>::to_vec);
    if let (true, Some(reference)) = (
        from_reference && first.verdict == Verdict::WrongAnswer,
        &judge.reference,
    ) {
        let fresh = match candidate.answer(worker, None, Start::Fresh)? {
            Answer::Given(fresh, _) => Some(fresh),
            Answer::Outgrown(_) | Answer::Unknown => return Ok(None),
        };
        if fresh != answer
            && judge.problem.checkers.is_empty()
            && judge.problem.interactor.is_none()
        {
            reference.program(&judge.machine)?.distrust_forks();
            require_steady_reference(worker, candidate, fresh.as_deref())?;
        }
        answer = fresh;
    }
    let case = candidate.case(judge, answer.as_deref(), Start::Fresh);
    let (verdict, forked) = (first.verdict, first.execution.forked);
    let spare = if unsteady {
        SPARE_TIME_IF_UNSTEADY
    } else {
        SPARE_TIME
    };
    let repeated = worker.alone(|worker| match verdict {
        Verdict::TimeLimit => time(worker, program, &case, first),
        _ => repeat(worker, program, &case, first, spare),
    })?;
    if repeated.is_none() && forked && verdict != Verdict::TimeLimit {
        program.distrust_forks();
    }
    Ok(repeated.map(|(judgement, flaky, margin)| Finding {
        candidate: candidate.clone(),
        answer,
        judgement,
        flaky,
        margin,
    }))
}

/// A reference that contradicts itself proves nothing about the solution.
fn require_steady_reference(
    worker: &mut Worker,
    candidate: &Candidate,
    answer: Option<&[u8]>,
) -> Result<(), Error> {
    let judge = worker.judge;
    let (Some(reference), Answer::Given(again, _)) = (
        &judge.reference,
        candidate.answer(worker, None, Start::Fresh)?,
    ) else {
        return Ok(());
    };
    match worker.check(&candidate.case(judge, answer, Start::Fresh), &again)? {
        Some((why, _)) => Err(reference.blame(
            format!("gives different answers to the same input: {why}"),
            Some(&candidate.bytes),
        )),
        None => Ok(()),
    }
}

/// A failed fresh run, whether others passed, and the margin of a TLE.
type Repeated = Option<(Judgement, bool, Option<f64>)>;

fn repeat(
    worker: &mut Worker,
    program: &Program,
    case: &Case,
    first: Judgement,
    spare: Duration,
) -> Result<Repeated, Error> {
    let verdict = first.verdict;
    // A long run is repeated once less, and the first counts if it was fresh.
    let repeats = if first.execution.wall > Duration::from_millis(200) {
        REPEATS - 1
    } else {
        REPEATS
    };
    let mut failed = Some(first).filter(|first| !first.execution.forked && case.answer.is_none());
    let mut passes = 0;
    let started = Instant::now();
    for done in 0..MOST_REPEATS {
        if done >= repeats && (passes > 0 || started.elapsed() > spare) {
            break;
        }
        let judgement = worker.judge(program, case)?;
        match judgement.verdict {
            Verdict::Accepted => passes += 1,
            Verdict::TimeLimit if failed.is_none() => {
                return time(worker, program, case, judgement);
            }
            again if again == verdict || failed.is_none() => failed = Some(judgement),
            _ => {}
        }
    }
    Ok(failed.map(|judgement| (judgement, passes > 0, None)))
}

/// A solution that once finishes in time, alone, is not over the limit, whatever other runs took.
fn time(
    worker: &mut Worker,
    program: &Program,
    case: &Case,
    first: Judgement,
) -> Result<Repeated, Error> {
    let limit = case.limits.time;
    let patient = Case {
        limits: Limits {
            time: limit * MOST_MARGIN,
            ..case.limits
        },
        ..*case
    };
    let long = worker.judge(program, &patient)?;
    let margin =
        (long.execution.cpu.as_secs_f64() / limit.as_secs_f64()).min(f64::from(MOST_MARGIN));
    let far_over = long.verdict == Verdict::TimeLimit;
    let mut last = first;
    for _ in 0..if far_over {
        usize::from(last.execution.forked)
    } else {
        REPEATS - 1
    } {
        last = worker.judge(program, case)?;
        match last.verdict {
            Verdict::TimeLimit => {}
            Verdict::Accepted => return Ok(None),
            // It was slow only beside other runs, and fails in another way.
            _ => return Ok(Some((last, !long.failed(), None))),
        }
    }
    // A solution that sleeps has no margin in CPU time.
    let idles = last.execution.cpu < limit;
    if !idles {
        let (cpu, limit) = (long.execution.cpu.as_millis(), limit.as_millis());
        let used = if far_over { "stopped at" } else { "used" };
        last.detail = format!("{used} {cpu} ms of CPU time; the limit is {limit} ms");
    }
    Ok((idles || margin > 1.0).then(|| (last, false, (!idles).then_some(margin))))
}
