//! The harness's side of a launcher.

use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::{env, io};

use super::launcher::{MARK, Reply, read, write};
use super::table;
use crate::ByteSize;
use crate::sys::fresh::Starter;
use crate::sys::{Finished, Setup, Usage, os};

pub(super) struct Launcher {
    process: Child,
    /// When this closes, the launcher cleans up and exits.
    socket: UnixStream,
    /// The process group of the last run.
    group: Option<i32>,
}

impl Launcher {
    pub(super) fn start(setup: &Setup) -> io::Result<Launcher> {
        let (socket, far_end) = UnixStream::pair()?;
        // In a process group of its own, it does not get the terminal's Ctrl-C.
        let process = Command::new(env::current_exe()?)
            .arg0("hw-starter")
            .env(MARK, "1")
            .process_group(0)
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let launcher = Launcher {
            process,
            socket,
            group: None,
        };
        write(&launcher.socket, setup)?;
        Ok(launcher)
    }
}

impl Starter for Launcher {
    fn start(&mut self, arguments: &[String], streams: [os::Descriptor; 3]) -> io::Result<()> {
        os::descriptors::send(&self.socket, &[0], &streams)?;
        write(&self.socket, &arguments)?;
        self.receive().map(drop)
    }

    fn handle(&self) -> os::Handle<'_> {
        self.socket.as_fd()
    }

    fn receive(&mut self) -> io::Result<Option<Finished>> {
        match read(&self.socket).map_err(|_| io::Error::other("its parent process was killed"))? {
            Reply::Ready => Ok(None),
            Reply::Started(group) => {
                self.group = Some(group);
                Ok(None)
            }
            Reply::Ended {
                status,
                cpu,
                peak_bytes,
                left_processes,
            } => Ok(Some(Finished {
                exit: os::exit_of(status),
                cpu,
                memory: ByteSize(peak_bytes),
                left_processes,
                abandoned: false,
            })),
            Reply::Failed(why) => Err(io::Error::other(why)),
        }
    }

    fn measure(&mut self) -> Usage {
        // A launcher that is not ready yet is loading, or waiting for a core.
        let starting = Usage {
            busy: true,
            ..Usage::default()
        };
        self.group.map_or(starting, table::measure)
    }

    fn has_unread(&self, pipe: &io::PipeReader) -> Option<bool> {
        Some(rustix::io::ioctl_fionread(pipe).ok()? > 0)
    }

    fn end(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        let _ = self.process.wait();
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.end();
    }
}
