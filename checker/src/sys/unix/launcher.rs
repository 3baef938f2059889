//! The launcher: starts each run, reports its end, and makes sure that it does not outlive the harness.
//!
//! It reads a [`Setup`] from its socket. Then each request is one byte with three descriptors,
//! followed by the run's arguments.

use std::io::{self, Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;
use std::{env, fs, mem, thread};

use rustix::process::Resource;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::table;
use crate::scratch;
use crate::sys::{Setup, os};

/// The variable that makes this executable a launcher.
pub(super) const MARK: &str = "HACKWOOD_IS_LAUNCHER";

/// Apple counts `ru_maxrss` in bytes, and all others in KiB.
const PEAK_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Ready,
    /// With the run's process group.
    Started(i32),
    Ended {
        status: i32,
        cpu: Duration,
        peak_bytes: u64,
        left_processes: bool,
    },
    Failed(String),
}

/// A message is its length, and then JSON. So a reader takes no byte of the next one.
pub(super) fn write(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_vec(message)?;
    socket.write_all(&[&json.len().to_ne_bytes()[..], &json].concat())
}

pub(super) fn read<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<T> {
    let mut length = [0; size_of::<usize>()];
    socket.read_exact(&mut length)?;
    let mut json = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut json)?;
    Ok(serde_json::from_slice(&json)?)
}

/// Any executable that links this crate can be a launcher, even a test binary with no `main` of its own.
#[used]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")
)]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn check() {
        serve_if_launcher();
    }
    check
};

pub(super) fn serve_if_launcher() {
    if env::var_os(MARK).is_none() {
        return;
    }
    close_inherited();
    // SAFETY: the harness made standard input this socket.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    if let Err(error) = read(&socket).and_then(|setup| serve(&socket, &setup)) {
        let _ = write(&socket, &Reply::Failed(error.to_string()));
    }
    // SAFETY: there is nothing to flush.
    unsafe { libc::_exit(0) }
}

/// macOS sets close-on-exec a moment after it makes a pipe. So another thread's pipe can leak in here,
/// and then its reader would never see the end.
fn close_inherited() {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> = entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: this process has just started, and uses none of them.
        unsafe { libc::close(descriptor) };
    }
}

fn serve(socket: &UnixStream, setup: &Setup) -> io::Result<()> {
    os::reset_signals();
    // SAFETY: an ignored signal runs no code. `Command` gives a run the default action again.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    os::raise_soft_limits();
    os::lower_limit(Resource::Core, 0)?;
    os::lower_limit(Resource::Fsize, setup.file_size)?;
    os::lower_limit(Resource::Stack, setup.stack)?;
    // The group of the run, or 0 once nothing of it is left. Its number may then be given to another.
    let group = AtomicI32::new(0);
    let outcome = thread::scope(|scope| {
        let requests = || {
            write(socket, &Reply::Ready)?;
            while let (1, streams) = os::descriptors::receive(socket, &mut [0])? {
                let arguments: Vec<String> = read(socket)?;
                let (run, group) = (spawn(setup, &arguments, streams)?, &group);
                group.store(run, Ordering::SeqCst);
                write(socket, &Reply::Started(run))?;
                thread::Builder::new()
                    .spawn_scoped(scope, move || write(socket, &wait(run, group)))?;
            }
            Ok(())
        };
        let outcome = requests();
        kill_all(group.load(Ordering::SeqCst));
        outcome
    });
    let _ = scratch::remove(&setup.scratch);
    outcome
}

fn spawn(setup: &Setup, arguments: &[String], streams: Vec<OwnedFd>) -> io::Result<i32> {
    let Ok([stdin, stdout, stderr]) = <[OwnedFd; 3]>::try_from(streams) else {
        return Err(io::Error::from_raw_os_error(libc::EMFILE));
    };
    let run = Command::new(&setup.command[0])
        .args(&setup.command[1..])
        .args(arguments)
        .env_clear()
        .envs(setup.environment.iter().cloned())
        .current_dir(&setup.directory)
        .process_group(0)
        .stdin(stdin)
        .stdout(stdout)
        .stderr(stderr)
        .spawn()?;
    Ok(run.id() as i32)
}

fn wait(run: i32, group: &AtomicI32) -> Reply {
    // SAFETY: all zeros are a valid `rusage`.
    let (mut status, mut usage) = (0, unsafe { mem::zeroed::<libc::rusage>() });
    // SAFETY: the call only writes through the two pointers.
    while unsafe { libc::wait4(run, &mut status, 0, &mut usage) } == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Reply::Failed(error.to_string());
        }
    }
    // SAFETY: signal 0 only asks whether the group has a process.
    let left_processes = unsafe { libc::kill(-run, 0) } == 0;
    if !left_processes {
        group.store(0, Ordering::SeqCst);
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Reply::Ended {
        status,
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_bytes: usage.ru_maxrss as u64 * PEAK_UNIT,
        left_processes,
    }
}

/// Kills the group, and the descendants that have left it. The group is stopped first, because a
/// child that has left is found only while its parent lives.
fn kill_all(group: i32) {
    if group == 0 {
        return;
    }
    // SAFETY: the call takes only numbers, and each is of the run's own processes.
    let send = |target: i32, signal| _ = unsafe { libc::kill(target, signal) };
    send(-group, libc::SIGSTOP);
    let mut family = table::family(group);
    send(-group, libc::SIGKILL);
    for _ in 0..1000 {
        if family.is_empty() {
            break;
        }
        family
            .iter()
            .for_each(|process| send(process.id, libc::SIGKILL));
        thread::sleep(Duration::from_millis(1));
        family = table::family(group);
    }
}
