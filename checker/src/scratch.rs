//! A run's working directory: filled before the run, read and emptied after it.
//!
//! What a program leaves there is not trusted: it may be a link, a pipe, unreadable, or nested
//! deeper than a path can name.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use walkdir::WalkDir;

use crate::ByteSize;
use crate::sys::os;

pub(crate) struct Scratch {
    path: PathBuf,
    listing: os::OpenFolder,
}

impl Scratch {
    pub(crate) fn new_in(parent: &Path) -> io::Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("hackwood-").disable_cleanup(true);
        let folder = builder.make_in(dunce::canonicalize(parent)?, os::create_private_folder)?;
        let path = folder.path().to_owned();
        let listing = os::OpenFolder::new(&path).inspect_err(|_| _ = fs::remove_dir(&path))?;
        Ok(Scratch { path, listing })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Does not remove the folder, because a background task does.
    pub(crate) fn leave_to_launcher(mut self) {
        self.path = PathBuf::new();
    }

    /// A name that ends in `/` is a folder.
    pub(crate) fn put(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !Path::new(name).components().all(inside) {
            return Err(io::Error::other(
                "the name leads out of the working directory",
            ));
        }
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        if !folder.is_empty() {
            fs::create_dir_all(self.path.join(folder))?;
        }
        if file.is_empty() {
            return Ok(());
        }
        fs::write(self.path.join(name), bytes)
    }

    /// Copies a file here with its mode, and returns its size.
    pub(crate) fn copy(&self, name: &Path, original: &Path) -> io::Result<u64> {
        let copy = self.path.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(&self.path))?;
        fs::copy(original, copy)
    }

    /// The length of all files together.
    pub(crate) fn bytes(&mut self) -> u64 {
        if self.listing.is_empty() {
            return 0;
        }
        let entries = WalkDir::new(&self.path).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .filter_map(|file| file.metadata().ok())
            .map(|data| data.len())
            .sum()
    }

    /// Up to `most` bytes of a regular file. A link out of the folder counts as no file.
    pub(crate) fn read(&self, name: &str, most: u64) -> Option<Vec<u8>> {
        let path = dunce::canonicalize(self.path.join(name)).ok()?;
        (path.starts_with(&self.path) && path.is_file()).then_some(())?;
        let mut bytes = Vec::new();
        File::open(path)
            .ok()?
            .take(most)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(bytes)
    }

    /// The files and folders in these folders, as [`Scratch::put`] takes them. `None` if they take
    /// more than `most` bytes. An entry counts as at least 16 KiB, which bounds the walk.
    pub(crate) fn read_folders<'a>(
        &self,
        names: impl Iterator<Item = &'a &'a str>,
        most: u64,
    ) -> Option<Vec<(String, Vec<u8>)>> {
        let top = |name: &&str| self.path.join(name.trim_end_matches('/'));
        let walks = names.flat_map(|name| WalkDir::new(top(name)).follow_root_links(false));
        let (mut found, mut left) = (Vec::new(), most);
        for entry in walks.flatten().filter(|entry| entry.depth() > 0) {
            let name = entry.path().strip_prefix(&self.path).ok()?;
            let name = name.to_string_lossy().replace(MAIN_SEPARATOR, "/");
            let file = match entry.file_type().is_dir() {
                true => Some((format!("{name}/"), Vec::new())),
                false => (self.read(&name, left.saturating_add(1))).map(|bytes| (name, bytes)),
            };
            let size = file.as_ref().map_or(0, |(_, bytes)| bytes.len() as u64);
            left = left.checked_sub(size.max(16 << 10))?;
            found.extend(file);
        }
        Some(found)
    }

    /// Whether the contents take more than `most`. An entry counts as at least 16 KiB, which bounds the walk.
    pub(crate) fn exceeds(&mut self, most: ByteSize) -> bool {
        let mut total = 0;
        !self.listing.is_empty()
            && WalkDir::new(&self.path).into_iter().flatten().any(|entry| {
                total += os::disk_usage(&entry).max(16 << 10);
                total > most.0
            })
    }

    pub(crate) fn clear(&mut self) -> io::Result<()> {
        if self.listing.is_empty() {
            return Ok(());
        }
        clear(&self.path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(&self.path);
    }
}

/// Moves a finished folder into place. If another process got there first, its copy is as good.
pub(crate) fn publish(finished: &Path, entry: &Path) -> io::Result<()> {
    for file in WalkDir::new(finished) {
        let file = file?;
        if file.file_type().is_file() {
            // Without this, a power cut could leave an entry whose files are empty.
            os::sync_file(file.path())?;
        }
    }
    os::rename_folder(finished, entry)
        .or_else(|error| if entry.is_dir() { Ok(()) } else { Err(error) })
}

pub(crate) fn remove(folder: &Path) -> io::Result<()> {
    clear(folder)?;
    fs::remove_dir(folder)
}

/// Empties the folder. Nested folders are moved to the top and emptied there, so deep nesting needs
/// no recursion and no long paths.
fn clear(top: &Path) -> io::Result<()> {
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            let path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            os::make_private(&path)?;
            if folder == top {
                pending.push(path);
            } else {
                let lifted = tempfile::tempdir_in(top)?.keep();
                fs::rename(path, &lifted)?;
                pending.push(lifted);
            }
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    Ok(())
}
