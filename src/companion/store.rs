//! Saves a problem's samples and settings, without replacing any file.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};
use hackwood_harness::files;

use super::Task;
use crate::settings::{SETTINGS_FILE, TEST_FOLDER};

const MOST_SAMPLES: usize = 1_000;
/// How many folders of one name, as `a`, `a-2`, `a-3`, are tried.
const MOST_NAMESAKES: usize = 100;

/// A lone problem goes into the current folder unless that holds another. Any other goes into a
/// folder named for it. Returns the folder.
pub(crate) fn store(task: &Task) -> Result<PathBuf> {
    let files = files_of(task)?;
    let name = task.folder_name();
    let here = (!task.is_of_a_contest()).then(|| ".".to_owned());
    let numbered = (2..=MOST_NAMESAKES).map(|number| format!("{name}-{number}"));
    let mut folders = here
        .into_iter()
        .chain([name.clone()])
        .chain(numbered)
        .map(PathBuf::from);
    let folder = (folders.find(|folder| has_room(folder, &files)))
        .with_context(|| format!("{name} and the folders numbered after it hold other files"))?;
    for (path, text) in &files {
        files::write_new(&folder.join(path), text.as_bytes())?;
    }
    Ok(folder)
}

/// The settings come first, so that samples are never there without their limits.
fn files_of(task: &Task) -> Result<Vec<(PathBuf, String)>> {
    if task.samples().len() > MOST_SAMPLES {
        bail!("it has more than {MOST_SAMPLES} samples");
    }
    let settings = task.settings();
    settings.fill(Path::new(SETTINGS_FILE), &mut Default::default())?;
    let mut files = vec![(SETTINGS_FILE.into(), toml::to_string(&settings)?)];
    for (number, sample) in (1..).zip(task.samples()) {
        let path = |ending| Path::new(TEST_FOLDER).join(format!("sample-{number}.{ending}"));
        files.push((path("in"), sample.input.clone()));
        files.push((path("out"), sample.output.clone()));
    }
    Ok(files)
}

/// Whether each file is absent or the same already, with no link that could lead elsewhere.
fn has_room(folder: &Path, files: &[(PathBuf, String)]) -> bool {
    let absent_or = |path: &Path, fits: &dyn Fn(fs::Metadata) -> bool| {
        fs::symlink_metadata(path).map_or_else(|error| error.kind() == ErrorKind::NotFound, fits)
    };
    let tests = folder.join(TEST_FOLDER);
    let is_same = |(name, text): &(PathBuf, String)| {
        let path = folder.join(name);
        absent_or(&path, &|found| {
            found.is_file() && files::read_bytes(&path).is_ok_and(|old| old == text.as_bytes())
        })
    };
    // Tests that were there before the settings may be another problem's, and would fail this one.
    let has_strangers = !folder.join(SETTINGS_FILE).exists()
        && fs::read_dir(&tests).is_ok_and(|mut entries| entries.next().is_some());
    [folder, &tests]
        .iter()
        .all(|path| absent_or(path, &|found| found.is_dir()))
        && !has_strangers
        && files.iter().all(is_same)
}
