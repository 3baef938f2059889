//! Listing what folders hold, without hidden files.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::Error;

/// The most files and folders in a package, or in a folder of tests. Links can multiply them.
pub(crate) const MOST_ENTRIES: usize = 200_000;

/// Hidden files, and the folder that macOS adds to archives.
fn is_ignored(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" || name == "__pycache__"
}

/// What a folder holds that is not hidden, by name.
pub(crate) fn children(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::file(folder))? {
        let entry = entry.map_err(Error::file(folder))?;
        if !is_ignored(&entry.file_name()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Every file at or below `path` that is not hidden, by name. `admit` sees each entry before it
/// is entered. A broken link counts as a file.
pub(crate) fn walk(
    path: &Path,
    admit: &dyn Fn(&Path) -> Result<(), Error>,
) -> Result<Vec<PathBuf>, Error> {
    walk_without(path, &|_| false, admit)
}

/// [`walk`] without the files and folders for which `skips` holds.
pub(crate) fn walk_without(
    path: &Path,
    skips: &dyn Fn(&Path) -> bool,
    admit: &dyn Fn(&Path) -> Result<(), Error>,
) -> Result<Vec<PathBuf>, Error> {
    let is_left_out = |path: &Path| path.file_name().is_some_and(is_ignored) || skips(path);
    let entries = WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let shown = entries.filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry.path()));
    let mut found = Vec::new();
    for (count, entry) in shown.enumerate() {
        if count == MOST_ENTRIES {
            return Err(Error::unusable(
                path,
                format!("holds more than {MOST_ENTRIES} files and folders"),
            ));
        }
        let (entry, is_folder) = match entry {
            Ok(entry) => (entry.path().to_owned(), entry.file_type().is_dir()),
            // A link to a folder above holds nothing new.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path().unwrap_or(path).to_owned() {
                link if error.depth() > 0 && is_left_out(&link) => continue,
                link if link.is_symlink() && !link.exists() => (link, false),
                other => {
                    let cause = error
                        .into_io_error()
                        .unwrap_or(std::io::ErrorKind::Other.into());
                    return Err(Error::file(&other)(cause));
                }
            },
        };
        admit(&entry)?;
        if !is_folder {
            found.push(entry);
        }
    }
    Ok(found)
}
