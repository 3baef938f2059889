//! The launcher: starts one server, and makes sure that nothing below it outlives the harness.

use std::convert::Infallible;
use std::ffi::{CStr, c_char, c_int};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{env, fs, ptr};

use rustix::process::Resource;
use serde::{Deserialize, Serialize};

use super::{background, checked, cores, processes, sandbox, spawner};
use crate::scratch;
use crate::sys::{Fork, Setup, Way, os};

/// The launcher's `argv[0]`. It does not contain "hackwood", so a kill by that name leaves the
/// launcher to clean up.
const NAME: &CStr = c"hw-launcher";

/// What the launcher does with the command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Mode {
    /// Executes it for each request.
    Spawner,
    /// Executes it once, and it is its own server.
    ForkServer,
    /// Executes it once, at idle priority. If it succeeds, its working directory becomes `result`.
    Background { result: PathBuf },
}

/// The harness's handle on a launcher. Dropping it ends the launcher and all below, and waits for that.
pub(super) struct Launcher {
    pub(super) process: Child,
    /// When this closes, the launcher cleans up and exits.
    pub(super) socket: UnixStream,
}

impl Launcher {
    /// `descriptors` become the server's 0, 1, 2 and 3.
    pub(super) fn start(
        setup: &Setup,
        mode: &Mode,
        descriptors: [BorrowedFd; 4],
    ) -> io::Result<Launcher> {
        let mut message = serde_json::to_vec(&(setup, mode))?;
        message.push(b'\n');
        let (socket, far_end) = UnixStream::pair()?;
        // In a process group of its own, it does not get the terminal's Ctrl-C.
        let process = Command::new("/proc/self/exe")
            .arg0(&*NAME.to_string_lossy())
            .process_group(0)
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut launcher = Launcher { process, socket };
        os::descriptors::send(&launcher.socket, &[0], &descriptors)?;
        launcher.socket.write_all(&message)?;
        Ok(launcher)
    }

    pub(super) fn end(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        let _ = self.process.wait();
    }

    /// Ends the launcher, and returns what it said had gone wrong.
    pub(super) fn error_message(&mut self) -> Option<String> {
        self.end();
        let mut text = String::new();
        let _ = self.socket.read_to_string(&mut text);
        Some(text).filter(|text| !text.is_empty())
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.end();
    }
}

/// Any executable that links this crate can be a launcher, even a test binary with no `main` of its own.
#[cfg(target_env = "gnu")]
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn(c_int, *const *const c_char) = {
    extern "C" fn check(count: c_int, arguments: *const *const c_char) {
        // SAFETY: glibc passes the arguments of `main` to these functions.
        if count == 1 && unsafe { CStr::from_ptr(*arguments) } == NAME {
            launch();
        }
    }
    check
};

pub(super) fn serve_if_launcher() {
    let name = env::args_os().next().unwrap_or_default();
    if name.as_encoded_bytes() == NAME.to_bytes() {
        launch();
    }
}

fn launch() -> ! {
    os::reset_signals();
    os::block_signals();
    os::raise_soft_limits();
    // SAFETY: the harness made standard input this socket. No other descriptor is in use, and any
    // that the user's shell left open must not reach a program.
    let socket = unsafe {
        libc::prctl(libc::PR_SET_NAME, NAME.as_ptr());
        close_from(3);
        UnixStream::from_raw_fd(0)
    };
    if let Err(error) = supervise(&socket) {
        let _ = write!(&socket, "{error}");
    }
    // SAFETY: there is nothing to flush.
    unsafe { libc::_exit(0) }
}

/// # Safety
/// Nothing may use those descriptors afterwards.
unsafe fn close_from(first: c_int) {
    // SAFETY: as the caller promises.
    unsafe {
        if libc::syscall(libc::SYS_close_range, first, c_int::MAX, 0) != 0 {
            (first..1024).for_each(|descriptor| _ = libc::close(descriptor));
        }
    }
}

fn supervise(socket: &UnixStream) -> io::Result<()> {
    let (_, descriptors) = os::descriptors::receive(socket, &mut [0])?;
    let mut line = String::new();
    BufReader::new(socket).read_line(&mut line)?;
    let (setup, mode): (Setup, Mode) = serde_json::from_str(&line)?;
    if mode != Mode::ForkServer {
        cores::unpin();
    }
    let outcome = start_server(&setup, &mode, descriptors, socket).map(|server| {
        let result = match &mode {
            Mode::Background { result } => background::succeeds(server, socket).then_some(result),
            _ => {
                let _ = io::copy(&mut { socket }, &mut io::sink());
                None
            }
        };
        end_descendants(server);
        if let Some(result) = result {
            let _ = scratch::publish(&setup.directory, result);
        }
    });
    let _ = scratch::remove(&setup.scratch);
    outcome
}

