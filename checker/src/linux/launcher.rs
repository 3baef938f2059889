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

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::{Access, checked, cores, errand, processes, sandbox, signals, spawner, streams};
use crate::run::scratch;

/// The launcher's `argv[0]`. It lacks the product's name, so that killing by that name spares it.
const NAME: &CStr = c"hw-launcher";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Executes the command for each request.
    Spawner,
    /// The command is a fork server.
    ForkServer,
    /// Executes the command once, at idle priority. If it succeeds, `directory` becomes `result`.
    Errand { result: PathBuf },
}

/// All that a launcher needs to know.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) role: Role,
    /// Starts with an absolute path.
    pub(crate) command: Vec<String>,
    pub(crate) environment: Vec<(String, String)>,
    /// The folder that runs may write. The launcher removes it in the end.
    pub(crate) scratch: PathBuf,
    /// The working directory: `scratch`, or a folder in it.
    pub(crate) directory: PathBuf,
    pub(crate) stack: u64,
    pub(crate) file_size: u64,
    /// None switches the sandbox off.
    pub(crate) access: Option<Access>,
}

/// The harness's hold on a launcher. Dropping it ends the launcher and all below, and waits for that.
pub(super) struct Launcher {
    pub(super) process: Child,
    pub(super) lifeline: UnixStream,
}

impl Launcher {
    /// `descriptors` become the server's 0, 1, 2 and 3.
    pub(super) fn start(setup: &Setup, descriptors: [BorrowedFd; 4]) -> io::Result<Launcher> {
        let mut message = serde_json::to_vec(setup)?;
        message.push(b'\n');
        let (lifeline, far_end) = UnixStream::pair()?;
        // Its own group keeps the terminal's Ctrl-C away from it.
        let process = Command::new("/proc/self/exe")
            .arg0(&*NAME.to_string_lossy())
            .process_group(0)
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut launcher = Launcher { process, lifeline };
        streams::send(&launcher.lifeline, &[0], &descriptors)?;
        launcher.lifeline.write_all(&message)?;
        Ok(launcher)
    }

    pub(super) fn end(&mut self) {
        let _ = self.lifeline.shutdown(Shutdown::Write);
        let _ = self.process.wait();
    }

    /// Ends the launcher, and returns what it said had gone wrong.
    pub(super) fn complaint(&mut self) -> Option<String> {
        self.end();
        let mut text = String::new();
        let _ = self.lifeline.read_to_string(&mut text);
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

/// Call it first in `main`: if this process was started as a launcher, it never returns.
/// With glibc that has already happened before `main`, so tests need not call it.
pub fn serve_if_launcher() {
    let name = env::args_os().next().unwrap_or_default();
    if name.as_encoded_bytes() == NAME.to_bytes() {
        launch();
    }
}

fn launch() -> ! {
    signals::reset();
    signals::block_all();
    super::ulimit::raise_soft_limits();
    // SAFETY: the harness made standard input the lifeline. No other descriptor is in use, and any
    // that the user's shell left open must not reach a program.
    let lifeline = unsafe {
        libc::prctl(libc::PR_SET_NAME, NAME.as_ptr());
        close_from(3);
        UnixStream::from_raw_fd(0)
    };
    if let Err(error) = supervise(&lifeline) {
        let _ = write!(&lifeline, "{error}");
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

fn supervise(lifeline: &UnixStream) -> io::Result<()> {
    let (_, descriptors) = streams::receive(lifeline, &mut [0])?;
    let mut line = String::new();
    BufReader::new(lifeline).read_line(&mut line)?;
    let setup: Setup = serde_json::from_str(&line)?;
    if setup.role != Role::ForkServer {
        cores::take_all();
    }
    let outcome = start_server(&setup, descriptors, lifeline).map(|server| {
        let result = match &setup.role {
            Role::Errand { result } => errand::succeeds(server, lifeline).then_some(result),
            _ => {
                let _ = io::copy(&mut { lifeline }, &mut io::sink());
                None
            }
        };
        end_descendants(server);
        if let Some(result) = result {
            let _ = crate::cache::publish(&setup.directory, result);
        }
    });
    let _ = scratch::remove(&setup.scratch);
    outcome
}

fn start_server(
    setup: &Setup,
    descriptors: Vec<OwnedFd>,
    lifeline: &UnixStream,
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
        // Above the descriptors that the server is about to be given, and closed by `exec`.
        let complaints = rustix::io::fcntl_dupfd_cloexec(lifeline, 16);
        if let (Ok(complaints), true) = (complaints, libc::getppid() as u32 == launcher) {
            let Err(error) = become_server(setup, descriptors);
            let _ = write!(UnixStream::from(complaints), "{error}");
        }
        libc::_exit(1)
    }
}

fn become_server(setup: &Setup, descriptors: Vec<OwnedFd>) -> io::Result<Infallible> {
    // They arrived as 3 to 6, so each moves down onto a number that is no longer needed.
    for (target, descriptor) in (0..).zip(descriptors) {
        // SAFETY: nothing else in this process uses descriptors 0 to 3 any more.
        checked(unsafe { libc::dup2(descriptor.as_raw_fd(), target) })?;
    }
    signals::reset();
    env::set_current_dir(&setup.directory)?;
    // SAFETY: the call takes only numbers. The setting survives `exec`.
    checked(unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) })?;
    // If the machine runs out of memory, the run goes first.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    lower(Resource::Core, 0)?;
    lower(Resource::Stack, setup.stack)?;
    lower(Resource::Fsize, setup.file_size)?;
    // Only a backstop to the harness's own count: it covers all the user's threads, and spares root.
    if let Some(threads) = processes::machine_threads() {
        lower(Resource::Nproc, threads + 8192)?;
    }
    if matches!(setup.role, Role::Errand { .. }) {
        errand::yield_to_everything();
    }
    if let Some(access) = &setup.access {
        sandbox::enter(access, &setup.scratch).map_err(|error| {
            io::Error::other(format!(
                "the sandbox failed ({error}); --no-sandbox runs without it"
            ))
        })?;
    }
    match setup.role {
        Role::Spawner => spawner::serve(setup),
        _ => Err(Command::new(&setup.command[0])
            .args(&setup.command[1..])
            .env_clear()
            .envs(setup.environment.iter().cloned())
            .exec()),
    }
}

/// Sets a limit, as far as the hard limit allows. Programs often raise their own stack limit, and
/// some insist on succeeding, so there the hard limit stays; the memory limit still binds them.
fn lower(resource: Resource, value: u64) -> io::Result<()> {
    let hard = getrlimit(resource).maximum;
    let current = Some(hard.map_or(value, |hard| hard.min(value)));
    let maximum = if resource == Resource::Stack {
        hard
    } else {
        current
    };
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

/// One signal to the group is enough in the sandbox. Without it a process may have left the group,
/// but as an orphan it comes to this process.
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
