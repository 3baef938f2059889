//! The data that passes between a back end and the rest of the crate.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Resource, os};
use crate::ByteSize;

/// What is the same for all runs of one server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Setup {
    /// Starts with an absolute path.
    pub(crate) command: Vec<String>,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) fork: Fork,
    pub(crate) way: Way,
    /// How many arguments each run has, unless it starts fresh.
    pub(crate) argument_count: usize,
    /// The folder that runs may write. A back end may remove it when the server ends.
    pub(crate) scratch: PathBuf,
    /// The working directory: `scratch`, or a folder in it.
    pub(crate) directory: PathBuf,
    pub(crate) stack: u64,
    pub(crate) file_size: u64,
    /// None switches the sandbox off.
    pub(crate) access: Option<Access>,
}

/// How the runs of a server start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Way {
    /// The program is executed anew.
    Fresh,
    /// A waiting copy of it is forked.
    Fork,
    /// One process makes many runs, and is put back to its first state after each.
    Reset,
}

/// How a program can become its own server.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fork {
    Never,
    /// It is linked with the shim. `explains_crashes` is off for Rust, which reports a stack
    /// overflow only if no other handler is installed.
    Shim {
        explains_crashes: bool,
    },
    /// The command is an interpreter, a script and the script's arguments.
    Python,
    /// The command is `java`, its options, `-cp`, a class path and a class. It cannot be forked.
    /// For a reset, the server's class path and class come before the program's.
    Jvm,
}

/// What a program may reach besides its scratch folder and the system's own files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Access {
    /// Files and folders to read and execute.
    pub(crate) read: Vec<PathBuf>,
    /// Folders that it may list, but whose files it may not read.
    pub(crate) list: Vec<PathBuf>,
    pub(crate) write: Vec<PathBuf>,
    /// Whether it may change the modes and times of files, as linkers do. That cannot be confined
    /// to one folder.
    pub(crate) builds: bool,
    /// Whether it may only read its scratch folder.
    pub(crate) read_only: bool,
}

/// One thing that the sandbox sets out to prevent.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Protection {
    /// What a program should be unable to do, such as "use the network".
    pub against: &'static str,
    /// The kernel feature that this takes.
    pub needs: &'static str,
    /// Whether it holds here.
    pub enforced: bool,
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// It exited with this code.
    Code(i32),
    /// This signal killed it, or on Windows the exception with this code. A run stopped at a limit
    /// ends with SIGKILL.
    Signal(i32),
}

impl Exit {
    /// Whether the process called `abort`, as a failed `assert` does.
    pub fn is_abort(self) -> bool {
        os::is_abort(self)
    }
}

/// How a run ended by itself.
pub(crate) struct Finished {
    pub(crate) exit: Exit,
    pub(crate) cpu: Duration,
    pub(crate) memory: ByteSize,
    /// Whether it left processes behind.
    pub(crate) left_processes: bool,
    /// Whether a reset run was given up halfway. Then nothing else here has a meaning.
    pub(crate) abandoned: bool,
}

/// What a run wrote to one stream.
pub(crate) struct Output {
    /// The size of all of it.
    pub(crate) size: u64,
    /// The part that was kept.
    pub(crate) bytes: Vec<u8>,
}

/// What a run and all its processes are using at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    /// CPU time so far, including that of children that have been reaped.
    pub(crate) cpu: Duration,
    /// The highest peak of any one process, or the current total of all if that is more.
    pub(crate) memory: ByteSize,
    /// The largest stack of a main thread.
    pub(crate) stack: ByteSize,
    pub(crate) processes: usize,
    pub(crate) threads: usize,
    /// Whether any thread is running, or waiting for a core or the disk.
    pub(crate) busy: bool,
}

/// What a run waits for, when none of its threads is running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Waiting {
    /// A thread waits for something to read on standard input.
    pub(crate) for_input: bool,
    /// A thread waits for room in the pipe that is its standard output.
    pub(crate) for_room: bool,
    /// A thread may wake on its own, as from a sleep.
    pub(crate) for_timer: bool,
    /// How often its threads have gone to sleep. If two readings agree, none woke in between.
    pub(super) sleeps: u64,
}

/// What was refused to a traced run.
#[derive(Default)]
pub(crate) struct Refusals {
    /// The first thing that the sandbox refused.
    pub(crate) by_sandbox: Option<Refusal>,
    /// The hard limits that may have caused its other failed calls.
    pub(crate) by_limits: Vec<Resource>,
}

/// Something that the sandbox refused.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Refusal {
    Read(String),
    /// To write this file.
    Write(String),
    /// Completes "the sandbox did not let it …".
    Other(String),
}
