//! Modes, links and sizes of files.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::os::unix::MetadataExt as _;

/// The name under which [`open_file`] opens standard input.
pub const STDIN_PATH: &str = "/dev/stdin";
/// The names of standard output and standard error.
pub const OUTPUT_PATHS: [&str; 2] = ["/dev/stdout", "/dev/stderr"];

/// Opens a file to read.
pub fn open_file(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Whether standard input is a file, and not a pipe or a terminal.
pub fn stdin_is_file() -> bool {
    Path::new(STDIN_PATH).is_file()
}

/// A new file that goes when it is closed. It is opened twice: for this process, and for a run.
pub(crate) fn temporary_file(run_may_write: bool) -> io::Result<(File, File)> {
    let named = tempfile::NamedTempFile::with_prefix("hackwood-")?;
    let again = File::options()
        .read(true)
        .write(run_may_write)
        .open(&named)?;
    Ok((named.into_file(), again))
}

/// What a program printed, as a judge on Linux would see it.
pub(crate) fn with_plain_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    bytes
}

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

pub(crate) fn sync_file(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_data()
}

pub(crate) fn rename_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// While the file is open, [`move_unless_leased`] leaves the folder alone. It is marked as just used.
pub(crate) fn lease_folder(folder: &Path) -> Option<File> {
    let open = File::open(folder).ok()?;
    // On a file system without locks, nothing can be locked for removal either.
    let _ = open.lock_shared();
    let _ = open.set_modified(SystemTime::now());
    let is_still_there = folder.metadata().ok()?.ino() == open.metadata().ok()?.ino();
    is_still_there.then_some(open)
}

/// Moves the folder into another, and returns its new path. A leased one gives `WouldBlock`.
pub(crate) fn move_unless_leased(folder: &Path, into: &Path) -> io::Result<PathBuf> {
    let lock = File::open(folder)?;
    lock.try_lock()?;
    // It is renamed directly, because a full disk has no room for a temporary folder. If even that
    // fails, it is emptied where it is.
    let moved = into.join(format!("{}-{}", lock.metadata()?.ino(), std::process::id()));
    Ok(fs::rename(folder, &moved).map_or(folder.to_owned(), |()| moved))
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
