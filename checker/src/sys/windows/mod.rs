//! The back end for Windows, and all else that is particular to that system.
//!
//! Each run is a [`job`] of its own. The system ends a job when its last handle closes, so no run
//! outlives the harness. There is no sandbox.

mod exits;
mod files;
mod job;
mod programs;
mod spawn;
mod waiting;
mod words;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use exits::catch_interrupts;
pub(crate) use exits::{BAD_ACCESS, FILE_TOO_LARGE, KILLED, describe_exit, is_abort};
pub use files::{OUTPUT_PATHS, STDIN_PATH, create_new_file, open_file, stdin_is_file, symlink};
pub(crate) use files::{
    OpenFolder, check_disk_space, create_private_folder, disk_usage, lease_folder, make_executable,
    make_private, move_unless_leased, rename_folder, sync_file, temporary_file,
    with_plain_line_ends,
};
pub use programs::print_command;
pub(crate) use programs::{
    BINARY, FOLDER_VARIABLES, INHERITED_VARIABLES, LIBRARY_SUFFIX, LIBRARY_VARIABLE,
    LIST_SEPARATOR, LOCAL_HEADERS, PYTHON_LIBRARY, SHARED_PREFIXES, SHELL, STARTS_SCRIPTS,
    SYSTEM_PATH, USER_PREFIX, UTF8_VARIABLE, is_executable, program_files,
};
pub(crate) use waiting::{Descriptor, Handle, descriptor, pipe, pipe_handle, wait_for_any};
pub use words::{join_command, shell_word, split_command};

use super::fresh::Fresh;
use super::{Backend, Resource, Server, Setup};

pub(super) struct Windows;

impl Backend for Windows {
    fn name(&self) -> &'static str {
        "Windows"
    }

    fn start_server(&self, setup: &Setup) -> io::Result<Box<dyn Server>> {
        Fresh::server(job::Jobs::new(setup))
    }

    fn is_binary(&self, path: &Path) -> bool {
        let mut start = [0; 2];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && start == *b"MZ" && is_executable(path)
    }
}

/// Windows has nothing like `ulimit`.
pub(crate) fn hard_limit(_resource: Resource) -> Option<u64> {
    None
}

pub(crate) fn raise_soft_limits() {}

/// Turns the zero of a failed call into its error.
fn checked(result: windows_sys::core::BOOL) -> io::Result<()> {
    match result {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
