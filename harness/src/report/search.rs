//! The result of `stress`, `hack` and `shrink`.

use std::path::PathBuf;

use hackwood_checker::Verdict;
use serde::{Deserialize, Serialize};

use super::{Evidence, Excerpt, Outcome, SearchKind};
use crate::Shard;

/// A search for inputs that break some solutions.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SearchReport {
    /// See [`FORMAT`](super::FORMAT).
    pub format: u32,
    /// The command.
    pub command: SearchKind,
    /// That of the first broken solution, or else CE if one does not compile, or else AC.
    pub verdict: Verdict,
    /// The saved input of the first broken solution.
    pub input: Option<PathBuf>,
    /// Runs of a solution, without those that shrink or confirm a failure.
    pub runs: u64,
    /// The test cases in those runs.
    pub cases: u64,
    /// Time spent searching.
    pub seconds: f64,
    /// Repeats the search.
    pub seed: u64,
    /// The part of the search, if it was split.
    pub shard: Option<Shard>,
    /// In a part: a hash of the problem and the solutions, the same on every machine.
    pub fingerprint: Option<String>,
    /// The group of the spec that every input was in. A recipe needs it too.
    #[serde(default)]
    pub group: Option<String>,
    /// The text of the spec, if it was guessed. Then a failing input may be illegal.
    #[serde(default)]
    pub inferred_spec: Option<String>,
    /// The limit on CPU time.
    pub time_limit_ms: u64,
    /// The limit on memory.
    pub memory_limit_kib: u64,
    /// What was tried, in words.
    pub coverage: String,
    /// What limits the meaning of the result.
    pub warnings: Vec<String>,
    /// Whether one of the warnings is so serious that a solution's AC is no pass.
    #[serde(default)]
    pub inconclusive: bool,
    /// What went wrong after a failure was seen. The command then exits with 2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Each solution, in the order given.
    pub solutions: Vec<SolutionReport>,
    /// Where solutions differ and no reference says who is right.
    pub disagreements: Vec<Disagreement>,
    /// Whether Ctrl-C ended the search.
    pub interrupted: bool,
}

impl SearchReport {
    /// What to show in place of a solution's AC, if that is no pass: `UB` for undefined behaviour,
    /// and `--` if the search was inconclusive.
    pub fn doubt(&self, solution: &SolutionReport) -> Option<&'static str> {
        match solution.verdict {
            Verdict::Accepted if solution.undefined.is_some() => Some("UB"),
            Verdict::Accepted if self.inconclusive => Some("--"),
            _ => None,
        }
    }

    /// Sets `verdict` and `input` from the solutions.
    pub(crate) fn sum_up(&mut self) {
        let first = self
            .solutions
            .iter()
            .find_map(|solution| solution.failure.as_ref());
        let compiles = self
            .solutions
            .iter()
            .all(|solution| solution.compile_log.is_none());
        let otherwise = if compiles {
            Verdict::Accepted
        } else {
            Verdict::CompileError
        };
        self.verdict = first.map_or(otherwise, |failure| failure.outcome.verdict);
        self.input = first.map(|failure| failure.input.clone());
    }
}

/// How one solution fared.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SolutionReport {
    /// As the user named it.
    pub solution: String,
    /// AC where nothing broke it.
    pub verdict: Verdict,
    /// The compiler's message, for CE.
    pub compile_log: Option<String>,
    /// What broke it.
    pub failure: Option<Failure>,
    /// Undefined behaviour in a solution that was not broken.
    #[serde(default)]
    pub undefined: Option<Undefined>,
    /// For a solution that was not broken: how many inputs its checked build passed too.
    #[serde(default)]
    pub checked_runs: u64,
    /// And on how many its traced build ran.
    #[serde(default)]
    pub traced_runs: u64,
    /// The lines of its source that none of those reached, if that is known.
    #[serde(default)]
    pub unreached_lines: Option<Vec<u32>>,
    /// For a solution that survived `hack`: the input that took longest.
    pub slowest: Option<Costly>,
    /// And the input that took most memory.
    pub hungriest: Option<Costly>,
    /// And how the time of the slowest grows.
    pub growth: Option<Growth>,
}

impl SolutionReport {
    /// The unreached lines in words, such as "lines 4-6, 9, in 2,000 traced runs".
    pub fn unreached(&self) -> Option<String> {
        let lines = self
            .unreached_lines
            .as_ref()
            .filter(|lines| !lines.is_empty())?;
        let runs = lines
            .chunk_by(|&line, &next| line.checked_add(1) == Some(next))
            .map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        Some(format!(
            "{noun} {}, in {}",
            Vec::from_iter(runs).join(", "),
            super::counted(self.traced_runs, "traced run")
        ))
    }
    pub(crate) fn new(solution: String, compile_log: Option<String>) -> SolutionReport {
        SolutionReport {
            solution,
            verdict: if compile_log.is_some() {
                Verdict::CompileError
            } else {
                Verdict::Accepted
            },
            compile_log,
            failure: None,
            undefined: None,
            checked_runs: 0,
            traced_runs: 0,
            unreached_lines: None,
            slowest: None,
            hungriest: None,
            growth: None,
        }
    }
}

/// A legal input on which the checked build shows a fault that the ordinary build survives.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Undefined {
    /// Where the input is saved.
    pub input: PathBuf,
    /// The fault and its place, in a line.
    pub detail: String,
}

/// A legal input on which a fresh process failed.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// Where the input is saved. Empty if no folder could take it.
    pub input: PathBuf,
    /// Verdict and cost.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// The input and the outputs.
    pub evidence: Evidence,
    /// Where the input came from, in words.
    pub found_by: String,
    /// For `gen --recipe`: the input as it was found.
    pub recipe: Option<String>,
    /// The digest of the input as it was found.
    #[serde(skip)]
    pub(crate) found_hash: String,
    /// The input's size in tokens.
    pub tokens: u64,
    /// Its size before shrinking.
    pub found_tokens: u64,
    /// Whether every legal input with fewer tokens was tried, and passed.
    pub smallest: bool,
    /// Whether some fresh runs pass.
    pub flaky: bool,
    /// Whether each test of the input passes alone.
    pub state_leaks: bool,
    /// For TLE: the CPU time as a multiple of the limit, measured up to 1.5.
    pub margin: Option<f64>,
    /// The C++ program that `--emit-generator` wrote.
    pub generator: Option<PathBuf>,
}

/// An input that was expensive but passed.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Costly {
    /// Where the input came from, in words.
    pub found_by: String,
    /// For `gen --recipe`.
    pub recipe: Option<String>,
    /// The cost in a fresh run.
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// One recipe's time at several sizes.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Growth {
    /// The spec's name for the size.
    pub length: String,
    /// Size and CPU milliseconds, ascending.
    pub points: Vec<(u64, f64)>,
    /// The k of time = size^k, where the times are long enough to tell.
    pub exponent: Option<f64>,
}

/// An input on which solutions give different outputs.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Disagreement {
    /// Where the input is saved.
    pub input: PathBuf,
    /// The input.
    pub text: Excerpt,
    /// Each distinct output with the solutions that give it, the largest camp first.
    pub camps: Vec<(Vec<String>, Excerpt)>,
}
