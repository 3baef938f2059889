//! A stored or planned test: where its input and answer come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hackwood_checker::{Comparison, Source};

use crate::{Order, Tool, files};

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
    /// If another test is included here: the name of that test.
    pub(crate) original: Option<String>,
    /// Gives the answer in place of the problem's reference.
    pub(crate) solution: Option<Tool>,
}

impl Test {
    /// Those of the tests whose input is this file. The test that owns the file comes first, and
    /// then its copies in other groups.
    pub fn stored_in<'a>(file: &Path, tests: &'a [Test]) -> Vec<&'a Test> {
        let real = |path: &Path| dunce::canonicalize(path).ok();
        let folder = |path: &Path| real(std::path::absolute(path).ok()?.parent()?);
        let (target, home) = (real(file), folder(file));
        let mut found = Vec::from_iter(tests.iter().filter_map(|test| match &test.input {
            Input::File(own) if own.file_name() == file.file_name() => {
                (target.is_some() && real(own) == target).then_some((own, test))
            }
            _ => None,
        }));
        found.sort_by_cached_key(|(own, test)| (folder(own) != home, test.original.is_some()));
        found.into_iter().map(|(_, test)| test).collect()
    }

    /// A test with no stored answer and no rules of its own.
    pub fn new(name: String, input: Input) -> Test {
        Test {
            name,
            input,
            answer: None,
            rules: TestRules::default(),
            original: None,
            solution: None,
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
    /// A file that a program writes.
    Written(Written),
}

impl Input {
    /// The program that makes the input, if one does.
    pub(crate) fn generator(&self) -> Option<&Tool> {
        match self {
            Input::Generated(generator) | Input::Written(Written { generator, .. }) => {
                Some(generator)
            }
            Input::File(_) | Input::Planned(_) => None,
        }
    }
}

/// A generator that writes files into its working directory, and the file that is one test's input.
#[derive(Clone)]
pub struct Written {
    /// With its arguments.
    pub(crate) generator: Tool,
    pub(crate) input: String,
    /// Every file that is kept from the run. Tests with the same generator and files share one run.
    pub(crate) files: Arc<[String]>,
    /// If the generator writes this one of `files`, it is the test's answer.
    pub(crate) answer: Option<String>,
    /// Whether the answer is otherwise empty, and not the reference's.
    pub(crate) has_blank_answer: bool,
    /// One of `files`, in which the generator may describe the test. Arguments there are refused, as
    /// a test's rules are fixed before it is made.
    pub(crate) settings: Option<String>,
    /// Whether the generator may print the input instead.
    pub(crate) may_print: bool,
    /// The arguments for further tries, if the generator crashes.
    pub(crate) retries: Vec<Vec<String>>,
}

impl Written {
    /// `input` is one of `files`.
    pub(crate) fn new(generator: Tool, input: String, files: Arc<[String]>) -> Written {
        Written {
            generator,
            input,
            files,
            answer: None,
            has_blank_answer: false,
            settings: None,
            may_print: false,
            retries: Vec::new(),
        }
    }
}

/// Settings that a package gives to one test or group.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct TestRules {
    /// Added to each validator's arguments.
    pub validator_args: Vec<String>,
    /// Further arguments for the validator of that name.
    pub(crate) named_validator_args: NamedArgs,
    /// The arguments for all answer validators, and those for single ones.
    #[serde(skip)]
    pub(crate) answer_validator_args: (Vec<String>, NamedArgs),
    /// Put in the working directory of the solution and the validators.
    #[serde(skip_serializing_if = "TestFiles::is_empty")]
    pub(crate) files: TestFiles,
    /// Added to each checker's and the interactor's arguments.
    pub checker_args: Vec<String>,
    /// The solution's arguments.
    pub solution_args: Vec<String>,
    /// Replaces the problem's comparison.
    pub comparison: Option<Comparison>,
    /// Added to each checker's arguments, and not to the interactor's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) checker_only_args: Vec<String>,
    /// The path in the package of the one validator for this test. With none, all are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sole_validator: Option<String>,
    /// The name of the one checker for this test. With none, all are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sole_checker: Option<String>,
    /// With none, testlib's points are an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) point_scale: Option<PointScale>,
    /// The SHA-256 that the input must have, and that of the answer.
    pub(crate) pins: [Option<String>; 2],
}

/// Arguments by the name of the program that gets them.
pub(crate) type NamedArgs = std::collections::BTreeMap<String, Vec<String>>;

/// The file in which an answer validator finds the input.
pub(crate) const ANSWERED_INPUT: &str = "testcase.in";

/// Files by their names. Only their hash is serialized.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct TestFiles {
    hash: String,
    #[serde(skip)]
    contents: Arc<[(String, Vec<u8>)]>,
}

impl TestFiles {
    pub(crate) fn new(contents: Vec<(String, Vec<u8>)>) -> TestFiles {
        let parts = contents
            .iter()
            .flat_map(|(name, bytes)| [name.as_bytes(), bytes]);
        TestFiles {
            hash: files::digest(&Vec::from_iter(parts)),
            contents: contents.into(),
        }
    }

    fn is_empty(&self) -> bool {
        self.contents.is_empty()
    }

    /// These files, and then the others.
    pub(crate) fn and<'a>(
        &'a self,
        others: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Vec<(&'a str, &'a [u8])> {
        let own = self
            .contents
            .iter()
            .map(|(name, bytes)| (name.as_str(), &bytes[..]));
        own.chain(others).collect()
    }
}

/// What the points from a testlib checker or interactor mean.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) enum PointScale {
    /// They are the score on a test that is worth this much.
    OutOf(f64),
    /// They are a percentage of the test's points.
    Percent,
}

impl TestRules {
    /// The rules of the test that is stored in this file, if it is one of these.
    pub fn of_file<'a>(file: &Path, tests: &'a [Test]) -> Option<&'a TestRules> {
        Some(&Test::stored_in(file, tests).first()?.rules)
    }

    pub(crate) fn uses_checker(&self, checker: &Tool) -> bool {
        (self.sole_checker.as_ref()).is_none_or(|name| checker.is_named(name))
    }

    pub(crate) fn uses_validator(&self, validator: &Tool) -> bool {
        match (&self.sole_validator, &validator.source) {
            (Some(name), Source::File(path)) => path.ends_with(name),
            _ => true,
        }
    }

    /// These rules without what only validators read, and so has no effect on a verdict.
    pub(crate) fn for_runs(&self) -> TestRules {
        TestRules {
            validator_args: Vec::new(),
            named_validator_args: Default::default(),
            sole_validator: None,
            ..self.clone()
        }
    }

    pub(crate) fn arguments_of_validator(&self, validator: &Tool) -> Vec<String> {
        if validator.is_checktestdata() {
            return Vec::new();
        }
        let named = self
            .named_validator_args
            .iter()
            .filter(|(name, _)| validator.is_named(name));
        let own = validator
            .args
            .iter()
            .chain(named.flat_map(|(_, args)| args));
        own.chain(&self.validator_args).cloned().collect()
    }
}

impl Tool {
    /// Whether its file or folder has this name, with or without the ending.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        match &self.source {
            Source::File(path) | Source::Folder(path) => {
                [path.file_name(), path.file_stem()].contains(&Some(name.as_ref()))
            }
            Source::Command(_) => false,
        }
    }
}
