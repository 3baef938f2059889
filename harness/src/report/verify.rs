//! The result of `verify`. It holds every fact that its conclusions rest on, so that the parts of
//! a split run can be joined and concluded again.

use std::path::Path;

use hackwood_checker::{Verdict, printable};
use serde::{Deserialize, Serialize};

use super::{Check, Margins, Outcome, Rule, Scoring, TestResult};
use crate::Shard;
use crate::problem::grading::Grade;

/// A set of problems, verified.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VerifyReport {
    /// See [`FORMAT`](super::FORMAT).
    pub format: u32,
    /// Always `verify`.
    pub command: String,
    /// Whether the run ended with no error, no fault and no incomplete problem.
    pub ok: bool,
    /// The part of the work, if it was split.
    pub shard: Option<Shard>,
    /// Each problem, in the order given.
    pub problems: Vec<ProblemReport>,
    /// Whether Ctrl-C left work undone.
    pub interrupted: bool,
}

impl VerifyReport {
    /// The report on these problems.
    pub fn new(problems: Vec<ProblemReport>, shard: Option<Shard>, interrupted: bool) -> Self {
        let mut report = VerifyReport {
            format: super::FORMAT,
            command: "verify".into(),
            ok: false,
            shard,
            problems,
            interrupted,
        };
        report.ok = !interrupted
            && report.count(Level::Error) + report.count(Level::Fault) == 0
            && !report.problems.iter().any(ProblemReport::is_incomplete);
        report
    }

    /// The findings of this level, over all problems.
    pub fn count(&self, level: Level) -> usize {
        self.problems
            .iter()
            .map(|problem| problem.count(level))
            .sum()
    }
}

/// One problem: a matrix of submissions by tests, and what follows from it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProblemReport {
    /// The name of its folder or archive.
    pub name: String,
    /// The same on every machine for the same tests, programs and limits.
    pub fingerprint: String,
    /// The limit on CPU time.
    pub time_limit_ms: u64,
    /// Whether the limit comes from the submissions' times, as the package states none.
    pub time_limit_inferred: bool,
    /// The limit on memory.
    pub memory_limit_kib: u64,
    /// How far the time limit should be from fast and from slow submissions.
    pub margins: Margins,
    /// Where the time limit may lie. Absent in a part, and where no run bounds it.
    pub window: Option<Window>,
    /// The tests of the package; a part lists fewer.
    pub test_count: usize,
    /// Whether the package should have more tests than that. A submission may then pass, or score,
    /// only because of it.
    #[serde(default)]
    pub lacks_tests: bool,
    /// How the problem gives points; absent if it does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scoring: Option<Scoring>,
    /// The best total score, if there is a known one.
    #[serde(default)]
    pub full_score: Option<f64>,
    /// The columns of the matrix.
    pub tests: Vec<TestFacts>,
    /// The rows of the matrix.
    pub submissions: Vec<SubmissionReport>,
    /// All that is wrong, doubtful or unchecked, the gravest first.
    pub findings: Vec<Finding>,
    /// The checks whose warnings the package waives.
    pub allowed: Vec<Check>,
    /// The verdicts that differ from those of the last run.
    pub changes: Vec<Change>,
    /// What `--strengthen` added to the package.
    pub added: Vec<Addition>,
    /// What `--mutants` found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mutants: Option<super::Mutants>,
}

impl ProblemReport {
    /// The report on a problem that could not be verified at all.
    pub fn failed(path: &Path, cause: &str) -> ProblemReport {
        ProblemReport {
            name: printable(
                path.file_stem()
                    .unwrap_or(path.as_os_str())
                    .as_encoded_bytes(),
            ),
            findings: vec![Finding::new(Level::Error, Check::Package, cause)],
            ..ProblemReport::default()
        }
    }

    /// The findings of this level.
    pub fn count(&self, level: Level) -> usize {
        self.findings
            .iter()
            .filter(|found| found.level == level)
            .count()
    }

    /// Whether something that had to be checked was not.
    pub fn is_incomplete(&self) -> bool {
        self.findings.iter().any(|finding| finding.incomplete)
    }

    /// Every cell of the matrix that has a result.
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.submissions
            .iter()
            .flat_map(|row| row.results.iter().flatten())
    }
}

/// The time limits that keep both margins. There are none if `most_ms` is below `least_ms`.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// The least limit.
    pub least_ms: u64,
    /// The submission that sets it.
    pub least_by: String,
    /// The greatest limit, if a submission must be too slow.
    pub most_ms: Option<u64>,
    /// The submission that sets it.
    pub most_by: Option<String>,
    /// Whether that submission was stopped early, so that the window reaches further.
    pub reaches_further: bool,
}

