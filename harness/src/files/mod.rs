//! Reading files as people save them, and writing files whole or not at all.

mod walk;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use hackwood_checker::{ByteSize, create_new_file, decode, open_file};
use tempfile::NamedTempFile;

pub(crate) use self::walk::{MOST_ENTRIES, children, walk, walk_without};
use crate::Error;

/// The largest test, answer or spec that is read into memory.
const LARGEST_FILE: ByteSize = ByteSize(1 << 30);

/// The file's bytes as they are. Pipes and devices work too, up to the same size.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let read = || {
        let file = open_file(path)?;
        let size = file.metadata()?.len();
        let mut bytes = Vec::new();
        if size <= LARGEST_FILE.0 {
            bytes.reserve(size as usize + 1);
            file.take(LARGEST_FILE.0 + 1).read_to_end(&mut bytes)?;
        }
        if size.max(bytes.len() as u64) > LARGEST_FILE.0 {
            return Err(too_large());
        }
        Ok(bytes)
    };
    read().map_err(Error::file(path))
}

/// The file as UTF-8 with LF line ends and no byte-order mark.
pub fn read_text(path: &Path) -> Result<Vec<u8>, Error> {
    read_bytes(path).map(decode)
}

/// Creates or replaces the file, and its folder, so that a reader sees all of it or none.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    write_whole_with(path, |out| out.write_all(bytes))
}

/// [`write_whole`] for content that is produced as it is written.
pub fn write_whole_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let write = || {
        let existing = fs::metadata(path).ok();
        // A rename would replace a device or a pipe, such as /dev/stdout, with a plain file.
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return fill(&mut File::options().write(true).open(path)?);
        }
        let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let mut draft = draft_beside(&target)?;
        fill(&mut draft)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.persist(&target)?;
        Ok(())
    };
    write().map_err(Error::file(path))
}

/// Like [`write_whole`], but a file that already exists with other content is an error.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut draft = draft_beside(path)?;
        draft.write_all(bytes)?;
        match draft.persist_noclobber(path) {
            Err(_) if fs::read(path).is_ok_and(|found| found == bytes) => Ok(()),
            other => other.map(drop).map_err(io::Error::from),
        }
    };
    write().map_err(Error::file(path))
}

fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    tempfile::Builder::new().make_in(folder, |path| create_new_file(path, false))
}

/// A relative path as packages and reports write it: with `/`, on every system.
pub(crate) fn name(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// A short name for some content, the same on every machine.
pub(crate) fn digest(parts: &[&[u8]]) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher
            .update(&(part.len() as u64).to_le_bytes())
            .update(part);
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

/// The [`digest`] of the file's bytes, which are never all in memory.
pub(crate) fn digest_file(path: &Path) -> Result<String, Error> {
    let hash = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > LARGEST_FILE.0 {
            return Err(too_large());
        }
        let mut hasher = blake3::Hasher::new();
        hasher
            .update(&size.to_le_bytes())
            .update_reader(file.take(size))?;
        Ok(hasher.finalize().to_hex()[..32].to_owned())
    };
    hash().map_err(Error::file(path))
}

fn too_large() -> io::Error {
    io::Error::other(format!("larger than the limit of {LARGEST_FILE}"))
}
