//! Judging one run: a problem's programs, built on first use, and a worker that runs them.

mod control;
mod passes;
mod protocol;
mod stored;
mod trusted;
mod validators;
mod verdict;
mod written;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{OnceLock, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use hackwood_checker::{BuildError, Machine, Program, Runner, Variant, printable};
use hackwood_generator::Strictness;

pub(crate) use self::control::{Caveats, Controls, GARBAGE, file_flags};
use self::passes::Feedback;
pub(crate) use self::stored::Loaded;
pub(crate) use self::trusted::{Answer, Cost};
pub(crate) use self::validators::Validators;
pub(crate) use self::verdict::{Case, Judgement};
use crate::problem::fingerprint;
use crate::{Error, Problem, Reference, Role, Tool};

/// Held for reading by every run and build, and for writing by a run that must be alone.
static MACHINE: RwLock<()> = RwLock::new(());

/// How many workers are waiting to be alone, or are so.
static LONERS: AtomicU32 = AtomicU32::new(0);

/// A problem on a machine. Threads share it, each through a worker of its own.
pub struct Judge {
    pub(crate) machine: Machine,
    pub(crate) problem: Problem,
    pub(crate) generator: Option<Trusted>,
    pub(crate) reference: Option<Trusted>,
    pub(crate) validators: Validators,
    checkers: Vec<Trusted>,
    interactor: Option<Trusted>,
    pub(crate) draws_large_trees: bool,
    pub(crate) runs_unanswered: bool,
}

/// A solution that is ready to run, or the compiler's message.
pub(crate) type Built = Result<Program, String>;

impl Judge {
    /// Builds nothing yet.
    pub fn new(machine: &Machine, problem: Problem) -> Judge {
        let all =
            |role, tools: &[Tool]| tools.iter().map(|tool| Trusted::new(role, tool)).collect();
        Judge {
            machine: machine.clone(),
            generator: problem
                .generator
                .as_ref()
                .map(|tool| Trusted::new(Role::Generator, tool)),
            reference: match &problem.reference {
                Some(Reference::Program(tool)) => {
                    Some(Trusted::new(Role::Reference, &problem.solution(tool)))
                }
                _ => None,
            },
            validators: Validators(all(Role::Validator, &problem.validators)),
            checkers: all(Role::Checker, &problem.checkers),
            interactor: problem
                .interactor
                .as_ref()
                .map(|tool| Trusted::new(Role::Interactor, tool)),
            problem,
            draws_large_trees: false,
            runs_unanswered: false,
        }
    }

    /// The problem that is judged.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// How long the reference may take on a large input.
    pub(crate) fn patience(&self) -> Duration {
        (self.problem.limits.time * 2).max(Duration::from_secs(2))
    }

    /// Where the input departs from the spec, if there is a spec and it does.
    pub(crate) fn check_spec(&self, input: &[u8]) -> Option<String> {
        self.problem
            .spec
            .as_ref()?
            .read(input, Strictness::Strict)
            .err()
            .map(|error| error.to_string())
    }

    /// The problem's programs in these roles.
    pub(crate) fn trusted<'a>(&'a self, roles: &'a [Role]) -> impl Iterator<Item = &'a Trusted> {
        let all = self
            .reference
            .iter()
            .chain(&self.generator)
            .chain(&self.validators.0);
        all.chain(&self.checkers)
            .chain(&self.interactor)
            .filter(|trusted| roles.contains(&trusted.role))
    }

    /// Builds the solutions and the programs in `roles`, side by side.
    pub(crate) fn prepare(&self, roles: &[Role], solutions: &[Tool]) -> Result<Vec<Built>, Error> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        thread::scope(|scope| {
            let builds: Vec<_> = self
                .trusted(roles)
                .map(|trusted| scope.spawn(|| trusted.program(&self.machine).map(drop)))
                .collect();
            let built = crate::pool::map(
                cores,
                solutions,
                || Ok(()),
                |(), tool| build_solution(&self.machine, &self.problem, tool),
            );
            builds.into_iter().try_for_each(crate::pool::join)?;
            built
        })
    }

    pub(crate) fn worker(&self) -> Result<Worker<'_>, Error> {
        Ok(Worker {
            judge: self,
            runner: self.machine.runner()?,
            alone: false,
            deadline: None,
            cutoff: None,
            feedback: Feedback::default(),
        })
    }
}

/// Builds a solution by the rules of its problem.
pub(crate) fn build_solution(
    machine: &Machine,
    problem: &Problem,
    tool: &Tool,
) -> Result<Built, Error> {
    match build(machine, &problem.solution(tool)) {
        Ok(program) => Ok(Ok(program)),
        Err(BuildError::Compile { log }) => Ok(Err(log)),
        Err(BuildError::Interrupted) => Err(Error::Interrupted),
        Err(other) => Err(Error::Build(other)),
    }
}

/// Builds a program, but never while another runs alone.
pub(crate) fn build(machine: &Machine, tool: &Tool) -> Result<Program, BuildError> {
    let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
    machine.build_for(&tool.source, &tool.options, &tool.rules)
}

fn is_machine_wanted() -> bool {
    LONERS.load(Ordering::Relaxed) > 0
}

