//! The tests that `generators.yaml` lists, with the names and seeds that BAPCtools gives them.

use std::collections::{BTreeMap, HashMap};

use sha2::{Digest, Sha512};

use super::node::Node;
use crate::files::MOST_ENTRIES;
use crate::formats::kattis::constants::Constants;
use crate::formats::kattis::is_plain_name;

/// The files of a test that may be given as text.
pub(super) const ENDINGS: &[&str] = &[
    "in",
    "ans",
    "out",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
    "interaction",
    "yaml",
];
/// With one of these, or with an ending, a map is a test and not a folder.
const TEST_KEYS: &[&str] = &["generate", "copy", "count", "match", "hint", "desc"];
/// The folders of `data/`, in the order in which their tests are numbered.
const TOP_FOLDERS: &[&str] = &[
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];
/// BAPCtools' limit on `count`.
const MOST_COUNTED: i64 = 100;

/// One test. With `count`, one node gives several.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub(super) node: &'a Node,
    count: Option<i64>,
    pub(super) config: Config<'a>,
}

/// What a folder hands down to all that is in it.
#[derive(Clone, Copy, Default)]
pub(super) struct Config<'a> {
    pub(super) solution: Option<&'a str>,
    salt: &'a str,
    pub(super) tries: i64,
}

#[derive(Default)]
pub(super) struct List<'a> {
    /// By name, such as `secret/03-random`.
    pub(super) tests: BTreeMap<String, Entry<'a>>,
    /// For each included test, the name of its original in `tests`.
    pub(super) links: BTreeMap<String, String>,
    /// By name; that of `data/` is empty.
    pub(super) folders: Vec<(String, &'a Node)>,
}

enum Step<'a> {
    Folder(&'a str, String, &'a Node, Config<'a>),
    /// With its folder's name, and whether that numbers its tests.
    Test(&'a str, String, bool, &'a Node, Config<'a>),
    /// Links these originals into the folder, once that has its own tests.
    Include(String, Vec<String>),
}

impl<'a> Config<'a> {
    fn within(self, node: &'a Node) -> Config<'a> {
        Config {
            solution: node.entry("solution").map_or(self.solution, Node::text),
            salt: (node.get("random_salt").and_then(Node::text)).unwrap_or(self.salt),
            tries: (node.get("retries").and_then(Node::integer)).unwrap_or(self.tries),
        }
    }
}

impl<'a> Entry<'a> {
    /// The command, with constants and the count filled in, and its seed.
    pub(super) fn command(&self, constants: &Constants) -> Option<(String, u32)> {
        let text = match self.node.text() {
            Some(file) if file.ends_with(".in") => None,
            Some(text) => Some(text),
            // Early versions called the key `input`.
            None => self.node.get("generate").or(self.node.get("input"))?.text(),
        };
        let mut command = constants.fill(text?);
        let mut salt = self.config.salt.to_owned();
        if let Some(count) = self.count {
            command = command.replace("{count}", &count.to_string());
            if count != 1 {
                salt += &format!(":{}", i128::from(count) - 1);
            }
        }
        let hash = Sha512::digest(salt + command.trim());
        let seed = u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) % (1 << 31);
        Some((command, seed))
    }

    /// Whether every value of `count` gives the same test, which is then meant.
    pub(super) fn is_repeated(&self) -> bool {
        let command = self.node.get("generate").and_then(Node::text);
        let varies = |text: &str| text.contains("{seed") || text.contains("{count}");
        self.count.is_some() && !command.is_some_and(varies)
    }

    /// The path in `generators/` of the files to copy, without their ending.
    pub(super) fn copy(&self) -> Option<&'a str> {
        match self.node.text() {
            Some(file) => file.strip_suffix(".in"),
            None => self.node.get("copy")?.text(),
        }
    }
}

