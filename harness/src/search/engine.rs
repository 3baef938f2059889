//! The engine: its threads take proposals from the schedule and have them evaluated, until the
//! solutions are broken or the budget is used up.
//!
//! Jobs are numbered. Of two failures or errors the one with the lower number counts, so the number
//! of threads does not change the result.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use hackwood_checker::interrupted;

use super::corpus::Corpus;
use super::evaluator::{Evaluation, Evaluator, Job};
use super::schedule::{Schedule, Task};
use super::strategies::Context;
use super::tally::Tally;
use crate::budget::Budget;
use crate::judge::Caveats;
use crate::pool::locked;
use crate::{Error, Event, Listener, Search, pool};

/// So many jobs without one legal input mean that there will be none.
const FRUITLESS: u64 = 2_000;
/// A search that only `--runs` limits ends after so many jobs in a row without a run.
const FRUITLESS_LATER: u64 = 20_000;
const BETWEEN_EVENTS: Duration = Duration::from_millis(20);

pub(crate) struct Engine<'a, E> {
    evaluator: &'a E,
    search: &'a Search,
    budget: &'a Budget,
    listener: Listener<'a>,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    schedule: Schedule<'a>,
    corpus: Corpus,
    tally: Tally,
    jobs: u64,
    /// The number of the last job in which a solution ran.
    last_run: u64,
    /// Runs that are done or promised to a job.
    reserved: u64,
    /// The error that ended the search, with the number of its job.
    error: Option<(u64, Error)>,
    last_event: Option<Instant>,
}

/// What a search did, apart from the failures, which the evaluator holds.
#[derive(Default)]
pub(crate) struct Searched {
    pub(crate) time: Duration,
    pub(crate) tally: Tally,
    pub(crate) corpus: Corpus,
    /// What was tried, in words.
    pub(crate) coverage: String,
    /// What limits the meaning of a pass.
    pub(crate) caveats: Caveats,
}

impl<'a, E: Evaluator> Engine<'a, E> {
    pub(crate) fn new(evaluator: &'a E, context: &Context<'a>, budget: &'a Budget) -> Self {
        let state = State {
            schedule: Schedule::new(context),
            corpus: Corpus::default(),
            tally: Tally::default(),
            jobs: 0,
            last_run: 0,
            reserved: 0,
            error: None,
            last_event: None,
        };
        Engine {
            evaluator,
            search: context.search,
            budget,
            listener: context.listener,
            state: Mutex::new(state),
        }
    }

    pub(crate) fn run(self) -> Result<Searched, Error> {
        let has_solutions = !self.evaluator.standing().is_empty();
        thread::scope(|scope| {
            let engine = &self;
            let spawn = |index| scope.spawn(move || engine.work(index));
            let threads: Vec<_> = (0..self.search.jobs.max(1)).map(spawn).collect();
            threads.into_iter().try_for_each(pool::join)
        })?;
        let state = self
            .state
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let State {
            schedule,
            corpus,
            tally,
            error,
            ..
        } = state;
        if has_solutions && !interrupted() {
            // One thread would have stopped at the last failure, and never have met a later error.
            let last_job = self.evaluator.all_broken_at().unwrap_or(u64::MAX);
            if let Some((_, error)) = error.filter(|(number, _)| *number <= last_job) {
                return Err(error);
            }
            if tally.runs() == 0 && last_job == u64::MAX {
                return Err(Error::NeverRun(tally.why_nothing_ran()));
            }
        }
        let mut caveats = Caveats::default();
        let coverage = schedule.review(&tally, &mut caveats);
        tally.review(self.budget.used() >= 1.0, &mut caveats);
        Ok(Searched {
            time: self.budget.elapsed(),
            tally,
            corpus,
            coverage,
            caveats,
        })
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        locked(&self.state)
    }

    fn work(&self, index: usize) -> Result<(), Error> {
        let mut worker = self.evaluator.start_worker(index)?;
        while let Some((number, task)) = self.next_task() {
            let result = match task {
                None => self.evaluator.measure_reach(&mut worker),
                Some((strategy, job, is_whole)) => {
                    let began = Instant::now();
                    let result = self.evaluator.evaluate(&mut worker, &job);
                    let (evaluation, result) = match result {
                        Ok(evaluation) => (evaluation, Ok(())),
                        Err(error) => (Evaluation::Dropped, Err(error)),
                    };
                    self.record(strategy, &job, is_whole, evaluation, began.elapsed());
                    result
                }
            };
            if let Err(error) = result {
                let held = &mut self.state().error;
                if held.as_ref().is_none_or(|(other, _)| number < *other) {
                    *held = Some((number, error));
                }
            }
        }
        Ok(())
    }

