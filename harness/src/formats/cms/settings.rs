//! The keys of `task.yaml` that decide how a solution is judged.

use std::path::Path;
use std::time::Duration;

use hackwood_checker::ByteSize;
use serde::Deserialize;
use serde_json::Value;

use crate::formats::folder::Folder;
use crate::{Error, Package};

const FILE: &str = "task.yaml";
/// Where this exists, task-maker writes `task.yaml` from it.
const ORIGINAL: &str = "task.yaml.orig";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    #[serde(alias = "nome_breve")]
    pub(super) name: Option<String>,
    #[serde(alias = "timeout")]
    time_limit: Option<f64>,
    #[serde(alias = "memlimit")]
    memory_limit: Option<f64>,
    infile: Option<String>,
    outfile: Option<String>,
    output_only: bool,
    output_only_testcases: Option<Value>,
    pub(super) score_type: Option<String>,
    pub(super) score_type_parameters: Option<Value>,
    pub(super) total_value: Option<f64>,
    /// Whether these come from `task.yaml.orig`, which has other defaults.
    #[serde(skip)]
    pub(super) is_original: bool,
}

impl Settings {
    pub(super) fn read(folder: &Folder) -> Result<Settings, Error> {
        let is_original = folder.has(ORIGINAL);
        let file = if is_original { ORIGINAL } else { FILE };
        let text = folder.text(file)?.unwrap_or_default();
        let settings: Option<Settings> = serde_saphyr::from_str(&text)
            .map_err(|cause| folder.mistake(file, cause.without_snippet()))?;
        Ok(Settings {
            is_original,
            ..settings.unwrap_or_default()
        })
    }

    /// Whether solutions use `input.txt` and `output.txt` only because no key says otherwise.
    pub(super) fn implies_files(&self) -> bool {
        !self.is_original && self.infile.is_none() && self.outfile.is_none()
    }

    pub(super) fn apply(&self, folder: &Folder, package: &mut Package) -> Result<(), Error> {
        let file = if self.is_original { ORIGINAL } else { FILE };
        let mistake = |cause: &str| Err(folder.mistake(file, cause));
        package.time_step = Duration::from_secs(1);
        let problem = &mut package.problem;
        if let Some(seconds) = self.time_limit {
            if !(0.001..=3600.0).contains(&seconds) {
                return mistake("the time limit must be from 0.001 to 3600 seconds");
            }
            problem.limits.time = Duration::from_secs_f64(seconds);
            package.time_limit_stated = true;
        }
        // With no limit stated, a solution may use any amount.
        let mebibytes = self.memory_limit.unwrap_or(2048.0);
        if !(1.0..=1e6).contains(&mebibytes) {
            return mistake("the memory limit must be from 1 to 1000000 MiB");
        }
        problem.limits.memory = ByteSize::mib(mebibytes as u64);
        problem.limits.output = ByteSize::mib(512);
        for (stated, usual, place) in [
            (&self.infile, "input.txt", &mut problem.input_file),
            (&self.outfile, "output.txt", &mut problem.output_file),
        ] {
            let name = stated
                .as_deref()
                .unwrap_or(if self.is_original { "" } else { usual });
            if !name.is_empty() && Path::new(name).file_name() != Some(name.as_ref()) {
                return mistake("infile and outfile must be plain file names, or empty");
            }
            *place = (!name.is_empty()).then(|| name.into());
        }
        if self.output_only
            || self
                .output_only_testcases
                .as_ref()
                .is_some_and(|it| it != "")
        {
            package.unjudgeable = Some("output-only tasks are not supported".into());
        }
        Ok(())
    }
}
