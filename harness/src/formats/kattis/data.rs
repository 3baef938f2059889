//! A package's tests: the files in `data/`, the lines of the plan, and the settings of their groups.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use hackwood_checker::Comparison;
use serde::Deserialize;
use serde_json::Value;

use super::missing::Missing;
use super::scoring::{self, Level};
use super::settings::{OtherKeys, Settings, Words, note_unknown, read_yaml, scalar};
use crate::formats::folder::Folder;
use crate::problem::{Package, SelfTest};
use crate::{Error, Input, Test, TestRules, Tool, files};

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
    args: Option<Words>,
    #[serde(flatten)]
    points: scoring::Keys,
    #[serde(flatten)]
    other: OtherKeys,
}

/// The legacy format may name the one output validator that judges a group.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Value")]
struct CheckerArgs {
    name: Option<String>,
    words: Words,
}

impl TryFrom<Value> for CheckerArgs {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<CheckerArgs, &'static str> {
        let Value::Object(mut keys) = value else {
            let words = Words::from_value(value)?;
            return Ok(CheckerArgs { name: None, words });
        };
        let name = keys.remove("name").as_ref().and_then(scalar);
        let flags = keys.remove("flags").filter(|flags| !flags.is_null());
        if !keys.is_empty() {
            return Err("expected a string, a list of strings, or the keys `name` and `flags`");
        }
        let words = flags.map(Words::from_value).transpose()?;
        Ok(CheckerArgs {
            name,
            words: words.unwrap_or_default(),
        })
    }
}

struct Reader<'a> {
    folder: &'a Folder,
    settings: &'a Settings,
    package: &'a mut Package,
    groups: HashMap<PathBuf, Group>,
    missing: Missing,
}

