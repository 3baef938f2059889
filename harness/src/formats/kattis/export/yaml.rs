//! Changing a package's YAML files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use crate::formats::folder::Folder;
use crate::formats::kattis::settings::{Settings, read_yaml};
use crate::problem::groups::folder_of;
use crate::{Error, Test, files};

pub(super) type Map = serde_json::Map<String, Value>;

/// The keys of a file; none if there is no such file.
pub(super) fn read(source: &Folder, settings: &Settings, file: &str) -> Result<Map, Error> {
    read_yaml(source, Path::new(file), &settings.constants)
}

/// A whole number has no point.
pub(super) fn number(value: f64) -> Value {
    match value.fract() == 0.0 && value.abs() < 1e15 {
        true => (value as i64).into(),
        false => value.into(),
    }
}

/// A word that YAML can only read as that text has no quotation marks. All else is JSON, which is
/// also YAML.
fn scalar(value: &Value) -> String {
    let is_bare = |text: &str| {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-./".contains(letter);
        let is_text = text.contains(['_', '/']) && text.starts_with(char::is_alphabetic);
        (is_text || text.ends_with("-draft")) && text.chars().all(is_plain)
    };
    match value.as_str() {
        Some(text) if is_bare(text) => text.into(),
        _ => value.to_string(),
    }
}

/// A line for each key. A map's own keys get a line each too.
pub(super) fn text(map: &Map) -> String {
    let name = |key: &String| match key.starts_with(char::is_alphabetic)
        && key.len() > 3
        && key
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "_-./".contains(letter))
    {
        true => key.clone(),
        false => Value::from(&**key).to_string(),
    };
    let line = |(key, value): (&String, &Value)| format!("{}: {}\n", name(key), scalar(value));
    let lines = map.iter().map(|(key, value)| match value.as_object() {
        Some(inner) if !inner.is_empty() => {
            let inner = inner.iter().map(|entry| format!("  {}", line(entry)));
            format!("{}:\n{}", name(key), String::from_iter(inner))
        }
        _ => line((key, value)),
    });
    lines.collect()
}

/// The text of a file with these `keys`, after the `changes`. If each key starts a line, as is usual,
/// the lines of the other keys stay as they are.
pub(super) fn edit(original: &str, mut keys: Map, mut changes: Map) -> String {
    let key_of = |line: &str| Some(line.split_once(':')?.0.trim_end().to_owned());
    let starts = BTreeSet::from_iter(original.lines().filter_map(key_of));
    if keys.is_empty() || !keys.keys().all(|key| starts.contains(key)) {
        keys.extend(changes);
        return text(&keys);
    }
    let (mut edited, mut is_replaced) = (String::new(), false);
    for line in original.lines().take_while(|line| line.trim_end() != "...") {
        if let Some(key) = key_of(line).filter(|key| keys.contains_key(key)) {
            let change = changes.remove_entry(&key);
            is_replaced = change.is_some();
            edited += &text(&Map::from_iter(change));
        }
        if !is_replaced || line.is_empty() || line.starts_with('#') {
            edited += &format!("{line}\n");
        }
    }
    edited + &text(&changes)
}

/// The `testdata.yaml` of each folder in `data/`, by the folder's name there.
#[derive(Default)]
pub(super) struct TestData {
    folders: BTreeMap<String, Map>,
    changed: BTreeSet<String>,
}

/// The folder, and each one around it. The last is `data/`, whose name is empty.
pub(super) fn outwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |inner| {
        (!inner.is_empty()).then(|| folder_of(inner))
    })
}

fn file_of(folder: &str) -> String {
    format!("data/{folder}/testdata.yaml").replace("//", "/")
}

impl TestData {
    pub(super) fn read(
        source: &Folder,
        settings: &Settings,
        tests: &[Test],
    ) -> Result<TestData, Error> {
        let mut all = TestData::default();
        for folder in BTreeSet::from_iter(
            tests
                .iter()
                .flat_map(|test| outwards(folder_of(&test.name))),
        ) {
            all.folders
                .insert(folder.into(), read(source, settings, &file_of(folder))?);
        }
        Ok(all)
    }

    /// The value that problemtools takes: the folder's own, or else the nearest around it.
    pub(super) fn inherited(&self, folder: &str, key: &str) -> Option<&Value> {
        outwards(folder).find_map(|folder| self.folders.get(folder)?.get(key))
    }

    pub(super) fn set(&mut self, folder: &str, key: &str, value: impl Into<Value>) {
        let keys = self.folders.entry(folder.into()).or_default();
        keys.insert(key.into(), value.into());
        self.changed.insert(folder.into());
    }

    pub(super) fn write(&self, draft: &Path) -> Result<(), Error> {
        self.changed.iter().try_for_each(|folder| {
            files::write_whole(
                &draft.join(file_of(folder)),
                text(&self.folders[folder]).as_bytes(),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(text: &str) -> Map {
        serde_saphyr::from_str::<Option<Map>>(text)
            .unwrap()
            .unwrap_or_default()
    }

    #[test]
    fn an_edit_changes_only_its_keys_whatever_the_style() {
        let changes = json!({"limits": {"memory": 64, "time_limit": 1.5}, "uuid": "no"});
        let changes = changes.as_object().unwrap();
        for original in [
            "# mine\nlimits:\n    memory: 64\n\nname: 'a: b' # why",
            "---\nname: 'a: b'\nlimits: {memory: 64,\n  output: 1}\n...\n",
            "{name: 'a: b', limits: {memory: 64}}",
            "  \"name\": 'a: b'\n",
        ] {
            let mut wanted = parse(original);
            let edited = edit(original, wanted.clone(), changes.clone());
            wanted.extend(changes.clone());
            assert_eq!(parse(&edited), wanted, "{edited}");
            assert_eq!(edited.contains("# why"), original.contains("# why"));
        }
    }
}
