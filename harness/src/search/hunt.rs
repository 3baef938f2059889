//! The workers of a search, and what they share.

mod ask;
mod attempt;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use hackwood_checker::{Program, interrupted};
use hackwood_generator::{Recipe, Spec};

use super::Search;
use super::confirm::Finding;
use super::coverage::Coverage;
use super::disagree::Split;
use super::earlier::Earlier;
use super::schedule::{Job, Schedule};
use crate::judge::{Built, Trusted};
use crate::report::SearchKind;
use crate::{Error, Event, Input, Judge, Listener, Role, Tool, pool};

/// So many jobs without one legal input mean that there will be none.
const FRUITLESS: u64 = 2_000;

/// A solution under attack.
pub(super) struct Target {
    pub(super) tool: Tool,
    pub(super) built: Built,
    /// In a hack, the build with sanitizers: its faults are leads, not verdicts.
    pub(super) sanitized: Option<Program>,
    pub(super) earlier: Earlier,
    /// Held while a failure is confirmed, so that two workers do not confirm the same bug.
    confirming: Mutex<()>,
}

/// The best failure of one solution so far.
pub(super) struct Catch {
    pub(super) finding: Finding,
    ticket: u64,
    /// A weak finding leaves the hunt open until then, for a better one.
    open_until: Option<Instant>,
}

/// What the workers change.
pub(super) struct State<'a> {
    pub(super) schedule: Schedule<'a>,
    pub(super) coverage: Coverage,
    pub(super) catches: Vec<Option<Catch>>,
    pub(super) splits: Vec<Split>,
    /// The error that ended the search, with its job's ticket.
    error: Option<(u64, Error)>,
    /// A failure of the reference that the search went around; an error unless a hack is found.
    pub(super) reference_fault: Option<Error>,
    pub(super) lead: Option<String>,
    pub(super) searched: Duration,
    tickets: u64,
    /// Runs that are done or promised to a job.
    reserved: u64,
}

pub(super) struct Hunt<'a> {
    pub(super) judge: &'a Judge,
    pub(super) search: &'a Search,
    pub(super) base: Recipe,
    pub(super) targets: Vec<Target>,
    pub(super) listener: Listener<'a>,
    pub(super) generators: Vec<Trusted>,
    pub(super) budget: Option<Duration>,
    pub(super) started: Instant,
    state: Mutex<State<'a>>,
}

/// A job, its place in the order of the search, and the solutions to run on it.
struct Ticket {
    number: u64,
    job: Job,
    targets: Vec<usize>,
}

impl<'a> Hunt<'a> {
    /// Builds the solutions and the programs in `roles`. The budget starts when this returns.
    pub(super) fn new(
        judge: &'a Judge,
        search: &'a Search,
        base: Recipe,
        roles: &[Role],
        solutions: &[Tool],
        listener: Listener<'a>,
    ) -> Result<Self, Error> {
        listener(Event::Stage("compiling"));
        let has_twin = |tool: &Tool| search.kind == SearchKind::Hack && tool.options.sanitize;
        let mut tools = solutions.to_vec();
        tools
            .iter_mut()
            .filter(|tool| has_twin(tool))
            .for_each(|tool| tool.options.sanitize = false);
        tools.extend(solutions.iter().filter(|tool| has_twin(tool)).cloned());
        let mut built = judge.prepare(roles, &tools)?;
        let mut twins = built.split_off(solutions.len()).into_iter();

        let (mut targets, mut earlier) = (Vec::new(), Vec::new());
        for (tool, built) in solutions.iter().zip(built) {
            let sanitized = has_twin(tool).then(|| twins.next()?.ok()).flatten();
            let target = Target {
                tool: tool.clone(),
                built,
                sanitized,
                earlier: Earlier::of(judge, tool)?,
                confirming: Mutex::default(),
            };
            // Shards must not depend on what one machine happens to remember.
            if search.remember
                && search.shard.is_none()
                && !search.narrowed()
                && search.max_size.is_none()
            {
                earlier.extend(target.earlier.list());
            }
            targets.push(target);
        }
        let generators = generators(judge, search);
        let state = State {
            schedule: Schedule::new(judge, search, base.clone(), earlier, generators.len()),
            coverage: Coverage::default(),
            catches: targets.iter().map(|_| None).collect(),
            splits: Vec::new(),
            error: None,
            reference_fault: None,
            lead: None,
            searched: Duration::ZERO,
            tickets: 0,
            reserved: 0,
        };
        let budget = search.time(solutions.len());
        Ok(Hunt {
            judge,
            search,
            base,
            targets,
            listener,
            generators,
            budget,
            started: Instant::now(),
            state: Mutex::new(state),
        })
    }

