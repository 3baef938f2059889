//! One server with its scratch folder: takes a run from its request to its [`Execution`].

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use super::execution::{SandboxPart, Stop};
use super::hard_limits;
use super::scratch::Scratch;
use super::watch::{TICK, Watch};
use crate::limits::Allowance;
use crate::linux::{self, Ending, Refusals, STRAY_ACCESS, Server, Setup, wait_for_any};
use crate::{ByteSize, Execution, Exit, Limits, Run, RunError};

/// How much of each end of standard error is kept.
const STDERR_KEPT: u64 = 16 << 10;
/// An input larger than this is not left in memory between runs.
const INPUT_KEPT: usize = 1 << 20;

/// What a server may use to get ready.
const START_UP: Limits = Limits {
    time: Duration::from_secs(5),
    memory: ByteSize::mib(1024),
    output: ByteSize::mib(1),
};

pub(crate) struct Station {
    // Declared first, so that its processes are gone before the folder is removed.
    pub(super) server: Server,
    pub(crate) scratch: Scratch,
    /// The executable, for messages.
    name: String,
    /// What to call the program when a hard limit breaks its run.
    pub(super) title: String,
    sandboxed: bool,
    /// The size of the files that the run was given.
    given: u64,
    pub(super) forked: bool,
    pub(super) deadline: Option<Instant>,
    pub(super) allowance: Allowance,
    pub(super) static_size: ByteSize,
}

/// How the wait for a run ended.
pub(super) enum Outcome {
    Ended(Ending),
    Stopped(Stop),
}

impl Station {
    pub(crate) fn open(setup: &Setup, scratch: Scratch) -> Result<Station, RunError> {
        let mut station = Station {
            server: Server::start(setup).map_err(RunError::during("start a launcher"))?,
            scratch,
            name: setup.command[0].clone(),
            title: title(&setup.command[0]),
            sandboxed: setup.access.is_some(),
            given: 0,
            forked: setup.role == linux::Role::ForkServer,
            deadline: None,
            allowance: Allowance::NONE,
            static_size: ByteSize(0),
        };
        if station.wait(&mut Watch::start(START_UP))?.is_some() {
            return Err(station.fault(io::Error::other("its server did not get ready")));
        }
        Ok(station)
    }

    pub(super) fn fault(&self, cause: io::Error) -> RunError {
        RunError::during(&format!("run {}", self.name))(cause)
    }

    /// Runs to the end, and leaves the scratch folder as the run left it.
    pub(crate) fn run(&mut self, run: &Run) -> Result<Execution, RunError> {
        let mut watch = self.begin(run, &[])?;
        let outcome = self.wait(&mut watch)?;
        let outcome = outcome.ok_or_else(|| self.fault(io::ErrorKind::InvalidData.into()))?;
        self.conclude(run, watch, outcome)
    }

    /// Runs under a tracer, for what is refused. None if this machine does not allow tracing.
    pub(super) fn trace(mut self, run: &Run) -> Option<Refusals> {
        let server = self.server.id()?;
        linux::trace(server, || {
            let _ = self.run(run);
            self.server.end();
        })
        .ok()
    }

    pub(super) fn begin(&mut self, run: &Run, pipes: &[BorrowedFd]) -> Result<Watch, RunError> {
        self.given = 0;
        for (name, bytes) in run.files {
            self.given += bytes.len() as u64;
            self.scratch.put(name, bytes).map_err(|cause| {
                RunError::during(&format!(
                    "write {}",
                    self.scratch.path().join(name).display()
                ))(cause)
            })?;
        }
        self.server
            .set_input(run.stdin)
            .map_err(|cause| self.fault(cause))?;
        let watch = Watch::start(self.allowance.widen(&run.limits));
        self.server
            .request(run.args, pipes)
            .map_err(|cause| self.fault(cause))?;
        Ok(watch)
    }

    /// None if the server's message was that it is ready.
    fn wait(&mut self, watch: &mut Watch) -> Result<Option<Outcome>, RunError> {
        loop {
            let answered = wait_for_any([self.server.as_fd()], TICK);
            super::may_go_on(self.deadline)?;
            if answered.map_err(|cause| self.fault(cause))? == [true] {
                return self.receive();
            }
            if let Some(stop) = self
                .inspect(watch)
                .or_else(|| watch.pass_time(watch.asleep))
            {
                return Ok(Some(Outcome::Stopped(stop)));
            }
        }
    }

