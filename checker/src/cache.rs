//! The cache folder. An entry appears whole or not at all, and the least recently used are removed
//! first.
//!
//! An entry is a direct child of a section. A process holds a shared lock on each build that it is
//! using, so no other removes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::scratch::{self, Scratch};
use crate::sys::os;
use crate::{BuildError, ByteSize};

const SECTIONS: [&str; 5] = ["builds", "toolchains", "packages", "results", "failures"];
/// Where entries are made, and where they go to be removed.
const WORK: &str = "tmp";
/// What tools have answered, in files too small to count as entries.
pub(crate) const PROBES: &str = "probes";
/// Marks the folder as a cache; its time is that of the last trimming.
const STAMP: &str = "trimmed";
const HOUR: Duration = Duration::from_secs(3600);
/// A small entry counts as this size. That bounds the number of entries, and so the time to measure
/// them all.
const LEAST_WEIGHT: u64 = 64 << 10;

/// What the cache holds.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CacheUsage {
    /// How many builds, generated tests and so on.
    pub entries: usize,
    /// What they take on the disk.
    pub size: ByteSize,
}

pub(crate) struct Cache {
    pub(crate) root: PathBuf,
    pub(crate) bound: ByteSize,
}

struct Entry {
    path: PathBuf,
    used: SystemTime,
    bytes: u64,
}

/// A shared lock on an entry, which keeps other processes from removing it.
#[derive(Debug)]
pub(crate) struct Lease {
    _locked: File,
}

impl Cache {
    pub(crate) fn open(root: &Path, bound: ByteSize) -> io::Result<Cache> {
        // hackwood removes entries, so it must not adopt a folder such as `results` that the user
        // made.
        let taken = SECTIONS
            .iter()
            .chain([&WORK, &PROBES])
            .find(|name| root.join(name).exists());
        if !root.join(STAMP).exists() {
            if let Some(name) = taken {
                return Err(io::Error::other(format!(
                    "it has a `{name}` that hackwood did not make"
                )));
            }
            fs::create_dir_all(root)?;
            File::create(root.join(STAMP))?;
        }
        for section in ["builds", "toolchains", WORK] {
            match os::create_private_folder(&root.join(section)) {
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
        }
        let cache = Cache {
            root: dunce::canonicalize(root)?,
            bound,
        };
        if age(&cache.root.join(STAMP)).is_none_or(|age| age > HOUR) {
            cache.trim();
        }
        Ok(cache)
    }

    /// A new folder in which to make an entry.
    pub(crate) fn work_folder(&self) -> Result<Scratch, BuildError> {
        Scratch::new_in(&self.root.join(WORK)).map_err(BuildError::at(&self.root))
    }

    /// The folder of the build with this key. If there is none, `make` must put it there.
    pub(crate) fn build(
        &self,
        key: &Key,
        make: impl Fn(&Path) -> Result<(), BuildError>,
    ) -> Result<(PathBuf, Lease), BuildError> {
        let entry = self.root.join("builds").join(key.finish());
        // Another process can clear the cache before the new entry is locked.
        for made in 0..4 {
            if let Some(lease) = lease(&entry) {
                if made > 0 {
                    self.trim();
                }
                return Ok((entry, lease));
            }
            make(&entry)?;
        }
        Err(BuildError::at(&entry)(io::Error::other(
            "it keeps being removed",
        )))
    }

    fn entries(&self) -> Vec<Entry> {
        let weigh = |path: PathBuf| {
            let files = WalkDir::new(&path).into_iter().flatten();
            let bytes = files.map(|file| os::disk_usage(&file)).sum();
            let used = path
                .symlink_metadata()
                .and_then(|data| data.modified())
                .ok()?;
            Some(Entry { path, used, bytes })
        };
        SECTIONS
            .iter()
            .flat_map(|section| children(&self.root.join(section)))
            .filter_map(weigh)
            .collect()
    }

    pub(crate) fn usage(&self) -> CacheUsage {
        let entries = self.entries();
        CacheUsage {
            entries: entries.len(),
            size: ByteSize(entries.iter().map(|entry| entry.bytes).sum()),
        }
    }

    /// Brings the cache within its bound. A failure only leaves it larger, so none is reported.
    pub(crate) fn trim(&self) {
        let _ = fs::write(self.root.join(STAMP), "\n");
        self.remove_abandoned_work();
        let mut entries = self.entries();
        entries.sort_by_key(|entry| entry.used);
        let weight = |entry: &Entry| entry.bytes.max(LEAST_WEIGHT);
        let mut total: u64 = entries.iter().map(weight).sum();
        for entry in &entries {
            if total > self.bound.0 && self.remove(&entry.path).is_ok() {
                total -= weight(entry);
            }
        }
    }

    /// Removes every entry that no process is using.
    pub(crate) fn clear(&self) -> io::Result<()> {
        let _ = scratch::remove(&self.root.join(PROBES));
        self.remove_abandoned_work();
        self.entries()
            .iter()
            .try_for_each(|entry| match self.remove(&entry.path) {
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::WouldBlock | io::ErrorKind::NotFound
                    ) =>
                {
                    Ok(())
                }
                outcome => outcome,
            })
    }

    fn remove_abandoned_work(&self) {
        let work = children(&self.root.join(WORK));
        for path in work.filter(|path| age(path).is_some_and(|age| age > HOUR)) {
            let _ = scratch::remove(&path);
        }
    }

    fn remove(&self, entry: &Path) -> io::Result<()> {
        if !entry.symlink_metadata()?.is_dir() {
            return fs::remove_file(entry);
        }
        // The entry is moved away first, so that a kill cannot leave half of it in place.
        scratch::remove(&os::move_unless_leased(entry, &self.root.join(WORK))?)
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn age(path: &Path) -> Option<Duration> {
    path.metadata()
        .and_then(|data| data.modified())
        .ok()?
        .elapsed()
        .ok()
}

/// Locks the entry, if it exists, and marks it as just used.
pub(crate) fn lease(entry: &Path) -> Option<Lease> {
    os::lease_folder(entry).map(|folder| Lease { _locked: folder })
}

/// Writes a small file, and its folder, so that another process sees all of it or none.
pub(crate) fn write_file(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&draft, text)?;
    Ok(draft.persist(path).map(drop)?)
}

/// A text that changes when the file does, for files that are too large or too many to hash.
pub(crate) fn stamp(path: &Path) -> String {
    let state = path
        .metadata()
        .map(|data| (data.len(), data.modified().ok()));
    format!("{path:?} {:?}", state.ok())
}

/// Hashes the parts of a cache key, so that no two different lists of parts give the same one.
#[derive(Default)]
pub(crate) struct Key(blake3::Hasher);

impl Key {
    pub(crate) fn bytes(&mut self, part: &[u8]) -> &mut Key {
        self.0
            .update(&(part.len() as u64).to_le_bytes())
            .update(part);
        self
    }

    pub(crate) fn add(&mut self, part: impl std::fmt::Debug) -> &mut Key {
        self.bytes(format!("{part:?}").as_bytes())
    }

    pub(crate) fn file(&mut self, path: &Path) -> io::Result<&mut Key> {
        let hash = blake3::Hasher::new()
            .update_reader(File::open(path)?)?
            .finalize();
        Ok(self.add(path).bytes(hash.as_bytes()))
    }

    pub(crate) fn finish(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}