impl<'a> List<'a> {
    /// A mistake here leaves the names of the other tests unknown.
    pub(super) fn of(root: &'a Node) -> Result<List<'a>, String> {
        if !root.is_null() && !is_folder(root) {
            return Err("expected a map with the key `data`".into());
        }
        let width = count_numbered(root)?.to_string().len();
        let mut numbers = 1..;
        let mut list = List::default();
        // The names that each key has stood for so far.
        let mut keys: HashMap<&str, Vec<String>> = HashMap::new();
        let mut steps = vec![Step::Folder("", String::new(), root, Config::default())];
        while let Some(step) = steps.pop() {
            match step {
                Step::Folder(key, name, node, config) => {
                    keys.entry(key).or_default().push(name.clone());
                    steps.push(Step::Include(name.clone(), list.included(node, &keys)?));
                    steps.extend(steps_within(&name, node, config.within(node))?.rev());
                    list.folders.push((name, node));
                }
                Step::Test(key, folder, is_numbered, node, config) => {
                    for (count, suffix) in counts(node)? {
                        let own = match is_numbered {
                            true => numbered(numbers.next().unwrap_or(0), width, key),
                            false => key.to_owned(),
                        };
                        let name = joined(&folder, &(own + &suffix))?;
                        keys.entry(key).or_default().push(name.clone());
                        let config = config.within(node);
                        let entry = Entry {
                            node,
                            count,
                            config,
                        };
                        if list.tests.insert(name.clone(), entry).is_some() {
                            return Err(format!("two tests are named {name}"));
                        }
                    }
                }
                Step::Include(folder, originals) => list.link(&folder, originals)?,
            }
            if list.tests.len() + list.links.len() > MOST_ENTRIES {
                return Err(format!("there are more than {MOST_ENTRIES} tests"));
            }
        }
        Ok(list)
    }

    /// The originals of the tests that the folder includes.
    fn included(
        &self,
        folder: &Node,
        keys: &HashMap<&str, Vec<String>>,
    ) -> Result<Vec<String>, String> {
        let mut originals = Vec::new();
        for key in folder.get("include").map_or(&[][..], Node::items) {
            let key = key.word().unwrap_or_default();
            let name = match keys.get(&*key).map(Vec::as_slice) {
                Some([name]) => name,
                Some(_) => return Err(format!("`{key}` is included, but names several things")),
                None => {
                    return Err(format!(
                        "`{key}` is included, but names no earlier test or group"
                    ));
                }
            };
            // `0` is the character after `/`.
            let below = format!("{name}/")..format!("{name}0");
            originals.extend(self.tests.contains_key(name).then(|| name.clone()));
            originals.extend(self.tests.range(below.clone()).map(|(own, _)| own.clone()));
            originals.extend(self.links.range(below).map(|(_, own)| own.clone()));
            originals.sort();
            originals.dedup();
        }
        Ok(originals)
    }

    fn link(&mut self, folder: &str, originals: Vec<String>) -> Result<(), String> {
        for original in originals {
            let name = joined(folder, original.rsplit('/').next().unwrap_or_default())?;
            if self.tests.contains_key(&name) || self.links.contains_key(&name) {
                return Err(format!(
                    "{original} is included as {name}, which is another test"
                ));
            }
            self.links.insert(name, original);
        }
        Ok(())
    }
}

fn is_folder(node: &Node) -> bool {
    let mut keys = TEST_KEYS.iter().chain(ENDINGS).chain(&["input"]);
    matches!(node, Node::Map(_)) && keys.all(|key| node.entry(key).is_none())
}

/// What the folder holds, and whether that is numbered.
fn children(folder: &Node) -> (Vec<(&str, &Node)>, bool) {
    let data = folder.get("data");
    let maps = data.map_or(&[][..], Node::items);
    let is_numbered = matches!(data, Some(Node::List(_)));
    (maps.iter().flat_map(Node::pairs).collect(), is_numbered)
}

/// Folders are numbered within their parent. Tests are numbered later, through the whole file.
fn steps_within<'a>(
    name: &str,
    folder: &'a Node,
    config: Config<'a>,
) -> Result<std::vec::IntoIter<Step<'a>>, String> {
    let mut maps = folder.get("data").map_or(&[][..], Node::items).iter();
    if !maps.all(|map| matches!(map, Node::Map(_))) {
        return Err(format!(
            "the `data` of data/{name} must be a map, or a list of maps"
        ));
    }
    let (mut children, is_numbered) = children(folder);
    if name.is_empty() {
        // Some had an `s` at their end in early versions.
        let place = |key: &str| TOP_FOLDERS.iter().position(|top| key.starts_with(top));
        children.sort_by_key(|(key, _)| place(key).unwrap_or(TOP_FOLDERS.len()));
    }
    let folders = children.iter().filter(|(_, node)| is_folder(node)).count();
    let mut numbers = 1..;
    let mut steps = Vec::new();
    for (key, node) in children {
        steps.push(if is_folder(node) {
            let own = match is_numbered {
                true => numbered(numbers.next().unwrap_or(0), folders.to_string().len(), key),
                false => key.to_owned(),
            };
            Step::Folder(key, joined(name, &own)?, node, config)
        } else {
            Step::Test(key, name.to_owned(), is_numbered, node, config)
        });
    }
    Ok(steps.into_iter())
}

fn count_numbered(root: &Node) -> Result<usize, String> {
    let (mut total, mut folders) = (0, vec![root]);
    while let Some(folder) = folders.pop() {
        let (children, is_numbered) = children(folder);
        for (_, node) in children {
            if is_folder(node) {
                folders.push(node);
            } else if is_numbered {
                total += counts(node)?.len();
            }
        }
    }
    Ok(total)
}

