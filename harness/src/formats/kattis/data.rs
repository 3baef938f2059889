//! A package's tests: those of `data/`, `generators.yaml` and the plan, with their groups' settings.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use hackwood_checker::Comparison;
use serde::Deserialize;
use serde_json::Value;

use super::GENERATORS;
use super::arguments::{CheckerArgs, validator_args};
use super::generators::{self, GivenSettings};
use super::scoring::{self, Level};
use super::settings::{OtherKeys, Settings, Words, note_unknown, read_yaml};
use super::stored::{Purpose, Stored, unused};
use crate::formats::folder::Folder;
use crate::problem::{Package, SelfTest};
use crate::{Error, Input, Test, TestRules, Tool};

/// Keys that do not affect a verdict.
const DESCRIPTIVE: &[&str] = &[
    "static_validation_score",
    "static_validator_args",
    "input_visualizer_args",
    "output_visualizer_args",
    "full_feedback",
    "hint",
    "description",
];

/// The settings of a group or a test. Each that is absent comes from the group around it.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Group {
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<CheckerArgs>,
    #[serde(alias = "answer_validator_flags")]
    answer_validator_args: Option<Value>,
    args: Option<Words>,
    #[serde(flatten)]
    points: scoring::Keys,
    #[serde(flatten)]
    other: OtherKeys,
}

struct Reader<'a> {
    folder: &'a Folder,
    settings: &'a Settings,
    package: &'a mut Package,
    given: GivenSettings,
    groups: HashMap<PathBuf, Group>,
}

/// Returns the folders of the tests, with the settings that bear on their scores.
pub(super) fn read(
    programs: &super::Programs,
    settings: &Settings,
    package: &mut Package,
) -> Result<Vec<Level>, Error> {
    let folder = programs.folder;
    let mut stored = Stored::read(folder, &mut package.unchecked)?;
    let given = generators::read(programs, &mut stored.tests, package);
    let mut reader = Reader {
        folder,
        settings,
        package,
        given,
        groups: HashMap::new(),
    };
    let mut tests = Vec::new();
    for test in stored.tests.into_values() {
        tests.extend(reader.sort_in(test)?);
    }
    for mut test in super::plan::read(programs, &tests, reader.package)? {
        reader.set_rules(&mut test)?;
        tests.push(test);
    }
    tests.sort_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
    reader.package.tests = tests;
    let folders = scoring::folders(&reader.package.tests).into_iter();
    let levels = folders
        .map(|name| reader.level(name))
        .collect::<Result<_, _>>()?;
    for group in reader.package.secret_folders() {
        let rules = reader.rules(&format!("{group}/"))?;
        reader.package.folder_rules.insert(group, rules);
    }
    stored.missing.report(folder, package)?;
    package.problem.rules = package.folder_rules[package.group_for_new_tests()].clone();
    package.oddities.extend(package.unmatched_groups());
    share_common_rules(package);
    Ok(levels)
}

