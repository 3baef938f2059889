//! Modes, links and sizes of files.

use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use walkdir::os::unix::MetadataExt as _;

/// Creates a file to write, which must not exist yet.
pub fn create_new_file(path: &Path, executable: bool) -> io::Result<File> {
    let mode = if executable { 0o777 } else { 0o666 };
    File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

pub(crate) fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|data| data.is_file() && data.mode() & 0o111 != 0)
}

pub(crate) fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o755))
}

/// Creates a folder that only this user can enter. It must not exist yet.
pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).create(folder)
}

/// Gives this user every right to the folder, and others none.
pub(crate) fn make_private(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// A number that no other file on the same disk has.
pub(crate) fn file_id(data: &Metadata) -> u64 {
    data.ino()
}

/// The bytes that a file or folder takes on the disk, without what is inside a folder.
pub(crate) fn disk_usage(entry: &walkdir::DirEntry) -> u64 {
    entry.metadata().map_or(0, |data| data.blocks() * 512)
}

/// Fails if the disk that holds `path` is full, or almost full.
pub(crate) fn check_disk_space(path: &Path) -> io::Result<()> {
    let is_full = rustix::fs::statvfs(path).is_ok_and(|disk| {
        let no_blocks = disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 64 << 10;
        no_blocks || (disk.f_files > 0 && disk.f_favail == 0)
    });
    if is_full {
        return Err(rustix::io::Errno::NOSPC.into());
    }
    Ok(())
}

/// A folder that is kept open, because it is listed after every run.
pub(crate) struct OpenFolder(rustix::fs::Dir);

impl OpenFolder {
    pub(crate) fn new(path: &Path) -> io::Result<OpenFolder> {
        Ok(OpenFolder(rustix::fs::Dir::new(File::open(path)?)?))
    }

    pub(crate) fn is_empty(&mut self) -> bool {
        self.0.rewind();
        let is_dot = |name: &std::ffi::CStr| name == c"." || name == c"..";
        self.0
            .all(|entry| entry.is_ok_and(|entry| is_dot(entry.file_name())))
    }
}