    pub(super) fn spec(&self) -> Option<&'a Spec> {
        self.judge.problem.spec.as_ref()
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Searches until every solution is broken, or the budget, the runs or the inputs are used up.
    pub(super) fn run(&self) -> Result<(), Error> {
        let worked: Result<(), Error> = thread::scope(|scope| {
            let workers: Vec<_> = (0..self.search.jobs.max(1))
                .map(|index| scope.spawn(move || self.work(index)))
                .collect();
            workers.into_iter().try_for_each(pool::join)
        });
        let mut state = self.state();
        state.searched = self.started.elapsed();
        worked?;
        let built = self
            .targets
            .iter()
            .zip(&state.catches)
            .filter(|(target, _)| target.built.is_ok());
        // One worker would have stopped at the last failure, and never have met a later error.
        let last_failure = built
            .map(|(_, catch)| catch.as_ref().map_or(u64::MAX, |catch| catch.ticket))
            .max();
        match (state.error.take(), last_failure) {
            (_, None) => Ok(()),
            _ if interrupted() => Ok(()),
            (Some((ticket, error)), Some(last)) if ticket <= last => Err(error),
            _ if state.coverage.runs > 0 => Ok(()),
            _ => {
                let coverage = &state.coverage;
                let why = coverage
                    .rejected
                    .1
                    .as_ref()
                    .or(coverage.unsampled.1.as_ref())
                    .cloned();
                let why = why
                    .or_else(|| coverage.warnings().pop())
                    .unwrap_or_else(|| "no input came in time".into());
                Err(Error::Setup(format!("the solution was never run: {why}")))
            }
        }
    }

    fn work(&self, index: usize) -> Result<(), Error> {
        let mut worker = self.judge.worker()?;
        worker.runner.share_cores(index, self.search.jobs);
        while let Some(ticket) = self.next_ticket() {
            let (number, promised) = (ticket.number, ticket.targets.len() as u64);
            let lane = match ticket.job {
                Job::Large { lane, .. } => Some(lane),
                _ => None,
            };
            let (begun, scouts) = (Instant::now(), matches!(ticket.job, Job::Scout));
            let result = self.attempt(&mut worker, ticket);
            let mut state = self.state();
            if !scouts {
                state.schedule.charge(lane, begun.elapsed());
            }
            match result {
                Ok(runs) => state.reserved -= promised - runs,
                Err(error)
                    if state
                        .error
                        .as_ref()
                        .is_none_or(|(earlier, _)| number < *earlier) =>
                {
                    state.error = Some((number, error))
                }
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn next_ticket(&self) -> Option<Ticket> {
        let mut state = self.state();
        let time_used = self.budget.map_or(0.0, |budget| {
            self.started.elapsed().as_secs_f64() / budget.as_secs_f64()
        });
        let runs_left = self
            .search
            .runs
            .map_or(u64::MAX, |most| most - state.reserved);
        let used = time_used.max(
            self.search
                .runs
                .map_or(0.0, |most| state.reserved as f64 / most as f64),
        );
        let fruitless = state.coverage.runs == 0 && state.tickets >= FRUITLESS;
        // However short the budget, the first job is done.
        if (time_used >= 1.0 && state.tickets > 0)
            || fruitless
            || state.error.is_some()
            || interrupted()
        {
            return None;
        }
        let is_open = |&index: &usize| {
            let closed =
                |catch: &Catch| catch.open_until.is_none_or(|until| Instant::now() >= until);
            self.targets[index].built.is_ok() && !state.catches[index].as_ref().is_some_and(closed)
        };
        let targets: Vec<usize> = (0..self.targets.len())
            .filter(is_open)
            .take(runs_left.min(1 << 20) as usize)
            .collect();
        if targets.is_empty() {
            return None;
        }
        let job = state.schedule.next(used)?;
        state.reserved += targets.len() as u64;
        state.tickets += 1;
        (self.listener)(Event::Searched {
            runs: state.coverage.runs,
            used,
        });
        Some(Ticket {
            number: state.tickets,
            job,
            targets,
        })
    }
}

/// The problem's generator. Failing that and a spec, the command lines of its generated tests:
/// testlib seeds from all arguments, so one more of them gives another input of the same kind.
fn generators(judge: &Judge, search: &Search) -> Vec<Trusted> {
    let of_tests = search.tests.iter().filter_map(|test| match &test.input {
        Input::Generated(tool) if judge.problem.spec.is_none() => Some(tool),
        _ => None,
    });
    match &judge.problem.generator {
        Some(tool) => vec![Trusted::new(Role::Generator, tool)],
        None => of_tests
            .map(|tool| Trusted::new(Role::Generator, tool))
            .collect(),
    }
}
