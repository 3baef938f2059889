//! BAPCtools' `generators/generators.yaml`. Its tests are made in the cache, and only those that
//! `data/` does not hold.

mod command;
mod list;
mod node;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde_json::Value;

use self::command::Commands;
use self::list::{ENDINGS, Entry, List};
use self::node::Node;
use super::GENERATORS;
use super::constants::Constants;
use super::programs::Programs;
use super::settings::read_yaml;
use crate::formats::folder;
use crate::text::counted;
use crate::{Error, Input, Package, Test, files};

/// The settings of groups and tests, each under the name that its file would have in the package.
pub(super) type GivenSettings = HashMap<PathBuf, Value>;

/// Adds the listed tests to `tests`, which holds the stored ones by name. None has its rules yet.
pub(super) fn read(
    programs: &Programs,
    tests: &mut BTreeMap<String, Test>,
    package: &mut Package,
) -> GivenSettings {
    if !programs.folder.has(GENERATORS) {
        return GivenSettings::new();
    }
    let root = read_yaml::<Node>(programs.folder, GENERATORS.as_ref(), &Constants::default());
    let list = root.as_ref().map_err(Error::to_string).and_then(|root| {
        let list = List::of(root).map_err(|cause| format!("{GENERATORS}: {cause}"))?;
        Ok((root, list))
    });
    let (root, list) = match list {
        Ok(read) => read,
        Err(cause) => {
            package.lack_tests(format!("only the tests in data/ are used: {cause}"));
            return GivenSettings::new();
        }
    };
    let mut maker = Maker {
        programs,
        commands: Commands::new(programs, root),
        has_dialogue: package.problem.has_dialogue(),
        settings: GivenSettings::new(),
    };
    for (name, node) in &list.folders {
        for file in ["testdata.yaml", "test_group.yaml"] {
            if let Some(settings) = node.entry(file) {
                let file = Path::new("data").join(name).join(file);
                maker.settings.insert(file, settings.to_json());
            }
        }
    }
    let renumbered = renumbered(&list, tests);
    if let Some((listed, stored)) = renumbered.first_key_value() {
        package.oddities.push(format!(
            "data/{stored}.in is used for {listed} of {GENERATORS}; data/ may be out of date"
        ));
    }

    let mut failures: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (name, entry) in &list.tests {
        if !renumbered.contains_key(name)
            && let Err(cause) = maker.add(name, entry, tests)
        {
            failures.entry(cause).or_default().push(name);
        }
    }
    mark_repeats(&list, tests);
    for (name, original) in &list.links {
        let original = renumbered.get(original).unwrap_or(original);
        let is_stored = tests.contains_key(name) || renumbered.contains_key(name);
        // If the original cannot be made, that is a gap.
        if let Some(mut test) = tests.get(original).filter(|_| !is_stored).cloned() {
            (test.name, test.original) = (name.clone(), Some(original.clone()));
            tests.insert(name.clone(), test);
        }
    }
    for (cause, names) in failures {
        let more = match names.len() - 1 {
            0 => String::new(),
            count => format!(" and {}", counted(count as u64, "more test")),
        };
        let text = format!("{}{more} of {GENERATORS} cannot be made: {cause}", names[0]);
        package.lack_tests(text);
    }
    if list
        .tests
        .values()
        .any(|one| one.node.get("match").is_some())
    {
        let text = format!("{GENERATORS}: the patterns under `match` are not checked");
        package.unchecked.push(text);
    }
    maker.settings
}

/// The copies that `count` asks for get the first as their original.
fn mark_repeats(list: &List, tests: &mut BTreeMap<String, Test>) {
    let mut firsts = HashMap::new();
    for (name, entry) in list.tests.iter().filter(|(_, entry)| entry.is_repeated()) {
        let first = *firsts.entry(std::ptr::from_ref(entry.node)).or_insert(name);
        if let Some(test) = tests.get_mut(name).filter(|_| first != name) {
            test.original = Some(first.clone());
        }
    }
}

/// For a listed test that is stored under another number, its stored name.
fn renumbered(list: &List, stored: &BTreeMap<String, Test>) -> BTreeMap<String, String> {
    let unnumbered = |name: &str| {
        let parts = name.split('/').map(|part| {
            let rest = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let is_numbered = rest != part && (rest.is_empty() || rest.starts_with('-'));
            if is_numbered { rest } else { part }
        });
        Vec::from_iter(parts).join("/")
    };
    let is_listed = |name: &String| list.tests.contains_key(name) || list.links.contains_key(name);
    let mut unlisted: HashMap<String, Vec<&String>> = HashMap::new();
    for name in stored.keys().rev().filter(|name| !is_listed(name)) {
        unlisted.entry(unnumbered(name)).or_default().push(name);
    }
    // A name that is only a number says nothing about its test.
    unlisted.retain(|name, _| !name.ends_with('/') || name == "sample/");
    let listed = list.tests.keys().chain(list.links.keys());
    let absent = listed.filter(|name| !stored.contains_key(*name));
    let pair = |name: &String| {
        Some((
            name.clone(),
            unlisted.get_mut(&unnumbered(name))?.pop()?.clone(),
        ))
    };
    absent.filter_map(pair).collect()
}

