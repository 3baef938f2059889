//! What is the same on every Unix system, whichever back end runs the programs.

pub(super) mod descriptors;
mod files;
mod programs;
mod signals;
mod ulimit;
mod waiting;
mod words;

pub use files::{OUTPUT_PATHS, STDIN_PATH, create_new_file, open_file, stdin_is_file, symlink};
pub(crate) use files::{
    OpenFolder, check_disk_space, create_private_folder, disk_usage, is_executable, lease_folder,
    make_executable, make_private, move_unless_leased, rename_folder, sync_file, temporary_file,
    with_plain_line_ends,
};
pub use programs::print_command;
pub(crate) use programs::{
    BINARY, FOLDER_VARIABLES, INHERITED_VARIABLES, LIBRARY_SUFFIX, LIBRARY_VARIABLE,
    LIST_SEPARATOR, LOCAL_HEADERS, PYTHON_LIBRARY, SHARED_PREFIXES, SHELL, STARTS_SCRIPTS,
    SYSTEM_PATH, USER_PREFIX, UTF8_VARIABLE, program_files,
};
#[cfg(target_os = "linux")]
pub(super) use signals::block_signals;
pub use signals::catch_interrupts;
pub(crate) use signals::{
    BAD_ACCESS, FILE_TOO_LARGE, KILLED, describe_exit, exit_of, is_abort, reset_signals,
};
pub(crate) use ulimit::{hard_limit, lower_limit, raise_soft_limits};
pub(crate) use waiting::{Descriptor, Handle, descriptor, pipe, pipe_handle, wait_for_any};
pub use words::{join_command, shell_word, split_command};
