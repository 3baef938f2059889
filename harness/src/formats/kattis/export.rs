//! Writing a package that stands alone: every test in place, and a validator that needs only Python.
//!
//! The target is problemtools. It reads the settings of tests only from `testdata.yaml`, so they are
//! repeated there. The files of the 2025-09 format stay for other tools.

mod checker;
mod data;
mod flags;
mod points;
mod submissions;
mod validator;
mod yaml;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hackwood_checker::Machine;

use self::flags::Flags;
use self::yaml::{Map, TestData};
use super::{PLAN, SPEC_VALIDATOR, Settings, is_plain_name};
use crate::formats::folder::{self, Folder, is_broken_link};
use crate::problem::groups::is_within;
use crate::{Error, Event, FAILURES_DIR, Judge, Listener, Package, files};

/// 2025-09 under the name that it had as a draft, which is the only one that problemtools knows.
const DRAFT_VERSION: &str = "2023-07-draft";

/// The folders whose programs may name constants, which problemtools does not fill in.
const PROGRAMS: &[&str] = &[
    "input_validators",
    "output_validator",
    "submissions",
    "include",
];

/// What only running the submissions shows.
#[derive(Default)]
pub(crate) struct Measured {
    /// The inferred limit, if the package states none.
    pub(crate) time_limit: Option<Duration>,
    /// The names of the submissions that earn points.
    pub(crate) earners: HashSet<String>,
}

/// An export on its way.
struct Export<'a> {
    package: &'a Package,
    source: &'a Folder,
    settings: &'a Settings,
    judge: &'a Judge,
    /// The new package's folder.
    draft: &'a Path,
    /// For each of the package's tests.
    flags: Vec<Flags>,
    /// The new names of the tests that get a folder of their own.
    moved: BTreeMap<String, String>,
    testdata: TestData,
    remarks: Vec<String>,
}

impl Package {
    /// An error if the package cannot be exported to `out`.
    pub(crate) fn check_export(&self, out: &Path) -> Result<(), Error> {
        if !self.is_native() {
            return Err(Error::Setup(format!(
                "{} has no problem.yaml: only Kattis packages are exported",
                self.problem.name
            )));
        }
        folder::require_vacant(out)
    }

    /// Writes the new folder `out`, whole or not at all, and returns the warnings.
    pub(crate) fn write_kattis(
        &self,
        machine: &Machine,
        out: &Path,
        measured: &Measured,
        jobs: usize,
        listener: Listener,
    ) -> Result<Vec<String>, Error> {
        let source = Folder::of(self)?;
        let settings = Settings::read(&source)?;
        let mut originals = source.files_below(source.path())?;
        if source.has(".timelimit") {
            originals.push(source.resolve(".timelimit")?);
        }
        let judge = Judge::new(machine, self.problem.clone());
        let mut remarks = Vec::new();
        folder::create_whole(out, |draft| {
            let mut export = Export {
                package: self,
                source: &source,
                settings: &settings,
                judge: &judge,
                draft,
                flags: Vec::new(),
                moved: BTreeMap::new(),
                testdata: TestData::read(&source, &settings, &self.tests)?,
                remarks: Vec::new(),
            };
            listener(Event::Stage("building tests"));
            export.write(&originals, measured, jobs)?;
            remarks = export.remarks;
            Ok(())
        })?;
        remarks.extend(self.objections(&source, &originals, out, settings.is_legacy()));
        Ok(remarks)
    }

    fn objections(
        &self,
        source: &Folder,
        originals: &[PathBuf],
        out: &Path,
        is_legacy: bool,
    ) -> Vec<String> {
        let mut objections = Vec::new();
        let short_name = out.file_name().unwrap_or_default().as_encoded_bytes();
        if !short_name
            .iter()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        {
            objections.push(format!(
                "{}: Kattis takes only a-z and 0-9 in the folder's name",
                out.display()
            ));
        }
        let statements = if !is_legacy {
            "statement"
        } else {
            "problem_statement"
        };
        if !source.has(statements) {
            objections.push(format!("there is no statement in {statements}/"));
        } else if super::starter::has_stale_statement(source) {
            objections.push("the statement is still the example that `hackwood new` wrote".into());
        }
        if self.problem.spec.is_none()
            && self.problem.validators.is_empty()
            && !self.lacks_a_validator
        {
            objections.push(
                "there is no input validator, and no generators/input.spec to write one from"
                    .into(),
            );
        }
        for name in originals.iter().map(|path| source.name_of(path)) {
            if name != ".timelimit" && !name.split('/').all(is_plain_name) {
                objections.push(format!(
                    "{name}: Kattis takes only letters, digits, `_`, `-` and `.` in a file's name"
                ));
            }
        }
        objections
    }
}