/// What is known of a test apart from any submission.
#[derive(Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestFacts {
    /// Its place among the package's tests, from 0.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// The size of the input.
    pub bytes: u64,
    /// A hash of the input; empty if the test could not be made.
    pub input_hash: String,
    /// A hash of what else tells two tests apart: their rules, and an interactor's answer file.
    #[serde(default)]
    pub(crate) setting_hash: String,
    /// A hash of the answer, unless that is blank or absent.
    pub answer_hash: Option<String>,
    /// Whether outputs are compared with a blank answer, with no checker or interactor.
    #[serde(default)]
    pub blank_answer: bool,
    /// The short line that the answer consists of, once or many times.
    pub sole_answer: Option<String>,
    /// Each end of each range of the spec, as `n = 1`, and whether the input reaches it.
    pub bounds: Vec<(String, bool)>,
    /// The group of the spec that binds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Like `bounds`, for the ends that the tests of that group should reach.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub group_bounds: Vec<(String, bool)>,
    /// The extremes over the input's trees.
    pub trees: Option<TreeFacts>,
}

/// The greatest of each measure over some trees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TreeFacts {
    /// Vertices in one tree.
    pub vertices: u64,
    /// Edges between the first vertex and another.
    pub depth: u64,
    /// Edges at one vertex.
    pub degree: u64,
}

/// A row of the matrix.
#[derive(Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SubmissionReport {
    /// Its path among the package's submissions.
    pub name: String,
    /// What the package expects of it.
    pub rules: Vec<Rule>,
    /// Whether it gives the answers that are not stored.
    pub reference: bool,
    /// That of its first failed test, or AC, or CE; absent if it did not run.
    pub verdict: Option<Verdict>,
    /// Whether it keeps its rules; absent if that is not known.
    pub as_expected: Option<bool>,
    /// Its total, if the problem gives points and the total is known.
    #[serde(default)]
    pub score: Option<f64>,
    /// Its result in each subtask.
    #[serde(default)]
    pub groups: Vec<GroupResult>,
    /// Whether tests were left out because its result was decided.
    #[serde(default)]
    pub stopped_early: bool,
    /// Its grade in each group of the problem's `scoring`, where that is known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) grades: Vec<Option<Grade>>,
    /// The compiler's message, for CE.
    pub compile_log: Option<String>,
    /// One for each of the problem's `tests`; absent where it did not run.
    pub results: Vec<Option<Cell>>,
    /// If evidence was asked for: its smallest failed test that its rules do not permit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surprise: Option<TestResult>,
}

/// One submission in one subtask.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroupResult {
    /// The group's name.
    pub name: String,
    /// Absent if its tests did not run.
    pub verdict: Option<Verdict>,
    /// Absent too if the problem gives no points.
    pub score: Option<f64>,
    /// The greatest score that the package allows here.
    pub most_score: Option<f64>,
    /// The CPU time of the slowest run.
    pub cpu_ms: Option<u64>,
}

/// One submission on one test.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cell {
    /// Verdict and cost.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Whether it comes from an earlier run on the same content.
    pub cached: bool,
    /// For some TLEs: a second run with more time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overtime: Option<Overtime>,
}

/// How long a submission that is too slow really takes.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Overtime {
    /// Its CPU time, or the longer limit if it ran into that too.
    pub cpu_ms: u64,
    /// Whether it ended by itself.
    pub finished: bool,
}

/// Something that the setter should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// How grave it is.
    pub level: Level,
    /// What found it.
    pub check: Check,
    /// A sentence that names the file or test, safe to print.
    pub text: String,
    /// Whether what is unchecked is so much that the problem cannot be called sound.
    #[serde(default)]
    pub incomplete: bool,
}

impl Finding {
    pub(crate) fn new(level: Level, check: Check, text: impl AsRef<str>) -> Finding {
        let text = printable(text.as_ref().as_bytes());
        Finding {
            level,
            check,
            text,
            incomplete: false,
        }
    }

    /// Something that had to be checked, and was not.
    pub(crate) fn gap(check: Check, text: impl AsRef<str>) -> Finding {
        Finding {
            incomplete: true,
            ..Finding::new(Level::Unchecked, check, text)
        }
    }
}

/// How grave a finding is, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// The package does not load, or a program that verdicts depend on fails.
    Error,
    /// The problem is not as its package says.
    Fault,
    /// The problem may be weak.
    Warning,
    /// Something was not checked.
    Unchecked,
}

/// A verdict that the last run gave differently.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// Whose.
    pub submission: String,
    /// On which test; absent for the verdict over all tests.
    pub test: Option<String>,
    /// Then.
    pub before: Verdict,
    /// Now.
    pub after: Verdict,
}

/// A test that `--strengthen` added.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Addition {
    /// The new test's name.
    pub test: String,
    /// The files that were created, or the plan that got a line, within the package.
    pub files: Vec<String>,
    /// The submission or mutant that it breaks. It is empty for an extreme, whose verdict is AC.
    pub submission: String,
    /// And how.
    pub verdict: Verdict,
}
