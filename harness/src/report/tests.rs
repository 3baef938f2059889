//! The result of `test`.

use hackwood_checker::Verdict;
use hackwood_generator::Spec;
use serde::{Deserialize, Serialize};

use super::{Evidence, Excerpt, Outcome};
use crate::Test;
use crate::judge::{Judgement, Loaded};

/// One solution on a list of tests.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestReport {
    /// See [`FORMAT`](super::FORMAT).
    pub format: u32,
    /// The solution, as the user named it.
    pub solution: String,
    /// That of the first failed test, or AC, or CE.
    pub verdict: Verdict,
    /// The compiler's message, for CE.
    pub compile_log: Option<String>,
    /// The limit on CPU time.
    pub time_limit_ms: u64,
    /// The limit on memory.
    pub memory_limit_kib: u64,
    /// The tests that ran, in order.
    pub tests: Vec<TestResult>,
    /// What limits the meaning of the result.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// Whether one of the warnings is so serious that an AC is no pass.
    #[serde(default)]
    pub inconclusive: bool,
    /// Whether Ctrl-C left tests out.
    pub interrupted: bool,
}

/// One solution on one test.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's name.
    pub name: String,
    /// Verdict and cost.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// Present where the test failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    /// The output, where the run ended normally and the test has no answer to compare it with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unjudged_output: Option<Excerpt>,
    /// What a debug build wrote to standard error, where the test did not fail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
}

impl TestResult {
    /// With a spec, the evidence of a failure has the input's trees.
    pub(crate) fn of(
        test: &Test,
        loaded: &Loaded,
        judgement: &Judgement,
        spec: Option<&Spec>,
    ) -> TestResult {
        let evidence = || Evidence::of(&loaded.input, loaded.answer.as_deref(), judgement, spec);
        TestResult {
            name: test.name.clone(),
            outcome: Outcome::of(judgement),
            evidence: judgement.failed().then(evidence),
            unjudged_output: None,
            stderr: None,
        }
    }
}