impl Export<'_> {
    fn write(
        &mut self,
        originals: &[PathBuf],
        measured: &Measured,
        jobs: usize,
    ) -> Result<(), Error> {
        self.find_flags();
        let submissions = self.place_submissions(measured);
        let checker = self.place_checker()?;
        let markers = self.write_validator()?;
        self.place_flags();
        for original in originals {
            let name = self.source.name_of(original);
            if is_broken_link(original) {
                self.remark(format!("{name} is left out, as it links to nothing"));
            } else if let Some(copy) = self.place_file(&name, &submissions, &checker) {
                self.copy(original, &copy)?;
            }
        }
        self.write_problem_settings(measured)?;
        self.write_expectations(&submissions)?;
        self.write_markers(&markers)?;
        self.write_points()?;
        self.testdata.write(self.draft)?;
        self.write_tests(jobs)
    }

    fn remark(&mut self, text: String) {
        if !self.remarks.contains(&text) {
            self.remarks.push(text);
        }
    }

    /// A file's name in the new package, unless it is left out.
    fn place_file(
        &mut self,
        name: &str,
        submissions: &submissions::Places,
        checker: &checker::Place,
    ) -> Option<String> {
        let is_written = name == SPEC_VALIDATOR && self.package.problem.spec.is_some();
        if is_written || name == PLAN || is_within(name, FAILURES_DIR) {
            return None;
        }
        match name.split_once('/') {
            _ if is_within(name, &checker.from) => {
                Some(format!("{}{}", checker.to, &name[checker.from.len()..]))
            }
            Some(("submissions", rest)) => {
                Some(format!("submissions/{}", submissions.of_file(rest)?))
            }
            Some(("data", rest)) => Some(format!("data/{}", self.place_data(rest)?)),
            _ => Some(name.into()),
        }
    }

    fn copy(&self, original: &Path, name: &str) -> Result<(), Error> {
        let copy = self.draft.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(self.draft))
            .and_then(|()| fs::copy(original, &copy))
            .map_err(Error::file(original))?;
        let constants = &self.settings.constants;
        if !constants.is_empty()
            && PROGRAMS.iter().any(|folder| is_within(name, folder))
            && let Ok(text) = String::from_utf8(files::read_bytes(original)?)
        {
            files::write_whole(&copy, constants.fill(&text).as_bytes())?;
        }
        Ok(())
    }

    /// problem.yaml as the setter wrote it, but for the version, and with a uuid and a time limit.
    fn write_problem_settings(&self, measured: &Measured) -> Result<(), Error> {
        let file = super::settings::FILE;
        let text = self.source.text(file)?.unwrap_or_default();
        let keys = yaml::read(self.source, self.settings, file)?;
        let limits = keys.get("limits").and_then(|limits| limits.as_object());
        let mut limits = limits.cloned().unwrap_or_default();
        let stated = self
            .package
            .time_limit_stated
            .then_some(self.package.problem.limits.time);
        let mut changes = Map::new();
        if !keys.contains_key("uuid") {
            changes.insert("uuid".into(), uuid::Uuid::new_v4().to_string().into());
        }
        if !self.settings.is_legacy() {
            changes.insert("problem_format_version".into(), DRAFT_VERSION.into());
            if let Some(limit) = measured.time_limit.or(stated)
                && !limits.contains_key("time_limit")
            {
                limits.insert("time_limit".into(), yaml::number(limit.as_secs_f64()));
                changes.insert("limits".into(), limits.into());
            }
        } else if let Some(limit) = measured.time_limit {
            // The legacy format has no key for it, and DOMjudge reads this file.
            let seconds = format!("{}\n", limit.as_secs_f64());
            files::write_whole(&self.draft.join(".timelimit"), seconds.as_bytes())?;
        }
        let text = yaml::edit(&text, keys, changes);
        files::write_whole(&self.draft.join(file), text.as_bytes())
    }
}
