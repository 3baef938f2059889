//! Saving failing inputs. Nothing is overwritten, and a failure is never lost for want of a place.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use hackwood_checker::Source;

use crate::judge::Caveats;
use crate::{Error, Input, Test, Tool, files};

/// Where failing inputs go unless a search says otherwise.
pub const FAILURES_DIR: &str = "hackwood-failures";

/// Saves an input in `folder`, under a name made of `stem` and its content, with its answer beside
/// it. If the user has edited a file of that name, the name gets a number.
pub fn save_input(
    folder: &Path,
    stem: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf, Error> {
    let stem = plain(stem);
    let name = format!(
        "{stem}-{}",
        &files::digest(&[input, answer.unwrap_or_default()])[..8]
    );
    let holds = |path: &Path, bytes: Option<&[u8]>| {
        path.symlink_metadata().is_err() || fs::read(path).ok().as_deref() == bytes
    };
    let mut path = folder.join(format!("{name}.in"));
    for number in 2.. {
        if holds(&path, Some(input)) && holds(&path.with_extension("ans"), answer) {
            break;
        }
        path = folder.join(format!("{name}-{number}.in"));
    }
    files::write_new(&path, input)?;
    if let Some(answer) = answer {
        files::write_new(&path.with_extension("ans"), answer)?;
    }
    Ok(path)
}

/// The start of a saved file's name.
fn plain(stem: &str) -> String {
    let keep = |letter: char| {
        if letter.is_alphanumeric() || letter == '-' {
            letter
        } else {
            '_'
        }
    };
    stem.chars().take(40).map(keep).collect()
}

/// The inputs that [`save_input`] has saved in `folder` for this solution.
pub fn saved_failures(folder: &Path, solution: &Tool) -> Vec<PathBuf> {
    let start = plain(&solution.stem()) + "-";
    let is_own = |path: &PathBuf| {
        let rest = path
            .file_name()?
            .to_str()?
            .strip_prefix(&start)?
            .strip_suffix(".in")?;
        let (hash, number) = rest.split_once('-').unwrap_or((rest, "1"));
        Some(
            hash.len() == 8
                && hash.bytes().all(|digit| digit.is_ascii_hexdigit())
                && number.parse::<u16>().is_ok(),
        )
    };
    let mut saved = files::children(folder).unwrap_or_default();
    saved.retain(|path| is_own(path) == Some(true));
    saved
}

/// The folder for failing inputs, and a second one for when that cannot be written.
pub(crate) struct Saver<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) cache: &'a Path,
}

impl Saver<'_> {
    /// The file, or an empty path if neither folder takes it.
    pub(crate) fn save(
        &self,
        stem: &str,
        input: &[u8],
        answer: Option<&[u8]>,
        caveats: &mut Caveats,
    ) -> PathBuf {
        save_input(self.folder, stem, input, answer).unwrap_or_else(|error| {
            let spare = save_input(
                &self.cache.join("failures").join(FAILURES_DIR),
                stem,
                input,
                answer,
            );
            caveats.warn(match spare {
                Ok(_) => format!("the input is saved in the cache, because this failed: {error}"),
                Err(_) => format!("the input could not be saved: {error}"),
            });
            spare.unwrap_or_default()
        })
    }
}

impl Tool {
    /// The start of the names of its saved failures.
    pub(crate) fn stem(&self) -> Cow<'_, str> {
        match &self.source {
            Source::File(path) | Source::Folder(path) => {
                path.file_stem().unwrap_or_default().to_string_lossy()
            }
            _ => "command".into(),
        }
    }
}

impl Test {
    /// Whether a search saved this input.
    pub(crate) fn is_saved_failure(&self) -> bool {
        matches!(&self.input, Input::File(path) if path.parent().is_some_and(|folder| folder.ends_with(FAILURES_DIR)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_file_is_kept_and_the_input_gets_another_name() {
        let folder = tempfile::tempdir().unwrap();
        let save = || save_input(folder.path(), "a", b"1\n", Some(b"2\n")).unwrap();
        let first = save();
        assert_eq!(save(), first);
        fs::write(first.with_extension("ans"), "mine").unwrap();
        let second = save();
        assert_eq!(fs::read(first.with_extension("ans")).unwrap(), b"mine");
        assert_eq!(fs::read(second.with_extension("ans")).unwrap(), b"2\n");
    }
}
