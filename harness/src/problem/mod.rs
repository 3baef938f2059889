//! The model of a problem: what it takes to judge a solution, whether that came from flags or from a
//! package.

pub(crate) mod expectation;
pub(crate) mod fingerprint;
mod glob;
pub(crate) mod grading;
pub(crate) mod groups;
mod package;
mod scoring;
mod skipped;
mod test;

use std::path::Path;
use std::sync::Arc;

use hackwood_checker::{BuildOptions, Comparison, JudgeRules, Limits, Source};
use hackwood_generator::Spec;

pub use self::expectation::{Margins, Pace, Rule};
pub(crate) use self::glob::Glob;
pub(crate) use self::package::SelfTest;
pub use self::package::{Check, Package, Submission};
pub use self::scoring::{Aggregation, Award, Group, GroupVerdict, Member, Scoring};
pub(crate) use self::test::{ANSWERED_INPUT, NamedArgs, PointScale, TestFiles};
pub use self::test::{Input, Test, TestRules, Written};
use crate::{Error, files};

/// A problem. Every part is optional; a command says so when it lacks one that it needs.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Problem {
    /// For reports.
    pub name: String,
    /// The input format.
    pub spec: Option<Spec>,
    /// Prints an input for the seed in its first argument, in place of sampling the spec.
    pub generator: Option<Tool>,
    /// Gives the right answer.
    pub reference: Option<Reference>,
    /// An input is legal if the spec and all of these accept it.
    pub validators: Vec<Tool>,
    /// An input is not legal if its answer, or a line of that, has the tokens of one of these.
    pub skipped_answers: Vec<String>,
    /// An output is right if all of these accept it. With none, `comparison` decides.
    pub checkers: Vec<Tool>,
    /// Makes the problem interactive.
    pub interactor: Option<Tool>,
    /// Makes the problem multi-pass: a checker or interactor with Kattis's protocol may ask for up to
    /// this many runs of the solution on one test.
    pub passes: Option<u32>,
    /// How an output is compared with the answer.
    pub comparison: Comparison,
    /// For every input that is not one of the problem's tests.
    pub rules: TestRules,
    /// The solution's limits.
    pub limits: Limits,
    /// The file that solutions read in place of standard input.
    pub input_file: Option<String>,
    /// The file that solutions write in place of standard output.
    pub output_file: Option<String>,
    /// How the judge builds and runs every solution, the reference too.
    pub(crate) solution_rules: JudgeRules,
    /// The package's group that every input is in, whether or not the spec knows it.
    pub(crate) subtask: Option<String>,
    /// The least that the format promises a checker or an interactor.
    pub(crate) checker_limits: Option<Limits>,
}

impl Problem {
    /// The program as a solution of this problem. A standard or a grader of its own comes before
    /// the problem's.
    pub(crate) fn solution(&self, tool: &Tool) -> Tool {
        let mut solution = tool.clone();
        *solution.rules = self.solution_rules.clone();
        solution.rules.is_local = tool.rules.is_local;
        solution.rules.variables.clone_from(&tool.rules.variables);
        if tool.rules.standard.is_some() {
            solution.rules.standard.clone_from(&tool.rules.standard);
        }
        if !tool.rules.additions.is_empty() {
            solution.rules.additions.clone_from(&tool.rules.additions);
        }
        solution.rules.read_only &= self.output_file.is_none();
        solution
    }

    /// The group that every input is in, if there is one.
    pub(crate) fn group(&self) -> Option<&str> {
        self.subtask
            .as_deref()
            .or_else(|| self.spec.as_ref()?.group())
    }

    /// Whether a solution is judged on a dialogue or on passes, and not on one output.
    pub(crate) fn has_dialogue(&self) -> bool {
        self.interactor.is_some() || self.passes.is_some()
    }

    /// Whether a checker or an interactor judges outputs, in place of the built-in comparison.
    pub(crate) fn has_judging_program(&self) -> bool {
        !self.checkers.is_empty() || self.interactor.is_some()
    }
}

/// A program that is not built yet, and how to call it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Tool {
    /// Its source, executable or command.
    pub source: Source,
    /// How to build it.
    pub options: BuildOptions,
    /// How its judge builds and runs it.
    pub(crate) rules: Box<JudgeRules>,
    /// Matters to validators, checkers and interactors.
    pub protocol: Protocol,
    /// Follow the arguments that the protocol prescribes.
    pub args: Vec<String>,
}

impl Tool {
    /// Builds it as this standard of C or C++, such as `c++14` or `gnu11`.
    pub fn set_standard(&mut self, standard: &str) {
        self.rules.standard = Some(standard.into());
    }

    /// Builds it with checks, and with `LOCAL` in place of `ONLINE_JUDGE`.
    pub fn debug(&mut self) {
        (self.rules.is_local, self.options.sanitize) = (true, true);
    }

    /// Whether it is a `.ctd` file. Those take no arguments.
    pub(crate) fn is_checktestdata(&self) -> bool {
        matches!(&self.source, Source::File(path) if path.extension().is_some_and(|it| it == "ctd"))
    }

    /// A program with default options that speaks testlib's protocol.
    pub fn new(source: Source) -> Tool {
        Tool {
            source,
            options: BuildOptions::default(),
            rules: Box::default(),
            protocol: Protocol::Testlib,
            args: Vec::new(),
        }
    }
}

/// The arguments and exit codes of validators, checkers and interactors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[non_exhaustive]
pub enum Protocol {
    /// Exit 0 accepts; a checker gets `input output answer`
    #[default]
    Testlib,
    /// Exit 42 accepts, 43 rejects; a checker gets `input answer feedback/` and reads the output
    Kattis,
    /// A checker gets `input answer output`, and prints a score from 0 to 1. A validator reads the
    /// file that its arguments name.
    #[value(skip)]
    Cms,
    /// Called as testlib's; exit 0 accepts, and any other end rejects, a failed `assert` too
    Simple,
}

impl Protocol {
    /// The file in which a CMS validator finds the input.
    pub(crate) const CMS_INPUT: &str = "input.txt";
}

/// A reference that runs in this process: from an input to its answer, or to why there is none.
pub type Solver = dyn Fn(&[u8]) -> Result<Vec<u8>, String> + Send + Sync;

/// The trusted solution.
#[derive(Clone)]
#[non_exhaustive]
pub enum Reference {
    /// A program, run like any solution but under generous limits.
    Program(Tool),
    /// A function, which saves a process per input.
    Function(Arc<Solver>),
}

/// Parses a spec; a mistake is shown under its source line, which `origin` names.
pub fn parse_spec(origin: &str, source: &str) -> Result<Spec, Error> {
    Spec::parse(source).map_err(|error| Error::Spec {
        message: error.render(origin, source),
        cause: error,
    })
}

/// Reads and parses a spec file.
pub fn load_spec(path: &Path) -> Result<Spec, Error> {
    let source = files::read_text(path)?;
    parse_spec(
        &path.display().to_string(),
        &String::from_utf8_lossy(&source),
    )
}
