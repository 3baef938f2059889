//! A package's folder. A package may come from a stranger, so every path that it names is checked
//! to stay inside, links included.

use std::fs;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, files};

/// The most files and folders in a package, or in a folder of tests. Links can multiply them.
pub(super) const MOST_ENTRIES: usize = 200_000;

/// The largest file that describes a package.
const LARGEST_SETTINGS: u64 = 16 << 20;

pub(super) struct Folder {
    path: PathBuf,
    real: PathBuf,
}

impl Folder {
    pub(super) fn open(path: &Path) -> Result<Folder, Error> {
        Ok(Folder {
            path: path.to_owned(),
            real: fs::canonicalize(path).map_err(Error::file(path))?,
        })
    }

    /// As the user gave it.
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// With links resolved.
    pub(super) fn real(&self) -> &Path {
        &self.real
    }

    /// Whether anything has this name, even a broken link.
    pub(super) fn has(&self, name: impl AsRef<Path>) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    /// What the package calls a path that lies in it.
    pub(super) fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.path)
            .unwrap_or(path)
            .to_string_lossy()
            .into_owned()
    }

    /// The path of a file or folder that the package names.
    pub(super) fn resolve(&self, name: impl AsRef<Path>) -> Result<PathBuf, Error> {
        let name = name.as_ref();
        if !is_downward(name) {
            let (path, name) = (self.path.display(), name.display());
            return Err(Error::Setup(format!(
                "{path}: the path {name} leads outside the package"
            )));
        }
        let path = self.path.join(name);
        self.admit(&path)?;
        Ok(path)
    }

    /// Refuses a link to the outside, and a pipe or device, on which a read might never end.
    pub(super) fn admit(&self, path: &Path) -> Result<(), Error> {
        let real = fs::canonicalize(path).map_err(Error::file(path))?;
        let fault = if !real.starts_with(&self.real) {
            "links to a place outside the package; put a copy there instead"
        } else if !real.is_file() && !real.is_dir() {
            "is neither a file nor a folder"
        } else {
            return Ok(());
        };
        Err(Error::Setup(format!("{} {fault}", path.display())))
    }

    /// What a folder of the package holds, by name; nothing if there is no such folder.
    pub(super) fn list(&self, name: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        if self.has(&name) {
            children(&self.resolve(name)?)
        } else {
            Ok(Vec::new())
        }
    }

    /// Every file at or below `path`, admitted, by name.
    pub(super) fn files_below(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        walk(path, &|entry| self.admit(entry))
    }

    /// The text of a file of settings, if the package has it.
    pub(super) fn text(&self, name: impl AsRef<Path>) -> Result<Option<String>, Error> {
        if !self.has(&name) {
            return Ok(None);
        }
        let path = self.resolve(name)?;
        if fs::metadata(&path).map_err(Error::file(&path))?.len() > LARGEST_SETTINGS {
            return Err(Error::Setup(format!(
                "{} is larger than the limit of 16 MiB",
                path.display()
            )));
        }
        Ok(Some(
            String::from_utf8_lossy(&files::read_text(&path)?).replace('\r', "\n"),
        ))
    }

    /// A mistake in one of the package's files.
    pub(super) fn mistake(&self, name: impl AsRef<Path>, cause: impl std::fmt::Display) -> Error {
        Error::Setup(format!("{}: {cause}", self.path.join(name).display()))
    }
}

/// Whether a path names something below the folder that it is joined to.
pub(super) fn is_downward(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Hidden files, and the folder that macOS adds to archives.
fn is_ignored(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX" || name == "__pycache__"
}

/// What a folder holds that is not hidden, by name.
pub(super) fn children(folder: &Path) -> Result<Vec<PathBuf>, Error> {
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
    let entries = WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let shown = entries.filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.file_name()));
    let mut found = Vec::new();
    for (count, entry) in shown.enumerate() {
        if count == MOST_ENTRIES {
            let path = path.display();
            return Err(Error::Setup(format!(
                "{path} holds more than {MOST_ENTRIES} files and folders"
            )));
        }
        let (entry, is_folder) = match entry {
            Ok(entry) => (entry.path().to_owned(), entry.file_type().is_dir()),
            // A link to a folder above holds nothing new.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path().unwrap_or(path).to_owned() {
                link if link.file_name().is_some_and(is_ignored) && error.depth() > 0 => continue,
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

/// Creates the folder `path` with what `fill` puts there, whole or not at all. It may exist
/// already only if it is empty.
pub(super) fn create_whole(
    path: &Path,
    fill: impl FnOnce(&Path) -> Result<(), Error>,
) -> Result<(), Error> {
    let absolute = std::path::absolute(path).map_err(Error::file(path))?;
    let parent = absolute.parent().unwrap_or(&absolute);
    fs::create_dir_all(parent).map_err(Error::file(parent))?;
    let holder = tempfile::tempdir_in(parent).map_err(Error::file(parent))?;
    // A temporary folder is private, while one made inside it has the usual permissions.
    let draft = holder.path().join("draft");
    fs::create_dir(&draft).map_err(Error::file(path))?;
    fill(&draft)?;
    fs::rename(&draft, &absolute).map_err(Error::file(path))
}

/// The cache's folder for `key`, which `fill` makes if no process has yet.
pub(super) fn cached(
    machine: &hackwood_checker::Machine,
    key: &str,
    fill: impl FnOnce(&Path) -> Result<(), Error>,
) -> Result<PathBuf, Error> {
    let path = machine.cache_dir().join("packages").join(key);
    if !path.is_dir()
        && let Err(error) = create_whole(&path, fill)
        && !path.is_dir()
    {
        return Err(error);
    }
    Ok(path)
}

/// Refuses a path at which a new package would take the place of anything.
pub(super) fn require_vacant(path: &Path) -> Result<(), Error> {
    let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
    if is_empty || path.symlink_metadata().is_err() {
        return Ok(());
    }
    Err(Error::Setup(format!(
        "{} already exists, and nothing is overwritten: name a new folder",
        path.display()
    )))
}
