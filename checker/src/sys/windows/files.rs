//! Files and folders. Here a file has no mode, a link needs a privilege, and an open file cannot be moved.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::windows::fs::{OpenOptionsExt, symlink_dir, symlink_file};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::{Duration, SystemTime};

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_DELETE_ON_CLOSE, FILE_GENERIC_READ, FILE_SHARE_READ,
    FILE_SHARE_WRITE, FILE_TYPE_DISK, FILE_WRITE_ATTRIBUTES, GetDiskFreeSpaceExW, GetFileType,
};

use super::spawn::wide;

/// The name under which [`open_file`] opens standard input. No file can have it.
pub const STDIN_PATH: &str = "<standard input>";
/// Standard output and standard error have no names.
pub const OUTPUT_PATHS: [&str; 0] = [];

/// Opens a file to read. Standard input is copied to a file first, as a pipe can pass for one here.
pub fn open_file(path: &Path) -> io::Result<File> {
    if path != Path::new(STDIN_PATH) {
        return File::open(path);
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut io::stdin(), &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

/// Whether standard input is a file, and not a pipe or a terminal.
pub fn stdin_is_file() -> bool {
    // SAFETY: the call takes any handle.
    unsafe { GetFileType(io::stdin().as_raw_handle()) == FILE_TYPE_DISK }
}

/// Creates a file to write, which must not exist yet.
pub fn create_new_file(path: &Path, _executable: bool) -> io::Result<File> {
    File::create_new(path)
}

/// Makes a symbolic link. Most users may not, and then a file is copied.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    // A link's target must be written with backslashes.
    let (target, link) = (
        PathBuf::from_iter(target.as_ref().components()),
        link.as_ref(),
    );
    let real = link.with_file_name(&target);
    if real.is_dir() {
        return symlink_dir(target, link);
    }
    symlink_file(target, link).or_else(|_| fs::copy(real, link).map(drop))
}

/// A new file that goes when it is closed. It is opened twice: for this process, and for a run. It keeps
/// its name until then, because a deleted file sometimes refuses access.
pub(crate) fn temporary_file(run_may_write: bool) -> io::Result<(File, File)> {
    let named = tempfile::Builder::new()
        .prefix("hackwood-")
        .disable_cleanup(true)
        .tempfile()?;
    let again = File::options()
        .read(true)
        .write(run_may_write)
        .custom_flags(FILE_FLAG_DELETE_ON_CLOSE)
        .open(&named)?;
    Ok((named.into_file(), again))
}

/// Programs print CR LF for each LF. A judge on Linux would see the LF alone.
pub(crate) fn with_plain_line_ends(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.dedup_by(|next, last| {
        let is_pair = (*last, *next) == (b'\r', b'\n');
        *last = if is_pair { b'\n' } else { *last };
        is_pair
    });
    bytes
}

pub(crate) fn make_executable(_file: &Path) -> io::Result<()> {
    Ok(())
}

/// It inherits the rights of its parent, and the user's own folders are private.
pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)
}

pub(crate) fn make_private(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// About the bytes that a file takes on the disk. The length in a folder's listing lags behind a file
/// that is being written, so the file is asked.
pub(crate) fn disk_usage(entry: &walkdir::DirEntry) -> u64 {
    entry.path().symlink_metadata().map_or(0, |data| data.len())
}

/// Fails if the disk that holds `path` is full, or almost full.
pub(crate) fn check_disk_space(path: &Path) -> io::Result<()> {
    let (path, mut free) = (wide(path)?, u64::MAX);
    // SAFETY: the path ends in a zero. On failure the number stays as it is.
    unsafe { GetDiskFreeSpaceExW(path.as_ptr(), &mut free, null_mut(), null_mut()) };
    match free < 64 << 10 {
        true => Err(io::ErrorKind::StorageFull.into()),
        false => Ok(()),
    }
}

/// Only a handle that may write can be flushed.
pub(crate) fn sync_file(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path)?.sync_data()
}

fn is_in_use(error: &io::Error) -> bool {
    error
        .raw_os_error()
        .is_some_and(|code| [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION].contains(&(code as u32)))
}

/// A virus scanner keeps a new executable open for a moment, so this tries for two seconds.
pub(crate) fn rename_folder(from: &Path, to: &Path) -> io::Result<()> {
    for _ in 0..100 {
        match fs::rename(from, to) {
            Err(error) if is_in_use(&error) && !to.exists() => {
                std::thread::sleep(Duration::from_millis(20))
            }
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// While the file is open, [`move_unless_leased`] leaves the folder alone. It is marked as just used.
pub(crate) fn lease_folder(folder: &Path) -> Option<File> {
    let open = File::options()
        .access_mode(FILE_GENERIC_READ | FILE_WRITE_ATTRIBUTES)
        .share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(folder)
        .ok()?;
    let _ = open.set_modified(SystemTime::now());
    Some(open)
}

/// Moves the folder into another, and returns its new path. A leased one gives `WouldBlock`.
pub(crate) fn move_unless_leased(folder: &Path, into: &Path) -> io::Result<PathBuf> {
    let moved = into
        .join(folder.file_name().unwrap_or_default())
        .with_added_extension(std::process::id().to_string());
    match fs::rename(folder, &moved) {
        Err(error) if is_in_use(&error) => Err(io::ErrorKind::WouldBlock.into()),
        outcome => outcome.map(|()| moved),
    }
}

/// A folder that is listed after every run. It is not kept open, as it could not be removed then.
pub(crate) struct OpenFolder(PathBuf);

impl OpenFolder {
    pub(crate) fn new(path: &Path) -> io::Result<OpenFolder> {
        Ok(OpenFolder(path.to_owned()))
    }

    pub(crate) fn is_empty(&mut self) -> bool {
        fs::read_dir(&self.0).is_ok_and(|mut entries| entries.next().is_none())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_return_before_a_line_feed_goes() {
        assert_eq!(
            super::with_plain_line_ends(b"a\r\n\r\n\r\r\nb\r".into()),
            b"a\n\n\r\nb\r"
        );
    }
}
