//! The harness's handle on a server: asks it for runs, and measures and ends them.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};

use super::launcher::Launcher;
use super::protocol::{ENDED, LONGEST_REQUEST, NOT_STARTED, READY, Reply};
use super::streams::{self, Stream};
use super::{Setup, Usage, Waiting, processes, waiting};
use crate::{ByteSize, Exit};

/// How a run ended by itself.
pub(crate) struct Ending {
    pub(crate) exit: Exit,
    pub(crate) cpu: Duration,
    pub(crate) memory: ByteSize,
    /// Whether it left processes behind.
    pub(crate) strays: bool,
}

pub(crate) struct Server {
    launcher: Launcher,
    control: OwnedFd,
    /// Its process id, looked up when first needed: most runs end before they are measured.
    id: Option<i32>,
    ready: bool,
    ended: bool,
    input: Stream,
    stdin: Stream,
    pub(crate) stdout: Stream,
    pub(crate) stderr: Stream,
}

impl Server {
    /// Returns at once; the server's first message, for [`Server::receive`], says that it is ready.
    pub(crate) fn start(setup: &Setup) -> io::Result<Server> {
        let (input, stdout, stderr) = (Stream::new()?, Stream::new()?, Stream::new()?);
        let stdin = input.reader()?;
        let (control, far_end) = socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        let descriptors = [
            stdin.as_fd(),
            stdout.as_fd(),
            stderr.as_fd(),
            far_end.as_fd(),
        ];
        let launcher = Launcher::start(setup, descriptors)?;
        Ok(Server {
            launcher,
            control,
            id: None,
            ready: false,
            ended: false,
            input,
            stdin,
            stdout,
            stderr,
        })
    }

    pub(crate) fn set_input(&self, bytes: &[u8]) -> io::Result<()> {
        self.input.fill(bytes)?;
        self.stdin.rewind()
    }

    /// Starts a run. Two `pipes` replace its standard input and output; only the spawner takes them.
    pub(crate) fn request(&self, arguments: &[String], pipes: &[BorrowedFd]) -> io::Result<()> {
        let mut message = vec![0];
        for argument in arguments {
            if argument.contains('\0') {
                return Err(io::Error::other("an argument holds a zero byte"));
            }
            message.extend_from_slice(argument.as_bytes());
            message.push(0);
        }
        if message.len() > LONGEST_REQUEST {
            return Err(io::Error::other("the arguments are longer than 64 KiB"));
        }
        streams::send(&self.control, &message, pipes)
    }

    /// The next message: None for "ready", and then an ending for each request.
    pub(crate) fn receive(&mut self) -> io::Result<Option<Ending>> {
        let mut bytes = [0; size_of::<Reply>()];
        let length = retry_on_intr(|| rustix::io::read(&self.control, &mut bytes)).unwrap_or(0);
        // SAFETY: a reply is five integers, for which any bytes are valid.
        let reply: Reply = unsafe { std::mem::transmute(bytes) };
        let status = reply.status as i32;
        match (length == bytes.len(), self.ready, reply.kind) {
            (true, false, READY) => {
                self.ready = true;
                Ok(None)
            }
            (true, true, ENDED) => Ok(Some(Ending {
                exit: match libc::WIFEXITED(status) {
                    true => Exit::Code(libc::WEXITSTATUS(status)),
                    false => Exit::Signal(libc::WTERMSIG(status)),
                },
                cpu: Duration::from_micros(reply.cpu_microseconds.max(0) as u64),
                memory: ByteSize((reply.peak_kib.max(0) as u64).saturating_mul(1024)),
                strays: reply.strays != 0,
            })),
            (true, true, NOT_STARTED) => Err(io::Error::from_raw_os_error(status)),
            _ => {
                self.ended = true;
                let complaint = self.launcher.complaint();
                Err(io::Error::other(
                    complaint.unwrap_or("its parent process was killed".into()),
                ))
            }
        }
    }

    pub(crate) fn id(&mut self) -> Option<i32> {
        let launcher = self.launcher.process.id() as i32;
        self.id = self
            .id
            .or_else(|| processes::children(launcher).first().copied());
        self.id
    }

    /// What the run is using; or the server itself, until it is ready.
    pub(crate) fn measure(&mut self, memory_limit: ByteSize) -> Usage {
        let ancestor = match self.ready {
            true => self.id(),
            false => Some(self.launcher.process.id() as i32),
        };
        ancestor.map_or_else(Usage::default, |id| processes::measure(id, memory_limit))
    }

    /// What the run waits for, given its two pipes. None if it is running, or if that is unknown.
    pub(crate) fn waiting(&mut self, input: BorrowedFd, output: BorrowedFd) -> Option<Waiting> {
        waiting::examine(self.id()?, input, output)
    }

    /// Whether the run lives on with its standard output closed.
    pub(crate) fn run_closed_stdout(&mut self) -> bool {
        let run = self
            .id()
            .and_then(|id| processes::children(id).first().copied());
        let has = |run: i32, entry: &str| {
            Path::new(&format!("/proc/{run}/{entry}"))
                .read_link()
                .is_ok()
        };
        // An exiting process loses its executable before its descriptors.
        run.is_some_and(|run| !has(run, "fd/1") && has(run, "exe"))
    }

    /// Kills the server and all below it, and removes the scratch folder. The streams stay readable.
    pub(crate) fn end(&mut self) {
        self.ended = true;
        self.launcher.end();
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.ended
    }
}

impl AsFd for Server {
    /// Readable when there is a message.
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.control.as_fd()
    }
}

/// Which of the descriptors can be read. None can after the timeout, or a signal.
pub(crate) fn wait_for_any<const N: usize>(
    descriptors: [BorrowedFd; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polled = descriptors.map(|one| PollFd::from_borrowed_fd(one, PollFlags::IN));
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match poll(&mut polled, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => Ok(polled.map(|one| !one.revents().is_empty())),
        Err(error) => Err(error.into()),
    }
}
