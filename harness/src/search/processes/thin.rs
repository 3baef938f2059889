//! Taking the tests with a skipped answer out of an input. One such test makes the whole input
//! illegal, so nearly every input of many tests would be lost.

use hackwood_checker::Start;
use hackwood_generator::{Spec, Value};

use super::{ProcessEvaluator, Question};
use crate::Error;
use crate::candidate::{Candidate, Origin};
use crate::judge::Worker;
use crate::search::evaluator::Job;
use crate::space::Rounds;
use crate::text::lines;

/// If the lines of an answer do not show which tests are legal, this many tests are asked alone.
const MOST_ASKED: usize = 64;

impl ProcessEvaluator<'_> {
    /// The legal tests of an illegal input, as an input that the reference has shown to be legal.
    pub(super) fn thin(
        &self,
        worker: &mut Worker,
        job: &Job,
        whole: &Question,
        start: Start,
    ) -> Result<Option<Question>, Error> {
        let (space, input) = (&self.setup.space, &whole.input);
        let is_made_here = matches!(
            input.origin,
            Origin::Listed | Origin::Sampled(_) | Origin::Derived(_)
        );
        if !is_made_here || space.rounds == Rounds::Parts || space.count_rounds(input) < 2 {
            return Ok(None);
        }
        let (Some(spec), Some(value), Some(answer)) = (&space.spec, &input.value, &whole.answer)
        else {
            return Ok(None);
        };
        let (mut kept, is_sorted_out) = legal_tests(worker, spec, value, answer, start)?;
        let legal = kept.len();
        if job.proposal.is_large() {
            refill(spec, &mut kept, value);
        }
        let Some(thinned) = spec.pack(&kept, usize::MAX).into_iter().next() else {
            return Ok(None);
        };
        let lost_tests = !is_sorted_out || spec.cases(&thinned) < legal;
        let input = Candidate::of(spec, thinned, Origin::Thinned(input.origin.clone().into()));
        if input.rejection(worker, start)?.is_some() {
            return Ok(None);
        }
        Ok(input.legal_answer(worker, start)?.map(|answer| Question {
            input,
            answer: Some(answer),
            lost_tests,
            ..*whole
        }))
    }
}

/// The tests that seem to be legal, and whether all of the others are known to be illegal.
fn legal_tests(
    worker: &mut Worker,
    spec: &Spec,
    value: &Value,
    answer: &[u8],
    start: Start,
) -> Result<(Vec<Value>, bool), Error> {
    let (problem, tests) = (&worker.judge.problem, spec.split_cases(value));
    if lines(answer).count() == tests.len() {
        let answered = tests.into_iter().zip(lines(answer));
        let legal = answered.filter(|(_, line)| !problem.skips(line));
        return Ok((legal.map(|(test, _)| test).collect(), true));
    }
    let mut kept = Vec::new();
    for test in tests.into_iter().take(MOST_ASKED) {
        let alone = Candidate::of(spec, test, Origin::Listed);
        if alone.rejection(worker, start)?.is_none() && alone.legal_answer(worker, start)?.is_some()
        {
            kept.extend(alone.value);
        }
    }
    Ok((kept, false))
}

/// Repeats the tests up to the count and the size of `whole`, so that a large input stays large.
fn refill(spec: &Spec, tests: &mut Vec<Value>, whole: &Value) {
    // Each test alone has one more token, which is its count.
    let size = |input: &Value| spec.tokens(input).saturating_sub(1);
    let (different, most) = (tests.len(), size(whole));
    let mut total: u64 = tests.iter().map(size).sum();
    for place in (0..different).cycle().take(spec.cases(whole) - different) {
        total += size(&tests[place]);
        if total > most {
            break;
        }
        tests.push(tests[place].clone());
    }
}
