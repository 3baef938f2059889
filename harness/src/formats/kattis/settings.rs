//! `problem.yaml`, in both versions of the format.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use hackwood_checker::{ByteSize, JudgeRules};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::constants::Constants;
use crate::Error;
use crate::Package;
use crate::formats::folder::Folder;
use crate::problem::Margins;

pub(super) const FILE: &str = "problem.yaml";

/// Keys that do not affect a verdict.
const DESCRIPTIVE: &[&str] = &[
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "verified",
    "comment",
    "visualizer_time",
    "languages",
];

/// The keys of a map that its struct has no field for.
pub(super) type OtherKeys = BTreeMap<String, IgnoredAny>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Words>,
    validation: Option<Words>,
    pub(super) validator_flags: Option<Words>,
    /// BAPCtools' key.
    ans_is_output: Option<bool>,
    limits: Option<Limits>,
    grading: serde_json::Value,
    scoring: serde_json::Value,
    allow_file_writing: Option<serde_json::Value>,
    pub(super) constants: Constants,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    time_multipliers: Multipliers,
    validation_passes: Option<u32>,
    memory: Option<f64>,
    output: Option<f64>,
    code: Option<f64>,
    compilation_time: Option<f64>,
    compilation_memory: Option<f64>,
    validation_time: Option<f64>,
    validation_memory: Option<f64>,
    validation_output: Option<f64>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

/// Words, which the legacy format gives in one string and the later one in a list.
#[derive(Clone, Default)]
pub(super) struct Words(pub(super) Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Words, D::Error> {
        Words::from_value(serde_json::Value::deserialize(deserializer)?)
            .map_err(serde::de::Error::custom)
    }
}

impl Words {
    pub(super) fn from_value(value: serde_json::Value) -> Result<Words, &'static str> {
        let words = match &value {
            serde_json::Value::Array(items) => items.iter().map(scalar).collect(),
            other => scalar(other).map(|text| text.split_whitespace().map(String::from).collect()),
        };
        words
            .map(Words)
            .ok_or("expected a string or a list of strings")
    }
}

