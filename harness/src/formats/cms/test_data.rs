//! A task's tests and validators, from its listing and its `input/` and `output/` folders.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use hackwood_checker::{Machine, Source};

use super::programs::{Found, Programs, text_of};
use super::subtask::{Call, Case, Listing, Subtask};
use super::{cases_file, gen_file};
use crate::formats::folder::{Folder, cached};
use crate::{Error, Input, Package, Protocol, Test, TestRules, Tool, files};

const GENERATOR: &[&str] = &["generator", "generatore"];
const VALIDATOR: &[&str] = &["validator", "valida"];

/// The programs that calls have named so far. One that cannot run is `None`.
type Known = HashMap<Option<String>, Option<Tool>>;

struct Reader<'a> {
    machine: &'a Machine,
    programs: &'a Programs<'a>,
    package: &'a mut Package,
    /// Every argument that a generator gets.
    args: BTreeSet<&'a str>,
    generators: Known,
    validators: Known,
}

/// Adds the tests. If one of them cannot be had, none is added, and the result has no subtasks.
pub(super) fn read(
    machine: &Machine,
    programs: &Programs,
    has_official: bool,
    package: &mut Package,
) -> Result<Vec<Subtask>, Error> {
    let folder = programs.folder;
    let listing = listing(folder)?;
    let args = listing.cases.iter().flat_map(|case| match case {
        Case::Run(call) => &call.args[..],
        Case::Copy(_) => &[],
    });
    let mut reader = Reader {
        machine,
        programs,
        package,
        args: args.map(String::as_str).collect(),
        generators: Known::new(),
        validators: Known::new(),
    };
    let mut tests = Vec::new();
    for subtask in &listing.subtasks {
        let rules = reader.rules_of(subtask)?;
        for number in subtask.tests.clone() {
            let stored = stored(folder, "input", number)?;
            let made = reader.input(&listing.cases[number])?;
            let is_stored = match &made {
                Some(Input::File(path)) => Some(path) == stored.as_ref(),
                made => made.is_none(),
            };
            let Some(input) = made.or(stored.map(Input::File)) else {
                let text = format!(
                    "test {number} cannot be made: there is no source of a generator, and no input/input{number}.txt"
                );
                package.unjudgeable = Some(text);
                return Ok(Vec::new());
            };
            let name = format!("{}/{number:03}", subtask.name.replace('/', "_"));
            let mut test = Test::new(name.trim_start_matches('/').into(), input);
            // Beside a generated input, a stored answer may be left from an earlier build.
            if is_stored || !has_official {
                test.answer = self::stored(folder, "output", number)?;
            }
            test.rules = rules.clone();
            tests.push(test);
        }
        // The last subtask is commonly the one with no further bounds.
        reader.package.problem.rules = rules;
    }
    if tests.is_empty() {
        let text = "there are no tests: neither gen/GEN, gen/cases.gen nor input/ has any";
        package.unjudgeable = Some(text.into());
    } else if !has_official && tests.iter().any(|test| test.answer.is_none()) {
        let text = "answers cannot be made: there is no source of sol/solution or sol/soluzione";
        package.unjudgeable.get_or_insert(text.into());
    }
    package.tests = tests;
    Ok(listing.subtasks)
}

/// `input/input3.txt` or `output/output3.txt`, if it is there.
fn stored(folder: &Folder, kind: &str, number: usize) -> Result<Option<PathBuf>, Error> {
    let name = format!("{kind}/{kind}{number}.txt");
    folder.has(&name).then(|| folder.resolve(name)).transpose()
}

fn listing(folder: &Folder) -> Result<Listing, Error> {
    let (file, listing) = if let Some(text) = folder.text("gen/cases.gen")? {
        ("gen/cases.gen", cases_file::parse(&text))
    } else if let Some(text) = folder.text("gen/GEN")? {
        ("gen/GEN", gen_file::parse(&text))
    } else {
        let names = (0..).map(|number| format!("input/input{number}.txt"));
        let mut names = names.take_while(|name| folder.has(name));
        let listing = gen_file::parse("").and_then(|mut listing| {
            names.try_for_each(|name| listing.add(Case::Copy(name)))?;
            Ok(listing)
        });
        ("input", listing)
    };
    let checked = listing.and_then(|listing| listing.check_names().map(|()| listing));
    checked.map_err(|cause| folder.mistake(file, cause))
}

impl Reader<'_> {
    fn find(&self, call: &Call, stems: &[&str], args: &BTreeSet<&str>) -> Result<Found, Error> {
        let mut found = match &call.program {
            Some(path) => {
                self.programs.files_in("gen")?;
                self.programs.at(&self.programs.folder.resolve(path)?)?
            }
            None => self.programs.find(&["gen"], stems)?,
        };
        if let Found::Source(tool) = &mut found {
            self.programs.add_data(tool, args)?;
        }
        Ok(found)
    }

    /// `None` if the case needs a generator that is not there.
    fn input(&mut self, case: &Case) -> Result<Option<Input>, Error> {
        let call = match case {
            Case::Copy(path) => return Ok(Some(Input::File(self.programs.folder.resolve(path)?))),
            Case::Run(call) => call,
        };
        if !self.generators.contains_key(&call.program) {
            let tool = match self.find(call, GENERATOR, &self.args)? {
                Found::Source(tool) => Some(*tool),
                _ => None,
            };
            self.generators.insert(call.program.clone(), tool);
        }
        if let Some(mut tool) = self.generators[&call.program].clone() {
            tool.args.clone_from(&call.args);
            return Ok(Some(Input::Generated(tool)));
        }
        if call.program.is_some() || !self.programs.echoes(GENERATOR)? {
            return Ok(None);
        }
        let line = call.args.join(" ") + "\n";
        let key = format!("echo-{}", files::digest(&[line.as_bytes()]));
        let write =
            |draft: &std::path::Path| files::write_whole(&draft.join("input"), line.as_bytes());
        Ok(Some(Input::File(
            cached(self.machine, &key, write)?.join("input"),
        )))
    }

    /// Which validator the subtask's tests get, and with which arguments.
    fn rules_of(&mut self, subtask: &Subtask) -> Result<TestRules, Error> {
        let mut rules = TestRules::default();
        let Some(call) = &subtask.validator else {
            return Ok(rules);
        };
        if !self.validators.contains_key(&call.program) {
            let tool = self.validator(call)?;
            self.package.problem.validators.extend(tool.clone());
            self.validators.insert(call.program.clone(), tool);
        }
        rules.sole_validator.clone_from(&call.program);
        rules.validator_args.clone_from(&call.args);
        Ok(rules)
    }

    fn validator(&mut self, call: &Call) -> Result<Option<Tool>, Error> {
        let (name, why) = match self.find(call, VALIDATOR, &BTreeSet::new())? {
            Found::Nothing => return Ok(None),
            Found::Compiled(name) => (name, "it is a compiled file; add its source"),
            Found::Source(mut tool) => match &tool.source {
                Source::File(path) if reads_variables(&text_of(path)?) => (
                    self.programs.folder.name_of(path),
                    "it reads task-maker's TM_ variables, which are not set",
                ),
                _ => {
                    tool.protocol = Protocol::Cms;
                    return Ok(Some(*tool));
                }
            },
        };
        let text = format!("the validator {name} is not run: {why}");
        self.package.gaps.push(text);
        self.package.lacks_a_validator = true;
        Ok(None)
    }
}

fn reads_variables(text: &str) -> bool {
    text.contains("TM_SUBTASK") || text.contains("TM_TESTCASE")
}
