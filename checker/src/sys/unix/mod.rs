//! The back end for macOS and the BSDs. Linux has it too, with `HACKWOOD_PORTABLE=1`.
//!
//! ```text
//! harness ── launcher ── the run, in a process group of its own
//! ```
//!
//! The [`launcher`] is this executable, started again. It has two reasons to exist. A process
//! inherits the peak memory of the one that starts it, and the launcher is small. And it kills the run
//! when its socket to the harness closes, which happens however the harness ends.
//!
//! The harness measures a run through the system's [`table`] of processes. There is no sandbox.

mod launcher;
mod starter;
mod table;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::fresh::Fresh;
use super::{Backend, Server, Setup};

/// How executables start: ELF, 64-bit Mach-O, and Mach-O for several processors.
const MAGIC_NUMBERS: [&[u8; 4]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

pub(super) struct Unix;

impl Backend for Unix {
    fn name(&self) -> &'static str {
        "portable Unix"
    }

    fn start_server(&self, setup: &Setup) -> io::Result<Box<dyn Server>> {
        Fresh::server(starter::Launcher::start(setup)?)
    }

    fn is_binary(&self, path: &Path) -> bool {
        let mut start = [0; 4];
        let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && MAGIC_NUMBERS.contains(&&start)
    }

    fn check_machine(&self) -> io::Result<()> {
        table::check()
    }

    fn serve_if_launcher(&self) {
        launcher::serve_if_launcher();
    }
}