impl Reader<'_> {
    /// Gives the test its rules. Returns it if submissions run on it; a case for the package's
    /// validators goes into the package.
    fn sort_in(&mut self, mut test: Test) -> Result<Option<Test>, Error> {
        self.set_rules(&mut test)?;
        let (name, package) = (&test.name, &mut *self.package);
        let purpose = Purpose::of(name);
        let output = match (purpose, &test.input) {
            (Some(Purpose::Judging), input) => {
                let is_answered = test.answer.is_some() || test.solution.is_some();
                let is_stored = matches!(input, Input::File(path) if path.starts_with(self.folder.path().join("data")));
                if is_stored && !is_answered && !package.problem.has_dialogue() {
                    package.oddities.push(format!(
                        "data/{name}.in has no .ans, so the reference's output stands in"
                    ));
                }
                return Ok(Some(test));
            }
            (Some(Purpose::InvalidAnswer), _) => {
                package.invalid_answers.push(test);
                return Ok(None);
            }
            (Some(Purpose::Tooling), _) => return Ok(None),
            (None, _) => {
                let top = name.split('/').next().unwrap_or_default();
                package.unchecked.push(unused(top));
                return Ok(None);
            }
            (Some(Purpose::InvalidInput), _) => None,
            // The walk through data/ has admitted the file, or it is in the cache.
            (_, Input::File(input)) => Some(input.with_extension("out")),
            _ => {
                let text = format!("{name} is not tried: a generator cannot give its output");
                package.unchecked.push(text);
                return Ok(None);
            }
        };
        if output.as_ref().is_some_and(|file| !file.is_file()) {
            let cause = "is absent, and the case needs it as its output";
            let file = self.folder.path().join(format!("data/{name}.out"));
            return Err(Error::unusable(&file, cause));
        }
        package.self_tests.push(SelfTest {
            test,
            output,
            must_pass: purpose == Some(Purpose::ValidOutput),
        });
        Ok(None)
    }

    fn set_rules(&mut self, test: &mut Test) -> Result<(), Error> {
        test.rules = TestRules {
            files: test.rules.files.clone(),
            ..self.rules_as(&test.name, test.original.as_ref().unwrap_or(&test.name))?
        };
        Ok(())
    }

    /// The rules of the test with this name, or of the group if the name ends in `/`.
    fn rules(&mut self, name: &str) -> Result<TestRules, Error> {
        self.rules_as(name, name)
    }

    /// An included test has the settings of its new group, and the `.yaml` file of its `original`.
    fn rules_as(&mut self, name: &str, original: &str) -> Result<TestRules, Error> {
        let stem = format!("data/{name}");
        let folders = stem
            .match_indices('/')
            .map(|(end, _)| Path::new(&stem[..end]));
        let mut files: Vec<_> = folders
            .flat_map(|group| [group.join("testdata.yaml"), group.join("test_group.yaml")])
            .collect();
        if !name.ends_with('/') {
            files.push(format!("data/{original}.yaml").into());
        }
        let mut rules = TestRules::default();
        let (mut flags, mut flags_file) = (Vec::new(), PathBuf::from(super::settings::FILE));
        for file in files {
            let group = self.group(&file)?;
            if let Some(args) = group.input_validator_args {
                (rules.validator_args, rules.named_validator_args) =
                    validator_args(args).map_err(|cause| {
                        self.folder
                            .mistake(&file, format!("input validator arguments: {cause}"))
                    })?;
            }
            if let Some(args) = group.answer_validator_args {
                rules.answer_validator_args = validator_args(args).map_err(|cause| {
                    (self.folder).mistake(&file, format!("answer validator arguments: {cause}"))
                })?;
            }
            if let Some(args) = group.args {
                rules.solution_args = args.0;
            }
            if let Some(args) = group.output_validator_args {
                rules.sole_checker = self.sole_checker(args.name, &file)?;
                (flags, flags_file) = (args.words.0, file);
            }
        }
        rules.validator_args.extend(rules.solution_args.clone());
        let flags = [
            self.settings.validator_flags.clone().unwrap_or_default().0,
            flags,
        ]
        .concat();
        let problem = &self.package.problem;
        if problem.checkers.is_empty() && problem.interactor.is_none() {
            let comparison = Comparison::from_kattis_flags(&flags);
            rules.comparison =
                Some(comparison.map_err(|cause| self.folder.mistake(flags_file, cause))?);
        } else {
            rules.checker_args = flags;
        }
        Ok(rules)
    }

    fn level(&mut self, name: String) -> Result<Level, Error> {
        let files = ["test_group.yaml", "testdata.yaml"]
            .map(|file| Path::new("data").join(&name).join(file));
        let mut keys = self.group(&files[0])?.points;
        keys.inherit(&self.group(&files[1])?.points);
        let file = files
            .into_iter()
            .find(|file| self.groups.contains_key(file));
        Ok(Level { name, file, keys })
    }

    /// The name that `file` gives, if there are several checkers to choose from.
    fn sole_checker(&self, name: Option<String>, file: &Path) -> Result<Option<String>, Error> {
        let checkers = &self.package.problem.checkers;
        let Some(name) = name.filter(|_| checkers.len() > 1) else {
            return Ok(None);
        };
        if !checkers.iter().any(|checker| checker.is_named(&name)) {
            let cause = format!("there is no output validator named `{name}`");
            return Err(self.folder.mistake(file, cause));
        }
        Ok(Some(name))
    }

    /// The settings in this file, or those that `generators.yaml` gives for it.
    fn group(&mut self, file: &Path) -> Result<Group, Error> {
        if !self.folder.has(file) && !self.given.contains_key(file) {
            return Ok(Group::default());
        }
        if !self.groups.contains_key(file) {
            let constants = &self.settings.constants;
            let group: Group = match self.given.get(file) {
                None => read_yaml(self.folder, file, constants)?,
                Some(given) => serde_json::from_str(&constants.fill(&given.to_string()))
                    .and_then(serde_json::from_value::<Option<Group>>)
                    .map_err(|cause| {
                        (self.folder).mistake(GENERATORS, format!("{}: {cause}", file.display()))
                    })?
                    .unwrap_or_default(),
            };
            note_unknown(
                &file.to_string_lossy(),
                &group.other,
                DESCRIPTIVE,
                &mut self.package.unchecked,
            );
            self.groups.insert(file.to_owned(), group);
        }
        Ok(self.groups[file].clone())
    }
}

/// Whether every judge system takes this as a file's name.
pub(crate) fn is_plain_name(name: &str) -> bool {
    let plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    name.starts_with(plain)
        && name.len() <= 200
        && name
            .chars()
            .all(|letter| plain(letter) || ".-".contains(letter))
}

/// Moves what all tests agree on into the problem, where it holds for other inputs too, and where
/// a flag that replaces the checker or the comparison replaces it as well.
fn share_common_rules(package: &mut Package) {
    let problem = &mut package.problem;
    let comparison = problem.rules.comparison.clone();
    let tests = package
        .tests
        .iter_mut()
        .chain(package.self_tests.iter_mut().map(|case| &mut case.test))
        .chain(&mut package.invalid_answers);
    let mut all: Vec<_> = tests
        .map(|test| &mut test.rules)
        .chain(package.folder_rules.values_mut())
        .chain([&mut problem.rules])
        .collect();
    for rules in &mut all {
        rules
            .comparison
            .take_if(|own| Some(&*own) == comparison.as_ref());
    }
    problem.comparison = comparison.unwrap_or_default();

    let mut share = |field: fn(&mut TestRules) -> &mut Vec<String>,
                     tools: &mut dyn Iterator<Item = &mut Tool>| {
        let first = field(all[0]).clone();
        if all.iter_mut().all(|rules| *field(rules) == first) {
            all.iter_mut().for_each(|rules| field(rules).clear());
            tools.for_each(|tool| tool.args.clone_from(&first));
        }
    };
    share(
        |rules| &mut rules.validator_args,
        &mut problem.validators.iter_mut(),
    );
    share(
        |rules| &mut rules.checker_args,
        &mut problem.checkers.iter_mut().chain(&mut problem.interactor),
    );
}
