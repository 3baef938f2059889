//! A run's working directory: filled before the run, read and emptied after it.
//!
//! What a program leaves there is not trusted: it may be a link, a pipe, unreadable, or nested
//! deeper than a path can name.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use rustix::fs::Dir;
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt as _;

use crate::ByteSize;

pub(crate) struct Scratch {
    path: PathBuf,
    /// Kept open, so that finding the folder empty costs no look-up.
    listing: Dir,
}

impl Scratch {
    pub(crate) fn new_in(parent: &Path) -> io::Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        builder
            .prefix("hackwood-")
            .permissions(Permissions::from_mode(0o700));
        let folder = builder.tempdir_in(parent.canonicalize()?)?;
        let listing = Dir::new(File::open(folder.path())?)?;
        Ok(Scratch {
            path: folder.keep(),
            listing,
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves the removal to a launcher.
    pub(crate) fn hand_over(mut self) {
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

    /// Up to `most` bytes of a regular file. A link out of the folder counts as no file.
    pub(crate) fn read(&self, name: &str, most: u64) -> Option<Vec<u8>> {
        let path = self.path.join(name).canonicalize().ok()?;
        (path.starts_with(&self.path) && path.is_file()).then_some(())?;
        let mut bytes = Vec::new();
        File::open(path)
            .ok()?
            .take(most)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(bytes)
    }

    pub(crate) fn is_empty(&mut self) -> bool {
        self.listing.rewind();
        let is_dot = |name: &std::ffi::CStr| name == c"." || name == c"..";
        self.listing
            .all(|entry| entry.is_ok_and(|entry| is_dot(entry.file_name())))
    }

    /// Whether the contents take more than `most`. An entry counts as at least 16 KiB, which bounds the walk.
    pub(crate) fn exceeds(&mut self, most: ByteSize) -> bool {
        let mut total = 0;
        !self.is_empty()
            && WalkDir::new(&self.path).into_iter().flatten().any(|entry| {
                total += entry
                    .metadata()
                    .map_or(0, |data| data.blocks() * 512)
                    .max(16 << 10);
                total > most.0
            })
    }

    pub(crate) fn clear(&self) -> io::Result<()> {
        clear(&self.path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(&self.path);
    }
}

pub(crate) fn remove(folder: &Path) -> io::Result<()> {
    clear(folder)?;
    fs::remove_dir(folder)
}

/// Lifts nested folders to the top instead of descending, so depth costs no stack or path length.
fn clear(top: &Path) -> io::Result<()> {
    let open_up = |folder: &Path| fs::set_permissions(folder, Permissions::from_mode(0o700));
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            let path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            open_up(&path)?;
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
