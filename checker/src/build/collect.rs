//! Collects the files of a program: those that it starts from, and all that they name in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::{imports, python};
use crate::cache::{Key, stamp};
use crate::config::Family;
use crate::{BuildError, decode};

pub(super) const MOST_FILES: usize = 10_000;
pub(super) const MOST_BYTES: u64 = 256 << 20;
/// An installed Python package with more files than this is not read. Its files' times stand for it.
const LARGE_PACKAGE: usize = 100;

/// Where a compiler or a program reads a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    /// In the build folder.
    Copy,
    /// Where it is, because it is found by its full path.
    Original,
}

/// The files that are not copied.
#[derive(Default)]
pub(super) struct Originals {
    /// Each with its content.
    pub(super) files: BTreeMap<PathBuf, Vec<u8>>,
    /// The folders in which they are looked up.
    pub(super) folders: BTreeSet<PathBuf>,
    /// The folder that a Python program means by a relative entry of `sys.path`.
    pub(super) aliases: BTreeMap<String, PathBuf>,
}

impl Originals {
    pub(super) fn add_to(&self, key: &mut Key) {
        key.add(&self.aliases);
        for (path, bytes) in &self.files {
            key.add(path).bytes(bytes);
        }
    }
}

/// What has been found so far. All paths are absolute.
#[derive(Default)]
pub(super) struct Collector {
    family: Family,
    pub(super) copies: BTreeMap<PathBuf, Vec<u8>>,
    /// The symbolic links on the way to the copies, each with its final target.
    pub(super) links: BTreeMap<PathBuf, PathBuf>,
    /// The folders that a `..` leaves or enters. They must exist, even if they hold no copy.
    pub(super) passed: BTreeSet<PathBuf>,
    pub(super) originals: Originals,
    /// The names in the sources that lead to a file which is not code.
    pub(super) withheld: BTreeSet<String>,
    /// The folders in which every name is looked up.
    roots: BTreeSet<(PathBuf, Place)>,
    names: BTreeSet<String>,
    looked_up: BTreeSet<(PathBuf, String, Place)>,
    /// The folders in which a name was found.
    useful: BTreeSet<PathBuf>,
    possible_aliases: Vec<(String, PathBuf)>,
    pending: Vec<(PathBuf, Place)>,
    bytes: u64,
}

impl Collector {
    pub(super) fn new(family: Family) -> Collector {
        Collector {
            family,
            ..Collector::default()
        }
    }

    pub(super) fn add_roots(&mut self, folders: impl IntoIterator<Item = PathBuf>, place: Place) {
        self.roots
            .extend(folders.into_iter().map(|folder| (folder, place)));
    }

    /// Adds a file that the program starts from.
    pub(super) fn add_start(&mut self, file: &Path, place: Place) {
        if self.family == Family::Python {
            // Python looks beside the script, and follows a link to find that place.
            let real = dunce::canonicalize(file).unwrap_or_default();
            self.add_roots(real.parent().map(Path::to_owned), place);
        }
        self.pending.push((file.to_owned(), place));
    }

    /// Adds the names in a text that is not a file, such as the code after `python3 -c`.
    pub(super) fn add_text(&mut self, text: &str) {
        self.names
            .extend(imports::names(self.family, Path::new(""), text));
    }

    /// Adds a file as it is, without looking at what it names.
    pub(super) fn add_data(&mut self, file: &Path, place: Place) -> Result<(), BuildError> {
        let path = self.resolve(file, place);
        if !self.files(place).contains_key(&path) {
            let bytes = self.read(&path)?;
            self.files(place).insert(path, bytes);
        }
        Ok(())
    }

    pub(super) fn is_useful(&self, folder: &Path) -> bool {
        self.useful.contains(folder)
    }