struct Maker<'a> {
    programs: &'a Programs<'a>,
    commands: Commands<'a>,
    has_dialogue: bool,
    settings: GivenSettings,
}

impl Maker<'_> {
    /// Adds the test, or gives the stored one what it lacks. An error says why it cannot be made.
    fn add(
        &mut self,
        name: &str,
        entry: &Entry,
        tests: &mut BTreeMap<String, Test>,
    ) -> Result<(), String> {
        let stored = tests.get(name);
        let is_whole = stored.is_some_and(|test| test.answer.is_some());
        let mut given = match self.given_files(entry) {
            Err(_) if is_whole => return Ok(()),
            other => other?,
        };
        if let Some(text) = given.remove("yaml") {
            let settings = serde_saphyr::from_slice(&text);
            let settings =
                settings.map_err(|cause| format!("`yaml`: {}", cause.without_snippet()))?;
            self.settings
                .insert(format!("data/{name}.yaml").into(), settings);
        }
        if is_whole {
            return Ok(());
        }
        let command = entry.command(self.programs.constants);
        if self.has_dialogue && (command.is_none() || stored.is_some()) {
            given.entry("ans").or_default();
        }
        let place = self.store(&given).map_err(|error| error.to_string())?;
        let file = |ending| {
            given
                .contains_key(ending)
                .then(|| place.with_extension(ending))
        };
        let input = match (stored, file("in"), command) {
            (Some(stored), _, _) => stored.input.clone(),
            (_, Some(_), Some(_)) if !given.contains_key("ans") => {
                return Err("a test with both an input and a command needs an answer too".into());
            }
            (_, Some(path), _) => Input::File(path),
            (_, None, Some((command, seed))) => {
                let mut written = self
                    .commands
                    .generator(&command, seed, entry.config.tries)?;
                written.has_blank_answer = self.has_dialogue;
                Input::Written(written)
            }
            // Such a sample is only shown in the statement.
            _ if given.contains_key("in.statement") || given.contains_key("interaction") => {
                return Ok(());
            }
            _ => {
                return Err(match entry.copy() {
                    Some(base) => format!("there is no generators/{base}.in"),
                    None => "it is not stored, and has no `generate`, `copy` or `in`".into(),
                });
            }
        };
        let mut test = Test::new(name.to_owned(), input);
        test.answer = file("ans");
        test.rules = stored
            .map(|stored| stored.rules.clone())
            .unwrap_or_default();
        if let (None, false, Some(path)) = (&test.answer, self.has_dialogue, entry.config.solution)
        {
            test.solution = Some(self.commands.solution(path)?);
        }
        tests.insert(name.to_owned(), test);
        Ok(())
    }

    /// The files that are copied or given as text, by their endings.
    fn given_files(&self, entry: &Entry) -> Result<BTreeMap<&'static str, Vec<u8>>, String> {
        let folder = self.programs.folder;
        let mut given = BTreeMap::new();
        for &ending in ENDINGS {
            let copied = entry
                .copy()
                .map(|base| format!("generators/{base}.{ending}"));
            let bytes = match (entry.node.get(ending), copied) {
                (Some(Node::Scalar(Value::String(text))), _) => {
                    let is_ended = text.is_empty() || text.ends_with('\n');
                    [text.as_str(), if is_ended { "" } else { "\n" }]
                        .concat()
                        .into_bytes()
                }
                (Some(map @ Node::Map(_)), _) if ending == "yaml" => {
                    map.to_json().to_string().into()
                }
                // A link, in a file that is only shown.
                (Some(Node::Map(_)), _) if ending.contains('.') => Vec::new(),
                (Some(_), _) => return Err(format!("`{ending}` must be text: put it in quotes")),
                (None, Some(name)) if folder.has(&name) => {
                    let bytes = folder
                        .resolve(name)
                        .and_then(|path| files::read_bytes(&path));
                    bytes.map_err(|error| error.to_string())?
                }
                (None, _) => continue,
            };
            given.insert(ending, bytes);
        }
        Ok(given)
    }

    /// Puts the files side by side in the cache. Returns their path without an ending.
    fn store(&self, given: &BTreeMap<&str, Vec<u8>>) -> Result<PathBuf, Error> {
        let each = given.iter();
        let parts = Vec::from_iter(each.flat_map(|(ending, bytes)| [ending.as_bytes(), bytes]));
        let key = format!("given-{}", files::digest(&parts));
        let place = folder::cached(self.programs.machine, &key, |draft| {
            given.iter().try_for_each(|(ending, bytes)| {
                files::write_whole(&draft.join("test").with_extension(ending), bytes)
            })
        })?;
        Ok(place.join("test"))
    }
}

/// A solution that is one of the submissions is built as that is, with its language and entry point.
pub(super) fn adopt_submissions(package: &mut Package) {
    for solution in package
        .tests
        .iter_mut()
        .filter_map(|test| test.solution.as_mut())
    {
        let mut tools = package.submissions.iter().map(|one| &one.tool);
        if let Some(tool) = tools.find(|tool| tool.source == solution.source) {
            solution.clone_from(tool);
        }
    }
}
