//! Writing a package that stands alone: every test in place, and a validator that needs only Python.

use std::fs;
use std::path::{Path, PathBuf};

use hackwood_checker::{Machine, tidy};

use super::data::legacy_group_settings;
use super::{PLAN, SPEC_VALIDATOR, Settings, is_plain_name};
use crate::Package;
use crate::formats::folder::{self, Folder};
use crate::{Error, Event, FAILURES_DIR, Judge, Listener, Test, files, pool};

/// 2025-09 under the name that it had as a draft, which is the only one that problemtools knows.
const VERSION_LINE: &str = "problem_format_version: 2023-07-draft";

/// The only folders of submissions that problemtools takes.
const KNOWN_FOLDERS: &[&str] = &[
    "accepted",
    "partially_accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

impl Package {
    /// Writes a Kattis package into the new folder `out`, whole or not at all.
    /// Returns a sentence for each thing that is left out, or that Kattis's tools would object to.
    pub fn export(
        &self,
        machine: &Machine,
        out: &Path,
        jobs: usize,
        listener: Listener,
    ) -> Result<Vec<String>, Error> {
        if !self.is_native() {
            return Err(Error::Setup(format!(
                "{} has no problem.yaml: only Kattis packages are exported",
                self.problem.name
            )));
        }
        folder::require_vacant(out)?;
        let source = Folder::of(self)?;
        let is_legacy = Settings::read(&source)?.is_legacy();
        let mut originals = source.files_below(source.path())?;
        originals.extend(
            source
                .has(".timelimit")
                .then(|| source.resolve(".timelimit"))
                .transpose()?,
        );
        let is_unknown = |path: &Path| {
            let name = source.name_of(path);
            let folder = name
                .strip_prefix("submissions/")
                .and_then(|rest| rest.split_once('/'));
            folder.is_some_and(|(folder, _)| !KNOWN_FOLDERS.contains(&folder))
        };
        let left_out = originals.extract_if(.., |path| is_unknown(path));
        let mut remarks: Vec<_> = left_out
            .map(|path| {
                format!(
                    "{} is left out, as problemtools refuses its folder",
                    source.name_of(&path)
                )
            })
            .collect();
        folder::create_whole(out, |draft| {
            self.copy(&source, &originals, draft)?;
            files::write_whole(
                &draft.join("problem.yaml"),
                settings(&source, is_legacy)?.as_bytes(),
            )?;
            if let Some(spec) = &self.problem.spec {
                files::write_whole(&draft.join(SPEC_VALIDATOR), spec.to_validator().as_bytes())?;
            }
            listener(Event::Stage("building tests"));
            let judge = Judge::new(machine, self.problem.clone());
            pool::map(
                jobs,
                &self.tests,
                || judge.worker(),
                |worker, test| write_test(worker, test, draft),
            )
            .map(drop)
        })?;
        remarks.extend(self.objections(&source, &originals, out, is_legacy));
        Ok(remarks)
    }

    fn copy(&self, source: &Folder, originals: &[PathBuf], draft: &Path) -> Result<(), Error> {
        // problemtools takes each entry of this folder for a program of its own.
        let nest_checker = source.list("output_validator")?.len() > 1;
        for original in originals {
            let name = PathBuf::from(source.name_of(original));
            if name == Path::new(PLAN) || name.starts_with(FAILURES_DIR) {
                continue;
            }
            let copy = match name.strip_prefix("output_validator") {
                Ok(rest) if nest_checker => draft.join("output_validator/validator").join(rest),
                _ => draft.join(&name),
            };
            let parent = copy.parent().unwrap_or(draft);
            fs::create_dir_all(parent)
                .and_then(|()| fs::copy(original, &copy))
                .map_err(Error::file(original))?;
            if name.starts_with("data")
                && name.ends_with("test_group.yaml")
                && !source.has(name.with_file_name("testdata.yaml"))
            {
                let settings = legacy_group_settings(source, &name)?;
                if !settings.is_empty() {
                    files::write_whole(&parent.join("testdata.yaml"), settings.as_bytes())?;
                }
            }
        }
        Ok(())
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

/// problem.yaml as the setter wrote it, but for the version, and with a uuid.
fn settings(source: &Folder, is_legacy: bool) -> Result<String, Error> {
    let original = source.text("problem.yaml")?.unwrap_or_default();
    let has_key = |line: &str, key: &str| {
        line.split_once(':')
            .is_some_and(|(own, _)| own.trim_end() == key)
    };
    let renamed = |line| !is_legacy && has_key(line, "problem_format_version");
    let mut lines: Vec<_> = original
        .lines()
        .map(|line| if renamed(line) { VERSION_LINE } else { line })
        .collect();
    let uuid = format!("uuid: {}", uuid::Uuid::new_v4());
    if !original.contains("uuid") && !original.trim_start().starts_with('{') {
        lines.push(&uuid);
    }
    Ok(lines.join("\n") + "\n")
}

fn write_test(worker: &mut crate::judge::Worker, test: &Test, draft: &Path) -> Result<(), Error> {
    if hackwood_checker::interrupted() {
        return Err(Error::Interrupted);
    }
    let mut input = worker.load_input(test)?;
    if let Some(fault) = worker.judge.check_spec(&input) {
        input = tidy(input);
        if worker.judge.check_spec(&input).is_some() {
            return Err(Error::IllegalTest {
                test: test.name.clone(),
                cause: fault,
            });
        }
    }
    let lacks = || Error::NoAnswer {
        test: test.name.clone(),
        advice: "there is no accepted submission to give one",
    };
    let answer = worker.load_answer(test, &input)?.ok_or_else(lacks)?;
    files::write_whole(&draft.join(format!("data/{}.in", test.name)), &input)?;
    files::write_whole(&draft.join(format!("data/{}.ans", test.name)), &answer)
}