    /// Reads the starting files, and all that they name.
    pub(super) fn follow(&mut self) -> Result<(), BuildError> {
        let mut seen = BTreeSet::new();
        loop {
            while let Some((file, place)) = self.pending.pop() {
                let (named, real) = (self.name_of(&file), self.resolve(&file, place));
                if seen.insert((named.clone(), place)) {
                    let bytes = decode(self.read(&real)?);
                    let text = String::from_utf8_lossy(&bytes);
                    // A C compiler looks beside a link, and Node beside its target.
                    for file in BTreeSet::from([&named, &real]) {
                        self.scan(file, &text, place);
                    }
                    if (self.family, place) == (Family::Python, Place::Original) {
                        // Python lists the folder of a package, which a link may have led to.
                        self.originals
                            .folders
                            .extend(real.parent().map(Path::to_owned));
                    }
                    self.files(place).insert(real, bytes);
                }
            }
            // Any file can add a root, in which the earlier names are then looked up too.
            let names = self.names.clone();
            for (root, place) in self.roots.clone() {
                for name in &names {
                    self.look_up(&root, name, place);
                }
            }
            if self.pending.is_empty() {
                break;
            }
        }
        for (alias, folder) in self.possible_aliases.drain(..) {
            if self.useful.contains(&folder) {
                self.originals.aliases.entry(alias).or_insert(folder);
            }
        }
        Ok(())
    }

    fn scan(&mut self, file: &Path, text: &str, place: Place) {
        let here = file.parent().unwrap_or(file);
        if self.family == Family::Python && !python::is_installed(file) {
            let added = python::AddedFolders::by(here, text);
            self.add_roots(added.near_file, place);
            self.add_roots(added.absolute, Place::Original);
            let meant = added.relative.iter().map(|(_, folder)| folder.clone());
            self.add_roots(meant, Place::Original);
            self.possible_aliases.extend(added.relative);
        }
        for name in imports::names(self.family, file, text) {
            if Path::new(&name).is_absolute() && self.family != Family::Go {
                self.look_up(Path::new(""), &name, Place::Original);
            } else {
                self.look_up(here, &name, place);
                self.names.insert(name);
            }
        }
    }

    fn look_up(&mut self, folder: &Path, name: &str, place: Place) {
        if !(self.looked_up).insert((folder.to_owned(), name.to_owned(), place)) {
            return;
        }
        let mut found = imports::candidates(self.family, folder, name);
        let is_named = found.len() == 1 && found[0].is_file();
        found.retain(|file| imports::is_code(self.family, file));
        if found.is_empty() {
            self.withheld.extend(is_named.then(|| name.to_owned()));
            return;
        }
        self.useful.insert(folder.to_owned());
        if python::is_installed(folder) && found.len() > LARGE_PACKAGE {
            let stamps: String = found.iter().map(|file| stamp(file)).collect();
            self.originals
                .files
                .insert(folder.join(name), stamps.into());
            return;
        }
        if place == Place::Original {
            self.originals.folders.insert(folder.to_owned());
        }
        self.pending
            .extend(found.into_iter().map(|file| (file, place)));
    }

    fn files(&mut self, place: Place) -> &mut BTreeMap<PathBuf, Vec<u8>> {
        match place {
            Place::Copy => &mut self.copies,
            Place::Original => &mut self.originals.files,
        }
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>, BuildError> {
        self.bytes += path.metadata().map_err(BuildError::at(path))?.len();
        if self.bytes > MOST_BYTES || self.copies.len() + self.originals.files.len() > MOST_FILES {
            return Err(too_large(path));
        }
        fs::read(path).map_err(BuildError::at(path))
    }

    /// Links matter only to the languages in which a name can lead out of a folder with `..`.
    fn keeps_links(&self) -> bool {
        use Family::{C, Cpp, Javascript, Python, Rust};
        matches!(self.family, C | Cpp | Rust | Python | Javascript)
    }

    /// The file's own name in its real folder. It may still be a link itself.
    pub(super) fn name_of(&self, file: &Path) -> PathBuf {
        let folder = file.parent().filter(|_| self.keeps_links());
        match (folder.map(dunce::canonicalize), file.file_name()) {
            (Some(Ok(folder)), Some(name)) => folder.join(name),
            _ => file.to_owned(),
        }
    }

    /// The real path. For a copy, notes what the build folder needs for `path` to lead there too.
    fn resolve(&mut self, path: &Path, place: Place) -> PathBuf {
        if !self.keeps_links() {
            return path.to_owned();
        } else if place == Place::Original {
            return dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        }
        let mut real = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                self.passed.insert(real.clone());
                real.pop();
                self.passed.insert(real.clone());
                continue;
            }
            real.push(part);
            if real.is_symlink()
                && let Ok(target) = dunce::canonicalize(&real)
            {
                self.links.insert(real, target.clone());
                real = target;
            }
        }
        real
    }
}

pub(super) fn too_large(path: &Path) -> BuildError {
    BuildError::Invalid(format!(
        "{}: a program may have up to {MOST_FILES} files and 256 MiB",
        path.display()
    ))
}
