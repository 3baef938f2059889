//! A package's folder. A package may come from a stranger, so every path that it names is checked
//! to stay inside, and every link to stay inside its contest's folder.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use super::contest;
use crate::files::{self, children, walk_without};
use crate::pool::locked;
use crate::{Error, Package};

/// The largest file that describes a package.
const LARGEST_SETTINGS: u64 = 16 << 20;

pub(super) struct Folder {
    path: PathBuf,
    real: PathBuf,
    /// The real folder within which links may lead.
    contest: PathBuf,
    /// Whether the format treats a file or folder of this name as absent.
    ignores: fn(&OsStr) -> bool,
    /// What listings have left out for that reason.
    ignored: Mutex<BTreeSet<PathBuf>>,
}

impl Folder {
    /// `given` is the folder in which the user had packages looked for, if there is one.
    pub(super) fn open(path: &Path, given: Option<&Path>) -> Result<Folder, Error> {
        let real = dunce::canonicalize(path).map_err(Error::file(path))?;
        let given = given.and_then(|given| dunce::canonicalize(given).ok());
        Ok(Folder {
            path: path.to_owned(),
            contest: contest::folder_of(&real, given.as_deref()),
            real,
            ignores: |_| false,
            ignored: Mutex::default(),
        })
    }

    /// The folder from which a package was read.
    pub(super) fn of(package: &Package) -> Result<Folder, Error> {
        Folder::open(&package.root, Some(&package.contest))
    }

    /// The same folder, whose listings leave out the names for which `ignores` holds.
    pub(super) fn ignoring(&self, ignores: fn(&OsStr) -> bool) -> Folder {
        Folder {
            path: self.path.clone(),
            real: self.real.clone(),
            contest: self.contest.clone(),
            ignores,
            ignored: Mutex::default(),
        }
    }

    /// What listings have left out so far, by name.
    pub(super) fn ignored(&self) -> Vec<PathBuf> {
        locked(&self.ignored).iter().cloned().collect()
    }

    fn skips(&self, path: &Path) -> bool {
        let is_ignored = path.file_name().is_some_and(self.ignores);
        locked(&self.ignored).extend(is_ignored.then(|| path.to_owned()));
        is_ignored
    }

    /// The folder within which links may lead, with links resolved.
    pub(super) fn contest(&self) -> &Path {
        &self.contest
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
        files::name(path.strip_prefix(&self.path).unwrap_or(path))
    }

    /// The path of a file or folder that the package names.
    pub(super) fn resolve(&self, name: impl AsRef<Path>) -> Result<PathBuf, Error> {
        let name = name.as_ref();
        if !is_downward(name) {
            let name = name.display();
            return Err(Error::malformed(
                &self.path,
                format!("the path {name} leads outside the package"),
            ));
        }
        let path = self.path.join(name);
        self.admit(&path)?;
        Ok(path)
    }

    /// Refuses a link to the outside, and a pipe or device, on which a read might never end.
    pub(super) fn admit(&self, path: &Path) -> Result<(), Error> {
        if is_broken_link(path) {
            return Err(Error::unusable(path, "is a link that leads nowhere"));
        }
        let real = dunce::canonicalize(path).map_err(Error::file(path))?;
        let is_hidden = match (
            real.strip_prefix(&self.real),
            real.strip_prefix(&self.contest),
        ) {
            (Ok(own), _) => own.iter().any(|name| name == ".git"),
            (_, Ok(shared)) => shared
                .iter()
                .any(|name| name.as_encoded_bytes().starts_with(b".")),
            _ => false,
        };
        let fault = if !real.starts_with(&self.contest) {
            "links to a place outside the package and its contest; put a copy there instead, or \
             mark the contest's own folder with a contest.yaml"
        } else if is_hidden {
            "links to a hidden file or folder; put a copy there instead"
        } else if !real.is_file() && !real.is_dir() {
            "is neither a file nor a folder"
        } else {
            return Ok(());
        };
        Err(Error::unusable(path, fault))
    }

    /// What a folder of the package holds, by name; nothing if there is no such folder.
    pub(super) fn list(&self, name: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        if !self.has(&name) {
            return Ok(Vec::new());
        }
        let mut paths = children(&self.resolve(name)?)?;
        paths.retain(|path| !self.skips(path));
        Ok(paths)
    }

    /// Every file at or below `path`, admitted, by name. A broken link is listed too, so that it
    /// spoils only what reads it.
    pub(super) fn files_below(&self, path: &Path) -> Result<Vec<PathBuf>, Error> {
        let admit = |entry: &Path| match is_broken_link(entry) {
            true => Ok(()),
            false => self.admit(entry),
        };
        walk_without(path, &|entry| self.skips(entry), &admit)
    }

    /// The text of a file of settings, if the package has it.
    pub(super) fn text(&self, name: impl AsRef<Path>) -> Result<Option<String>, Error> {
        if !self.has(&name) {
            return Ok(None);
        }
        let path = self.resolve(name)?;
        if fs::metadata(&path).map_err(Error::file(&path))?.len() > LARGEST_SETTINGS {
            return Err(Error::unusable(&path, "is larger than the limit of 16 MiB"));
        }
        Ok(Some(
            String::from_utf8_lossy(&files::read_text(&path)?).replace('\r', "\n"),
        ))
    }

    /// A mistake in one of the package's files.
    pub(super) fn mistake(&self, name: impl AsRef<Path>, cause: impl std::fmt::Display) -> Error {
        Error::malformed(&self.path.join(name), cause)
    }
}

pub(super) fn is_broken_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

/// Whether a path names something below the folder that it is joined to.
pub(super) fn is_downward(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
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
    Err(Error::unusable(
        path,
        "already exists, and nothing is overwritten: name a new folder",
    ))
}