/// The text of a string, number or truth value.
pub(super) fn scalar(value: &serde_json::Value) -> Option<String> {
    match value {
        serde_json::Value::String(text) => Some(text.clone()),
        serde_json::Value::Number(_) | serde_json::Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A YAML file of the package; one that is absent or holds only comments gives the default.
pub(super) fn read_yaml<T: DeserializeOwned + Default>(
    folder: &Folder,
    name: &Path,
    constants: &Constants,
) -> Result<T, Error> {
    let text = constants.fill(&folder.text(name)?.unwrap_or_default());
    let options = serde_saphyr::options! { strict_booleans: true };
    let parsed: Result<Option<T>, _> = serde_saphyr::from_str_with_options(&text, options);
    let mistake = |cause: serde_saphyr::Error| {
        let line = cause
            .location()
            .and_then(|place| text.lines().nth((place.line() as usize).checked_sub(1)?));
        let quoted = line.map(|line| format!(": `{:.80}`", line.escape_debug().to_string()));
        folder.mistake(
            name,
            format!("{}{}", cause.without_snippet(), quoted.unwrap_or_default()),
        )
    };
    Ok(parsed.map_err(mistake)?.unwrap_or_default())
}

/// Lists the unknown keys, since one may be a typing mistake.
pub(super) fn note_unknown(
    file: &str,
    keys: &OtherKeys,
    known: &[&str],
    unchecked: &mut Vec<String>,
) {
    for key in keys.keys().filter(|key| !known.contains(&key.as_str())) {
        unchecked.push(format!(
            "{file}: the key `{key}` is unknown, and has no effect"
        ));
    }
}

impl Settings {
    pub(super) fn read(folder: &Folder) -> Result<Settings, Error> {
        read_yaml(folder, Path::new(FILE), &Constants::default())
    }

    pub(super) fn is_legacy(&self) -> bool {
        self.problem_format_version
            .as_ref()
            .is_none_or(|version| version.starts_with("legacy"))
    }

    /// Whether `type` or `validation` has this word.
    pub(super) fn is(&self, word: &str) -> bool {
        self.words().any(|own| own == word)
    }

    /// Whether a lower score is the better one.
    pub(super) fn minimizes(&self) -> bool {
        [&self.grading, &self.scoring]
            .iter()
            .any(|map| map["objective"] == "min")
    }

    fn passes(&self, folder: &Folder) -> Result<u32, Error> {
        match self.limits.as_ref().and_then(|own| own.validation_passes) {
            None => Ok(2),
            Some(passes @ 1..=100_000) => Ok(passes),
            Some(other) => {
                let cause = format!("validation_passes must be from 1 to 100000, and is {other}");
                Err(folder.mistake(FILE, cause))
            }
        }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.kind
            .iter()
            .chain(&self.validation)
            .flat_map(|words| &words.0)
            .map(String::as_str)
    }

    /// The limits of a submission that are not those of a run's time, memory and output.
    pub(super) fn limit_solutions(
        &self,
        folder: &Folder,
        rules: &mut JudgeRules,
    ) -> Result<(), Error> {
        // The legacy format says nothing of standard error and of files.
        let may_write = self.allow_file_writing.as_ref().and_then(scalar);
        let may_write =
            may_write.is_some_and(|word| ["true", "yes", "on"].contains(&&*word.to_lowercase()));
        rules.counts_all_output = !self.is_legacy();
        rules.read_only = !self.is_legacy() && !may_write;
        if let Some(limits) = &self.limits {
            rules.compile_time = seconds(
                folder,
                "compilation_time",
                limits.compilation_time.unwrap_or(60.0),
            )?;
            rules.compile_memory = size(
                folder,
                "compilation_memory",
                limits.compilation_memory.unwrap_or(2048.0),
            )?;
        }
        Ok(())
    }

    /// The most that a submission's files may take.
    pub(super) fn code_limit(&self) -> ByteSize {
        let kib = self.limits.as_ref().and_then(|limits| limits.code);
        ByteSize((kib.unwrap_or(128.0) * 1024.0) as u64)
    }

    pub(super) fn apply(&self, folder: &Folder, package: &mut Package) -> Result<(), Error> {
        match self.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc" | "2025-09" | "2023-07-draft" | "2023-07") => {}
            Some(other) => {
                let cause = format!(
                    "problem_format_version `{other}` is unknown; legacy and 2025-09 are supported"
                );
                return Err(folder.mistake(FILE, cause));
            }
        }
        package.answers_are_hints = self.ans_is_output == Some(false);
        for word in self.words() {
            match word {
                "pass-fail" | "default" | "custom" | "interactive" | "scoring" | "score" => {}
                "multi-pass" => package.problem.passes = Some(self.passes(folder)?),
                "submit-answer" => {
                    package.unjudgeable = Some(format!("{word} problems are not supported"))
                }
                _ => {
                    return Err(folder.mistake(
                        FILE,
                        format!("`{word}` is not a type of problem or of validation"),
                    ));
                }
            }
        }
        note_unknown(FILE, &self.other, DESCRIPTIVE, &mut package.unchecked);
        self.limits
            .as_ref()
            .unwrap_or(&Limits::default())
            .apply(folder, self.is_legacy(), package)
    }
}

impl Limits {
    fn apply(&self, folder: &Folder, is_legacy: bool, package: &mut Package) -> Result<(), Error> {
        note_unknown(FILE, &self.other, DESCRIPTIVE, &mut package.unchecked);
        let within = |key, value, least, most| within(folder, key, value, least, most);
        let seconds = |key, value| seconds(folder, key, value);
        let size = |key, mib| size(folder, key, mib);

        package.problem.checker_limits = Some(hackwood_checker::Limits {
            time: seconds("validation_time", self.validation_time.unwrap_or(60.0))?,
            memory: size(
                "validation_memory",
                self.validation_memory.unwrap_or(2048.0),
            )?,
            output: size("validation_output", self.validation_output.unwrap_or(8.0))?,
        });
        let limits = &mut package.problem.limits;
        limits.memory = size("memory limit in MiB", self.memory.unwrap_or(2048.0))?;
        limits.output = size("output limit in MiB", self.output.unwrap_or(8.0))?;
        if let Some(limit) = self
            .time_limit
            .map_or_else(|| domjudge_time_limit(folder), |own| Ok(Some(own)))?
        {
            limits.time = seconds("time limit in seconds", limit)?;
            package.time_limit_stated = true;
        }
        package.time_step = seconds("time_resolution", self.time_resolution.unwrap_or(1.0))?;

        let usual = match is_legacy {
            true => Margins {
                fast: 5.0,
                slow: 2.0,
            },
            false => Margins::default(),
        };
        let fast = self
            .time_multipliers
            .ac_to_time_limit
            .or(self.time_multiplier);
        let slow = self
            .time_multipliers
            .time_limit_to_tle
            .or(self.time_safety_margin);
        package.margins = Margins {
            fast: within("time multiplier", fast.unwrap_or(usual.fast), 1.0, 100.0)?,
            slow: within("time multiplier", slow.unwrap_or(usual.slow), 1.0, 100.0)?,
        };
        Ok(())
    }
}

fn within(folder: &Folder, key: &str, value: f64, least: f64, most: f64) -> Result<f64, Error> {
    let legal = (least..=most).contains(&value).then_some(value);
    legal.ok_or_else(|| {
        folder.mistake(
            FILE,
            format!("the {key} must be from {least} to {most}, and is {value}"),
        )
    })
}

fn seconds(folder: &Folder, key: &str, value: f64) -> Result<Duration, Error> {
    within(folder, key, value, 0.001, 3600.0).map(Duration::from_secs_f64)
}

fn size(folder: &Folder, key: &str, mib: f64) -> Result<ByteSize, Error> {
    within(folder, key, mib, 1.0, 1_048_576.0).map(|mib| ByteSize::mib(mib as u64))
}

/// The legacy format has no key for the time limit, so DOMjudge keeps it in one of two files.
fn domjudge_time_limit(folder: &Folder) -> Result<Option<f64>, Error> {
    const INI: &str = "domjudge-problem.ini";
    let ini = folder.text(INI)?.unwrap_or_default();
    let mut pairs = ini.lines().filter_map(|line| line.split_once('='));
    let (file, text) = match (
        folder.text(".timelimit")?,
        pairs.find(|(key, _)| key.trim() == "timelimit"),
    ) {
        (Some(text), _) => (".timelimit", text),
        (None, Some((_, text))) => (INI, text.to_owned()),
        (None, None) => return Ok(None),
    };
    let seconds = text.trim().trim_matches(['\'', '"']).parse();
    seconds
        .map(Some)
        .map_err(|_| folder.mistake(file, "the time limit must be a number of seconds"))
}