/// Returns the folders of the tests, with the settings that bear on their scores.
pub(super) fn read(
    programs: &super::Programs,
    settings: &Settings,
    package: &mut Package,
) -> Result<Vec<Level>, Error> {
    let folder = programs.folder;
    let mut reader = Reader {
        folder,
        settings,
        package,
        groups: HashMap::new(),
        missing: Missing::default(),
    };
    let mut tests = Vec::new();
    for entry in folder.list("data")? {
        let kind = entry.file_name().unwrap_or_default().to_string_lossy();
        let (has_output, must_pass) = match &*kind {
            "invalid_input" => (false, false),
            "invalid_output" => (true, false),
            "valid_output" => (true, true),
            "sample" | "secret" => {
                tests.extend(reader.stored(&entry, true)?);
                continue;
            }
            _ if entry.is_dir() || kind.ends_with(".in") => {
                let why =
                    format!("data/{kind} is not used: tests belong in data/sample or data/secret");
                reader.package.unchecked.push(why);
                continue;
            }
            _ => continue,
        };
        for test in reader.stored(&entry, has_output)? {
            let output = has_output
                .then(|| folder.resolve(format!("data/{}.out", test.name)))
                .transpose()?;
            reader.package.self_tests.push(SelfTest {
                test,
                output,
                must_pass,
            });
        }
    }
    for mut test in super::plan::read(programs, &tests, reader.package)? {
        test.rules = reader.rules_as(&test.name, test.original.as_ref().unwrap_or(&test.name))?;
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
    reader.missing.report(folder, package)?;
    package.problem.rules = package.folder_rules[package.group_for_new_tests()].clone();
    package.oddities.extend(package.unmatched_groups());
    share_common_rules(package);
    Ok(levels)
}

impl Reader<'_> {
    fn stored(&mut self, top: &Path, needs_answer: bool) -> Result<Vec<Test>, Error> {
        let data = self.folder.path().join("data");
        let mut tests = Vec::new();
        let is_broken = |path: &Path| path.is_symlink() && !path.exists();
        let admit = |path: &Path| match is_broken(path) {
            true => Ok(()),
            false => self.folder.admit(path),
        };
        for file in files::walk(top, &admit)? {
            let name = file.with_extension("");
            let name = name
                .strip_prefix(&data)
                .unwrap_or(&name)
                .to_string_lossy()
                .into_owned();
            let mut parts = name.split('/');
            if parts.any(|part| part.starts_with('-') || part.ends_with(".files")) {
                continue;
            }
            let ending = file.extension().unwrap_or_default();
            if is_broken(&file) {
                // With no ending, it may stand for a whole group.
                if ending == "in" || ending == "ans" || ending.is_empty() {
                    let link = file.strip_prefix(&data).unwrap_or(&file);
                    self.missing.broken_links.push(link.display().to_string());
                }
                continue;
            }
            if ending == "ans" && file.with_extension("in").symlink_metadata().is_err() {
                self.missing.inputs.push(name.clone());
            }
            if let Some((group, "testdata" | "test_group")) = name.rsplit_once('/')
                && ending == "yaml"
                && group.starts_with("secret/")
            {
                self.missing.groups.push(group.to_owned());
            }
            if ending != "in" {
                continue;
            }
            if file.with_extension("files").exists() {
                self.package.gaps.push(format!(
                    "{name} is left out: a test with .files is not supported"
                ));
                continue;
            }
            let answer = file.with_extension("ans");
            if is_broken(&answer) {
                continue;
            }
            let answer = answer.is_file().then_some(answer);
            if answer.is_none() && needs_answer && !self.package.problem.has_dialogue() {
                self.package.oddities.push(format!(
                    "data/{name}.in has no .ans, so the reference's output stands in"
                ));
            }
            let rules = self.rules(&name)?;
            tests.push(Test {
                answer,
                rules,
                ..Test::new(name, Input::File(file))
            });
        }
        Ok(tests)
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

    fn group(&mut self, file: &Path) -> Result<Group, Error> {
        if !self.folder.has(file) {
            return Ok(Group::default());
        }
        if !self.groups.contains_key(file) {
            let group: Group = read_yaml(self.folder, file, &self.settings.constants)?;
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

type NamedArgs = BTreeMap<String, Vec<String>>;

/// The arguments for all validators, and those for single ones.
fn validator_args(value: Value) -> Result<(Vec<String>, NamedArgs), &'static str> {
    let Value::Object(mut named) = value else {
        return Ok((Words::from_value(value)?.0, NamedArgs::new()));
    };
    // The legacy format names its one validator as `{name: ..., flags: ...}`.
    if let (Some(Value::String(name)), Some(flags)) = (named.get("name"), named.get("flags")) {
        named = [(name.clone(), flags.clone())].into_iter().collect();
    }
    let each = named
        .into_iter()
        .map(|(name, args)| Ok((name, Words::from_value(args)?.0)));
    Ok((Vec::new(), each.collect::<Result<_, _>>()?))
}

/// Moves what all tests agree on into the problem, where it holds for other inputs too, and where
/// a flag that replaces the checker or the comparison replaces it as well.
fn share_common_rules(package: &mut Package) {
    let problem = &mut package.problem;
    let comparison = problem.rules.comparison.clone();
    let tests = package
        .tests
        .iter_mut()
        .chain(package.self_tests.iter_mut().map(|case| &mut case.test));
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

/// A `test_group.yaml` as the `testdata.yaml` that older tools read in its place.
pub(crate) fn legacy_group_settings(folder: &Folder, file: &Path) -> Result<String, Error> {
    let group: Group = read_yaml(folder, file, &Settings::read(folder)?.constants)?;
    let for_inputs = group
        .input_validator_args
        .and_then(|args| Words::from_value(args).ok());
    let flags = [
        ("input", for_inputs),
        ("output", group.output_validator_args.map(|args| args.words)),
    ]
    .into_iter();
    let lines = flags.filter_map(|(side, words)| {
        Some(format!(
            "{side}_validator_flags: {}\n",
            Value::from(words?.0.join(" "))
        ))
    });
    Ok(lines.collect())
}