    pub(super) fn receive(&mut self) -> Result<Option<Outcome>, RunError> {
        let ending = self.server.receive().map_err(|cause| self.fault(cause))?;
        Ok(ending.map(Outcome::Ended))
    }

    /// Measures the run, and says which limit it has passed, leaving the wall clock aside.
    pub(super) fn inspect(&mut self, watch: &mut Watch) -> Option<Stop> {
        let limits = watch.limits;
        watch
            .record(self.server.measure(limits.memory))
            .or_else(|| {
                let (stdout, stderr) = (
                    self.server.stdout.size().ok()?,
                    self.server.stderr.size().ok()?,
                );
                let room = limits
                    .file_size()
                    .0
                    .saturating_mul(2)
                    .saturating_add(self.given);
                overflow(stdout, stderr, &limits)
                    .or_else(|| self.scratch.exceeds(ByteSize(room)).then_some(Stop::Files))
            })
    }

    pub(super) fn conclude(
        &mut self,
        run: &Run,
        watch: Watch,
        outcome: Outcome,
    ) -> Result<Execution, RunError> {
        let Watch {
            limits, mut peak, ..
        } = watch;
        let wall = watch.started.elapsed();
        let (exit, mut stop, must_end) = match outcome {
            Outcome::Stopped(stop) => (Exit::KILLED, Some(stop), true),
            Outcome::Ended(ending) => {
                // A measurement can count a child twice, if it is reaped in between; this cannot.
                peak.cpu = ending.cpu;
                if ending.strays {
                    peak.cpu += self.server.measure(limits.memory).cpu;
                }
                peak.memory = peak.memory.max(ending.memory);
                (ending.exit, None, ending.strays)
            }
        };
        let most = limits.output.0;
        let collect = |name: &&str| self.scratch.read(name, most.saturating_add(1));
        let collected: Vec<_> = run.collect.iter().map(collect).collect();
        // A full disk can be why it failed, or why a file of its is short.
        let suspect = stop.is_none() && (exit != Exit::Code(0) || !collected.is_empty());
        if suspect && linux::disk_is_full(self.scratch.path()) {
            let action = format!("write in {}", self.scratch.path().display());
            return Err(RunError::during(&action)(io::Error::from_raw_os_error(
                libc::ENOSPC,
            )));
        }
        if must_end {
            self.server.end();
        }
        let streams = || -> io::Result<_> {
            if run.stdin.len() > INPUT_KEPT {
                self.server.set_input(&[])?;
            }
            Ok((
                self.server.stdout.take(most, 0)?,
                self.server.stderr.take(STDERR_KEPT, STDERR_KEPT)?,
            ))
        };
        let ((written, stdout), (logged, mut stderr)) =
            streams().map_err(|cause| self.fault(cause))?;
        let stray_access = stderr.ends_with(STRAY_ACCESS.as_bytes());
        if stray_access {
            stderr.truncate(stderr.len() - STRAY_ACCESS.len());
        }
        let longest = collected
            .iter()
            .flatten()
            .map(|file| file.len() as u64)
            .max();
        stop = overflow(written.max(longest.unwrap_or(0)), logged, &limits).or(stop);
        if exit == Exit::Signal(libc::SIGXFSZ) {
            stop = stop.or(Some(Stop::Files));
        }
        let execution = Execution {
            exit,
            cpu: peak.cpu,
            wall,
            memory: peak.memory,
            forked: self.forked,
            stdout,
            stderr,
            collected,
            stop,
            stack: peak.stack,
            static_size: self.static_size,
            allowance: self.allowance,
            stray_access,
            sandbox: match self.sandboxed {
                true => SandboxPart::Unknown,
                false => SandboxPart::Nothing,
            },
        };
        hard_limits::check(&self.title, &execution, &limits)?;
        Ok(execution)
    }

    /// Empties the scratch folder. False if the station cannot take another run.
    pub(super) fn reset(&mut self) -> bool {
        !self.server.has_ended() && (self.scratch.is_empty() || self.scratch.clear().is_ok())
    }
}

/// The name of a compiler or an interpreter. That of a built executable would mean nothing to a user.
fn title(executable: &str) -> String {
    match executable.rsplit('/').next() {
        None | Some("a.out") => "the program".into(),
        Some(name) => name.into(),
    }
}

fn overflow(stdout: u64, stderr: u64, limits: &Limits) -> Option<Stop> {
    let output = (stdout > limits.output.0).then_some(Stop::Output);
    output.or((stderr > limits.file_size().0).then_some(Stop::Stderr))
}
