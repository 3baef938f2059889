//! The folders of the submissions, which are all that problemtools knows of their expected results.

use std::collections::BTreeMap;

use super::{Export, Measured, yaml};
use crate::problem::Glob;
use crate::problem::groups::{folder_of, is_within};
use crate::{Error, files};

const FILE: &str = "submissions/submissions.yaml";
const PARTIAL: &str = "partially_accepted";
/// The only folders that problemtools takes.
const KNOWN_FOLDERS: &[&str] = &[
    "accepted",
    PARTIAL,
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

/// The new name of each submission that gets one.
pub(super) struct Places(BTreeMap<String, String>);

impl Places {
    /// The new name of a file in `submissions/`, unless it is left out.
    pub(super) fn of_file(&self, name: &str) -> Option<String> {
        if let Some((old, new)) = self.0.iter().find(|(old, _)| is_within(name, old)) {
            return Some(format!("{new}{}", &name[old.len()..]));
        }
        let is_known = name
            .split_once('/')
            .is_none_or(|(folder, _)| KNOWN_FOLDERS.contains(&folder));
        is_known.then(|| name.into())
    }
}

impl Export<'_> {
    /// For problemtools, a submission with points is accepted, fully or in part. The 2025-09 format
    /// lets it be in any folder.
    pub(super) fn place_submissions(&mut self, measured: &Measured) -> Places {
        let (package, mut places) = (self.package, Places(BTreeMap::new()));
        for name in package
            .submissions
            .iter()
            .map(|submission| &submission.name)
        {
            let folder = folder_of(name);
            if package.groups_share_points
                && measured.earners.contains(name)
                && !["accepted", PARTIAL].contains(&folder)
            {
                let mut new = format!("{PARTIAL}{}", &name[folder.len()..]);
                if self.source.has(format!("submissions/{new}"))
                    || places.0.values().any(|other| *other == new)
                {
                    new = format!("{PARTIAL}/{}", name.replace('/', "_"));
                }
                self.remark(format!(
                    "submissions/{name} earns points, so for problemtools it becomes {new}"
                ));
                places.0.insert(name.clone(), new);
            } else if places.of_file(name).is_none() {
                self.remark(format!(
                    "submissions/{name} is left out, as problemtools refuses its folder"
                ));
            }
        }
        places
    }

    /// Keeps `submissions.yaml` true of the submissions that moved or were left out.
    pub(super) fn write_expectations(&self, places: &Places) -> Result<(), Error> {
        let before = yaml::read(self.source, self.settings, FILE)?;
        let matches =
            |pattern: &str, name: &str| Glob::new(pattern).is_ok_and(|glob| glob.matches(name));
        let names = self
            .package
            .submissions
            .iter()
            .filter_map(|one| places.of_file(&one.name));
        let names = Vec::from_iter(names);
        let mut after = before.clone();
        after.retain(|pattern, _| names.iter().any(|name| matches(pattern, name)));
        for (old, new) in &places.0 {
            let own = before.iter().filter(|(pattern, _)| matches(pattern, old));
            let keys = yaml::Map::from_iter(
                own.filter_map(|(_, entry)| entry.as_object().cloned())
                    .flatten(),
            );
            if !keys.is_empty() {
                after.insert(new.clone(), keys.into());
            }
        }
        if after == before {
            return Ok(());
        }
        files::write_whole(&self.draft.join(FILE), yaml::text(&after).as_bytes())
    }
}