    /// The next number and its job, with the strategy and whether the job has all standing solutions.
    /// No job means that the reach is to be measured.
    #[expect(clippy::type_complexity)]
    fn next_task(&self) -> Option<(u64, Option<(usize, Job, bool)>)> {
        let state = &mut *self.state();
        let time_used = self.budget.used();
        let runs_left = self
            .search
            .runs
            .map_or(u64::MAX, |most| most - state.reserved);
        let runs_used = self
            .search
            .runs
            .map_or(0.0, |most| state.reserved as f64 / most as f64);
        let is_fruitless = match state.tally.runs() {
            0 => state.jobs >= FRUITLESS,
            _ => self.budget.search().is_none() && state.jobs - state.last_run >= FRUITLESS_LATER,
        };
        // However short the budget, the first job is done.
        let is_late = time_used >= 1.0 && state.jobs > 0;
        if is_late || is_fruitless || state.error.is_some() || interrupted() {
            return None;
        }
        let mut solutions = self.evaluator.standing();
        let is_whole = solutions.len() as u64 <= runs_left;
        solutions.truncate(runs_left.try_into().unwrap_or(usize::MAX));
        if solutions.is_empty() {
            return None;
        }
        let used = time_used.max(runs_used);
        let task = state
            .schedule
            .next(used, &self.evaluator.reach(), &mut state.corpus)?;
        state.jobs += 1;
        if state
            .last_event
            .is_none_or(|then| then.elapsed() >= BETWEEN_EVENTS)
        {
            state.last_event = Some(Instant::now());
            let runs = state.tally.runs();
            (self.listener)(Event::Searched { runs, used });
        }
        let number = state.jobs;
        let Task::Try(strategy, proposal) = task else {
            return Some((number, None));
        };
        state.reserved += solutions.len() as u64;
        Some((
            number,
            Some((
                strategy,
                Job {
                    number,
                    proposal,
                    solutions,
                },
                is_whole,
            )),
        ))
    }

    fn record(
        &self,
        strategy: usize,
        job: &Job,
        is_whole: bool,
        mut evaluation: Evaluation,
        took: Duration,
    ) {
        let standing = self.evaluator.standing();
        let state = &mut *self.state();
        state.reserved -= job.solutions.len() as u64;
        if let Evaluation::Ran(observation) = &mut evaluation {
            observation.complete &= is_whole;
            state.last_run = state.last_run.max(job.number);
            state.reserved += observation.runs.len() as u64;
        }
        state
            .tally
            .record(state.schedule.noun(strategy), &evaluation);
        state.schedule.observe(
            strategy,
            &job.proposal,
            &evaluation,
            took,
            &mut state.corpus,
        );
        state.corpus.keep_only(&standing);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::super::fake::{Fake, search};
    use crate::search::SearchKind::{Hack, Stress};

    const ARRAY: &str = "n: 1..5000; ints(n, 1..1e9)";

    #[test]
    fn a_limit_on_runs_is_met_exactly_at_any_number_of_threads() {
        for jobs in [1, 5] {
            let mut search = search(Stress, 900);
            search.jobs = jobs;
            let fake = Fake::new(ARRAY, &search);
            assert_eq!(fake.search().unwrap().tally.runs(), 900);
            assert_eq!(fake.inputs().len(), 900);
        }
    }

    #[test]
    fn the_search_ends_with_the_failure() {
        let search = search(Stress, 100_000);
        let fake = Fake::new(ARRAY, &search).failing(|input| input.starts_with("9\n"));
        fake.search().unwrap();
        assert!(fake.inputs().last().unwrap().starts_with("9\n"));
    }

    #[test]
    fn stress_and_hack_try_the_largest_size_within_the_first_tenth() {
        for kind in [Stress, Hack] {
            let search = search(kind, 200);
            let fake = Fake::new(ARRAY, &search);
            fake.search().unwrap();
            assert!(
                fake.inputs()[..22]
                    .iter()
                    .any(|input| input.starts_with("5000\n"))
            );
        }
    }

    #[test]
    fn a_limit_on_runs_does_not_wait_for_legal_inputs_forever() {
        let search = search(Stress, 100);
        let fake =
            Fake::new("a: 1..1e9, b: 1..1e9, c: 1..1e9, d: 1..1e9", &search).rejecting(|_| {
                static ASKED: AtomicU64 = AtomicU64::new(0);
                ASKED.fetch_add(1, Ordering::Relaxed) > 0
            });
        assert_eq!(fake.search().unwrap().tally.runs(), 1);
    }

    #[test]
    fn a_search_that_ran_nothing_is_an_error() {
        let search = search(Stress, 100);
        let error = Fake::new("n: 1..9", &search)
            .rejecting(|_| true)
            .search()
            .err()
            .unwrap();
        assert!(error.to_string().contains("never run"), "{error}");
    }
}