fn start_server(
    setup: &Setup,
    mode: &Mode,
    descriptors: Vec<OwnedFd>,
    socket: &UnixStream,
) -> io::Result<i32> {
    let launcher = std::process::id();
    // SAFETY: this process has one thread, so its child may do anything.
    unsafe {
        checked(libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1))?;
        let server = checked(libc::fork())? as i32;
        // Both sides make the group, so that it exists whichever runs first.
        libc::setpgid(server, server);
        if server != 0 {
            return Ok(server);
        }
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        // A copy of the socket, to report errors. It is numbered above the server's descriptors,
        // and `exec` closes it.
        let errors = rustix::io::fcntl_dupfd_cloexec(socket, 16);
        if let (Ok(errors), true) = (errors, libc::getppid() as u32 == launcher) {
            let Err(error) = become_server(setup, mode, descriptors);
            let _ = write!(UnixStream::from(errors), "{error}");
        }
        libc::_exit(1)
    }
}

fn become_server(setup: &Setup, mode: &Mode, descriptors: Vec<OwnedFd>) -> io::Result<Infallible> {
    // They arrived as 3 to 6, so each moves down onto a number that is no longer needed.
    for (target, descriptor) in (0..).zip(descriptors) {
        // SAFETY: nothing else in this process uses descriptors 0 to 3 any more.
        checked(unsafe { libc::dup2(descriptor.as_raw_fd(), target) })?;
    }
    if (setup.fork, setup.way) == (Fork::Python, Way::Reset) {
        leave_shim_open()?;
    }
    os::reset_signals();
    env::set_current_dir(&setup.directory)?;
    // SAFETY: the call takes only numbers. The setting survives `exec`.
    checked(unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) })?;
    // If the machine runs out of memory, the kernel should kill the run first.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    os::lower_limit(Resource::Core, 0)?;
    os::lower_limit(Resource::Stack, setup.stack)?;
    os::lower_limit(Resource::Fsize, setup.file_size)?;
    // The harness counts a run's processes itself. This limit is only a backstop, because it covers
    // all of the user's threads and does not apply to root.
    if let Some(threads) = processes::machine_threads() {
        os::lower_limit(Resource::Nproc, threads + 8192)?;
    }
    if matches!(mode, Mode::Background { .. }) {
        background::take_idle_priority();
    }
    if let Some(access) = &setup.access {
        sandbox::enter(access, &setup.scratch).map_err(|error| {
            io::Error::other(format!(
                "the sandbox failed ({error}); --no-sandbox runs without it"
            ))
        })?;
    }
    match mode {
        Mode::Spawner => spawner::serve(setup),
        _ => Err(Command::new(&setup.command[0])
            .args(&setup.command[1..])
            .env_clear()
            .envs(setup.environment.iter().cloned())
            .exec()),
    }
}

/// Python loads the shim from the first descriptor after the socket.
fn leave_shim_open() -> io::Result<()> {
    let mut file = fs::File::from(rustix::fs::memfd_create(
        "shim",
        rustix::fs::MemfdFlags::empty(),
    )?);
    file.write_all(include_bytes!(concat!(env!("OUT_DIR"), "/shim.so")))?;
    let descriptor = std::os::fd::IntoRawFd::into_raw_fd(file);
    (descriptor == super::protocol::CONTROL + 1)
        .then_some(())
        .ok_or(io::ErrorKind::AddrInUse.into())
}

/// Kills and reaps all descendants. In the sandbox, one signal to the group reaches them all.
/// Without the sandbox a process may have left the group, but it becomes a child of this process
/// when its parent dies.
fn end_descendants(server: i32) {
    // SAFETY: the server and the children are not reaped yet, so their ids are not anyone else's.
    unsafe {
        libc::kill(-server, libc::SIGKILL);
        loop {
            for child in processes::children(libc::getpid()) {
                libc::kill(child, libc::SIGKILL);
            }
            if libc::waitpid(-1, ptr::null_mut(), libc::__WALL) == -1 {
                return;
            }
            while libc::waitpid(-1, ptr::null_mut(), libc::__WALL | libc::WNOHANG) > 0 {}
        }
    }
}
