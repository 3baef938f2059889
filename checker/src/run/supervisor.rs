//! Supervises one server and its scratch folder: starts a run, enforces its limits, and reports it
//! as an [`Execution`].

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::execution::{SandboxEffect, Stop};
use super::hard_limits;
use super::monitor::{Monitor, TICK, USUAL_CUTOFF};
use crate::limits::Allowance;
use crate::program::OwnFiles;
use crate::scratch::Scratch;
use crate::sys::crash_notes::UNRELATED_FAULT;
use crate::sys::{Finished, Fork, Pipes, Refusals, Server, Setup, Way, backend, os};
use crate::toolchain::file_name;
use crate::trace::{self, Trace};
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

pub(crate) struct Supervisor {
    // Declared first, so that its processes are gone before the folder is removed.
    pub(super) server: Box<dyn Server>,
    pub(crate) scratch: Scratch,
    /// The executable, for messages.
    name: String,
    /// What to call the program when a hard limit breaks its run.
    pub(super) title: String,
    sandboxed: bool,
    /// The size of the files that the run was given.
    given: u64,
    pub(super) way: Way,
    /// False if a run is abandoned as soon as it tries to.
    writes_files: bool,
    has_given_files: bool,
    pub(super) deadline: Option<Instant>,
    pub(super) cutoff: f64,
    pub(super) allowance: Allowance,
    pub(super) static_size: ByteSize,
    pub(super) own_files: OwnFiles,
    pub(super) counts_all_output: bool,
    pub(super) is_traced: bool,
}

/// How the wait for a run ended.
pub(super) enum Outcome {
    Ended(Finished),
    Stopped(Stop),
}

impl Supervisor {
    pub(crate) fn open(setup: &Setup, scratch: Scratch) -> Result<Supervisor, RunError> {
        let mut supervisor = Supervisor {
            server: backend()
                .start_server(setup)
                .map_err(RunError::during("start a launcher"))?,
            scratch,
            name: setup.command[0].clone(),
            title: title(&setup.command[0]),
            sandboxed: setup.access.is_some(),
            given: 0,
            way: setup.way,
            writes_files: setup.way != Way::Reset || setup.fork == Fork::Jvm,
            has_given_files: false,
            deadline: None,
            cutoff: USUAL_CUTOFF,
            allowance: Allowance::NONE,
            static_size: ByteSize(0),
            own_files: OwnFiles::default(),
            counts_all_output: false,
            is_traced: false,
        };
        if supervisor
            .wait(&mut Monitor::start(START_UP), &|| false)?
            .is_some()
        {
            return Err(supervisor.fault(io::Error::other("its server did not get ready")));
        }
        Ok(supervisor)
    }

    pub(super) fn fault(&self, cause: io::Error) -> RunError {
        RunError::during(&format!("run {}", self.name))(cause)
    }

    /// Runs to the end, and leaves the scratch folder as the run left it.
    pub(crate) fn run(&mut self, run: &Run) -> Result<Execution, RunError> {
        self.run_unless(run, &|| false)
    }