/// Each value of the test's `count`, and what it adds to the name.
fn counts(test: &Node) -> Result<Vec<(Option<i64>, String)>, String> {
    let Some(count) = test.get("count") else {
        return Ok(vec![(None, String::new())]);
    };
    let range =
        |first: i64, last: i64| Some((first..=last).take(MOST_COUNTED as usize + 1).collect());
    let values: Option<Vec<i64>> = match (count, count.text()) {
        (Node::List(items), _) => items.iter().map(Node::integer).collect(),
        (_, Some(text)) => (text.split_once("..="))
            .and_then(|(first, last)| range(first.parse().ok()?, last.parse().ok()?)),
        _ => count.integer().and_then(|last| range(1, last)),
    };
    let values = values.filter(|values| (1..=MOST_COUNTED).contains(&(values.len() as i64)));
    let values = values.ok_or_else(|| {
        let count = count.to_json();
        format!("`count: {count}` must give 1 to {MOST_COUNTED} values, as 3, [1, 5] and 2..=4 do")
    })?;
    let ends = values.iter().min().zip(values.iter().max());
    let is_unbroken = ends.is_some_and(|(min, max)| max.abs_diff(*min) == values.len() as u64 - 1);
    let longest = values.iter().map(|value| value.to_string().len()).max();
    let width = longest.filter(|_| is_unbroken).unwrap_or(0);
    let each = values.iter();
    Ok(each
        .map(|&value| (Some(value), format!("-{value:0width$}")))
        .collect())
}

fn numbered(number: usize, width: usize, key: &str) -> String {
    let dash = if key.is_empty() { "" } else { "-" };
    format!("{number:0width$}{dash}{key}")
}

fn joined(folder: &str, name: &str) -> Result<String, String> {
    match (is_plain_name(name), folder) {
        (false, _) => Err(format!(
            "`{name}` in data/{folder} is no name: use letters, digits, `_`, `-` and `.`"
        )),
        (true, "") => Ok(name.to_owned()),
        (true, _) => Ok(format!("{folder}/{name}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(yaml: &str) -> Node {
        serde_saphyr::from_str(yaml).unwrap()
    }

    #[test]
    fn tests_are_numbered_through_the_file_and_groups_within_their_parent() {
        let root = parse(
            "
data:
  secret:
    data:
      - small:
          data:
            - ~: g 1
            - many: {generate: g, count: 7}
      - named:
          data: {b: g, a: {in: x, count: -1..=0}, c: {in: y, count: [2, 10]}}
      - last: g 2
  sample:
    data:
      - '': {in: z}
",
        );
        let mut expected = vec!["sample/01".to_owned(), "secret/1-small/02".into()];
        expected.extend((1..=7).map(|count| format!("secret/1-small/0{}-many-{count}", count + 2)));
        expected.push("secret/10-last".into());
        let named = ["a--1", "a-00", "b", "c-10", "c-2"];
        expected.extend(named.map(|name| format!("secret/2-named/{name}")));
        let list = List::of(&root).unwrap();
        assert_eq!(Vec::from_iter(list.tests.into_keys()), expected);
    }

    #[test]
    fn an_included_group_brings_what_it_includes() {
        let root = parse(
            "
data:
  sample: {data: {1: g}}
  secret:
    data:
      - easy: {include: ['1'], data: [x: g]}
      - hard: {include: [easy, sample]}
",
        );
        let links = List::of(&root).unwrap().links;
        assert_eq!(
            Vec::from_iter(
                links
                    .iter()
                    .map(|(name, original)| format!("{name} {original}"))
            ),
            [
                "secret/1-easy/1 sample/1",
                "secret/2-hard/1 sample/1",
                "secret/2-hard/1-x secret/1-easy/1-x"
            ]
        );
    }

    /// The values are `int(sha512(text).hexdigest(), 16) % 2**31` in Python.
    #[test]
    fn a_seed_comes_from_the_salt_the_count_and_the_command() {
        let root = parse(
            "
random_salt: s
data:
  secret:
    data:
      a: ' g  {seed} '
      b: {generate: 'g {seed:1} {count}', count: 2, random_salt: t}
",
        );
        let tests = List::of(&root).unwrap().tests.into_values();
        let seeds = tests.map(|entry| entry.command(&Constants::default()).unwrap().1);
        assert_eq!(Vec::from_iter(seeds), [417651288, 1228836256, 1347723550]);
    }

    #[test]
    fn a_list_whose_names_are_unclear_is_refused() {
        for (data, cause) in [
            ("{data: [a: {in: x, count: 101}]}", "1 to 100"),
            ("{data: [a: {in: x, count: 3..=2}]}", "1 to 100"),
            ("{data: {../a: g}}", "is no name"),
            ("{data: [g]}", "list of maps"),
            ("{include: [a]}", "no earlier test"),
            (
                "{data: {a: g, b: {data: {a: g}, include: [a]}}}",
                "another test",
            ),
            (
                "{data: {a: {in: x, count: 2}, b: {include: [a]}}}",
                "several",
            ),
        ] {
            let root = parse(&format!("data: {{secret: {data}}}"));
            let error = List::of(&root).err().unwrap();
            assert!(error.contains(cause), "{data}: {error}");
        }
    }
}
