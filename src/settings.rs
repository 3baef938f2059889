//! `hackwood.toml`: the limits and file names of the problem that a folder is for.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use hackwood_checker::ByteSize;
use hackwood_harness::{Problem, files};
use serde::{Deserialize, Serialize};

use crate::options::{parse_duration, parse_file_name};

pub(crate) const SETTINGS_FILE: &str = "hackwood.toml";
/// Beside the settings, as oj names it.
pub(crate) const TEST_FOLDER: &str = "test";

/// The keys are the flags of the same names, and take the same values.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {
    pub(crate) name: Option<String>,
    pub(crate) url: Option<String>,
    pub(crate) time_limit: Option<Amount>,
    pub(crate) memory_limit: Option<Amount>,
    pub(crate) input_file: Option<String>,
    pub(crate) output_file: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) interactive: bool,
}

/// A limit with its unit, or a bare number of the unit that its flag assumes.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an amount, such as \"2s\" or \"256M\"")]
pub(crate) enum Amount {
    Text(String),
    Number(f64),
}

impl Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Amount::Text(text) => text.fmt(f),
            Amount::Number(number) => number.fmt(f),
        }
    }
}

impl Settings {
    /// Where the settings for these tests or solutions may be, the likeliest first.
    pub(crate) fn places<'a>(paths: &'a [&Path]) -> impl Iterator<Item = PathBuf> + 'a {
        let folders = paths.iter().flat_map(|&path| {
            let folder = if path.is_dir() {
                Some(path)
            } else {
                path.parent()
            };
            let above = folder
                .filter(|folder| folder.ends_with(TEST_FOLDER))
                .and_then(Path::parent);
            folder.into_iter().chain(above)
        });
        folders.map(|folder| folder.join(SETTINGS_FILE))
    }

    pub(crate) fn load(path: &Path) -> Result<Settings> {
        toml::from_slice(&files::read_text(path)?).with_context(|| path.display().to_string())
    }

    /// Fails on a value that its flag would not take.
    pub(crate) fn apply(&self, problem: &mut Problem) -> Result<()> {
        let size = |text: &str| text.parse::<ByteSize>().map_err(|error| error.to_string());
        let limits = &mut problem.limits;
        limits.time = value("time-limit", &self.time_limit, parse_duration)?.unwrap_or(limits.time);
        limits.memory = value("memory-limit", &self.memory_limit, size)?.unwrap_or(limits.memory);
        problem.input_file = value("input-file", &self.input_file, parse_file_name)?;
        problem.output_file = value("output-file", &self.output_file, parse_file_name)?;
        Ok(())
    }
}

fn value<T>(
    key: &str,
    given: &Option<impl Display>,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<Option<T>> {
    let parse = |text: String| parse(&text).map_err(|cause| anyhow!("{key} = {text:?}: {cause}"));
    given
        .as_ref()
        .map(ToString::to_string)
        .map(parse)
        .transpose()
}