    pub(crate) fn run_unless(
        &mut self,
        run: &Run,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Execution, RunError> {
        let mut monitor = self.begin(run, None)?;
        let outcome = self.wait(&mut monitor, is_unwanted)?;
        let outcome = outcome.ok_or_else(|| self.fault(io::ErrorKind::InvalidData.into()))?;
        self.finish(run, monitor, outcome)
    }

    /// Runs under a tracer, for what is refused. None if this machine does not allow tracing.
    pub(super) fn trace(mut self, run: &Run) -> Option<Refusals> {
        let tracer = self.server.trace()?;
        let _ = self.run(run);
        self.server.end();
        tracer.join().ok()
    }

    pub(super) fn begin(&mut self, run: &Run, pipes: Option<Pipes>) -> Result<Monitor, RunError> {
        self.given = 0;
        self.has_given_files = !self.own_files.is_empty() || !run.files.is_empty();
        let failed = |name: &Path, cause| {
            let path = self.scratch.path().join(name);
            RunError::during::<io::Error>(&format!("write {}", path.display()))(cause)
        };
        for (name, original) in self.own_files.iter() {
            self.given += self
                .scratch
                .copy(name, original)
                .map_err(|cause| failed(name, cause))?;
        }
        for (name, bytes) in run.files {
            self.given += bytes.len() as u64;
            self.scratch
                .put(name, bytes)
                .map_err(|cause| failed(name.as_ref(), cause))?;
        }
        self.server
            .set_input(run.stdin)
            .map_err(|cause| self.fault(cause))?;
        let mut monitor = Monitor::start(self.allowance.widen(&run.limits));
        monitor.cutoff = self.cutoff;
        self.server
            .request(run.args, pipes)
            .map_err(|cause| self.fault(cause))?;
        Ok(monitor)
    }

    /// None if the server's message was that it is ready.
    fn wait(
        &mut self,
        monitor: &mut Monitor,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Option<Outcome>, RunError> {
        loop {
            let answered = os::wait_for_any([self.server.handle()], TICK);
            super::check_stop(self.deadline)?;
            if answered.map_err(|cause| self.fault(cause))? == [true] {
                return self.receive();
            } else if is_unwanted() {
                return Err(RunError::Interrupted);
            }
            if let Some(stop) = self
                .inspect(monitor)
                .or_else(|| monitor.count_wall_time(monitor.asleep))
            {
                return Ok(Some(Outcome::Stopped(stop)));
            }
        }
    }

    pub(super) fn receive(&mut self) -> Result<Option<Outcome>, RunError> {
        let finished = self.server.receive().map_err(|cause| self.fault(cause))?;
        Ok(finished.map(Outcome::Ended))
    }

    /// Measures the run, and says which limit it has passed. The wall clock is not checked here.
    pub(super) fn inspect(&mut self, monitor: &mut Monitor) -> Option<Stop> {
        let limits = monitor.limits;
        monitor
            .record(self.server.measure(limits.memory))
            .or_else(|| {
                let (stdout, stderr) = self.server.written().ok()?;
                let room = limits
                    .file_size()
                    .0
                    .saturating_mul(2)
                    .saturating_add(self.given);
                overflow(stdout, stderr, &limits)
                    .or_else(|| self.scratch.exceeds(ByteSize(room)).then_some(Stop::Files))
            })
    }

    pub(super) fn finish(
        &mut self,
        run: &Run,
        monitor: Monitor,
        outcome: Outcome,
    ) -> Result<Execution, RunError> {
        let Monitor {
            limits, mut peak, ..
        } = monitor;
        let wall = monitor.started.elapsed();
        let abandoned = matches!(&outcome, Outcome::Ended(finished) if finished.abandoned);
        let (exit, mut stop, must_end) = match outcome {
            Outcome::Stopped(stop) => (os::KILLED, Some(stop), true),
            Outcome::Ended(finished) => {
                // This figure replaces the measured one, which counts a child twice if it is reaped
                // during a measurement.
                peak.cpu = finished.cpu;
                if finished.left_processes {
                    peak.cpu += self.server.measure(limits.memory).cpu;
                }
                peak.memory = peak.memory.max(finished.memory);
                (finished.exit, None, finished.left_processes)
            }
        };
        let most = limits.output.0;
        let collect = |name: &&str| self.scratch.read(name, most.saturating_add(1));
        let collected: Vec<_> = run.collect.iter().map(collect).collect();
        let folders = run.collect.iter().filter(|name| name.ends_with('/'));
        let collected_folders = self.scratch.read_folders(folders, most);
        stop = stop.or(collected_folders.is_none().then_some(Stop::Files));
        // A full disk can be why it failed, or why a file of its is short.
        let suspect = stop.is_none() && (exit != Exit::Code(0) || !collected.is_empty());
        if suspect && let Err(cause) = os::check_disk_space(self.scratch.path()) {
            let action = format!("write in {}", self.scratch.path().display());
            return Err(RunError::during(&action)(cause));
        }
        if must_end {
            self.server.end();
        }
        if run.stdin.len() > INPUT_KEPT {
            self.server
                .set_input(&[])
                .map_err(|cause| self.fault(cause))?;
        }
        let kept = if self.is_traced {
            trace::LONGEST
        } else {
            STDERR_KEPT
        };
        let taken = self.server.take_output(most, kept);
        let (stdout, mut stderr) = taken.map_err(|cause| self.fault(cause))?;
        let unrelated_fault = stderr.bytes.ends_with(UNRELATED_FAULT.as_bytes());
        if unrelated_fault {
            stderr
                .bytes
                .truncate(stderr.bytes.len() - UNRELATED_FAULT.len());
        }
        let longest = collected
            .iter()
            .flatten()
            .map(|file| file.len() as u64)
            .max();
        if self.counts_all_output {
            let files = self.scratch.bytes().saturating_sub(self.given);
            if stdout.size + stderr.size + files > most {
                stop = Some(Stop::AllOutput);
            }
        }
        stop = overflow(stdout.size.max(longest.unwrap_or(0)), stderr.size, &limits).or(stop);
        if exit == os::FILE_TOO_LARGE {
            stop = stop.or(Some(Stop::Files));
        }
        let execution = Execution {
            exit,
            cpu: peak.cpu,
            wall,
            memory: peak.memory,
            forked: self.way != Way::Fresh,
            reset: self.way == Way::Reset,
            abandoned,
            trace: self
                .is_traced
                .then(|| Trace::take(&mut stderr.bytes))
                .flatten(),
            stdout: stdout.bytes,
            stderr: stderr.bytes,
            collected: collected
                .into_iter()
                .map(|file| file.map(os::with_plain_line_ends))
                .collect(),
            collected_folders: collected_folders.unwrap_or_default(),
            stop,
            stack: peak.stack,
            static_size: self.static_size,
            allowance: self.allowance,
            unrelated_fault,
            sandbox: match self.sandboxed {
                true => SandboxEffect::Unknown,
                false => SandboxEffect::Nothing,
            },
        };
        hard_limits::check(&self.title, &execution, &limits)?;
        Ok(execution)
    }

    /// Empties the scratch folder. False if this supervisor cannot take another run.
    pub(super) fn reset(&mut self) -> bool {
        let is_empty = !self.writes_files && !self.has_given_files;
        !self.server.has_ended() && (is_empty || self.scratch.clear().is_ok())
    }
}

/// What messages call the program: the name of a compiler or an interpreter, but never `a.out`.
fn title(executable: &str) -> String {
    match file_name(executable) {
        os::BINARY => "the program".into(),
        name => name.into(),
    }
}

fn overflow(stdout: u64, stderr: u64, limits: &Limits) -> Option<Stop> {
    let output = (stdout > limits.output.0).then_some(Stop::Output);
    output.or((stderr > limits.file_size().0).then_some(Stop::Stderr))
}