/// Another build of a program, if it has one. The work starts again after each run that must be alone.
pub(crate) fn build_variant(
    machine: &Machine,
    tool: &Tool,
    variant: Variant,
    is_unwanted: &dyn Fn() -> bool,
) -> Option<Program> {
    let must_stop = || is_unwanted() || is_machine_wanted();
    while !is_unwanted() {
        let _shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
        match machine.build_variant(
            (&tool.source, &tool.options, &tool.rules),
            variant,
            &must_stop,
        ) {
            Err(BuildError::Interrupted) => {}
            other => return other.ok(),
        }
    }
    None
}

/// A program that verdicts depend on, so that its failure is an error and never a verdict.
pub(crate) struct Trusted {
    role: Role,
    pub(crate) tool: Tool,
    program: OnceLock<Result<Program, BuildError>>,
}

impl Trusted {
    pub(crate) fn new(role: Role, tool: &Tool) -> Trusted {
        Trusted {
            role,
            tool: tool.clone(),
            program: OnceLock::new(),
        }
    }

    pub(crate) fn program(&self, machine: &Machine) -> Result<&Program, Error> {
        match self.program.get_or_init(|| build(machine, &self.tool)) {
            Ok(program) => Ok(program),
            Err(BuildError::Interrupted) => Err(Error::Interrupted),
            Err(BuildError::Compile { log }) => Err(self.blame(
                format!(
                    "does not compile:\n{}",
                    printable(log.trim_end().as_bytes())
                ),
                None,
            )),
            Err(other) => Err(self.blame(format!("cannot be used: {other}"), None)),
        }
    }

    /// See [`Program::with_hash_seed`].
    pub(crate) fn with_hash_seed(
        &self,
        machine: &Machine,
        seed: u32,
    ) -> Result<Option<Trusted>, Error> {
        let program = self.program(machine)?.with_hash_seed(seed);
        Ok(program.map(|program| Trusted {
            program: Ok(program).into(),
            ..Trusted::new(self.role, &self.tool)
        }))
    }

    pub(crate) fn blame(&self, cause: String, input: Option<&[u8]>) -> Error {
        let program = self.tool.source.to_string();
        Error::Blamed {
            role: self.role,
            program,
            cause,
            input: input.map(<[u8]>::to_vec),
        }
    }
}

/// A hash of these programs as they are built here, and of how they are called.
pub(crate) fn fingerprints<'a>(
    machine: &Machine,
    programs: impl IntoIterator<Item = &'a Trusted>,
) -> Result<String, Error> {
    let each = programs.into_iter().map(|one| {
        Ok((
            one.program(machine)?.fingerprint(),
            &one.tool.args,
            one.tool.protocol,
        ))
    });
    Ok(fingerprint::of(&each.collect::<Result<Vec<_>, Error>>()?))
}

/// Runs a judge's programs. Each thread has its own.
pub(crate) struct Worker<'a> {
    pub(crate) judge: &'a Judge,
    pub(crate) runner: Runner,
    alone: bool,
    deadline: Option<Instant>,
    /// For the solution's runs, in place of the usual one.
    cutoff: Option<f64>,
    feedback: Feedback,
}

impl Worker<'_> {
    /// From now on, runs end with [`Error::OutOfTime`] after this much time. Returns the deadline
    /// that held before.
    pub(crate) fn allow(&mut self, time: Duration) -> Option<Instant> {
        let before = self.deadline;
        self.restore(Instant::now().checked_add(time));
        before
    }

    pub(crate) fn restore(&mut self, deadline: Option<Instant>) {
        self.deadline = deadline;
        self.runner.set_deadline(deadline);
    }

    pub(crate) fn time_left(&self) -> Duration {
        const A_YEAR: Duration = Duration::from_secs(365 * 86_400);
        self.deadline.map_or(A_YEAR, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        })
    }

    /// Does `work`, or returns `None` if it takes longer than this. The worker's own deadline still holds.
    pub(crate) fn within<T>(
        &mut self,
        time: Duration,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let is_shorter = time < self.time_left();
        let outer = self.allow(time.min(self.time_left()));
        let result = work(self);
        self.restore(outer);
        match result {
            Err(Error::OutOfTime) if is_shorter => Ok(None),
            other => other.map(Some),
        }
    }
    /// Does `work` while no other worker of this process runs or builds anything.
    pub(crate) fn alone<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        // A build takes the lock too, so whatever judging needs must be built before it is held.
        for trusted in self.judge.trusted(&[Role::Checker, Role::Interactor]) {
            trusted.program(&self.judge.machine)?;
        }
        self.give_way(false);
        LONERS.fetch_add(1, Ordering::Relaxed);
        let _exclusive = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
        self.alone = true;
        let result = work(self);
        self.alone = false;
        LONERS.fetch_sub(1, Ordering::Relaxed);
        result
    }

    /// While this is on, a run ends with [`Error::Interrupted`] when another worker wants to be alone.
    pub(crate) fn give_way(&mut self, is_on: bool) {
        self.runner
            .stop_runs_when(if is_on { is_machine_wanted } else { || false });
    }

    /// [`Worker::with_runner`] for a solution's run.
    fn with_cutoff<T>(&mut self, work: impl FnOnce(&mut Runner) -> T) -> T {
        let usual = self.cutoff.map(|cutoff| self.runner.set_cutoff(cutoff));
        let result = self.with_runner(work);
        if let Some(usual) = usual {
            self.runner.set_cutoff(usual);
        }
        result
    }

    fn with_runner<T>(&mut self, work: impl FnOnce(&mut Runner) -> T) -> T {
        let _shared = (!self.alone).then(|| MACHINE.read().unwrap_or_else(PoisonError::into_inner));
        work(&mut self.runner)
    }
}
