//! What is the same on every Unix system, whichever back end runs the programs.

mod files;
mod signals;
mod ulimit;

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

pub(crate) use files::{
    OpenFolder, check_disk_space, create_private_folder, disk_usage, file_id, is_executable,
    make_executable, make_private,
};
pub use files::{create_new_file, symlink};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
pub use signals::catch_interrupts;
pub(crate) use signals::{ABORTED, BAD_ACCESS, FILE_TOO_LARGE, KILLED, describe_exit};
pub(crate) use ulimit::{hard_limit, raise_soft_limits};

/// The name under which this process can open its standard input as a file.
pub const STDIN_PATH: &str = "/dev/stdin";
/// The same for standard output and standard error.
pub const OUTPUT_PATHS: [&str; 2] = ["/dev/stdout", "/dev/stderr"];

/// The name of a built executable.
pub(crate) const BINARY: &str = "a.out";
pub(crate) const SHELL: &str = "/bin/sh";
/// What stands between the folders in a variable such as PATH.
pub(crate) const LIST_SEPARATOR: &str = ":";
/// The variable that lists the folders of shared libraries, and what their names contain.
pub(crate) const LIBRARY_VARIABLE: &str = "LD_LIBRARY_PATH";
pub(crate) const LIBRARY_SUFFIX: &str = ".so";
/// The variables that name a program's home and temporary folder.
pub(crate) const FOLDER_VARIABLES: [&str; 2] = ["HOME", "TMPDIR"];
pub(crate) const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Where the user's own headers are installed.
pub(crate) const LOCAL_HEADERS: &str = "/usr/local/include";
/// Folders that hold many programs, and often the user's projects too.
pub(crate) const SHARED_PREFIXES: [&str; 2] = ["/usr", "/usr/local"];
/// Where programs are installed for one user, relative to the home folder.
pub(crate) const USER_PREFIX: &str = ".local";

/// A command that prints this text and ends.
pub fn print_command(text: &str) -> Vec<String> {
    ["printf", "%s", text].map(String::from).into()
}

/// The words of a command line, as the system's shell reads them.
pub(crate) fn split_command(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// Something to wait for.
pub(crate) type Handle<'a> = BorrowedFd<'a>;

/// It is ready when the pipe has something to read, or has ended.
pub(crate) fn pipe_handle(pipe: &PipeReader) -> Handle<'_> {
    pipe.as_fd()
}

/// Waits until a handle is ready, and says which are. None is after the timeout or a signal.
pub(crate) fn wait_for_any<const N: usize>(
    handles: [Handle; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polled = handles.map(|one| PollFd::from_borrowed_fd(one, PollFlags::IN));
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(&mut polled, Some(&timeout)) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(polled.map(|one| !one.revents().is_empty())),
        Err(error) => Err(error.into()),
    }
}
