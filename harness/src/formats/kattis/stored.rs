//! The tests that are stored in `data/`.

use std::collections::BTreeMap;
use std::path::Path;

use super::missing::Missing;
use crate::formats::folder::{Folder, is_broken_link};
use crate::problem::TestFiles;
use crate::{Error, Input, Test, files};

/// The most that the `.files` of all tests may hold together, as they are kept in memory.
const MOST_FILE_BYTES: usize = 1 << 30;

/// What the tests in a folder of `data/` are for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Judging,
    InvalidInput,
    InvalidAnswer,
    InvalidOutput,
    ValidOutput,
    /// BAPCtools' own tools use them.
    Tooling,
}

impl Purpose {
    /// By the first part of the name. Drafts of the format had some folders in the plural.
    pub(super) fn of(name: &str) -> Option<Purpose> {
        Some(match name.split('/').next()? {
            "sample" | "secret" => Purpose::Judging,
            "invalid_input" | "invalid_inputs" => Purpose::InvalidInput,
            "invalid_answer" | "invalid_answers" => Purpose::InvalidAnswer,
            "invalid_output" | "invalid_outputs" => Purpose::InvalidOutput,
            "valid_output" | "valid_outputs" => Purpose::ValidOutput,
            "testing_tool_test" | "fuzz" => Purpose::Tooling,
            _ => return None,
        })
    }
}

#[derive(Default)]
pub(super) struct Stored {
    /// By name. Of their rules, only the files are set.
    pub(super) tests: BTreeMap<String, Test>,
    pub(super) missing: Missing,
    file_bytes: usize,
}

/// A link that leads nowhere. It stands for a file that was not made.
impl Stored {
    pub(super) fn read(folder: &Folder, unchecked: &mut Vec<String>) -> Result<Stored, Error> {
        let mut stored = Stored::default();
        for top in folder.list("data")? {
            let name = top.file_name().unwrap_or_default().to_string_lossy();
            match Purpose::of(&name) {
                Some(Purpose::Tooling) => {}
                Some(_) if is_broken_link(&top) => stored.missing.broken_links.push(name.into()),
                Some(_) => {
                    for file in folder.files_below(&top)? {
                        stored.add(folder, &file)?;
                    }
                }
                None if top.is_dir() || name.ends_with(".in") => unchecked.push(unused(&name)),
                None => {}
            }
        }
        Ok(stored)
    }

    fn add(&mut self, folder: &Folder, file: &Path) -> Result<(), Error> {
        let own = file
            .strip_prefix(folder.path().join("data"))
            .unwrap_or(file);
        let name = files::name(&own.with_extension(""));
        let mut parts = name.split('/');
        if parts.any(|part| part.ends_with(".files")) {
            return Ok(());
        }
        let ending = file.extension().unwrap_or_default().to_string_lossy();
        let answer = file.with_extension("ans");
        match (&*ending, name.rsplit_once('/')) {
            // With no ending, a link may stand for a whole group.
            ("in" | "ans" | "files" | "", _) if is_broken_link(file) => {
                self.missing.broken_links.push(files::name(own));
            }
            ("ans", _) if file.with_extension("in").symlink_metadata().is_err() => {
                self.missing.inputs.push(name);
            }
            ("yaml", Some((group, "testdata" | "test_group"))) if group.starts_with("secret/") => {
                self.missing.groups.push(group.to_owned());
            }
            ("in", _)
                if !is_broken_link(&answer) && !is_broken_link(&file.with_extension("files")) =>
            {
                let mut test = Test::new(name.clone(), Input::File(file.to_owned()));
                test.answer = answer.is_file().then_some(answer);
                test.rules.files = self.files_in(folder, &file.with_extension("files"))?;
                self.tests.insert(name, test);
            }
            _ => {}
        }
        Ok(())
    }

    fn files_in(&mut self, folder: &Folder, top: &Path) -> Result<TestFiles, Error> {
        if !top.is_dir() {
            return Ok(TestFiles::default());
        }
        let mut contents = Vec::new();
        for file in folder.files_below(top)? {
            let bytes = files::read_bytes(&file)?;
            self.file_bytes += bytes.len();
            if self.file_bytes > MOST_FILE_BYTES {
                let cause = "brings the tests' files to more than the limit of 1 GiB";
                return Err(Error::unusable(&file, cause));
            }
            contents.push((files::name(file.strip_prefix(top).unwrap_or(&file)), bytes));
        }
        Ok(TestFiles::new(contents))
    }
}

/// What to say of a folder of `data/` that has no [`Purpose`].
pub(super) fn unused(name: &str) -> String {
    format!("data/{name} is not used: tests belong in data/sample or data/secret")
}
