//! Looking for a legal input that breaks a solution, and making it small.
//!
//! The [`schedule`] hands out numbered jobs, and each worker of the [`hunt`] turns a job into an
//! input and judges every unbroken solution on it. A failure counts once [`confirm`] has repeated it
//! in fresh processes. The lowest-numbered one wins, so the number of workers does not matter.
//! Then [`minimize`] shrinks it, and [`conclude`] saves it and writes the report.

mod audit;
mod candidate;
mod conclude;
mod confirm;
mod coverage;
mod disagree;
mod earlier;
mod emit;
mod feedback;
mod hunt;
mod large;
mod listing;
mod minimize;
mod pace;
mod profile;
mod schedule;

use std::path::{Path, PathBuf};
use std::time::Duration;

use hackwood_checker::Start;
use hackwood_generator::Recipe;

use self::candidate::{Candidate, Origin};
pub use self::conclude::save_input;
use self::hunt::Hunt;
use crate::judge::Answer;
use crate::report::{SearchKind, SearchReport};
use crate::{Error, Event, Judge, Listener, Role, Shard, Test, Tool, files};

/// Where failing inputs go unless a search says otherwise.
pub const FAILURES_DIR: &str = "hackwood-failures";

/// How to search.
#[derive(Clone)]
#[non_exhaustive]
pub struct Search {
    /// Which inputs to try.
    pub kind: SearchKind,
    /// Decides every random input.
    pub seed: u64,
    /// Worker threads.
    pub jobs: usize,
    /// Time for the search, after compiling. See [`Search::time`] for the default.
    pub budget: Option<Duration>,
    /// The most runs of a solution.
    pub runs: Option<u64>,
    /// Do only a part of the search.
    pub shard: Option<Shard>,
    /// A tree shape that every input has.
    pub shape: Option<String>,
    /// Named integers that every input has.
    pub set: Vec<(String, i64)>,
    /// No length exceeds this.
    pub max_size: Option<u64>,
    /// No other number is further than this from the least magnitude of its range.
    pub max_value: Option<u64>,
    /// The problem's own tests, to be tried first.
    pub tests: Vec<Test>,
    /// Where failing inputs are saved.
    pub failures_dir: PathBuf,
    /// Takes the first broken solution's input, in place of a file in `failures_dir`.
    pub out: Option<PathBuf>,
    /// Takes a C++ program that prints an input that breaks the first broken solution.
    pub emit_generator: Option<PathBuf>,
    /// Whether to retry earlier failures first, and to keep this search's for the next.
    pub remember: bool,
}

impl Search {
    /// A search with one job and the default budget.
    pub fn new(kind: SearchKind, seed: u64) -> Search {
        Search {
            kind,
            seed,
            jobs: 1,
            budget: None,
            runs: None,
            shard: None,
            shape: None,
            set: Vec::new(),
            max_size: None,
            max_value: None,
            tests: Vec::new(),
            failures_dir: PathBuf::from(FAILURES_DIR),
            out: None,
            emit_generator: None,
            remember: true,
        }
    }

    /// The budget. With neither it nor a run limit: 10 s to stress or shrink, and to hack, 20 s
    /// and 5 s more for each further solution.
    pub fn time(&self, solutions: usize) -> Option<Duration> {
        let seconds = if self.kind == SearchKind::Hack {
            15 + 5 * solutions as u64
        } else {
            10
        };
        self.budget
            .or(self.runs.is_none().then_some(Duration::from_secs(seconds)))
    }

    /// Whether the user narrowed the inputs, so that listing all small ones would go against that.
    fn narrowed(&self) -> bool {
        self.shape.is_some() || !self.set.is_empty() || self.max_value.is_some()
    }

    /// What every sampled input has in common.
    fn base_recipe(&self, judge: &Judge) -> Result<Recipe, Error> {
        let setup = |error: &dyn std::error::Error| Error::Setup(error.to_string());
        let mut base = Recipe::new(self.seed);
        let (Some(spec), None) = (&judge.problem.spec, &judge.generator) else {
            if self.narrowed() || self.max_size.is_some() {
                return Err(Error::Setup("--shape, --set, --max-size and --max-value steer a spec's own generator: give --spec, and no --gen".into()));
            }
            return Ok(base);
        };
        if let Some(shape) = &self.shape {
            base = base.with("shape", shape).map_err(|error| setup(&error))?;
        }
        for (name, value) in &self.set {
            base = base.fix(name, *value);
        }
        match spec.exceeded(&base).map_err(|error| setup(&error))?.first() {
            Some(bound) => Err(Error::Setup(format!(
                "--set asks for an illegal input: {bound}"
            ))),
            None => Ok(base),
        }
    }
}

impl Judge {
    /// Searches for inputs that break the solutions, and shrinks and saves those found.
    pub fn search(
        &self,
        search: &Search,
        solutions: &[Tool],
        listener: Listener,
    ) -> Result<SearchReport, Error> {
        if self.problem.spec.is_none() && self.generator.is_none() && search.tests.is_empty() {
            return Err(Error::Setup(
                "there is nothing to make inputs from: describe them with --spec, or give --gen PROGRAM or -p PROBLEM".into(),
            ));
        }
        let base = search.base_recipe(self)?;
        let roles = [
            Role::Generator,
            Role::Validator,
            Role::Reference,
            Role::Checker,
            Role::Interactor,
        ];
        let hunt = Hunt::new(self, search, base, &roles, solutions, listener)?;
        listener(Event::Stage("searching"));
        hunt.run()?;
        hunt.conclude()
    }

    /// Makes the input in `file` minimal. The report's verdict is AC if the solution passes it.
    pub fn shrink(
        &self,
        search: &Search,
        solution: &Tool,
        file: &Path,
        listener: Listener,
    ) -> Result<SearchReport, Error> {
        let illegal =
            |why: String| Error::Setup(format!("{} is not a legal input: {why}", file.display()));
        let origin = Origin::Stored(file.display().to_string());
        let candidate =
            Candidate::read(self.problem.spec.as_ref(), files::read_text(file)?, origin)
                .map_err(illegal)?;
        let roles = [
            Role::Validator,
            Role::Reference,
            Role::Checker,
            Role::Interactor,
        ];
        let hunt = Hunt::new(
            self,
            search,
            Recipe::new(search.seed),
            &roles,
            std::slice::from_ref(solution),
            listener,
        )?;
        let mut worker = self.worker()?;
        if let Some(why) = candidate.rejection(&mut worker, Start::Fresh)? {
            return Err(illegal(why));
        }
        listener(Event::Stage("judging"));
        let patience = hunt.budget.map(|budget| hunt.patience().max(budget / 2));
        let asked = candidate.answer(&mut worker, patience, Start::Fresh)?;
        let outgrown = matches!(asked, Answer::Outgrown(_));
        let answer = match asked {
            Answer::Given(answer, _) => Some(answer),
            Answer::Outgrown(_) | Answer::Unknown => None,
        };
        // A crash or a broken limit needs no answer.
        hunt.try_once(&mut worker, candidate, answer)?;
        if outgrown && hunt.state().catches[0].is_none() && hunt.targets[0].built.is_ok() {
            return Err(Error::Setup(format!(
                "the reference cannot finish {}, so a wrong answer there cannot be shrunk; raise --budget, or let `stress` find a small input",
                file.display()
            )));
        }
        hunt.conclude()
    }
}
