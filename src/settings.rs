//! `hackwood.toml`: the flags for the problem that a folder is for.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow};
use hackwood_checker::ByteSize;
use hackwood_harness::{Protocol, files};
use serde::{Deserialize, Serialize};

use crate::options::{
    JudgingArgs, parse_duration, parse_file_name, parse_standard, parse_tolerance,
};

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
    pub(crate) spec: Option<String>,
    pub(crate) statement: Option<PathBuf>,
    #[serde(rename = "ref")]
    pub(crate) reference: Option<String>,
    #[serde(rename = "gen")]
    pub(crate) generator: Option<String>,
    pub(crate) checker: Option<String>,
    pub(crate) validator: Option<String>,
    pub(crate) interactor: Option<String>,
    pub(crate) protocol: Option<String>,
    pub(crate) tolerance: Option<Amount>,
    pub(crate) std: Option<Amount>,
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

    /// Sets the flags that are not given. Fails on a value that its flag would not take. Files are
    /// named from the folder of `path`, which holds these settings.
    pub(crate) fn fill(&self, path: &Path, flags: &mut JudgingArgs) -> Result<()> {
        fn default<T>(flag: &mut Option<T>, value: Option<T>) {
            *flag = flag.take().or(value);
        }
        let size = |text: &str| text.parse::<ByteSize>().map_err(|error| error.to_string());
        let running = &mut flags.running;
        default(
            &mut running.time_limit,
            value("time-limit", &self.time_limit, parse_duration)?,
        );
        default(
            &mut running.memory_limit,
            value("memory-limit", &self.memory_limit, size)?,
        );
        default(
            &mut running.input_file,
            value("input-file", &self.input_file, parse_file_name)?,
        );
        default(
            &mut running.output_file,
            value("output-file", &self.output_file, parse_file_name)?,
        );
        default(
            &mut running.standard,
            value("std", &self.std, parse_standard)?,
        );
        let protocol = |name: &str| {
            <Protocol as clap::ValueEnum>::from_str(name, true)
                .map_err(|_| "expected testlib, kattis or simple".into())
        };
        default(
            &mut flags.validation.protocol,
            value("protocol", &self.protocol, protocol)?,
        );

        let folder = path.parent().unwrap_or(Path::new(""));
        let file = |name: &str| {
            Some(folder.join(name))
                .filter(|file| file.exists())
                .map(|file| file.display().to_string())
        };
        let program = |text: &Option<String>| {
            let text = text.as_ref()?;
            let words = hackwood_checker::split_command(text)
                .unwrap_or_default()
                .into_iter();
            let words = Vec::from_iter(
                words.map(|word| file(&word).filter(|_| word.contains('.')).unwrap_or(word)),
            );
            file(text).or_else(|| Some(hackwood_checker::join_command(&words)))
        };
        // Inputs come from one place, and outputs are judged in one way.
        if flags.format.spec.is_none() && flags.generator.is_none() {
            flags.generator = program(&self.generator);
        }
        if flags.checker.is_none() && !flags.comparison.is_given() {
            flags.checker = program(&self.checker);
            flags.comparison.tolerance = value("tolerance", &self.tolerance, parse_tolerance)?
                .filter(|_| self.checker.is_none());
        }
        default(
            &mut flags.format.spec,
            self.spec
                .as_ref()
                .map(|text| file(text).unwrap_or(text.clone())),
        );
        default(
            &mut flags.statement,
            self.statement.as_ref().map(|name| folder.join(name)),
        );
        default(&mut flags.reference, program(&self.reference));
        default(&mut flags.validation.validator, program(&self.validator));
        default(&mut flags.interactor, program(&self.interactor));
        flags.interactive_by = self.interactive.then(|| path.to_owned());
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
