//! A problem with its tests and submissions: the one model that every format is read into.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use hackwood_checker::{JudgeRules, Source};
use serde::{Deserialize, Serialize};

use super::fingerprint::FileHashes;
use super::{Margins, Problem, Reference, Rule, Scoring, Test, TestRules, Tool};

/// A problem with its tests and its setters' submissions.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Package {
    /// How solutions are judged.
    pub problem: Problem,
    /// In the order in which they are run.
    pub tests: Vec<Test>,
    /// The setters' solutions, right and wrong.
    pub submissions: Vec<Submission>,
    /// A sentence for each part of the package that is not supported, and so has no effect.
    pub unchecked: Vec<String>,
    /// Whether `problem.limits.time` is meant. If not it is a default, and `verify` infers one.
    pub time_limit_stated: bool,
    /// A sentence for each test or program that is needed and cannot be had. With any, the package
    /// is not called sound.
    pub(crate) gaps: Vec<String>,
    /// Whether some of those gaps are tests.
    pub(crate) lacks_tests: bool,
    /// Absent if submissions get only a verdict.
    pub(crate) scoring: Option<Scoring>,
    /// Whether a group's points stay the same when it gets another test, as in Kattis's 2025-09.
    pub(crate) groups_share_points: bool,
    /// Grades the groups that ask for it, by Kattis's protocol.
    pub(crate) grader: Option<Tool>,
    /// A sentence for each thing that loads, but looks like a mistake.
    pub(crate) oddities: Vec<String>,
    /// Why no verdict on a solution would be right, if that is so.
    pub(crate) unjudgeable: Option<String>,
    /// Whether the format has a place for submissions.
    pub(crate) holds_submissions: bool,
    /// Whether the judge passes on input files byte for byte.
    pub(crate) keeps_bytes: bool,
    pub(crate) root: PathBuf,
    pub(crate) hashes: FileHashes,
    /// The folder within which its links may lead.
    pub(crate) contest: PathBuf,
    pub(crate) margins: Margins,
    /// An inferred time limit is a multiple of this.
    pub(crate) time_step: Duration,
    /// The warnings that the setter has waived.
    pub(crate) allowed: Vec<Check>,
    /// Whether the answers are only for the checker to read, and need not be right outputs.
    pub(crate) answers_are_hints: bool,
    /// Each reads an answer, and says by Kattis's protocol whether it is well formed.
    pub(crate) answer_validators: Vec<Tool>,
    pub(crate) lacks_an_answer_validator: bool,
    /// Cases whose answers the answer validators or the checker must reject.
    pub(crate) invalid_answers: Vec<Test>,
    pub(crate) self_tests: Vec<SelfTest>,
    /// The rules that a new test would have in each of the [`Package::secret_folders`].
    pub(crate) folder_rules: BTreeMap<String, TestRules>,
    /// Whether the package has a validator that is not in `problem.validators`.
    pub(crate) lacks_a_validator: bool,
}

/// A solution that comes with a package.
#[derive(Clone)]
#[non_exhaustive]
pub struct Submission {
    /// Its path among the package's submissions.
    pub name: String,
    /// The program.
    pub tool: Tool,
    /// What is expected of it; all must hold.
    pub rules: Vec<Rule>,
}

/// A case with which a package tests its own validators or checker.
#[derive(Clone)]
pub(crate) struct SelfTest {
    pub(crate) test: Test,
    /// What the checker is shown. With none, the validators are shown the input.
    pub(crate) output: Option<PathBuf>,
    pub(crate) must_pass: bool,
}

/// The checks that `verify` makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    /// The package's files and programs can be used.
    Package,
    /// Inputs are legal, and inputs meant to be illegal are not.
    Input,
    /// Generators repeat themselves.
    Generator,
    /// The checker rejects what it should.
    Checker,
    /// The search of `--strengthen`.
    Strengthen,
    /// Submissions get their expected verdicts.
    Verdicts,
    /// The time limit keeps its margins.
    TimeLimit,
    /// Some test reaches each bound.
    Bounds,
    /// Some tree is deep, and some has a high degree.
    Shapes,
    /// No two tests are the same.
    Duplicates,
    /// The answers vary.
    Answers,
    /// More than one test stops each wrong submission.
    LoneTest,
    /// Scores keep to their ranges, and accepted submissions earn them all.
    Scores,
    /// Submissions run in the judge's interpreter.
    Interpreter,
    /// The tests stop each mutant that some legal input stops.
    Mutants,
}

impl Package {
    /// A sentence for each test or program that is needed and cannot be had.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    /// Whether it brings any program, and not only tests.
    pub fn has_programs(&self) -> bool {
        let problem = &self.problem;

        problem.has_judging_program()
            || problem.generator.is_some()
            || problem.reference.is_some()
            || self.grader.is_some()
            || !(problem.validators.is_empty()
                && self.answer_validators.is_empty()
                && self.submissions.is_empty())
            || self
                .tests
                .iter()
                .any(|test| test.input.generator().is_some())
    }

    /// Notes that some tests cannot be had, and why.
    pub(crate) fn lack_tests(&mut self, gap: String) {
        self.gaps.push(gap);
        self.lacks_tests = true;
    }

    /// Has solutions built and run just as the language table says, for a problem that is stored in
    /// the format of a judge that it is not from.
    pub fn drop_judge_rules(&mut self) {
        self.problem.solution_rules = JudgeRules::default();
        for submission in &mut self.submissions {
            *submission.tool.rules = JudgeRules::default();
        }
    }

    pub(crate) fn is_reference(&self, submission: &Submission) -> bool {
        matches!(&self.problem.reference, Some(Reference::Program(own)) if own.source == submission.tool.source)
    }

    /// Makes a right submission the reference: one for which `preferred` holds, or else one in
    /// a language that is likely to be fast and installed.
    pub(crate) fn choose_reference(&mut self, preferred: impl Fn(&Submission) -> bool) {
        const BY_SPEED: &[&str] = &["cpp", "cc", "cxx", "c", "rs", "java", "go", "py"];
        let speed = |submission: &Submission| match &submission.tool.source {
            Source::File(path) if submission.tool.options.language.is_none() => BY_SPEED
                .iter()
                .position(|known| path.extension().is_some_and(|own| own == *known)),
            _ => None,
        };
        let right = self
            .submissions
            .iter()
            .filter(|submission| submission.must_pass());
        let best = right.min_by_key(|one| (!preferred(one), speed(one).unwrap_or(BY_SPEED.len())));
        self.problem.reference = best.map(|best| Reference::Program(best.tool.clone()));
    }
}

impl Submission {
    /// Whether it has to be accepted on every test.
    pub(crate) fn must_pass(&self) -> bool {
        self.rules.iter().any(Rule::is_all_accepted)
    }
}
