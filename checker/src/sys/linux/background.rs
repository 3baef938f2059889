//! A build step that runs in the background at idle priority. Nobody waits for it.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::launcher::{Launcher, Mode};
use crate::sys::{Setup, interrupted, os};

/// How long a background task may take. None outlives the harness by more than this.
const LONGEST: Duration = Duration::from_secs(120);

/// The sockets of the tasks, which may finish after a normal exit.
static TO_RELEASE: Mutex<Vec<UnixStream>> = Mutex::new(Vec::new());

pub(super) fn start(setup: &Setup, result: &Path, lock: &File) -> io::Result<()> {
    let null = File::options().read(true).write(true).open("/dev/null")?;
    let descriptors = [null.as_fd(), null.as_fd(), null.as_fd(), lock.as_fd()];
    let result = result.to_owned();
    let mut launcher = Launcher::start(setup, &Mode::Background { result }, descriptors)?;
    static AT_EXIT: Once = Once::new();
    // SAFETY: the function is an ordinary one, and does not unwind.
    AT_EXIT.call_once(|| _ = unsafe { libc::atexit(release) });
    let socket = launcher.socket.try_clone()?;
    TO_RELEASE
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .push(socket);
    // The launcher is dropped, and so ended, when it has finished or after Ctrl-C.
    let wait = move || {
        while !interrupted() && matches!(launcher.process.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(20));
        }
    };
    thread::Builder::new().spawn(wait).map(drop)
}

extern "C" fn release() {
    if let (false, Ok(sockets)) = (interrupted(), TO_RELEASE.try_lock()) {
        for socket in sockets.iter() {
            let _ = os::descriptors::send(socket, &[0], &[]);
        }
    }
}

pub(super) fn take_idle_priority() {
    // SAFETY: the call reads the parameters, for which all zeros are valid.
    unsafe { libc::sched_setscheduler(0, libc::SCHED_IDLE, &mem::zeroed()) };
}

/// The launcher's side: waits for `command` without reaping it. A byte on the socket lets the
/// task go on alone. If the socket closes without one, the task is cancelled.
pub(super) fn succeeds(command: i32, mut socket: &UnixStream) -> bool {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    let pause = Duration::from_millis(20);
    let (Some(command), Ok(())) = (Pid::from_raw(command), socket.set_read_timeout(Some(pause)))
    else {
        return false;
    };
    let (started, mut released) = (Instant::now(), false);
    while started.elapsed() < LONGEST {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if let Ok(Some(status)) = waitid(WaitId::Pid(command), options) {
            return status.exit_status() == Some(0);
        }
        match socket.read(&mut [0]) {
            Ok(0) if released => thread::sleep(pause),
            Ok(0) => return false,
            Ok(_) => released = true,
            Err(_) => {}
        }
    }
    false
}
