//! Looking for a legal input that breaks a solution.
//!
//! [`strategies`] propose inputs and observe the results. The [`engine`] shares out the time between
//! them by a [`schedule`], and gives each proposal to an [`evaluator`], which runs the programs. The
//! [`corpus`] keeps the inputs that are worth varying, and the [`tally`] counts what was tried.

mod constants;
mod corpus;
mod engine;
mod evaluator;
#[cfg(test)]
mod fake;
mod processes;
mod reach;
mod schedule;
mod strategies;
mod tally;

use std::path::PathBuf;
use std::time::Duration;

use hackwood_generator::{Recipe, Size};
use serde::{Deserialize, Serialize};

pub(crate) use self::corpus::{Corpus, Entry, Resource};
pub(crate) use self::engine::{Engine, Searched};
pub(crate) use self::processes::{Discoveries, ProcessEvaluator, Record, Setup, Target};
use crate::space::InputSpace;
use crate::{Error, FAILURES_DIR, Problem, Shard, Test};

/// Which command searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SearchKind {
    /// Small inputs, as many as possible, and a few of the largest.
    Stress,
    /// Inputs of any size.
    Hack,
    /// One given input, and smaller ones.
    Shrink,
}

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
    /// Takes a C++ program that prints an input that breaks the first broken solution. Each other
    /// broken solution gets such a program beside its saved input.
    pub emit_generator: Option<PathBuf>,
    /// Whether to retry earlier failures first, and to keep this search's for the next.
    pub remember: bool,
    /// For many solutions at once: only their failures are wanted, and those are shrunk only briefly.
    pub(crate) is_brief: bool,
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
            is_brief: false,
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
    fn is_narrowed(&self) -> bool {
        self.shape.is_some() || !self.set.is_empty() || self.max_value.is_some()
    }

    /// Whether every legal input is wanted, so that stored ones may be tried.
    fn takes_any_input(&self) -> bool {
        !self.is_narrowed() && self.max_size.is_none()
    }

    fn part(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    /// The problem's inputs, as far as this search wants them.
    pub(crate) fn space(&self, problem: &Problem) -> Result<InputSpace, Error> {
        let mut base = Recipe::new(self.seed);
        if let (Some(spec), None) = (&problem.spec, &problem.generator) {
            if let Some(shape) = &self.shape {
                base = base.with("shape", shape)?;
            }
            for (name, value) in &self.set {
                base = base.fix(name, *value);
            }
            if let Some(bound) = spec.exceeded(&base)?.first() {
                return Err(Error::Setup(format!(
                    "--set asks for an illegal input: {bound}"
                )));
            }
        } else if !self.takes_any_input() {
            return Err(Error::Setup("--shape, --set, --max-size and --max-value steer a spec's own generator: give --spec, and no --gen".into()));
        }
        if let Some(most) = self.max_value {
            base = base.values_up_to(most);
        }
        let largest = self.max_size.map_or(Size::Largest, Size::UpTo);
        Ok(InputSpace::new(problem.spec.as_ref(), base, largest))
    }
}
