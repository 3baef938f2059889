//! The harness's side of a server: requests runs, measures them and ends them.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::thread::JoinHandle;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};

use super::launcher::{Launcher, Mode};
use super::protocol::*;
use super::streams::Stream;
use super::{processes, trace, waiting};
use crate::ByteSize;
use crate::sys::{self, Finished, Fork, Output, Pipes, Refusals, Setup, Usage, Waiting, Way, os};

pub(super) struct Server {
    launcher: Launcher,
    control: OwnedFd,
    /// Its process id, looked up when first needed: most runs end before they are measured.
    id: Option<i32>,
    ready: bool,
    ended: bool,
    way: Way,
    /// Whether the runs take place in the server's own process.
    runs_itself: bool,
    /// A reset run's process has done other runs. This is its CPU time at this run's first measurement.
    earlier_cpu: Option<Duration>,
    input: Stream,
    stdin: Stream,
    stdout: Stream,
    stderr: Stream,
}

impl Server {
    pub(super) fn start(setup: &Setup) -> io::Result<Server> {
        let output = match setup.way {
            Way::Reset => Stream::appending,
            Way::Fresh | Way::Fork => Stream::new,
        };
        let (input, stdout, stderr) = (Stream::new()?, output()?, output()?);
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
        let (setup, mode) = prepare_fork(setup);
        let launcher = Launcher::start(&setup, &mode, descriptors)?;
        Ok(Server {
            launcher,
            control,
            id: None,
            ready: false,
            way: setup.way,
            runs_itself: setup.fork == Fork::Jvm && setup.way == Way::Reset,
            earlier_cpu: None,
            ended: false,
            input,
            stdin,
            stdout,
            stderr,
        })
    }

    fn id(&mut self) -> Option<i32> {
        let launcher = self.launcher.process.id() as i32;
        self.id = self
            .id
            .or_else(|| processes::children(launcher).first().copied());
        self.id
    }
}

/// Changes the command and its environment, so that the program becomes its own server if it should.
fn prepare_fork(setup: &Setup) -> (Setup, Mode) {
    let mut setup = setup.clone();
    let way = char::from(match setup.way {
        Way::Fresh => FRESH,
        Way::Fork => FORK,
        Way::Reset => RESET,
    });
    let mut insert = |words: &[&str]| {
        let words = words.iter().map(|word| word.to_string());
        setup.command.splice(1..1, words);
    };
    match (setup.fork, setup.way) {
        (Fork::Shim { explains_crashes }, _) => {
            let switches = format!("{way}{}", u8::from(explains_crashes));
            setup.environment.push((SHIM_VARIABLE.into(), switches));
            // The shim replaces these empty arguments for each run.
            let count = setup.argument_count;
            setup.command.extend(vec![String::new(); count]);
        }
        (Fork::Python, Way::Fork | Way::Reset) => {
            insert(&["-c", include_str!("warm.py"), &way.to_string()]);
            // Without this, every child would look up the same library functions again.
            setup.environment.push(("LD_BIND_NOW".into(), "1".into()));
        }
        // Java 8 neither knows nor needs the second.
        (Fork::Jvm, Way::Reset) => insert(&[
            "-XX:+IgnoreUnrecognizedVMOptions",
            "--add-opens=java.base/java.io=ALL-UNNAMED",
        ]),
        _ => {}
    }
    let mode = match setup.way {
        Way::Fresh => Mode::Spawner,
        Way::Fork | Way::Reset => Mode::ForkServer,
    };
    (setup, mode)
}

impl sys::Server for Server {
    fn set_input(&mut self, bytes: &[u8]) -> io::Result<()> {
        // Other runs could open /dev/stdin for writing.
        let is_unchanged = self.way == Way::Reset && !self.runs_itself;
        self.input.fill(bytes, is_unchanged)?;
        self.stdin.rewind()
    }

    fn request(&mut self, arguments: &[String], pipes: Option<Pipes>) -> io::Result<()> {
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
        let pipes = pipes.map(|(input, output)| [input.as_fd(), output.as_fd()]);
        os::descriptors::send(&self.control, &message, pipes.as_slice().as_flattened())
    }

    fn handle(&self) -> BorrowedFd<'_> {
        self.control.as_fd()
    }

    fn receive(&mut self) -> io::Result<Option<Finished>> {
        let mut bytes = [0; size_of::<Reply>()];
        let length = retry_on_intr(|| rustix::io::read(&self.control, &mut bytes)).unwrap_or(0);
        // SAFETY: a reply is five integers, for which any bytes are valid.
        let reply: Reply = unsafe { std::mem::transmute(bytes) };
        let status = reply.status as i32;
        self.earlier_cpu = None;
        match (length == bytes.len(), self.ready, reply.kind) {
            (true, false, READY) => {
                self.ready = true;
                Ok(None)
            }
            (true, true, ENDED | ABANDONED) => Ok(Some(Finished {
                exit: os::exit_of(status),
                cpu: Duration::from_micros(reply.cpu_microseconds.max(0) as u64),
                memory: ByteSize((reply.peak_kib.max(0) as u64).saturating_mul(1024)),
                left_processes: reply.left_processes != 0,
                abandoned: reply.kind == ABANDONED,
            })),
            (true, true, NOT_STARTED) => Err(io::Error::from_raw_os_error(status)),
            _ => {
                self.ended = true;
                let error_message = self.launcher.error_message();
                Err(io::Error::other(
                    error_message.unwrap_or("its parent process was killed".into()),
                ))
            }
        }
    }

    fn measure(&mut self, memory_limit: ByteSize) -> Usage {
        let ancestor = match self.ready && !self.runs_itself {
            true => self.id(),
            false => Some(self.launcher.process.id() as i32),
        };
        let mut usage =
            ancestor.map_or_else(Usage::default, |id| processes::measure(id, memory_limit));
        if self.ready && self.way == Way::Reset {
            usage.cpu = (usage.cpu).saturating_sub(*self.earlier_cpu.get_or_insert(usage.cpu));
        }
        usage
    }

    fn written(&self) -> io::Result<(u64, u64)> {
        Ok((self.stdout.size()?, self.stderr.size()?))
    }

    fn peek(&self, is_stdout: bool, offset: u64) -> io::Result<Vec<u8>> {
        if is_stdout {
            &self.stdout
        } else {
            &self.stderr
        }
        .peek(offset)
    }

    fn take_output(&mut self, stdout_kept: u64, stderr_kept: u64) -> io::Result<(Output, Output)> {
        Ok((
            self.stdout.take(stdout_kept, 0)?,
            self.stderr.take(stderr_kept, stderr_kept)?,
        ))
    }

    fn waiting(&mut self, input: &PipeReader, output: Option<&PipeWriter>) -> Option<Waiting> {
        let input = input.as_fd();
        waiting::examine(self.id()?, input, output.map_or(input, AsFd::as_fd))
    }

    fn trace(&mut self) -> Option<JoinHandle<Refusals>> {
        trace::trace(self.id()?)
    }

    fn has_closed_stdout(&mut self) -> bool {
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

    fn end(&mut self) {
        self.ended = true;
        self.launcher.end();
    }

    fn has_ended(&self) -> bool {
        self.ended
    }
}
