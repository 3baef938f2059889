//! A stored or planned test: where its input and answer come from.

use std::path::{Path, PathBuf};

use hackwood_checker::{Comparison, Source};

use crate::{Order, Tool};

/// One test of a problem.
#[derive(Clone)]
#[non_exhaustive]
pub struct Test {
    /// For reports.
    pub name: String,
    /// Where the input comes from.
    pub input: Input,
    /// The stored answer. Without one, the problem's reference gives it.
    pub answer: Option<PathBuf>,
    /// What this test does differently from the rest of its problem.
    pub rules: TestRules,
}

impl Test {
    /// A test with no stored answer and no rules of its own.
    pub fn new(name: String, input: Input) -> Test {
        Test {
            name,
            input,
            answer: None,
            rules: TestRules::default(),
        }
    }
}

/// The origin of a test's input.
#[derive(Clone)]
#[non_exhaustive]
pub enum Input {
    /// A stored file.
    File(PathBuf),
    /// A line of the plan, generated from the problem's spec.
    Planned(Order),
    /// What a program prints, given its own arguments.
    Generated(Tool),
}

/// Settings that a package gives to one test or group.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct TestRules {
    /// Added to each validator's arguments.
    pub validator_args: Vec<String>,
    /// Further arguments for the validator of that name.
    pub(crate) named_validator_args: std::collections::BTreeMap<String, Vec<String>>,
    /// Added to each checker's and the interactor's arguments.
    pub checker_args: Vec<String>,
    /// The solution's arguments.
    pub solution_args: Vec<String>,
    /// Replaces the problem's comparison.
    pub comparison: Option<Comparison>,
}

impl TestRules {
    /// The rules of the test that is stored in this file, if it is one of these.
    pub fn of_file<'a>(file: &Path, tests: &'a [Test]) -> Option<&'a TestRules> {
        let real = file.canonicalize().ok()?;
        let is_this = |test: &&Test| matches!(&test.input, Input::File(own) if own.file_name() == file.file_name() && own.canonicalize().is_ok_and(|own| own == real));
        tests.iter().find(is_this).map(|test| &test.rules)
    }

    pub(crate) fn arguments_of_validator(&self, validator: &Tool) -> Vec<String> {
        let is_named = |name: &str| match &validator.source {
            Source::File(path) | Source::Folder(path) => {
                [path.file_name(), path.file_stem()].contains(&Some(name.as_ref()))
            }
            Source::Command(_) => false,
        };
        let named = self
            .named_validator_args
            .iter()
            .filter(|(name, _)| is_named(name));
        let own = validator
            .args
            .iter()
            .chain(named.flat_map(|(_, args)| args));
        own.chain(&self.validator_args).cloned().collect()
    }
}
